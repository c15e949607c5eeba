/** Joins the pools' events with a snapshot. */
import { listOf, plural } from "../../design/words";
import { INSTANCE_TYPE, ZONE } from "../../kubernetes/labels";
import type { Snapshot } from "../../kubernetes/snapshot/snapshot";
import { replacesNodes } from "../impact/rule";
import { SUPERSEDED } from "../upgrade/superseded";
import type { Operation, RunningCluster } from "./live-cloud";
import { OTHER_POOLS } from "./nodes";
import { karpenterPart, type KarpenterEvent } from "./operation-karpenter";
import type { PoolEvent } from "./operation-policy";
import { poolPart } from "./operation-pool";

/** What creates nodes that fit the pending pods, as `NodeReader.managerOf` names it. */
const PROVISIONER = /karpenter|auto mode|autopilot|auto-provision|fargate/i;

export const runsImage = ({ specs }: Snapshot, image: RegExp) =>
  specs.some(({ images }) => images.some((own) => image.test(own)));

/** What adds nodes that the design does not describe. A design that has Karpenter pools is taken to have them all. */
function provisionerOf(
  { before, after }: Operation,
  { live, facts, snapshot }: RunningCluster,
): string | undefined {
  const isDescribed = before.karpenterPools ?? after.karpenterPools;
  return (
    live.drains.provisioner(after) ??
    facts.otherNodes.find(({ manager }) => PROVISIONER.test(manager))?.manager ??
    (!isDescribed && runsImage(snapshot, /(^|\/)karpenter(\/controller)?(:|$)/) ? "Karpenter" : undefined)
  );
}

/** By pool name. The snapshot may have been opened with an older design, which lacks some of the pools. */
function nodesByPool(
  events: PoolEvent[],
  { snapshot, live, poolNodes }: RunningCluster,
): Map<string, number[]> {
  const taken = new Set([...poolNodes.values()].flat());
  const free = snapshot.nodes.flatMap(({ labels }, i) => {
    const label = labels[live.nodes.poolLabel];
    return label === undefined || taken.has(i) ? [] : { label, i };
  });
  return new Map(
    events.flatMap(({ old }) => {
      if (!old) return [];
      const matching = () =>
        free.filter(({ label }) => live.nodes.isPool(label, old.pool, old.design)).map(({ i }) => i);
      return [[old.pool.name, poolNodes.get(old.pool.name) ?? matching()] as const];
    }),
  );
}

/** The nodes outside the pools that a change replaces, directly or once the control plane has moved. */
function otherNodesText(
  { controlPlane }: Operation,
  isClusterWide: boolean,
  { facts }: RunningCluster,
): string[] {
  return facts.otherNodes
    .filter(
      ({ manager }) =>
        !/fargate/i.test(manager) && (isClusterWide || (controlPlane && PROVISIONER.test(manager))),
    )
    .map(
      ({ manager, nodes }) =>
        `This change may also replace ${plural(nodes, "node")} outside the pools (${manager}), which Slipway does not simulate.`,
    );
}

/** A node that does not name its machine type has that of its pool. */
function diskLimitOf(events: PoolEvent[], { live }: RunningCluster): Operation["diskLimit"] {
  const sides = events.flatMap(({ old, now }) => old ?? now ?? []);
  return (labels, cpus) => {
    const label = labels[live.nodes.poolLabel] ?? "";
    const machine =
      labels[INSTANCE_TYPE] ??
      sides.find(({ pool, design }) => live.nodes.isPool(label, pool, design))?.model.machine;
    return live.drains.diskLimit(machine ?? "", cpus);
  };
}

export const isDisruptive = ({ kind, impacts, old, now }: PoolEvent) =>
  (kind !== "keep" && kind !== "create") ||
  impacts.some(({ level, pool }) => level === "drained" && pool !== undefined) ||
  (old !== undefined &&
    (now?.model.taints ?? []).some(
      (taint) =>
        taint.effect === "NO_EXECUTE" &&
        !old.model.taints.some(
          (own) => own.key === taint.key && own.value === taint.value && own.effect === taint.effect,
        ),
    ));

