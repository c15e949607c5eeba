import { isNotInPlan } from "../../../design/assumed";
import { memoize } from "../../../design/memoize";
import { valueAt } from "../../../design/path";
import type { NodeStorage } from "../../../engine/live/operation-policy";
import { amountOf, GIB } from "../../../kubernetes/snapshot/quantity";
import { classSpec, nodeClassAddress } from "../../karpenter/documents";
import type { Spec } from "../../karpenter/provider";
import { allocatableStorageGib } from "../allocatable";
import { familyOfClass, usualVolumeSize } from "../karpenter/estimate";
import { eksKarpenter } from "../karpenter/pools";
import { kubeletOf } from "../kubelet";
import type { EksDesign, EksKarpenterPool, EksPool } from "../schema";
import { DATA_DEVICE, hasKnownVolumes, SCSI_DEVICE, SYSTEM_DEVICE } from "../volumes";

/** The catalog does not have the instance store's size. These families have none, unless their name has a "d". */
const EBS_ONLY = /^(t\d|[cmr][4-9])[^d.]*\./;

/** How nodeadm, Amazon Linux 2 and Bottlerocket are told to move the kubelet's data to the instance store. */
const USES_INSTANCE_STORE = /localStorage|local-disks|ephemeral-storage\W+(init|bind)/;

const onInstanceStore = (machineType: string, onEbs: NodeStorage) =>
  EBS_ONLY.test(machineType) ? onEbs : `${machineType} ${onEbs}`;

export function storageOf(design: EksDesign, pool: EksPool): NodeStorage {
  const { machineType, launchTemplate: template } = pool;
  const isKnown = design.adopted?.plan
    ? !isNotInPlan(design, ["diskSizeGb"], pool)
    : hasKnownVolumes(design, pool);
  if (!isKnown) return onInstanceStore(machineType, JSON.stringify([template.id, template.version]));
  const onEbs = allocatableStorageGib(kubeletOf(pool), pool.diskSizeGb);
  return USES_INSTANCE_STORE.test(JSON.stringify(pool.userData ?? ""))
    ? onInstanceStore(machineType, onEbs)
    : onEbs;
}

/** The size of the volume that Karpenter takes to store the kubelet's data. */
function volumeSize(family: string, { blockDeviceMappings, ephemeralStorage }: Spec): unknown {
  const mappings = Array.isArray(blockDeviceMappings) ? blockDeviceMappings : [];
  const device =
    family === "bottlerocket" ? DATA_DEVICE : family.startsWith("windows") ? SCSI_DEVICE : SYSTEM_DEVICE;
  const mapping =
    mappings.find((one) => valueAt(one, ["rootVolume"])) ??
    (family === "custom" ? mappings.at(-1) : mappings.find((one) => valueAt(one, ["deviceName"]) === device));
  return (
    valueAt(mapping, ["ebs", "volumeSize"]) ?? valueAt(ephemeralStorage, ["size"]) ?? usualVolumeSize(family)
  );
}

/** An existing node class may use the instance store, as Auto Mode does by itself. */
const classStorage = memoize((design: EksDesign, pool: EksKarpenterPool) => {
  const spec = classSpec(eksKarpenter, design, pool);
  const family = familyOfClass(pool, spec);
  const bytes = spec && amountOf(volumeSize(family, spec));
  return {
    onEbs: bytes ? allocatableStorageGib(spec.kubelet, bytes / GIB) : nodeClassAddress(eksKarpenter, pool),
    usesInstanceStore: !spec || family === "auto" || spec.instanceStorePolicy === "RAID0",
  };
});

export function karpenterStorage(
  design: EksDesign,
  pool: EksKarpenterPool,
  machineType: string,
): NodeStorage {
  const { onEbs, usesInstanceStore } = classStorage(design, pool);
  return usesInstanceStore ? onInstanceStore(machineType, onEbs) : onEbs;
}
