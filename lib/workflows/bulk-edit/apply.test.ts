import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { loadCloud } from "../../clouds/registry";
import { defaultOf } from "../../design/fields";
import { applyEdits, parsePath, POOL_LISTS } from "../../design/path";
import { parseOrThrow } from "../../design/problems";
import { applyBulkEdit, lostPoolObstacle, obstacleOf } from "./apply";
import { checkBulkEdit } from "./check";
import { bulkEdit } from "./edit";
import { keyOfField, settingFor } from "./settings";
import { editableFields, sharedFields } from "./shared-fields";

const clouds = { gke: await loadCloud("gke"), aks: await loadCloud("aks"), eks: await loadCloud("eks") };
const { gke, aks, eks } = clouds;
const TYPES = { gke: "n2-standard-4", aks: "Standard_D4s_v5", eks: "m6i.large" };

/** The cloud's first template with these pools, and with these values by path. */
function designOf(cloud, pools, values = {}) {
  const edits = Object.entries(values).map(([path, value]) => ({ path: parsePath(path), value }));
  return cloud.schema.parse({
    ...applyEdits(cloud.templates[0].design, edits),
    pools: pools.map((pool) => ({ machineType: TYPES[cloud.id], ...pool })),
  });
}
const karpenter = eks.schema.parse(JSON.parse(readFileSync("examples/eks-karpenter.json", "utf8")));

function apply(design, edit, across = [clouds[design.cloud]]) {
  return applyBulkEdit(clouds[design.cloud], design, checkBulkEdit(across, parseOrThrow(bulkEdit, edit)));
}

describe("a selector", () => {
  const design = designOf(gke, [
    { name: "core", size: { mode: "fixed" }, labels: { team: "platform" } },
    { name: "nb-small", spot: true, labels: { team: "data", tier: "web" } },
    { name: "nb-gpu", machineType: "g2-standard-8", taints: [{ key: "gpu" }] },
    { name: "my-nb-arm", machineType: "t2a-standard-4" },
    { name: "tpu", machineType: "ct5lp-hightpu-4t" },
  ]);

  it.each([
    [{}, "core nb-small nb-gpu my-nb-arm tpu"],
    [{ name: "nb-*" }, "nb-small nb-gpu"],
    [{ name: "nb" }, ""],
    [{ name: "nb.*" }, ""],
    [{ name: "CORE, *-arm" }, "core my-nb-arm"],
    [{ name: "*nb*a*" }, "nb-small my-nb-arm"],
    [{ name: "tp*pu" }, ""],
    [{ label: "team" }, "core nb-small"],
    [{ label: "team=data" }, "nb-small"],
    [{ label: "team=data,platform" }, "core nb-small"],
    [{ label: "team=platform,tier=web" }, ""],
    [{ label: "team=data,platform, tier==web" }, "nb-small"],
    [{ label: "team,tier" }, "nb-small"],
    [{ label: "team,team!=data" }, "core"],
    [{ label: "constructor" }, ""],
    [{ machineType: "n2-*" }, "core nb-small"],
    [{ trait: "spot" }, "nb-small"],
    [{ trait: "GPU" }, "nb-gpu"],
    [{ trait: "tpu" }, "tpu"],
    [{ trait: "arm" }, "my-nb-arm"],
    [{ trait: "fixed" }, "core"],
    [{ trait: "tainted" }, "nb-gpu"],
    [{ name: "nb-*", trait: "on-demand" }, "nb-gpu"],
  ])("%j matches [%s]", (pools, names) => {
    expect(apply(design, { pools, set: { diskSizeGb: 100 } }).matched.join(" ")).toBe(names);
  });

  it("takes a Karpenter pool for a GPU pool only if it launches nothing else", () => {
    const karpenterPools = eks.karpenter.presets.map(({ id, pool }) => ({ ...pool(karpenter), name: id }));
    const matching = (pools) =>
      apply({ ...karpenter, karpenterPools }, { list: "karpenterPools", pools, remove: true }).matched;
    expect([matching({ trait: "gpu" }), matching({ trait: "arm" })]).toEqual([["gpu"], ["arm"]]);
    expect(matching({ trait: "spot" })).toContain("spot");
  });
});

