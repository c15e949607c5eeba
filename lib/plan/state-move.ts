import type { Cloud } from "../clouds/cloud";
import type { Design } from "../design/envelope";
import type { Baseline } from "../terraform/state";

/** Each is a backend's URL, or the name of the local file. */
export interface StateMove {
  from: string;
  to: string;
}

const LOCAL = "terraform.tfstate";

/** Nothing before the first apply, when the bundle has no state to move. */
export function stateMoveOf(cloud: Cloud, design: Design, baseline?: Baseline): StateMove | undefined {
  if (!baseline || baseline.state.found || baseline.state.resources.length === 0) return undefined;
  const [from = LOCAL, to = LOCAL] = [baseline.design, design].map((side) => cloud.stateLocation(side)?.url);
  return from === to ? undefined : { from, to };
}

export const stateMoveText = ({ from, to }: StateMove) =>
  `Terraform's state moves from ${from} to ${to}. Run terraform init -migrate-state before you plan, or Terraform will not find the cluster.`;
