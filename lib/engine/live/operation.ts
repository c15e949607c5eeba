import type { Design } from "../../design/design";
import { isNodePoolAddress, nodePoolAddress } from "../../design/karpenter-pool";
import { listOf } from "../../design/words";
import { compareVersions, minorOf } from "../../kubernetes/versions";
import { clusterChange, destroyedCluster } from "../../terraform/plan/plan";
import { runningDesign } from "../../terraform/state";
import type { Cloud } from "../cloud";
import { removesNodes, type Impact } from "../impact/rule";
import { unknownImpactText } from "../impact/words";
import type { Review } from "../review";
import type { Operation, RunningCluster } from "./live-cloud";
import { poolEvents, poolSides } from "./operation-events";
import type { KarpenterEvent } from "./operation-karpenter";
import type { PoolEvent } from "./operation-policy";
import { isDisruptive, withScenario } from "./operation-scenario";

export type Reviewed = Pick<Review, "cloud" | "design" | "baseline" | "plan" | "impacts" | "isUpgradeStep">;

const NO_SNAPSHOT = "There is no snapshot of the cluster.";

/** What the designs alone say about the events. */
function plainOperation(cloud: Cloud, before: Design, after: Design, events: PoolEvent[]): Operation {
  const operation: Operation = {
    cloud,
    before,
    after,
    poolVersions: new Map(),
    newNodes: new Map(),
    drains: [],
    added: [],
    spare: [],
    edited: new Map(),
    notSimulated: [],
  };
  for (const { kind, old, now } of events) {
    if (!now) continue;
    const { name, version, nodes, surge, zones } = now.model;
    // A pool whose version the cloud managed until now may be on any version.
    const isUpgraded =
      old &&
      version !== undefined &&
      (old.model.version === undefined ? kind === "roll" : compareVersions(version, old.model.version) > 0);
    if (isUpgraded) operation.poolVersions.set(name, version);
    const growth = Math.max(nodes.min - (kind === "replace" ? 0 : (old?.model.nodes.min ?? 0)), 0);
    if (kind !== "keep" || growth > 0)
      operation.newNodes.set(name, { count: growth + (kind === "roll" ? surge : 0), zones });
  }
  return operation;
}

/** Simulates the events, if the snapshot has what that needs. */
function against(
  operation: Operation,
  events: PoolEvent[],
  karpenterEvents: KarpenterEvent[],
  running?: RunningCluster,
  clusterImpacts: Impact[] = [],
): Operation {
  const { nodes, pods } = running?.snapshot.notChecked ?? { nodes: NO_SNAPSHOT };
  const movesPods =
    events.some(isDisruptive) || karpenterEvents.length > 0 || clusterImpacts.some(removesNodes);
  const obstacle = nodes ?? pods;
  const known =
    running && nodes === undefined
      ? withScenario(operation, events, running, clusterImpacts, karpenterEvents)
      : operation;
  return obstacle !== undefined && movesPods ? { ...known, notSimulated: [obstacle] } : known;
}

/**
 * The impacts on the cluster or a pool that are unknown. A new NoExecute taint is simulated, and a control plane
 * upgrade can do no more than upgrade the pools, so it is covered if the change already does that to all of them.
 */
function unknownText(
  { cloud, plan, impacts }: Reviewed,
  { drains, controlPlane, poolVersions, after }: Operation,
): string[] {
  const upgradesAll = controlPlane && after.pools.every(({ name }) => poolVersions.has(name));
  const isCovered = ({ pool, arguments: names }: Impact) =>
    upgradesAll && pool === undefined && names.length === 1 && names[0]!.endsWith("version");
  const tainted = new Set(drains.filter(({ taints }) => taints).map(({ pool }) => pool));
  const isTaint = ({ pool = "", arguments: names }: Impact) =>
    tainted.has(pool) && names.length > 0 && names.every((name) => /taint/.test(name));
  const unknown = impacts.filter(
    (impact) =>
      impact.level === "unknown" &&
      (impact.pool !== undefined || impact.address === clusterChange(plan)?.address) &&
      !isTaint(impact) &&
      !isCovered(impact),
  );
  const pools = [...new Set(unknown.flatMap(({ pool }) => pool ?? []))];
  const place = unknown.every(({ pool }) => pool !== undefined) ? ` from ${listOf(pools)}` : "";
  const deposed = plan.pools
    .filter((change) => change.deposed && change.action === "delete")
    .map(({ source, name }) => source.pool ?? name);
  return [
    ...(unknown.length > 0
      ? [`${unknownImpactText(unknown, cloud.poolNoun)} Slipway cannot tell whether that moves pods${place}.`]
      : []),
    ...(deposed.length > 0
      ? [`The snapshot does not show which nodes belong to the deposed object of ${listOf(deposed)}.`]
      : []),
  ];
}

