import type { Design } from "../design/design";
import { rejectInput } from "../design/problems";
import type { Plan } from "../terraform/plan/plan";
import type { Module } from "../terraform/resources";
import { runningDesign, type Baseline } from "../terraform/state";
import type { Finding } from "./checks/rule";
import { runChecks } from "./checks/run";
import type { Cloud } from "./cloud";
import type { Fleet } from "./estimate/address-range";
import { estimate, type Estimate } from "./estimate/estimate";
import { designImpacts } from "./design-impacts";
import type { Impact } from "./impact/rule";
import { unseenNodesIn } from "./impact/unseen-nodes";
import type { LiveFacts } from "./live/facts";
import type { LiveCheck } from "./live/live-check";
import { predict } from "./predict/predict";
import { unreviewedIn, type Unreviewed } from "./unreviewed";

export interface Destroyed {
  address: string;
  deposed?: string;
  action: "delete" | "replace";
}

export interface ReviewInput {
  cloud: Cloud;
  design: Design;
  /** What was last applied or imported. A new cluster has none. */
  baseline?: Baseline;
  /** The team's other clusters and reserved ranges. */
  fleet?: Fleet;
  /** From a snapshot of the running cluster. They change the findings, impacts and estimates, and never the plan. */
  facts?: LiveFacts;
  /** The change is applied as its upgrade's runbook says. */
  isUpgradeStep?: boolean;
  /** A date such as `2027-01-31`. */
  today: string;
}

/** Everything that follows from a design and its baseline. Pages, routes and commands all start here. */
export interface Review extends Omit<ReviewInput, "today"> {
  module: Module;
  plan: Plan;
  /** Errors first. */
  findings: Finding[];
  /** The worst first. */
  impacts: Impact[];
  estimate: Estimate;
  /** The estimate for the baseline's design. */
  estimateBefore?: Estimate;
  unreviewed?: Unreviewed;
  /** Set by `withLiveCheck`, which also moves its findings into `findings`. */
  live?: Omit<LiveCheck, "findings">;
  /** In a review with `facts`: what a bundle is written from, so that no snapshot changes its files. */
  withoutSnapshot?(): Pick<Review, "findings" | "impacts">;
  /** Sentences about the nodes that the design, or Terraform's own plan, does not describe. */
  unseenNodes?: string[];
  /** In a submitted plan of the team's own Terraform: what it destroys outside its clusters. */
  otherDestroyed?: Destroyed[];
  /** The bundle's frozen files. Only the review of a submitted change has them. */
  files?: Record<string, string>;
}

export function review({ cloud, design, baseline, today, fleet, facts, isUpgradeStep }: ReviewInput): Review {
  if (baseline && baseline.design.cloud !== design.cloud) {
    const message = `A cluster cannot move from ${baseline.design.cloud} to ${design.cloud}. Create a new cluster instead.`;
    rejectInput(message, "cloud");
  }
  const predicted = predict(cloud, design, baseline);
  const before = runningDesign(baseline);
  const assess = (facts?: LiveFacts) => ({
    findings: runChecks({ cloud, design, before, baseline, ...predicted, today, fleet, facts }),
    impacts: designImpacts({ cloud, design, before, ...predicted, facts }),
  });
  const { findings, impacts } = assess(facts);
  const unseenNodes = before ? unseenNodesIn(cloud, before, design, facts) : [];
  return {
    cloud,
    design,
    baseline,
    ...predicted,
    findings,
    fleet,
    estimate: estimate(cloud, design, today, facts),
    estimateBefore: before && estimate(cloud, before, today, facts),
    impacts,
    unreviewed: unreviewedIn({ cloud, design, baseline, ...predicted }),
    ...(unseenNodes.length > 0 && { unseenNodes }),
    ...(isUpgradeStep && { isUpgradeStep }),
    ...(facts && { facts, withoutSnapshot: () => assess() }),
  };
}

/** The errors that stop an export, or fail the review of Terraform's own plan. */
export const blocking = (findings: Finding[]) =>
  findings.filter(
    ({ severity, waived, existing }) => severity === "error" && waived === undefined && !existing,
  );

export const hasErrors = (findings: Finding[]) => blocking(findings).length > 0;
