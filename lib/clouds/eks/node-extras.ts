import type { CloudExtras } from "../../engine/cloud";
import { NODE_ACCESS_RULES } from "./checks/node-access";
import { KUBELET_RULES } from "./checks/node-kubelet";
import { NODE_PLACEMENT_RULES } from "./checks/node-placement";
import { USER_DATA_RULES } from "./checks/node-user-data";
import { VOLUME_RULES } from "./checks/node-volumes";
import { withGeneratedUserData } from "./compile/user-data-generated";
import type { EksDesign } from "./schema";

/** These must add nothing to a design for which `areNeededFor` in core.ts is false. */
export const nodeExtras: CloudExtras<EksDesign> = {
  rules: [
    ...NODE_ACCESS_RULES,
    ...NODE_PLACEMENT_RULES,
    ...KUBELET_RULES,
    ...USER_DATA_RULES,
    ...VOLUME_RULES,
  ],
  compile: withGeneratedUserData,
};
