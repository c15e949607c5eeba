import { expect, test } from "vitest";
import { loadCloud } from "@/lib/clouds/registry";
import { mergeDesigns } from "@/lib/design/merge";
import { describeConflict } from "./describe-conflict";

const cloud = await loadCloud("gke");
const eks = await loadCloud("eks");
const [{ design }] = cloud.templates;
const withPool = (edit?: object) => ({
  ...design,
  pools: edit ? [{ ...design.pools[0], name: "core", ...edit }] : [],
});

function described(base: object, mine: object | undefined, theirs: object) {
  const [conflict] = mergeDesigns(cloud, withPool(base), withPool(mine), withPool(theirs)).conflicts;
  const { title, valueOf } = describeConflict(cloud, conflict);
  return [title, valueOf("mine"), valueOf("theirs")];
}

test("a conflict in a field is described with the form's labels", () => {
  const labelled = (value: string) => ({ labels: { arguments: value } });
  expect(described({}, labelled("a"), labelled("b"))).toEqual(["core › Node labels › arguments", "a", "b"]);
});

test("a pool that one side removed is kept or removed whole", () => {
  expect(described({}, undefined, { diskSizeGb: 321 })).toEqual([
    "core",
    "Remove",
    "Keep the edited node pool\nDisk size: 321 GB",
  ]);
});

test.each(["node_config.local_ssd_count", "node_config.reservation.name"])(
  "a conflict in a pool's argument %s shows its key and both values",
  (key) => {
    const set = (value: number) => ({ arguments: { [key]: value } });
    expect(described(set(1), set(2), set(3))).toEqual([`core › ${key}`, "2", "3"]);
    expect(described(set(1), { arguments: {} }, set(3))).toEqual([`core › ${key}`, "not set", "3"]);
  },
);

test("conflicts in a launch template's argument and in a Karpenter budget are described without raw paths", () => {
  const base = eks.templates.find(({ id }) => id === "karpenter").design;
  function edited(text: string) {
    const own = structuredClone(base);
    own.pools[0].launchTemplate.arguments = { description: text };
    own.karpenterPools[0].disruption.budgets = [{ nodes: text, reasons: [] }];
    return own;
  }
  const { conflicts } = mergeDesigns(eks, edited("10%"), edited("15%"), edited("25%"));
  const all = conflicts.map((conflict) => describeConflict(eks, conflict));
  expect(all.map(({ title, valueOf }) => [title, valueOf("mine")])).toEqual([
    ["system › description (launch template)", "15%"],
    ["NodePool/general › Disruption budgets › 10%", "15%"],
  ]);
});

test("a conflict in a table names the row and the column", () => {
  const tainted = (value: string) => ({ taints: [{ key: "gpu", value, effect: "NO_SCHEDULE" }] });
  const row = "core › Taints › gpu NO_SCHEDULE";
  expect(described(tainted("a"), tainted("b"), tainted("c"))).toEqual([`${row} › Value`, "b", "c"]);
  expect(described(tainted("a"), { taints: [] }, tainted("c"))).toEqual([row, "Remove", "gpu c NoSchedule"]);
});

test("a conflict over a whole pool says how the two differ", () => {
  const other = { name: "other", diskSizeGb: 50, spot: true, machineType: "c3-standard-4" };
  const [, mine, theirs] = described({}, other, { diskSizeGb: 321 });
  expect(mine).toMatch(/^Keep other, and discard core\n.*Disk size: 50 GB/s);
  expect(theirs).toMatch(/^Keep core, and discard other\n.*Disk size: 321 GB/s);
});
