/** Stands in for `aws eks describe-nodegroup`, for a running group that only an eksctl file describes. */
import { pickBy } from "../../../../design/collections";
import type { JsonObject } from "../../../../engine/import/importer";
import {
  asText,
  at,
  compact,
  objectsAt,
  textAt,
  textMapAt,
  textsAt,
} from "../../../../engine/import/json-access";
import { minorOf } from "../../../../kubernetes/versions";
import { listIfAny, only } from "../../../../terraform/resources";
import { UNKNOWN_ROLE, UNKNOWN_SUBNET } from "../../checks/unconfirmed-groups";
import { AL2_ENDS } from "../../images";
import { ConfigNode } from "./config-node";

/** Every argument of a group that a design writes, or that Terraform would remove if the group had it. */
export const UNCONFIRMED = [
  ...["node_role_arn", "subnet_ids", "version", "ami_type", "capacity_type", "instance_types"],
  ...["launch_template", "remote_access", "labels", "taint", "tags", "update_config", "node_repair_config"],
  ...["min", "max", "desired"].map((size) => `scaling_config.${size}_size`),
];

const EFFECTS = {
  NoSchedule: "NO_SCHEDULE",
  PreferNoSchedule: "PREFER_NO_SCHEDULE",
  NoExecute: "NO_EXECUTE",
};

/**
 * `pool` is the group as a draft has it, and `cluster` is the cluster's description. `version` is the older of the
 * file's and the cluster's, because a group that is taken to be newer than it is could fall out of the supported skew.
 */
export function describedGroup(pool: JsonObject, cluster: JsonObject, version: string): JsonObject {
  const [name, clusterName] = [asText(pool.name), asText(cluster.name)];
  const [, partition, , , account] = asText(cluster.arn).split(":");
  const [count, share] = [at(pool, "size.count"), textAt(pool, "updates.maxUnavailable")];
  const [minSize, maxSize] = [count ?? at(pool, "size.min"), count ?? at(pool, "size.max")];
  const id = textAt(pool, "launchTemplate.id");
  const isAl2 = textAt(pool, "amiType")?.startsWith("AL2_");
  const own = { "alpha.eksctl.io/cluster-name": clusterName, "alpha.eksctl.io/nodegroup-name": name };
  return compact({
    nodegroupName: name,
    clusterName,
    version: isAl2 && minorOf(version) > AL2_ENDS ? `1.${AL2_ENDS}` : version,
    capacityType: at(pool, "capacityReservation.capacityBlock")
      ? "CAPACITY_BLOCK"
      : pool.spot
        ? "SPOT"
        : "ON_DEMAND",
    scalingConfig: { minSize, maxSize: maxSize || 1, desiredSize: minSize },
    instanceTypes: pool.machineType && [pool.machineType, ...textsAt(pool, "otherTypes")],
    subnets: listIfAny(textsAt(pool, "subnetIds")) ?? [UNKNOWN_SUBNET],
    amiType: pool.amiType,
    nodeRole: pool.role ?? `arn:${partition}:iam::${account}:${UNKNOWN_ROLE}`,
    labels: { ...textMapAt(pool, "labels"), ...own },
    taints: objectsAt(pool, "taints").map((taint) => ({
      ...taint,
      effect: new ConfigNode(taint.effect).choice(EFFECTS) ?? taint.effect,
    })),
    updateConfig: share
      ? { maxUnavailablePercentage: parseInt(share) }
      : { maxUnavailable: at(pool, "updates.maxUnavailable") ?? 1 },
    nodeRepairConfig: only(pool.autoRepair, { enabled: true }),
    // eksctl names a template after the group's CloudFormation stack.
    launchTemplate: id
      ? { id, version: at(pool, "launchTemplate.version") }
      : { name: `eksctl-${clusterName}-nodegroup-${name}`, version: "1" },
    tags: {
      ...pickBy(textMapAt(cluster, "tags"), (_, key) => !/^(aws:|Name$)/.test(key)),
      ...textMapAt(pool, "tags"),
      ...own,
      "alpha.eksctl.io/nodegroup-type": "managed",
    },
  });
}
