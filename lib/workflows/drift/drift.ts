/** Finds the differences between a new import of a cluster and its baseline. */
import { argumentName, valuePath } from "../../design/arguments";
import { isAssumed } from "../../design/assumed";
import { mapValues, pickBy } from "../../design/collections";
import { versionOf, type Design } from "../../design/design";
import { identityText, isSameCluster } from "../../design/identity";
import { applyEdits, formatPath, poolNamed, valueAt, type Path } from "../../design/path";
import { rejectInput } from "../../design/problems";
import { listOf } from "../../design/words";
import { includesKey } from "../../engine/adoption/policy";
import { containsVariable } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { compileDesign } from "../../engine/predict/compile";
import { compareVersions, minorOf } from "../../kubernetes/versions";
import { holdsEncodedText } from "../../terraform/base64";
import { inline } from "../../terraform/render/text-values";
import { priorOf, type Baseline, type StoredResource, type Value } from "../../terraform/state";
import { existingResources } from "../adoption/baseline";
import { laggingPools, versionedPools, versionField } from "../upgrade/versions";
import { compareValues } from "./compare";
import { templatesIn, withoutTemplates } from "./templates";

export interface Drift {
  key: string;
  /** The pool's name, or none for the cluster. */
  pool?: string;
  label: string;
  was?: string;
  is?: string;
  /** Whether a change can revert the drift. */
  revertible: boolean;
}

export interface DriftDetail extends Drift {
  resource: StoredResource;
  kind: "argument" | "pool-gone" | "pool-added" | "version" | "pool-version";
  /** The argument's path, if the bundle writes an argument for it. */
  path?: Path;
  value?: Value;
}

/** A setting or pool that could not be compared. */
export interface NotChecked {
  /** The pool's name, or none for the cluster. */
  pool?: string;
  label: string;
  /**
   * A file that describes it is missing, this kind of file never reports it, Slipway does not hold its value, or the
   * files show a launch template that Terraform could not manage as it is.
   */
  reason: "undescribed" | "unreported" | "variable" | "unmanaged";
}

export type DriftChoices = Record<string, "accept" | "revert">;

/** The resources in the cloud, including values that the CLI output shows but `terraform import` does not read. */
function actualResources(cloud: Cloud, imported: Design, before?: StoredResource[]): StoredResource[] {
  const isDescribed = (address: string, key: string) =>
    includesKey(cloud.adoption.shownByCli, address.split(".")[0] ?? "", key);
  const kept = mapValues(imported.kept ?? {}, (all, address) =>
    pickBy(all, ({ real }, key) => containsVariable(real) || !isDescribed(address, key)),
  );
  const adopted = imported.adopted && { ...imported.adopted, by: "state" as const };
  return existingResources(cloud, { ...imported, adopted, kept }, before);
}

/** The baseline's resources, plus values that its own import saw in the CLI output and that are not in the state yet. */
function recordedResources(cloud: Cloud, { design, state }: Baseline): StoredResource[] {
  const shown = priorOf(design.adopted ? actualResources(cloud, design) : []);
  return state.resources.map((resource) => {
    const edits = (cloud.adoption.shownByCli?.[resource.type] ?? []).map(valuePath).flatMap((path) => {
      const value = valueAt(shown(resource.address), path);
      return value === undefined || valueAt(resource.values, path) !== undefined ? [] : { path, value };
    });
    return { ...resource, values: applyEdits(resource.values, edits) };
  });
}

export function refuseOtherCluster(cloud: Cloud, design: Design, imported: Design): void {
  const refuse = (message: string) => rejectInput(message, "design");
  if (imported.cloud !== design.cloud)
    refuse(
      `These files describe a cluster on ${imported.cloud.toUpperCase()}, but ${design.name} is on ${cloud.label}.`,
    );
  const [ours, theirs] = [cloud.identity(design), cloud.identity(imported)];
  if (!isSameCluster(ours, theirs))
    refuse(`These files describe ${identityText(theirs)}, not ${identityText(ours)}.`);
  if (imported.drafted)
    refuse(
      "A configuration file, such as an eksctl file, cannot show drift. Use the Terraform state, or the output of a command such as aws eks describe-cluster.",
    );
}