/** Adds to an operation the drains and the capacity that the events give in the running cluster. */
export function withScenario(
  base: Operation,
  events: PoolEvent[],
  running: RunningCluster,
  clusterImpacts: PoolEvent["impacts"],
  karpenterEvents: KarpenterEvent[],
): Operation {
  const { cloud } = base;
  const { snapshot, poolNodes } = running;
  const operation: Operation = {
    ...base,
    drains: [],
    added: [],
    spare: [],
    edited: new Map(),
    newNodes: new Map(),
    diskLimit: diskLimitOf(events, running),
  };
  const notSimulated = [...base.notSimulated];
  const byPool = nodesByPool(events, running);
  // An earlier step of an upgrade has removed these pools since the snapshot.
  const gone = [...poolNodes].filter(
    ([name, nodes]) =>
      nodes.length > 0 && !byPool.has(name) && !events.some(({ now }) => now?.pool.name === name),
  );
  // An upgrade marks a pool that has a sibling with a taint, whose value is the sibling's name.
  const originals = new Map(
    events.flatMap(({ old: side, now }) => {
      const sibling = (now ?? side)?.model.taints.find(({ key }) => key === SUPERSEDED)?.value;
      const indexes = byPool.get(side?.pool.name ?? "") ?? [];
      return side && sibling ? [[sibling, { side, indexes, isRemoved: !now }] as const] : [];
    }),
  );
  const clusterZones = [...new Set(snapshot.nodes.flatMap(({ labels }) => labels[ZONE] ?? []))].sort();
  const hasOtherPools = running.facts.otherNodes.some(({ manager }) => manager === OTHER_POOLS);
  const missing: string[] = [];
  // A plan that has only some of the pools does not give the others' limits.
  let unknownPool =
    hasOtherPools && base.after.adopted?.plan?.clusterElsewhere ? "Cluster Autoscaler" : undefined;

  for (const event of events) {
    const { old, now } = event;
    const indexes = byPool.get(old?.pool.name ?? "") ?? [];
    const isAbsent = old !== undefined && indexes.length === 0 && !poolNodes.has(old.pool.name);
    const original = isAbsent ? originals.get(old.pool.name) : undefined;
    // Both the step that creates a sibling and the step that drains into it depend on its room to grow.
    const superseded = originals.get(now?.pool.name ?? "");
    const inherited = !old || superseded?.isRemoved ? superseded : undefined;
    const predecessor = old && event.kind === "replace" ? { side: old, indexes } : inherited;
    const isNewer = isAbsent && (original !== undefined || gone.length > 0);
    // A pool that scales to zero has no pods to move, unless its nodes may be among those that were not recognized.
    const isMissing =
      isAbsent &&
      isDisruptive(event) &&
      (isNewer || hasOtherPools || old.model.nodes.min > 0 || old.model.sizeUnknown);
    if (isMissing) missing.push(old.pool.name);
    const part = poolPart({ cloud, running, event, indexes, clusterZones, isNewer, original, predecessor });
    operation.drains.push(...part.drains);
    operation.added = operation.added.concat(part.added);
    operation.spare.push(...part.spare);
    for (const [i, node] of part.edited) operation.edited.set(i, node);
    notSimulated.push(...part.notSimulated);
    unknownPool ??= part.provisioner;
    // Without its nodes, a pool's surge is as the design gives it.
    const starts = isMissing ? base.newNodes.get(now?.pool.name ?? "") : part.starts;
    const zones = part.starts?.zones ?? now?.model.zones ?? [];
    if (now && starts) operation.newNodes.set(now.pool.name, { count: starts.count, zones });
  }

  const karpenter = karpenterPart(operation, karpenterEvents, running);
  operation.drains.push(...karpenter.drains);
  operation.nodePools = karpenter.nodePools;
  notSimulated.push(...karpenter.notSimulated);

  for (const i of gone.flatMap(([, nodes]) => nodes))
    operation.edited.set(i, {
      labels: {},
      taints: [{ key: "node.kubernetes.io/unschedulable", value: "", effect: "NoSchedule" }],
    });
  if (missing.length > 0)
    notSimulated.push(
      `The snapshot has no nodes of ${listOf(missing)}. Collect a new snapshot when ${missing.length > 1 ? "they are" : "it is"} running.`,
    );
  if (gone.length > 0 && operation.drains.length > 0)
    notSimulated.push(
      `The snapshot is from before the removal of ${listOf(gone.map(([name]) => name))}, so it does not show where those pods run now. Collect a new snapshot before you apply this change.`,
    );
  notSimulated.push(...otherNodesText(base, clusterImpacts.some(replacesNodes), running));
  return { ...operation, notSimulated, provisioner: provisionerOf(base, running) ?? unknownPool };
}
