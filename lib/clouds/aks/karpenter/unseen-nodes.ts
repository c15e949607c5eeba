import type { ClusterModel } from "../../../engine/model";
import type { AksDesign } from "../schema";

export const hasAutoProvisioning = ({ cluster }: AksDesign) =>
  cluster.arguments["node_provisioning_profile.mode"] === "Auto";

/** The NodePools that AKS creates, unless it is told not to. A design can take them over. */
const DEFAULT_POOLS = ["default", "system-surge"];

export function unseenNodePools(design: AksDesign): ClusterModel["unseenNodePools"] {
  const { cluster, karpenterPools } = design;
  if (!hasAutoProvisioning(design)) return undefined;
  if (cluster.arguments["node_provisioning_profile.default_node_pools"] === "None")
    return karpenterPools ? undefined : [];
  const names = DEFAULT_POOLS.filter((name) => !karpenterPools?.some((pool) => pool.name === name));
  return names.length > 0 ? names : undefined;
}
