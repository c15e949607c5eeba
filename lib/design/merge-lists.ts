import { dequal as equal } from "dequal";
import { valueAt } from "./path";

/** Matches the items of a list between two versions of a design. */

/**
 * The columns that identify a row. The first entry that fits is used, so a row with both a range and a name is
 * identified by its range. A test fails if a cloud has a table that no entry fits.
 */
const IDENTITIES: [required: string[], optional?: string[]][] = [
  [["rule", "place"], ["message"]],
  [["key"], ["effect", "operator"]],
  [["nodes"], ["schedule"]],
  [["namespace", "serviceAccount"]],
  [["destination"], ["tag"]],
  [["principal"], ["policy"]],
  [["device"]],
  [["deviceName"]],
  [["id"]],
  [["range"]],
  [["type"]],
  [["name"]],
];

const asText = (value: unknown) => String(valueAt(value, ["ref"]) ?? value);

/** A plain value is its own identity. */
export function rowIdentity(row: unknown): string | undefined {
  if (typeof row !== "object") return String(row);
  const has = (column: string) => valueAt(row, [column]) !== undefined;
  const columns = IDENTITIES.find(([required]) => required.every(has))?.flat() as string[] | undefined;
  return columns
    ?.filter(has)
    .map((column) => asText(valueAt(row, [column])))
    .join(" ");
}

export type Items = Map<string, unknown>;

/** Indexes a list by identity. Returns undefined if an item has no identity, or if two items share one. */
export function byIdentity(list: unknown[], identity: (item: unknown) => string | undefined) {
  const items = new Map(list.map((item) => [identity(item), item]));
  return items.size === list.length && !items.has(undefined) ? (items as Items) : undefined;
}

/** An item that replaced one of the base's items, and has a different identity. */
interface Successor {
  id: string;
  /** Whether it is the same pool with a new name. If not, it can be an edited item or an unrelated one. */
  renamed: boolean;
}

/** Groups consecutive items that `other` lacks, keyed by the next shared item. The last group's key is undefined. */
function runs(items: Items, other: Items): Map<string | undefined, string[]> {
  const found = new Map<string | undefined, string[]>();
  let run: string[] = [];
  for (const id of items.keys())
    if (!other.has(id)) run.push(id);
    else if (run.length > 0) {
      found.set(id, run);
      run = [];
    }
  return found.set(undefined, run);
}

/** In how many fields two pools differ, besides the name and the link to a template. */
const distance = (one: unknown, other: unknown) =>
  Object.keys({ ...(one as object), ...(other as object) }).filter(
    (key) => key !== "name" && key !== "template" && !equal(valueAt(one, [key]), valueAt(other, [key])),
  ).length;

/** Past this, comparing each removed pool with each added one is too slow, and position alone decides. */
const MAX_COMPARISONS = 10_000;

/**
 * Finds the replacement of each base item that one side no longer has, keyed by the item's identity in the base. A
 * design does not record renames, so they are inferred from similarity and position.
 */
export function successors(base: Items, side: Items, arePools: boolean): Map<string, Successor> {
  const [goneRuns, addedRuns] = [runs(base, side), runs(side, base)];
  const gone = new Set([...goneRuns.values()].flat());
  const added = new Set([...addedRuns.values()].flat());
  const found = new Map<string, Successor>();
  function pair(old: string, id: string | undefined, renamed: boolean) {
    if (id === undefined || !gone.has(old) || !added.delete(id)) return;
    gone.delete(old);
    found.set(old, { id, renamed });
  }

  if (arePools && gone.size * added.size <= MAX_COMPARISONS) {
    const alike = [...gone]
      .flatMap((old) => [...added].map((id) => ({ old, id, by: distance(base.get(old), side.get(id)) })))
      .filter(({ by }) => by <= 1);
    // The closest match wins, where neither pool has another that is as close.
    for (const one of alike)
      if (!alike.some((rival) => rival.by <= one.by && (rival.old === one.old) !== (rival.id === one.id)))
        pair(one.old, one.id, true);
  }
  for (const [next, run] of goneRuns) {
    const olds = run.filter((old) => gone.has(old));
    const ids = (addedRuns.get(next) ?? []).filter((id) => added.has(id));
    // The designer adds pools at the end, so a new name ahead of an old pool is better evidence of a rename.
    const most = next === undefined ? 1 : 4;
    const clear = arePools && olds.length === ids.length;
    for (const [i, old] of olds.entries())
      pair(old, ids[i], clear && distance(base.get(old), side.get(ids[i] ?? "")) <= most);
  }
  return found;
}
