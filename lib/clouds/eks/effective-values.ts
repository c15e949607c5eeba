import { versionOf } from "../../design/design";
import { shortHash } from "../../design/hash";
import { isRef, literalId } from "../../design/ids";
import { memoize } from "../../design/memoize";
import { valueAt } from "../../design/path";
import { subrange } from "../../design/ranges";
import { parseSettings } from "../../design/settings-text";
import { present } from "../../terraform/resources";
import { POD_IDENTITY_AGENT } from "./addons";
import { isWindowsPool, ownKarpenter } from "./karpenter/settings";
import { explicitMaxPods } from "./kubelet";
import { machineNamed } from "./machines";
import { zonesIn } from "./regions";
import type { EksDesign, EksPool } from "./schema";
import { familyOf } from "./schema/node-scope";
import { hasNewVpc } from "./schema/scope";

/** The values that a design results in, after defaults are applied and hidden fields are ignored. */

export const MAX_ZONES = 3;

/** The zones of a new VPC. They are sorted, because a zone's position determines its subnet ranges. */
export const vpcZones = memoize(({ cluster, network }: EksDesign) =>
  network.zones.length > 0 ? network.zones.toSorted() : zonesIn(cluster.region).slice(0, MAX_ZONES),
);

export const privateRange = ({ network }: EksDesign, place: number) => subrange(network.vpcRange, 2, place);
export const publicRange = ({ network }: EksDesign, place: number) =>
  subrange(network.vpcRange, 4, 12 + place);

export function poolSubnetIds({ network }: EksDesign, { subnetIds }: EksPool) {
  return isRef(subnetIds) || subnetIds.length > 0 ? subnetIds : network.subnetIds;
}

export const nodeSecurityGroups = (design: EksDesign) =>
  hasNewVpc({ design }) ? [] : design.network.nodeSecurityGroupIds;

/** What the design knows of some existing subnets. */
export function knownSubnetsIn({ network }: EksDesign, ids: EksDesign["network"]["subnetIds"]) {
  return network.knownSubnets.filter(({ id }) => literalId(ids)?.includes(id));
}

const zonesOf = (subnets: { zone?: string }[]) =>
  [...new Set(present(subnets.map(({ zone }) => zone)))].sort();

export const clusterZones = (design: EksDesign) =>
  hasNewVpc({ design }) ? vpcZones(design) : zonesOf(knownSubnetsIn(design, design.network.subnetIds));

export function poolZones(design: EksDesign, pool: EksPool): string[] {
  if (!hasNewVpc({ design })) return zonesOf(knownSubnetsIn(design, poolSubnetIds(design, pool)));
  const zones = vpcZones(design);
  return pool.zones.length > 0 ? zones.filter((zone) => pool.zones.includes(zone)) : zones;
}

export const nodeCounts = ({ size }: EksPool) =>
  size.mode === "fixed" ? { min: size.count, max: size.count } : { min: size.min, max: size.max };

export function instanceTypes({ machineType, otherTypes }: EksPool): string[] {
  const types = [machineType].concat(otherTypes);
  return types.every((type, i) => types.indexOf(type) === i) ? types : [...new Set(types)];
}

export const isWindows = (pool: EksPool) => familyOf(pool) === "WINDOWS";

/** Whether the user data may set kubelet options that Slipway does not know. */
export const hasUnreadUserData = ({ launchTemplate: { mode }, userData, amiType, customAmi }: EksPool) =>
  mode === "existing" ||
  (mode === "new" &&
    ((userData?.mode ?? "generated") !== "generated" || (amiType === "CUSTOM" && !!customAmi?.bootstrap)));

export const isCapacityBlock = (pool: EksPool) =>
  pool.capacityReservation?.capacityBlock === true && pool.launchTemplate.mode === "new";

/** Returns undefined for a custom AMI, which determines the version itself. */
export const writtenVersion = (design: EksDesign, pool: EksPool) =>
  pool.amiType === "CUSTOM" ? undefined : versionOf(design, pool);

export const publicAccessRanges = ({ cluster }: EksDesign) =>
  cluster.publicEndpoint ? cluster.allowedRanges : [];
export const accessEntries = ({ cluster }: EksDesign) =>
  cluster.authentication === "CONFIG_MAP" ? [] : cluster.accessEntries;
