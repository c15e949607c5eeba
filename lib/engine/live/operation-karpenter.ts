/** The Karpenter pools' part of the scenario: their drains, and the nodes that they can launch. */
import { dequal as equal } from "dequal";
import { pickBy } from "../../design/collections";
import { driftedAtOnce } from "../../design/disruption-budgets";
import type { NewNode } from "../../kubernetes/drain/scenario";
import { isWithin } from "../../kubernetes/drain/vector";
import { CAPACITY_TYPE, HOSTNAME, INSTANCE_TYPE, ZONE } from "../../kubernetes/labels";
import type { Node } from "../../kubernetes/snapshot/objects";
import { STORAGE } from "../../kubernetes/snapshot/quantity";
import type { Impact } from "../impact/rule";
import {
  allocatableOf,
  configuredBy,
  karpenterSides,
  nodePoolOf,
  roomBeside,
  storageOf,
  type KarpenterSide,
} from "./karpenter-offers";
import type { Operation, PoolDrain, RunningCluster } from "./live-cloud";
import { karpenterNodes } from "./nodes";
import { edited, withoutTransientTaints, withStorage } from "./operation-nodes";

/** What removes a Karpenter pool's nodes. */
export interface KarpenterEvent extends Pick<Impact, "pool" | "level" | "nodes" | "someNodes"> {
  /** The nodes follow a control plane upgrade. */
  later?: boolean;
}

type KarpenterPart = Required<Pick<Operation, "drains" | "nodePools" | "notSimulated">>;

/** Whether the pool could still launch a node of this machine type, zone and capacity type. */
function stillMatches({ model }: KarpenterSide, { labels }: Node, zones: Set<string | undefined>): boolean {
  const { [INSTANCE_TYPE]: machine, [CAPACITY_TYPE]: type, [ZONE]: zone = "" } = labels;
  return (
    model.machines.some(({ name }) => name === machine) &&
    (type === undefined || model.capacityTypes.includes(type)) &&
    (model.zones.includes(zone) || !model.zones.some((own) => zones.has(own)))
  );
}

function twinOf(
  old: KarpenterSide,
  now: KarpenterSide,
  node: Node,
  running: RunningCluster,
): NewNode | undefined {
  const machine = node.labels[INSTANCE_TYPE] ?? "";
  if (!equal(allocatableOf(old, machine), allocatableOf(now, machine))) return undefined;
  const { labels, taints } = edited(node, configuredBy(old), configuredBy(now));
  const [was, disk] = [old, now].map((side) => storageOf(side, running, machine));
  return withoutTransientTaints({
    labels: pickBy(labels, (_, key) => key !== HOSTNAME),
    taints,
    allocatable: withStorage(node.allocatable, disk, was, node.allocatable[STORAGE]),
  });
}

/** A running node keeps the grace period that it was launched with. */
function blockOf({ model }: KarpenterSide, isDrift: boolean): Pick<PoolDrain, "whenBlocked" | "blockedText"> {
  const { manager, terminationGracePeriod: period } = model;
  if (period)
    return {
      whenBlocked: "forces",
      blockedText: `${manager} waits ${period}, and then deletes the pods anyway.`,
    };
  return {
    whenBlocked: "fails",
    blockedText: `${manager} does not ${isDrift ? "replace" : "delete"} the node until the pods can be evicted.`,
  };
}

/** The operation has the drains of the other pools. */
export function karpenterPart(
  { cloud, before, after, drains }: Operation,
  events: KarpenterEvent[],
  running: RunningCluster,
): KarpenterPart {
  const part: KarpenterPart = { drains: [], nodePools: [], notSimulated: [] };
  const all = running.snapshot.nodes;
  const nodesAt = (indexes: number[]) => indexes.map((i) => all[i]!);
  const zones = new Set(all.map(({ labels }) => labels[ZONE]));
  const [olds, nows] = [karpenterSides(cloud, before), karpenterSides(cloud, after)];
  const freed = new Set<number>();

  for (const old of olds) {
    const { address, manager } = old.model;
    const own = events.filter(({ pool }) => pool === address);
    const event = own.find(({ someNodes }) => !someNodes) ?? own[0];
    const indexes = karpenterNodes(all, old.pool);
    if (!event || indexes.length === 0) continue;
    const now = nows.find(({ model }) => model.address === address);
    const drifting = event.level === "rolling" ? now : undefined;
    const unmatched = indexes.filter((i) => !now || !stillMatches(now, all[i]!, zones));
    const count = event.someNodes ? Math.min(event.nodes?.max ?? Infinity, indexes.length) : indexes.length;
    if (count === 0) continue;
    // If the labels do not show which nodes go, it may be any of them.
    const nodes = unmatched.length === count ? unmatched : indexes;
    const replacements = nodes.flatMap((i) => {
      const twin =
        drifting &&
        count === nodes.length &&
        !unmatched.includes(i) &&
        twinOf(old, drifting, all[i]!, running);
      if (!twin && count === nodes.length) freed.add(i);
      return twin || [];
    });
    const atOnce = drifting && driftedAtOnce(drifting.model.budgets, indexes.length);
    part.drains.push({
      pool: address,
      nodes,
      ...(count < nodes.length && { count }),
      batchSize: Math.max(atOnce ?? count, 1),
      replacements,
      // Karpenter launches a node's replacement before it drains the node.
      surge: replacements.length,
      byKarpenter: true,
      ...(event.level === "undrained"
        ? { whenBlocked: "ignores", blockedText: `${manager} deletes the pods at once.` }
        : blockOf(old, drifting !== undefined)),
      ...(drifting && { noRoomText: `${manager} does not replace the node until the pods fit elsewhere.` }),
      ...(event.later && { later: true }),
    });
  }

  if (drains.length + part.drains.length === 0) return part;
  for (const now of nows) {
    const { address, manager, replicas } = now.model;
    // A static pool launches no node for a pending pod.
    if (replicas !== undefined) continue;
    const indexes = karpenterNodes(all, now.pool);
    const nodes = nodesAt(indexes);
    const old = olds.find(({ model }) => model.address === address);
    const pool = nodePoolOf(now, old, running, nodes, nodesAt(indexes.filter((i) => !freed.has(i))));
    part.nodePools.push(pool);
    const room = roomBeside(now, nodes);
    const isFull = pool.offers.length > 0 && !pool.offers.some(({ capacity }) => isWithin(capacity, room));
    if (isFull && part.drains.some((drain) => drain.pool === address && drain.noRoomText))
      part.notSimulated.push(
        `${address} is at its limits, so ${manager} cannot launch a replacement first. It replaces only the nodes whose pods fit elsewhere. Raise the limits before this change.`,
      );
  }
  return part;
}
