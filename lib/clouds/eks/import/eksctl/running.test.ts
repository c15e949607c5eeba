import { expect, it } from "vitest";
import { changed, documentsIn, importing, TODAY } from "../../../../../test/fixtures/import";
import { baselineFrom } from "../../../../engine/predict/predict";
import { blocking, review } from "../../../../engine/review";
import { adoptedBaseline } from "../../../../workflows/adoption/baseline";
import { findDrift } from "../../../../workflows/drift/drift";

const [CLUSTER, WEB, JOBS] = documentsIn("eks/described.txt");
const FILE = {
  apiVersion: "eksctl.io/v1alpha5",
  kind: "ClusterConfig",
  metadata: { name: "shop", region: "eu-west-1", version: "1.34" },
  addons: [{ name: "vpc-cni" }],
  nodeGroups: [{ name: "legacy" }],
  managedNodeGroups: [
    { name: "jobs", instanceType: "m5.xlarge", minSize: 1, maxSize: 4, volumeSize: 120 },
    { name: "db", desiredCapacity: 3, taints: [{ key: "db", effect: "NoSchedule" }], labels: { tier: "db" } },
  ],
};
const shop = await importing([FILE, CLUSTER]);
const { cloud } = shop;

const reviewOf = (edits, baseline = shop.baseline) =>
  review({ cloud, design: cloud.schema.parse(changed(baseline.design, edits)), baseline, today: TODAY });
const ignoredIn = ({ module }, name) =>
  module.resources
    .find(({ address }) => address === `aws_eks_node_group.${name}`)
    .lifecycle.ignoreChanges.map((path) => path.at(-1));

it("makes one baseline of a file and its cluster's description, with nothing to change", () => {
  expect(shop.design).toMatchObject({
    cluster: { version: "1.35", nodeVersion: "1.34", nodeRole: { mode: "new" } },
    pools: [
      { name: "db", size: { mode: "fixed", count: 3 }, taints: [{ effect: "NO_SCHEDULE" }] },
      { name: "jobs", machineType: "m5.xlarge", diskSizeGb: 120 },
    ],
  });
  expect(shop.reviewed.plan.changes.filter(({ action }) => action !== "no-op")).toEqual([]);
  expect(blocking(shop.reviewed.findings)).toEqual([]);
  const { plan } = reviewOf({}, adoptedBaseline(cloud, shop.design, true));
  expect(plan.imports.map(({ id }) => id).sort()).toEqual(["shop", "shop:db", "shop:jobs"]);
  expect(shop.design.adopted.unseenNodes).toEqual([expect.stringContaining("self-managed")]);
  expect(shop.leftOut).toContainEqual(expect.objectContaining({ owner: "vpc-cni", subject: "Add-on" }));
});

it("copies a group's SSH key, and does not take two unknown roles to be the same role", async () => {
  const groups = [
    { name: "a", ssh: { publicKeyName: "ops" } },
    { name: "b", amiFamily: "WindowsServer2022CoreContainer" },
  ];
  const { design, reviewed } = await importing([{ ...FILE, managedNodeGroups: groups }, CLUSTER]);
  expect(design.pools[0].ssh.keyName).toBe("ops");
  expect(
    reviewed.findings
      .filter(({ rule }) => /windows-role|unused-field/.test(rule))
      .map(({ path }) => path)
      .join(),
  ).not.toContain("pools");
});

it("ignores every argument that only the file gave", () => {
  for (const name of ["db", "jobs"]) {
    const { body } = shop.reviewed.module.resources.find(({ address }) => address.endsWith(`group.${name}`));
    const written = Object.keys({ ...body, ...body.scaling_config }).filter((key) => body[key] !== undefined);
    expect(written.filter((key) => !ignoredIn(shop.reviewed, name).includes(key)).sort()).toEqual([
      "cluster_name",
      "node_group_name",
      "region",
      "scaling_config",
    ]);
  }
});

it("writes an argument once it is edited, also when the edit is reverted later", () => {
  const upgraded = reviewOf({ "cluster.nodeVersion": undefined });
  expect(upgraded.plan.pools.map(({ action, changedPaths }) => [action, changedPaths[0]])).toEqual([
    ["update", ["version"]],
    ["update", ["version"]],
  ]);
  expect(ignoredIn(upgraded, "db")).toContain("node_role_arn");
  expect(ignoredIn(reviewOf({}, baselineFrom(upgraded)), "db")).not.toContain("version");
  const grown = baselineFrom(reviewOf({ "pools.jobs.size.max": 9 }));
  expect(reviewOf({ "pools.jobs.size.max": 4 }, grown).plan.counts.change).toBe(1);
});

it("refuses to create a group with a placeholder", () => {
  const errors = blocking(reviewOf({ "pools.jobs.spot": true, "cluster.nodeVersion": undefined }).findings);
  expect(errors.map(({ path }) => path).sort()).toEqual(["pools.jobs.role", "pools.jobs.subnetIds"]);
});

it("prefers a group's description, and leaves out a group that the cluster does not have", async () => {
  const { design, leftOut } = await importing([CLUSTER, WEB, JOBS, FILE]);
  expect(design.pools).toMatchObject([{ name: "jobs", machineType: "c6i.xlarge" }, { name: "web" }]);
  expect(design.adopted.unconfirmed).toBeUndefined();
  expect(leftOut).toContainEqual(expect.objectContaining({ owner: "db", subject: "Node group" }));
});

it("finds drift in a group's description, and none in the file", async () => {
  const driftFrom = async (files) => findDrift(cloud, shop.baseline, (await importing(files)).design);
  const edited = await driftFrom([changed(FILE, { "managedNodeGroups[0].maxSize": 7 }), CLUSTER]);
  expect([edited.found, edited.notChecked.filter(({ pool }) => pool).length]).toEqual([[], 2]);
  expect((await driftFrom([CLUSTER, JOBS])).found.map(({ label }) => label)).toContain("node_role_arn");
});

it("names a file that is for another region", async () => {
  await expect(importing([changed(FILE, { "metadata.region": "us-east-1" }), CLUSTER])).rejects.toThrow(
    "is for shop in us-east-1, but the description is of shop in eu-west-1",
  );
});

it("prices the disks that the file states, for as long as the group keeps that launch template", async () => {
  const diskCost = ({ estimate }) => estimate.lines.find(({ kind }) => kind === "Disks");
  // db has 3 nodes of 80 GiB, and jobs has 1 to 4 nodes of 120 GiB.
  expect(diskCost(shop.reviewed)).toMatchObject({
    min: expect.closeTo(360 * 0.08),
    max: expect.closeTo(720 * 0.08),
    leftOut: [],
  });
  const unknown = ["disks defined in existing launch templates"];
  expect(diskCost(reviewOf({ "pools.jobs.launchTemplate.version": "2" })).leftOut).toEqual(unknown);
  expect(diskCost((await importing([CLUSTER, WEB])).reviewed).leftOut).toEqual(unknown);
});

it("has no note on the log retention of a cluster without logs", async () => {
  const { design, reviewed } = await importing([changed(CLUSTER, { "cluster.logging": undefined })]);
  expect(design.cluster).toMatchObject({ logs: [], logRetention: "unmanaged" });
  expect(reviewed.findings.filter(({ rule }) => rule === "unused-field")).toEqual([]);
});
