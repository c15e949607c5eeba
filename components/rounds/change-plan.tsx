import { useQuery } from "@tanstack/react-query";
import { NewerSnapshotNotice } from "@/components/change/newer-snapshot";
import { TerraformDiff } from "@/components/change/terraform-diff";
import { Pending } from "@/components/data/pending";
import { fetchChange, useCloud } from "@/components/data/queries";
import { designDifferences } from "@/components/fields/differences";
import { ReadinessSection } from "@/components/live/readiness-view";
import { UncheckedLine } from "@/components/live/unchecked-line";
import { WorkloadsSection } from "@/components/live/workloads-view";
import { EditsView } from "@/components/plan/edits-view";
import { FindingsSection } from "@/components/plan/findings-section";
import { ImpactView, UnseenNodes } from "@/components/plan/impact-view";
import { PlanView } from "@/components/plan/plan-view";
import { UnreviewedRecords } from "@/components/plan/unreviewed";
import { useChangeReview } from "@/components/review/queries";
import { Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import { StepDetails } from "@/components/upgrades/step-details";
import type { Change, ChangeSummary } from "@/lib/api/changes";
import type { Cloud } from "@/lib/engine/cloud";
import { checkedAdvice } from "@/lib/workflows/upgrade/step";

function Plan({ cloud, change }: { cloud: Cloud; change: Change }) {
  const { review, unchecked, queries } = useChangeReview(cloud, change);
  if (!review) return <Pending queries={queries} />;
  const { baseline, design, live } = review;
  const impacts = review.impacts.filter(({ level }) => level !== "none");
  const superseded = change.worsened.length > 0;
  return (
    <>
      <NewerSnapshotNotice change={change} />
      {change.step && <StepDetails step={checkedAdvice(change.step, live)} />}
      <UnreviewedRecords review={review} />
      {baseline && !change.step && (
        <CardSection title="Edits">
          <EditsView edits={designDifferences(cloud, baseline.design, design)} />
        </CardSection>
      )}
      {impacts.length + (review.unseenNodes?.length ?? 0) > 0 && (
        <CardSection title="Workload impact" className="divide-y overflow-hidden">
          {impacts.length > 0 && <ImpactView impacts={impacts} />}
          <UnseenNodes review={review} />
        </CardSection>
      )}
      {unchecked ? (
        <UncheckedLine {...unchecked} />
      ) : (
        <WorkloadsSection review={review} superseded={superseded} />
      )}
      {live?.snapshot && (
        <ReadinessSection folded live={live} findings={review.findings} superseded={superseded} />
      )}
      <FindingsSection review={review} />
      <CardSection title="Plan">
        <PlanView review={review} format="resources" />
      </CardSection>
      <TerraformDiff change={change} />
    </>
  );
}

/** The plan of the submission that the round's page lists, and never that of a later one. */
export function ChangePlan({ listed, submissionId }: { listed: ChangeSummary; submissionId: string | null }) {
  const change = useQuery({
    queryKey: ["listed-change", listed.id, listed.version, submissionId],
    queryFn: () => fetchChange(listed.id),
  });
  const cloud = useCloud(listed.cloud);
  if (!change.data || !cloud.data) return <Pending queries={[change, cloud]} />;
  if (change.data.submissionId !== submissionId)
    return (
      <Notice tone="warn">This change was updated a moment ago. Reload the page to see its plan.</Notice>
    );
  return <Plan cloud={cloud.data} change={change.data} />;
}
