import type { DrainMethod, DrainPolicy, Removal } from "../../../engine/live/operation-policy";
import { ARCH } from "../../../kubernetes/labels";
import { NVIDIA_GPU } from "../../../kubernetes/snapshot/quantity";
import { argumentAt } from "../../../terraform/values";
import { only, present } from "../../../terraform/resources";
import { gpuOf, isAutopilot, poolsOf } from "../effective-values";
import { FOLLOWS_STRATEGY } from "../impacts/pools";
import { familyOf, machineNamed, tpuChipsOf } from "../machines";
import type { GkeDesign } from "../schema";
import { MAX_AT_ONCE } from "../upgrade-policy";
import { storageOf } from "./storage";

const FORCES = {
  whenBlocked: "forces",
  blockedText: "GKE waits for one hour, and then deletes the pods anyway.",
} as const;

/** The provider rolls a pool under its old settings. */
function roll({ old: { pool }, impacts, byZone }: Removal<GkeDesign>): DrainMethod {
  const { strategy, maxSurge, maxUnavailable, batchNodes } = pool.upgrades;
  const changed = impacts.filter(({ level }) => level === "rolling").flatMap((impact) => impact.arguments);
  // An upgrade of the version that no plan has yet changes no argument.
  if (strategy === "BLUE_GREEN" && changed.every((name) => FOLLOWS_STRATEGY.includes(name)))
    return {
      batchSize: batchNodes,
      surge: Infinity,
      whenBlocked: "forces",
      blockedText: "GKE waits until the soak time ends, and then deletes the pods with the old nodes.",
    };
  const [surge, unavailable] = strategy === "SURGE" ? [maxSurge, maxUnavailable] : [1, 0];
  // A surge upgrade takes one zone at a time, and does not wait for a new Spot VM.
  const batchSize = Math.min(surge + unavailable, Math.max(...byZone), MAX_AT_ONCE);
  return { batchSize, surge: pool.spot ? 0 : Math.min(surge, batchSize), ...FORCES };
}

function method(removal: Removal<GkeDesign>): DrainMethod {
  const { kind, old, change, nodes } = removal;
  if (kind === "roll") return roll(removal);
  const all = { batchSize: nodes, surge: change?.createFirst ? Infinity : 0 };
  if (
    kind === "shrink" ||
    argumentAt(old.values, "node_drain_config.respect_pdb_during_node_pool_deletion") === true
  )
    return { ...all, ...FORCES };
  return {
    ...all,
    whenBlocked: "ignores",
    blockedText: "GKE ignores PodDisruptionBudgets when it deletes a node pool.",
  };
}

const taint = (key: string, value: string) => ({ key, value, effect: "NoSchedule" as const });

export const drains: DrainPolicy<GkeDesign> = {
  method,
  traits({ design, pool }) {
    const [gpu, chips] = [gpuOf(pool), tpuChipsOf(pool.machineType)];
    const clients = pool.gpu.sharing === "none" ? 1 : pool.gpu.clients;
    return {
      labels: {
        "cloud.google.com/machine-family": familyOf(pool.machineType),
        "cloud.google.com/gke-provisioning": pool.spot ? "spot" : "standard",
        "cloud.google.com/gke-spot": only(pool.spot, "true"),
        "cloud.google.com/gke-accelerator": gpu?.model,
        "cloud.google.com/gke-os-distribution": pool.imageType === "UBUNTU_CONTAINERD" ? "ubuntu" : "cos",
        "cloud.google.com/gke-boot-disk": pool.diskType,
        "iam.gke.io/gke-metadata-server-enabled": only(design.cluster.workloadIdentity, "true"),
      },
      taints: present([
        // GKE taints GPU nodes only if the cluster has other nodes for the remaining pods.
        only(gpu && poolsOf(design).some((other) => !gpuOf(other)), taint(NVIDIA_GPU, "present")),
        only(chips, taint("google.com/tpu", "present")),
        only(machineNamed(pool.machineType)?.arch === "arm", taint(ARCH, "arm64")),
      ]),
      allocatable: {
        ...(gpu && { [NVIDIA_GPU]: gpu.count * clients }),
        ...(chips && { "google.com/tpu": chips }),
      },
      storage: storageOf(design, pool),
    };
  },
  diskLimit(machineType, vcpus) {
    if (/^(e2-(micro|small|medium)|f1-|g1-)/.test(machineType)) return 15;
    // From the third generation on, the limit grows with the vCPUs. C4D's is the lowest.
    return /^[a-z][12][a-z]?-/.test(machineType) ? 127 : Math.min(2 * vcpus - 1, 31);
  },
  requestedNodes(values, zones) {
    const perZone = [values.node_count, values.initial_node_count].find((count) => typeof count === "number");
    return perZone === undefined ? undefined : perZone * zones;
  },
  arguments: { name: "name", zones: "node_locations" },
  aliases: { pool: [], zone: ["topology.gke.io/zone", "failure-domain.beta.kubernetes.io/zone"] },
  limitsEachZone: ({ size }) => size.mode === "perZone",
  provisioner: (design) =>
    isAutopilot(design)
      ? "Autopilot"
      : only(design.cluster.autoProvisioning.enabled, "Node auto-provisioning"),
  followsControlPlane: ({ pool, model }) => pool.autoUpgrade && model.version === undefined,
};
