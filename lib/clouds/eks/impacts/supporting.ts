import { oldValueIs } from "../../../engine/impact/conditions";
import {
  harmlessCreation,
  rulesFor,
  type ImpactContext,
  type ImpactRule,
  type RuleBody,
} from "../../../engine/impact/rule";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { CORE_ADDONS } from "../addons";
import { ASSOCIATION } from "../compile/access";
import { ADDON } from "../compile/addons";
import { PROFILE } from "../compile/fargate";
import { ROLE_POLICY } from "../provider-model";
import { SOURCES } from "../sources";
import { TAGS } from "./tags";

const IAM = ["aws_iam_role", "aws_iam_role_policy_attachment"];
const ENTRIES = ["aws_eks_access_entry", "aws_eks_access_policy_association"];
const OIDC = "aws_iam_openid_connect_provider";
const KEY = "aws_kms_key";
const LOG_GROUP = "aws_cloudwatch_log_group";

const createdOf = ({ allChanges }: ImpactContext, type: string) =>
  allChanges.filter((change) => change.type === type && change.action === "create").length;

const WITHOUT_ADDON = {
  "vpc-cni": "new pods get no IP address and cannot start",
  "kube-proxy": "nodes no longer update the routing of Service traffic",
  coredns: "pods cannot resolve DNS names",
};

const ADDONS = rulesFor(
  [ADDON],
  [
    {
      actions: ["create"],
      when: ({ change }) => CORE_ADDONS.includes(String(change.after?.addon_name)),
      level: "unknown",
      reason:
        "If the cluster already runs a self-managed copy of this add-on, EKS takes it over and may overwrite its version and settings. Pod networking depends on this add-on.",
      source: SOURCES.updateAddon,
    },
    harmlessCreation("EKS starts the add-on's pods. Existing pods are not affected.", SOURCES.addonRoles),
    {
      actions: ["delete"],
      when: oldValueIs("preserve", true),
      level: "none",
      reason: "EKS stops managing the add-on, but its pods keep running.",
      source: SOURCES.deleteAddon,
    },
    ...Object.entries(WITHOUT_ADDON).map(([name, consequence]): RuleBody => ({
      actions: ["delete", "replace"],
      when: oldValueIs("addon_name", name),
      level: "unknown",
      reason: `EKS uninstalls ${name}, which pod networking depends on. Until it is reinstalled or replaced, ${consequence}.`,
      source: SOURCES.deleteAddon,
    })),
    {
      actions: ["delete", "replace"],
      level: "unknown",
      reason:
        "EKS uninstalls the add-on. Pods that depend on it, for example for volumes, metrics or credentials, may stop working.",
      source: SOURCES.deleteAddon,
    },
    {
      arguments: [
        "resolve_conflicts",
        "resolve_conflicts_on_create",
        "resolve_conflicts_on_update",
        "preserve",
        "timeouts",
      ],
      level: "none",
      reason: "This setting takes effect only when the add-on is next created, updated or deleted.",
      source: SOURCES.updateAddon,
    },
    {
      arguments: ["addon_version", "configuration_values"],
      level: "unknown",
      reason:
        "EKS updates the add-on and may overwrite settings that were changed manually. No nodes are replaced, and the impact on pods depends on the add-on.",
      source: SOURCES.updateAddon,
    },
    {
      arguments: ["pod_identity_association", "service_account_role_arn"],
      level: "unknown",
      reason:
        "The add-on's pods go through a rolling restart. They then have only the permissions of their new IAM role, if they have a role.",
      source: SOURCES.addonRoles,
    },
  ],
);

const FARGATE: ImpactRule[] = [
  {
    on: [PROFILE],
    actions: ["create"],
    level: "new-nodes",
    reason: "New pods that match the profile run on Fargate. Running pods are not moved.",
    source: SOURCES.fargateProfile,
  },
  {
    on: [PROFILE],
    actions: ["delete", "replace"],
    // A level such as `undrained` would count the nodes of every group, which are not affected.
    level: "unknown",
    reason:
      "EKS deletes every pod that runs under this Fargate profile. Their replacements stay Pending until another profile or a node can run them. Node groups are not affected.",
    source: SOURCES.deleteProfile,
  },
];

