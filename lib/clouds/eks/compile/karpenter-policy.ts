/**
 * The controller's permissions: what Karpenter 1.0 to 1.14 call, for this cluster's own instances, launch templates and
 * instance profiles. They are the same for every release, so that an upgrade or a rollback never lacks one.
 */
import { valueAt } from "../../../design/path";
import { listItems } from "../../../engine/impact/conditions";
import { present } from "../../../terraform/resources";
import { queueName } from "../karpenter/settings";
import { partitionOf } from "../regions";
import type { EksDesign } from "../schema";
import { classSpecs, hasZonalShift, helmSetting } from "./karpenter-values";
import { actionsOf } from "./policy-documents";

type Conditions = Record<string, Record<string, string | string[]>>;

const allow = (Sid: string, Action: string[], Resource: string[], Condition?: Conditions) =>
  Resource.length > 0
    ? { Sid, Effect: "Allow", Action, Resource, ...(Condition && { Condition }) }
    : undefined;

/**
 * The account is a wildcard, because a design need not name it and a reference would hide the policy until the apply.
 * That grants nothing in another account unless that account shares the resource.
 */
export const arnIn = ({ cluster }: EksDesign, service: string, resource: string, account = "*") =>
  `arn:${partitionOf(cluster.region)}:${service}:${service === "iam" ? "" : cluster.region}:${account}:${resource}`;

/** A user's text must not bring a wildcard or a policy variable into the policy. */
const literals = (values: unknown[]) =>
  [...new Set(values)].filter(
    (value): value is string => typeof value === "string" && /^[\w+=,.@/:-]+$/.test(value),
  );

/** What the node classes name, and the controller must therefore be able to use. */
function namedByClasses(design: EksDesign, ownRoles: string[]) {
  const specs = classSpecs(design, "EC2NodeClass");
  const inLists = (list: string, ...path: string[]) =>
    literals(specs.flatMap((spec) => listItems(spec[list]).map((item) => valueAt(item, path))));
  const orArn = (service: string, kind: string) => (id: string) =>
    id.startsWith("arn:") ? id : arnIn(design, service, `${kind}/${id.replace(/^\//, "")}`);
  // Karpenter finds a role by the last part of its name, whatever its path is.
  const otherRoles = literals(literals(specs.map(({ role }) => role)).map((role) => role.split("/").at(-1)))
    .filter((role) => !ownRoles.includes(role))
    .flatMap((role) => [role, `*/${role}`]);
  return {
    roles: [...ownRoles, ...otherRoles].map((role) => arnIn(design, "iam", `role/${role}`)),
    parameters: inLists("amiSelectorTerms", "ssmParameter")
      .filter((name) => !name.startsWith("/aws/service/"))
      .map(orArn("ssm", "parameter")),
    // An alias cannot be a policy's resource.
    keys: inLists("blockDeviceMappings", "ebs", "kmsKeyID")
      .filter((key) => !key.includes("alias/"))
      .map(orArn("kms", "key")),
  };
}

