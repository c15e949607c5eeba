import { dequal as equal } from "dequal";
import { valuePath } from "../design/arguments";
import { asList, mapValues } from "../design/collections";
import type { Json } from "../design/json-value";
import { valueAt } from "../design/path";
import type { ValueType } from "./provider-table";
import type { Shape } from "./shape";
import type { Opaque, StateMap, Value, Values } from "./state";

export const UNKNOWN: Opaque = { $: "unknown" };

const tagOf = (value: Value | undefined) =>
  typeof value === "object" && !Array.isArray(value) ? value.$ : undefined;

export const isUnknown = (value: Value | undefined) => tagOf(value) === "unknown";
export const isWithheld = (value: Value | undefined) =>
  tagOf(value) === "sensitive" || tagOf(value) === "withheld";
export const isMap = (value: Value | undefined): value is StateMap => tagOf(value) === "map";
export const isOpaque = (value: Value | undefined): value is Opaque =>
  tagOf(value) !== undefined && tagOf(value) !== "map";

/** Providers built on Terraform's SDK cannot tell these from unset. */
export function isZero(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isMap(value) ? Object.keys(value.entries).length === 0 : !value;
}

/** A map's entries, or a block's arguments. */
export const entriesIn = (value: Values | StateMap): Record<string, Value | undefined> =>
  isMap(value) ? value.entries : value;

export function hasOpaque(tag: Opaque["$"], value: Value | undefined): boolean {
  if (typeof value !== "object") return false;
  if (isOpaque(value)) return value.$ === tag;
  return Object.values(isMap(value) ? value.entries : value).some((inner) => hasOpaque(tag, inner));
}

export const hasUnknown = (value: Value | undefined) => hasOpaque("unknown", value);

/** A value as plain JSON. `opaque` gives what stands for a value that Slipway does not know, which is null by default. */
export function valueToJson(value: Value | undefined, opaque?: (value: Opaque) => Json): Json {
  if (typeof value !== "object") return value ?? null;
  if (isOpaque(value)) return opaque?.(value) ?? null;
  if (Array.isArray(value)) return value.map((item) => valueToJson(item, opaque));
  return mapValues(entriesIn(value), (inner) => valueToJson(inner, opaque));
}

export const plain = (value: Value | undefined) => valueToJson(value);

export const isSet = (type: ValueType) => Array.isArray(type) && type[0] === "set";

const members = (items: Value[]) => [...new Set(items.map((item) => JSON.stringify(item)))].sort();

export function sameValue(before: Value | undefined, after: Value | undefined, type: ValueType): boolean {
  if (typeof after !== "object" && before === after) return true;
  if (isZero(before) && isZero(after)) return true;
  if (hasUnknown(after)) return false;
  if (isSet(type) && Array.isArray(before) && Array.isArray(after))
    return identical(before, after) || equal(members(before), members(after));
  return equal(before, after);
}

/** Reads an argument by its key, such as `node_config.spot`. */
export const argumentAt = (values: Values | undefined, key: string) =>
  valueAt(values, valuePath(key)) as Value | undefined;

/** The strings in a value or in its list. A reference or an unknown value has none. */
export const knownStrings = (value: Value | undefined) =>
  asList(value).filter((item) => typeof item === "string");

export function blocksIn(values: Values | undefined, name: string): Values[] {
  const blocks = values?.[name];
  return Array.isArray(blocks) ? (blocks as Values[]) : [];
}

export function namesIn(before: Values | undefined, after: Values | undefined): string[] {
  const names = before ? Object.keys(before) : [];
  for (const name in after) if (!before || !(name in before)) names.push(name);
  return names;
}

/**
 * Deep equality for plain data. It runs over every resource on each keystroke, so it must not allocate. A callback
 * anywhere in it would allocate a closure context on every call.
 */
export function identical(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!identical(a[i], b[i])) return false;
    return true;
  }
  let keys = 0;
  for (const key in a) {
    const value: unknown = a[key as never];
    if (!identical(value, b[key as never]) || (value === undefined && !(key in b))) return false;
    keys++;
  }
  for (const _ in b) keys--;
  return keys === 0;
}

/** The values of a new resource or block: its configuration, with the provider's defaults added. */
export function withDefaults(shape: Shape, config: Values): Values {
  const values: Values = Object.assign({}, shape.defaults, config);
  for (const name of Object.keys(config)) {
    const member = shape.members.get(name);
    if (member?.kind === "block")
      values[name] = blocksIn(config, name).map((b) => withDefaults(member.shape, b));
  }
  return values;
}

/** Pairs old and new blocks by position. For a set, blocks that `same` finds equal are paired first. */
export function pairBlocks(
  before: Values[],
  after: Values[],
  same?: (before: Values, after: Values) => boolean,
): [before: Values | undefined, after: Values | undefined][] {
  const left = [...before];
  const matches = after.map((block) => {
    const at = same ? left.findIndex((old) => same(old, block)) : -1;
    return at < 0 ? undefined : left.splice(at, 1)[0];
  });
  const pairs = after.map((block, i): [Values | undefined, Values] => [matches[i] ?? left.shift(), block]);
  return [...pairs, ...left.map((old): [Values, undefined] => [old, undefined])];
}
