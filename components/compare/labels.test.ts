import { expect, it } from "vitest";
import { labelBeside } from "./labels";

const main = { name: "main", region: "eastus", identity: { account: "shop", place: "web" } };

it.each([
  [{ name: "other" }, "main"],
  [{ identity: { account: "lab", place: "web" }, region: "westus" }, "main (shop)"],
  [{ region: "westus" }, "main (eastus)"],
  [{ identity: { account: "shop", place: "data" } }, "main (web)"],
  [{}, "main (first)"],
])("beside a cluster with %j, it is %s", (other, label) => {
  expect(labelBeside(main, { ...main, ...other }, "first")).toBe(label);
});
