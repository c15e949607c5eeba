import { shortHash } from "../../../design/hash";
import { idText } from "../../../design/ids";
import {
  idExpression,
  IN_CLUSTER,
  listIfAny,
  only,
  ref,
  resource,
  type Expression,
  type Resource,
} from "../../../terraform/resources";
import type { Prior } from "../../../terraform/state";
import { accessEntries, podIdentities } from "../effective-values";
import { partitionOf } from "../regions";
import type { EksDesign } from "../schema";
import { childResource, tagsOf } from "./child-resource";

export const ENTRY = "aws_eks_access_entry";
export const GRANT = "aws_eks_access_policy_association";
export const ASSOCIATION = "aws_eks_pod_identity_association";

/** A readable resource name. The hash keeps it unique when two accounts have a role with the same name. */
const labelOf = (readable: string, whole: string) =>
  `${readable.replace(/\W+/g, "_").slice(-40)}_${shortHash(whole, 6)}`;

const snakeCase = (policy: string) =>
  policy
    .replace(/^AmazonEKS|Policy$/g, "")
    .replace(/\B[A-Z]/g, "_$&")
    .toLowerCase();

export const AUTO_MODE_ACCESS = "AmazonEKSAutoNodePolicy";

function grant(
  design: EksDesign,
  cluster: Resource,
  entry: Resource,
  label: string,
  policy: string,
  namespaces: string[] = [],
) {
  return childResource(design, cluster, GRANT, `${label}_${snakeCase(policy)}`, {
    principal_arn: ref(entry, "principal_arn"),
    policy_arn: `arn:${partitionOf(design.cluster.region)}:eks::aws:cluster-access-policy/${policy}`,
    access_scope: {
      type: namespaces.length > 0 ? "namespace" : "cluster",
      namespaces: listIfAny(namespaces),
    },
  });
}

/** EKS sets the groups of an entry for nodes, and refuses any update of them, even to an empty list. */
export function nodeEntry(
  design: EksDesign,
  cluster: Resource,
  label: string,
  principal: Expression,
  type: string,
): Resource[] {
  const entry = childResource(design, cluster, ENTRY, label, {
    principal_arn: principal,
    type,
    tags: tagsOf(design),
  });
  return type === "EC2" ? [entry, grant(design, cluster, entry, label, AUTO_MODE_ACCESS)] : [entry];
}

function entries(design: EksDesign, cluster: Resource, prior: Prior): Resource[] {
  const rows = accessEntries(design);
  const byAddress = new Map<string, Resource>();
  const add = (made: Resource) => byAddress.set(made.address, made);
  for (const { principal, type, policy, namespaces } of rows) {
    const text = idText(principal);
    const label = labelOf(text.slice(text.lastIndexOf("/") + 1), text);
    if (type !== "STANDARD") {
      nodeEntry(design, cluster, label, idExpression(principal), type).forEach(add);
      continue;
    }
    const groups = [...new Set(rows.flatMap((row) => (idText(row.principal) === text ? row.groups : [])))];
    const entry = childResource(design, cluster, ENTRY, label, {
      principal_arn: idExpression(principal),
      tags: tagsOf(design),
    });
    // Leaving the list out would keep the old one.
    entry.body.kubernetes_groups = only(groups.length > 0 || prior(entry.address)?.kubernetes_groups, groups);
    add(entry);
    if (policy !== "none") add(grant(design, cluster, entry, label, policy, namespaces));
  }
  return [...byAddress.values()];
}

function associations(design: EksDesign, cluster: Resource): Resource[] {
  const byAccount = new Map(
    podIdentities(design).map((row) => [`${row.namespace}/${row.serviceAccount}`, row]),
  );
  return [...byAccount].map(([account, { role, namespace, serviceAccount }]) =>
    childResource(design, cluster, ASSOCIATION, labelOf(account, account), {
      namespace,
      service_account: serviceAccount,
      role_arn: idExpression(role),
      tags: tagsOf(design),
    }),
  );
}

export function compileAccess(design: EksDesign, cluster: Resource, prior: Prior): Resource[] {
  const provider = resource("aws_iam_openid_connect_provider", "this", {
    body: {
      url: ref(cluster, "identity", 0, "oidc", 0, "issuer"),
      client_id_list: ["sts.amazonaws.com"],
      tags: tagsOf(design),
    },
    ...IN_CLUSTER,
  });
  return [
    ...entries(design, cluster, prior),
    ...associations(design, cluster),
    ...(design.cluster.oidcProvider ? [provider] : []),
  ];
}
