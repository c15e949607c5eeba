import { argumentName, ARGUMENTS_AT } from "../design/arguments";
import type { Design, Pool } from "../design/design";
import type { Field } from "../design/fields";
import { isNodePoolAddress, nodePoolAddress } from "../design/karpenter-pool";
import { memoize } from "../design/memoize";
import { inCluster, inKarpenterPool, inPool, poolNamed, type Path } from "../design/path";
import type { DocumentChange } from "../terraform/documents";
import type { ResourceChange } from "../terraform/plan/plan";
import type { DesignFormat } from "./cloud-parts";

/** How closely a field's `sets` entry names an argument: the argument itself, a block around it, or one inside. */
function closeness(sets: string, argument: string): number {
  if (sets === argument) return Infinity;
  if (argument.startsWith(`${sets}.`)) return 1 + sets.length;
  return sets.startsWith(`${argument}.`) ? 1 : 0;
}

/** Each argument that the fields set. An argument with no resource type belongs to the cluster or the pool itself. */
const settersIn = memoize((fields: Field[]) =>
  fields.flatMap((field) =>
    (field.sets ?? []).map((sets) => {
      const [name = "", type] = sets.split(":").reverse();
      return { field, type, name };
    }),
  ),
);

/**
 * The place in the design that a plan's line comes from: the field that sets the argument, else the pool or
 * part of the design that the resource belongs to. A pool that is no longer in the design has none.
 */
export function fieldFor(
  cloud: DesignFormat,
  design: Design,
  change: ResourceChange,
  argumentPath?: Path,
): Path | undefined {
  const { part, main, inner } = change.source;
  if (inner && argumentPath?.[0] === inner.block && argumentPath.length > 2) {
    const source = { part: "pool", pool: inner.pool, main } as const;
    return fieldFor(cloud, design, { ...change, source }, argumentPath.slice(2));
  }
  const pool = poolNamed(design, change.source.pool);
  if (part === "pool" && !pool) return undefined;
  const owner = part === "pool" && pool ? inPool(pool) : [part];
  if (!argumentPath) return owner;

  const key = argumentName(argumentPath);
  const given = Object.keys(
    (main ? (part === "pool" ? pool : design.cluster) : pool?.launchTemplate)?.arguments ?? {},
  );
  const inside = given.find((other) => other === key) ?? given.find((other) => other.startsWith(`${key}.`));
  if (inside) return [...owner, ...(main ? ["arguments"] : ARGUMENTS_AT.template), inside];

  const argument = argumentPath.filter((step) => typeof step === "string").join(".");
  const scope = { design, pool: pool as Pool };
  let best = { path: owner, score: 0 };
  const consider = (fields: Field[], prefix: Path, own: boolean) => {
    for (const { field, type, name } of settersIn(fields)) {
      const score = (type ? type === change.type : own) ? closeness(name, argument) : 0;
      if (score > best.score && field.when?.(scope) !== false)
        best = { path: [...prefix, ...field.path], score };
    }
  };
  if (part === "pool") consider(cloud.poolFields, owner, main === true);
  consider(cloud.fields, [], part === "cluster" && main === true);
  return best.path;
}

/** Like `fieldFor`, for a path in a YAML document. A shared node class leads to the first pool that uses it. */
export function fieldForDocument(
  cloud: DesignFormat,
  design: Design,
  { address, after }: DocumentChange,
  path: Path,
): Path | undefined {
  if (after?.chart) return inCluster("karpenter");
  const pool = design.karpenterPools?.find((pool) => after?.pools.includes(nodePoolAddress(pool)));
  if (!pool) return undefined;
  const isClass = !isNodePoolAddress(address);
  const scope = { design, pool: pool as unknown as Pool };
  let best: { path: Path; score: number } = { path: isClass ? ["nodeClass"] : [], score: 0 };
  for (const { field, name } of settersIn(cloud.karpenter?.poolFields ?? [])) {
    const score = (field.path[0] === "nodeClass") === isClass ? closeness(name, path.join(".")) : 0;
    if (score > best.score && field.when?.(scope) !== false) best = { path: field.path, score };
  }
  return inKarpenterPool(pool, ...best.path);
}
