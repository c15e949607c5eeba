import { mostCommon } from "../../../design/collections";
import { listOf } from "../../../design/words";
import type { JsonObject } from "../../../engine/import/importer";
import { asText, objectsAt, textAt, textMapAt, textsAt } from "../../../engine/import/json-access";
import type { ImportContext } from "./context";
import { runningVersion, versionsOf } from "./find-templates";

export function securityGroupsIn(template: JsonObject): string[] {
  const onInterfaces = objectsAt(template, "network_interfaces").flatMap((own) =>
    textsAt(own, "security_groups"),
  );
  return [...new Set([...textsAt(template, "vpc_security_group_ids"), ...onInterfaces])].sort();
}

/** The security groups in a group's launch template. Returns undefined if the files lack the template. */
function securityGroupsOf(group: JsonObject, { all }: ImportContext): string[] | undefined {
  const [used] = objectsAt(group, "launch_template");
  if (!used) return [];
  // A state holds only the latest version.
  const template = runningVersion(used, all) ?? versionsOf(used, all)[0];
  return template && securityGroupsIn(template.values);
}

/** The security groups that all node groups share, or else the most common custom list. */
function sharedBy(lists: string[][], clusterGroup: string): string[] {
  const attached = lists.map((list) => (list.length > 0 ? list : [clusterGroup]));
  const common = attached.reduce((kept, list) => kept.filter((id) => list.includes(id)));
  if (common.length > 0) return common;
  return mostCommon(lists.filter((list) => list.length > 0).map(String))?.split(",") ?? [];
}

/** For a state whose nodes are all self-managed or Karpenter's. */
const taggedFor = (cluster: JsonObject, { all }: ImportContext) =>
  all.flatMap(({ type, values }) =>
    type === "aws_security_group" &&
    `kubernetes.io/cluster/${asText(cluster.name)}` in textMapAt(values, "tags")
      ? (textAt(values, "id") ?? [])
      : [],
  );

/** The security groups that a new node group needs in order to reach the cluster's other nodes. */
export function readNodeSecurityGroups(cluster: JsonObject, groups: JsonObject[], context: ImportContext) {
  const clusterGroup = textAt(cluster, "vpc_config.cluster_security_group_id") ?? "";
  const lists = groups.map((group) => securityGroupsOf(group, context)).filter((list) => list !== undefined);
  const ids = lists.length > 0 ? sharedBy(lists, clusterGroup) : taggedFor(cluster, context);
  // EKS attaches the cluster security group by itself to a group that names none.
  if (ids.every((id) => id === clusterGroup)) return [];
  const { assume } = context.notes.about("Network");
  assume(
    "Node security groups",
    `New node groups will use ${listOf(ids)}, as the existing nodes do, so that pods on old and new nodes can reach each other.`,
    { choice: "network.nodeSecurityGroupIds" },
  );
  return ids;
}
