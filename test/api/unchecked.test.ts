/** Release 0.1.0 stored what is now refused or recorded differently. Its backup has one cluster for each case. */
import { expect, it } from "vitest";
import { refusal, serveBackup } from "../support/api";
import { roundBody } from "../support/rounds";

const api = serveBackup("test/fixtures/unchecked-0.1.0.backup.gz");

const clusters = async (name) => (await api.get(`/clusters?q=${name}`)).items;
const changesOf = async (name) => (await api.get(`/clusters/${(await clusters(name))[0].id}/changes`)).items;

it.each([
  ["twin", "duplicate-cluster"],
  ["web", "shared-state"],
])("opens both records named %s, with the error %s", async (name, rule) => {
  const records = await clusters(name);
  expect(records).toHaveLength(2);
  for (const { id } of records) {
    const { findings } = await api.get(`/changes/${(await api.draft({ clusterId: id })).id}/plan`);
    expect(findings[0]).toMatchObject({ rule, severity: "error" });
  }
  const live = records.find(({ status }) => status === "live");
  const edit = roundBody({ set: { description: "Shop" } }, [{ clusterId: live.id }]);
  expect((await api.post("/rounds/preview", edit)).items[0].result.findings).toMatchObject([{ rule }]);
});

it("keeps a cluster's state where it is", async () => {
  const change = await api.draft((await changesOf("alone"))[0]);
  expect((await api.bundle(change))["versions.tf"]).toContain('"gke/alone"');
  expect(change.headline.tone).toBe("none");
});

it("no longer calls a cluster live that a partial apply never created", async () => {
  expect(await clusters("missing")).toMatchObject([{ status: "new", version: "" }]);
  const { id } = (await changesOf("missing")).at(-1);
  const { partial, outcomes } = await api.get(`/changes/${id}`);
  expect([partial, Object.values(outcomes)]).toEqual([true, ["done"]]);
});

it("knows that a change was edited after its export", async () => {
  const [change] = await changesOf("exported");
  await api.ok(
    api.send("PUT", `/clusters/${change.clusterId}/policy`, { approvals: 0, destructiveApprovals: 0 }),
  );
  expect(await api.act(change, "apply")).toMatchObject(refusal(409, "conflict", ["digest", "digest"]));
});

it("has a change submitted again whose review did not list the accepted drift", async () => {
  const [change] = await changesOf("drifted");
  expect(change.status).toBe("draft");
  expect((await api.submit(change)).headline.text).toContain("Destroys node pool nb-small");
});
