/** What is left of a node for pods, after the kubelet's reservations and its hard eviction thresholds. */
import { EVICTION_GIB, reservedCpus, type Allocatable } from "../../engine/estimate/estimator";
import type { Machine } from "../../engine/model";
import { GIB } from "../../kubernetes/snapshot/quantity";
import { defaultMaxPods, maxPodsOf } from "./effective-values";
import { amountOf, kubeletOf } from "./kubelet";
import type { EksPool } from "./schema";
import { familyOf } from "./schema/node-scope";

function gibOf(pool: EksPool, key: string, name: string, capacityGib: number): number | undefined {
  const bytes = amountOf(pool, key, name, capacityGib * GIB);
  return bytes && bytes / GIB;
}

/** The number of CPUs in a list such as `0-1,8`. */
function countCpus(list: string): number {
  return list.split(",").reduce((sum, range) => {
    const [from = 0, to = from] = range.split("-").map(Number);
    return sum + (to - from + 1 || 0);
  }, 0);
}

function cpusReserved(pool: EksPool, vcpus: number): number {
  const { reservedSystemCPUs } = kubeletOf(pool);
  if (typeof reservedSystemCPUs === "string" && reservedSystemCPUs) return countCpus(reservedSystemCPUs);
  const cores = (key: string) => amountOf(pool, key, "cpu", vcpus);
  return (cores("kubeReserved") ?? reservedCpus(vcpus)) + (cores("systemReserved") ?? 0);
}

export function allocatableOf(pool: EksPool, { vcpus, memoryGib, accelerator }: Machine): Allocatable {
  const pods = maxPodsOf(pool) ?? 0;
  // Amazon Linux sizes its reservation by the instance type, whatever max pods is set to.
  const reservedFor = familyOf(pool) === "BOTTLEROCKET" ? pods : (defaultMaxPods(pool) ?? 0);
  const memory = (key: string, name = "memory") => gibOf(pool, key, name, memoryGib);
  const free =
    memoryGib -
    (memory("kubeReserved") ?? (11 * reservedFor + 255) / 1024) -
    (memory("systemReserved") ?? 0) -
    (memory("evictionHard", "memory.available") ?? EVICTION_GIB);
  return {
    cpus: Math.max(vcpus - cpusReserved(pool, vcpus), 0),
    memoryGib: Math.max(free, 0),
    gpus: accelerator?.count ?? 0,
    pods,
  };
}

export function allocatableStorageGib(pool: EksPool): number {
  const storage = (key: string, name = "ephemeral-storage") => gibOf(pool, key, name, pool.diskSizeGb);
  const free =
    pool.diskSizeGb -
    (storage("kubeReserved") ?? 1) -
    (storage("systemReserved") ?? 0) -
    (storage("evictionHard", "nodefs.available") ?? 0.1 * pool.diskSizeGb);
  return Math.max(free, 0);
}
