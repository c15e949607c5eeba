"use client";

import { useQuery } from "@tanstack/react-query";
import { Ban, Lock, LockOpen } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { api, apiPath } from "@/components/data/api";
import { PendingPage } from "@/components/data/pending";
import { apiQuery } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { throwWithoutPaths } from "@/components/data/without-paths";
import { ReadinessStatus, worstText } from "@/components/live/readiness-status";
import { POLL_MS } from "@/components/review/queries";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import { Section } from "@/components/ui/section";
import { ShowMore } from "@/components/ui/show-more";
import type { Round, Wave } from "@/lib/api/rounds";
import { plural } from "@/lib/design/words";
import { upgradeOutcome } from "@/lib/workflows/upgrade/outcome";
import { roundBadge, roundProgress, UPGRADE_BADGES } from "@/components/upgrades/progress";

const unplanned = (round?: Round) =>
  round?.waves.flatMap(({ upgrades }) => upgrades).filter(({ planned }) => !planned).length ?? 0;

function Progress({ upgrade, round }: { upgrade: Wave["upgrades"][number]; round: Round }) {
  const { status, target, planned, applied, steps, next } = upgrade;
  if (next) return `Step ${applied + 1} of ${steps}: ${next}`;
  if (!planned) return "Planning the steps…";
  if (status === "active") return <Badge {...UPGRADE_BADGES.blocked} />;
  if (upgradeOutcome(status, target, round.target) === "lowered")
    return <Badge {...UPGRADE_BADGES.incomplete} label={`Stopped at version ${target}`} />;
  return (
    <span className="flex flex-wrap items-center gap-2">
      <Badge {...UPGRADE_BADGES[status]} />
      {status === "abandoned" && steps > 0 && `after ${applied} of ${plural(steps, "step")}`}
    </span>
  );
}

function WaveCard({ wave, round, isLast }: { wave: Wave; round: Round; isLast: boolean }) {
  const { id, name, soakHours, obstacle, openedEarly, upgrades } = wave;
  const admin = useCan(round.teamId)("admin");
  const [opening, setOpening] = useState(false);
  const aside = round.status === "active" && (
    <span className="flex flex-wrap items-center gap-2 text-xs text-faint">
      {!isLast && soakHours > 0 && `Soak time before the next wave: ${plural(soakHours, "hour")}`}
      <Badge
        tone={obstacle ? "neutral" : "good"}
        icon={obstacle ? Lock : LockOpen}
        label={obstacle ? "Not open yet: steps cannot be applied" : "Open: steps can be applied"}
      />
      {obstacle && admin && (
        <Button small onClick={() => setOpening(true)}>
          Open this wave early
        </Button>
      )}
    </span>
  );
  return (
    <Section title={name} aside={aside}>
      <div className="card overflow-x-auto">
        {openedEarly && (
          <p className="border-b bg-warn-tint px-4 py-2 wrap-anywhere">
            {openedEarly.by} opened this wave early. Reason: {openedEarly.reason}
          </p>
        )}
        <ShowMore items={upgrades} step={50}>
          {(shown) => (
            <table
              aria-label={`Clusters of ${name}`}
              className="data-table min-w-180 table-fixed whitespace-normal!"
            >
              <thead>
                <tr>
                  <th className="w-1/6">Cluster</th>
                  <th className="w-1/4">Next step</th>
                  <th className="w-1/4">Readiness</th>
                  <th>Waiting for</th>
                  <th>Blocked by</th>
                </tr>
              </thead>
              <tbody className="wrap-anywhere [&_td]:py-2">
                {shown.map((upgrade) => (
                  <tr key={upgrade.id}>
                    <td>
                      <Link
                        prefetch={false}
                        href={`/upgrades/${upgrade.id}`}
                        className="stretched block font-medium text-ink"
                      >
                        {upgrade.clusterName}
                      </Link>
                      <span className="text-xs text-faint">{upgrade.version}</span>
                    </td>
                    <td>
                      <Progress upgrade={upgrade} round={round} />
                    </td>
                    <td>
                      {upgrade.next && <ReadinessStatus readiness={upgrade.readiness} />}
                      <p className="line-clamp-3 text-xs">{worstText(upgrade.readiness)}</p>
                    </td>
                    <td>{upgrade.waitsFor}</td>
                    <td className="text-warn">{upgrade.obstacle}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </ShowMore>
      </div>
      {opening && (
        <ReasonDialog
          title={`Open the wave “${name}” early?`}
          description={`${obstacle ?? ""} If you open this wave now, its upgrades can be applied without waiting.`}
          label="Open the wave"
          run={(reason) => api("POST", apiPath`/waves/${id}/open`, { reason }).catch(throwWithoutPaths)}
          onClose={() => setOpening(false)}
        />
      )}
    </Section>
  );
}

function CancelButton({ round: { id, name, clusters, finished } }: { round: Round }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={Ban} onClick={() => setAsking(true)}>
        Cancel the round
      </Button>
      {asking && (
        <FormDialog
          title={`Cancel the round “${name}”?`}
          description={`This abandons ${plural(clusters - finished, "unfinished upgrade")} and closes the remaining steps. Applied steps are not rolled back. If an upgrade turned off an AKS auto-upgrade channel, Slipway opens a change to turn it on again. A canceled round cannot be resumed.`}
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

export function RoundScreen({ id }: { id: string }) {
  const query = useQuery({
    ...apiQuery<Round>(apiPath`/rounds/${id}`),
    refetchInterval: ({ state }) => (unplanned(state.data) > 0 ? 2000 : POLL_MS),
  });
  const round = query.data;
  const edits = useCan(round?.teamId)("editor");
  if (!round) return <PendingPage title="Round" queries={[query]} />;
  const { name, status, clusters, canceledBy, waves } = round;
  return (
    <PageLayout crumbs={[{ label: "Upgrades", href: "/upgrades" }, { label: name }]}>
      <PageHeading title={name} actions={status === "active" && edits && <CancelButton round={round} />}>
        <Badge {...roundBadge(round)} />
        <span>{roundProgress(round)}</span>
      </PageHeading>
      <p className="max-w-3xl text-soft">
        {status === "canceled"
          ? `${canceledBy} canceled this round. Steps that had been applied were not rolled back.`
          : "A round upgrades clusters in groups called waves. A wave opens after the previous wave has finished and its soak time (a waiting period) has passed. You can review steps at any time, but apply them only in an open wave."}
      </p>
      {unplanned(round) > 0 && (
        <Notice tone="accent">
          Slipway has planned the steps for {clusters - unplanned(round)} of {clusters} clusters so far.
        </Notice>
      )}
      {waves.map((wave, i) => (
        <WaveCard key={wave.id} wave={wave} round={round} isLast={i === waves.length - 1} />
      ))}
    </PageLayout>
  );
}
