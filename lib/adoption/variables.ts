/** Values that an import did not store. The bundle reads each from a Terraform variable. */
import type { Design } from "../design/envelope";
import type { Path } from "../design/path";
import { isObject } from "../plan/leaves";
import { isMap, isOpaque } from "../plan/values";
import type { External } from "../terraform/resources";
import type { Value } from "../terraform/state";
import type { Json } from "../terraform/table";

const EXPRESSION = /^(var\.[A-Za-z_]\w*|nonsensitive\(var\.[A-Za-z_]\w*\))$/;

/**
 * How a kept value names a variable. Terraform plans an update when an argument gains a sensitive mark, so one
 * that had no mark is written with `nonsensitive`.
 */
export const variableJson = (name: string, marked: boolean): Json => ({
  $expression: marked ? `var.${name}` : `nonsensitive(var.${name})`,
});

/** The variable that a kept value names. Any other expression is only text. */
export function variableIn(json: Json | undefined): External | undefined {
  const of = isObject(json) && Object.keys(json).length === 1 ? json.$expression : undefined;
  return typeof of === "string" && EXPRESSION.test(of) ? { $: "external", of } : undefined;
}

export const namesVariable = (json: Json | undefined): boolean =>
  typeof json === "object" &&
  json !== null &&
  (variableIn(json) !== undefined || Object.values(json).some(namesVariable));

/** A resource's value as a design keeps it, with null for what the cloud chose. */
export function keptJson(value: Value | undefined): Json {
  if (typeof value !== "object") return value ?? null;
  if (isOpaque(value))
    return value.$ === "external" && EXPRESSION.test(value.of) ? { $expression: value.of } : null;
  if (Array.isArray(value)) return value.map(keptJson);
  const entries = Object.entries<Value | undefined>(isMap(value) ? value.entries : value);
  return Object.fromEntries(entries.map(([key, inner]) => [key, keptJson(inner)]));
}

/** Each place in a resource's values that holds a variable. A map's key is the last step. */
export function variablePaths(value: Value | undefined, path: Path = []): Path[] {
  if (typeof value !== "object") return [];
  if (isOpaque(value)) return keptJson(value) === null ? [] : [path];
  return Object.entries<Value | undefined>(
    isMap(value) ? value.entries : (value as Record<string, Value>),
  ).flatMap(([step, inner]) => variablePaths(inner, [...path, Array.isArray(value) ? Number(step) : step]));
}

/** Those of the variables that something in `content` reads. */
export function variablesUsed(variables: Design["variables"], content: unknown) {
  const used = new Set(variables ? JSON.stringify(content).match(/\bvar\.\w+/g) : []);
  return Object.entries(variables ?? {}).filter(([name]) => used.has(`var.${name}`));
}

/** The design, declaring those of the variables that it reads and no others. */
export function withVariables(design: Design, variables: Design["variables"]): Design {
  const { variables: _, ...rest } = design;
  const used = variablesUsed(variables, rest);
  return used.length > 0 ? { ...rest, variables: Object.fromEntries(used) } : rest;
}
