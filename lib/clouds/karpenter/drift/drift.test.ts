import { describe, expect, test } from "vitest";
import * as onAks from "../../../../test/fixtures/aks";
import { edited, production, reviewOf } from "../../../../test/fixtures/eks";
import * as onGke from "../../../../test/fixtures/gke";
import {
  GENERAL,
  REQUIREMENTS,
  withAutoProvisioning,
  withKarpenter,
} from "../../../../test/fixtures/karpenter-plans";
import { mapValues } from "../../../design/collections";
import { driftedAtOnce } from "../../../design/disruption-budgets";
import { headline } from "../../../engine/headline";
import { karpenterPoolImpacts, poolImpacts } from "../../../engine/impact/pool-impacts";
import { review } from "../../../engine/review";
import { destructiveActions } from "../../../workflows/approval/destructive-actions";
import { budgetsIn, paceText } from "./pace";

const POOL = "NodePool/general";
const inPool = (changes) =>
  Object.fromEntries(Object.entries(changes).map(([path, value]) => [`karpenterPools[0].${path}`, value]));
const onPool = ({ impacts }) => impacts.filter(({ pool }) => pool === POOL);
const worst = (reviewed) =>
  onPool(reviewed).map(({ level, someNodes }) => level + (someNodes ? " some" : ""))[0];

const start = withKarpenter();
function reviewEdit(edit, setting = {}) {
  const before = edited(start, inPool(setting));
  return reviewOf(before, edited(before, inPool(edit)));
}
const spec = (value) => ({ "nodeClass.configuration": JSON.stringify(value) });
const cpu = (operator, value) => ({
  requirements: [{ key: "karpenter.k8s.aws/instance-cpu", operator, values: [value] }],
});
const taint = (key) => ({ key, value: "", effect: "NO_SCHEDULE" });
const SUBNETS = ["subnet-0a", "subnet-0b"];

