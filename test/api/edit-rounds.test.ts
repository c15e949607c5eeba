import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { applyEdits } from "../../lib/design/path";
import { realPlanFile, scenario } from "../../scripts/conformance/scenarios";
import { refusal, serveApi, withPool, withProtection } from "../support/api";
import { blocks } from "../support/manual";
import { CAP, editRound, hub, roundBody } from "../support/rounds";

const api = serveApi();

async function hubs(...names) {
  const clusters = [];
  for (const name of names) clusters.push(await api.live(hub(name)));
  return clusters;
}
const maxima = ({ design }) => design.pools.map(({ size }) => size.max);
const withField = (design, field, value) => applyEdits(design, [{ path: field, value }]);
const baselineOf = async ({ clusterId }) => (await api.get(`/clusters/${clusterId}`)).baseline;

/** Applies a change that is in no round. */
async function applyOther(cluster, edit, approver?) {
  const draft = await api.draft(cluster, { design: edit((await baselineOf(cluster)).design) });
  return api.apply(approver ? await approver.approve(await api.submit(draft)) : draft);
}

async function recordDrift(cluster, edit, choice = "accept") {
  const { id: revisionId, design } = await baselineOf(cluster);
  const body = { revisionId, design: { ...edit(design), adopted: { by: "import", otherPools: [] } } };
  const url = `/clusters/${cluster.clusterId}/drift`;
  const { fields } = (await api.send("POST", url, { ...body, choices: {} })).body.error;
  const choices = fields.map(({ message }) => [JSON.parse(/".*"/.exec(message)[0]), choice]);
  return api.post(url, { ...body, choices: Object.fromEntries(choices) });
}

