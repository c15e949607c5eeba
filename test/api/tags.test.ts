import { expect, it } from "vitest";
import { client, refusal, sample, serveApi } from "../support/api";

const api = serveApi();

async function create(...names) {
  const ids = [];
  for (const name of names) ids.push((await api.create(sample({ name }))).clusterId);
  return ids;
}
const tag = (clusterIds, tags, who = api) => who.send("PATCH", "/tags", { clusterIds, tags });
const tagsOf = async (id) => (await api.get(`/clusters/${id}`)).tags;

it("sets and removes only the given tags, in lower case, and audits each cluster that changes", async () => {
  const [a, b] = await create("a", "b");
  await tag([a], { " Environment ": "Prod", constructor: "équipe", old: "x" });
  const edits = { environment: "staging", old: null };
  expect((await tag([a, b], edits)).body).toEqual({ changed: 2 });
  expect((await tag([a, b], edits)).body).toEqual({ changed: 0 });
  expect(await tagsOf(a)).toEqual({ constructor: "équipe", environment: "staging" });
  expect((await api.get("/tags")).items).toEqual([
    { key: "constructor", value: "équipe", clusters: 1 },
    { key: "environment", value: "staging", clusters: 2 },
  ]);
  const { items } = await api.get(`/audit?action=cluster.tagged&clusterId=${a}`);
  expect(items.map(({ summary }) => summary)).toEqual([
    "Changed the tag environment from prod to staging and removed the tag old=x.",
    "Added the tag environment=prod, added the tag constructor=équipe and added the tag old=x.",
  ]);
});

it("filters by every key, with any of its values, also in a search", async () => {
  const [a, b, c] = await create("hub-a", "hub-b", "shop", "untagged");
  await tag([a], { env: "dev", team: "data" });
  await tag([b], { env: "prod", team: "data" });
  await tag([c], { env: "dev", team: "web" });
  const found = {
    "tag=env=DEV": ["hub-a", "shop"],
    "tag=env=dev,team=data": ["hub-a"],
    "tag=env=dev,env=prod,team=data": ["hub-a", "hub-b"],
    "tag=env=dev&q=hub": ["hub-a"],
    "tag=env=de": [],
  };
  for (const [query, names] of Object.entries(found))
    expect((await api.get(`/clusters?${query}`)).items.map(({ name }) => name)).toEqual(names);
  expect((await api.send("GET", "/clusters?tag=env")).body.error.message).toContain("A tag needs a value");
});

it("refuses a bad request as a whole", async () => {
  const [a, b] = await create("a", "b");
  await tag([b], Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`k${i}`, "v"])));
  expect(await tag([a, b], { more: "x" })).toMatchObject(refusal(409, "conflict"));
  const bad = [
    [[a, "clu_0"], { env: "dev" }, "clusterIds[1]"],
    [[a], { env: "a,b" }, "tags.env"],
    [[a], { "a=b": "c" }, 'tags["a=b"]'],
    [[a], { env: "a", ENV: "b" }, "tags"],
  ];
  for (const [ids, tags, path] of bad)
    expect((await tag(ids, tags)).body.error).toMatchObject({ code: "invalid", fields: [{ path }] });
  expect(await tagsOf(a)).toEqual({});
});

it("keeps tags and baselines within their team", async () => {
  const [draft] = await create("draft");
  const { clusterId, design } = await api.live(sample());
  await tag([clusterId], { env: "dev" });
  const path = `/baselines?clusters=${draft},${clusterId}`;
  expect((await api.get(path)).items).toEqual([{ clusterId, design }]);

  const { id } = await api.post("/teams", { name: "Others" });
  const there = client(() => api.server().url, { "Slipway-Team": id, cookie: api.cookie() });
  expect((await tag([clusterId], { env: "prod" }, there)).body.error.code).toBe("invalid");
  expect([await there.get(path), await there.get("/tags")]).toEqual([{ items: [] }, { items: [] }]);
  expect(await tagsOf(clusterId)).toEqual({ env: "dev" });
});
