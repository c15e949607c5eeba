import { memoize } from "../../../design/memoize";
import type { DrainMethod, DrainPolicy, Removal } from "../../../engine/live/operation-policy";
import { runsImage } from "../../../engine/live/operation-scenario";
import { OS } from "../../../kubernetes/labels";
import { NVIDIA_GPU } from "../../../kubernetes/snapshot/quantity";
import type { Snapshot } from "../../../kubernetes/snapshot/snapshot";
import { only } from "../../../terraform/resources";
import { argumentAt } from "../../../terraform/values";
import { isWindows, updatedAtOnce } from "../effective-values";
import { hasUnseenAutoModeNodes } from "../karpenter/unseen-nodes";
import { explicitMaxPods } from "../kubelet";
import { hasNeuron, hasNvidia, machineNamed } from "../machines";
import type { EksDesign } from "../schema";
import { karpenterStorage, storageOf } from "./storage";

const forces = (minutes: number) =>
  ({
    whenBlocked: "forces",
    blockedText: `EKS waits ${minutes} minutes, and then deletes the pods anyway.`,
  }) as const;

/** The provider rolls the nodes before it changes the group's update settings, so the old ones apply. */
function update({ old: { pool }, now, nodes, byZone }: Removal<EksDesign>): DrainMethod {
  const batchSize = updatedAtOnce({ ...pool, size: { ...pool.size, mode: "fixed", count: nodes } });
  const surge = pool.updates.strategy === "MINIMAL" ? 0 : Math.max(2 * byZone.length, batchSize);
  if (now?.pool.updates.force) return { batchSize, surge, ...forces(15) };
  return {
    batchSize,
    surge,
    whenBlocked: "fails",
    blockedText: "EKS waits 15 minutes, and then the update fails with PodEvictionFailure.",
  };
}

function method(removal: Removal<EksDesign>): DrainMethod {
  const { kind, change, nodes } = removal;
  if (kind === "roll") return update(removal);
  return {
    batchSize: nodes,
    surge: change?.createFirst ? Infinity : 0,
    ...forces(kind === "shrink" ? 15 : 5),
  };
}

export const drains: DrainPolicy<EksDesign> = {
  method,
  traits({ design, pool }) {
    const { machineType } = pool;
    const pods = explicitMaxPods(pool);
    const count = machineNamed(machineType)?.accelerator?.count;
    return {
      labels: {
        [OS]: isWindows(pool) ? "windows" : "linux",
        "eks.amazonaws.com/capacityType": pool.spot ? "SPOT" : "ON_DEMAND",
      },
      allocatable: {
        ...(pods && { pods }),
        ...(count && hasNvidia(machineType) && { [NVIDIA_GPU]: count }),
        ...(count && hasNeuron(machineType) && { "aws.amazon.com/neuron": count }),
      },
      storage: storageOf(design, pool),
    };
  },
  karpenterStorage,
  diskLimit(machineType, vcpus) {
    if (machineType.startsWith("d3")) return 3;
    // Most types share 28 attachments with their network interfaces and local disks, of which larger sizes have more.
    return vcpus <= 8 ? 20 : vcpus < 64 ? 14 : 8;
  },
  requestedNodes(values) {
    const desired = argumentAt(values, "scaling_config.desired_size");
    return typeof desired === "number" ? desired : undefined;
  },
  arguments: { name: "node_group_name", zones: "subnet_ids" },
  aliases: { pool: [], zone: ["topology.ebs.csi.aws.com/zone", "failure-domain.beta.kubernetes.io/zone"] },
  // Every running cluster has pods in kube-system, so a snapshot without any does not show all namespaces.
  hasAutoscaler: memoize(
    (snapshot: Snapshot) =>
      runsImage(snapshot, /cluster-autoscaler/) ||
      !snapshot.workloads.some(({ namespace }) => namespace === "kube-system"),
  ),
  provisioner: (design) =>
    hasUnseenAutoModeNodes(design)
      ? "EKS Auto Mode"
      : only(design.cluster.fargateProfiles.length > 0, "Fargate"),
};
