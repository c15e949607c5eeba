import { Check, X } from "lucide-react";
import { api, apiPath } from "@/components/data/api";
import { useCan } from "@/components/data/session";
import { approvalText } from "@/components/review/approval-text";
import { LossText, PINNED_ON_PHONE, VerdictButtons, type VerdictSubject } from "@/components/review/verdict";
import { Commands } from "@/components/ui/commands";
import { CardSection } from "@/components/ui/section";
import { toast } from "@/components/ui/toast";
import type { ReviewedCluster, ReviewedRound, RoundChange, RoundVerdict } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { groupBy } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";
import { counted, countedOf } from "@/lib/workflows/bulk-edit/counts";
import { canReview, nounOf, openChangesOf } from "./clusters";
import { useSkippedDialog } from "./skipped-dialog";
import { SubmitButton } from "./submit-button";

interface Props {
  round: Round;
  shown: ReviewedCluster[];
  unseen: ReviewedCluster[];
  reviewerId: string | undefined;
}

const namesOf = (items: { clusterName: string }[]) =>
  listOf([...new Set(items.map(({ clusterName }) => clusterName))], 5);

const clusterCount = (items: { clusterId: string }[]) =>
  new Set(items.map(({ clusterId }) => clusterId)).size;

/** One box for each cluster, because the same address can be destroyed in many. */
function confirmationsOf(changes: RoundChange[]): VerdictSubject["confirmations"] {
  const destructive = changes.filter(({ approval }) => approval.losses.length > 0);
  return [...groupBy(destructive, ({ clusterId }) => clusterId)].map(([name, own]) => ({
    name,
    label: (
      <>
        <span className="font-medium">{own[0].clusterName}</span>
        {own
          .flatMap(({ approval }) => approval.losses)
          .map((loss, i) => (
            <span key={i} className="block">
              <LossText {...loss} />
            </span>
          ))}
      </>
    ),
  }));
}

function Verdict({ round, shown, unseen, reviewerId }: Props) {
  const showSkipped = useSkippedDialog();
  const noun = nounOf(round);
  const open = openChangesOf(shown);
  const reviewable = open.filter((change) => canReview(change, reviewerId));
  const awaiting = reviewable.filter(
    ({ approval }) => !approval.verdicts.some(({ userId, approves }) => userId === reviewerId && approves),
  );
  const uncovered = [
    ...unseen,
    ...open.filter((change) => change.approval.required > 0 && !canReview(change, reviewerId)),
  ];
  if (reviewable.length === 0) return null;
  const run: VerdictSubject["run"] = async ({ approves, acknowledged = [], comment }) => {
    const submissions = (approves ? awaiting : reviewable).map(({ clusterId, approval }) => ({
      submissionId: approval.submissionId ?? "",
      acknowledged: acknowledged.includes(clusterId) ? approval.losses.map(({ name }) => name) : [],
    }));
    const body: RoundVerdict = { approves, comment, submissions };
    const { reviewed, skipped } = await api<ReviewedRound>(
      "POST",
      apiPath`/rounds/${round.id}/verdict`,
      body,
    );
    const done = approves
      ? `You approved ${counted(reviewed, noun)}.`
      : `Your request blocks ${counted(reviewed, noun)}.`;
    if (skipped.length === 0) toast.success(done);
    else showSkipped(`Your review does not cover ${namesOf(skipped)}`, done, skipped);
  };

  return (
    <div className={PINNED_ON_PHONE}>
      <VerdictButtons
        teamId={round.teamId}
        approvals={reviewable.map(({ approval, clusterName }) => ({
          ...approval,
          worsened: approval.worsened.map((reason) => `${clusterName}: ${reason}`),
        }))}
        subject={{
          approveLabel: `Approve ${counted(awaiting.length, noun)}`,
          summary: `This review covers the files of ${counted(awaiting.length, noun)} on ${counted(clusterCount(awaiting), "cluster")}: ${namesOf(awaiting)}.`,
          scope: `${counted(reviewable.length, noun)} on ${namesOf(reviewable)}`,
          warning:
            uncovered.length > 0
              ? `Your approval does not cover every ${noun} of ${namesOf(uncovered)}. It leaves out drafts, ${noun}s that you are an author of, and ${noun}s that were submitted after this page showed them.`
              : undefined,
          confirmations: confirmationsOf(awaiting),
          run,
        }}
      />
    </div>
  );
}

/** Who has reviewed how much, and what each cluster's policy still asks for. */
function Tally({ changes, noun }: { changes: RoundChange[]; noun: string }) {
  const submitted = changes.filter(({ approval }) => approval.submissionId);
  const verdicts = groupBy(
    submitted.flatMap(({ approval, clusterId }) => approval.verdicts.map((own) => ({ ...own, clusterId }))),
    ({ userId, approves }) => `${userId} ${approves}`,
  );
  const waiting = groupBy(
    submitted.filter(({ status }) => status === "in_review"),
    ({ approval }) => {
      const { blocked, progress } = approvalText(approval, "submits a revised version");
      return blocked ?? progress;
    },
  );
  const approved = changes.filter(({ status }) => status === "approved").length;
  return (
    <div className="space-y-1.5 wrap-anywhere">
      <p className="font-medium">
        {countedOf(approved, changes.length, `open ${noun}`)}{" "}
        {changes.some(({ approval }) => approval.required > 0) ? "approved" : "submitted"}
      </p>
      {[...verdicts].map(([key, own]) => (
        <p key={key} className="flex gap-1.5">
          {own[0].approves ? <Check className="mt-0.75 text-good" /> : <X className="mt-0.75 text-bad" />}
          {own[0].name}{" "}
          {own[0].approves
            ? `approved ${counted(own.length, noun)}`
            : `requested changes on ${counted(clusterCount(own), "cluster")}`}
        </p>
      ))}
      {[...waiting].map(([text, own]) => (
        <p key={text} className="text-xs text-faint">
          <span className="text-soft">{namesOf(own)}:</span> {text}
        </p>
      ))}
    </div>
  );
}

export function RoundReviewCard(props: Props) {
  const { round, shown, unseen, reviewerId } = props;
  const edits = useCan(round.teamId)("editor");
  const changes = openChangesOf([...shown, ...unseen]);
  const drafts = changes.filter(({ status }) => status === "draft");
  if (changes.length === 0) return null;
  return (
    <CardSection title="Review" className="space-y-3 p-4">
      <Tally changes={changes} noun={nounOf(round)} />
      {edits && drafts.length > 0 && <SubmitButton round={round} drafts={drafts} reviewerId={reviewerId} />}
      <Verdict {...props} />
      {changes.some(({ approval }) => approval.holds) && (
        <div className="space-y-1.5 border-t pt-3">
          <p className="text-xs text-faint">
            A pipeline can list what is ready to apply, as JSON for a job matrix.
          </p>
          <Commands label="Pipeline command" lines={[`slipway ready ${round.id}`]} />
        </div>
      )}
    </CardSection>
  );
}
