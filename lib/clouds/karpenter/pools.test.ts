import { describe, expect, it } from "vitest";
import * as onAks from "../../../test/fixtures/aks";
import { edited, production, reviewOf } from "../../../test/fixtures/eks";
import { TODAY } from "../../../test/fixtures/reviewing";
import { AUTO_POOLS } from "../../../test/fixtures/rule-cases/eks/settings";
import { editField } from "../../design/edit";
import { applyEdits } from "../../design/path";
import { estimate } from "../../engine/estimate/estimate";
import { aks } from "../aks";
import { AUTO_PROVISIONING } from "../aks/karpenter/provider";
import { drains as aksDrains } from "../aks/live/drains";
import { machineNamed as vmNamed } from "../aks/machines";
import { eks } from "../eks";
import { hasWindowsNodes } from "../eks/effective-values";
import { poolDocuments } from "../eks/karpenter/pools";
import { KARPENTER } from "../eks/karpenter/providers";
import { drains as eksDrains } from "../eks/live/drains";
import { machineNamed } from "../eks/machines";
import { matchingMachines } from "./requirements";

const row = (name, operator, ...values) => ({ key: `karpenter.k8s.aws/instance-${name}`, operator, values });
const withPools = (...karpenterPools) =>
  production({ "cluster.region": "us-east-1", "cluster.karpenter": { enabled: true }, karpenterPools });
const NAP = { "node_provisioning_profile.mode": "Auto" };

describe("requirements", () => {
  const names = (...requirements) =>
    matchingMachines(KARPENTER, requirements).machines.map(({ name }) => name);

  it("compares numbers as numbers, and lets a missing label meet only NotIn and DoesNotExist", () => {
    const t3 = row("family", "In", "t3");
    expect(names(t3, row("memory", "Gt", "8192"))).toEqual(["t3.xlarge", "t3.2xlarge"]);
    expect(names(t3, row("memory", "Lte", "1024"))).toEqual(["t3.nano", "t3.micro"]);
    expect(names(t3, row("gpu-name", "NotIn", "t4"), row("gpu-count", "DoesNotExist"))).toHaveLength(7);
    expect(names(t3, row("gpu-count", "Lt", "1"))).toEqual([]);
  });

  it("gives a node its well-known labels", () => {
    const design = withPools({ name: "gpu" });
    expect(eks.karpenter.labelsOf(design, design.karpenterPools[0], machineNamed("g5.xlarge"))).toMatchObject(
      {
        "karpenter.sh/nodepool": "gpu",
        "kubernetes.io/os": "linux",
        "karpenter.k8s.aws/instance-cpu-manufacturer": "amd",
        "karpenter.k8s.aws/instance-gpu-name": "a10g",
      },
    );
    expect(AUTO_PROVISIONING.labelsOf(vmNamed("Standard_NC24ads_A100_v4"))).toMatchObject({
      "karpenter.azure.com/sku-family": "N",
      "karpenter.azure.com/sku-series": "NCads_v4",
      "karpenter.azure.com/sku-gpu-name": "A100",
    });
  });
});

describe("documents", () => {
  it("adds nothing to a node's template, and merges the other settings as a patch", () => {
    const configuration = "kubelet: { podsPerCore: 4 }\nrole: null\ninstanceProfile: mine";
    const nodeClass = { maxPods: 0, volumes: [{ encrypted: "off", type: "unset" }], configuration };
    const pool = { name: "a", capacityTypes: [], taints: [{ key: "k" }], nodeClass };
    const [ownClass, ownPool] = poolDocuments(withPools(pool)).map(({ value }) => value.spec);
    expect(ownPool.template).toEqual({
      spec: {
        nodeClassRef: { group: "karpenter.k8s.aws", kind: "EC2NodeClass", name: "a" },
        requirements: [],
        taints: [{ key: "k", effect: "NoSchedule" }],
      },
    });
    expect(ownClass).not.toHaveProperty("role");
    expect(ownClass.kubelet).toEqual({ maxPods: 0, podsPerCore: 4 });
    expect(ownClass.blockDeviceMappings[0].ebs).toEqual({ volumeSize: "100Gi", encrypted: false });
  });

  it("writes a shared class once, edits it in every pool, and leaves an existing class out", () => {
    const design = withPools(
      { name: "a" },
      { name: "b", nodeClass: { name: "a" } },
      { name: "c", nodeClass: { existing: true } },
    );
    expect(poolDocuments(design).map(({ address }) => address)).toEqual([
      "EC2NodeClass/a",
      "NodePool/a",
      "NodePool/b",
      "NodePool/c",
    ]);
    const field = eks.karpenter.poolFields.find(({ path }) => path.at(-1) === "maxPods");
    const next = applyEdits(design, editField(design, field, 50, design.karpenterPools[1], "karpenterPools"));
    expect(next.karpenterPools.map(({ nodeClass }) => nodeClass.maxPods)).toEqual([50, 50, undefined]);
  });
});

it.each([
  ["Karpenter", eks, production({ "cluster.karpenter": { enabled: true } }), reviewOf],
  ["Auto Mode", eks, production({ "cluster.arguments": AUTO_POOLS }), reviewOf],
  ["AKS", aks, onAks.production({ "cluster.arguments": NAP }), onAks.reviewOf],
])("has presets for %s that get no finding", (_, cloud, base, review) => {
  const design = { ...base, karpenterPools: cloud.karpenter.presets.map(({ pool }) => pool(base)) };
  expect(review(design).findings.filter(({ path }) => path.startsWith("karpenterPools"))).toEqual([]);
  const badges = cloud.clusterModel(design).karpenterPools.map(({ badges }) => badges.join());
  expect(badges).toEqual(["", "", "Arm", "GPU"]);
});

