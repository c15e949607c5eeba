import { describe, expect, it } from "vitest";
import { configured, inState, refersTo } from "../../../../test/support/plan-configuration";
import {
  AFTER_APPLY,
  sensitive,
  shownPlan,
  shownResource,
  unchangedResource,
} from "../../../../test/support/shown-plan";
import { planOfCluster } from "../plan-of-cluster";
import { reviewClusterPlan } from "../review-cluster-plan";
import { splitPlan } from "../split-plan";

const [GKE, GKE_POOL] = ["google_container_cluster", "google_container_node_pool"];
const [AKS, AKS_POOL] = ["azurerm_kubernetes_cluster", "azurerm_kubernetes_cluster_node_pool"];
const [EKS, GROUP] = ["aws_eks_cluster", "aws_eks_node_group"];

/** Each cluster's pools, by its address or, if it has none, by its name. */
async function poolsByCluster(...plan) {
  const { clusters } = await splitPlan(shownPlan(...plan));
  const poolsOf = (cluster) =>
    planOfCluster(cluster).pools.map((pool) => `${pool.action} ${pool.source.pool}`);
  return Object.fromEntries(clusters.map((cluster) => [cluster.address ?? cluster.name, poolsOf(cluster)]));
}

const deleted = (address, before) => shownResource(address, { before });
const created = (address, after) => shownResource(address, { after });
const newAks = (address) => created(address, { name: "web", id: AFTER_APPLY });
const newAksPool = (address, name = "apps") => created(address, { name, kubernetes_cluster_id: AFTER_APPLY });
const aksId = (group, name) =>
  `/subscriptions/s1/resourceGroups/${group}/providers/Microsoft.ContainerService/managedClusters/${name}`;

