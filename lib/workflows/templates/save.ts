/** Takes a template's values from a pool or a cluster. Only fields and arguments are read, so imported values and waivers never are. */
import { dequal as equal } from "dequal";
import { RESOURCE_ID } from "../../clouds/own-settings";
import { ARGUMENTS_AT, tableKey } from "../../design/arguments";
import { importNotesOf, isStillAssumed } from "../../design/assumed";
import { pickBy } from "../../design/collections";
import { FORMAT_VERSION, type Design } from "../../design/design";
import { poolsIn, withPools, type AnyPool } from "../../design/edit";
import { defaultOf, type Field } from "../../design/fields";
import { isRef } from "../../design/ids";
import { isObject } from "../../design/json-value";
import {
  applyEdits,
  formatPath,
  POOL_LISTS,
  startsWith,
  valueAt,
  type Path,
  type PoolList,
} from "../../design/path";
import { parseOrThrow, rejectInput } from "../../design/problems";
import type { Cloud } from "../../engine/cloud";
import { SUPERSEDED } from "../../engine/upgrade/superseded";
import { isHarmless, isPlainConfiguration } from "../import/harmless-text";
import { isSaved, settingsOf, sharedValue, wholeValue, type Setting } from "./settings";
import { holderAt, LIST_OF_KIND, listAt, type Holder, type TemplateKind } from "./template";

export const blankDesign = ({ templates }: Cloud) => templates.at(-1)?.design as Design;

export function schemaOfKind(cloud: Cloud, kind: TemplateKind) {
  const schema = {
    cluster: cloud.schema,
    pool: cloud.poolSchema,
    karpenterPool: cloud.karpenter?.poolSchema,
  }[kind];
  return (schema ?? rejectInput(`${cloud.label} has no Karpenter pools.`, "kind")) as
    Cloud["schema"] | Cloud["poolSchema"];
}

/** The documents that hold only Kubernetes settings. Any other, such as user data, can hold a secret. */
const PLAIN_DOCUMENTS = ["kubelet.configuration", "configuration", "nodeClass.configuration"];

const wordsIn = (text: string) => `-${text.toLowerCase().replace(/[^a-z\d]+/g, "-")}-`;

/** Makes the function that removes from a value whatever works only in this design, or may be a secret of it. */
function cleaner(cloud: Cloud, design: Design) {
  const isImported = importNotesOf(design) !== undefined;
  const { account } = cloud.identity(design);
  const isNamed = isImported || design.name !== blankDesign(cloud).name;
  const namesCluster = (text: string) => isNamed && wordsIn(text).includes(wordsIn(design.name));
  const isBound = (value: unknown) =>
    isRef(value) ||
    (typeof value === "string" &&
      (/^\$\{(nonsensitive\()?var\.\w+\)?\}$/.test(value) || (isImported && RESOURCE_ID.test(value))));
  const isOfImport = (text: string) =>
    isImported && (namesCluster(text) || (account !== undefined && wordsIn(text).includes(wordsIn(account))));
  // Controllers find a cluster's resources by tags such as k8s.io/cluster-autoscaler/NAME and karpenter.sh/discovery.
  const isClusterTag = (key: string, value: unknown) =>
    /cluster|discovery/i.test(key) && namesCluster(`${key} ${String(value)}`);

  function cleanField(field: Field, value: unknown, name = formatPath(field.path)): unknown {
    if (isBound(value)) return undefined;
    if (field.kind === "map")
      return pickBy(
        value as Record<string, string>,
        (text, key) => !isBound(text) && !isClusterTag(key, text),
      );
    if (field.kind === "list")
      return (value as string[]).filter((text) => !isBound(text) && !isOfImport(text));
    if (field.kind === "rows")
      return (value as Record<string, unknown>[])
        .filter((row) => row.key !== SUPERSEDED && !Object.values(row).some(isBound))
        .map((row) =>
          pickBy(row, (cell, key) => {
            const column = field.columns.find(({ path }) => path[0] === key);
            return column?.kind !== "text" || cleanField(column, cell, `${name}.${key}`) !== undefined;
          }),
        );
    if (!isImported || field.kind !== "text" || !field.multiline || typeof value !== "string") return value;
    return (PLAIN_DOCUMENTS.includes(name) || isPlainConfiguration(value)) && !isOfImport(value)
      ? value
      : undefined;
  }

  function cleanArgument(list: PoolList | undefined, path: Path, value: unknown): unknown {
    const { table, types, templateType = "" } = cloud.providerModel;
    const key = tableKey(String(path.at(-1)));
    const type = startsWith(path, ARGUMENTS_AT.template) ? templateType : list ? types.pool : types.cluster;
    const entry = table.resources[type]?.[key];
    // An import stores other text only if the user chose to keep it, and they chose that for one cluster.
    const mayBeSecret = (text: string, mapKey?: string) =>
      isImported && !(entry && "type" in entry && isHarmless({ key, entry }, text, mapKey));
    const stays = (item: unknown, mapKey?: string) =>
      typeof item !== "string" || !(isBound(item) || isOfImport(item) || mayBeSecret(item, mapKey));
    if (!isObject(value)) return [value].flat().every((item) => stays(item)) ? value : undefined;
    const entries = pickBy(value, (item, mapKey) => stays(item, mapKey) && !isClusterTag(mapKey, item));
    return Object.keys(entries).length > 0 || equal(entries, value) ? entries : undefined;
  }

  return (list: PoolList | undefined, { field, path }: Setting, value: unknown) =>
    field ? cleanField(field, value) : cleanArgument(list, path, value);
}

