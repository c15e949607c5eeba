/** Reads a launch template into a node group's fields. `reconcile` keeps whatever they cannot express. */
import type { JsonObject } from "../../../engine/import/importer";
import { numberAt, objectAt, objectsAt, textAt } from "../../../engine/import/json-access";
import { PLACEHOLDER } from "../../../engine/import/placeholder";
import { decodeBase64 } from "../../../terraform/base64";
import { only } from "../../../terraform/resources";
import { takesIops, takesThroughput } from "../schema/node-instance";
import { familyOf, type AmiFamily } from "../schema/node-scope";
import { DATA_DEVICE, SCSI_DEVICE, SYSTEM_DEVICE } from "../volumes";
import { securityGroupsIn } from "./security-groups";

/** The size of the EKS-optimized AMIs' volumes, in GiB. */
const AMI_SIZE = { linux: 20, windows: 50, bottlerocketSystem: 4 };

/** Without the volumes that the template only removes, and the instance store. */
export const volumesIn = (template: JsonObject) =>
  objectsAt(template, "block_device_mappings").flatMap((mapping) =>
    objectsAt(mapping, "ebs").map((ebs) => ({ device: textAt(mapping, "device_name"), ebs })),
  );

/** A custom AMI's ID does not tell its operating system. Only Bottlerocket's two volumes give it away. */
function familyIn(amiType: string, template: JsonObject): AmiFamily {
  const sizeOf = (name: string) =>
    numberAt(volumesIn(template).find(({ device }) => device === name)?.ebs, "volume_size");
  const hasSystemVolume = sizeOf(DATA_DEVICE) && (sizeOf(SYSTEM_DEVICE) || Infinity) < AMI_SIZE.linux;
  if (amiType === "CUSTOM" && hasSystemVolume) return "BOTTLEROCKET";
  return familyOf({ amiType, launchTemplate: { mode: "existing" } });
}

function volumeOf(ebs: JsonObject | undefined, amiType: string) {
  const type = textAt(ebs, "volume_type") ?? (amiType.startsWith("AL2_") ? "gp2" : "gp3");
  return {
    type,
    iops: only(takesIops(type), numberAt(ebs, "iops") || undefined),
    throughput: only(takesThroughput(type), numberAt(ebs, "throughput") || undefined),
    // In an account that encrypts by default, a template can name a key without asking for encryption.
    encrypted: ebs?.encrypted === "true" || Boolean(textAt(ebs, "kms_key_id")),
    key: textAt(ebs, "kms_key_id"),
    snapshotId: textAt(ebs, "snapshot_id"),
  };
}

/** `diskSizeGb` is undefined if only a custom AMI has the size. */
export function diskFields(template: JsonObject, amiType: string) {
  const family = familyIn(amiType, template);
  const usual = { BOTTLEROCKET: DATA_DEVICE, WINDOWS: SCSI_DEVICE }[family as string] ?? SYSTEM_DEVICE;
  const roots = family === "OTHER" ? [SYSTEM_DEVICE, SCSI_DEVICE] : [usual];
  const volumes = volumesIn(template);
  const main = volumes.find(({ device }) => roots.includes(device ?? usual));
  const { key, ...disk } = volumeOf(main?.ebs, amiType);
  const extra = volumes
    .filter((volume) => volume !== main)
    .map(({ device, ebs }) => ({
      device,
      sizeGb:
        numberAt(ebs, "volume_size") ||
        only(family === "BOTTLEROCKET" && device === SYSTEM_DEVICE, AMI_SIZE.bottlerocketSystem),
      ...volumeOf(ebs, amiType),
    }));
  const amiSize = only(amiType !== "CUSTOM", family === "WINDOWS" ? AMI_SIZE.windows : AMI_SIZE.linux);
  return {
    diskSizeGb: numberAt(main?.ebs, "volume_size") || amiSize,
    diskKey: key,
    // A custom AMI's root device stays the same when its family is corrected.
    disks: { ...disk, device: only(family === "OTHER", main?.device), extra },
  };
}

/** The bytes must stay the same, so user data is never split into commands and kubelet settings. */
function userDataOf(encoded: string | undefined) {
  if (!encoded) return undefined;
  if (PLACEHOLDER.test(encoded)) return { mode: "variable", variable: encoded };
  const text = decodeBase64(encoded);
  // A design cannot hold these characters, or the import would mistake them for its own.
  return text?.trim() && !/[\0\uE000\uFFFD]/.test(text)
    ? { mode: "text", text }
    : { mode: "base64", text: encoded };
}

/** Pods reach IMDSv1 whatever the hop limit is. A template with no options is taken to allow it. */
function podsReachMetadata(template: JsonObject): boolean {
  const options = objectAt(template, "metadata_options");
  if (options.http_endpoint === "disabled") return false;
  return options.http_tokens !== "required" || numberAt(options, "http_put_response_hop_limit") !== 1;
}

export interface NodeNetwork {
  nodeSecurityGroupIds: string[];
  clusterGroup: string;
}

/** EKS attaches the cluster security group to the nodes of a template that names none. */
function securityGroupsOf(template: JsonObject, { nodeSecurityGroupIds: shared, clusterGroup }: NodeNetwork) {
  const named = securityGroupsIn(template);
  const [attached = [], usual = []] = [named, shared].map((ids) => (ids.length > 0 ? ids : [clusterGroup]));
  const keepCluster = usual.every((id) => attached.includes(id));
  return { ids: keepCluster ? named.filter((id) => !usual.includes(id)) : named, keepCluster };
}

function efaOf(template: JsonObject) {
  const types = objectsAt(template, "network_interfaces").map((own) => textAt(own, "interface_type"));
  const interfaces = types.filter((type) => type?.startsWith("efa")).length;
  return only(interfaces > 0, { enabled: true, interfaces, efaOnly: types.includes("efa-only") });
}

export function nodeFields(template: JsonObject, group: JsonObject, amiType: string, network: NodeNetwork) {
  const reservation = objectAt(template, "capacity_reservation_specification");
  const isCapacityBlock = group.capacity_type === "CAPACITY_BLOCK";
  const placement = textAt(template, "placement.group_name");
  return {
    ...diskFields(template, amiType),
    customAmi: only(amiType === "CUSTOM", {
      id: textAt(template, "image_id"),
      family: familyIn(amiType, template),
    }),
    instanceType: only(textAt(template, "instance_type") && !isCapacityBlock, { inTemplate: true }),
    userData: userDataOf(textAt(template, "user_data")),
    podsReachMetadata: podsReachMetadata(template),
    securityGroups: securityGroupsOf(template, network),
    ssh: { keyName: textAt(template, "key_name") },
    capacityReservation: {
      preference: textAt(reservation, "capacity_reservation_preference"),
      id: textAt(reservation, "capacity_reservation_target.capacity_reservation_id"),
      groupArn: textAt(reservation, "capacity_reservation_target.capacity_reservation_resource_group_arn"),
      capacityBlock: only(isCapacityBlock, true),
    },
    placementGroup: placement && { mode: "existing", name: placement },
    efa: efaOf(template),
  };
}
