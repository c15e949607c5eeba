import { optional, optionalSection } from "../../../design/fields";
import { kubernetesVersion, pattern } from "../../../design/scalars";
import { karpenterOptions, LATEST_KARPENTER } from "../karpenter/versions";
import { field, type FieldScope } from "./scope";

const release = () => kubernetesVersion(/^\d{1,3}\.\d{1,3}\.\d{1,3}$/, "a Karpenter version such as 1.14.1");

const isOn = ({ design }: FieldScope) => design.cluster.karpenter?.enabled === true;
const isExisting = (scope: FieldScope) => isOn(scope) && scope.design.cluster.karpenter?.mode === "existing";
const isNew = (scope: FieldScope) => isOn(scope) && !isExisting(scope);

export const karpenter = optionalSection({
  enabled: field.toggle(false, {
    label: "Karpenter",
    help: "Karpenter launches nodes when pods need them. Design those nodes as Karpenter pools, beside the node groups.",
    group: "Karpenter",
  }),
  mode: field.choice(
    "new",
    {
      new: [
        "In the bundle",
        "Adds the IAM roles, the interruption queue, the discovery tags and the Helm values.",
      ],
      existing: [
        "Managed elsewhere",
        "Your team installs Karpenter and manages its AWS resources. The bundle has only the pools.",
      ],
    },
    { label: "Karpenter installation", when: isOn },
  ),
  version: field.text(release().default(LATEST_KARPENTER), {
    label: "Karpenter version",
    help: "The version of the Helm chart and of its CRDs.",
    suggest: karpenterOptions,
    when: isNew,
  }),
  namespace: field.text(
    pattern(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, "a namespace such as kube-system").default("kube-system"),
    { label: "Controller namespace", when: isNew },
  ),
  replicas: field.number(2, [1, 10], {
    label: "Controller replicas",
    help: "Each replica needs its own node, which Karpenter does not manage.",
    when: isNew,
  }),
  configuration: field.code(20_000, {
    label: "Other Helm values",
    help: "Merged into karpenter_values.yaml.",
    placeholder: "JSON or YAML",
    when: isNew,
  }),
  installedVersion: field.text(optional(release()), {
    label: "Installed Karpenter version",
    help: "Slipway uses this only to check that Karpenter supports the cluster's Kubernetes version.",
    placeholder: "Unknown",
    suggest: karpenterOptions,
    when: isExisting,
  }),
  nodeRole: field.text(
    optional(pattern(/^[\w+=,.@-]{1,64}$/, "the name of an IAM role. Enter the name, not the ARN")),
    {
      label: "Karpenter node role name",
      help: "The IAM role of every node class that names no role. It must already have an access entry.",
      placeholder: "KarpenterNodeRole-production",
      when: isExisting,
    },
  ),
});
