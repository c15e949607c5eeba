/** One pool's part of the scenario: its drains, its new nodes and what its autoscaler may add. */
import { isNotInPlan } from "../../design/assumed";
import { countsOf, sortedBy, sumOf } from "../../design/collections";
import { listOf } from "../../design/words";
import type { NewNode, Scenario, SpareCapacity } from "../../kubernetes/drain/scenario";
import { ARCH, ZONE } from "../../kubernetes/labels";
import type { Node } from "../../kubernetes/snapshot/objects";
import type { Cloud } from "../cloud";
import type { PoolDrain, RunningCluster } from "./live-cloud";
import {
  changesZones,
  configured,
  edited,
  isRezoned,
  nodeMaker,
  nodeSpec,
  poolLabels,
  taintKey,
  withLabel,
} from "./operation-nodes";
import type { PoolEvent, PoolSide } from "./operation-policy";

export interface PoolInput {
  cloud: Cloud;
  running: RunningCluster;
  event: PoolEvent;
  /** The indexes of the pool's running nodes. */
  indexes: number[];
  clusterZones: string[];
  /** The pool is newer than the snapshot, and has been created with its first nodes. */
  isNewer: boolean;
  /** The pool that it is a copy of, whose nodes show what its own are like. */
  original?: { side: PoolSide; indexes: number[] };
  /** The pool whose pods it has to take, as a replacement or a sibling. */
  predecessor?: PoolInput["original"];
}

export interface PoolPart extends Omit<Scenario, "drains"> {
  drains: PoolDrain[];
  notSimulated: string[];
  /** The most extra nodes at one time. It is absent if no node starts. */
  starts?: { count: number; zones: string[] };
}

const zoneOf = ({ labels }: Pick<Node, "labels">) => labels[ZONE] ?? "";

/** `count` more nodes, each in the zone that has the fewest. */
function spread(choices: NewNode[], count: number, present: Pick<Node, "labels">[] = []): NewNode[] {
  const counts = countsOf(present.map(zoneOf));
  const countIn = (node: NewNode) => counts.get(zoneOf(node)) ?? 0;
  return Array.from({ length: choices.length > 0 ? count : 0 }, () => {
    const next = choices.reduce((least, node) => (countIn(node) < countIn(least) ? node : least));
    counts.set(zoneOf(next), countIn(next) + 1);
    return next;
  });
}

/** How many nodes the pool has when the apply ends, before any autoscaling. It is undefined if that is not known. */
function sizeAfter({ running, event, isNewer }: PoolInput, nodes: Node[]): number | undefined {
  const { kind, old, now, impacts } = event;
  if (!now) return 0;
  const zones = now.model.zones.length || new Set(nodes.map(zoneOf)).size || 1;
  const [had, asked] = [old, now].map(
    (side) => side?.values && running.live.drains.requestedNodes(side.values, zones),
  );
  const limits = now.model.sizeUnknown ? undefined : now.model.nodes;
  if (kind === "create" || kind === "replace" || isNewer) return asked ?? limits?.min;
  const has = (level: string) =>
    impacts.some((impact) => impact.level === level && impact.pool !== undefined);
  if (!has("drained") && !has("new-nodes")) return nodes.length;
  const wanted = asked !== had ? asked : undefined;
  const size = limits ? Math.min(Math.max(wanted ?? nodes.length, limits.min), limits.max) : wanted;
  return has("drained") ? size : Math.max(size ?? 0, nodes.length);
}

function spareOf(
  { running: { live, snapshot } }: PoolInput,
  { pool, model }: PoolSide,
  choices: NewNode[],
  present: Pick<Node, "labels">[],
): SpareCapacity[] {
  if (pool.size.mode === "fixed" || model.sizeUnknown || live.drains.hasAutoscaler?.(snapshot) === false)
    return [];
  const counts = countsOf(present.map(zoneOf));
  const isByZone = live.drains.limitsEachZone?.(pool) && choices.length === model.zones.length;
  const all = isByZone
    ? choices.map((node) => ({
        choices: [node],
        count: model.nodes.max / choices.length - (counts.get(zoneOf(node)) ?? 0),
      }))
    : [{ choices, count: model.nodes.max - present.length }];
  return all.filter(({ count }) => count > 0);
}

