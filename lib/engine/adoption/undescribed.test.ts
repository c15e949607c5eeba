import { describe, expect, it } from "vitest";
import { changed, documentsIn, importing, stateWith, TODAY } from "../../../test/fixtures/import";
import { versionOf } from "../../design/design";
import { adoptedBaseline } from "../../workflows/adoption/baseline";
import { importNotes } from "../../workflows/adoption/notes";
import { terraformFiles } from "../../workflows/bundle/bundle";
import { findDrift } from "../../workflows/drift/drift";
import { resolveDrift } from "../../workflows/drift/resolve";
import { baselineAfter } from "../predict/predict";
import { review } from "../review";

const [[GKE], [GKE_STATE], [AKS], [AKS_STATE], [OLD_AKS], [EKS_STATE], [EKSCTL], WINDOWS, EKS] = [
  "gke/describe.json",
  "gke/state.json",
  "aks/cluster.json",
  "aks/state.json",
  "aks/state-azurerm-2.json",
  "eks/state.json",
  "eks/cluster-config.yaml",
  "aks/maintenance.json",
  "eks/described.txt",
].map(documentsIn);
const [EKS_CLUSTER, WEB, JOBS] = EKS;
const listOf = (...groups) => ({ nodegroups: groups.map(({ nodegroup }) => nodegroup.nodegroupName) });
const swapped = (json, from, to) => JSON.parse(JSON.stringify(json).replaceAll(from, to));
const withoutType = (state, type) => ({
  ...state,
  resources: state.resources.filter((own) => own.type !== type),
});
const ignored = (reviewed) =>
  /ignore_changes = \[([^]*?)\]\n/.exec(terraformFiles(reviewed)["cluster.tf"])?.[1] ?? "";

async function drift(before, after) {
  const { cloud, baseline } = await importing(before);
  const { design } = await importing(after, { baseline });
  const { found, notChecked } = findDrift(cloud, baseline, design);
  const settle = (choice) =>
    resolveDrift(cloud, baseline, design, Object.fromEntries(found.map(({ key }) => [key, choice])), TODAY);
  const named = (all) => all.map(({ pool = "Cluster", label }) => `${pool}: ${label}`);
  const undescribed = named(notChecked.filter(({ reason }) => reason === "undescribed"));
  return { cloud, design, found: named(found), undescribed, notChecked: named(notChecked), settle };
}

describe("the bundle leaves alone what the import was not told", () => {
  it("ignores AKS maintenance windows until one is set, and then plans its removal too", async () => {
    const { cloud, design, baseline, reviewed } = await importing([AKS]);
    expect(ignored(reviewed).match(/maintenance_window\w*/g)).toHaveLength(3);
    const set = changed(design, { "cluster.maintenance.cluster.day": "Monday" });
    const unset = review({ cloud, design, baseline: baselineAfter(cloud, set, baseline), today: TODAY });
    for (const own of [review({ cloud, design: set, baseline, today: TODAY }), unset]) {
      expect(ignored(own)).not.toContain("auto_upgrade");
      expect([ignored(own).includes("node_os"), own.plan.counts.change]).toEqual([true, 1]);
    }
  });

  it("does so for a design that has no record of what was described", async () => {
    const { cloud, design } = await importing([AKS]);
    const old = { ...design, adopted: { by: "import" as const, from: {}, outside: design.adopted.outside } };
    expect(
      ignored(review({ cloud, design: old, baseline: adoptedBaseline(cloud, old), today: TODAY })),
    ).toContain("maintenance_window_auto_upgrade");
  });

  it("ignores what an older azurerm's state has no attribute for", async () => {
    expect(ignored((await importing([OLD_AKS])).reviewed)).toMatch(
      /image_cleaner_enabled[^]*workload_autoscaler_profile/,
    );
  });
});

describe("an assumed value", () => {
  it.each([
    ["GKE", GKE],
    ["AKS", AKS],
  ])("is shown as fact nowhere on %s, until the real one is entered", async (_, file) => {
    const { cloud, design, baseline, taken, files } = await importing([file]);
    const shown = (own) => JSON.stringify([cloud.clusterModel(own), cloud.ranges(own), cloud.guide(own)]);
    expect(JSON.stringify(taken) + files["README.md"] + shown(design)).not.toContain(
      design.network.nodeRange,
    );
    const entered = changed(design, { "network.nodeRange": "10.99.0.0/20" });
    expect(shown(entered)).toContain("10.99.0.0/20");
    const fields = (own) =>
      importNotes(own, baselineAfter(cloud, design, baseline)).assumed.map(({ field }) => field);
    expect(fields(design)).toContain("network.nodeRange");
    expect(fields(entered)).not.toContain("network.nodeRange");
  });

  it("is not written to a firewall rule", async () => {
    const { cloud, design, baseline } = await importing([GKE]);
    const paths = (edits) =>
      review({ cloud, design: changed(design, edits), baseline, today: TODAY }).findings.flatMap(
        ({ rule, path }) => (rule === "assumed-value" ? path : []),
      );
    const managed = { "network.manageFirewall": true };
    expect([paths({}), paths(managed), paths({ ...managed, "network.nodeRange": "10.99.0.0/20" })]).toEqual([
      [],
      ["network.nodeRange"],
      [],
    ]);
  });

  it("is marked on the card of a node group whose launch template is missing", async () => {
    const { cloud, design, taken } = await importing([EKS_CLUSTER, WEB]);
    expect(cloud.clusterModel(design).pools[0].badges).toContain("Machine type assumed");
    expect(JSON.stringify(taken)).not.toContain("t3.medium");
  });

  it.each([
    ["a description", GKE, "teleportConfig"],
    ["an eksctl file", EKSCTL, "asgSuspendProcesses"],
  ])("of %s reaches the README, with what was left out", async (_, file, subject) => {
    expect((await importing([file])).files["README.md"]).toMatch(
      new RegExp(
        `## Values that the import assumed\n\n- [^]*## Settings that were not imported\n[^]*${subject}`,
      ),
    );
  });
});

