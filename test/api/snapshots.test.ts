/** Storing snapshots, and the drift that they show. */
import { expect, it } from "vitest";
import { SNAPSHOTS_KEPT } from "../../lib/api/snapshots";
import { refusal, serveApi } from "../support/api";
import { deployment, nodes, snapshotOf } from "../support/kubernetes";
import { LARGER, push, shop, SHOP_IDENTITY, shopSnapshot } from "../support/snapshots";
import { cluster, pool, submitPlan, upTo } from "../support/team-plans";

const api = serveApi();

const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
const listed = (clusterId) => api.list(`/clusters/${clusterId}/snapshots`);
const describing = (design, more = {}) => ({ cloud: { description: design }, ...more });
const WIDER = { size: { min: 1, max: 9 } };
const events = async (action, clusterId) =>
  (await api.get(`/audit?action=${action}&clusterId=${clusterId}`)).items;

it("finds the cluster by its identity, drops unknown fields, and prices the running nodes", async () => {
  const { clusterId } = await api.live(shop());
  const before = await api.get(`/clusters/${clusterId}`);
  expect(before).toMatchObject({ snapshot: null, readiness: null, drift: null, facts: null });
  const clean = shopSnapshot();
  const sent = { ...clean, env: "hunter2", pods: clean.pods.map((pod) => ({ ...pod, env: "hunter2" })) };
  const { snapshot } = await (await api.token()).post("/snapshots", sent);
  expect(snapshot).toMatchObject({ clusterId, nodes: 3, pods: 3, latest: true, frozen: false });
  expect(await api.get(`/snapshots/${snapshot.id}`)).toEqual(clean);
  expect(await listed(clusterId)).toEqual([snapshot]);
  const after = await api.get(`/clusters/${clusterId}`);
  expect(after).toMatchObject({
    snapshot: { id: snapshot.id, collectedAt: clean.collectedAt },
    facts: { pools: { apps: { nodes: 3 } } },
    readiness: { subject: "Upgrade to 1.36", failed: 0 },
    cost: { expected: before.cost.min },
    baselineRevisionId: before.baselineRevisionId,
    updatedAt: before.updatedAt,
  });
  expect(after.readiness.notChecked).toBeGreaterThan(0);
  expect(await events("snapshot.pushed", clusterId)).toMatchObject([{ actor: "Owner (token pipeline)" }]);
});

it("refuses a snapshot that is of another cluster, malformed, older or from the future", async () => {
  const draft = await api.create(shop());
  const send = (body, path = `/clusters/${draft.clusterId}/snapshots`) => api.send("POST", path, body);
  expect(await send(shopSnapshot())).toMatchObject(refusal(409, "conflict"));
  await api.apply(draft);
  const { snapshot } = await push(api);
  const other = shopSnapshot({ identity: { ...SHOP_IDENTITY, account: "example-other" } });
  const { workloads, pods } = shopSnapshot();
  const cases = [
    [400, "not of the GKE cluster shop", other],
    [404, "has no running GKE cluster shop in example-other", other, "/snapshots"],
    [400, "does not say which cluster", shopSnapshot({ identity: undefined }), "/snapshots"],
    [
      400,
      "its nodes run on EKS",
      snapshotOf([nodes("apps", 1, { cloud: "eks" })], { collectedAt: undefined }),
    ],
    [
      400,
      "cloud.description: These files describe web",
      shopSnapshot(describing({ ...shop(), name: "web" })),
    ],
    [400, "Must be an object, not a list", [shopSnapshot()]],
    [400, "pods[0].spec", shopSnapshot({ pods: [{ ...pods[0], spec: 7 }] })],
    [400, "NUL", shopSnapshot({ workloads: [{ ...workloads[0], name: "a\0" }] })],
    [409, "already has a newer one", shopSnapshot({ collectedAt: inMinutes(-5) })],
    [400, "Correct the clock", shopSnapshot({ collectedAt: inMinutes(60) })],
  ];
  for (const [status, text, body, path] of cases)
    expect(await send(body, path)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(text) } },
    });
  expect(await listed(draft.clusterId)).toEqual([snapshot]);
  // A clock that is a little ahead must not keep the next snapshot out.
  await push(api, { collectedAt: inMinutes(5) });
  await push(api);
});

