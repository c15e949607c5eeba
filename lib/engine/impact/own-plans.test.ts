/** The impacts of plans that Slipway's own bundles never make. */
import { describe, expect, it } from "vitest";
import { assessPlan, CLUSTER, POOL, update } from "../../../test/fixtures/plan-impacts";
import { AFTER_APPLY, sensitive } from "../../../test/support/shown-plan";
import { aks } from "../../clouds/aks";
import { eks } from "../../clouds/eks";
import { gke } from "../../clouds/gke";
import { poolImpacts } from "./pool-impacts";

const own = (cloud, part, source) => (options) => [cloud, [cloud.providerModel.types[part], source, options]];
const [gkeCluster, aksCluster, eksCluster] = [gke, aks, eks].map((cloud) => own(cloud, "cluster", CLUSTER));
const [gkePool, aksPool, eksPool] = [gke, aks, eks].map((cloud) => own(cloud, "pool", POOL));
const other = (cloud, type, options, source = { part: "cluster" }) => [cloud, [type, source, options]];

const replaced = (order, values = {}, rest = {}) => ({ ...update({}, {}, values), actions: order, ...rest });
const [CREATE_FIRST, DELETE_FIRST] = [
  ["create", "delete"],
  ["delete", "create"],
];
const scaling = (values) => ({ scaling_config: [{ min_size: 1, desired_size: 3, max_size: 9, ...values }] });
const version = (value) => ({ launch_template: [{ id: "lt-1", version: value }] });
const taint = (effect) => ({ taint: [{ key: "a", effect }] });
const authorized = (...ranges) => ({
  master_authorized_networks_config: [{ cidr_blocks: ranges.map((cidr_block) => ({ cidr_block })) }],
});
const zonal = { location: "europe-west1-b" };
const allow = (protocol, ...ports) => ({ allow: [{ protocol, ports }] });
const rotatable = { temporary_name_for_rotation: "tmp" };
const autoscaled3 = { enable_auto_scaling: true, node_count: 3, min_count: 1 };
const defaultPool = (before, after) => [
  aks,
  [
    "azurerm_kubernetes_cluster",
    {
      ...CLUSTER,
      inline: [{ pool: "web", before: ["default_node_pool", 0], after: ["default_node_pool", 0] }],
    },
    update(
      { default_node_pool: [{ ...rotatable, ...before }] },
      { default_node_pool: [{ ...rotatable, ...after }] },
    ),
  ],
];