describe("drift", () => {
  it.each([
    ["describe-cluster alone", EKS, [EKS_CLUSTER], "jobs: The whole node group"],
    ["one node group of two", EKS, [EKS_CLUSTER, WEB], "jobs: The whole node group"],
    ["a group that is only listed", EKS, [EKS_CLUSTER, listOf(WEB, JOBS), JOBS], "web: The whole node group"],
    [
      "a new group that is only listed",
      [EKS_CLUSTER, JOBS],
      [EKS_CLUSTER, listOf(WEB, JOBS), JOBS],
      "web: The whole node group",
    ],
    [
      "one page of the list",
      EKS,
      [EKS_CLUSTER, { ...listOf(WEB), NextToken: "x" }, WEB],
      "jobs: The whole node group",
    ],
    ["no launch template", EKS, [EKS_CLUSTER, WEB, JOBS], "web: Disk size"],
    [
      "an EKS state with no groups",
      EKS,
      [withoutType(EKS_STATE, "aws_eks_node_group")],
      "web: The whole node group",
    ],
    [
      "an AKS state with no pools",
      [AKS_STATE],
      [withoutType(AKS_STATE, "azurerm_kubernetes_cluster_node_pool")],
      "apps: The whole node pool",
    ],
    [
      "a GKE state with no pools",
      [GKE_STATE],
      [
        withoutType(
          stateWith(GKE_STATE, "google_container_cluster", { node_pool: [] }),
          "google_container_node_pool",
        ),
      ],
      "web: The whole node pool",
    ],
    [
      "a GKE description with no pools",
      [GKE],
      [changed(GKE, { nodePools: undefined })],
      "gpu: The whole node pool",
    ],
    ["no maintenance file", [AKS, WINDOWS], [AKS], "maintenance_window_auto_upgrade"],
    ["one maintenance window alone", [AKS, WINDOWS], [AKS, WINDOWS[0]], "maintenance_window_node_os"],
  ])("finds nothing gone in %s, and says what it did not check", async (_, before, after, unchecked) => {
    const { found, undescribed, settle } = await drift(before, after);
    expect([found, settle("accept").count]).toEqual([[], 0]);
    expect(undescribed.join("\n")).toContain(unchecked);
  });

  it.each([
    ["list-nodegroups", EKS, [EKS_CLUSTER, listOf(WEB), WEB], "jobs: Deleted outside Slipway"],
    [
      "a GKE description",
      [GKE],
      [changed(GKE, { "nodePools[1]": undefined })],
      "gpu: Deleted outside Slipway",
    ],
    [
      "az aks show",
      [AKS],
      [changed(AKS, { "agentPoolProfiles[0]": undefined })],
      "apps: Deleted outside Slipway",
    ],
    ["an empty list of windows", [AKS, WINDOWS], [AKS, []], "Cluster: maintenance_window_auto_upgrade"],
    [
      "a list of windows that the import lacked",
      [AKS],
      [AKS, WINDOWS],
      "Cluster: maintenance_window_auto_upgrade",
    ],
  ])("finds what %s proves", async (_, before, after, difference) => {
    expect((await drift(before, after)).found).toContain(difference);
  });

  it.each([
    ["project", [GKE], "acme-prod", "acme-test"],
    ["subscription", [AKS], "3f2a1b4c", "00000000"],
    ["resource group", [AKS], "rg-shop", "rg-test"],
    ["account", EKS, /:\d{12}:/g, ":999999999999:"],
  ])("refuses a cluster of the same name in another %s", async (_, files, from, to) => {
    await expect(drift(files, swapped(files, from, to))).rejects.toThrow(/These files describe .*, not /);
  });

  it("refuses an eksctl file, which says what is wanted", async () => {
    const { cloud, design } = await importing([EKSCTL]);
    expect(() => findDrift(cloud, baselineAfter(cloud, design), design)).toThrow("cannot show drift");
  });

  it("compares the rest of a map that holds a variable, and keeps the variable", async () => {
    const later = changed(GKE, { "nodePools[0].config.metadata.registry-auth": "PLANTED-new" });
    expect(await drift([GKE], [GKE])).toMatchObject({
      found: [],
      notChecked: expect.arrayContaining(["system: node_config.metadata.ssh-keys"]),
    });
    const { cloud, found, settle } = await drift([GKE], [later]);
    expect(found).toEqual(["system: node_config.metadata"]);
    const { baseline } = settle("accept");
    expect(Object.keys(baseline.design.variables)).toHaveLength(2);
    expect(JSON.stringify(baseline)).not.toContain("PLANTED");
    expect(review({ cloud, design: baseline.design, baseline, today: TODAY }).plan.counts).toEqual({
      add: 0,
      change: 0,
      destroy: 0,
    });
  });

  it("compares a free-form value that was kept, and does not store its new one", async () => {
    const withValue = (value) => [changed(GKE, { "nodePools[0].config.metadata": { team: value } })];
    const { cloud, baseline } = await importing(withValue("payments"), {
      keep: ["system_node_config_metadata_team"],
    });
    const compared = async (value) =>
      findDrift(cloud, baseline, (await importing(withValue(value), { baseline })).design);
    const [same, other] = [await compared("payments"), await compared("PLANTED")];
    expect([same.found, same.notChecked.filter(({ reason }) => reason === "variable")]).toEqual([[], []]);
    expect(other.found).toMatchObject([
      { label: "node_config.metadata", is: expect.stringContaining("var.") },
    ]);
  });

  it("withholds from a description what the state marked when the cluster was imported", async () => {
    const marked = stateWith(EKS_STATE, "aws_eks_cluster", { "tags.db": "PLANTED-tag" }, ["tags.db"]);
    const { design, found } = await drift([marked], changed(EKS, { "[0].cluster.tags.db": "PLANTED-tag" }));
    expect([found, JSON.stringify(design).includes("PLANTED")]).toEqual([[], false]);
  });
});

