import { argumentName } from "../../design/arguments";
import { groupBy } from "../../design/collections";
import { clusterChange, destroyedCluster, type Plan, type ResourceChange } from "../../terraform/plan/plan";
import type { Source } from "../../terraform/resources";
import { effectsOf, type ImpactCloud } from "./effects";
import { isHarmless, worstFirst, type Impact, type ImpactContext, type Level } from "./rule";

export interface ImpactInput extends Pick<ImpactContext, "model"> {
  cloud: ImpactCloud;
  /** The changes to assess. */
  plan: Pick<Plan, "changes" | "pools" | "documents">;
  /** The changes of all the cluster's resources, if `plan` has only some of them. */
  allChanges?: ResourceChange[];
  /** The model with the running node counts. Rules read `model`, so a snapshot changes only the counts. */
  sizes?: ImpactContext["model"];
}

/** A pool that shrinks is not counted, because the nodes that it loses depend on its size on the day. */
const affectsAllNodes = (level: Level, { action }: ResourceChange) =>
  ["rolling", "undrained", "cluster-lost"].includes(level) || (level === "drained" && action !== "update");

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);

const poolsOf = ({ pool, pools = [] }: Source) => (pool === undefined ? pools : [pool]);

const isDestroyed = ({ action }: ResourceChange) => action === "replace" || action === "delete";

function changesToAssess(plan: ImpactInput["plan"]): ResourceChange[] {
  const destroyed = destroyedCluster(plan);
  // The loss of the cluster covers the changes of its other resources. It also reaches the pools that Terraform keeps.
  if (destroyed) {
    const kept = plan.pools.filter((pool) => pool.action !== "create" && !isDestroyed(pool));
    return [destroyed, ...kept.map((pool): ResourceChange => ({ ...pool, action: "no-op", causes: [] }))];
  }
  // Nothing runs on a new cluster, but a pool that moves to it is destroyed on its old one.
  if (clusterChange(plan)?.action === "create") return plan.pools.filter(isDestroyed);
  return [...plan.pools, ...plan.changes.filter(({ source }) => !(source.main && source.pool))].filter(
    ({ action }) => action !== "no-op",
  );
}

/** Finds the changes of the pools that a resource belongs to. Few rules ask, so the index is built on first use. */
function poolIndex(changes: ResourceChange[]): (source: Source) => ResourceChange[] {
  const byPool = new Map<string, ResourceChange[]>();
  return (source) => {
    if (byPool.size === 0)
      for (const change of changes)
        for (const pool of poolsOf(change.source)) byPool.set(pool, [...(byPool.get(pool) ?? []), change]);
    return poolsOf(source).flatMap((pool) => byPool.get(pool) ?? []);
  };
}

/** The other resources whose changes cause an impact. */
const causesOf = (impact: Impact, { causes, indirectCauses = [] }: ResourceChange) => [
  ...causes.flatMap((cause) => (cause.kind === "trigger" ? cause.address : [])),
  ...indirectCauses.flatMap(({ path, address }) =>
    impact.arguments.some(
      (name) => `${argumentName(path)}.`.startsWith(`${name}.`) || name.startsWith(`${argumentName(path)}.`),
    )
      ? address
      : [],
  ),
];

/** A launch template's edit does nothing by itself, but must not read as harmless if it rolls a node group. */
function withConsequences(worstFirstImpacts: Impact[], changes: ResourceChange[]): Impact[] {
  const byAddress = groupBy(changes, ({ address }) => address);
  const caused = new Map<string, Impact["leadsTo"]>();
  for (const impact of worstFirstImpacts.filter(({ level }) => !isHarmless(level)))
    for (const cause of (byAddress.get(impact.address) ?? []).flatMap((change) => causesOf(impact, change)))
      if (!caused.has(cause)) caused.set(cause, { address: impact.address, level: impact.level });
  return worstFirstImpacts.map((impact) => {
    const leadsTo = isHarmless(impact.level) && caused.get(impact.address);
    return leadsTo ? { ...impact, leadsTo } : impact;
  });
}

/** How each change affects the workloads of a running cluster, the worst first. */
export function assessImpacts(input: ImpactInput): Impact[] {
  const { cloud, plan, allChanges = plan.changes, model, sizes } = input;
  const cluster = clusterChange({ changes: allChanges });
  // A resource that several pools share can affect each of them differently.
  const changes = changesToAssess(plan).flatMap<ResourceChange>(
    (change) =>
      change.source.pools?.map((pool) => ({ ...change, source: { part: change.source.part, pool } })) ??
      change,
  );
  const names = new Set(changes.map(({ source }) => source.pool));
  // A change with no pool can affect them all.
  const concerned = ({ name }: { name: string }) => names.has(name) || names.has(undefined);
  const byName = ({ pools }: typeof model.before) =>
    new Map(pools.filter(concerned).map((pool) => [pool.name, pool]));
  const [oldPools, newPools] = [byName(model.before), byName(model.after)];
  const [oldSizes, newSizes] = sizes ? [byName(sizes.before), byName(sizes.after)] : [oldPools, newPools];
  const changesOf = poolIndex(allChanges);
  const impacts = changes.flatMap((change) => {
    const { address, source } = change;
    const pool = { before: oldPools.get(source.pool ?? ""), after: newPools.get(source.pool ?? "") };
    const affected =
      source.pool === undefined ? (sizes ?? model).before.pools : [oldSizes.get(source.pool) ?? []].flat();
    const isCounted = affected.length > 0 && !affected.some(({ sizeUnknown }) => sizeUnknown);
    const context = { change, cluster, allChanges, model, pool, poolChanges: () => changesOf(source) };
    return effectsOf(cloud, context).map((effect) => {
      const impact: Impact = Object.assign({}, effect, { address });
      if (source.pool !== undefined) impact.pool = source.pool;
      if (!isCounted) return impact;
      if (affectsAllNodes(effect.level, change)) {
        const counts = affected.map(({ nodes }) => nodes);
        impact.nodes = { min: sum(counts.map(({ min }) => min)), max: sum(counts.map(({ max }) => max)) };
      }
      // The same apply may change the surge settings, and the clouds differ on whether the old or the new apply.
      if (effect.level === "rolling")
        impact.surge = sum(
          affected.map(({ name, nodes, surge }) =>
            change.createFirst && source.main ? nodes.max : Math.max(surge, newSizes.get(name)?.surge ?? 0),
          ),
        );
      return impact;
    });
  });
  return withConsequences(impacts.sort(worstFirst), changes);
}
