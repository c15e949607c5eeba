import { useRouter } from "next/navigation";
import { useState } from "react";
import { queryString } from "@/components/data/api";
import { Pending } from "@/components/data/pending";
import { useCan } from "@/components/data/session";
import { EstimateSummary } from "@/components/estimate/estimate-view";
import { ImportNotes } from "@/components/import/notes";
import { ReadinessSection } from "@/components/live/readiness-view";
import { UncheckedLine } from "@/components/live/unchecked-line";
import { AddSnapshotLink, WorkloadsSection } from "@/components/live/workloads-view";
import { withoutTick } from "@/components/plan/badges";
import { DiscussContext, type CommentTopic } from "@/components/plan/discuss";
import type { GoToField } from "@/components/plan/field-link";
import { findingsComeFirst, FindingsSection } from "@/components/plan/findings-section";
import { HeadlineBanner } from "@/components/plan/headline-banner";
import { ImpactSection } from "@/components/plan/impact-section";
import { PlanCard } from "@/components/plan/plan-card";
import { UnreviewedRecords } from "@/components/plan/unreviewed";
import { Activity } from "@/components/review/activity";
import { Discussion, ThreadDialog } from "@/components/review/discussion";
import { EditsSinceLastView } from "@/components/review/edits-since-last-view";
import { useApproval, useChangeReview, useComments } from "@/components/review/queries";
import { RealPlanSection } from "@/components/review/real-plan";
import { Notice } from "@/components/ui/notice";
import { CardSection, Section } from "@/components/ui/section";
import { StepDetails } from "@/components/upgrades/step-details";
import { storedStepWaiving } from "@/components/upgrades/step-waivers";
import { isOpen } from "@/lib/api/change-status";
import type { Change } from "@/lib/api/changes";
import { formatPath, withPoolIndex } from "@/lib/design/path";
import type { Cloud } from "@/lib/engine/cloud";
import { headline } from "@/lib/engine/headline";
import { importNotes } from "@/lib/workflows/adoption/notes";
import { appliedPart, withoutAdvice } from "@/lib/workflows/approval/partial-apply";
import { checkedAdvice } from "@/lib/workflows/upgrade/step";
import { DisableProtectionButton } from "./disable-protection-button";
import { FollowUpNotices } from "./follow-up-notices";
import { NewerSnapshotNotice } from "./newer-snapshot";
import { NextSteps } from "./next-steps";
import { OtherDestroyed } from "./other-destroyed";
import { ChangeOutcome } from "./outcome";
import { OwnPlanSteps } from "./own-plan-steps";
import { TerraformDiff } from "./terraform-diff";

export function ChangeBody({ cloud, change, designer }: { cloud: Cloud; change: Change; designer?: string }) {
  const router = useRouter();
  const edits = useCan(change.teamId)("editor");
  const { review: planned, unchecked, submission, queries } = useChangeReview(cloud, change);
  const approval = useApproval(change);
  const comments = useComments(change.id);
  const [topic, setTopic] = useState<CommentTopic>();
  if (!planned) return <Pending queries={queries} />;

  const { outcomes, ownTerraform, upgradeId } = change;
  const applied = outcomes && appliedPart(planned, outcomes);
  const isApplied = change.status === "applied";
  const review = isApplied ? { ...planned, impacts: withoutAdvice(planned.impacts), ...applied } : planned;
  const open = isOpen(change);
  const goToField: GoToField | undefined =
    designer && change.status === "draft"
      ? (path) =>
          router.push(designer + queryString({ field: formatPath(withPoolIndex(review.design, path)) }))
      : undefined;
  const disableProtection = open && edits && !ownTerraform && !change.stale && change.baseline && (
    <DisableProtectionButton clusterId={change.clusterId} baseline={change.baseline.design} />
  );
  const urgent = findingsComeFirst(review);
  const findings = (
    <FindingsSection
      review={review}
      goToField={goToField}
      action={({ rule }) => rule === "protection" && disableProtection}
    />
  );
  const count = ({ address, argument }: CommentTopic) =>
    comments.data?.filter((own) => own.address === address && own.argument === (argument ?? null)).length ??
    0;
  const Steps = ownTerraform ? OwnPlanSteps : NextSteps;
  const summary = applied?.headline ?? headline(review);
  const addSnapshot = open && <AddSnapshotLink clusterId={change.clusterId} />;
  const superseded = change.worsened.length > 0;
  // A check is of the whole plan, so it does not describe a partial apply.
  const readiness = !outcomes && (
    <ReadinessSection
      folded={!change.step}
      superseded={superseded}
      live={review.live}
      findings={review.findings}
      addSnapshot={addSnapshot}
      waiving={open && edits && upgradeId ? storedStepWaiving(upgradeId, change.id) : undefined}
    />
  );
  const emergency = approval.data?.emergency;
  return (
    <DiscussContext value={edits ? { count, start: setTopic } : undefined}>
      <NewerSnapshotNotice change={change} />
      {emergency && (
        <Notice tone="warn">
          <span className="font-medium">
            {emergency.by} made an emergency {ownTerraform ? "override" : "export"}, without approval. Reason:
          </span>{" "}
          {emergency.reason}
        </Notice>
      )}
      {!ownTerraform && <FollowUpNotices change={change} plan={planned.plan} />}
      <HeadlineBanner
        headline={upgradeId || unchecked || superseded ? withoutTick(summary) : summary}
        counts={review.plan.counts}
        documents={review.plan.documents}
        otherwise={review.unreviewed?.ifWrong.plan}
        findings={review.findings}
      />
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="space-y-6">
          {open && submission.data && <EditsSinceLastView cloud={cloud} submission={submission.data} />}
          {urgent && findings}
          <UnreviewedRecords review={review} />
          {change.step && (
            <CardSection title={`Step ${change.step.number} of an upgrade`} className="px-4 py-3">
              <StepDetails step={checkedAdvice(change.step, review.live)} />
            </CardSection>
          )}
          {change.step && readiness}
          {unchecked ? (
            <div className="card overflow-hidden">
              <UncheckedLine {...unchecked} />
            </div>
          ) : (
            !outcomes &&
            (open || review.live?.snapshot) && (
              <WorkloadsSection review={review} addSnapshot={addSnapshot} superseded={superseded} />
            )
          )}
          <ImpactSection review={review} />
          {!change.step && review.live?.snapshot && readiness}
          <OtherDestroyed review={review} />
          <PlanCard review={review} goToField={goToField} />
          {!ownTerraform && <ImportNotes {...importNotes(review.design, review.baseline)} />}
          {!outcomes && (
            <>
              {!ownTerraform && <TerraformDiff change={change} />}
              <CardSection title="Cost and capacity">
                <EstimateSummary review={review} goToField={goToField} />
              </CardSection>
            </>
          )}
          {!urgent && findings}
          {!ownTerraform && submission.data && (open || submission.data.realPlan) && (
            <RealPlanSection cloud={cloud} teamId={change.teamId} submission={submission.data} />
          )}
          <Discussion change={change} comments={comments} />
        </div>
        <div className="space-y-6">
          <Section title={open ? "Next steps" : "Status"}>
            {!open ? (
              <ChangeOutcome change={change} />
            ) : approval.data ? (
              <Steps change={change} review={review} approval={approval.data} />
            ) : (
              <Pending queries={[approval]} />
            )}
          </Section>
          <Activity changeId={change.id} />
        </div>
      </div>
      {topic && <ThreadDialog changeId={change.id} topic={topic} onClose={() => setTopic(undefined)} />}
    </DiscussContext>
  );
}
