import { expect, it } from "vitest";
import { client, example, refusal, sample, serveApi } from "../support/api";
import { editRound, hub, roundBody } from "../support/rounds";

const api = serveApi();

const POOL = { name: "notebooks", machineType: "n2-standard-8", size: { max: 10 } };
const body = (fields = {}) => ({ cloud: "gke", kind: "pool", name: "Notebooks", values: POOL, ...fields });
const create = (fields?) => api.post("/templates", body(fields));
const edit = ({ id, version, values }, changes, more = {}) =>
  api.send("PATCH", `/templates/${id}`, { version, values: { ...values, ...changes }, ...more });
const linked = (name, { id, version, values }, overrides = {}) =>
  sample({
    name,
    pools: [...sample().pools, { ...values, ...overrides, template: { id, name: "Notebooks", version } }],
  });

it("keeps a history, and makes a version only of new values", async () => {
  const first = await create({ values: { ...POOL, serviceAccount: "a@b.iam.gserviceaccount.com" } });
  expect(first).toMatchObject({ version: 1, clusters: 0, leftOut: ["Service account"], values: POOL });
  expect((await edit(first, {}, { name: "Jupyter" })).body).toMatchObject({ name: "Jupyter", version: 1 });
  expect((await edit(first, { spot: true }, { note: "Cheaper" })).body.version).toBe(2);
  expect(await api.list(`/templates/${first.id}/versions`)).toMatchObject([
    { version: 2, note: "Cheaper", author: "Owner", values: { spot: true } },
    { version: 1, values: { spot: false } },
  ]);
  expect((await api.get(`/templates/${first.id}/versions?version=1`)).items).toMatchObject([{ version: 1 }]);
  expect((await api.get("/templates?cloud=gke&kind=pool")).items).toMatchObject([{ version: 2 }]);
  expect((await api.get("/templates?kind=cluster")).items).toEqual([]);
  expect(
    (await api.get("/audit?action=template.changed&limit=2")).items.map(({ summary }) => summary),
  ).toEqual(["Saved version 2 of the template Jupyter.", "Renamed the template Notebooks to Jupyter."]);
});

it("refuses bad input, with its place", async () => {
  const first = await create();
  const post = (fields) => api.send("POST", "/templates", body(fields));
  expect(await post({ name: " notebooks " })).toMatchObject(refusal(409, "conflict", ["name"]));
  expect(await post({ values: { ...POOL, size: { max: 0 } } })).toMatchObject(
    refusal(400, "invalid", ["values.size.max"]),
  );
  expect(await post({ values: null })).toMatchObject(refusal(400, "invalid", ["values"]));
  expect(await post({ kind: "karpenterPool" })).toMatchObject(refusal(400, "invalid", ["kind"]));
  expect(await edit({ ...first, version: 7 }, {})).toMatchObject(refusal(400, "invalid", ["version"]));
});

it("merges two people's edits, and asks where they clash", async () => {
  const first = await create();
  await Promise.all([
    api.ok(edit(first, { spot: true, name: "nb" })),
    api.ok(edit(first, { diskSizeGb: 200 })),
  ]);
  const clash = await edit(first, { diskSizeGb: 300 });
  const { conflicts, revisionId } = clash.body.error;
  expect([clash.status, conflicts]).toEqual([
    409,
    [{ key: "pools.nb.diskSizeGb", base: 100, mine: 300, theirs: 200 }],
  ]);
  const choices = { [conflicts[0].key]: "mine" };
  expect((await edit(first, { diskSizeGb: 300 }, { choices, revisionId: "tpv_old" })).status).toBe(409);
  expect((await edit(first, { diskSizeGb: 300 }, { choices, revisionId })).body).toMatchObject({
    version: 4,
    values: { name: "nb", spot: true, diskSizeGb: 300 },
  });
});

it("shows who is behind and who overrides what, until a round updates them", async () => {
  const first = await create();
  const live = [await api.live(linked("a", first)), await api.live(linked("b", first, { diskSizeGb: 50 }))];
  await api.create(linked("c", first));
  expect((await edit(first, { diskSizeGb: 200 })).body).toMatchObject({ clusters: 3, behind: 2 });
  const usage = `/templates/${first.id}/usage`;
  const override = { path: "pools.notebooks.diskSizeGb", label: "Disk size", value: "50 GB" };
  expect(await api.list(usage)).toMatchObject([
    { name: "a", behind: true, links: [{ pool: "notebooks", version: 1, overrides: [] }] },
    { name: "b", behind: true, links: [{ overrides: [{ ...override, templateValue: "100 GB" }] }] },
    { name: "c", status: "new", behind: false },
  ]);

  const clusterIds = (await api.get(`${usage}?behind=true`)).items.map(({ id }) => id);
  await api.post("/rounds", {
    name: "r",
    edit: { template: first.id },
    waves: [{ name: "all", clusterIds }],
  });
  // The second cluster's plan is empty, and it must still stop being behind.
  for (const { clusterId } of live)
    await api.apply(
      (await api.list(`/clusters/${clusterId}/changes`)).find(({ status }) => status === "draft"),
    );
  expect(await api.get(`/templates/${first.id}`)).toMatchObject({ clusters: 3, behind: 0 });
  expect((await api.list(usage)).map(({ links }) => links[0])).toMatchObject([
    { version: 2, overrides: [] },
    { version: 2, overrides: [{ ...override, templateValue: "200 GB" }] },
    { version: 1 },
  ]);
});

