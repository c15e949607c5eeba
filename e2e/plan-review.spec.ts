import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { audit } from "./audit";
import { expect, test } from "./fixtures";

const DISK_SIZE = "examples/plans/eks-disk-size.json";
const LINK = "https://git.example.com/platform/pull/12?a=1&b=2";
const planIn = (path) => JSON.parse(readFileSync(path, "utf8"));

/** One plan with the resources of each of these. */
function merged(...paths) {
  const plans = paths.map(planIn);
  return { ...plans[0], resource_changes: plans.flatMap((plan) => plan.resource_changes) };
}

test.use({ reducedMotion: "reduce" });

test("a plan is reviewed without any request that carries it", async ({
  page,
  context,
  fleet,
  planReview,
}) => {
  await fleet.open();
  await page.getByRole("main").getByRole("link", { name: "Review a plan" }).click();
  await page.getByLabel("Or paste").waitFor();
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await page.getByLabel("Plan file").setInputFiles(DISK_SIZE);

  await expect(planReview.summary).toContainText("drains and replaces");
  await expect(planReview.impact).toContainText("volume_size");
  await expect(planReview.plan.getByRole("listitem", { name: /aws_eks_node_group/ })).toContainText(
    "module.",
  );
  await expect(planReview.plan.getByRole("tab")).toHaveText(["Plan", "Cost"]);
  await expect(page.getByText("A prediction")).toHaveCount(0);
  await planReview.button("Submit for team review").click();
  await expect(planReview.dialog).toContainText("What is sent");

  // All that the page may fetch is its own code, the pages that it links to, and the viewer's role.
  expect(requests.length).toBeGreaterThan(0);
  const others = requests.filter(
    (request) =>
      request.method() !== "GET" ||
      !/^\/(_next\/static\/.*|icon\.svg|review|api\/v1\/session)?$/.test(new URL(request.url()).pathname),
  );
  expect(others.map((request) => request.url())).toEqual([]);
});

test("a file can be dropped anywhere on the page, also over an earlier review", async ({
  page,
  context,
  planReview,
}) => {
  const session = await context.newCDPSession(page);
  async function drop(file) {
    const data = { items: [], files: [resolve(file)], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 20, y: 400, data });
  }
  await page.goto("/review");
  await page.waitForLoadState("networkidle");
  await drop(DISK_SIZE);
  await expect(planReview.impact).toContainText("volume_size");
  await drop("test/plans/gke-dataplane.json");
  await expect(planReview.impact).toContainText("Cluster lost");
  await drop("README.md");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("README.md");
});

