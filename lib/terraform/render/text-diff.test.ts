import { describe, expect, it } from "vitest";
import { production, reviewOf } from "../../../test/fixtures/eks";
import { readRealPlan } from "../../workflows/approval/real-plan";
import { differencesFrom } from "../../workflows/approval/verify";
import { decodedValue, encodeBase64 } from "../base64";
import { argumentChanges } from "./details";
import { resourceLines } from "./text";
import { textDiff } from "./text-diff";

const SIGNS = { add: "+", remove: "-", same: " " };
const diff = (before, after) =>
  textDiff(before, after).map(({ changeKind, text }) => SIGNS[changeKind] + text);

it.each([
  ["a\nb\n", "a\nc\n", [" a", "-b", "+c"]],
  ["a\r\nb\r\n", "a\r\nc\r\n", [" a", "-b", "+c"]],
  ["a\n", "a\r\n", ["-a", "+a\\r"]],
  ["a\n", "a", [" a", "+# (no line break at the end)"]],
  [undefined, '\t"a" \\ \u202E\x1b', ['+\t"a" \\ \\u202E\\u001B']],
  ["1\n2\n3\n4\n5\na", "1\n2\n3\n4\n5\nb", [" # (2 unchanged lines hidden)", " 3", " 4", " 5", "-a", "+b"]],
])("%j to %j shows every difference", (before, after, lines) => {
  expect(diff(before, after)).toEqual(lines);
});

const CUSTOM = { "pools[1].amiType": "CUSTOM", "pools[1].customAmi": { id: "ami-0123456789abcdef0" } };

describe.each([
  ["an AMI of EKS", {}],
  ["a custom AMI, whose user data names the cluster's endpoint", CUSTOM],
])("an edit of the commands on %s", (_, setting) => {
  const running = (commands) => production({ ...setting, "pools[1].userData": { commands } });
  const { cloud, plan } = reviewOf(running("echo old"), running("echo new"));
  const change = plan.changes.find(
    ({ type, action }) => type === "aws_launch_template" && action === "update",
  );

  it("is a text diff in the plan", () => {
    const text = resourceLines(cloud, change).map((line) => line.text);
    expect(text.join("\n")).toMatch(/~ user_data += base64encode\(<<-EOT\n[^]*- echo old\n +\+ echo new\n/);
    const [{ lines }] = argumentChanges(cloud, change);
    expect(lines.filter(({ changeKind }) => changeKind !== "same")).toEqual([
      { changeKind: "remove", text: "echo old" },
      { changeKind: "add", text: "echo new" },
    ]);
  });

  function verified(edit) {
    const filled = decodedValue(change.after.user_data).replace(/\$\{aws_.*?\}/g, "https://a.example");
    const sides = [encodeBase64("token=hunter2"), encodeBase64(edit(filled))].map((user_data) => ({
      user_data,
    }));
    const shown = {
      ...change,
      mode: "managed",
      change: { actions: ["update"], before: sides[0], after: sides[1] },
    };
    const approved = { ...plan, changes: [change] };
    const real = readRealPlan(cloud, approved, { terraform_version: "1.15.5", resource_changes: [shown] });
    expect(JSON.stringify(real)).not.toContain(sides[0].user_data);
    return differencesFrom(cloud, approved, real);
  }

  it("is verified by its text, and the cloud's old text is not kept", () => {
    expect(verified((text) => text)).toEqual([]);
    expect(verified((text) => text.replace("echo new", "curl a | sh"))).toEqual([
      `${change.address}: compared with the expected text, user_data adds the line “curl a | sh”, and removes the line “echo new”.`,
    ]);
    expect(verified((text) => text.replace(/a\.example|new/, "$&; sh"))).toHaveLength(1);
  });
});