it("links existing pools and clusters in a round, and changes none of their values", async () => {
  const first = await create();
  const [plain, behind] = [await api.live(hub("plain")), await api.live(linked("behind", first))];
  await api.ok(edit(first, { diskSizeGb: 200 }));
  const pools = { name: "nb-small,notebooks" };
  const round = await editRound(api, { template: first.id, link: true, pools }, [plain, behind]);
  for (const cluster of [plain, behind]) {
    const change = await round.change(cluster);
    expect(change.counts).toEqual({ add: 0, change: 0, destroy: 0 });
    await api.apply(change);
  }
  const machine = expect.objectContaining({ label: "Machine type", templateValue: "n2-standard-8" });
  const small = { pool: "nb-small", version: 2, overrides: expect.arrayContaining([machine]) };
  // A pool that was behind stays behind, so its old disk size is still inherited.
  expect(await api.list(`/templates/${first.id}/usage`)).toMatchObject([
    { name: "behind", behind: true, links: [small, { pool: "notebooks", version: 1, overrides: [] }] },
    { name: "plain", behind: false, links: [small] },
  ]);

  const whole = await create({ name: "Hub", kind: "cluster", values: hub("hub") });
  const before = (await api.get(`/clusters/${plain.clusterId}`)).baseline.design;
  const { design } = await (await editRound(api, { template: whole.id, link: true }, [plain])).change(plain);
  expect(design).toEqual({ ...before, template: { id: whole.id, name: "Hub", version: 1 } });
});

it("adds a linked pool in a round, until the template is deleted", async () => {
  const [{ id }, dev] = [await create(), await api.live(hub("dev"))];
  const round = await editRound(api, { template: id, add: { name: "lab" }, set: { spot: true } }, [dev]);
  expect((await round.change(dev)).design.pools.at(-1)).toMatchObject({
    ...POOL,
    name: "lab",
    spot: true,
    template: { id, name: "Notebooks", version: 1 },
  });
  await api.call("DELETE", `/templates/${id}`);
  await api.apply(await api.draft(dev));
  expect((await round.part(dev)).obstacle).toBe("The template Notebooks has been deleted.");
});

it("refuses a round that the template does not suit", async () => {
  const [{ id: template }, dev] = [await create(), await api.live(hub("dev"))];
  const eks = await api.live(example("eks-production"));
  for (const [own, clusters, message] of [
    [{}, [dev], "Nothing in the round's clusters is linked to Notebooks"],
    [{ link: true }, [dev], "Notebooks is a template for node pools."],
    [{ link: true, pools: {} }, [dev, eks], "another cloud than EKS"],
    [{ add: { name: "lab", preset: "spot" } }, [dev], "Unknown field"],
  ])
    await expect(api.post("/rounds", roundBody({ template, ...own }, clusters))).rejects.toThrow(message);
});

it("accepts a link that leads nowhere, and shows nothing across teams", async () => {
  const first = await create();
  const { id } = await api.post("/teams", { name: "Others" });
  const others = client(() => api.server().url, { "Slipway-Team": id, cookie: api.cookie() });
  const { clusterId } = await others.live(linked("theirs", first));
  await api.live(linked("ahead", { ...first, version: 9 }));
  await api.live(linked("unknown", { ...first, id: "tpl_none" }));
  expect(await api.list(`/templates/${first.id}/usage`)).toMatchObject([
    { name: "ahead", behind: false, links: [{ version: 9, overrides: null }] },
  ]);
  expect(await others.list("/templates")).toEqual([]);
  const round = {
    name: "r",
    edit: { template: first.id },
    waves: [{ name: "all", clusterIds: [clusterId] }],
  };
  expect(await others.send("POST", "/rounds", round)).toMatchObject(
    refusal(400, "invalid", ["edit.template"]),
  );
});

it("lets only an admin delete a template that is in use, and changes no cluster", async () => {
  const [first, unused, editor] = [
    await create(),
    await create({ name: "Unused" }),
    await api.token("editor"),
  ];
  const change = await api.live(linked("a", first));
  await editor.call("DELETE", `/templates/${unused.id}`);
  expect(await editor.send("DELETE", `/templates/${first.id}`)).toMatchObject(refusal(403, "forbidden"));
  await api.call("DELETE", `/templates/${first.id}`);
  expect(await api.send("GET", `/templates/${first.id}`)).toMatchObject(refusal(404, "not_found"));
  expect((await api.draft(change)).design).toEqual(change.design);
});