const ACCESS = rulesFor(ENTRIES, [
  harmlessCreation(
    "An IAM principal gets access to the cluster. Running workloads are not affected.",
    SOURCES.accessEntries,
  ),
  {
    actions: ["replace", "delete"],
    when: ({ change }) => (change.before?.type ?? "STANDARD") !== "STANDARD",
    level: "unknown",
    reason:
      "Nodes that use this IAM role lose access to the API server. They become NotReady unless the role gets another access entry for nodes.",
    source: SOURCES.accessEntries,
  },
  {
    actions: ["update", "replace", "delete"],
    level: "none",
    reason:
      "Pods keep running. The IAM principal's permissions change within seconds, and it may lose access to the cluster.",
    source: SOURCES.accessEntries,
  },
]);

const POD_ROLES: ImpactRule[] = [
  {
    on: [ASSOCIATION, OIDC],
    actions: ["create"],
    level: "none",
    reason:
      "New pods can use this resource to assume an IAM role. Running pods keep their current credentials.",
    source: SOURCES.podIdentity,
  },
  {
    on: [ASSOCIATION],
    actions: ["update", "replace", "delete"],
    level: "unknown",
    reason:
      "The service account's pods keep running, but lose the old IAM role when their credentials expire.",
    source: SOURCES.deleteAssociation,
  },
  {
    on: [OIDC],
    actions: ["replace", "delete"],
    level: "unknown",
    reason: "Pods keep running, but they can no longer assume IAM roles through IRSA.",
    source: SOURCES.deleteOidc,
  },
];

const ROLES = rulesFor(
  [...IAM, ROLE_POLICY],
  [
    {
      actions: ["create"],
      // The policy of a new role often has values that are not known yet, and nothing uses that role.
      when: (context) =>
        context.change.type === ROLE_POLICY &&
        createdOf(context, ROLE_POLICY) > createdOf(context, "aws_iam_role") &&
        JSON.stringify(context.change.after?.policy ?? "").includes("Deny"),
      level: "unknown",
      reason:
        "This policy denies actions, which overrides the role's other policies. Nodes or pods that use the role lose those permissions.",
      source: SOURCES.detachPolicy,
    },
    harmlessCreation(
      "This change only adds an IAM role or permissions. Running workloads are not affected.",
      SOURCES.groups,
    ),
    {
      actions: ["replace", "delete"],
      level: "unknown",
      reason:
        "Anything that still uses this IAM role loses these permissions. Nodes may be unable to reach the cluster or pull images, and pods may lose access to AWS APIs.",
      source: SOURCES.detachPolicy,
    },
  ],
);

const OPERATIONS: ImpactRule[] = [
  {
    on: [KEY],
    ...harmlessCreation(
      "Creating a KMS key has no effect until the cluster is configured to use it.",
      SOURCES.encryption,
    ),
  },
  {
    on: [KEY],
    actions: ["replace", "delete"],
    when: ({ change }) => change.source.part === "pool",
    level: "unknown",
    reason: "The nodes' volumes are encrypted with this key. New nodes cannot start without it.",
    source: SOURCES.diskKey,
  },
  {
    on: [KEY],
    actions: ["replace", "delete"],
    level: "cluster-lost",
    reason:
      "The KMS key that the cluster encrypts with is deleted. Without it the API server cannot read its data or start again.",
    source: SOURCES.encryption,
  },
  {
    on: [LOG_GROUP],
    actions: ["replace", "delete"],
    level: "none",
    reason: "Pods are not affected, but the stored control plane logs are permanently deleted.",
    source: SOURCES.deleteLogGroup,
  },
  {
    on: [LOG_GROUP],
    actions: ["create", "update"],
    level: "none",
    reason: "This change affects only where and for how long the control plane logs are stored.",
    source: SOURCES.logs,
  },
];

