/** The cloud-specific part of checking a change against a snapshot. It is loaded only with a snapshot. */
import type { Design } from "../../design/design";
import type { ClusterIdentity } from "../../design/identity";
import type { Drain, NewNode, Scenario } from "../../kubernetes/drain/scenario";
import type { Node } from "../../kubernetes/snapshot/objects";
import type { Snapshot } from "../../kubernetes/snapshot/snapshot";
import type { RuleInfo, Hit } from "../checks/rule";
import type { Cloud } from "../cloud";
import type { LiveFacts } from "./facts";
import type { AffectedWorkload } from "./live-check";
import type { DrainPolicy } from "./operation-policy";

/** A snapshot that is known to be of a design's cluster. */
export interface RunningCluster {
  snapshot: Snapshot;
  /** The design of the cluster as it runs. */
  design: Design;
  live: LiveCloud;
  facts: LiveFacts;
  /** By the design's pool name, the indexes of its nodes. */
  poolNodes: Map<string, number[]>;
}

/** A drain, with what the cloud does about it. */
export interface PoolDrain extends Drain {
  /** A sentence that follows a blocked workload's reason, such as "AKS waits 30 minutes, and then the upgrade fails." */
  blockedText: string;
  /** If the drain does not start while a pod has nowhere to go: a sentence that says so. */
  noRoomText?: string;
  /** The nodes of a temporary pool, which holds the pods until the replacements exist. */
  temporary?: NewNode[];
  /** The replacing pool once its autoscaler has made room for the pods. `surge` of its nodes may run beside the old. */
  grown?: { pool: string; nodes: number; surge: number };
  /** The cloud does this by itself after the apply, as when a pool follows its control plane. */
  later?: true;
}

/** What a change does to a running cluster, whether it comes from a design, a plan, or the next minor version. */
export interface Operation<D extends Design = Design> extends Scenario {
  cloud: Cloud<D>;
  before: D;
  after: D;
  /** It is set if the control plane is upgraded. */
  controlPlane?: { from: string; to: string };
  /** By pool name, the version that its nodes are upgraded to. */
  poolVersions: Map<string, string>;
  /** The drains that can be simulated. Without a snapshot there are none. */
  drains: PoolDrain[];
  /** A sentence for each reason why other pods that may move cannot be simulated, such as a missing snapshot. */
  notSimulated: string[];
  /** The cluster is destroyed or replaced. Nothing is upgraded or drained then. */
  clusterLost?: true;
  /** By pool name in `after`: the most extra nodes at one time, which is 0 for a roll without surge, and their zones. */
  newNodes: Map<string, { count: number; zones: string[] }>;
}

export interface ReadinessContext<D extends Design = Design> extends Operation<D>, RunningCluster {
  /** Absent if the drains could not be simulated. */
  workloads?: AffectedWorkload[];
}

/** A rule fails if it has a problem. Otherwise it passes only if nothing is left that it could not check. */
export interface ReadinessResult {
  problems?: Hit[];
  notChecked?: string[];
  /** What was compared, for a line that passes. */
  evidence?: string[];
}

/** One line of the checklist. Its title says what must hold. */
export interface ReadinessRule<D extends Design = Design> extends RuleInfo {
  applies(operation: Operation<D>): boolean;
  /** The line is not checked if the snapshot lacks one of these parts. */
  needs: (keyof Snapshot["notChecked"])[];
  /** It returns nothing if the snapshot shows that the line does not apply. */
  check(context: ReadinessContext<D>): ReadinessResult | undefined;
  /** Sentences that say how to check it without a snapshot. If there are none, the line is then left out. */
  byHand?(operation: Operation<D>): string[];
}

/** The names in a kubeconfig's context, and its server's host. */
export interface KubectlContext {
  name: string;
  cluster: string;
  user: string;
  host: string;
}

/** Recognizes a cloud's nodes. A part of a `cluster` that is not known is empty. */
export interface NodeReader<D extends Design = Design> {
  /** The label that names a node's pool. */
  poolLabel: string;
  /** What a node's provider id starts with, such as `gce`. */
  providerScheme: string;
  /** The design's fields that give the account and the place of its identity. */
  identityFields: { account: string; place: string[] };
  /** Whether the label's value, which may have a generated suffix, names this pool. */
  isPool(label: string, pool: D["pools"][number], design: D): boolean;
  /** What runs a node that is in no pool of the design, such as `Karpenter`. */
  managerOf(node: Node): string;
  /** Why the node cannot belong to the cluster, if its labels or its provider id show that: `is in the region …`. */
  mismatch(node: Node, cluster: ClusterIdentity, design?: D): string | undefined;
  /** Whether the node shows that it belongs to this cluster and to no other. */
  belongsTo(node: Node, cluster: ClusterIdentity, design?: D): boolean;
  /** The cluster that the cloud's own tool wrote this context for. */
  clusterOfContext(context: KubectlContext): ClusterIdentity | undefined;
}

export interface LiveCloud<D extends Design = Design> {
  nodes: NodeReader<D>;
  drains: DrainPolicy<D>;
  /** The lines that only this cloud has. */
  readiness: ReadinessRule<D>[];
}
