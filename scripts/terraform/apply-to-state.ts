/** Turns a plan into the state that applying it would leave. */
import type { Json } from "../../lib/design/json-value";
import type { JsonObject } from "../../lib/engine/import/importer";
import type { ValueType } from "../../lib/terraform/provider-table";
import { cloudValues, type CloudValues } from "./cloud-values";
import { child, type BlockSchema, type JsonResourceChange, type Schemas } from "./formats";
import { formatAddress, type InstanceList } from "./state";

/** Blocks that a cloud always reports, and whose first element outputs read. */
const ALWAYS_REPORTED = new Set([
  "master_auth",
  "control_plane_endpoints_config",
  "dns_endpoint_config",
  "kubelet_identity",
]);

/** Arguments that a provider stores as false when it reads a resource that does not set them. */
const READ_AS_FALSE = new Set(["disable_api_stop", "disable_api_termination"]);

export interface ApplyContext {
  schemas: Schemas;
  /** Each provider block's constant arguments, by the provider's name. */
  providers: Record<string, JsonObject>;
}

export function isPending({ mode, change, previous_address }: JsonResourceChange): boolean {
  return mode === "managed" && (change.actions[0] !== "no-op" || previous_address !== undefined);
}

/**
 * With `correcting`, the changes only fill in references that the previous round could not know. A replacement among
 * them is then no new resource, so it keeps its made-up values.
 */
export function applyToState(
  state: InstanceList,
  changes: JsonResourceChange[],
  context: ApplyContext,
  correcting = false,
): InstanceList {
  const instances = new Map(state.map((instance) => [formatAddress(instance), instance]));
  for (const resource of changes.filter(isPending)) {
    const { module_address, type, name, index, change } = resource;
    instances.delete(resource.previous_address ?? resource.address);
    if (!change.after) continue;
    const schema = context.schemas[type];
    if (!schema) throw new Error(`No provider has a schema for ${type}.`);
    const prior = correcting || !change.actions.includes("create") ? change.before : null;
    const planned = { value: change.after, unknown: change.after_unknown, prior };
    instances.set(resource.address, {
      ...{ module_address, type, name, index },
      provider: resource.provider_name,
      schemaVersion: schema.version,
      values: readBack(schema.block, planned, cloudValues(resource, context.providers), true),
      sensitive: change.after_sensitive,
    });
  }
  return [...instances.values()];
}

/** One place in a resource, seen in the planned values, their unknown marks and the state before. */
interface Planned {
  value: Json | undefined;
  unknown: Json | undefined;
  prior: Json | undefined;
}

function descend({ value, unknown, prior }: Planned, key: string | number): Planned {
  return {
    value: child(value, key),
    unknown: unknown === true || child(unknown, key),
    prior: child(prior, key),
  };
}

function readBack(schema: BlockSchema, block: Planned, cloud: CloudValues, isRoot = false): JsonObject {
  const values: JsonObject = {};
  for (const [name, { type, optional, required }] of Object.entries(schema.attributes ?? {})) {
    const { value, unknown, prior } = descend(block, name);
    if (hasMark(unknown))
      values[name] = prior ?? cloud[name] ?? (optional || required ? zero(type) : reported(type, cloud));
    // The provider SDK cannot store a null inside a block.
    else values[name] = value ?? (isRoot && !READ_AS_FALSE.has(name) ? null : zero(type));
  }
  for (const [name, nested] of Object.entries(schema.block_types ?? {})) {
    const planned = descend(block, name);
    const element = (index: number) => readBack(nested.block, descend(planned, index), cloud);
    if (nested.nesting_mode === "single") values[name] = planned.value ?? null;
    else if (planned.unknown === true)
      values[name] = planned.prior ?? (ALWAYS_REPORTED.has(name) ? [element(0)] : []);
    else
      values[name] = (Array.isArray(planned.value) ? planned.value : []).flatMap((member, index) =>
        nested.nesting_mode === "set" && isPlaceholder(nested.block, member) ? [] : [element(index)],
      );
  }
  return values;
}

/**
 * An earlier round stored an empty string for a reference that it could not know. A provider may plan the true member
 * of a set beside that one, not in its place. No real apply leaves it there.
 */
function isPlaceholder({ attributes = {} }: BlockSchema, member: Json): boolean {
  const required = Object.keys(attributes).filter((name) => attributes[name]?.required);
  return required.length > 0 && required.every((name) => child(member, name) === "");
}

function hasMark(marks: Json | undefined): boolean {
  return (
    marks === true || (typeof marks === "object" && marks !== null && Object.values(marks).some(hasMark))
  );
}

function zero(type: ValueType): Json {
  if (typeof type === "string") return { string: "", number: 0, bool: false, dynamic: null }[type];
  return { list: [], set: [], map: {}, object: null }[type[0]];
}

/** A read-only list of objects gets one element, since configurations index into it. */
function reported(type: ValueType, cloud: CloudValues): Json {
  if (typeof type === "string" || type[0] !== "list") return zero(type);
  const element = type[1];
  if (typeof element === "string" || element[0] !== "object") return [];
  const members = Object.entries(element[1]).map(([name, inner]) => [
    name,
    cloud[name] ?? reported(inner, cloud),
  ]);
  return [Object.fromEntries(members) as JsonObject];
}
