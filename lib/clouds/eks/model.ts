import { isAssumed, knownRange } from "../../design/assumed";
import { isRef, literalId } from "../../design/ids";
import { listOf, plural } from "../../design/words";
import type { ClusterModel, PoolModel } from "../../engine/model";
import { only, present } from "../../terraform/resources";
import { assumedBadges, facts, poolSize, UNKNOWN_FACT, withoutPlaceholders } from "../facts";
import { efaInterfaces } from "./efa";
import {
  addonsOf,
  clusterZones,
  instanceTypes,
  isCapacityBlock,
  isWindows,
  nodeCounts,
  poolZones,
  publicAccessRanges,
  surgeOf,
  writtenVersion,
} from "./effective-values";
import { karpenterPoolModels } from "./karpenter/pools";
import { unseenNodePools, unseenManagers } from "./karpenter/unseen-nodes";
import { isArm, machineNamed } from "./machines";
import type { EksDesign, EksPool } from "./schema";
import { familyOf } from "./schema/node-scope";
import { hasNewVpc } from "./schema/scope";

const NAT = { single: "One gateway", perZone: "One gateway per zone", none: "None" };

function poolModel(design: EksDesign, pool: EksPool): PoolModel {
  const version = writtenVersion(design, pool);
  const otherTypes = instanceTypes(pool).length - 1;
  return {
    name: pool.name,
    machine: pool.machineType,
    zones: poolZones(design, pool),
    ...poolSize(pool, nodeCounts(pool)),
    surge: surgeOf(design, pool),
    version,
    ...(pool.amiType === "CUSTOM" && { versionFromImage: true }),
    pinned: version !== undefined && pool.version !== undefined,
    spot: pool.spot,
    accelerator: machineNamed(pool.machineType)?.accelerator,
    labels: pool.labels,
    taints: pool.taints,
    badges: present([
      ...assumedBadges(design, pool),
      only(otherTypes > 0, `+${plural(otherTypes, "instance type")}`),
      only(isArm(pool.machineType), "Arm"),
      only(isWindows(pool), "Windows"),
      only(familyOf(pool) === "BOTTLEROCKET", "Bottlerocket"),
      only(pool.amiType === "CUSTOM", "Custom AMI"),
      only(efaInterfaces(pool).length > 0, "EFA"),
      only(isCapacityBlock(pool), "Capacity Block"),
      only(pool.public && hasNewVpc({ design }), "Public subnets"),
    ]),
  };
}

function endpointText(design: EksDesign): string {
  const { publicEndpoint, privateEndpoint } = design.cluster;
  const { length } = publicAccessRanges(design);
  const kinds = present([
    only(privateEndpoint, "private"),
    only(publicEndpoint, length > 0 ? `public (${plural(length, "CIDR range")})` : "public"),
  ]);
  return listOf(kinds) || "none";
}

const FACT_SOURCES = {
  title: ["network.subnetIds"],
  Endpoint: ["cluster.publicEndpoint", "cluster.privateEndpoint", "cluster.allowedRanges"],
  "Add-ons": ["cluster.addons"],
};

export function clusterModel(design: EksDesign): ClusterModel {
  const { cluster, network } = design;
  const isNew = hasNewVpc({ design });
  const pools = design.pools.map((pool) => poolModel(design, pool));
  const namespaces = [...new Set(cluster.fargateProfiles.flatMap((profile) => profile.namespaces))];
  const subnets = isRef(network.subnetIds)
    ? network.subnetIds.ref
    : plural(literalId(network.subnetIds)?.length ?? 0, "subnet");
  return withoutPlaceholders(design, FACT_SOURCES, {
    region: cluster.region,
    network: {
      title: isNew ? design.name : subnets,
      kind: isNew ? "New VPC" : "Existing VPC",
      facts: facts({
        VPC: only(isNew, network.vpcRange),
        "Service CIDR": knownRange(design, "serviceRange") ?? UNKNOWN_FACT,
        NAT: only(isNew, NAT[network.nat]),
      }),
    },
    controlPlane: {
      kind: isAssumed(design, ["cluster", "supportPolicy"])
        ? "Upgrade policy unknown"
        : cluster.supportPolicy === "EXTENDED"
          ? "Extended support enabled"
          : "Standard support only",
      version: cluster.version,
      zones: clusterZones(design),
      facts: facts({ Endpoint: endpointText(design), "Add-ons": String(addonsOf(design).length) }),
    },
    zones: [...new Set([...clusterZones(design), ...pools.flatMap(({ zones }) => zones)])].sort(),
    pools,
    ...(design.karpenterPools && { karpenterPools: karpenterPoolModels(design) }),
    unseenNodePools: unseenNodePools(design),
    managedNodes:
      present([
        only(namespaces.length > 0, `Fargate runs matching pods in these namespaces: ${listOf(namespaces)}.`),
        ...unseenManagers(design).map(
          (manager) => `${manager} creates nodes that the design does not describe.`,
        ),
      ]).join(" ") || undefined,
    takesPools: true,
  });
}
