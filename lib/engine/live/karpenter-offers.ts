/** The nodes that a Karpenter pool can launch, for the simulation. */
import { sumOf } from "../../design/collections";
import type { Design } from "../../design/design";
import type { KarpenterPool } from "../../design/karpenter-pool";
import { TAINT_EFFECTS } from "../../design/taints";
import type { NodePool, Offer } from "../../kubernetes/drain/scenario";
import { CAPACITY_TYPE, INSTANCE_TYPE, ZONE } from "../../kubernetes/labels";
import type { Node, Resources } from "../../kubernetes/snapshot/objects";
import { GIB, NVIDIA_GPU } from "../../kubernetes/snapshot/quantity";
import type { Cloud } from "../cloud";
import { nvidiaGpus } from "../estimate/karpenter-mix";
import type { KarpenterPoolModel, Machine } from "../model";
import type { RunningCluster } from "./live-cloud";
import { estimatedSize } from "./operation-nodes";

const DISK = "ephemeral-storage";
/** Kubernetes and Karpenter put more labels on a node than an offer shows. */
const SYSTEM_LABEL = /(^|\.)(kubernetes\.io|k8s\.io|k8s\.aws|karpenter\.sh)\//;

/** A Karpenter pool on one side of a change. */
export interface KarpenterSide {
  cloud: Cloud;
  design: Design;
  pool: KarpenterPool;
  model: KarpenterPoolModel;
}

export function karpenterSides(cloud: Cloud, design: Design): KarpenterSide[] {
  const models = cloud.clusterModel(design).karpenterPools ?? [];
  return models.map((model, i) => ({ cloud, design, model, pool: design.karpenterPools![i]! }));
}

export const configuredBy = ({ model }: KarpenterSide) => ({
  labels: model.labels,
  taints: model.taints.map((taint) => ({ ...taint, effect: TAINT_EFFECTS[taint.effect] })),
});

export const allocatableOf = ({ cloud, design, pool }: KarpenterSide, machine: string) =>
  cloud.karpenter?.node(design, pool, machine, false).allocatable;

const capacityOf = (machine: Machine): Resources => ({
  cpu: machine.vcpus * 1000,
  memory: machine.memoryGib * GIB,
  [NVIDIA_GPU]: nvidiaGpus(machine),
  nodes: 1,
});

/** The design's zones are of no use if they are not known, or are IDs. `undefined` stands for any zone. */
function zonesOf(
  { model }: KarpenterSide,
  { snapshot }: RunningCluster,
  nodes: Node[],
): (string | undefined)[] {
  if (snapshot.nodes.some(({ labels }) => model.zones.includes(labels[ZONE] ?? ""))) return model.zones;
  return [...new Set([...nodes.map(({ labels }) => labels[ZONE]), undefined])];
}

function offersOf(side: KarpenterSide, running: RunningCluster, nodes: Node[]): Offer[] {
  const { cloud, design, pool, model } = side;
  const { labels: own, taints } = configuredBy(side);
  const zoneKeys = [ZONE, ...running.live.drains.aliases.zone];
  const places = zonesOf(side, running, nodes).flatMap((zone) =>
    model.capacityTypes.map((type) => ({
      [CAPACITY_TYPE]: type,
      ...(zone && Object.fromEntries(zoneKeys.map((key) => [key, zone]))),
    })),
  );
  // Every node of a pool has the same volumes, so the running nodes tell their size.
  const disks = nodes.flatMap(({ allocatable }) => allocatable[DISK] ?? []);
  return model.machines.flatMap((machine) => {
    const estimate = allocatableOf(side, machine.name);
    if (!estimate) return [];
    const { allocatable: size, memoryError } = estimatedSize(machine, estimate);
    const allocatable = {
      ...size,
      [NVIDIA_GPU]: nvidiaGpus(machine),
      ...(disks[0] && { [DISK]: Math.min(...disks) }),
    };
    const labels = { ...cloud.karpenter?.labelsOf(design, pool, machine), ...own };
    const capacity = capacityOf(machine);
    return places.map((place) => ({
      labels: { ...labels, ...place },
      taints,
      allocatable,
      memoryError,
      capacity,
    }));
  });
}

/** What the pool's limits allow besides these nodes. */
export function roomBeside({ cloud, model }: KarpenterSide, nodes: Node[]): Resources {
  const machines = new Map(cloud.machines.map((machine) => [machine.name, machine]));
  const used = nodes.map(({ labels, allocatable }): Resources => {
    const machine = machines.get(labels[INSTANCE_TYPE] ?? "");
    return machine ? capacityOf(machine) : { ...allocatable, nodes: 1 };
  });
  const { cpus, memoryGib, gpus, nodes: count } = model.limits;
  const limits = {
    cpu: cpus && cpus * 1000,
    memory: memoryGib && memoryGib * GIB,
    [NVIDIA_GPU]: gpus,
    nodes: count,
  };
  return Object.fromEntries(
    Object.entries(limits).flatMap(([name, limit]) =>
      limit === undefined ? [] : [[name, limit - sumOf(used, (own) => own[name] ?? 0)]],
    ),
  );
}

/** `staying` are the pool's nodes that count against its limits after the change. */
export function nodePoolOf(
  side: KarpenterSide,
  running: RunningCluster,
  nodes: Node[],
  staying: Node[],
): NodePool {
  const { cloud, pool, model } = side;
  const possible = new Set([
    ...running.live.drains.aliases.zone,
    ...model.requirements.map(({ key }) => key),
    ...nodes.flatMap(({ labels }) => Object.keys(labels).filter((key) => key.includes("/"))),
  ]);
  return {
    address: model.address,
    offers: offersOf(side, running, nodes),
    room: roomBeside(side, staying),
    mayHaveLabel: (key) =>
      possible.has(key) || SYSTEM_LABEL.test(key) || Boolean(cloud.karpenter?.isUnchecked(pool, key)),
    hasDoubtfulOffers: model.uncheckedKeys.length > 0,
  };
}