describe("an edit of a Karpenter pool", () => {
  test.each([
    [{ labels: { team: "a" } }, "rolling"],
    [{ labels: { team: "" } }, "rolling"],
    [{ annotations: { team: "a" } }, "rolling"],
    [{ taints: [taint("a")] }, "rolling"],
    [{ startupTaints: [taint("a")] }, "rolling"],
    [{ taints: [taint("b"), taint("a")] }, "none", { taints: [taint("a"), taint("b")] }],
    [{ expireAfter: "Never" }, "rolling"],
    [{ expireAfter: "43200m" }, "none"],
    [{ terminationGracePeriod: "1h" }, "rolling"],
    [{ "nodeClass.name": "other" }, "rolling"],
    [{ "limits.cpu": "10" }, "new-nodes"],
    [{ weight: 10 }, "new-nodes"],
    [{ requirements: [...REQUIREMENTS, { key: "kubernetes.io/os", values: ["linux"] }] }, "new-nodes"],
    [{ replicas: 2 }, "drained some", { replicas: 3, "limits.cpu": undefined }],
    [{ replicas: 2 }, "drained"],
    [{ "nodeClass.kind": "NodeClass" }, "drained"],
    [{ "disruption.consolidateAfter": "5m" }, "none"],
    [{ "disruption.budgets": [{ nodes: "50%" }] }, "none"],
    [
      { "disruption.budgets": [] },
      "unknown",
      { "disruption.budgets": [{ nodes: "0", reasons: ["Drifted"] }] },
    ],
    [{ "disruption.consolidationPolicy": "WhenEmpty" }, "none"],
    [{ "disruption.consolidateAfter": "1m" }, "unknown", { "disruption.consolidateAfter": "Never" }],
    [{ requirements: [] }, "new-nodes"],
    [{ "requirements[0].values": ["r", "m", "c"] }, "new-nodes"],
    [{ "requirements[0].values": ["m"] }, "rolling some"],
    [{ "requirements[0].operator": "NotIn" }, "rolling"],
    [{ requirements: [...REQUIREMENTS, { key: "team", operator: "Exists" }] }, "rolling some"],
    [cpu("Gte", "5"), "new-nodes", cpu("Gt", "4")],
    [cpu("Gt", "5"), "rolling some", cpu("Gt", "4")],
    [cpu("Lt", "64"), "rolling some", cpu("Gt", "4")],
    [{ capacityTypes: ["on-demand", "spot"] }, "new-nodes"],
    [{ capacityTypes: ["spot"] }, "rolling"],
    [{ capacityTypes: ["spot"] }, "rolling some", { capacityTypes: ["on-demand", "spot"] }],
    [{ zones: ["us-east-1a"] }, "rolling some"],
    [{ configuration: '{"template":{"spec":{"requirements":5}}}' }, "unknown"],
    [{ configuration: '{"disruption":{"budgets":"x"}}' }, "none"],
    [{ configuration: '{"future":1}' }, "unknown"],
    [{ "nodeClass.ami": "al2023@v20260801" }, "rolling"],
    [{ "nodeClass.amiFamily": "AL2023" }, "none"],
    [{ "nodeClass.amiFamily": "Custom" }, "rolling"],
    [{ "nodeClass.role": "other" }, "rolling"],
    [{ "nodeClass.userData": "#!/bin/sh" }, "rolling"],
    [{ "nodeClass.maxPods": 58 }, "rolling"],
    [{ "nodeClass.tags": { team: "a" } }, "rolling"],
    [{ "nodeClass.volumes": [{ size: "200Gi" }] }, "rolling"],
    [
      { "nodeClass.securityGroupIds": ["sg-0a", "sg-0b"] },
      "rolling",
      { "nodeClass.securityGroupIds": ["sg-0a"] },
    ],
    [{ "nodeClass.subnetIds": SUBNETS }, "new-nodes", { "nodeClass.subnetIds": SUBNETS.slice(1) }],
    [{ "nodeClass.subnetIds": SUBNETS.slice(1) }, "rolling some", { "nodeClass.subnetIds": SUBNETS }],
    [spec({ metadataOptions: { httpTokens: "required" } }), "none"],
    [spec({ metadataOptions: { httpPutResponseHopLimit: 2 } }), "rolling"],
    [spec({ detailedMonitoring: false }), "rolling"],
    [spec({ ipPrefixCount: 2 }), "new-nodes"],
    [spec({ future: 1 }), "unknown"],
    [{ "nodeClass.storageSize": "200Gi" }, "unknown", { "nodeClass.kind": "NodeClass" }],
    [{ labels: { team: "a" } }, "rolling", { "nodeClass.kind": "NodeClass" }],
    [{ "nodeClass.existing": true }, "unknown"],
    [{ "nodeClass.existing": false }, "unknown", { "nodeClass.existing": true }],
  ])("%j is %s", (edit, level, setting) => {
    const reviewed = reviewEdit(edit, setting);
    expect(worst(reviewed)).toBe(level);
    expect(headline(reviewed).tone).not.toBe("none");
  });

  test.each([
    [{ "nodeClass.tags": { team: "a" } }, "none"],
    [{ "nodeClass.diskSizeGb": 128 }, "none"],
    [{ "nodeClass.diskSizeGb": 256 }, "rolling"],
    [{ "nodeClass.imageFamily": "AzureLinux" }, "rolling"],
    [{ "nodeClass.maxPods": 50 }, "rolling"],
  ])("on AKS, %j is %s", (edit, level) => {
    expect(worst(onAks.reviewOf(withAutoProvisioning(), withAutoProvisioning(inPool(edit))))).toBe(level);
  });

  test("reaches each running pool that shares the node class", () => {
    const pools = (names, tags) => ({
      karpenterPools: names.map((name) => ({ ...GENERAL, name, nodeClass: { name: "shared", tags } })),
    });
    const reviewed = reviewOf(
      edited(start, pools(["a", "b"], {})),
      edited(start, pools(["a", "b", "c"], { x: "y" })),
    );
    expect(karpenterPoolImpacts(reviewed).map(({ pool, level }) => `${pool} ${level}`)).toEqual([
      "NodePool/a rolling",
      "NodePool/b rolling",
      "NodePool/c new-nodes",
    ]);
    expect(headline(reviewed).text).toBe(
      "Updates EC2NodeClass/shared, which drains and replaces every node in NodePool/a and NodePool/b. Also adds NodePool/c.",
    );
  });

  test("counts the running nodes that stop matching", () => {
    const machines = [
      { machine: "m6i.large", spot: false, nodes: 18 },
      { machine: "c6i.large", spot: false, nodes: 7 },
    ];
    const facts = { pools: { [POOL]: { nodes: 25, versions: [], machines } }, otherNodes: [] };
    const impactOf = (edit) => onPool(review({ ...reviewEdit(edit), today: "2026-09-01", facts }))[0];
    expect(impactOf({ "requirements[0].values": ["m"] })).toMatchObject({
      nodes: { min: 7, max: 7 },
      surge: 3,
    });
    expect(impactOf({ zones: ["us-east-1a"] }).nodes).toEqual({ min: 0, max: 25 });
    expect(impactOf({ labels: { a: "b" } }).reason).toContain("replacing 25 nodes takes 9 rounds of up to 3");
  });
});

