/** What Karpenter and the node classes need on resources that the bundle does not own. */
import { isRef } from "../../../design/ids";
import { inCluster, inKarpenterPool, inNetwork, valueAt } from "../../../design/path";
import { listOf } from "../../../design/words";
import type { FormatId, Prerequisite } from "../../../engine/checks/prerequisites";
import { listItems } from "../../../engine/impact/conditions";
import { classSpec, poolsOf } from "../../karpenter/documents";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { NODE_POLICIES } from "../compile/identity";
import { ownNodeRoles } from "./node-roles";
import type { EksDesign } from "../schema";
import { SOURCES } from "../sources";
import { eksKarpenter } from "./pools";
import { DISCOVERY_TAG, hasKarpenter, ownKarpenter } from "./settings";

export function* karpenterController(design: EksDesign, show: FormatId): Iterable<Prerequisite> {
  if (!ownKarpenter(design)) return;
  yield {
    path: inCluster("karpenter", "enabled"),
    source: KARPENTER_SOURCES.setup,
    text: `To launch Spot instances, the account needs the service-linked role for EC2 Spot. If it has none, run: ${show("aws iam create-service-linked-role --aws-service-name spot.amazonaws.com")}`,
  };
  const { mode, knownSubnets } = design.network;
  if (mode === "existing" && knownSubnets.some(({ wayOut }) => wayOut === "endpoints"))
    yield {
      path: inNetwork("knownSubnets"),
      isEasyToMiss: true,
      source: KARPENTER_SOURCES.setup,
      text: `In subnets with no internet access, Karpenter needs VPC endpoints for ${listOf(["eks", "eks-auth", "sqs", "ssm", "sts"].map(show), 10)}, a copy of its image in your own registry, and either a route to IAM or an existing instance profile in each node class.`,
    };
}

export function* nodeClasses(design: EksDesign, show: FormatId): Iterable<Prerequisite> {
  if (!design.karpenterPools) return;
  const { name, network } = design;
  const ownRoles = ownNodeRoles(design).map((role) => role.name);
  const isOwn = ownKarpenter(design) !== undefined;
  const tag = show(`${DISCOVERY_TAG}=${name}`);
  for (const pool of poolsOf(design)) {
    const spec = classSpec(eksKarpenter, design, pool);
    if (!spec) continue;
    const path = inKarpenterPool(pool, "nodeClass");
    const discovers = (list: string) =>
      network.mode === "existing" &&
      listItems(spec[list]).some((term) => valueAt(term, ["tags", DISCOVERY_TAG]) === name);
    const tagged = { path, isEasyToMiss: true, source: KARPENTER_SOURCES.nodeClasses };
    if (discovers("subnetSelectorTerms"))
      yield {
        ...tagged,
        text: `The subnets for the nodes of NodePools must have the tag ${tag}. The bundle does not tag existing subnets, so add the tag where they are managed.`,
      };
    if (discovers("securityGroupSelectorTerms") && isRef(network.nodeSecurityGroupIds))
      yield {
        ...tagged,
        text: `The node security groups (${show(network.nodeSecurityGroupIds)}) must have the tag ${tag}, by which the node classes select them.`,
      };
    if (pool.nodeClass.kind !== "EC2NodeClass" || !hasKarpenter(design)) continue;
    const { role, instanceProfile } = spec;
    const joins = `have the policies ${listOf(Object.values(NODE_POLICIES).map(show))}, and be allowed to join the cluster by an access entry or aws-auth`;
    if (typeof role === "string" && !ownRoles.includes(role))
      yield {
        path,
        source: SOURCES.nodeRole,
        text: `The IAM role ${show(role)} must trust ${show("ec2.amazonaws.com")}, ${joins}.`,
      };
    if (typeof instanceProfile === "string" && isOwn)
      yield {
        path,
        isEasyToMiss: true,
        source: KARPENTER_SOURCES.nodeClasses,
        text: `The instance profile ${show(instanceProfile)} must hold the role ${show(ownRoles[0] ?? "")}, or another role that a node class names. The Karpenter controller may pass no other role to EC2.`,
      };
    for (const volume of listItems(spec.blockDeviceMappings)) {
      const key = valueAt(volume, ["ebs", "kmsKeyID"]);
      if (typeof key === "string" && !key.endsWith("alias/aws/ebs"))
        yield {
          path,
          isEasyToMiss: !isOwn || key.includes("alias/"),
          source: KARPENTER_SOURCES.troubleshooting,
          text: `The policy of the KMS key ${show(key)} must let the Karpenter controller's role use it through EC2${isOwn && !key.includes("alias/") ? ", as the default key policy does" : ""}. Otherwise EC2 terminates each node as it starts.`,
        };
    }
  }
}
