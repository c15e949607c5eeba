import { markOfPart, RENAMED } from "@/components/plan/marks";
import type { Mark } from "@/components/ui/badge";
import type { Finding } from "@/lib/checks/rule";
import type { Cloud, Picture, PoolPicture } from "@/lib/clouds/cloud";
import type { Design } from "@/lib/design/envelope";
import { parsePath } from "@/lib/design/path";
import type { ResourceChange } from "@/lib/plan/plan";
import { movesItself } from "@/lib/plan/pools";
import type { Review } from "@/lib/review";
import { runningDesign } from "@/lib/terraform/state";

/** What the plan does to a part of the design, and what the checks say of it. */
export interface Status {
  mark?: Mark;
  findings: Finding[];
}

export interface ScenePool extends PoolPicture, Status {
  /** Its place in the design. A ghost, which only the baseline has, has none. */
  index?: number;
  renamedFrom?: string;
}

export interface Scene {
  cloud: Cloud;
  picture: Picture;
  cluster: Status;
  network: Status;
  /** The design's pools, then the ghosts. */
  pools: ScenePool[];
}

/** A design as it stands, with no plan. */
export function stillScene(cloud: Cloud, design: Design): Scene {
  const picture = cloud.picture(design);
  const pools = picture.pools.map((pool, index) => ({ ...pool, index, findings: [] }));
  return { cloud, picture, cluster: { findings: [] }, network: { findings: [] }, pools };
}

function grouped<T>(items: T[], keyOf: (item: T) => string): (key: string) => T[] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return (key) => groups.get(key) ?? [];
}

export function sceneOf({ cloud, design, baseline, plan, findings }: Review): Scene {
  const picture = cloud.picture(design);
  // An update of a pool that is a block of the cluster is marked on the pool alone.
  const others = plan.changes.filter(
    (c) => !(c.source.pool && c.source.main) && (c.action !== "update" || movesItself(c)),
  );
  const changesOf = grouped<ResourceChange>([...plan.pools, ...others], ({ source }) =>
    source.part === "pool" ? `pool ${source.pool}` : source.part,
  );
  const findingsOf = grouped(findings, ({ path }) => {
    const [first, index] = parsePath(path);
    if (first === "pools" && typeof index === "number") return `pool ${design.pools[index]?.name}`;
    return first === "network" ? first : "cluster";
  });
  const status = (key: string) => ({ mark: markOfPart(changesOf(key)), findings: findingsOf(key) });

  const oldNames = new Map(plan.renames.map(({ from, to }) => [to, from]));
  const pools = picture.pools.map((pool, index): ScenePool => {
    const renamedFrom = oldNames.get(pool.name);
    return {
      ...pool,
      index,
      ...status(`pool ${pool.name}`),
      ...(renamedFrom && { renamedFrom, mark: RENAMED }),
    };
  });
  const shown = new Set([...picture.pools.map(({ name }) => name), ...oldNames.values()]);
  const running = runningDesign(baseline);
  const before = running ? cloud.picture(running).pools : [];
  const ghosts = before
    .filter(({ name }) => !shown.has(name))
    .map((pool) => ({ ...pool, ...status(`pool ${pool.name}`) }));
  return {
    cloud,
    picture,
    cluster: status("cluster"),
    network: status("network"),
    pools: [...pools, ...ghosts],
  };
}

export function nodeRange({ min, max }: PoolPicture["nodes"]): string {
  return min === max ? `${max}` : `${min}–${max}`;
}