describe("setting fields", () => {
  it("adds an optional section, and leaves no trace of it when the field is unset", () => {
    const design = designOf(eks, [{ name: "a" }, { name: "b" }]);
    const set = apply(design, { pools: { name: "a" }, set: { "kubelet.maxPods": 58 } });
    expect(set.design.pools.map(({ kubelet }) => kubelet?.maxPods)).toEqual([58, undefined]);
    const unset = apply(set.design, { pools: {}, set: { "kubelet.maxPods": null } });
    expect(JSON.stringify(unset.design)).toBe(JSON.stringify(design));
  });

  it("reaches into maps and All arguments, and keeps their other entries", () => {
    const design = designOf(gke, [{ name: "a", labels: { keep: "1", old: "2" } }]);
    const set = {
      "labels.app.kubernetes.io/name": "web",
      'labels["a.b"]': "c",
      "labels.old": null,
      "arguments.node_config.gvnic.enabled": true,
      "arguments.node_config.resource_labels.team": "data",
    };
    const edited = apply(design, { pools: {}, set }).design;
    expect(edited.pools[0].labels).toEqual({ keep: "1", "app.kubernetes.io/name": "web", "a.b": "c" });
    expect(edited.pools[0].arguments).toEqual({
      "node_config.gvnic.enabled": true,
      "node_config.resource_labels": { team: "data" },
    });
    const unset = Object.fromEntries(Object.keys(set).map((key) => [key, null]));
    expect(apply(edited, { pools: {}, set: unset }).design.pools[0].arguments).toEqual({});
  });

  it("adds to a list and removes from it, and keeps its other items", () => {
    const design = designOf(gke, [
      { name: "a", taints: [{ key: "own" }, { key: "old" }] },
      { name: "b", taints: [{ key: "new" }] },
    ]);
    const taints = { add: [{ key: "new", effect: "NoSchedule" }], remove: [{ key: "old" }] };
    const { pools } = apply(design, { pools: {}, set: { taints } }).design;
    expect(pools.map((pool) => pool.taints.map(({ key }) => key))).toEqual([["own", "new"], ["new"]]);
    expect(() => apply(design, { pools: {}, set: { taints: { add: [{}] } } })).toThrow(
      "taints.add[0].key: Required.",
    );
  });

  it("runs a field's follow, unless the edit gives that value too", () => {
    const design = designOf(eks, [{ name: "a" }]);
    const amiAfter = (set) => apply(design, { pools: {}, set }).design.pools[0].amiType;
    expect(amiAfter({ machineType: "M7G.large" })).toBe("AL2023_ARM_64_STANDARD");
    expect(amiAfter({ amiType: "BOTTLEROCKET_ARM_64", machineType: "m7g.large" })).toBe(
      "BOTTLEROCKET_ARM_64",
    );
  });

  it("edits the pools that share a node class together", () => {
    const [first] = karpenter.karpenterPools;
    const karpenterPools = ["a", "b"].map((name) => ({ ...first, name, nodeClass: { name: "shared" } }));
    const edit = { list: "karpenterPools", pools: { name: "a" }, set: { "nodeClass.tags.team": "data" } };
    const { design } = apply(eks.schema.parse({ ...karpenter, karpenterPools }), edit);
    expect(design.karpenterPools.map(({ nodeClass }) => nodeClass.tags)).toEqual([
      { team: "data" },
      { team: "data" },
    ]);
  });

  it("sets fields of the cluster without a selector", () => {
    const { design } = apply(designOf(gke, []), {
      set: { "cluster.labels.env": "prod", "network.nat": false },
    });
    expect(design).toMatchObject({ cluster: { labels: { env: "prod" } }, network: { nat: false } });
  });

  it.each([
    { pools: {}, set: { "size.max": 3, "labels.none": null, machineType: "M6I.LARGE" } },
    { pools: {}, set: { "kubelet.maxPods": null, "launchTemplate.arguments.ebs_optimized": null } },
    { pools: { name: "other" }, remove: true },
    { add: { name: "a", machineType: "m6i.large" } },
  ])("returns the same design for %j, which alters nothing", (edit) => {
    const design = designOf(eks, [{ name: "a" }]);
    const edited = apply(design, edit);
    expect(edited.problems).toEqual([]);
    expect(edited.design).toBe(design);
  });

  it.each(Object.values(clouds))(
    "finds every field of $label by its key, and accepts its default",
    (cloud) => {
      for (const list of [undefined, ...POOL_LISTS])
        for (const field of editableFields(cloud, list)) {
          expect(settingFor(cloud, list, keyOfField(field))).toEqual({ field });
          if (defaultOf(field) !== undefined)
            checkBulkEdit([cloud], {
              list,
              pools: list && {},
              set: { [keyOfField(field)]: defaultOf(field) },
            });
        }
    },
  );
});

