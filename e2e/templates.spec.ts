import { audit } from "./audit";
import { design } from "./designs";
import { expect, test } from "./fixtures";

const DISK = "Disk size";
const MAX = "Maximum nodes per zone";
const WEB = design("shop").pools[0];

const createTemplate = (api) =>
  api.post("/templates", { cloud: "gke", kind: "pool", name: "Web", values: WEB });

test("a pool is saved as a template, which other pools follow", async ({
  page,
  api,
  shopDraft,
  designer,
}) => {
  const { inspector, dialog } = designer;
  await designer.open(shopDraft.id);
  await designer.select("web");
  await designer.fromMenu("Save as a template", "Template");
  await dialog.getByLabel("Name").fill("Web <b>");
  await designer.button("Save template").click();
  await expect(inspector).toContainText("Linked to Web <b>, version 1");

  const disk = await designer.find(DISK);
  await expect(disk).toHaveAccessibleDescription(/Inherited/);
  await disk.fill("150");
  await expect(disk).toHaveAccessibleDescription(/Overridden.*In the template: 100 GB/);
  await designer.button(`Reset to template: ${DISK}`).click();
  await expect(disk).toHaveValue("100");

  await designer.fromMenu("Web <b>", "Team templates");
  await designer.select("batch");
  await designer.fromMenu("Link to a template", "Template");
  await expect(dialog).toContainText("200 GB (template: 100 GB)");
  await designer.button("Link").click();
  await designer.button("4 overrides").click();
  await designer.button("Reset to template: Machine type", dialog).click();
  await designer.button("Close").click();
  await designer.select("web");
  await designer.fromMenu("Unlink", "Template");
  await designer.saved();

  const template = { name: "Web <b>", version: 1 };
  const { pools } = await api.storedDesign(shopDraft);
  expect(pools[0].template).toBeUndefined();
  expect(pools.slice(1)).toMatchObject([
    { name: "batch", machineType: "e2-standard-4", diskSizeGb: 200, template },
    { name: "web2", machineType: "e2-standard-4", diskSizeGb: 100, template },
  ]);

  await api.call("DELETE", `/templates/${pools[1].template.id}`);
  await page.reload();
  await designer.select("batch");
  await expect(inspector).toContainText("This team has no such template");
});

test("an edit of a template survives a conflict, and reaches a cluster only when asked", async ({
  page,
  api,
  designer,
}) => {
  const { id, name } = await createTemplate(api);
  const web = { template: { id, name, version: 1 }, size: { min: 1, max: 9 } };
  const draft = await api.draft(await api.live(design("shop", { web })));
  await page.goto(`/templates/${id}/edit`);
  await designer.set(DISK, "150");
  await designer.set(MAX, "5");
  await designer.link("Web").click();
  await designer.link("Edit").click();
  await expect(await designer.find(DISK)).toHaveValue("150");

  await api.call("PATCH", `/templates/${id}`, { version: 1, values: { ...WEB, diskSizeGb: 120 } });
  await designer.button(/^Save as version/).click();
  await page.getByLabel("What changed").fill("Larger images");
  await designer.button("Save version").click();
  await page.getByRole("radio", { name: /^Your edit/ }).check();
  await designer.button("Keep the chosen values").click();

  await expect(page.getByRole("listitem", { name: "Version 3" })).toContainText(
    /Larger images.*120 GB150 GB/,
  );
  await expect(page.getByRole("listitem", { name: "shop" })).toContainText(
    /web on version 1.*Behind.*9 \(template: 3\)/,
  );
  await expect(designer.link("Update 1 cluster")).toHaveAttribute("href", `/rounds/edit?template=${id}`);
  await audit(page, "template");

  await designer.open(draft.id);
  await designer.select("web");
  await designer.button("Update to version 3").click();
  await expect(designer.inspector).toContainText("Linked to Web, version 3");
  await designer.saved();
  expect((await api.storedDesign(draft)).pools[0]).toMatchObject({ diskSizeGb: 150, size: { max: 9 } });
});

test("a cluster is saved as a template, which New cluster offers first", async ({
  page,
  api,
  cluster,
  newCluster,
  designer,
}) => {
  await cluster.open((await api.live(design("shop"))).clusterId);
  await cluster.fromMenu("Save as a template");
  await expect(cluster.dialog).toContainText("Project ID");
  await cluster.dialog.getByLabel("Name").fill("Standard");
  await cluster.button("Save template").click();
  await page.getByRole("heading", { name: "Standard" }).waitFor();

  await newCluster.open();
  await expect(
    page.getByRole("radiogroup", { name: "Template" }).getByRole("radio").first(),
  ).toHaveAccessibleName(/^Standard/);
  await expect(newCluster.field("Project ID")).not.toHaveValue("test-project");
  await newCluster.field("Name").fill("outlet");
  await newCluster.create();
  await designer.fromMenu("Remove", "Actions for batch");
  await designer.button("1 override").click();
  await designer.button("Reset to template: batch › Removed pool").click();
  await designer.button("Close").click();
  await designer.select("batch");
  await expect(designer.inspector).toContainText("Part of the cluster template Standard, version 1");
});
