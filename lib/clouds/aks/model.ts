import { isAssumed, knownRange } from "../../design/assumed";
import { idText } from "../../design/ids";
import { plural } from "../../design/words";
import type { ClusterModel, PoolModel } from "../../engine/model";
import { only, present } from "../../terraform/resources";
import { assumedBadges, facts, poolSize, UNKNOWN_FACT, withoutPlaceholders } from "../facts";
import {
  authorizedRanges,
  isSystem,
  isWindows,
  labelsOf,
  networkName,
  nodeCounts,
  nodeRange,
  surgeOf,
  taintsOf,
  writtenVersion,
} from "./effective-values";
import { karpenterPoolModels } from "./karpenter/pools";
import { unseenNodePools } from "./karpenter/unseen-nodes";
import { isArm, machineNamed } from "./machines";
import { zonesIn } from "./regions";
import type { AksDesign, AksPool } from "./schema";
import { hasPodRange, hasPodSubnet } from "./schema/scope";

const NETWORKS = {
  new: "New virtual network",
  existing: "Existing virtual network",
  managed: "Managed by AKS",
};
const PLUGINS = { overlay: "Azure CNI Overlay", flat: "Azure CNI (flat)", kubenet: "kubenet" };
const OUTBOUND = {
  loadBalancer: "Load balancer",
  natGateway: "NAT gateway",
  userDefinedRouting: "User-defined routing",
};

const zoneNames = ({ cluster }: AksDesign, zones: string[]) =>
  zones.map((zone) => `${cluster.region}-${zone}`);

function poolModel(design: AksDesign, pool: AksPool): PoolModel {
  const version = writtenVersion(design, pool);
  const nodes = nodeCounts(pool);
  const hasAnyZone =
    pool.zones.length === 0 &&
    zonesIn(design.cluster.region).length > 0 &&
    !isAssumed(design, ["zones"], pool);
  return {
    name: pool.name,
    machine: pool.machineType,
    zones: zoneNames(design, pool.zones),
    ...poolSize(pool, nodes),
    surge: surgeOf(pool, nodes.max),
    version,
    pinned: version !== undefined && pool.version !== undefined,
    spot: pool.spot,
    accelerator: machineNamed(pool.machineType)?.accelerator,
    labels: labelsOf(pool),
    taints: taintsOf(pool),
    badges: present([
      ...assumedBadges(design, pool),
      pool.name === design.cluster.defaultPool ? "Default pool" : only(isSystem(design, pool), "System"),
      only(isWindows(pool), "Windows"),
      only(isArm(pool.machineType), "Arm"),
      only(hasAnyZone, "No zones"),
    ]),
  };
}

function networkTitle(design: AksDesign): string {
  const { mode, subnetId = "" } = design.network;
  if (mode !== "existing") return mode === "new" ? networkName(design) : "aks-vnet";
  return /virtualNetworks\/([^/]+)/i.exec(idText(subnetId))?.[1] ?? (idText(subnetId) || "Network");
}

const FACT_SOURCES = {
  title: ["network.subnetId"],
  kind: ["cluster.tier"],
  "Outbound type": ["network.outbound"],
  "Upgrade channel": ["cluster.upgradeChannel"],
  "API server": ["cluster.privateCluster", "cluster.authorizedRanges"],
  "Data plane": ["network.dataPlane"],
  "Network policy": ["network.policy"],
};

export function clusterModel(design: AksDesign): ClusterModel {
  const { cluster, network } = design;
  const pools = design.pools.map((pool) => poolModel(design, pool));
  const zones = zoneNames(design, zonesIn(cluster.region));
  const { length: ranges } = authorizedRanges(design);
  return withoutPlaceholders(design, FACT_SOURCES, {
    region: cluster.region,
    network: {
      title: networkTitle(design),
      kind: NETWORKS[network.mode],
      facts: facts({
        "Node subnet": isAssumed(design, ["network", "nodeRange"]) ? UNKNOWN_FACT : nodeRange(design),
        "Pod CIDR": hasPodRange({ design })
          ? (knownRange(design, "podRange") ?? UNKNOWN_FACT)
          : only(hasPodSubnet({ design }), knownRange(design, "podSubnetRange") ?? UNKNOWN_FACT),
        "Service CIDR": knownRange(design, "serviceRange") ?? UNKNOWN_FACT,
        Plugin: isAssumed(design, ["network", "plugin"]) ? UNKNOWN_FACT : PLUGINS[network.plugin],
        "Outbound type": OUTBOUND[network.outbound],
      }),
    },
    controlPlane: {
      kind: `${cluster.tier} tier`,
      version: cluster.version,
      zones,
      facts: facts({
        "Upgrade channel": cluster.upgradeChannel,
        "API server": cluster.privateCluster
          ? "Private"
          : ranges > 0
            ? `Public, ${plural(ranges, "IP range")}`
            : "Public",
        "Data plane": network.dataPlane,
        "Network policy": network.policy,
      }),
    },
    zones: [...new Set([...zones, ...pools.flatMap((pool) => pool.zones)])].sort(),
    pools,
    ...(design.karpenterPools && { karpenterPools: karpenterPoolModels(design) }),
    unseenNodePools: unseenNodePools(design),
    managedNodes: only(
      unseenNodePools(design),
      "Node auto-provisioning creates nodes that the design does not describe.",
    ),
    takesPools: true,
  });
}
