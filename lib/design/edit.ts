import type { Design, Pool } from "./design";
import type { Field } from "./fields";
import type { KarpenterPool } from "./karpenter-pool";
import type { Edit, Path, PoolList } from "./path";

/** A pool of either list. */
export type AnyPool = Pool | KarpenterPool;

export const poolsIn = (design: Design, list: PoolList): AnyPool[] => design[list] ?? [];

/** A design with no Karpenter pools does not have their key. */
export function withPools<D extends Design>(design: D, list: PoolList, pools: AnyPool[]): D {
  const edited = { ...design, [list]: pools };
  if (edited.karpenterPools?.length === 0) delete edited.karpenterPools;
  return edited;
}

export const fieldPath = (field: Field, pool?: AnyPool, list: PoolList = "pools"): Path =>
  pool ? [list, pool.name, ...field.path] : field.path;

/** The edit of one field, followed by the edits that keep other fields consistent with it. */
export function editField(
  design: Design,
  field: Field,
  value: unknown,
  pool?: AnyPool,
  list?: PoolList,
): Edit[] {
  const following = field.follow?.(value, { design, pool: pool as Pool }) ?? [];
  return [{ path: fieldPath(field, pool, list), value }, ...following];
}

/** Appends a number until the name is free. It adds a hyphen only if the name has one, since AKS allows none. */
export function freePoolName(taken: ReadonlySet<string | undefined>, wanted: string): string {
  const separator = wanted.includes("-") ? "-" : "";
  let name = wanted;
  for (let n = 2; taken.has(name); n++) name = `${wanted}${separator}${n}`;
  return name;
}

/** The next free name for a copy of a pool, such as `apps-2` and then `apps-3`, cut to `maxLength`. */
export function siblingName(design: Design, name: string, maxLength: number, separator: string): string {
  const taken = new Set(design.pools.map((pool) => pool.name));
  const stem = name.replace(new RegExp(`${separator}[2-9]$`), "");
  for (let n = 2; ; n++) {
    const next = stem.slice(0, maxLength - `${separator}${n}`.length) + separator + n;
    if (!taken.has(next)) return next;
  }
}

/** Adds the pool last, under a name that is not taken. */
export function addPool<D extends Design>(design: D, pool: AnyPool, list: PoolList = "pools"): D {
  const pools = poolsIn(design, list);
  const name = freePoolName(new Set(pools.map(({ name }) => name)), pool.name);
  return withPools(design, list, [...pools, { ...pool, name }]);
}

export function removePools<D extends Design>(
  design: D,
  names: readonly string[],
  list: PoolList = "pools",
): D {
  const gone = new Set(names);
  return withPools(
    design,
    list,
    poolsIn(design, list).filter(({ name }) => !gone.has(name)),
  );
}
