import { poolKey, type Selection } from "@/components/fields/selection";
import { badgeForNodePool, badgeForPart, RENAME_BADGE } from "@/components/plan/badges";
import type { BadgeSpec } from "@/components/ui/badge";
import { groupBy } from "@/lib/design/collections";
import type { Design } from "@/lib/design/design";
import { isPoolList, parsePath, POOL_LISTS, type PoolList } from "@/lib/design/path";
import type { Finding } from "@/lib/engine/checks/rule";
import type { Cloud } from "@/lib/engine/cloud";
import { unseenNodesText } from "@/lib/engine/impact/unseen-nodes";
import type { LiveFacts, RunningPool } from "@/lib/engine/live/facts";
import { runningPool } from "@/lib/engine/live/running-model";
import type { ClusterModel, KarpenterPoolModel, PoolModel } from "@/lib/engine/model";
import type { Review } from "@/lib/engine/review";
import type { ResourceChange } from "@/lib/terraform/plan/plan";
import { changesOwnArguments } from "@/lib/terraform/plan/pools";
import { runningDesign } from "@/lib/terraform/state";

/** The planned action and the findings for the cluster, the network or one pool. */
export interface CardStatus {
  badge?: BadgeSpec;
  /** The workload impact, which only `impactScene` gives. */
  impact?: BadgeSpec;
  findings: Finding[];
}

interface PoolStatus extends CardStatus {
  /** Its name, or a Karpenter pool's address. */
  label: string;
  /** The pool's index in its list. A removed pool, which only the baseline has, has none. */
  index?: number;
  renamedFrom?: string;
  /** Its nodes in the snapshot. A renamed pool has those of its old name. */
  running?: RunningPool;
  /** The machine type of those nodes, if the change gives the pool another one. */
  runningMachine?: string;
}

export type ManagedScenePool = PoolStatus & PoolModel & { list: "pools" };
export type KarpenterScenePool = PoolStatus & KarpenterPoolModel & { list: "karpenterPools" };
export type ScenePool = ManagedScenePool | KarpenterScenePool;

export const isSelected = (selection: Selection | undefined, { list, index = -1 }: ScenePool) =>
  selection?.part === list && selection.pools.includes(index);

/** A model's pools of one list, without planned actions or findings. */
const poolsOf = (model: ClusterModel | undefined, list: PoolList, facts?: LiveFacts) =>
  (model?.[list] ?? []).map((pool, index) => {
    const label = poolKey(list, pool);
    const own: PoolStatus = { label, index, findings: [], running: runningPool(facts, label) };
    return { ...pool, ...own, list } as ScenePool;
  });

export interface Scene {
  cloud: Cloud;
  clusterModel: ClusterModel;
  /** Sentences about the nodes that no pool's card shows. */
  unseenNodes?: string;
  cluster: CardStatus;
  network: CardStatus;
  /** For each list, the design's pools and then the removed pools. */
  pools: ScenePool[];
}

/** The scene of a design alone, without planned actions or findings. */
export function designScene(cloud: Cloud, design: Design, facts?: LiveFacts): Scene {
  const clusterModel = cloud.clusterModel(design);
  const pools = POOL_LISTS.flatMap((list) => poolsOf(clusterModel, list, facts));
  const unseenNodes = unseenNodesText(clusterModel.managedNodes, design, facts);
  return { cloud, clusterModel, unseenNodes, cluster: { findings: [] }, network: { findings: [] }, pools };
}

export function reviewScene({ cloud, design, baseline, plan, findings, facts }: Review): Scene {
  const clusterModel = cloud.clusterModel(design);
  // When a pool is a block of the cluster resource, its update is shown on the pool's card only.
  const others = plan.changes.filter(
    (c) => !(c.source.pool && c.source.main) && (c.action !== "update" || changesOwnArguments(c)),
  );
  const changesByPart = groupBy<ResourceChange, string>([...plan.pools, ...others], ({ source }) =>
    source.part === "pool" ? `pool ${source.pool}` : source.part,
  );
  const findingsByPart = groupBy(findings, ({ path }) => {
    const [first, pool] = parsePath(path);
    if (isPoolList(first) && pool !== undefined) return `pool ${poolKey(first, { name: String(pool) })}`;
    return first === "network" ? first : "cluster";
  });
  const status = (key: string) => ({
    badge: badgeForPart(changesByPart.get(key) ?? []),
    findings: findingsByPart.get(key) ?? [],
  });

  const poolStatus = ({ list, label }: ScenePool) => ({
    ...status(`pool ${label}`),
    ...(list === "karpenterPools" && { badge: badgeForNodePool(plan.documents ?? [], label) }),
  });

  const running = runningDesign(baseline);
  const before = running && cloud.clusterModel(running);
  const oldMachines = new Map(before?.pools.map(({ name, machine }) => [name, machine]));
  const oldNames = new Map(plan.renames.map(({ from, to }) => [to, from]));
  const pools = POOL_LISTS.flatMap((list) => {
    const current = poolsOf(clusterModel, list).map((pool): ScenePool => {
      const renamedFrom = oldNames.get(pool.label);
      const oldMachine = oldMachines.get(renamedFrom ?? pool.label);
      return {
        ...pool,
        running: runningPool(facts, renamedFrom ?? pool.label),
        ...(pool.list === "pools" && oldMachine !== pool.machine && { runningMachine: oldMachine }),
        ...poolStatus(pool),
        ...(renamedFrom && { renamedFrom, badge: RENAME_BADGE }),
      };
    });
    const shown = new Set([...current.map(({ label }) => label), ...oldNames.values()]);
    const removed = poolsOf(before, list, facts).filter(({ label }) => !shown.has(label));
    return [...current, ...removed.map((pool) => ({ ...pool, index: undefined, ...poolStatus(pool) }))];
  });
  const unseenNodes = unseenNodesText(clusterModel.managedNodes, design, facts);
  return { cloud, clusterModel, unseenNodes, cluster: status("cluster"), network: status("network"), pools };
}
