import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { loadCloud } from "../../clouds/registry";
import { baselineAfter } from "../../engine/predict/predict";
import { review } from "../../engine/review";
import { applyBulkEdit, obstacleOf } from "./apply";
import { breadthWarnings } from "./breadth";
import { costChangeText, groupResults, totalsOf } from "./groups";
import { changeResult } from "./result";

const [cloud, today] = [await loadCloud("eks"), "2026-12-31"];

function preview(name, pools, edit) {
  const before = cloud.schema.parse({
    ...cloud.templates[0].design,
    name,
    pools: pools.map((pool) => ({ machineType: "m6i.large", ...pool })),
  });
  const edited = applyBulkEdit(cloud, before, edit);
  const planned = review({ cloud, design: edited.design, baseline: baselineAfter(cloud, before), today });
  const result = edited.design === before ? null : changeResult(planned, today);
  return { name, planned, result, matched: edited.matched, obstacle: obstacleOf(edited) };
}

const [core, notebooks] = [{ name: "core" }, { name: "nb-a" }];
const setting = (set) => ({ pools: { name: "nb-*" }, set });
const grow = setting({ "size.max": 20 });

describe("a change's result", () => {
  it("has the pools, the worst impact and the change in cost", () => {
    const rolled = preview("a", [core, notebooks], setting({ "kubelet.maxPods": 20 })).result;
    expect(rolled).toMatchObject({ pools: ["nb-a"], poolCount: 2, level: "rolling", destructive: 0 });
    expect(costChangeText(rolled.cost)).toBe("No change");
    const { result, planned } = preview("a", [core, notebooks], grow);
    const perNode = planned.estimateBefore.pools[1].cost.min;
    expect(result).toMatchObject({
      level: "none",
      cost: { min: 0, max: Math.round(17 * perNode), incomplete: false },
    });
    const removed = preview("a", [core, notebooks], { pools: { name: "nb-a" }, remove: true }).result;
    expect(removed).toMatchObject({ pools: ["nb-a"], cost: { min: -Math.round(perNode) } });
    expect(removed.destructive).toBeGreaterThan(0);
  });

  it("counts the pools whose nodes an edit of the cluster replaces", () => {
    const design = cloud.schema.parse(JSON.parse(readFileSync("examples/eks-karpenter.json", "utf8")));
    const poolsOf = (set) => {
      const edited = applyBulkEdit(cloud, design, { set }).design;
      const baseline = baselineAfter(cloud, design);
      return changeResult(review({ cloud, design: edited, baseline, today }), today).pools;
    };
    expect(poolsOf({ "cluster.version": "1.36" })).toEqual(["system", "NodePool/services", "NodePool/jobs"]);
    expect(poolsOf({ description: "Notes." })).toEqual([]);
  });

  it("counts a pool that gets linked, but not one that only moves to another version of its template", () => {
    const link = (version) => ({ id: "tpl_a", name: "A", version });
    const { baseline } = preview("a", [{ ...core, template: link(1) }, notebooks], grow).planned;
    const pools = baseline.design.pools.map((pool) => ({ ...pool, template: link(2) }));
    const linked = review({ cloud, design: { ...baseline.design, pools }, baseline, today });
    expect(changeResult(linked, today).pools).toEqual(["nb-a"]);
  });

  it("has only the findings that the edit brings", () => {
    const idle = { ...core, size: { mode: "fixed", max: 9 } };
    const { result, planned } = preview("a", [idle, notebooks], setting({ "size.min": 5 }));
    expect(planned.findings.map(({ rule }) => rule)).toContain("unused-field");
    expect(result.findings.map(({ rule }) => rule)).toEqual(["pool-size", "eks.desired-size"]);
  });

  it("never shows an unknown price as a saving, or as no change", () => {
    const unpriced = preview("a", [core, notebooks], setting({ machineType: "zz9.large" })).result;
    expect(costChangeText(unpriced.cost)).toBe("Unknown");
    const partly = preview("a", [notebooks, { name: "nb-b", machineType: "zz9.large" }], grow).result;
    expect(costChangeText(partly.cost)).toMatch(/^max \+\$[\d,]+, plus unknown costs$/);
  });
});

