/** Reads from a review's plan and impacts what happens to each pool. */
import { groupBy } from "../../design/collections";
import type { Design } from "../../design/design";
import type { ResourceChange } from "../../terraform/plan/plan";
import type { Cloud } from "../cloud";
import { removesNodes, replacesNodes } from "../impact/rule";
import type { Review } from "../review";
import type { PoolEvent, PoolSide } from "./operation-policy";

export function poolSides(cloud: Cloud, design: Design): Map<string, PoolSide> {
  const pools = new Map(design.pools.map((pool) => [pool.name, pool]));
  return new Map(
    cloud.clusterModel(design).pools.flatMap((model) => {
      const pool = pools.get(model.name);
      return pool ? [[model.name, { design, pool, model }] as const] : [];
    }),
  );
}

const nameOf = ({ source, name }: ResourceChange) => source.pool ?? name;

/** An event for every pool of either design, including those that nothing touches. */
export function poolEvents(
  { cloud, design, plan, impacts }: Pick<Review, "cloud" | "design" | "plan" | "impacts">,
  before: Design,
): PoolEvent[] {
  const [olds, nows] = [poolSides(cloud, before), poolSides(cloud, design)];
  const changes = plan.pools.filter(({ deposed }) => !deposed);
  const existing = new Map(changes.filter(({ action }) => action !== "create").map((c) => [nameOf(c), c]));
  const created = new Map(changes.filter(({ action }) => action === "create").map((c) => [nameOf(c), c]));
  const createdAt = groupBy([...created.values()], ({ address }) => address);
  const renames = new Map(plan.renames.map(({ from, to }) => [from, to]));
  const byPool = groupBy(impacts, ({ pool }) => pool);
  const side = (own: PoolSide | undefined, values: PoolSide["values"]) => own && { ...own, values };

  /** A pool is replaced by one that has its name, its settings or its address. */
  function successorOf(name: string, { address }: ResourceChange): ResourceChange | undefined {
    const [atAddress, ...others] = createdAt.get(address) ?? [];
    return created.get(name) ?? created.get(renames.get(name) ?? "") ?? (others[0] ? undefined : atAddress);
  }

  const events = [...olds].map(([name, found]): PoolEvent => {
    const change = existing.get(name);
    const old = side(found, change?.before);
    const isDestroyed = change?.action === "delete" || change?.action === "replace";
    // At the address of a pool that stays, an impact with no argument is that of a deposed or a new object.
    const own = (byPool.get(name) ?? []).filter(
      (impact) =>
        isDestroyed ||
        impact.address !== change?.address ||
        impact.arguments.length > 0 ||
        !removesNodes(impact),
    );
    const shared = { old, change, impacts: [...own, ...(byPool.get(undefined) ?? [])] };
    if (!isDestroyed || !own.some(removesNodes)) {
      // A pool that Terraform only forgets keeps running as it is.
      const now = side(nows.get(name), change?.after) ?? old;
      return { ...shared, kind: shared.impacts.some(replacesNodes) ? "roll" : "keep", now };
    }
    const successor = change.action === "replace" ? change : successorOf(name, change);
    const now = successor && side(nows.get(nameOf(successor)), successor.after);
    if (now) created.delete(now.pool.name);
    return { ...shared, kind: now ? "replace" : "delete", now };
  });
  const added = [...created].flatMap(([name, change]): PoolEvent[] => {
    const now = side(nows.get(name), change.after);
    return now ? [{ kind: "create", now, change, impacts: [] }] : [];
  });
  // A pool that was deleted outside Terraform is in both designs, and is only created.
  return [...events.filter(({ old, change }) => change || !created.has(old?.pool.name ?? "")), ...added];
}
