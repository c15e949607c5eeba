/** Detects whether an imported design file was edited, in which case it no longer describes the running cluster. */
import { dequal as equal } from "dequal";
import { tableKey } from "../../design/arguments";
import { mapValues, pickBy } from "../../design/collections";
import type { Design, Pool } from "../../design/design";
import { hashOf } from "../../design/hash";
import { isObject, sortedKeys, type Json } from "../../design/json-value";
import { nodePoolAddress } from "../../design/karpenter-pool";
import { applyEdits, formatPath, valueAt, type Path } from "../../design/path";
import { includesKey } from "../../engine/adoption/policy";
import { hashOfArgument } from "../../engine/adoption/undescribed";
import type { Cloud } from "../../engine/cloud";
import { priorOf } from "../../terraform/state";
import { existingResources } from "./baseline";
import { isUnread } from "./keep-values";

/** An empty object has no leaves, so a section whose fields are all left out adds nothing. */
const leavesOf = (json: Json | undefined, path: Path = []): unknown[] =>
  isObject(json)
    ? Object.entries(json).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : json === undefined
      ? []
      : [[path, json]];

const hashOfJson = (json: object) => hashOf(JSON.stringify(leavesOf(sortedKeys(json) as Json))).slice(-12);

/** Whether an argument exists only in Terraform, such as a timeout. Editing one replaces nothing. */
function isTerraformOnly({ adoption }: Cloud, type: string, key: string): boolean {
  const among = (keys?: Record<string, string[]>) => includesKey(keys, type, tableKey(key));
  return among(adoption.stateOnly) && (!among(adoption.creationOnly) || among(adoption.rotation?.needs));
}

/** Fields at their default are left out, so a field that a later release adds does not change the hash. */
function hashOfPart(cloud: Cloud, design: Design, pool?: Pool): string {
  const { name, retired, cluster, network, adopted } = design;
  const part = pool ?? { name, retired, cluster, network };
  const notes = (adopted?.assumed ?? []).filter(({ owner, ofPool }) =>
    pool ? owner === pool.name : !ofPool,
  );
  const free = (pool ? cloud.poolFields : cloud.fields).filter(
    ({ path, schema }) =>
      equal(valueAt(part, path), schema.safeParse(undefined).data) ||
      notes.some(({ field, choice }) => (field ?? choice) === formatPath(path)),
  );
  const { types } = cloud.providerModel;
  const unsent = Object.keys((pool ?? cluster).arguments).filter((key) =>
    isTerraformOnly(cloud, pool ? types.pool : types.cluster, key),
  );
  const paths = [
    ...free.map(({ path }) => path),
    ...unsent.map((key) => [...(pool ? [] : ["cluster"]), "arguments", key]),
    ...(pool ? [["pinReason"], ["size", "expected"], ["template"]] : [["cluster", "deletionProtection"]]),
  ];
  const removals = paths.flatMap((path) => (valueAt(part, path) === undefined ? [] : { path }));
  return hashOfJson(applyEdits(part, removals));
}

/** Hashes the cluster, the imported values and each pool separately, so that a message can name the edited part. */
export function importHashes(cloud: Cloud, design: Design): Record<string, string> {
  // Choosing an adoption route rewrites the imported values that only a state holds, so those are not hashed.
  const kept = mapValues(design.kept ?? {}, (all, address) =>
    pickBy(all, (_, key) => !isUnread(cloud, address, key)),
  );
  return Object.fromEntries([
    ["cluster", hashOfPart(cloud, design)],
    ["kept", hashOfJson(kept)],
    ...design.pools.map((pool) => [`pool ${pool.name}`, hashOfPart(cloud, design, pool)] as const),
    ...(design.karpenterPools ?? []).map(
      (pool) => [nodePoolAddress(pool), hashOfJson({ ...pool, template: undefined })] as const,
    ),
  ]);
}

/** Records the values of the arguments that only a configuration file gave, for `ignoreUndescribed`. */
export function unconfirmedHashes(cloud: Cloud, design: Design, keys: Record<string, string[]> = {}) {
  if (Object.keys(keys).length === 0) return {};
  const stored = priorOf(existingResources(cloud, design));
  const unconfirmed = mapValues(keys, (own, address) =>
    Object.fromEntries(own.map((key) => [key, hashOfArgument(stored(address), key)])),
  );
  return { unconfirmed };
}

/** The parts that were edited, added or removed since the import. A design with no hashes only shows removals. */
export function editedSinceImport(cloud: Cloud, design: Design): string[] {
  const { hashes, from = {} } = design.adopted ?? {};
  if (hashes) {
    const now = importHashes(cloud, design);
    return Object.keys({ ...hashes, ...now }).filter((part) => hashes[part] !== now[part]);
  }
  const addresses = new Set(existingResources(cloud, design).map(({ address }) => address));
  return Object.keys(from).filter((address) => !addresses.has(address));
}
