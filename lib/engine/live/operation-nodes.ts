/** The nodes that a change creates. They are copies of the running ones, with the differences that the change makes. */
import { dequal as equal } from "dequal";
import { isNotInPlan } from "../../design/assumed";
import { TAINT_EFFECTS } from "../../design/taints";
import { ARCH, HOSTNAME, INSTANCE_TYPE, OS, REGION, ZONE } from "../../kubernetes/labels";
import { UNKNOWN_STORAGE, type NewNode } from "../../kubernetes/drain/scenario";
import type { Node, Resources } from "../../kubernetes/snapshot/objects";
import { GIB, STORAGE } from "../../kubernetes/snapshot/quantity";
import type { Cloud } from "../cloud";
import type { Allocatable } from "../estimate/estimator";
import type { Machine, PoolModel } from "../model";
import type { LiveCloud } from "./live-cloud";
import type { NodeStorage, PoolEvent, PoolSide } from "./operation-policy";

const DEFAULT_MAX_PODS = 110;
/**
 * The kubelet never sees some of a machine's memory, which the clouds' formulas leave out. The upper share is what
 * Karpenter assumes. The smallest machines lose more than that.
 */
const KERNEL = { least: 0.015, most: 0.075, mostGibAtLeast: 0.25 };

/** Taints that say what state a node is in, or that an agent removes once the node has started. */
const TRANSIENT =
  /^node\.(cloudprovider\.)?kubernetes\.io\/(?!os$)|ClusterAutoscaler$|\.cluster-autoscaler\.|^karpenter\.sh\/(disrupt|unregistered)|\/agent-not-ready$|impending-node-termination$|^aws-node-termination-handler\/|^remediator\./;

type Taint = NewNode["taints"][number];
export const taintKey = ({ key, value, effect }: Taint) => `${key}=${value}:${effect}`;

/** What a design says that a pool's nodes are like. */
export interface NodeSpec extends Omit<NewNode, "allocatable"> {
  /** It is absent if the machine type is not known. */
  allocatable?: Resources;
  /** The pod limit, where the design sets it outright. It then holds whatever the running nodes have. */
  maxPods?: number;
  storage?: NodeStorage;
}

export function estimatedSize({ memoryGib }: Machine, allocatable: Allocatable) {
  const [least, most] = [KERNEL.least * memoryGib, Math.max(KERNEL.most * memoryGib, KERNEL.mostGibAtLeast)];
  return {
    allocatable: {
      cpu: Math.round(allocatable.cpus * 1000),
      memory: Math.round((allocatable.memoryGib - least) * GIB),
      pods: allocatable.pods || DEFAULT_MAX_PODS,
    },
    memoryError: Math.round((most - least) * GIB),
  };
}

/** A new node's ephemeral storage in bytes, if that is known. A running node has `actual`, on the disk `was`. */
export function storageAfter(now?: NodeStorage, was?: NodeStorage, actual?: number): number | undefined {
  if (actual && was === now) return actual;
  if (typeof now !== "number") return undefined;
  // If the running node has less than its estimate, so will the new node.
  const share = actual && typeof was === "number" ? Math.min(actual / (was * GIB), 1) : 1;
  return Math.round(now * GIB * share);
}

export const withStorage = (allocatable: Resources, ...disk: Parameters<typeof storageAfter>): Resources => ({
  ...allocatable,
  [STORAGE]: storageAfter(...disk) ?? UNKNOWN_STORAGE,
});

export const withoutTransientTaints = (node: NewNode): NewNode => ({
  ...node,
  taints: node.taints.filter(({ key }) => !TRANSIENT.test(key)),
});

