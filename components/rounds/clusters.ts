import { isOpen } from "@/lib/api/change-status";
import type { ReviewedCluster, RoundChange, RoundReview } from "@/lib/api/round-reviews";
import type { Round } from "@/lib/api/rounds";
import { totalsOf } from "@/lib/workflows/bulk-edit/groups";
import type { ChangeResult } from "@/lib/workflows/bulk-edit/result-schema";

export const nounOf = ({ kind }: Round) => (kind === "edit" ? "change" : "step");

/** Each with its own obstacle only, and not that of its whole wave. */
export const clustersIn = ({ upgrades, obstacle }: RoundReview["waves"][number]) =>
  upgrades.map((cluster) => (cluster.obstacle === obstacle ? { ...cluster, obstacle: null } : cluster));

export const clustersOf = ({ waves }: RoundReview) => waves.flatMap(clustersIn);

export const openChangesOf = (clusters: ReviewedCluster[]) =>
  clusters.flatMap(({ changes }) => changes.filter(isOpen));

export function clusterHref({ kind }: Round, { id, clusterId, changes }: ReviewedCluster): string {
  const change = changes.at(-1);
  return kind === "upgrade" ? `/upgrades/${id}` : change ? `/changes/${change.id}` : `/clusters/${clusterId}`;
}

export const submissionIdsOf = (clusters: ReviewedCluster[]) =>
  new Set(openChangesOf(clusters).map(({ approval }) => approval.submissionId));

/** `reviewerId` is undefined for someone who is not an approver. */
export const canReview = ({ approval }: RoundChange, reviewerId: string | undefined) =>
  reviewerId !== undefined &&
  approval.submissionId !== null &&
  approval.required > 0 &&
  !approval.authorIds.includes(reviewerId);

/**
 * The page polls, so a submission could replace the one that a reviewer has just read. Its cluster is held back until
 * the reviewer asks to see it, and a review covers only the clusters that are shown.
 */
export function holdBackUnseen(
  clusters: ReviewedCluster[],
  seen: Set<string | null>,
  reviewerId: string | undefined,
) {
  const isUnseen = (cluster: ReviewedCluster) =>
    openChangesOf([cluster]).some(
      (change) => canReview(change, reviewerId) && !seen.has(change.approval.submissionId),
    );
  return { shown: clusters.filter((cluster) => !isUnseen(cluster)), unseen: clusters.filter(isUnseen) };
}

const TONES: ChangeResult["headline"]["tone"][] = ["none", "safe", "caution", "danger"];

/** The steps of an upgrade as one result, with the headline of the worst. */
function combine(changes: RoundChange[]): ChangeResult | null {
  const results = changes.map(({ result }) => result);
  const [worst] = results.toSorted((a, b) => TONES.indexOf(b.headline.tone) - TONES.indexOf(a.headline.tone));
  if (!worst) return null;
  const { level, destructive, cost } = totalsOf(results.map((result) => ({ result, obstacle: null })));
  const pools = [...new Set(results.flatMap((result) => result.pools))];
  const findings = new Map(results.flatMap((result) => result.findings).map((own) => [own.message, own]));
  return {
    ...{ pools, level, destructive, cost },
    poolCount: Math.max(pools.length, ...results.map(({ poolCount }) => poolCount)),
    headline: worst.headline,
    costBefore: (results[0] ?? worst).costBefore,
    findings: [...findings.values()],
  };
}

export type ResultRow = ReturnType<typeof resultRows>[number];

/** Each planned cluster that was not left out. Its result is of what is left to apply, or else of what was applied. */
export const resultRows = (clusters: ReviewedCluster[]) =>
  clusters
    .filter(({ planned, status }) => planned && status !== "abandoned")
    .map((cluster) => {
      const { clusterId, clusterName, status, obstacle } = cluster;
      const open = openChangesOf([cluster]);
      const isDone = status === "done";
      const changes = isDone ? cluster.changes.filter((change) => change.status === "applied") : open;
      return {
        ...{ clusterId, clusterName, cluster, changes },
        result: combine(changes),
        steps: changes.flatMap(({ step, headline, result }) =>
          // An applied step's own headline says how much of it was applied.
          step ? { ...step, headline: isDone ? headline : result.headline } : [],
        ),
        obstacle: isDone || open.length > 0 ? null : obstacle,
      };
    });

/** What sets a cluster apart although its result is like the others'. */
export function remarksOn({ cluster, changes }: ResultRow): string[] {
  const open = changes.filter(isOpen);
  return [
    open.length > 0 && cluster.obstacle,
    open.some(({ edited }) => edited) &&
      "Edited in the designer, so the change may do more than the round's edit. Read the plan.",
    open.some(({ unreviewed }) => unreviewed) &&
      "The real cluster may differ from Slipway's record of it, so Terraform may do more. Read the plan.",
    open.some(({ step }) => step) &&
      !cluster.readiness &&
      "Readiness and workloads were not checked, because there is no snapshot.",
    open.some(({ stale }) => stale) && "The cluster has changed since this plan was made.",
    open.some(({ worsened }) => worsened.length > 0) &&
      "A newer snapshot is worse than the one that was submitted for review.",
  ].flatMap((text) => text || []);
}
