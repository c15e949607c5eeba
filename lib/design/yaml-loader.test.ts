import { expect, test, vi } from "vitest";

const TODAY = "2026-12-31";
const withAddon = (design, configuration) => ({
  ...design,
  cluster: { ...design.cluster, addons: [{ name: "coredns", configuration }] },
});

test("EKS works without the YAML parser until a design contains YAML", async () => {
  // Other test files have loaded the parser already.
  vi.resetModules();
  const { loadCloud } = await import("../clouds/registry");
  const { review } = await import("../engine/review");
  const { reviewing } = await import("../../test/fixtures/reviewing");
  const { findReplacementHints } = await import("../engine/replacement-hints");
  const { containsYaml, isYamlParserLoaded } = await import("./yaml-loader");
  const { eks: cloud } = await import("../clouds/eks");
  const rulesOf = (design) => review({ cloud, design, today: TODAY }).findings.map(({ rule }) => rule);

  const [{ design: production }] = cloud.templates;
  const windows = { ...production, pools: cloud.presets.map(({ pool }) => pool(production)) };
  for (const design of [
    ...cloud.templates.map(({ design }) => design),
    windows,
    withAddon(production, "{ }"),
  ]) {
    const unchanged = reviewing(cloud).reviewOf(design, design);
    expect(containsYaml([design, unchanged.baseline])).toBe(false);
    for (const field of cloud.fields) findReplacementHints(unchanged, field);
    if (design === production)
      for (const field of cloud.poolFields) findReplacementHints(unchanged, field, design.pools[0].name);
  }
  expect(rulesOf(withAddon(production, '{"a": 1,}'))).toContain("eks.addon-configuration");
  expect(isYamlParserLoaded()).toBe(false);

  const yaml = withAddon(production, "replicaCount:3");
  expect(containsYaml(yaml.cluster)).toBe(true);
  expect(containsYaml({ "aws_eks_addon.coredns": { configuration_values: { real: "a: 1" } } })).toBe(true);
  expect(() => rulesOf(yaml)).toThrow("the YAML parser is not loaded");
  await loadCloud("eks");
  expect(rulesOf(yaml)).toContain("eks.addon-configuration");
});

test("AKS reads a Karpenter pool's settings in YAML without EKS having been loaded", async () => {
  vi.resetModules();
  const cloud = await (await import("../clouds/registry")).loadCloud("aks");
  const karpenterPools = [{ name: "general", configuration: "limits: { cpu: 8 }" }];
  const design = cloud.schema.parse({ ...cloud.templates[0].design, karpenterPools });
  expect(cloud.clusterModel(design).karpenterPools[0].limits.cpus).toBe(8);
});
