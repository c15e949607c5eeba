import { appendFile, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { edited, production, reviewOf } from "../../test/fixtures/eks";
import { GENERAL, withKarpenter } from "../../test/fixtures/karpenter-plans";
import { slipway } from "../../test/support/command";
import { planResponse } from "../api/plan";
import { baselineFrom } from "../engine/predict/predict";
import { review } from "../engine/review";
import { defaultTitle } from "../workflows/approval/default-title";
import { destructiveActions } from "../workflows/approval/destructive-actions";
import { bundleDigest } from "../workflows/approval/frozen";
import { baselineAfterPartialApply } from "../workflows/approval/partial-apply";
import { withUnconfirmed } from "../workflows/approval/unconfirmed";
import { bundleFiles } from "../workflows/bundle/bundle";
import { terraformDiff } from "../workflows/bundle/file-diff";
import { digestOf } from "../workflows/bundle/manifest";

let scratch;
beforeEach(async () => void (scratch = await mkdtemp(path.join(tmpdir(), "slipway-karpenter-"))));
afterEach(() => rm(scratch, { recursive: true }));

const at = (...names) => path.join(scratch, ...names);
const text = (name) => readFile(at("out", name), "utf8");
async function saved(design) {
  await writeFile(at("design.json"), JSON.stringify(design));
  return at("design.json");
}
const exported = async (design) => slipway("export", await saved(design), "--out", at("out"), "--force");
const applied = (...more) => slipway("applied", at("out"), ...more);
const plan = async (design, ...more) => (await slipway("plan", at("out"), await saved(design), ...more)).out;
const pending = async (design) =>
  JSON.parse(await plan(design, "--json")).documents.flatMap(({ address, action }) =>
    action === "no-op" ? [] : `${action} ${address}`,
  );
async function live(design) {
  await exported(design);
  await applied();
}

const start = withKarpenter();
const labeled = edited(start, { "karpenterPools[0].labels": { team: "web" } });
const withPools = (...names) =>
  edited(start, { karpenterPools: names.map((name) => ({ ...GENERAL, name })) });

/** The README's commands that change something, each by its first words. */
const stepsOf = (...history) =>
  bundleFiles(reviewOf(...history))["README.md"].match(
    /^(terraform apply|kubectl apply|kubectl delete \S+|helm uninstall|helm upgrade --install \S+)/gm,
  );

test("a design with no Karpenter has no YAML", () => {
  const files = bundleFiles(reviewOf(production()));
  expect(Object.keys(files).join()).not.toContain("yaml");
  expect(files["slipway.manifest.json"]).not.toContain('"documents"');
});

test("a change of the YAML alone is a change in every format", async () => {
  await live(start);
  expect(await plan(start)).toContain("Changes nothing.");
  const summary = /Updates `?NodePool\/general`?, which drains and replaces all of its nodes\./;
  const [plain, markdown] = [await plan(labeled), await plan(labeled, "--markdown")];
  for (const out of [plain, markdown]) {
    expect(out).toMatch(summary);
    expect(out).toMatch(/\+ +team: web/);
    expect(out).toContain("YAML: 0 to add, 1 to change, 0 to destroy.");
    expect(out).not.toContain("No changes");
  }
  expect(markdown).toMatch(/^\| `NodePool\/general` \| Rolling replacement \| Updated in place/m);
  const json = JSON.parse(await plan(labeled, "--json"));
  expect(planResponse.parse(json).documents).toEqual(json.documents);
  expect(json.counts).toEqual({ add: 0, change: 0, destroy: 0 });
  expect(defaultTitle(reviewOf(start, labeled))).toMatch(/^Change .*labels of NodePool\/general$/);
  expect(defaultTitle(reviewOf(start, withPools("spot")))).toBe(
    "Remove NodePool/general, and add NodePool/spot",
  );
});

test("the digest and the file diff cover the YAML", () => {
  const [before, after] = [bundleFiles(reviewOf(start)), bundleFiles(reviewOf(start, labeled))];
  const { files } = JSON.parse(before["slipway.manifest.json"]);
  for (const name of ["node_pools.yaml", "karpenter_values.yaml"])
    expect(digestOf({ ...files, [name]: "edited" })).not.toBe(bundleDigest(before));
  expect(terraformDiff(before, after)).toEqual([
    { name: "node_pools.yaml", lines: expect.arrayContaining(["@@ NodePool/general", "+        team: web"]) },
  ]);
});

test("check and applied notice YAML that differs from the design", async () => {
  await exported(start);
  await writeFile(at("out", "slipway.json"), JSON.stringify(labeled));
  expect((await slipway("check", at("out"))).out).toContain("has edits that are not in node_pools.yaml");
  await appendFile(at("out", "node_pools.yaml"), "  weight: 5\n");
  expect((await slipway("check", at("out"))).out).toContain("node_pools.yaml was edited after the export");
  expect((await applied()).error).toContain("node_pools.yaml changed after the export");
});

test("a pool of an unconfirmed export is deleted by every later one, until that is applied", async () => {
  await live(start);
  await exported(withPools("general", "spot"));
  await exported(start);
  const { out } = await exported(labeled);
  expect(out).toContain("Destructive: NodePool/spot is deleted with all of its nodes.");
  expect(await text("README.md")).toContain("kubectl delete nodepool.karpenter.sh/spot");
  await applied();
  expect(await pending(labeled)).toEqual([]);
});

test("a pool of a downloaded bundle that nobody marked as applied is deleted too", () => {
  const baseline = baselineFrom(reviewOf(start, withPools("general", "spot")));
  const reviewed = withUnconfirmed(reviewOf(start, labeled), {
    bundles: [{ record: { title: "x" }, baseline }],
  });
  expect(destructiveActions(reviewed).map(({ name }) => name)).toContain("NodePool/spot");
  expect(bundleFiles(reviewed)["README.md"]).toContain("kubectl delete nodepool.karpenter.sh/spot");
});

test("a partial apply leaves the YAML that was not applied", async () => {
  await live(start);
  await exported(withPools("spot"));
  const { out } = await applied("--done", "EC2NodeClass/spot", "--done", "NodePool/spot");
  expect(out).toContain("partially applied");
  expect(await pending(withPools("spot"))).toEqual([
    "delete EC2NodeClass/general",
    "delete NodePool/general",
  ]);
});

test("a finished terraform apply does not count as applying the YAML", () => {
  const reviewed = reviewOf(start);
  const attempt = { ...reviewed, whole: baselineFrom(reviewed) };
  const outcomes = Object.fromEntries(reviewed.plan.changes.map(({ address }) => [address, "done"]));
  const { design, state } = baselineAfterPartialApply({ ...attempt, outcomes });
  expect([design.karpenterPools, state.documents]).toEqual([undefined, undefined]);
  expect(() => baselineAfterPartialApply({ ...attempt, outcomes: { "NodePool/general": "done" } })).toThrow(
    /must first finish aws_eks_cluster/,
  );
});

const LIMIT = { "karpenterPools[0].limits.cpu": "400" };
const DISK = { "karpenterPools[0].nodeClass.volumes": [{ size: "200Gi" }] };

test.each([
  [["NodePool/general"], LIMIT],
  [["EC2NodeClass/general"], DISK],
  [["NodePool/general", "EC2NodeClass/general"], { ...LIMIT, ...DISK }],
])("after a partial apply of %j, the remainder's cost starts from those edits", (done, edits) => {
  const reviewed = reviewOf(start, edited(start, { ...LIMIT, ...DISK, "pools.apps.size.max": 20 }));
  const baseline = baselineAfterPartialApply({
    ...reviewed,
    before: reviewed.baseline,
    whole: baselineFrom(reviewed),
    outcomes: Object.fromEntries(done.map((address) => [address, "done"])),
  });
  const costBefore = (baseline) => review({ ...reviewed, baseline, today: "2026-09-01" }).estimateBefore.cost;
  expect(costBefore(baseline)).toEqual(costBefore(baselineFrom(reviewOf(edited(start, edits)))));
});

test("the README orders Terraform, Helm and kubectl", () => {
  const install = ["helm upgrade --install karpenter-crd", "helm upgrade --install karpenter"];
  const deletePool = "kubectl delete nodepool.karpenter.sh/general";
  const remove = [deletePool, "kubectl delete ec2nodeclass.karpenter.k8s.aws/general"];
  const [terraform, kubectl] = ["terraform apply", "kubectl apply"];
  const after = (changes) => stepsOf(start, edited(start, changes));
  expect(stepsOf(start)).toEqual([terraform, ...install, kubectl]);
  expect(stepsOf(start, start)).toEqual([terraform]);
  expect(stepsOf(start, withPools("spot"))).toEqual([terraform, kubectl, ...remove]);
  const windows = edited(start, { "karpenterPools[0].nodeClass.ami": "windows2022@latest" });
  expect(stepsOf(windows, withPools("spot"))).toEqual([...remove, terraform, kubectl]);
  expect(after({ "karpenterPools[0].replicas": 2 })).toEqual([terraform, deletePool, kubectl]);
  expect(after({ "karpenterPools[0].nodeClass.existing": true })).not.toContain(remove[1]);
  expect(after({ retired: true })).toEqual([...remove, "helm uninstall", terraform]);
  expect(after({ name: "other" })).toEqual([...remove, "helm uninstall", terraform, ...install, kubectl]);
});

test("the YAML files are emptied with their last document, and then removed", async () => {
  const without = production({ "cluster.version": "1.34" });
  await live(start);
  await live(without);
  expect(await text("node_pools.yaml")).toBe("# This file is intentionally empty.\n");
  await live(without);
  expect((await readdir(at("out"))).join()).not.toContain("yaml");
});
