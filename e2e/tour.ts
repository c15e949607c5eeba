/** Visits every screen, for the accessibility tests and the screenshots. */
import { expect, type Page } from "@playwright/test";
import { ChangePage } from "./pages/change";
import { DesignerPage } from "./pages/designer";
import { ImportPage } from "./pages/import";

/** Loads the example fleet, and leaves the owner a change and an upgrade to review. Returns their ids. */
export async function populateFleet(owner) {
  const { items } = await owner.post("/examples");
  const clusters = Object.fromEntries(items.map(({ name, id }) => [name, id]));
  const editor = await owner.invite("editor", "Editor");
  await owner.invite("approver", "Approver");
  await owner.token();
  const { items: drafts } = await owner.get(`/clusters/${clusters["research-hub"]}/changes?status=open`);
  const draft = await editor.draft(drafts[0], {
    design: (await owner.get(`/changes/${drafts[0].id}`)).design,
  });
  await owner.ok(owner.act(drafts[0], "close"));
  await editor.submit(draft);
  const { threadId } = await owner.post(`/changes/${draft.id}/comments`, {
    address: "google_container_node_pool.nb-large",
    body: "Is anything still running on `nb-large`?",
  });
  await editor.post(`/changes/${draft.id}/comments`, {
    threadId,
    body: "No, it has been at **0** since Friday.",
  });
  const upgrade = await editor.post(`/clusters/${clusters.storefront}/upgrades`, { target: "1.37" });
  await editor.post(`/upgrades/${upgrade.id}/submit`);
  const round = await editor.post("/rounds", {
    name: "EKS to 1.36",
    target: "1.36",
    waves: [
      { name: "Development", soakHours: 48, clusterIds: [clusters.sandbox] },
      { name: "Production", clusterIds: [clusters.analytics] },
    ],
  });
  const { items: blocked } = await owner.get(`/clusters/${clusters.payments}/changes?status=open`);
  return { clusters, changeId: draft.id, blockedId: blocked[0].id, upgradeId: upgrade.id, roundId: round.id };
}

export async function tour(page: Page, ids, onScreen: (name: string) => Promise<unknown>) {
  const { clusters, changeId, blockedId, upgradeId, roundId } = ids;
  const [change, designer, importing] = [new ChangePage(page), new DesignerPage(page), new ImportPage(page)];
  async function visit(name: string, path: string) {
    await page.goto(path);
    await page.getByRole("heading", { level: 1 }).waitFor();
    await page.waitForLoadState("networkidle");
    await expect(page.getByText("Checking workloads")).toHaveCount(0);
    await onScreen(name);
  }
  async function dialog(name: string, open: () => Promise<unknown>) {
    await open();
    await change.dialog.waitFor();
    await onScreen(name);
    await page.keyboard.press("Escape");
    await change.dialog.waitFor({ state: "hidden" });
  }

  await visit("fleet", "/");
  await dialog("palette", () => page.keyboard.press("Control+k"));
  await dialog("shortcuts", () => page.keyboard.press("?"));
  await visit("review", `/changes/${changeId}`);
  await dialog("approve", () => change.button("Approve").click());
  await designer.open(changeId);
  await designer.select("nb-small");
  await page.getByText("Checking workloads").waitFor({ state: "hidden" });
  await onScreen("designer");
  for (const tab of ["Impact", "Cost", "CIDR ranges"]) {
    await designer.tab(tab);
    await onScreen(tab.toLowerCase());
  }
  await designer.find("kubelet");
  await onScreen("arguments");
  await visit("cluster", `/clusters/${clusters["research-hub"]}`);
  await visit("workloads", `/changes/${blockedId}`);
  await visit("running-cluster", `/clusters/${clusters.payments}`);
  await visit("snapshot-drift", `/clusters/${clusters["locked-down"]}/drift?from=snapshot`);
  await visit("upgrades", "/upgrades");
  await visit("planner", `/clusters/${clusters["research-hub"]}/upgrade`);
  await visit("upgrade", `/upgrades/${upgradeId}`);
  await visit("new-round", "/rounds/new");
  await visit("bulk-edit", `/rounds/edit#clusters=${clusters["research-hub"]}`);
  await visit("rounds", "/rounds");
  await visit("round", `/rounds/${roundId}`);
  await visit("drift", `/clusters/${clusters.storefront}/drift`);
  await visit("import", "/import");
  await importing.chooseFile("test/fixtures/import/gke/describe.json");
  await importing.lists.waitFor();
  await onScreen("preview");
  await visit("plan-source", "/review");
  await change.button("EKS: a larger disk").click();
  await change.summary.waitFor();
  await onScreen("plan-review");
  await dialog("submit-plan", () => change.button("Submit for team review").click());
  await visit("audit", "/audit");
  for (const tab of ["members", "tokens", "webhooks", "ranges", "account"])
    await visit(`settings-${tab}`, `/settings?tab=${tab}`);
  await visit("not-found", "/changes/chg_0");
  await page.context().clearCookies();
  await visit("sign-in", "/sign-in");
  await visit("join", "/join?code=expired");
}
