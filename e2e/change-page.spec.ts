import { design } from "./designs";
import { expect, test } from "./fixtures";

const POOL = "google_container_node_pool";
const shop = design("shop");
const larger = (diskSizeGb) => design("shop", { web: { diskSizeGb } });
const replaced = design("shop", { web: { spot: true } });
const refresh = (page) => page.evaluate(() => dispatchEvent(new Event("visibilitychange")));

test("someone who works alone reads nothing about approvals after a download", async ({
  page,
  api,
  change,
  designer,
}) => {
  const { id } = await api.draft(await api.live(shop), { design: larger(150) });
  await change.open(id);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Change disk size of web to 150 GB #2");
  await expect(change.card("web")).toContainText("Update");
  await change.downloadBundle();
  await expect(page.getByText("Ready to apply", { exact: true })).toBeVisible();
  await expect(page.locator("main")).not.toContainText(/approv|frozen|void/i);
  await designer.open(id);
  await expect(page.getByText(/This change is ready to apply/)).toBeVisible();
  await expect(page.locator("main")).not.toContainText(/approv|frozen|void/i);
});

test("the page follows the viewer's role and the activity, and warns before closing", async ({
  page,
  api,
  change,
}) => {
  const live = await api.live(shop);
  const member = await api.invite("editor", "Ana");
  const submitted = await api.submit(await api.draft(live, { design: larger(150) }));
  await page.context().addCookies(member.cookies());
  await change.open(submitted.id);
  await expect(page.getByText("0 of 1 approval.")).toBeVisible();
  await expect(change.button("Approve")).toHaveCount(0);

  await api.call("PATCH", `/members/${member.memberId}`, { role: "approver" });
  await expect(change.button("Approve")).toBeVisible();
  await member.approve(submitted);
  await expect(page.getByRole("region", { name: "Activity" })).toContainText("Approved change #2");

  await refresh(page);
  await change.fromMenu("Close without applying");
  await expect(change.dialog).toContainText("closing it discards its approvals");
  expect((await api.get(`/changes/${submitted.id}`)).status).toBe("approved");
  await change.button("Close the change").click();
  await expect(change.button("Reopen")).toBeVisible();
});

test("an approver is warned before an update makes them an author", async ({ page, api, change }) => {
  const live = await api.live(shop);
  const { id } = await api.draft(live, { design: larger(150) });
  await api.apply(await api.draft(live, { design: design("shop", { web: { size: { min: 1, max: 9 } } }) }));
  await page.context().addCookies((await api.invite("approver", "Ana")).cookies());
  await change.open(id);
  await change.button("Update to the new baseline").click();
  await expect(change.dialog).toContainText("authors cannot approve their own change");
  expect((await api.get(`/changes/${id}`)).stale).toBe(true);
  await change.button("Update the change").click();
  await expect(change.button("Update to the new baseline")).toHaveCount(0);
});

test("a partial apply marks impossible outcomes in view, and links its follow-up", async ({
  page,
  api,
  change,
}) => {
  const pools = Array.from({ length: 20 }, (_, i) => ({ ...shop.pools[0], name: `pool-${i}` }));
  await change.open((await api.create({ ...shop, pools })).id);
  await change.button("Mark as applied").click();
  await change.dialog.getByRole("checkbox").check();
  await expect(change.dialog.getByLabel("Legend")).toContainText("The resource was not changed.");
  const row = change.dialog.getByRole("listitem", { name: `${POOL}.pool-0`, exact: true });
  await row.getByRole("radio", { name: "Done", exact: true }).click();
  await expect(row).toContainText("Terraform must first finish");
  await expect(change.dialog.getByRole("alert")).toBeInViewport();
  await expect(change.dialog).not.toContainText("outcomes[");
  await expect(change.button("Mark as partly applied")).toBeDisabled();

  await change.button("Set all to Done").click();
  await row.getByRole("radio", { name: "Not done" }).click();
  await change.button("Mark as partly applied").click();
  await expect(page.getByRole("heading", { name: "Finish: Create shop #2" })).toBeVisible();
  await change.link("change #1 “Create shop”").click();
  await expect(change.link("change #2 “Finish: Create shop”")).toBeVisible();
});

test("a partly applied change offers no safer way to replace a pool that is gone", async ({
  api,
  change,
}) => {
  const draft = await api.draft(await api.live(shop), { design: replaced });
  await change.open(draft.id);
  await expect(change.impact).toContainText("Safer:");
  await api.ok(api.act(draft, "apply", { outcomes: { [`${POOL}.web`]: "destroyed" } }));
  await change.open(draft.id);
  await expect(change.impact).toContainText("web");
  await expect(change.impact).not.toContainText("Safer:");
});

test("a reply takes the focus, can be canceled, and is posted once on a double click", async ({
  page,
  api,
  change,
  shopDraft,
}) => {
  const path = `/changes/${shopDraft.id}/comments`;
  await api.post(path, { body: "Why?" });
  await change.open(shopDraft.id);
  const box = page.getByLabel("Your reply");
  await change.button("Reply").click();
  await expect(box).toBeFocused();
  await box.fill("Never mind");
  await change.button("Cancel").click();
  await expect(change.button("Reply")).toBeFocused();

  await change.button("Reply").click();
  await expect(box).toHaveValue("");
  await box.fill("For the sale.");
  await change.button("Send the reply").evaluate((button) => (button.click(), button.click()));
  await expect(box).toHaveCount(0);
  expect((await api.list(path)).map(({ body }) => body)).toEqual(["Why?", "For the sale."]);
});

test("on a phone, Approve is on the first screen, and rows and findings stay readable", async ({
  page,
  api,
  change,
}) => {
  const live = await api.live(shop);
  const author = await api.invite("editor", "Ana");
  const small = design("shop", { web: { spot: true, diskSizeGb: 20 } });
  const { id } = await author.submit(await author.draft(live, { design: small }));
  await api.post(`/changes/${id}/comments`, { body: `${"| Availability ".repeat(6)}|\n${"|-".repeat(6)}|` });
  await page.setViewportSize({ width: 375, height: 667 });
  await change.open(id);
  await expect(change.button("Approve")).toBeInViewport();
  const address = change.plan
    .getByRole("listitem", { name: `${POOL}.web` })
    .getByText(`${POOL}.`)
    .first();
  expect(await address.evaluate((text) => text.parentElement.parentElement.clientWidth)).toBeGreaterThan(240);
  const cell = await page.getByRole("columnheader", { name: "Availability" }).first().boundingBox();
  expect(cell.height).toBeLessThan(40);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expect(change.findings.getByRole("listitem").first()).toHaveText(/^(web|Cluster|Network) › \w/);
});
