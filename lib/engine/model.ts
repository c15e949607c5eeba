import type { DisruptionBudget, Requirement } from "../design/karpenter-pool";
import type { Taint } from "../design/taints";

/** The GPUs or TPUs of one node, such as `{ model: "nvidia-l4", count: 1 }`. */
export interface Accelerator {
  model: string;
  count: number;
}

export interface Machine {
  name: string;
  family: string;
  vcpus: number;
  memoryGib: number;
  arch: "x86" | "arm";
  /** The local storage that comes with the machine type. Left out where that is not known. */
  localDiskGib?: number;
  /** The accelerator that is built into the machine type. */
  accelerator?: Accelerator;
}

export interface Fact {
  label: string;
  value: string;
}

/** A cluster in the terms that all clouds share. */
export interface ClusterModel {
  region: string;
  network: { title: string; kind: string; facts: Fact[] };
  controlPlane: { kind: string; version: string; zones: string[]; facts: Fact[] };
  /** Every zone that holds the control plane or a node, sorted. */
  zones: string[];
  /** In the design's order. */
  pools: PoolModel[];
  /** In the design's order. Left out if there are none. */
  karpenterPools?: KarpenterPoolModel[];
  /** A sentence about the nodes that the cloud creates outside the pools, as with Autopilot or Fargate. */
  managedNodes?: string;
  /** Set if NodePools outside the design may have nodes: the names that are known, or `any` if they could have any name. */
  unseenNodePools?: string[] | "any";
  /** False where the cloud runs all the nodes, so that no pool can be added. */
  takesPools: boolean;
}

export interface PoolModel {
  name: string;
  machine: string;
  zones: string[];
  /** The node count over all the pool's zones. `min` is never above `max`. */
  nodes: { min: number; max: number };
  /** The usual node count that the design gives an autoscaled pool. It may lie outside `nodes`. */
  expectedNodes?: number;
  /** Terraform's own plan does not give the pool's size, so `nodes` and `surge` must not be shown. */
  sizeUnknown?: boolean;
  /** The most nodes that a rolling replacement adds, when the pool is at its largest. */
  surge: number;
  /** Left out when the cloud upgrades the pool automatically, or when the pool's image decides the version. */
  version?: string;
  /** The pool's own image decides its version, so nothing upgrades it. */
  versionFromImage?: true;
  /** The pool has a version of its own, and does not follow the cluster's default node version. */
  pinned: boolean;
  spot: boolean;
  accelerator?: Accelerator;
  /** The Kubernetes labels and taints that the pool's configuration puts on its nodes. */
  labels: Record<string, string>;
  taints: Taint[];
  /** Short facts that only this cloud has, in its own words, such as `Bottlerocket` or `System`. */
  badges: string[];
}

export interface KarpenterPoolModel extends Pick<
  PoolModel,
  "name" | "zones" | "labels" | "taints" | "badges"
> {
  /** `NodePool/general`. */
  address: string;
  /** What runs the pool, such as `Karpenter` or `Auto Mode`. */
  manager: string;
  /** The catalog's machine types that meet the requirements, the cheapest first. */
  machines: Machine[];
  /** The keys of the requirements that the catalog cannot decide. Fewer types may match than `machines` has. */
  uncheckedKeys: string[];
  /** The capacity types that the pool may launch, such as `spot` and `on-demand`. */
  capacityTypes: string[];
  /** A limit that is left out is not set. */
  limits: { cpus?: number; memoryGib?: number; gpus?: number; nodes?: number };
  /** It is undefined if the design does not tell, as for an existing node class. */
  os?: "linux" | "windows";
  /** The node count of a static pool. */
  replicas?: number;
  /** All that the NodePool has, including those for capacity types and zones. */
  requirements: Requirement[];
  /** These three have the manager's defaults filled in. */
  budgets: DisruptionBudget[];
  expireAfter: string;
  terminationGracePeriod?: string;
}
