import { describe, expect, it } from "vitest";
import { example } from "../../../test/support/client";
import { cluster, pool, sentClusters, upTo } from "../../../test/support/team-plans";
import { parseDesign } from "../../clouds/load-design";
import { CLOUD_IDS, loadCloud } from "../../clouds/registry";
import { applyEdits, parsePath } from "../../design/path";
import { review } from "../../engine/review";
import { baselineAfter } from "../../engine/predict/predict";
import { baselineAfterPlan } from "../plan-review/baselines";
import { planDesigns } from "../plan-review/plan-designs";
import { compareClusters, copyDifferences } from "./compare";
import { showTexts } from "./difference";

const BASICS = {
  gke: { project: "shop", region: "us-central1" },
  aks: { region: "westeurope" },
  eks: { region: "us-east-1" },
};
const MACHINES = { gke: "e2-standard-4", aks: "Standard_D4s_v5", eks: "m6i.xlarge" };

const side = (cloud, name, { cluster = {}, pools = [{}], ...rest } = {}) =>
  parseDesign({
    formatVersion: 1,
    cloud,
    name,
    cluster: { ...BASICS[cloud], version: "1.35", ...cluster },
    pools: pools.map((own) => ({ name: "web", machineType: MACHINES[cloud], ...own })),
    ...rest,
  });

const all = (left, right, kind = "setting", pairs = {}) =>
  compareClusters(left, right, pairs)
    .flatMap(({ differences }) => differences)
    .filter((one) => one.kind === kind);
const labels = (...args) => all(...args).map(({ label }) => label);
const rows = (...args) => all(...args).map(({ label, left, right }) => [label, left.text, right.text]);

function copy(left, right, ...wanted) {
  const chosen = all(left, right).filter(({ label }) => wanted.length === 0 || wanted.includes(label));
  const copied = copyDifferences(right, chosen);
  expect(copied.problems).toBeUndefined();
  return copied.value;
}

