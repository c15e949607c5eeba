import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { example } from "../../../test/fixtures/reviewing";
import {
  budget,
  deployment,
  node,
  nodes,
  POOL_LABELS,
  snapshotOf,
  statefulSet,
  volume,
} from "../../../test/support/kubernetes";
import { readPlanFile } from "../../terraform/plan/read-plan-file";
import { reviewClusterPlan } from "../../workflows/plan-review/review-cluster-plan";
import { splitPlan } from "../../workflows/plan-review/split-plan";
import { checkLive } from "../../workflows/snapshot/check-live";
import { openForPlan } from "../../workflows/snapshot/match-plan";
import { openSnapshot } from "../../workflows/snapshot/open";
import { nextUpgradeOf, operationOf } from "./operation";
import { workloadHeadline } from "./workload-headline";
import { affectedWorkloads } from "./workloads";

const ZONE = "topology.kubernetes.io/zone";
const fixed = (count) => ({ mode: "fixed", count });

/** A cluster whose second pool, `apps`, has six nodes in three zones. */
async function cluster(cloud, name, zones, edits) {
  const own = await example(name);
  const start = own.edited(edits);
  async function operation(
    change,
    { before = {}, objects = [], apps = nodes("apps", 6, { cloud, zones }) } = {},
  ) {
    const old = own.edited(before, start);
    const design = own.edited(change, old);
    const snapshot = snapshotOf([apps, nodes("system", 3, { cloud, zones }), ...objects]);
    const running = await openSnapshot(snapshot, { cloud: own.cloud, design, before: old });
    const result = operationOf(own.reviewed(old, design), running);
    const harm = () => affectedWorkloads(result, running).map(({ name, outcome }) => `${name} ${outcome}`);
    return { ...result, harm, check: () => checkLive(own.reviewed(old, design), running) };
  }
  return { ...own, start, zones, operation };
}

const gke = await cluster(
  "gke",
  "gke-research-before",
  ["b", "c", "d"].map((zone) => `europe-west1-${zone}`),
  {
    "cluster.zones": [],
    pools: [
      {
        name: "system",
        machineType: "e2-standard-4",
        size: fixed(1),
        autoUpgrade: false,
        version: "1.34.9-gke.1655001",
      },
      { name: "apps", machineType: "n2-standard-4", size: fixed(2), autoUpgrade: false },
    ],
  },
);
const aks = await cluster(
  "aks",
  "aks-overlay",
  [1, 2, 3].map((zone) => `westeurope-${zone}`),
  {
    "cluster.nodeVersion": "1.34",
    "pools[0].version": "1.34",
    "pools[0].size": fixed(3),
    "pools[1].size": fixed(6),
    "pools[2]": undefined,
  },
);
const eks = await cluster(
  "eks",
  "eks-production",
  ["a", "b", "c"].map((zone) => `us-east-1${zone}`),
  {
    "cluster.nodeVersion": "1.34",
    pools: [
      { name: "system", machineType: "m7i.xlarge", size: fixed(3), version: "1.34" },
      { name: "apps", machineType: "m7i.xlarge", size: fixed(6) },
    ],
  },
);
const CLUSTERS = { gke, aks, eks };

/** The keys are relative to the pool `apps`. */
const apps = (edits) =>
  Object.fromEntries(Object.entries(edits).map(([key, value]) => [`pools[1].${key}`, value]));
const ROLL = { "cluster.nodeVersion": undefined };
const DELETE = { "pools[1]": undefined };
const RESPECT = apps({ arguments: { "node_drain_config.respect_pdb_during_node_pool_deletion": true } });

