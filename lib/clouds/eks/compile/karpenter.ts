/** The AWS resources of Karpenter, and the node role of Auto Mode's own node classes. */
import {
  IN_CLUSTER,
  jsonencode,
  ref,
  resource,
  type Body,
  type Resource,
} from "../../../terraform/resources";
import { ownNodeRoles } from "../karpenter/node-roles";
import { DISCOVERY_TAG, fittedName, ownKarpenter, queueName } from "../karpenter/settings";
import { QUEUE, ROLE_POLICY, RULE, TAG, TARGET } from "../provider-model";
import type { EksDesign } from "../schema";
import { ASSOCIATION, nodeEntry } from "./access";
import { childResource, tagsOf } from "./child-resource";
import { AUTO_MODE_NODE_POLICIES, newRole, NODE_POLICIES } from "./identity";
import { arnIn, controllerPolicy } from "./karpenter-policy";
import { helmSetting, SERVICE_ACCOUNT } from "./karpenter-values";
import { policyExpression } from "./policy-documents";

const EVENTS = {
  health: ["aws.health", "AWS Health Event"],
  spot: ["aws.ec2", "EC2 Spot Instance Interruption Warning"],
  rebalance: ["aws.ec2", "EC2 Instance Rebalance Recommendation"],
  state: ["aws.ec2", "EC2 Instance State-change Notification"],
  reservation: ["aws.ec2", "EC2 Capacity Reservation Instance Interruption Warning"],
} as const;

const regional = ({ cluster }: EksDesign, type: string, name: string, body: Body, comment?: string) =>
  resource(type, name, { body: { region: cluster.region, ...body }, comment, ...IN_CLUSTER });

export const policyOf = (design: EksDesign) =>
  controllerPolicy(
    design,
    ownNodeRoles(design).flatMap(({ name, type }) => (type === "EC2" ? [] : name)),
  );

export function serviceAccountOf(design: EksDesign): string {
  const name = helmSetting(design, "serviceAccount", "name");
  return typeof name === "string" && name ? name : SERVICE_ACCOUNT;
}

function controller(design: EksDesign, cluster: Resource, namespace: string): Resource[] {
  const role = newRole(design, "karpenter_controller", "pods.eks", {});
  const policy = resource(ROLE_POLICY, "karpenter_controller", {
    comment: "This policy is inline, because it can be larger than IAM allows for a managed policy.",
    body: {
      name: "karpenter-controller",
      role: ref({ address: "aws_iam_role.karpenter_controller" }, "name"),
      policy: policyExpression(policyOf(design)),
    },
    ...IN_CLUSTER,
  });
  const association = childResource(design, cluster, ASSOCIATION, "karpenter", {
    namespace,
    service_account: serviceAccountOf(design),
    role_arn: role.arn,
    tags: tagsOf(design),
  });
  return [...role.resources, policy, association];
}

function interruptions(design: EksDesign): Resource[] {
  const name = queueName(design);
  const tags = tagsOf(design);
  const stem = fittedName("Karpenter-", design.name, "-", 53);
  const Resource = arnIn(design, "sqs", name);
  const Statement = [
    {
      Sid: "AcceptOwnRules",
      Effect: "Allow",
      Principal: { Service: "events.amazonaws.com" },
      Action: "sqs:SendMessage",
      Resource,
      Condition: { ArnLike: { "aws:SourceArn": arnIn(design, "events", `rule/${stem}*`) } },
    },
    {
      Sid: "RequireTls",
      Effect: "Deny",
      Principal: "*",
      Action: "sqs:*",
      Resource,
      Condition: { Bool: { "aws:SecureTransport": "false" } },
    },
  ];
  const policy = policyExpression({ Version: "2012-10-17", Statement });
  const queue = regional(
    design,
    QUEUE,
    "karpenter",
    { name, message_retention_seconds: 300, sqs_managed_sse_enabled: true, tags, policy },
    "Karpenter reads this queue to drain a node before EC2 interrupts it.",
  );
  const rules = Object.entries(EVENTS).flatMap(([label, [source, type]]) => {
    const event_pattern = jsonencode({ source: [source], "detail-type": [type] });
    const rule = regional(design, RULE, `karpenter_${label}`, { name: stem + label, tags, event_pattern });
    const body = { rule: ref(rule, "name"), target_id: "karpenter", arn: ref(queue, "arn") };
    return [rule, regional(design, TARGET, rule.name, body)];
  });
  return [queue, ...rules];
}

export function compileKarpenter(design: EksDesign, cluster: Resource): Resource[] {
  const nodes = ownNodeRoles(design).flatMap(({ label, name, type }) => {
    const policies =
      type === "EC2" ? AUTO_MODE_NODE_POLICIES : { ...NODE_POLICIES, ssm: "AmazonSSMManagedInstanceCore" };
    const role = newRole(design, label, "ec2", policies, name);
    return [...role.resources, ...nodeEntry(design, cluster, label, role.arn, type)];
  });
  const own = ownKarpenter(design);
  if (!own) return nodes;
  const discovery = regional(design, TAG, "karpenter_security_group", {
    resource_id: ref(cluster, "vpc_config", 0, "cluster_security_group_id"),
    key: DISCOVERY_TAG,
    value: design.name,
  });
  return [...nodes, ...controller(design, cluster, own.namespace), ...interruptions(design), discovery];
}
