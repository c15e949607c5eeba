/** It edits a copy, which is several times faster than `Object.fromEntries` and keeps a key named `__proto__` too. */
export function mapValues<T, R>(
  record: Record<string, T>,
  edit: (value: T, key: string) => R,
): Record<string, R> {
  const mapped: Record<string, T | R> = { ...record };
  for (const key of Object.keys(record)) mapped[key] = edit(record[key] as T, key);
  return mapped as Record<string, R>;
}

/** The value under a key that users choose, which may be `constructor`. */
export const ownValue = <T>(record: Record<string, T> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

export function pickBy<T>(record: Record<string, T>, keep: (value: T, key: string) => unknown) {
  let picked: Record<string, T> = {};
  for (const key of Object.keys(record)) {
    const value = record[key] as T;
    if (!keep(value, key)) continue;
    // Assigning is much faster, but would take this key for the prototype.
    if (key === "__proto__") picked = { ...picked, [key]: value };
    else picked[key] = value;
  }
  return picked;
}

/** Of several items with one key, the last is kept, in the position of the first. */
export const uniqueBy = <T>(items: T[], keyOf: (item: T) => string) => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export const sortedBy = <T>(items: T[], key: (item: T) => string) =>
  items.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));

/** Like `Map.groupBy`, which Node 20 does not have. */
export function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function sumOf<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

export function countsOf<T>(values: T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** In a tie, the value that comes first wins. */
export const mostCommon = <T>(values: T[]) => [...countsOf(values)].sort(([, a], [, b]) => b - a)[0]?.[0];

/** Like `[value].flat()`, which is many times slower. */
export const asList = <T>(value: T | T[]): T[] => (Array.isArray(value) ? value : [value]);
