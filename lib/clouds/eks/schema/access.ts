import { section } from "../../../design/fields";
import { range, word } from "../../../design/scalars";
import { field, type FieldScope } from "./scope";

function role(key: "clusterRole" | "nodeRole", label: string, sets: string) {
  return section({
    mode: field.choice(
      "new",
      { new: "Create a new role", existing: "Use an existing role" },
      { label, group: "IAM", sets: [sets] },
    ),
    arn: field.optionalId({
      label: `${label} ARN`,
      when: ({ design }) => design.cluster[key].mode === "existing",
      sets: [sets],
    }),
  });
}

const withEntries = ({ design }: FieldScope) => design.cluster.authentication !== "CONFIG_MAP";
const isStandardEntry = (entry: Record<string, unknown>) => entry.type === "STANDARD";

export const access = {
  publicEndpoint: field.toggle(true, {
    label: "Public endpoint access",
    group: "Access",
    sets: ["vpc_config.endpoint_public_access"],
  }),
  allowedRanges: field.list(range(), {
    label: "Public access CIDR ranges",
    help: "Only these CIDR ranges can reach the public API server endpoint. If the list is empty, any address can.",
    placeholder: "203.0.113.0/24",
    when: ({ design }) => design.cluster.publicEndpoint,
    sets: ["vpc_config.public_access_cidrs"],
  }),
  privateEndpoint: field.toggle(true, {
    label: "Private endpoint access",
    help: "Lets nodes and other clients in the VPC reach the API server without leaving the VPC.",
    sets: ["vpc_config.endpoint_private_access"],
  }),
  authentication: field.choice(
    "API",
    {
      API: ["EKS API", "Uses access entries only."],
      API_AND_CONFIG_MAP: ["EKS API and ConfigMap", "Uses access entries and the aws-auth ConfigMap."],
      CONFIG_MAP: ["ConfigMap", "Uses only the aws-auth ConfigMap, which AWS has deprecated."],
    },
    {
      label: "Authentication mode",
      help: "The mode can change from ConfigMap to both, and then to EKS API. It cannot be changed back.",
      sets: ["access_config.authentication_mode"],
    },
  ),
  creatorIsAdmin: field.toggle(true, {
    label: "Cluster creator admin access",
    help: "Gives administrator access to the IAM principal that runs the first apply. Changing this setting later has no effect.",
    sets: ["access_config.bootstrap_cluster_creator_admin_permissions"],
  }),
  accessEntries: field.rows(
    "access entry",
    {
      principal: field.id(word(2048), {
        label: "IAM principal ARN",
        placeholder: "arn:aws:iam::111122223333:role/ops",
      }),
      type: field.choice(
        "STANDARD",
        {
          STANDARD: "Standard",
          EC2_LINUX: ["EC2 Linux", "For Karpenter or self-managed nodes."],
          EC2_WINDOWS: "EC2 Windows",
          EC2: ["EC2", "For the node role of an Auto Mode node class. It gets AmazonEKSAutoNodePolicy."],
          HYBRID_LINUX: "Hybrid Linux",
        },
        { label: "Type" },
      ),
      policy: field.choice(
        "AmazonEKSViewPolicy",
        {
          AmazonEKSClusterAdminPolicy: ["Cluster admin", "AmazonEKSClusterAdminPolicy"],
          AmazonEKSAdminPolicy: ["Admin", "AmazonEKSAdminPolicy"],
          AmazonEKSAdminViewPolicy: ["Admin view", "AmazonEKSAdminViewPolicy, which can also read Secrets"],
          AmazonEKSEditPolicy: ["Edit", "AmazonEKSEditPolicy"],
          AmazonEKSViewPolicy: ["View", "AmazonEKSViewPolicy"],
          none: ["No policy", "Permissions come only from the Kubernetes groups."],
        },
        { label: "Access policy", whenRow: isStandardEntry },
      ),
      namespaces: field.list(word(), {
        label: "Namespaces",
        placeholder: "All namespaces",
        whenRow: isStandardEntry,
      }),
      groups: field.list(word(), {
        label: "Kubernetes groups",
        placeholder: "None",
        whenRow: isStandardEntry,
      }),
    },
    {
      label: "Access entries",
      help: "To give a principal several policies, add a row for each policy. You cannot choose policies or Kubernetes groups for an entry for nodes.",
      when: withEntries,
      sets: [
        "aws_eks_access_entry:principal_arn",
        "aws_eks_access_entry:type",
        "aws_eks_access_entry:kubernetes_groups",
        "aws_eks_access_policy_association:access_scope",
      ],
    },
  ),
  clusterRole: role("clusterRole", "Cluster IAM role", "role_arn"),
  nodeRole: role("nodeRole", "Node IAM role", "aws_eks_node_group:node_role_arn"),
  podIdentity: field.toggle(true, {
    label: "EKS Pod Identity",
    help: "Installs the Pod Identity Agent, and creates IAM roles for the EBS, EFS and CloudWatch add-ons if the cluster has them.",
  }),
  podIdentities: field.rows(
    "association",
    {
      role: field.id(word(2048), { label: "IAM role ARN" }),
      namespace: field.text(word(), { label: "Namespace" }),
      serviceAccount: field.text(word(), { label: "Service account" }),
    },
    {
      label: "Pod Identity associations",
      when: ({ design }) => design.cluster.podIdentity,
      sets: ["aws_eks_pod_identity_association:role_arn"],
    },
  ),
  oidcProvider: field.toggle(false, {
    label: "IAM OIDC provider",
    help: "Creates the OIDC provider that IAM roles for service accounts (IRSA) require.",
  }),
};
