import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { loadCloud } from "../clouds/registry";
import { fieldBuilders, fieldsOf, optionalSection } from "./fields";
import { mergeDesigns } from "./merge";
import { rowIdentity } from "./merge-lists";

const merge = (...sides) => mergeDesigns({ fields: [], poolFields: [] }, ...sides);
const design = (pools, cluster = {}) => ({ cluster: { version: "1.34", ...cluster }, pools });
const [a, b] = [
  { name: "a", size: 1, spot: false },
  { name: "b", size: 1, spot: false },
];
const base = design([a, b]);

test("edits of different fields both survive, even in one pool", () => {
  const merged = merge(
    base,
    design([{ ...a, size: 2 }, b], { version: "1.35" }),
    design([b, { ...a, spot: true }, { name: "c" }]),
  );
  expect(merged).toEqual({
    design: design([{ name: "a", size: 2, spot: true }, b, { name: "c" }], { version: "1.35" }),
    conflicts: [],
  });
});

test("a pool that one side removed and the other left alone is removed", () => {
  expect(merge(base, design([a]), design([{ ...a, size: 2 }, b])).design.pools).toEqual([{ ...a, size: 2 }]);
});

test("two values for one field are a conflict until a side is chosen", () => {
  const sides = [base, design([{ ...a, size: 2 }, b]), design([{ ...a, size: 3 }, b])];
  expect(merge(...sides).conflicts).toEqual([{ key: "pools.a.size", base: 1, mine: 2, theirs: 3 }]);
  expect(merge(...sides, { "pools.a.size": "theirs" })).toEqual({ design: sides[2], conflicts: [] });
});

test("removing a pool that the other side edited is a conflict", () => {
  const theirs = { ...b, size: 2 };
  expect(merge(base, design([a]), design([a, theirs])).conflicts).toEqual([
    { key: "pools.b", base: b, mine: undefined, theirs },
  ]);
});

describe("what a design leaves out", () => {
  const field = fieldBuilders();
  const tuning = optionalSection({
    fast: field.toggle(false, { label: "Fast" }),
    tags: field.list(z.string(), { label: "Tags" }),
  });
  const format = { fields: [], poolFields: fieldsOf(z.object({ tuning })) };
  const tuned = (value) => design([{ ...a, ...(value && { tuning: tuning.parse(value) }) }]);

  test.each([
    ["both sides add a section", undefined, { fast: true }, { tags: ["x"] }, { fast: true, tags: ["x"] }],
    ["both add to its list", undefined, { tags: ["x"] }, { tags: ["y"] }, { tags: ["x", "y"] }],
    ["one side resets it", { fast: true }, undefined, { fast: true, tags: ["x"] }, { tags: ["x"] }],
  ])("is merged as its defaults when %s", (_, old, mine, theirs, merged) => {
    expect(mergeDesigns(format, tuned(old), tuned(mine), tuned(theirs))).toEqual({
      design: tuned(merged),
      conflicts: [],
    });
  });

  const karpenter = (...karpenterPools) => ({ ...base, karpenterPools });

  test("includes the list of Karpenter pools", () => {
    expect(merge(base, karpenter(a), karpenter(b))).toEqual({ design: karpenter(a, b), conflicts: [] });
    expect(merge(karpenter(a), base, karpenter(a, b))).toEqual({ design: karpenter(b), conflicts: [] });
    expect(merge(karpenter(a, b), karpenter(a), karpenter(b)).design.karpenterPools ?? []).toEqual([]);
    expect(merge(karpenter(a), base, karpenter({ ...a, size: 2 })).conflicts).toMatchObject([
      { key: "karpenterPools.a", mine: undefined },
    ]);
    expect(merge(base, karpenter(a), karpenter(a), { "karpenterPools.a": "both" }).design).toEqual(
      karpenter(a, { ...a, name: "a2" }),
    );
  });
});

describe("lists", () => {
  const taint = (key, value = "") => ({ key, value, effect: "NO_SCHEDULE" });
  const merged = (base, mine, theirs, choices?) => {
    const [old, left, right] = [base, mine, theirs].map((list) => design([], { list }));
    const { design: result, conflicts } = merge(old, left, right, choices);
    return conflicts.length > 0 ? conflicts.map(({ key }) => key).join() : result.cluster.list;
  };

  test("different taints, waivers and values are all kept, and removals hold", () => {
    expect(merged([], [taint("a")], [taint("b")])).toEqual([taint("a"), taint("b")]);
    const [one, other] = ["x", "y"].map((place) => ({ rule: "r", place, reason: "why" }));
    expect(merged([], [one], [other])).toEqual([one, other]);
    expect(merged(["a", "b"], ["b", "c"], ["a", "b", "d", "c"])).toEqual(["b", "c", "d"]);
  });

  test("a row is merged column by column, and never listed twice", () => {
    const row = { name: "coredns" };
    expect(merged([row], [{ ...row, version: "2" }], [{ ...row, role: "r" }])).toEqual([
      { ...row, version: "2", role: "r" },
    ]);
    expect(merged([], [taint("a", "1")], [taint("a", "2")])).toBe("cluster.list.a NO_SCHEDULE");
    expect(merged([taint("a")], [], [taint("a", "2")])).toBe("cluster.list.a NO_SCHEDULE");
  });

  test("an edit of a row is not moved to the row that replaced it", () => {
    const sides = [[{ range: "a" }], [{ range: "b" }], [{ range: "a", name: "office" }]];
    expect(merged(...sides)).toBe("cluster.list.a");
    expect(merged(...sides, { "cluster.list.a": "both" })).toEqual([...sides[2], ...sides[1]]);
  });

  test("two different replacements of one value are a conflict", () => {
    expect(merged(["zone-a"], ["zone-b"], ["zone-c"])).toBe("cluster.list.zone-a");
  });

  test("two removals do not silently empty a list", () => {
    expect(merged(["a", "b"], ["a"], ["b"])).toBe("cluster.list");
  });

  test("rows that cannot be told apart are chosen as a whole list", () => {
    expect(merged([], [taint("a", "1"), taint("a", "2")], [taint("b")])).toBe("cluster.list");
  });

  test.each(["gke", "aks", "eks"])("the rows of every %s table have an identity", async (id) => {
    const { fields, poolFields, karpenter } = await loadCloud(id);
    const all = [...fields, ...poolFields, ...(karpenter?.poolFields ?? [])];
    for (const { label, columns } of all.filter(({ kind }) => kind === "rows")) {
      const required = columns.filter(
        ({ schema }) => !schema.safeParse(undefined).success || schema.parse(undefined) !== undefined,
      );
      expect(
        rowIdentity(Object.fromEntries(required.map(({ path }) => [path[0], "x"]))),
        label,
      ).toBeDefined();
    }
  });
});

