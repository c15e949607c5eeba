import { Check, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCan, useViewer } from "@/components/data/session";
import { useUnsentText } from "@/components/data/use-unsent-text";
import { WorsenedNotice } from "@/components/live/worsened-notice";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { Approval, VerdictBody } from "@/lib/api/reviews";
import { approvalText } from "./approval-text";
import { CommentField } from "./discussion";

/** A box that an approver must tick. Its `name` is passed on in `acknowledged`. */
interface Confirmation {
  name: string;
  label: ReactNode;
}

export const LossText = ({ name, text }: Approval["losses"][number]) => (
  <>
    <span className="font-mono text-xs">{name}</span> {text}.
  </>
);

/** One box for each destructive action on one cluster. */
export const confirmEach = (losses: Approval["losses"]): Confirmation[] => [
  ...new Map(losses.map((loss) => [loss.name, { name: loss.name, label: <LossText {...loss} /> }])).values(),
];

export interface VerdictSubject {
  /** One sentence that describes what is being reviewed. */
  summary: string;
  /** What an approver must know that is outside the reviewed files. */
  warning?: string;
  /** It is a plan of the team's own Terraform, and not a bundle. */
  ownTerraform?: boolean;
  /** The text of the button that opens the dialog. */
  approveLabel?: string;
  /** What a request for changes blocks, if that is more than one change. */
  scope?: string;
  confirmations: Confirmation[];
  run(verdict: Omit<VerdictBody, "submissionId">): Promise<unknown>;
}

function VerdictDialog({
  approves,
  subject,
  worsened,
  onClose,
}: {
  approves: boolean;
  subject: VerdictSubject;
  worsened: string[];
  onClose(): void;
}) {
  const { summary, warning, confirmations, scope, ownTerraform, run } = subject;
  const [acknowledged, setAcknowledged] = useState<string[]>([]);
  const { text: comment, setText: setComment, send } = useUnsentText(approves ? "approval" : "request");
  const disabled = approves ? acknowledged.length < confirmations.length : !comment.trim();
  return (
    <FormDialog
      wide={approves && confirmations.length + worsened.length > 0}
      title={approves ? `Approve ${ownTerraform ? "this plan" : "these exact files"}?` : "Request changes"}
      description={
        approves
          ? `${summary} Your approval is reset if ${ownTerraform ? "a different plan is submitted" : scope ? "a change is edited, on that cluster only" : "the change is edited"}.`
          : `${scope ?? "The change"} cannot be applied until you give your approval, or until ${ownTerraform ? "a different plan is submitted" : "the design is edited and submitted again"}.`
      }
      action={{
        label: approves ? "Approve" : "Request changes",
        disabled,
        run: () => send((text) => run({ approves, acknowledged, comment: text.trim() ? text : undefined })),
      }}
      onClose={onClose}
    >
      {approves && warning && <Notice tone="warn">{warning}</Notice>}
      {approves && <WorsenedNotice reasons={worsened} />}
      {approves && confirmations.length > 0 && (
        <fieldset className="rounded-lg border bg-bad-tint p-3">
          <legend className="float-left mb-1 w-full font-medium">Confirm each destructive action</legend>
          {confirmations.map(({ name, label }) => (
            <div key={name} className="clear-left">
              <Checkbox
                checked={acknowledged.includes(name)}
                onChange={(on) =>
                  setAcknowledged(
                    on ? [...acknowledged, name] : acknowledged.filter((other) => other !== name),
                  )
                }
              >
                {label}
              </Checkbox>
            </div>
          ))}
        </fieldset>
      )}
      <CommentField
        label={approves ? "Comment (optional)" : "What needs to change?"}
        value={comment}
        onChange={setComment}
      />
    </FormDialog>
  );
}

/** On a narrow screen the buttons come after the whole plan, so they stay at the bottom of the window. */
export const PINNED_ON_PHONE =
  "empty:hidden max-lg:fixed max-lg:inset-x-0 max-lg:bottom-0 max-lg:z-20 max-lg:m-0 max-lg:border-t max-lg:bg-surface max-lg:px-4 max-lg:py-2.5";

export function VerdictButtons({
  teamId,
  approvals,
  subject,
}: {
  teamId: string;
  approvals: Approval[];
  subject: VerdictSubject;
}) {
  const me = useViewer().session.user?.id ?? "";
  const openDialog = useOpenDialog();
  const worsened = [...new Set(approvals.flatMap((approval) => approval.worsened))];
  // An edit by the author unmounts these buttons. The dialog stays open, and the server rejects its verdict.
  const ask = (approves: boolean) =>
    openDialog((close) => (
      <VerdictDialog approves={approves} subject={subject} worsened={worsened} onClose={close} />
    ));
  if (!useCan(teamId)("approver") || approvals.some(({ authorIds }) => authorIds.includes(me))) return null;
  const given = approvals.every(({ verdicts }) =>
    verdicts.some((verdict) => verdict.userId === me && verdict.approves),
  );
  return (
    <div className="flex flex-wrap gap-2 *:flex-1">
      {!given && (
        <Button variant="primary" icon={Check} onClick={() => ask(true)}>
          {subject.approveLabel ?? "Approve"}
        </Button>
      )}
      <Button onClick={() => ask(false)}>Request changes</Button>
    </div>
  );
}

export function VerdictList({
  approval,
  revision = "submits a revised version",
}: {
  approval: Approval;
  /** What an author does to clear a request for changes. */
  revision?: string;
}) {
  const { blocked, progress } = approvalText(approval, revision);
  return (
    <div className="space-y-1 wrap-anywhere">
      {approval.verdicts.map(({ userId, name, approves }) => (
        <p key={userId} className="flex gap-1.5">
          {approves ? <Check className="mt-0.75 text-good" /> : <X className="mt-0.75 text-bad" />}
          {name} {approves ? "approved" : "requested changes"}
        </p>
      ))}
      {blocked && <p className="text-xs font-medium text-bad">{blocked}</p>}
      {progress && <p className="text-xs text-faint">{progress}</p>}
    </div>
  );
}
