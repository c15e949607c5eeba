import { describe, expect, test } from "vitest";
import { loadCloud } from "@/lib/clouds/registry";
import { applyInput, clearField, targetValues } from "./apply-input";
import { sharedForm, variantsOf } from "./form-value";

const cloud = await loadCloud("gke");
const [{ design }] = cloud.templates;
const target = (label: string, pools = [0]) => ({
  field: cloud.poolFields.find((field) => field.label === label),
  part: "pools",
  pools,
});
const problemsOf = (label: string, form) => applyInput(cloud, design, target(label), form).problems;

test("every field's form reads back as the value that it was made from", () => {
  for (const { design } of cloud.templates) {
    const targets = [
      ...cloud.fields.map((field) => ({ field, pools: [] })),
      ...design.pools.flatMap((_, i) => cloud.poolFields.map((field) => ({ field, pools: [i] }))),
    ];
    for (const target of targets) {
      const values = targetValues(design, target);
      const result = applyInput(cloud, design, target, sharedForm(target.field, values));
      expect(targetValues(result.value, target), target.field.label).toEqual(values);
    }
  }
});

test("a number may have spaces around it, but nothing else", () => {
  expect(applyInput(cloud, design, target("Disk size"), " 150 ").value.pools[0].diskSizeGb).toBe(150);
  for (const text of ["0x20", "1e2", "1,000", "100 GB"])
    expect(problemsOf("Disk size", text)).toEqual([
      { path: "", message: `Must be a number, not "${text}".` },
    ]);
});

test("a key given twice is refused rather than dropped", () => {
  expect(
    problemsOf("Node labels", [
      ["team", "a"],
      [" team", "b"],
    ]),
  ).toEqual([{ path: "team", message: expect.stringContaining("used more than once") }]);
});

test("a row's problem counts the blank rows above it", () => {
  const rows = [
    ["", "", "NO_SCHEDULE"],
    ["", "gpu", "NO_SCHEDULE"],
  ];
  expect(problemsOf("Taints", rows)).toEqual([{ path: "[1].key", message: "Required." }]);
});

describe("several pools that differ", () => {
  const withPools = (...edits) => ({
    ...design,
    pools: edits.map((edit, i) => ({ ...design.pools[i], ...edit })),
  });
  const both = (label: string) => target(label, [0, 1]);

  test("keep their own values when the control is empty", () => {
    const mixed = withPools({ diskSizeGb: 111, version: "1.34" }, { diskSizeGb: 222 });
    const version = { field: cloud.poolFields.find(({ path }) => path[0] === "version"), pools: [0, 1] };
    for (const field of [both("Disk size"), version])
      expect(applyInput(cloud, mixed, field, " ").value).toBe(mixed);
    expect(targetValues(clearField(mixed, version), version)).toEqual([undefined, undefined]);
  });

  test("keep their own entries, in their own order", () => {
    const tags = both("Network tags");
    const mixed = withPools({ networkTags: ["own", "all"] }, { networkTags: ["all"] });
    expect(variantsOf(tags.field, targetValues(mixed, tags))).toEqual([{ value: "own", holders: [0] }]);
    expect(targetValues(applyInput(cloud, mixed, tags, ["all", "new"]).value, tags)).toEqual([
      ["own", "all", "new"],
      ["all", "new"],
    ]);
    expect(targetValues(applyInput(cloud, mixed, tags, []).value, tags)).toEqual([["own"], []]);
  });
});
