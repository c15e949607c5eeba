import { expect, it } from "vitest";
import { configured, refersTo } from "../../../../test/support/plan-configuration";
import {
  AFTER_APPLY,
  shownPlan,
  shownResource,
  unchangedResource,
} from "../../../../test/support/shown-plan";
import { reviewClusterPlan } from "../review-cluster-plan";
import { splitPlan } from "../split-plan";

const deleted = (address, before) => shownResource(address, { before });
const keyArn = (id) => `arn:aws:kms:eu-west-1:111122223333:key/${id}`;
const eks = (name, rest) => unchangedResource(`aws_eks_cluster.${name}`, { name, ...rest });
const group = (name, rest) =>
  unchangedResource(`aws_eks_node_group.${name}`, { cluster_name: "a", node_group_name: name, ...rest });
const encrypted = { encryption_config: [{ provider: [{ key_arn: keyArn("own") }] }] };

const sourceOf = ({ changes }, address) => changes.find((change) => change.address === address)?.source;
const levelsOf = async (cluster) =>
  (await reviewClusterPlan(cluster, { today: "2026-12-31" })).impacts.map(({ level }) => level);

it("loses every cluster whose own key is deleted, and no other", async () => {
  const keys = ["own", "other"].map((id) => deleted(`aws_kms_key.${id}`, { id, arn: keyArn(id) }));
  const split = await splitPlan(shownPlan([eks("a", encrypted), eks("b", encrypted), eks("c"), ...keys]));
  expect(await Promise.all(split.clusters.map(levelsOf))).toEqual([["cluster-lost"], ["cluster-lost"], []]);
  expect(split.notJudged).toEqual(["aws_kms_key.other"]);
  expect(split.counts).toEqual({ add: 0, change: 0, destroy: 2 });
});

it("gives a launch template and its disk key to the groups that use it", async () => {
  const disks = [{ ebs: [{ kms_key_id: "disk" }] }];
  const { clusters } = await splitPlan(
    shownPlan([
      eks("a"),
      group("x", { launch_template: [{ id: "lt-1" }] }),
      group("y", { launch_template: [{ name: "nodes" }] }),
      group("z"),
      unchangedResource("aws_launch_template.t", { id: "lt-1", name: "nodes", block_device_mappings: disks }),
      deleted("aws_kms_key.disk", { arn: keyArn("disk") }),
    ]),
  );
  expect(sourceOf(clusters[0], "aws_launch_template.t")).toEqual({ part: "pool", pools: ["x", "y"] });
  expect(await levelsOf(clusters[0])).toEqual(["unknown", "unknown"]);
});

it("follows a role and a subnet that are outside the plan", async () => {
  const { clusters, notJudged } = await splitPlan(
    shownPlan([
      group("x", { node_role_arn: "arn:aws:iam::111122223333:role/eks/nodes", subnet_ids: ["subnet-1"] }),
      ...["nodes", "ci"].map((role) => deleted(`aws_iam_role_policy_attachment.${role}`, { role })),
      unchangedResource("aws_route_table_association.a", { subnet_id: "subnet-1", route_table_id: "rtb-1" }),
      unchangedResource("aws_route.out", { route_table_id: "rtb-1", nat_gateway_id: "nat-1" }),
      ...["1", "2"].map((n) => deleted(`aws_nat_gateway.n${n}`, { id: `nat-${n}` })),
      shownResource("data.aws_subnet.late", { actions: ["read"], after: { id: AFTER_APPLY } }),
    ]),
  );
  expect(sourceOf(clusters[0], "aws_iam_role_policy_attachment.nodes")).toEqual({ part: "pool", pool: "x" });
  expect(sourceOf(clusters[0], "aws_nat_gateway.n1")).toEqual({ part: "network" });
  expect(notJudged).toEqual(["aws_iam_role_policy_attachment.ci", "aws_nat_gateway.n2"]);
});

const created = (address, after) => shownResource(address, { after });
const rule = (security_group_id, port, type = "ingress") =>
  deleted("aws_security_group_rule.r", { security_group_id, type, from_port: port, to_port: port });
const route = (cidr) => created("aws_route.r", { route_table_id: "rtb-1", destination_cidr_block: cidr });
const association = (subnet_id) =>
  created("aws_route_table_association.new", { subnet_id, route_table_id: "rtb-1" });
const policy = (Effect) =>
  created("aws_iam_role_policy.p", { role: "nodes", policy: JSON.stringify({ Statement: [{ Effect }] }) });

