import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { example, refusal, sample, serveApi, serveBackup } from "../support/api";

const small = (name: string) => sample({ name, pools: sample().pools.slice(0, 2) });
const aks = (upgradeChannel: string) => {
  const design = example("aks-overlay");
  return { ...design, cluster: { ...design.cluster, upgradeChannel } };
};
const upgradesOf = (round) => round.waves.flatMap(({ upgrades }) => upgrades);

async function finish(api, { id }) {
  for (const step of (await api.get(`/upgrades/${id}`)).steps)
    await api.apply(await api.get(`/changes/${step.id}`));
}

describe("a new round", () => {
  const api = serveApi();

  /** The body of a round, with one wave for each list of designs. */
  async function bodyOf(...designs) {
    const waves = [];
    for (const [i, own] of designs.entries()) {
      const clusterIds = [];
      for (const design of own) clusterIds.push((await api.live(design)).clusterId);
      waves.push({ name: `w${i}`, clusterIds });
    }
    return { name: "Spring", target: "1.36", waves };
  }

  it("has a preview that creates nothing, and shows the steps that the round then gets", async () => {
    const current = example("eks-production");
    current.cluster.version = "1.36";
    const body = await bodyOf([small("due"), aks("stable")], [current]);
    const stored = () => Promise.all(["/rounds", "/changes", "/audit"].map((path) => api.get(path)));
    const before = await stored();
    const { items, total } = await api.post("/rounds/preview", body);
    expect(await stored()).toEqual(before);
    expect([total, ...items]).toMatchObject([
      3,
      { clusterName: "due", obstacle: null, steps: [{ title: "Upgrade the control plane to 1.36" }, {}] },
      { steps: [], obstacle: expect.stringContaining("stable") },
      { steps: [], obstacle: null },
    ]);
    expect((await api.post("/rounds/preview?offset=2", body)).items).toEqual(items.slice(2));
    const { id } = upgradesOf(await api.post("/rounds", body)).find(
      ({ clusterName }) => clusterName === "due",
    );
    expect((await api.get(`/upgrades/${id}`)).steps).toMatchObject(
      items[0].steps.map(({ title, headline, counts }) => ({ title, headline, counts })),
    );
  });

  it("previews a cluster whose design is large enough for a worker thread", async () => {
    const [pool] = sample().pools;
    const pools = Array.from({ length: 60 }, (_, i) => ({
      ...pool,
      name: `p${i}`,
      size: { min: 0, max: 1 },
    }));
    const { items } = await api.post("/rounds/preview", await bodyOf([sample({ pools })]));
    expect(items[0].steps.at(-1).title).toBe("Upgrade 60 node pools to 1.36");
  });

  it("is refused, like its preview, for a target that no cloud offers", async () => {
    const body = await bodyOf([small("typo"), example("eks-production")]);
    for (const path of ["/rounds", "/rounds/preview"])
      for (const target of ["1.63", "1.3", "1.36.999"])
        expect(await api.send("POST", path, { ...body, target })).toMatchObject(
          refusal(400, "invalid", ["target"]),
        );
  });

  it("holds back an ordinary change that upgrades a cluster ahead of its wave", async () => {
    const body = await bodyOf([small("dev")], [small("prod")]);
    const round = await api.post("/rounds", body);
    async function approvalWith(cluster) {
      const design = small("prod");
      const edited = { ...design, cluster: { ...design.cluster, ...cluster } };
      const [clusterId] = body.waves[1].clusterIds;
      const { id } = await api.submit(await api.draft({ clusterId }, { design: edited }));
      return { id, ...(await api.get(`/changes/${id}/approval`)) };
    }
    expect((await approvalWith({ labels: { team: "shop" } })).obstacle).toBeNull();
    const { id, obstacle } = await approvalWith({ version: "1.36" });
    expect(obstacle).toMatch(/upgrades prod to 1.36.*“w1”.*not open/);
    const change = await api.get(`/changes/${id}`);
    await expect(api.apply(change)).rejects.toThrow("not open");
    await api.post(`/waves/${round.waves[1].id}/open`, { reason: "Urgent" });
    expect((await api.apply(change)).status).toBe("applied");
  });

  it("is one item of work, without the steps of a wave that is not open", async () => {
    const body = await bodyOf([small("dev-1"), small("dev-2")], [small("prod")]);
    const alone = await api.live(small("alone"));
    const approver = await api.invite("approver");
    const round = await api.post("/rounds", body);
    expect(round.started).toBe(false);
    const upgrade = await api.post(`/clusters/${alone.clusterId}/upgrades`, { target: "1.36" });
    for (const { id } of [...upgradesOf(round), upgrade]) await api.post(`/upgrades/${id}/submit`);
    const change = await api.submit(await api.draft(alone));
    const waiting = async () => (await approver.get("/work?waiting=true")).items;
    expect(await waiting()).toMatchObject([
      { kind: "change", id: change.id, clusterName: "alone" },
      { kind: "upgrade", id: upgrade.id, title: "Upgrade alone to 1.36", steps: { inReview: 2 } },
      { kind: "round", id: round.id, title: "Spring", clusters: 2, steps: { inReview: 4 } },
    ]);
    expect((await approver.get("/changes?waiting=true")).items).toHaveLength(7);
    expect((await api.get("/work?waiting=true")).items).toEqual([]);
    const { nextCursor } = await api.get("/work?limit=2");
    expect((await api.get(`/work?cursor=${nextCursor}`)).items).toMatchObject([
      { id: round.id, clusters: 3 },
    ]);
    expect((await api.post(`/waves/${round.waves[1].id}/open`, { reason: "Urgent" })).started).toBe(true);
    expect((await waiting()).at(-1)).toMatchObject({ clusters: 3, steps: { inReview: 6 } });
  });

  it("is submitted and approved as a whole, and has one step of each cluster ready at a time", async () => {
    const { id } = await api.post("/rounds", await bodyOf([small("dev")], [small("prod")]));
    const approver = await api.invite("approver");
    expect(await api.post(`/rounds/${id}/submit`)).toEqual({ submitted: 4, stopped: [], nextCursor: null });
    const steps = upgradesOf(await api.get(`/rounds/${id}/review`)).flatMap(({ changes }) => changes);
    const submissions = steps.map(({ approval: { submissionId } }) => ({ submissionId }));
    expect(await approver.post(`/rounds/${id}/verdict`, { approves: true, submissions })).toEqual({
      reviewed: 4,
      skipped: [],
    });
    for (const step of steps) {
      expect((await api.get(`/rounds/${id}/ready`)).items).toMatchObject([{ changeId: step.id }]);
      await api.apply(await api.get(`/changes/${step.id}`));
    }
    expect(await api.get(`/rounds/${id}`)).toMatchObject({ status: "done" });
  });

  it("can be canceled once, which abandons what is unfinished and keeps what was applied", async () => {
    const body = await bodyOf([small("done"), aks("patch")], [small("later")]);
    const round = await api.post("/rounds", body);
    const [done, halfway, later] = ["done", aks("patch").name, "later"].map((name) =>
      upgradesOf(round).find(({ clusterName }) => clusterName === name),
    );
    await finish(api, done);
    await api.apply((await api.get(`/upgrades/${halfway.id}`)).steps[0]);
    await api.post(`/upgrades/${later.id}/pause`);
    const path = `/rounds/${round.id}/cancel`;
    expect(await api.post(path)).toMatchObject({
      status: "canceled",
      canceledBy: "Owner",
      upgraded: 1,
      finished: 3,
    });
    expect((await api.get("/changes?status=open")).items).toMatchObject([
      { title: "Turn the patch channel on again" },
    ]);
    expect((await api.get("/audit?action=round.changed")).items[0]).toMatchObject({
      actor: "Owner",
      summary: "Canceled the round “Spring”, and abandoned 2 unfinished upgrades.",
    });
    expect(await api.send("POST", path)).toMatchObject(refusal(409, "conflict"));
    await api.post("/rounds", { ...body, waves: body.waves.slice(1) });
  });
});

