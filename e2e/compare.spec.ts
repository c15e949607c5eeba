import { audit } from "./audit";
import { design } from "./designs";
import { expect, test } from "./fixtures";

const staging = design("staging", {
  web: { name: "web-staging", diskSizeGb: 200, labels: { team: "shop" } },
  cluster: { project: "shop-staging" },
});

test("chosen differences are copied into a change, and no identifier is", async ({
  page,
  api,
  cluster,
  change,
}) => {
  const { clusterId } = await api.live(staging);
  await api.live(design("production"));
  await cluster.open(clusterId);
  await cluster.fromMenu("Compare with another cluster");
  await cluster.choose(page.getByRole("combobox", { name: "Second cluster" }), /^production/);
  await expect(page.getByRole("heading", { name: "2 differences" })).toBeVisible();
  await expect(page.getByRole("row", { name: /Project ID/ })).toBeHidden();

  const partner = page.getByRole("combobox", { name: "Compare web-staging with" });
  await cluster.choose(partner, "No pool");
  await page.reload();
  await expect(page.getByRole("checkbox", { name: /^Only in/ })).toHaveCount(2);
  await cluster.choose(partner, "web");

  await page.getByRole("checkbox", { name: "Disk size" }).check();
  await page.getByText("Specific to each cluster").click();
  await expect(page.getByRole("row", { name: /Project ID/ })).toContainText("shop-stagingtest-project");
  await audit(page, "two clusters compared");
  await cluster.button("Copy into a change").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Copy 1 difference from staging");
  await page.getByRole("tab", { name: "Edits" }).click();
  await expect(change.plan.getByRole("listitem")).toHaveText(["web › Disk size100 GB200 GB"]);
});

test("a copy never undoes a change that was applied meanwhile", async ({ page, api, cluster }) => {
  const [left, right] = [await api.create(staging), await api.live(design("production"))];
  await page.goto(`/compare?left=${left.clusterId}&right=${right.clusterId}`);
  await cluster.button("Select all").click();
  await api.apply(await api.draft(right, { design: design("production", { web: { spot: true } }) }));
  await cluster.button("Copy into a change").click();
  await expect(page.getByText("production has changed since this page was loaded.")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "Spot VMs" })).not.toBeChecked();
});

test("a cluster in the team's own Terraform is only copied from", async ({ page, api, planReview }) => {
  const { clusterId } = await api.live(design("production"));
  await planReview.review("examples/plans/gke-machine-type.json");
  const own = await api.get(`/changes/${await planReview.submit()}`);
  await page.goto(`/compare?left=${clusterId}&right=${own.clusterId}`);
  await expect(page.getByText("nothing can be copied to it")).toBeVisible();
  await expect(page.getByRole("checkbox")).toHaveCount(0);
  await planReview.button("Swap the clusters").click();
  await expect(page.getByRole("checkbox").first()).toBeEnabled();
  await page.getByText("Not compared").click();
  await expect(page.getByRole("row", { name: /Cloud NAT/ })).toContainText("unknown");
});
