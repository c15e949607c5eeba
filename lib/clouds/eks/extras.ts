import type { CloudExtras } from "../../engine/cloud";
import { KARPENTER_CONTROLLER_RULES } from "./checks/karpenter-controller";
import { KARPENTER_POOL_RULES } from "./checks/karpenter-pools";
import { documentImpacts } from "./karpenter/drift";
import type { EksDesign } from "./schema";

/** These rules must find nothing in a design for which `areNeededFor` in core.ts is false. */
export const extras: CloudExtras<EksDesign> = {
  rules: [...KARPENTER_CONTROLLER_RULES, ...KARPENTER_POOL_RULES],
  documentImpacts,
};
