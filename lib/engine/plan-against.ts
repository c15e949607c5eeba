import type { Design } from "../design/design";
import { withOnlyChanges, type DocumentChange } from "../terraform/documents";
import type { Plan, ResourceChange } from "../terraform/plan/plan";
import type { Module } from "../terraform/resources";
import { runningDesign, type Baseline } from "../terraform/state";
import type { Cloud } from "./cloud";
import { designImpacts } from "./design-impacts";
import type { Impact } from "./impact/rule";
import type { LiveFacts } from "./live/facts";
import { changesFor, documentsFor, planOf } from "./predict/predict";

export interface PlannedBundle {
  cloud: Cloud;
  design: Design;
  module: Module;
  plan: Plan;
  facts?: LiveFacts;
}

export interface PlanWithImpacts {
  plan: Plan;
  impacts: Impact[];
}

/** A plan of only `changes`, with their impact on the cluster in `state`. `allChanges` is the whole plan. */
export function planWithImpacts(
  { cloud, design, facts }: Pick<PlannedBundle, "cloud" | "design" | "facts">,
  state: Baseline | undefined,
  changes: ResourceChange[],
  allChanges: ResourceChange[],
  documents?: DocumentChange[],
): PlanWithImpacts {
  const plan = planOf(cloud, changes, state, documents);
  return {
    plan,
    impacts: designImpacts({ cloud, design, before: runningDesign(state), plan, allChanges, facts }),
  };
}

export type AnyChange = ResourceChange | DocumentChange;

/**
 * What the same files do if Terraform's state is not the baseline that they were planned against. `keep` chooses
 * the changes to report. Its second argument is the change that the bundle's own plan shows for that resource.
 */
export function planAgainst(
  bundle: PlannedBundle,
  state: Baseline | undefined,
  keep: (change: AnyChange, shown?: AnyChange) => boolean = () => true,
): PlanWithImpacts {
  const shown = new Map(
    [...bundle.plan.changes, ...(bundle.plan.documents ?? [])].map((change) => [change.address, change]),
  );
  const changes = changesFor(bundle.cloud, bundle.module, state);
  const isKept = (change: AnyChange) => keep(change, shown.get(change.address));
  const documents = withOnlyChanges(documentsFor(bundle.module, changes, state), isKept);
  return planWithImpacts(bundle, state, changes.filter(isKept), changes, documents);
}
