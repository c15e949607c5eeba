import type { CloudFacts } from "../../kubernetes/snapshot/cloud-facts";

export interface RunningPool {
  nodes: number;
  /** The share of the nodes' allocatable CPU and memory that pods request, from 0 to 1. Absent if pods were not checked. */
  requested?: { cpu: number; memory: number };
  /** The distinct kubelet versions, oldest first. */
  versions: string[];
  /** Only a Karpenter pool has them. `machine` is empty for a node that does not name its type. */
  machines?: { machine: string; spot: boolean; nodes: number }[];
}

/** The small part of a snapshot that replaces guesses in every review. It has no pods, so it is cheap on each keystroke. */
export interface LiveFacts extends Pick<CloudFacts, "versions" | "addons"> {
  collectedAt?: string;
  /** By the design's pool name, or a Karpenter pool's address. It is absent if nodes were not checked, and lacks a pool that the cluster did not have. */
  pools?: Record<string, RunningPool>;
  /** The nodes outside the design's pools, by what runs them, such as `Karpenter` or `Fargate`. */
  otherNodes: { manager: string; nodes: number }[];
  /** The name of each NodePool that has nodes, whether or not it is in the design. */
  nodePools?: string[];
}
