/** A link must survive the rest of the product, and change nothing in it. */
import { expect, it } from "vitest";
import { changed, documentsIn, importing } from "../../../test/fixtures/import";
import { example, reviewing, TODAY } from "../../../test/fixtures/reviewing";
import { runningCluster } from "../../../test/support/upgrading";
import { poolsIn } from "../../design/edit";
import { mergeDesigns } from "../../design/merge";
import { POOL_LISTS } from "../../design/path";
import { baselineFrom } from "../../engine/predict/predict";
import { adoptedBaseline } from "../adoption/baseline";
import { editedSinceImport } from "../adoption/import-hashes";
import { defaultTitle } from "../approval/default-title";
import { baselineAfterPartialApply } from "../approval/partial-apply";
import { terraformFiles } from "../bundle/bundle";
import { driftOf } from "../drift/drift";
import { resolveDrift } from "../drift/resolve";
import { overridesOf } from "./overrides";
import { templateValues } from "./save";
import { linksOf, withLink } from "./template";

const LINK = { id: "tpl_1", name: "Shared", version: 1 };
const places = (design) => [
  [],
  ...POOL_LISTS.flatMap((list) => poolsIn(design, list).map(({ name }) => [list, name])),
];
const linkAll = (design, link = LINK) => places(design).reduce((all, at) => withLink(all, at, link), design);

it.each(["gke-research-before", "aks-overlay", "eks-karpenter"])(
  "never reaches the Terraform of %s",
  async (name) => {
    const { design, edited, reviewed } = await example(name);
    const linked = edited({}, linkAll(design));
    expect(JSON.stringify(design)).not.toContain('"template"');
    expect(linksOf(linked)).toHaveLength(places(design).length);
    expect(terraformFiles(reviewed(linked))).toEqual(terraformFiles(reviewed(design)));
    const { plan, findings, impacts } = reviewed(design, linked);
    expect([plan.counts, impacts]).toEqual([{ add: 0, change: 0, destroy: 0 }, []]);
    expect(findings).toEqual(reviewed(design, design).findings);
  },
);

const { cloud } = await example("gke-research-before");
const { fromTemplate, edited, reviewOf } = reviewing(cloud);
const plain = fromTemplate("production");
const APPS = ["pools", "apps"];
const linked = withLink(plain, APPS, LINK);

it("is in the title only if nothing else changes", () => {
  const later = withLink(plain, APPS, { ...LINK, version: 3 });
  expect(
    [
      [plain, linked],
      [linked, later],
      [linked, plain],
      [plain, withLink(plain, [], LINK)],
      [plain, edited(linked, { "pools.apps.spot": true })],
    ].map((history) => defaultTitle(reviewOf(...history))),
  ).toEqual([
    "Link apps to the template Shared",
    "Update apps to version 3 of the template Shared",
    "Unlink apps from the template Shared",
    "Link the cluster to the template Shared",
    "Turn on Spot VMs for apps",
  ]);
});

it("does not hide a rename", () => {
  const renamed = edited(linked, { "pools.apps.name": "web" });
  expect(reviewOf(plain, { ...renamed, pools: renamed.pools.toReversed() }).plan.renames).toEqual([
    { from: "apps", to: "web" },
  ]);
});

it("is merged whole", () => {
  const merge = (mine, theirs) =>
    mergeDesigns(cloud, linked, withLink(plain, APPS, mine), withLink(plain, APPS, theirs));
  const [v2, v3, other] = [
    { ...LINK, version: 2 },
    { ...LINK, version: 3 },
    { ...LINK, id: "tpl_2" },
  ];
  expect(merge(v2, v3)).toEqual({ design: withLink(plain, APPS, v3), conflicts: [] });
  expect(merge(other, v3).conflicts).toEqual([
    { key: "pools.apps.template", base: LINK, mine: other, theirs: v3 },
  ]);
});

it("stays at its old version where an apply did not get through", () => {
  const old = linkAll(plain);
  const wanted = edited(linkAll(plain, { ...LINK, version: 2 }), {
    "pools.apps.size.max": 20,
    "pools.system.size.max": 4,
  });
  const reviewed = reviewOf(old, wanted);
  const { design } = baselineAfterPartialApply({
    ...{ cloud, plan: reviewed.plan, before: reviewed.baseline, whole: baselineFrom(reviewed) },
    outcomes: { "google_container_node_pool.system": "done" },
  });
  expect(linksOf(design).map(({ link }) => link.version)).toEqual([1, 2, 1]);
});

it("is no edit of an import, is no drift, and survives accepted drift", async () => {
  const [described] = documentsIn("gke/describe.json");
  const [{ design }, later] = await Promise.all([
    importing([described]),
    importing([changed(described, { "nodePools[0].config.diskSizeGb": 333 })]),
  ]);
  const baseline = adoptedBaseline(cloud, linkAll(design));
  expect(editedSinceImport(cloud, baseline.design)).toEqual([]);
  expect(driftOf(cloud, baseline, design)).toEqual([]);
  const choices = Object.fromEntries(
    driftOf(cloud, baseline, later.design).map(({ key }) => [key, "accept"]),
  );
  const accepted = resolveDrift(cloud, baseline, later.design, choices, TODAY).baseline.design;
  expect(accepted.pools[0].diskSizeGb).toBe(333);
  expect(linksOf(accepted)).toEqual(linksOf(baseline.design));
});

it.each(["gke", "aks", "eks"])(
  "survives an upgrade on %s with a sibling pool, which makes no override",
  async (id) => {
    const { cloud, plan } = await runningCluster(id, "1.34", { template: LINK, "pools.apps.template": LINK });
    const { steps } = plan({ target: "1.35", pools: { apps: { mode: "sibling" } } });
    const [first, last] = [steps[0].review.baseline.design, steps.at(-1).review.design];
    const sibling = ["pools", last.pools.at(-1).name];
    const overridden = (at, from, kind) =>
      overridesOf(cloud, last, at, { ...LINK, kind, values: templateValues(cloud, first, from).values }).map(
        ({ path }) => path,
      );
    expect(linksOf(last)).toEqual([
      { at: [], link: LINK },
      { at: sibling, link: LINK },
    ]);
    expect(overridden(sibling, APPS, "pool")).toEqual([]);
    expect(overridden([], [], "cluster")).toEqual([[...sibling, "name"]]);
  },
);
