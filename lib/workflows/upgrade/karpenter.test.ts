import { expect, test } from "vitest";
import { fromTemplate } from "../../../test/fixtures/eks";
import { deployment, nodes } from "../../../test/support/kubernetes";
import { runningCluster } from "../../../test/support/upgrading";
import { bundleFiles } from "../bundle/bundle";

const [GENERAL] = fromTemplate("karpenter").karpenterPools;
const cluster = (version, karpenter, pool = GENERAL) =>
  runningCluster("eks", version, {
    "cluster.karpenter": { enabled: true, ...karpenter },
    karpenterPools: [pool],
  });
const withAmi = (ami) => ({ ...GENERAL, nodeClass: { ami } });
const controlPlane = (minor) => `Upgrade the control plane to ${minor}`;
const bundles = ({ steps }) => steps.map(({ review, ...step }) => bundleFiles(review, { step }));

test.each([
  [
    "1.33",
    "1.6.8",
    "1.36",
    [controlPlane("1.34"), "Upgrade Karpenter to 1.13.1", controlPlane("1.35"), controlPlane("1.36")],
  ],
  ["1.34", "1.6.8", "1.35", ["Upgrade Karpenter to 1.9.2", controlPlane("1.35")]],
  ["1.34", "1.9.0", "1.35", [controlPlane("1.35")]],
  ["1.35", "1.9.2", "1.37", ["Upgrade Karpenter to 1.14.1", controlPlane("1.36"), controlPlane("1.37")]],
])(
  "from %s with Karpenter %s to %s, the controller moves once, before it must",
  async (from, version, target, titles) => {
    const { steps, obstacle } = (await cluster(from, { version }, withAmi("al2023@latest"))).plan({ target });
    expect(obstacle).toBeUndefined();
    expect(steps.filter(({ kind }) => kind !== "pools").map(({ title }) => title)).toEqual(titles);
  },
);

test("the controller's step changes only its Helm release, and says when its nodes drift", async () => {
  const planned = (await cluster("1.35", { version: "1.9.2" })).plan({ target: "1.36" });
  const [{ review, notes }] = planned.steps;
  const changed = [...review.plan.changes, ...review.plan.documents].filter(
    ({ action }) => action !== "no-op",
  );
  expect(changed.map(({ address }) => address)).toEqual(["HelmRelease/karpenter"]);
  expect(notes.join()).toMatch(/NodePool\/general: .*every node drift/);
  expect(bundles(planned)[0]["README.md"]).toMatch(/karpenter-crd.*1\.13\.1/s);
});

test("an AMI release that is older than the new version is replaced before the control plane", async () => {
  const { steps } = (await cluster("1.34", {}, withAmi("al2023@v20251103"))).plan({ target: "1.36" });
  expect(steps.slice(0, 3).map(({ title }) => title)).toEqual([
    "Pin the AMI al2023@v20260724",
    controlPlane("1.35"),
    controlPlane("1.36"),
  ]);
  expect(steps[0].review.impacts).toContainEqual(
    expect.objectContaining({ pool: "NodePool/general", level: "rolling" }),
  );
});

test("a Karpenter that is managed elsewhere gets a note and no step", async () => {
  const own = await cluster("1.34", { mode: "existing", installedVersion: "1.6.8", nodeRole: "nodes" });
  const { steps } = own.plan({ target: "1.35" });
  expect(steps.map(({ kind }) => kind)).toEqual(["control-plane", "pools"]);
  expect(steps[0].notes.join()).toContain("it must run 1.9.2");
});

test("the control plane's step looks up a pinned AMI, and names one that does not follow", async () => {
  const stepOf = async (nodeClass) =>
    (await cluster("1.35", {}, { ...GENERAL, nodeClass })).plan({ target: "1.36" }).steps[0];
  const pinned = await stepOf({ ami: "al2023@v20260724" });
  expect(pinned.commands.join()).toContain(
    "/1.36/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-1.36-v20260724/image_id",
  );
  expect(pinned.notes.join()).not.toContain("self-managed, Karpenter");
  const fixed = await stepOf({ ami: "ami-0123456789abcdef0", amiFamily: "AL2023" });
  expect(fixed.notes.join()).toContain("The AMI of NodePool/general is not selected by an alias");
  expect([pinned, fixed].map(({ minutes }) => minutes.max > 10)).toEqual([true, false]);
});

test("a snapshot gives the drift's duration and peak, and does not block the step after the controller's", async () => {
  const { open, plan, checked, onNode } = await cluster("1.34", { version: "1.6.8" });
  const running = await open([
    nodes("launched", 20, { version: "v1.34.1", labels: { "karpenter.sh/nodepool": "general" } }),
    deployment("kube-system/karpenter", { image: "karpenter/controller:1.6.8", on: [onNode] }),
  ]);
  const [, step] = await checked("1.35", running);
  // A budget of 10% replaces 20 nodes in ten rounds of two.
  expect(step).toMatchObject({ minutes: { min: 60, max: 60 }, peakNodes: 6 + 20 + 2 });
  expect(step.lines["controller-versions"].status).toBe("passed");
  expect(bundles(plan({ target: "1.35" }, running))).toEqual(bundles(plan({ target: "1.35" })));
});

test("a snapshot fails a controller that is older than its design says", async () => {
  const { open, checked, onNode } = await cluster("1.34", { version: "1.9.2" });
  const running = await open([
    deployment("kube-system/karpenter", { image: "karpenter/controller:1.6.8", on: [onNode] }),
  ]);
  expect((await checked("1.35", running))[0].lines["controller-versions"].status).toBe("failed");
});
