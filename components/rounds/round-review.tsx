import { useMutation } from "@tanstack/react-query";
import { Check, Send, X } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { api, apiPath } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { useCan } from "@/components/data/session";
import { approvalText } from "@/components/review/approval-text";
import { LossText, PINNED_ON_PHONE, VerdictButtons, type VerdictSubject } from "@/components/review/verdict";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { CardSection } from "@/components/ui/section";
import { ShowMoreList } from "@/components/ui/show-more";
import type { ReviewedCluster, ReviewedRound, RoundChange, RoundVerdict } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { groupBy } from "@/lib/design/collections";
import { listOf, plural } from "@/lib/design/words";
import { canReview, openChangesOf } from "./clusters";
import { submitRound } from "./submit-round";

interface Props {
  round: Round;
  shown: ReviewedCluster[];
  unseen: ReviewedCluster[];
  reviewerId: string | undefined;
}

const nounOf = ({ kind }: Round) => (kind === "edit" ? "change" : "step");

const namesOf = (items: { clusterName: string }[]) =>
  listOf([...new Set(items.map(({ clusterName }) => clusterName))], 5);

/** Lists the clusters that an action on the whole round had to skip. */
function useSkippedDialog() {
  const openDialog = useOpenDialog();
  return (title: string, description: string, skipped: ReviewedRound["skipped"]) =>
    openDialog((close) => (
      <Dialog wide title={title} description={description} onClose={close}>
        <ShowMoreList items={skipped} step={20} label="Skipped clusters" className="space-y-2">
          {({ clusterName, reason }, i) => (
            <li key={i}>
              <span className="font-medium">{clusterName}:</span> {reason}
            </li>
          )}
        </ShowMoreList>
      </Dialog>
    ));
}

function SubmitButton({
  round,
  drafts,
  reviewerId,
}: Pick<Props, "round" | "reviewerId"> & { drafts: RoundChange[] }) {
  const openDialog = useOpenDialog();
  const showSkipped = useSkippedDialog();
  const [count, setCount] = useState(0);
  const noun = nounOf(round);
  const submit = useMutation({
    async mutationFn() {
      const { submitted, stopped } = await submitRound(round.id, setCount);
      const description = `Slipway submitted ${plural(submitted, noun)}. These clusters still have drafts.`;
      if (stopped.length > 0) showSkipped(`Some ${noun}s were not submitted`, description, stopped);
    },
    onError: toastError,
  });
  const needsReview = drafts.some(({ approval }) => approval.required > 0);
  const label = `Submit ${plural(drafts.length, noun)}${needsReview ? " for review" : ""}`;
  const losesVote = drafts.some(
    ({ approval }) => reviewerId && approval.required > 0 && !approval.authorIds.includes(reviewerId),
  );
  const ask = () =>
    openDialog((close) => (
      <Dialog
        title={`Become an author of these ${noun}s?`}
        description={`Submitting makes you an author, and authors cannot approve their own ${noun}s. Another approver will have to approve them.`}
        action={{ label, run: () => (close(), submit.mutate()) }}
        onClose={close}
      />
    ));
  return (
    <Button
      variant="primary"
      icon={Send}
      className="w-full"
      busy={submit.isPending}
      onClick={() => (losesVote ? ask() : submit.mutate())}
    >
      {submit.isPending ? `Submitted ${count} so far` : label}
    </Button>
  );
}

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
    const done = `You ${approves ? "approved" : "requested changes to"} ${plural(reviewed, noun)}.`;
    if (skipped.length === 0) toast.success(done);
    else showSkipped(`Your review does not cover ${namesOf(skipped)}`, done, skipped);
  };
  const clusterCount = new Set(awaiting.map(({ clusterId }) => clusterId)).size;
  return (
    <div className={PINNED_ON_PHONE}>
      <VerdictButtons
        teamId={round.teamId}
        approvals={reviewable.map(({ approval, clusterName }) => ({
          ...approval,
          worsened: approval.worsened.map((reason) => `${clusterName}: ${reason}`),
        }))}
        subject={{
          approveLabel: `Approve ${plural(awaiting.length, noun)}`,
          summary: `This review covers the files of ${plural(awaiting.length, noun)} on ${plural(clusterCount, "cluster")}: ${namesOf(awaiting)}.`,
          scope: `${plural(reviewable.length, noun)} on ${namesOf(reviewable)}`,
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
    submitted.flatMap(({ approval }) => approval.verdicts),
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
        {approved} of {plural(changes.length, `open ${noun}`)}{" "}
        {changes.some(({ approval }) => approval.required > 0) ? "approved" : "submitted"}
      </p>
      {[...verdicts].map(([key, own]) => (
        <p key={key} className="flex gap-1.5">
          {own[0].approves ? <Check className="mt-0.75 text-good" /> : <X className="mt-0.75 text-bad" />}
          {own[0].name} {own[0].approves ? "approved" : "requested changes to"} {plural(own.length, noun)}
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
    </CardSection>
  );
}