describe("pools", () => {
  const pools = (mine, theirs, choices?) => {
    const { design: result, conflicts } = merge(base, design(mine), design(theirs), choices);
    return conflicts.length > 0 ? conflicts.map(({ key }) => key).join() : result.pools;
  };
  const x = { ...a, name: "x" };

  test("an edit follows a rename, on either side", () => {
    const sides = [
      [{ ...x, spot: true }, b],
      [{ ...a, size: 2 }, b],
    ];
    expect(pools(...sides)).toEqual([{ name: "x", size: 2, spot: true }, b]);
    expect(pools(...sides.reverse())).toEqual([{ name: "x", size: 2, spot: true }, b]);
  });

  test("two renames leave one pool, under the chosen name", () => {
    const y = { ...a, name: "y" };
    expect(pools([x, b], [y, b])).toBe("pools.a.name");
    expect(pools([x, b], [y, b], { "pools.a.name": "theirs" })).toEqual([y, b]);
  });

  test("a rename against a removal is a conflict", () => {
    expect(pools([x, b], [b])).toBe("pools.a");
  });

  test("an edit is not moved to an unrelated pool, or to one of two candidates", () => {
    const other = { name: "gpu", size: 9, spot: true };
    expect(pools([a, other], [a, { ...b, size: 2 }])).toBe("pools.b");
    expect(pools([x], [{ ...a, size: 2 }, b])).toBe("pools.a");
  });

  test("when both sides add the same pool, the user keeps one or both", () => {
    const spot = { name: "spot", size: 1, spot: true };
    const sides = [
      [a, b, spot],
      [a, b, spot],
    ];
    expect(pools(...sides)).toBe("pools.spot");
    expect(pools(...sides, { "pools.spot": "mine" })).toEqual([a, b, spot]);
    expect(pools(...sides, { "pools.spot": "both" })).toEqual([a, b, spot, { ...spot, name: "spot2" }]);
  });

  test("a rename onto a name that the other side added is a conflict", () => {
    const added = { name: "x", size: 7 };
    expect(pools([x, b], [a, b, added])).toBe("pools.x");
    expect(pools([x, b], [a, b, added], { "pools.x": "both" })).toEqual([added, { ...x, name: "x2" }, b]);
  });

  test("two first designs share the pools that they agree on", () => {
    expect(merge({ pools: [] }, base, design([a, { ...b, size: 2 }])).conflicts).toEqual([
      { key: "pools.b.size", base: undefined, mine: 1, theirs: 2 },
    ]);
  });

  test("whatever is renamed, edited, added or removed, a merge without conflicts has each pool once", () => {
    const start = [0, 1, 2, 3].map((n) => ({ name: `p${n}`, machine: n, disk: n, size: 0 }));
    const side = fc.record({
      acts: fc.array(fc.constantFrom("keep", "keep", "edit", "rename", "remove"), {
        minLength: 4,
        maxLength: 4,
      }),
      adds: fc.boolean(),
    });
    const edited = ({ acts, adds }, n) =>
      design([
        ...start.flatMap(
          (pool, i) =>
            ({
              keep: pool,
              edit: { ...pool, size: 1 },
              rename: { ...pool, name: `r${n}${i}` },
              remove: [],
            })[acts[i]],
        ),
        ...(adds ? [{ name: `new${n}`, machine: n, disk: n, size: 0 }] : []),
      ]);
    const property = fc.property(side, side, (mine, theirs) => {
      const { design: result, conflicts } = merge(design(start), edited(mine, 8), edited(theirs, 9));
      fc.pre(conflicts.length === 0);
      const did = (act, i) => [mine.acts[i], theirs.acts[i]].includes(act);
      expect(result.pools.map(({ machine, size }) => [machine, size]).sort()).toEqual([
        ...start.flatMap((_, i) => (did("remove", i) ? [] : [[i, Number(did("edit", i))]])),
        ...(mine.adds ? [[8, 0]] : []),
        ...(theirs.adds ? [[9, 0]] : []),
      ]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