// prettier-ignore
test.each([
  ["gke", "a surge upgrade", {}, ROLL, [1, 1, 6, "forces"], "one hour"],
  ["gke", "a surge that is wider than a zone", apps({ "upgrades.maxSurge": 5 }), ROLL, [2, 2, 6, "forces"], "one hour"],
  ["gke", "an upgrade without surge", apps({ upgrades: { maxSurge: 0, maxUnavailable: 2 } }), ROLL, [2, 0, 6, "forces"], "one hour"],
  ["gke", "an upgrade of Spot VMs", apps({ spot: true }), ROLL, [1, 0, 6, "forces"], "one hour"],
  ["gke", "a blue-green upgrade", apps({ upgrades: { strategy: "BLUE_GREEN", batchNodes: 3 } }), ROLL, [3, 6, 6, "forces"], "soak"],
  ["gke", "an edit that ignores blue-green", apps({ "upgrades.strategy": "BLUE_GREEN" }), apps({ arguments: { "node_config.gvnic.enabled": true } }), [1, 1, 6, "forces"], "one hour"],
  ["gke", "a deletion", {}, DELETE, [6, 0, 0, "ignores"], "ignores"],
  ["gke", "a deletion that respects budgets", RESPECT, DELETE, [6, 0, 0, "forces"], "one hour"],
  ["gke", "a replacement", {}, apps({ spot: true }), [6, 0, 6, "ignores"], "ignores"],
  ["gke", "a rename", {}, apps({ name: "web" }), [6, 0, 6, "ignores"], "ignores"],
  ["gke", "a scale-down", {}, apps({ "size.count": 1 }), [3, 0, 0, "forces"], "one hour"],
  ["aks", "an upgrade", apps({ "upgrades.drainMinutes": 45 }), ROLL, [1, 1, 6, "fails"], "45 minutes, and then the upgrade fails"],
  ["aks", "an upgrade with a new surge", {}, { ...ROLL, ...apps({ "upgrades.maxSurge": "50%" }) }, [3, 3, 6, "fails"], "30 minutes"],
  ["aks", "an upgrade that cordons", apps({ "upgrades.undrainable": "Cordon" }), ROLL, [1, 1, 6, "fails"], "quarantines"],
  ["aks", "an upgrade of Spot nodes", apps({ spot: true }), ROLL, [1, 0, 6, "ignores"], "without draining"],
  ["aks", "a forced upgrade", { "cluster.arguments": { "upgrade_override.force_upgrade_enabled": true } }, ROLL, [1, 1, 6, "ignores"], "forced"],
  ["aks", "a rotation", {}, apps({ machineType: "Standard_D4ds_v5" }), [6, 6, 6, "ignores"], "rotation"],
  ["aks", "a deletion", {}, DELETE, [6, 0, 0, "fails"], "deletion"],
  ["aks", "a scale-down", {}, apps({ "size.count": 4 }), [2, 0, 0, "fails"], "scale-down"],
  ["eks", "an update", {}, ROLL, [1, 6, 6, "fails"], "PodEvictionFailure"],
  ["eks", "a forced update", {}, { ...ROLL, ...apps({ "updates.force": true }) }, [1, 6, 6, "forces"], "15 minutes"],
  ["eks", "a minimal update", apps({ updates: { strategy: "MINIMAL", maxUnavailable: "50%" } }), ROLL, [3, 0, 6, "fails"], "15 minutes"],
  ["eks", "a replacement", {}, apps({ machineType: "m7i.large" }), [6, 6, 6, "forces"], "5 minutes"],
  ["eks", "a deletion", {}, DELETE, [6, 0, 0, "forces"], "waits 5 minutes"],
  ["eks", "a scale-down", {}, apps({ "size.count": 5 }), [1, 0, 0, "forces"], "15 minutes"],
])("%s: %s", async (cloud, _, before, change, expected, text) => {
  const { drains, notSimulated } = await CLUSTERS[cloud].operation(change, { before });
  const found = drains.map((own) => [own.pool, own.batchSize, own.surge, own.replacements.length, own.whenBlocked]);
  expect(found).toEqual([["apps", ...expected]]);
  expect(drains[0].blockedText).toContain(text);
  expect(notSimulated).toEqual([]);
});

