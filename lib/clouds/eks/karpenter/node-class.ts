/** The `spec` of an EC2NodeClass or of Auto Mode's NodeClass. */
import { literalId } from "../../../design/ids";
import { only } from "../../../terraform/resources";
import { compact } from "../../karpenter/documents";
import type { Labels, Spec } from "../../karpenter/provider";
import { vpcZones } from "../effective-values";
import type { EksDesign, EksKarpenterPool } from "../schema";
import { hasNewVpc } from "../schema/scope";

type NodeClass = EksKarpenterPool["nodeClass"];

const karpenterNames = ({ name }: EksDesign) => ({ nodeRole: `${name}-karpenter-node` });

export const FLOATING_AMI = "al2023@latest";

function terms(ids: string[], tags: Labels, fallback: Spec[]): Spec[] {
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

/** The name of the role that Auto Mode's built-in pools use. */
export function autoModeRole({ cluster }: EksDesign): string | undefined {
  const arn = cluster.arguments["compute_config.node_role_arn"];
  return typeof arn === "string" ? arn.split("/").at(-1) : undefined;
}

/** A cluster with Auto Mode has no discovery tags, so these select by what it has anyway. */
function autoModeDefaults(design: EksDesign) {
  return {
    role: autoModeRole(design),
    subnets: hasNewVpc({ design })
      ? vpcZones(design).map((zone) => ({ tags: { Name: `${design.name}-private-${zone}` } }))
      : (literalId(design.network.subnetIds) ?? []).map((id) => ({ id })),
    groups: [{ tags: { "aws:eks:cluster-name": design.name } }],
  };
}

function karpenterDefaults(design: EksDesign) {
  const discovered = [{ tags: { "karpenter.sh/discovery": design.name } }];
  return { role: karpenterNames(design).nodeRole, subnets: discovered, groups: discovered };
}

export function nodeClassSpec(design: EksDesign, { nodeClass: own }: EksKarpenterPool): Spec {
  const isAutoMode = own.kind === "NodeClass";
  const defaults = isAutoMode ? autoModeDefaults(design) : karpenterDefaults(design);
  const { ami = FLOATING_AMI, instanceProfile } = own;
  return compact({
    role: own.role ?? only(!instanceProfile, defaults.role),
    instanceProfile,
    subnetSelectorTerms: terms(own.subnetIds, own.subnetTags, defaults.subnets),
    securityGroupSelectorTerms: terms(own.securityGroupIds, own.securityGroupTags, defaults.groups),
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
