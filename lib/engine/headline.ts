import { memoize } from "../design/memoize";
import { plural } from "../design/words";
import { clusterChange } from "../terraform/plan/plan";
import { combine, type Headline, type HeadlineInput } from "./headline-clauses";
import { workloadHeadline } from "./live/workload-headline";
import { controlPlaneUpgrade, planHeadline } from "./plan-headline";
import type { Review } from "./review";

export { TONES, type Headline } from "./headline-clauses";

/** An upgrade is not shown as safe unless every line of its checklist has passed. */
function isDoubtful(review: HeadlineInput & Pick<Review, "live">): boolean {
  const { live, plan } = review;
  if (live) return live.readiness.some(({ status, severity }) => status !== "passed" && severity !== "note");
  return clusterChange(plan)?.action === "update" && controlPlaneUpgrade(review) !== undefined;
}

/** The worst workload, what the plan does, and then what else a reviewer has to weigh. */
export const headline = memoize(
  (review: HeadlineInput & Pick<Review, "findings" | "unreviewed" | "live">): Headline => {
    const parts = [planHeadline(review)];
    const otherwise =
      review.unreviewed &&
      planHeadline({
        ...review,
        ...review.unreviewed.ifWrong,
        baseline: review.baseline?.unreviewed?.approved ?? review.baseline,
      });
    if (otherwise && otherwise.tone !== "none") {
      const lead =
        "Slipway's record of the cluster was updated, and no apply has confirmed it. If that record is wrong:";
      if (parts[0]?.tone === "none") parts.pop();
      parts.push({ tone: "caution", text: lead }, otherwise);
    }
    const errors = review.findings.filter(({ severity, existing }) => severity === "error" && !existing);
    const waived = errors.filter(({ waived }) => waived !== undefined).length;
    if (errors.length > 0)
      parts.push({ tone: "caution", text: waived > 0 ? `Waives ${plural(waived, "error")}.` : "" });
    if (isDoubtful(review)) parts.push({ tone: "caution", text: "" });
    return combine([
      ...workloadHeadline(review.live, false),
      ...parts,
      ...workloadHeadline(review.live, true),
    ]);
  },
);