it("reads the gate for static pools from the Helm values, and not from a comment in them", () => {
  const rulesWith = (configuration) =>
    reviewOf(
      edited(withPools({ name: "a", replicas: 2 }), { "cluster.karpenter.configuration": configuration }),
    ).findings.map(({ rule }) => rule);
  expect(rulesWith("logLevel: info # staticCapacity: true")).toContain("eks.karpenter-feature");
  expect(rulesWith('settings: { featureGates: { staticCapacity: "true" } }')).not.toContain(
    "eks.karpenter-feature",
  );
});

it("ignores the Windows AMI of a pool that has moved to Auto Mode", () => {
  const withKind = (kind) => withPools({ name: "a", nodeClass: { kind, ami: "windows2022@latest" } });
  expect(["EC2NodeClass", "NodeClass"].map(withKind).map(hasWindowsNodes)).toEqual([true, false]);
});

it("tells the simulation of the nodes that the design does not describe, as the cost does", () => {
  const both = edited(withPools({ name: "a" }), { "cluster.arguments": { "compute_config.enabled": true } });
  expect(eksDrains.provisioner(both)).toBe("EKS Auto Mode");
  const onAksWith = (...names) =>
    aksDrains.provisioner(
      onAks.production({ "cluster.arguments": NAP, karpenterPools: names.map((name) => ({ name })) }),
    );
  expect([onAksWith("default"), onAksWith("default", "system-surge")]).toEqual([
    "Node auto-provisioning",
    undefined,
  ]);
});

describe("estimate", () => {
  const M7I = [row("family", "In", "m7i"), row("size", "In", "xlarge", "2xlarge")];
  // An m7i.xlarge, with the default 20 GiB of gp3.
  const NODE = 0.2016 * 730 + 1.6;
  const ownOf = (pool, machines?) => {
    const facts = machines && {
      otherNodes: [],
      pools: { "NodePool/a": { nodes: 0, versions: [], machines } },
    };
    return estimate(eks, withPools({ name: "a", requirements: M7I, ...pool }), TODAY, facts).pools.at(-1);
  };

  it("fills the tightest limit", () => {
    const { name, capacity, cost } = ownOf({ limits: { cpu: 100, memory: "160Gi" } });
    expect([name, capacity.min.nodes, capacity.max.nodes, cost.min]).toEqual(["NodePool/a", 0, 10, 0]);
    expect(cost.max).toBeCloseTo(10 * NODE);
  });

  it("takes the cheapest type of the most expensive shape", () => {
    const requirements = [row("family", "In", "c7i", "r6a", "r7i"), row("size", "In", "xlarge")];
    expect(ownOf({ requirements, limits: { cpu: 8 } }).cost.assumed).toEqual([
      "2 r6a.xlarge nodes in NodePool/a at its limits",
    ]);
  });

  it("counts a static pool at both ends", () => {
    const { capacity, cost } = ownOf({ replicas: 3 });
    expect([capacity.min.nodes, capacity.max.nodes, cost.min]).toEqual([3, 3, cost.max]);
  });

  it("says that a pool has no limit", () => {
    expect(ownOf({})).toMatchObject({
      uncounted: expect.arrayContaining(["nodes"]),
      cost: { leftOut: ["the growth of NodePool/a (it has no limit)"] },
    });
  });

  it("does not count AMD GPUs against a limit on NVIDIA's", () => {
    const limits = { other: { "nvidia.com/gpu": "4" } };
    const leftOut = (family) => ownOf({ requirements: [row("family", "In", family)], limits }).cost.leftOut;
    expect(["g4dn", "g4ad"].map(leftOut)).toEqual([[], ["the growth of NodePool/a (it has no limit)"]]);
  });

  it("prices the running nodes, and never puts the maximum below them", () => {
    const running = [
      { machine: "m7i.xlarge", spot: false, nodes: 3 },
      { machine: "m7i.xlarge", spot: true, nodes: 1 },
    ];
    for (const [cpu, nodes] of [
      [40, 10],
      [4, 4],
    ]) {
      const { cost, expectedNodes, capacity } = ownOf({ limits: { cpu } }, running);
      expect(cost.expected).toBeCloseTo(3 * NODE + 1.6);
      expect([expectedNodes, capacity.max.nodes, cost.leftOut]).toEqual([4, nodes, ["Spot nodes"]]);
    }
  });

  it("names the nodes that the design does not describe", () => {
    const leftOut = (cloud, design) => estimate(cloud, design, TODAY).cost.leftOut;
    const described = withPools({ name: "a", limits: { cpu: 8 }, requirements: M7I });
    expect(leftOut(eks, withPools())).toEqual(["Karpenter nodes"]);
    expect(leftOut(eks, described)).toEqual([]);
    expect(leftOut(eks, edited(described, { "cluster.arguments": AUTO_POOLS }))).toEqual([
      "Auto Mode nodes outside the design's pools",
    ]);
    expect(leftOut(aks, onAks.production({ "cluster.arguments": NAP }))).toEqual(["auto-provisioned nodes"]);
  });
});
