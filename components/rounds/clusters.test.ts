import { describe, expect, it } from "vitest";
import { clustersOf, holdBackUnseen, remarksOn, resultRows, submissionIdsOf } from "./clusters";

const result = (fields = {}) => ({
  ...{ pools: ["web"], poolCount: 2, level: "none", destructive: 0, findings: [] },
  headline: { tone: "safe", text: "Harmless." },
  cost: { min: 0, max: 10, incomplete: false },
  ...fields,
});
const change = (submissionId, fields = {}) => ({
  status: submissionId ? "in_review" : "draft",
  approval: { submissionId, required: 1, authorIds: ["author"] },
  ...{ result: result(), worsened: [] },
  ...fields,
});
const cluster = (clusterName, changes, fields = {}) => ({
  ...{ clusterName, changes, planned: true, status: "active", obstacle: null },
  ...fields,
});

describe("holdBackUnseen", () => {
  const seen = submissionIdsOf([
    cluster("same", [change("a1")]),
    cluster("replaced", [change("b1")]),
    cluster("was-draft", [change(null)]),
    cluster("later-step", [change("d1"), change(null)]),
  ]);
  const polled = [
    cluster("same", [change("a1")]),
    cluster("replaced", [change("b2")]),
    cluster("was-draft", [change("c1")]),
    cluster("later-step", [change("d1"), change("d2")]),
  ];
  const shownTo = (id) => holdBackUnseen(polled, seen, id).shown.map(({ clusterName }) => clusterName);

  it("holds back each cluster with a submission that the reviewer was not shown", () =>
    expect(shownTo("reviewer")).toEqual(["same"]));

  it.each(["author", undefined])("holds nothing back from %s, who cannot approve", (id) =>
    expect(shownTo(id)).toHaveLength(4),
  );
});

describe("resultRows", () => {
  it("gives an upgrade the worst and the sum of the steps that are left", () => {
    const headline = { tone: "danger", text: "Removes a pool." };
    const [row] = resultRows([
      cluster("prod", [
        change("s1", { status: "applied", result: result({ level: "cluster-lost" }) }),
        change("s2"),
        change("s3", {
          result: result({ pools: ["web", "db"], level: "drained", destructive: 1, headline }),
        }),
      ]),
    ]);
    expect(row.result).toMatchObject({ pools: ["web", "db"], level: "drained", destructive: 1, headline });
    expect(row.result.cost.max).toBe(20);
  });

  it("describes an open step by its result, which includes what follows the apply", () => {
    const step = change("a", { step: { number: 1 }, headline: { tone: "safe", text: "The apply alone." } });
    expect(resultRows([cluster("prod", [step])])[0].steps).toEqual([
      { number: 1, headline: result().headline },
    ]);
  });

  it("calls a cluster blocked only if it has no change to review, and omits one that was left out", () => {
    const rows = resultRows([
      cluster("waits", [change("a")], { obstacle: "The wave is not open." }),
      cluster("blocked", [], { obstacle: "It has no such field." }),
      cluster("out", [change(null, { status: "closed" })], { status: "abandoned" }),
    ]);
    expect(rows.map(({ obstacle }) => obstacle)).toEqual([null, "It has no such field."]);
  });

  it("sets a cluster apart for its own obstacle, and not for that of its wave", () => {
    const upgrades = ["Closed.", "Paused."].map((obstacle) => cluster("a", [change("a")], { obstacle }));
    const rows = resultRows(clustersOf({ waves: [{ obstacle: "Closed.", upgrades }] }));
    expect(rows.map(remarksOn)).toEqual([[], ["Paused."]]);
  });

  it.each([
    { edited: true },
    { unreviewed: true },
    { stale: true },
    { step: { kind: "control-plane" } },
    { worsened: ["Worse."] },
  ])("sets a cluster apart for %o", (fields) => {
    const rows = resultRows([cluster("plain", [change("a")]), cluster("odd", [change("b", fields)])]);
    expect(rows.map((row) => remarksOn(row).length)).toEqual([0, 1]);
  });
});
