import { describe, expect, it } from "vitest";
import { reviewing } from "../../../test/fixtures/reviewing";
import { CLOUD_IDS, loadCloud } from "../../clouds/registry";
import { addPool, poolsIn, removePools } from "../../design/edit";
import { formatPath, parsePath, POOL_LISTS } from "../../design/path";
import { blocking } from "../../engine/review";
import { addPoolFrom, clusterFrom } from "./instantiate";
import { inheritanceAt, overridesOf, resetToTemplate } from "./overrides";
import { templateDesign, templateValues } from "./save";
import { kindAt, withLink } from "./template";
import { updateFromTemplate } from "./update";

async function templating(id) {
  const cloud = await loadCloud(id);
  const tools = reviewing(cloud);
  const save = (design, at, name = "shared") => ({
    ...{ id: `tpl_${name}`, name, version: 1, cloud: id, kind: kindAt(at) },
    values: templateValues(cloud, design, at).values,
  });
  /** The next version. `edit` gets the design that the template's editor shows. */
  function revise(template, edit) {
    const { design, at } = templateDesign(cloud, template);
    const edited = typeof edit === "function" ? edit(design) : tools.edited(design, edit);
    return { ...template, version: template.version + 1, values: templateValues(cloud, edited, at).values };
  }
  const attempt = (design, to, ...others) =>
    updateFromTemplate(cloud, design, { to, versions: [to, ...others] });
  function update(design, to, ...others) {
    const result = attempt(design, to, ...others);
    expect(result.problems).toEqual([]);
    return result.design;
  }
  const overridden = (design, at, template) =>
    overridesOf(cloud, design, at, template).map(({ path }) => formatPath(path));
  return { cloud, ...tools, save, revise, attempt, update, overridden };
}

const [gke, aks, eks] = await Promise.all(CLOUD_IDS.map(templating));
const APPS = ["pools", "apps"];
const names = (design) => design.pools.map(({ name }) => name);
const pool = (design, name) => design.pools.find((own) => own.name === name);

describe.each([gke, aks, eks])(
  "on $cloud.id",
  ({ cloud, save, edited, reviewOf, overridden, revise, update, fromTemplate }) => {
    it("makes clusters and pools with no overrides, and clusters with no errors", () => {
      for (const { design } of cloud.templates) {
        const template = save(design, []);
        const made = clusterFrom(cloud, template);
        expect(overridden(made, [], template)).toEqual([]);
        expect(overridden(design, [], template)).toEqual([]);
        expect(blocking(reviewOf(made).findings)).toEqual([]);
        for (const list of POOL_LISTS)
          for (const { name } of poolsIn(design, list)) {
            const ofPool = save(design, [list, name]);
            const grown = edited(addPoolFrom(cloud, design, ofPool));
            expect(overridden(grown, [list, grown[list].at(-1).name], ofPool)).toEqual([]);
          }
      }
    });

    it("updates a pool field by field, and keeps its overrides and its own settings", () => {
      const start = fromTemplate("production", { "pools.apps.labels": { team: "web", tier: "1" } });
      const v1 = save(start, APPS);
      const v2 = revise(v1, {
        "pools.apps.diskSizeGb": 200,
        "pools.apps.size.max": 40,
        "pools.apps.labels": { team: "shop", tier: "2", new: "x" },
      });
      const mine = edited(withLink(start, APPS, v1), {
        "pools.apps.size.max": 7,
        "pools.apps.labels.team": "mine",
        "pools.apps.version": "1.34",
      });
      const updated = update(mine, v2, v1);
      expect(updated).toEqual(
        edited(mine, {
          "pools.apps.diskSizeGb": 200,
          "pools.apps.labels": { team: "mine", tier: "2", new: "x" },
          "pools.apps.template.version": 2,
        }),
      );
      expect(overridden(updated, APPS, v2)).toEqual(["pools.apps.size.max", "pools.apps.labels.team"]);
      expect(update(updated, v2, v1)).toBe(updated);
      expect(update(updated, v1, v2)).toBe(updated);
    });
  },
);

