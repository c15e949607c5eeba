import { rangeProblem } from "../../../../design/ranges";
import { listOf } from "../../../../design/words";
import { asText, textAt } from "../../../../engine/import/json-access";
import { listIfAny, only, present } from "../../../../terraform/resources";
import { MAX_ZONES } from "../../effective-values";
import { likelyServiceRange } from "../network";
import type { Assume, ConfigNode } from "./config-node";
import { eksctlDefault } from "./reasons";

export interface Subnet {
  /** The subnet's key in the file: its zone, or a name that the user chose. */
  key: string;
  id: string;
  zone: string | undefined;
  range: string | undefined;
  isPublic: boolean;
}

function subnetsIn(vpc: ConfigNode, region: string): Subnet[] {
  return ["private", "public"].flatMap((kind) =>
    vpc.items("subnets", kind).flatMap((subnet) => {
      const [key, id] = [asText(subnet.path.at(-1)), subnet.at("id").text()];
      if (!id) return [];
      const zone = subnet.at("az").text() ?? only(key.startsWith(region), key);
      return { key, id, zone, range: subnet.at("cidr").text(), isPublic: kind === "public" };
    }),
  );
}

function existing(config: ConfigNode, subnets: Subnet[], assume: Assume) {
  const vpc = config.at("vpc");
  const closed = subnets.filter(({ isPublic }) => !isPublic);
  const onlyClosed = config.items("fargateProfiles").length > 0 && closed.length < subnets.length;
  const given = vpc.at("controlPlaneSubnetIDs").texts();
  if (onlyClosed && given.length === 0)
    assume(
      "Subnets",
      closed,
      "The cluster uses only the private subnets, because Fargate profiles use the cluster's subnets and cannot use public subnets.",
    );
  vpc
    .at("cidr")
    .leave(
      "The VPC already exists, so its CIDR range is not needed. Slipway checks the CIDR ranges of its subnets instead.",
    );
  return {
    mode: "existing",
    vpcId: vpc.at("id").text(),
    subnetIds: given.length > 0 ? given : (onlyClosed ? closed : subnets).map(({ id }) => id),
    knownSubnets: subnets.map(({ id, zone, range, isPublic }) => ({
      id,
      zone,
      range,
      wayOut: only(isPublic, "public"),
    })),
    securityGroupIds: [
      ...vpc.at("controlPlaneSecurityGroupIDs").texts(),
      vpc.at("securityGroup").text() ?? [],
    ].flat(),
  };
}

/** The node groups' zones come first, because each of them needs a subnet. */
function zonesOf(config: ConfigNode, region: string, assume: Assume): string[] {
  const listed = config.at("availabilityZones");
  const ofGroups = config
    .items("managedNodeGroups")
    .flatMap((group) => group.at("availabilityZones").texts());
  const zones = [...new Set([...ofGroups, ...listed.texts()])].slice(0, MAX_ZONES);
  for (const zone of listed.items())
    if (!zones.includes(asText(zone.value)))
      zone.leave(`Slipway creates a new VPC in at most ${MAX_ZONES} Availability Zones.`);
  if (listed.items().length > 0) return zones;
  if (zones.length === 0)
    return assume(
      "Availability Zones",
      [],
      "Slipway uses the first three zones in the region. eksctl would choose zones at random.",
    );
  const enough = [...new Set([...zones, `${region}a`, `${region}c`])].slice(0, Math.max(zones.length, 2));
  return assume(
    "Availability Zones",
    enough,
    `Slipway uses ${listOf(enough)}, to cover the zones that the node groups list.`,
  );
}

function fresh(config: ConfigNode, region: string, assume: Assume) {
  const vpc = config.at("vpc");
  vpc
    .at("subnets")
    .leave(
      "These subnets have no IDs, so they are not imported. Slipway divides the VPC's CIDR range into subnets itself.",
    );
  vpc.at("id").leave("The file gives no subnet IDs, so the exported Terraform creates a new VPC.");
  return {
    mode: "new",
    zones: zonesOf(config, region, assume),
    vpcRange:
      vpc.at("cidr").text() ?? assume("VPC CIDR range", "192.168.0.0/16", eksctlDefault("192.168.0.0/16")),
    nat:
      vpc.at("nat", "gateway").choice({ Single: "single", HighlyAvailable: "perZone", Disable: "none" }) ??
      assume("NAT gateways", "single", eksctlDefault("one NAT gateway")),
  };
}

export function draftNetwork(config: ConfigNode, region: string, assume: Assume) {
  const subnets = subnetsIn(config.at("vpc"), region);
  const own = subnets.length > 0 ? existing(config, subnets, assume) : fresh(config, region, assume);
  const ranges = "vpcRange" in own ? [own.vpcRange] : subnets.flatMap(({ range }) => range ?? []);
  const likely = likelyServiceRange(ranges.filter((range) => !rangeProblem(range)));
  const kubernetes = config.at("kubernetesNetworkConfig");
  kubernetes.at("ipFamily").choice({ IPv4: true });
  const serviceRange =
    kubernetes.at("serviceIPv4CIDR").text() ??
    assume(
      "Service CIDR range",
      likely,
      `The file does not set the service CIDR range, so Slipway uses ${likely}, one of the two default ranges of EKS.`,
    );
  return {
    network: { ...own, serviceRange },
    subnets,
    vpcRanges: listIfAny(present([textAt(config.value, "vpc.cidr")])) ?? ranges,
  };
}