describe("two clusters on one cloud", () => {
  it.each([
    ["gke", { cluster: { deletionProtection: false, maxPods: 64 } }],
    [
      "aks",
      {
        cluster: { deletionProtection: false },
        network: { plugin: "kubenet", dataPlane: "azure", policy: "none" },
      },
    ],
    [
      "eks",
      {
        cluster: { deletionProtection: false, arguments: { "kubernetes_network_config.ip_family": "ipv6" } },
      },
    ],
  ])("warns of a copy that would replace a running %s cluster", async (cloud, values) => {
    const [left, right] = [await side(cloud, "staging", values), await side(cloud, "production")];
    const [protection, ...others] = all(left, {
      ...right,
      state: baselineAfter(right.cloud, right.design).state,
    }).toSorted(
      (a, b) => Number(b.label === "Deletion protection") - Number(a.label === "Deletion protection"),
    );
    expect(protection.caution).toBeUndefined();
    expect(others.map(({ caution }) => caution)).toContain("Copying this destroys and recreates production.");
  });

  it.each([
    ["gke", "node pool", { diskSizeGb: 200 }],
    ["aks", "node pool", {}],
    ["eks", "node group", {}],
  ])("warns of a copy that would replace a running %s pool", async (cloud, noun, inPlace) => {
    const withJobs = (name, own) => side(cloud, name, { pools: [{}, { name: "jobs", ...own }] });
    const left = await withJobs("staging", { spot: true, labels: { team: "x" }, ...inPlace });
    const right = await withJobs("production", {});
    const found = all(left, { ...right, state: baselineAfter(right.cloud, right.design).state });
    expect(found.length).toBeGreaterThan(1);
    expect(found.filter(({ caution }) => caution)).toMatchObject([
      {
        label: expect.stringMatching(/spot/i),
        caution: `Copying this destroys and recreates the ${noun} jobs.`,
      },
    ]);
  });

  it("sets apart what only identifies a cluster, and never copies it", async () => {
    const staging = await side("gke", "staging", {
      cluster: { project: "shop-a", labels: { cluster: "staging" } },
      network: { podRange: "10.8.0.0/14" },
      pools: [
        { diskSizeGb: 200, zones: ["us-central1-a"], serviceAccount: "a@shop-a.iam.gserviceaccount.com" },
      ],
    });
    const production = await side("gke", "production", {
      cluster: { project: "shop-b", region: "europe-west4", labels: { cluster: "production" } },
    });
    expect(rows(staging, production)).toEqual([
      ["Disk size", "200 GB", "100 GB"],
      ["Number of zones", "1", "3"],
    ]);
    expect(labels(staging, production, "identity")).toEqual([
      "Project ID",
      "Region",
      "Cluster labels › cluster",
      "Pod IP range",
      "Node locations",
      "Service account",
    ]);
    const everything = compareClusters(staging, production).flatMap(({ differences }) => differences);
    expect(copyDifferences(production, everything).value).toEqual(
      applyEdits(production.design, [{ path: parsePath("pools.web.diskSizeGb"), value: 200 }]),
    );
  });

  it("shows a version, with a warning against copying it", async () => {
    const [left, right] = [await side("eks", "a", { cluster: { version: "1.34" } }), await side("eks", "b")];
    expect(rows(left, right)).toEqual([["Kubernetes version", "1.34", "1.35"]]);
    expect(all(left, right)[0].caution).toContain("upgrade");
  });

  it("copies one entry of a map or a table, and ignores the order of a list", async () => {
    const taint = (key, value = "") => ({ key, value });
    const left = await side("gke", "a", {
      pools: [
        {
          labels: { team: "x", tier: "1" },
          taints: [taint("k", "1"), taint("new")],
          networkTags: ["p", "q"],
        },
      ],
    });
    const right = await side("gke", "b", {
      pools: [
        { labels: { tier: "2", own: "y" }, taints: [taint("old"), taint("k", "2")], networkTags: ["q", "p"] },
      ],
    });
    expect(labels(left, right)).toHaveLength(6);
    const [web] = copy(left, right, "Node labels › team", "Taints › k › Value").pools;
    expect(web.labels).toEqual({ team: "x", tier: "2", own: "y" });
    expect(web.taints).toMatchObject([taint("old"), taint("k", "1")]);
  });

  it("keeps an add-on's own role when it copies the add-on's version", async () => {
    const withAddon = (name, version, account) =>
      side("eks", name, {
        cluster: { addons: [{ name: "vpc-cni", version, role: `arn:aws:iam::${account}:role/cni` }] },
      });
    const [left, right] = [
      await withAddon("a", "v2", "111122223333"),
      await withAddon("b", "v1", "444455556666"),
    ];
    expect(copy(left, right).cluster.addons).toEqual([{ ...right.design.cluster.addons[0], version: "v2" }]);
  });

  it("warns of a value that names its cluster or a resource", async () => {
    const left = await side("eks", "staging", {
      cluster: {
        tags: { logs: "staging-logs", key: "arn:aws:kms:eu-west-1:111122223333:key/1", team: "data" },
      },
    });
    expect(all(left, await side("eks", "production")).map(({ label, caution }) => [label, caution])).toEqual([
      ["Tags › key", expect.stringContaining("an ID")],
      ["Tags › logs", expect.stringContaining("mentions staging")],
      ["Tags › team", undefined],
    ]);
  });

  it.each([
    [{ mode: "fixed", count: 5 }, ["Number of nodes per zone: 5"]],
    [{ mode: "total", min: 2, max: 12 }, ["Minimum nodes in total: 2", "Maximum nodes in total: 12"]],
  ])("copies a scaling mode together with its numbers: %j", async (size, details) => {
    const left = await side("gke", "a", { pools: [{ size }] });
    const right = await side("gke", "b", { pools: [{ size: { min: 1, max: 4 } }] });
    expect(all(left, right)).toMatchObject([{ label: "Scaling", left: { details } }]);
    expect(copy(left, right).pools).toEqual(left.design.pools);
  });

  it("warns of a mode that needs an ID of its own", async () => {
    const nodeAccount = { mode: "existing", email: "nodes@shop.iam.gserviceaccount.com" };
    const [left, right] = [await side("gke", "a", { cluster: { nodeAccount } }), await side("gke", "b")];
    expect(all(left, right)).toMatchObject([{ caution: expect.stringContaining("Service account email") }]);
    expect(copy(left, right).cluster.nodeAccount.email).toBeUndefined();
  });

  it("edits the fields that follow a copied one, as the designer does", async () => {
    const left = await side("gke", "a", { pools: [{ machineType: "n4-standard-4" }] });
    expect(copy(left, await side("gke", "b"), "Machine type").pools[0].diskType).toBe("hyperdisk-balanced");
  });

  it("adds a pool without its cluster's own values, and warns before it removes one", async () => {
    const gpu = { name: "gpu", machineType: "g2-standard-8", zones: ["us-central1-a"] };
    const left = await side("gke", "a", { pools: [{}, gpu] });
    const right = await side("gke", "b", { pools: [{}, { name: "batch", spot: true }] });
    expect(all(left, right).map(({ caution }) => caution)).toEqual([
      "The copy gets the defaults for Node locations.",
      "Copying this removes batch and its nodes.",
    ]);
    expect(copy(left, right).pools).toMatchObject([{ name: "web" }, { ...gpu, zones: [] }]);
  });

  it("compares Karpenter pools and provider arguments", async () => {
    const make = (name, cpu, given) =>
      side("eks", name, {
        cluster: { arguments: given },
        karpenterPools: [{ name: `${name}-apps`, limits: { cpu } }],
      });
    const left = await make("a", "100", { "zonal_shift_config.enabled": true });
    const right = await make("b", "400", {});
    expect(labels(left, right)).toEqual(["zonal_shift_config.enabled", "CPU limit"]);
    expect(all(left, { ...right, design: copy(left, right) })).toEqual([]);
  });

  it("lists imported values, which override designs that are otherwise equal", async () => {
    const address = "google_container_node_pool.web";
    const state = { resources: [{ address, source: { main: true, pool: "web" } }] };
    const left = {
      ...(await side("gke", "a", { kept: { [address]: { "node_config.x": { real: 2 } } } })),
      state,
    };
    expect(rows(left, await side("gke", "b"), "imported")).toEqual([["node_config.x", "2", "as designed"]]);
  });

  it.each(CLOUD_IDS)(
    "leaves nothing to copy after copying it all, between any built-in designs of %s",
    async (id) => {
      const cloud = await loadCloud(id);
      const sides = cloud.templates.map(({ design }) => ({ cloud, design }));
      for (const left of sides)
        for (const right of sides) {
          if (left === right)
            expect(compareClusters(left, right).flatMap((own) => own.differences)).toEqual([]);
          // A pool that was removed or added may let two others pair, and a mode may bring in new fields.
          let design = right.design;
          for (let i = 0; i < 2; i++) design = copy(left, { cloud, design });
          expect(all(left, { cloud, design }).filter((one) => one.copy)).toEqual([]);
          const plain = all(left, right).filter(({ caution }) => !caution);
          expect(cloud.identity(copyDifferences(right, plain).value)).toEqual(cloud.identity(right.design));
        }
    },
  );
});

