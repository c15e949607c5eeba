import type { AnyPool } from "../../design/edit";
import { successors } from "../../design/merge-lists";
import type { PoolList } from "../../design/path";
import type { DesignFormat } from "../../engine/cloud-parts";
import { inheritedValues } from "./settings";

/** An upgrade or a safer edit replaces `apps` with the sibling pool `apps-2`, and that with `apps-3`. */
const SIBLING = /-?[2-9]$/;

/**
 * Finds what each pool of a cluster template has become, in a cluster or in a later version: the pool of the same name,
 * or else its sibling, or else the one that the three-way merge takes for a rename. The keys are the template's names.
 */
export function pairPools(
  cloud: DesignFormat,
  list: PoolList,
  base: AnyPool[],
  side: AnyPool[],
): Map<string, AnyPool> {
  const named = new Map(side.map((pool) => [pool.name, pool]));
  const pairs = new Map<string, AnyPool>();
  const pair = (name: string, pool: AnyPool | undefined) =>
    pool && named.delete(pool.name) && pairs.set(name, pool);
  const unpaired = () => base.filter(({ name }) => !pairs.has(name));
  for (const { name } of base) pair(name, named.get(name));
  const siblings = new Map(
    [...named.values()]
      .filter(({ name }) => SIBLING.test(name))
      .map((pool) => [pool.name.replace(SIBLING, ""), pool]),
  );
  for (const { name } of unpaired()) pair(name, siblings.get(name.replace(SIBLING, "")));
  if (named.size === 0 || unpaired().length === 0) return pairs;

  const origins = new Map([...pairs].map(([name, pool]) => [pool, name]));
  const items = (pools: AnyPool[]) =>
    new Map(pools.map((pool) => [origins.get(pool) ?? pool.name, inheritedValues(cloud, list, pool)]));
  for (const [name, { id, renamed }] of successors(items(base), items(side), true))
    if (renamed) pair(name, named.get(id));
  return pairs;
}
