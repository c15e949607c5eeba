/** A resource's values as a flat list, so that a predicted plan can be compared with a real one. */
import { dequal as equal } from "dequal";
import { tableKey } from "../design/arguments";
import { mapValues, pickBy } from "../design/collections";
import { isObject, sortedKeys, type Json } from "../design/json-value";
import { decodeBase64, joinParts, lineMatcher, partsOfCall, type TextParts } from "./base64";
import type { Entry } from "./provider-table";
import { documentIn } from "./render/jsonencode";
import type { Value } from "./state";
import { valueToJson } from "./values";

export const KNOWN_AFTER_APPLY = "(known after apply)";

/** Stands for a value that exists and that Slipway has never seen, such as an id. It matches any known value, but see `textParts`. */
export const UNSEEN = "(unseen)";

/** By path, as `node_config[0].tags`. Unset and zero values are left out: providers cannot tell them apart. */
export type Leaves = Record<string, Json>;

/** Tells what kind of value a dotted path holds. A list, a map or a set is one leaf, and so is a set of blocks. */
export type KindAt = (key: string) => "blocks" | "set" | "value";

function isZero(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length === 0 : !value;
}

/** A block of a set, without the arguments that it leaves unset. */
function withoutUnset(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutUnset);
  if (!isObject(value)) return value;
  return sortedKeys(
    mapValues(
      pickBy(value, (inner) => !isZero(inner)),
      withoutUnset,
    ),
  );
}

const inOrder = (items: Json[]) =>
  items.map(withoutUnset).sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));

export function leavesOf(values: Json | undefined, kindAt: KindAt): Leaves {
  const leaves = Object.create(null) as Leaves;
  const walk = (block: Json | undefined, path: string, key: string) => {
    for (const [name, value] of Object.entries(isObject(block) ? block : {})) {
      const kind = kindAt(key + name);
      if (kind === "blocks" && Array.isArray(value))
        value.forEach((inner, i) => walk(inner, `${path}${name}[${i}].`, `${key}${name}.`));
      else if (!isZero(value))
        leaves[path + name] = kind === "set" && Array.isArray(value) ? inOrder(value) : sortedKeys(value);
    }
  };
  walk(values, "", "");
  return leaves;
}

export const kindsIn =
  (entries: Record<string, Entry>): KindAt =>
  (key) => {
    const entry = entries[key];
    if (entry && "block" in entry) return entry.block === "set" ? "set" : "blocks";
    return entry?.type[0] === "set" ? "set" : "value";
  };

/** A plan's values, with `mark` wherever `where` is true. A single block becomes a list of one, like the others. */
export function withPlaceholders(values: Json | undefined, where: Json | undefined, mark: string): Json {
  if (where === true) return mark;
  const inside = (step: string | number) =>
    typeof where === "object" ? (where as Leaves | null)?.[step] : undefined;
  if (Array.isArray(values)) return values.map((value, i) => withPlaceholders(value, inside(i), mark));
  if (!isObject(values)) return values ?? null;
  const names = Object.keys({ ...values, ...(isObject(where) && where) });
  return Object.fromEntries(
    names.map((name) => {
      const inner = withPlaceholders(values[name], inside(name), mark);
      return [name, name === "timeouts" && isObject(inner) ? [inner] : inner];
    }),
  );
}

/** The leaves whose value changes. A leaf that is unset has the value null. */
export function changedLeaves(before: Leaves, after: Leaves): Leaves {
  const paths = Object.keys({ ...before, ...after }).sort();
  return Object.fromEntries(
    paths.flatMap((path) =>
      JSON.stringify(before[path]) === JSON.stringify(after[path]) ? [] : [[path, after[path] ?? null]],
    ),
  );
}

/** A value as plain JSON, with a placeholder for each part that Slipway does not know. */
export const toJson = (value: Value | undefined) =>
  valueToJson(value, (opaque) => (opaque.$ === "unknown" ? KNOWN_AFTER_APPLY : `${UNSEEN} ${opaque.of}`));

export const predictedLeaves = (entries: Record<string, Entry>, values: Value | undefined) =>
  leavesOf(toJson(values), kindsIn(entries));

export const hasPlaceholder = (mark: string, value: Json | undefined) =>
  JSON.stringify(value ?? null).includes(mark);

/** The text behind a base64 leaf. Only values that the cloud chose may be missing from it. */
export function textParts(leaf: Json | undefined): TextParts | undefined {
  if (typeof leaf !== "string") return undefined;
  const text = decodeBase64(leaf);
  if (text !== undefined) return [text];
  const parts = leaf.startsWith(UNSEEN) ? partsOfCall(leaf.slice(UNSEEN.length + 1)) : undefined;
  return parts?.every((part) => typeof part === "string" || part.$ === "cloud") ? parts : undefined;
}

function textMatches(predicted: TextParts, real: Json | undefined): boolean {
  const lines = joinParts(predicted).split("\n");
  const reals = joinParts(textParts(real) ?? []).split("\n");
  const same = lineMatcher(predicted);
  return lines.length === reals.length && lines.every((line, i) => same(line, reals[i] ?? ""));
}

/** The AWS provider plans an IAM policy with its keys in an order of its own. */
function samePolicy(...texts: (Json | undefined)[]): boolean {
  const [a, b] = texts.map((text) => (typeof text === "string" ? documentIn(text) : undefined));
  return isObject(a) && "Statement" in a && equal(a, b);
}

export function leavesMatch(predicted: Json | undefined, real: Json | undefined): boolean {
  if (hasPlaceholder(KNOWN_AFTER_APPLY, predicted) || hasPlaceholder(KNOWN_AFTER_APPLY, real))
    return hasPlaceholder(KNOWN_AFTER_APPLY, predicted) === hasPlaceholder(KNOWN_AFTER_APPLY, real);
  if (equal(predicted ?? null, real ?? null)) return true;
  if (!hasPlaceholder(UNSEEN, predicted)) return samePolicy(predicted, real);
  const parts = textParts(predicted);
  return !parts || textMatches(parts, real);
}

/** Whether the cloud fills in a path, or a block around it, that a configuration leaves out. */
export const isLeftToCloud = (entries: Record<string, Entry>, path: string) =>
  path.split(".").some((_, i, steps) => entries[tableKey(steps.slice(0, i + 1).join("."))]?.computed);
