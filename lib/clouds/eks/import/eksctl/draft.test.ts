import { expect, it } from "vitest";
import { documentsOf, imported } from "../../../../../test/fixtures/import/eks";
import type { Design } from "../../../../design/design";
import type { JsonObject } from "../../../../engine/import/importer";
import { blocking, review } from "../../../../engine/review";
import { loadCloud } from "../../../registry";

const eks = await loadCloud("eks");
const lab = await imported(await documentsOf("cluster-config.yaml"));

const metadata = { name: "lab", region: "eu-west-1" };
const draftOf = (config: JsonObject) =>
  imported([{ apiVersion: "eksctl.io/v1alpha5", kind: "ClusterConfig", metadata, ...config }]);
const reviewOf = (design: Design) => review({ cloud: eks, design, today: "2026-06-01" });
const errors = (design: Design) => blocking(reviewOf(design).findings).map(({ rule }) => rule);

it("takes the kind and the API version in any letter case", async () => {
  expect(await draftOf({ kind: "clusterconfig", apiVersion: "EKSctl.io/v1alpha5" })).toEqual(
    await draftOf({}),
  );
});

it("drafts every managed group with eksctl's defaults, and can be exported", () => {
  expect(lab.design.adopted).toBeUndefined();
  expect(lab.design).toMatchObject({
    cluster: { privateEndpoint: false, oidcProvider: true, accessEntries: [{ namespaces: ["lab"] }] },
    network: { vpcRange: "192.168.0.0/16", nat: "perZone", zones: ["eu-west-1a", "eu-west-1b"] },
    pools: [
      { name: "general", machineType: "m5.large", diskSizeGb: 80, public: false, labels: { tier: "1" } },
      { name: "arm", amiType: "BOTTLEROCKET_ARM_64", public: true, size: { mode: "fixed", count: 2 } },
      { name: "templated", launchTemplate: { mode: "existing", version: "2" } },
    ],
  });
  expect(lab.assumed).toContainEqual({
    owner: "general",
    subject: "Disk size",
    text: "The file does not set this value, so Slipway uses the eksctl default: 80 GiB.",
  });
  expect(errors(lab.design)).toEqual([]);
});

it("reads numbers in quotes, and flags in each of YAML's spellings", async () => {
  const group = { name: "web", minSize: "1", maxSize: "9", spot: "True", privateNetworking: "yes" };
  const { design, leftOut } = await draftOf({ managedNodeGroups: [group] });
  expect(design.pools).toMatchObject([
    { size: { mode: "autoscale", min: 1, max: 9 }, spot: true, public: false },
  ]);
  expect(leftOut).toEqual([]);
});

it("lists every key that it does not take, and none of their values", () => {
  expect(lab.leftOut.map(({ owner, subject }) => `${owner}: ${subject}`)).toEqual([
    "Network: vpc.autoAllocateIPv6",
    "Cluster: iam.serviceAccounts",
    "Cluster: cloudWatch.clusterLogging.logRetentionInDays",
    "Cluster: addons[0].version",
    "legacy: nodeGroups[0]",
    "general: asgSuspendProcesses",
    "arm: newerThanSlipway",
  ]);
  expect(JSON.stringify(lab)).not.toContain("PLANTED");
});

it("resolves an instance selector, and leaves the type to a launch template", () => {
  const typesOf = (name: string) =>
    reviewOf(lab.design).module.resources.find(({ address }) => address === `aws_eks_node_group.${name}`)
      ?.body.instance_types;
  expect(typesOf("arm")).toEqual(expect.arrayContaining(["m6g.xlarge", "m7g.xlarge"]));
  expect(typesOf("arm")).not.toContain("c7g.xlarge");
  expect(typesOf("templated")).toBeUndefined();
});

it("splits a Fargate profile whose selectors differ in labels", () => {
  expect(lab.design.cluster).toMatchObject({
    fargateProfiles: [
      { name: "tools", namespaces: ["ci"], labels: [] },
      { name: "tools-2", namespaces: ["lab"], labels: ["size=small"] },
    ],
  });
});

it("puts each group in the existing subnets that suit it", async () => {
  const inZones = (kind: string) => ({
    "eu-west-1a": { id: `subnet-${kind}a` },
    "eu-west-1b": { id: `subnet-${kind}b` },
  });
  const { design } = await draftOf({
    vpc: { subnets: { private: inZones("0"), public: inZones("1") } },
    managedNodeGroups: [
      { name: "open" },
      { name: "one", privateNetworking: true, availabilityZones: ["eu-west-1b"] },
    ],
  });
  expect(design.pools).toMatchObject([
    { subnetIds: ["subnet-1a", "subnet-1b"] },
    { subnetIds: ["subnet-0b"] },
  ]);
  expect(errors(design)).toEqual([]);
});

it("turns Auto Mode on, and its pools only with a role for them", async () => {
  const autoModeConfig = { enabled: true, nodePools: ["system"] };
  const without = await draftOf({ autoModeConfig });
  const nodeRoleARN = "arn:aws:iam::111122223333:role/auto";
  const { design } = await draftOf({ autoModeConfig: { ...autoModeConfig, nodeRoleARN } });
  expect(without.leftOut).toMatchObject([{ subject: "autoModeConfig.nodePools" }]);
  expect(design.cluster.arguments).toMatchObject({ "compute_config.node_pools": ["system"] });
  expect([...errors(without.design), ...errors(design)]).toEqual([]);
});

it("reports Amazon Linux 2 only if the file asks for a version that lacks it", async () => {
  const managedNodeGroups = [{ name: "old", amiFamily: "AmazonLinux2" }];
  const stated = await draftOf({ managedNodeGroups, metadata: { ...metadata, version: "1.35" } });
  expect(errors(stated.design)).toEqual(["eks.retired-image"]);
  expect(errors((await draftOf({ managedNodeGroups })).design)).toEqual([]);
});

it("reads an unquoted 1.30, and asks for a missing region", async () => {
  expect((await draftOf({ metadata: { ...metadata, version: 1.3 } })).design.cluster.version).toBe("1.30");
  await expect(draftOf({ metadata: { name: "lab" } })).rejects.toThrow("metadata.region");
});
