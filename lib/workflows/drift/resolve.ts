/** Applies the operator's choices about drift, giving a new baseline and a design that reverts the rest. */
import { argumentName, ARGUMENTS_AT, tableKey } from "../../design/arguments";
import { isAssumed } from "../../design/assumed";
import { versionOf, type Design, type Pool } from "../../design/design";
import { applyEdits, valueAt, type Edit, type Path } from "../../design/path";
import { InputError, rejectInput } from "../../design/problems";
import { variablePaths, withVariables } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { minorOf } from "../../kubernetes/versions";
import { holdsEncodedText } from "../../terraform/base64";
import type { Baseline, StoredResource, Value } from "../../terraform/state";
import { hasOpaque } from "../../terraform/values";
import { keepImportedValues } from "../adoption/keep-values";
import { withRunningVersion } from "../upgrade/running-version";
import { versionedPools } from "../upgrade/versions";
import { autoUpgradedPools, findDrift, type DriftChoices, type DriftDetail } from "./drift";
import { templatePlaces, templatesIn, withoutTemplates } from "./templates";

/** The edits that take an argument's fields, or the argument itself, from the imported design. */
function editsFor(
  cloud: Cloud,
  design: Design,
  imported: Design,
  { pool, path = [], resource }: DriftDetail,
): Edit[] {
  const owner: Path = pool === undefined ? [] : ["pools", pool];
  const name = argumentName(path[0] === resource.source.inner?.block ? path.slice(2) : path);
  const meets = (a: string, b: string) => a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`);
  const { main } = resource.source;
  const key = main ? tableKey(name) : `${resource.type}:${tableKey(name)}`;
  const fields = (pool === undefined ? cloud.fields : cloud.poolFields).filter(({ sets = [] }) =>
    sets.some((own) => (main ? own === key || own.startsWith(`${key}.`) : meets(own, key))),
  );
  const holder = ARGUMENTS_AT[pool === undefined ? "cluster" : main ? "pool" : "template"];
  const given = {
    ...(valueAt(design, [...owner, ...holder]) as object),
    ...(valueAt(imported, [...owner, ...holder]) as object),
  };
  // An import knows nothing of what the bundle makes for itself, such as its network.
  const paths = [
    ...fields.map((field) => field.path).filter((own) => own[0] !== "network" || own[1] !== "mode"),
    ...Object.keys(given)
      .filter((key) => meets(key, name))
      .map((key) => [...holder, key]),
  ];
  const source = imported.pools.find((own) => own.name === pool);
  return paths
    .filter((own) => !isAssumed(imported, own, source))
    .map((own) => ({ path: [...owner, ...own], value: valueAt(imported, [...owner, ...own]) }));
}

/** Records the pools' running versions. The default node version changes if all pools that follow it have moved. */
function withPoolVersions(cloud: Cloud, design: Design, running: Map<string, string>): Design {
  if (running.size === 0) return design;
  const owned = new Set(versionedPools(cloud, design));
  const unpinned = design.pools.filter(({ version }) => !version);
  // A default that Terraform gives to some pools says nothing about the others.
  const isWritten = unpinned.some((pool) => owned.has(pool));
  const followers = new Set(unpinned.filter((pool) => !isWritten || owned.has(pool)));
  const before = versionOf(design, {});
  const [shared = before, ...others] = new Set([...followers].map(({ name }) => running.get(name) ?? before));
  const usual = others.length === 0 ? shared : before;
  const isLevel = (version: string) => minorOf(version) >= minorOf(design.cluster.version);
  const pools = design.pools.map((pool) => {
    const version = running.get(pool.name);
    if (!version) return pool;
    const follows = followers.has(pool)
      ? version === usual
      : !owned.has(pool) && !pool.pinReason && isLevel(version) && (isWritten || isLevel(usual));
    return { ...pool, version: follows ? undefined : version };
  });
  const cluster = usual === before ? design.cluster : { ...design.cluster, nodeVersion: usual };
  return { ...design, cluster, pools };
}

/** Adds a pool that was created outside Slipway, with its imported values and import notes. */
function withPool(design: Design, imported: Design, { pool: name, resource }: DriftDetail): Design {
  const { address } = resource;
  const pool = imported.pools.find((own) => own.name === name) as Pool;
  const version = versionOf(imported, pool);
  const kept = imported.kept?.[address];
  const assumed = imported.adopted?.assumed?.filter(({ owner }) => owner === name) ?? [];
  const { adopted } = design;
  return {
    ...design,
    pools: [...design.pools, { ...pool, version: version === versionOf(design, {}) ? undefined : version }],
    ...(kept && { kept: { ...design.kept, [address]: kept } }),
    ...(adopted && { adopted: { ...adopted, assumed: [...(adopted.assumed ?? []), ...assumed] } }),
  };
}

/** Updates the baseline with the differences in `taken`. */
function withDriftAccepted(
  cloud: Cloud,
  baseline: Baseline,
  described: Design,
  all: DriftDetail[],
  taken: DriftDetail[],
  today: string,
): Baseline {
  const imported = withoutTemplates(cloud, described);
  const variables = { ...imported.variables, ...baseline.design.variables };
  let { design, state }: Baseline = { ...baseline, design: { ...baseline.design, variables } };
  const owners = new Set(templatesIn(cloud, state.resources).map(({ source }) => source.pool));
  for (const found of taken) {
    const { kind, resource, path, value, pool } = found;
    const { address } = resource;
    if (path) {
      // A field cannot hold a variable, so such a value is stored only as an imported value.
      const hasVariable =
        hasOpaque("external", value) || variablePaths(valueAt(resource.values, path) as Value).length > 0;
      // User data is the exception, since its fields can name a variable.
      const isEncoded = holdsEncodedText(argumentName(path));
      // No field holds the version of a template that the bundle manages.
      const isPin = argumentName(path) === "launch_template.version" && owners.has(pool);
      if (kind === "argument" && !isPin && (isEncoded || !hasVariable)) {
        const edits = editsFor(cloud, design, resource.source.main ? imported : described, found);
        design = cloud.schema.safeParse(applyEdits(design, edits)).data ?? design;
      }
      const edited = (own: StoredResource) =>
        own.address === address ? { ...own, values: applyEdits(own.values, [{ path, value }]) } : own;
      state = { ...state, resources: state.resources.map(edited) };
    } else if (kind === "pool-gone") {
      design = { ...design, pools: design.pools.filter(({ name }) => name !== pool) };
      // Terraform deletes the pool's launch template, unless it has not imported that yet.
      const isGone = (own: StoredResource) =>
        own.address === address || (own.source.pool === pool && state.unimported?.includes(own.address));
      state = { ...state, resources: state.resources.filter((own) => !isGone(own)) };
    } else if (kind === "pool-added") {
      design = withPool(design, imported, found);
      const unimported = [...(state.unimported ?? []), address];
      state = { ...state, resources: [...state.resources, resource], unimported };
    }
  }

  const versionsIn = (some: DriftDetail[]) =>
    new Set(some.flatMap(({ kind, pool }) => (kind === "pool-version" ? [pool] : [])));
  const [differing, moving] = [versionsIn(all), versionsIn(taken)];
  const running = imported.pools.filter(({ name }) => moving.has(name));
  // Pools move first, since the control plane is never recorded as older than they are.
  const versions = new Map(running.map((pool) => [pool.name, versionOf(imported, pool)]));
  design = withPoolVersions(cloud, design, versions);
  if (taken.some(({ kind }) => kind === "version")) {
    ({ design, state } = withRunningVersion(cloud, { design, state }, imported.cluster.version, today));
    const leftBehind = autoUpgradedPools(cloud, design, imported).filter(
      ({ name, was, is }) => !differing.has(name) && !was && minorOf(is) < minorOf(imported.cluster.version),
    );
    design = withPoolVersions(cloud, design, new Map(leftBehind.map(({ name, is }) => [name, is])));
  }
  const places = [
    ...all.flatMap(({ resource, path }) =>
      path && resource.source.main ? { address: resource.address, path } : [],
    ),
    ...templatePlaces(cloud, baseline.design, { design, state }, all),
  ];
  return {
    design: withVariables(keepImportedValues(cloud, design, state.resources, places), variables),
    state,
  };
}

/** Nodes never run a newer minor than the control plane, so such input must be wrong. */
function refuseNodesAhead(design: Design, taken: DriftDetail[]): void {
  const moved = new Set(
    taken.flatMap(({ kind, pool }) => (kind === "pool-version" || kind === "pool-added" ? [pool] : [])),
  );
  const ahead = design.pools.find(
    (pool) => moved.has(pool.name) && minorOf(versionOf(design, pool)) > minorOf(design.cluster.version),
  );
  if (ahead) {
    const message = `${ahead.name} cannot run ${versionOf(design, ahead)} while the control plane runs ${design.cluster.version}. Check that the files describe the current cluster. If the control plane's version has also changed, accept that difference too.`;
    rejectInput(message, "design");
  }
}

