import type { Taint } from "./taints";
import type { TemplateLink } from "./template-link";

export const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"] as const;
export const DISRUPTION_REASONS = ["Drifted", "Underutilized", "Empty"] as const;

export type DisruptionReason = (typeof DISRUPTION_REASONS)[number];

export interface Requirement {
  key: string;
  operator: (typeof OPERATORS)[number];
  values: string[];
  minValues?: number | undefined;
}

export interface DisruptionBudget {
  /** A count or a percentage. */
  nodes: string;
  /** Empty means every reason. */
  reasons: DisruptionReason[];
  schedule?: string | undefined;
  duration?: string | undefined;
}

/** The labels and annotations of the Kubernetes object itself. They never reach a node. */
export interface ObjectMetadata {
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

interface NodeClass {
  /** It defaults to the pool's name. Pools whose classes have the same name share one object. */
  name?: string | undefined;
  /** The class is already in the cluster, so the bundle only refers to it. */
  existing: boolean;
  metadata?: ObjectMetadata | undefined;
  /** A JSON merge patch of `spec`, as JSON or YAML. */
  configuration?: string | undefined;
}

/**
 * A `NodePool` of Karpenter, EKS Auto Mode or AKS node auto-provisioning. It is a Kubernetes object, so a bundle has it as
 * YAML. Each cloud adds its own fields to the node class.
 */
export interface KarpenterPool {
  name: string;
  requirements: Requirement[];
  /** Empty means that the pool has no such requirement, as for `zones`. */
  capacityTypes: string[];
  zones: string[];
  labels: Record<string, string>;
  annotations: Record<string, string>;
  taints: Taint[];
  startupTaints: Taint[];
  /** Kubernetes quantities. */
  limits: { cpu?: string | undefined; memory?: string | undefined; other: Record<string, string> };
  weight?: number | undefined;
  /** The node count of a static pool. */
  replicas?: number | undefined;
  /** No budgets means Karpenter's default of 10%. */
  disruption: { consolidationPolicy: string; consolidateAfter: string; budgets: DisruptionBudget[] };
  expireAfter?: string | undefined;
  terminationGracePeriod?: string | undefined;
  metadata?: ObjectMetadata | undefined;
  /** A JSON merge patch of `spec`, as JSON or YAML. */
  configuration?: string | undefined;
  nodeClass: NodeClass;
  template?: TemplateLink | undefined;
}

export const nodeClassName = ({ name, nodeClass }: { name: string; nodeClass: Pick<NodeClass, "name"> }) =>
  nodeClass.name ?? name;

/**
 * A Karpenter pool may have the name of a managed pool. So impacts, estimates and snapshots use this address as its
 * pool name.
 */
export const nodePoolAddress = ({ name }: { name: string }) => `NodePool/${name}`;

export const isNodePoolAddress = (pool: string | undefined) => pool?.startsWith("NodePool/") ?? false;
