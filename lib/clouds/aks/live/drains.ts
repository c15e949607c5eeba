import type { DrainMethod, DrainPolicy, Removal } from "../../../engine/live/operation-policy";
import { OS, ZONE } from "../../../kubernetes/labels";
import { NVIDIA_GPU } from "../../../kubernetes/snapshot/quantity";
import { only } from "../../../terraform/resources";
import { isSystem, isWindows, surgeOf } from "../effective-values";
import { unseenNodePools } from "../karpenter/unseen-nodes";
import { machineNamed } from "../machines";
import { CLUSTER } from "../provider-model";
import type { AksDesign } from "../schema";
import { SOURCES } from "../sources";
import { karpenterStorage, storageOf } from "./storage";

const DISK_ZONE = "topology.disk.csi.azure.com/zone";

/** The provider deletes a pool without `ignore-pod-disruption-budget`, so a budget stops that too. */
const fails = (what: string) =>
  ({ whenBlocked: "fails", blockedText: `AKS retries the eviction, and then ${what} fails.` }) as const;

/** One request changes the upgrade settings and starts the upgrade, so the new settings apply. */
function upgrade({ old, now = old, impacts, nodes }: Removal<AksDesign>): DrainMethod {
  const { pool } = now;
  const ignores = (blockedText: string) => ({ whenBlocked: "ignores", blockedText }) as const;
  const share = (maxSurge: string) =>
    surgeOf({ ...pool, spot: false, upgrades: { ...pool.upgrades, maxSurge } }, nodes);
  if (pool.spot)
    return { batchSize: 1, surge: 0, ...ignores("AKS reimages Spot nodes without draining them.") };
  const unavailable = share(String(pool.arguments["upgrade_settings.max_unavailable"] ?? 0)) || 0;
  const surge = unavailable > 0 ? 0 : Math.max(surgeOf(pool, nodes), 1);
  const batch = { batchSize: surge + unavailable, surge };
  if (impacts.some(({ source, level }) => source === SOURCES.forcedUpgrade && level === "undrained"))
    return { ...batch, ...ignores("A forced upgrade ignores PodDisruptionBudgets.") };
  const { drainMinutes, undrainable } = pool.upgrades;
  const then =
    undrainable === "Cordon" ? "quarantines the node, which stays on its old version" : "the upgrade fails";
  return {
    ...batch,
    whenBlocked: "fails",
    blockedText: `AKS waits ${drainMinutes} minutes, and then ${then}.`,
  };
}

function method(removal: Removal<AksDesign>): DrainMethod {
  const { kind, now, change, impacts, nodes } = removal;
  // The default pool is a block of its cluster, and is rotated even to rename it.
  const isRotated =
    kind === "roll"
      ? impacts.some(({ source, level }) => source === SOURCES.clusterDocs && level === "undrained")
      : kind === "replace" && change?.type === CLUSTER;
  if (isRotated) {
    const name = now?.values?.temporary_name_for_rotation;
    return {
      batchSize: nodes,
      surge: Infinity,
      via: typeof name === "string" ? name : "temporary",
      // The provider documents no drain, but its call to delete the pool respects budgets. Either may happen.
      whenBlocked: "ignores",
      blockedText:
        "Either AKS retries the eviction until the rotation of the node pool fails, or the pods are deleted without a drain.",
    };
  }
  if (kind === "roll") return upgrade(removal);
  const surge = change?.createFirst ? Infinity : 0;
  return {
    batchSize: nodes,
    surge,
    ...fails(kind === "shrink" ? "the scale-down" : "the deletion of the node pool"),
  };
}

export const drains: DrainPolicy<AksDesign> = {
  method,
  traits({ design, pool }) {
    const gpu = machineNamed(pool.machineType)?.accelerator;
    return {
      labels: {
        [OS]: isWindows(pool) ? "windows" : "linux",
        "kubernetes.azure.com/mode": isSystem(design, pool) ? "system" : "user",
        "kubernetes.azure.com/os-sku": pool.os,
        "kubernetes.azure.com/accelerator": only(gpu, "nvidia"),
        accelerator: only(gpu, "nvidia"),
        // A node that is in no zone has its fault domain there.
        [ZONE]: only(pool.zones.length === 0, "0"),
        [DISK_ZONE]: only(pool.zones.length === 0, ""),
      },
      allocatable: { ...(gpu && { [NVIDIA_GPU]: gpu.count }) },
      storage: storageOf(design, pool),
    };
  },
  karpenterStorage,
  diskLimit(machineType, vcpus) {
    // The GPU, HPC, confidential and largest-memory sizes follow no rule.
    if (/^standard_([hmn]|[de]c)/i.test(machineType)) return Math.min(vcpus, 4);
    return Math.min(2 * vcpus, /^standard_b/i.test(machineType) ? 16 : 32);
  },
  requestedNodes: ({ node_count }) =>
    typeof node_count === "number" && node_count > 0 ? node_count : undefined,
  arguments: { name: "name", zones: "zones" },
  aliases: {
    pool: ["agentpool"],
    zone: [DISK_ZONE, "failure-domain.beta.kubernetes.io/zone"],
  },
  provisioner: (design) => only(unseenNodePools(design), "Node auto-provisioning"),
};
