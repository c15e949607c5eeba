import { budget, deployment, kubectlList, nodes, pod, snapshotOf } from "../test/support/kubernetes";
import { audit } from "./audit";
import { design } from "./designs";
import { expect, test } from "./fixtures";

test.use({ reducedMotion: "reduce" });

const SECRET = "hunter2-planted";
const ZONES = ["us-central1-a", "us-central1-b", "us-central1-c"];

/** Three nodes of `web` that run `payments/ledger`, whose budget allows no eviction if it is `strict`. */
const objects = ({ strict = true, pool = "web", zones = ZONES } = {}) => [
  nodes(pool, 3, { zones, version: "v1.35.1-gke.100" }),
  deployment("payments/ledger", {
    on: [`${pool}-1`, `${pool}-2`],
    cpu: "1500m",
    container: { env: [{ name: "PASSWORD", value: SECRET }] },
  }),
  budget("payments/ledger", { maxUnavailable: strict ? 0 : 1 }),
  pod("tools/debug", { on: `${pool}-3` }),
];

const push = (api, clusterId: string, options = {}, more = {}) =>
  api.post(
    `/clusters/${clusterId}/snapshots`,
    snapshotOf(objects(options), { collectedAt: new Date().toISOString(), ...more }),
  );

const BLOCKS = "payments/ledger will block the drain of web";

test("kubectl's output is reduced in the browser, and another cluster's is refused", async ({
  page,
  api,
  cluster,
  fleet,
}) => {
  const { clusterId } = await api.live(design("shop"));
  await cluster.open(clusterId);
  await expect(cluster.running).toContainText("slipway collect");
  await cluster.upload("notes.json", "not JSON", "Snapshot file");
  await expect(cluster.running.getByRole("alert")).toContainText("notes.json");
  await cluster.upload("other.json", kubectlList(objects({ pool: "elsewhere" })), "Snapshot file");
  await expect(cluster.running.getByRole("alert")).toContainText(
    "This snapshot is not of the GKE cluster shop",
  );

  const sent = page.waitForRequest((request) => request.method() === "POST");
  await cluster.upload("cluster.json", kubectlList(objects()), "Snapshot file");
  const body = (await sent).postData();
  expect(body).toContain("ledger");
  expect(body).not.toContain(SECRET);
  await expect(cluster.baseline.getByRole("group", { name: "web" })).toContainText(
    /3 nodes running.*CPU 26%/,
  );
  await expect(cluster.running).toContainText(/Not checked: .*quota/);
  await expect(page.getByRole("list", { name: "Failed checks" })).toContainText("payments/ledger");
  await audit(page, "cluster with a snapshot");
  await fleet.open();
  await expect(page.getByRole("row", { name: /shop/ })).toContainText(/\d failed/);

  await cluster.open(clusterId);
  await cluster.fromMenu("Remove the snapshot", "Snapshot actions");
  await cluster.button("Remove the snapshot", cluster.dialog).click();
  await expect(cluster.running).toContainText("No snapshot yet");

  await page.context().addCookies((await api.invite("viewer")).cookies());
  await push(api, clusterId);
  await cluster.open(clusterId);
  await expect(cluster.running).toContainText("Added by");
  await expect(page.getByLabel("Snapshot file")).toHaveCount(0);
});