/** The arguments of a resource that the files do not describe, and the labels to show for them. */
function undescribedIn(cloud: Cloud, imported: Design, { address, type, source }: StoredResource) {
  const { by, undescribed } = imported.adopted ?? {};
  // If the design does not record what was described, settings that need a separate command count as undescribed.
  const keys = undescribed
    ? undescribed[address]
    : by === "import"
      ? cloud.adoption.describedSeparately?.[type]
      : [];
  const pool = imported.pools.find(({ name }) => name === source.pool);
  const assumed = (pool ? cloud.poolFields : cloud.fields).filter(
    ({ path }) => source.main && path[0] !== "network" && isAssumed(imported, path, pool),
  );
  return {
    keys: [...(keys ?? []), ...assumed.flatMap(({ sets = [] }) => sets)],
    gaps: [
      ...(keys?.length ? [{ label: listOf(keys), reason: "undescribed" as const }] : []),
      // If a pool's description lacks its size, no other file can supply it.
      ...assumed.map(({ label, path }): NotChecked => ({
        label,
        reason: path[0] === "size" ? "unreported" : "undescribed",
      })),
    ],
  };
}

/** Pools that the cloud upgrades. No argument holds their version, but the fleet and the upgrade planner use it. */
export function autoUpgradedPools(cloud: Cloud, design: Design, imported: Design) {
  const [owned, lagging] = [new Set(versionedPools(cloud, design)), laggingPools(cloud, design)];
  const running = new Map(imported.pools.map((pool) => [pool.name, versionOf(imported, pool)]));
  return design.pools.flatMap((pool) => {
    const is = owned.has(pool) ? undefined : running.get(pool.name);
    return is ? { name: pool.name, was: lagging.get(pool), is } : [];
  });
}

function versionDrift(cloud: Cloud, design: Design, imported: Design, resources: StoredResource[]) {
  const cluster = resources.find(({ source }) => source.part === "cluster");
  const [control, running] = [design.cluster.version, imported.cluster.version];
  if (!cluster || isAssumed(imported, ["cluster", "version"])) return [];
  const ofPools = new Map(resources.map((resource) => [resource.source.pool, resource]));
  const pools = autoUpgradedPools(cloud, design, imported).flatMap(({ name, was, is }): DriftDetail[] => {
    // A pool that matched the control plane's version, and still does, has not drifted.
    if ((was ? [was] : [control, running]).some((own) => minorOf(own) === minorOf(is))) return [];
    const resource = ofPools.get(name) ?? cluster;
    const drift = { pool: name, label: "Node version", was: was ?? control, is, revertible: false };
    return [{ key: `${resource.address} ${name} version`, kind: "pool-version", resource, ...drift }];
  });
  const order = compareVersions(running, control);
  if (order === 0) return pools;
  // An upgrade restores a version that the bundle writes. Nothing restores an older one.
  const revertible = order < 0 && !cloud.upgrades.floor;
  const drift = { label: "Control plane version", was: control, is: running, revertible };
  return [{ key: "version", kind: "version", resource: cluster, ...drift } as DriftDetail, ...pools];
}

function show(path: Path, value: unknown): string {
  if (value === undefined) return "not set";
  const isEncoded = holdsEncodedText(argumentName(path)) && typeof value === "string";
  return isEncoded ? "the stored user data" : inline(value as Value);
}