describe("a bulk edit", () => {
  it("takes one approval, and is applied wave by wave under each cluster's policy", async () => {
    const [dev, prod] = await hubs("dev", "prod");
    const bare = await api.live({ ...hub("bare"), pools: hub("bare").pools.slice(0, 1) });
    const [ana, ben] = [await api.invite("approver", "Ana"), await api.invite("approver", "Ben")];
    await api.call("PUT", `/clusters/${prod.clusterId}/policy`, { approvals: 2, destructiveApprovals: 2 });
    const { items } = await api.post("/rounds/preview", roundBody(CAP, [dev]));
    const round = await editRound(api, CAP, [dev, bare], [prod]);
    expect(await round.get()).toMatchObject({
      kind: "edit",
      edit: CAP,
      target: "",
      started: false,
      upgraded: 1,
    });
    expect(await round.part(bare)).toMatchObject({ status: "done", changes: [] });
    expect((await round.part(dev)).changes).toMatchObject([
      {
        title: "Cap",
        status: "draft",
        upgradeId: null,
        roundId: round.id,
        step: null,
        result: items[0].result,
      },
    ]);
    expect(maxima(await round.change(dev))).toEqual([5, 20, 20]);
    expect((await api.get(`/clusters/${dev.clusterId}`)).upgrade).toBeNull();
    expect((await api.get("/rounds?kind=upgrade")).items).toEqual([]);

    const { nextCursor, submitted } = await round.submit("?limit=1");
    expect([submitted, await round.submit(`?limit=1&cursor=${nextCursor}`)]).toEqual([
      1,
      { submitted: 1, stopped: [], nextCursor: null },
    ]);
    expect((await ana.get("/work?waiting=true")).items).toMatchObject([
      { kind: "round", roundKind: "edit", clusters: 1 },
    ]);
    const shown = await round.shown();
    expect(await round.verdict(api, shown)).toMatchObject(refusal(403, "forbidden"));
    expect((await round.verdict(ana, shown)).body).toEqual({ reviewed: 2, skipped: [] });
    expect(await round.ready()).toEqual(["dev"]);

    const { id } = await round.part(dev);
    expect(await api.post(`/upgrades/${id}/pause`)).toMatchObject({ kind: "edit", status: "paused" });
    expect(await round.ready()).toEqual([]);
    await expect(api.apply(await round.change(dev))).rejects.toThrow("paused");
    await api.post(`/upgrades/${id}/resume`);
    expect(await api.send("PUT", `/upgrades/${id}`, { target: "1.36" })).toMatchObject(
      refusal(409, "conflict"),
    );

    await round.verdict(ben, shown.slice(1), { approves: false, comment: "Too low." });
    await api.apply(await round.change(dev));
    expect(await round.ready()).toEqual([]);
    await round.verdict(ben, shown.slice(1));
    expect(await round.ready()).toEqual(["prod"]);
    await api.apply(await round.change(prod));
    expect(await round.get()).toMatchObject({ status: "done", upgraded: 3 });
    expect(maxima(await baselineOf(prod))).toEqual([5, 20, 20]);
  });

  it("cannot upgrade a cluster ahead of its upgrade's wave", async () => {
    const [dev, prod] = await hubs("dev", "prod");
    await api.post("/rounds", { ...roundBody(undefined, [dev], [prod]), target: "1.36" });
    const round = await editRound(api, { set: { "cluster.version": "1.36" } }, [dev, prod]);
    await round.submit();
    expect(await round.ready()).toEqual(["dev"]);
    await expect(api.apply(await round.change(prod))).rejects.toThrow("not open");
  });

  it("is refused with the place of the mistake, and creates nothing", async () => {
    const body = roundBody(CAP, await hubs("dev"));
    const before = await api.get("/rounds");
    for (const [wrong, place] of [
      [{ target: "1.36" }, "target"],
      [{ edit: undefined }, "target"],
      [{ edit: { ...CAP, pools: { name: "bn-*" } } }, "edit.pools"],
      [{ edit: { pools: { name: "nb-small", trait: "tpu" }, remove: true } }, "edit.pools"],
      [{ edit: { ...CAP, set: { "size.mxa": 1 } } }, expect.stringMatching(/^edit\.set.*size\.mxa/)],
    ])
      expect(await api.send("POST", "/rounds", { ...body, ...wrong })).toMatchObject(
        refusal(400, "invalid", [place]),
      );
    expect(await api.get("/rounds")).toEqual(before);
  });

  it("is done at once if the pools that it matches already have it", async () => {
    const bare = await api.live({ ...hub("bare"), pools: hub("bare").pools.slice(0, 1) });
    const [dev] = await hubs("dev");
    await api.apply(await (await editRound(api, CAP, [dev])).change(dev));
    expect(await (await editRound(api, CAP, [bare, dev])).get()).toMatchObject({ status: "done" });
  });

  it("skips each cluster that was not confirmed, has changed since it was shown, or is the reviewer's own work", async () => {
    const clusters = await hubs("a", "b", "c", "d");
    const ana = await api.invite("approver");
    const round = await editRound(api, { pools: { name: "nb-small" }, remove: true }, clusters);
    await ana.ok(ana.save(await round.change(clusters[3]), { description: "Mine." }));
    await round.submit();
    const shown = await round.shown();
    await api.submit(await api.ok(api.save(await round.change(clusters[2]), { description: "Newer." })));
    const { body } = await round.verdict(ana, shown.with(1, { ...shown[1], acknowledged: [] }));
    expect(body).toMatchObject({
      reviewed: 1,
      skipped: [
        { clusterName: "b", reason: expect.stringMatching(/confirm each destructive action.*nb.small/) },
        { clusterName: "c", reason: expect.stringContaining("after you opened the round") },
        { clusterName: "d", reason: expect.stringContaining("you cannot review it") },
      ],
    });
    const approvals = (await round.parts()).map(({ changes }) => changes[0].approval.verdicts.length);
    expect(approvals).toEqual([1, 0, 0, 0]);
    // A destructive change needs two approvals.
    expect(await round.ready()).toEqual([]);
    const other = await editRound(api, CAP, [clusters[1]]);
    expect(await other.verdict(ana, [shown[0]])).toMatchObject(
      refusal(409, "conflict", ["submissions[0].submissionId"]),
    );
  });

  it("soaks, lets a cluster leave and come back, and forgets one that is retired or removed", async () => {
    const [dev, out, removed, prod] = await hubs("dev", "out", "removed", "prod");
    const retired = await api.live(withProtection(hub("retired"), false));
    const round = await editRound(api, CAP, { clusters: [dev, out, removed, retired], soakHours: 24 }, [
      prod,
    ]);
    await api.ok(api.act(await round.change(out), "close"));
    expect(await round.part(out)).toMatchObject({ status: "abandoned" });
    await applyOther(out, (design) => withPool(design, "nb-new"));
    expect(maxima(await api.ok(api.act(await round.change(out), "reopen")))).toEqual([5, 20, 20, 20]);
    expect(await round.part(out)).toMatchObject({ status: "active" });
    await api.post(`/upgrades/${(await round.part(out)).id}/abandon`);

    await api.call("DELETE", `/clusters/${removed.clusterId}`);
    await api.apply(await api.draft(retired, { retire: true }));
    expect(await round.part(retired)).toMatchObject({ status: "abandoned", changes: [{ status: "closed" }] });
    expect(await api.act(await round.change(retired), "reopen")).toMatchObject(refusal(409, "conflict"));
    await expect(api.apply(await round.change(prod))).rejects.toThrow("1 cluster left to change");
    await api.apply(await round.change(dev));
    await expect(api.apply(await round.change(prod))).rejects.toThrow("soak time");
    expect(await api.post(`${round.path}/cancel`)).toMatchObject({
      status: "canceled",
      clusters: 4,
      upgraded: 1,
    });
    expect((await api.act(await round.change(prod), "reopen")).body.error.message).toContain("was canceled");
  });
});

