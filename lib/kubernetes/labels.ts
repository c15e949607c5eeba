/** Kubernetes' well-known node labels. */
export const ZONE = "topology.kubernetes.io/zone";
export const REGION = "topology.kubernetes.io/region";
export const HOSTNAME = "kubernetes.io/hostname";
export const ARCH = "kubernetes.io/arch";
export const OS = "kubernetes.io/os";
export const INSTANCE_TYPE = "node.kubernetes.io/instance-type";

/** Karpenter's, which EKS Auto Mode and AKS node auto-provisioning also set. */
export const NODE_POOL = "karpenter.sh/nodepool";
export const CAPACITY_TYPE = "karpenter.sh/capacity-type";
