/** Reads a design's "All arguments" from the values of a planned cluster or pool. */
import { argumentName, argumentsSchema, tableKey, type Arguments } from "../../design/arguments";
import type { Json } from "../../design/json-value";
import { valuesFrom } from "../../engine/adoption/values";
import { argumentsOf } from "../../engine/arguments/catalog";
import { isReferable } from "../../engine/arguments/values";
import type { Cloud } from "../../engine/cloud";
import type { JsonObject } from "../../engine/import/importer";
import { hasUnknownMark } from "../../engine/import/unknown-mark";
import type { ArgumentHolder } from "../../terraform/arguments";
import { shapeOf } from "../../terraform/shape";
import { plain } from "../../terraform/values";
import { argumentsIn, configOf } from "../import/minimal-config";

/** What a field or an argument that accepts a reference holds if its value is set but unknown. */
export const UNKNOWN_REFERENCE = { ref: "value.unknown" };

const schema = argumentsSchema();

export function plannedArguments(
  cloud: Cloud,
  holder: Exclude<ArgumentHolder, { part: "template" }>,
  values: JsonObject,
): Arguments {
  const { table, types } = cloud.providerModel;
  const block = holder.part === "pool" ? holder.block : undefined;
  const type = block ? types.cluster : types[holder.part];
  const outer = shapeOf(table, type);
  const inner = outer.members.get(block ?? "");
  const shape = inner?.kind === "block" ? inner.shape : outer;
  const config = configOf(shape, valuesFrom(shape, values), [], {
    neverWritten: {},
    leave() {},
  });
  const catalog = argumentsOf(cloud, holder);
  const found: [string, Json][] = [];
  for (const [name, value] of Object.entries(config)) {
    const member = shape.members.get(name);
    if (!member || value === undefined || name === "timeouts") continue;
    for (const [path, held] of argumentsIn(member, value, [name])) {
      const key = argumentName(path);
      const argument = catalog.get(tableKey(key));
      if (!argument || argument.owner) continue;
      if (!hasUnknownMark(held)) found.push([key, plain(held)]);
      else if (isReferable(argument.entry)) found.push([key, UNKNOWN_REFERENCE]);
    }
  }
  if (found.length === 0) return {};
  const isValid = ([key, value]: [string, Json]) => schema.safeParse({ [key]: value }).success;
  return (
    schema.safeParse(Object.fromEntries(found)).data ??
    schema.parse(Object.fromEntries(found.filter(isValid)))
  );
}
