/** What each cloud says about how it removes and creates nodes. */
import type { Design } from "../../design/design";
import type { KarpenterPool } from "../../design/karpenter-pool";
import type { Drain, NewNode } from "../../kubernetes/drain/scenario";
import type { Resources } from "../../kubernetes/snapshot/objects";
import type { Snapshot } from "../../kubernetes/snapshot/snapshot";
import type { ResourceChange } from "../../terraform/plan/plan";
import type { Values } from "../../terraform/state";
import type { Impact } from "../impact/rule";
import type { PoolModel } from "../model";

/** A pool on one side of a change. */
export interface PoolSide<D extends Design = Design> {
  design: D;
  pool: D["pools"][number];
  model: PoolModel;
  /** Its resource's values. An upgrade that nobody has planned has none. */
  values?: Values;
}

/** What a change does to one pool. A renamed pool has its old name in `old`, and its new name in `now`. */
export interface PoolEvent<D extends Design = Design> {
  /** `roll` replaces the nodes of a pool that stays. A pool that is kept may still be resized or tainted. */
  kind: "keep" | "roll" | "replace" | "delete" | "create";
  old?: PoolSide<D>;
  now?: PoolSide<D>;
  change?: ResourceChange;
  /** Its own impacts and the cluster-wide ones. */
  impacts: Impact[];
  /** The cloud rolls it by itself after the apply. */
  later?: true;
}

/** The removal of running nodes. */
export interface Removal<D extends Design = Design> extends Omit<PoolEvent<D>, "kind"> {
  kind: "roll" | "replace" | "delete" | "shrink";
  old: PoolSide<D>;
  /** How many nodes go. */
  nodes: number;
  /** How many of the pool's nodes each of its zones has. */
  byZone: number[];
}

/** `surge` and `batchSize` may be more than there are nodes. */
export interface DrainMethod extends Pick<Drain, "batchSize" | "surge" | "whenBlocked"> {
  blockedText: string;
  /** The name of a temporary pool that holds the pods on the way. */
  via?: string;
}

/**
 * A node's allocatable ephemeral storage in GiB, as estimated from its disk. If the disk's size is not known, it is a
 * key that is equal for nodes with the same disk.
 */
export type NodeStorage = number | string;

/** What the cloud gives a pool's nodes without being asked. */
export interface NodeTraits {
  labels: Record<string, string | undefined>;
  taints?: NewNode["taints"];
  /** Besides the estimator's CPU, memory and pods, and the ephemeral storage. */
  allocatable: Resources;
  storage: NodeStorage;
}

export interface DrainPolicy<D extends Design = Design> {
  method(removal: Removal<D>): DrainMethod;
  traits(side: PoolSide<D>): NodeTraits;
  karpenterStorage?(design: D, pool: KarpenterPool, machineType: string): NodeStorage;
  /** How many disks a machine is sure to be able to attach. Its type is empty if that is not known. */
  diskLimit(machineType: string, vcpus: number): number;
  /** The node count that a pool's resource asks for, if it is known. */
  requestedNodes(values: Values, zones: number): number | undefined;
  /** The pool's arguments that have its full name, and that decide its zones. */
  arguments: { name: string; zones: string };
  /** The labels that repeat a node's pool and its zone. */
  aliases: { pool: string[]; zone: string[] };
  /** Whether the pool's maximum applies to each zone separately. */
  limitsEachZone?(pool: D["pools"][number]): boolean;
  /** Whether anything acts on the pools' limits, for a cloud that does not do so itself. */
  hasAutoscaler?(snapshot: Snapshot): boolean;
  /** What the design turns on that creates nodes which the design does not describe. */
  provisioner(design: D): string | undefined;
  /** Whether the cloud upgrades the pool by itself after a control plane upgrade. */
  followsControlPlane?(side: PoolSide<D>): boolean;
}
