import { versionOf } from "../../design/design";
import { shortHash } from "../../design/hash";
import { taintText, type Taint } from "../../design/taints";
import { addressAt } from "../../design/ranges";
import { shortVersion } from "../../kubernetes/versions";
import type { AksDesign, AksPool } from "./schema";
import { hasPodSubnet, ownsVersion } from "./schema/scope";

/** The values that a design results in, after defaults are applied and hidden fields are ignored. */

/** Falls back to the first pool if `defaultPool` names no pool, which a check reports as an error. */
export const defaultPoolOf = ({ cluster, pools }: AksDesign): AksPool | undefined =>
  pools.find(({ name }) => name === cluster.defaultPool) ?? pools[0];

export const isWindows = (pool: AksPool) => pool.os.startsWith("Windows");
export const isSystem = ({ cluster }: AksDesign, pool: AksPool) =>
  pool.mode === "System" || pool.name === cluster.defaultPool;

export const nodeCounts = ({ size }: AksPool) =>
  size.mode === "fixed" ? { min: size.count, max: size.count } : { min: size.min, max: size.max };

/** The nodes that an upgrade adds to a pool of this size. Azure rounds a share up, and at most doubles the pool. */
export function surgeOf({ spot, upgrades: { maxSurge } }: AksPool, nodes: number): number {
  if (spot) return 0;
  const asked = maxSurge.endsWith("%") ? Math.ceil((nodes * parseInt(maxSurge)) / 100) : Number(maxSurge);
  return Math.min(asked, nodes);
}

/** On a flat network a node reserves an address for each pod that it may run, so the default is low. */
export const maxPodsOf = (design: AksDesign, pool: AksPool) =>
  pool.maxPods ?? (design.network.plugin === "flat" && !hasPodSubnet({ design }) ? 30 : 110);

/** If Azure upgrades patches, only the minor is written, so that Terraform does not revert them. */
export const asWritten = ({ cluster }: AksDesign, version: string) =>
  ["none", "node-image"].includes(cluster.upgradeChannel) ? version : shortVersion(version);

/** Returns undefined if Azure upgrades the pool itself. */
export const writtenVersion = (design: AksDesign, pool: AksPool) =>
  ownsVersion({ design }) ? asWritten(design, versionOf(design, pool)) : undefined;

export const SPOT_KEY = "kubernetes.azure.com/scalesetpriority";
const SPOT_TAINT: Taint = { key: SPOT_KEY, value: "spot", effect: "NO_SCHEDULE" };
export const CRITICAL_ONLY: Taint = { key: "CriticalAddonsOnly", value: "true", effect: "NO_SCHEDULE" };

export const isCriticalOnly = (taint: Taint) => taintText(taint) === taintText(CRITICAL_ONLY);

/** Includes the taint that Azure adds to a spot pool, which would otherwise show as a change in every plan. */
export function taintsOf({ spot, taints }: AksPool): Taint[] {
  const all = spot ? taints.concat(SPOT_TAINT) : taints;
  return all.length > 1 ? [...new Map(all.map((taint) => [taintText(taint), taint])).values()] : all;
}

export const labelsOf = ({ spot, labels }: AksPool) => (spot ? { ...labels, [SPOT_KEY]: "spot" } : labels);

export const poolNameLength = (pool: AksPool) => (isWindows(pool) ? 6 : 12);

/** The value of temporary_name_for_rotation. It differs from every pool name in the design. */
export function rotationName(pool: AksPool, taken: ReadonlySet<string>): string {
  const most = poolNameLength(pool);
  let name = `${pool.name}tmp`;
  for (let salt = 0; name.length > most || taken.has(name); salt++)
    name = pool.name.slice(0, most - 5) + shortHash(`${pool.name} ${salt}`, 5);
  return name;
}

export const groupName = ({ name, cluster }: AksDesign) => cluster.resourceGroup.name ?? `rg-${name}`;
export const networkName = ({ name, network }: AksDesign) => network.name ?? `vnet-${name}`.slice(0, 64);

/** The cluster's name with only letters, digits and hyphens, for resources that allow nothing else. */
export const plainName = ({ name }: AksDesign, most: number) =>
  name.replaceAll("_", "-").slice(0, most).replace(/-+$/, "");

export const dnsPrefix = (design: AksDesign) => design.cluster.dnsPrefix ?? plainName(design, 54);
export const dnsAddress = ({ network }: AksDesign) =>
  network.dnsAddress ?? addressAt(network.serviceRange, 10);

export const MANAGED_NODE_RANGE = "10.224.0.0/16";
export const nodeRange = ({ network }: AksDesign) =>
  network.mode === "managed" ? MANAGED_NODE_RANGE : network.nodeRange;

/** Among the authorized ranges, this stands for the cluster's own outbound address, and AKS takes it only alone. */
export const OWN_ADDRESS_ONLY = "0.0.0.0/32";

export const authorizedRanges = ({ cluster }: AksDesign) =>
  cluster.privateCluster ? [] : cluster.authorizedRanges;

/** The private DNS zone, when it is the user's own. */
export function ownDnsZone({ cluster: { privateCluster, privateDnsZone } }: AksDesign) {
  return privateCluster && privateDnsZone !== "None" && privateDnsZone !== "System"
    ? privateDnsZone
    : undefined;
}

/** From v5 on, a size has no cache disk, so an ephemeral OS disk takes its space from the local disk. */
export const osDiskOnLocalGib = ({ machineType, diskType, diskSizeGb }: AksPool) =>
  diskType === "Ephemeral" && /_v[5-9]$/.test(machineType) ? diskSizeGb : 0;
