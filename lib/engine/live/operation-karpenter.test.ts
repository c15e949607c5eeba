import { describe, expect, test } from "vitest";
import { example } from "../../../test/fixtures/reviewing";
import {
  budget,
  daemonSet,
  deployment,
  node,
  nodes,
  snapshotOf,
  statefulSet,
  volume,
} from "../../../test/support/kubernetes";
import { checkLive, checkNextUpgrade } from "../../workflows/snapshot/check-live";
import { openSnapshot } from "../../workflows/snapshot/open";

const eks = await example("eks-production");
const zones = ["a", "b", "c"].map((zone) => `us-east-1${zone}`);
const FAMILY = "karpenter.k8s.aws/instance-family";
const general = {
  name: "general",
  requirements: [{ key: FAMILY, values: ["m6i"] }],
  limits: { cpu: "100" },
  nodeClass: { ami: "al2023@latest" },
};
const start = eks.edited({
  "cluster.karpenter": { enabled: true },
  pools: ["system", "apps"].map((name) => ({
    name,
    machineType: "m6i.xlarge",
    size: { mode: "fixed", count: 3 },
  })),
  karpenterPools: [general],
});
const provisioned = (name, zone, type = "on-demand") =>
  node(name, {
    zone,
    allocatable: { "ephemeral-storage": "178Gi" },
    labels: {
      "karpenter.sh/nodepool": "general",
      "karpenter.sh/capacity-type": type,
      "node.kubernetes.io/instance-type": "m6i.xlarge",
    },
  });
const managed = ["system", "apps"].flatMap((pool) => nodes(pool, 3, { cloud: "eks", zones }));
const own = zones.map((zone, i) => provisioned(`general-${i + 1}`, zone));
const onKarpenter = { nodeSelector: { "karpenter.sh/nodepool": "general" } };

async function check(change, objects, before = {}) {
  const old = eks.edited(before, start);
  const design = eks.edited(change, old);
  const running = await openSnapshot(snapshotOf([managed, own, ...objects]), {
    cloud: eks.cloud,
    design,
    before: old,
  });
  const live = await checkLive(eks.reviewed(old, design), running);
  const harm = live.workloads.filter(({ outcome }) => outcome !== "downtime");
  return {
    ...live,
    running,
    harm: harm.map(({ name, outcome }) => `${name} ${outcome}`),
    reason: harm[0]?.reason,
  };
}

describe("when a managed group is deleted", () => {
  const deleted = { "pools[1]": undefined };
  const large = (options = {}) => deployment("db", { on: ["apps-1"], cpu: "12", ...options });

  test("Karpenter adds a node that is large enough", async () => {
    expect((await check(deleted, [large()])).harm).toEqual([]);
  });

  test.each([
    ["taints", { "karpenterPools[0].taints": [{ key: "batch" }] }, "No NodePool in the design launches"],
    ["limits", { "karpenterPools[0].limits.cpu": "20" }, "The limits of NodePool/general leave no room"],
    [
      "machine types",
      {
        "karpenterPools[0].requirements": [
          { key: "node.kubernetes.io/instance-type", values: ["m6i.xlarge"] },
        ],
      },
      "No machine type of NodePool/general is large enough",
    ],
  ])("the pool's %s can prevent that", async (_, before, reason) => {
    const result = await check(deleted, [large()], before);
    expect(result.harm).toEqual(["db unschedulable"]);
    expect(result.reason).toContain(reason);
  });

  test("a new node also runs the DaemonSets", async () => {
    const only = {
      "karpenterPools[0].requirements": [
        { key: "node.kubernetes.io/instance-type", values: ["m6i.4xlarge"] },
      ],
    };
    expect((await check(deleted, [large()], only)).harm).toEqual([]);
    const agent = daemonSet("agent", { on: [], cpu: "5" });
    expect((await check(deleted, [large(), agent], only)).harm).toEqual(["db unschedulable"]);
  });

  test("limits that allow only some of the nodes put the pods at risk", async () => {
    const result = await check(deleted, [large({ on: ["apps-1", "apps-2", "apps-3"] })], {
      "karpenterPools[0].limits.cpu": "40",
    });
    expect(result.harm).toEqual(["db at-risk"]);
    expect(result.reason).toContain("may reach its limits");
  });

  test("a pod that selects the group by name finds no node", async () => {
    const spec = { nodeSelector: { "eks.amazonaws.com/nodegroup": "apps" } };
    expect((await check(deleted, [large({ spec })])).harm).toEqual(["db unschedulable"]);
  });

  test("a label that the catalog cannot decide is not checked", async () => {
    const spec = { nodeSelector: { "karpenter.k8s.aws/instance-network-bandwidth": "12500" } };
    expect((await check(deleted, [large({ spec })])).harm).toEqual(["db not-checked"]);
  });
});

