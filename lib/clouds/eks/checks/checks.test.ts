import { expect, it } from "vitest";
import { production, reviewOf } from "../../../../test/fixtures/eks";
import { example } from "../../../../test/fixtures/reviewing";
import { accessCases } from "../../../../test/fixtures/rule-cases/eks/access";
import { addonCases } from "../../../../test/fixtures/rule-cases/eks/addons";
import { argumentCases } from "../../../../test/fixtures/rule-cases/eks/arguments";
import { clusterCases } from "../../../../test/fixtures/rule-cases/eks/cluster";
import { karpenterControllerCases } from "../../../../test/fixtures/rule-cases/eks/karpenter-controller";
import { eksKarpenterPoolCases } from "../../../../test/fixtures/rule-cases/karpenter-pools";
import { nameCases } from "../../../../test/fixtures/rule-cases/eks/names";
import { networkCases } from "../../../../test/fixtures/rule-cases/eks/network";
import { podLossCases } from "../../../../test/fixtures/rule-cases/eks/pod-losses";
import { nodeCases } from "../../../../test/fixtures/rule-cases/eks/nodes";
import { poolCases } from "../../../../test/fixtures/rule-cases/eks/pools";
import { prerequisiteCases } from "../../../../test/fixtures/rule-cases/eks/prerequisites";
import { recommendationCases } from "../../../../test/fixtures/rule-cases/eks/recommendations";
import { AUTO, groups, POOLS, ROLE, switches } from "../../../../test/fixtures/rule-cases/eks/settings";
import { versionCases } from "../../../../test/fixtures/rule-cases/eks/versions";
import { testRules } from "../../../../test/fixtures/rule-cases/test-rules";
import { eks } from "../index";

testRules(eks, production, [
  accessCases,
  addonCases,
  argumentCases,
  clusterCases,
  karpenterControllerCases,
  eksKarpenterPoolCases,
  nameCases,
  networkCases,
  podLossCases,
  poolCases,
  nodeCases,
  prerequisiteCases,
  recommendationCases,
  versionCases,
]);

const found = (severities, ...history) =>
  reviewOf(...history).findings.filter(({ severity }) => severities.includes(severity));

it("has no warning for the production template", () => {
  const { design } = eks.templates.find(({ id }) => id === "production");
  expect(found(["error", "warning"], design)).toEqual([]);
});

it("has no error for any template, nor for the example", async () => {
  const designs = [...eks.templates, await example("eks-production")].map(({ design }) => design);
  expect(designs.flatMap((design) => found(["error"], design))).toEqual([]);
});

it("lets a running cluster turn Auto Mode on, whatever it was created with", () => {
  expect(found(["error"], production(), production({ "cluster.arguments": switches(true) }))).toEqual([]);
});

it("finds no error when Auto Mode's arguments are removed, since the provider keeps their values", () => {
  const applied = production({ "cluster.arguments": { ...AUTO, ...POOLS, ...ROLE } });
  expect(found(["error"], applied, production())).toEqual([]);
});

it("warns of a pinned release that an upgrade leaves behind, which the provider does not send", () => {
  const pinned = { "pools[1].arguments": { release_version: "1.35.3-20260801" } };
  const findings = found(
    ["error", "warning"],
    production(pinned),
    production({ ...pinned, "cluster.version": "1.36" }),
  );
  expect(findings).toMatchObject([{ rule: "eks.image-release", severity: "warning" }]);
});

it("takes Bottlerocket's own release numbers", () => {
  const design = production({
    "pools[1].amiType": "BOTTLEROCKET_x86_64",
    "pools[1].arguments": { release_version: "1.51.0-47438798" },
  });
  expect(found(["error", "warning"], design)).toEqual([]);
});

it("gives one piece of advice for many groups, with a fix for them all", () => {
  const pools = groups(20).map((pool) => ({ ...pool, podsReachMetadata: true }));
  const advice = found(["warning"], production({ pools }));
  expect(advice).toMatchObject([
    { message: expect.stringContaining("16 more"), fix: { edits: { length: 20 } } },
  ]);
});
