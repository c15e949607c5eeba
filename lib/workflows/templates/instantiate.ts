/** Makes pools and clusters from a template. */
import type { Design, Pool } from "../../design/design";
import { addPool, type AnyPool } from "../../design/edit";
import { sortedKeys } from "../../design/json-value";
import { nodeClassName, type KarpenterPool } from "../../design/karpenter-pool";
import { applyEdits, valueAt, type PoolList } from "../../design/path";
import type { Cloud } from "../../engine/cloud";
import type { DesignFormat } from "../../engine/cloud-parts";
import { blankDesign } from "./save";
import { fieldsIn, isInherited, isSaved } from "./settings";
import { LIST_OF_KIND, linkTo, type TeamTemplate } from "./template";

/** Gives a template's pool zones of this cluster's region. It keeps their number, because sizes can be per zone. */
export function inRegionOf(cloud: DesignFormat, design: Design, list: PoolList, pool: AnyPool): AnyPool {
  const field = fieldsIn(cloud, list).find(
    ({ path }) => path[0] === "zones" && !isInherited(cloud, list, path),
  );
  if (!field) return pool;
  const scope = { design, pool: pool as Pool };
  const offered =
    field.when?.(scope) === false ? [] : (field.suggest?.(scope) ?? []).map(({ value }) => value);
  const zones = valueAt(pool, field.path) as string[];
  if (zones.every((zone) => offered.includes(zone))) return pool;
  return applyEdits(pool, [{ path: field.path, value: offered.slice(0, zones.length) }]);
}

/** If the cluster has a different node class of the same name, the pool gets a class of its own. */
function withFreeClass(design: Design, pool: KarpenterPool): KarpenterPool {
  const { name, ...settings } = pool.nodeClass;
  const textOf = ({ nodeClass }: KarpenterPool) => JSON.stringify(sortedKeys({ ...nodeClass, name }));
  const clashes = design.karpenterPools?.some(
    (other) => nodeClassName(other) === name && textOf(other) !== textOf(pool),
  );
  return clashes && !settings.existing ? { ...pool, nodeClass: settings } : pool;
}

/** A linked pool for this design, from a pool template. Its name is a suggestion, which `addPool` makes unique. */
export function poolFrom(cloud: DesignFormat, design: Design, template: TeamTemplate): AnyPool {
  const list = LIST_OF_KIND[template.kind] ?? "pools";
  const pool = { ...inRegionOf(cloud, design, list, template.values as AnyPool), template: linkTo(template) };
  return list === "pools" ? pool : withFreeClass(design, pool as KarpenterPool);
}

export const addPoolFrom = (cloud: DesignFormat, design: Design, template: TeamTemplate): Design =>
  addPool(design, poolFrom(cloud, design, template), LIST_OF_KIND[template.kind]);

/** A linked design, from a cluster template. It has today's default versions, and placeholders for its name and account. */
export function clusterFrom(cloud: Cloud, template: TeamTemplate): Design {
  const blank = blankDesign(cloud);
  const own = cloud.fields.filter(({ path }) => !isSaved(cloud, undefined, path));
  const design = applyEdits(
    template.values,
    own.map(({ path }) => ({ path, value: valueAt(blank, path) })),
  );
  return cloud.schema.parse({ ...design, template: linkTo(template) });
}
