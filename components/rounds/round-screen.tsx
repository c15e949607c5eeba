"use client";

import { useQuery } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { PendingPage } from "@/components/data/pending";
import { apiQuery } from "@/components/data/queries";
import { useCan, useViewer } from "@/components/data/session";
import { POLL_MS, useWatchedSession } from "@/components/review/queries";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { roundBadge, roundProgress } from "@/components/upgrades/progress";
import { StepComments } from "@/components/upgrades/review-feedback";
import type { RoundReview } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { listOf } from "@/lib/design/words";
import { counted, countedOf } from "@/lib/workflows/bulk-edit/counts";
import { BreadthNotice } from "./breadth-notice";
import { clustersOf, holdBackUnseen, nounOf, openChangesOf, resultRows, submissionIdsOf } from "./clusters";
import { EditSummary } from "./edit-summary";
import { ResultTotals } from "./result-groups";
import { RoundResults } from "./round-results";
import { RoundReviewCard } from "./round-review";
import { WaveCard } from "./wave-card";

const unplanned = (round?: RoundReview) =>
  round ? clustersOf(round).filter(({ planned }) => !planned).length : 0;

/** Each change's comments take a request, and a review of the whole round leaves the same comment on many. */
const MAX_COMMENTED = 3;

function CancelButton({ round: { id, kind, name, clusters, finished } }: { round: Round }) {
  const [asking, setAsking] = useState(false);
  const effect =
    kind === "edit"
      ? `This closes the open changes on ${counted(clusters - finished, "cluster")}. Applied changes are not rolled back.`
      : `This abandons ${counted(clusters - finished, "unfinished upgrade")} and closes the remaining steps. Applied steps are not rolled back. If an upgrade turned off an AKS auto-upgrade channel, Slipway opens a change to turn it on again.`;
  return (
    <>
      <Button icon={Ban} onClick={() => setAsking(true)}>
        Cancel the round
      </Button>
      {asking && (
        <FormDialog
          title={`Cancel the round “${name}”?`}
          description={`${effect} A canceled round cannot be resumed.`}
          dismissLabel="Keep the round"
          action={{
            label: "Cancel the round",
            danger: true,
            run: () => api("POST", apiPath`/rounds/${id}/cancel`),
          }}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function RoundPage({ round }: { round: RoundReview }) {
  const { name, edit, status, canceledBy, waves, teamId } = round;
  const can = useCan(teamId);
  const { user } = useViewer().session;
  const reviewerId = can("approver") ? user?.id : undefined;
  const clusters = clustersOf(round);
  const [seen, setSeen] = useState(() => submissionIdsOf(clusters));
  const { shown, unseen } = holdBackUnseen(clusters, seen, reviewerId);
  const rows = resultRows(shown);
  const open = openChangesOf(clusters);
  const noun = `${nounOf(round)}s`;
  return (
    <PageLayout crumbs={[{ label: "Rounds", href: "/rounds" }, { label: name }]}>
      <PageHeading
        title={name}
        actions={status === "active" && can("editor") && <CancelButton round={round} />}
      >
        <Badge {...roundBadge(round)} />
        <span>{roundProgress(round)}</span>
      </PageHeading>
      {status === "canceled" && (
        <Notice tone="neutral">
          {canceledBy} canceled this round. Any {noun} that had been applied were not rolled back.
        </Notice>
      )}
      {unplanned(round) > 0 && (
        <Notice tone="accent">
          Slipway has planned the {noun} for{" "}
          {countedOf(clusters.length - unplanned(round), clusters.length, "cluster")} so far. The totals and
          the results cover only those.
        </Notice>
      )}
      {unseen.length > 0 && (
        <div className="sticky top-14 z-20 rounded-lg bg-surface">
          <Notice
            tone="warn"
            actions={
              <Button small onClick={() => setSeen(submissionIdsOf(clusters))}>
                Show the new submissions
              </Button>
            }
          >
            {listOf(unseen.map(({ clusterName }) => clusterName))}{" "}
            {unseen.length > 1 ? "have new submissions" : "has a new submission"}. Until you choose to see{" "}
            {unseen.length > 1 ? "them" : "it"}, the results, the totals and your review leave out{" "}
            {unseen.length > 1 ? "these clusters" : "this cluster"}.
          </Notice>
        </div>
      )}
      {edit && open.length > 0 && <BreadthNotice edit={edit} items={rows} />}
      {edit && <EditSummary edit={edit} />}
      {rows.length > 0 && (
        <>
          <ResultTotals items={rows} />
          <div
            className={`grid grid-cols-1 items-start gap-6 ${open.length > 0 ? "lg:grid-cols-[minmax(0,1fr)_19rem]" : ""}`}
          >
            <div className="space-y-6">
              <StepComments steps={open.filter(({ objected }) => objected).slice(0, MAX_COMMENTED)} />
              <Section
                title="Results"
                aside={<span className="text-xs text-faint">Select a cluster to see its plan.</span>}
              >
                <RoundResults round={round} rows={rows} />
              </Section>
            </div>
            <div className="empty:hidden lg:sticky lg:top-16">
              <RoundReviewCard round={round} shown={shown} unseen={unseen} reviewerId={reviewerId} />
            </div>
          </div>
        </>
      )}
      {waves.map((wave) => (
        <WaveCard key={wave.id} wave={wave} round={round} />
      ))}
      {waves.length > 1 && status === "active" && (
        <p className="max-w-3xl text-xs text-faint">
          A wave opens after the previous wave has finished and its soak time (a waiting period) has passed.
          You can review {noun} at any time, but apply them only in an open wave.
        </p>
      )}
    </PageLayout>
  );
}

export function RoundScreen({ id }: { id: string }) {
  const query = useQuery({
    ...apiQuery<RoundReview>(apiPath`/rounds/${id}/review`),
    refetchInterval: ({ state }) => (unplanned(state.data) > 0 ? 2000 : POLL_MS),
    // What the page first shows is what a reviewer can approve, so it must not come from an earlier visit.
    gcTime: 0,
  });
  useWatchedSession();
  return query.data ? <RoundPage round={query.data} /> : <PendingPage title="Round" queries={[query]} />;
}
