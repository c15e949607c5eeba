import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { ChangeStatusBadges } from "@/components/change/change-list";
import { withoutTick } from "@/components/plan/badges";
import { CountsTally, HeadlineLine } from "@/components/plan/summary";
import { lazyView } from "@/components/ui/lazy-view";
import { isOpen } from "@/lib/api/change-status";
import type { RoundChange } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { ClusterActions } from "./cluster-actions";
import { remarksOn, type ResultRow } from "./clusters";
import { ResultGroups, ResultLine } from "./result-groups";

const ChangePlan = lazyView(async () => (await import("./change-plan")).ChangePlan);

function ChangeDetails({ change }: { change: RoundChange }) {
  const { id, number, title, step, headline, counts, approval } = change;
  return (
    <div className="space-y-4 border-t bg-page px-2 py-4 sm:px-4">
      <div className="space-y-1 wrap-anywhere">
        <p className="flex flex-wrap items-center justify-between gap-x-4">
          <Link prefetch={false} href={`/changes/${id}`} className="link font-medium">
            {step ? `Step ${step.number}: ${title}` : `Open change #${number}`}
          </Link>
          <CountsTally counts={counts} />
        </p>
        <HeadlineLine wrap headline={withoutTick(headline)} />
      </div>
      {isOpen(change) && <ChangePlan listed={change} submissionId={approval.submissionId} />}
    </div>
  );
}

function ClusterRow({ round, row }: { round: Round; row: ResultRow }) {
  const [open, setOpen] = useState(false);
  const { changes } = row;
  const current = changes.find(isOpen) ?? changes.at(-1);
  return (
    <>
      <div className="flex items-center gap-1 pr-3 hover:bg-wash/60">
        <button
          type="button"
          disabled={!current}
          aria-expanded={current && open}
          onClick={() => setOpen(!open)}
          className="flex min-w-0 flex-1 items-center gap-2.5 py-2 pr-1 pl-4 text-left -outline-offset-2"
        >
          <ChevronRight
            className={clsx("text-faint transition-transform", open && "rotate-90", !current && "invisible")}
          />
          <ResultLine item={row} />
          <span className="flex shrink-0 flex-col items-end gap-1">
            {current && <ChangeStatusBadges change={current} />}
          </span>
        </button>
        <span className="flex w-6">
          <ClusterActions round={round} cluster={row.cluster} />
        </span>
      </div>
      {open && changes.map((change) => <ChangeDetails key={change.id} change={change} />)}
    </>
  );
}

/** The clusters by result. A cluster opens to show the plan of each of its changes. */
export const RoundResults = ({ round, rows }: { round: Round; rows: ResultRow[] }) => (
  <ResultGroups items={rows} remarks={remarksOn} row={(row) => <ClusterRow round={round} row={row} />} />
);
