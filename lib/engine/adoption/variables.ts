/** Values that an import did not store. The bundle reads each from a Terraform variable. */
import type { Design } from "../../design/design";
import { isObject, type Json } from "../../design/json-value";
import { valueAt, type Edit, type Path } from "../../design/path";
import { cloudValue, evaluate, evaluateBody } from "../../terraform/evaluate";
import type { External, Module, Reference } from "../../terraform/resources";
import type { Value } from "../../terraform/state";
import { entriesIn, isOpaque, valueToJson } from "../../terraform/values";

const EXPRESSION = /^(var\.[A-Za-z_]\w*|nonsensitive\(var\.[A-Za-z_]\w*\))$/;

/**
 * An imported value that refers to a variable. Terraform plans an update when an argument gains a sensitive mark,
 * so one that had no mark is written with `nonsensitive`.
 */
export const variableJson = (name: string, marked: boolean): Json => ({
  $expression: marked ? `var.${name}` : `nonsensitive(var.${name})`,
});

/** The variable that an imported value refers to. Any other expression is treated as text. */
export function variableIn(json: Json | undefined): External | undefined {
  const of = isObject(json) && Object.keys(json).length === 1 ? json.$expression : undefined;
  return typeof of === "string" && EXPRESSION.test(of) ? { $: "external", of } : undefined;
}

/** A reference to a variable from a map under "All arguments". It is text, so that copying the pool copies it too. */
export const variableText = ({ of }: { of: string }) => `\${${of}}`;

/** Reads the form that `variableText` writes. A reference to an undeclared variable is treated as text. */
export function variableInText(text: string, variables: Design["variables"]): External | undefined {
  const variable = variableIn({ $expression: /^\$\{(.*)\}$/.exec(text)?.[1] ?? "" });
  return variable && variablesUsed(variables, variable).length > 0 ? variable : undefined;
}

export const containsVariable = (json: Json | undefined): boolean =>
  typeof json === "object" &&
  json !== null &&
  (variableIn(json) !== undefined || Object.values(json).some(containsVariable));

/** The edits that copy imported variables from the resource at `from` to the one at `to`, where it lacks them. */
export const variableEdits = ({ kept = {} }: Design, from: string, to: string): Edit[] =>
  Object.entries(kept[from] ?? {}).flatMap(([key, value]) =>
    containsVariable(value.real) && !kept[to]?.[key] ? { path: ["kept", to, key], value } : [],
  );

/** A value in the form of a design's imported values. A value that the cloud chose becomes null. */
export const keptJson = (value: Value | undefined) =>
  valueToJson(value, (opaque) =>
    opaque.$ === "external" && EXPRESSION.test(opaque.of) ? { $expression: opaque.of } : null,
  );

/** Each place in a resource's values that holds a variable. A map's key is the last step. */
export function variablePaths(value: Value | undefined, path: Path = []): Path[] {
  if (typeof value !== "object") return [];
  if (isOpaque(value)) return keptJson(value) === null ? [] : [path];
  if (Array.isArray(value)) return value.flatMap((item, i) => variablePaths(item, [...path, i]));
  return Object.entries(entriesIn(value)).flatMap(([key, inner]) => variablePaths(inner, [...path, key]));
}

/** The variables that `content` refers to. A design's field that is named `variable` holds only the name. */
function variablesUsed(variables: Design["variables"], content: unknown) {
  const used = new Set(variables ? JSON.stringify(content).match(/(?<=\bvar\.|"variable":")\w+/g) : []);
  return Object.entries(variables ?? {}).filter(([name]) => used.has(name));
}

/** Whether `content` refers to one of the variables without `nonsensitive`. */
export const readsSensitive = (variables: Design["variables"], content: unknown) =>
  variablesUsed(variables, JSON.stringify(content ?? null).replace(/nonsensitive\(var\.\w+\)/g, "")).length >
  0;

/** The module with the variables that it reads. Terraform refuses an output of a sensitive value unless it says so. */
export function declareVariables(compiled: Module, variables: Design["variables"]): Module {
  if (!variables) return compiled;
  const declared = compiled.variables ?? [];
  const imported = variablesUsed(variables, [compiled.resources, compiled.outputs])
    .map(([name, variable]) => ({ name, ...variable }))
    .filter(({ name }) => !declared.some((own) => own.name === name));
  const written = (reference: Reference) => {
    const { body = {} } = compiled.resources.find(({ address }) => address === reference.address) ?? {};
    return (
      (valueAt(evaluateBody(body, cloudValue), reference.path) as Value | undefined) ?? cloudValue(reference)
    );
  };
  const outputs = compiled.outputs.map((output) =>
    readsSensitive(variables, evaluate(output.value, written)) ? { ...output, sensitive: true } : output,
  );
  return { ...compiled, outputs, variables: [...declared, ...imported] };
}

/** The design, declaring those of the variables that it reads and no others. */
export function withVariables(design: Design, variables: Design["variables"]): Design {
  const { variables: _, ...rest } = design;
  const used = variablesUsed(variables, rest);
  return used.length > 0 ? { ...rest, variables: Object.fromEntries(used) } : rest;
}
