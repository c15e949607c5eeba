import type { ProviderModel } from "../../terraform/provider-model";
import { tableFrom } from "../../terraform/provider-table";
import table from "./provider.json";

export const CLUSTER = "aws_eks_cluster";
export const GROUP = "aws_eks_node_group";
export const TEMPLATE = "aws_launch_template";
export const QUEUE = "aws_sqs_queue";
export const RULE = "aws_cloudwatch_event_rule";
export const TARGET = "aws_cloudwatch_event_target";
export const TAG = "aws_ec2_tag";
export const ROLE_POLICY = "aws_iam_role_policy";

const measured = tableFrom(table);

const NAMING = ["name", "name_prefix", "description"];
const UNVERSIONED = [...NAMING, "default_version", "update_default_version"];

export const PROHIBITED_IN_TEMPLATE = [
  "iam_instance_profile",
  "network_interfaces.subnet_id",
  "instance_market_options.spot_options",
  "instance_initiated_shutdown_behavior",
  "hibernation_options",
] as const;

export const providerModel: ProviderModel = {
  table: measured,
  types: { cluster: CLUSTER, pool: GROUP },
  templateType: TEMPLATE,
  prohibitedInTemplate: PROHIBITED_IN_TEMPLATE,
  reserved: ["cluster_name", "tags_all"],
  diffOverrides: [],
  normalizations: [],
  filled: (type, { tags }, before) =>
    (tags ?? before?.tags_all) && "tags_all" in (measured.resources[type] ?? {})
      ? { tags_all: tags }
      : undefined,
  derived: { [CLUSTER]: ({ name }) => ({ id: String(name) }) },
  recomputed: {
    [TEMPLATE]: (changed, { update_default_version }) => [
      ...(changed.every((name) => UNVERSIONED.includes(name)) ? [] : ["latest_version"]),
      ...(changed.every((name) => NAMING.includes(name)) || !update_default_version
        ? []
        : ["default_version"]),
    ],
    aws_eks_pod_identity_association: () => ["external_id"],
  },
};
