import type { AksDesign } from "../schema";

export const hasAutoProvisioning = ({ cluster }: AksDesign) =>
  cluster.arguments["node_provisioning_profile.mode"] === "Auto";

/** The NodePools that AKS creates, unless it is told not to. A design can take them over. */
const DEFAULT_POOLS = ["default", "system-surge"];

/** Whether node auto-provisioning creates nodes from NodePools that are not in the design. */
export function hasUnseenNodes(design: AksDesign): boolean {
  const { cluster, karpenterPools } = design;
  if (!hasAutoProvisioning(design)) return false;
  if (cluster.arguments["node_provisioning_profile.default_node_pools"] === "None") return !karpenterPools;
  return !DEFAULT_POOLS.every((name) => karpenterPools?.some((pool) => pool.name === name));
}
