import { describe, expect, it } from "vitest";
import { changed, documentsIn, importing, TODAY } from "../../../../test/fixtures/import";
import { shownPlan, shownResource, unchangedResource } from "../../../../test/support/shown-plan";
import { review } from "../../../engine/review";
import { editedSinceImport } from "../../../workflows/adoption/import-hashes";
import { withKarpenterYaml } from "../../../workflows/import/karpenter-yaml";
import { reviewClusterPlan } from "../../../workflows/plan-review/review-cluster-plan";
import { splitPlan } from "../../../workflows/plan-review/split-plan";
import { loadCloud } from "../../registry";

const [CLUSTER, WEB] = documentsIn("eks/described.txt");
const [[STATE], [AKS]] = [documentsIn("eks/state.json"), documentsIn("aks/cluster.json")];

const nodePool = (name, group, kind, more = {}) => ({
  apiVersion: "karpenter.sh/v1",
  kind: "NodePool",
  metadata: { name },
  spec: {
    template: { spec: { nodeClassRef: { group, kind, name: "shared" }, requirements: [] } },
    disruption: { consolidationPolicy: "WhenEmpty", consolidateAfter: "1h" },
    ...more,
  },
});
const POOL = changed(nodePool("apps", "karpenter.k8s.aws", "EC2NodeClass"), {
  "metadata.annotations": { "argocd.argoproj.io/sync-wave": "2" },
  "spec.limits": { cpu: "400", "nvidia.com/gpu": "8" },
  "spec.disruption.budgets": [{ nodes: "0", schedule: "0 9 * * 1-5", duration: "8h", reasons: ["Drifted"] }],
  "spec.template.metadata": { labels: { team: "shop" } },
  "spec.template.spec.taints": [{ key: "apps", effect: "NoSchedule" }],
  "spec.template.spec.requirements": [
    { key: "karpenter.k8s.aws/instance-family", operator: "In", values: ["m6i", "m7i"], minValues: 2 },
    { key: "karpenter.sh/capacity-type", operator: "In", values: ["spot"] },
    { key: "topology.kubernetes.io/zone", operator: "In", values: ["eu-west-1a"] },
  ],
});
const CLASS = {
  apiVersion: "karpenter.k8s.aws/v1",
  kind: "EC2NodeClass",
  metadata: { name: "shared" },
  spec: {
    role: "shop-karpenter",
    amiSelectorTerms: [{ alias: "al2023@v20260224" }],
    subnetSelectorTerms: [{ tags: { tier: "a" } }, { tags: { tier: "b" } }],
    securityGroupSelectorTerms: [{ id: "sg-0123456789abcdef0" }],
    blockDeviceMappings: [{ deviceName: "/dev/xvda", ebs: { volumeSize: "60Gi" } }],
    kubelet: { maxPods: 60, podsPerCore: 8 },
    userData: "echo ${TOKEN} PLANTED\r\n",
    tags: {},
  },
};

const objectsOf = ({ reviewed }) => (reviewed.module.documents ?? []).map(({ value }) => value);
const live = (object) =>
  changed(object, {
    "metadata.uid": "1f",
    "metadata.annotations": {
      ...object.metadata.annotations,
      "karpenter.sh/nodepool-hash": "42",
      "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(object),
    },
    status: { conditions: [] },
  });
const list = (...items) => ({ apiVersion: "v1", kind: "List", items: items.map(live) });

describe("with a cluster's files", () => {
  it("gives back the same objects, as a baseline with nothing to apply", async () => {
    const shop = await importing([CLUSTER, WEB, POOL, CLASS]);
    expect(objectsOf(shop)).toEqual([CLASS, POOL]);
    expect(shop.reviewed.plan.documents.map(({ action }) => action)).toEqual(["no-op", "no-op"]);
    expect(shop.design.cluster.karpenter).toMatchObject({ mode: "existing", nodeRole: "shop-karpenter" });
    const [pool] = shop.design.karpenterPools;
    expect(pool).toMatchObject({
      capacityTypes: ["spot"],
      zones: ["eu-west-1a"],
      nodeClass: { ami: "al2023@v20260224", maxPods: 60, subnetTags: {}, volumes: [{ encrypted: "unset" }] },
    });
    expect(pool.configuration).toBeUndefined();
    expect(editedSinceImport(shop.cloud, changed(shop.design, { "karpenterPools.apps.weight": 5 }))).toEqual([
      "NodePool/apps",
    ]);
  });

  it("stores user data from a cluster only if the user keeps it", async () => {
    const files = [STATE, list(POOL, CLASS)];
    const shop = await importing(files);
    expect(JSON.stringify([shop.design, shop.files])).not.toContain("TOKEN");
    expect(objectsOf(shop)).toEqual([POOL]);
    const { name } = shop.withheld.find(({ owner }) => owner === "EC2NodeClass/shared");
    expect(objectsOf(await importing(files, { keep: [name] }))).toEqual([CLASS, POOL]);
  });

  it("leaves Auto Mode's own objects alone", async () => {
    const own = nodePool("batch", "eks.amazonaws.com", "NodeClass");
    const system = changed(own, {
      metadata: { name: "system", labels: { "app.kubernetes.io/managed-by": "eks" } },
    });
    const shop = await importing([CLUSTER, list(system, own)]);
    expect([objectsOf(shop), shop.design.cluster.karpenter]).toEqual([[own], undefined]);
    expect(shop.leftOut).toContainEqual(expect.objectContaining({ owner: "NodePool/system" }));
  });

  it("reads AKS's objects", async () => {
    const spec = { imageFamily: "AzureLinux", osDiskSizeGB: 64, kubelet: { cpuManagerPolicy: "static" } };
    const objects = [
      { apiVersion: "karpenter.azure.com/v1beta1", kind: "AKSNodeClass", metadata: { name: "shared" }, spec },
      nodePool("apps", "karpenter.azure.com", "AKSNodeClass"),
    ];
    expect(objectsOf(await importing([AKS, ...objects]))).toEqual(objects);
  });

  it.each([
    [
      "an old API version",
      { apiVersion: "karpenter.sh/v1beta1" },
      "has the API version karpenter.sh/v1beta1",
    ],
    [
      "a Provisioner",
      { apiVersion: "karpenter.sh/v1alpha5", kind: "Provisioner" },
      "only karpenter.sh/v1 NodePool",
    ],
    [
      "a bad value",
      { "spec.template.spec.requirements[0].operator": "Is" },
      "NodePool/apps: spec.template.spec.requirements[0].operator",
    ],
    [
      "a template",
      { "spec.template.metadata.labels.team": "${TEAM}" },
      "labels.team has the template variable ${TEAM}",
    ],
    [
      "another cloud's class",
      { "spec.template.spec.nodeClassRef.kind": "AKSNodeClass" },
      "kind AKSNodeClass",
    ],
    ["no class", { "spec.template.spec.nodeClassRef": undefined }, "nodeClassRef must give"],
  ])("names %s as the cause", async (_, edits, message) => {
    await expect(importing([CLUSTER, changed(POOL, edits)])).rejects.toThrow(message);
  });

  it("asks for the cluster, and does not guess between two", async () => {
    await expect(importing([POOL])).rejects.toThrow("but no cluster");
    await expect(importing([CLUSTER, AKS, POOL])).rejects.toThrow("describe 2 clusters");
  });
});

