import { expect, it } from "vitest";
import { changed, documentsIn, importing } from "../../../test/fixtures/import";
import { describeShape, SHAPES } from "../../../test/fixtures/import/eks/templates";
import { reviewing } from "../../../test/fixtures/reviewing";
import { OWN_SETTINGS, ownKind, RESOURCE_ID } from "../../clouds/own-settings";
import { CLOUD_IDS, loadCloud } from "../../clouds/registry";
import { POOL_LISTS } from "../../design/path";
import { clusterFrom } from "./instantiate";
import { overridesOf } from "./overrides";
import { templateValues } from "./save";
import { fieldsIn } from "./settings";

const clouds = await Promise.all(CLOUD_IDS.map(loadCloud));
const SECRET = "hunter2-PLANTED";

it("knows of each range and each ID whether it is a cluster's own", () => {
  const settings = clouds.flatMap((cloud) =>
    [undefined, ...POOL_LISTS].flatMap((list) =>
      fieldsIn(cloud, list)
        .flatMap((field) => [
          field,
          ...(field.columns ?? []).map((column) => ({ ...column, path: [...field.path, ...column.path] })),
        ])
        .map((field) => ({
          ...field,
          key: `${cloud.id} ${list ?? "cluster"} ${field.path.join(".")}`,
          own: ownKind(cloud.id, list, field.path),
        })),
    ),
  );
  expect([...OWN_SETTINGS.keys()].filter((key) => !settings.some((one) => one.key === key))).toEqual([
    "gke karpenterPools name",
  ]);
  const shared = settings.filter(
    ({ key, referable, own }) => !own && (referable || /(Range|Ids?)$/.test(key)),
  );
  expect(shared.map(({ key }) => key)).toEqual([
    "gke cluster cluster.autoProvisioning.resourceManagerTags.key",
    "gke cluster cluster.autoProvisioning.resourceManagerTags.value",
    "gke cluster cluster.defaultPool.resourceManagerTags.key",
    "gke cluster cluster.defaultPool.resourceManagerTags.value",
    "gke pools resourceManagerTags.key",
    "gke pools resourceManagerTags.value",
    "aks cluster cluster.entra.adminGroups",
    "aks cluster cluster.registries.id",
    "eks cluster cluster.accessEntries.principal",
    "eks cluster cluster.podIdentities.role",
    "eks pools ssh.publicKey",
  ]);
});

const [[GKE], [EKS]] = ["gke/describe.json", "eks/described.txt"].map(documentsIn);
const IMPORTS = {
  "GKE with a secret in its metadata": [
    changed(GKE, { "nodePools[0].config.metadata": { "db-pwd": SECRET, "enable-oslogin": "TRUE" } }),
  ],
  "an AKS state": documentsIn("aks/state.json"),
  "an EKS state": documentsIn("eks/state.json"),
  "an eksctl file": documentsIn("eks/cluster-config.yaml"),
  "EKS with user data": [EKS, ...Object.keys(SHAPES).flatMap((name) => describeShape(name))],
};

it.each(Object.entries(IMPORTS))(
  "saves nothing of %s that is secret, imported or names it",
  async (_, files) => {
    const first = await importing(files);
    const kept = await importing(files, { keep: first.withheld.map(({ name }) => name) });
    for (const { cloud, design } of [first, kept]) {
      const { values } = templateValues(cloud, design, []);
      const text = JSON.stringify([
        values,
        ...design.pools.map(({ name }) => templateValues(cloud, design, ["pools", name]).values),
      ]);
      expect(text).not.toMatch(
        /var\.|"ref"|"(adopted|drafted|kept|variables|text|commands|bootstrap)":|PLANTED/,
      );
      expect(text).not.toMatch(RESOURCE_ID);
      expect(text).not.toContain(cloud.identity(design).account ?? SECRET);
      // These clusters are named after their team or their namespace, which is no reason to drop either.
      const rest = text.replace(/"team":"\w+"|"namespaces":\[.*?\]/g, "");
      expect(rest).not.toMatch(new RegExp(`\\b${design.name}\\b`));
      const template = { id: "tpl_1", name: "t", version: 1, cloud: cloud.id, kind: "cluster", values };
      expect(overridesOf(cloud, clusterFrom(cloud, template), [], template)).toEqual([]);
      expect(templateValues(cloud, values, [])).toEqual({ values, leftOut: [] });
    }
  },
);

it("says what it leaves out, and keeps the rest", async () => {
  const cloud = await loadCloud("eks");
  const design = reviewing(cloud).fromTemplate("production", {
    name: "shop",
    waivers: [{ rule: "r", place: "name", reason: "why" }],
    backend: { type: "s3", bucket: "states", key: "shop.tfstate" },
    "pools.apps.tags": { "k8s.io/cluster-autoscaler/shop": "owned", team: "shop" },
    "pools.apps.taints": [{ key: "superseded-by", value: "apps-2" }],
    "pools.apps.ssh": { publicKey: { ref: "var.key" } },
    "pools.apps.userData": { commands: "echo hello" },
  });
  const { values, leftOut } = templateValues(cloud, design, []);
  expect(leftOut).toEqual([
    "Name",
    "State file key",
    "apps › Taints",
    "apps › SSH public key",
    "apps › Tags",
  ]);
  expect([values.waivers, values.backend]).toEqual([[], { type: "s3", bucket: "states", scoped: true }]);
  expect(values.pools[1]).toEqual({ ...design.pools[1], tags: { team: "shop" }, taints: [], ssh: undefined });
});