describe("a pool's overrides", () => {
  const { cloud, save, edited, overridden, revise, update, fromTemplate } = gke;
  const start = fromTemplate("production");
  const v1 = save(start, APPS);
  const linked = withLink(start, APPS, v1);
  const KUBELET = 'pools.apps.arguments["node_config.kubelet_config.pod_pids_limit"]';

  it("are labeled, and reset one by one or together", () => {
    const mine = edited(linked, {
      "pools.apps.machineType": "n4-standard-8",
      "pools.apps.diskType": "hyperdisk-balanced",
      [KUBELET]: 2048,
      "pools.apps.version": "1.34",
    });
    const overrides = overridesOf(cloud, mine, APPS, v1);
    expect(overrides[0]).toMatchObject({
      label: "Machine type",
      value: "n4-standard-8",
      templateValue: "n2-standard-8",
    });
    expect(
      ["machineType", "spot", "version", "name"].map((key) =>
        inheritanceAt(cloud, overrides, [...APPS, key]),
      ),
    ).toEqual(["overridden", "inherited", "own", "own"]);
    expect(overridden(resetToTemplate(cloud, mine, APPS, v1, [...APPS, "machineType"]), APPS, v1)).toEqual([
      KUBELET,
    ]);
    expect(overridden(resetToTemplate(cloud, mine, APPS, v1, parsePath(KUBELET)), APPS, v1)).toHaveLength(2);
    expect(resetToTemplate(cloud, mine, APPS, v1)).toEqual(edited(linked, { "pools.apps.version": "1.34" }));
  });

  it("do not get the disk that only the template's new machine type needs", () => {
    const v2 = revise(v1, {
      "pools.apps.machineType": "n4-standard-8",
      "pools.apps.diskType": "hyperdisk-balanced",
    });
    const mine = edited(linked, { "pools.apps.machineType": "e2-standard-8" });
    expect(pool(update(mine, v2, v1), "apps")).toMatchObject({
      machineType: "e2-standard-8",
      diskType: "pd-balanced",
    });
    expect(pool(update(linked, v2, v1), "apps").diskType).toBe("hyperdisk-balanced");
  });

  it("never turn a limit per zone into a total", () => {
    const v2 = revise(v1, { "pools.apps.size": { mode: "total", min: 3, max: 30 } });
    const mine = edited(linked, { "pools.apps.size.max": 20 });
    expect(pool(update(mine, v2, v1), "apps").size).toEqual(pool(mine, "apps").size);
    expect(pool(update(linked, v2, v1), "apps").size).toEqual(v2.values.size);
  });

  it("do not include its zones, which move to the cluster's region", () => {
    const zonal = save(edited(start, { "pools.apps.zones": ["us-central1-b"] }), APPS);
    const made = addPoolFrom(cloud, fromTemplate("blank", { "cluster.region": "europe-west1" }), zonal);
    expect(made.pools[0].zones).toEqual([expect.stringMatching(/^europe-west1-/)]);
    expect(overridden(made, APPS, zonal)).toEqual([]);
    expect(addPoolFrom(cloud, start, zonal).pools.at(-1)).toMatchObject({
      name: "apps2",
      zones: ["us-central1-b"],
    });
  });

  it.each([
    [
      "a version that does not exist",
      withLink(start, APPS, { ...v1, version: 9 }),
      /pool apps is linked to version 9 of shared, which does not exist/,
    ],
    [
      "a template of another kind",
      withLink(start, [], v1),
      /The cluster is linked to shared, which is a template for another/,
    ],
  ])("cannot be told with a link to %s", (_, design, message) => {
    expect(gke.attempt(design, revise(v1, {}), v1)).toMatchObject({
      design,
      problems: [expect.stringMatching(message)],
    });
  });
});

