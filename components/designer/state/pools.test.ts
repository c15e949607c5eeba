import { expect, test } from "vitest";
import { loadCloud } from "@/lib/clouds/registry";
import { Editor } from "./editor";
import { restorePool } from "./pools";

const cloud = await loadCloud("gke");
const withPools = (...pools) => cloud.schema.parse({ ...cloud.templates[0].design, pools });
const pool = (name, cpus) => ({ name, machineType: `n2-standard-${cpus}` });
const [a, b, c] = [pool("a", 2), pool("b", 4), pool("c", 8)];

test.each([
  ["alone", [a, c], ["b"], "a b c"],
  ["with others, in any order", [], ["c", "a", "b"], "a b c"],
  ["after the pool before it was renamed", [{ ...a, name: "z" }, c], ["b"], "z b c"],
])("a pool that is restored %s returns to its place", (_, left, restored, names) => {
  const editor = new Editor(cloud, withPools(...left));
  for (const name of restored) expect(restorePool(editor, withPools(a, b, c), "pools", name)).toEqual([]);
  expect(editor.state.design.pools.map(({ name }) => name).join(" ")).toBe(names);
});
