import { expect, it } from "vitest";
import { edited, production, reviewOf, roleArn } from "../../../../test/fixtures/eks";

const SYSTEM = production().pools[0];
const AL2 = {
  "cluster.version": "1.32",
  "pools[1].amiType": "AL2_x86_64",
  "pools[1].launchTemplate.mode": "none",
};
const TEMPLATE = { "pools[1].launchTemplate": { mode: "existing", id: "lt-1", version: "1" } };
const EXISTING = { network: { mode: "existing", subnetIds: ["subnet-a", "subnet-b"] } };
const REACHING = { "pools[1].podsReachMetadata": true };

function messages(rule, setting, edit) {
  const base = production(setting);
  const { findings } = reviewOf(base, edited(base, edit));
  return findings.filter((finding) => finding.rule === rule).map(({ message }) => message);
}

// prettier-ignore
it.each([
  ["Amazon Linux 2023 with EKS's template", AL2, { "pools[1].amiType": "AL2023_x86_64_STANDARD" }, [/instance metadata/, /cgroup v2/]],
  ["Bottlerocket with EKS's template", AL2, { "pools[1].amiType": "BOTTLEROCKET_x86_64" }, [/cgroup v2/]],
  ["the bundle's template in place of EKS's", AL2, { "pools[1].launchTemplate.mode": "new" }, [/instance metadata/]],
  ["the bundle's template in place of the user's", TEMPLATE, { "pools[1].launchTemplate.mode": "new" }, [/instance metadata/, /user data/]],
  ["a successor group", REACHING, { "pools[1]": { ...SYSTEM, name: "next" } }, [/node group apps cannot access instance metadata/]],
  ["a successor group that reaches metadata", REACHING, { "pools[1].name": "next" }, []],
  ["a group beside ones that reach metadata", { ...REACHING, "pools[0].podsReachMetadata": true }, { "pools[2]": { ...SYSTEM, name: "next" } }, [/new node group next/]],
  ["a group like an existing one", REACHING, { "pools[2]": { ...SYSTEM, name: "next" } }, []],
  ["Arm", {}, { "pools[1].machineType": "m7g.large", "pools[1].amiType": "AL2023_ARM_64_STANDARD" }, [/linux\/amd64/]],
  ["no GPU", { "pools[1].machineType": "g6.xlarge" }, { "pools[1].machineType": "m7i.large" }, [/no NVIDIA GPUs/]],
  ["another role", { "pools[1].role": roleArn("a") }, { "pools[1].role": roleArn("b") }, [/role\/a\./]],
  ["the last group in a zone", { "pools[0].zones": ["use1-az1"] }, { "pools[1].zones": ["use1-az2"] }, [/no node group runs in use1-az4/]],
  ["a zone that another group covers", {}, { "pools[1].zones": ["use1-az2"] }, []],
  ["public subnets", {}, { "pools[1].public": true }, [/NAT gateway/]],
  ["node security groups", { ...EXISTING, pools: [SYSTEM] }, { "network.nodeSecurityGroupIds": ["sg-a"] }, [/not in the cluster security group/]],
  ["new nodes without a label", { "pools[1].labels": { a: "b" } }, { "pools[1].labels": {}, "pools[1].spot": true }, [/removes a=b/]],
  ["a label removed from running nodes", { "pools[1].labels": { a: "b" } }, { "pools[1].labels": {} }, []],
  ["generated user data in place of a variable", { "pools[1].userData.mode": "variable" }, { "pools[1].userData": { commands: "date" } }, [/its old user data/]],
  ["a hop limit of 1 while IMDSv1 is allowed", { ...REACHING, "pools[1].launchTemplate.arguments": { "metadata_options.http_tokens": "optional" } }, { "pools[1].podsReachMetadata": false }, []],
  ["a first security group of its own", { ...EXISTING, "network.nodeSecurityGroupIds": ["sg-a"], "pools[1].securityGroups.keepCluster": false }, { "pools[1].securityGroups.ids": ["sg-b"] }, [/not in the cluster security group/]],
  ["a larger disk", REACHING, { "pools[1].diskSizeGb": 200 }, []],
])("names what pods lose with %s", (_, setting, edit, expected) => {
  expect(messages("eks.pods-lose", setting, edit)).toEqual(expected.map((text) => expect.stringMatching(text)));
});

it.each([
  [{ "pools[1].version": "1.34" }, [expect.stringContaining("may upgrade node group apps")]],
  [
    { "pools[1].arguments": { release_version: "1.35.3-20260801" } },
    [expect.stringContaining("to the latest release")],
  ],
  [{}, []],
])("says whether a launch template update moves a group with %j", (setting, expected) => {
  expect(messages("eks.group-update", setting, { "pools[1].diskSizeGb": 200 })).toEqual(expected);
});