describe("pairing pools", () => {
  const pairsOf = async (cloud, left, right, chosen?) =>
    compareClusters(
      await side(cloud, "shop-east", { pools: left }),
      await side(cloud, "shop-west", { pools: right }),
      {
        pools: chosen,
      },
    )
      .slice(1)
      .map((group) => `${group.left ?? ""}:${group.right ?? ""}`);
  const named = (...names) => names.map((name) => ({ name }));

  it("pairs names that differ by the environment, the cluster or a suffix", async () => {
    expect(
      await pairsOf("gke", named("web-staging", "east-db", "batch"), named("batch-2", "west-db", "web-prod")),
    ).toEqual(["web-staging:web-prod", "east-db:west-db", "batch:batch-2"]);
    expect(await pairsOf("aks", named("web", "jobs"), named("jobsprod", "webprod"))).toEqual([
      "web:webprod",
      "jobs:jobsprod",
    ]);
  });

  it("pairs by taints, and leaves unrelated pools alone", async () => {
    const taints = [{ key: "dedicated", value: "ml" }];
    const left = [{ name: "train", taints }, { name: "web" }];
    const right = [
      { name: "logs", machineType: "n2-highmem-8" },
      { name: "models", machineType: "n2-standard-8", taints },
    ];
    expect(await pairsOf("gke", left, right)).toEqual(["train:models", "web:", ":logs"]);
  });

  it("puts the user's pairs before equal names, and ignores one that names no pool", async () => {
    const pools = named("a", "constructor", "c");
    expect(await pairsOf("gke", pools, pools, { a: "c", c: "", gone: "a" })).toEqual([
      "a:c",
      "constructor:constructor",
      "c:",
      ":a",
    ]);
  });
});