describe("by known values", () => {
  it("tells clusters of one name apart by cloud, project, location, region and resource group", async () => {
    const arn = (region, rest) => `arn:aws:eks:${region}:111122223333:${rest}`;
    expect(
      await poolsByCluster([
        unchangedResource(`${GKE}.a`, { name: "web", project: "one", location: "us-east1" }),
        unchangedResource(`${GKE}.b`, { name: "web", project: "one", location: "us-west1" }),
        unchangedResource(`${GKE}.c`, { name: "web", project: "two", location: "us-west1" }),
        deleted(`${GKE_POOL}.x`, { name: "x", cluster: "web", project: "one", location: "us-west1" }),
        deleted(`${GKE_POOL}.y`, { name: "y", cluster: "projects/two/locations/us-west1/clusters/web" }),
        unchangedResource(`${AKS}.a`, { name: "web", id: aksId("east", "web") }),
        unchangedResource(`${AKS}.b`, { name: "web", id: aksId("west", "web") }),
        deleted(`${AKS_POOL}.x`, { name: "x", kubernetes_cluster_id: aksId("WEST", "web").toLowerCase() }),
        unchangedResource(`${EKS}.a`, { name: "web", arn: arn("eu-west-1", "cluster/web") }),
        unchangedResource(`${EKS}.b`, { name: "web", arn: arn("eu-west-2", "cluster/web") }),
        deleted(`${GROUP}.x`, {
          node_group_name: "x",
          cluster_name: "web",
          arn: arn("eu-west-1", "nodegroup/x"),
        }),
      ]),
    ).toEqual({
      [`${GKE}.a`]: [],
      [`${GKE}.b`]: ["delete x"],
      [`${GKE}.c`]: ["delete y"],
      [`${AKS}.a`]: [],
      [`${AKS}.b`]: ["delete x"],
      [`${EKS}.a`]: ["delete x"],
      [`${EKS}.b`]: [],
    });
  });

  it("does not give a pool to the plan's only cluster when it names one elsewhere", async () => {
    const { clusters } = await splitPlan(
      shownPlan([
        unchangedResource(`${GKE}.a`, { name: "web", project: "one", location: "us-east1" }),
        deleted(`${GKE_POOL}.x`, { name: "x", cluster: "web", project: "one", location: "us-west1" }),
        deleted(`${GKE_POOL}.y`, { name: "y", cluster: "projects/one/locations/us-west1/clusters/web" }),
      ]),
    );
    expect(clusters.map(({ changes }) => changes.length)).toEqual([1, 2]);
    expect(clusters[1].address).toBeUndefined();
    expect(clusters[1].identity.before).toEqual({ name: "web", account: "one", place: "us-west1" });
  });

  it("keeps the pools of a cluster that is renamed by replacement", async () => {
    const renamed = (address, key, rest) =>
      shownResource(address, {
        before: { [key]: "old", ...rest },
        after: { [key]: "new", ...rest },
        replace_paths: [[key]],
      });
    expect(
      await poolsByCluster([
        renamed(`${GKE}.a`, "name"),
        renamed(`${GKE_POOL}.x`, "cluster", { name: "x" }),
        unchangedResource(`${GKE_POOL}.y`, { name: "y", cluster: "old" }),
      ]),
    ).toEqual({ [`${GKE}.a`]: ["replace x", "no-op y"] });
  });

  it("leaves running pools with the cluster that is destroyed, when another takes its name", async () => {
    expect(
      await poolsByCluster(
        [
          deleted(`${GKE}.old`, { name: "web" }),
          created(`${GKE}.new`, { name: "web" }),
          unchangedResource(`${GKE_POOL}.x`, { name: "x", cluster: "web" }),
        ],
        configured({ resources: { [`${GKE_POOL}.x`]: { cluster: refersTo(`${GKE}.new.name`) } } }),
      ),
    ).toEqual({ [`${GKE}.old`]: ["no-op x"], [`${GKE}.new`]: [] });
  });

  it("deletes a pool from one cluster and creates it in the other", async () => {
    expect(
      await poolsByCluster([
        unchangedResource(`${GKE}.a`, { name: "a" }),
        unchangedResource(`${GKE}.b`, { name: "b" }),
        shownResource(`${GKE_POOL}.x`, {
          before: { name: "x", cluster: "a" },
          after: { name: "x", cluster: "b" },
          replace_paths: [["cluster"]],
        }),
      ]),
    ).toEqual({ [`${GKE}.a`]: ["delete x"], [`${GKE}.b`]: ["create x"] });
  });

  it("finds a targeted plan's other resources in the state, and leaves out the clusters that it does not touch", async () => {
    const state = inState(
      unchangedResource(`${GKE}.a`, { name: "a" }),
      unchangedResource(`${GKE}.b`, { name: "b" }),
      unchangedResource(`${GKE_POOL}.x`, { name: "x", cluster: "a" }),
      unchangedResource(`${GKE_POOL}.y`, { name: "y", cluster: "a" }),
    );
    expect(await poolsByCluster([deleted(`${GKE_POOL}.x`, { name: "x", cluster: "a" })], state)).toEqual({
      [`${GKE}.a`]: ["delete x", "no-op y"],
    });
  });

  it("does not print a sensitive name", async () => {
    const split = await splitPlan(
      shownPlan([
        deleted(`${GKE_POOL}.x`, { name: sensitive("hidden-pool"), cluster: sensitive("hidden-cluster") }),
      ]),
    );
    expect(split.clusters).toHaveLength(1);
    expect(JSON.stringify(split)).not.toContain("hidden-");
  });
});

