/** Grants and settings that a design needs on resources that its bundle does not own. */
import { idText, isRef, literalId, type Id } from "../../design/ids";
import { inCluster, inNetwork, inPool, type Path } from "../../design/path";
import { listOf } from "../../design/words";
import { joinPrerequisites, type FormatId, type Prerequisite } from "../../engine/checks/prerequisites";
import { identifier, only, present } from "../../terraform/resources";
import { AUTO_MODE_NODE_POLICIES, NODE_POLICIES } from "./compile/identity";
import {
  AUTO_MODE_POLICIES,
  needsResourceController,
  nodeSecurityGroups,
  podIdentities,
} from "./effective-values";
import { arnOf, identity } from "./identity";
import { karpenterController, nodeClasses } from "./karpenter/prerequisites";
import { hasAutoMode, ownKarpenter } from "./karpenter/settings";
import { GROUP } from "./provider-model";
import { NO_CONTROL_PLANE, zonePrefix } from "./regions";
import type { EksDesign } from "./schema";
import { SOURCES } from "./sources";
import { diskOf, extraVolumesOf } from "./volumes";

function* roles(design: EksDesign, show: FormatId): Iterable<Prerequisite> {
  const { cluster, pools } = design;
  const all = (names: string[]) => listOf(names.map(show));
  const role = (path: Path, arn: Id, service: string, rest: string, source: string) => ({
    path,
    source,
    text: `The IAM role ${show(arn)} must trust ${show(`${service}.amazonaws.com`)} ${rest}.`,
  });
  const [own, path] = [cluster.clusterRole.arn, inCluster("clusterRole", "arn")];
  if (cluster.clusterRole.mode === "existing" && own) {
    yield role(
      path,
      own,
      "eks",
      `and have the policy ${show("AmazonEKSClusterPolicy")}`,
      SOURCES.clusterRole,
    );
    if (needsResourceController(design))
      yield {
        path,
        isEasyToMiss: true,
        source: SOURCES.windows,
        text: `The IAM role ${show(own)} must have the policy ${show("AmazonEKSVPCResourceController")}. Otherwise Windows pods and pods with security groups get no IP address.`,
      };
    if (hasAutoMode(design))
      yield {
        path,
        isEasyToMiss: true,
        source: SOURCES.autoModeOn,
        text: `For Auto Mode, the IAM role ${show(own)} must have the policies ${all(Object.values(AUTO_MODE_POLICIES))}, and its trust policy must allow ${show("sts:TagSession")}.`,
      };
  }
  const forNodes = `and have the policies ${all(Object.values(NODE_POLICIES))}, or equivalent permissions`;
  if (cluster.nodeRole.mode === "existing" && cluster.nodeRole.arn)
    yield role(inCluster("nodeRole", "arn"), cluster.nodeRole.arn, "ec2", forNodes, SOURCES.nodeRole);
  for (const pool of pools)
    if (pool.role) yield role(inPool(pool, "role"), pool.role, "ec2", forNodes, SOURCES.nodeRole);
  const auto = cluster.arguments["compute_config.node_role_arn"];
  if (typeof auto === "string" || isRef(auto))
    yield role(
      inCluster("arguments", "compute_config.node_role_arn"),
      auto,
      "ec2",
      `and have the policies ${all(Object.values(AUTO_MODE_NODE_POLICIES))}`,
      SOURCES.autoModeNodeRole,
    );
  if (cluster.fargateRole && cluster.fargateProfiles.length > 0)
    yield role(
      inCluster("fargateRole"),
      cluster.fargateRole,
      "eks-fargate-pods",
      `and have the policy ${show("AmazonEKSFargatePodExecutionRolePolicy")}`,
      SOURCES.fargateProfile,
    );
  const actions = `for both ${all(["sts:AssumeRole", "sts:TagSession"])}`;
  for (const [i, row] of podIdentities(design).entries())
    yield role(inCluster("podIdentities", i), row.role, "pods.eks", actions, SOURCES.podIdentity);
  for (const [i, addon] of cluster.addons.entries())
    if (addon.role)
      yield {
        path: inCluster("addons", i, "role"),
        source: SOURCES.addonRoles,
        text: `The IAM role ${show(addon.role)} must trust this cluster's OIDC provider for the service account of ${show(addon.name)}. Each new cluster has a new issuer URL.`,
      };
}