describe("drift of versions", () => {
  const eksAt = (control, web, jobs = web) =>
    changed(EKS, {
      "[0].cluster.version": control,
      "[1].nodegroup.version": web,
      "[2].nodegroup.version": jobs,
    });
  const gkeAt = (control, pools) =>
    changed(GKE, {
      currentMasterVersion: `${control}.1-gke.1`,
      nodePools: GKE.nodePools.map((pool) => ({
        ...pool,
        version: `${pools}.1-gke.1`,
        management: { autoUpgrade: true },
      })),
      maintenancePolicy: undefined,
    });
  const aksAt = (control, pools) =>
    changed(AKS, {
      kubernetesVersion: control,
      "autoUpgradeProfile.upgradeChannel": "none",
      agentPoolProfiles: AKS.agentPoolProfiles.map((pool) => ({ ...pool, orchestratorVersion: pools })),
    });

  it.each([
    ["unpinned EKS groups", eksAt("1.35", "1.34"), eksAt("1.35", "1.35")],
    ["one EKS group of two", eksAt("1.35", "1.34"), eksAt("1.35", "1.35", "1.34")],
    ["an older EKS control plane", eksAt("1.35", "1.35"), eksAt("1.34", "1.34")],
    ["unpinned AKS pools", [aksAt("1.35", "1.34")], [aksAt("1.35", "1.35")]],
    ["an older AKS control plane", [aksAt("1.35", "1.34")], [aksAt("1.34", "1.34")]],
    ["auto-upgraded GKE pools", [gkeAt("1.35", "1.34")], [gkeAt("1.35", "1.35")]],
    ["GKE pools that their control plane left behind", [gkeAt("1.34", "1.34")], [gkeAt("1.35", "1.34")]],
    ["an older GKE control plane", [gkeAt("1.35", "1.34")], [gkeAt("1.34", "1.34")]],
  ])("takes %s into the baseline", async (_, before, after) => {
    const { cloud, design, found, settle } = await drift(before, after);
    const { baseline } = settle("accept");
    const versions = (own) => [own.cluster.version, ...own.pools.map((pool) => versionOf(own, pool))];
    expect(found).not.toEqual([]);
    expect(versions(baseline.design)).toEqual(versions(design));
    expect(findDrift(cloud, baseline, design).found).toEqual([]);
    expect(review({ cloud, design: baseline.design, baseline, today: TODAY }).plan.counts).toEqual({
      add: 0,
      change: 0,
      destroy: 0,
    });
  });

  it.each([
    ["control plane", eksAt("1.99", "1.34"), "has not been released"],
    ["node group", eksAt("1.34", "1.99"), "cannot run 1.99"],
  ])("refuses an implausible version of a %s", async (_, after, message) => {
    const { settle } = await drift(eksAt("1.34", "1.34"), after);
    expect(() => settle("accept")).toThrow(message);
  });
});

it("gives imported clusters their account, and a state key that cannot collide", async () => {
  const { design } = await importing(EKS);
  expect(design).toMatchObject({
    cluster: { account: expect.stringMatching(/^\d{12}$/) },
    backend: { scoped: true },
  });
});
