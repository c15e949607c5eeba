import { fieldsOf } from "../../../design/fields";
import type { KarpenterFormat } from "../../../engine/cloud-parts";
import { only } from "../../../terraform/resources";
import { nodeLabels } from "../../karpenter/model";
import type { AksDesign, AksKarpenterPool } from "../schema";
import { karpenterPool } from "../schema/karpenter-pool";
import { karpenterNode } from "./estimate";
import { aksKarpenter } from "./pools";
import { presets } from "./presets";
import { AUTO_PROVISIONING } from "./provider";
import { hasAutoProvisioning } from "./unseen-nodes";

export const karpenter: KarpenterFormat<AksDesign> = {
  poolSchema: karpenterPool,
  poolFields: fieldsOf(karpenterPool),
  presets,
  manager: (design) => only(hasAutoProvisioning(design), AUTO_PROVISIONING.manager),
  labelsOf: (design, pool: AksKarpenterPool, machine) => nodeLabels(aksKarpenter, design, pool, machine),
  isUnchecked: (_, key) => AUTO_PROVISIONING.uncheckedKeys.includes(key),
  hourly: aksKarpenter.hourly,
  node: karpenterNode,
};