describe("a Karpenter pool", () => {
  const { cloud, save, edited, revise, update, fromTemplate, reviewOf } = eks;
  const at = ["karpenterPools", "general"];
  const start = fromTemplate("karpenter", {
    "karpenterPools[0].nodeClass.name": "nodes",
    "karpenterPools[1].nodeClass.name": "nodes",
  });
  const v1 = save(start, at);
  const v2 = revise(v1, { "karpenterPools.general.nodeClass.maxPods": 58 });

  it("passes an update of its node class to the pools that share the class", () => {
    const updated = update(withLink(start, at, v1), v2, v1);
    expect(updated.karpenterPools.map(({ nodeClass }) => nodeClass.maxPods)).toEqual([58, 58]);
  });

  it("gets its own class if the cluster has a different one of that name", () => {
    const grown = edited(addPoolFrom(cloud, start, v2));
    expect(grown.karpenterPools.map(({ nodeClass }) => [nodeClass.name, nodeClass.maxPods])).toEqual([
      ["nodes", undefined],
      ["nodes", undefined],
      [undefined, 58],
    ]);
    expect(blocking(reviewOf(grown).findings)).toEqual([]);
    expect(addPoolFrom(cloud, start, v1).karpenterPools[2].nodeClass.name).toBe("nodes");
  });
});

