import Link from "next/link";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { api } from "@/components/data/api";
import { saveFile } from "@/components/data/download";
import { ChangeBadges } from "@/components/change/change-list";
import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { FormDialog } from "@/components/ui/form-dialog";
import { ShowMoreList } from "@/components/ui/show-more";
import { TextField } from "@/components/ui/text-field";
import { toast } from "@/components/ui/toast";
import type { SubmitPlanBody, SubmittedPlan } from "@/lib/api/plans";
import { groupBy } from "@/lib/design/collections";
import { writeJson } from "@/lib/design/json-value";
import { plural } from "@/lib/design/words";
import type { Finding } from "@/lib/engine/checks/rule";
import { blocking } from "@/lib/engine/review";
import type { ReviewedFile } from "./review-file";

const OUTCOMES = {
  opened: "A new change was opened.",
  replaced: "This plan replaced the earlier plan, and any approvals were reset.",
  unchanged: "The plan has the same changes as before, so any approvals are kept.",
  closed: "The earlier change was closed, because the new plan does not affect this cluster.",
};

function SubmittedDialog({ changes, onClose }: SubmittedPlan & { onClose(): void }) {
  return (
    <Dialog
      wide={changes.length > 0}
      title={changes.length > 0 ? "The plan was submitted" : "There is nothing to review"}
      description={
        changes.length > 0
          ? "Slipway tracks each affected cluster as a separate change."
          : "The plan changes no cluster, so no change was opened."
      }
      onClose={onClose}
    >
      <ShowMoreList items={changes} step={20} label="Changes">
        {({ outcome, change, errors }) => (
          <li key={change.id} className="flex flex-wrap items-center gap-x-2 py-2">
            <Link prefetch={false} href={`/changes/${change.id}`} className="link font-medium">
              {change.clusterName} #{change.number}
            </Link>
            <span className="min-w-0">{change.title}</span>
            <ChangeBadges change={change} />
            {errors.length > 0 && <Badge tone="bad" label={plural(errors.length, "error")} />}
            <span className="ml-auto text-faint">{OUTCOMES[outcome]}</span>
          </li>
        )}
      </ShowMoreList>
    </Dialog>
  );
}

interface WaiversProps {
  errors: Finding[];
  waived: string[];
  onChange(waived: string[]): void;
}

function Waivers({ errors, waived, onChange }: WaiversProps) {
  if (errors.length === 0) return null;
  return (
    <fieldset className="space-y-2 rounded-lg border bg-bad-tint p-3">
      <legend className="float-left mb-0.5 w-full font-medium">
        The plan has {plural(errors.length, "new error")}
      </legend>
      <p className="clear-left text-soft">
        A change cannot be approved until each error is fixed or waived. Waiving accepts an error, and
        reviewers see that you waived it.
      </p>
      {[...groupBy(errors, ({ rule }) => rule)].map(([rule, [first, ...others]]) => (
        <Checkbox
          key={rule}
          checked={waived.includes(rule)}
          onChange={(on) => onChange(on ? [...waived, rule] : waived.filter((own) => own !== rule))}
        >
          Waive <span className="font-mono text-xs">{rule}</span>: {first.message}
          {others.length > 0 && ` This also waives ${plural(others.length, "other error")} of the same rule.`}
        </Checkbox>
      ))}
    </fieldset>
  );
}

interface Props {
  file: ReviewedFile;
  onSend(): void;
  onClose(): void;
}

export function SubmitDialog({ file: { clusters, outside }, onSend, onClose }: Props) {
  const router = useRouter();
  const [link, setLink] = useState("");
  const [waive, setWaive] = useState<string[]>([]);
  const [submitted, setSubmitted] = useState<SubmittedPlan>();
  if (submitted) return <SubmittedDialog {...submitted} onClose={onClose} />;

  const body: SubmitPlanBody = {
    link: link.trim() || undefined,
    waive,
    ...outside,
    clusters: clusters.map(({ cluster, digest, snapshot }) => ({ plan: cluster, digest, snapshot })),
  };
  // Clusters can share a resource, such as their network.
  const resources = new Set(clusters.flatMap(({ cluster }) => cluster.changes.map(({ address }) => address)))
    .size;
  return (
    <FormDialog
      wide
      title="Submit for team review?"
      description="Slipway opens one change per affected cluster, for your team to discuss and approve. The cluster is added to the fleet, and is still managed by your own Terraform."
      action={{ label: "Submit", run: () => (onSend(), api<SubmittedPlan>("POST", "/plans", body)) }}
      progress={`The server is reviewing ${plural(clusters.length, "cluster")} again, to confirm the results from your browser. This takes longer with more clusters.`}
      onDone={(result) => {
        for (const remark of result.remarks) toast.warning(remark);
        const [first, second] = result.changes;
        if (first && !second) router.push(`/changes/${first.change.id}`);
        else setSubmitted(result);
      }}
      onClose={onClose}
    >
      <TextField
        label="Link to the pull request (optional)"
        help="If you later submit a newer plan with the same link, it replaces this plan. Approvals are kept if the newer plan has the same changes."
        type="url"
        placeholder="https://"
        autoComplete="off"
        value={link}
        onChange={setLink}
      />
      <Waivers
        errors={clusters.flatMap(({ review }) => blocking(review.findings))}
        waived={waive}
        onChange={setWaive}
      />
      <div className="rounded-lg border bg-page px-3 py-2">
        <p className="font-medium">What is sent</p>
        <p className="text-soft">
          The values of {plural(resources, "resource")} that make up {plural(clusters.length, "cluster")},
          with secrets removed. Of the other resources, only the addresses of those that the plan destroys or
          replaces are sent, with hashes that identify the root module. The file itself stays in your browser.{" "}
          {clusters.some(({ snapshot }) => snapshot) &&
            "The snapshot is sent too, without environment values or commands, so that reviewers see the same workloads. "}
          <button
            type="button"
            className="link underline"
            onClick={() =>
              saveFile("request.json", new Blob([writeJson(body)], { type: "application/json" }))
            }
          >
            Download the request to inspect it
          </button>
        </p>
      </div>
    </FormDialog>
  );
}