/** The new baseline matches the cloud. `undo` is the design that reverts the drift that was not accepted. */
export function resolveDrift(
  cloud: Cloud,
  baseline: Baseline,
  imported: Design,
  choices: DriftChoices,
  today: string,
) {
  const { found: all, notChecked } = findDrift(cloud, baseline, imported);
  const open = all.filter(({ key }) => !choices[key]);
  if (open.length > 0)
    throw new InputError(
      open.map(({ key }) => ({
        path: "choices",
        message: `Choose accept or revert for ${JSON.stringify(key)}. Accept keeps the value in the cloud, and revert changes the cloud back to the value in Slipway.`,
      })),
    );
  const accepted = all.filter(({ key }) => choices[key] === "accept");
  // Drift that cannot be reverted and was not accepted stays out of the baseline.
  const real = all.filter((found) => found.revertible || accepted.includes(found));
  const next = withDriftAccepted(cloud, baseline, imported, all, real, today);
  refuseNodesAhead(next.design, real);
  return {
    notChecked,
    accepted: accepted.map(({ key }) => key),
    count: real.length,
    baseline: { ...next, state: { ...next.state, apart: true } },
    undo:
      real.length > accepted.length
        ? withDriftAccepted(cloud, baseline, imported, all, accepted, today).design
        : undefined,
  };
}