describe.each(Object.keys(CLUSTERS))("on %s", (cloud) => {
  const { operation, zones, start, edited, reviewed } = CLUSTERS[cloud];
  const POOL = POOL_LABELS[cloud];
  const autoscaled = apps({ size: { mode: cloud === "gke" ? "total" : "autoscale", min: 1, max: 10 } });

  test("a new node is a twin with the design's edits, and without the old node's state", async () => {
    const taints = [
      "node.kubernetes.io/disk-pressure",
      "ToBeDeletedByClusterAutoscaler",
      "old",
      "manual",
    ].map((key) => ({ key, effect: "NoSchedule" }));
    const { drains } = await operation(
      { ...ROLL, ...apps({ labels: { tier: "b" }, taints: [{ key: "new" }] }) },
      {
        before: apps({ labels: { tier: "a" }, taints: [{ key: "old" }] }),
        apps: [node("n", { cloud, pool: "apps", cpu: "1500m", taints })],
      },
    );
    const [twin] = drains[0].replacements;
    expect(twin.allocatable.cpu).toBe(1500);
    expect(twin.labels).toMatchObject({ [POOL]: "apps", tier: "b" });
    expect(twin.labels).not.toHaveProperty(["kubernetes.io/hostname"]);
    expect(twin.taints.map(({ key }) => key)).toEqual(["manual", "new"]);
  });

  test("another machine type has its own size and labels", async () => {
    const machineType = { gke: "t2a-standard-16", aks: "Standard_D16ps_v5", eks: "m7g.4xlarge" }[cloud];
    const { drains, notSimulated } = await operation(apps({ machineType }));
    expect(drains[0].replacements.map(({ labels }) => labels[ZONE]).sort()).toEqual(
      [...zones, ...zones].sort(),
    );
    const [{ labels, allocatable, taints }] = drains[0].replacements;
    expect(labels).toMatchObject({
      "node.kubernetes.io/instance-type": machineType,
      "kubernetes.io/arch": "arm64",
    });
    expect(Math.ceil(allocatable.cpu / 1000)).toBe(16);
    expect(taints.map(({ key }) => key)).toEqual(cloud === "gke" ? ["kubernetes.io/arch"] : []);
    expect(notSimulated).toEqual([expect.stringContaining("images run on arm64")]);
  });

  test("a pod that fits only within the error of a new machine's memory is at risk", async () => {
    const machineType = { gke: "n2-standard-2", aks: "Standard_D2ds_v5", eks: "m7i.large" }[cloud];
    const [{ allocatable, memoryError }] = (await operation(apps({ machineType }))).drains[0].replacements;
    expect(memoryError / 2 ** 33).toBeCloseTo(0.06);
    async function harmWith(less) {
      const spec = { nodeSelector: { tier: "big" } };
      const objects = [deployment("web", { on: ["apps-1"], memory: `${allocatable.memory - less}`, spec })];
      const labels = { tier: "big" };
      const running = nodes("apps", 6, { cloud, zones, labels });
      return (
        await operation(apps({ machineType }), { objects, apps: running, before: apps({ labels }) })
      ).harm();
    }
    expect(await harmWith(-1)).toEqual(["web unschedulable"]);
    expect(await harmWith(memoryError - 1)).toEqual(["web downtime", "web at-risk"]);
    expect(await harmWith(memoryError)).toEqual(["web downtime"]);
  });

  test("a certain shortage is an error and leads the headline, though no victim is certain", async () => {
    const objects = ["api", "web"].map((name, i) =>
      deployment(name, { on: [1, 2, 3].map((n) => `apps-${3 * i + n}`), cpu: "2" }),
    );
    const tool = deployment("tool", { on: ["system-1"], cpu: "1" });
    const live = await (
      await operation(DELETE, { objects: [...objects, tool], before: { "pools[0].taints": [] } })
    ).check();
    const message = "Some pods will have no node to run on after they leave apps.";
    const detail = "The remaining nodes lack 1 CPU for default/api and default/web.";
    expect(workloadHeadline(live, false)).toEqual([{ tone: "danger", text: `${message} ${detail}` }]);
    expect(live.findings.filter(({ rule }) => rule === "workload-unschedulable")).toMatchObject([
      { severity: "error", message },
    ]);
    expect(live.readiness[0].evidence).toEqual([message, detail]);
  });

  test("the budgets line says if the snapshot has no budget", async () => {
    const evidence = async (objects) =>
      (await (await operation(ROLL, { objects })).check()).readiness.find(
        ({ rule }) => rule === "workload-blocked",
      ).evidence[0];
    expect(await evidence([])).toContain("has no PodDisruptionBudget at all");
    expect(await evidence([budget("web", { maxUnavailable: 1 })])).toContain(
      "In the simulated drain of apps",
    );
  });

  test("a renamed pool's nodes have the new name", async () => {
    const { drains, added } = await operation(apps({ name: "web" }));
    expect([drains[0].replacements[0].labels[POOL], added]).toEqual(["web", []]);
  });

  test("a pool that has no more nodes than its new size is not drained", async () => {
    const size = fixed(cloud === "gke" ? 1 : 3);
    const shrunk = (count) => operation(apps({ size }), { apps: nodes("apps", count, { cloud, zones }) });
    expect((await shrunk(3)).drains).toEqual([]);
    expect((await shrunk(4)).drains).toMatchObject([{ count: 1, nodes: { length: 4 } }]);
  });

  test("only a new NoExecute taint moves pods off nodes that are edited in place", async () => {
    const tainted = (effect) => operation(apps({ taints: [{ key: "a", effect }] }));
    expect(await tainted("NO_SCHEDULE")).toMatchObject({ drains: [], edited: { size: 6 }, notSimulated: [] });
    expect(await tainted("NO_EXECUTE")).toMatchObject({
      drains: [{ taints: [{ key: "a" }], whenBlocked: "ignores" }],
      notSimulated: [],
    });
  });

  test("the autoscaler may add nodes up to the maximum", async () => {
    const { spare } = await operation(ROLL, { before: autoscaled });
    expect(spare).toMatchObject([{ count: 4, choices: zones.map((zone) => ({ labels: { [ZONE]: zone } })) }]);
  });

  test("a pool that the snapshot lacks is not checked", async () => {
    expect(await operation(ROLL, { apps: [] })).toMatchObject({
      drains: [],
      notSimulated: [expect.stringContaining("no nodes of apps")],
    });
  });

  test("a later step knows of the pools that earlier steps created and removed", async () => {
    const snapshot = snapshotOf([
      nodes("apps", 6, { cloud, zones, cpu: "3" }),
      nodes("system", 3, { cloud, zones }),
    ]);
    const running = await openSnapshot(snapshot, { cloud: CLUSTERS[cloud].cloud, design: start });
    const beside = edited(
      {
        "pools[2]": { ...start.pools[1], name: "next" },
        ...apps({ taints: [{ key: "superseded-by", value: "next" }] }),
      },
      start,
    );
    const removed = edited(DELETE, beside);
    const removal = operationOf(reviewed(beside, removed), running);
    expect(removal).toMatchObject({ drains: [{ pool: "apps" }], notSimulated: [] });
    expect(removal.added.map(({ allocatable, taints }) => [allocatable.cpu, taints])).toEqual(
      Array(6).fill([3000, []]),
    );

    const later = operationOf(
      reviewed(removed, edited({ ...ROLL, "pools[0].version": undefined }, removed)),
      running,
    );
    expect(later.drains.map(({ pool }) => pool)).toEqual(["system"]);
    expect(later.edited.size).toBe(6);
    expect(later.notSimulated).toEqual([
      expect.stringContaining("no nodes of next"),
      expect.stringContaining("removal of apps"),
    ]);
  });

  test("a lost cluster has no drains", async () => {
    expect(await operation({ retired: true })).toMatchObject({ clusterLost: true, drains: [] });
  });

  test("the next upgrade rolls every pool", async () => {
    const snapshot = snapshotOf([nodes("apps", 6, { cloud }), nodes("system", 3, { cloud })]);
    const running = await openSnapshot(snapshot, { cloud: CLUSTERS[cloud].cloud, design: start });
    expect(nextUpgradeOf(CLUSTERS[cloud].cloud, start, running)).toMatchObject({
      controlPlane: { to: "1.36" },
      drains: [{ pool: "system" }, { pool: "apps" }],
    });
  });
});

