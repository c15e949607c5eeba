import { sumOf } from "../../design/collections";
import { dollars, whole } from "../../engine/estimate/format";
import { counted } from "./counts";
import type { BulkEdit } from "./edit";
import { totalsOf, type ClusterResult } from "./groups";

const LARGE_RISE = 0.25;

const ENDS = [
  ["min", "With every pool at its minimum size"],
  ["max", "With every pool at its maximum size"],
] as const;

/** The signs of a selector that is too broad. A cost means little by itself, so it is set against today's. */
export function breadthWarnings(edit: BulkEdit, results: ClusterResult[]): string[] {
  const { everyPool, cost } = totalsOf(results);
  const rises = ENDS.flatMap(([end, when]) => {
    const now = sumOf(results, ({ result }) => result?.costBefore[end] ?? 0);
    if (now <= 0 || cost[end] < now * LARGE_RISE) return [];
    return `${when}, the changed clusters would cost ${dollars(now + cost[end])} per month instead of ${dollars(now)}, which is ${whole((cost[end] / now) * 100)}% more.`;
  });
  const verb = edit.remove ? "removes" : edit.link ? "links" : "changes";
  const entire = edit.pools && everyPool > 0 && `It ${verb} every pool of ${counted(everyPool, "cluster")}.`;
  return entire ? [entire, ...rises] : rises;
}