describe("on GKE, a change's result", async () => {
  const gke = await loadCloud("gke");
  function resultOf(pools, edit, cluster = {}) {
    const before = gke.schema.parse({
      ...{ formatVersion: 1, cloud: "gke", name: "hub" },
      cluster: { project: "shop", region: "us-central1", version: "1.34", ...cluster },
      pools: pools.map((pool) => ({ machineType: "e2-standard-4", ...pool })),
    });
    const planned = review({ cloud: gke, design: edit(before), baseline: baselineAfter(gke, before), today });
    return { ...changeResult(planned, today), all: planned.findings };
  }
  const upgrade = (design) => ({
    ...design,
    cluster: { ...design.cluster, version: "1.35", nodeVersion: "1.34" },
  });

  it("has the nodes that are upgraded automatically after the control plane", () => {
    const [held, noChannel] = [{ name: "held", autoUpgrade: false }, { releaseChannel: "UNSPECIFIED" }];
    expect(resultOf([core, held], upgrade, noChannel)).toMatchObject({
      ...{ level: "rolling", pools: ["core"] },
      headline: { tone: "caution", text: expect.stringContaining("GKE later drains and replaces") },
    });
    expect(resultOf([], upgrade, { mode: "autopilot" }).level).toBe("rolling");
    expect(resultOf([held], upgrade, noChannel)).toMatchObject({ level: "none", pools: [] });
  });

  it("has a finding that lists pools only if one of them did not have it", () => {
    const pools = [core, ...["a", "b"].map((name) => ({ name, autoRepair: false }))];
    const naming = (findings) => findings.filter(({ message }) => /repair/i.test(message));
    const removed = resultOf(pools, (design) => ({ ...design, pools: design.pools.slice(0, 2) }), {
      releaseChannel: "UNSPECIFIED",
    });
    expect([naming(removed.all).length, naming(removed.findings).length]).toEqual([1, 0]);
    const spread = resultOf(
      pools,
      (design) => applyBulkEdit(gke, design, { pools: {}, set: { autoRepair: false } }).design,
      { releaseChannel: "UNSPECIFIED" },
    );
    expect(naming(spread.findings)).toHaveLength(1);
  });
});

describe("a round's results", () => {
  const items = [
    preview("same", [core, notebooks], grow),
    preview("none", [core], grow),
    preview("similar", [core, { name: "nb-b", machineType: "m7i.large" }], grow),
    preview("done", [core, { ...notebooks, size: { max: 20 } }], grow),
    preview("large", [core, { ...notebooks, machineType: "m6i.32xlarge" }], grow),
    preview("every", [notebooks, { name: "nb-b" }], grow),
    preview("fixed", [core, { ...notebooks, size: { mode: "fixed" } }], grow),
  ];

  it("are grouped with the odd ones first", () => {
    const groups = groupResults(items).map((group) => group.items.map(({ name }) => name).join(" "));
    expect(groups).toEqual(["fixed", "large", "every", "same similar", "none", "done"]);
  });

  it("warn of an edit that is too broad, against what the changed clusters cost now", () => {
    const now = items.reduce(
      (sum, { result, planned }) => sum + (result ? Math.round(planned.estimateBefore.cost.max) : 0),
      0,
    );
    expect(breadthWarnings(grow, items)).toEqual([
      "It changes every pool of 1 cluster.",
      expect.stringContaining(`instead of $${now.toLocaleString("en-US")},`),
    ]);
    expect(breadthWarnings(grow, [preview("a", [core, notebooks], setting({ "size.max": 4 }))])).toEqual([]);
  });

  it("add up", () => {
    const max = items.reduce((sum, { result }) => sum + (result?.cost.max ?? 0), 0);
    expect(max).toBeGreaterThan(70_000);
    expect(totalsOf(items)).toMatchObject({
      ...{ clusters: 7, changed: 4, unchanged: 2, blocked: 1 },
      ...{ pools: 5, poolCount: 8, everyPool: 1, cost: { max } },
    });
  });
});
