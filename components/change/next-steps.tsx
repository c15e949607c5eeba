import { useMutation } from "@tanstack/react-query";
import { Check, Download } from "lucide-react";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { downloadFrom } from "@/components/data/download";
import { toastError, useStoreChange } from "@/components/data/mutations";
import { useCan } from "@/components/data/session";
import { Button } from "@/components/ui/button";
import { Commands, PLAN_COMMANDS } from "@/components/ui/commands";
import { Notice } from "@/components/ui/notice";
import type { Change } from "@/lib/api/changes";
import type { Approval } from "@/lib/api/reviews";
import { plural } from "@/lib/design/words";
import { blocking, type Review } from "@/lib/engine/review";
import { documentSteps } from "@/lib/workflows/bundle/document-steps";
import { ApplyDialog, useExports } from "./apply-dialog";
import { ReviewStep } from "./review-step";
import { Step } from "./step";

/** The path includes the displayed version, so that nobody downloads a bundle whose plan they did not see. */
export const bundlePath = ({ id, version }: Change) =>
  apiPath`/changes/${id}/bundle?version=${String(version)}`;

export interface StepsProps {
  change: Change;
  review: Review;
  approval: Approval;
}

export function NextSteps({ change, review, approval }: StepsProps) {
  const edits = useCan(change.teamId)("editor");
  const store = useStoreChange();
  const [applying, setApplying] = useState(false);
  const errorFindings = blocking(review.findings);
  const errors = errorFindings.length;
  const waivable = edits && errorFindings.some(({ binding }) => !binding);
  const { before, after } = documentSteps(review);
  const blocked = change.stale || errors > 0;
  // The errors may come from later edits. An earlier download can then still be marked as applied.
  const hasEarlier = Boolean(useExports(change, errors > 0 && !change.stale).data?.current);
  const reviewed = approval.required > 0 || approval.verdicts.length > 0;
  // When no approval is needed, downloading the bundle also submits the draft, which freezes its review.
  const freezes = !reviewed && change.status === "draft" && edits;
  const ready = freezes || change.status === "approved";
  const download = useMutation({
    async mutationFn() {
      const frozen = freezes
        ? await api<Change>("POST", apiPath`/changes/${change.id}/submit`, { version: change.version })
        : change;
      await downloadFrom(bundlePath(frozen));
      return store(frozen);
    },
    onError: toastError,
  });
  const exported = download.data?.design === change.design && download.data.status === "approved";
  const obstacle =
    change.status === "approved" && approval.submissionId === change.submissionId ? approval.obstacle : null;
  return (
    <div className="space-y-3">
      {blocked && (
        <Notice tone="warn">
          {change.stale
            ? "This change is out of date. First choose “Update to the new baseline”."
            : `${plural(errors, "error")} must be fixed before you can ${reviewed ? "submit this change or " : ""}download the Terraform.`}
          {!change.stale && waivable && !change.upgradeId && (
            <> To accept an error instead, waive it on the designer&apos;s Findings tab.</>
          )}
        </Notice>
      )}
      <ol className="card divide-y [counter-reset:step]">
        {reviewed && (
          <ReviewStep
            change={change}
            approval={approval}
            blocked={blocked}
            onEmergency={(allowed) => downloadFrom(bundlePath(allowed))}
          />
        )}
        <Step title="Download the Terraform" done={exported}>
          <Button
            variant={ready && !exported ? "primary" : "plain"}
            icon={Download}
            className="w-full"
            disabled={blocked}
            busy={download.isPending}
            onClick={() => download.mutate()}
          >
            {ready ? "Download the bundle" : "Download a draft bundle"}
          </Button>
          <p className="text-xs text-faint">
            {ready
              ? `The bundle is a zip of plain .tf ${review.plan.documents ? "and YAML " : ""}files, with this plan and a README.`
              : !reviewed
                ? "The bundle is a zip of .tf files. Your download is marked as a draft, because you do not have the editor role."
                : "The bundle is a zip of .tf files. It is marked as a draft until the change is approved."}
          </p>
        </Step>
        <Step title="Apply it with Terraform">
          <Commands
            label="Commands"
            lines={[
              ...(reviewed ? [`slipway pull --out . ${change.id}`] : []),
              review.plan.stateMove ? "terraform init -migrate-state" : "terraform init",
              ...PLAN_COMMANDS,
              `slipway verify plan.json .${before ? "" : " && terraform apply tfplan"}`,
            ]}
          />
          <p className="text-xs text-faint">
            {change.baseline && !change.baseline.state.found
              ? "Unzip the bundle into the folder where you last applied this cluster, so that Terraform uses the same state."
              : "Read the bundle's README first."}{" "}
            Before you run the commands, set SLIPWAY_URL to this server&apos;s address and SLIPWAY_TOKEN to an
            API token. Delete plan.json afterward, because it can contain secrets.
          </p>
          {before && (
            <>
              <p className="text-xs text-soft">{before.text}</p>
              <Commands label="Commands before the apply" lines={before.commands} />
              <p className="text-xs text-soft">When they have succeeded, apply the plan.</p>
              <Commands label="Apply command" lines={["terraform apply tfplan"]} />
            </>
          )}
        </Step>
        {after && (
          <Step title="Apply the YAML">
            <Commands label="YAML commands" lines={after.commands} />
            <p className="text-xs text-faint">{after.text}</p>
          </Step>
        )}
        {edits && (
          <Step title="Record the result">
            <Button
              variant={exported ? "primary" : "plain"}
              icon={Check}
              className="w-full"
              disabled={(blocked && !hasEarlier) || !ready || obstacle !== null}
              onClick={() => setApplying(true)}
            >
              Mark as applied
            </Button>
            <p className="text-xs text-faint">
              {obstacle ?? "Slipway records the applied design, and compares the next change with it."}
            </p>
          </Step>
        )}
      </ol>
      {applying && <ApplyDialog change={change} review={review} onClose={() => setApplying(false)} />}
    </div>
  );
}
