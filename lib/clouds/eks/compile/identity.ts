import type { Id } from "../../../design/ids";
import { valueAt } from "../../../design/path";
import {
  idExpression,
  IN_CLUSTER,
  jsonencode,
  map,
  ref,
  resource,
  type Expression,
  type Resource,
} from "../../../terraform/resources";
import type { Prior } from "../../../terraform/state";
import { AUTO_MODE_POLICIES, needsResourceController } from "../effective-values";
import { CLUSTER } from "../provider-model";
import { partitionOf } from "../regions";
import type { EksDesign } from "../schema";
import { tagsOf } from "./child-resource";

export interface IamRole {
  arn: Expression;
  resources: Resource[];
  /** The policy attachments. Users of the role depend on them, and so are destroyed before them. */
  grants: Resource[];
}

export const existingRole = (arn: Id | undefined): IamRole => ({
  arn: idExpression(arn) ?? "",
  resources: [],
  grants: [],
});

/** The longest name prefix that IAM allows, leaving room for the suffix that Terraform adds. */
const PREFIX_LENGTH = 38;

/** `policies` maps the label of each attachment to the name of an AWS managed policy. A role that YAML names needs a `fixedName`. */
export function newRole(
  design: EksDesign,
  label: string,
  service: string,
  policies: Record<string, string>,
  fixedName?: string,
): IamRole {
  const suffix = `-${label.replaceAll("_", "-").slice(0, 20)}-`;
  const trust = map({
    Effect: "Allow",
    Action: ["sts:AssumeRole", "sts:TagSession"],
    Principal: map({ Service: `${service}.amazonaws.com` }),
  });
  const role = resource("aws_iam_role", label, {
    body: {
      ...(fixedName
        ? { name: fixedName }
        : { name_prefix: design.name.slice(0, PREFIX_LENGTH - suffix.length) + suffix }),
      assume_role_policy: jsonencode({ Version: "2012-10-17", Statement: [trust] }),
      tags: tagsOf(design),
    },
    ...IN_CLUSTER,
  });
  const grants = Object.entries(policies).map(([name, policy]) =>
    resource("aws_iam_role_policy_attachment", `${label}_${name}`, {
      body: {
        role: ref(role, "name"),
        policy_arn: `arn:${partitionOf(design.cluster.region)}:iam::aws:policy/${policy}`,
      },
      ...IN_CLUSTER,
    }),
  );
  return { arn: ref(role, "arn"), resources: [role, ...grants], grants };
}

/** EKS also uses the policies to delete Auto Mode's instances and load balancers, so they stay when it is turned off. */
function needsAutoModePolicies({ cluster }: EksDesign, prior: Prior): boolean {
  const wanted = cluster.arguments["compute_config.enabled"];
  return (
    wanted === true ||
    valueAt(prior(`${CLUSTER}.this`), ["compute_config", 0, "enabled"]) === true ||
    (wanted === false && prior("aws_iam_role_policy_attachment.cluster_compute") !== undefined)
  );
}

export function clusterRole(design: EksDesign, prior: Prior): IamRole {
  const { mode, arn } = design.cluster.clusterRole;
  if (mode === "existing") return existingRole(arn);
  return newRole(design, "cluster", "eks", {
    cluster: "AmazonEKSClusterPolicy",
    // One label serves both uses, since removing a second attachment would detach the policy.
    ...(needsResourceController(design) && { windows: "AmazonEKSVPCResourceController" }),
    ...(needsAutoModePolicies(design, prior) && AUTO_MODE_POLICIES),
  });
}

export const NODE_POLICIES = {
  worker: "AmazonEKSWorkerNodePolicy",
  pull_images: "AmazonEC2ContainerRegistryPullOnly",
  cni: "AmazonEKS_CNI_Policy",
};

export const AUTO_MODE_NODE_POLICIES = {
  worker: "AmazonEKSWorkerNodeMinimalPolicy",
  pull_images: NODE_POLICIES.pull_images,
};

/** EKS gives a role one kind of access entry, so Windows nodes cannot share the Linux nodes' role. */
export function nodeRole(design: EksDesign, label: "nodes" | "windows_nodes"): IamRole {
  const { mode, arn } = design.cluster.nodeRole;
  return mode === "existing" ? existingRole(arn) : newRole(design, label, "ec2", NODE_POLICIES);
}
