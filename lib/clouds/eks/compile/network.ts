import {
  idExpression,
  IN_NETWORK,
  map,
  only,
  ref,
  resource,
  type Body,
  type Expression,
  type Resource,
} from "../../../terraform/resources";
import { poolSubnetIds, poolZones, privateRange, publicRange, vpcZones } from "../effective-values";
import { DISCOVERY_TAG, launchesNodes } from "../karpenter/settings";
import { isZoneId } from "../regions";
import type { EksDesign, EksPool } from "../schema";
import { tagsOf } from "./child-resource";

export interface Network {
  vpc?: Resource;
  /** For the control plane and Fargate. */
  subnetIds: Expression;
  subnetsOf(pool: EksPool): Expression;
  resources: Resource[];
  /** The routes that a node needs in order to join. */
  prerequisites: Resource[];
}

const label = (kind: string, zone: string) => `${kind}_${zone.replaceAll("-", "_")}`;

export function compileNetwork(design: EksDesign): Network {
  const { network, cluster } = design;
  if (network.mode === "existing")
    return {
      subnetIds: idExpression(network.subnetIds),
      subnetsOf: (pool) => idExpression(poolSubnetIds(design, pool)),
      resources: [],
      prerequisites: [],
    };

  const resources: Resource[] = [];
  const add = (type: string, name: string, body: Body, rest?: Partial<Resource>) => {
    const made = resource(type, name, { body: { region: cluster.region, ...body }, ...IN_NETWORK, ...rest });
    resources.push(made);
    return made;
  };
  const named = (suffix: string, more = {}) => tagsOf(design, { Name: design.name + suffix, ...more });

  const vpc = add("aws_vpc", "this", {
    cidr_block: network.vpcRange,
    enable_dns_hostnames: true,
    tags: named(""),
  });
  const vpc_id = ref(vpc, "id");
  const gateway = add("aws_internet_gateway", "this", { vpc_id, tags: named("") });
  const table = (name: string, suffix: string, target?: Body) => {
    const made = add("aws_route_table", name, { vpc_id, tags: named(suffix) });
    if (target)
      add("aws_route", name, {
        route_table_id: ref(made, "id"),
        destination_cidr_block: "0.0.0.0/0",
        ...target,
      });
    return made;
  };
  // Without a NAT gateway, only a public subnet lets a node join.
  const discovered = only(launchesNodes(design), network.nat === "none" ? "public" : "private");
  const subnetTags = (kind: string, zone: string, role: string) => {
    const tags = named(`-${kind}-${zone}`, { [`kubernetes.io/role/${role}`]: "1" });
    if (!discovered) return tags;
    // The cluster's own tags can have the discovery tag too, and must not put it on the other subnets.
    const { [DISCOVERY_TAG]: _, ...others } = tags?.entries ?? {};
    return map(kind === discovered ? { ...others, [DISCOVERY_TAG]: design.name } : others);
  };
  const subnet = (kind: string, zone: string, routes: Resource, role: string, body: Body) => {
    const made = add("aws_subnet", label(kind, zone), {
      vpc_id,
      [isZoneId(zone) ? "availability_zone_id" : "availability_zone"]: zone,
      ...body,
      tags: subnetTags(kind, zone, role),
    });
    add("aws_route_table_association", made.name, {
      subnet_id: ref(made, "id"),
      route_table_id: ref(routes, "id"),
    });
    return made;
  };

  const publicRoutes = table("public", "-public", { gateway_id: ref(gateway, "id") });
  const hasPublicNodes = discovered === "public" || design.pools.some((pool) => pool.public);
  let nat: Resource | undefined;
  const zones = vpcZones(design).map((zone, place) => {
    const publicSubnet = subnet("public", zone, publicRoutes, "elb", {
      cidr_block: publicRange(design, place),
      map_public_ip_on_launch: only(hasPublicNodes, true),
    });
    if (network.nat === "perZone" || (network.nat === "single" && place === 0)) {
      const tags = named(`-${zone}`);
      const address = add("aws_eip", label("nat", zone), { domain: "vpc", tags });
      const body = { allocation_id: ref(address, "id"), subnet_id: ref(publicSubnet, "id"), tags };
      nat = add("aws_nat_gateway", address.name, body, { dependsOn: [gateway.address] });
    }
    const routes = table(
      label("private", zone),
      `-private-${zone}`,
      nat && { nat_gateway_id: ref(nat, "id") },
    );
    return {
      zone,
      publicSubnet,
      privateSubnet: subnet("private", zone, routes, "internal-elb", {
        cidr_block: privateRange(design, place),
      }),
    };
  });

  const privateIds = zones.map(({ privateSubnet }) => ref(privateSubnet, "id"));
  const publicIds = zones.map(({ publicSubnet }) => ref(publicSubnet, "id"));
  return {
    vpc,
    subnetIds: privateIds,
    subnetsOf(pool) {
      const ids = pool.public ? publicIds : privateIds;
      const own = poolZones(design, pool);
      return own.length === zones.length ? ids : ids.filter((_, i) => own.includes(zones[i]?.zone ?? ""));
    },
    resources,
    prerequisites: resources.filter(
      ({ type }) => type === "aws_route" || type === "aws_route_table_association",
    ),
  };
}
