import { classSpecs } from "../compile/karpenter-values";
import type { EksDesign } from "../schema";
import { karpenterNames, ownKarpenter, roleName } from "./settings";

/** The node roles that the bundle creates. Karpenter always has one, which a NodePool outside the design can use too. */
export function ownNodeRoles(design: EksDesign) {
  if (!design.cluster.karpenter && !design.karpenterPools) return [];
  const { nodeRole = "", windowsNodeRole = "" } = karpenterNames(design);
  const autoModeRole = roleName(design, "AutoModeNode");
  const isNamed = (kind: "EC2NodeClass" | "NodeClass", name: string) =>
    classSpecs(design, kind).some(({ role }) => role === name);
  const isOwn = ownKarpenter(design) !== undefined;
  return [
    { label: "karpenter_nodes", name: nodeRole, type: "EC2_LINUX", isUsed: isOwn },
    {
      label: "karpenter_windows_nodes",
      name: windowsNodeRole,
      type: "EC2_WINDOWS",
      isUsed: isOwn && isNamed("EC2NodeClass", windowsNodeRole),
    },
    { label: "auto_mode_nodes", name: autoModeRole, type: "EC2", isUsed: isNamed("NodeClass", autoModeRole) },
  ].filter(({ isUsed }) => isUsed);
}
