/** The designer and the importer in Chromium. */
import { chromium, type Page } from "@playwright/test";
import karpenterExample from "../../examples/eks-karpenter.json";
import { CLOUD_IDS, loadCloud } from "../../lib/clouds/registry";
import type { Design } from "../../lib/design/design";
import { waiverFor } from "../../lib/design/waivers";
import type { Cloud } from "../../lib/engine/cloud";
import { blocking, review } from "../../lib/engine/review";
import { systemChromium } from "../../test/support/browser";
import { setUpOwner, type Client } from "../../test/support/client";
import { snapshotOf } from "../../test/support/kubernetes";
import { startServer } from "../../test/support/server";
import { withPools } from "./designs";
import { withLargeState } from "./import";
import { checkAtMost, elapsed, percentile, printFigure } from "./measure";
import { largeCluster, largeDesign } from "./snapshot-cluster";

/** Past this, a page is taken to have frozen. */
const FROZEN_MS = 1000;

let drafts = 0;

/** So many pools or nodes break the cloud's limits, so the design's errors are waived. */
function applied(owner: Client, cloud: Cloud, design: Design) {
  const errors = blocking(review({ cloud, design, today: new Date().toISOString().slice(0, 10) }).findings);
  return owner.live({ ...design, waivers: errors.map((finding) => waiverFor(finding, "A benchmark")) });
}

async function draftOf(owner: Client, cloud: Cloud, pools: number): Promise<string> {
  const live = await applied(owner, cloud, { ...withPools(cloud, pools), name: `bench-${++drafts}` });
  return `/changes/${(await owner.draft(live)).id}/design`;
}

const MAXIMUM = /^Maximum (nodes|size)/;

async function openPool(page: Page, address: string, name = "p0"): Promise<void> {
  await page.goto(address);
  await page.getByRole("region", { name: "Design" }).getByRole("button", { name, exact: true }).click();
  await page.getByLabel(MAXIMUM).waitFor();
}

/** Over a run of keystrokes, the p95 from the key to the end of the first frame whose plan shows it. */
async function typeEdits(
  page: Page,
  count: number,
  { label = MAXIMUM as RegExp | string, prefix = "", pauseMs = 100 } = {},
): Promise<number> {
  const field = page.getByLabel(label, { exact: true });
  const samples = [];
  for (let i = 0; i < count; i++) {
    const text = `${prefix}${21 + (i % 7)}${(i % 9) + 1}`;
    await field.fill(text.slice(0, -1));
    await page.waitForTimeout(pauseMs);
    const watch = await page.evaluateHandle(
      (wanted) => ({
        time: new Promise<number>((done) =>
          addEventListener(
            "keydown",
            async ({ timeStamp }) => {
              const dock = document.querySelector(
                '[aria-label="Plan, findings and files"] [role=tabpanel]:not([hidden])',
              );
              do await new Promise(requestAnimationFrame);
              while (!dock?.textContent.includes(wanted));
              setTimeout(() => done(performance.now() - timeStamp));
            },
            { once: true, capture: true },
          ),
        ),
      }),
      text,
    );
    await page.keyboard.press(text.slice(-1));
    samples.push(await watch.evaluate(({ time }) => time));
  }
  return percentile(samples, 0.95);
}

/** The longest that the page's own thread was busy at a stretch, since it loaded. Under 50 ms is not recorded. */
const longestTask = (page: Page) => page.evaluate<number>("longest");
const WATCH_TASKS = `longest = 0;
  new PerformanceObserver((list) => { for (const { duration } of list.getEntries()) longest = Math.max(longest, duration); })
    .observe({ type: "longtask", buffered: true });`;

async function checkScripts(page: Page, label: string): Promise<void> {
  const bytes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
  );
  checkAtMost(`${label}: JavaScript to first use`, bytes / 1000, "kB", 400);
}

/** A design with Karpenter pools also loads its cloud's extras. */
async function benchKarpenter(page: Page, owner: Client): Promise<void> {
  const eks = await loadCloud("eks");
  // `openPool` waits for a group's maximum size.
  const pools = karpenterExample.pools.map((pool) => ({ ...pool, size: { min: 2, max: 3 } }));
  const design = eks.schema.parse({ ...karpenterExample, pools });
  const draft = await owner.draft(await applied(owner, eks, design));
  await openPool(page, `/changes/${draft.id}/design`, design.pools[0]!.name);
  await checkScripts(page, "EKS with Karpenter");
}