describe("when the baseline moves, a bulk edit", () => {
  it("keeps its approval only for the same bundle and plan, and ends once it is not needed", async () => {
    const [dev] = await hubs("dev");
    const ana = await api.invite("approver");
    const round = await editRound(api, CAP, [dev]);
    await round.approve(ana);
    await applyOther(dev, (design) => design, ana);
    expect(await round.change(dev)).toMatchObject({ status: "approved", stale: false });
    expect(await round.ready()).toEqual(["dev"]);

    // The bundle stays the same, since the edit overwrites this value.
    await applyOther(dev, (design) => withField(design, ["pools", 1, "size", "max"], 50), ana);
    expect(await round.change(dev)).toMatchObject({ status: "draft", stale: false });
    expect((await api.get("/work?waiting=true")).items).toMatchObject([{ id: round.id }]);

    await round.approve(ana);
    await recordDrift(dev, (design) => withField(design, ["pools", 0, "size", "max"], 9));
    expect((await round.part(dev)).changes).toMatchObject([
      { status: "draft", unreviewed: true, edited: false },
    ]);
    const change = await round.change(dev);
    expect(maxima(change)).toEqual([9, 20, 20]);

    await applyOther(dev, () => change.design, ana);
    expect(await round.part(dev)).toMatchObject({ status: "done", changes: [] });
    expect(await api.get(`/changes/${change.id}`)).toMatchObject({ status: "closed", roundId: null });
  });

  const SMALL = { ...CAP, pools: { name: "nb-small" } };
  const capped = (design) => withField(design, ["pools", 1, "size", "max"], 20);
  const BLOCKED = {
    status: "active",
    obstacle: expect.stringContaining("reverting it would undo this edit"),
  };

  async function expectToFinish(round, cluster) {
    expect(await round.part(cluster)).toMatchObject({ status: "active", obstacle: null });
    await api.apply(await round.change(cluster));
    expect(await round.part(cluster)).toMatchObject({ status: "done" });
    expect(maxima(await baselineOf(cluster))[1]).toBe(20);
  }

  it("is not done by accepted drift that equals it", async () => {
    const [dev] = await hubs("dev");
    const round = await editRound(api, SMALL, [dev]);
    await recordDrift(dev, capped);
    await expectToFinish(round, dev);
  });

  it("waits for the revert of drift that equals it, even after another apply", async () => {
    const [dev] = await hubs("dev");
    const round = await editRound(api, SMALL, [dev]);
    const { change: undo } = await recordDrift(dev, capped, "revert");
    await expect(api.apply(await round.change(dev))).rejects.toThrow();
    expect(await round.part(dev)).toMatchObject(BLOCKED);
    await applyOther(dev, (design) => ({ ...design, description: "Unrelated." }));
    expect(await round.part(dev)).toMatchObject(BLOCKED);
    await api.apply(await api.ok(api.act(undo, "rebase")));
    await expectToFinish(round, dev);
  });

  it.each(["apply", "close"])("waits for someone to %s a revert that came before it", async (action) => {
    const [dev] = await hubs("dev");
    const { change } = await recordDrift(dev, capped, "revert");
    const undo = await api.ok(api.save(change, { title: "Undo the hotfix" }));
    const { items } = await api.post("/rounds/preview", roundBody(SMALL, [dev]));
    const round = await editRound(api, SMALL, [dev]);
    expect(await round.part(dev)).toMatchObject({ ...BLOCKED, obstacle: items[0].obstacle, changes: [] });
    expect(items[0].obstacle).toContain("“Undo the hotfix”");
    const unrelated = await editRound(api, { pools: {}, set: { "labels.team": "data" } }, [dev]);
    expect(await unrelated.part(dev)).toMatchObject({ obstacle: null });
    await (action === "apply" ? api.apply(undo) : api.ok(api.act(undo, "close")));
    await expectToFinish(round, dev);
  });

  it("follows the edits of a revert", async () => {
    const [dev] = await hubs("dev");
    const { change: undo } = await recordDrift(
      dev,
      (own) => withField(own, ["pools", 1, "size", "max"], 15),
      "revert",
    );
    const round = await editRound(api, SMALL, [dev]);
    const kept = await api.ok(api.save(undo, { design: (await baselineOf(dev)).design }));
    expect(await round.part(dev)).toMatchObject({ obstacle: null, changes: [{ status: "draft" }] });
    await api.ok(api.save(kept, { design: undo.design }));
    expect(await round.part(dev)).toMatchObject(BLOCKED);
  });

  it("waits for a revert that would turn a template's old value into an override", async () => {
    const { pools } = hub("dev");
    const { id } = await api.post("/templates", {
      cloud: "gke",
      kind: "pool",
      name: "Small",
      values: pools[1],
    });
    const linked = (name) =>
      withField(hub(name), ["pools", 1, "template"], { id, name: "Small", version: 1 });
    const [dev, other] = [await api.live(linked("dev")), await api.live(linked("other"))];
    await api.call("PATCH", `/templates/${id}`, { version: 1, values: capped({ pools }).pools[1] });
    const { change: undo } = await recordDrift(dev, capped, "revert");
    await recordDrift(other, (design) => withField(design, ["pools", 1, "diskSizeGb"], 333), "revert");
    const round = await editRound(api, { template: id }, [dev, other]);
    expect(await round.parts()).toMatchObject([BLOCKED, { obstacle: null }]);
    await api.apply(undo);
    await expectToFinish(round, dev);
  });

  it("waits for the rest of a revert that was partly applied", async () => {
    const [dev] = await hubs("dev");
    const both = (design) => withField(capped(design), ["pools", 0, "size", "max"], 9);
    const { change: undo } = await recordDrift(dev, both, "revert");
    const round = await editRound(api, SMALL, [dev]);
    const { resource_changes } = await api.get(`/changes/${undo.id}/plan`);
    const { address } = resource_changes.find(({ address }) => /core.pool/.test(address));
    const { remainderId } = await api.ok(api.act(undo, "apply", { outcomes: { [address]: "done" } }));
    expect(await round.part(dev)).toMatchObject(BLOCKED);
    await api.apply(await api.get(`/changes/${remainderId}`));
    await expectToFinish(round, dev);
  });

  it("keeps what was edited by hand, and asks about a conflict", async () => {
    const [dev] = await hubs("dev");
    const round = await editRound(api, CAP, [dev]);
    const first = await round.change(dev);
    const byHand = withField(
      withField(first.design, ["pools", 2, "size", "max"], 30),
      ["description"],
      "Mine.",
    );
    await api.ok(api.save(first, { design: byHand }));
    await applyOther(dev, (design) => withPool(design, "nb-new"));
    expect(maxima(await round.change(dev))).toEqual([5, 20, 30, 20]);
    expect((await round.part(dev)).changes).toMatchObject([{ edited: true, stale: false }]);

    await round.submit();
    await applyOther(dev, (design) => withPool({ ...design, description: "Theirs." }, "nb-newer"));
    const stale = await round.change(dev);
    expect(stale).toMatchObject({ status: "draft", stale: true });
    expect((await round.submit()).stopped).toMatchObject([
      { reason: expect.stringContaining("both changed 1 field") },
    ]);
    expect((await api.act(stale, "rebase")).body.error.conflicts).toMatchObject([{ key: "description" }]);
    const updated = await api.ok(api.act(stale, "rebase", { choices: { description: "theirs" } }));
    expect([updated.design.description, ...maxima(updated)]).toEqual(["Theirs.", 5, 20, 30, 20, 20]);
    await api.apply(updated);
    expect(await round.get()).toMatchObject({ status: "done" });
  });

  it("is blocked while the cluster cannot take it", async () => {
    const [dev] = await hubs("dev");
    const round = await editRound(api, { add: { name: "batch", preset: "spot" } }, [dev]);
    await round.submit();
    await applyOther(dev, (design) => withPool(design, "batch"));
    expect(await round.part(dev)).toMatchObject({
      status: "active",
      obstacle: expect.stringContaining("already has a pool named batch"),
    });
    expect(await round.ready()).toEqual([]);
    expect(await api.act(await round.change(dev), "rebase")).toMatchObject(refusal(409, "conflict"));
    await applyOther(dev, (design) => ({ ...design, pools: design.pools.slice(0, 3) }));
    expect(await round.part(dev)).toMatchObject({
      obstacle: null,
      changes: [{ stale: false, counts: { add: 1 } }],
    });
  });

  it("is blocked until the replacement of a selected pool has the edit", async () => {
    const [dev] = await hubs("dev");
    const round = await editRound(api, { ...CAP, pools: { name: "nb-small" } }, [dev]);
    await applyOther(dev, (design) => withField(design, ["pools", 1, "name"], "nb-small-2"));
    expect(await round.part(dev)).toMatchObject({
      status: "active",
      obstacle: expect.stringContaining("nb-small has been replaced by nb-small-2"),
    });
    await applyOther(dev, (design) => withField(design, ["pools", 1, "size", "max"], 20));
    expect(await round.get()).toMatchObject({ status: "done" });
  });

  it("waits for the follow-up to a partial apply", async () => {
    const [dev, prod] = await hubs("dev", "prod");
    const round = await editRound(api, CAP, [dev], [prod]);
    const { resource_changes } = await api.get(`/changes/${(await round.change(dev)).id}/plan`);
    const { address } = resource_changes.find(({ change }) => change.actions.includes("update"));
    const { remainderId } = await api.ok(
      api.act(await round.change(dev), "apply", { outcomes: { [address]: "done" } }),
    );
    await applyOther(dev, (design) => ({ ...design, description: "Meanwhile." }));
    expect(await round.part(dev)).toMatchObject({
      status: "active",
      changes: [{ partial: true }, { id: remainderId, stale: false, counts: { change: 1 } }],
    });
    await round.submit();
    expect(await round.ready()).toEqual(["dev"]);
    await api.apply(await round.change(dev));
    expect(maxima(await baselineOf(dev))).toEqual([5, 20, 20]);
    expect(await round.ready()).toEqual(["prod"]);
  });

  it("follows another bulk edit and an upgrade of the same cluster, and they follow it", async () => {
    const [dev] = await hubs("dev");
    const cap = await editRound(api, CAP, [dev]);
    const { id } = await api.post(`/clusters/${dev.clusterId}/upgrades`, { target: "1.36" });
    const label = await editRound(api, { pools: {}, set: { "labels.team": "data" } }, [dev]);
    expect((await api.get(`/clusters/${dev.clusterId}`)).upgrade).toMatchObject({ id });
    const nextStep = async () =>
      (await api.get(`/upgrades/${id}`)).steps.find(({ status }) => status === "draft");
    await api.apply(await cap.change(dev));
    await api.apply(await nextStep());
    await api.apply(await label.change(dev));
    for (let step; (step = await nextStep());) await api.apply(step);
    const { design } = await baselineOf(dev);
    expect(design.cluster.version).toMatch(/^1\.36/);
    expect(design.pools.map(({ size, labels }) => [size.max, labels.team])).toEqual(
      [5, 20, 20].map((max) => [max, "data"]),
    );
    for (const url of [cap.path, label.path, `/upgrades/${id}`])
      expect((await api.get(url)).status).toBe("done");
  });
});

