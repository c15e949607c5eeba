import { expect, test as base } from "@playwright/test";
import { account, client } from "../test/support/client";
import { startServer } from "../test/support/server";
import { ChangePage } from "./pages/change";
import { DesignerPage } from "./pages/designer";
import { design } from "./designs";

/** Each test has a server that nobody has visited, and a browser for each person. */
const test = base.extend({
  async baseURL({}, provide) {
    const server = await startServer();
    await provide(server.url);
    await server.dispose();
  },
});

async function makeAccount(page, name, button) {
  const { email, password } = account(name);
  await page.getByLabel("Your name").fill(name);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("heading", { name: "Fleet" }).waitFor();
  return new ChangePage(page);
}

/** A client with the session that the page is signed in to. */
async function apiOf(page) {
  const cookies = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`);
  return client(() => page.url(), { cookie: cookies.join("; ") });
}

async function invite(admin, browser, name, role) {
  await admin.page.goto("/settings");
  await admin.button("Invite someone").click();
  await admin.choose(admin.dialog.getByRole("combobox", { name: "Role" }), new RegExp(`^${role}`));
  await admin.button("Create", admin.dialog).click();
  const page = await (await browser.newContext()).newPage();
  await page.goto(await admin.dialog.getByRole("group", { name: "Invitation link" }).textContent());
  return makeAccount(page, name, "Create the account and join");
}

async function approve(person) {
  await person.button("Approve").click();
  for (const box of await person.dialog.getByRole("checkbox").all()) await box.check();
  await person.button("Approve", person.dialog).click();
  await expect(person.dialog).toBeHidden();
}

const MARKUP = '<img src=x onerror="alert(1)"> =1+1';

test("three people take a change from invitation through review to applied", async ({ page, browser }) => {
  await page.goto("/");
  const owner = await makeAccount(page, "Owner", "Create the account");
  const { clusterId } = await (await apiOf(page)).live(design("shop"));
  const editor = await invite(owner, browser, MARKUP, "Editor");
  const approver = await invite(owner, browser, "Approver", "Approver");

  const designer = new DesignerPage(editor.page);
  async function submitWithMaximum(nodes) {
    await designer.select("web");
    await designer.field("Maximum nodes per zone").fill(nodes);
    await designer.review();
    await editor.button("Submit for review").click();
    await expect(editor.page.getByText("0 of 1 approval.")).toBeVisible();
  }
  async function editAgain(nodes) {
    await editor.link("Edit the design").click();
    await submitWithMaximum(nodes);
    await approver.page.reload();
  }
  await editor.page.goto(`/clusters/${clusterId}`);
  await editor.button("New change").click();
  await submitWithMaximum("30");
  await expect(editor.button("Approve")).toHaveCount(0);
  await expect(editor.button("Mark as applied")).toBeDisabled();

  await approver.page.reload();
  await approver.page.getByRole("region", { name: "Waiting for me" }).getByRole("link").click();
  await approver.button(/^Comment on autoscaling\.\w*max_node_count$/).click();
  await approver.dialog.getByLabel("Comment").fill(`Why **thirty**? ${MARKUP}`);
  await approver.button("Comment", approver.dialog).click();
  await approver.button("Request changes").click();
  await approver.dialog.getByLabel("What needs to change?").fill("Ten is enough.");
  await approver.button("Request changes", approver.dialog).click();
  await expect(approver.page.getByText("Approver requested changes")).toBeVisible();

  await editor.page.reload();
  const thread = editor.page.getByRole("listitem", {
    name: /^Thread on google_container_node_pool.web › autoscaling/,
  });
  await expect(thread.locator("strong")).toHaveText("thirty");
  await editor.button("Reply", thread).click();
  await thread.getByLabel("Your reply").fill("Agreed.");
  await editor.button("Send the reply").click();
  await expect(thread).toContainText(new RegExp(`${MARKUP.replace(/[()+]/g, "\\$&")}.*onerror.*Agreed`, "s"));
  await expect(editor.page.locator("main img")).toHaveCount(0);

  await editAgain("10");
  await approve(approver);
  await editor.page.reload();
  await expect(editor.page.getByText("1 of 1 approval.")).toBeVisible();
  await editAgain("12");
  await expect(approver.page.getByRole("region", { name: "Edits since you last viewed" })).toContainText(
    /Maximum nodes per zone\s*10\s*12/,
  );
  await expect(approver.page.getByRole("region", { name: "Activity" })).toContainText(
    "was canceled, because it was edited",
  );
  await approve(approver);

  await editor.page.reload();
  const files = await editor.downloadBundle();
  expect(files["node_pools.tf"]).toMatch(/max_node_count += 12/);
  expect(JSON.parse(files["slipway.manifest.json"]).review).toBe("approved");
  await editor.markApplied();
  await page.goto("/audit?action=change.applied");
  await expect(page.getByRole("list", { name: "Events" }).getByRole("listitem").first()).toContainText(
    MARKUP,
  );
});

test("two people run a round of two waves, from the timeline to applied", async ({ page, browser }) => {
  await page.goto("/");
  const owner = await makeAccount(page, "Owner", "Create the account");
  for (const name of ["dev", "prod"]) await (await apiOf(page)).live(design(name));
  const approver = await invite(owner, browser, "Approver", "Approver");

  await page.goto("/upgrades");
  await expect(
    page
      .getByRole("listitem", { name: "dev" })
      .getByRole("img", { name: /^Control plane on 1.35: standard support until/ }),
  ).toBeVisible();
  await owner.link("New round").click();
  await page.getByLabel("Target version").fill("1.36");
  await page.getByRole("group", { name: "Wave 1" }).getByLabel("Soak time").fill("0");
  await owner.choose(page.getByRole("combobox", { name: "Wave of dev" }), "Development");
  await owner.choose(page.getByRole("combobox", { name: "Wave of prod" }), "Production");
  await owner.button("Preview the round").click();
  await owner.button("Create the round").click();
  await expect(page.getByRole("region", { name: "Wave 2: Production" })).toContainText(
    "“Development” has 1 cluster left",
  );
  const round = page.url();

  for (const name of ["dev", "prod"]) {
    await owner.link(name).click();
    await owner.button(/^Submit 1 step/).click();
    await expect(page.getByText("In review").first()).toBeVisible();
    await approver.page.goto(round);
    await expect(approver.page.getByRole("row", { name: new RegExp(`^${name}`) })).toContainText(
      "Approver to review the step",
    );
    await approver.link(name).click();
    await approve(approver);
    await page.reload();
    await owner.link("Open the next step").click();
    expect((await owner.downloadBundle())["cluster.tf"]).toMatch(/min_master_version += "1.36/);
    await owner.markApplied();
    await page.goto(round);
  }
  await expect(page.getByText("2 of 2 clusters upgraded to 1.36")).toBeVisible();
});

test("a reviewer's text outlasts the author's edit, and a refused review says so", async ({
  page,
  browser,
}) => {
  await page.goto("/");
  const owner = await makeAccount(page, "Owner", "Create the account");
  const api = await apiOf(page);
  const live = await api.live(design("shop"));
  const approver = await invite(owner, browser, "Approver", "Approver");
  let change = await api.draft(live);
  const path = `/changes/${change.id}`;
  async function edit(diskSizeGb) {
    const edited = design("shop", { web: { diskSizeGb } });
    change = await api.ok(api.save(change, { design: edited }));
  }
  const submit = async () => (change = await api.submit(change));
  async function poll(text) {
    await approver.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
    await expect(approver.page.locator("main")).toContainText(text);
  }
  await edit(111);
  await submit();
  await approver.page.goto(path);

  const comment = approver.page.getByLabel("Comment on the change");
  await comment.fill("Half a thought");
  await edit(222);
  await submit();
  await poll("222");
  await expect(comment).toHaveValue("Half a thought");
  await expect(comment).toBeFocused();

  const reason = approver.dialog.getByLabel("What needs to change?");
  await approver.button("Request changes").click();
  await reason.fill("Too large");
  await edit(333);
  await poll("333");
  await approver.button("Request changes", approver.dialog).click();
  await expect(approver.dialog.getByRole("alert")).toBeVisible();

  await submit();
  await approver.page.reload();
  await approver.button("Request changes").click();
  await expect(reason).toHaveValue("Too large");
  await approver.button("Request changes", approver.dialog).click();
  await expect(approver.page.getByText("Approver requested changes").first()).toBeVisible();
});