test("GKE's per-zone maximum applies to each zone", async () => {
  const before = apps({ size: { mode: "perZone", min: 1, max: 2 } });
  const { spare } = await gke.operation(ROLL, {
    before,
    apps: nodes("apps", 3, { zones: gke.zones.slice(0, 2) }),
  });
  expect(spare.map(({ choices, count }) => [choices[0].labels[ZONE], count])).toEqual([
    [gke.zones[1], 1],
    [gke.zones[2], 2],
  ]);
});

test("a cluster-wide edit rolls every pool, and an unknown impact is not checked", async () => {
  const { drains } = await gke.operation({ "cluster.arguments": { enable_intranode_visibility: true } });
  expect(drains.map(({ pool }) => pool)).toEqual(["system", "apps"]);
  expect(await gke.operation(apps({ zones: gke.zones.slice(1) }))).toMatchObject({
    drains: [],
    notSimulated: [expect.stringContaining("node_locations is unknown")],
  });
});

test("a GKE pool with auto-upgrade follows its control plane later", async () => {
  const { drains, newNodes } = await gke.operation(
    { "cluster.version": "1.36" },
    { before: apps({ autoUpgrade: true }) },
  );
  expect([drains.map(({ pool, later }) => [pool, later]), newNodes.size]).toEqual([[["apps", true]], 0]);
});

