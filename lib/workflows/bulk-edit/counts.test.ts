import { expect, it } from "vitest";
import { counted, countedOf } from "./counts";

it("separates the thousands of both numbers", () => {
  expect(counted(1, "pool")).toBe("1 pool");
  expect(countedOf(1000, 1200, "cluster")).toBe("1,000 of 1,200 clusters");
});
