import { dequal as equal } from "dequal";
import { ARGUMENTS_AT } from "./arguments";
import { mapValues, pickBy } from "./collections";
import type { Design, Pool } from "./design";
import { freePoolName } from "./edit";
import { defaultOf, type Field } from "./fields";
import { isObject } from "./json-value";
import { byIdentity, rowIdentity, successors, type Items } from "./merge-lists";
import { applyEdits, isPoolList } from "./path";
import type { TemplateLink } from "./template-link";

/** Something that both sides changed, each in another way. `undefined` is unset, or a removed pool or row. */
export interface Conflict {
  /** The path of the conflict, with pools and rows given by name: `pools.batch.diskSizeGb`. */
  key: string;
  base: unknown;
  mine: unknown;
  theirs: unknown;
  /** Both values can be kept, because they are pools or list items. */
  both?: true;
}

export type Side = "mine" | "theirs";
export type MergeChoices = Record<string, Side | "both">;

const own = (object: unknown, key: string) =>
  isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;

const poolName = (pool: unknown) => (pool as Pool).name;
const identityIn = (key: string) => (isPoolList(key) ? poolName : rowIdentity);

const isLink = (key: string, value: unknown): value is TemplateLink =>
  /(^|\.)template$/.test(key) && typeof own(value, "version") === "number";

interface Format {
  fields: Field[];
  poolFields: Field[];
  karpenter?: { poolFields: Field[] };
}

/** What a design or a pool means by the sections that it leaves out. */
const defaultsOf = (fields: Field[] = [], start: object = {}): object =>
  applyEdits(
    start,
    fields.map((field) => ({ path: field.path, value: defaultOf(field) })),
  );

const inOrderOf = (base: Items, side: Items) =>
  equal(
    [...side.keys()].filter((id) => base.has(id)),
    [...base.keys()].filter((id) => side.has(id)),
  );

/**
 * A three-way merge: objects are merged field by field, and lists item by item. Anything that could only be merged by
 * guessing is a conflict. A conflict with no entry in `choices` is reported, and `mine` is used for it meanwhile.
 */
