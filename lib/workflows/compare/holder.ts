/** What is known of one cluster or pool in a comparison. */
import { dequal as equal } from "dequal";
import type { LoadedDesign } from "../../clouds/load-design";
import { valuePath } from "../../design/arguments";
import { isAssumed, isPlanPlaceholder } from "../../design/assumed";
import { groupBy } from "../../design/collections";
import type { Design, Pool } from "../../design/design";
import type { AnyPool } from "../../design/edit";
import type { Field, Scope } from "../../design/fields";
import { memoize } from "../../design/memoize";
import { valueAt, type Path, type PoolList } from "../../design/path";
import type { State, Value } from "../../terraform/state";
import { isOpaque } from "../../terraform/values";
import { UNKNOWN_REFERENCE } from "../plan-review/planned-arguments";

export interface Side extends LoadedDesign {
  /** What to call the cluster. The default is its name. */
  label?: string;
  /** Left out for a cluster that has not been applied. */
  state?: State | undefined;
}

/** A cluster, or one of its pools. */
export interface Holder {
  side: Side;
  list?: PoolList | undefined;
  pool?: AnyPool | undefined;
}

export const valuesOf = ({ side, pool }: Holder): object => pool ?? side.design;

export const scopeOf = ({ side, pool }: Holder): Scope => ({ design: side.design, pool: pool as Pool });

export const applies = (field: Field, scope: Scope) => field.when?.(scope) ?? true;

export const pathIn = ({ list, pool }: Holder, path: Path): Path =>
  list && pool ? [list, pool.name, ...path] : path;

export const isFromPlan = ({ adopted }: Design) => adopted?.plan !== undefined;

const resourcesByPool = memoize((state: State) => groupBy(state.resources, ({ source }) => source.pool));

export const resourcesOf = ({ side: { state }, list, pool }: Holder) =>
  (state && list !== "karpenterPools" && resourcesByPool(state).get(pool?.name)) || [];

/** What the baseline's state has at each step of an argument's path. */
function storedAlong(holder: Holder, key: string): (Value | undefined)[] {
  const { values } = resourcesOf(holder).find(({ source }) => source.main) ?? {};
  return valuePath(key).map((_, i, steps) => valueAt(values, steps.slice(0, i + 1)) as Value | undefined);
}

export const storedArgument = (holder: Holder, key: string) => storedAlong(holder, key).at(-1);

/** A plan has no bundle, so its design says "existing" or "off" wherever a bundle could create a resource. */
function isAboutBundle(holder: Holder, path: Path): boolean {
  const { fields, poolFields } = holder.side.cloud;
  const field = (holder.pool ? poolFields : fields).find((own) => equal(own.path, path));
  const value = valueAt(valuesOf(holder), path);
  if (field?.kind === "toggle") return !field.sets && !value;
  return field?.kind === "choice" && field.options[0]?.value === "new" && value === "existing";
}

/** Whether the value is only a placeholder, for one that a plan or an import did not give. */
export function isUnknown(holder: Holder, path: Path): boolean {
  const { design } = holder.side;
  if (holder.list === "karpenterPools") return false;
  const pool = holder.pool as Pool | undefined;
  if (!isFromPlan(design)) return isAssumed(design, path, pool);
  // These exist only in Slipway, or in a resource whose arguments are not read from a plan.
  if (/^(backend|description|pinReason|size,expected|launchTemplate,arguments)\b/.test(path.join()))
    return true;
  if (isPlanPlaceholder(design, path, pool) || equal(valueAt(valuesOf(holder), path), UNKNOWN_REFERENCE))
    return true;
  if (path.at(-2) !== "arguments") return isAboutBundle(holder, path);
  // The design leaves out an argument that is unknown or withheld, as if it were not set.
  const stored = storedAlong(holder, String(path.at(-1)));
  return (
    valueAt(valuesOf(holder), path) === undefined &&
    (stored.some(isOpaque) || JSON.stringify(stored.at(-1) ?? "").includes('"$":'))
  );
}
