import { expect, it } from "vitest";
import { filledWaves, place, wavesByTag, withRestLast } from "./wave-plan";

const tagged = (...values) => values.map((env, i) => ({ id: `c${i}`, tags: env ? { env } : {} }));

it("puts production after every other value, and untagged clusters last", () => {
  const order = ["dev", "qa2", "pre-prod", "prod-canary", "ring-2", "ring-10", "prod-test", "production", ""];
  const { waves } = wavesByTag(tagged(...order.toReversed()), "env");
  expect(waves.map(({ name }) => name)).toEqual([...order.slice(0, -1), "No env tag"]);
});

it("sends only the waves that have clusters", () => {
  const clusters = tagged("prod", "dev", "staging", "dev");
  const plan = place(wavesByTag(clusters, "env"), [clusters[2]], "out");
  expect(filledWaves(plan, clusters).map(({ wave }) => wave)).toEqual([
    { name: "dev", soakHours: 24, clusterIds: ["c1", "c3"] },
    { name: "prod", soakHours: 0, clusterIds: ["c0"] },
  ]);
});

it("adds a cluster that the waves lack to the last one, but not a cluster that was left out", () => {
  const clusters = tagged("dev", "prod", "prod", "dev");
  const kept = place(wavesByTag(clusters.slice(0, 2), "env"), [clusters[2]], "out");
  const waves = filledWaves(withRestLast(kept, clusters), clusters);
  expect(waves.map(({ wave }) => wave.clusterIds)).toEqual([["c0"], ["c1", "c3"]]);
});
