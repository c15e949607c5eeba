import { listOf } from "../../design/words";
import { NOT_IN_PLAN, type Capacity, type Cost, type Estimate } from "./estimate";
import type { Bounds } from "./estimator";

/** Not `toLocaleString`, whose first use takes a tenth of `slipway plan`'s time. */
export const whole = (figure: number) => String(Math.round(figure)).replace(/\B(?=(\d{3})+$)/g, ",");

/** Whole dollars. Cents appear only where a price would otherwise read as zero. */
export const dollars = (usd: number) => `$${usd > 0 && usd < 0.5 ? usd.toFixed(2) : whole(usd)}`;

export function spanText({ min, max }: Bounds<number>, format = whole): string {
  const [low, high] = [format(Math.min(min, max)), format(Math.max(min, max))];
  return low === high ? high : `${low}–${high}`;
}

export type CostFigures = Omit<Cost, "assumed">;

/**
 * The figure to show first and, if that is an expected cost, the range to show after it. A price that is not known is
 * never shown as zero, and a sum that leaves something out ends with a plus.
 */
export function costParts({ expected, min, max, leftOut }: CostFigures): [first: string, range?: string] {
  const plus = leftOut.length > 0 ? "+" : "";
  if (plus && max === 0) return ["Unknown"];
  const range = spanText({ min, max }, dollars) + plus;
  return expected === undefined || !range.includes("–") ? [range] : [dollars(expected) + plus, range];
}

/** Such as `$1,200 per month expected (range $581–$9,000)`. */
export function monthlyCostText(cost: CostFigures): string {
  const [first, range] = costParts(cost);
  if (first === "Unknown") return "Monthly cost unknown";
  const basis = cost.running ? "at the running node counts" : "expected";
  return `${first} per month${range ? ` ${basis} (range ${range})` : ""}`;
}

export const leftOutSentence = ({ leftOut }: CostFigures) =>
  leftOut.length > 0 ? `The cost does not include ${listOf(leftOut)}.` : "";

type Figures = Bounds<number> & { expected?: number };

/** Without expected node counts, every pool counts at its minimum. */
const figureAt = (figures: Figures | undefined, end: keyof Figures) => figures?.[end] ?? figures?.min ?? 0;

/** Such as `expected +$90, min +$180, max +$71`. It is one figure if all move alike, and undefined if none moves. */
export function differenceText(
  before: Figures | undefined,
  after: Figures,
  format = whole,
): string | undefined {
  const hasExpected = (before?.expected ?? after.expected) !== undefined;
  const changes = (["expected", "min", "max"] as const).slice(hasExpected ? 0 : 1).map((end) => {
    const by = figureAt(after, end) - figureAt(before, end);
    return { end, text: Math.abs(by) < 0.5 ? undefined : `${by > 0 ? "+" : "−"}${format(Math.abs(by))}` };
  });
  if (changes.every(({ text }) => text === changes[0]?.text)) return changes[0]?.text;
  return changes.flatMap(({ end, text }) => (text ? `${end} ${text}` : [])).join(", ");
}

export const UNKNOWN_CHANGE = "change unknown";

/** The capacity of the pools whose machines have no known price. */
function unpricedCapacity({ pools, lines }: Estimate): string {
  const reasons = lines.find(({ kind }) => kind === "Machines")?.leftOut ?? [];
  const unpriced = pools.filter(({ cost }) => cost.leftOut.some((reason) => reasons.includes(reason)));
  const sizes = unpriced.map(({ capacity, expectedNodes = capacity.min.nodes }) => [capacity, expectedNodes]);
  return JSON.stringify(sizes.map((size) => JSON.stringify(size)).sort());
}

/** Two totals can be subtracted only if they leave out the same unknown prices, of the same nodes. */
export function costDifference(old: Estimate | undefined, now: Estimate): string | undefined {
  const after = now.cost;
  const text = differenceText(old?.cost, after, dollars);
  if (!old) return text;
  const before = old.cost;
  if (before.leftOut.length > 0 && after.leftOut.length === 0)
    return `previously ${costParts(before)[0].toLowerCase()}`;
  if (unpricedCapacity(old) !== unpricedCapacity(now)) return UNKNOWN_CHANGE;
  if (before.leftOut.join() === after.leftOut.join()) return text;
  // A plan seldom gives a new pool's disks, and the rest of that pool's cost is still worth showing.
  const known = after.leftOut.filter((item) => before.leftOut.includes(item) || !item.includes(NOT_IN_PLAN));
  const rises = text && after.min >= before.min && after.max >= before.max;
  return rises && known.join() === before.leftOut.join() ? `${text} or more` : UNKNOWN_CHANGE;
}

export const CAPACITY_METRICS: { key: keyof Capacity; label: string; noun: string }[] = [
  { key: "nodes", label: "Nodes", noun: "nodes" },
  { key: "cpus", label: "Allocatable CPUs", noun: "CPUs" },
  { key: "memoryGib", label: "Allocatable memory (GiB)", noun: "GiB of memory" },
  { key: "gpus", label: "GPUs", noun: "GPUs" },
  { key: "pods", label: "Pod capacity", noun: "pods" },
];

export const boundsOf = ({ min, max }: Bounds<Capacity>, key: keyof Capacity) => ({
  min: min[key],
  max: max[key],
});

export const isCounted = ({ sized, uncounted }: Estimate["pools"][number], key: keyof Capacity) =>
  (sized || key === "nodes") && !uncounted?.includes(key);

export const uncountedPools = ({ pools }: Estimate, ...keys: (keyof Capacity)[]) =>
  pools.flatMap((pool) => (keys.every((key) => isCounted(pool, key)) ? [] : pool.name));

/** A total that leaves out a pool ends with a plus. */
export function capacityText(estimate: Estimate, key: keyof Capacity): string {
  const span = spanText(boundsOf(estimate.capacity, key));
  if (uncountedPools(estimate, key).length === 0) return span;
  return span === "0" ? "Unknown" : `${span}+`;
}

/** Two totals can be subtracted only if they leave out the same pools. */
export function capacityDifference(
  before: Estimate,
  after: Estimate,
  key: keyof Capacity,
): string | undefined {
  if (uncountedPools(before, key).join() !== uncountedPools(after, key).join()) return UNKNOWN_CHANGE;
  return differenceText(boundsOf(before.capacity, key), boundsOf(after.capacity, key));
}