/** Throws InputError when the imported design is not of the baseline's cluster. */
export function findDrift(cloud: Cloud, baseline: Baseline, described: Design) {
  const { design, state } = baseline;
  refuseOtherCluster(cloud, design, described);
  const imported = withoutTemplates(cloud, described);
  const mainResources = (resources: StoredResource[]) =>
    new Map(resources.filter(({ source }) => source.main).map((own) => [own.address, own]));
  const recorded = mainResources(recordedResources(cloud, baseline));
  const actual = mainResources(actualResources(cloud, imported));
  // A configuration file says what is wanted, so it cannot show what a pool has now.
  for (const address of Object.keys(imported.adopted?.unconfirmed ?? {})) actual.delete(address);
  const resets = priorOf(actualResources(cloud, imported, state.resources));
  const { resources } = compileDesign(cloud, design, priorOf(state.resources));
  const ignored = new Map(resources.map(({ address, lifecycle }) => [address, lifecycle?.ignoreChanges]));
  // A design that was not imported is taken to describe the whole cluster.
  const { otherPools, undescribed = {} } = imported.adopted ?? { otherPools: [] as string[] };
  const allPools = otherPools && [...otherPools, ...imported.pools.map(({ name }) => name)];
  const controlKeys = versionField(cloud)?.sets ?? [];
  const poolKeys = cloud.poolFields.find(({ path }) => path.join() === "version")?.sets ?? [];
  const found = versionDrift(cloud, design, imported, [...recorded.values()]);
  const notChecked: NotChecked[] = [];
  const wholePool = (pool?: string) =>
    notChecked.push({ pool, label: `The whole ${cloud.poolNoun}`, reason: "undescribed" });

  const notePool = (kind: "pool-gone" | "pool-added", resource: StoredResource, label: string) => {
    const { address: key, source } = resource;
    found.push({ key, kind, resource, pool: source.pool, label, revertible: kind === "pool-gone" });
  };

  const poolsThere = new Set([...actual.values()].map(({ source }) => source.pool));
  const templates = templatesIn(cloud, state.resources).filter(({ source }) => poolsThere.has(source.pool));
  const templatesThere = templates.length > 0 ? templatesIn(cloud, actualResources(cloud, described)) : [];
  const compared = new Map([...actual, ...templatesThere.map((own) => [own.address, own] as const)]);

  for (const resource of [...recorded.values(), ...templates]) {
    const { address, source, values } = resource;
    const there = compared.get(address);
    const labelOf = (text: string) => (source.main ? text : `Launch template: ${text}`);
    if (!there && !source.main) {
      const isDescribed = !isAssumed(imported, ["diskSizeGb"], poolNamed(imported, source.pool));
      notChecked.push({
        pool: source.pool,
        label: "Launch template",
        reason: isDescribed ? "unmanaged" : "undescribed",
      });
      continue;
    }
    if (!there) {
      if (!allPools || allPools.includes(source.pool ?? "")) wholePool(source.pool);
      else notePool("pool-gone", resource, "Deleted outside Slipway");
      continue;
    }
    const { keys, gaps } = undescribedIn(cloud, imported, resource);
    const { edits, hidden } = compareValues(cloud, resource, {
      values: there.values,
      resets: resets(address),
      ignored: [
        ...(ignored.get(address) ?? []),
        ...[...keys, ...(source.part === "cluster" ? controlKeys : [])].map(valuePath),
      ],
      variablesDiffer: imported.adopted?.comparedWithBaseline === true,
      baselineIsImported: design.adopted !== undefined && source.part === "cluster",
    });
    for (const gap of gaps) notChecked.push({ pool: source.pool, ...gap, label: labelOf(gap.label) });
    for (const label of hidden.map((path) => formatPath(path).replaceAll("[0]", "")))
      notChecked.push({ pool: source.pool, label: labelOf(label), reason: "variable" });
    for (const { path, value } of edits) {
      const isInner = path[0] === source.inner?.block;
      const pool = isInner ? source.inner?.pool : source.pool;
      const isVersion = pool !== undefined && poolKeys.includes(argumentName(isInner ? path.slice(2) : path));
      found.push({
        key: `${address} ${argumentName(path)}`,
        kind: isVersion ? "pool-version" : "argument",
        resource,
        path,
        value: value as Value | undefined,
        pool,
        label: labelOf(argumentName(path)),
        was: show(path, valueAt(values, path)),
        is: show(path, value),
        revertible: true,
      });
    }
  }
  for (const resource of actual.values())
    if (!recorded.has(resource.address)) notePool("pool-added", resource, "Created outside Slipway");
  for (const [address, keys] of Object.entries(undescribed))
    if (keys.length === 0 && !recorded.has(address)) wholePool(address.split(".")[1]);
  if (design.karpenterPools) notChecked.push({ label: "Karpenter pools", reason: "unreported" });
  return { found, notChecked };
}

export const driftOf = (cloud: Cloud, baseline: Baseline, imported: Design): Drift[] =>
  findDrift(cloud, baseline, imported).found.map(
    ({ resource: _resource, kind: _kind, path: _path, value: _value, ...drift }) => drift,
  );
