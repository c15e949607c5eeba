import type { CloudExtras } from "../../engine/cloud";
import { KARPENTER_POOL_RULES } from "./checks/karpenter-pools";
import { documentImpacts } from "./karpenter/drift";
import type { AksDesign } from "./schema";

/** These rules must find nothing in a design for which `areNeededFor` in core.ts is false. */
export const extras: CloudExtras<AksDesign> = {
  rules: KARPENTER_POOL_RULES,
  documentImpacts,
};
