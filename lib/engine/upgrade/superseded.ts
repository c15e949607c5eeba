/** Pools that an upgrade replaces with a sibling pool. */
import type { Design, Pool } from "../../design/design";
import type { Taint } from "../../design/taints";

/** The taint on a pool that has a replacement. It keeps new pods off, and tells a later plan to remove the pool. */
export const SUPERSEDED = "superseded-by";

export const taintsOf = (pool: Pool) => (pool as Pool & { taints: Taint[] }).taints;
export const successorOf = (pool: Pool) => taintsOf(pool).find(({ key }) => key === SUPERSEDED)?.value;
export const isSuperseded = (pool: Pool) => taintsOf(pool).some(({ key }) => key === SUPERSEDED);

/** A failed apply can leave the taint on a pool whose replacement was never created. */
export function withoutOrphanedTaints(design: Design): Design {
  const isIdle = ({ key, value }: Taint) =>
    key === SUPERSEDED && !design.pools.some(({ name }) => name === value);
  const cleared = (pool: Pool) => ({ ...pool, taints: taintsOf(pool).filter((taint) => !isIdle(taint)) });
  const pools = design.pools.map((pool) => (taintsOf(pool).some(isIdle) ? cleared(pool) : pool));
  return { ...design, pools };
}