export interface SavedValues {
  values: Holder;
  /** The settings that the template does not hold in full, such as `Project ID` or `apps › Service account`. */
  leftOut: string[];
}

export function templateValues(cloud: Cloud, design: Design, at: Path): SavedValues {
  const [blank, clean, leftOut] = [blankDesign(cloud), cleaner(cloud, design), [] as string[]];
  const placeholders = new Set(
    (importNotesOf(design)?.assumed ?? [])
      .filter((note) => isStillAssumed(design, note))
      .map(({ owner, ofPool, field }) => `${ofPool ? `pools ${owner}` : ""} ${field}`),
  );

  function copy(list: PoolList | undefined, holder: Holder, start: object): object {
    const edits = settingsOf(cloud, list, holder).map((setting) => {
      const { path, field, label } = setting;
      const given = wholeValue(setting, holder);
      const initial = field && (defaultOf(field) ?? (list ? undefined : valueAt(blank, path)));
      // A pool must have a machine type, even if it is only a placeholder.
      const isPlaceholder =
        field?.kind !== "machine" &&
        placeholders.has(`${list ? `${list} ${holder.name}` : ""} ${formatPath(path)}`);
      const isKept = isSaved(cloud, list, path) && !isPlaceholder;
      const value =
        (isKept ? clean(list, setting, sharedValue(cloud, list, setting, holder)) : undefined) ?? initial;
      if (isPlaceholder || JSON.stringify(value) !== JSON.stringify(given))
        leftOut.push(list && at.length === 0 ? `${holder.name} › ${label}` : label);
      return { path, value };
    });
    return applyEdits(
      start,
      edits.filter(({ value }) => value !== undefined),
    );
  }

  const list = listAt(at);
  if (list) {
    const pool = holderAt(design, at) ?? rejectInput(`The design has no pool named ${String(at[1])}.`);
    const schema = schemaOfKind(cloud, list === "pools" ? "pool" : "karpenterPool");
    return { values: parseOrThrow<Holder>(schema, copy(list, pool, {})), leftOut };
  }
  let values = copy(undefined, design, {
    formatVersion: FORMAT_VERSION,
    cloud: cloud.id,
    backend: { scoped: true },
  }) as Design;
  for (const list of POOL_LISTS) {
    const pools = poolsIn(design, list).map((pool) =>
      copy(list, pool, pool.template ? { template: pool.template } : {}),
    );
    values = withPools(values, list, pools as AnyPool[]);
  }
  return { values: parseOrThrow(cloud.schema, values), leftOut };
}

/** A design in which a template's values can be shown and edited, and their place in it. `templateValues` reads them back. */
export function templateDesign(
  cloud: Cloud,
  { kind, values }: { kind: TemplateKind; values: Holder },
): { design: Design; at: Path } {
  const [list, blank] = [LIST_OF_KIND[kind], blankDesign(cloud)];
  if (!list) return { design: values as Design, at: [] };
  const host =
    (list === "karpenterPools" && cloud.templates.find(({ design }) => design.karpenterPools)?.design) ||
    blank;
  return {
    design: withPools({ ...host, name: blank.name }, list, [values as AnyPool]),
    at: [list, values.name],
  };
}