describe("adding a pool", () => {
  const added = (before, facts?) =>
    worst(
      review({
        ...reviewOf(before, edited(before, { karpenterPools: [GENERAL] })),
        today: "2026-09-01",
        facts,
      }),
    );
  const own = withKarpenter({ karpenterPools: [] });
  const elsewhere = edited(own, { "cluster.karpenter.mode": "existing" });
  const running = (...nodePools) => ({ pools: {}, otherNodes: [], nodePools });

  test("is unknown if it may overwrite a running NodePool", () => {
    expect([added(own), added(own, running("other")), added(elsewhere, running("other"))]).toEqual(
      Array(3).fill("new-nodes"),
    );
    expect([added(own, running("general")), added(elsewhere)]).toEqual(["unknown", "unknown"]);
  });

  test.each([
    ["default", "unknown"],
    ["web", "new-nodes"],
  ])("named %s on AKS is %s", (name, level) => {
    const [before, after] = [[], [{ name }]].map((karpenterPools) =>
      withAutoProvisioning({ karpenterPools }),
    );
    expect(onAks.reviewOf(before, after).impacts[0].level).toBe(level);
  });
});

describe("deleting a pool", () => {
  test.each([
    [undefined, "drained"],
    ["0s", "undrained"],
  ])("with a grace period of %s is %s, and destructive", (terminationGracePeriod, level) => {
    const reviewed = reviewOf(
      edited(start, inPool({ terminationGracePeriod })),
      edited(start, { karpenterPools: [] }),
    );
    expect(worst(reviewed)).toBe(level);
    expect(headline(reviewed).tone).toBe("danger");
    expect(destructiveActions(reviewed)).toContainEqual({
      name: POOL,
      text: "is deleted with all of its nodes",
    });
  });
});

describe("a control plane upgrade", () => {
  test.each([
    [{}, "rolling"],
    [{ "nodeClass.ami": "al2023@latest" }, "rolling"],
    [{ "nodeClass.ami": "ami-0123", "nodeClass.amiFamily": "AL2023" }, "none"],
    [{ "nodeClass.existing": true }, "unknown"],
    [{ "nodeClass.kind": "NodeClass", "nodeClass.existing": true }, "rolling"],
  ])("of a pool with %j is %s", (setting, level) => {
    const before = edited(start, inPool(setting));
    expect(worst(reviewOf(before, edited(before, { "cluster.version": "1.35" })))).toBe(level);
  });

  test("is unknown where NodePools are not in the design", () => {
    const ofCluster = ({ impacts }) =>
      impacts.find(({ pool, arguments: [name] }) => !pool && /^(kubernetes_)?version$/.test(name)).level;
    const onEks = (before) => ofCluster(reviewOf(before, edited(before, { "cluster.version": "1.35" })));
    const autoMode = production({
      "cluster.version": "1.34",
      'cluster.arguments["compute_config.enabled"]': true,
    });
    expect([start, withKarpenter({ karpenterPools: [] }), autoMode].map(onEks)).toEqual([
      "none",
      "unknown",
      "unknown",
    ]);
    const [before, after] = ["1.34", "1.35"].map((version) =>
      withAutoProvisioning({
        "cluster.version": version,
        "cluster.upgradeChannel": "none",
        karpenterPools: [],
      }),
    );
    expect(ofCluster(onAks.reviewOf(before, after))).toBe("unknown");
  });

  test("leaves the managed pools alone where NodePools are not in the design", () => {
    const levels = (of, before) => {
      const reviewed = of.reviewOf(
        before,
        of.edited(before, { "cluster.version": "1.35", "cluster.nodeVersion": "1.34" }),
      );
      expect(reviewed.impacts[0].level).toBe("unknown");
      return [...new Set(poolImpacts(reviewed).map(({ level }) => level))];
    };
    const aks = (channel) =>
      withAutoProvisioning({
        "cluster.version": "1.34",
        "cluster.upgradeChannel": channel,
        karpenterPools: [],
      });
    expect(levels(onAks, aks("none"))).toEqual(["none"]);
    expect(levels({ reviewOf, edited }, withKarpenter({ karpenterPools: [] }))).toEqual(["none"]);
    // With a channel, AKS may upgrade the node pools too.
    expect(levels(onAks, aks("patch"))).toEqual(["unknown"]);
  });

  test("replaces auto-provisioned nodes on AKS, even for a patch", () => {
    const [before, after] = ["1.34.1", "1.34.2"].map((version) =>
      withAutoProvisioning({ "cluster.version": version, "cluster.upgradeChannel": "none" }),
    );
    expect(worst(onAks.reviewOf(before, after))).toBe("rolling");
  });
});

