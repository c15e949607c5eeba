/** The nodes that a Karpenter pool can launch, for the simulation. */
import { groupBy, sumOf } from "../../design/collections";
import type { Design } from "../../design/design";
import type { KarpenterPool } from "../../design/karpenter-pool";
import type { NodePool, Offer } from "../../kubernetes/drain/scenario";
import { CAPACITY_TYPE, INSTANCE_TYPE, ZONE } from "../../kubernetes/labels";
import type { Node, Resources } from "../../kubernetes/snapshot/objects";
import { GIB, NVIDIA_GPU, STORAGE } from "../../kubernetes/snapshot/quantity";
import type { Cloud } from "../cloud";
import { nvidiaGpus } from "../estimate/karpenter-mix";
import type { KarpenterPoolModel, Machine } from "../model";
import type { RunningCluster } from "./live-cloud";
import { estimatedSize, storageAfter, taintsOf } from "./operation-nodes";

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

export const configuredBy = ({ model }: KarpenterSide) => ({ labels: model.labels, taints: taintsOf(model) });

export const storageOf = ({ design, pool }: KarpenterSide, { live }: RunningCluster, machine = "") =>
  live.drains.karpenterStorage?.(design, pool, machine);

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

function offersOf(
  side: KarpenterSide,
  old: KarpenterSide | undefined,
  running: RunningCluster,
  nodes: Node[],
): Offer[] {
  const { cloud, design, pool, model } = side;
  const { labels: own, taints } = configuredBy(side);
  const zoneKeys = [ZONE, ...running.live.drains.aliases.zone];
  const places = zonesOf(side, running, nodes).flatMap((zone) =>
    model.capacityTypes.map((type) => ({
      [CAPACITY_TYPE]: type,
      ...(zone && Object.fromEntries(zoneKeys.map((key) => [key, zone]))),
    })),
  );
  const disks = [...groupBy(nodes, ({ labels }) => labels[INSTANCE_TYPE])].map(([machine, own]) => ({
    was: old && storageOf(old, running, machine),
    actual: Math.min(...own.map(({ allocatable }) => allocatable[STORAGE] ?? 0)),
  }));
  return model.machines.flatMap((machine) => {
    const estimate = allocatableOf(side, machine.name);
    if (!estimate) return [];
    const { allocatable: size, memoryError } = estimatedSize(machine, estimate);
    const disk = storageOf(side, running, machine.name);
    // Karpenter chooses a type by its own estimate, and the running nodes may show that there is less.
    const storage = [
      storageAfter(disk),
      ...disks.map(({ was, actual }) => storageAfter(disk, was, actual)),
    ].filter((bytes) => bytes !== undefined);
    const allocatable = {
      ...size,
      [NVIDIA_GPU]: nvidiaGpus(machine),
      ...(storage.length > 0 && { [STORAGE]: Math.min(...storage) }),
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

/** `nodes` run with the settings of `old`. `staying` are those that count against its limits after the change. */
export function nodePoolOf(
  side: KarpenterSide,
  old: KarpenterSide | undefined,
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
    offers: offersOf(side, old, running, nodes),
    room: roomBeside(side, staying),
    mayHaveLabel: (key) =>
      possible.has(key) || SYSTEM_LABEL.test(key) || Boolean(cloud.karpenter?.isUnchecked(pool, key)),
    hasDoubtfulOffers: model.uncheckedKeys.length > 0,
  };
}
