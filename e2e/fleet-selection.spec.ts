import { audit } from "./audit";
import { design, example } from "./designs";
import { expect, test } from "./fixtures";

test("selected clusters are tagged, filtered, and given a pool in waves from a tag", async ({
  page,
  api,
  fleet,
  designer,
}) => {
  const clusterIds = [];
  for (const own of [design("a-shop"), { ...example("eks-production"), name: "b-lab" }, design("c-other")])
    clusterIds.push((await api.live(own)).clusterId);
  await api.create(design("d-draft"));
  await api.call("PATCH", "/tags", { clusterIds: [clusterIds[0]], tags: { environment: "production" } });
  await api.call("PATCH", "/tags", { clusterIds: [clusterIds[1]], tags: { environment: "staging" } });

  await fleet.open();
  for (const name of ["a-shop", "b-lab", "d-draft"]) await page.getByLabel(`Select ${name}`).check();
  await fleet.button("Edit tags").click();
  await fleet.dialog.getByLabel("Key 1").fill("Team");
  await fleet.dialog.getByLabel("Value 1").fill("data science");
  await fleet.button("Save").click();
  await expect(fleet.dialog).toContainText(`"data science" cannot be a tag's value`);
  await fleet.dialog.getByLabel("Value 1").fill("data");
  await fleet.button("Save").click();
  await fleet.choose(page.getByRole("combobox", { name: "Filter by tag" }), "team=data");
  await expect(fleet.names).toHaveText(["a-shop", "b-lab", "d-draft"]);
  await page.getByLabel("Select all matching clusters").check();
  await fleet.link("Bulk edit").click();

  await expect(page.getByText("Not applied yet: d-draft.")).toBeVisible();
  await page.getByRole("radio", { name: "Add a pool" }).click();
  await page.getByLabel("Pool name").fill("ci");
  await designer.inspector.getByRole("textbox", { name: /^Maximum .* in total/ }).fill("12");
  await fleet.choose(page.getByRole("combobox", { name: "Form waves by tag" }), "environment");
  await page.getByRole("link", { name: "Skip to content" }).press("Enter");
  await expect(page).toHaveURL(/#clusters=/);
  await page.reload();
  await expect(page.getByRole("region", { name: "New values" })).toContainText("12");
  await audit(page, "bulk edit");
  await fleet.button("Preview the round").click();
  await fleet.button("Back to editing").click();
  await expect(page.getByRole("region", { name: "New values" })).toContainText("12");
  await fleet.button("Preview the round").click();
  await fleet.button("Create as drafts").click();
  await page.waitForURL(/\/rounds\/rnd_/);
  expect(await api.get(new URL(page.url()).pathname)).toMatchObject({
    name: "Add the pool ci",
    edit: { add: { name: "ci", preset: "general" }, set: { "size.max": 12 }, sizes: "total" },
    waves: [
      { name: "staging", soakHours: 24, upgrades: [{ clusterName: "b-lab" }] },
      { name: "production", upgrades: [{ clusterName: "a-shop" }] },
    ],
  });
  await page.goBack();
  await expect(page.getByRole("radio", { name: "Set fields" })).toBeChecked();
});
