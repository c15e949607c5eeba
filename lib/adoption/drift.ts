/** How a cluster, imported again, differs from its baseline. */
import type { Cloud } from "../clouds/cloud";
import { argumentName, valuePath } from "../design/arguments";
import type { Design } from "../design/envelope";
import { applyEdits, startsWith, valueAt, type Edit, type Path } from "../design/path";
import { InputError } from "../design/problems";
import { compareVersions } from "../design/versions";
import { valuesByAddress } from "../plan/changes";
import { leavesOf, kindsIn, spelt } from "../plan/leaves";
import { compile } from "../plan/predict";
import { shapeOf, type Shape } from "../plan/shape";
import { inline } from "../plan/text-values";
import { blocksIn, holds, namesIn, sameValue } from "../plan/values";
import type { Baseline, StoredResource, Value, Values } from "../terraform/state";
import { entriesOf } from "../terraform/table";
import { versionField } from "../upgrade/versions";
import { isAmong } from "./adoption";
import { existing } from "./baseline";

export interface Drift {
  key: string;
  /** The pool's name, or none for the cluster. */
  pool?: string;
  label: string;
  was?: string;
  is?: string;
  /** Whether a change can put it back. */
  revertible: boolean;
}

export interface Found extends Drift {
  resource: StoredResource;
  /** An argument's. Without one, the whole pool came or went, or the version moved. */
  path?: Path;
  value?: Value;
}

export type Choices = Record<string, "accept" | "revert">;

export const VERSION = "version";

/** As the cloud has it, with what its description shows and an import does not read. */
function actualOf(cloud: Cloud, imported: Design, before?: StoredResource[]): StoredResource[] {
  const kept = Object.entries(imported.kept ?? {}).map(([address, all]) => [
    address,
    Object.fromEntries(
      Object.entries(all).filter(
        ([key]) => !isAmong(cloud.adoption.described, address.split(".")[0] ?? "", key),
      ),
    ),
  ]);
  return existing(cloud, { ...imported, kept: Object.fromEntries(kept) as Design["kept"] }, before);
}

/** The baseline's resources, with what its own description showed and Terraform has not written yet. */
function believedOf(cloud: Cloud, { design, state }: Baseline): StoredResource[] {
  const shown = valuesByAddress(design.adopted ? actualOf(cloud, design) : []);
  return state.resources.map((resource) => {
    const edits = (cloud.adoption.described?.[resource.type] ?? []).map(valuePath).flatMap((path) => {
      const value = valueAt(shown.get(resource.address), path);
      return value === undefined || valueAt(resource.values, path) !== undefined ? [] : { path, value };
    });
    return { ...resource, values: applyEdits(resource.values, edits) };
  });
}

interface Sight {
  /** What the imported design writes. */
  values: Values;
  /** The same over the baseline, where it spells out the defaults that leaving out would not bring back. */
  resets?: Values;
  ignored?: Path[];
  /** Whether the baseline was read from the cloud too, so that a switch which it lacks was off. */
  again: boolean;
}

const isOn = (value: Value | undefined): boolean =>
  typeof value === "object" && value !== null ? Object.values(value).some(isOn) : value === true;

