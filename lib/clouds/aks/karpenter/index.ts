import { fieldsOf } from "../../../design/fields";
import type { KarpenterFormat } from "../../../engine/cloud-parts";
import { only } from "../../../terraform/resources";
import { classSpec } from "../../karpenter/documents";
import { amountOf, nodeLabels } from "../../karpenter/model";
import { estimator } from "../estimator";
import { poolSchema, type AksDesign, type AksKarpenterPool } from "../schema";
import { karpenterPool } from "../schema/karpenter-pool";
import { aksKarpenter, hasAutoProvisioning } from "./pools";
import { presets } from "./presets";
import { AUTO_PROVISIONING } from "./provider";

export const karpenter: KarpenterFormat<AksDesign> = {
  poolSchema: karpenterPool,
  poolFields: fieldsOf(karpenterPool),
  presets,
  manager: (design) => only(hasAutoProvisioning(design), AUTO_PROVISIONING.manager),
  labelsOf: (design, pool: AksKarpenterPool, machine) => nodeLabels(aksKarpenter, design, pool, machine),
  isUnchecked: (_, key) => AUTO_PROVISIONING.uncheckedKeys.includes(key),
  node(design, pool: AksKarpenterPool, machineType, spot) {
    const spec = classSpec(aksKarpenter, design, pool);
    const diskSizeGb = amountOf(spec?.osDiskSizeGB) ?? 128;
    const machine = AUTO_PROVISIONING.machines.find(({ name }) => name === machineType);
    // The OS disk is ephemeral, and so free, on every VM size that has room for it.
    const diskType = (machine?.localDiskGib ?? 0) >= diskSizeGb ? "Ephemeral" : "Managed";
    const like = poolSchema.parse({ name: "like", machineType: "Standard_D2s_v5", spot, diskType });
    return estimator.node(design, { ...like, machineType, diskSizeGb, maxPods: amountOf(spec?.maxPods) });
  },
};
