import { expect, test } from "vitest";
import { leavesMatch } from "./leaves";

test("an IAM policy matches in the provider's key order, and other JSON text does not", () => {
  const policy = '{"Statement":[{"Action":"sqs:*"}],"Version":"2012-10-17"}';
  expect(leavesMatch(policy, '{"Version":"2012-10-17","Statement":[{"Action":"sqs:*"}]}')).toBe(true);
  expect(leavesMatch(policy, policy.replace("sqs:*", "*"))).toBe(false);
  expect(leavesMatch('{"a":1,"b":2}', '{"b":2,"a":1}')).toBe(false);
});
