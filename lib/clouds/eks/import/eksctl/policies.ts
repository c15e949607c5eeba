/** Reads the permissions that an eksctl file adds to a managed group's role. */
import { itemsOf, objectOf } from "../../../../engine/import/json-access";
import { only } from "../../../../terraform/resources";
import { actionsOf } from "../../compile/policy-documents";
import type { ConfigNode } from "./config-node";

/** The options of `withAddonPolicies` that attach an AWS managed policy. */
const MANAGED = {
  imageBuilder: "AmazonEC2ContainerRegistryPowerUser",
  cloudWatch: "CloudWatchAgentServerPolicy",
  ebs: "service-role/AmazonEBSCSIDriverPolicy",
};

const RECORDS = { "route53:::hostedzone/*": actionsOf("route53", "ChangeResourceRecordSets") };

/** The actions that the other options allow, by resource. A resource is an ARN after its partition, or `*`. */
const ALLOWED: Record<string, Record<string, string[]>> = {
  externalDNS: {
    ...RECORDS,
    "*": actionsOf("route53", "ListHostedZones ListResourceRecordSets ListTagsForResource"),
  },
  certManager: {
    ...RECORDS,
    "route53:::change/*": actionsOf("route53", "GetChange"),
    "*": actionsOf("route53", "ListHostedZonesByName ListResourceRecordSets"),
  },
  autoScaler: {
    "*": [
      ...actionsOf(
        "autoscaling",
        "DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations",
      ),
      ...actionsOf(
        "autoscaling",
        "DescribeScalingActivities DescribeTags SetDesiredCapacity TerminateInstanceInAutoScalingGroup",
      ),
      ...actionsOf("ec2", "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions"),
      ...["ec2:GetInstanceTypesFromInstanceRequirements", "eks:DescribeNodegroup"],
    ],
  },
  efs: {
    "*": [
      "elasticfilesystem:*",
      ...actionsOf("ec2", "CreateNetworkInterface DeleteNetworkInterface DescribeNetworkInterfaceAttribute"),
      ...actionsOf("ec2", "DescribeNetworkInterfaces DescribeSubnets ModifyNetworkInterfaceAttribute"),
    ],
  },
  fsx: {
    "*": ["fsx:*"],
    "iam::*:role/aws-service-role/*": actionsOf(
      "iam",
      "AttachRolePolicy CreateServiceLinkedRole PutRolePolicy",
    ),
  },
  xRay: {
    "*": [
      ...actionsOf("xray", "GetSamplingRules GetSamplingStatisticSummaries GetSamplingTargets"),
      ...actionsOf("xray", "PutTelemetryRecords PutTraceSegments"),
    ],
  },
};

export function draftPolicies(group: ConfigNode, partition: string) {
  const iam = group.at("iam");
  const hasSsm = group.at("ssh", "enableSsm").flag();
  if (iam.at("instanceRoleARN").value) return undefined;
  for (const option of iam.items("withAddonPolicies")) option.expect(false);
  const isOn = (option: string) => iam.at("withAddonPolicies", option).flag();
  const managed = Object.entries(MANAGED).flatMap(([option, name]) => (isOn(option) ? name : []));
  if (hasSsm) managed.push("AmazonSSMManagedInstanceCore");
  const actions = new Map<string, string[]>();
  for (const [option, allowed] of Object.entries(ALLOWED))
    for (const [resource, own] of isOn(option) ? Object.entries(allowed) : [])
      actions.set(resource, [...new Set([...(actions.get(resource) ?? []), ...own])].sort());
  const given = objectOf(iam.at("attachPolicy").json());
  const Statement = [
    ...itemsOf([given.Statement ?? []].flat()),
    ...[...actions].map(([resource, Action]) => ({
      Effect: "Allow",
      Action,
      Resource: resource === "*" ? resource : `arn:${partition}:${resource}`,
    })),
  ];
  return {
    arns: [
      ...iam.at("attachPolicyARNs").texts(),
      ...managed.map((name) => `arn:${partition}:iam::aws:policy/${name}`),
    ],
    document: only(
      Statement.length > 0,
      JSON.stringify({ Version: "2012-10-17", ...given, Statement }, null, 2),
    ),
  };
}
