import { describe, expect, it } from "vitest";
import {
  edited,
  fromTemplate,
  production,
  resourceIn,
  reviewOf,
  roleArn,
} from "../../../../test/fixtures/eks";
import { example } from "../../../../test/fixtures/reviewing";
import { AUTO } from "../../../../test/fixtures/rule-cases/eks/settings";
import { valueToJson } from "../../../terraform/values";
import { matchesWildcard } from "../checks/fargate";
import { guide } from "../readme-guide";

const design = (changes?) => fromTemplate("karpenter", changes);
const planned = (own) =>
  Object.fromEntries(reviewOf(own).plan.changes.map(({ address, after }) => [address, valueToJson(after)]));
const written = (own, address) =>
  reviewOf(own).module.documents.find((item) => item.address === address)?.value;
const policyOf = (own) => JSON.parse(planned(own)["aws_iam_role_policy.karpenter_controller"].policy);
const TAG = "karpenter.sh/discovery";
const taggedSubnets = (own) =>
  Object.entries(planned(own)).flatMap(([address, { tags }]) =>
    address.startsWith("aws_subnet") && tags[TAG] ? `${address.split(/[._]/)[2]}=${tags[TAG]}` : [],
  );

it("has no warning for the template or the example", async () => {
  for (const own of [design({ "cluster.publicEndpoint": false }), (await example("eks-karpenter")).design])
    expect(reviewOf(own).findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});

it.each(["shop", "s".repeat(100)])("agrees with the YAML on every name, within AWS's limits: %s", (name) => {
  const own = design({ name, "cluster.region": "ap-southeast-2" });
  const made = planned(own);
  const { settings, serviceAccount } = written(own, "HelmRelease/karpenter");
  const { role } = written(own, "EC2NodeClass/general").spec;
  expect(made["aws_iam_role.karpenter_nodes"].name).toBe(role);
  expect(made["aws_sqs_queue.karpenter"].name).toBe(settings.interruptionQueue);
  expect(made["aws_eks_pod_identity_association.karpenter"].service_account).toBe(serviceAccount.name);
  expect(made["aws_ec2_tag.karpenter_security_group"]).toMatchObject({
    key: TAG,
    value: settings.clusterName,
  });
  expect(role.length).toBeLessThanOrEqual(64);
  expect(settings.interruptionQueue.length).toBeLessThanOrEqual(80);
  expect(JSON.stringify(policyOf(own)).length).toBeLessThan(8000);
  const [send] = JSON.parse(made["aws_sqs_queue.karpenter"].policy).Statement;
  const rules = Object.keys(made).filter((address) => address.startsWith("aws_cloudwatch_event_rule"));
  expect(rules).toHaveLength(5);
  for (const { name: rule } of rules.map((address) => made[address])) {
    expect(rule.length).toBeLessThanOrEqual(64);
    const arn = `arn:aws:events:ap-southeast-2:111122223333:rule/${rule}`;
    expect(matchesWildcard(send.Condition.ArnLike["aws:SourceArn"], arn)).toBe(true);
  }
});

describe("the controller's policy", () => {
  const statementsFor = (own, action) =>
    policyOf(own).Statement.filter(({ Action }) => Action.includes(action));
  const resourcesFor = (own, action) => statementsFor(own, action).flatMap(({ Resource }) => Resource);

  it("changes only what is tagged as this cluster's", () => {
    const unscoped = policyOf(design())
      .Statement.filter(
        ({ Condition }) => !JSON.stringify(Condition ?? {}).includes("Tag/kubernetes.io/cluster/karpenter"),
      )
      .flatMap(({ Action, Resource }) =>
        Action.some((action) => !/:(Describe|Get|List)/.test(action))
          ? Resource.map((arn) => arn.split(":").at(-1))
          : [],
      );
    // prettier-ignore
    expect(unscoped).toEqual([
      "image/*", "snapshot/*", "capacity-reservation/*", "placement-group/*", "security-group/*", "subnet/*",
      "Karpenter-karpenter", "role/KarpenterNode-karpenter-us-east-1",
    ]);
  });

  it("grants the roles, keys and parameters that node classes name, and no wildcard of theirs", () => {
    const own = design({
      "karpenterPools[0].nodeClass.configuration": JSON.stringify({
        role: "team/nodes",
        amiSelectorTerms: [{ ssmParameter: "/golden/ami" }, { ssmParameter: "/*" }],
        blockDeviceMappings: [{ ebs: { kmsKeyID: "1234" } }],
      }),
      "karpenterPools[1].nodeClass.configuration": '{"role":"*"}',
    });
    expect(resourcesFor(own, "iam:PassRole").slice(1)).toEqual([
      "arn:aws:iam::*:role/nodes",
      "arn:aws:iam::*:role/*/nodes",
    ]);
    expect(resourcesFor(own, "ssm:GetParameter").slice(1)).toEqual([
      "arn:aws:ssm:us-east-1:*:parameter/golden/ami",
    ]);
    expect(resourcesFor(own, "kms:CreateGrant")).toEqual(["arn:aws:kms:us-east-1:*:key/1234"]);
    const impactOf = (...history) =>
      reviewOf(...history).impacts.find(({ address }) => address.startsWith("aws_iam_role_policy.")).level;
    expect([impactOf(design(), own), impactOf(own, design())]).toEqual(["none", "unknown"]);
  });

  it("reads zonal shifts only for a cluster that has them", () => {
    const own = design({ "cluster.arguments": { "zonal_shift_config.enabled": true } });
    expect(
      [design(), own].map((one) => statementsFor(one, "arc-zonal-shift:GetManagedResource").length),
    ).toEqual([0, 1]);
    expect(written(own, "HelmRelease/karpenter").settings.enableZonalShift).toBe(true);
  });
});

it("tags only the subnets in which a node can join", () => {
  expect(taggedSubnets(design({ "cluster.tags": { [TAG]: "other" } }))).toEqual(
    Array(3).fill("private=karpenter"),
  );
  const open = design({ "network.nat": "none" });
  expect(taggedSubnets(open)).toEqual(Array(3).fill("public=karpenter"));
  expect(planned(open)["aws_subnet.public_use1_az1"].map_public_ip_on_launch).toBe(true);
});

it("keeps a null in the Helm values, and follows their service account", () => {
  const own = design({ "cluster.karpenter.configuration": "affinity: null\nserviceAccount: {name: scaler}" });
  expect(written(own, "HelmRelease/karpenter")).toMatchObject({ affinity: null, replicas: 2 });
  expect(planned(own)["aws_eks_pod_identity_association.karpenter"].service_account).toBe("scaler");
});

it("installs the Pod Identity Agent for the controller", () => {
  expect(
    resourceIn(design({ "cluster.podIdentity": false }), "aws_eks_addon.eks-pod-identity-agent"),
  ).toBeDefined();
});

it("writes only the pools for a Karpenter that is managed elsewhere", () => {
  const own = design({ "cluster.karpenter": { enabled: true, mode: "existing", nodeRole: "theirs" } });
  expect(Object.keys(planned(own)).filter((address) => address.includes("karpenter"))).toEqual([]);
  expect(written(own, "HelmRelease/karpenter")).toBeUndefined();
  expect(written(own, "EC2NodeClass/general").spec.role).toBe("theirs");
});

it("gives Windows nodes their own role and entry, and IP addresses", () => {
  const own = design({ "karpenterPools[1].nodeClass.ami": "windows2022@latest" });
  const made = planned(own);
  expect(made["aws_iam_role.karpenter_windows_nodes"].name).toBe(written(own, "EC2NodeClass/spot").spec.role);
  expect(made["aws_eks_access_entry.karpenter_windows_nodes"].type).toBe("EC2_WINDOWS");
  expect(made["aws_eks_addon.vpc-cni"].configuration_values).toContain("enableWindowsIpam");
  expect(made).toHaveProperty(["aws_iam_role_policy_attachment.cluster_windows"]);
});

it.each([
  ["a node class's own role", { karpenterPools: [{ name: "a", nodeClass: { kind: "NodeClass" } }] }],
  ["a listed role", { "cluster.accessEntries": [{ principal: roleArn("a"), type: "EC2" }] }],
])("lets Auto Mode nodes join with %s", (_, changes) => {
  const made = Object.values(planned(production({ "cluster.arguments": AUTO, ...changes })));
  expect(made.filter(({ type }) => type === "EC2")).toHaveLength(1);
  expect(
    made.filter(({ policy_arn }) => policy_arn?.endsWith("policy/AmazonEKSAutoNodePolicy")),
  ).toHaveLength(1);
});

it("advises Cluster Autoscaler only where nothing else adds nodes", () => {
  const advises = (changes) => /Cluster Autoscaler/.test(guide(production(changes)).prerequisites.join());
  expect([{}, { "cluster.karpenter.enabled": true }, { "cluster.arguments": AUTO }].map(advises)).toEqual([
    true,
    false,
    false,
  ]);
});

it("refuses to upgrade the control plane together with a controller that it outruns", () => {
  const before = design({ "cluster.karpenter.version": "1.9.2" });
  const after = edited(before, { "cluster.version": "1.36", "cluster.karpenter.version": "1.13.1" });
  const found = (...history) =>
    reviewOf(...history).findings.filter(({ rule }) => rule === "eks.karpenter-version");
  expect(found(before, after)).toMatchObject([{ severity: "error", path: "cluster.version" }]);
  expect(found(edited(after, { "cluster.version": "1.35" }), after)).toEqual([]);
});
