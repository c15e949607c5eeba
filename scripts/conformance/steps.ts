/** Slipway's side of a chain of designs: what it predicts for each, and the bundle that it exports. */
import type { Design } from "../../lib/design/design";
import { shortHash } from "../../lib/design/hash";
import type { Cloud } from "../../lib/engine/cloud";
import { baselineAfter, predict } from "../../lib/engine/predict/predict";
import type { Plan } from "../../lib/terraform/plan/plan";
import type { Baseline } from "../../lib/terraform/state";
import { terraformFiles } from "../../lib/workflows/bundle/bundle";
import type { Files } from "../../lib/workflows/bundle/manifest";

/** Long and varied enough for any argument that takes a password. Two variables differ, as Slipway has to assume. */
const secretOf = (name: string) => `Not-a-secret-${shortHash(name, 6)}-1`;

export interface Step {
  plan: Plan;
  /** The bundle as a child module. It has no provider block, and no `prevent_destroy` to hide a replacement. */
  files: Files;
}

export function stepsOf(cloud: Cloud, designs: Design[]): Step[] {
  let baseline: Baseline | undefined;
  return designs.map((design) => {
    const predicted = predict(cloud, design, baseline);
    baseline = baselineAfter(cloud, design, baseline);
    const files = terraformFiles(predicted);
    const resources = [files["network.tf"], files["cluster.tf"], files["node_pools.tf"]].join("\n");
    const variables = (predicted.module.variables ?? []).map(
      ({ name }) => `variable "${name}" {\n  sensitive = true\n  default = "${secretOf(name)}"\n}\n`,
    );
    return {
      plan: predicted.plan,
      files: {
        "main.tf": resources.replace(/^ +prevent_destroy += true$/gm, ""),
        "variables.tf": variables.join("\n"),
      },
    };
  });
}

export type Chain = Design[];
