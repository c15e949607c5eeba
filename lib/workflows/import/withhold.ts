/**
 * Replaces each value that Slipway must not store with a placeholder, before a cloud's importer reads it. The
 * importers then cannot copy such a value into a field or a note, whatever they do with it.
 */
import { mapValues } from "../../design/collections";
import type { Design } from "../../design/design";
import { isObject, sortedKeys, type Json } from "../../design/json-value";
import { valueAt } from "../../design/path";
import type { Cloud } from "../../engine/cloud";
import type { ImportedResource, JsonObject } from "../../engine/import/importer";
import { asText } from "../../engine/import/json-access";
import { MARKED, UNMARKED } from "../../engine/import/placeholder";
import { resourceShape, type Shape, type ShapeMember } from "../../terraform/shape";
import { isFreeText, isHarmless } from "./harmless-text";

/** A cluster cannot be identified or checked without these, so they can never be variables. */
export const REQUIRED =
  /^(default_node_pool\.)?(name|id|arn|project|location|region|resource_group_name|cluster|cluster_name|kubernetes_cluster_id|node_group_name|(node_group_)?name_prefix|addon_name|(min_master_|kubernetes_|orchestrator_)?version)$/;

/** Text of this length is withheld wherever it occurs. Shorter text is withheld only under the same name. */
export const DISTINCTIVE = 8;

export interface Secret {
  type: NonNullable<Design["variables"]>[string]["type"];
  /** True if the state marks the value as sensitive, and false if it is only free-form text. */
  sensitive: boolean;
  /** It never leaves the user's machine unless they choose to keep it. */
  value: Json;
}

/** `true` where the state marks a value, and `inherited` where it marks only a block around it. */
type Mark = Json | undefined;
const markAt = (mark: Mark, step: string | number): Mark =>
  mark === true || mark === "inherited" ? "inherited" : (valueAt(mark, [step]) as Mark);

const isEmpty = (json: Json) =>
  json === null || json === "" || (typeof json === "object" && Object.keys(json).length === 0);

function typeOf(json: Json): Secret["type"] {
  if (Array.isArray(json)) return typeof json[0] === "number" ? "list(number)" : "list(string)";
  if (typeof json === "object") return "map(string)";
  return typeof json === "boolean" ? "bool" : typeof json === "number" ? "number" : "string";
}

export function identityOf(name: string, json: Json): string {
  const text = JSON.stringify(
    Array.isArray(json) ? json.map(asText).sort() : isObject(json) ? sortedKeys(json) : json,
  );
  return text.length - 2 >= DISTINCTIVE ? text : `${name}=${text}`;
}

type Visit = (json: Json, name: string, mark: Mark, member: ShapeMember | undefined) => Json;

/** Rewrites each argument of a block, and of the blocks inside it. */
function eachArgument(block: JsonObject, marks: Mark, shape: Shape | undefined, visit: Visit): JsonObject {
  return mapValues(block, (json, name) => {
    const [member, mark] = [shape?.members.get(name), markAt(marks, name)];
    // What the provider itself marks as sensitive is never read into a design.
    if (isEmpty(json) || (member?.kind === "attribute" && member.entry.sensitive)) return json;
    const inner = member?.kind === "block" ? member.shape : undefined;
    if (Array.isArray(json) && json.some(isObject))
      return json.map((item, i) =>
        isObject(item) ? eachArgument(item, markAt(mark, i), inner, visit) : item,
      );
    return inner && isObject(json) ? eachArgument(json, mark, inner, visit) : visit(json, name, mark, member);
  });
}

const isWritable = (member: ShapeMember | undefined): member is ShapeMember & { kind: "attribute" } =>
  member?.kind === "attribute" && !member.entry.readOnly;

/** The withheld values of some files. A value has the same number each time that they are read. */
export class Secrets {
  readonly all: Secret[] = [];
  private readonly numbers = new Map<string, number>();
  /** A provider copies values to attributes that have no mark, such as `tags_all`. */
  private readonly sensitive = new Set<string>();

