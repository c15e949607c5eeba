import type { JsonObject } from "../../../engine/import/importer";
import { objectAt, objectsAt, textAt } from "../../../engine/import/json-access";
import { extend, uses, type Kind, type PlanLinks, type Setting } from "../../../engine/import/plan-links";
import { ASSOCIATION, ENTRY } from "../compile/access";
import { ADDON } from "../compile/addons";
import { PROFILE } from "../compile/fargate";
import { EGRESS_RULE, INGRESS_RULE, OLDER_RULE, SECURITY_GROUP } from "../compile/node-resources";
import { CLUSTER, GROUP, ROLE_POLICY, TAG, TEMPLATE } from "../provider-model";
import { controllers, isAutoModeCluster } from "./karpenter";

/** Reads a name that is unique in its holder's account and region. Before aws 6, only an ARN tells the region. */
function inRegion(name: string, setting: Setting) {
  const [, , , region, account] = setting("arn")?.split(":") ?? [];
  // A new cluster has no ARN, but its role is in its account. Only a cluster has both of these arguments.
  const role = setting("version") && setting("role_arn");
  return { name, account: account || role?.split(":")[4] || undefined, place: region || setting("region") };
}

const byId = (type: string): Kind => ({ types: [type], namedBy: ["id"] });

const EKS: Kind = { types: [CLUSTER], namedBy: ["name", "id"], identify: inRegion };
const LAUNCH_TEMPLATE: Kind = { types: [TEMPLATE], namedBy: ["id", "name"], identify: inRegion };
const LAUNCH_CONFIGURATION: Kind = {
  types: ["aws_launch_configuration"],
  namedBy: ["name"],
  identify: inRegion,
};
const ROLE: Kind = {
  types: ["aws_iam_role"],
  namedBy: ["arn", "name"],
  identify: (text, setting) => ({
    name: text.replace(/^.*\//, ""),
    account: text.split(":")[4] ?? setting("arn")?.split(":")[4],
  }),
};
/** A key is named by its id, by its ARN, or by the name or ARN of an alias. */
const KEY: Kind = {
  types: ["aws_kms_key", "aws_kms_alias"],
  namedBy: ["arn"],
  identify: (text) => {
    const [, , , place, account, name = text] = text.split(":");
    return { name: name.replace(/^key\//, ""), account, place };
  },
};
const ISSUER: Kind = {
  types: [CLUSTER],
  namedBy: ["identity.oidc.issuer"],
  identify: (url) => ({ name: url.replace(/^https:\/\//, "") }),
};
const LOGS = /^\/aws\/eks\/(.+)\/cluster$/;
const LOGGED_CLUSTER: Kind = {
  ...EKS,
  identify: (name, setting) => inRegion(name.replace(LOGS, "$1"), setting),
};
const CLUSTER_GROUP: Kind = { types: [CLUSTER], namedBy: ["vpc_config.cluster_security_group_id"] };
const OWN_GROUP = byId(SECURITY_GROUP);
const GROUP_RULES = [INGRESS_RULE, EGRESS_RULE, OLDER_RULE];
const VPC = byId("aws_vpc");
const SUBNET = byId("aws_subnet");
const TABLE = byId("aws_route_table");
const NAT = byId("aws_nat_gateway");
const ADDRESS: Kind = { types: ["aws_eip"], namedBy: ["id", "allocation_id"] };

const ROUTE = "aws_route";
const SUBNET_TABLE = "aws_route_table_association";
const GATEWAY = "aws_internet_gateway";
const SELF_MANAGED = "aws_autoscaling_group";
const AWSCC_PARTS = ["nodegroup", "addon", "fargate_profile"].map((part) => `awscc_eks_${part}`);
const OTHER_PARTS = ["access_policy_association", "identity_provider_config", "capability"].map(
  (part) => `aws_eks_${part}`,
);

const VERSION = {
  by: "launch_template.version",
  aliases: { $Latest: "latest_version", $Default: "default_version" },
};

/** Before aws 5, a group could also list its tags under `tags`. */
const groupTags = (group: JsonObject) => [...objectsAt(group, "tag"), ...objectsAt(group, "tags")];

function taggedCluster(group: JsonObject): string | undefined {
  const names = groupTags(group).map((tag) =>
    tag.key === "eks:cluster-name"
      ? textAt(tag, "value")
      : /^(?:kubernetes|k8s)\.io\/cluster\/(.+)/.exec(textAt(tag, "key") ?? "")?.[1],
  );
  return names.find((name) => name !== undefined);
}

/** A new group's tags may be unknown. kOps tags its groups as EKS does, and adds `KubernetesCluster`. */
const isSelfManaged = (group: JsonObject, address: string) =>
  taggedCluster(group)
    ? !groupTags(group).some(({ key }) => key === "KubernetesCluster")
    : /self.managed.node.group/.test(address);

const isForLoadBalancers = (subnet: JsonObject) =>
  Object.keys(objectAt(subnet, "tags")).some((key) => key.startsWith("kubernetes.io/role/"));

export const planLinks: PlanLinks = {
  cluster: EKS,
  pool: { type: GROUP, name: "node_group_name", prefix: "node_group_name_prefix" },
  children: [
    {
      types: [GROUP, ADDON, PROFILE, ENTRY, ASSOCIATION, ...OTHER_PARTS, ...AWSCC_PARTS],
      by: "cluster_name",
      subnets: { own: "subnet_ids", cluster: "vpc_config.subnet_ids" },
    },
    { types: ["awscc_eks_cluster"], by: "name", isCluster: true },
    { types: [SELF_MANAGED], by: "tag", when: isSelfManaged, clusterName: taggedCluster },
  ],
  links: [
    ...uses([GROUP, SELF_MANAGED], "launch_template.id", LAUNCH_TEMPLATE, { version: VERSION }),
    ...uses([GROUP, SELF_MANAGED], "launch_template.name", LAUNCH_TEMPLATE, {
      version: VERSION,
      when: (group) => !textAt(group, "launch_template.id"),
    }),
    ...uses(
      SELF_MANAGED,
      ["id", "name"].map(
        (key) =>
          `mixed_instances_policy.launch_template.launch_template_specification.launch_template_${key}`,
      ),
      LAUNCH_TEMPLATE,
    ),
    ...uses(SELF_MANAGED, "launch_configuration", LAUNCH_CONFIGURATION),

    ...uses(CLUSTER, ["role_arn", "compute_config.node_role_arn"], ROLE),
    ...uses(GROUP, "node_role_arn", ROLE),
    ...uses(ADDON, ["service_account_role_arn", "pod_identity_association.role_arn"], ROLE),
    ...uses(ASSOCIATION, "role_arn", ROLE),
    ...uses(PROFILE, "pod_execution_role_arn", ROLE),
    ...uses(ENTRY, "principal_arn", ROLE, { when: ({ type }) => (type ?? "STANDARD") !== "STANDARD" }),
    ...extend(["aws_iam_role_policy_attachment", ROLE_POLICY], "role", ROLE),
    ...extend("aws_iam_openid_connect_provider", "url", ISSUER),

    ...uses(CLUSTER, "encryption_config.provider.key_arn", KEY),
    ...uses(TEMPLATE, "block_device_mappings.ebs.kms_key_id", KEY, { when: (_, { fromPool }) => fromPool }),
    ...uses("aws_kms_alias", "target_key_id", KEY),
    ...extend("aws_cloudwatch_log_group", "name", LOGGED_CLUSTER, {
      when: (logs) => LOGS.test(textAt(logs, "name") ?? ""),
    }),

    ...uses(TEMPLATE, ["vpc_security_group_ids", "network_interfaces.security_groups"], OWN_GROUP, {
      when: (_, { fromPool }) => fromPool,
    }),
    ...uses(CLUSTER, "vpc_config.security_group_ids", OWN_GROUP),
    ...extend(GROUP_RULES, "security_group_id", OWN_GROUP),
    ...extend(GROUP_RULES, "security_group_id", CLUSTER_GROUP),
    ...extend(TAG, "resource_id", CLUSTER_GROUP),

    ...uses(CLUSTER, "vpc_config.subnet_ids", SUBNET),
    ...uses([GROUP, PROFILE], "subnet_ids", SUBNET),
    ...uses(SELF_MANAGED, "vpc_zone_identifier", SUBNET),
    ...uses(CLUSTER, "vpc_config.vpc_id", VPC),
    ...uses(SUBNET.types, "vpc_id", VPC),
    ...extend(SUBNET.types, "vpc_id", VPC, { when: isForLoadBalancers }),
    ...extend(GATEWAY, "vpc_id", VPC),
    ...extend(SUBNET_TABLE, "subnet_id", SUBNET),
    ...uses(SUBNET_TABLE, "route_table_id", TABLE),
    ...extend(ROUTE, "route_table_id", TABLE),
    ...uses(ROUTE, "nat_gateway_id", NAT),
    ...uses(TABLE.types, "route.nat_gateway_id", NAT),
    ...uses(NAT.types, "subnet_id", SUBNET),
    ...uses(NAT.types, "allocation_id", ADDRESS),
  ],
  networkTypes: [
    ROUTE,
    SUBNET_TABLE,
    GATEWAY,
    ...[VPC, SUBNET, TABLE, NAT, ADDRESS].flatMap(({ types }) => types),
  ],
  unseenNodes: [
    {
      types: [CLUSTER],
      when: isAutoModeCluster,
      text: "EKS Auto Mode is on. The nodes that it launches are not included in the node counts or the workload impact.",
    },
    {
      types: [PROFILE],
      text: "The cluster has Fargate profiles. The pods that run on Fargate are not included in the capacity, the cost or the workload impact.",
    },
    {
      types: [SELF_MANAGED],
      text: "The cluster has self-managed node groups. Their nodes are not included in the capacity or the cost, and the impact of a change to them is unknown.",
    },
    {
      types: ["awscc_eks_cluster", "awscc_eks_nodegroup"],
      text: "The awscc provider manages this cluster or some of its node groups. Slipway cannot read awscc resources, so their nodes are not included in the capacity or the cost.",
    },
  ],
  controllers,
};
