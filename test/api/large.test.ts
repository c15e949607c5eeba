/** Designs that are large enough to be planned on a worker thread. */
import { expect, it } from "vitest";
import { refusal, sample, serveApi, withPool } from "../support/api";

const api = serveApi();

const large = () => {
  const design = sample();
  const pools = Array.from({ length: 120 }, (_, i) => ({
    ...design.pools[0],
    name: `p${i}`,
    labels: { note: "x".repeat(60) },
  }));
  return { ...design, pools };
};

it("takes a large cluster from its first draft through a rebase to an upgrade round", async () => {
  const first = await api.live(large());
  expect(JSON.stringify(first.design).length).toBeGreaterThan(30_000);
  const [mine, theirs] = [
    await api.draft(first, { design: withPool(first.design, "mine") }),
    await api.draft(first, { design: withPool(first.design, "theirs") }),
  ];
  await api.apply(theirs);
  expect(await api.act(mine, "submit")).toMatchObject(refusal(409, "stale"));
  const submitted = await api.submit(await api.ok(api.act(mine, "rebase")));
  expect(submitted.counts).toEqual({ add: 1, change: 0, destroy: 0 });
  const { files } = await api.get(`/submissions/${submitted.submissionId}`);
  expect(Object.values(files).join()).toContain('"mine"');
  const bundle = await api.raw(`/changes/${submitted.id}/bundle`);
  expect(Number(bundle.headers.get("content-length"))).toBe(bundle.bytes.length);
  expect((await api.get(`/changes/${submitted.id}/diff`)).previous.id).toBe(theirs.id);
  await api.apply(submitted);

  const target = `1.${Number(first.design.cluster.version.split(".")[1]) + 1}`;
  const waves = [{ name: "All", soakHours: 0, clusterIds: [first.clusterId] }];
  const round = await api.post("/rounds", { name: "Spring", target, waves });
  expect(round.waves[0].upgrades).toMatchObject([
    { planned: true, obstacle: null, next: expect.any(String) },
  ]);
});

it("lets exactly one of several saves of one version through", async () => {
  const draft = await api.create(large());
  const names = ["a", "b", "c"];
  const answers = await Promise.all(
    names.map((name) => api.save(draft, { design: withPool(draft.design, name) })),
  );
  const statuses = answers.map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 409, 409]);
  expect((await api.get(`/changes/${draft.id}`)).design.pools.at(-1).name).toBe(names[statuses.indexOf(200)]);
  expect(await api.save(draft, { design: { ...draft.design, name: 1 } })).toMatchObject(
    refusal(400, "invalid", ["design.name"]),
  );
});