it.each([
  ["a new policy that allows", policy("Allow"), ["none"]],
  ["a new policy that denies", policy("Deny"), ["unknown"]],
  ["a deleted rule of the nodes' security group", rule("sg-nodes", 10250), ["unknown"]],
  ["a deleted rule of the control plane's", rule("sg-api", 443), ["unknown"]],
  ["a deleted rule of the group that EKS creates", rule("sg-eks", 443), ["unknown"]],
  ["a deleted rule of another group", rule("sg-db", 5432), []],
  ["a deleted rule for SSH to the nodes", rule("sg-nodes", 22), ["none"]],
  ["a deleted rule for SSH from the nodes", rule("sg-nodes", 22, "egress"), ["unknown"]],
  ["a deleted group that nodes still use", deleted("aws_security_group.n", { id: "sg-nodes" }), ["unknown"]],
  ["a new default route", route("0.0.0.0/0"), ["none"]],
  ["a new route that takes traffic from the default one", route("10.0.0.0/8"), ["unknown"]],
  ["a route table for a subnet that has nodes", association("subnet-2"), ["unknown"]],
])("assesses %s on EKS", async (_, change, levels) => {
  const { clusters } = await splitPlan(
    shownPlan([
      eks("a", { vpc_config: [{ security_group_ids: ["sg-api"], cluster_security_group_id: "sg-eks" }] }),
      group("x", {
        node_role_arn: "arn:aws:iam::111122223333:role/nodes",
        launch_template: [{ id: "lt-1" }],
        subnet_ids: ["subnet-1", "subnet-2"],
      }),
      unchangedResource("aws_launch_template.t", { id: "lt-1", vpc_security_group_ids: ["sg-nodes"] }),
      unchangedResource("aws_route_table_association.a", { subnet_id: "subnet-1", route_table_id: "rtb-1" }),
      change,
    ]),
  );
  expect(await levelsOf(clusters[0])).toEqual(levels);
});

it("takes a network's firewall rules and routers only if they serve the nodes", async () => {
  const network = "https://www.googleapis.com/compute/v1/projects/one/global/networks/main";
  const { notJudged } = await splitPlan(
    shownPlan([
      unchangedResource("google_container_cluster.a", {
        name: "a",
        project: "one",
        location: "us-east1-b",
        network: "main",
      }),
      unchangedResource("google_container_node_pool.x", {
        name: "x",
        cluster: "a",
        node_config: [{ tags: ["nodes"] }],
      }),
      deleted("google_compute_firewall.all", { network }),
      ...["nodes", "bastion"].map((tag) =>
        deleted(`google_compute_firewall.${tag}`, { network, target_tags: [tag] }),
      ),
      deleted("google_compute_firewall.elsewhere", { network: network.replace("/one/", "/two/") }),
      ...["nat", "vpn"].map((name) =>
        deleted(`google_compute_router.${name}`, { name, network, region: "us-east1" }),
      ),
      deleted("google_compute_router_nat.n", { router: "nat", region: "us-east1" }),
    ]),
  );
  expect(notJudged).toEqual([
    "google_compute_firewall.bastion",
    "google_compute_firewall.elsewhere",
    "google_compute_router.vpn",
  ]);
});

it("takes only the role assignments of an AKS cluster's own identities", async () => {
  const cluster = {
    name: "a",
    identity: [{ type: "SystemAssigned", principal_id: "control" }],
    kubelet_identity: [{ object_id: "kubelet" }],
    default_node_pool: [{ name: "system", vnet_subnet_id: "/subnets/nodes" }],
  };
  const roles = ["control", "kubelet", "app"].map((principal_id) =>
    deleted(`azurerm_role_assignment.${principal_id}`, {
      principal_id,
      scope: "/subnets/nodes",
      role_definition_name: "Network Contributor",
    }),
  );
  const { notJudged } = await splitPlan(
    shownPlan([unchangedResource("azurerm_kubernetes_cluster.a", cluster), ...roles]),
  );
  expect(notJudged).toEqual(["azurerm_role_assignment.app"]);
});

it("finds a new group's template in its own module when a dynamic block hides the reference", async () => {
  const resources = ["x", "y"].flatMap((name) => [
    shownResource(`module.group["${name}"].aws_launch_template.this`, { after: { id: AFTER_APPLY } }),
    shownResource(`module.group["${name}"].aws_eks_node_group.this`, {
      after: { cluster_name: "a", node_group_name: name, launch_template: [{ id: AFTER_APPLY }] },
    }),
  ]);
  const blocks = { "aws_eks_node_group.this": { cluster_name: refersTo("var.cluster") } };
  const { clusters } = await splitPlan(
    shownPlan(resources, configured({ modules: { group: { resources: blocks } } })),
  );
  expect(sourceOf(clusters[0], 'module.group["y"].aws_launch_template.this')).toEqual({
    part: "pool",
    pool: "y",
  });
});
