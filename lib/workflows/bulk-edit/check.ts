/** Finds what is wrong with an edit on any cluster, before a round is previewed or created. */
import * as z from "zod";
import { uniqueBy } from "../../design/collections";
import type { PoolList } from "../../design/path";
import { InputError, validate, type Problem } from "../../design/problems";
import { word } from "../../design/scalars";
import { listOf } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import { listOfEdit, type BulkEdit } from "./edit";
import { keyOfField, listEditOf, placeOfKey, settingFor, type Setting } from "./settings";
import { editableFields, meanTheSame } from "./shared-fields";

const labelsOf = (clouds: Cloud[]) => listOf(clouds.map(({ label }) => label));

const under = (place: string, { path, message }: Problem): Problem => ({
  path: [place, path].filter(Boolean).join(path.startsWith("[") ? "" : "."),
  message,
});

/** The pools of a list on one cloud. It is undefined if the cloud has no such pools. */
export const formatOf = (cloud: Cloud, list: PoolList) => (list === "pools" ? cloud : cloud.karpenter);

const letters = (text: string) => [...text.toLowerCase().replace(/[^a-z]/g, "")].sort().join("");

/** Whether two keys have the same letters, give or take one. That covers most typos, and the wrong case or separator. */
function isTypoOf(key: string, known: string): boolean {
  const [short = "", long = ""] = [letters(key), letters(known)].sort((a, b) => a.length - b.length);
  return short === long || [...long].some((_, i) => long.slice(0, i) + long.slice(i + 1) === short);
}

function unknownKeyText(clouds: Cloud[], list: PoolList | undefined, key: string): string {
  if (!list && key === "name") return "Each cluster needs its own name, so a bulk edit cannot set it.";
  const isIn = (other?: PoolList) => clouds.some((cloud) => settingFor(cloud, other, key));
  const keys = [...new Set(clouds.flatMap((cloud) => editableFields(cloud, list).map(keyOfField)))];
  const inner = keys.find((own) => own.startsWith(`${key}.`));
  if (inner) return `This is a group of fields. Set each field with its own key, such as ${inner}.`;
  const similar = keys.filter((own) => own.endsWith(`.${key}`) || isTypoOf(key, own));
  const advice =
    (!list && isIn("pools") && 'It is a field of pools, so select them with "pools".') ||
    (similar.length > 0 && `Did you mean ${similar.slice(0, 3).join(" or ")}?`) ||
    (list && isIn() && 'It is a field of the cluster, so leave out "pools".') ||
    (list !== "karpenterPools" && isIn("karpenterPools") && 'It needs "list": "karpenterPools".') ||
    "Check its spelling and letter case.";
  const holder = list ? { pools: "A pool", karpenterPools: "A Karpenter pool" }[list] : "A cluster";
  return `${holder} on ${labelsOf(clouds)} has no such field. ${advice}`;
}

function valueProblems({ field, entry, owner }: Setting, value: unknown): Problem[] {
  if (owner)
    return [{ path: "", message: `“${owner.label}” sets this argument. Set ${keyOfField(owner)} instead.` }];
  if (entry && value === null) return [];
  const items = listEditOf(field, value);
  if (items)
    return Object.entries(items).flatMap(([key, own]) =>
      own.length > 0 ? valueProblems({ field }, own).map((problem) => under(key, problem)) : [],
    );
  const read = validate(field.schema, entry ? { [entry]: value } : (value ?? undefined));
  if (read.ok) return [];
  if (value === null) return [{ path: "", message: `“${field.label}” is required, so it cannot be unset.` }];
  return entry ? read.problems.map(({ message }) => ({ path: "", message })) : read.problems;
}

/** A problem that only some of the clouds have names them. */
function onEach(clouds: Cloud[], problemsOn: (cloud: Cloud) => Problem[]): Problem[] {
  const all = clouds.flatMap((cloud) => problemsOn(cloud).map((problem) => ({ cloud, ...problem })));
  const keyOf = ({ path, message }: Problem) => `${path} ${message}`;
  return uniqueBy(all, keyOf).map(({ path, message }) => {
    const own = all.flatMap((other) => (keyOf(other) === keyOf({ path, message }) ? other.cloud : []));
    return { path, message: own.length < clouds.length ? `On ${labelsOf(own)}: ${message}` : message };
  });
}

/** A field that only some of the clouds have is not refused. It is an obstacle for the clusters of the others. */
function keyProblems(clouds: Cloud[], list: PoolList | undefined, key: string, value: unknown): Problem[] {
  const settings = new Map<Cloud, Setting>();
  for (const cloud of clouds) {
    const setting = settingFor(cloud, list, key);
    if (setting) settings.set(cloud, setting);
  }
  const [having, fields] = [[...settings.keys()], [...settings.values()].map(({ field }) => field)];
  if (having.length === 0) return [{ path: "", message: unknownKeyText(clouds, list, key) }];
  if (meanTheSame(fields, list))
    return onEach(having, (cloud) => valueProblems(settings.get(cloud) as Setting, value));
  const message = `This field does not mean the same on ${labelsOf(having)}. Edit the clusters of each cloud in a separate round.`;
  return [{ path: "", message }];
}

function addProblems(clouds: Cloud[], list: PoolList, { add = {}, template }: BulkEdit): Problem[] {
  if (template) {
    const read = validate(z.strictObject({ name: word(100) }), add);
    return read.ok ? [] : read.problems;
  }
  if (clouds.length > 1 && !("preset" in add)) {
    const message = `A pool's fields differ between ${labelsOf(clouds)}. Give only its "name" and a "preset", such as "general", and put its other values in "set".`;
    return [{ path: "", message }];
  }
  return onEach(clouds, (cloud) => {
    const { presets, poolSchema } = formatOf(cloud, list) ?? cloud;
    const fromPreset = z.strictObject({ name: word(100), preset: z.enum(presets.map(({ id }) => id)) });
    const read = validate<unknown>("preset" in add ? fromPreset : poolSchema, add);
    return read.ok ? [] : read.problems;
  });
}

/** Returns the edit as a round of these clouds stores it. Throws an InputError, whose paths start with `edit`. */
export function checkBulkEdit(selected: Cloud[], edit: BulkEdit): BulkEdit {
  const [all, list] = [[...new Set(selected)], listOfEdit(edit)];
  const clouds = all.filter((cloud) => !list || formatOf(cloud, list));
  if (all.length > 0 && clouds.length === 0)
    throw new InputError([
      { path: "edit.list", message: `There are no Karpenter pools on ${labelsOf(all)}.` },
    ]);
  const problems = [
    ...(edit.add && list ? addProblems(clouds, list, edit) : []).map((own) => under("edit.add", own)),
    ...Object.entries(edit.set ?? {}).flatMap(([key, value]) =>
      keyProblems(clouds, list, key, value).map((own) => under(`edit.${placeOfKey(key)}`, own)),
    ),
  ];
  if (problems.length > 0) throw new InputError(problems);
  const countsPerZone = (cloud: Cloud) =>
    Object.keys(edit.set ?? {}).some((key) => settingFor(cloud, list, key)?.field.perZone);
  return clouds.length > 1 && clouds.some(countsPerZone) ? { ...edit, sizes: "total" } : edit;
}
