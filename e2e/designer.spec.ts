import { example } from "./designs";
import { expect, test } from "./fixtures";

test("a field says that it replaces before it is touched, and the plan then names it", async ({
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await expect(designer.field("Region")).toHaveAccessibleDescription(/Replaces cluster/);
  await designer.select("web");
  await expect(designer.field("Spot VMs")).toHaveAccessibleDescription(/Replaces node pool/);
  await expect(designer.field("Maximum nodes per zone")).not.toHaveAccessibleDescription(/Replaces/);

  await designer.field("Spot VMs").click();
  await expect(designer.card("web")).toContainText("Replace");
  await designer.select("Control plane");
  await designer.button(/node_config.spot.*Forces replacement/).click();
  await expect(designer.field("Spot VMs")).toBeFocused();
  await designer.button("Revert Spot VMs").click();
  await expect(designer.headline).toHaveText("Changes nothing.");
});

test("a line of a file or of the text plan leads to its field", async ({ page, shopDraft, designer }) => {
  await designer.open(shopDraft.id);
  await designer.tab("Files");
  await designer.tab("node_pools.tf");
  await designer.button(/disk_size_gb += 200/).click();
  await expect(designer.field("Disk size")).toBeFocused();
  await designer.field("Disk size").fill("250");

  await designer.tab("Network");
  await designer.tab("Plan");
  await page.getByRole("radio", { name: "Text" }).click();
  await designer.button(/disk_size_gb += 200 -> 250/).click();
  await expect(designer.field("Disk size")).toBeFocused();
  await expect(designer.inspector.getByRole("heading", { level: 2 })).toHaveText("batch");
});

test("a removed pool stays as a ghost, and restoring it leaves the design as it was", async ({
  api,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await designer.fromMenu("Remove", "Actions for web");
  await expect(designer.card("web, removed")).toContainText("Destroy");
  await designer.saved();
  await designer.button("Restore web").click();
  await expect(designer.headline).toHaveText("Changes nothing.");
  await designer.saved();
  expect(await api.storedDesign(shopDraft)).toEqual(shopDraft.design);
});

test("a finding's fix keeps a renamed pool, and can be undone", async ({ shopDraft, designer }) => {
  await designer.open(shopDraft.id);
  await designer.select("batch");
  await designer.field("Name").fill("jobs");
  await designer.tab("Findings");
  await designer.button("Keep batch alongside jobs", designer.panel).click();
  await expect(designer.headline).toHaveText("Adds node pool jobs. Only new nodes are affected.");
  await designer.button("Undo").click();
  await expect(designer.headline).toContainText("to rename it to");
});

test("several pools are edited at once, and keep what they do not share", async ({
  page,
  api,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await designer.select("web");
  await designer.button("Scheduling").click();
  const addLabel = async (key: string, value: string) => {
    await designer.button("Add entry").click();
    await page.keyboard.type(key);
    await page.keyboard.press("Tab");
    await page.keyboard.type(value);
  };
  await addLabel("tier", "front");

  await page.getByRole("radio", { name: "Table" }).click();
  await page.getByLabel("Select all").check();
  await addLabel("team", "shop");
  await expect(designer.field("Maximum nodes per zone")).toHaveAttribute("placeholder", "Multiple values");
  await designer.field("Maximum nodes per zone").fill("9");
  await designer.saved();
  expect((await api.storedDesign(shopDraft)).pools).toMatchObject([
    { size: { min: 1, max: 9 }, labels: { team: "shop", tier: "front" } },
    { size: { min: 0, max: 9 }, labels: { team: "shop" } },
  ]);
});

test("machines are found by size, and an unlisted one can be typed", async ({
  page,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await designer.select("web");
  await designer.field("Machine type").click();
  await page.keyboard.type("n2- 16 vcpu 100+ gb");
  await expect(page.getByRole("option")).toHaveText([/n2-highmem-16/]);
  await page.keyboard.press("Enter");
  await expect(designer.card("web")).toContainText("n2-highmem-16");

  await designer.field("Machine type").click();
  await page.keyboard.type("N2-custom-6-20480");
  await page.keyboard.press("Enter");
  await expect(designer.card("web")).toContainText("n2-custom-6-20480");

  await designer.field("Machine type").click();
  await page.keyboard.type("n2-standard-");
  for (const key of ["ArrowUp", "ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await expect(page.getByRole("option", { selected: true })).toContainText("n2-standard-4");
  await page.getByRole("option", { name: /^n2-standard-32/ }).click();
  await expect(designer.card("web")).toContainText("n2-standard-32");
});

test("pools are edited, duplicated, removed and undone by keyboard", async ({
  page,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await designer.button("Control plane", designer.stage).focus();
  await press("ArrowDown", "Enter");
  await expect(designer.inspector.getByRole("heading", { name: "web" })).toBeFocused();
  await press("/");
  await expect(designer.field("Find a setting")).toBeFocused();
  await page.keyboard.type("disk size");
  await press("Tab", "ArrowUp", "ArrowUp");
  await expect(designer.field("Disk size")).toHaveValue("102");

  await press("Escape");
  await expect(designer.button("web")).toBeFocused();
  await press("ControlOrMeta+d", "ArrowDown", "Delete");
  await expect(designer.headline).toHaveText(
    "Destroys node pool batch, which deletes all of its nodes without a safe drain. Also updates node pool web and adds node pool web2.",
  );
  await press("ControlOrMeta+z", "ControlOrMeta+z", "ControlOrMeta+z");
  await expect(designer.headline).toHaveText("Changes nothing.");
  await press("ControlOrMeta+Shift+z");
  await expect(designer.headline).toHaveText(
    "Updates node pool web, which drains and replaces all of its nodes.",
  );
});

test("a downloaded design can be uploaded, as Windows would save it", async ({
  shopDraft,
  designer,
  newCluster,
}) => {
  await designer.open(shopDraft.id);
  const { name, bytes } = await designer.downloadBy(() => designer.fromMenu("Download the design"));
  expect(name).toBe("shop.json");
  const edited = Buffer.from(
    `\uFEFF${String(bytes).replace('"batch"', '"jobs"').replaceAll("\n", "\r\n")}`,
    "utf16le",
  );

  await designer.upload("SHOP.JSON", edited);
  await expect(designer.card("jobs")).toContainText("Renamed from batch");
  await designer.button("Undo").click();
  await expect(designer.headline).toHaveText("Changes nothing.");
  await designer.saved();

  await newCluster.open();
  await newCluster.field("Name").fill("typed-earlier");
  await newCluster.upload("SHOP.JSON", edited);
  await expect(newCluster.field("Name")).toHaveValue("shop");
  await newCluster.button("Create and open the designer").click();
  await expect(
    newCluster.page.getByText("The fleet already has shop in test-project / us-central1."),
  ).toBeVisible();
  await newCluster.field("Name").fill("shop-two");
  await newCluster.create();
  await expect(designer.card("jobs")).toContainText("Create");
});

test("an EKS design with Karpenter pools can replace one without them", async ({ api, designer }) => {
  const karpenterExample = example("eks-karpenter");
  const { karpenterPools: _, ...plain } = karpenterExample;
  await designer.open((await api.draft(await api.live(plain))).id);
  await designer.upload("design.json", Buffer.from(JSON.stringify(karpenterExample)));
  await expect(designer.card("NodePool/jobs")).toContainText("Create");
});
