import { describe, expect, it } from "vitest";
import { eks } from "..";
import { actionsOf, edited, production, reviewOf } from "../../../../test/fixtures/eks";

const design = (settings, others = {}) =>
  production({ pools: [{ name: "apps", machineType: "m7i.2xlarge", ...settings }], ...others });
const bodyOf = (address, ...history) =>
  reviewOf(...history).module.resources.find((resource) => resource.address === address)?.body;
const templateOf = (...history) => bodyOf("aws_launch_template.apps", ...history);
const nodeOf = (settings) => eks.estimator.node(design(settings), design(settings).pools[0]);

const CLUSTER_GROUP = {
  address: "aws_eks_cluster.this",
  path: ["vpc_config", 0, "cluster_security_group_id"],
};
const OWN_GROUP = { address: "aws_security_group.apps" };
const THEIRS = { "network.mode": "existing", "network.subnetIds": ["subnet-a", "subnet-b"] };

it("adds no key to a group that has no node configuration", () => {
  const empty = { kubelet: {}, disks: { extra: [] }, ssh: {}, launchTemplate: { arguments: {} } };
  expect(JSON.stringify(design(empty))).toBe(JSON.stringify(design({})));
  expect(JSON.stringify(design({}))).not.toMatch(/kubelet|disks|ssh|userData|efa"/);
});

describe("security groups", () => {
  const groupsOf = (settings, others?) => templateOf(design(settings, others)).vpc_security_group_ids;
  const shared = { ...THEIRS, "network.nodeSecurityGroupIds": ["sg-n"] };

  it("keep the cluster's own beside any other", () => {
    expect(groupsOf({})).toBeUndefined();
    expect(groupsOf({ securityGroups: { ids: ["sg-a"] } })).toMatchObject([CLUSTER_GROUP, "sg-a"]);
    expect(groupsOf({ ssh: { sources: ["sg-a"] } })).toMatchObject([CLUSTER_GROUP, OWN_GROUP]);
    expect(groupsOf({ securityGroups: { ids: ["sg-n", "sg-a"] } }, shared)).toEqual(["sg-n", "sg-a"]);
    expect(groupsOf({ securityGroups: { ids: { ref: "local.groups" } } }).lists).toMatchObject([
      [CLUSTER_GROUP],
      { of: "local.groups" },
    ]);
    expect(groupsOf({ securityGroups: { ids: ["sg-a"], keepCluster: false } }, shared)).toEqual(["sg-a"]);
  });

  it("move to the interfaces, where the template has any", () => {
    const launchTemplate = { arguments: { "network_interfaces.associate_public_ip_address": "false" } };
    const body = templateOf(design({ launchTemplate, securityGroups: { ids: ["sg-a"] } }));
    expect(body.vpc_security_group_ids).toBeUndefined();
    expect(body.network_interfaces).toMatchObject([
      { associate_public_ip_address: "false", security_groups: [CLUSTER_GROUP, "sg-a"] },
    ]);
  });
});

it("gives EFA an interface on each card, and a group that allows its traffic", () => {
  const efa = design({ machineType: "p4d.24xlarge", efa: { enabled: true, efaOnly: true } });
  expect(templateOf(efa).network_interfaces).toMatchObject(
    ["efa", "efa-only", "efa-only", "efa-only"].map((interface_type, card) => ({
      interface_type,
      network_card_index: card,
      device_index: card === 0 ? 0 : 1,
      security_groups: [CLUSTER_GROUP, OWN_GROUP],
    })),
  );
  for (const direction of ["ingress", "egress"])
    expect(bodyOf(`aws_vpc_security_group_${direction}_rule.apps_efa`, efa)).toMatchObject({
      ip_protocol: "-1",
      referenced_security_group_id: OWN_GROUP,
    });
});

it("moves the instance type into the template for a Capacity Block", () => {
  const block = design({ capacityReservation: { id: "cr-a", capacityBlock: true } });
  expect(templateOf(block)).toMatchObject({
    instance_type: "m7i.2xlarge",
    instance_market_options: { market_type: "capacity-block" },
  });
  expect(bodyOf("aws_eks_node_group.apps", block)).toMatchObject({
    capacity_type: "CAPACITY_BLOCK",
    instance_types: undefined,
  });
});

it("resets the IOPS and the throughput that the provider would keep", () => {
  const [fast, plain] = [design({ disks: { iops: 6000, throughput: 500 } }), design({})];
  expect(templateOf(fast, plain).block_device_mappings[0].ebs).toMatchObject({ iops: 3000, throughput: 125 });
  expect(
    templateOf(design({ disks: { iops: 6000 } }), design({ disks: { type: "gp2" } })).block_device_mappings[0]
      .ebs.iops,
  ).toBe(0);
  expect(actionsOf(fast, plain, plain)).toEqual({});
});

it("declares the variable that holds the user data", () => {
  const secret = design({ userData: { mode: "variable" } });
  expect(reviewOf(secret).module.variables.map(({ name }) => name)).toEqual(["apps_user_data"]);
  expect(templateOf(secret).user_data.of).toBe("var.apps_user_data");
});

it("gives a group with its own policies its own role, and attaches each policy once", () => {
  const arns = ["AmazonEKS_CNI_Policy", "AmazonSSMManagedInstanceCore"].map(
    (name) => `arn:aws:iam::aws:policy/${name}`,
  );
  const own = design({ rolePolicies: { arns } });
  const attached = reviewOf(own).module.resources.filter(
    ({ body }) => body.role?.address === "aws_iam_role.group_apps",
  );
  expect(attached).toHaveLength(4);
  expect(bodyOf("aws_eks_node_group.apps", own).node_role_arn.address).toBe("aws_iam_role.group_apps");
  expect(bodyOf("aws_iam_role.nodes", own)).toBeUndefined();
});

it.each([
  [{}, 4],
  [{ amiType: "BOTTLEROCKET_x86_64" }, 4.32],
  [{ disks: { iops: 5000, throughput: 225 } }, 4 + 10 + 4],
  [{ disks: { extra: [{ device: "/dev/xvdf", type: "io2", iops: 40_000 }] } }, 4 + 12.5 + 2080 + 364],
  [{ disks: { type: "gp2", iops: 5000 } }, 5],
])("prices the volumes of %j at $%d a month", (settings, usd) => {
  expect(nodeOf(settings).charges.find(({ kind }) => kind === "Disks").usd).toBeCloseTo(usd);
});

describe("the capacity of a node", () => {
  it("follows the reservations and the hard threshold", () => {
    const kubelet = {
      maxPods: 30,
      kubeReserved: { cpu: "500m", memory: "2Gi" },
      systemReserved: { cpu: "1", memory: "1024Mi" },
      evictionHard: { "memory.available": "12.5%" },
    };
    expect(nodeOf({ kubelet }).allocatable).toEqual({ cpus: 6.5, memoryGib: 25, gpus: 0, pods: 30 });
    expect(nodeOf({ kubelet, userData: { mode: "variable" } }).allocatable).toEqual(nodeOf({}).allocatable);
  });

  it("reserves memory for each further pod only on Bottlerocket", () => {
    const memoryOf = (settings) => nodeOf(settings).allocatable.memoryGib;
    const userData = { configuration: "kubernetes: { max-pods: 110 }" };
    expect(memoryOf({ kubelet: { maxPods: 110 } })).toBe(memoryOf({}));
    expect(memoryOf({}) - memoryOf({ amiType: "BOTTLEROCKET_x86_64", userData })).toBeCloseTo(
      (11 * (110 - 58)) / 1024,
    );
  });
});

it("leaves a custom AMI on its version in an upgrade, and says so", () => {
  const custom = edited(design({ amiType: "CUSTOM", customAmi: { id: "ami-a" } }), {
    "cluster.version": "1.36",
  });
  const { value } = eks.upgrades.withControlPlane(custom);
  expect(value.pools[0].version).toBe("1.35");
  expect(bodyOf("aws_eks_node_group.apps", value).version).toBeUndefined();
  expect(eks.upgrades.advice(value, "control-plane", "1.36").notes).toContainEqual(
    expect.stringMatching(/^A custom AMI does not follow an upgrade, so the nodes of apps/),
  );
});
