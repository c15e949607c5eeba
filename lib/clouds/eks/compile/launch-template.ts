import { valuePath } from "../../../design/arguments";
import { isAssumed } from "../../../design/assumed";
import { isRef } from "../../../design/ids";
import { valueAt } from "../../../design/path";
import {
  concat,
  idExpression,
  listIfAny,
  mapIfAny,
  only,
  present,
  ref,
  resource,
  identifier,
  type Body,
  type Expression,
  type Resource,
} from "../../../terraform/resources";
import type { Prior } from "../../../terraform/state";
import { blocksIn } from "../../../terraform/values";
import { efaInterfaces } from "../efa";
import { instanceTypes, isCapacityBlock, nodeSecurityGroups } from "../effective-values";
import { GROUP, TEMPLATE } from "../provider-model";
import type { EksDesign, EksPool } from "../schema";
import { diskOf, extraVolumesOf, GP3, volumesOf } from "../volumes";
import { CLUSTER_ADDRESS } from "./cluster";
import { inPoolFile, keyPair, namePrefix, placementGroup, securityGroup } from "./node-resources";
import { userDataOf } from "./user-data";

export const templateAddress = ({ name }: EksPool) => `${TEMPLATE}.${identifier(name)}`;

/** A group that has instance types cannot give them up, and a template has room for only one. */
export const hasTypeInTemplate = (pool: EksPool, prior: Prior) =>
  isCapacityBlock(pool) ||
  (pool.launchTemplate.mode === "new" &&
    pool.instanceType?.inTemplate === true &&
    instanceTypes(pool).length === 1 &&
    !prior(`${GROUP}.${identifier(pool.name)}`)?.instance_types);

/** An imported template that leaves the root volume to its custom AMI does so until one of the disk's settings is edited. */
function leavesDiskToAmi(design: EksDesign, pool: EksPool): boolean {
  if (!design.adopted?.templates?.[templateAddress(pool)] || pool.amiType !== "CUSTOM") return false;
  const { type, encrypted, iops, throughput, snapshotId } = diskOf(pool);
  const isEdited =
    type !== "gp3" || [pool.disks?.device, encrypted, iops, throughput, snapshotId].some(Boolean);
  return !isEdited && isAssumed(design, ["diskSizeGb"], pool);
}

/** The provider keeps the IOPS and the throughput that a volume had when they are left out, so those are reset. */
function blockDevices(design: EksDesign, pool: EksPool, prior: Prior): Body[] {
  const before = blocksIn(prior(templateAddress(pool)), "block_device_mappings");
  // An imported list keeps its own order.
  const isImported = design.kept?.[templateAddress(pool)]?.block_device_mappings;
  const volumes = leavesDiskToAmi(design, pool) ? extraVolumesOf(pool) : volumesOf(pool);
  return volumes.map((volume, i) => {
    const old = isImported ? before.find(({ device_name: name }) => name === volume.device) : before[i];
    const had = (name: string) => valueAt(old, ["ebs", 0, name]);
    const isGp3 = volume.type === "gp3";
    return {
      device_name: volume.device,
      ebs: {
        volume_type: volume.type,
        volume_size: volume.sizeGb,
        iops: volume.iops ?? only(had("iops"), isGp3 ? GP3.iops : 0),
        throughput: volume.throughput ?? only(isGp3 && had("throughput"), GP3.throughput),
        snapshot_id: idExpression(volume.snapshotId),
        encrypted: String(volume.encrypted),
        kms_key_id: idExpression(volume.key),
        delete_on_termination: "true",
      },
    };
  });
}