/** How many nodes the autoscaler adds to `size`, within its limits, until the pool has its predecessor's CPUs. */
function growthOf(input: PoolInput, size: number, spare: SpareCapacity[]): number {
  const { cloud, running, event, predecessor } = input;
  if (!predecessor || !event.now) return 0;
  const [had, has] = [predecessor.side, event.now].map(
    (side) => nodeSpec(cloud, running.live, side).allocatable?.cpu,
  );
  const needed = Math.ceil(predecessor.indexes.length * (had && has ? had / has : 1));
  const room = sumOf(spare, ({ count }) => count);
  return Math.min(Math.max(needed - size, 0), room);
}

/** What is not known about the nodes that replace a pool's. */
function doubtsOf({ cloud, running: { live }, event }: PoolInput): string[] {
  const { old, now } = event;
  if (!old || !now) return [];
  const { name } = now.pool;
  const [was, spec] = [nodeSpec(cloud, live, old), nodeSpec(cloud, live, now)];
  const hasNewZones = changesZones(event, live) && !(ZONE in spec.labels);
  const lacks = (field: string) => isNotInPlan(now.design, [field], now.pool);
  const unknown = [
    ...(!spec.allocatable && old.model.machine !== now.model.machine ? ["size"] : []),
    // A plan shows unset labels as unknown. No pod can depend on them if the old pool had none.
    ...(lacks("labels") && Object.keys(old.model.labels).length > 0 ? ["labels"] : []),
    ...(lacks("taints") ? ["taints"] : []),
    ...(hasNewZones && now.model.zones.length === 0 ? ["zones"] : []),
  ];
  const [from, to] = [was.labels[ARCH], spec.labels[ARCH]];
  return [
    ...(unknown.length > 0
      ? [
          `Slipway does not know the ${listOf(unknown)} of the new nodes of ${name}, so the simulation uses the values of the old nodes.`,
        ]
      : []),
    ...(from && to && from !== to
      ? [
          `The nodes of ${name} change from ${from} to ${to}. A snapshot does not show whether the pods' images run on ${to}.`,
        ]
      : []),
  ];
}

/** A label that only some of a pool's nodes have was added after they started, so a new node may never get it. */
function addedLabelsText(
  { running: { snapshot }, event: { now }, indexes }: PoolInput,
  nodes: Node[],
): string[] {
  const counts = countsOf(nodes.flatMap(({ labels }) => Object.keys(labels)));
  const partial = [...counts].filter(
    ([key, count]) => count < nodes.length && !Object.hasOwn(now?.model.labels ?? {}, key),
  );
  if (!now || partial.length === 0) return [];
  const inPool = new Set(indexes);
  const specs = new Set(snapshot.pods.filter(({ node = -1 }) => inPool.has(node)).map(({ spec }) => spec));
  const required = [...specs].flatMap((i) => snapshot.specs[i]?.nodeTerms?.flat() ?? []);
  const needed = new Set(
    required
      .filter(({ operator }) => operator !== "NotIn" && operator !== "DoesNotExist")
      .map(({ key }) => key),
  );
  return partial
    .filter(([key]) => needed.has(key))
    .map(
      ([key]) =>
        `Pods select the label ${key}, which only some nodes of ${now.pool.name} have. The pool's configuration does not set it, so they may not fit on the new nodes.`,
    );
}

/** The labels and taints of running nodes change at once, and a new NoExecute taint deletes pods without a drain. */
function inPlaceEdits({
  running,
  event: { kind, old, now },
  indexes,
}: PoolInput): Pick<PoolPart, "edited" | "drains"> {
  const part: Pick<PoolPart, "edited" | "drains"> = { edited: new Map(), drains: [] };
  if (!old || !now || kind === "replace") return part;
  const [was, spec] = [configured(old), configured(now, old)];
  if (JSON.stringify(was) === JSON.stringify(spec)) return part;
  for (const i of indexes) part.edited.set(i, edited(running.snapshot.nodes[i] as Node, was, spec));
  const had = new Set(was.taints.map(taintKey));
  const taints = spec.taints.filter((taint) => taint.effect === "NoExecute" && !had.has(taintKey(taint)));
  if (taints.length > 0 && indexes.length > 0)
    part.drains.push({
      pool: old.pool.name,
      nodes: indexes,
      taints,
      batchSize: indexes.length,
      replacements: [],
      surge: 0,
      whenBlocked: "ignores",
      blockedText: "A NoExecute taint ignores PodDisruptionBudgets.",
    });
  return part;
}