test("an EKS group grows only if an autoscaler runs, and its replacement starts at its minimum", async () => {
  const before = apps({ size: { min: 2, max: 10 } });
  const replaced = (image) =>
    eks.operation(apps({ machineType: "m7i.large" }), {
      before,
      objects: [deployment("kube-system/a", { on: ["system-1"], image })],
    });
  expect(await replaced("coredns:1")).toMatchObject({
    drains: [{ replacements: { length: 2 } }],
    spare: [],
    provisioner: undefined,
  });
  expect(await replaced("registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.0")).toMatchObject({
    spare: [{ count: 8 }],
  });
  expect(await replaced("public.ecr.aws/karpenter/controller:1.9.0")).toMatchObject({
    provisioner: "Karpenter",
  });
});

test.each([
  ["examples/plans/gke-machine-type.json", "gke", "forces"],
  ["examples/plans/eks-disk-size.json", "eks", "fails"],
  ["test/plans/gke-pool-renamed.json", "gke", "ignores"],
  ["test/plans/gke-inline-pool.json", "gke", "forces"],
  ["test/plans/aks-pool-removed.json", "aks", "fails"],
  ["test/plans/aks-system-vm-size.json", "aks", "ignores"],
  ["test/plans/eks-instance-type.json", "eks", "forces"],
])("Terraform's own plan %s drains the pools that its impacts name", async (file, cloud, whenBlocked) => {
  const { clusters } = await splitPlan(readPlanFile(readFileSync(file)));
  const changed = clusters.find(({ changes }) => changes.some(({ action }) => action !== "no-op"));
  const review = await reviewClusterPlan(changed, { today: "2026-12-31" });
  const snapshot = snapshotOf(review.baseline.design.pools.map(({ name }) => nodes(name, 3, { cloud })));
  const { drains } = operationOf(review, (await openForPlan(snapshot, [changed])).running);
  expect(drains).toMatchObject([{ pool: review.impacts[0].pool, nodes: { length: 3 }, whenBlocked }]);
});