/** What a change does to a running cluster. */
export function operationOf(review: Reviewed, running?: RunningCluster): Operation {
  const { cloud, design: after, plan, impacts } = review;
  const before = runningDesign(review.baseline);
  if (!before || clusterChange(plan)?.action === "create")
    return plainOperation(cloud, before ?? after, after, []);
  if (destroyedCluster(plan)) return { ...plainOperation(cloud, before, after, []), clusterLost: true };

  const [from = "", to = ""] = [before, after].map((own) => cloud.clusterModel(own).controlPlane.version);
  const isUpgraded = compareVersions(to, from) > 0;
  const events = poolEvents(review, before);
  const plain = {
    ...plainOperation(cloud, before, after, events),
    ...(isUpgraded && { controlPlane: { from, to } }),
  };
  const follows = ({ kind, now }: PoolEvent) =>
    isUpgraded && kind === "keep" && now && running?.live.drains.followsControlPlane?.(now);
  const all = events.map((event): PoolEvent =>
    follows(event) && !isDisruptive(event) ? { ...event, kind: "roll", later: true } : event,
  );
  const karpenterEvents = impacts
    .filter((impact) => isNodePoolAddress(impact.pool) && removesNodes(impact))
    .map((impact) => ({ ...impact, later: impact.address === clusterChange(plan)?.address }));
  const operation = against(
    plain,
    all,
    karpenterEvents,
    running,
    impacts.filter(({ pool }) => pool === undefined),
  );
  return running
    ? { ...operation, notSimulated: [...operation.notSimulated, ...unknownText(review, operation)] }
    : operation;
}

/** The control plane's next upgrade. The cloud may have upgraded the cluster since its design was applied. */
export function nextVersions({ cluster }: Design, { snapshot }: RunningCluster) {
  const server = minorOf(snapshot.serverVersion ?? "");
  const from = server > minorOf(cluster.version) ? `1.${server}` : cluster.version;
  return { from, to: `1.${minorOf(from) + 1}` };
}

/** An upgrade that nobody has planned: the control plane and every pool go to the next minor version. */
export function nextUpgradeOf(cloud: Cloud, before: Design, running: RunningCluster): Operation {
  const { from, to } = nextVersions(before, running);
  // The add-ons and the pools get the edits that the planner would make.
  const { upgrades } = cloud;
  const moved: Design = {
    ...before,
    cluster: { ...before.cluster, version: to, nodeVersion: undefined },
    pools: before.pools.map((pool) => ({
      ...(upgrades.prepare?.(pool, to).value ?? pool),
      version: undefined,
    })),
  };
  const offered = running.facts.addons ?? [];
  const addons = upgrades.pickAddons?.(before, { minor: to, offered, moved: {}, chosen: {} });
  const after = upgrades.withControlPlane?.(moved, addons).value ?? moved;
  const nows = poolSides(cloud, after);
  const events = [...poolSides(cloud, before)].map(([name, old]): PoolEvent => ({
    kind: "roll",
    old,
    now: nows.get(name),
    impacts: [],
  }));
  const poolVersions = new Map([...nows.keys()].map((name) => [name, to]));
  return against(
    { ...plainOperation(cloud, before, after, events), controlPlane: { from, to }, poolVersions },
    events,
    (before.karpenterPools ?? []).map((pool) => ({
      pool: nodePoolAddress(pool),
      level: "rolling",
      later: true,
    })),
    running,
  );
}
