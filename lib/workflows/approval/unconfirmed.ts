/** Drift, a recorded version and a partial apply change the baseline with no review. Later reviews must show that. */
import { worstFirst } from "../../engine/impact/rule";
import { planAgainst, type AnyChange, type PlanWithImpacts } from "../../engine/plan-against";
import { planOf } from "../../engine/predict/predict";
import type { Review } from "../../engine/review";
import type { Unreviewed } from "../../engine/unreviewed";
import { withOnlyChanges } from "../../terraform/documents";
import type { Baseline, BaselineRecord } from "../../terraform/state";
import { destructiveActions } from "./destructive-actions";
import type { ApplyOutcomes } from "./partial-apply";

type Unfinished = Unreviewed & { outcomes: ApplyOutcomes };

/** What the cloud may hold besides the baseline. */
export interface Unconfirmed {
  /** Approved bundles that were downloaded and not marked as applied, each with the baseline that it leaves. */
  bundles: { record: BaselineRecord; baseline: Baseline }[];
  /** The last apply, if it failed halfway and its review depended on unreviewed records. */
  unfinished?: Unfinished;
}

/** Adds the destructive actions of `otherwise` that the review lacks, with the records that make them possible. */
function withDestructiveActions(
  review: Review,
  records: BaselineRecord[],
  otherwise: PlanWithImpacts,
): Review {
  const known = new Set(destructiveActions(review).map(({ name }) => name));
  const added = new Set(destructiveActions(otherwise).flatMap(({ name }) => (known.has(name) ? [] : name)));
  if (added.size === 0) return review;
  const { cloud, baseline, unreviewed } = review;
  const merged = <T extends { address: string }>(own: T[] = [], others: T[]) => [
    ...own.filter(({ address }) => !added.has(address)),
    ...others.filter(({ address }) => added.has(address)),
  ];
  const changes = merged(unreviewed?.ifWrong.plan.changes, otherwise.plan.changes);
  const documents = merged(unreviewed?.ifWrong.plan.documents, otherwise.plan.documents ?? []);
  return {
    ...review,
    unreviewed: {
      records: [...records, ...(unreviewed?.records ?? [])],
      differences: unreviewed?.differences ?? [],
      ifWrong: {
        plan: planOf(cloud, changes, baseline, documents),
        impacts: merged(unreviewed?.ifWrong.impacts, otherwise.impacts).sort(worstFirst),
      },
    },
  };
}

/** Carries over the possible destructive actions that a failed apply did not reach. */
function withUnfinished(review: Review, { records, ifWrong, outcomes }: Unfinished): Review {
  const { resources, documents = [] } = review.module;
  const written = new Set([...resources, ...documents].map(({ address }) => address));
  const isLeft = ({ address, action }: AnyChange) =>
    !outcomes[address] && written.has(address) === (action !== "delete");
  const plan = {
    ...ifWrong.plan,
    changes: ifWrong.plan.changes.filter(isLeft),
    documents: withOnlyChanges(ifWrong.plan.documents, isLeft),
  };
  return withDestructiveActions(review, records, { ...ifWrong, plan });
}

/** Adds to a review what it destroys if a downloaded bundle was applied, and what a partial apply left undecided. */
export function withUnconfirmed(planned: Review, { bundles, unfinished }: Unconfirmed): Review {
  let review = planned;
  for (const { record, baseline } of bundles)
    review = withDestructiveActions(review, [record], planAgainst(review, baseline));
  return unfinished ? withUnfinished(review, unfinished) : review;
}