test("an AKS pool moves into zones and out of them", async () => {
  const zonesOf = ({ drains }) => [...new Set(drains[0].replacements.map(({ labels }) => labels[ZONE]))];
  const zoneless = { before: apps({ zones: [] }), apps: nodes("apps", 6, { cloud: "aks", zone: "0" }) };
  expect(zonesOf(await aks.operation(apps({ zones: ["1", "2"] }), zoneless))).toEqual(aks.zones.slice(0, 2));
  expect(zonesOf(await aks.operation(apps({ zones: ["3"] })))).toEqual(aks.zones.slice(2));
  expect(zonesOf(await aks.operation(apps({ zones: [] })))).toEqual(["0"]);
});

test("pods that select their AKS pool by name cannot move to the temporary pool of a rotation", async () => {
  const on = ["apps-1", "apps-2", "apps-3"];
  const guarded = (name, spec) => [deployment(name, { on, spec }), budget(name, { maxUnavailable: 1 })];
  const objects = [
    ...guarded("free", {}),
    ...guarded("pinned", { nodeSelector: { [POOL_LABELS.aks]: "apps" } }),
  ];
  expect((await aks.operation(ROLL, { objects })).harm()).toEqual([]);
  const rotation = await aks.operation(apps({ machineType: "Standard_D4ds_v5" }), { objects });
  expect(rotation.harm()).toContain("pinned blocked");
  expect(rotation.harm().filter((line) => line.startsWith("free"))).toEqual(["free downtime"]);
});

test("a NoExecute taint takes down the workloads that do not tolerate it, whatever their budgets", async () => {
  const on = ["apps-1", "apps-2"];
  const tolerant = deployment("tolerant", { on, spec: { tolerations: [{ key: "a", operator: "Exists" }] } });
  const objects = [tolerant, deployment("web", { on }), budget("web", { maxUnavailable: 0 })];
  const { harm } = await gke.operation(apps({ taints: [{ key: "a", effect: "NO_EXECUTE" }] }), { objects });
  expect(harm()).toEqual(["web downtime"]);
});

test("a pod that selects a label which was added to one node is not checked", async () => {
  const labeled = [node("a", { pool: "apps", labels: { disk: "ssd" } }), node("b", { pool: "apps" })];
  const rolled = (spec) =>
    gke.operation(ROLL, { apps: labeled, objects: [deployment("db", { on: ["a"], spec })] });
  expect((await rolled({ nodeSelector: { disk: "ssd" } })).notSimulated).toEqual([
    expect.stringContaining("label disk"),
  ]);
  expect((await rolled({})).notSimulated).toEqual([]);
});

test("disks that may not fit on a smaller AKS machine are not checked", async () => {
  const on = Array(10).fill("apps-1");
  const disks = on.map((_, i) => volume(`data-db-${i}`, { zone: aks.zones[0] }));
  const objects = [
    statefulSet("db", { on, claims: ["data"], spec: { nodeSelector: { tier: "db" } } }),
    ...disks,
  ];
  const labels = { tier: "db", "node.kubernetes.io/instance-type": "Standard_D8ds_v5" };
  const options = { objects, apps: nodes("apps", 6, { cloud: "aks", zones: aks.zones, cpu: "8", labels }) };
  const harm = async (machineType) => (await aks.operation(apps({ machineType }), options)).harm();
  expect(await harm("Standard_D2ds_v5")).toContain("db not-checked");
  expect(await harm("Standard_D4ds_v5")).toEqual(["db downtime"]);
});

test("an AKS add-on's single replica does not lead the headline", async () => {
  const objects = [deployment("gatekeeper-system/gatekeeper-audit", { on: ["apps-1"] })];
  const live = await (await aks.operation(ROLL, { objects })).check();
  expect(live.workloads).toMatchObject([{ outcome: "downtime", system: true }]);
  expect(workloadHeadline(live, false)).toEqual([]);
});

