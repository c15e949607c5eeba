import { IMPACT_BADGES } from "@/components/plan/badges";
import { karpenterPoolImpacts, poolImpacts } from "@/lib/engine/impact/pool-impacts";
import type { Impact } from "@/lib/engine/impact/rule";
import type { Review } from "@/lib/engine/review";
import { reviewScene, type Scene, type ScenePool } from "./scene";

const badgeOf = (impact?: Impact) =>
  impact && impact.level !== "none" ? IMPACT_BADGES[impact.level] : undefined;

const rank = ({ impact, badge }: ScenePool) => (impact ? 0 : badge ? 1 : 2);

/**
 * A review's scene with the workload impact on each card, and the affected pools first. A pool can be lost or
 * replaced although Terraform plans no action for it. Zone columns would not fit beside the impact, so a pool that
 * is in only some zones names them in a badge.
 */
export function impactScene(review: Review): Scene {
  const scene = reviewScene(review);
  const { zones } = scene.clusterModel;
  const byPool = [...poolImpacts(review), ...karpenterPoolImpacts(review)];
  const pools = scene.pools.map((pool) => {
    const worst = byPool.find((own) => own.pool === pool.label || own.pool === pool.renamedFrom);
    const isPartial = pool.zones.length > 0 && pool.zones.length < zones.length;
    const badges = isPartial ? [...pool.badges, pool.zones.join(", ")] : pool.badges;
    // The cluster's card says that its API server is unavailable. The nodes keep running.
    return {
      ...pool,
      zones: [],
      badges,
      impact: worst?.level === "api-outage" ? undefined : badgeOf(worst?.impact),
    };
  });
  const ofCluster = review.impacts.find(
    ({ pool, level }) => pool === undefined && ["cluster-lost", "api-outage", "unknown"].includes(level),
  );
  return {
    ...scene,
    clusterModel: { ...scene.clusterModel, zones: [] },
    // The nodes that a plan does not describe are listed beside the canvas.
    unseenNodes: review.unseenNodes?.length ? undefined : scene.unseenNodes,
    cluster: { ...scene.cluster, impact: badgeOf(ofCluster) },
    pools: pools.sort((a, b) => rank(a) - rank(b)),
  };
}
