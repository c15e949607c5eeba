import { overlaps, rangeProblem } from "../../../design/ranges";
import { plural } from "../../../design/words";
import type { JsonObject } from "../../../engine/import/importer";
import { objectAt, textAt, textsAt } from "../../../engine/import/json-access";
import { UNKNOWN_SUBNET } from "../checks/unconfirmed-groups";
import { SUBNET, type ImportContext } from "./context";
import { readNodeSecurityGroups } from "./security-groups";

/** EKS picks one of two service ranges, clear of the VPC. */
export const likelyServiceRange = (vpcRanges: string[]) =>
  vpcRanges.length > 0 && !vpcRanges.some((range) => !rangeProblem(range) && overlaps(range, "10.0.0.0/8"))
    ? "10.100.0.0/16"
    : "172.20.0.0/16";

export function readNetwork(cluster: JsonObject, groups: JsonObject[], context: ImportContext) {
  const { all, notes } = context;
  const vpc = objectAt(cluster, "vpc_config");
  const { assume } = notes.about("Network");
  const used = [...new Set([vpc, ...groups].flatMap((own) => textsAt(own, "subnet_ids")))].sort();
  const subnets = new Map(all.flatMap(({ type, values }) => (type === SUBNET ? [[values.id, values]] : [])));
  const knownSubnets = used.flatMap((id) => {
    const subnet = subnets.get(id);
    const zone = textAt(subnet, "availability_zone_id") ?? textAt(subnet, "availability_zone");
    return subnet ? { id, zone, range: textAt(subnet, "cidr_block") } : [];
  });
  const unknown = used.filter((id) => !subnets.has(id) && id !== UNKNOWN_SUBNET);
  if (unknown.length > 0)
    assume(
      "Subnets",
      `The file does not include the zone and CIDR range of ${plural(unknown.length, "subnet")}, so Slipway cannot check ${unknown.length === 1 ? "it" : "them"}. Add the output of: aws ec2 describe-subnets --subnet-ids ${unknown.join(" ")}`,
    );
  const config = objectAt(cluster, "kubernetes_network_config");
  const given = textAt(config, "service_ipv4_cidr");
  const serviceRange = given ?? likelyServiceRange(knownSubnets.flatMap(({ range }) => range ?? []));
  if (!given)
    assume(
      "Service CIDR range",
      `No IPv4 range is written to Terraform, because ${config.ip_family === "ipv6" ? "Services have IPv6 addresses" : "the file does not give the range"}.`,
      "network.serviceRange",
    );
  return {
    mode: "existing",
    subnetIds: textsAt(vpc, "subnet_ids").toSorted(),
    vpcId: textAt(vpc, "vpc_id"),
    knownSubnets,
    securityGroupIds: textsAt(vpc, "security_group_ids").toSorted(),
    nodeSecurityGroupIds: readNodeSecurityGroups(cluster, groups, context),
    serviceRange,
  };
}