  constructor(
    private readonly cloud: Cloud,
    private readonly resources: ImportedResource[],
    private readonly forSnapshot = false,
  ) {
    for (const { type, values, marks } of resources)
      if (marks && this.isAdopted(type))
        eachArgument(values, marks, resourceShape(cloud.providerModel, type), (json, name, mark, member) => {
          if (!mark || !isWritable(member) || member.entry.values || REQUIRED.test(member.key)) return json;
          if (typeof mark !== "object") this.markSensitive(name, json);
          else
            for (const [key, inner] of Object.entries(json ?? {}))
              if (markAt(mark, key)) this.markSensitive(Array.isArray(json) ? name : key, inner as Json);
          return json;
        });
  }

  private readonly isAdopted = (type: string) => Object.hasOwn(this.cloud.adoption.stateOnly, type);

  /** The number of a value that has been withheld. */
  numberOf(name: string, json: Json | undefined): number | undefined {
    return json === undefined ? undefined : this.numbers.get(identityOf(name, json));
  }

  /** Withholds a value wherever it occurs. `name` is its argument's, or its key in a map. */
  markSensitive(name: string, json: Json): void {
    if (typeof json === "object")
      for (const [key, inner] of Object.entries(json ?? {}))
        this.markSensitive(Array.isArray(json) ? name : key, inner as Json);
    else if (!/^(true|false|)$/i.test(String(json))) this.sensitive.add(identityOf(name, json));
  }

  private replace(json: Json, name: string, secret: boolean, marked: boolean, keep: Set<number>): Json {
    const id = identityOf(name, json);
    const number =
      this.numbers.get(id) ?? this.all.push({ type: typeOf(json), sensitive: secret, value: json }) - 1;
    this.numbers.set(id, number);
    if (keep.has(number)) return json;
    const text = `\uE000${number}${marked ? MARKED : UNMARKED}`;
    return Array.isArray(json) ? [text] : isObject(json) ? { [text]: text } : text;
  }

  private argument(
    json: Json,
    name: string,
    mark: Mark,
    member: ShapeMember | undefined,
    keep: Set<number>,
  ): Json {
    const isCopy = (value: Json, own: string) => this.sensitive.has(identityOf(own, value));
    const isFreeForm = (value: Json, mapKey?: string) =>
      member?.kind === "attribute" &&
      typeof value === "string" &&
      // An importer may read labels from a read-only attribute.
      ((this.forSnapshot && isFreeText(member, value, mapKey)) ||
        (isWritable(member) && !isHarmless(member, value, mapKey)));
    const scalar = (value: Json, own: string, marked: boolean, mapKey?: string) => {
      const secret = marked || isCopy(value, own);
      return secret || isFreeForm(value, mapKey) ? this.replace(value, own, secret, marked, keep) : value;
    };
    // A block's mark comes from text inside it, and not from its switches, counts and choices.
    const isText =
      typeof json !== "boolean" && typeof json !== "number" && !(isWritable(member) && member.entry.values);
    if (mark === true || (mark === "inherited" && isText)) return this.replace(json, name, true, true, keep);
    if (typeof json !== "object" || json === null) return scalar(json, name, false);
    if (isObject(json))
      return mapValues(json, (value, key) => scalar(value, key, markAt(mark, key) === true, key));
    if (json.some((_, i) => markAt(mark, i) === true))
      return json.map((item, i) => scalar(item, name, markAt(mark, i) === true));
    const secret = json.some((item) => isCopy(item, name));
    return secret || json.some((item) => isFreeForm(item))
      ? this.replace(json, name, secret, false, keep)
      : json;
  }

  /** The resources with placeholders, except for the values whose numbers are in `keep`. */
  withheld(keep = new Set<number>()): ImportedResource[] {
    return this.resources.map((resource) => {
      const { type, values, marks } = resource;
      const [adopted, shape] = [this.isAdopted(type), resourceShape(this.cloud.providerModel, type)];
      if (!marks && shape.members.size === 0) return resource;
      const required = new Set<string>();
      const visit: Visit = (json, name, mark, member) => {
        if (!adopted || !REQUIRED.test(member?.key ?? (values[name] === json ? name : "")))
          return this.argument(json, name, mark, adopted ? member : undefined, keep);
        if (mark) required.add(name);
        return json;
      };
      return { ...resource, values: eachArgument(values, marks, shape, visit), required: [...required] };
    });
  }
}