test.each([
  ["1.11.0", "1.12.0", "rolling"],
  ["1.12.0", "1.13.0", "none"],
  ["1.13.0", "1.12.0", "unknown"],
  ["1.14.0", "1.15.0", "unknown"],
])("going from Karpenter %s to %s is %s, for Karpenter's pools only", (was, now, level) => {
  const reviewed = reviewOf(
    ...[was, now].map((version) => edited(start, { "cluster.karpenter.version": version })),
  );
  expect(karpenterPoolImpacts(reviewed)[0].level).toBe(level);
  expect(new Set(poolImpacts(reviewed).map((pool) => pool.level))).toEqual(new Set(["none"]));
});

test("moving Karpenter to another namespace is one impact of its Helm release", () => {
  const { impacts } = reviewOf(start, edited(start, { "cluster.karpenter.namespace": "karpenter" }));
  expect(impacts.filter(({ address }) => address === "HelmRelease/karpenter")).toMatchObject([
    { level: "unknown", reason: expect.stringContaining("installs it in the new namespace") },
  ]);
});

test("the strictest budget for drift sets the pace", () => {
  const window = { nodes: "0", schedule: "0 9 * * mon-fri", duration: "8h" };
  const budgets = {
    none: undefined,
    empty: [],
    two: [{ nodes: "20%" }, { nodes: "3" }],
    otherReason: [{ nodes: "1", reasons: ["Empty"] }],
    scheduled: [window, { nodes: "50%", reasons: ["Drifted"] }],
    zero: [{ nodes: "0%" }],
  };
  expect(mapValues(budgets, (own) => driftedAtOnce(budgetsIn(own), 41))).toEqual({
    none: 5,
    empty: 41,
    two: 3,
    otherReason: 41,
    scheduled: 21,
    zero: 0,
  });
  expect(paceText(budgetsIn(budgets.scheduled))).toContain(
    'no replacement for 8h from each "0 9 * * mon-fri"',
  );
  expect(paceText(budgetsIn(budgets.zero))).toContain("until the nodes expire");
});

test("an empty list of budgets lets every node drain at once", () => {
  const reviewed = reviewEdit({ labels: { a: "b" } }, { configuration: "disruption: { budgets: [] }" });
  expect(onPool(reviewed)[0].reason).toContain("every node can be draining at once");
});

test("a review says when the cluster has nodes that its design does not describe", () => {
  const unseen = (of, design) => of(design, design).unseenNodes?.join();
  expect(unseen(reviewOf, production())).toBeUndefined();
  expect(unseen(reviewOf, start)).toBeUndefined();
  expect(unseen(reviewOf, withKarpenter({ karpenterPools: [] }))).toMatch(
    /^Karpenter .* does not count those nodes/,
  );
  expect(unseen(onAks.reviewOf, withAutoProvisioning())).toMatch(/^Node auto-provisioning/);
  const provisioning = onGke.fromTemplate("production", { "cluster.autoProvisioning.enabled": true });
  expect(unseen(onGke.reviewOf, provisioning)).toMatch(/^GKE creates node pools/);
});

test("a new node class may overwrite that of a NodePool which the design does not describe", () => {
  const { cloud, baseline, design } = reviewOf(
    start,
    edited(start, { "karpenterPools[1]": { ...GENERAL, name: "batch" } }),
  );
  const levelWith = (nodePools) =>
    review({
      cloud,
      baseline,
      design,
      today: "2026-09-01",
      facts: { pools: {}, otherNodes: [], nodePools },
    }).impacts.find(({ address }) => address === "EC2NodeClass/batch").level;
  expect(levelWith(["general"])).toBe("none");
  expect(levelWith(["general", "legacy"])).toBe("unknown");
});