describe("when the cluster's id is unknown", () => {
  it("follows module outputs, inputs and a time_sleep", async () => {
    const aks = { outputs: { id: refersTo(`${AKS}.this.id`) } };
    const pool = { resources: { [`${AKS_POOL}.this`]: { kubernetes_cluster_id: refersTo("var.id") } } };
    expect(
      await poolsByCluster(
        [
          newAks(`module.a.${AKS}.this`),
          newAks(`module.b.${AKS}.this`),
          created("time_sleep.wait", { triggers: { id: AFTER_APPLY } }),
          newAksPool(`module.outer.module.pool.${AKS_POOL}.this`),
        ],
        configured({
          resources: { "time_sleep.wait": { triggers: refersTo("module.b.id") } },
          modules: {
            a: aks,
            b: aks,
            outer: {
              inputs: { cluster: refersTo('time_sleep.wait.triggers["id"]') },
              modules: { pool: { ...pool, inputs: { id: refersTo("var.cluster") } } },
            },
          },
        }),
      ),
    ).toEqual({ [`module.a.${AKS}.this`]: [], [`module.b.${AKS}.this`]: ["create apps"] });
  });

  it.each([
    ["a literal key", "apps", { kubernetes_cluster_id: refersTo(`${AKS}.this["us"].id`) }],
    ["each.key", "us", { kubernetes_cluster_id: refersTo(`${AKS}.this`, "each.key") }],
    [
      "each.value",
      "us",
      { for_each: refersTo(`${AKS}.this`), kubernetes_cluster_id: refersTo("each.value.id") },
    ],
    ["a compound key", "us/apps", { kubernetes_cluster_id: refersTo(`${AKS}.this`, "each.value.cluster") }],
  ])("selects an instance by %s", async (_, key, block) => {
    expect(
      await poolsByCluster(
        [newAks(`${AKS}.this["eu"]`), newAks(`${AKS}.this["us"]`), newAksPool(`${AKS_POOL}.this["${key}"]`)],
        configured({ resources: { [`${AKS_POOL}.this`]: block } }),
      ),
    ).toEqual({ [`${AKS}.this["eu"]`]: [], [`${AKS}.this["us"]`]: ["create apps"] });
  });

  describe("and each.value selects the cluster", () => {
    const [eu, us] = ["eu", "us"].map((key) => `${AKS}.this["${key}"]`);
    const pool = (key) => `${AKS_POOL}.this["${key}"]`;
    const byValue = (reference = `${AKS}.this`) =>
      configured({
        resources: {
          [`${AKS}.this`]: {},
          [`${AKS_POOL}.this`]: { kubernetes_cluster_id: refersTo(reference, "each.value") },
        },
      });
    const old = unchangedResource(`${AKS}.this["old"]`, { name: "old", id: aksId("east", "old") });
    const inOld = (key) =>
      unchangedResource(pool(key), { name: "first", kubernetes_cluster_id: aksId("east", "old") });

    it.each([`${AKS}.this`, "local.ids"])("does not trust an equal key with %s", async (reference) => {
      expect(
        await poolsByCluster([newAks(eu), newAks(us), newAksPool(pool("eu"))], byValue(reference)),
      ).toEqual({
        [eu]: [],
        [us]: [],
        "(unknown cluster)": ["create apps"],
      });
    });

    it("takes the only new cluster, though the key is that of an existing one", async () => {
      const pools = await poolsByCluster([old, newAks(us), newAksPool(pool("old"))], byValue());
      expect(pools[us]).toEqual(["create apps"]);
    });

    it.each([
      ["old", "eu", eu],
      ["other", "eu", "(unknown cluster)"],
      ["us-first", "eu-apps", "(unknown cluster)"],
    ])("with an existing pool %s, puts %s in %s", async (sibling, key, cluster) => {
      const resources = [old, inOld(sibling), newAks(eu), newAks(us), newAksPool(pool(key))];
      expect((await poolsByCluster(resources, byValue()))[cluster]).toEqual(["create apps"]);
    });

    it("goes by the pool's subnet", async () => {
      const inSubnet = (address, id) =>
        created(address, { id: AFTER_APPLY, default_node_pool: [{ name: "system", vnet_subnet_id: id }] });
      const apps = created(pool("eu"), {
        name: "apps",
        kubernetes_cluster_id: AFTER_APPLY,
        vnet_subnet_id: "b",
      });
      const pools = await poolsByCluster([inSubnet(eu, "a"), inSubnet(us, "b"), apps], byValue());
      expect(pools[us]).toContain("create apps");
    });

    it("goes by the pool's location", async () => {
      expect(
        await poolsByCluster(
          [
            created(`${GKE}.this["a"]`, { name: "a", location: "us-east1" }),
            created(`${GKE}.this["b"]`, { name: "b", location: "us-west1" }),
            created(`${GKE_POOL}.this["a"]`, { name: "x", cluster: AFTER_APPLY, location: "us-west1" }),
          ],
          configured({
            resources: { [`${GKE_POOL}.this`]: { cluster: refersTo(`${GKE}.this`, "each.value") } },
          }),
        ),
      ).toEqual({ [`${GKE}.this["a"]`]: [], [`${GKE}.this["b"]`]: ["create x"] });
    });
  });

  const byLocal = { resources: { [`${AKS_POOL}.this`]: { kubernetes_cluster_id: refersTo("local.id") } } };

  it("takes the nearest new cluster when a local hides the reference", async () => {
    expect(
      await poolsByCluster(
        [
          newAks(`module.m[0].${AKS}.this`),
          newAks(`module.m[1].${AKS}.this`),
          newAksPool(`module.m[1].${AKS_POOL}.this`),
        ],
        configured({ modules: { m: byLocal } }),
      ),
    ).toEqual({ [`module.m[0].${AKS}.this`]: [], [`module.m[1].${AKS}.this`]: ["create apps"] });
  });

  it("reviews a pool by itself when it may be in either of two clusters, and says so in both", async () => {
    const { clusters, notJudged } = await splitPlan(
      shownPlan(
        [newAks(`${AKS}.a`), newAks(`${AKS}.b`), newAksPool(`${AKS_POOL}.this`)],
        configured(byLocal),
      ),
    );
    expect(clusters.map(({ changes }) => changes.map(({ address }) => address))).toEqual([
      [`${AKS}.a`],
      [`${AKS}.b`],
      [`${AKS_POOL}.this`],
    ]);
    for (const { unseenNodes } of clusters.slice(0, 2))
      expect(unseenNodes.join()).toContain(`${AKS_POOL}.this`);
    expect(notJudged).toEqual([]);
  });

  it("takes the cluster that a deferred data source names", async () => {
    const read = shownResource(`data.${AKS}.shared`, {
      actions: ["read"],
      after: { name: "shared", resource_group_name: "east", id: AFTER_APPLY },
    });
    expect(
      await poolsByCluster(
        [newAks(`${AKS}.a`), read, newAksPool(`${AKS_POOL}.this`)],
        configured({
          resources: { [`${AKS_POOL}.this`]: { kubernetes_cluster_id: refersTo(`data.${AKS}.shared.id`) } },
        }),
      ),
    ).toEqual({ [`${AKS}.a`]: [], shared: ["create apps"] });
  });
});

