import { CircleCheck, CircleHelp, History } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Fold } from "@/components/ui/fold";
import { CardSection } from "@/components/ui/section";
import { ShowMoreList } from "@/components/ui/show-more";
import { groupBy } from "@/lib/design/collections";
import { plural } from "@/lib/design/words";
import { removesNodes } from "@/lib/engine/impact/rule";
import type { AffectedWorkload } from "@/lib/engine/live/live-check";
import { isOwnConcern, outcomeLabel, workloadName } from "@/lib/engine/live/workload-words";
import type { Review } from "@/lib/engine/review";
import { rankOf } from "@/lib/kubernetes/drain/scenario";
import { OUTCOME_BADGES } from "./badges";
import { SnapshotAge } from "./snapshot-age";

type Checked = Pick<Review, "live" | "impacts">;

/** Whether there is anything to say about a change's workloads, even if only that they were not checked. */
export const movesPods = ({ live, impacts }: Checked) =>
  live ? live.workloads !== undefined || live.notSimulated !== undefined : impacts.some(removesNodes);

/** A workload has an entry for each pool and outcome. */
const countText = (workloads: AffectedWorkload[], noun = "workload") =>
  plural(new Set(workloads.map((own) => `${own.kind} ${workloadName(own)}`)).size, noun);

/** One row for a workload on a pool, although it can be at risk in several ways. */
const rowsOf = (workloads: AffectedWorkload[]) => [
  ...groupBy(
    workloads,
    (own) => `${own.kind} ${workloadName(own)} ${own.pool} ${Boolean(own.later)}`,
  ).values(),
];

function OutcomeGroups({ workloads }: { workloads: AffectedWorkload[] }) {
  const ordered = workloads.toSorted((a, b) => rankOf(a) - rankOf(b));
  return [...groupBy(ordered, outcomeLabel)].map(([label, own]) => (
    <div key={label} className="@container">
      <p className="flex items-center gap-2 border-b bg-page px-4 py-1.5 text-xs text-faint">
        <Badge {...OUTCOME_BADGES[own[0].shortfall ? "unschedulable" : own[0].outcome]} label={label} />
        {countText(own)}
      </p>
      <ShowMoreList items={rowsOf(own)} step={5} label={label}>
        {([workload, ...more], i) => (
          <li key={i} className="grid gap-x-5 px-4 py-2.5 wrap-anywhere @xl:grid-cols-[13rem_minmax(0,1fr)]">
            <div>
              <p className="font-medium">{workloadName(workload)}</p>
              <p className="text-xs leading-5 text-faint">
                {workload.kind} on {workload.pool}
                {workload.later && ", when its nodes are upgraded automatically"}
              </p>
            </div>
            <div className="space-y-2 text-soft">
              {[workload, ...more].map(({ reason, remedy }) => (
                <div key={reason} className="space-y-0.5">
                  <p>{reason}</p>
                  <p>
                    <span className="font-medium text-ink">Remedy:</span> {remedy}
                  </p>
                </div>
              ))}
            </div>
          </li>
        )}
      </ShowMoreList>
    </div>
  ));
}

/** Leads to where a snapshot of a cluster in the fleet is added. */
export const AddSnapshotLink = ({ clusterId }: { clusterId: string }) => (
  <Link prefetch={false} href={`/clusters/${clusterId}#running`} className="link font-medium">
    Add a snapshot on the cluster&apos;s page
  </Link>
);

interface Props {
  review: Checked;
  /** How to add a snapshot. It is shown if there is none. */
  addSnapshot?: ReactNode;
  /** The check was frozen in a review, and a newer snapshot is worse. */
  superseded?: boolean;
}

/** The workloads that a change hurts, by outcome with the worst first, and what could not be simulated. */
export function WorkloadsView({ review: { live }, addSnapshot, superseded }: Props) {
  const { snapshot, workloads = [], notSimulated = [] } = live ?? {};
  const parts = groupBy(workloads, (own) =>
    own.outcome === "local-data" ? "data" : isOwnConcern(own) ? "main" : "system",
  );
  const [main = [], system, data] = (["main", "system", "data"] as const).map((part) => parts.get(part));
  const isComplete = live?.workloads !== undefined && notSimulated.length === 0;
  return (
    <div className="divide-y">
      <OutcomeGroups workloads={main} />
      {!isComplete && (
        <div className="flex gap-2.5 px-4 py-3 wrap-anywhere">
          <CircleHelp className="mt-0.75 text-warn" />
          <div className="min-w-0 flex-1 space-y-0.5 text-soft">
            <p className="font-medium text-ink">
              {live?.workloads ? "Some workloads not checked" : "Workloads not checked"}
            </p>
            {snapshot ? (
              <ShowMoreList items={notSimulated} step={5} className="space-y-0.5">
                {(sentence) => <li key={sentence}>{sentence}</li>}
              </ShowMoreList>
            ) : (
              <>
                <p>
                  Slipway needs a snapshot of the running cluster to tell which workloads block a drain,
                  cannot be scheduled or go down.
                </p>
                {addSnapshot}
              </>
            )}
          </div>
        </div>
      )}
      {isComplete && workloads.length === 0 && (
        <p className="flex gap-2.5 px-4 py-3 text-soft">
          {superseded ? (
            <History className="mt-0.75 text-faint" />
          ) : (
            <CircleCheck className="mt-0.75 text-good" />
          )}
          {superseded
            ? "When this change was submitted, the simulation found no affected workload."
            : "In the simulation, no workload blocks the drain, goes down or is left without a node."}
        </p>
      )}
      {system && (
        <Fold title={`${countText(system, "system workload")} affected or not checked`}>
          <div className="divide-y">
            <OutcomeGroups workloads={system} />
          </div>
        </Fold>
      )}
      {data && (
        <Fold title={`${countText(data)} will lose local data`}>
          <OutcomeGroups workloads={data} />
        </Fold>
      )}
    </div>
  );
}

export function WorkloadsSection(props: Props) {
  const snapshot = props.review.live?.snapshot;
  if (!movesPods(props.review)) return null;
  return (
    <CardSection
      title="Affected workloads"
      aside={snapshot && <SnapshotAge snapshot={snapshot} superseded={props.superseded} />}
    >
      <WorkloadsView {...props} />
    </CardSection>
  );
}