export const podIdentities = ({ cluster }: EksDesign) => (cluster.podIdentity ? cluster.podIdentities : []);

export type Addon = EksDesign["cluster"]["addons"][number];

export const hasWindowsNodes = (design: EksDesign) =>
  design.pools.some(isWindows) || (design.karpenterPools ?? []).some(isWindowsPool);

/** The listed add-ons, and those that other settings require. */
export function addonsOf(design: EksDesign): Addon[] {
  const { cluster } = design;
  const byName = new Map<string, Addon>(cluster.addons.map((addon) => [addon.name, addon]));
  if ((cluster.podIdentity || ownKarpenter(design)) && !byName.has(POD_IDENTITY_AGENT))
    byName.set(POD_IDENTITY_AGENT, { name: POD_IDENTITY_AGENT });
  if (hasWindowsNodes(design) && !byName.has("vpc-cni")) byName.set("vpc-cni", { name: "vpc-cni" });
  return [...byName.values()];
}

/** The VPC resource controller gives addresses to Windows pods, and to pods that have security groups. */
export function needsResourceController(design: EksDesign): boolean {
  const configuration = design.cluster.addons.find(({ name }) => name === "vpc-cni")?.configuration;
  const podEni = configuration && valueAt(parseSettings(configuration), ["env", "ENABLE_POD_ENI"]);
  return podEni === "true" || hasWindowsNodes(design);
}

/** Whether add-on pods can be scheduled on this group. */
export const hostsAddons = (pool: EksPool) =>
  !isWindows(pool) &&
  nodeCounts(pool).min > 0 &&
  pool.taints.every(({ key, effect }) => key === "CriticalAddonsOnly" || effect === "PREFER_NO_SCHEDULE");

const MAX_AT_ONCE = 100;

export function updatedAtOnce(pool: EksPool): number {
  const { maxUnavailable } = pool.updates;
  return maxUnavailable.endsWith("%")
    ? Math.min(Math.ceil((nodeCounts(pool).max * parseInt(maxUnavailable)) / 100), MAX_AT_ONCE)
    : Number(maxUnavailable);
}

/** An update first grows the group by two nodes a zone or by the nodes updated at once, whichever is more. */
export function surgeOf(design: EksDesign, pool: EksPool): number {
  if (pool.updates.strategy === "MINIMAL") return 0;
  return Math.max(2 * (poolZones(design, pool).length || MAX_ZONES), updatedAtOnce(pool));
}

/** The provider allows 37 characters before the 26 that it adds. */
const LONGEST_STEM = 36;

/** What a group's name in EKS starts with. A long name is shortened, and a digest keeps it distinct. */
export const nameStem = (name: string) =>
  name.length > LONGEST_STEM ? `${name.slice(0, LONGEST_STEM - 7)}-${shortHash(name, 6)}` : name;

export const AUTO_MODE_POLICIES = {
  compute: "AmazonEKSComputePolicy",
  block_storage: "AmazonEKSBlockStoragePolicy",
  load_balancing: "AmazonEKSLoadBalancingPolicy",
  networking: "AmazonEKSNetworkingPolicy",
};

/** EKS gives a whole group the limit of its smallest instance type. */
export function defaultMaxPods(pool: EksPool): number | undefined {
  const limits = present(instanceTypes(pool).map(machineNamed)).map(({ vcpus, addressablePods }) =>
    Math.min(addressablePods, vcpus > 30 ? 250 : 110),
  );
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

export const maxPodsOf = (pool: EksPool) => explicitMaxPods(pool) ?? defaultMaxPods(pool);

/** Whether an import left the group's launch template where it is, and copied its settings into the group's fields. */
export const hasTemplateCopy = ({ adopted }: EksDesign, pool: EksPool | undefined) =>
  Boolean(adopted && pool?.launchTemplate.mode === "existing" && (pool.disks ?? pool.userData));

export const IMDS_TOKENS = "metadata_options.http_tokens";

/** The hop limit keeps pods away from IMDSv2 only. */
export const allowsImdsV1 = ({ launchTemplate: { mode, arguments: given } }: EksPool) =>
  mode === "new" &&
  given?.[IMDS_TOKENS] === "optional" &&
  given["metadata_options.http_endpoint"] !== "disabled";
