import { tableKey, type Arguments } from "../../design/arguments";
import { mapValues } from "../../design/collections";
import type { Design } from "../../design/design";
import { validate } from "../../design/problems";
import type { Argument, ArgumentHolder, Refusal } from "../../terraform/arguments";
import type { Entry } from "../../terraform/provider-table";
import {
  blocksOf,
  idExpression,
  map,
  type Body,
  type Module,
  type PlacedArguments,
  type Resource,
  type Variable,
} from "../../terraform/resources";
import { variableInText } from "../adoption/variables";
import type { Cloud } from "../cloud";
import { argumentsOf } from "./catalog";
import { valueKindOf, valueSchema } from "./values";

class NoBlock extends Error {
  constructor(readonly block: Argument) {
    super();
  }
}

function withValue(
  catalog: Map<string, Argument>,
  body: Body,
  steps: string[],
  value: Body[string],
  prefix = "",
): Body {
  const [step = "", ...rest] = steps;
  const name = tableKey(step);
  const block = catalog.get(prefix + name);
  if (!block || !("block" in block.entry)) return { ...body, [name]: value };
  const index = Number(/\d+(?=\])/.exec(step) ?? 0);
  const blocks = blocksOf(body[name]) ?? [];
  const most = block.entry.block === "single" ? 1 : (block.entry.max ?? Infinity);
  if (!blocks[index] && (block.owner || index > blocks.length || index >= most)) throw new NoBlock(block);
  const own = blocks[index] ?? {};
  const inner = rest.length > 0 ? withValue(catalog, own, rest, value, `${prefix}${name}.`) : own;
  return { ...body, [name]: blocks.toSpliced(index, 1, inner) };
}

function expressionOf(entry: Entry, value: unknown, { variables }: Design): Body[string] {
  const isMap = !("block" in entry) && valueKindOf(entry).kind === "map";
  if (!isMap) return idExpression(value) as Body[string];
  return map(mapValues(value as Record<string, string>, (text) => variableInText(text, variables) ?? text));
}

/** Orders keys by block index as a number, so that `[2]` comes before `[10]`. */
const inOrder = (a: string, b: string) => {
  const sortable = (key: string) =>
    key.replace(/\[(\d+)\]/g, (_, index: string) => `~${index.padStart(2, "0")}`);
  return sortable(a) < sortable(b) ? -1 : 1;
};

/**
 * Writes a design's `arguments` into its resources. An argument that cannot be written is left out, and a check
 * reports it.
 */
export function withArguments(cloud: Cloud, design: Design, compiled: Module): Module {
  const variables: Variable[] = [...(compiled.variables ?? [])];
  const placed: PlacedArguments[] = [];

  function place(holder: ArgumentHolder, all: Arguments | undefined, start: Body, pool?: string): Body {
    if (!all || Object.keys(all).length === 0) return start;
    const catalog = argumentsOf(cloud, holder);
    const refused = new Map<string, Refusal>();
    let body = start;
    for (const key of Object.keys(all).sort(inOrder)) {
      const argument = catalog.get(tableKey(key));
      const read = argument && validate(valueSchema(argument), all[key]);
      if (!read || (key.endsWith("]") && !("block" in argument.entry))) refused.set(key, { why: "unknown" });
      else if (argument.owner) refused.set(key, { why: "owned", by: argument });
      else if (!read.ok) refused.set(key, { why: "value", message: read.problems[0]?.message ?? "" });
      else
        try {
          const name = [pool, holder.part === "template" && "launch_template", key]
            .filter(Boolean)
            .join("_")
            .replace(/\W+/g, "_");
          const secret = "sensitive" in argument.entry;
          const value = secret
            ? idExpression({ ref: `var.${name}` })
            : expressionOf(argument.entry, read.value, design);
          body = withValue(catalog, body, key.split("."), value as Body[string]);
          if (secret) variables.push({ name, description: `The value of ${key}.` });
        } catch (error) {
          if (!(error instanceof NoBlock)) throw error;
          refused.set(key, { why: "no-block", block: error.block });
        }
    }
    placed.push({ holder, pool, given: all, refused, body });
    return body;
  }

  const ofPools = new Map<string, Arguments>();
  for (const pool of design.pools)
    if (Object.keys(pool.arguments ?? {}).length > 0) ofPools.set(pool.name, pool.arguments);
  const ofTemplates = new Map<string, Arguments>();
  for (const { name, launchTemplate } of design.pools)
    if (launchTemplate?.arguments) ofTemplates.set(name, launchTemplate.arguments);
  const resources = compiled.resources.map((resource): Resource => {
    const { part, pool, main, inner } = resource.source;
    const ofTemplate = resource.type === cloud.providerModel.templateType && ofTemplates.get(pool ?? "");
    if (ofTemplate) {
      ofTemplates.delete(pool ?? "");
      return { ...resource, body: place({ part: "template" }, ofTemplate, resource.body, pool) };
    }
    if (!main || (part === "pool" && !ofPools.has(pool ?? ""))) return resource;
    let body =
      part === "pool"
        ? place({ part }, ofPools.get(pool ?? ""), resource.body, pool)
        : place({ part: "cluster" }, design.cluster.arguments, resource.body);
    if (inner) {
      const holder = { part: "pool", block: inner.block } as const;
      const block = place(holder, ofPools.get(inner.pool), body[inner.block] as Body, inner.pool);
      body = { ...body, [inner.block]: block };
    }
    return body === resource.body ? resource : { ...resource, body };
  });
  for (const [pool, given] of ofTemplates) {
    const refused = new Map(Object.keys(given).map((key) => [key, { why: "no-template" } as const]));
    placed.push({ holder: { part: "template" }, pool, given, refused, body: {} });
  }
  return Object.assign({}, compiled, { resources, variables, placed });
}
