import { each, lists, nulls, SAMPLE, TIMEOUTS, twoNames, values, type ProviderSpec } from "../spec";
import { arnLists, arns, REGION } from "./eks-arns";
import { eksClusterSpec, eksPoolSpec, launchTemplate } from "./eks-container";
import { nodeResources } from "./eks-nodes";

const RANGES = values("10.8.0.0/20", "10.9.0.0/20");
const ADDRESSES = ["10.0.0.2", "10.0.0.3"];
const policies = twoNames((name) =>
  JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action: `${name}:*` }] }),
);
const documents = twoNames((name) => JSON.stringify({ source: [name] }));
const roles = ["role_arn", "node_role_arn", "principal_arn", "target_role_arn"];

const TARGETS = [
  ...["gateway_id", "nat_gateway_id", "carrier_gateway_id", "core_network_arn", "egress_only_gateway_id"],
  ...["local_gateway_id", "network_interface_id", "transit_gateway_id", "vpc_endpoint_id"],
  "vpc_peering_connection_id",
];
const route = (name: string) => [
  {
    ...nulls([...TARGETS, "destination_prefix_list_id", "ipv6_cidr_block"]),
    cidr_block: "0.0.0.0/0",
    gateway_id: `igw-${name}`,
  },
];

const CUSTOMER_OWNED = ["customer_owned_ipv4_pool", "map_customer_owned_ip_on_launch"];

export const eksSpec: ProviderSpec = {
  provider: "aws",
  settings: { region: REGION },
  core: ["aws_eks_cluster", "aws_eks_node_group"],
  hints: {
    ...TIMEOUTS,
    region: values("eu-central-1", "us-east-2"),
    ...each([...roles, "service_account_role_arn", "pod_execution_role_arn"], arns("iam", "role")),
    ...each(["policy_arn", "permissions_boundary"], arns("iam", "policy")),
    ...each(["key_arn", "kms_key_id"], arns("kms", "key")),
    ...each(
      [
        ...["arn", "capacity_reservation_resource_group_arn", "host_resource_group_arn"],
        ...["license_configuration_arn", "outpost_arn", "core_network_arn"],
      ],
      arns("ec2", "probe"),
    ),
    ...each(["policy", "assume_role_policy"], policies),
    ...each(["cidr_block", "destination_cidr_block"], RANGES),
    ...each(["private_ip", "associate_with_private_ip", "address"], values(...ADDRESSES)),
  },
  resources: {
    aws_eks_node_group: eksPoolSpec,
    aws_eks_cluster: eksClusterSpec,
    aws_launch_template: launchTemplate,
    ...nodeResources,
    aws_eks_fargate_profile: {},
    aws_eks_access_entry: {},
    aws_eks_access_policy_association: { hints: { "access_scope.type": values("cluster", "namespace") } },
    aws_eks_addon: { hints: { addon_version: values("v1.19.0-eksbuild.1", "v1.20.0-eksbuild.1") } },
    aws_eks_pod_identity_association: {},
    aws_iam_openid_connect_provider: {
      hints: {
        url: twoNames((name) => `https://${name}.example.com`),
        thumbprint_list: lists("a".repeat(40), "b".repeat(40)),
      },
    },
    aws_iam_role: {
      hints: {
        path: twoNames((name) => `/${name}/`),
        max_session_duration: values(7200, 10800),
        managed_policy_arns: arnLists("iam", "policy"),
        "inline_policy.name": { with: { policy: SAMPLE } },
        "inline_policy.policy": { ...policies, with: { name: SAMPLE } },
      },
    },
    aws_iam_role_policy: {},
    aws_iam_role_policy_attachment: {},
    aws_kms_key: {
      hints: {
        rotation_period_in_days: { with: { enable_key_rotation: true } },
        xks_key_id: { with: { custom_key_store_id: SAMPLE } },
      },
    },
    aws_kms_alias: {
      hints: each(
        ["name", "name_prefix"],
        twoNames((name) => `alias/${name}`),
      ),
    },
    aws_cloudwatch_log_group: { hints: { retention_in_days: values(30, 90) } },
    aws_sqs_queue: {
      hints: {
        ...each(["redrive_policy", "redrive_allow_policy"], documents),
        ...each(["content_based_deduplication", "deduplication_scope", "fifo_throughput_limit"], {
          with: { fifo_queue: true },
        }),
      },
    },
    aws_cloudwatch_event_rule: {
      oneOf: [["event_pattern", "schedule_expression"]],
      hints: { event_pattern: documents, schedule_expression: values("rate(5 minutes)", "rate(10 minutes)") },
    },
    aws_cloudwatch_event_target: {
      // These configure targets other than a standard queue.
      opaque: [
        ...["appsync_target", "batch_target", "ecs_target", "http_target", "kinesis_target"],
        ...["redshift_target", "run_command_targets", "sagemaker_pipeline_target"],
      ],
      hints: { input: documents },
    },
    aws_ec2_tag: {},
    aws_vpc: {
      hints: {
        ipv4_netmask_length: { with: { ipv4_ipam_pool_id: SAMPLE } },
        ipv6_netmask_length: { ...values(52, 56), with: { ipv6_ipam_pool_id: SAMPLE } },
        ipv6_cidr_block: {
          ...values("2001:db8:1::/56", "2001:db8:2::/56"),
          with: { ipv6_ipam_pool_id: SAMPLE },
        },
        ipv6_cidr_block_network_border_group: { with: { assign_generated_ipv6_cidr_block: true } },
      },
    },
    aws_subnet: {
      hints: {
        ipv6_cidr_block: values("2001:db8:1::/64", "2001:db8:2::/64"),
        ipv4_netmask_length: { with: { ipv4_ipam_pool_id: SAMPLE } },
        ipv6_netmask_length: { with: { ipv6_ipam_pool_id: SAMPLE } },
        ...each(CUSTOMER_OWNED, {
          with: {
            customer_owned_ipv4_pool: SAMPLE,
            map_customer_owned_ip_on_launch: true,
            outpost_arn: SAMPLE,
          },
          instead: nulls(CUSTOMER_OWNED),
        }),
      },
    },
    aws_internet_gateway: {},
    aws_eip: {},
    aws_nat_gateway: {
      base: { subnet_id: SAMPLE },
      // Only a regional gateway has these, and their plan never settles on a made-up state.
      opaque: ["availability_zone_address"],
      hints: {
        secondary_private_ip_addresses: lists(...ADDRESSES),
        secondary_private_ip_address_count: { with: { connectivity_type: "private" } },
      },
    },
    aws_route_table: { hints: { route: twoNames(route) } },
    aws_route: {
      oneOf: [
        ["destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id"],
        TARGETS,
      ],
      hints: {
        destination_ipv6_cidr_block: values("2001:db8:1::/64", "2001:db8:2::/64"),
        egress_only_gateway_id: { with: { destination_ipv6_cidr_block: SAMPLE } },
      },
    },
    aws_route_table_association: { oneOf: [["subnet_id", "gateway_id"]] },
  },
};
