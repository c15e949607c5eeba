/** What is left of a node for pods, after the kubelet's reservations and its hard eviction thresholds. */
import { valueAt } from "../../design/path";
import { EVICTION_GIB, reservedCpus, type Allocatable } from "../../engine/estimate/estimator";
import type { Machine } from "../../engine/model";
import { amountOf, GIB } from "../../kubernetes/snapshot/quantity";
import { defaultMaxPods, maxPodsOf } from "./effective-values";
import { kubeletOf } from "./kubelet";
import type { EksPool } from "./schema";
import { familyOf } from "./schema/node-scope";

/** A kubelet setting in cores or bytes, where a percentage is of `capacity`. It is undefined unless it is set and valid. */
function amountIn(kubelet: unknown, key: string, name: string, capacity: number): number | undefined {
  const value = valueAt(kubelet, [key, name]);
  const isPercentage = typeof value === "string" && /^\d+(\.\d+)?%$/.test(value);
  // The kubelet reads 100% as "no threshold".
  return isPercentage ? (capacity * (parseFloat(value) % 100)) / 100 : amountOf(value);
}

function gibIn(kubelet: unknown, key: string, name: string, capacityGib: number): number | undefined {
  const bytes = amountIn(kubelet, key, name, capacityGib * GIB);
  return bytes && bytes / GIB;
}

/** The number of CPUs in a list such as `0-1,8`. */
function countCpus(list: string): number {
  return list.split(",").reduce((sum, range) => {
    const [from = 0, to = from] = range.split("-").map(Number);
    return sum + (to - from + 1 || 0);
  }, 0);
}

function cpusReserved(kubelet: unknown, vcpus: number): number {
  const reservedSystemCPUs = valueAt(kubelet, ["reservedSystemCPUs"]);
  if (typeof reservedSystemCPUs === "string" && reservedSystemCPUs) return countCpus(reservedSystemCPUs);
  const cores = (key: string) => amountIn(kubelet, key, "cpu", vcpus);
  return (cores("kubeReserved") ?? reservedCpus(vcpus)) + (cores("systemReserved") ?? 0);
}

/** By default, the node reserves memory for `reservedFor` pods. */
export function allocatableWith(
  kubelet: unknown,
  { vcpus, memoryGib, accelerator }: Machine,
  pods: number,
  reservedFor: number,
): Allocatable {
  const memory = (key: string, name = "memory") => gibIn(kubelet, key, name, memoryGib);
  const free =
    memoryGib -
    (memory("kubeReserved") ?? (11 * reservedFor + 255) / 1024) -
    (memory("systemReserved") ?? 0) -
    (memory("evictionHard", "memory.available") ?? EVICTION_GIB);
  return {
    cpus: Math.max(vcpus - cpusReserved(kubelet, vcpus), 0),
    memoryGib: Math.max(free, 0),
    gpus: accelerator?.count ?? 0,
    pods,
  };
}

export function allocatableOf(pool: EksPool, machine: Machine): Allocatable {
  const pods = maxPodsOf(pool) ?? 0;
  // Amazon Linux sizes its reservation by the instance type, whatever max pods is set to.
  const reservedFor = familyOf(pool) === "BOTTLEROCKET" ? pods : (defaultMaxPods(pool) ?? 0);
  return allocatableWith(kubeletOf(pool), machine, pods, reservedFor);
}

export function allocatableStorageGib(kubelet: unknown, diskGib: number): number {
  const storage = (key: string, name = "ephemeral-storage") => gibIn(kubelet, key, name, diskGib);
  const free =
    diskGib -
    (storage("kubeReserved") ?? 1) -
    (storage("systemReserved") ?? 0) -
    (storage("evictionHard", "nodefs.available") ?? 0.1 * diskGib);
  return Math.max(free, 0);
}
