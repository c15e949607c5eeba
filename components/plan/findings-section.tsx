import type { ComponentProps } from "react";
import { Fold } from "@/components/ui/fold";
import { CardSection } from "@/components/ui/section";
import { groupBy } from "@/lib/design/collections";
import { plural } from "@/lib/design/words";
import type { Finding } from "@/lib/engine/checks/rule";
import { isWorkloadRule } from "@/lib/engine/live/workload-words";
import type { Review } from "@/lib/engine/review";
import { FindingsView } from "./findings-view";

/** The page's list of affected workloads says more than their findings do, but does not show a waiver. */
function kindOf(finding: Finding, { live }: Review) {
  if (finding.existing) return "existing";
  return live?.workloads && isWorkloadRule(finding) && finding.waived === undefined ? "workloads" : "added";
}

/** A new error, even a waived one, is the first thing that a reviewer must weigh. */
export const findingsComeFirst = (review: Review) =>
  review.findings.some((finding) => finding.severity === "error" && kindOf(finding, review) === "added");

/** A review's findings. Those that were already true before the plan, or that repeat a workload, are folded away. */
export function FindingsSection({ review, ...props }: ComponentProps<typeof FindingsView>) {
  if (review.findings.length === 0) return null;
  const kinds = groupBy(review.findings, (finding) => kindOf(finding, review));
  const [added = [], workloads, existing] = (["added", "workloads", "existing"] as const).map((kind) =>
    kinds.get(kind),
  );
  return (
    <div id="findings" className="scroll-mt-16">
      <CardSection title="Findings" className="divide-y overflow-hidden">
        {added.length > 0 && <FindingsView brief review={{ ...review, findings: added }} {...props} />}
        {workloads && (
          <Fold
            title={`${plural(workloads.length, "finding is", "findings are")} about the affected workloads.`}
          >
            <FindingsView review={{ ...review, findings: workloads }} {...props} />
          </Fold>
        )}
        {existing && (
          <Fold
            title={`${added.length === 0 && !workloads ? "No new findings. " : ""}${plural(existing.length, "finding")} existed before this plan.`}
          >
            <FindingsView review={{ ...review, findings: existing }} />
          </Fold>
        )}
      </CardSection>
    </div>
  );
}
