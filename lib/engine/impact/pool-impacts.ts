import { groupBy } from "../../design/collections";
import { isNodePoolAddress } from "../../design/karpenter-pool";
import { asResourceChange, type Plan, type ResourceChange } from "../../terraform/plan/plan";
import { isHarmless, worstFirst, type Impact, type Level } from "./rule";

export interface PoolImpact {
  pool: string;
  /** The pool's own change, which may be a no-op. It has the pool's address. */
  change: ResourceChange;
  level: Level;
  /**
   * The worst impact that reaches the pool. Its address is the cluster's, or a supporting resource's, if the cause is
   * there. A pool that nothing touches has none, and nor has a pool of a new cluster.
   */
  impact?: Impact;
}

interface Assessed {
  plan: Pick<Plan, "pools" | "documents">;
  impacts: Impact[];
}

/** One entry for every managed pool of a review, including the untouched ones, the worst first. */
export function poolImpacts({ plan, impacts }: Assessed): PoolImpact[] {
  const documents = new Set(plan.documents?.map(({ address }) => address));
  return impactsOn(
    plan.pools,
    impacts.filter(({ address }) => !documents.has(address)),
  );
}

/** The same for Karpenter pools. Each `change` stands for the NodePool's, and has no values. */
export function karpenterPoolImpacts({ plan: { documents = [] }, impacts }: Assessed): PoolImpact[] {
  return impactsOn(
    documents.filter(({ address }) => isNodePoolAddress(address)).map(asResourceChange),
    impacts,
  );
}

function impactsOn(pools: ResourceChange[], impacts: Impact[]): PoolImpact[] {
  const byPool = groupBy(impacts, ({ pool }) => pool);
  const clusterWide = byPool
    .get(undefined)
    ?.find(({ level, outsidePools }) => !isHarmless(level) && !outsidePools);
  const addresses = new Set(pools.map(({ address }) => address));
  return pools
    .map((change): PoolImpact => {
      const pool = change.source.pool ?? change.name;
      const isNew = change.action === "create";
      // Two resources can have the same pool name, as when one is destroyed and the other created.
      const own = byPool
        .get(pool)
        ?.find(({ address }) => address === change.address || !addresses.has(address));
      const [impact] = [own ?? [], (!isNew && clusterWide) || []].flat().sort(worstFirst);
      return { pool, change, level: impact?.level ?? (isNew ? "new-nodes" : "none"), impact };
    })
    .sort(worstFirst);
}
