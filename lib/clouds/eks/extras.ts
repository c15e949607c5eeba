import type { CloudExtras } from "../../engine/cloud";
import { KARPENTER_CONTROLLER_RULES } from "./checks/karpenter-controller";
import { KARPENTER_POOL_RULES } from "./checks/karpenter-pools";
import { NODE_ACCESS_RULES } from "./checks/node-access";
import { KUBELET_RULES } from "./checks/node-kubelet";
import { NODE_PLACEMENT_RULES } from "./checks/node-placement";
import { USER_DATA_RULES } from "./checks/node-user-data";
import { VOLUME_RULES } from "./checks/node-volumes";
import { documentImpacts } from "./karpenter/drift";
import type { EksDesign } from "./schema";

/** These rules must find nothing in a design for which `areNeededFor` in core.ts is false. */
export const extras: CloudExtras<EksDesign> = {
  rules: [
    ...KARPENTER_CONTROLLER_RULES,
    ...KARPENTER_POOL_RULES,
    ...NODE_ACCESS_RULES,
    ...NODE_PLACEMENT_RULES,
    ...KUBELET_RULES,
    ...USER_DATA_RULES,
    ...VOLUME_RULES,
  ],
  documentImpacts,
};
