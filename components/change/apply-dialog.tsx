import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { api, apiPath } from "@/components/data/api";
import { useStoreChange } from "@/components/data/mutations";
import { useReviewer } from "@/components/data/use-review";
import { designDifferences } from "@/components/fields/differences";
import { Checkbox } from "@/components/ui/checkbox";
import { FormDialog } from "@/components/ui/form-dialog";
import { ErrorNotice } from "@/components/ui/notice";
import { RadioCard } from "@/components/ui/radio-card";
import { Time } from "@/components/ui/time";
import type { AppliedChange, Change, ChangeExports } from "@/lib/api/changes";
import type { Design } from "@/lib/design/design";
import { listOf, plural } from "@/lib/design/words";
import { headline } from "@/lib/engine/headline";
import type { Review } from "@/lib/engine/review";
import { changedDocuments } from "@/lib/terraform/documents";
import { countsText } from "@/lib/terraform/render/summary";
import { orderViolations, pendingActions, type ApplyOutcomes } from "@/lib/workflows/approval/partial-apply";
import { OutcomeChoices } from "./apply-outcomes";

export const useExports = ({ id, version }: Change, enabled = true) =>
  useQuery({
    queryKey: ["exports", id, version],
    queryFn: () => api<ChangeExports>("GET", apiPath`/changes/${id}/exports`),
    enabled,
    gcTime: 0,
  });

type Export = ChangeExports["earlier"][number];

interface BundlesProps {
  exports: ChangeExports;
  summaryOf(design?: Design): string;
  digest: string | undefined;
  onChange(digest: string): void;
}

function BundleChoices({ exports: { current, earlier }, summaryOf, digest: chosen, onChange }: BundlesProps) {
  const option = (digest: string, title: ReactNode, design?: Design) => (
    <RadioCard
      key={digest}
      name="bundle"
      title={title}
      summary={summaryOf(design)}
      checked={digest === chosen}
      onChange={() => onChange(digest)}
    />
  );
  const exported = ({ digest, exportedBy, exportedAt, design }: Export) =>
    option(
      digest,
      <>
        The bundle that {exportedBy} downloaded <Time at={exportedAt} />
      </>,
      design,
    );
  return (
    <fieldset className="space-y-2">
      <legend className="mb-2">
        The design was edited after its bundle (the Terraform files) was last downloaded.{" "}
        <b className="font-medium">Which bundle did you apply?</b>
      </legend>
      {earlier.map(exported)}
      {current && option(current, "The current design")}
      {chosen && chosen !== current && (
        <p className="text-xs text-faint">
          Edits made after that download were not applied, so they will move to a new draft change.
        </p>
      )}
    </fieldset>
  );
}

export const ChangeFacts = ({ change, yaml = 0 }: { change: Change; yaml?: number }) => (
  <div className="rounded-lg border bg-page px-3 py-2">
    <p className="font-medium">{change.headline.text}</p>
    <p className="text-xs text-faint">
      {countsText(change.counts)}
      {yaml > 0 && ` in Terraform, and ${plural(yaml, "YAML change")}`}
    </p>
  </div>
);

export function ApplyDialog({
  change,
  review,
  onClose,
}: {
  change: Change;
  review: Review;
  onClose(): void;
}) {
  // Keep the version from when the dialog opened, so that the server rejects the request after a later edit.
  const [seen] = useState(change);
  const [digest, setDigest] = useState<string>();
  const [outcomes, setOutcomes] = useState<ApplyOutcomes>();
  const store = useStoreChange();
  const router = useRouter();
  const exports = useExports(seen);
  const reviewOf = useReviewer(review.cloud, seen.baseline);
  const earlier = exports.data?.earlier.find((own) => own.digest === digest);
  const chosen = earlier ? reviewOf(earlier.design) : review;
  const { plan } = chosen;
  const hasYaml = changedDocuments(plan).length > 0;
  const violations = outcomes ? orderViolations(chosen, outcomes) : [];
  const mustChooseBundle = Boolean(exports.data?.current);
  const isKnown = exports.isSuccess && (!mustChooseBundle || digest !== undefined);
  function summaryOf(design?: Design) {
    const own = design ? reviewOf(design) : review;
    const edits = design ? designDifferences(review.cloud, design, seen.design) : [];
    const since = edits.map(({ owner, label }) => `${owner} › ${label}`);
    return `${headline(own).text}${since.length > 0 ? ` Edited after this download: ${listOf(since, 3)}.` : ""}`;
  }
  return (
    <FormDialog
      wide={outcomes !== undefined || mustChooseBundle}
      title={`Mark change #${seen.number} as applied?`}
      description={`Do this after ${hasYaml ? "all the commands in the bundle's README have" : "terraform apply has"} finished. Slipway records the result as the cluster's baseline: the starting point for later changes.`}
      action={{
        label: outcomes ? "Mark as partly applied" : "Mark as applied",
        disabled: !isKnown || violations.length > 0,
        run: () =>
          api<AppliedChange>("POST", apiPath`/changes/${seen.id}/apply`, {
            version: seen.version,
            digest,
            outcomes,
          }),
      }}
      onDone={({ remainderId, ...applied }) => {
        store(applied);
        onClose();
        if (remainderId) router.push(`/changes/${remainderId}`);
      }}
      onClose={onClose}
    >
      <ErrorNotice error={exports.error} />
      {exports.data && mustChooseBundle ? (
        <BundleChoices
          exports={exports.data}
          summaryOf={summaryOf}
          digest={digest}
          onChange={(next) => {
            setDigest(next);
            setOutcomes(undefined);
          }}
        />
      ) : (
        <ChangeFacts change={seen} yaml={changedDocuments(plan).length} />
      )}
      {isKnown && pendingActions(plan).length > 0 && (
        <Checkbox checked={outcomes !== undefined} onChange={(on) => setOutcomes(on ? {} : undefined)}>
          The apply failed partway.{" "}
          <span className="text-faint">
            Mark the actions that {hasYaml ? "were" : "Terraform"} completed. The remaining actions become a
            new change.
          </span>
        </Checkbox>
      )}
      {outcomes && (
        <OutcomeChoices plan={plan} outcomes={outcomes} violations={violations} onChange={setOutcomes} />
      )}
    </FormDialog>
  );
}