describe("a cluster template", () => {
  const { cloud, save, edited, overridden, revise, update, fromTemplate } = gke;
  const start = fromTemplate("production");
  const v1 = save(start, []);
  const mine = edited(clusterFrom(cloud, v1), {
    name: "shop",
    "cluster.region": "europe-west1",
    "network.nodeRange": "10.9.0.0/20",
    "cluster.version": "1.34",
  });
  const GPU = { name: "gpu", machineType: "g2-standard-8", spot: true, diskSizeGb: 300, size: { max: 8 } };
  const without = (name) => (design) => removePools(design, [name]);
  const withGpu = (design) => edited(addPool(design, GPU));

  it("updates the cluster and its pools, and nothing that identifies it", () => {
    const changes = {
      "cluster.managedPrometheus": !start.cluster.managedPrometheus,
      "pools.apps.spot": true,
    };
    const v2 = revise(v1, { ...changes, "cluster.region": "asia-east1" });
    expect(overridden(mine, [], v1)).toEqual([]);
    expect(update(mine, v2, v1)).toEqual(edited(mine, { ...changes, "template.version": 2 }));
  });

  it("adds a pool, unless the cluster has one of that name", () => {
    const v2 = revise(v1, withGpu);
    expect(pool(update(mine, v2, v1), "gpu")).toMatchObject(GPU);
    const own = edited(addPool(mine, { ...GPU, spot: false }));
    expect(overridden(update(own, v2, v1), [], v2)).toEqual(["pools.gpu.spot"]);
  });

  it("removes a pool, unless the cluster overrides it, and still adds the one in its place", () => {
    const v2 = revise(v1, (design) => withGpu(without("apps")(design)));
    expect(names(update(mine, v2, v1))).toEqual(["system", "gpu"]);
    const kept = update(edited(mine, { "pools.apps.size.max": 4 }), v2, v1);
    expect(names(kept)).toEqual(["system", "apps", "gpu"]);
    expect(overridesOf(cloud, kept, [], v2)).toMatchObject([{ label: "apps › Added pool" }]);
    expect(names(update(without("apps")(mine), v2, v1))).toEqual(["system", "gpu"]);
  });

  it("does not bring back a pool that the cluster removed, until that is reset", () => {
    const v2 = revise(v1, { "pools.apps.spot": true });
    const updated = update(withGpu(without("apps")(mine)), v2, v1);
    expect(names(updated)).toEqual(["system", "gpu"]);
    expect(names(resetToTemplate(cloud, updated, [], v2))).toEqual(["system", "gpu", "apps"]);
    expect(names(resetToTemplate(cloud, updated, [], v2, ["pools", "gpu"]))).toEqual(["system"]);
  });

  it("renames a pool with its overrides, and follows one that the cluster renamed", () => {
    const v2 = revise(v1, { "pools.apps.name": "web" });
    expect(update(edited(mine, { "pools.apps.size.max": 4 }), v2, v1).pools[1]).toMatchObject({
      name: "web",
      size: { max: 4 },
    });
    const v3 = revise(v2, { "pools.web.diskSizeGb": 150 });
    const renamed = edited(mine, { "pools.apps.name": "shop" });
    expect(update(renamed, v3, v1).pools[1]).toMatchObject({ name: "shop", diskSizeGb: 150 });
    expect(resetToTemplate(cloud, renamed, [], v1)).toEqual(renamed);
    expect(resetToTemplate(cloud, renamed, [], v1, ["pools", "shop", "name"])).toEqual(mine);
  });

  it("follows a pool to the sibling that replaced it", () => {
    const sibling = {
      ...cloud.sibling(mine, pool(mine, "system")),
      spot: true,
      machineType: "n2-standard-2",
    };
    const updated = update(
      without("system")(addPool(mine, sibling)),
      revise(v1, { "pools.system.diskSizeGb": 150 }),
      v1,
    );
    expect(updated.pools).toMatchObject([
      { name: "apps", diskSizeGb: 100 },
      { name: "system-2", diskSizeGb: 150, spot: true },
    ]);
  });

  it("keeps AKS's default pool when it renames it", () => {
    const first = aks.save(aks.fromTemplate("production"), []);
    const second = aks.revise(first, { "pools.system.name": "core", "cluster.defaultPool": "core" });
    expect(aks.update(clusterFrom(aks.cloud, first), second, first).cluster.defaultPool).toBe("core");
  });

  it("leaves each cluster the versions and roles of its add-ons", () => {
    const own = {
      "cluster.addons[0].version": "v1.20.0-eksbuild.1",
      "cluster.addons[0].role": "arn:aws:iam::111122223333:role/cni",
    };
    const design = eks.fromTemplate("production", own);
    const first = eks.save(design, []);
    const change = { "cluster.addons[0].configuration": "{}" };
    expect(first.values.cluster.addons[0]).toEqual({ name: "vpc-cni" });
    expect(eks.overridden(design, [], first)).toEqual([]);
    expect(eks.update(withLink(design, [], first), eks.revise(first, change), first).cluster).toEqual(
      eks.edited(design, change).cluster,
    );
  });

  describe("whose pool is linked to a pool template", () => {
    const p1 = save(start, APPS, "pool");
    const p2 = revise(p1, { "pools.apps.spot": true, "pools.apps.diskSizeGb": 150 });
    const p3 = revise(p2, { "pools.apps.spot": false, "pools.apps.diskSizeGb": 200 });
    const c1 = save(withLink(start, APPS, p1), []);
    const c2 = revise(c1, (design) => edited(update(design, p2, p1), { "pools.apps.size.max": 25 }));
    const made = clusterFrom(cloud, c1);

    it("passes on the link, and its updates", () => {
      expect(pool(update(made, c2, c1, p1, p2), "apps")).toMatchObject({
        spot: true,
        size: { max: 25 },
        template: { id: p1.id, version: 2 },
      });
    });

    it("does not undo a later version of the pool template, or take it for an override", () => {
      const ahead = update(made, p3, p1);
      expect(overridden(ahead, [], c1)).toEqual([]);
      expect(pool(update(ahead, c2, c1, p1, p2, p3), "apps")).toMatchObject({
        spot: false,
        diskSizeGb: 200,
        size: { max: 25 },
        template: { version: 3 },
      });
      expect(names(update(ahead, revise(c1, without("apps")), c1, p1, p3))).toEqual(["system"]);
    });

    it("does not link a pool again that the cluster unlinked", () => {
      expect(pool(update(withLink(made, APPS, undefined), c2, c1, p1, p2), "apps").template).toBeUndefined();
    });
  });
});
