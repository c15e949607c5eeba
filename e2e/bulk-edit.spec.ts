import { writeFile } from "node:fs/promises";
import { slipway } from "../test/support/server";
import { audit } from "./audit";
import { design } from "./designs";
import { expect, test } from "./fixtures";
import { RoundPage } from "./pages/round";
import { hasTerraform, realPlan } from "./real-terraform";

const FLAG = "node_config.kubelet_config.single_process_oom_kill";
const NOTEBOOK = { name: "nb", machineType: "n2-highmem-4", diskSizeGb: 100, size: { min: 0, max: 10 } };
/** Terraform needs one more plan for each level of references, and a new network adds two. */
const NETWORK = { mode: "existing", name: "hubs", subnet: "nodes" };

/** Seven clusters with a `core` pool each, and 34 notebook pools in all. Returns their first changes. */
async function createFleet(api) {
  const changes = [];
  for (const [i, count] of [4, 5, 5, 5, 5, 5, 5].entries()) {
    const { pools, ...hub } = design(`hub-${i + 1}`);
    const notebooks = [2, 4, 8, 16, 32].slice(0, count).map((cpus) => ({
      ...NOTEBOOK,
      name: `nb-${cpus}`,
      machineType: `n2-highmem-${cpus}`,
    }));
    changes.push(
      await api.live({ ...hub, network: NETWORK, pools: [{ ...pools[0], name: "core" }, ...notebooks] }),
    );
  }
  return changes;
}

/** Signs the page in as a member. */
const signInAs = (page, member) => page.context().addCookies(member.cookies());

const reviewOf = async (api, id) =>
  (await api.get(`/rounds/${id}/review`)).waves.flatMap(({ upgrades }) => upgrades);

/** From the bulk edit screen to one approval. Returns the changes that a pipeline is then given. */
async function submitAndApprove(page, api, approver) {
  const round = new RoundPage(page);
  await round.button("Preview the round").click();
  await expect(round.totals).toContainText("7 of 7");
  await expect(round.totals).toContainText("34 of 41");
  await expect(round.groups).toHaveText([/^6 clusters.*5 pools each/, /^1 cluster.*4 pools/]);
  await round.button("Create and submit").click();
  await page.waitForURL(/\/rounds\/rnd_/);
  const path = new URL(page.url()).pathname;
  expect((await api.get(`${path}/ready`)).items).toEqual([]);

  await signInAs(page, approver);
  await page.reload();
  await expect(round.totals).toContainText("34 of 41");
  await round.showPlan("hub-1");
  await expect(round.cluster("hub-1").getByRole("list", { name: "Resources" }).locator("> li")).toHaveCount(
    4,
  );
  await round.button("Approve 7 changes").click();
  await round.button("Approve", round.dialog).click();
  await expect(page.getByText("7 of 7 open changes approved")).toBeVisible();
  const { items } = await api.get(`${path}/ready`);
  expect(items).toHaveLength(7);
  return { path, ready: items };
}

async function poolsOf(api, ready) {
  const designs = await Promise.all(ready.map(({ changeId }) => api.storedDesign({ id: changeId })));
  return designs.flatMap(({ pools }) => pools);
}

test("a kubelet flag goes to 34 pools of 7 clusters with one edit and one approval", async ({
  page,
  api,
  fleet,
  designer,
  server,
}, testInfo) => {
  const [first] = await createFleet(api);
  const approver = await api.invite("approver", "Approver");
  await fleet.open();
  await page.getByRole("checkbox", { name: "Select all matching clusters" }).check();
  await page.getByRole("region", { name: "Selection" }).getByRole("link", { name: "Bulk edit" }).click();
  await page.getByLabel("Name pattern").fill("nb-*");
  await expect(page.getByRole("region", { name: "Matches" })).toContainText("34 of 41 pools");
  await designer.find("single_process_oom_kill");
  await designer.choose(
    designer.inspector.getByRole("combobox", { name: /single_process_oom_kill/ }),
    "true",
  );
  const { path, ready } = await submitAndApprove(page, api, approver);

  const flagged = (await poolsOf(api, ready)).filter((pool) => pool.arguments?.[FLAG] === true);
  expect(flagged.map(({ name }) => name.slice(0, 3))).toEqual(Array(34).fill("nb-"));

  await test.step("real Terraform agrees with a bundle", async (step) => {
    step.skip(!hasTerraform, "micromamba is not installed.");
    const { changeId } = ready.find(({ clusterId }) => clusterId === first.clusterId);
    const plan = await realPlan(await api.bundle(first), await api.bundle({ id: changeId }));
    const acted = plan.resource_changes.filter(({ change }) => change.actions.join() !== "no-op");
    expect(
      acted.map(({ name, change }) => [
        name,
        ...change.actions,
        change.after.node_config[0].kubelet_config[0],
      ]),
    ).toMatchObject(
      ["nb-16", "nb-2", "nb-4", "nb-8"].map((name) => [name, "update", { single_process_oom_kill: true }]),
    );
    const env = { SLIPWAY_URL: server.url, SLIPWAY_TOKEN: (await api.token()).secret };
    const [folder, planFile] = ["bundle", "plan.json"].map((name) => testInfo.outputPath(name));
    await writeFile(planFile, JSON.stringify(plan));
    expect(await slipway(["pull", "--out", folder, changeId], env)).toMatchObject({ code: 0 });
    expect(await slipway(["verify", planFile, folder], env)).toMatchObject({ code: 0 });
  });

  for (const { changeId, digest } of ready) await api.post(`/changes/${changeId}/apply`, { digest });
  await new RoundPage(page).poll();
  await expect(page.getByText("7 of 7 clusters done")).toBeVisible();
  expect((await api.get(path)).status).toBe("done");
});

