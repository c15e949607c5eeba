import type { Option } from "../../design/fields";
import type { Edit } from "../../design/path";
import type { FieldScope } from "./schema/scope";

/** Zones are given by ID, because a name such as us-east-1e means a different zone in each account. */
type Region = [place: string, zonePrefix: string, zoneNumbers?: string];

const REGIONS: Record<string, Region> = {
  "af-south-1": ["Cape Town", "afs1"],
  "ap-east-1": ["Hong Kong", "ape1"],
  "ap-northeast-1": ["Tokyo", "apne1", "124"],
  "ap-northeast-2": ["Seoul", "apne2", "1234"],
  "ap-northeast-3": ["Osaka", "apne3"],
  "ap-south-1": ["Mumbai", "aps1"],
  "ap-south-2": ["Hyderabad", "aps2"],
  "ap-southeast-1": ["Singapore", "apse1"],
  "ap-southeast-2": ["Sydney", "apse2"],
  "ap-southeast-3": ["Jakarta", "apse3"],
  "ap-southeast-4": ["Melbourne", "apse4"],
  "ap-southeast-5": ["Malaysia", "apse5"],
  "ap-southeast-7": ["Thailand", "apse7"],
  "ca-central-1": ["Montreal", "cac1", "124"],
  "ca-west-1": ["Calgary", "caw1"],
  "eu-central-1": ["Frankfurt", "euc1"],
  "eu-central-2": ["Zurich", "euc2"],
  "eu-north-1": ["Stockholm", "eun1"],
  "eu-south-1": ["Milan", "eus1"],
  "eu-south-2": ["Spain", "eus2"],
  "eu-west-1": ["Ireland", "euw1"],
  "eu-west-2": ["London", "euw2"],
  "eu-west-3": ["Paris", "euw3"],
  "il-central-1": ["Tel Aviv", "ilc1"],
  "me-central-1": ["UAE", "mec1"],
  "me-south-1": ["Bahrain", "mes1"],
  "mx-central-1": ["Mexico", "mxc1"],
  "sa-east-1": ["São Paulo", "sae1"],
  "us-east-1": ["N. Virginia", "use1", "12456"],
  "us-east-2": ["Ohio", "use2"],
  "us-west-1": ["N. California", "usw1", "13"],
  "us-west-2": ["Oregon", "usw2", "1234"],
};

export const NO_CONTROL_PLANE = ["use1-az3", "usw1-az2", "cac1-az3"];

export const isKnownRegion = (region: string) => Object.hasOwn(REGIONS, region);
export const zonePrefix = (region: string) => (isKnownRegion(region) ? REGIONS[region]?.[1] : undefined);
export const isZoneId = (zone: string) => /-az\d+$/.test(zone);

/** The zones that support a control plane. For an unknown region, it returns zone names instead of IDs. */
export function zonesIn(region: string): string[] {
  const prefix = zonePrefix(region);
  if (!prefix) return [..."abc"].map((letter) => region + letter);
  return [...(REGIONS[region]?.[2] ?? "123")].map((number) => `${prefix}-az${number}`);
}

export const partitionOf = (region: string) =>
  region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-us-gov" : "aws";

export const regionOptions = (): Option[] =>
  Object.entries(REGIONS).map(([value, [hint]]) => ({ value, hint }));
export const zoneOptions = (region: string): Option[] => zonesIn(region).map((value) => ({ value }));

type WithZones = FieldScope["design"] & { karpenterPools?: { name: string; zones: string[] }[] };

/** The edits that replace each zone in the design with the zone at the same position in another region. */
export function moveToRegion(
  { cluster, network, pools, karpenterPools = [] }: WithZones,
  region: string,
): Edit[] {
  if (region === cluster.region) return [];
  const from = network.zones.length > 0 ? network.zones : zonesIn(cluster.region);
  const to = zonesIn(region);
  const lists = [
    { path: ["network", "zones"], zones: network.zones },
    ...pools.map(({ name, zones }) => ({ path: ["pools", name, "zones"], zones })),
    ...karpenterPools.map(({ name, zones }) => ({ path: ["karpenterPools", name, "zones"], zones })),
  ];
  return lists.map(({ path, zones }) => ({
    path,
    value: [...new Set(zones.map((zone) => to[from.indexOf(zone)] ?? to[0]))],
  }));
}
