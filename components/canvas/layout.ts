/** The canvas's grid layout, with one column for each zone. Rows and columns count from 0. */

export interface ZoneSpan {
  first: number;
  last: number;
  /** The zones between `first` and `last` that the pool does not use. */
  skipped: string[];
}

export interface GridSlot<T> extends ZoneSpan {
  row: number;
  pools: T[];
}

export function spanOf(columns: string[], zones: string[]): ZoneSpan {
  const first = columns.findIndex((zone) => zones.includes(zone));
  if (first < 0) return { first: 0, last: Math.max(columns.length - 1, 0), skipped: [] };
  const last = columns.findLastIndex((zone) => zones.includes(zone));
  return { first, last, skipped: columns.slice(first, last).filter((zone) => !zones.includes(zone)) };
}

/** A pool of several zones has a row to itself. Pools of one zone share a row, each in its zone's slot. */
export function layOutPools<T extends { zones: string[] }>(columns: string[], pools: T[]) {
  const slots: GridSlot<T>[] = [];
  let rows = 0;
  let sharedRow: number | undefined;
  for (const pool of pools) {
    const span = spanOf(columns, pool.zones);
    const row = span.first === span.last ? (sharedRow ??= rows++) : rows++;
    const slot = row === sharedRow && slots.find((other) => other.row === row && other.first === span.first);
    if (slot) slot.pools.push(pool);
    else slots.push({ ...span, row, pools: [pool] });
  }
  return { slots, rows };
}

/** A zone with no pool gives up its width to those that have some. */
export function columnWidths(columns: string[], pools: { zones: string[] }[]): string {
  const width = (zone: string) => {
    if (pools.some(({ zones }) => zones.length === 1 && zones[0] === zone)) return "minmax(15rem,1fr)";
    return pools.length === 0 || pools.some(({ zones }) => zones.includes(zone))
      ? "minmax(8rem,1fr)"
      : "8rem";
  };
  return columns.map(width).join(" ") || "minmax(0,1fr)";
}

/** How many pools to render immediately: a screenful, or enough to scroll to the first selected pool. */
export const initialPoolCount = (firstSelected: number) => Math.max(12, firstSelected + 1);