describe("across clouds", () => {
  it("compares machines by their size, and node counts as totals", async () => {
    const gke = await side("gke", "a", {
      cluster: { version: "1.35.7-gke.1" },
      pools: [{ size: { min: 1, max: 4 }, labels: { team: "x" } }],
    });
    const eks = await side("eks", "b", { pools: [{ size: { min: 3, max: 10 }, diskSizeGb: 100 }] });
    expect(rows(gke, eks)).toEqual([
      ["Maximum nodes in all zones", "12", "10"],
      ["Node labels › team", "x", "not set"],
    ]);
    expect(copy(gke, eks).pools[0]).toMatchObject({ size: { max: 12 }, labels: { team: "x" } });
    expect(all(eks, gke)[0].obstacle).toContain("cannot be divided among its 3 zones");
    const larger = await side("eks", "b", { pools: [{ size: { min: 3, max: 18 } }] });
    expect(copy(larger, gke).pools[0].size.max).toBe(6);
  });

  it("pairs pools whose machines have the same size", async () => {
    const gke = await side("gke", "a", {
      pools: [{ name: "apps", machineType: "n2-highmem-8" }, { name: "system" }],
    });
    const [, ...groups] = compareClusters(gke, await side("eks", "b", { pools: [{ name: "general" }] }));
    expect(groups.map(({ right }) => right)).toEqual([undefined, "general"]);
  });

  it("refuses a value that the other cloud does not accept", async () => {
    const [gke, aks] = [await side("gke", "a", { pools: [{ diskSizeGb: 20 }] }), await side("aks", "b")];
    expect(copyDifferences(aks, all(gke, aks)).problems).toEqual([
      { path: "pools[0].diskSizeGb", message: "Must be at least 30." },
    ]);
  });

  it("compares the examples of every cloud with each other", async () => {
    const names = ["gke-research-before", "aks-overlay", "eks-production"];
    const sides = await Promise.all(names.map((name) => parseDesign(example(name))));
    for (const left of sides)
      for (const right of sides.filter((other) => other !== left))
        expect(right.cloud.identity(copy(left, right))).toEqual(right.cloud.identity(right.design));
  });
});

describe("a cluster in the team's own Terraform", () => {
  async function planned(...resources) {
    const { cloud, plan, after } = await planDesigns((await sentClusters(resources))[0].plan);
    return { cloud, ...baselineAfterPlan({ design: after, plan }) };
  }

  it("shows no placeholder as a difference", async () => {
    const own = await planned(cluster(), pool("web", upTo(8)));
    const designed = await side("gke", "b", {
      network: { nat: false },
      pools: [{ diskSizeGb: 300, size: { min: 1, max: 3, expected: 4 } }],
    });
    expect(rows(own, designed)).toContainEqual(["Maximum nodes per zone", "8", "3"]);
    expect(rows(own, designed, "unknown")).toContainEqual(["Disk size", "unknown", "300 GB"]);
    const copied = copy(own, designed);
    expect(copied.pools[0]).toMatchObject({ diskSizeGb: 300, size: { max: 8, expected: 4 } });
    expect(copied.network.nat).toBe(false);
  });

  it("shows nothing that only tells a bundle from other Terraform", async () => {
    const designed = await side("gke", "b");
    const { plan } = review({ ...designed, today: "2026-12-31" });
    const found = labels(await planned(cluster(), pool("web")), {
      ...designed,
      ...baselineAfterPlan({ ...designed, plan }),
    });
    for (const label of [
      "Network",
      "Node service account",
      "Create firewall rules",
      "remove_default_node_pool",
    ])
      expect(found).not.toContain(label);
    expect(found).toContain("Private nodes");
  });

  it("does not claim that a plan lacks a Karpenter pool", async () => {
    const eks = await side("eks", "b", { karpenterPools: [{ name: "apps" }] });
    expect(compareClusters(await planned(cluster(), pool("web")), eks).at(-1)).toMatchObject({
      right: "apps",
      differences: [{ kind: "unknown" }],
    });
  });
});

it("shows only the lines of a document that differ", () => {
  expect(showTexts("a\nb\nc\nd\ne", "a\nb\nX\nd\ne")).toEqual({
    left: { text: "…\nb\nc\nd\n…" },
    right: { text: "…\nb\nX\nd\n…" },
  });
});