/** `ownRoles` are the names of the node roles that the bundle creates for Karpenter. */
export function controllerPolicy(design: EksDesign, ownRoles: string[]) {
  const { name, cluster } = design;
  const { roles, parameters, keys } = namedByClasses(design, ownRoles);
  const ec2 = (kinds: string, account?: string) =>
    kinds.split(" ").map((kind) => arnIn(design, "ec2", `${kind}/*`, account));
  const tagged = (side: "Request" | "Resource", key: string, more: Record<string, string> = {}) => ({
    StringEquals: Object.fromEntries(
      Object.entries({
        [`kubernetes.io/cluster/${name}`]: "owned",
        ...(side === "Request" && { "eks:eks-cluster-name": name }),
        ...more,
      }).map(([tag, value]) => [`aws:${side}Tag/${tag}`, value]),
    ),
    StringLike: { [`aws:${side}Tag/${key}`]: "*" },
  });
  const [newNode, ownNode] = [
    tagged("Request", "karpenter.sh/nodepool"),
    tagged("Resource", "karpenter.sh/nodepool"),
  ];
  const profile = (side: "Request" | "Resource") =>
    tagged(side, "karpenter.k8s.aws/ec2nodeclass", { "topology.kubernetes.io/region": cluster.region });
  const [newProfile, ownProfile] = [profile("Request"), profile("Resource")];
  const launch = actionsOf("ec2", "CreateFleet RunInstances");
  const creations = "CreateFleet CreateLaunchTemplate RunInstances";
  const created = ec2("fleet instance launch-template network-interface spot-instances-request volume");
  const profiles = [arnIn(design, "iam", "instance-profile/*")];
  const clusterArn = arnIn(design, "eks", `cluster/${name}`);
  const domain =
    partitionOf(cluster.region) === "aws-cn" ? ["amazonaws.com", "amazonaws.com.cn"] : ["amazonaws.com"];
  const Statement = present([
    allow("UseLaunchInputs", launch, [
      ...ec2("image snapshot", ""),
      ...ec2("capacity-reservation placement-group security-group subnet"),
    ]),
    allow("UseOwnLaunchTemplates", launch, ec2("launch-template"), ownNode),
    allow("CreateTaggedNodes", actionsOf("ec2", creations), created, newNode),
    allow("TagAtCreation", ["ec2:CreateTags"], created, {
      ...newNode,
      StringEquals: { ...newNode.StringEquals, "ec2:CreateAction": creations.split(" ") },
    }),
    allow("NameOwnInstances", ["ec2:CreateTags"], ec2("instance"), {
      ...ownNode,
      StringEqualsIfExists: { "aws:RequestTag/eks:eks-cluster-name": name },
      "ForAllValues:StringEquals": {
        "aws:TagKeys": ["Name", "eks:eks-cluster-name", "karpenter.sh/nodeclaim"],
      },
    }),
    allow(
      "DeleteOwnNodes",
      actionsOf("ec2", "DeleteLaunchTemplate TerminateInstances"),
      ec2("instance launch-template"),
      ownNode,
    ),
    allow(
      "DescribeRegion",
      actionsOf(
        "ec2",
        "CapacityReservations Images Instances InstanceStatus InstanceTypeOfferings InstanceTypes LaunchTemplates PlacementGroups SecurityGroups SpotPriceHistory Subnets".replace(
          /\w+/g,
          "Describe$&",
        ),
      ),
      ["*"],
      { StringEquals: { "aws:RequestedRegion": cluster.region } },
    ),
    allow(
      "ReadImageIds",
      ["ssm:GetParameter"],
      [arnIn(design, "ssm", "parameter/aws/service/*", ""), ...parameters],
    ),
    allow("ListPricesAndProfiles", ["iam:ListInstanceProfiles", "pricing:GetProducts"], ["*"]),
    allow("DescribeCluster", ["eks:DescribeCluster"], [clusterArn]),
    allow("ReadInterruptions", actionsOf("sqs", "DeleteMessage GetQueueUrl ReceiveMessage"), [
      arnIn(design, "sqs", queueName(design)),
    ]),
    allow("PassNodeRoles", ["iam:PassRole"], roles, {
      StringEquals: { "iam:PassedToService": domain.map((own) => `ec2.${own}`) },
    }),
    allow("ReadProfiles", ["iam:GetInstanceProfile"], profiles),
    allow("CreateTaggedProfiles", ["iam:CreateInstanceProfile"], profiles, newProfile),
    allow("TagOwnProfiles", ["iam:TagInstanceProfile"], profiles, {
      StringEquals: { ...newProfile.StringEquals, ...ownProfile.StringEquals },
      StringLike: { ...newProfile.StringLike, ...ownProfile.StringLike },
    }),
    allow(
      "ManageOwnProfiles",
      actionsOf("iam", "AddRoleToInstanceProfile DeleteInstanceProfile RemoveRoleFromInstanceProfile"),
      profiles,
      ownProfile,
    ),
    allow(
      "EncryptVolumes",
      actionsOf("kms", "CreateGrant Decrypt DescribeKey GenerateDataKeyWithoutPlaintext ReEncrypt*"),
      keys,
      {
        StringEquals: { "kms:ViaService": domain.map((own) => `ec2.${cluster.region}.${own}`) },
      },
    ),
    allow(
      "ReadZonalShifts",
      ["arc-zonal-shift:GetManagedResource"],
      hasZonalShift(design) || helmSetting(design, "settings", "enableZonalShift") === true ? ["*"] : [],
      {
        StringLike: { "arc-zonal-shift:ResourceIdentifier": clusterArn },
      },
    ),
  ]);
  return { Version: "2012-10-17", Statement };
}
