import { beforeEach, describe, expect, it } from "vitest";
import { example, sample, serveApi } from "../support/api";

describe("the preview of a bulk edit", () => {
  const api = serveApi();
  const ids = {};
  const bodyOf = (edit, clusterIds = Object.values(ids)) => ({
    name: "Edit",
    edit,
    waves: [{ name: "All", clusterIds }],
  });
  const preview = (...args) => api.post("/rounds/preview", bodyOf(...args));
  const pool = (name, rest = {}) => ({ name, machineType: "m6i.large", ...rest });
  const eks = (name, ...pools) => ({ ...example("eks-production"), name, pools: [pool("core"), ...pools] });

  beforeEach(async () => {
    const designs = [
      eks("plain", pool("nb-a"), pool("nb-b")),
      // It is large enough for a worker thread.
      eks("large", ...Array.from({ length: 50 }, (_, i) => pool(`nb-${i}`))),
      eks("done", pool("nb-a", { kubelet: { maxPods: 20 } })),
      sample({ name: "google", pools: [{ name: "nb-a", machineType: "n2-standard-4" }] }),
    ];
    for (const design of designs) ids[design.name] = (await api.live(design)).clusterId;
  });

  it("creates nothing, and has the results that the round then gets", async () => {
    const edit = { pools: { name: "nb-*" }, set: { "kubelet.maxPods": 20 } };
    const stored = () => Promise.all(["/rounds", "/changes", "/audit"].map((path) => api.get(path)));
    const before = await stored();
    const { items, total } = await preview(edit);
    expect(await stored()).toEqual(before);
    expect([total, ...items]).toMatchObject([
      4,
      { clusterName: "plain", matched: ["nb-a", "nb-b"], result: { level: "rolling", poolCount: 3 } },
      { clusterName: "large", result: { level: "rolling" }, obstacle: null },
      { matched: ["nb-a"], result: null, obstacle: null },
      { result: null, obstacle: expect.stringContaining("GKE has no field kubelet.maxPods") },
    ]);
    expect((await api.post("/rounds/preview?offset=2", bodyOf(edit))).items).toEqual(items.slice(2));
    const { id } = await api.post("/rounds", bodyOf(edit));
    const [{ upgrades }] = (await api.get(`/rounds/${id}/review`)).waves;
    for (const { clusterId, result } of items)
      expect(upgrades.find((own) => own.clusterId === clusterId).changes[0]?.result ?? null).toEqual(result);
  });

  it("compares a new range with the team's reserved ranges", async () => {
    await api.call("PATCH", "/team", { reservedRanges: [{ range: "10.99.0.0/16", note: "office" }] });
    const { items } = await preview({ set: { "network.vpcRange": "10.99.0.0/16" } }, [ids.plain]);
    expect(items[0].result.findings.map(({ rule }) => rule)).toContain("range-reserved");
  });

  it("pins a template's version, and updates what is linked to it", async () => {
    const values = pool("shared");
    const { id } = await api.post("/templates", { cloud: "eks", kind: "pool", name: "Shared", values });
    const linked = pool("nb-a", { template: { id, name: "Shared", version: 1 } });
    const { clusterId } = await api.live(eks("linked", linked));
    await api.call("PATCH", `/templates/${id}`, {
      version: 1,
      values: { ...values, kubelet: { maxPods: 20 } },
    });
    expect(await preview({ template: id }, [clusterId, ids.google])).toMatchObject({
      edit: { template: id, templateVersion: 2, templateName: "Shared" },
      items: [
        { matched: ["nb-a"], result: { pools: ["nb-a"], level: "rolling" } },
        { matched: [], result: null, obstacle: null },
      ],
    });
    expect((await preview({ template: id, templateVersion: 1 }, [clusterId])).items[0].result).toBeNull();
    await expect(preview({ template: id, templateVersion: 3 })).rejects.toThrow("Shared has no version 3.");
  });

  it.each([
    [{ pools: {}, set: { "kubelet.maxpods": 20 } }, "Did you mean kubelet.maxPods?"],
    [{ pools: { name: "bn-*" }, remove: true }, "No pool of the round's clusters matches"],
    [{ template: "gone" }, "This template does not exist."],
  ])("refuses %j, and so does the round", async (edit, message) => {
    for (const path of ["/rounds/preview", "/rounds"])
      await expect(api.post(path, bodyOf(edit))).rejects.toThrow(message);
  });
});