describe("when a Karpenter pool drifts", () => {
  const relabeled = { "karpenterPools[0].labels": { team: "web" } };
  const web = (options = {}) =>
    deployment("web", { on: ["general-1", "general-2"], spec: onKarpenter, ...options });

  test("its pods move to the replacements", async () => {
    const result = await check(relabeled, [web()]);
    expect(result.harm).toEqual([]);
    expect(result.notSimulated).toBeUndefined();
    expect(JSON.stringify(result.readiness)).toContain("In the simulated drain of NodePool/general");
  });

  test("a budget holds the node, and the finding is on the pool", async () => {
    const strict = budget("web", { maxUnavailable: 0, selector: { matchLabels: { app: "web" } } });
    const result = await check(relabeled, [web(), strict]);
    expect(result.harm).toEqual(["web blocked"]);
    expect(result.reason).toContain("Karpenter does not replace the node until the pods can be evicted.");
    expect(result.findings.find(({ rule }) => rule === "workload-blocked").path).toBe(
      "karpenterPools.general",
    );
  });

  test("so does the do-not-disrupt annotation, until the grace period ends", async () => {
    const pinned = web({ annotations: { "karpenter.sh/do-not-disrupt": "true" } });
    const result = await check(relabeled, [pinned], { "karpenterPools[0].terminationGracePeriod": "2h" });
    expect(result.harm).toEqual(["web blocked"]);
    expect(result.reason).toContain("Karpenter waits 2h, and then deletes the pods anyway.");
  });

  test("pods that do not tolerate a new taint keep their nodes from being replaced", async () => {
    const result = await check({ "karpenterPools[0].taints": [{ key: "batch" }] }, [web()]);
    expect(result.harm).toEqual(["web blocked"]);
    expect(result.reason).toContain("until the pods fit elsewhere");
  });

  test("a pool at its limits cannot launch a replacement", async () => {
    const result = await check(relabeled, [web()], { "karpenterPools[0].limits.cpu": "12" });
    expect(result.notSimulated.join()).toContain("NodePool/general is at its limits");
  });

  test("deleting the pool leaves its pods without a node", async () => {
    expect((await check({ karpenterPools: undefined }, [web()])).harm).toEqual(["web unschedulable"]);
  });

  test("the next upgrade drains it too", async () => {
    const strict = budget("web", { maxUnavailable: 0, selector: { matchLabels: { app: "web" } } });
    const { running } = await check(relabeled, [web(), strict]);
    const { workloads } = await checkNextUpgrade(eks.cloud, start, running);
    expect(workloads).toMatchObject([
      { name: "web", pool: "NodePool/general", outcome: "blocked", later: true },
    ]);
  });
});

