import * as z from "zod";
import { argumentsSchema, optionalArgumentsSchema } from "../../../design/arguments";
import { blockWith, optional, section } from "../../../design/fields";
import { inPool } from "../../../design/path";
import { expectedNodes, nodeLabels, nodeTaints, pinReason } from "../../../design/pool-fields";
import { countOrPercent, lowerWord, numberAsText, word } from "../../../design/scalars";
import { templateLink } from "../../../design/template-link";
import { minorOptions } from "../../../kubernetes/releases";
import { AMI_TYPES, imageFor } from "../images";
import { MACHINES } from "../machines";
import { GROUP, providerModel, TEMPLATE } from "../provider-model";
import { zoneOptions } from "../regions";
import { RELEASES } from "../releases";
import { customAmi, kubelet, userData } from "./node-bootstrap";
import {
  capacityReservation,
  disks,
  efa,
  instanceType,
  placementGroup,
  rolePolicies,
  securityGroups,
  ssh,
} from "./node-instance";
import { inTemplate } from "./node-scope";
import { field, hasNewVpc, version, type FieldScope } from "./scope";

const NODES: [number, number] = [0, 10_000];
const scales = ({ pool }: FieldScope) => pool.size.mode !== "fixed";
const templateIs = (mode: string) => (scope: FieldScope) => scope.pool.launchTemplate.mode === mode;
const [newTemplate, existingTemplate] = [templateIs("new"), templateIs("existing")];
const TYPES = MACHINES.map(({ name, vcpus, memoryGib }) => ({
  value: name,
  hint: `${vcpus} vCPU, ${memoryGib} GiB`,
}));

const size = section({
  mode: field.choice(
    "autoscale",
    {
      fixed: "Fixed size",
      autoscale: [
        "Autoscaled",
        "Terraform sets only the minimum and maximum size. Only Cluster Autoscaler resizes a node group. Karpenter and Auto Mode launch their own nodes instead.",
      ],
    },
    { label: "Scaling", group: "Size", sets: ["scaling_config"] },
  ),
  count: field.number(1, NODES, {
    label: "Desired size (nodes)",
    when: (scope) => !scales(scope),
    sets: ["scaling_config.desired_size"],
  }),
  min: field.number(1, NODES, {
    label: "Minimum size (nodes)",
    when: scales,
    sets: ["scaling_config.min_size"],
  }),
  max: field.number(3, [1, NODES[1]], {
    label: "Maximum size (nodes)",
    when: scales,
    sets: ["scaling_config.max_size"],
  }),
  expected: expectedNodes(),
});

const launchTemplate = section({
  mode: field.choice(
    "new",
    {
      new: [
        "Create a new template",
        "Encrypts the disks, requires IMDSv2, and holds the node configuration.",
      ],
      existing: "Use an existing template",
      none: ["None", "Uses the EKS default settings."],
    },
    { label: "Launch template", sets: ["launch_template"] },
  ),
  id: field.optionalId({
    label: "Launch template ID",
    placeholder: "lt-0123456789abcdef0",
    when: existingTemplate,
    sets: ["launch_template.id"],
  }),
  version: field.optionalId(
    {
      label: "Launch template version",
      help: "Enter a version number. With $Latest, Terraform would show a change in every plan.",
      when: existingTemplate,
      sets: ["launch_template.version"],
    },
    z.preprocess(numberAsText, word()),
  ),
  arguments: optionalArgumentsSchema(providerModel.table.resources[TEMPLATE]),
});

