import { EVICTION_GIB, monthly, reservedCpus, type NodeEstimate } from "../../../engine/estimate/estimator";
import { machineNamed } from "../machines";
import type { EksDesign, EksKarpenterPool } from "../schema";
import { eksKarpenter } from "./pools";

export function karpenterNode(design: EksDesign, pool: EksKarpenterPool, name: string): NodeEstimate {
  const machine = machineNamed(name);
  const pods = pool.nodeClass.maxPods ?? machine?.addressablePods ?? 0;
  return {
    machine,
    allocatable: machine && {
      cpus: machine.vcpus - reservedCpus(machine.vcpus),
      memoryGib: machine.memoryGib - (11 * pods + 255) / 1024 - EVICTION_GIB,
      gpus: machine.accelerator?.count ?? 0,
      pods,
    },
    charges: [{ kind: "Machines", usd: monthly(eksKarpenter.hourly(design, name)) }],
  };
}