it("keeps a bounded number besides the frozen ones, and deletes them with the cluster", async () => {
  const first = await api.live(shop());
  const { snapshot: frozen } = await push(api);
  await api.submit(await api.draft(first, { design: shop(LARGER) }));
  await push(api);
  const closed = await api.submit(await api.draft(first, { design: shop(LARGER) }));
  await api.ok(api.act(closed, "close"));
  const ids = [];
  for (let i = 0; i < SNAPSHOTS_KEPT + 2; i++) ids.unshift((await push(api)).snapshot.id);
  expect((await listed(first.clusterId)).map(({ id }) => id)).toEqual([
    ...ids.slice(0, SNAPSHOTS_KEPT),
    frozen.id,
  ]);
  expect(await api.get(`/submissions/${closed.submissionId}`)).toMatchObject({
    snapshotId: null,
    review: { live: { snapshot: { pods: 3 } } },
  });
  expect(await events("snapshot.pushed", first.clusterId)).toHaveLength(1);
  expect(await api.send("DELETE", `/snapshots/${frozen.id}`)).toMatchObject(refusal(409, "conflict"));
  await api.call("DELETE", `/snapshots/${ids[0]}`);
  expect((await api.get(`/clusters/${first.clusterId}`)).snapshot.id).toBe(ids[1]);
  await api.call("DELETE", `/clusters/${first.clusterId}`);
  expect((await api.raw(`/snapshots/${frozen.id}`)).status).toBe(404);
});

it("forgets what the only snapshot showed once it is deleted", async () => {
  const draft = await api.draft(await api.live(shop()), { design: shop(LARGER) });
  const { cost } = await api.get(`/clusters/${draft.clusterId}`);
  const { snapshot } = await push(api, describing(shop(WIDER), { blocked: true }));
  await api.call("DELETE", `/snapshots/${snapshot.id}`);
  expect(await api.get(`/clusters/${draft.clusterId}`)).toMatchObject({
    snapshot: null,
    readiness: null,
    drift: null,
    facts: null,
    cost,
  });
  expect(await api.get(`/changes/${draft.id}`)).toMatchObject({ errorCount: 0, headline: draft.headline });
});

it("accepts a described snapshot of a cluster whose plan has no project, and leaves its drift unchecked", async () => {
  const unknown = { project: undefined };
  await submitPlan(api, [cluster("shop", unknown), pool("apps", unknown, { ...unknown, ...upTo(5) })]);
  expect((await push(api, describing(shop(WIDER)))).cluster).toMatchObject({
    snapshot: { nodes: 3 },
    drift: null,
  });
});

it("checks a draft against a snapshot that is large enough for a worker thread", async () => {
  const draft = await api.draft(await api.live(shop()), { design: shop(LARGER) });
  const on = Array.from({ length: 1200 }, (_, i) => `apps-${(i % 15) + 1}`);
  const objects = [nodes("apps", 15), deployment("shop/web", { on, cpu: "10m", memory: "10Mi" })];
  await api.post(`/clusters/${draft.clusterId}/snapshots`, snapshotOf(objects, { collectedAt: undefined }));
  await api.submit(draft);
  expect((await api.get(`/changes/${draft.id}/readiness`)).frozen.snapshot).toMatchObject({ pods: 1200 });
});

it("names the version after the running one, if the cloud has upgraded the control plane", async () => {
  const { clusterId } = await api.live(shop());
  const { cluster } = await push(api, { serverVersion: "v1.36.1-gke.1" });
  expect(cluster.readiness.subject).toBe("Upgrade to 1.37");
  expect((await api.get(`/clusters/${clusterId}/readiness`)).target).toBe("1.37");
});

it("flags drift when it appears or changes, and lets it be accepted", async () => {
  const { clusterId } = await api.live(shop());
  const { baselineRevisionId: revisionId } = await api.get(`/clusters/${clusterId}`);
  expect((await push(api, describing(shop()))).cluster.drift.count).toBe(0);
  expect((await push(api)).cluster.drift).toBeNull();
  for (const options of [describing(shop(WIDER)), describing(shop(WIDER)), {}])
    expect((await push(api, options)).cluster).toMatchObject({
      drift: { count: 1 },
      baselineRevisionId: revisionId,
    });
  expect(await events("cluster.drifted", clusterId)).toHaveLength(1);
  await push(api, describing(shop({ ...WIDER, autoRepair: false })));
  expect(await events("cluster.drifted", clusterId)).toHaveLength(2);

  const { design, differences } = await api.get(`/clusters/${clusterId}/drift`);
  const choices = Object.fromEntries(differences.map(({ key }) => [key, "accept"]));
  expect(
    (await api.post(`/clusters/${clusterId}/drift`, { design, revisionId, choices })).cluster.drift,
  ).toMatchObject({ count: 0 });
});

it.each([
  ["before the apply", shop()],
  ["after the apply, but before it was recorded", shop(WIDER)],
])("reports no drift from a snapshot that was collected %s", async (_, description) => {
  const first = await api.live(shop());
  const collectedAt = new Date().toISOString();
  await api.apply(await api.draft(first, { design: shop(WIDER) }));
  expect((await push(api, describing(description, { collectedAt }))).cluster.drift.count).toBe(0);
  expect(await api.get(`/clusters/${first.clusterId}/drift`)).toMatchObject({
    differences: [],
    design: null,
  });
});