it("is applied by the manual's job matrix, with Terraform's own plans", async () => {
  const clusters = [];
  for (const cloud of ["gke", "eks"]) clusters.push(await api.live((await scenario(cloud)).before));
  const round = await editRound(
    api,
    { pools: { name: "work" }, set: { "labels.team": "approved" } },
    clusters,
  );
  await round.approve(await api.invite("approver"));
  const scratch = mkdtempSync(path.join(tmpdir(), "slipway-matrix-"));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const [workflow] = blocks("docs/rounds.md", "yaml").map((block) => parse(block));
  const given = {
    "vars.SLIPWAY_URL": api.server().url,
    "secrets.SLIPWAY_TOKEN": (await api.token()).secret,
    "inputs.round": api.server().url + round.path,
  };
  const standIns = `curl() { command curl --disable --noproxy '*' "$@"; }
    terraform() { case "$*" in *"show -json"*) cat "$PLAN" ;; esac; }\n`;

  /** Returns the job's outputs. */
  async function runJob(job, change = { changeId: "", cloud: "" }) {
    const cwd = mkdtempSync(path.join(scratch, "job-"));
    const [GITHUB_OUTPUT, GITHUB_PATH] = ["output", "path"].map((name) => path.join(cwd, name));
    const context = { ...given, "matrix.change.changeId": change.changeId };
    const PATH = [path.join(cwd, "bin"), path.dirname(process.execPath), process.env.PATH].join(
      path.delimiter,
    );
    for (const step of job.steps.filter(({ run }) => run)) {
      const own = Object.entries({ ...workflow.env, ...job.env, ...step.env }).map(([name, value]) => [
        name,
        context[value.slice(4, -3)],
      ]);
      const env = {
        PATH,
        GITHUB_OUTPUT,
        GITHUB_PATH,
        RUNNER_TEMP: cwd,
        PLAN: realPlanFile(change.cloud, "update"),
      };
      await promisify(execFile)("bash", ["-ec", standIns + step.run], {
        cwd,
        env: { ...env, ...Object.fromEntries(own) },
      });
    }
    return job.outputs && readFileSync(GITHUB_OUTPUT, "utf8");
  }

  const matrix = JSON.parse(/^changes=(.*)\n$/.exec(await runJob(workflow.jobs.list))[1]);
  expect(Object.keys(matrix[0])).toEqual(Object.keys(JSON.parse(blocks("docs/rounds.md", "json")[0])));
  await Promise.all(matrix.map((change) => runJob(workflow.jobs.apply, change)));
  expect(await round.get()).toMatchObject({ status: "done", upgraded: 2 });
  expect(await runJob(workflow.jobs.list)).toBe("changes=[]\n");
});