describe("adding and removing pools", () => {
  it.each(Object.values(clouds))("adds a preset on $label, in a round across clouds", (cloud) => {
    const edit = { add: { name: "batch", preset: "spot" }, set: { "labels.team": "data" } };
    const { design, matched } = apply(cloud.templates[0].design, edit, [gke, aks, eks]);
    expect(design.pools.at(-1)).toMatchObject({ name: "batch", spot: true, labels: { team: "data" } });
    expect(matched).toEqual(["batch"]);
    expect(apply(design, edit)).toMatchObject({ design, problems: [] });
  });

  it("drops the list of Karpenter pools with its last pool", () => {
    const { design } = apply(karpenter, { list: "karpenterPools", pools: {}, remove: true });
    expect(JSON.stringify(design)).not.toContain("karpenterPools");
    expect(design.pools).toEqual(karpenter.pools);
  });
});

describe("across clouds", () => {
  const keys = (...args) => sharedFields(...args).map((field) => keyOfField(field));

  it("offers only the fields that mean the same", () => {
    expect(keys([gke, aks, eks], "pools").join(" ")).toBe(
      "name spot size.count size.min size.max size.expected diskSizeGb labels taints version pinReason",
    );
    expect(keys([aks, eks], "pools")).toEqual(expect.arrayContaining(["size.mode", "tags"]));
    expect(keys([gke, eks])).not.toContain("cluster.privateEndpoint");
    expect(keys([aks, eks], "karpenterPools")).toContain("limits.cpu");
    expect(keys([gke, gke], "pools")).toHaveLength(gke.poolFields.length);
  });

  it("takes a node count as a total, which is per zone only in a round of GKE clusters", () => {
    const zones = ["us-central1-a", "us-central1-b", "us-central1-c"];
    const design = designOf(gke, [
      { name: "a", zones },
      { name: "b", zones, size: { mode: "total" } },
    ]);
    const setMax = (max, across) => apply(design, { pools: {}, set: { "size.max": max } }, across);
    const totals = (edited) => gke.clusterModel(edited.design).pools.map(({ nodes }) => nodes.max);
    expect(totals(setMax(21, [gke, eks]))).toEqual([21, 21]);
    expect(totals(setMax(21, [gke]))).toEqual([63, 21]);
    expect(obstacleOf(setMax(20, [gke, eks]))).toContain("a total of 20 cannot be divided among its 3 zones");
  });
});

describe("a cluster that cannot take an edit", () => {
  const autopilot = designOf(gke, [], { "cluster.mode": "autopilot" });
  const groups = designOf(eks, [
    { name: "a" },
    { name: "b", size: { mode: "fixed" }, launchTemplate: { mode: "none" } },
  ]);

  it.each([
    [
      designOf(gke, [{ name: "a" }]),
      { pools: {}, set: { "kubelet.maxPods": 58 } },
      "GKE has no field kubelet.maxPods.",
    ],
    [
      groups,
      { pools: {}, set: { "kubelet.maxPods": 58 } },
      "no effect on b while “Launch template” is “None”.",
    ],
    [groups, { pools: {}, set: { "launchTemplate.arguments.ebs_optimized": "true" } }, "no effect on b"],
    [groups, { pools: {}, set: { "size.max": 9 } }, "no effect on b while “Scaling” is “Fixed size”."],
    [groups, { pools: { name: "a" }, set: { "userData.text": "x" } }, /while “User data” is “\w/],
    [groups, { pools: {}, set: { name: "c" } }, 'Another pool is already named "c".'],
    [groups, { add: { name: "a", preset: "spot" } }, "already has a pool named a, with other settings."],
    [
      groups,
      { list: "karpenterPools", add: { name: "a", preset: "spot" } },
      "Nothing in this cluster runs Karpenter",
    ],
    [autopilot, { set: { "cluster.maxPods": 64 } }, "no effect while “Cluster mode” is “Autopilot”."],
    [autopilot, { add: { name: "a", preset: "spot" } }, "cannot have node pools."],
  ])("says why, and is left as it is (%#)", (design, edit, obstacle) => {
    const edited = apply(design, edit, [gke, eks]);
    expect(obstacleOf(edited)).toMatch(obstacle);
    expect(edited.design).toBe(design);
  });

  it("does not take a value that the import assumed for one that is already set", () => {
    const assumed = [{ field: "diskSizeGb", owner: "a", ofPool: true, value: 50 }];
    const edited = apply({ ...groups, adopted: { assumed } }, { pools: {}, set: { diskSizeGb: 50 } });
    expect(obstacleOf(edited)).toContain("on a, but only because the import assumed it");
  });

  it("can take it if the same edit makes the field apply", () => {
    const edited = apply(groups, { pools: {}, set: { "size.max": 9, "size.mode": "autoscale" } });
    expect(edited.design.pools.map(({ size }) => size.max)).toEqual([9, 9]);
  });
});

