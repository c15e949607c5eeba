/** Compares `slipway review` of Terraform's plan of a bundle with `slipway plan` of the bundle's design. */
import type { Cloud } from "../../lib/engine/cloud";
import type { Impact, Level } from "../../lib/engine/impact/rule";
import { baselineAfter } from "../../lib/engine/predict/predict";
import { blocking, review } from "../../lib/engine/review";
import { readPlanFile } from "../../lib/terraform/plan/read-plan-file";
import type { Baseline } from "../../lib/terraform/state";
import { reviewClusterPlan } from "../../lib/workflows/plan-review/review-cluster-plan";
import { splitPlan } from "../../lib/workflows/plan-review/split-plan";
import type { CasePlan } from "../terraform/cases";
import { mayReplace } from "./compare";
import { TODAY } from "./field-editor";
import type { Chain } from "./steps";

/** No argument ties Karpenter's interruption queue to its cluster, so a review lists these as not assessed. */
const UNLINKED = /^aws_(sqs_queue|cloudwatch_event_(rule|target))\./;

/** The worst level at each address. Impacts are sorted worst first. */
const worstLevels = (impacts: Impact[]) =>
  new Map<string, Level>(impacts.toReversed().map(({ address, level }) => [address, level]));

/** One line for each address whose impact level differs, and for each error that only the plan's review has. */
export async function reviewDisagreements(cloud: Cloud, chain: Chain, plan: CasePlan): Promise<string[]> {
  const baseline = chain
    .slice(0, -1)
    .reduce<Baseline | undefined>((earlier, design) => baselineAfter(cloud, design, earlier), undefined);
  const designed = review({ cloud, design: chain.at(-1)!, baseline, today: TODAY });
  const { clusters } = await splitPlan(readPlanFile(Buffer.from(JSON.stringify(plan))));
  const reviews = await Promise.all(clusters.map((one) => reviewClusterPlan(one, { today: TODAY })));
  const [reviewed] = reviews;
  if (!reviewed || reviews.length > 1) return [`review: found ${reviews.length} clusters`];

  // Where the prediction says "may replace" and Terraform does replace, the review knows more than the design.
  const doubted = new Set(designed.plan.changes.filter(mayReplace).map(({ address }) => address));
  if (reviewed.plan.changes.some(({ address, action }) => action === "replace" && doubted.has(address)))
    return [];

  // Terraform's plan has no YAML documents, and so no Karpenter pools.
  const documents = new Set(designed.plan.documents?.map(({ address }) => address));
  const ofTerraform = designed.impacts.filter(
    ({ address, pool = "" }) => !documents.has(address) && !documents.has(pool) && !UNLINKED.test(address),
  );
  // Where the design knows all the NodePools, the plan still has to call them unknown.
  const knowsAll = documents.size > 0 && !designed.impacts.some(({ outsidePools }) => outsidePools);
  const ofPools = reviewed.impacts.filter(({ outsidePools }) => !(knowsAll && outsidePools));
  const [expected, actual] = [worstLevels(ofTerraform), worstLevels(ofPools)];
  const levels = [...new Set([...expected.keys(), ...actual.keys()])].flatMap((address) => {
    const [ofDesign, ofPlan] = [expected, actual].map((own) => own.get(address) ?? "none");
    return ofDesign === ofPlan ? [] : `${address}: the design's impact is ${ofDesign}, the plan's ${ofPlan}`;
  });
  const rules = new Set(designed.findings.map(({ rule }) => rule));
  const errors = blocking(reviewed.findings)
    .filter(({ rule }) => !rules.has(rule))
    .map(({ address, rule }) => `${address}: only the plan has the error ${rule}`);
  return [...levels, ...errors];
}
