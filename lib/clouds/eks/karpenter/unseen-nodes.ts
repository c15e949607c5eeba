import type { ClusterModel } from "../../../engine/model";
import { only, present } from "../../../terraform/resources";
import type { EksDesign } from "../schema";
import { hasAutoMode, hasKarpenter } from "./settings";

/** Auto Mode's `system` and `general-purpose`, where they are enabled. */
export const builtInPools = ({ cluster }: EksDesign) =>
  [cluster.arguments["compute_config.node_pools"] ?? []].flat().filter((name) => typeof name === "string");

const hasPoolOf = ({ karpenterPools = [] }: EksDesign, kind: string) =>
  karpenterPools.some(({ nodeClass }) => nodeClass.kind === kind);

export const hasUnseenAutoModeNodes = (design: EksDesign) =>
  hasAutoMode(design) && (builtInPools(design).length > 0 || !hasPoolOf(design, "NodeClass"));

/** What creates nodes from NodePools that are not in the design. */
export const unseenManagers = (design: EksDesign) =>
  present([
    only(hasUnseenAutoModeNodes(design), "Auto Mode"),
    only(hasKarpenter(design) && !hasPoolOf(design, "EC2NodeClass"), "Karpenter"),
  ]);

export function unseenNodePools(design: EksDesign): ClusterModel["unseenNodePools"] {
  const managers = unseenManagers(design);
  if (managers.includes("Karpenter") && design.cluster.karpenter?.mode === "existing") return "any";
  return only(managers.length > 0, builtInPools(design));
}