export function nodeSpec(cloud: Cloud, { drains }: LiveCloud, side: PoolSide, old?: PoolSide): NodeSpec {
  const own = configured(side, old);
  const { design, pool, model } = side;
  const { machine, allocatable } = cloud.estimator.node(design, pool);
  const traits = drains.traits(side);
  const isKnown = machine && allocatable && !isNotInPlan(design, ["machineType"], pool);
  const size = isKnown ? estimatedSize(machine, allocatable) : undefined;
  const labels = {
    [OS]: "linux",
    [INSTANCE_TYPE]: isKnown ? model.machine : undefined,
    [ARCH]: isKnown ? (machine.arch === "arm" ? "arm64" : "amd64") : undefined,
    ...traits.labels,
    ...own.labels,
  };
  return {
    labels: Object.fromEntries(
      Object.entries(labels).filter((entry): entry is [string, string] => entry[1] !== undefined),
    ),
    taints: [...own.taints, ...(traits.taints ?? [])],
    allocatable: size && { ...size.allocatable, ...traits.allocatable },
    memoryError: size?.memoryError,
    storage: traits.storage,
    ...(traits.allocatable?.pods && { maxPods: traits.allocatable.pods }),
  };
}

/** A node's labels and taints, with what differs between two specs. */
export function edited(node: Pick<Node, "labels" | "taints">, was: NodeSpec, now: NodeSpec) {
  const labels = new Map(Object.entries(node.labels));
  for (const key of Object.keys(was.labels)) if (!Object.hasOwn(now.labels, key)) labels.delete(key);
  for (const [key, value] of Object.entries(now.labels))
    if (value !== was.labels[key]) labels.set(key, value);
  const [had, has] = [was, now].map(({ taints }) => new Set(taints.map(taintKey))) as [
    Set<string>,
    Set<string>,
  ];
  const kept = node.taints.filter((taint) => has.has(taintKey(taint)) || !had.has(taintKey(taint)));
  const added = now.taints.filter((taint) => !had.has(taintKey(taint)));
  return { labels: Object.fromEntries(labels), taints: [...kept, ...added] };
}

/** Estimates are used only for what changes, because the running node knows better. */
function resized(real: Resources, was: Resources = {}, now: Resources, isOtherMachine: boolean): Resources {
  const result = { ...real };
  for (const name of new Set([...Object.keys(was), ...Object.keys(now)])) {
    const [old, next = 0, actual] = [was[name], now[name], real[name]];
    const isSize = name === "cpu" || name === "memory";
    if (isOtherMachine && isSize) result[name] = next;
    else if (old === next) continue;
    else if (old && actual && isSize) result[name] = Math.round((actual * next) / old);
    // A network plugin that raised the pod limit of the old machine does so for the new machine too.
    else if (name === "pods" && isOtherMachine && old && actual && actual > old)
      result[name] = Math.max(actual, next);
    else result[name] = next;
  }
  return result;
}

export interface NodeMaker {
  /** The node that takes a running node's place. */
  twin(node: Node): NewNode;
  /** A new node in each zone that the pool has afterward. */
  choices: NewNode[];
}

export interface MakerInput {
  cloud: Cloud;
  live: LiveCloud;
  event: PoolEvent & { now: PoolSide };
  nodes: Node[];
  /** For a pool whose zones are not known, and that has no nodes. */
  clusterZones: string[];
}

/** A replaced pool whose name has a generated suffix gets another suffix. */
function poolLabelOf({ live, event: { kind, old, now }, nodes }: MakerInput): string {
  const running = nodes[0]?.labels[live.nodes.poolLabel];
  if (kind !== "replace") return running ?? now.pool.name;
  const [was, given] = [old, now].map((side) => side?.values?.[live.drains.arguments.name]);
  if (typeof given === "string") return given;
  const isPlain = running === old?.pool.name && typeof was !== "string";
  return isPlain ? now.pool.name : `${now.pool.name}-(generated suffix)`;
}

export const withLabel = (node: NewNode, keys: string[], value: string): NewNode => ({
  ...node,
  labels: { ...node.labels, ...Object.fromEntries(keys.map((key) => [key, value])) },
});

export const poolLabels = ({ nodes, drains }: LiveCloud) => [nodes.poolLabel, ...drains.aliases.pool];

