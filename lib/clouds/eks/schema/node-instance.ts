/** The fields for the instances' volumes, security groups, placement and permissions. */
import * as z from "zod";
import { blockWith, inside, optional, optionalSection } from "../../../design/fields";
import { word } from "../../../design/scalars";
import { familyOf, field, hasOwnTemplate, inTemplate, type NodeScope } from "./node-scope";

export const VOLUME_TYPES = {
  gp3: "gp3",
  gp2: "gp2",
  io1: "io1",
  io2: "io2",
  st1: "st1",
  sc1: "sc1",
  standard: "Magnetic",
};

export type VolumeType = keyof typeof VOLUME_TYPES;

export const ebsType = z.enum(Object.keys(VOLUME_TYPES) as VolumeType[]);

export const takesIops = (type: unknown) => type === "gp3" || type === "io1" || type === "io2";
export const takesThroughput = (type: unknown) => type === "gp3";

const IOPS: [number, number] = [100, 256_000];
const THROUGHPUT: [number, number] = [125, 2000];

const own = (...sets: string[]) => ({ when: hasOwnTemplate, sets: sets.map(inTemplate) });
const ownIf = (applies: (pool: NodeScope["pool"]) => boolean, ...sets: string[]) => ({
  ...own(...sets),
  when: (scope: NodeScope) => hasOwnTemplate(scope) && applies(scope.pool),
});

/** Only an import turns this on, because an existing group cannot give up its own instance types. */
export const instanceType = optionalSection({
  inTemplate: field.toggle(false, {
    label: "Set the instance type in the launch template",
    help: "The node group was imported this way. Turning this off, or adding an instance type, replaces the group.",
    ...ownIf((pool) => pool.instanceType?.inTemplate === true, "instance_type"),
  }),
});

const ebs = (name: string) => `block_device_mappings.ebs.${name}`;
const diskTakes = (takes: (type: string) => boolean, name: string) =>
  ownIf(({ disks }) => takes(disks?.type ?? "gp3"), ebs(name));

/** All but `extra` describe the disk whose size is `diskSizeGb`. On Bottlerocket, that is the data volume. */
export const disks = optionalSection({
  type: field.choice("gp3", VOLUME_TYPES, { label: "Disk type", ...own(ebs("volume_type")) }),
  iops: field.optionalNumber(IOPS, {
    label: "Disk IOPS",
    placeholder: "3000 on gp3",
    ...diskTakes(takesIops, "iops"),
  }),
  throughput: field.optionalNumber(THROUGHPUT, {
    label: "Disk throughput",
    unit: "MiB/s",
    placeholder: "125",
    ...diskTakes(takesThroughput, "throughput"),
  }),
  encrypted: field.toggle(true, { label: "Encrypt the disk", ...own(ebs("encrypted")) }),
  device: field.text(optional(word(40)), {
    label: "Disk device name",
    help: "Enter the AMI's root device name if it is not the usual name for its operating system.",
    placeholder: "Based on the AMI",
    ...own("block_device_mappings.device_name"),
  }),
  snapshotId: field.optionalId({
    label: "Disk snapshot ID",
    help: "Bottlerocket's data volume can start from a snapshot that already has container images.",
    ...ownIf((pool) => familyOf(pool) === "BOTTLEROCKET", ebs("snapshot_id")),
  }),
  extra: field.rows(
    "volume",
    {
      device: field.text(word(40), { label: "Device name", placeholder: "/dev/xvdf" }),
      sizeGb: field.number(100, [1, 65_536], { label: "Size", unit: "GiB" }),
      type: field.choice("gp3", VOLUME_TYPES, { label: "Type" }),
      iops: field.optionalNumber(IOPS, { label: "IOPS", whenRow: ({ type }) => takesIops(type) }),
      throughput: field.optionalNumber(THROUGHPUT, {
        label: "Throughput",
        unit: "MiB/s",
        whenRow: ({ type }) => takesThroughput(type),
      }),
      encrypted: field.toggle(true, { label: "Encrypted" }),
      key: field.optionalId({
        label: "KMS key ARN",
        placeholder: "The account's default EBS key",
        whenRow: ({ encrypted }) => encrypted !== false,
      }),
      snapshotId: field.optionalId({ label: "Snapshot ID" }),
    },
    {
      label: "Extra volumes",
      help: "Each node gets its own volumes, which are deleted with it. Format and mount them in the commands before the node joins.",
      ...own("block_device_mappings", ebs("volume_size")),
    },
  ),
});