export function poolPart(input: PoolInput): PoolPart {
  const { cloud, running, event, clusterZones, original } = input;
  const { live, snapshot } = running;
  const { kind, old, now } = event;
  const nodeAt = (i: number) => snapshot.nodes[i] as Node;
  const indexes = sortedBy(input.indexes, (i) => zoneOf(nodeAt(i)));
  const nodes = indexes.map(nodeAt);
  const part: PoolPart = { ...inPlaceEdits(input), added: [], spare: [], notSimulated: [] };
  const copied = original && { ...event, kind: "replace" as const, old: original.side };
  const models = original?.indexes.map(nodeAt) ?? nodes;
  const maker =
    now && nodeMaker({ cloud, live, event: { ...(copied ?? event), now }, nodes: models, clusterZones });
  const known = sizeAfter(input, nodes);
  const size = known ?? nodes.length;
  const choices = maker?.choices ?? [];
  const isAutoscaled = now !== undefined && now.pool.size.mode !== "fixed";
  const hasUnknownRoom = maker
    ? now.model.sizeUnknown && (isAutoscaled || known === undefined)
    : isAutoscaled || size > 0;
  if (now && hasUnknownRoom) part.provisioner = now.pool.name;
  if (known === undefined && old && nodes.length > 0)
    part.notSimulated.push(`The plan does not give the new node count of ${old.pool.name}.`);

  const isRenewed = kind === "roll" || kind === "replace";
  const isOneForOne = kind === "roll" && size >= nodes.length && !isRezoned(event, live);
  let replacements: NewNode[] = [];
  if (isRenewed && maker && nodes.length > 0)
    replacements = isOneForOne
      ? nodes.map(maker.twin)
      : spread(choices, kind === "roll" ? Math.min(size, nodes.length) : size);
  const staying = isRenewed ? replacements : nodes.slice(0, size);
  part.added = spread(choices, Math.max(size - staying.length, 0), staying);
  if (now) part.spare = spareOf(input, now, choices, [...staying, ...part.added]);

  const count = isRenewed ? nodes.length : nodes.length - size;
  const growth = growthOf(input, size, part.spare);
  let starting = part.added.length + growth;
  if (old && count > 0) {
    const removal = kind === "keep" || kind === "create" ? "shrink" : kind;
    const byZone = [...countsOf(nodes.map(zoneOf)).values()];
    const { via, ...method } = live.drains.method({ ...event, old, kind: removal, nodes: count, byZone });
    const surge = Math.min(method.surge, replacements.length);
    // Terraform does not order a deletion and a creation at different addresses, so both pools may run at once.
    const overlaps = method.surge > 0 || event.change?.action === "delete";
    const grown =
      now && kind === "replace"
        ? { pool: now.pool.name, nodes: size + growth, surge: overlaps ? size + growth : 0 }
        : undefined;
    starting = grown
      ? Math.max(grown.surge, grown.nodes - nodes.length)
      : starting + Math.max(surge, replacements.length - nodes.length);
    part.drains.push({
      ...method,
      pool: old.pool.name,
      nodes: indexes,
      batchSize: Math.max(Math.min(method.batchSize, count), 1),
      replacements,
      surge,
      ...(count < nodes.length && { count }),
      ...(via !== undefined && {
        temporary: replacements.map((node) => withLabel(node, poolLabels(live), via)),
      }),
      ...(grown && { grown }),
      ...(event.later && { later: true }),
    });
    if (isRenewed) part.notSimulated.push(...doubtsOf(input), ...addedLabelsText(input, nodes));
  }
  if (!event.later && !input.isNewer && replacements.length + part.added.length + growth > 0)
    part.starts = {
      count: starting,
      zones: [...new Set(choices.flatMap(({ labels }) => labels[ZONE] ?? []))],
    };
  return part;
}