it("counts a GKE default pool that only the cluster's arguments describe", async () => {
  const cluster = created(`${GKE}.a`, {
    name: "a",
    location: "europe-west1-b",
    initial_node_count: 3,
    node_config: [{ machine_type: "e2-standard-4" }],
  });
  const { clusters } = await splitPlan(shownPlan([cluster]));
  const { estimate } = await reviewClusterPlan(clusters[0], { today: "2026-12-31" });
  expect(estimate.pools[0].capacity.max.nodes).toBe(3);
});

describe("nodes that the plan does not describe", () => {
  const eks = (label) => unchangedResource(`${EKS}.${label}`, { name: label });
  const tag = [{ key: "kubernetes.io/cluster/a", value: "owned" }];

  it.each([
    ["Karpenter", [eks("a"), unchangedResource("helm_release.k", { chart: "karpenter" })]],
    ["self-managed", [eks("a"), unchangedResource("aws_autoscaling_group.g", { tag })]],
    ["Fargate", [eks("a"), unchangedResource("aws_eks_fargate_profile.f", { cluster_name: "a" })]],
    ["Auto Mode", [unchangedResource(`${EKS}.a`, { name: "a", compute_config: [{ enabled: true }] })]],
    ["Autopilot", [unchangedResource(`${GKE}.a`, { name: "a", enable_autopilot: true })]],
    [
      "auto-provisioning",
      [unchangedResource(`${GKE}.a`, { name: "a", cluster_autoscaling: [{ enabled: true }] })],
    ],
    [
      "auto-provisioning",
      [unchangedResource(`${AKS}.a`, { name: "a", node_provisioning_profile: [{ mode: "Auto" }] })],
    ],
    [
      "virtual nodes",
      [unchangedResource(`${AKS}.a`, { name: "a", aci_connector_linux: [{ subnet_name: "aci" }] })],
    ],
  ])("names %s", async (words, resources) => {
    const { clusters } = await splitPlan(shownPlan(resources));
    expect(clusters.map(({ unseenNodes }) => unseenNodes)).toEqual([[expect.stringContaining(words)]]);
  });

  it("names Karpenter only on the cluster that a discovery tag names", async () => {
    const subnet = unchangedResource("aws_subnet.s", { tags: { "karpenter.sh/discovery": "b" } });
    const { clusters } = await splitPlan(shownPlan([eks("a"), eks("b"), subnet]));
    expect(clusters.map(({ unseenNodes }) => unseenNodes.length)).toEqual([0, 1]);
  });

  it("names Karpenter only on the cluster that its queue is named after", async () => {
    const queue = unchangedResource("aws_sqs_queue.q", { name: "Karpenter-b" });
    const { clusters } = await splitPlan(shownPlan([eks("a"), eks("b"), queue]));
    expect(clusters.map(({ unseenNodes }) => unseenNodes.length)).toEqual([0, 1]);
  });

  const updated = (address, values, key) =>
    shownResource(address, { before: { ...values, [key]: "1" }, after: { ...values, [key]: "2" } });
  const manifest = (apiVersion, userData) => ({ manifest: { apiVersion, spec: { userData } } });

  it.each([
    deleted("kubernetes_manifest.pool", manifest("karpenter.sh/v1", "hidden-1")),
    shownResource("kubernetes_manifest.class", {
      before: manifest("karpenter.k8s.aws/v1", "hidden-1"),
      after: manifest("karpenter.k8s.aws/v1", "hidden-2"),
    }),
    updated("helm_release.karpenter", { chart: "karpenter" }, "version"),
    shownResource("helm_release.values", {
      before: { chart: "karpenter", values: ["a: hidden-1"] },
      after: { chart: "karpenter", values: ["a: hidden-2"] },
    }),
    updated("kubectl_manifest.pool", { api_version: "karpenter.sh/v1" }, "yaml_body"),
    deleted("kubectl_manifest.pool", { yaml_body: sensitive("apiVersion: karpenter.sh/v1\nkind: hidden-1") }),
  ])("gives an unknown impact to $change.actions of Karpenter's $address", async (resource) => {
    const workload = deleted("kubectl_manifest.web", {
      yaml_body: "apiVersion: apps/v1\nnodeSelector:\n  karpenter.sh/nodepool: web",
    });
    const split = await splitPlan(shownPlan([eks("a"), resource, workload]));
    const { impacts } = await reviewClusterPlan(split.clusters[0], { today: "2026-12-31" });
    expect(impacts).toMatchObject([
      { address: resource.address, level: "unknown", reason: expect.stringContaining("Karpenter drains") },
    ]);
    expect(split.notJudged).toEqual([workload.address]);
    expect(JSON.stringify(split)).not.toContain("hidden-");
  });

  it("does not assess a Karpenter release whose only change is the registry's password", async () => {
    const release = updated("helm_release.karpenter", { chart: "karpenter" }, "repository_password");
    expect((await splitPlan(shownPlan([eks("a"), release]))).notJudged).toEqual([release.address]);
  });

  const azapi = { type: "Microsoft.ContainerService/managedClusters@2025-01-01", name: "a" };

  it.each([
    updated("aws_autoscaling_group.g", { tag }, "max_size"),
    deleted("aws_autoscaling_group.g", { tag }),
    updated("awscc_eks_cluster.a", { name: "a" }, "version"),
    updated("awscc_eks_nodegroup.a", { cluster_name: "a" }, "version"),
    updated("azapi_resource.a", azapi, "body"),
    deleted("azapi_resource.a", azapi),
  ])("does not clear $change.actions of $address", async (resource) => {
    const { clusters } = await splitPlan(shownPlan([resource]));
    const { impacts } = await reviewClusterPlan(clusters[0], { today: "2026-12-31" });
    expect(impacts).toMatchObject([
      { address: resource.address, level: expect.not.stringMatching(/^none$/) },
    ]);
  });
});