function* keys(design: EksDesign, show: FormatId): Iterable<Prerequisite> {
  const { mode, keyArn } = design.cluster.encryption;
  if (mode === "existing" && keyArn)
    yield {
      path: inCluster("encryption", "keyArn"),
      source: SOURCES.secretsKey,
      text: `The KMS key ${show(keyArn)} must be symmetric, and must allow ${show("kms:DescribeKey")} and ${show("kms:CreateGrant")} for the IAM principal that runs Terraform.`,
    };
  for (const pool of design.pools) {
    const inTemplate = only(pool.launchTemplate.mode === "new", pool.ssh?.keyName);
    const name = inTemplate ?? pool.arguments["remote_access.ec2_ssh_key"];
    if (typeof name === "string" || isRef(name))
      yield {
        path: inTemplate
          ? inPool(pool, "ssh", "keyName")
          : inPool(pool, "arguments", "remote_access.ec2_ssh_key"),
        source: SOURCES.remoteAccess,
        text: `An EC2 key pair named ${show(name)} must exist in ${design.cluster.region}.`,
      };
  }
  const { account } = identity(design);
  const diskKeys = design.pools.flatMap((pool) => {
    if (pool.launchTemplate.mode !== "new" || !(pool.diskKey ?? pool.disks)) return [];
    return [diskOf(pool), ...extraVolumesOf(pool)].map(({ key }, i) => ({
      diskKey: key,
      path: i === 0 ? inPool(pool, "diskKey") : inPool(pool, "disks", "extra", i - 1, "key"),
    }));
  });
  for (const { diskKey, path } of diskKeys) {
    if (!diskKey || idText(diskKey).endsWith(":alias/aws/ebs")) continue;
    const isForeign = account && (arnOf(diskKey)?.account ?? account) !== account;
    const grantee = show("AWSServiceRoleForAutoScaling");
    yield {
      path,
      isEasyToMiss: true,
      source: SOURCES.diskKey,
      text: `The policy of the KMS key ${show(diskKey)} must let ${isForeign ? `the account ${account} use it, and that account must create a grant on it for ${grantee}` : `the role ${grantee} use it and create grants`}. Otherwise EC2 terminates each node as it starts.`,
    };
  }
}