test("a pool is shown as lost although Terraform plans nothing for it", async ({ page, planReview }) => {
  const plan = planIn("test/plans/gke-dataplane.json");
  for (const { type, change } of plan.resource_changes)
    if (type === "google_container_node_pool")
      Object.assign(change, {
        actions: ["no-op"],
        after: change.before,
        after_unknown: {},
        replace_paths: [],
      });
  await planReview.review(plan);
  await expect(planReview.card("api")).toContainText("Cluster lost");
  await expect(planReview.card("api")).not.toContainText("Replace");
  await page.setViewportSize({ width: 360, height: 740 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("several clusters are listed worst first, and other resources as not assessed", async ({
  page,
  planReview,
}) => {
  await planReview.review(merged("test/plans/eks-other-resource.json", "test/plans/gke-dataplane.json"));
  const clusters = page.getByRole("list", { name: "Clusters" }).getByRole("button");
  await expect(clusters).toHaveText([/^search-prod.*lost/, /Changes nothing/, /Changes nothing/]);
  await expect(page.getByRole("list", { name: "Not assessed" })).toContainText("aws_sqs_queue.orders");
  await audit(page, "several clusters");
  await clusters.last().click();
  await expect(page.getByRole("region", { name: "Cluster summary" })).toContainText("Changes nothing");
});

test("unusable input is explained, and a plan with no cluster cannot be submitted", async ({
  page,
  planReview,
}) => {
  async function paste(text) {
    await page.getByLabel("Or paste").fill(text);
    await planReview.button("Read the pasted text").click();
  }
  await page.goto("/review");
  await paste("Terraform will perform the following actions:");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("terraform show -json");

  const plan = planIn("test/plans/eks-other-resource.json");
  const resource_changes = plan.resource_changes.filter(({ type }) => type === "aws_sqs_queue");
  await paste(
    JSON.stringify({ ...plan, resource_changes, prior_state: undefined, configuration: undefined }),
  );
  await expect(planReview.summary).toContainText("The plan has no cluster");
  await expect(planReview.button("Submit for team review")).toHaveCount(0);
});

test("findings that were true before the plan are folded away", async ({ page, planReview }) => {
  const unsupported = readFileSync(DISK_SIZE, "utf8").replaceAll('"1.35"', '"1.33"');
  await planReview.review(JSON.parse(unsupported));
  const finding = page.getByText(/support for EKS 1\.33/);
  await expect(finding).toBeHidden();
  await page.getByText(/existed before this plan/).click();
  await expect(finding).toBeVisible();
});

test("a viewer can review a plan, but not submit it", async ({ api, context, planReview }) => {
  await context.addCookies((await api.invite("viewer")).cookies());
  await planReview.review(DISK_SIZE);
  await expect(planReview.impact).toContainText("Rolling replacement");
  await expect(planReview.button("Submit for team review")).toHaveCount(0);
});

test("a submitted plan is discussed, approved and recorded", async ({
  page,
  api,
  context,
  planReview,
  change,
  fleet,
}) => {
  await context.addCookies((await api.invite("editor")).cookies());
  await planReview.review("test/plans/eks-upgrade.json");
  const id = await planReview.submit(LINK);
  await expect(change.link(/^git\.example\.com/)).toHaveAttribute("href", LINK);
  await expect(page.getByRole("group", { name: "Commands" })).toContainText(`verify plan.json ${id}`);
  await expect(page.getByText(/Edit the design|Download|bundle/)).toHaveCount(0);
  await expect(change.button("Mark as applied")).toBeDisabled();
  await change.button("Comment on version").first().click();
  await change.dialog.getByLabel("Comment").fill("Are the add-ons ready?");
  await change.button("Comment", change.dialog).click();
  await expect(page.getByRole("listitem", { name: /^Thread on .*aws_eks_.* › version/ })).toBeVisible();
  await audit(page, "a plan's change");

  await context.addCookies(api.cookies());
  await change.open(id);
  await change.button("Approve").click();
  await change.button("Approve", change.dialog).click();
  await change.markApplied();
  await change.link("Go to the cluster").click();
  await expect(page.getByText("Own Terraform", { exact: true })).toBeVisible();
  await expect(change.card("Control plane")).toContainText("1.36");
  await expect(page.getByText(/New change|Plan an upgrade/)).toHaveCount(0);
  await audit(page, "a plan's cluster");
  await change.button("More").click();
  await expect(page.getByRole("menuitem")).toHaveText([
    "Compare with another cluster",
    "Audit log",
    "Remove from the fleet",
  ]);
  await page.keyboard.press("Escape");
  await change.link("Compare").click();
  await expect(page.getByRole("list", { name: "Edits" })).toContainText("1.36");

  await fleet.open();
  await expect(page.getByRole("table", { name: "Clusters" })).toContainText("Own Terraform");
  await page.goto("/upgrades");
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("Own Terraform");
  await expect(page.getByText(/New round|Plan an upgrade/)).toHaveCount(0);
  await page.goto(`/changes/${id}/design`);
  await expect(page.getByText("This change was created from a Terraform plan")).toBeVisible();
});

test("an error keeps a plan's change a draft until it is waived", async ({ page, planReview, change }) => {
  const file = "test/plans/aks-two-minors.json";
  await planReview.review(file);
  const id = await planReview.submit(LINK);
  await expect(page.getByText(/Fix or waive its/).first()).toBeVisible();
  await expect(change.button("Mark as applied")).toBeDisabled();

  await planReview.review(file);
  await planReview.button("Submit for team review").click();
  await planReview.dialog.getByLabel(/^Link/).fill(LINK);
  for (const waiver of await planReview.dialog.getByRole("checkbox").all()) await waiver.check();
  await audit(page, "waivers");
  await planReview.button("Submit", planReview.dialog).click();
  await page.waitForURL(`/changes/${id}`);
  await expect(change.findings.first()).toContainText("Waived error");
  await expect(change.button("Mark as applied")).toBeEnabled();
});
