import { asList, mapValues } from "../design/collections";
import type { Json } from "../design/json-value";
import { memoize } from "../design/memoize";
import type { ProviderModel } from "./provider-model";
import {
  entriesOf,
  type AttributeEntry,
  type BlockEntry,
  type Entry,
  type ProviderTable,
} from "./provider-table";
import type { Opaque, Value } from "./state";

/** A resource type's entries in the provider table, as a tree that has the same structure as its values. */
export interface Shape {
  members: Map<string, ShapeMember>;
  defaults: Record<string, Value>;
}

export type ShapeMember =
  | { kind: "attribute"; key: string; entry: AttributeEntry }
  | { kind: "block"; key: string; entry: BlockEntry; shape: Shape };

const emptyShape = (): Shape => ({ members: new Map(), defaults: {} });

function fromJson(json: Json): Value {
  if (json === null) return "";
  if (typeof json !== "object") return json;
  if (Array.isArray(json)) return json.map(fromJson);
  return { $: "map", entries: mapValues(json, fromJson) };
}

const buildShape = memoize((entries: Record<string, Entry>): Shape => {
  const root = emptyShape();
  const shapes = new Map([["", root]]);
  for (const [key, entry] of Object.entries(entries).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const cut = key.lastIndexOf(".");
    const name = key.slice(cut + 1);
    const parent = shapes.get(key.slice(0, Math.max(cut, 0)));
    if (!parent) continue;
    if ("block" in entry) {
      const shape = emptyShape();
      shapes.set(key, shape);
      parent.members.set(name, { kind: "block", key, entry, shape });
    } else {
      parent.members.set(name, { kind: "attribute", key, entry });
      if (entry.default !== undefined && entry.default !== null)
        parent.defaults[name] = fromJson(entry.default);
    }
  }
  return root;
});

export const shapeOf = (table: ProviderTable, type: string) => buildShape(entriesOf(table, type));

/** Like `shapeOf`, with the block in which a cluster lists whole pools. */
export const resourceShape = memoize(
  ({ table, types, inlinePools: key }: ProviderModel, type: string): Shape => {
    const shape = shapeOf(table, type);
    if (type !== types.cluster || !key) return shape;
    const pools: ShapeMember = {
      kind: "block",
      key,
      entry: { block: "list", on: "unknown", computed: true },
      shape: shapeOf(table, types.pool),
    };
    return { ...shape, members: new Map([...shape.members, [key, pools]]) };
  },
);

/** A stored resource may hold an argument that this provider version no longer has. Nothing is known of it. */
export function memberOf(shape: Shape, name: string): ShapeMember {
  return (
    shape.members.get(name) ?? { kind: "attribute", key: name, entry: { type: "dynamic", on: "unknown" } }
  );
}

const isBlockList = (value: Value) =>
  Array.isArray(value) && value.every((item) => typeof item === "object" && !Array.isArray(item) && !item.$);

/** Like `memberOf`, for values from any provider version. The values decide whether an unlisted name is a block. */
export function memberFor(shape: Shape, name: string, ...values: (Value | undefined)[]): ShapeMember {
  const member = shape.members.get(name);
  if (member?.kind === "attribute") return member;
  const known = values
    .filter((value) => value !== undefined)
    .filter((value) => (value as Opaque).$ !== "unknown");
  if (!known.every(isBlockList) || (!member && known.flat().length === 0))
    return memberOf(emptyShape(), name);
  return member ?? { kind: "block", key: name, entry: { block: "list", on: "unknown" }, shape: emptyShape() };
}

/** Whether the cloud always returns the block, so that adding it to the configuration is no change in itself. */
export const isAlwaysReturned = ({ computed, on }: BlockEntry) =>
  computed === true && asList(on)[0] === "none";