// prettier-ignore
it.each([
  ["an unknown maximum", eksPool(update(scaling({}), scaling({ max_size: AFTER_APPLY }))), "unknown", /max_size is not known.*could be "Nodes drained and removed"/],
  ["an unknown taint effect", eksPool(update(taint("NO_SCHEDULE"), taint(AFTER_APPLY))), "unknown", /taint.effect is not known.*NoExecute/],
  ["an unknown template version", eksPool(update(version("1"), version(AFTER_APPLY))), "rolling", /launch_template.version is not known.*launches new nodes, and then/],
  ["an unknown block", gkePool(update({ node_config: [{ machine_type: "e2-small" }] }, { node_config: AFTER_APPLY })), "unknown", /node_config is not known.*could be "Rolling replacement"(?!.*starts a blue-green)/],
  ["an unknown block of a blue-green pool", gkePool(update({ node_config: [{ machine_type: "e2-small" }] }, { node_config: AFTER_APPLY }, { upgrade_settings: [{ strategy: "BLUE_GREEN" }] })), "unknown", /starts a blue-green/],
  ["an unknown default pool", aksCluster(update({ default_node_pool: [{ name: "a" }] }, { default_node_pool: AFTER_APPLY })), "unknown", /default_node_pool is not known until the apply/],
  ["a sensitive maximum", eksPool(update(scaling({}), scaling({ max_size: sensitive(12) }))), "unknown", /max_size is hidden/],
  ["a sensitive label", eksPool(update({ labels: { a: sensitive("old-secret") } }, { labels: { a: sensitive("new-secret") } })), "none", /running nodes/],
  ["another argument that decides and is sensitive", aksPool(update({ node_count: 5 }, { node_count: 2 }, { auto_scaling_enabled: sensitive(false) })), "unknown", /auto_scaling_enabled is hidden/],
  ["an update with no visible change", eksPool({ ...update({}, {}, scaling({})), actions: ["update"] }), "unknown", /cannot tell which argument/],
  ["a value that only becomes sensitive", eksPool({ ...update({ labels: { a: "1" } }, { labels: { a: sensitive("1") } }), actions: ["update"] }), "none", /marks as sensitive/],
  ["an update of timeouts alone", eksPool(update({ timeouts: { update: "1h" } }, { timeouts: { update: "2h" } })), "none", /how long Terraform waits/],
  ["an action that is not known", eksPool({ ...update({ labels: { a: "1" } }, { labels: { a: "2" } }), actions: ["migrate"] }), "unknown", /the action "migrate"/],
  ["a new argument in a harmless block", gkePool(update({ management: [{}] }, { management: [{ auto_heal: true }] })), "unknown", /impact of changing management.auto_heal/],
  ["a tainted pool", gkePool(replaced(DELETE_FIRST, {}, { action_reason: "replace_because_tainted" })), "undrained", /is tainted/],
  ["a deposed pool", aksPool({ before: { name: "web" }, deposed: "0a1b" }), "undrained", /deposed object/],

  ["a node group that is deleted first", eksPool(replaced(DELETE_FIRST, scaling({}))), "drained", /deleted before the new group/],
  ["a node group that is created first", eksPool(replaced(CREATE_FIRST, scaling({}))), "rolling", /created first, at its desired size/],
  ["a node group that is created first under a new name", [eks, ["aws_eks_node_group", { ...POOL, previousPool: "old" }, replaced(CREATE_FIRST)]], "rolling", /created first/],
  ["a desired size that is not ignored", eksPool(update(scaling({ desired_size: 8 }), scaling({}))), "drained", /extra nodes are terminated/],
  ["an alias of a template that is not in the plan", eksPool(update(version("3"), version("$Latest"))), "rolling", /refers to a different launch template version/],
  ["a control plane rollback", eksCluster(update({ version: "1.35" }, { version: "1.34" })), "unknown", /rolls back the control plane/],
  ["a first Auto Mode role, where the state has an empty one", eksCluster(update({ compute_config: [{ node_role_arn: "" }] }, { compute_config: [{ node_role_arn: "arn:aws:iam::111122223333:role/a" }] })), "new-nodes", /Auto Mode can launch/],
  ["a self-managed group", other(eks, "aws_autoscaling_group", update({ max_size: 3 }, { max_size: 1 })), "unknown", /self-managed/],
  ["a disk key", other(eks, "aws_kms_key", { before: { key_id: "k" } }, { part: "pool", pool: "web" }), "unknown", /volumes/],

  ["an empty authorized networks block", gkeCluster(update({}, authorized())), "unknown", /lose access/],
  ["the last authorized network removed", gkeCluster(update(authorized("10.0.0.0/8"), authorized())), "unknown", /lose access/],
  ["a first network in an empty block", gkeCluster(update(authorized(), authorized("10.0.0.0/8"))), "none", /No client loses access/],
  ["a minimum that the control plane has passed", gkeCluster(update({ min_master_version: "1.33" }, { min_master_version: "1.34" }, { ...zonal, master_version: "1.34.2-gke.1" })), "none", /keeps its current version/],
  ["a minimum above the control plane", gkeCluster(update({ min_master_version: "1.33" }, { min_master_version: "1.34" }, { ...zonal, master_version: "1.33.2-gke.1" })), "api-outage", /unavailable/],
  ["a node count on an autoscaled pool", gkePool(update({ node_count: 8 }, { node_count: 2 }, { autoscaling: [{ max_node_count: 9 }] })), "drained", /even though it is autoscaled/],
  ["a NoExecute taint with no model", gkePool(update({ node_config: [{}] }, { node_config: [taint("NO_EXECUTE")] })), "unknown", /NoExecute/],
  ["a GKE pool that is created first", gkePool(replaced(CREATE_FIRST)), "undrained", /created first/],
  ["a firewall rule's protocol", other(gke, "google_compute_firewall", update(allow("tcp", "443"), allow("udp", "443"))), "unknown", /no longer accept/],
  ["ports on a rule that had none", other(gke, "google_compute_firewall", update(allow("tcp"), allow("tcp", "443"))), "unknown", /no longer accept/],
  ["an API that is disabled on destroy", other(gke, "google_project_service", { before: { disable_on_destroy: true } }), "unknown", /disables the API/],

  ["an AKS pool that is created first", aksPool(replaced(CREATE_FIRST)), "undrained", /created first/],
  ["a rotation with no temporary name", aksPool(update({ vm_size: "Standard_D4s_v5" }, { vm_size: "Standard_D8s_v5" })), "undrained", /apply fails/],
  ["azurerm 3's autoscaling", aksPool(update({ max_count: 5 }, { max_count: 9 }, autoscaled3)), "none", /does not remove nodes/],
  ["azurerm 3's autoscaling turned off", aksPool(update({ ...autoscaled3, max_count: 9 }, { enable_auto_scaling: false, node_count: 3 })), "drained", /to reach the new node count/],
  ["azurerm 3's host encryption", defaultPool({ enable_host_encryption: false }, { enable_host_encryption: true }), "undrained", /creates a temporary pool/],
  ["azurerm 3's taints on the default pool", defaultPool({}, { node_taints: ["a=b:NoSchedule"] }), "undrained", /creates a temporary pool/],
  ["azurerm 3's upgrade channel", aksCluster(update({ kubernetes_version: "1.34" }, { kubernetes_version: "1.35" }, { automatic_channel_upgrade: "stable" })), "unknown", /upgrade channel/],
  ["azurerm 3's authorized ranges", aksCluster(update({}, { api_server_authorized_ip_ranges: ["10.0.0.0/8"] })), "unknown", /rejects clients/],
  ["an upgrade through azapi", other(aks, "azapi_update_resource", replaced(DELETE_FIRST)), "unknown", /upgrades Kubernetes/],
  ["a pool's upgrade through azapi", other(aks, "azapi_update_resource", replaced(DELETE_FIRST, { body: { properties: { orchestratorVersion: "1.35" } } }), { part: "pool", pool: "web" }), "rolling", /reimages each node/],
])("%s", (_, [cloud, resource], level, reason) => {
  const [worst] = assessPlan(cloud, resource).impacts;
  expect(worst).toMatchObject({ level, reason: expect.stringMatching(reason) });
});

