/** The input and the output of the drain simulation. It knows Kubernetes, and no cloud. */
import type { Node, Resources } from "../snapshot/objects";

/** A node that does not exist yet. It gets its own `kubernetes.io/hostname`, and the DaemonSets' pods that match it. */
export interface NewNode extends Pick<Node, "labels" | "taints" | "allocatable"> {
  /** If its allocatable memory is an estimate: how many bytes less it may have. */
  memoryError?: number;
}

/** The ephemeral storage of a new node whose disk size is not known. Any pod fits, and one that requests some is not checked. */
export const UNKNOWN_STORAGE = 2 ** 47;

/** The removal of some of a pool's nodes. */
export interface Drain {
  pool: string;
  /** Indexes into the snapshot's nodes. */
  nodes: number[];
  /** For a pool that shrinks: how many of `nodes` go. The cloud chooses which. */
  count?: number;
  /** How many nodes are drained at the same time. */
  batchSize: number;
  /** The nodes that take their place. The first `surge` are ready before the drain, and the rest as old nodes go. */
  replacements: NewNode[];
  surge: number;
  /**
   * What happens to a pod that a budget protects: the drain fails, or the pod is deleted after a wait or at once. The
   * pod is `blocked` in each case.
   */
  whenBlocked: "fails" | "forces" | "ignores";
  /** With these new `NoExecute` taints, the nodes stay, and only the pods that do not tolerate them are deleted. */
  taints?: Node["taints"];
  /** Karpenter drains the nodes, so its do-not-disrupt annotation holds a pod as a budget does. */
  byKarpenter?: true;
}

/** Nodes that an autoscaler adds when pods are pending. */
export interface SpareCapacity {
  /** One for each zone. */
  choices: NewNode[];
  count: number;
}

/** A node that Karpenter can launch. A resource that `allocatable` lacks is not known. */
export interface Offer extends NewNode {
  /** What it counts against its pool's limits. */
  capacity: Resources;
}

/** A Karpenter pool, which launches whichever of its nodes suits a pending pod. */
export interface NodePool {
  /** Such as `NodePool/general`. */
  address: string;
  /** The cheapest first. */
  offers: Offer[];
  /** What its limits still allow. A resource that is left out has no limit. */
  room: Resources;
  /** Whether its nodes may get a label that their offer does not show. */
  mayHaveLabel(key: string): boolean;
  /** Some offers may not meet its requirements. */
  hasDoubtfulOffers: boolean;
}

export interface Scenario {
  drains: Drain[];
  /** Nodes that are there by the end of the change, such as those of a new pool. */
  added: NewNode[];
  spare: SpareCapacity[];
  /** Nodes that stay, with the labels and taints that the change gives them, by their index. */
  edited: Map<number, Pick<Node, "labels" | "taints">>;
  nodePools?: NodePool[];
  /** Something that adds nodes of a kind that is not known, such as `Fargate`. A pod that fits nowhere may then run. */
  provisioner?: string;
  /** How many disks a node is sure to be able to attach. A snapshot does not have the actual limit. */
  diskLimit?(labels: Node["labels"], cpus: number): number;
}

/** The worst first. `at-risk` means that the order in which pods are evicted or scheduled decides. */
export const OUTCOMES = [
  "blocked",
  "unschedulable",
  "lost",
  "downtime",
  "at-risk",
  "not-checked",
  "local-data",
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What a drain does to one workload. A workload has an entry for each outcome, and none if it moves without harm. */
export interface WorkloadImpact {
  namespace: string;
  name: string;
  kind: string;
  pool: string;
  outcome: Outcome;
  /** The cause, with the actual values. */
  reason: string;
  /** What to do about it. */
  remedy: string;
  /** For `at-risk`: the outcome that is possible. */
  risk?: "blocked" | "unschedulable" | "lost" | "downtime";
  /** What the nodes lack, such as `3 CPUs`, if a pod of one of the workloads that have this is sure to stay pending. */
  shortfall?: string;
}

/** Lower is worse. A shortfall is as certain as `unschedulable`, and only its victim is open. */
export const rankOf = ({ outcome, shortfall }: WorkloadImpact) =>
  shortfall ? OUTCOMES.indexOf("unschedulable") + 0.5 : OUTCOMES.indexOf(outcome);