describe("the ephemeral storage of a new Karpenter node", () => {
  const nodeClass = (edits) => ({ "karpenterPools[0].nodeClass": { ...general.nodeClass, ...edits } });
  const sized = (size, deviceName = "/dev/xvda") => nodeClass({ volumes: [{ deviceName, size }] });
  const cache = (on, cpu = "1") =>
    deployment("cache", {
      on: [on],
      spec: onKarpenter,
      container: { resources: { requests: { cpu, "ephemeral-storage": "100Gi" } } },
    });

  test.each([
    ["a volume that is still large enough", sized("150Gi"), []],
    ["a smaller volume", sized("50Gi"), ["cache blocked"]],
    ["a large volume that is not the kubelet's", sized("200Gi", "/dev/xvdf"), ["cache blocked"]],
    ["another node class", nodeClass({ name: "other", existing: true }), ["cache not-checked"]],
  ])("follows %s", async (_, change, harm) => {
    expect((await check(change, [cache("general-1")], sized("200Gi"))).harm).toEqual(harm);
  });

  test("is that of the running nodes if the node class is not in the design", async () => {
    const result = await check(
      { "pools[1]": undefined },
      [cache("apps-1", "12")],
      nodeClass({ existing: true }),
    );
    expect(result.harm).toEqual([]);
  });

  test("follows the OS disk on AKS", async () => {
    const aks = await example("aks-overlay");
    const old = aks.edited({
      "cluster.arguments": {
        "node_provisioning_profile.mode": "Auto",
        "node_provisioning_profile.default_node_pools": "None",
      },
      karpenterPools: [{ name: "general", nodeClass: { diskSizeGb: 200 } }],
    });
    const labels = {
      "karpenter.sh/nodepool": "general",
      "node.kubernetes.io/instance-type": "Standard_D4s_v5",
    };
    const objects = [
      node("general-1", { labels, allocatable: { "ephemeral-storage": "178Gi" } }),
      cache("general-1"),
    ];
    const outcomes = async (size) => {
      const design = aks.edited({ "karpenterPools[0].nodeClass.diskSizeGb": size }, old);
      const running = await openSnapshot(snapshotOf(objects), { cloud: aks.cloud, design, before: old });
      return (await checkLive(aks.reviewed(old, design), running)).workloads.map(({ outcome }) => outcome);
    };
    expect(await outcomes(150)).toEqual(["downtime"]);
    expect(await outcomes(30)).toEqual(["blocked"]);
  });
});

describe("the disks of pods that need a new Karpenter node", () => {
  const deleted = { "pools[1]": undefined };
  /** No running node has the label that it selects. */
  const database = (pods, disks) => {
    const on = Array(pods).fill("apps-1");
    const claims = Array.from({ length: disks }, (_, i) => `data${i}`);
    const spec = { nodeSelector: { "karpenter.k8s.aws/instance-size": "xlarge" } };
    return [
      statefulSet("db", { on, claims, spec }),
      ...claims.flatMap((claim) => on.flatMap((_, i) => volume(`${claim}-db-${i}`, { zone: zones[0] }))),
    ];
  };

  test("are not checked if one pod has more than the node may attach", async () => {
    expect((await check(deleted, database(1, 20))).harm).toEqual([]);
    const result = await check(deleted, database(1, 21));
    expect(result.harm).toEqual(["db not-checked"]);
    expect(result.reason).toContain("m6i.xlarge for it, which may be able to attach only 20 disks");
  });

  test("need more nodes, which count against the pool's limits", async () => {
    const oneMore = { "karpenterPools[0].limits.cpu": "16" };
    expect((await check(deleted, database(4, 5), oneMore)).harm).toEqual([]);
    expect((await check(deleted, database(4, 6), oneMore)).harm).toEqual(["db at-risk"]);
  });

  test("may be tied to a zone by the StorageClass of an ephemeral volume", async () => {
    const spec = { volumes: [{ name: "scratch", ephemeral: {} }] };
    const harmIn = async (zone) =>
      (
        await check(deleted, [deployment("db", { on: ["apps-1"], cpu: "12", spec })], {
          "karpenterPools[0].zones": [zone],
        })
      ).harm;
    expect(await harmIn(zones[0])).toEqual(["db local-data"]);
    expect(await harmIn(zones[1])).toEqual(["db not-checked", "db local-data"]);
  });
});

test("a snapshot counts a pool's nodes by machine type and capacity type", async () => {
  const snapshot = snapshotOf([managed, own, provisioned("cheap", zones[0], "spot")]);
  const { facts } = await openSnapshot(snapshot, { cloud: eks.cloud, design: start });
  expect(facts.otherNodes).toEqual([]);
  expect(facts.pools["NodePool/general"].machines).toEqual([
    { machine: "m6i.xlarge", spot: false, nodes: 3 },
    { machine: "m6i.xlarge", spot: true, nodes: 1 },
  ]);
});
