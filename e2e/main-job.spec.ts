import { expect, test } from "./fixtures";
import { example } from "./designs";

const CLOUDS = [
  {
    label: "GKE",
    noun: "node pool",
    type: "google_container_node_pool",
    place: ["Project ID", "shop-prod"],
    nodes: "3–42 nodes",
    system: ["Maximum nodes per zone", "3–12 nodes"],
    counts: "1 to add, 1 to change, 1 to destroy",
  },
  {
    label: "AKS",
    noun: "node pool",
    type: "azurerm_kubernetes_cluster_node_pool",
    place: ["Region", "uksouth"],
    nodes: "3–14 nodes",
    system: ["Maximum nodes", "3–4 nodes"],
    counts: "1 to add, 1 to change, 1 to destroy",
  },
  {
    label: "EKS",
    noun: "node group",
    type: "aws_eks_node_group",
    place: ["Region", "eu-west-1"],
    nodes: "3–14 nodes",
    system: ["Desired size (nodes)", "4 nodes"],
    counts: "2 to add, 1 to change, 2 to destroy",
  },
];

for (const cloud of CLOUDS)
  test(`${cloud.label}: a template becomes a baseline, is edited and renamed, and is all there after a restart`, async ({
    page,
    server,
    fleet,
    newCluster,
    designer,
    change,
    cluster,
  }) => {
    await fleet.open();
    await fleet.link("New cluster").click();
    await page.getByRole("radio", { name: cloud.label, exact: true }).click();
    await page.getByRole("heading", { name: `${cloud.label} templates` }).waitFor();
    await newCluster.field("Name").fill("shop");
    await newCluster.template("Development").check();
    await newCluster.template("Production").check();
    await newCluster.field(cloud.place[0]).fill(cloud.place[1]);
    await newCluster.field("Name").focus();
    await newCluster.create();
    await expect(designer.headline).toHaveText(`Creates the cluster shop and its 2 ${cloud.noun}s.`);

    await designer.select("apps");
    await designer.inspector.getByLabel(/^Maximum (nodes|size)/).fill("14");
    await expect(designer.card("apps")).toContainText(cloud.nodes);
    await designer.review();
    const first = await change.downloadBundle();
    expect(first["node_pools.tf"]).toMatch(/max_\w+ += 14/);
    expect(first["cluster.tf"]).toContain(`"${cloud.place[1]}"`);
    await change.markApplied();

    await change.link("Go to the cluster").click();
    await cluster.newChange();
    await expect(designer.headline).toHaveText("Changes nothing.");
    await designer.select("system");
    await designer.field(cloud.system[0]).fill("4");
    await designer.select("apps");
    await designer.field("Name").fill("web");
    await expect(designer.card("web")).toContainText("Renamed from apps");
    await designer.review();
    await expect(change.summary).toContainText(`Replaces ${cloud.noun} apps to rename it to web, which `);
    await expect(change.summary).toContainText(`Also updates ${cloud.noun} system.`);
    await expect(change.summary).toContainText(cloud.counts);

    const second = await change.downloadBundle();
    await page.getByRole("radio", { name: "Text" }).click();
    const text = page.getByRole("group", { name: "Plan as text" });
    await text.waitFor();
    const shown = await text.locator("span").allTextContents();
    expect(`${shown.join("\n")}\n`).toBe(second["plan.txt"]);
    expect(second["node_pools.tf"]).toContain(`resource "${cloud.type}" "web"`);
    expect(second["node_pools.tf"]).not.toContain('"apps"');
    await change.markApplied();

    await server.restart("SIGKILL");
    await fleet.open();
    await expect(fleet.row("shop")).toContainText("Applied on");
    await fleet.link("shop").click();
    await expect(cluster.baseline.getByRole("group", { name: "web" })).toContainText(cloud.nodes);
    await expect(cluster.baseline.getByRole("group", { name: "system" })).toContainText(cloud.system[1]);
    await expect(cluster.history).toHaveText([/Change #2.*Baseline/, /Create shop/]);
    await cluster.history.first().getByRole("link").click();
    expect(await change.downloadBundle()).toEqual(second);
  });

test("the example fleet can be searched and sorted, and shows the research hub's five renames", async ({
  page,
  fleet,
  change,
  designer,
}) => {
  await fleet.open();
  await fleet.button("Load the example fleet").click();
  await fleet.button("Pools").click();
  await fleet.button("Pools").click();
  await expect(fleet.names.first()).toHaveText("research-hub");
  for (const cloud of ["GKE", "AKS", "EKS"]) await expect(page.getByRole("table")).toContainText(cloud);
  await fleet.search(" EUROPE-west1 ");
  await expect(fleet.names).toHaveText(["research-hub"]);
  await page.reload();
  await expect(fleet.names).toHaveText(["research-hub"]);
  await fleet.search("%");
  await fleet.button("Clear filters").click();

  await fleet.link(/^Rename nb-medium/).click();
  await expect(change.summary).toContainText("5 to add, 0 to change, 5 to destroy");
  await expect(page.getByRole("list", { name: "Renames" }).getByRole("listitem")).toHaveCount(5);
  await page.getByRole("tab", { name: /^Edits/ }).click();
  await page.getByRole("button", { name: /^Cluster › Default node version/ }).click();
  await expect(designer.field("Default node version")).toBeFocused();
  await expect(designer.stage.getByText(/^Pinned /)).toHaveCount(3);
});

test("a cluster can start from nothing", async ({ newCluster, designer }) => {
  await newCluster.open();
  await newCluster.template("Blank").check();
  await newCluster.create();
  await expect(designer.stage).toContainText("This design has no node pools.");
  await designer.button("General").click();
  await expect(designer.headline).toHaveText("Creates the cluster cluster and its node pool.");
});

test("the form says which network policies replace an AKS cluster, and one click completes a partial move to Cilium", async ({
  page,
  api,
  designer,
}) => {
  const change = await api.draft(await api.live(example("aks-overlay")));
  await designer.open(change.id);
  await designer.tab("Network");
  await designer.field("Network policy").click();
  await expect(page.getByRole("option", { name: /^Calico/ })).toContainText("Replaces cluster");
  await expect(page.getByRole("option", { name: /^None/ })).toContainText("Ignored by Terraform");
  await expect(page.getByRole("option", { name: /^Cilium/ })).not.toContainText("Replaces");
  await page.getByRole("option", { name: /^Cilium/ }).click();
  await designer.button("Use Cilium for the data plane and network policy", designer.inspector).click();
  await expect(designer.field("Data plane")).toHaveText("Cilium");
  await expect(
    designer.panel.getByRole("img", { name: "0 to add, 1 to change, 0 to destroy" }),
  ).toBeVisible();
});