function movedIn(
  cloud: Cloud,
  believed: StoredResource,
  { values, resets, ignored = [], again }: Sight,
): Edit[] {
  const { adoption, behaviour } = cloud;
  const { type } = believed;
  const flat = (key: string, value?: Value) =>
    JSON.stringify(
      Object.values(leavesOf({ [key]: spelt(value) }, kindsIn(entriesOf(behaviour.table, type)))),
    );
  const walk = (shape: Shape, at: Path, was: Values, is: Values): Edit[] =>
    namesIn(was, is).flatMap((name) => {
      const [member, path, old] = [shape.members.get(name), [...at, name], was[name]];
      if (!member || ignored.some((own) => startsWith(path, own))) return [];
      const { key } = member;
      const unread = [adoption.unread, adoption.creationOnly].some((keys) => isAmong(keys, type, key));
      if (unread && !isAmong(adoption.described, type, key)) return [];
      const { computed } = member.entry;
      const value = is[name] ?? (computed ? (valueAt(resets, path) as Value | undefined) : undefined);
      // What only one side states of the cloud's own choices is no difference.
      if (computed && (value === undefined || (old === undefined && !(again && isOn(value))))) return [];
      if (member.kind === "block") {
        const [olds, news] = [blocksIn(was, name), blocksIn(is, name)];
        if (olds.length === news.length && member.entry.block !== "set")
          return olds.flatMap((block, i) => walk(member.shape, [...path, i], block, news[i] ?? {}));
      }
      if (holds("cloud", old) || holds("external", old) || holds("cloud", value)) return [];
      if (member.kind === "block") return flat(key, old) === flat(key, value) ? [] : { path, value };
      if (member.entry.readOnly || name === "tags_all" || sameValue(old, value, member.entry.type)) return [];
      return old !== undefined && value !== undefined && adoption.same?.(type, key, old, value)
        ? []
        : { path, value };
    });
  return walk(shapeOf(behaviour.table, type), [], believed.values, values);
}

export function findDrift(cloud: Cloud, baseline: Baseline, imported: Design): Found[] {
  const { design, state } = baseline;
  if (
    imported.cloud !== design.cloud ||
    imported.name !== design.name ||
    imported.cluster.region !== design.cluster.region
  )
    throw new InputError([
      {
        path: "design",
        message: `This describes ${imported.name} in ${imported.cluster.region}, and not ${design.name} in ${design.cluster.region}.`,
      },
    ]);
  const mains = (resources: StoredResource[]) =>
    new Map(resources.filter(({ source }) => source.main).map((own) => [own.address, own]));
  const [believed, actual] = [mains(believedOf(cloud, baseline)), mains(actualOf(cloud, imported))];
  const resets = valuesByAddress(actualOf(cloud, imported, state.resources));
  const ignored = new Map(
    compile(cloud, design, baseline).resources.map(({ address, lifecycle }) => [
      address,
      lifecycle?.ignoreChanges,
    ]),
  );
  const show = (value: unknown) => (value === undefined ? "not set" : inline(value as Value));
  const found = [...believed.values()].flatMap((resource): Found[] => {
    const { address, source, values } = resource;
    const there = actual.get(address);
    if (!there)
      return [
        { key: address, resource, pool: source.pool, label: "Is gone from the cloud", revertible: true },
      ];
    const again = design.adopted !== undefined && source.part === "cluster";
    const sight = { values: there.values, resets: resets.get(address), ignored: ignored.get(address), again };
    return movedIn(cloud, resource, sight).map(({ path, value }) => ({
      key: `${address} ${argumentName(path)}`,
      resource,
      path,
      value: value as Value | undefined,
      pool: path[0] === source.inner?.block ? source.inner?.pool : source.pool,
      label: argumentName(path),
      was: show(valueAt(values, path)),
      is: show(value),
      revertible: true,
    }));
  });
  for (const resource of actual.values())
    if (!believed.has(resource.address))
      found.push({
        key: resource.address,
        resource,
        pool: resource.source.pool,
        label: "Is in the cloud, and not in the baseline",
        revertible: false,
      });

  const cluster = [...believed.values()].find(({ source }) => source.part === "cluster");
  const versionKeys = versionField(cloud)?.sets ?? [];
  const others = found.filter(({ resource, label }) => resource !== cluster || !versionKeys.includes(label));
  const [was, is] = [design.cluster.version, imported.cluster.version];
  if (!cluster || compareVersions(is, was) <= 0) return others;
  return [
    { key: VERSION, resource: cluster, label: "Control plane version", was, is, revertible: false },
    ...others,
  ];
}

export const driftOf = (cloud: Cloud, baseline: Baseline, imported: Design): Drift[] =>
  findDrift(cloud, baseline, imported).map(
    ({ resource: _resource, path: _path, value: _value, ...drift }) => drift,
  );