describe("into a design", async () => {
  const eks = await loadCloud("eks");
  const start = eks.schema.parse(eks.templates[0].design);
  const add = async (design, object) => (await withKarpenterYaml(eks, design, JSON.stringify(object))).design;

  it("joins pools and classes that are added one at a time", async () => {
    const other = nodePool("jobs", "karpenter.k8s.aws", "EC2NodeClass");
    const design = await add(await add(await add(start, POOL), list(CLASS)), other);
    expect(objectsOf({ reviewed: review({ cloud: eks, design, today: TODAY }) })).toEqual([
      CLASS,
      POOL,
      other,
    ]);
    expect(design.karpenterPools[1].nodeClass).toEqual(design.karpenterPools[0].nodeClass);
  });

  it("takes the design as one of the imported files", async () => {
    expect(objectsOf(await importing([start, POOL, CLASS]))).toEqual([CLASS, POOL]);
  });
});

describe("Karpenter's controller", () => {
  const withResource = (type, attributes) => ({
    ...STATE,
    resources: [...STATE.resources, { mode: "managed", type, name: "this", instances: [{ attributes }] }],
  });
  const settingsOf = async (...files) => (await importing(files)).design.cluster.karpenter;

  it("is recognized in a state, unless it is for another cluster", async () => {
    expect(
      await settingsOf(withResource("helm_release", { chart: "karpenter", version: "1.8.2" })),
    ).toMatchObject({
      mode: "existing",
      installedVersion: "1.8.2",
    });
    const tag = (value) => withResource("aws_ec2_tag", { key: "karpenter.sh/discovery", value });
    expect([(await settingsOf(tag("shop")))?.enabled, await settingsOf(tag("lab"))]).toEqual([
      true,
      undefined,
    ]);
  });

  const reviewOfPlan = async (...resources) =>
    reviewClusterPlan((await splitPlan(shownPlan(resources))).clusters[0], { today: TODAY });

  it("is recognized in a plan, unless Auto Mode runs the NodePools", async () => {
    const manifest = unchangedResource("kubernetes_manifest.apps", { manifest: POOL });
    const settings = async (enabled) => {
      const cluster = { name: "shop", version: "1.35", compute_config: [{ enabled }] };
      const { design } = await reviewOfPlan(unchangedResource("aws_eks_cluster.this", cluster), manifest);
      return design.cluster.karpenter;
    };
    expect([(await settings(false))?.mode, await settings(true)]).toEqual(["existing", undefined]);
  });

  it("gives no all-clear to a plan that edits a NodePool on AKS", async () => {
    const manifest = nodePool("apps", "karpenter.azure.com", "AKSNodeClass");
    const { impacts } = await reviewOfPlan(
      unchangedResource("azurerm_kubernetes_cluster.this", { name: "shop", resource_group_name: "shop" }),
      shownResource("kubernetes_manifest.apps", {
        before: { manifest },
        after: { manifest: changed(manifest, { "spec.template.spec.expireAfter": "1h" }) },
      }),
    );
    expect(impacts).toMatchObject([{ address: "kubernetes_manifest.apps", level: "unknown" }]);
  });

  it("is recognized in the eksctl file of a running cluster", async () => {
    const file = { apiVersion: "eksctl.io/v1alpha5", kind: "ClusterConfig", metadata: { name: "shop" } };
    expect(await settingsOf(CLUSTER, { ...file, karpenter: { version: "1.8.2" } })).toMatchObject({
      mode: "existing",
      installedVersion: "1.8.2",
      nodeRole: "eksctl-KarpenterNodeRole-shop",
    });
  });
});
