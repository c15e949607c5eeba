import * as z from "zod";
import { isObject } from "../../../design/json-value";
import { valueAt } from "../../../design/path";
import {
  monthly,
  type Allocatable,
  type Charge,
  type NodeEstimate,
} from "../../../engine/estimate/estimator";
import { amountOf, GIB } from "../../../kubernetes/snapshot/quantity";
import { only, present } from "../../../terraform/resources";
import { classSpec } from "../../karpenter/documents";
import type { Spec } from "../../karpenter/provider";
import { allocatableWith } from "../allocatable";
import { elsewhere, estimator, quotaOf, REFERENCE } from "../estimator";
import { machineNamed, type Instance } from "../machines";
import type { EksDesign, EksKarpenterPool } from "../schema";
import { volumePrice } from "../volumes";
import { ebsType } from "../schema/node-instance";
import { amiFamilyOf, eksKarpenter } from "./pools";
import { inAutoMode } from "./providers";

/** The pods of an Auto Mode node at most, and of a Windows node. */
const USUAL_PODS = 110;

/** As Karpenter works it out before it launches a node. `family` is `auto` for Auto Mode. */
function allocatableOf(machine: Instance, family: string, spec?: Spec): Allocatable {
  const { vcpus, addressablePods } = machine;
  const setting = (key: string) => amountOf(valueAt(spec?.kubelet, [key]));
  const usual = family.startsWith("windows")
    ? USUAL_PODS
    : Math.min(addressablePods, family === "auto" ? USUAL_PODS : Infinity);
  const perCore = only(family !== "bottlerocket", setting("podsPerCore")) || Infinity;
  const pods = Math.min(setting("maxPods") ?? usual, perCore * vcpus);
  // Amazon Linux reserves memory for every pod that the instance can address, whatever maxPods is.
  const reservedFor = /^(auto|bottlerocket|windows)/.test(family) ? pods : addressablePods;
  return allocatableWith(spec?.kubelet, machine, pods, reservedFor);
}

export const familyOfClass = (pool: EksKarpenterPool, spec?: Spec) =>
  inAutoMode(pool) ? "auto" : (amiFamilyOf(spec) ?? "al2023");

/** The size of the volume that stores the kubelet's data, unless the node class sets it. */
export const usualVolumeSize = (family: string) =>
  family === "auto" ? "80Gi" : family.startsWith("windows") ? "50Gi" : "20Gi";

/** A node's volumes, in the terms of a block device mapping. */
function volumesOf(
  family: string,
  { blockDeviceMappings: mappings, ephemeralStorage: storage }: Spec,
): Spec[] {
  if (Array.isArray(mappings) && mappings.length > 0)
    return mappings.map((one) => valueAt(one, ["ebs"])).filter(isObject);
  const system = /^(auto|bottlerocket)$/.test(family) ? [{ volumeSize: "4Gi" }] : [];
  const own = isObject(storage) ? storage : {};
  return [...system, { ...own, volumeSize: own.size ?? usualVolumeSize(family) }];
}

const pricedVolume = z.object({
  volumeSize: z.string(),
  volumeType: ebsType.default("gp3"),
  iops: z.number().optional(),
  throughput: z.number().optional(),
});

function diskCharges(design: EksDesign, family: string, spec?: Spec): Charge[] {
  if (!spec) return [{ kind: "Disks", caveat: "disks defined in existing node classes" }];
  return volumesOf(family, spec).map((volume) => {
    const { data } = pricedVolume.safeParse(volume);
    const bytes = amountOf(data?.volumeSize);
    if (!data || !bytes) return { kind: "Disks", caveat: "volumes of an unknown size or type" };
    const usd = volumePrice({ ...data, type: data.volumeType, sizeGb: Math.ceil(bytes / GIB) });
    return { kind: "Disks", usd, caveat: elsewhere(design) };
  });
}

export function karpenterNode(
  design: EksDesign,
  pool: EksKarpenterPool,
  machineType: string,
  spot: boolean,
): NodeEstimate {
  const spec = classSpec(eksKarpenter, design, pool);
  const family = familyOfClass(pool, spec);
  const machine = machineNamed(machineType);
  // The catalog has no Spot prices for EC2.
  const usd = only(!spot, monthly(estimator.hourly(machineType, REFERENCE)));
  return {
    machine,
    quota: quotaOf({ machineType, spot }),
    allocatable: machine && allocatableOf(machine, family, spec),
    charges: present<Charge>([
      {
        kind: "Machines",
        usd,
        caveat: usd === undefined ? `${spot ? "Spot" : machineType} nodes` : elsewhere(design),
      },
      ...diskCharges(design, family, spec),
      only(family === "auto", { kind: "Machines", caveat: "Auto Mode's management fee" }),
      only(family.startsWith("windows"), { kind: "Licences", caveat: "Windows licenses" }),
    ]),
  };
}