/** EKS attaches the cluster security group only to nodes whose template names no group at all. */
function securityGroupIds(
  design: EksDesign,
  pool: EksPool,
  own: Resource | undefined,
): Expression | undefined {
  const { ids = [], keepCluster = true } = pool.securityGroups ?? {};
  const isSet = (groups: typeof ids) => isRef(groups) || groups.length > 0;
  const shared = nodeSecurityGroups(design);
  if (!own && !isSet(ids)) return only(keepCluster && isSet(shared), idExpression(shared));
  const cluster = isSet(shared)
    ? idExpression<string[]>(shared)
    : [ref({ address: CLUSTER_ADDRESS }, "vpc_config", 0, "cluster_security_group_id")];
  const isNew = (id: string) => !keepCluster || isRef(shared) || !shared.includes(id);
  const further = idExpression<string[]>(isRef(ids) ? ids : ids.filter(isNew));
  const lists = present([only(keepCluster, cluster), further, own && [ref(own, "id")]]);
  return concat(...lists.filter((list) => !Array.isArray(list) || list.length > 0));
}

/** The interfaces for EFA, and those that "All arguments" sets something in. */
function networkInterfaces(pool: EksPool, groups: Expression | undefined): Body[] {
  const types = efaInterfaces(pool);
  const given = Object.keys(pool.launchTemplate.arguments ?? {})
    .map(valuePath)
    .filter(([name]) => name === "network_interfaces");
  const length = Math.max(types.length, ...given.map(([, index = 0]) => Number(index) + 1));
  return Array.from({ length }, (_, card) => ({
    ...(types[card] && {
      network_card_index: card,
      device_index: Math.min(card, 1),
      interface_type: types[card],
      delete_on_termination: "true",
    }),
    security_groups: groups,
  }));
}

function reservation({ capacityReservation }: EksPool): Body | undefined {
  const { preference = "default", id, groupArn } = capacityReservation ?? {};
  return only(preference !== "default" || id || groupArn, {
    capacity_reservation_preference: only(preference !== "default", preference),
    capacity_reservation_target: only(id ?? groupArn, {
      capacity_reservation_id: idExpression(id),
      capacity_reservation_resource_group_arn: only(!id, idExpression(groupArn)),
    }),
  });
}

/**
 * The template, and the resources that it refers to. It omits the cluster's tags, because any edit creates a new
 * version and so replaces every node.
 */
export function compileTemplate(design: EksDesign, pool: EksPool, prior: Prior) {
  const tags = mapIfAny(pool.tags);
  const [key, placement] = [keyPair(design, pool), placementGroup(design, pool)];
  const [group, ...rules] = securityGroup(design, pool);
  const groups = securityGroupIds(design, pool, group);
  const interfaces = listIfAny(networkInterfaces(pool, groups));
  const existingPlacement = only(pool.placementGroup?.mode === "existing", pool.placementGroup?.name);
  const placementName = placement ? ref(placement, "name") : idExpression(existingPlacement);
  const template = resource(TEMPLATE, pool.name, {
    ...inPoolFile(pool),
    body: {
      region: design.cluster.region,
      name_prefix: namePrefix(design, pool),
      image_id: only(pool.amiType === "CUSTOM", idExpression(pool.customAmi?.id)),
      instance_type: only(hasTypeInTemplate(pool, prior), pool.machineType),
      key_name: key ? ref(key, "key_name") : idExpression(pool.ssh?.keyName),
      // EC2 refuses a template that has security groups both here and on an interface.
      vpc_security_group_ids: only(!interfaces, groups),
      user_data: userDataOf(design, pool),
      block_device_mappings: listIfAny(blockDevices(design, pool, prior)),
      network_interfaces: interfaces,
      placement: only(placementName, { group_name: placementName }),
      capacity_reservation_specification: reservation(pool),
      instance_market_options: only(isCapacityBlock(pool), { market_type: "capacity-block" }),
      metadata_options: {
        http_endpoint: "enabled",
        http_tokens: "required",
        http_put_response_hop_limit: pool.podsReachMetadata ? 2 : 1,
      },
      tag_specifications: tags && ["instance", "volume"].map((resource_type) => ({ resource_type, tags })),
    },
  });
  return { template, needs: present([key, placement, group, ...rules]) };
}
