/** The pools that the user paired, as `pools.web=frontend&pools.batch=` in the page's `pairs` parameter. */
import { mapValues } from "@/lib/design/collections";
import { POOL_LISTS } from "@/lib/design/path";
import type { Pairs } from "@/lib/workflows/compare/compare";

export function readPairs(text = ""): Pairs {
  const entries = [...new URLSearchParams(text)];
  const inList = (prefix: string) =>
    entries.flatMap(([key, name]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), name]] : []));
  return Object.fromEntries(POOL_LISTS.map((list) => [list, Object.fromEntries(inList(`${list}.`))]));
}

export const writePairs = (pairs: Pairs) =>
  new URLSearchParams(
    POOL_LISTS.flatMap((list) =>
      Object.entries(pairs[list] ?? {}).map(([name, partner]) => [`${list}.${name}`, partner]),
    ),
  ).toString();

export const swapPairs = (pairs: Pairs): Pairs =>
  mapValues(pairs, (chosen) =>
    Object.fromEntries(
      Object.entries(chosen).flatMap(([name, partner]) => (partner ? [[partner, name]] : [])),
    ),
  );