async function benchDesigner(page: Page, owner: Client, cloud: Cloud): Promise<void> {
  const keys = `${cloud.label}, 100 pools: key to repainted plan, p95`;
  await openPool(page, await draftOf(owner, cloud, 100));
  await checkScripts(page, cloud.label);
  checkAtMost(keys, await typeEdits(page, 60), "ms", 50);
  await page.getByRole("radio", { name: "Table" }).click();
  checkAtMost(`${keys}, beside the table`, await typeEdits(page, 60), "ms", 50);
  await page.getByRole("tab", { name: "Cluster" }).click();
  checkAtMost(
    `${keys}, where each key replaces every pool`,
    await typeEdits(page, 60, { label: "Name", prefix: "prod" }),
    "ms",
    50,
  );

  const address = await draftOf(owner, cloud, 1000);
  printFigure(`${cloud.label}, 1,000 pools: opens in`, await elapsed(() => openPool(page, address)), "ms");
  printFigure(`${cloud.label}, 1,000 pools: key to repainted plan, p95`, await typeEdits(page, 20), "ms");
  await page.getByRole("region", { name: "Design" }).hover();
  for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, 2000);
  checkAtMost(`${cloud.label}, 1,000 pools: longest task`, await longestTask(page), "ms", FROZEN_MS);
}

/** Every pool rolls, so each check simulates the whole cluster. */
async function benchSnapshot(page: Page, owner: Client): Promise<void> {
  const gke = await loadCloud("gke");
  const live = await applied(owner, gke, largeDesign(gke, 1000));
  await owner.post(`/clusters/${live.clusterId}/snapshots`, {
    ...snapshotOf(largeCluster(1000)),
    collectedAt: new Date().toISOString(),
  });
  const draft = await owner.draft(live, { design: largeDesign(gke, 1000, "1.35") });
  const checked = () =>
    page
      .getByRole("status", { name: "Headline" })
      .getByText("Checking workloads")
      .waitFor({ state: "hidden" });
  await openPool(page, `/changes/${draft.id}/design`, "pool-1");
  await checked();
  checkAtMost("A snapshot of 30,000 pods: key to repainted plan, p95", await typeEdits(page, 60), "ms", 50);
  // Each key comes just after the pause that starts a check.
  const keys = await typeEdits(page, 60, { pauseMs: 350 });
  checkAtMost("The same, where each key meets a running check", keys, "ms", 50);
  printFigure("From the last key to the affected workloads", await elapsed(checked), "ms");
  await page.getByRole("tab", { name: "Impact" }).click();
  // A check that failed would have left the page idle.
  await page.getByRole("region", { name: "Affected workloads" }).waitFor();
}

const benchImporter = (page: Page) =>
  withLargeState(async (file) => {
    await page.goto("/import");
    await page.getByRole("button", { name: "Choose files" }).waitFor();
    const time = await elapsed(async () => {
      await page.getByLabel("Files to import").setInputFiles(file);
      await page.getByRole("tab", { name: /^Imported/ }).waitFor();
    });
    checkAtMost("A 50 MB state, from the drop to the preview", time / 1000, "s", 5);
    checkAtMost("The page's longest task meanwhile", await longestTask(page), "ms", FROZEN_MS);
  });

export async function benchBrowser(): Promise<void> {
  const server = await startServer();
  const browser = await chromium.launch({ executablePath: systemChromium });
  try {
    const owner = await setUpOwner(server.url);
    const benches = [
      ...CLOUD_IDS.map((id) => async (page: Page) => benchDesigner(page, owner, await loadCloud(id))),
      (page: Page) => benchKarpenter(page, owner),
      (page: Page) => benchSnapshot(page, owner),
      benchImporter,
    ];
    for (const bench of benches) {
      const page = await browser.newPage({
        baseURL: server.url,
        viewport: { width: 1440, height: 900 },
        extraHTTPHeaders: owner.headers(),
      });
      await page.addInitScript(WATCH_TASKS);
      await bench(page).finally(() => page.close());
    }
  } finally {
    await browser.close();
    await server.dispose();
  }
}
