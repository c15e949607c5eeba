import type { ClusterEditPreview } from "@/lib/api/bulk-edit";
import type { ClusterSummary } from "@/lib/api/clusters";
import { sumOf } from "@/lib/design/collections";
import { plural } from "@/lib/design/words";
import { dollars, whole } from "@/lib/engine/estimate/format";
import type { BulkEdit } from "@/lib/workflows/bulk-edit/edit";
import { totalsOf } from "@/lib/workflows/bulk-edit/groups";

const LARGE_RISE = 0.25;

const ENDS = [
  ["min", "With every pool at its minimum size"],
  ["max", "With every pool at its maximum size"],
] as const;

/** The signs of a selector that is too broad. A cost means little by itself, so it is set against today's. */
export function breadthWarnings(
  edit: BulkEdit,
  results: ClusterEditPreview[],
  fleet: Pick<ClusterSummary, "id" | "cost">[],
): string[] {
  const { everyPool, cost } = totalsOf(results);
  const changed = new Set(results.flatMap(({ clusterId, result }) => (result ? clusterId : [])));
  const rises = ENDS.flatMap(([end, when]) => {
    const now = sumOf(fleet, ({ id, cost }) => (changed.has(id) ? cost[end] : 0));
    if (now <= 0 || cost[end] < now * LARGE_RISE) return [];
    return `${when}, the changed clusters would cost ${dollars(now + cost[end])} per month instead of ${dollars(now)}, which is ${whole((cost[end] / now) * 100)}% more.`;
  });
  const verb = edit.remove ? "removes" : "changes";
  const entire = edit.pools && everyPool > 0 && `It ${verb} every pool of ${plural(everyPool, "cluster")}.`;
  return entire ? [entire, ...rises] : rises;
}
