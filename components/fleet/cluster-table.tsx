import { ArrowDown, ArrowUp, GitPullRequestDraft } from "lucide-react";
import Link from "next/link";
import {
  cloudLabel,
  clusterBadge,
  lacksControlPlane,
  OWN_TERRAFORM_BADGE,
} from "@/components/cluster/badges";
import { CostFigure, fleetCostNote } from "@/components/estimate/cost-figure";
import { DriftBadge, ReadinessStatus } from "@/components/live/readiness-status";
import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/checkbox";
import { Time } from "@/components/ui/time";
import { SupportStatus } from "@/components/upgrades/support";
import type { ClusterSort, ClusterSummary } from "@/lib/api/clusters";
import { scopeText } from "@/lib/design/identity";
import type { ClusterSelection } from "./selection";
import { TagBadges } from "./tags";

/** A whole Azure subscription id would push the resource group out of the column. */
const shortenSubscription = (scope: string) => scope.replace(/^([\da-f]{8})-[\da-f-]{27}/i, "$1…");

export interface Sorting {
  sort: ClusterSort;
  order: "asc" | "desc";
}

const COLUMNS: { label: string; sort?: ClusterSort }[] = [
  { label: "Cluster", sort: "name" },
  { label: "Status" },
  { label: "Region", sort: "region" },
  { label: "Version", sort: "version" },
  { label: "Standard support", sort: "support" },
  { label: "Upgrade readiness" },
  { label: "Pools", sort: "pools" },
  { label: "Monthly cost", sort: "cost" },
  { label: "Updated", sort: "updated" },
];

/** The label fills the cell and lies above the row's link, so that a near miss does not open the cluster. */
const SELECT_CELL =
  "relative z-10 w-8 min-w-8 p-0! *:absolute *:inset-0 *:items-center *:gap-0 *:pl-4 **:mt-0";

interface Props {
  clusters: ClusterSummary[];
  selection: ClusterSelection;
  sorting: Sorting;
  onSort(sorting: Sorting): void;
}

export function ClusterTable({ clusters, selection, sorting, onSort }: Props) {
  const allSelected = selection.isLoading || clusters.every(selection.has);
  const ascending = sorting.order === "asc";
  const Arrow = ascending ? ArrowUp : ArrowDown;
  function sortBy(sort: ClusterSort) {
    const descending = sort === sorting.sort ? ascending : sort === "updated" || sort === "cost";
    onSort({ sort, order: descending ? "desc" : "asc" });
  }
  return (
    <div className="relative overflow-x-auto">
      <table aria-label="Clusters" className="data-table [&_tr>:not(:first-child,:last-child)]:px-2">
        <thead>
          <tr>
            <th className={SELECT_CELL}>
              <Checkbox
                checked={allSelected}
                mixed={!allSelected && clusters.some(selection.has)}
                onChange={(on) => (on ? selection.addAllMatching() : selection.clear())}
              >
                <span className="sr-only">Select all matching clusters</span>
              </Checkbox>
            </th>
            {COLUMNS.map(({ label, sort }) => (
              <th
                key={label}
                aria-sort={sort === sorting.sort ? (ascending ? "ascending" : "descending") : undefined}
              >
                {sort ? (
                  <button
                    className="flex items-center gap-1 rounded-sm hover:text-ink"
                    onClick={() => sortBy(sort)}
                  >
                    {label}
                    <Arrow className={sort === sorting.sort ? "size-3" : "invisible size-3"} />
                  </button>
                ) : (
                  label
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {clusters.map((cluster) => (
            <tr key={cluster.id} className="h-12 has-checked:bg-accent-tint/50">
              <td className={SELECT_CELL}>
                <Checkbox checked={selection.has(cluster)} onChange={(on) => selection.toggle(cluster, on)}>
                  <span className="sr-only">Select {cluster.name}</span>
                </Checkbox>
              </td>
              <td className="py-1.5">
                <Link
                  prefetch={false}
                  href={`/clusters/${cluster.id}`}
                  className="stretched block max-w-52 truncate font-medium text-ink"
                >
                  {cluster.name}
                </Link>
                {cluster.identity && (
                  <span className="block max-w-52 truncate text-xs text-faint">
                    {shortenSubscription(scopeText(cluster.identity))}
                  </span>
                )}
                <span className="mt-0.5 flex max-w-52 flex-wrap gap-1 empty:hidden">
                  <TagBadges tags={cluster.tags} most={3} />
                </span>
              </td>
              <td>
                <span className="flex flex-col items-start gap-0.5 py-1.5">
                  <Badge {...clusterBadge(cluster)} />
                  {cluster.ownTerraform && <Badge {...OWN_TERRAFORM_BADGE} />}
                  <DriftBadge drift={cluster.drift} />
                  {cluster.snapshot && !cluster.drift && (
                    <span className="text-xs text-faint">Drift not checked</span>
                  )}
                </span>
              </td>
              <td>
                {cluster.region}
                <span className="block text-xs text-faint">{cloudLabel(cluster.cloud)}</span>
              </td>
              <td title={cluster.version} className="font-mono text-xs">
                {cluster.version.replace(/-.*/, "") || "—"}
              </td>
              <td className="py-1.5">
                <SupportStatus cluster={cluster} className="max-w-40 flex-col items-start" />
              </td>
              <td className="py-1.5">
                {cluster.status === "live" ? <ReadinessStatus readiness={cluster.readiness} /> : "—"}
              </td>
              <td className="tabular-nums">{cluster.poolCount}</td>
              <td className="tabular-nums" title={fleetCostNote(cluster)}>
                {lacksControlPlane(cluster) ? "—" : <CostFigure cost={cluster.cost} />}
              </td>
              <td className="text-faint">
                <span className="flex flex-col items-start gap-0.5 py-1.5">
                  <Time at={cluster.updatedAt} />
                  {cluster.openChanges > 0 && (
                    <Badge
                      tone="accent"
                      icon={GitPullRequestDraft}
                      title="Open changes"
                      label={`${cluster.openChanges} open`}
                    />
                  )}
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
