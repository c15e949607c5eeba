import { optional, section } from "../../../design/fields";
import { lowerWord, pattern, word } from "../../../design/scalars";
import { addonOptions } from "../addons";
import { field } from "./scope";

export const operations = {
  addons: field.rows(
    "add-on",
    {
      name: field.text(lowerWord(), { label: "Add-on", suggest: addonOptions }),
      version: field.text(optional(lowerWord()), { label: "Version", placeholder: "EKS default" }),
      configuration: field.code(20_000, { label: "Configuration", placeholder: "JSON or YAML" }),
      role: field.optionalId({ label: "IRSA role ARN" }),
    },
    {
      label: "Add-ons",
      help: "EKS installs and manages these add-ons. An add-on with no version here stays on the version that was first installed.",
      group: "Add-ons",
      sets: ["addon_version", "configuration_values", "service_account_role_arn"].map(
        (name) => `aws_eks_addon:${name}`,
      ),
    },
  ),
  fargateProfiles: field.rows(
    "profile",
    {
      name: field.text(word(), { label: "Name" }),
      namespaces: field.list(word(), { label: "Namespaces" }, { min: 1 }),
      labels: field.list(pattern(/^[^=]+=.*$/, "a label such as app=web"), {
        label: "Pod labels",
        placeholder: "app=web",
      }),
    },
    {
      label: "Fargate profiles",
      help: "Pods that match a profile run on Fargate, in the private subnets.",
      group: "Fargate",
      sets: ["aws_eks_fargate_profile:selector"],
    },
  ),
  fargateRole: field.optionalId({
    label: "Pod execution role ARN",
    placeholder: "Create a new role",
    when: ({ design }) => design.cluster.fargateProfiles.length > 0,
    sets: ["aws_eks_fargate_profile:pod_execution_role_arn"],
  }),
  encryption: section({
    mode: field.choice(
      "aws",
      { aws: "AWS owned key", new: "New KMS key", existing: "Existing KMS key" },
      {
        label: "Secrets encryption key",
        help: "You can add a KMS key to a running cluster, but you cannot change or remove it afterward.",
        group: "Operations",
        sets: ["encryption_config"],
      },
    ),
    keyArn: field.optionalId({
      label: "KMS key ARN",
      when: ({ design }) => design.cluster.encryption.mode === "existing",
      sets: ["encryption_config.provider.key_arn"],
    }),
  }),
  logs: field.choices(
    ["api", "audit", "authenticator"],
    {
      api: "API server",
      audit: "Audit",
      authenticator: "Authenticator",
      controllerManager: "Controller manager",
      scheduler: "Scheduler",
    },
    { label: "Control plane logs", sets: ["enabled_cluster_log_types"] },
  ),
  logRetention: field.choice(
    "90",
    {
      "7": "7 days",
      "30": "30 days",
      "90": "90 days",
      "365": "365 days",
      "0": "Never expire",
      unmanaged: ["Not managed by Terraform", "EKS creates the CloudWatch log group itself."],
    },
    {
      label: "Log retention",
      when: ({ design }) => design.cluster.logs.length > 0,
      inert: "unmanaged",
      sets: ["aws_cloudwatch_log_group:retention_in_days"],
    },
  ),
  tags: field.map({
    label: "Tags",
    help: "AWS tags for the cluster and the resources that Terraform creates with it. To tag EC2 instances, use the node group's tags.",
    sets: ["tags"],
  }),
};
