import { each, nulls, twoNames, values, type ResourceSpec } from "../spec";

const inlineRule = (description: string) => [
  {
    ...nulls(["ipv6_cidr_blocks", "prefix_list_ids", "security_groups", "self"]),
    description,
    protocol: "tcp",
    from_port: 22,
    to_port: 22,
    cidr_blocks: ["10.8.0.0/20"],
  },
];

const rule: ResourceSpec = {
  base: { from_port: 22, to_port: 22 },
  oneOf: [["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"]],
  hints: {
    ip_protocol: values("tcp", "udp"),
    cidr_ipv4: values("10.8.0.0/20", "10.9.0.0/20"),
    cidr_ipv6: values("2001:db8:1::/64", "2001:db8:2::/64"),
  },
};

/** The resources that a node group's SSH access, EFA and placement add. */
export const nodeResources: Record<string, ResourceSpec> = {
  aws_key_pair: { hints: { public_key: twoNames((name) => `ssh-ed25519 AAAA${name}`) } },
  aws_placement_group: {
    hints: {
      strategy: values("cluster", "partition", "spread"),
      partition_count: { with: { strategy: "partition" } },
      spread_level: { with: { strategy: "spread" } },
    },
  },
  aws_security_group: { hints: each(["ingress", "egress"], twoNames(inlineRule)) },
  aws_vpc_security_group_ingress_rule: rule,
  aws_vpc_security_group_egress_rule: rule,
};
