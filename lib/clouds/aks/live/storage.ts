import { isNotInPlan } from "../../../design/assumed";
import type { NodeStorage } from "../../../engine/live/operation-policy";
import { classSpec, nodeClassAddress } from "../../karpenter/documents";
import { osDiskOnLocalGib } from "../effective-values";
import { osDiskGb } from "../karpenter/estimate";
import { aksKarpenter } from "../karpenter/pools";
import { machineNamed } from "../machines";
import type { AksDesign, AksKarpenterPool, AksPool } from "../schema";

/** The eviction threshold takes the rest of a disk. */
const FOR_PODS = 0.9;

export function storageOf(design: AksDesign, pool: AksPool): NodeStorage {
  if (pool.arguments.kubelet_disk_type !== "Temporary")
    return isNotInPlan(design, ["diskSizeGb"], pool) ? "OS disk" : FOR_PODS * pool.diskSizeGb;
  const [local, taken] = [machineNamed(pool.machineType)?.localDiskGib, osDiskOnLocalGib(pool)];
  return local ? FOR_PODS * Math.max(local - taken, 0) : `${pool.machineType} ${taken}`;
}

export function karpenterStorage(design: AksDesign, pool: AksKarpenterPool): NodeStorage {
  const spec = classSpec(aksKarpenter, design, pool);
  return spec ? FOR_PODS * osDiskGb(spec) : nodeClassAddress(aksKarpenter, pool);
}
