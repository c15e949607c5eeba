import { expect, test } from "./fixtures";
import { design } from "./designs";

test("bad input in a form is named at its field, and the draft survives it", async ({
  page,
  api,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await designer.select("web");
  await designer.field("Name").fill("batch");
  await expect(designer.field("Name")).toHaveAccessibleDescription(/Another pool is already named "batch"/);
  await designer.button("Discard the invalid value").click();
  await expect(designer.field("Name")).toHaveValue("web");

  await (await designer.find("Disk size")).pressSequentially("0x");
  await expect(designer.field("Disk size")).toHaveAccessibleDescription(/Must be a number, not "/);
  await designer.tab("Network");
  await expect(page.getByText("The value that you typed in web › Disk size is not valid")).toBeVisible();
  await designer.set("Pod IP range", "10.4.0.0/33");
  await expect(designer.field("Pod IP range")).toHaveAttribute("aria-invalid", "true");

  await designer.button("Review and export").click();
  await expect(designer.field("Disk size")).toBeFocused();
  await designer.saved();
  expect(await api.storedDesign(shopDraft)).toEqual(shopDraft.design);
});

test("a toast is shown once, stays long enough to be read, and can be dismissed", async ({
  page,
  shopDraft,
  designer,
}) => {
  await designer.open(shopDraft.id);
  await designer.select("web");
  await designer.set("Disk size", "many");
  await page.clock.install();
  await designer.button("Review and export").click({ clickCount: 2 });
  const toasts = page.getByRole("region", { name: "Notifications" });
  const [toast, dismiss] = [toasts.getByText("Correct or discard"), toasts.getByLabel("Dismiss")];
  await expect(toasts.getByRole("img", { name: "Error" })).toBeVisible();
  await page.clock.fastForward(6000);
  await toast.hover();
  await page.clock.fastForward(20_000);
  await dismiss.focus();
  await page.mouse.move(0, 0);
  await page.clock.runFor(50);
  await page.clock.fastForward(20_000);
  await expect(toast).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(toast).toBeHidden();

  await designer.button("Review and export").click();
  await expect(toast).toBeVisible();
  await page.clock.runFor(50);
  await page.clock.fastForward(20_000);
  await expect(toast).toBeHidden();
});

test("an error finding leads to its field, and stops the export", async ({ shopDraft, designer, change }) => {
  await designer.open(shopDraft.id);
  await designer.button("General").click();
  await designer.field("Name").fill("Big Pool");
  await expect(designer.card("Big Pool")).toContainText("1 error");
  await designer.review();
  await expect(change.button("Download the bundle")).toBeDisabled();
  await expect(change.button("Mark as applied")).toBeDisabled();
  await change.button("Big Pool › Name").click();
  await expect(designer.field("Name")).toBeFocused();
});

test("a bad file is refused with the place and the cause", async ({
  page,
  shopDraft,
  designer,
  newCluster,
}) => {
  await newCluster.open();
  await newCluster.template("Production").waitFor();
  await newCluster.upload("cut.json", '{\n  "name": "shop",\n}');
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    /cut.json.*line 3, column 1: Not valid JSON/,
  );
  await newCluster.upload("big.json", " ".repeat(3_000_000));
  await expect(page.getByRole("main").getByRole("alert")).toContainText("larger than the limit of 2 MB.");

  await designer.open(shopDraft.id);
  await designer.upload(
    "typo.json",
    JSON.stringify(design("shop", { web: { diskSizeGb: "big", Spot: true } })),
  );
  await expect(designer.dialog.getByRole("listitem")).toHaveText([
    'pools[0].diskSizeGb: Must be a number, not "big".',
    /^pools\[0\].Spot: Unknown field/,
  ]);
  await designer.button("Close").click();
  await expect(designer.headline).toHaveText("Changes nothing.");
});

test("a new cluster needs a name", async ({ newCluster }) => {
  await newCluster.open();
  await newCluster.field("Name").fill("  ");
  await newCluster.button("Create and open the designer").click();
  await expect(newCluster.field("Name")).toBeFocused();
  await expect(newCluster.field("Name")).toHaveAccessibleDescription(/Required/);
});

test("markup in a title stays text", async ({ page, shopDraft, change }) => {
  const title = '<b>bold</b> & "quoted" ${x}';
  await change.open(shopDraft.id);
  await change.fromMenu("Edit title and description");
  await change.dialog.getByLabel("Title").fill(" ");
  await change.button("Save").click();
  await expect(change.dialog).toContainText("Title: Required.");
  await change.dialog.getByLabel("Title").fill(title);
  await change.button("Save").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${title} #2`);
});

test("a screen says when its subject is missing or cannot be loaded", async ({ page, fleet }) => {
  for (const path of [
    "/changes/chg_none",
    "/changes/chg_none/design",
    "/clusters/x",
    "/clusters/x/compare",
    "/new?from=x",
    "/no/such/page",
  ]) {
    await page.goto(path);
    await expect(page.getByRole("main")).toContainText("Not found");
  }
  await page.route("**/api/**", (route) => route.abort());
  await fleet.open();
  await expect(page.getByText("The server cannot be reached.")).toBeVisible();
  await page.unrouteAll();
  await fleet.button("Try again").click();
  await expect(fleet.button("Load the example fleet")).toBeVisible();
});
