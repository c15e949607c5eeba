import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as whole from "zod";
import loader from "./zod-for-browser.cjs";

const source = await loader.call({ resourcePath: path.resolve("node_modules/zod/index.js") });
const trimmed = await import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);

const code = ["components", "lib"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !/^lib\/(server|cli)\//.test(file))
  .map((file) => readFileSync(file, "utf8"))
  .join("");

test("the browser's Zod never tries eval", () => {
  expect(source).not.toMatch(/\bFunction\b/);
});

test("it has every function that the project calls, apart from the JSON Schema converter", () => {
  const missing = [...code.matchAll(/\bz\s*\.(\w+)(?:\s*\.(\w+))?\(/g)]
    .filter(([, name, inner]) => !(inner ? trimmed[name]?.[inner] : trimmed[name]))
    .map(([call]) => call);
  expect([...new Set(missing)]).toEqual(["z.toJSONSchema("]);
});

test("it has every method that the project calls", () => {
  const removed = Object.getOwnPropertyNames(Object.getPrototypeOf(whole.string())).filter(
    (name) => !(name in trimmed.string()),
  );
  expect(removed).toEqual(expect.arrayContaining(["and", "email"]));
  expect(code.match(new RegExp(`.*(?<!\\b(z|iso)\\s*)\\.(${removed.join("|")})\\(`, "g"))).toBeNull();
});