export const changesZones = ({ impacts }: PoolEvent, { drains }: LiveCloud) =>
  impacts.some((impact) => impact.arguments.includes(drains.arguments.zones));

/** Whether the pool moves to other zones that are known. An empty list may mean that the zones are not known. */
export function isRezoned(event: PoolEvent, live: LiveCloud): boolean {
  const [was = [], now = []] = [event.old, event.now].map((side) => side?.model.zones.toSorted());
  return now.length > 0 && !equal(was, now) && (was.length > 0 || changesZones(event, live));
}

/** The design's zones, unless they are not known or the running nodes contradict them. */
function zonesAfter({ event, live, nodes, clusterZones }: MakerInput): (string | undefined)[] {
  const { zones } = event.now.model;
  const running = [...new Set(nodes.map(({ labels }) => labels[ZONE]))];
  const agrees = running.every((zone) => zone && zones.includes(zone));
  if (isRezoned(event, live) || (zones.length > 0 && agrees)) return zones;
  return [running, clusterZones, [undefined]].find(({ length }) => length > 0) ?? [];
}

/** There is no maker for a pool that has no running node and whose machine type is not known. */
export function nodeMaker(input: MakerInput): NodeMaker | undefined {
  const { cloud, live, event, nodes } = input;
  const { old = event.now, now } = event;
  const [was, planned] = [nodeSpec(cloud, live, old), nodeSpec(cloud, live, now, old)];
  // A machine type that is not known is taken to be like the old one.
  const spec = planned.allocatable ? planned : { ...planned, labels: { ...was.labels, ...planned.labels } };
  const poolLabel = poolLabelOf(input);
  const finish = (node: NewNode) => withLabel(withoutTransientTaints(node), poolLabels(live), poolLabel);

  function twin(node: Node): NewNode {
    const { labels, taints } = edited(node, was, spec);
    delete labels[HOSTNAME];
    const fixed = withStorage(
      spec.maxPods ? { pods: spec.maxPods } : {},
      spec.storage,
      was.storage,
      node.allocatable[STORAGE],
    );
    if (!spec.allocatable) return finish({ labels, taints, allocatable: { ...node.allocatable, ...fixed } });
    const isOtherMachine = old.model.machine !== now.model.machine;
    const allocatable = {
      ...resized(node.allocatable, was.allocatable, spec.allocatable, isOtherMachine),
      ...fixed,
    };
    return finish({ labels, taints, allocatable, ...(isOtherMachine && { memoryError: spec.memoryError }) });
  }

  // A pool can mix instance types, and a new node may be of the smallest.
  const bySize = nodes.toSorted((a, b) => (a.allocatable.memory ?? 0) - (b.allocatable.memory ?? 0));
  const region = { [REGION]: now.design.cluster.region };
  const model = bySize[0]
    ? twin(bySize[0])
    : spec.allocatable &&
      finish({
        ...spec,
        allocatable: withStorage(spec.allocatable, spec.storage),
        labels: { ...region, ...spec.labels },
      });
  if (!model) return undefined;
  // The spec has a zone label only for a pool that is in no zone.
  const choices = (ZONE in spec.labels && nodes.length === 0 ? [undefined] : zonesAfter(input)).map(
    (zone) => {
      const inZone = bySize.find(({ labels }) => labels[ZONE] === zone);
      if (inZone || zone === undefined) return inZone ? twin(inZone) : model;
      return withLabel(model, [ZONE, ...live.drains.aliases.zone], zone);
    },
  );
  return { twin, choices };
}

export const taintsOf = ({ taints }: Pick<PoolModel, "taints">) =>
  taints.map((taint) => ({ ...taint, effect: TAINT_EFFECTS[taint.effect] }));

/** The labels and taints that a pool's configuration sets. What a plan does not give is taken to stay as in `old`. */
export function configured(side: PoolSide, old = side): NodeSpec {
  const from = (field: string) => (isNotInPlan(side.design, [field], side.pool) ? old : side).model;
  return { labels: from("labels").labels, taints: taintsOf(from("taints")) };
}