function* existingNetwork(design: EksDesign, show: FormatId): Iterable<Prerequisite> {
  const { cluster, network, pools } = design;
  if (network.mode !== "existing") return;
  const all = (ids: typeof network.subnetIds) => (isRef(ids) ? show(ids) : listOf(ids.map(show), 20));
  const [path, source] = [inNetwork("subnetIds"), SOURCES.network];
  const egress =
    "a route to a NAT gateway, VPC endpoints for EC2, ECR and S3, or a route to an internet gateway with public IP addresses assigned on launch";
  const barred = NO_CONTROL_PLANE.find((zone) => zone.startsWith(`${zonePrefix(cluster.region)}-`));
  yield {
    path,
    source,
    text: `The subnets ${all(network.subnetIds)} must be in at least two Availability Zones${barred ? ` other than ${barred}` : ""}, with 6 free IP addresses each. Their VPC needs DNS hostnames, DNS resolution, and ${show("AmazonProvidedDNS")} in its DHCP options. Nodes in them need ${egress}. Load balancers need the tag ${show("kubernetes.io/role/elb")} on public subnets and ${show("kubernetes.io/role/internal-elb")} on private subnets.`,
  };
  const listed = new Set(literalId(network.subnetIds));
  for (const { name, subnetIds } of pools)
    if (isRef(subnetIds) || subnetIds.some((id) => !listed.has(id)))
      yield {
        path: ["pools", name, "subnetIds"],
        source,
        text: `The node subnets ${all(subnetIds)} must be in the cluster's VPC, and have ${egress}.`,
      };
  if (cluster.fargateProfiles.length > 0)
    yield {
      path: inCluster("fargateProfiles"),
      source: SOURCES.fargateProfile,
      text: "Fargate uses the cluster's subnets, so none of them can have a route to an internet gateway.",
    };
  const services = present([
    ...["ec2", "ecr.api", "ecr.dkr", "s3"],
    only(cluster.podIdentity, "eks-auth"),
    only(cluster.oidcProvider || cluster.addons.some(({ role }) => role), "sts"),
  ]);
  if (network.knownSubnets.some((subnet) => subnet.wayOut === "endpoints"))
    yield {
      path: inNetwork("knownSubnets"),
      isEasyToMiss: true,
      source: SOURCES.privateCluster,
      text: `Subnets with no internet access need VPC endpoints for ${all(services)}, which must allow port 443 from the nodes.`,
    };
  const groups = nodeSecurityGroups(design);
  if (isRef(groups) || groups.length > 0)
    yield {
      path: inNetwork("nodeSecurityGroupIds"),
      source: SOURCES.launchTemplates,
      text: `The node security groups (${all(groups)}) must allow this traffic: outbound to the control plane on port 443; inbound from the control plane on port 10250 and your webhooks' ports; and between nodes, including DNS on port 53.`,
    };
  else if (pools.some(({ launchTemplate }) => launchTemplate.mode === "new"))
    yield {
      path: inNetwork("nodeSecurityGroupIds"),
      source: SOURCES.sharedSubnets,
      text: "If another account shares the subnets through AWS RAM, set node security groups that your account owns. Otherwise EKS rejects the node groups, because you have no access to the VPC's default security group.",
    };
}

function* launchTemplates({ pools, kept }: EksDesign, show: FormatId): Iterable<Prerequisite> {
  for (const { name, amiType, launchTemplate } of pools) {
    // An imported group already runs with its template.
    if (launchTemplate.mode !== "existing" || !launchTemplate.id || kept?.[`${GROUP}.${identifier(name)}`])
      continue;
    const image =
      amiType === "CUSTOM"
        ? "Its user data must join the node to the cluster, because EKS adds no user data for a custom AMI"
        : `It must not set an AMI${amiType.startsWith("AL2") ? ", and its user data must be in MIME multi-part format" : ""}`;
    yield {
      path: ["pools", name, "launchTemplate", "id"],
      isEasyToMiss: true,
      source: SOURCES.launchTemplates,
      text: `The launch template ${show(launchTemplate.id)} must not set an instance type, a subnet, an instance profile, Spot options or a shutdown behavior. ${image}. If it sets security groups, they replace the cluster security group.`,
    };
  }
}

const HYBRID = "remote_network_config.remote_node_networks.cidrs";

function* optionalFeatures(design: EksDesign, show: FormatId): Iterable<Prerequisite> {
  const { cluster } = design;
  if (cluster.arguments[HYBRID])
    yield {
      path: inCluster("arguments", HYBRID),
      source: SOURCES.hybridNetwork,
      text: `Hybrid nodes need VPC routes to the remote CIDR ranges, a cluster security group rule that allows port 443 from those ranges, and an access entry of type ${show("HYBRID_LINUX")} for their role. Slipway does not create the routes or the rule.`,
    };
  if (
    cluster.arguments["kubernetes_network_config.ip_family"] === "ipv6" &&
    (cluster.nodeRole.mode === "new" || ownKarpenter(design))
  )
    yield {
      path: inCluster("nodeRole", "mode"),
      isEasyToMiss: true,
      source: SOURCES.nodeRole,
      text: `The generated node IAM role has the policy ${show(NODE_POLICIES.cni)}, which covers only IPv4. Give vpc-cni a role that can assign IPv6 addresses.`,
    };
}

export const prerequisitesOf = joinPrerequisites(
  roles,
  keys,
  launchTemplates,
  existingNetwork,
  optionalFeatures,
  karpenterController,
  nodeClasses,
);