describe("an edit that no cluster could take", () => {
  const pools = {};

  it.each([
    [[gke], {}, 'The edit needs "set", "add", "remove" or "template".'],
    [[gke], { remove: true }, "pools: Say which pools to remove"],
    [[gke], { pools, set: {} }, "set: Set at least one field."],
    [[gke], { pools: { nmae: "a" }, remove: true }, "pools.nmae: Unknown field."],
    [[gke], { pools: { name: "" }, remove: true }, "pools.name: Required."],
    [[gke], { template: "t", pools }, 'To link these pools to it, add "link": true.'],
    [[gke], { link: true, pools }, "link: Give the template's ID"],
    [[gke], { template: "t", link: true, set: { spot: true } }, 'links to a template cannot also have "set"'],
    [[gke], { template: "t", set: { spot: true } }, 'cannot also have "set"'],
    [
      [gke],
      { pools, set: { "size.mxa": 2 } },
      'edit.set["size.mxa"]: A pool on GKE has no such field. Did you mean size.max?',
    ],
    [[gke], { pools, set: { size: { max: 2 } } }, "edit.set.size: This is a group"],
    [[gke], { set: { "size.max": 2 } }, 'select them with "pools"'],
    [[gke], { set: { deletionProtection: true } }, "Did you mean cluster.deletionProtection?"],
    [[gke], { set: { retired: true } }, "A cluster on GKE has no such field."],
    [[gke], { set: { name: "same" } }, "Each cluster needs its own name"],
    [[gke], { pools, set: { "size.max": "20" } }, 'edit.set["size.max"]: Must be a number, not "20".'],
    [[gke], { pools, set: { machineType: null } }, "“Machine type” is required"],
    [
      [gke],
      { pools, set: { taints: [{ key: "a", effect: "Never" }] } },
      "edit.set.taints[0].effect: Must be one of",
    ],
    [[gke], { pools, set: { "labels.__proto__": "x" } }, "__proto__ cannot be a key."],
    [[gke], { pools, set: { "arguments.node_config.spot": true } }, "Set spot instead."],
    [[gke], { pools, set: { "arguments.node_config.gvnic.enable": true } }, "has no such field"],
    [
      [aks],
      { set: { "cluster.arguments.windows_profile.admin_password": "secret" } },
      "Slipway does not store secrets",
    ],
    [[gke], { add: { name: "a" } }, "edit.add.machineType: Required."],
    [[gke], { list: "karpenterPools", pools, remove: true }, "There are no Karpenter pools on GKE."],
    [[gke, aks], { pools, set: { diskSizeGb: 20 } }, "On AKS: Must be at least 30."],
    [[gke, eks], { pools, set: { machineType: "m6i.large" } }, "does not mean the same on GKE and EKS"],
    [[gke, eks], { set: { "cluster.privateEndpoint": true } }, "does not mean the same"],
    [[gke, eks], { add: { name: "a", machineType: "m6i.large" } }, 'Give only its "name" and a "preset"'],
  ])("is refused with its place (%#)", (across, edit, message) => {
    expect(() => checkBulkEdit(across, parseOrThrow(bulkEdit, edit))).toThrow(message);
  });
});

describe.each(Object.values(clouds))("a selected pool that has left the baseline on $label", (cloud) => {
  const edit = { pools: { name: "web" }, set: { "labels.team": "data" } };
  const [core, web, next] = [{ name: "system" }, { name: "web" }, { name: "web2" }];
  const obstacle = (before, now, own = edit) =>
    lostPoolObstacle(cloud, designOf(cloud, [core, ...before]), designOf(cloud, [core, ...now]), own);

  it("blocks the edit if its replacement is not selected", () => {
    const superseded = { ...web, taints: [{ key: "superseded-by", value: "web2" }] };
    expect(obstacle([web], [next])).toContain("web has been replaced by web2");
    expect(obstacle([web], [{ name: "front" }])).toContain("web has been replaced by front");
    expect(obstacle([superseded, next], [next])).toContain("web has been replaced by web2");
  });

  it("blocks a link until the replacement is linked", () => {
    const link = { pools: edit.pools, template: "t", link: true };
    expect(obstacle([web], [next], link)).toContain("web has been replaced by web2");
    expect(
      obstacle([web], [{ ...next, template: { id: "t", name: "T", version: 1 } }], link),
    ).toBeUndefined();
  });

  it("does not block it if the pool is just gone, or its replacement is selected or has the edit", () => {
    expect(obstacle([web, next], [next])).toBeUndefined();
    expect(obstacle([web], [next], { ...edit, pools: { name: "web*" } })).toBeUndefined();
    expect(obstacle([web], [{ ...next, labels: { team: "data" } }])).toBeUndefined();
  });
});
