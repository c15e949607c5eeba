/** The pools or clusters that a draft is about, and what their fields hold today. */
import { ARGUMENTS_AT, tableKey, type Arguments } from "@/lib/design/arguments";
import { countsOf, sumOf, uniqueBy } from "@/lib/design/collections";
import type { Design, Pool } from "@/lib/design/design";
import { poolsIn } from "@/lib/design/edit";
import { fieldValue, labelOf, type Field, type Scope } from "@/lib/design/fields";
import { memoize } from "@/lib/design/memoize";
import { applyEdits, itemNamed, poolNamed, valueAt, type PoolList } from "@/lib/design/path";
import { argumentsOf } from "@/lib/engine/arguments/catalog";
import { argumentField, offeredKeys } from "@/lib/engine/arguments/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { formatOf } from "@/lib/workflows/bulk-edit/check";
import type { PoolSelector } from "@/lib/workflows/bulk-edit/edit";
import { matchesSelector, selectablePools } from "@/lib/workflows/bulk-edit/select";
import { keyOfField, partsOf } from "@/lib/workflows/bulk-edit/settings";
import { editableFields, sharedFields } from "@/lib/workflows/bulk-edit/shared-fields";
import { poolFrom } from "@/lib/workflows/templates/instantiate";
import type { TeamTemplate } from "@/lib/workflows/templates/template";
import type { Setting } from "./draft";

export interface Member {
  cloud: Cloud;
  design: Design;
}

/** One pool or, in an edit of the cluster, one cluster. */
export interface Target extends Scope {
  cloud: Cloud;
  name: string;
}

export const poolsOf = memoize(({ cloud, design }: Member, list: PoolList) =>
  selectablePools(cloud, design, list),
);

export const clusterTargets = (members: Member[]): Target[] =>
  members.map((member) => ({ ...member, name: member.design.name }) as Target);

export const matchedTargets = (members: Member[], list: PoolList, selector: PoolSelector): Target[] =>
  members.flatMap((member) =>
    poolsOf(member, list)
      .filter((pool) => matchesSelector(pool, selector))
      .map(({ name }) => ({ ...member, name, pool: itemNamed(poolsIn(member.design, list), name) as Pool })),
  );

/** The pool that a template, or the preset with this ID, would add to each cluster. */
export const addedTargets = (members: Member[], list: PoolList, start: TeamTemplate | string): Target[] =>
  members.flatMap(({ cloud, design }) => {
    const pool =
      typeof start === "string"
        ? formatOf(cloud, list)
            ?.presets.find(({ id }) => id === start)
            ?.pool(design)
        : poolFrom(cloud, design, start);
    return pool ? { cloud, design, name: design.name, pool: pool as Pool } : [];
  });

/** The presets that all these clouds have. */
export function sharedPresets(clouds: Cloud[], list: PoolList) {
  const [first = [], ...others] = clouds.map((cloud) => formatOf(cloud, list)?.presets ?? []);
  return first.filter(({ id }) => others.every((presets) => presets.some((own) => own.id === id)));
}

const holderOf = ({ pool, design }: Scope): object => pool ?? design;

/** The targets with the entered values, since one field can turn another on. */
export function withSettings(targets: Target[], settings: Setting[]): Target[] {
  const edits = settings.flatMap(({ field, whole }) => (whole ? { path: field.path, ...whole } : []));
  return targets.map((target) => ({
    ...target,
    [target.pool ? "pool" : "design"]: applyEdits(holderOf(target), edits),
  }));
}

const fieldsByKey = memoize(
  (cloud: Cloud, list: PoolList | "") =>
    new Map(editableFields(cloud, list || undefined).map((field) => [keyOfField(field), field])),
);

/** Each cloud declares a shared field with its own default and conditions. */
function twinOf(field: Field, list: PoolList | undefined) {
  const key = keyOfField(field);
  return ({ cloud }: Target) => fieldsByKey(cloud, list ?? "").get(key) ?? field;
}

export function appliesTo(field: Field, list: PoolList | undefined) {
  const twin = twinOf(field, list);
  return (target: Target) => twin(target).when?.(target) ?? true;
}

const modelOf = memoize((cloud: Cloud, design: Design) => cloud.clusterModel(design));

/** Across clouds, an edit's node counts are totals. */
export function currentValues(field: Field, list: PoolList | undefined, targets: Target[], inTotal: boolean) {
  const twin = twinOf(field, list);
  return targets.map((target) => {
    const value = fieldValue(twin(target), holderOf(target));
    if (!inTotal || typeof value !== "number" || !twin(target).perZone?.(target)) return value;
    const { cloud, design, pool } = target;
    // A pool that is being added is not in the design yet.
    const own = design.pools.includes(pool) ? design : { ...design, pools: [pool] };
    return value * (poolNamed(modelOf(cloud, own), pool.name)?.zones.length || 1);
  });
}

export function labelFor(field: Field, list: PoolList | undefined, targets: Target[], clouds: Cloud[]) {
  if (clouds.length === 1) return labelOf(field, ...(field.labelIn ? targets : []));
  const twins = clouds.map((cloud) => fieldsByKey(cloud, list ?? "").get(keyOfField(field)));
  const count = twins.find((twin) => twin?.perZone);
  return count ? `${count.label.replace(/ per zone$/, "")} in total` : field.label;
}

/** Names some of the targets exactly. Clusters repeat their pools' names, so a pool's name alone may not do. */
export function namerOf(all: Target[]): (some: Target[]) => string[] {
  const ways = [({ name }: Target) => name, ({ design }: Target) => design.name].map((nameOf) => ({
    nameOf,
    counts: countsOf(all.map(nameOf)),
  }));
  return (some) => {
    for (const { nameOf, counts } of ways) {
      const names = [...new Set(some.map(nameOf))];
      if (sumOf(names, (name) => counts.get(name) ?? 0) === some.length) return names;
    }
    return some.map(({ name, design }) => (name === design.name ? name : `${design.name}/${name}`));
  };
}

/** "All arguments" are one provider's, so they are offered only on a single cloud. */
function argumentFields([cloud, ...others]: Cloud[], list: PoolList | undefined, targets: Target[]): Field[] {
  if (!cloud || others.length > 0) return [];
  return partsOf(cloud, list).flatMap((part) => {
    const catalog = argumentsOf(cloud, { part });
    const given = Object.fromEntries(
      targets.flatMap((target) => Object.entries(valueAt(holderOf(target), ARGUMENTS_AT[part]) ?? {})),
    ) as Arguments;
    return offeredKeys(catalog, given).flatMap((key) => {
      const argument = catalog.get(tableKey(key));
      return argument && !argument.owner ? argumentField(argument, part, key) : [];
    });
  });
}

/** The fields that have an effect on some target, and those that already have input, so that it can be undone. */
export function offeredFields(
  clouds: Cloud[],
  list: PoolList | undefined,
  targets: Target[],
  settings: Setting[],
): Field[] {
  const entered = settings.map(({ field }) => field);
  const designed = sharedFields(clouds, list).filter(
    (field) => entered.includes(field) || targets.some(appliesTo(field, list)),
  );
  return uniqueBy([...designed, ...argumentFields(clouds, list, targets), ...entered], keyOfField);
}