export const pool = z.strictObject({
  name: field.text(word(100), {
    label: "Name",
    help: "A unique suffix is added to this name, so that a replacement node group can be created before the old group is deleted.",
    group: "Instances",
    sets: ["node_group_name_prefix", inTemplate("name_prefix"), inTemplate("name")],
  }),
  machineType: field.machine(lowerWord(100), {
    label: "Instance type",
    follow: (type, { pool }) => [
      { path: inPool(pool, "amiType"), value: imageFor(pool.amiType, String(type).toLowerCase()) },
    ],
    sets: ["instance_types", inTemplate("instance_type")],
  }),
  otherTypes: field.list(lowerWord(100), {
    label: "Additional instance types",
    help: "Used when EC2 has no capacity for the first type. Choose types with the same vCPUs and memory, because Cluster Autoscaler assumes that all nodes are equal.",
    suggest: () => TYPES,
    sets: ["instance_types"],
  }),
  instanceType,
  spot: field.toggle(false, {
    label: "Spot Instances",
    help: "Much cheaper than On-Demand, but EC2 can interrupt a node with two minutes' notice.",
    sets: ["capacity_type"],
  }),
  size,
  zones: field.list(lowerWord(50), {
    label: "Availability Zones",
    placeholder: "All zones of the VPC",
    suggest: ({ design }) =>
      design.network.zones.length > 0
        ? design.network.zones.map((value) => ({ value }))
        : zoneOptions(design.cluster.region).slice(0, 3),
    when: hasNewVpc,
    sets: ["subnet_ids"],
  }),
  public: field.toggle(false, {
    label: "Use public subnets",
    help: "Each node gets a public IP address.",
    when: hasNewVpc,
  }),
  subnetIds: field.ids({
    label: "Subnets",
    placeholder: "Same as the cluster",
    when: (scope) => !hasNewVpc(scope),
    sets: ["subnet_ids"],
  }),
  amiType: field.choice("AL2023_x86_64_STANDARD", AMI_TYPES, {
    label: "AMI type",
    group: "AMI and disk",
    sets: ["ami_type"],
  }),
  launchTemplate,
  customAmi,
  diskSizeGb: field.number(50, [20, 16_384], {
    label: "Disk size",
    unit: "GiB",
    when: (scope) => !existingTemplate(scope),
    sets: [
      "disk_size",
      inTemplate("block_device_mappings"),
      inTemplate("block_device_mappings.ebs.volume_size"),
    ],
  }),
  diskKey: field.optionalId({
    label: "Disk KMS key ARN",
    help: "The key policy must allow the Auto Scaling service-linked role to use the key.",
    placeholder: "The account's default EBS key",
    when: (scope) => newTemplate(scope) && scope.pool.disks?.encrypted !== false,
    sets: [inTemplate("block_device_mappings.ebs.kms_key_id")],
  }),
  disks,
  podsReachMetadata: field.toggle(false, {
    label: "Allow pods to access instance metadata (IMDS)",
    help: "If this is on, pods can use the node IAM role's credentials. IMDSv2 is required either way.",
    when: newTemplate,
    sets: [inTemplate("metadata_options"), inTemplate("metadata_options.http_put_response_hop_limit")],
  }),
  labels: nodeLabels("labels"),
  taints: nodeTaints(blockWith("taint", "key", "value", "effect")),
  userData,
  kubelet,
  securityGroups,
  ssh,
  capacityReservation,
  placementGroup,
  efa,
  version: field.text(optional(version()), {
    label: "Pinned version",
    labelIn: ({ pool }) => (pool.amiType === "CUSTOM" ? "Kubernetes version of the AMI" : "Pinned version"),
    help: "Keeps this node group on this Kubernetes version when the default node version changes. For a custom AMI, it only records the AMI's version.",
    placeholder: "The default node version",
    group: "Version and updates",
    when: (scope) => scope.pool.amiType !== "CUSTOM" || newTemplate(scope),
    suggest: () => minorOptions(RELEASES),
    sets: ["version"],
  }),
  pinReason: pinReason(),
  updates: section({
    maxUnavailable: field.text(countOrPercent(100).default("1"), {
      label: "Max unavailable",
      help: "How many nodes can be unavailable at once during an update. Enter a number or a percentage, such as 1 or 33%.",
      sets: ["update_config.max_unavailable", "update_config.max_unavailable_percentage"],
    }),
    strategy: field.choice(
      "DEFAULT",
      {
        DEFAULT: ["Default", "Launches new nodes before it terminates old nodes."],
        MINIMAL: [
          "Minimal",
          "Terminates old nodes before it launches new nodes. Use this for scarce or expensive instances.",
        ],
      },
      { label: "Update strategy", sets: ["update_config.update_strategy"] },
    ),
    force: field.toggle(false, {
      label: "Force update",
      help: "Deletes pods during an update even if a PodDisruptionBudget blocks their eviction. If this is off, the update fails when a pod cannot be evicted in 15 minutes.",
      sets: ["force_update_version"],
    }),
  }),
  autoRepair: field.toggle(true, { label: "Node auto repair", sets: ["node_repair_config.enabled"] }),
  role: field.optionalId({
    label: "Node IAM role ARN",
    placeholder: "The cluster's node IAM role",
    group: "IAM role and tags",
    sets: ["node_role_arn"],
  }),
  rolePolicies,
  tags: field.map({
    label: "Tags",
    help: "AWS tags for the node group. If Slipway generates the launch template, they also apply to the instances and disks.",
    sets: ["tags", ...blockWith("tag_specifications", "resource_type", "tags").map(inTemplate)],
  }),
  arguments: argumentsSchema(providerModel.table.resources[GROUP]),
  template: templateLink,
});
