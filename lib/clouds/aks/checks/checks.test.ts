import { expect, it } from "vitest";
import { edited, production, reviewOf } from "../../../../test/fixtures/aks";
import { example } from "../../../../test/fixtures/reviewing";
import { accessCases } from "../../../../test/fixtures/rule-cases/aks/access";
import { addonCases } from "../../../../test/fixtures/rule-cases/aks/addons";
import { argumentCases } from "../../../../test/fixtures/rule-cases/aks/arguments";
import { clusterCases } from "../../../../test/fixtures/rule-cases/aks/cluster";
import { aksKarpenterPoolCases } from "../../../../test/fixtures/rule-cases/karpenter-pools";
import { nameCases } from "../../../../test/fixtures/rule-cases/aks/names";
import { networkCases } from "../../../../test/fixtures/rule-cases/aks/network";
import { podLossCases } from "../../../../test/fixtures/rule-cases/aks/pod-losses";
import { poolCases } from "../../../../test/fixtures/rule-cases/aks/pools";
import { prerequisiteCases } from "../../../../test/fixtures/rule-cases/aks/prerequisites";
import { recommendationCases } from "../../../../test/fixtures/rule-cases/aks/recommendations";
import {
  AZURE,
  BALANCED,
  FIXED,
  KUBENET,
  LONG_TERM,
  pools,
  ZONE_ID,
} from "../../../../test/fixtures/rule-cases/aks/settings";
import { versionCases } from "../../../../test/fixtures/rule-cases/aks/versions";
import { testRules } from "../../../../test/fixtures/rule-cases/test-rules";
import { applyEdits, parsePath, valueAt } from "../../../design/path";
import { aks } from "../index";

testRules(aks, production, [
  accessCases,
  addonCases,
  argumentCases,
  clusterCases,
  aksKarpenterPoolCases,
  nameCases,
  networkCases,
  podLossCases,
  poolCases,
  prerequisiteCases,
  recommendationCases,
  versionCases,
]);

it("completes a partial switch to or from Cilium, and keeps the user's edit", () => {
  const mended = (from, edit) => {
    const design = edited(from, edit);
    const { fix } = reviewOf(from, design).findings.find(({ rule }) => rule === "aks.network-profile");
    return applyEdits(design, fix.edits).network;
  };
  expect(mended(production(AZURE), { "network.policy": "cilium" })).toMatchObject({
    dataPlane: "cilium",
    policy: "cilium",
  });
  expect(mended(production(), { "network.policy": "azure" })).toMatchObject({
    dataPlane: "azure",
    policy: "azure",
  });
});

// prettier-ignore
it.each([
  ["aks.network-profile", "network.dataPlane", "azure", {}],
  ["aks.network-profile", "network.policy", "calico", {}],
  ["aks.network-profile", "network.dataPlane", "cilium", AZURE],
  ["aks.network-profile", "network.policy", "cilium", AZURE],
  ["aks.network-profile", "network.plugin", "kubenet", {}],
  ["aks.network-profile", "network.dataPlane", "cilium", KUBENET],
  ["aks.outbound", "network.outbound", "userDefinedRouting", { "network.mode": "managed" }],
  ["aks.workload-identity", "cluster.oidcIssuer", false, {}],
  ["aks.private-dns", "cluster.identity.mode", "system", { "cluster.privateDnsZone": ZONE_ID }],
  ["aks.private-dns", "cluster.publicName", false, { "cluster.privateDnsZone": "None", "cluster.publicName": true }],
  ["aks.long-term-tier", "cluster.tier", "Standard", LONG_TERM],
  ["aks.long-term-tier", "cluster.supportPlan", "KubernetesOfficial", LONG_TERM],
  ["aks.channels", "cluster.nodeImageChannel", "SecurityPatch", { "cluster.upgradeChannel": "node-image" }],
  ["aks.version-moved-by-azure", "cluster.upgradeChannel", "patch", { "cluster.upgradeChannel": "none", "pools[1].version": "1.34" }],
  ["aks.cost-analysis", "cluster.tier", "Free", { "cluster.arguments": { cost_analysis_enabled: true } }],
  ["aks.system-pool", "pools[1].spot", true, { "pools[1].mode": "System" }],
  ["aks.system-taint", "pools[1].mode", "System", { "pools[1].taints": [{ key: "dedicated" }] }],
  ["aks.ephemeral-disk", "pools[1].diskType", "Ephemeral", { "pools[1].diskType": "Managed", "pools[1].machineType": "Standard_D8s_v5" }],
  ["aks.ephemeral-disk", "pools[1].diskSizeGb", 1024, {}],
  ["aks.deallocate", "pools[1].evictionPolicy", "Deallocate", { "pools[1].spot": true }],
])("has a fix for %s that keeps %s at %s", (rule, field, value, setting) => {
  const base = production(setting);
  const design = edited(base, { [field]: value });
  for (const applied of [[], [base]]) {
    const found = (own) => reviewOf(...applied, own).findings.find((finding) => finding.rule === rule);
    const { message, fix, otherFix = fix } = found(design);
    const fixed = [fix, otherFix].map(({ edits }) => edited(applyEdits(design, edits)));
    const kept = fixed.find((own) => valueAt(own, parsePath(field)) === value);
    expect(kept).toBeDefined();
    expect(found(kept)?.message).not.toBe(message);
  }
});

it("lets long-term support skip a minor", () => {
  const design = production({
    "cluster.tier": "Premium",
    "cluster.supportPlan": "AKSLongTermSupport",
    "cluster.version": "1.33",
  });
  const { findings } = reviewOf(design, edited(design, { "cluster.version": "1.35" }));
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
});

const above = (severities, { findings }) =>
  findings.filter(({ severity }) => severities.includes(severity)).map(({ message }) => message);

it.each(aks.presets)("finds no error and no warning in a pool from the $id preset", ({ pool }) => {
  const base = production({ "network.dataPlane": "azure", "network.policy": "calico" });
  expect(above(["error", "warning"], reviewOf(edited(base, { "pools[2]": pool(base) })))).toEqual([]);
});

it("finds no error in the examples, nor in the move between them", async () => {
  const [{ design: overlay }, { design: cilium }] = await Promise.all(
    ["aks-overlay", "aks-cilium"].map(example),
  );
  for (const history of [[overlay], [cilium], [overlay, cilium]])
    expect(above(["error"], reviewOf(...history))).toEqual([]);
});

it("gives one note for all the pools that it concerns", () => {
  const { findings } = reviewOf(production({ pools: pools(40) }));
  expect(findings.filter(({ rule }) => rule === "aks.host-encryption")).toMatchObject([
    { fix: { edits: { length: 40 } } },
  ]);
});

// prettier-ignore
it.each([
  ["aks.long-term-exit", { "cluster.supportPlan": "KubernetesOfficial", "cluster.tier": "Standard" }, LONG_TERM],
  ["aks.policy-not-sent", { "network.policy": "calico" }, { ...AZURE, ...BALANCED }],
  ["aks.overlay-remakes-pools", { "network.plugin": "overlay" }, KUBENET],
  ["aks.overlay-move", { "network.plugin": "overlay" }, KUBENET],
  ["aks.one-way-argument", BALANCED, FIXED],
])("has no %s for the same edit of a cluster that allows it", (rule, edit, setting) => {
  const base = production(setting);
  expect(reviewOf(base, edited(base, edit)).findings.map((own) => own.rule)).not.toContain(rule);
});
