import { dequal as equal } from "dequal";
import type { Design, Pool } from "../../design/design";
import { fieldPath } from "../../design/edit";
import { defaultOf, type Field, type Scope } from "../../design/fields";
import { memoize } from "../../design/memoize";
import { applyEdits, poolNamed, itemNamed, valueAt, type PoolList } from "../../design/path";
import type { DesignFormat } from "../cloud-parts";
import { hitForPools } from "./hits";
import type { CheckContext, Hit, Rule } from "./rule";
import { SOURCES } from "./sources";

/** The fields that apply only under some condition, with their defaults. */
const conditionalFields = memoize((fields: Field[]) =>
  fields
    .filter(({ when }) => when)
    .map((field) => ({ field, initial: field.schema.safeParse(undefined).data })),
);

function optionsOf(field: Field): { value: unknown; label?: string }[] {
  if (field.kind === "choice")
    return field.options.map(({ value, label = value }) => ({ value, label: `“${label}”` }));
  return field.kind === "toggle"
    ? [true, false].map((value) => ({ value, label: value ? "on" : "off" }))
    : [];
}

/** Names the setting that, changed alone, would make the field apply. */
export function causeOf(cloud: DesignFormat, siblings: Field[], field: Field, scope: Scope): string {
  const candidates = [
    ...(scope.pool ? siblings : []).map((other) => ({ other, path: ["pool", ...other.path] })),
    ...cloud.fields.map((other) => ({ other, path: ["design", ...other.path] })),
  ];
  for (const { other, path } of candidates) {
    const options = optionsOf(other);
    if (options.some(({ value }) => field.when?.(applyEdits(scope, [{ path, value }]))))
      return `while “${other.label}” is ${options.find(({ value }) => value === (valueAt(scope, path) ?? defaultOf(other)))?.label}`;
  }
  return "with the current settings";
}

/** Some fields, and the list of pools that have them. The design's own fields have no list. */
interface Holders {
  fields: Field[];
  list?: PoolList;
}

/** A field's callbacks get whichever kind of pool has that field. */
const poolsIn = (design: Design | undefined, list?: PoolList) =>
  list && (design?.[list] as Pool[] | undefined);

type Conditional = ReturnType<typeof conditionalFields>[number];

/** The field's value, if the field does not apply and the value is not its default. */
function unusedValue({ field, initial }: Conditional, design: Design, pool?: Pool): unknown {
  const value = valueAt(pool ?? design, field.path) ?? initial;
  return equal(value, initial) || value === field.inert || field.when?.({ design, pool: pool as Pool })
    ? undefined
    : value;
}

/** An import copies the settings of a launch template that it leaves alone, and a sibling pool copies them again. */
function isImportedCopy(
  { cloud, before }: CheckContext,
  { path, sets = [] }: Field,
  pool?: { name: string },
): boolean {
  if (
    !pool ||
    !before?.adopted ||
    !sets.some((own) => own.startsWith(`${cloud.providerModel.templateType}:`))
  )
    return false;
  const own = poolNamed(before, pool.name);
  return (own ? [own] : before.pools).some(
    (old) =>
      equal(old.launchTemplate, valueAt(pool, ["launchTemplate"])) &&
      equal(valueAt(old, path), valueAt(pool, path)),
  );
}

/** A value that the baseline already has, and does not use either, is only a note. */
function hitsFor(
  { cloud, design, before }: CheckContext,
  conditional: Conditional,
  pools: (Pool | undefined)[],
  { fields, list }: Holders,
): Hit[] {
  const { field, initial } = conditional;
  const isOld = pools.every((pool) => {
    const old = itemNamed(poolsIn(before, list), pool?.name);
    if (!before || (pool && !old)) return false;
    return equal(unusedValue(conditional, before, old), unusedValue(conditional, design, pool));
  });
  const cause = causeOf(cloud, fields, field, { design, pool: pools[0] as Pool });
  const targets = pools.map((pool) => ({
    name: (pool ?? design).name,
    path: fieldPath(field, pool, list),
    value: initial,
  }));
  const message = (names: string) =>
    `“${field.label}” is set on ${names}, but has no effect ${cause}. It is left out of the generated ${list === "karpenterPools" ? "YAML" : "Terraform"}.`;
  const hits = [...hitForPools(targets, message, `Reset “${field.label}”`)];
  return isOld ? hits.map((hit) => ({ ...hit, severity: "note" })) : hits;
}

export const unusedField: Rule = {
  id: "unused-field",
  severity: "warning",
  title: "A field that has no effect should be left at its default",
  source: SOURCES.schemas,
  designOnly: true,
  *check(context) {
    const { cloud, design } = context;
    const all: Holders[] = [
      { fields: cloud.fields },
      { fields: cloud.poolFields, list: "pools" },
      ...(design.karpenterPools && cloud.karpenter
        ? [{ fields: cloud.karpenter.poolFields, list: "karpenterPools" as const }]
        : []),
    ];
    for (const holders of all) {
      const pools = poolsIn(design, holders.list) ?? [undefined];
      for (const conditional of conditionalFields(holders.fields)) {
        const affected = pools.filter(
          (pool) =>
            unusedValue(conditional, design, pool) !== undefined &&
            !isImportedCopy(context, conditional.field, pool),
        );
        if (affected.length > 0) yield* hitsFor(context, conditional, affected, holders);
      }
    }
  },
};
