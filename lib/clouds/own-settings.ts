/** The settings that belong to one cluster, so that no template passes them on. */
import { tableKey } from "../design/arguments";
import type { Path, PoolList } from "../design/path";
import type { CloudId } from "./registry";

/**
 * An `identity` names the cluster, its addresses, or a resource in its account. A `place` says where it runs or keeps its
 * state, which a template only suggests. A `version` is moved by upgrades, and `usage` describes what runs on it.
 */
export type OwnKind = "identity" | "place" | "version" | "usage";

type Table = Partial<Record<OwnKind, string>>;
type Tables = Partial<Record<PoolList | "cluster", Table>>;

const COMMON: Tables = {
  cluster: {
    identity: "name network.serviceRange",
    place: "cluster.region backend.type",
    version: "cluster.version cluster.nodeVersion",
    usage: "description",
  },
  pools: { place: "name", version: "version pinReason", usage: "size.expected" },
  karpenterPools: { place: "name" },
};

/** A table's column follows the table's path. */
const OF_CLOUD: Record<CloudId, Tables> = {
  gke: {
    cluster: {
      identity: `cluster.project cluster.controlPlaneRange cluster.nodeAccount.id cluster.nodeAccount.email
        network.hostProject network.name network.subnet network.nodeRange network.podRange network.podRangeName
        network.serviceRangeName backend.prefix`,
      place: "cluster.zone cluster.zones backend.bucket",
    },
    pools: { identity: "serviceAccount", place: "zones" },
  },
  aks: {
    cluster: {
      identity: `cluster.subscription cluster.resourceGroup.name cluster.privateDnsZone cluster.identity.id
        cluster.identity.principalId cluster.identity.keyVaultId cluster.insights.workspace cluster.dnsPrefix
        cluster.nodeResourceGroup network.name network.subnetId network.addressSpace network.nodeRange network.podRange
        network.podSubnetId network.podSubnetRange network.dnsAddress network.firewallAddress network.routeTableId
        backend.key`,
      place: "cluster.defaultPool backend.storageAccount backend.container",
    },
    karpenterPools: { identity: "nodeClass.subnetId" },
  },
  eks: {
    cluster: {
      identity: `cluster.account cluster.clusterRole.arn cluster.nodeRole.arn cluster.addons.role cluster.fargateRole
        cluster.encryption.keyArn cluster.karpenter.nodeRole network.subnetIds network.vpcId network.knownSubnets
        network.securityGroupIds network.nodeSecurityGroupIds network.vpcRange backend.key`,
      place: "network.zones backend.bucket backend.region",
      version: "cluster.addons.version cluster.karpenter.version cluster.karpenter.installedVersion",
    },
    pools: {
      identity: `subnetIds launchTemplate.id launchTemplate.version customAmi.bootstrap diskKey disks.snapshotId
        disks.extra.key disks.extra.snapshotId userData.variable securityGroups.ids ssh.keyName capacityReservation.id
        capacityReservation.groupArn placementGroup.name role`,
      place: "zones",
      version: "customAmi.id",
    },
    karpenterPools: {
      identity: `nodeClass.role nodeClass.instanceProfile nodeClass.subnetIds nodeClass.subnetTags
        nodeClass.securityGroupIds nodeClass.securityGroupTags nodeClass.volumes.kmsKeyId`,
      place: "zones",
    },
  },
};

/** By cloud, holder and dotted path: `eks pools launchTemplate.id`. */
export const OWN_SETTINGS = new Map(
  Object.entries(OF_CLOUD).flatMap(([cloud, tables]) =>
    [...Object.entries(COMMON), ...Object.entries(tables)].flatMap(([holder, table]) =>
      Object.entries(table).flatMap(([kind, paths]) =>
        paths.split(/\s+/).map((path) => [`${cloud} ${holder} ${path}`, kind as OwnKind] as const),
      ),
    ),
  ),
);

const IDENTIFYING_ARGUMENT =
  /(^|[._])(ids?|arns?|cidrs?|cidr_block|ranges?|range_names?|project|subnetwork|account|workload_pool|ec2_ssh_key|description)$/;

/** `path` is that of a field, a table's column or an argument. It starts at a pool of `list`, or else at the design. */
export function ownKind(cloud: string, list: PoolList | undefined, path: Path): OwnKind | undefined {
  if (path.at(-2) === "arguments")
    return IDENTIFYING_ARGUMENT.test(tableKey(String(path.at(-1)))) ? "identity" : undefined;
  return OWN_SETTINGS.get(`${cloud} ${list ?? "cluster"} ${path.join(".")}`);
}

/** Finds the ID of a resource in one account, on any of the clouds. */
export const RESOURCE_ID =
  /arn:aws[\w-]*:[\w-]*:[\w-]*:\d{12}:|\/subscriptions\/|\bprojects\/|\.gserviceaccount\.com|\b(subnet|sg|vpc|snap)-[\da-f]{8}/i;
