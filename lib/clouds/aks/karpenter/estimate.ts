import type { NodeEstimate } from "../../../engine/estimate/estimator";
import { amountOf } from "../../../kubernetes/snapshot/quantity";
import { classSpec } from "../../karpenter/documents";
import type { Spec } from "../../karpenter/provider";
import { estimator } from "../estimator";
import { machineNamed } from "../machines";
import { poolSchema, type AksDesign, type AksKarpenterPool } from "../schema";
import { aksKarpenter } from "./pools";

const MAX_PODS = { overlay: 250, flat: 30, kubenet: 110 };

export const osDiskGb = (spec?: Spec) => amountOf(spec?.osDiskSizeGB) ?? 128;

/** A node is estimated as one of an ordinary node pool with the same settings. */
export function karpenterNode(
  design: AksDesign,
  pool: AksKarpenterPool,
  machineType: string,
  spot: boolean,
): NodeEstimate {
  const spec = classSpec(aksKarpenter, design, pool);
  const diskSizeGb = osDiskGb(spec);
  // The OS disk is ephemeral, and so free, on every VM size that has room for it.
  const diskType = (machineNamed(machineType)?.localDiskGib ?? 0) >= diskSizeGb ? "Ephemeral" : "Managed";
  const ordinary = poolSchema.parse({ name: "pool", machineType: "Standard_D2s_v5", spot, diskType });
  const maxPods = amountOf(spec?.maxPods) ?? MAX_PODS[design.network.plugin];
  const node = estimator.node(design, { ...ordinary, machineType, diskSizeGb, maxPods });
  if (spec) return node;
  const machines = node.charges.filter(({ kind }) => kind !== "Disks");
  return {
    ...node,
    charges: [...machines, { kind: "Disks", caveat: "disks defined in existing node classes" }],
  };
}
