/** Groups the clusters of a round by their result, so that the odd one stands out, and adds the results up. */
import { groupBy, sumOf } from "../../design/collections";
import { differenceText, dollars } from "../../engine/estimate/format";
import { LEVELS, type Level } from "../../engine/impact/rule";
import type { ChangeResult, CostChange } from "./result-schema";

export interface ClusterResult {
  /** Null if the edit does not alter the cluster, or if there is an obstacle. */
  result: ChangeResult | null;
  obstacle: string | null;
  /** The pools that the selector matched, where that is known. */
  matched?: string[];
}

export interface Totals {
  clusters: number;
  changed: number;
  unchanged: number;
  blocked: number;
  /** The pools that are edited, added, removed or disrupted. */
  pools: number;
  /** All the pools of the clusters that change. */
  poolCount: number;
  /** The clusters that have several pools, all of which change. Many of them suggest a selector that is too broad. */
  everyPool: number;
  /** The worst impact, and the number of clusters that have it. */
  level: Level;
  atLevel: number;
  destructive: number;
  /** New findings. Waived errors count as errors. */
  errors: number;
  warnings: number;
  cost: CostChange;
}

export interface ResultGroup<T> {
  key: string;
  items: [T, ...T[]];
  totals: Totals;
}

export function totalsOf(items: ClusterResult[]): Totals {
  const results = items.flatMap(({ result }) => result ?? []);
  const blocked = items.filter(({ result, obstacle }) => !result && obstacle !== null).length;
  const level = LEVELS.findLast((own) => results.some((result) => result.level === own)) ?? "none";
  const findings = results.flatMap((result) => result.findings);
  const costs = results.map(({ cost }) => cost);
  return {
    clusters: items.length,
    changed: results.length,
    unchanged: items.length - results.length - blocked,
    blocked,
    pools: sumOf(results, ({ pools }) => pools.length),
    poolCount: sumOf(results, ({ poolCount }) => poolCount),
    everyPool: results.filter(({ pools, poolCount }) => poolCount > 1 && pools.length === poolCount).length,
    level,
    atLevel: results.filter((result) => result.level === level).length,
    destructive: sumOf(results, ({ destructive }) => destructive),
    errors: findings.filter(({ severity }) => severity === "error").length,
    warnings: findings.filter(({ severity }) => severity === "warning").length,
    cost: {
      min: sumOf(costs, ({ min }) => min),
      max: sumOf(costs, ({ max }) => max),
      ...(costs.some(({ expected }) => expected !== undefined) && {
        expected: sumOf(costs, ({ min, expected = min }) => expected),
      }),
      incomplete: costs.some(({ incomplete }) => incomplete),
    },
  };
}

/** Such as `+$1,200`, or `min +$180, max +$9,000`. */
export function costChangeText(cost: CostChange): string {
  const text = differenceText(undefined, cost, dollars);
  if (!cost.incomplete) return text ?? "No change";
  return text ? `${text}, plus unknown costs` : "Unknown";
}

const endsOf = ({ min, max, expected = min }: CostChange) => [max, expected, min];

/** Names and exact prices differ between clusters that have the same result, so the key has neither. */
function keyOf({ result, obstacle, matched }: ClusterResult): string {
  if (!result) return JSON.stringify([obstacle, obstacle === null && Boolean(matched?.length)]);
  const { pools, headline, level, destructive, findings, cost } = result;
  const rules = findings.map(({ rule, severity, waived }) => `${rule} ${severity} ${waived}`).sort();
  const costs = [cost.incomplete, ...endsOf(cost).map(Math.sign)];
  return JSON.stringify([obstacle, pools.length, headline.tone, level, destructive, rules, costs]);
}

/** Prices differ between regions by less than this factor. */
const SIMILAR_COST = 1.5;

/** Splits clusters into runs in which no change in cost is much larger than the smallest. */
function splitByCost<T extends ClusterResult>(items: T[], end: number): T[][] {
  const sizeOf = ({ result }: T) => Math.abs((result && endsOf(result.cost)[end]) ?? 0);
  const runOf = new Map<T, number>();
  let smallest = -Infinity;
  for (const item of items.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    if (sizeOf(item) > smallest * SIMILAR_COST) smallest = sizeOf(item);
    runOf.set(item, smallest);
  }
  return [...groupBy(items, (item) => runOf.get(item)).values()];
}

const concernsOf = ({ blocked, changed, errors, level, cost, pools }: Totals) => [
  ...[blocked, errors, changed].map(Math.sign),
  LEVELS.indexOf(level),
  Math.max(cost.min, cost.max) / (changed || 1),
  pools / (changed || 1),
];

function mostConcerningFirst({ totals: a }: { totals: Totals }, { totals: b }: { totals: Totals }): number {
  const ofA = concernsOf(a);
  const differences = concernsOf(b).map((figure, i) => figure - (ofA[i] ?? 0));
  return differences.find((by) => by !== 0) ?? a.clusters - b.clusters;
}

/**
 * Obstacles come first, then errors, the worst impact and the highest cost. Unchanged clusters come last. `apart` gives a
 * text for whatever else must keep clusters from sharing a group.
 */
export function groupResults<T extends ClusterResult>(
  items: T[],
  apart?: (item: T) => string,
): ResultGroup<T>[] {
  return [...groupBy(items, (item) => keyOf(item) + (apart?.(item) ?? ""))]
    .flatMap(([key, alike]) =>
      [0, 1, 2]
        .reduce<T[][]>((runs, end) => runs.flatMap((run) => splitByCost(run, end)), [alike])
        .map((run, i) => ({ key: `${key} ${i}`, items: run as [T, ...T[]], totals: totalsOf(run) })),
    )
    .sort(mostConcerningFirst);
}