const GROUPS = ["vpc_security_group_ids", "network_interfaces.security_groups"];

export const securityGroups = optionalSection({
  ids: field.ids({
    label: "Additional security groups",
    group: "Security groups and SSH",
    ...own(...GROUPS),
  }),
  keepCluster: field.toggle(true, {
    label: "Keep the cluster's security groups",
    help: "Also attaches the cluster security group, or the network's node security groups if it lists any. Without them, your groups must allow the traffic to the control plane and other nodes.",
    ...own(...GROUPS),
  }),
});

export const ssh = optionalSection({
  keyName: field.optionalId({
    label: "SSH key pair name",
    help: "An EC2 key pair that already exists in the region.",
    ...own("key_name"),
  }),
  publicKey: field.optionalId(
    {
      label: "SSH public key",
      help: "The bundle creates a key pair from this key. Leave it empty to use an existing key pair.",
      placeholder: "ssh-ed25519 AAAA…",
      ...own("key_name"),
    },
    word(4096),
  ),
  sources: field.list(word(100), {
    label: "Allow SSH from",
    help: "Security group IDs, prefix list IDs or CIDR ranges. The bundle creates a security group that opens port 22 to them, or port 3389 on Windows.",
    placeholder: "No port is opened",
    ...own(...GROUPS),
  }),
});

const RESERVATION = "capacity_reservation_specification";
const TARGET = `${RESERVATION}.capacity_reservation_target`;

export const capacityReservation = optionalSection({
  preference: field.choice(
    "default",
    {
      default: ["Default", "Uses the reservation below, or any open reservation that matches."],
      open: "Any open reservation",
      "capacity-reservations-only": ["Reservations only", "No node starts if no reservation has capacity."],
      none: "Never use a reservation",
    },
    {
      label: "Capacity reservation preference",
      group: "Capacity and placement",
      ...own(...blockWith(RESERVATION, "capacity_reservation_preference")),
    },
  ),
  id: field.optionalId({
    label: "Capacity reservation ID",
    placeholder: "cr-0123456789abcdef0",
    ...own(...blockWith(TARGET, "capacity_reservation_id")),
  }),
  groupArn: field.optionalId({
    label: "Capacity reservation group ARN",
    ...own(...inside(TARGET, "capacity_reservation_resource_group_arn")),
  }),
  capacityBlock: field.toggle(false, {
    label: "Capacity Block for ML",
    help: "Turn this on if the reservation is a Capacity Block. EKS scales the node group to zero before the block ends.",
    when: hasOwnTemplate,
    sets: ["capacity_type", inTemplate("instance_market_options.market_type"), inTemplate("instance_type")],
  }),
});

export const placementGroup = optionalSection({
  mode: field.choice(
    "none",
    {
      none: "None",
      new: ["Create a cluster placement group", "Packs the nodes close together in one zone."],
      existing: "Use an existing placement group",
    },
    { label: "Placement group", ...own("placement.group_name") },
  ),
  name: field.optionalId({
    label: "Placement group name",
    ...ownIf((pool) => pool.placementGroup?.mode === "existing", "placement.group_name"),
  }),
});

const withEfa = ownIf((pool) => pool.efa?.enabled === true, "network_interfaces.security_groups");

export const efa = optionalSection({
  enabled: field.toggle(false, {
    label: "Elastic Fabric Adapter (EFA)",
    help: "Low-latency networking between the nodes of one zone. Pods also need the EFA device plugin.",
    ...own(...GROUPS),
  }),
  interfaces: field.optionalNumber([1, 32], {
    label: "EFA interfaces",
    placeholder: "As many as the instance type supports",
    ...withEfa,
  }),
  efaOnly: field.toggle(false, {
    label: "EFA-only interfaces",
    help: "Interfaces after the first get no IP address.",
    ...withEfa,
  }),
});

const ofOwnRole = { when: ({ pool }: NodeScope) => !pool.role, sets: ["node_role_arn"] };

export const rolePolicies = optionalSection({
  arns: field.list(word(2048), {
    label: "Additional node policies",
    help: "The node group gets its own IAM role, with these managed policy ARNs and the policies that every node needs. For pods, use Pod Identity instead.",
    ...ofOwnRole,
  }),
  document: field.code(20_000, {
    label: "Inline node policy",
    help: "An IAM policy document for the node group's own IAM role.",
    placeholder: "JSON",
    ...ofOwnRole,
  }),
});
