import { expect, test } from "vitest";
import { parseDesign } from "../clouds/load-design";
import { loadCloud } from "../clouds/registry";
import { upgradeRequest } from "../workflows/upgrade/request";
import { validate } from "./problems";

const { design } = (await loadCloud("gke")).templates[0];
const keys = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, value]));
const problemsWith = (pool) =>
  parseDesign({ ...design, pools: [{ ...design.pools[0], ...pool }] }).catch(({ problems }) => problems);
const TOO_MANY = { path: "", message: "There are too many problems to list them all." };

test.each([100, 101, 150_000])("lists at most 100 of %i unknown fields", async (count) => {
  const problems = await problemsWith(keys(count, 1));
  expect(problems[99].path).toBe("pools[0].k99");
  expect(problems.slice(100)).toEqual(count > 100 ? [TOO_MANY] : []);
});

test("lists each fault of a small design, and the first of a large one", async () => {
  const pathsWith = async (count) =>
    (await problemsWith({ taints: Array(count).fill(1) })).map(({ path }) => path);
  expect(await pathsWith(2)).toEqual(["pools[0].taints[0]", "pools[0].taints[1]"]);
  expect((await pathsWith(150_000)).filter((path) => path.endsWith("]"))).toEqual(["pools[0].taints[0]"]);
});

test("rejects a map with enough problems to overflow the call stack", async () => {
  expect((await problemsWith({ labels: keys(190_000, []) })).at(-1)).toEqual(TOO_MANY);
});

test("shortens a long key", async () => {
  const [{ path }] = await problemsWith({ ["a".repeat(1_000_000)]: 1 });
  expect(path).toBe(`pools[0]["${"a".repeat(60)}…"]`);
});

test("lists the choices for a field that decides an object's shape", () => {
  expect(validate(upgradeRequest, { target: "1.36", pools: { web: { mode: "copy" } } }).problems).toEqual([
    { path: "pools.web.mode", message: "Must be one of roll, sibling, hold." },
  ]);
});
