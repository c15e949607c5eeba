/** Why a key is left out, by its dotted path with no indexes. The first that matches counts. */
const REASONS: [RegExp, string][] = [
  [
    /^managedNodeGroups\.amiFamily$/,
    "EKS has no AMI type for this family. Choose Custom AMI in the designer.",
  ],
  [
    /^managedNodeGroups\.(propagateASGTags|asg)/,
    "Slipway does not change the Auto Scaling group that EKS creates. Cluster Autoscaler reads a managed node group's labels and taints from EKS.",
  ],
  [
    /^managedNodeGroups\.iam\.withAddonPolicies/,
    "Slipway does not write this policy. Give the controller its permissions through Pod Identity, or attach your own policy under Additional node policies.",
  ],
  [
    /^managedNodeGroups\.iam/,
    "Slipway has no field for this setting of the node IAM role. Create the role yourself, and enter its ARN for the node group.",
  ],
  [/^iam\.serviceAccounts/, "Slipway does not create Kubernetes service accounts or their IAM roles."],
  [/^iamIdentityMappings/, "Slipway does not manage the aws-auth ConfigMap. Add access entries instead."],
  [
    /^addons\.version$/,
    "Slipway needs a full version, such as v1.2.3-eksbuild.1. Without it, EKS installs the default version.",
  ],
  [
    /^addons\.(attach|wellKnown|permissions|podIdentity|useDefault)/,
    "Slipway does not create an IAM role from this setting. Turn on Pod Identity, or enter an existing role for the add-on.",
  ],
  [/\.tags$/, "This resource gets the cluster's tags, and cannot have separate tags."],
  [/^fargateProfiles\.subnets/, "Fargate profiles use the cluster's private subnets."],
  [/^fargateProfiles\.podExecutionRoleARN/, "All Fargate profiles share one pod execution role."],
  [
    /^(kubernetesNetworkConfig\.ipFamily|vpc\.(autoAllocateIPv6|ipv6))/,
    "Slipway creates only IPv4 networks and clusters.",
  ],
  [/^vpc\./, "The network that Slipway generates does not support this setting."],
  [
    /^cloudWatch\.clusterLogging\.logRetentionInDays/,
    "Slipway supports 7, 30, 90 or 365 days. Choose one of these under Log retention.",
  ],
  [
    /^karpenter\.version/,
    "Slipway writes NodePools for Karpenter 1.0 and later, and needs a full version such as 1.8.2.",
  ],
  [/^karpenter\.withSpot/, "The bundle always creates the interruption queue."],
  [/^karpenter\.defaultInstanceProfile/, "Enter the instance profile in each Karpenter pool's node class."],
  [/^(gitops|git)\b/, "Slipway installs only EKS add-ons, so install this software yourself."],
];

export const reasonFor = (key: string) =>
  REASONS.find(([form]) => form.test(key))?.[1] ?? "Slipway has no field for this setting.";

/** The note for a setting that the file leaves out. */
export const eksctlDefault = (value: string | number) =>
  `The file does not set this value, so Slipway uses the eksctl default: ${value}.`;
