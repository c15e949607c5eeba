/** The fields that become a launch template's AMI and user data. */
import { optional, optionalSection } from "../../../design/fields";
import { pattern } from "../../../design/scalars";
import {
  AMI_FAMILIES,
  familyOf,
  field,
  hasOwnAmi,
  hasOwnTemplate,
  inTemplate,
  userDataIs,
  type AmiFamily,
  type NodeScope,
} from "./node-scope";

/** More than EC2's limit of 16 KiB, even in base64, so that a check can give the size of the whole user data. */
const MAX_TEXT = 30_000;

const isGenerated = userDataIs("generated");
const isGeneratedFor =
  (...families: AmiFamily[]) =>
  (scope: NodeScope) =>
    isGenerated(scope) && families.includes(familyOf(scope.pool));
const sets = [inTemplate("user_data")];

export const customAmi = optionalSection({
  id: field.optionalId({
    label: "AMI ID",
    help: "The AMI decides the nodes' Kubernetes version. To upgrade them, enter the ID of a newer AMI.",
    placeholder: "ami-0123456789abcdef0",
    when: hasOwnAmi,
    sets: [inTemplate("image_id")],
  }),
  family: field.choice("AL2023", AMI_FAMILIES, {
    label: "AMI family",
    help: "EKS does not bootstrap a custom AMI, so Slipway writes the user data that joins this operating system to the cluster.",
    when: hasOwnAmi,
    sets,
  }),
  bootstrap: field.code(MAX_TEXT, {
    label: "Bootstrap script",
    help: "Joins the node to the cluster, in place of the command that Slipway writes.",
    when: (scope) => hasOwnAmi(scope) && isGeneratedFor("AL2", "WINDOWS", "OTHER")(scope),
    sets,
  }),
});

export const userData = optionalSection({
  mode: field.choice(
    "generated",
    {
      generated: ["Generated", "Slipway writes it from these settings, in the AMI's format."],
      text: ["Text", "You write all of it."],
      base64: ["Base64", "For user data that is not text, such as a gzip archive."],
      variable: ["Terraform variable", "For user data with secrets. Slipway never sees it."],
    },
    { label: "User data", group: "User data and kubelet", when: hasOwnTemplate, sets },
  ),
  text: field.code(MAX_TEXT, {
    label: "User data content",
    help: "Written to the launch template exactly as it is. It is stored with the design, so do not enter secrets.",
    when: (scope) => userDataIs("text")(scope) || userDataIs("base64")(scope),
    sets,
  }),
  variable: field.text(optional(pattern(/^[A-Za-z_]\w*$/, "a Terraform variable name such as user_data")), {
    label: "User data variable",
    help: "The bundle declares this variable. Give it the user data in base64.",
    placeholder: "Based on the node group name",
    when: userDataIs("variable"),
    sets,
  }),
  commands: field.code(MAX_TEXT, {
    label: "Commands before the node joins",
    help: "A shell script, or PowerShell on Windows. On Bottlerocket it runs in a bootstrap container.",
    when: isGenerated,
    sets,
  }),
  configuration: field.code(MAX_TEXT, {
    label: "Other node settings",
    labelIn: ({ pool }) =>
      familyOf(pool) === "BOTTLEROCKET" ? "Other Bottlerocket settings" : "Other nodeadm settings",
    help: "Merged into the spec of the NodeConfig on Amazon Linux 2023, and into settings on Bottlerocket.",
    placeholder: "JSON or YAML",
    when: isGeneratedFor("AL2023", "BOTTLEROCKET"),
    sets,
  }),
});

const ofKubelet = { when: isGeneratedFor("AL2023", "AL2", "BOTTLEROCKET", "WINDOWS"), sets };
const resources = (label: string, help: string) =>
  field.map({ label, help, ...ofKubelet }, "Resource", "Quantity");
const signals = (label: string, help: string, value: string) =>
  field.map({ label, help, ...ofKubelet }, "Signal", value);

/** The keys are those of a KubeletConfiguration. */
export const kubelet = optionalSection({
  maxPods: field.optionalNumber([1, 10_000], {
    label: "Max pods per node",
    help: "To run more pods than the instance type has IP addresses for, turn on prefix delegation in the VPC CNI.",
    placeholder: "Based on the instance type",
    ...ofKubelet,
  }),
  kubeReserved: resources(
    "Reserved for Kubernetes",
    "For the kubelet and the container runtime: cpu, memory or ephemeral-storage, such as memory = 1Gi.",
  ),
  systemReserved: resources(
    "Reserved for the system",
    "For the operating system: cpu, memory or ephemeral-storage, such as cpu = 100m.",
  ),
  evictionHard: signals(
    "Hard eviction thresholds",
    "Pods are evicted at once below a threshold, such as memory.available = 500Mi or nodefs.available = 10%.",
    "Threshold",
  ),
  evictionSoft: signals(
    "Soft eviction thresholds",
    "Pods are evicted when a signal stays below its threshold for the grace period.",
    "Threshold",
  ),
  evictionSoftGracePeriod: signals(
    "Soft eviction grace periods",
    "Each soft threshold needs a grace period, such as memory.available = 1m30s.",
    "Duration",
  ),
  configuration: field.code(MAX_TEXT, {
    label: "Other kubelet configuration",
    help: "Keys of a KubeletConfiguration, such as imageGCHighThresholdPercent: 80.",
    placeholder: "JSON or YAML",
    ...ofKubelet,
  }),
});
