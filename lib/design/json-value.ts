export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export const isObject = (value: unknown): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A copy with every object's keys in order. A database may reorder keys, and no result may depend on that. */
export function sortedKeys<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sortedKeys) as T;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortedKeys(value[key as keyof T])])) as T;
}

/** This is not in read-json.ts, so that a page can write JSON without loading the parser. */
export const writeJson = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
