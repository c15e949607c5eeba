import { groupBy } from "../../design/collections";
import type { Pool } from "../../design/design";
import { sortedKeys } from "../../design/json-value";
import { successors } from "../../design/merge-lists";
import type { Rename } from "./plan";

type Matcher = (before: Pool[], after: Pool[]) => Rename[];

const withSize = (pool: Pool) => ({ ...pool, name: undefined, version: undefined, template: undefined });
const withoutSize = (pool: Pool) => ({ ...withSize(pool), size: undefined });

/** Matches each removed pool that has the same settings as exactly one added pool. */
function bySettings(settingsOf: (pool: Pool) => object): Matcher {
  function groups(pools: Pool[], others: Pool[]): Map<string, Pool[]> {
    const staying = new Set(others.map(({ name }) => name));
    const own = pools.filter(({ name }) => !staying.has(name));
    return groupBy(own, (pool) => JSON.stringify(sortedKeys(settingsOf(pool))));
  }
  return (before, after) => {
    const added = groups(after, before);
    return [...groups(before, after)].flatMap(([settings, [from, ...otherRemoved]]) => {
      const [to, ...otherAdded] = added.get(settings) ?? [];
      return from && to && otherRemoved.length + otherAdded.length === 0
        ? [{ from: from.name, to: to.name }]
        : [];
    });
  };
}

/** Matches similar pools at the same position, counted from either end. A pool that is added goes last instead. */
const byPosition: Matcher = (before, after) => {
  const items = (pools: Pool[]) => new Map(pools.map((pool) => [pool.name, withoutSize(pool)]));
  const indexOf = (pools: Pool[], name: string) => pools.findIndex((pool) => pool.name === name);
  return [...successors(items(before), items(after), true)].flatMap(([from, { id: to, renamed }]) => {
    const shift = indexOf(after, to) - indexOf(before, from);
    return renamed && (shift === 0 || shift === after.length - before.length) ? [{ from, to }] : [];
  });
};

/** A design does not record renames, so they are inferred, from the strongest evidence to the weakest. */
export function findRenames(before: Pool[], after: Pool[]): Rename[] {
  const newNames = new Map<string, string>();
  for (const match of [bySettings(withSize), bySettings(withoutSize), byPosition]) {
    const known = before.map((pool) => ({ ...pool, name: newNames.get(pool.name) ?? pool.name }));
    for (const { from, to } of match(known, after)) newNames.set(from, to);
  }
  return before.flatMap(({ name: from }) => {
    const to = newNames.get(from);
    return to === undefined ? [] : { from, to };
  });
}