test("a template's edit goes to 34 pools of 7 clusters with one approval, and keeps their overrides", async ({
  page,
  api,
  fleet,
  designer,
}) => {
  const { id } = await api.post("/templates", {
    cloud: "gke",
    kind: "pool",
    name: "Notebooks",
    values: NOTEBOOK,
  });
  await createFleet(api);
  await test.step("one bulk edit links the pools", async () => {
    await fleet.open();
    await page.getByRole("checkbox", { name: "Select all matching clusters" }).check();
    await fleet.link("Bulk edit").click();
    await page.getByRole("radio", { name: "Link to a template" }).click();
    await page.getByLabel("Name pattern").fill("nb-*");
    await fleet.choose(page.getByRole("combobox", { name: "Template" }), "Notebooks");
    await expect(page.getByRole("list", { name: "Overrides" })).toHaveText(/^Machine type27 pools/);
    await fleet.button("Preview the round").click();
    await fleet.button("Create as drafts").click();
    await page.waitForURL(/\/rounds\/rnd_/);
    for (const { changes } of await reviewOf(api, page.url().split("/").at(-1))) await api.apply(changes[0]);
  });
  const approver = await api.invite("approver", "Approver");
  await page.goto(`/templates/${id}/edit`);
  await designer.set("Maximum nodes per zone", "20");
  await designer.button("Save as version 2").click();
  await designer.button("Save version", designer.dialog).click();
  await designer.link("Update 7 clusters").click();
  const { ready } = await submitAndApprove(page, api, approver);
  await expect(page.getByRole("region", { name: "Edit", exact: true })).toContainText(
    "“Notebooks” to version 2",
  );
  await expect(page.getByRole("region", { name: "Edit", exact: true })).toContainText(
    /Maximum nodes.*10.*20/,
  );
  // The approver is warned too, since the edit doubles most pools' limits.
  await expect(page.getByText(/^With every pool at its maximum size, the changed clusters/)).toBeVisible();

  const pools = await poolsOf(api, ready);
  const updated = pools.filter(({ size, template }) => size.max === 20 && template.version === 2);
  expect(updated).toHaveLength(34);
  expect(updated.filter(({ name, machineType }) => machineType !== `n2-highmem-${name.slice(3)}`)).toEqual(
    [],
  );
});

test("on a phone, an approval covers only what was shown, with each cluster's destructive actions", async ({
  page,
  api,
}) => {
  const clusterIds = [];
  for (const name of ["dev", "prod", "qa", "stage"])
    clusterIds.push((await api.live(design(name))).clusterId);
  const approver = await api.invite("approver", "Approver");
  const { id } = await api.post("/rounds", {
    name: "Remove batch",
    edit: { pools: { name: "batch" }, remove: true },
    waves: [{ name: "All", clusterIds }],
  });
  await api.post(`/rounds/${id}/submit`);

  async function resubmit(index, name) {
    const [change] = (await reviewOf(api, id))[index].changes;
    const edited = design(name, { web: { diskSizeGb: 300 } });
    await api.submit(await api.ok(api.save(change, { design: { ...edited, pools: [edited.pools[0]] } })));
  }

  await signInAs(page, approver);
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`/rounds/${id}`);
  const round = new RoundPage(page);
  async function actOnQa(name) {
    await round.button("Actions for qa", round.results).click();
    await page.getByRole("menuitem", { name }).click();
  }
  await actOnQa("Pause");
  await expect(round.groups).toHaveText([/^1 cluster.*paused for this cluster/, /^3 clusters/]);
  await actOnQa("Resume");
  await expect(round.groups).toHaveText([/^4 clusters/]);
  await actOnQa("Leave out");
  await round.button("Leave out", round.dialog).click();
  await expect(round.groups).toHaveText([/^3 clusters/]);
  await round.showPlan("dev");
  await round.cluster("dev").getByRole("region", { name: "Terraform diff" }).waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await audit(page, "bulk edit");

  // One submission arrives with a poll, and one while the dialog is open.
  await resubmit(1, "prod");
  await round.poll();
  await expect(page.getByText("prod has a new submission")).toBeVisible();
  await round.button("Approve 2 changes").click();
  await resubmit(3, "stage");
  await round.poll();
  await expect(page.getByText("prod and stage have new submissions")).toBeVisible();
  await round.dialog.getByRole("checkbox", { name: /^dev.*batch/ }).check();
  await expect(round.button("Approve", round.dialog)).toBeDisabled();
  await round.dialog.getByRole("checkbox", { name: /^stage.*batch/ }).check();
  await round.button("Approve", round.dialog).click();
  await expect(round.dialog).toContainText("Your review does not cover stage");
  const changes = (await reviewOf(api, id)).map(({ changes }) => changes[0]);
  expect(changes.map(({ approval }) => approval.verdicts.length)).toEqual([1, 0, 0, 0]);
  // By default, a destructive change needs two approvals.
  expect(changes.map(({ status }) => status)).toEqual(["in_review", "in_review", "closed", "in_review"]);

  await round.button("Close", round.dialog).click();
  await round.button("Show the new submissions").click();
  await expect(round.groups.filter({ hasText: "Edited in the designer" })).toContainText(/prod.*stage/);
  await expect(round.button("Approve 2 changes")).toBeInViewport();
});
