import { expect, test } from "vitest";
import { describeBlock } from "./describe-value";

test("a block is described with one line for each value", () => {
  const volumes = [
    { device_name: "/dev/xvdf", ebs: [{ iops: 8000 }] },
    { groups: ["a", "b"], key: { $expression: "var.key" } },
  ];
  expect(describeBlock(volumes)).toBe(
    "device_name = /dev/xvdf\nebs.iops = 8000\n\ngroups = a, b\nkey = the value of var.key",
  );
  expect(describeBlock(undefined)).toBe("not set");
});
