/** Finds the field that a key of an edit's `set` names. */
import { dequal as equal } from "dequal";
import * as z from "zod";
import { ARGUMENTS_AT, NO_SECRETS, tableKey, VARIABLE } from "../../design/arguments";
import { optional, type Field, type Scope } from "../../design/fields";
import { memoize } from "../../design/memoize";
import { formatPath, valueAt, type Path, type PoolList } from "../../design/path";
import { argumentsOf } from "../../engine/arguments/catalog";
import { argumentField } from "../../engine/arguments/fields";
import { valueSchema } from "../../engine/arguments/values";
import type { Cloud } from "../../engine/cloud";
import type { ArgumentHolder } from "../../terraform/arguments";
import type { BulkEdit } from "./edit";
import { editableFields } from "./shared-fields";

export interface Setting {
  field: Field;
  /** The key of one entry, if the field is a map and the edit sets only that entry. */
  entry?: string;
  /** For one of "All arguments": the field as the inspector has it. */
  control?: Field;
  /** For one of "All arguments": the field that sets this argument, which therefore cannot be set directly. */
  owner?: Field;
}

const listEdit = z
  .strictObject({ add: z.array(z.unknown()).optional(), remove: z.array(z.unknown()).optional() })
  .refine(({ add = [], remove = [] }) => add.length + remove.length > 0);

/** A list's value may name items to add and to remove, so that each pool keeps its other items. */
export const listEditOf = ({ kind }: Field, value: unknown) =>
  kind === "list" || kind === "choices" || kind === "rows" ? listEdit.safeParse(value).data : undefined;

/** What follows a path in a key. Both `labels.a.b` and `labels["a.b"]` give `a.b`. */
function restOf(key: string, path: Path): string | undefined {
  const prefix = path.join(".");
  const [, plain, quoted] =
    (key.startsWith(prefix) && /^(?:\.(.+)|\["(.+)"\])$/.exec(key.slice(prefix.length))) || [];
  return (plain ?? quoted)?.trim();
}

export function partsOf({ providerModel }: Cloud, list?: PoolList): ArgumentHolder["part"][] {
  if (list === "pools") return providerModel.templateType ? ["pool", "template"] : ["pool"];
  return list ? [] : ["cluster"];
}

const secretSchema = z.custom((value) => equal(value, VARIABLE), NO_SECRETS);

const hasOwnTemplate = ({ pool }: Scope) => valueAt(pool, ["launchTemplate", "mode"]) === "new";

function argumentSetting(cloud: Cloud, part: ArgumentHolder["part"], key: string): Setting | undefined {
  const steps = restOf(key, ARGUMENTS_AT[part])?.split(".") ?? [];
  for (let n = steps.length; n > 0; n--) {
    const [name, entry] = [steps.slice(0, n).join("."), steps.slice(n).join(".") || undefined];
    const argument = argumentsOf(cloud, { part }).get(tableKey(name));
    if (!argument) continue;
    // The form's own schema is lenient. It would take a secret for "on", and the round would then store the secret.
    const schema = optional("sensitive" in argument.entry ? secretSchema : valueSchema(argument));
    const when = part === "template" ? hasOwnTemplate : undefined;
    const control = argumentField(argument, part, name);
    const field = { ...control, schema, when };
    return entry && field.kind !== "map"
      ? undefined
      : { field, entry, control, owner: argument.owner?.field };
  }
}

export function settingFor(cloud: Cloud, list: PoolList | undefined, key: string): Setting | undefined {
  for (const field of editableFields(cloud, list)) {
    if (key === keyOfField(field)) return { field };
    const entry = field.kind === "map" && restOf(key, field.path);
    if (entry) return { field, entry };
  }
  return partsOf(cloud, list).flatMap((part) => argumentSetting(cloud, part, key) ?? [])[0];
}

/** The key that sets a field. */
export const keyOfField = ({ path }: Pick<Field, "path">) => path.join(".");

/** The place of a key in an edit, for a problem. */
export const placeOfKey = (key: string) => formatPath(["set", key]);

/**
 * The edit's keys in the order in which they are applied, whatever order they were given in. Fields with a `follow` go
 * first, so that a value in the edit wins over one that follows. A whole map goes before its entries. Per-zone counts
 * wait for the zones, and a pool's name goes last, since pools are found by name.
 */
export const settingsOf = memoize((cloud: Cloud, edit: BulkEdit, list: PoolList | "") => {
  const fields = editableFields(cloud, list || undefined);
  const rank = ({ key, setting }: { key: string; setting?: Setting }) => {
    if (!setting || key === "name") return 2 * fields.length + 2;
    const { field, entry } = setting;
    if (field.perZone) return 2 * fields.length + 1;
    return (field.follow ? 0 : fields.length + 1) + fields.indexOf(field) + (entry ? 0.5 : 0);
  };
  return Object.entries(edit.set ?? {})
    .map(([key, value]) => ({ key, value, setting: settingFor(cloud, list || undefined, key) }))
    .sort((a, b) => rank(a) - rank(b));
});
