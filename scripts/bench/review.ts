/** The review that follows each edit, and the planning of a round of upgrades. */
import { CLOUD_IDS, loadCloud } from "../../lib/clouds/registry";
import type { Cloud } from "../../lib/engine/cloud";
import { baselineAfter } from "../../lib/engine/predict/predict";
import { review } from "../../lib/engine/review";
import { minorOf } from "../../lib/kubernetes/versions";
import { tuneForServer } from "../../lib/server/launch/tune-v8";
import type { Baseline } from "../../lib/terraform/state";
import { planUpgrade } from "../../lib/workflows/upgrade/planner";
import { TODAY } from "../conformance/field-editor";
import { edited, withPools } from "./designs";
import { checkAtMost, elapsed, printFigure, warmMedian } from "./measure";

export function benchReview(cloud: Cloud): void {
  const [hundred = NaN, thousand = NaN] = [100, 1000].map((pools) => {
    const design = withPools(cloud, pools);
    const baseline = baselineAfter(cloud, design);
    return warmMedian(
      (run) => edited(design, run),
      (own) => review({ cloud, design: own, baseline, today: TODAY }),
    );
  });
  checkAtMost(`${cloud.label}, 100 pools: an edit, with checks, capacity and cost`, hundred, "ms", 16);
  checkAtMost(`${cloud.label}: the same with 1,000 pools`, thousand / hundred, "times as long", 12);
}

/** Every template of every cloud in turn, each under a name of its own, one minor up. No two share a plan. */
export async function benchRound(): Promise<void> {
  // Only a server plans rounds.
  tuneForServer();
  const kinds = (await Promise.all(CLOUD_IDS.map(loadCloud))).flatMap((cloud) =>
    cloud.templates.map(({ design }) => ({ cloud, design })),
  );
  let [steps, time] = [0, 0];
  for (let i = 0; i < 1000; i++) {
    const { cloud, design } = kinds[i % kinds.length]!;
    // As in a server, a baseline is read from its text, planned and let go.
    const stored = JSON.stringify(baselineAfter(cloud, { ...design, name: `c${i}` }));
    const situation = { cloud, baseline: JSON.parse(stored) as Baseline, today: TODAY };
    time += await elapsed(() => {
      const plan = planUpgrade(situation, { target: `1.${minorOf(design.cluster.version) + 1}`, pools: {} });
      if (plan.steps.length === 0) throw new Error(`No upgrade was planned. ${plan.obstacle}`);
      steps += plan.steps.length;
    });
  }
  printFigure("A round of 1,000 clusters has", steps, "steps");
  checkAtMost("Planning them", time / 1000, "s", 5);
}
