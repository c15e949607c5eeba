import { Send } from "lucide-react";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { toastError, useChangeAction } from "@/components/data/mutations";
import { useCan } from "@/components/data/session";
import { useAuthorWarning } from "@/components/review/author-warning";
import { confirmEach, PINNED_ON_PHONE, VerdictButtons, VerdictList } from "@/components/review/verdict";
import { Button } from "@/components/ui/button";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import type { Change } from "@/lib/api/changes";
import type { Approval } from "@/lib/api/reviews";
import { Step } from "./step";

const EMERGENCY_EXPORT = {
  action: "Emergency export",
  title: "Export without approval?",
  description: "The exported Terraform can then be applied as if the change were approved.",
  label: "Export without approval",
};

const EMERGENCY_APPLY = {
  action: "Emergency override",
  title: "Allow this plan without approval?",
  description: "The plan can then be applied as if it were approved.",
  label: "Allow without approval",
};

interface Props {
  change: Change;
  approval: Approval;
  blocked: boolean;
  /** Runs after an admin has overridden the approvals. */
  onEmergency?(change: Change): Promise<unknown>;
}

export function ReviewStep({ change, approval, blocked, onEmergency }: Props) {
  const { id, version, status, teamId, submissionId, headline, ownTerraform } = change;
  const can = useCan(teamId);
  const submit = useChangeAction(change, "submit");
  const author = useAuthorWarning(change);
  const [confirmingEmergency, setConfirmingEmergency] = useState(false);
  const { action, ...emergency } = ownTerraform ? EMERGENCY_APPLY : EMERGENCY_EXPORT;
  async function override(reason: string) {
    const allowed = await api<Change>("POST", apiPath`/changes/${id}/emergency`, { version, reason });
    await onEmergency?.(allowed);
  }
  return (
    <Step title="Get approval" done={status === "approved"}>
      {status === "draft" && !ownTerraform && can("editor") && (
        <Button
          variant="primary"
          icon={Send}
          className="w-full"
          disabled={blocked}
          busy={submit.isPending}
          onClick={() =>
            author.confirm("Submit for review", () => submit.mutate({}, { onError: toastError }))
          }
        >
          Submit for review
        </Button>
      )}
      <VerdictList
        approval={approval}
        revision={ownTerraform ? "submits a different plan" : "edits the design and submits it again"}
      />
      {status !== "draft" && submissionId && submissionId === approval.submissionId && (
        <div className={PINNED_ON_PHONE}>
          <VerdictButtons
            teamId={teamId}
            approvals={[approval]}
            subject={{
              ownTerraform,
              summary: headline.text,
              confirmations: confirmEach(approval.losses),
              run: (verdict) => api("POST", apiPath`/changes/${id}/verdict`, { ...verdict, submissionId }),
            }}
          />
        </div>
      )}
      {status !== "approved" && can("admin") && !blocked && (
        <button
          type="button"
          className="rounded-sm text-xs text-faint underline hover:text-ink"
          onClick={() => setConfirmingEmergency(true)}
        >
          {action}
        </button>
      )}
      {confirmingEmergency && (
        <ReasonDialog {...emergency} run={override} onClose={() => setConfirmingEmergency(false)} />
      )}
    </Step>
  );
}
