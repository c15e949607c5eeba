import { Equal, Lock, LockOpen } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { ChangeStatusBadges } from "@/components/change/change-list";
import { api, apiPath } from "@/components/data/api";
import { useCan } from "@/components/data/session";
import { throwWithoutPaths } from "@/components/data/without-paths";
import { ReadinessStatus, worstText } from "@/components/live/readiness-status";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import { Section } from "@/components/ui/section";
import { ShowMore } from "@/components/ui/show-more";
import { UPGRADE_BADGES } from "@/components/upgrades/progress";
import type { ReviewedCluster, RoundReview } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { counted, countedOf } from "@/lib/workflows/bulk-edit/counts";
import { upgradeOutcome } from "@/lib/workflows/upgrade/outcome";
import { ClusterActions } from "./cluster-actions";
import { clusterHref, clustersIn, nounOf } from "./clusters";

function UpgradeProgress({ cluster, round }: { cluster: ReviewedCluster; round: Round }) {
  const { status, target, planned, applied, steps, next } = cluster;
  if (next) return `Step ${applied + 1} of ${steps}: ${next}`;
  if (status === "active") return planned ? <Badge {...UPGRADE_BADGES.blocked} /> : "Planning the steps…";
  if (upgradeOutcome(status, target, round.target) === "lowered")
    return <Badge {...UPGRADE_BADGES.incomplete} label={`Stopped at version ${target}`} />;
  return (
    <>
      <Badge {...UPGRADE_BADGES[status]} />
      {status === "abandoned" && steps > 0 && `after ${countedOf(applied, steps, "step")}`}
    </>
  );
}

function EditProgress({ cluster: { status, planned, changes } }: { cluster: ReviewedCluster }) {
  const change = changes.at(-1);
  if (status === "abandoned") return <Badge {...UPGRADE_BADGES.abandoned} label="Left out" />;
  if (status === "paused") return <Badge {...UPGRADE_BADGES.paused} />;
  if (change && change.status !== "closed") return <ChangeStatusBadges change={change} />;
  if (status === "done") return <Badge icon={Equal} label="Nothing to change" />;
  return planned ? <Badge {...UPGRADE_BADGES.blocked} /> : "Planning the change…";
}

/** On a phone, each row stacks its cells. */
const STACKED =
  "max-md:block max-md:[&_tbody]:block max-md:[&_td]:block max-md:[&_td]:px-4 max-md:[&_td]:py-0.5 max-md:[&_td:empty]:hidden max-md:[&_thead]:sr-only max-md:[&_tbody_tr]:block max-md:[&_tbody_tr]:py-2 max-md:[&_tbody_tr:first-child]:border-t-0";

function ClusterRow({ cluster, round }: { cluster: ReviewedCluster; round: Round }) {
  const { clusterName, version, next, readiness, waitsFor, obstacle } = cluster;
  const isUpgrade = round.kind === "upgrade";
  return (
    <tr>
      <td>
        <Link
          prefetch={false}
          href={clusterHref(round, cluster)}
          className="stretched block font-medium text-ink max-md:pr-8"
        >
          {clusterName}
        </Link>
        {isUpgrade && <span className="text-xs text-faint">{version}</span>}
      </td>
      <td>
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          {isUpgrade ? (
            <UpgradeProgress cluster={cluster} round={round} />
          ) : (
            <EditProgress cluster={cluster} />
          )}
        </span>
      </td>
      {isUpgrade && (
        <td>
          {next && <ReadinessStatus readiness={readiness} />}
          <p className="line-clamp-3 text-xs">{worstText(readiness)}</p>
        </td>
      )}
      <td className="max-md:before:content-['Waiting_for_']">{waitsFor}</td>
      <td className="text-warn">{obstacle}</td>
      <td className="text-right max-md:absolute max-md:top-1 max-md:right-0">
        <ClusterActions round={round} cluster={cluster} />
      </td>
    </tr>
  );
}

export function WaveCard({ wave, round }: { wave: RoundReview["waves"][number]; round: RoundReview }) {
  const { id, name, soakHours, obstacle, openedEarly } = wave;
  // A long wave is shown in part, so whatever holds it up comes first.
  const rank = (cluster: ReviewedCluster) => (cluster.obstacle ? 0 : cluster.next ? 1 : 2);
  const upgrades = clustersIn(wave).sort((a, b) => rank(a) - rank(b));
  const admin = useCan(round.teamId)("admin");
  const [opening, setOpening] = useState(false);
  const isUpgrade = round.kind === "upgrade";
  const noun = `${nounOf(round)}s`;
  const aside = round.status === "active" && (
    <span className="flex flex-wrap items-center gap-2 text-xs text-faint">
      {wave !== round.waves.at(-1) &&
        soakHours > 0 &&
        `Soak time before the next wave: ${counted(soakHours, "hour")}`}
      <Badge
        tone={obstacle ? "neutral" : "good"}
        icon={obstacle ? Lock : LockOpen}
        label={obstacle ? `Not open yet: ${noun} cannot be applied` : `Open: ${noun} can be applied`}
      />
      {obstacle && admin && (
        <Button small onClick={() => setOpening(true)}>
          Open this wave early
        </Button>
      )}
    </span>
  );
  return (
    <Section title={`Wave ${round.waves.indexOf(wave) + 1}: ${name}`} aside={aside}>
      <div className="card overflow-hidden">
        {obstacle && round.status === "active" && (
          <p className="border-b px-4 py-2 wrap-anywhere text-soft">{obstacle}</p>
        )}
        {openedEarly && (
          <p className="border-b bg-warn-tint px-4 py-2 wrap-anywhere">
            {openedEarly.by} opened this wave early. Reason: {openedEarly.reason}
          </p>
        )}
        <ShowMore items={upgrades} step={50}>
          {(shown) => (
            <table
              aria-label={`Clusters of ${name}`}
              className={`data-table table-fixed whitespace-normal! ${STACKED}`}
            >
              <thead>
                <tr>
                  <th className="w-1/6">Cluster</th>
                  <th className="w-1/4">{isUpgrade ? "Next step" : "Status"}</th>
                  {isUpgrade && <th className="w-1/6">Readiness</th>}
                  <th>Waiting for</th>
                  <th>Blocked by</th>
                  <th className="w-13">
                    <span className="sr-only">Actions</span>
                  </th>
                </tr>
              </thead>
              <tbody className="wrap-anywhere md:[&_td]:py-2">
                {shown.map((cluster) => (
                  <ClusterRow key={cluster.id} cluster={cluster} round={round} />
                ))}
              </tbody>
            </table>
          )}
        </ShowMore>
      </div>
      {opening && (
        <ReasonDialog
          title={`Open the wave “${name}” early?`}
          description={`${obstacle ?? ""} If you open this wave now, its ${noun} can be applied without waiting.`}
          label="Open the wave"
          run={(reason) => api("POST", apiPath`/waves/${id}/open`, { reason }).catch(throwWithoutPaths)}
          onClose={() => setOpening(false)}
        />
      )}
    </Section>
  );
}
