import { fieldsOf } from "../../../design/fields";
import type { KarpenterFormat } from "../../../engine/cloud-parts";
import { nodeLabels } from "../../karpenter/model";
import type { EksDesign, EksKarpenterPool } from "../schema";
import { karpenterPool } from "../schema/karpenter-pool";
import { karpenterNode } from "./estimate";
import { eksKarpenter } from "./pools";
import { presets } from "./presets";
import { AUTO_MODE, KARPENTER, providerOf } from "./providers";
import { hasAutoMode, hasKarpenter } from "./settings";

export const karpenter: KarpenterFormat<EksDesign> = {
  poolSchema: karpenterPool,
  poolFields: fieldsOf(karpenterPool),
  presets,
  manager: (design) =>
    hasKarpenter(design) ? KARPENTER.manager : hasAutoMode(design) ? AUTO_MODE.manager : undefined,
  labelsOf: (design, pool: EksKarpenterPool, machine) => nodeLabels(eksKarpenter, design, pool, machine),
  isUnchecked: (pool: EksKarpenterPool, key) => providerOf(pool).uncheckedKeys.includes(key),
  hourly: eksKarpenter.hourly,
  node: karpenterNode,
};