describe("a round that release 0.1.0 stored", () => {
  const { owner } = JSON.parse(readFileSync("test/releases/0.1.0/access.json", "utf8"));
  const api = serveBackup("test/releases/0.1.0/backup.gz", owner);

  it("is listed as work, and can be finished", async () => {
    const [{ id }] = (await api.get("/rounds")).items;
    expect((await api.get("/work")).items).toContainEqual(expect.objectContaining({ id, clusters: 3 }));
    const approver = await api.invite("approver");
    const { kind, edit, waves } = await api.get(`/rounds/${id}/review`);
    expect([kind, edit]).toEqual(["upgrade", null]);
    for (const { result, headline } of upgradesOf({ waves }).flatMap(({ changes }) => changes))
      expect(result.headline.tone, headline.text).not.toBe("none");
    for (const wave of (await api.get(`/rounds/${id}`)).waves) {
      if (wave.obstacle) await api.post(`/waves/${wave.id}/open`, { reason: "No need to soak" });
      for (const upgrade of wave.upgrades) {
        for (const step of (await api.post(`/upgrades/${upgrade.id}/submit`)).steps)
          await approver.approve(step);
        await finish(api, upgrade);
      }
    }
    expect(await api.get(`/rounds/${id}`)).toMatchObject({ status: "done", upgraded: 3 });
  });
});