const SUBNET_TABLE = "aws_route_table_association";
const VPC = ["aws_vpc", "aws_subnet", "aws_route_table", SUBNET_TABLE];
const EGRESS = ["aws_internet_gateway", "aws_nat_gateway", "aws_eip", "aws_route"];
const NETWORK_TYPES = [...VPC, ...EGRESS];

const NETWORK: ImpactRule[] = [
  {
    on: ["aws_route"],
    actions: ["create"],
    // A table has at most one default route, so a new one takes no traffic from another route.
    when: ({ change: { after } }) =>
      after?.destination_cidr_block !== "0.0.0.0/0" && after?.destination_ipv6_cidr_block !== "::/0",
    level: "unknown",
    reason:
      "Traffic from the nodes to this destination takes the new route instead of a less specific one. Open connections to that destination may be dropped.",
    source: SOURCES.network,
  },
  {
    on: [SUBNET_TABLE],
    actions: ["create"],
    when: (context) => createdOf(context, SUBNET_TABLE) > createdOf(context, "aws_subnet"),
    level: "unknown",
    reason:
      "A subnet that already exists moves from the VPC's main route table to this one. Its nodes lose any route that only the main table has.",
    source: SOURCES.network,
  },
  ...rulesFor(NETWORK_TYPES, [
    TAGS,
    harmlessCreation("This change adds a network resource. Running nodes are not affected.", SOURCES.network),
  ]),
  {
    on: ["aws_subnet"],
    arguments: ["map_public_ip_on_launch"],
    level: "new-nodes",
    reason:
      "This setting controls whether new instances get a public IP address. Running instances are not affected.",
    source: SOURCES.publicAddress,
  },
  {
    on: EGRESS,
    actions: ["update", "replace", "delete"],
    level: "unknown",
    reason:
      "Nodes keep running, but outbound connections through this resource are dropped. If another egress path exists, new connections use a different public IP address.",
    source: SOURCES.deleteNat,
  },
  {
    on: VPC,
    actions: ["update", "replace", "delete"],
    level: "unknown",
    reason:
      "Anything that still runs in this part of the VPC loses its routes. A subnet that is still in use cannot be deleted.",
    source: SOURCES.deleteSubnet,
  },
];

const SELF_MANAGED: ImpactRule = {
  on: ["aws_autoscaling_group", "aws_launch_configuration"],
  actions: ["create", "update", "replace", "delete"],
  level: "unknown",
  reason:
    "This change affects self-managed nodes, and Slipway cannot predict the impact on them. Check whether instances are terminated, and whether they are drained first.",
  source: SOURCES.selfManaged,
};

/** Only the manifests of Karpenter's own kinds are part of a cluster's plan. */
const KARPENTER: ImpactRule = {
  on: ["kubernetes_manifest", "kubectl_manifest"],
  actions: ["update", "replace", "delete"],
  level: "unknown",
  reason:
    "Karpenter drains the nodes of a deleted NodePool, and replaces nodes that no longer match an edited NodePool or EC2NodeClass. Check which nodes use this Karpenter resource.",
  source: KARPENTER_SOURCES.disruption,
};

/** Only Karpenter's own release is part of a cluster's plan. */
const KARPENTER_RELEASE: ImpactRule = {
  ...KARPENTER,
  on: ["helm_release"],
  reason:
    "Karpenter drains and replaces its nodes if a new release or setting makes them drift, as an upgrade from before 1.12 to 1.12 or later does. Without its controller, no node is launched or replaced.",
};

export const SUPPORTING_IMPACTS = [
  ...rulesFor([ADDON, PROFILE, ...IAM, ...ENTRIES, ASSOCIATION, OIDC, KEY, LOG_GROUP], [TAGS]),
  ...ADDONS,
  ...FARGATE,
  ...ACCESS,
  ...POD_ROLES,
  ...ROLES,
  ...OPERATIONS,
  ...NETWORK,
  SELF_MANAGED,
  KARPENTER,
  KARPENTER_RELEASE,
];