test("AKS's upgrade channel leaves no doubt if the change upgrades every pool itself", async () => {
  const before = { ...ROLL, "pools[0].version": undefined };
  const doubts = async (more) =>
    (await aks.operation({ "cluster.version": "1.36", ...more }, { before })).notSimulated;
  expect(await doubts({})).toEqual([]);
  expect(await doubts(apps({ version: "1.35" }))).toEqual([
    expect.stringContaining("kubernetes_version is unknown"),
  ]);
});

test("gives new EKS nodes the max pods and the reservations of their group", async () => {
  const replacementAfter = async (edits) =>
    (await eks.operation(apps(edits))).drains[0].replacements[0].allocatable;
  const plain = await replacementAfter({ "userData.commands": "date" });
  const reserved = await replacementAfter({ kubelet: { maxPods: 20, systemReserved: { cpu: "1960m" } } });
  expect(reserved).toMatchObject({ pods: 20, cpu: plain.cpu / 2, memory: plain.memory });
  // This is the estimate for the type, which the running nodes exceed.
  expect(plain.pods).toBeGreaterThan(58);
  expect((await replacementAfter({ "kubelet.maxPods": 58 })).pods).toBe(58);
});

describe("the ephemeral storage of new nodes", () => {
  const SSDS = "node_config.ephemeral_storage_local_ssd_config.local_ssd_count";
  const RAID = { "userData.configuration": "instance: { localStorage: { strategy: RAID0 } }" };
  const existing = (version) => ({
    launchTemplate: { mode: "existing", id: "lt-0123456789abcdef0", version },
  });
  const temporary = {
    machineType: "Standard_D16ds_v5",
    diskType: "Managed",
    arguments: { kubelet_disk_type: "Temporary" },
  };

  // prettier-ignore
  test.each([
    ["gke", "a smaller boot disk", { diskSizeGb: 700 }, { diskSizeGb: 200 }, "unschedulable"],
    ["aks", "a smaller OS disk", { diskSizeGb: 600 }, { diskSizeGb: 200 }, "unschedulable"],
    ["eks", "a smaller volume", { diskSizeGb: 600 }, { diskSizeGb: 200 }, "unschedulable"],
    ["eks", "a volume that is still large enough", { diskSizeGb: 600 }, { diskSizeGb: 500 }, undefined],
    ["eks", "a type that the catalog lacks", { machineType: "m99.large", diskSizeGb: 600 }, { diskSizeGb: 200 }, "unschedulable"],
    ["gke", "fewer local SSDs", { arguments: { [SSDS]: 2 } }, { arguments: { [SSDS]: 1 } }, "unschedulable"],
    ["gke", "a smaller boot disk beside local SSDs", { arguments: { [SSDS]: 2 } }, { diskSizeGb: 20 }, undefined],
    ["aks", "a smaller temporary disk", temporary, { machineType: "Standard_D4ds_v5" }, "unschedulable"],
    ["eks", "another instance store", { machineType: "m6id.4xlarge", ...RAID }, { machineType: "m6id.xlarge" }, "not-checked"],
    ["eks", "the same instance store", { machineType: "m6id.4xlarge", ...RAID }, { "userData.commands": "date" }, undefined],
    ["eks", "another version of an existing launch template", existing(1), existing(2), "not-checked"],
  ])("%s: %s", async (cloud, _, before, change, outcome) => {
    const { operation, zones } = CLUSTERS[cloud];
    const container = { resources: { requests: { "ephemeral-storage": "400Gi" } } };
    const result = await operation(apps(change), {
      before: apps(before),
      apps: nodes("apps", 6, { cloud, zones, allocatable: { "ephemeral-storage": "520Gi" } }),
      objects: [deployment("cache", { on: ["apps-1"], container }), deployment("web", { on: ["apps-2"] })],
    });
    expect(result.drains).toHaveLength(1);
    expect(result.harm().filter((line) => !line.endsWith("downtime"))).toEqual(outcome ? [`cache ${outcome}`] : []);
  });
});