describe("a launch template", () => {
  const edited = update(
    { image_id: "ami-1", latest_version: 3 },
    { image_id: "ami-2", latest_version: AFTER_APPLY },
  );
  const unchanged = update({}, {}, { latest_version: 3 });
  const described = update({ description: "a" }, { description: "b" }, { latest_version: 3 });

  it.each([
    ["that changes under a pinned group", edited, ["3", "3"], "none", /stays on its current version/],
    [
      "that changes under a group whose state has an alias",
      edited,
      ["$Latest", "$Latest"],
      "unknown",
      /next update/,
    ],
    [
      "that changes under a group on an alias",
      edited,
      ["3", "$Latest"],
      "rolling",
      /launches new nodes, and then/,
    ],
    [
      "whose description changes under a group on its latest version",
      described,
      ["3", "3"],
      "unknown",
      /next apply/,
    ],
    [
      "whose description changes under a group on an older version",
      described,
      ["2", "2"],
      "none",
      /stays on/,
    ],
    ["that stays under a group on an alias", unchanged, ["3", "$Latest"], "none", /in every plan/],
    [
      "whose latest version the group has not reached",
      unchanged,
      ["2", "$Latest"],
      "rolling",
      /launches new nodes, and then/,
    ],
    ["that is deleted under its group", { before: { id: "lt-1" } }, ["3", "3"], "unknown", /still uses it/],
  ])("%s", (_, template, [was, now], level, reason) => {
    const { impacts } = assessPlan(
      eks,
      ["aws_eks_node_group", POOL, update(version(was), version(now))],
      ["aws_launch_template", { part: "pool", pools: ["web"] }, template],
    );
    expect(impacts[0]).toMatchObject({ pool: "web", level, reason: expect.stringMatching(reason) });
  });
});

describe("each pool's impact", () => {
  const untouched = (cloud, pool) => [
    cloud.providerModel.types.pool,
    { ...POOL, pool },
    update({}, {}, { name: pool }),
  ];
  const levels = (review) => poolImpacts(review).map(({ pool, level }) => `${pool}: ${level}`);

  it.each([gke, aks, eks])(
    "is the loss of the $id cluster, though Terraform plans nothing for the pool",
    (cloud) => {
      const cluster = [cloud.providerModel.types.cluster, CLUSTER, replaced(DELETE_FIRST)];
      expect(poolImpacts(assessPlan(cloud, cluster, untouched(cloud, "web")))).toMatchObject([
        {
          level: "cluster-lost",
          impact: {
            pool: "web",
            reason: expect.stringMatching(/does not plan to delete/),
          },
        },
      ]);
    },
  );

  it("is a reimage of the whole cluster, except for a new pool", () => {
    const mode = (network_plugin_mode) => ({ network_profile: [{ network_plugin_mode }] });
    const [, cluster] = aksCluster(update(mode(""), mode("overlay")));
    const added = [aks.providerModel.types.pool, { ...POOL, pool: "added" }, { after: { name: "added" } }];
    expect(levels(assessPlan(aks, cluster, added, untouched(aks, "web")))).toEqual([
      "web: rolling",
      "added: new-nodes",
    ]);
  });

  it("is none for a pool that nothing touches", () => {
    const [, group] = eksPool(update({ version: "1.34" }, { version: "1.35" }));
    expect(levels(assessPlan(eks, untouched(eks, "system"), group))).toEqual([
      "web: rolling",
      "system: none",
    ]);
  });
});
