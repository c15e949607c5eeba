/** What a cluster of the team's own Terraform refuses. */
import { expect, it } from "vitest";
import { refusal, sample, serveApi } from "../support/api";
import { cluster, pool, sentClusters, submitPlan, upTo } from "../support/team-plans";

const api = serveApi();

const plan = [cluster(), pool("web", {}, upTo(5))];
const designedShop = () =>
  sample({ name: "shop", cluster: { ...sample().cluster, project: "example-shop", region: "europe-west4" } });

it("refuses everything that needs a design of Slipway's, and can be removed", async () => {
  const [{ change }] = await submitPlan(api, plan);
  const { id, clusterId, version, baseline, submissionId } = await api.get(`/changes/${change.id}`);
  const { revisionId } = baseline;
  const design = designedShop();
  const requests = [
    ["PATCH", `/changes/${id}`, { version, design }],
    ["GET", `/changes/${id}/bundle`],
    ["GET", `/changes/${id}/bundle?approved=true`],
    ["GET", `/changes/${id}/design`],
    ["GET", `/revisions/${revisionId}/design`],
    ["POST", `/changes/${id}/rebase`, { version }],
    ["PUT", `/submissions/${submissionId}/real-plan`, { terraform: "1.15.5", resources: [] }],
    ...[{}, { design }, { retire: true }, { revisionId }].map((body) => [
      "POST",
      `/clusters/${clusterId}/changes`,
      body,
    ]),
    ["POST", `/clusters/${clusterId}/drift`, { design, revisionId, choices: {} }],
    ["PUT", `/clusters/${clusterId}/running`, { version: "1.36" }],
    ["POST", `/clusters/${clusterId}/upgrades`, { target: "1.36" }],
    ["POST", "/rounds", { name: "r", target: "1.36", waves: [{ name: "w", clusterIds: [clusterId] }] }],
  ];
  for (const [method, path, body] of requests)
    expect((await api.send(method, path, body)).body.error?.message, path).toContain(
      "shop is managed in your own Terraform",
    );
  expect(await api.send("POST", "/clusters", { design })).toMatchObject(refusal(409, "conflict"));
  const copy = { ...(await api.get(`/clusters/${clusterId}`)).baseline.design, name: "copy" };
  expect(await api.send("POST", "/clusters", { design: copy })).toMatchObject(
    refusal(400, "invalid", ["design.adopted.plan"]),
  );
  expect((await api.get("/clusters?designed=true")).items).toEqual([]);

  const titled = await api.ok(api.save(change, { title: "More web nodes" }));
  expect(titled).toMatchObject({ title: "More web nodes", status: "approved", submissionId });
  const closed = await api.ok(api.act(titled, "close"));
  expect(await api.act(closed, "reopen")).toMatchObject(refusal(409, "conflict"));
  for (const part of ["plan", "plan?format=text", "diff", "exports", "unconfirmed", "approval"])
    expect((await api.raw(`/changes/${id}/${part}`)).status, part).toBe(200);

  await api.call("DELETE", `/clusters/${clusterId}`);
  expect(await api.list("/changes")).toEqual([]);
});

it("refuses the whole of a plan that changes a cluster which Slipway designs", async () => {
  await api.create(designedShop());
  const blog = [cluster("blog"), pool("web", {}, upTo(5), "blog")];
  await expect(submitPlan(api, [...blog, ...plan])).rejects.toThrow(
    "shop in example-shop / europe-west4, which is managed by a Slipway design",
  );
  expect(await api.list("/clusters")).toHaveLength(1);
  expect(await submitPlan(api, [...blog, cluster(), pool("web")])).toHaveLength(1);
});

it.each([
  "javascript:alert(1)",
  "ftp://example.com/7",
  "https://me:secret@example.com/7",
  "/pull/7",
  "https://a b",
])("refuses the link %s", async (link) => {
  const clusters = await sentClusters(plan);
  expect(await api.send("POST", "/plans", { clusters, link })).toMatchObject(
    refusal(400, "invalid", ["link"]),
  );
});

it("accepts no finding from a client, no name that is not text, and no unknown value from before the apply", async () => {
  const [sent] = await sentClusters(plan);
  const changes = sent.plan.changes.map((change) => ({
    ...change,
    before: { ...change.before, id: { $: "unknown" } },
  }));
  const addresses = sent.plan.changes.map((change) => ({ ...change, address: `${change.address}\0` }));
  for (const edit of [
    { findings: [] },
    { changes },
    { changes: addresses },
    { identity: { before: { name: "a\0" } } },
  ])
    expect(
      await api.send("POST", "/plans", { clusters: [{ ...sent, plan: { ...sent.plan, ...edit } }] }),
    ).toMatchObject(refusal(400, "invalid"));
  expect(await api.list("/clusters")).toEqual([]);
});

it("hides a change from another team's verification", async () => {
  const [{ change }] = await submitPlan(api, plan);
  const { id } = await api.post("/teams", { name: "Others" });
  const body = JSON.stringify({ clusters: await sentClusters(plan), changeId: change.id });
  expect(
    await api.raw("/plans/verify", { method: "POST", headers: { "Slipway-Team": id }, body }),
  ).toMatchObject(refusal(404, "not_found"));
});
