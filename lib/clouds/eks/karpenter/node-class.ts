/** The `spec` of an EC2NodeClass or of Auto Mode's NodeClass. */
import type { Json } from "../../../design/json-value";
import type { Labels } from "../../../kubernetes/snapshot/selectors";
import { only } from "../../../terraform/resources";
import { compact } from "../../karpenter/documents";
import type { Spec } from "../../karpenter/provider";
import type { EksDesign, EksKarpenterPool } from "../schema";
import { inAutoMode } from "./providers";
import { isWindowsPool, karpenterNames } from "./settings";

type NodeClass = EksKarpenterPool["nodeClass"];

export const FLOATING_AMI = "al2023@latest";

function terms(ids: string[], tags: Labels, fallback: Json[]): Json[] {
  const own = [...(Object.keys(tags).length > 0 ? [{ tags }] : []), ...ids.map((id) => ({ id }))];
  return own.length > 0 ? own : fallback;
}

const chosen = (value: string) => only(value !== "unset", value);
const isOn = (value: string) => only(value !== "unset", value === "on");

const blockDevice = (volume: NodeClass["volumes"][number]) =>
  compact({
    deviceName: volume.deviceName,
    rootVolume: only(volume.rootVolume, true),
    ebs: compact({
      volumeSize: volume.size,
      volumeType: chosen(volume.type),
      iops: volume.iops,
      throughput: volume.throughput,
      encrypted: isOn(volume.encrypted),
      kmsKeyID: volume.kmsKeyId,
      deleteOnTermination: isOn(volume.deleteOnTermination),
    }),
  });

export function nodeClassSpec(design: EksDesign, pool: EksKarpenterPool): Spec {
  const own = pool.nodeClass;
  const isAutoMode = inAutoMode(pool);
  const defaults = karpenterNames(design);
  const { ami = FLOATING_AMI, instanceProfile } = own;
  const role = isAutoMode
    ? defaults.autoModeRole
    : isWindowsPool(pool)
      ? defaults.windowsNodeRole
      : defaults.nodeRole;
  return compact({
    role: own.role ?? only(!instanceProfile, role),
    instanceProfile,
    subnetSelectorTerms: terms(own.subnetIds, own.subnetTags, defaults.subnetSelectorTerms),
    securityGroupSelectorTerms: terms(
      own.securityGroupIds,
      own.securityGroupTags,
      defaults.securityGroupSelectorTerms,
    ),
    ...(isAutoMode
      ? { ephemeralStorage: compact({ size: own.storageSize }) }
      : {
          amiFamily: chosen(own.amiFamily),
          amiSelectorTerms: [ami.includes("@") ? { alias: ami } : { id: ami }],
          blockDeviceMappings: own.volumes.map(blockDevice),
          kubelet: compact({ maxPods: own.maxPods }),
          userData: own.userData,
        }),
    tags: own.tags,
  });
}