export function mergeDesigns(
  format: Format,
  base: Design,
  mine: Design,
  theirs: Design,
  choices: MergeChoices = {},
): { design: Design; conflicts: Conflict[] } {
  const conflicts: Conflict[] = [];
  // Two first designs of a cluster have no ancestor, and neither of them added the pools that they share.
  const related = "cluster" in base;
  const poolDefaults = {
    pools: defaultsOf(format.poolFields, applyEdits({}, [{ path: ARGUMENTS_AT.template, value: {} }])),
    karpenterPools: defaultsOf(format.karpenter?.poolFields),
  };

  /** Resolves a conflict from `choices` or records it, and returns the values to keep. */
  function ask(conflict: Conflict): unknown[] {
    const choice = choices[conflict.key];
    if (choice === "both" && conflict.both) return [conflict.theirs, conflict.mine];
    if (choice !== "mine" && choice !== "theirs") conflicts.push(conflict);
    return [choice === "theirs" ? conflict.theirs : conflict.mine];
  }

  function merge(key: string, base: unknown, mine: unknown, theirs: unknown, defaults?: unknown): unknown {
    if (equal(base, theirs)) return mine;
    if (equal(base, mine)) return theirs;
    // Equal lists of pools may hide that each side added a pool of its own.
    if (equal(mine, theirs) && key !== "" && !isPoolList(key)) return mine;
    // One template's version number means nothing for another, so a link is taken whole.
    if (isLink(key, mine) && isLink(key, theirs)) {
      if (mine.id === theirs.id) return mine.version >= theirs.version ? mine : theirs;
    } else if (isObject(mine) && isObject(theirs)) {
      const merged = mapValues({ ...mine, ...theirs }, (_, name) => {
        const initial = own(defaults, name);
        const [old, left, right] = [base, mine, theirs].map((side) => own(side, name));
        const was = old ?? (related && base ? initial : undefined);
        const value = merge(key ? `${key}.${name}` : name, was, left ?? initial, right ?? initial, initial);
        return (left === undefined || right === undefined) && equal(value, initial) ? undefined : value;
      });
      return pickBy(merged, (value) => value !== undefined);
    }
    // An imported value is a record of what the cloud has, so it is taken whole.
    if (Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs) && !key.startsWith("kept.")) {
      const [old, left, right] = [base, mine, theirs].map((list) => byIdentity(list, identityIn(key)));
      const merged = old && left && right && mergeItems(key, old, left, right);
      // An empty list often means "all" or "open to everyone", which neither side asked for.
      if (merged && (merged.length > 0 || mine.length === 0 || theirs.length === 0 || isPoolList(key)))
        return merged;
    }
    return ask({ key, base, mine, theirs })[0];
  }

  function mergeItems(key: string, base: Items, mine: Items, theirs: Items): unknown[] {
    const arePools = isPoolList(key);
    const defaults = arePools ? poolDefaults[key] : undefined;
    const myNext = successors(base, mine, arePools);
    const theirNext = successors(base, theirs, arePools);

    function mergeItem(id: string): unknown[] {
      const next = [myNext.get(id), theirNext.get(id)];
      const [was, left, right] = [base.get(id), mine.get(next[0]?.id ?? id), theirs.get(next[1]?.id ?? id)];
      const inDoubt = next.some((successor) => successor && !successor.renamed);
      if (!inDoubt || equal(was, left) || equal(was, right) || next[0]?.id === next[1]?.id)
        return [merge(`${key}.${id}`, was, left, right, defaults)];
      const both = left !== undefined && right !== undefined;
      // A plain value cannot be edited: both sides removed it, and one added another.
      if (!both && !isObject(was)) return [left ?? right];
      return ask({ key: `${key}.${id}`, base: was, mine: left, theirs: right, ...(both && { both }) });
    }

    const slots = new Map<string, unknown[]>();
    const theyLead = !arePools && inOrderOf(base, mine) && !inOrderOf(base, theirs);
    for (const side of theyLead ? [theirs, mine] : [mine, theirs]) {
      const origins = new Map([...(side === mine ? myNext : theirNext)].map(([old, { id }]) => [id, old]));
      for (const [id, item] of side) {
        const old = base.has(id) ? id : origins.get(id);
        if (old === undefined) slots.set(`${side === mine ? "mine" : "theirs"} ${id}`, [item]);
        else if (!slots.has(`base ${old}`)) slots.set(`base ${old}`, mergeItem(old));
      }
    }

    // Each side may have given one name to a different item, by adding or by renaming.
    const named = new Map<string | undefined, unknown[]>();
    for (const item of [...slots.values()].flat().filter((item) => item !== undefined)) {
      const id = identityIn(key)(item);
      const [first] = named.get(id) ?? [];
      if (first === undefined || (equal(first, item) && !arePools)) named.set(id, [item]);
      else if (!related) named.set(id, [merge(`${key}.${id}`, undefined, first, item, defaults)]);
      else {
        const isMine = (item: unknown) => equal(item, mine.get(id ?? ""));
        const isTheirs = (item: unknown) => equal(item, theirs.get(id ?? ""));
        const swap = !isMine(first) && (isMine(item) || isTheirs(first));
        const [left, right] = swap ? [item, first] : [first, item];
        const both = arePools && ({ both: true } as const);
        named.set(id, ask({ key: `${key}.${id}`, base: undefined, mine: left, theirs: right, ...both }));
      }
    }
    // If two pools have the same name, mine is renamed, because theirs is already saved and may be running.
    const taken = new Set([...base.keys(), ...named.keys()]);
    return [...named.values()].flatMap(([first, second]) => {
      if (second === undefined) return [first];
      const name = freePoolName(taken, poolName(second));
      taken.add(name);
      return [first, { ...second, name }];
    });
  }

  const defaults = defaultsOf(format.fields, { karpenterPools: [] });
  return { design: merge("", base, mine, theirs, defaults) as Design, conflicts };
}
