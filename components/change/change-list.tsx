import {
  CircleCheck,
  CirclePlay,
  CircleX,
  Eye,
  GitMerge,
  GitPullRequestClosed,
  GitPullRequestDraft,
  History,
  Layers,
  Siren,
  TriangleAlert,
} from "lucide-react";
import Link from "next/link";
import { PagedList } from "@/components/data/pending";
import type { PagedQuery } from "@/components/data/queries";
import { SEVERITY_BADGES, withoutTick } from "@/components/plan/badges";
import { HeadlineLine, ListedCounts } from "@/components/plan/summary";
import { Badge, type BadgeSpec } from "@/components/ui/badge";
import { EmptyLine } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { isOpen, type ChangeStatus } from "@/lib/api/change-status";
import type { ChangeSummary } from "@/lib/api/changes";
import { plural } from "@/lib/design/words";

export const CHANGE_BADGES: Record<ChangeStatus, BadgeSpec> = {
  draft: { tone: "accent", icon: GitPullRequestDraft, label: "Draft" },
  in_review: { tone: "warn", icon: Eye, label: "In review" },
  approved: { tone: "good", icon: CircleCheck, label: "Approved" },
  applied: { tone: "good", icon: GitMerge, label: "Applied" },
  closed: { tone: "neutral", icon: GitPullRequestClosed, label: "Closed" },
};

/** It needs no more approval. That says nothing about its readiness checks, so it has no green tick. */
export const READY_BADGE: BadgeSpec = { tone: "accent", icon: CirclePlay, label: "Ready to apply" };

export const WORSENED_BADGE: BadgeSpec = {
  tone: "bad",
  icon: TriangleAlert,
  label: "Newer snapshot is worse",
};

export const BULK_EDIT_BADGE: BadgeSpec = { tone: "neutral", icon: Layers, label: "Bulk edit" };

export function changeBadge({ status, partial, needsNoApproval }: ChangeSummary): BadgeSpec {
  if (partial) return { tone: "warn", icon: TriangleAlert, label: "Partly applied" };
  return needsNoApproval ? READY_BADGE : CHANGE_BADGES[status];
}

/** The badges of a change's status. A draft that is not stale has none. */
export function ChangeBadges({ change }: { change: ChangeSummary }) {
  const { status, objected, emergency, stale } = change;
  return (
    <>
      {objected && status === "in_review" ? (
        <Badge tone="bad" icon={CircleX} label="Changes requested" />
      ) : (
        status !== "draft" && !(emergency && status === "approved") && <Badge {...changeBadge(change)} />
      )}
      {emergency && (
        <Badge
          tone="bad"
          icon={Siren}
          label={change.ownTerraform ? "Emergency override" : "Emergency export"}
        />
      )}
      {change.worsened.length > 0 && <Badge {...WORSENED_BADGE} />}
      {stale && isOpen(change) && (
        <Badge
          tone="warn"
          icon={History}
          label="Out of date"
          title="The cluster has changed since this change was planned."
        />
      )}
    </>
  );
}

/** One badge at least, for a row that has nothing else to say about the change. */
export function ChangeStatusBadges({ change }: { change: ChangeSummary }) {
  const { status, errorCount } = change;
  return (
    <>
      {status === "draft" &&
        (errorCount > 0 ? (
          <Badge {...SEVERITY_BADGES.error} label={plural(errorCount, "error")} />
        ) : (
          <Badge {...CHANGE_BADGES.draft} />
        ))}
      <ChangeBadges change={change} />
    </>
  );
}

export function ChangeRow({ change, withCluster }: { change: ChangeSummary; withCluster?: boolean }) {
  return (
    <li className="relative flex items-center gap-4 px-4 py-2.5 hover:bg-wash/60">
      <div className="min-w-0 flex-1 space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2">
          <Link
            prefetch={false}
            href={`/changes/${change.id}`}
            className="stretched min-w-0 font-medium wrap-anywhere"
          >
            {change.title}{" "}
            <span className="ml-1 font-normal text-faint">
              {withCluster && change.clusterName} #{change.number}
            </span>
          </Link>
          <ChangeBadges change={change} />
          {change.roundId && <Badge {...BULK_EDIT_BADGE} />}
          {change.errorCount > 0 && (
            <Badge {...SEVERITY_BADGES.error}>{plural(change.errorCount, "error")}</Badge>
          )}
        </div>
        <div className="text-xs">
          <HeadlineLine wrap headline={change.upgradeId ? withoutTick(change.headline) : change.headline} />
        </div>
      </div>
      <ListedCounts counts={change.counts} />
      <span className="w-26 text-right text-faint max-sm:hidden">
        <Time at={change.updatedAt} />
      </span>
    </li>
  );
}

interface ListProps {
  changes: PagedQuery<ChangeSummary>;
  empty?: string;
  withCluster?: boolean;
}

export function ChangeList({ changes, empty, withCluster }: ListProps) {
  return (
    <PagedList pages={changes} empty={<EmptyLine>{empty}</EmptyLine>}>
      {(change) => <ChangeRow key={change.id} change={change} withCluster={withCluster} />}
    </PagedList>
  );
}