test("the designer names the workloads that an edit hurts, and never shows an old answer", async ({
  page,
  api,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await designer.select("web");
  await designer.set("Disk size", "150");
  await designer.tab("Impact");
  await expect(designer.panel).toContainText("Workloads not checked");
  await designer.saved();

  const versions = { controlPlane: ["1.36.9-gke.900", "1.35.9-gke.900"], support: [] };
  await push(api, shopDraft.clusterId, {}, { cloud: { versions } });
  await designer.open(shopDraft.id);
  await expect(designer.headline).toContainText(BLOCKS);
  await designer.tab("Impact");
  await expect(page.getByRole("list", { name: "Blocks the drain" })).toContainText(
    /payments\/ledger.*Remedy/,
  );
  await expect(page.getByRole("list", { name: "Pod lost" })).toContainText("tools/debug");
  await audit(page, "workloads in the designer");

  await designer.tab("Findings");
  const finding = designer.panel.getByRole("listitem").filter({ hasText: "payments/ledger" }).first();
  await designer.button("Waive", finding).click();
  await designer.dialog.getByLabel("Reason").fill("The team drains it by hand.");
  await designer.button("Waive the finding").click();
  await expect(finding).toContainText("Waived error");

  await designer.select("web");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await designer.set("Disk size", "160");
  await expect(designer.headline).toContainText("Checking workloads");
  await expect(designer.panel).not.toContainText(/payments\/ledger|Unused waivers/);
  await page.clock.resume();
  await expect(finding).toContainText("Waived error");

  await designer.tab("Cluster");
  await (await designer.find("Control plane version")).press("ArrowDown");
  await expect(page.getByRole("option", { name: /^1\.36\.9-gke\.900/ })).toBeVisible();
});

test("a submitted change keeps its facts, and tells approvers that a newer snapshot is worse", async ({
  page,
  api,
  change,
}) => {
  const { clusterId } = await api.live(design("shop"));
  await push(
    api,
    clusterId,
    { strict: false },
    { collectedAt: new Date(Date.now() - 3 * 86_400_000).toISOString() },
  );
  const editor = await api.invite("editor");
  const draft = await editor.draft({ clusterId }, { design: design("shop", { web: { diskSizeGb: 150 } }) });
  await editor.submit(draft);
  await change.open(draft.id);
  await expect(change.workloads).toContainText("Old snapshot, collected 3 days ago");
  await push(api, clusterId);

  await page.setViewportSize({ width: 360, height: 740 });
  await change.open(draft.id);
  await expect(page.getByRole("alert").filter({ hasText: "A newer snapshot is worse" })).toContainText(
    BLOCKS,
  );
  await expect(change.workloads).toContainText("As submitted, collected 3 days ago");
  await expect(change.readiness).toContainText(/\d+ passed.*As submitted/);
  await expect(change.readiness.or(change.workloads).locator(".lucide-circle-check")).toHaveCount(0);
  await expect(change.workloads).not.toContainText("Blocks the drain");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await audit(page, "a change that got worse");
  await change.button("Show the latest check").click();
  await expect(change.dialog).toContainText("Blocks the drain");
  await page.keyboard.press("Escape");
  await change.button("Approve").click();
  await expect(change.dialog).toContainText(BLOCKS);
});

test("a partly applied change does not list the workloads of its whole plan", async ({ api, change }) => {
  const live = await api.live(design("shop"));
  await push(api, live.clusterId, { strict: false });
  const draft = await api.draft(live, { design: design("shop", { web: { spot: true } }) });
  await change.open(draft.id);
  await expect(change.workloads).toContainText("tools/debug");
  await api.ok(api.act(draft, "apply", { outcomes: { "google_container_node_pool.web": "destroyed" } }));
  await change.open(draft.id);
  await expect(change.impact).toBeVisible();
  await expect(change.workloads.or(change.readiness)).toHaveCount(0);
});

test("an upgrade's steps have checklists, and a failed line is waived with a reason", async ({
  page,
  api,
  change,
}) => {
  const { clusterId } = await api.live(
    design("shop", { cluster: { releaseChannel: "UNSPECIFIED" }, web: { autoUpgrade: false } }),
  );
  const checklists = page.getByRole("group", { name: "Readiness" });
  await page.goto(`/clusters/${clusterId}/upgrade`);
  await expect(checklists.first()).toContainText(/\d+ not checked.*No snapshot/);
  await expect(page.getByRole("list", { name: "Steps" }).locator(".lucide-circle-check")).toHaveCount(0);

  await push(api, clusterId);
  await page.reload();
  const failed = page.getByRole("listitem", { name: /budgets/i }).filter({ hasText: /Waive/ });
  async function waive(reason: string) {
    await change.button("Waive", failed).click();
    await change.dialog.getByLabel("Reason").fill(reason);
    await change.button("Waive the error").click();
    await expect(failed).toContainText(`Waived: ${reason}`);
    await expect(checklists.or(change.readiness).last()).toContainText("1 waived");
    await expect(page.getByText("1 failed", { exact: true })).toHaveCount(0);
  }
  await waive("Planned downtime.");
  await audit(page, "planner with a snapshot");
  await change.button("Create the upgrade").click();
  await page.waitForURL("/upgrades/*");
  await change.button("Withdraw the waiver", failed).click();
  await change.button("Withdraw the waiver", change.dialog).click();
  await expect(change.button("Waive", failed)).toBeVisible();

  await page.getByRole("heading", { level: 3 }).getByRole("link").last().click();
  await expect(change.summary).toContainText(BLOCKS);
  await waive("Agreed with the payments team.");
});

test("authors and approvers are told that a later step of an upgrade is blocked", async ({
  page,
  api,
  change,
  cluster,
}) => {
  const { clusterId } = await api.live(
    design("shop", { cluster: { releaseChannel: "UNSPECIFIED" }, web: { autoUpgrade: false } }),
  );
  const editor = await api.invite("editor");
  const versions = { controlPlane: ["1.36.9-gke.900", "1.35.9-gke.900"], support: [] };
  await push(api, clusterId, { strict: false }, { cloud: { versions } });
  const upgrade = await editor.post(`/clusters/${clusterId}/upgrades`, { target: "1.36" });
  await push(api, clusterId);
  await cluster.open(clusterId);
  await expect(page.getByRole("region", { name: /^Readiness for the upgrade/ })).toContainText(BLOCKS);
  await cluster.link("Open the checklists").click();
  const warning = "Step 2 has 1 error, so the upgrade cannot finish";
  await expect(page.getByRole("main")).toContainText(warning);
  await expect(change.button("Submit 1 step for review")).toBeVisible();

  await editor.post(`/upgrades/${upgrade.id}/submit`);
  await page.reload();
  await change.button("Approve").waitFor();
  await expect(change.button(/^Submit/)).toHaveCount(0);
  await change.button("Approve").click();
  await expect(change.dialog).toContainText(warning);
});

test("a plan's snapshot stays in the browser until the plan is submitted", async ({
  page,
  planReview,
  change,
}) => {
  await planReview.review("examples/plans/gke-machine-type.json");
  await expect(planReview.workloads).toContainText("Workloads not checked");
  const writes: string[] = [];
  page.on("request", (request) => request.method() !== "GET" && writes.push(request.url()));
  await planReview.upload("shop.json", kubectlList(objects()), "Snapshot file");
  await expect(page.getByRole("alert").filter({ hasText: "shop.json" })).toContainText(
    "fits no cluster in the plan",
  );
  const own = objects({ pool: "api", zones: ["europe-west4-a", "europe-west4-b"] });
  await planReview.upload("search.json", kubectlList(own), "Snapshot file");
  await expect(planReview.summary).toContainText("payments/ledger will block the drain of api");
  await expect(planReview.card("api")).toContainText("3 nodes running on e2-standard-4");
  await audit(page, "plan with a snapshot");
  expect(writes).toEqual([]);

  await change.button("Submit for team review").click();
  const sent = page.waitForRequest((request) => request.method() === "POST");
  await change.button("Submit", change.dialog).click();
  expect((await sent).postData()).not.toContain(SECRET);
  await page.waitForURL("/changes/*");
  await expect(change.workloads).toContainText(/Blocks the drain.*payments\/ledger/);
  const findings = page.getByRole("region", { name: "Findings" });
  const repeated = findings.getByText("workload-blocked");
  await expect(findings).toContainText("about the affected workloads");
  await expect(repeated).toBeHidden();
  await findings.getByText("about the affected workloads").click();
  await expect(repeated).toBeVisible();
});

test("drift that a snapshot found leads from the fleet to the drift screen", async ({
  page,
  api,
  fleet,
  cluster,
}) => {
  const live = await api.live(design("shop"));
  const description = await api.storedDesign(live);
  description.pools[0].size.max = 7;
  await push(api, live.clusterId, {}, { cloud: { description } });
  await fleet.open();
  await expect(page.getByRole("row", { name: /shop/ })).toContainText("Drift in 1 setting");
  await cluster.open(live.clusterId);
  await cluster.link("Review the drift").click();
  await expect(page.getByRole("table", { name: "Differences" })).toContainText(/web.*3.*7/);
  await cluster.button("Accept all").click();
  await cluster.button("Update the baseline").click();
  await expect(cluster.running).toContainText("The baseline changed after this snapshot was added");
});
