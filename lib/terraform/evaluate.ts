import { sortedKeys } from "../design/json-value";
import { encodeBase64, encodedCall, joinParts, type TextParts } from "./base64";
import { referenceText } from "./reference-text";
import {
  addressesOf,
  blocksOf,
  type Body,
  type Expression,
  type Reference,
  type Resource,
} from "./resources";
import type { Value, Values } from "./state";
import { isOpaque, isUnknown, plain, UNKNOWN } from "./values";

export type Resolve = (reference: Reference) => Value;

export function evaluate(value: Expression, resolve: Resolve): Value {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => evaluate(item, resolve));
  if (value.$ === "ref") return resolve(value);
  if (value.$ === "external") return value;
  if (value.$ === "json") return JSON.stringify(sortedKeys(plain(evaluate(value.value, resolve))));
  if (value.$ === "map") {
    const entries: Record<string, Value> = { ...(value.entries as object) };
    for (const key in entries) entries[key] = evaluate(value.entries[key] as Expression, resolve);
    for (const [key, inner] of value.keyed ?? []) entries[`(${key.of})`] = evaluate(inner, resolve);
    return { $: "map", entries };
  }
  if (value.$ === "concat") {
    const items = value.lists.flatMap((list) => evaluate(list, resolve));
    const texts = items.map((item) =>
      isOpaque(item) && item.$ !== "unknown" ? item.of : JSON.stringify(item),
    );
    return items.some(isUnknown) ? UNKNOWN : { $: "external", of: `concat(${texts.join(", ")})` };
  }
  const written = value.$ === "base64" ? value.text.parts : value.parts;
  const parts: TextParts = [];
  for (const part of written.map((own) => evaluate(own, resolve))) {
    const last = parts.at(-1);
    if (isOpaque(part)) {
      if (part.$ === "unknown") return UNKNOWN;
      parts.push(part);
    } else if (typeof last === "string") parts[parts.length - 1] = last + String(part);
    else if (part !== "") parts.push(String(part));
  }
  if (!parts.some(isOpaque)) return value.$ === "base64" ? encodeBase64(joinParts(parts)) : joinParts(parts);
  return {
    $: written.some((part) => typeof part === "object" && part.$ === "external") ? "external" : "cloud",
    of: value.$ === "base64" ? encodedCall(parts) : joinParts(parts),
  };
}

/** A body with its references resolved, shaped as Terraform's state. */
export function evaluateBody(body: Body, resolve: Resolve): Values {
  const values: Values = {};
  for (const name in body) {
    const value = body[name];
    const blocks = blocksOf(value);
    if (blocks) values[name] = blocks.map((block) => evaluateBody(block, resolve));
    else if (value !== undefined) values[name] = evaluate(value as Expression, resolve);
  }
  return values;
}

export const cloudValue = (reference: Reference): Value => ({ $: "cloud", of: referenceText(reference) });

/** The addresses of the resources that a body refers to. */
export function referencedBy(body: Body): string[] {
  const addresses: string[] = [];
  evaluateBody(body, ({ address }) => (addresses.push(address), UNKNOWN));
  return addresses;
}

/** The addresses of the resources that Terraform handles before this one. */
export const dependenciesOf = ({ dependsOn = [], lifecycle, body }: Resource) =>
  new Set([...dependsOn, ...addressesOf(lifecycle?.replaceTriggeredBy ?? []), ...referencedBy(body)]);
