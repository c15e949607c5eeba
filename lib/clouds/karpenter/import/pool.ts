/** Converts a NodePool and its node class to a design's pool, from which the same objects are written again. */
import { dequal as equal } from "dequal";
import type * as z from "zod";
import { mapValues } from "../../../design/collections";
import type { Design } from "../../../design/design";
import { isObject, type Json } from "../../../design/json-value";
import { applyEdits, formatPath, parsePath, valueAt } from "../../../design/path";
import { InputError, validate } from "../../../design/problems";
import type { JsonObject } from "../../../engine/import/importer";
import {
  at,
  compact,
  itemsOf,
  objectAt,
  objectOf,
  omit,
  put,
  without,
} from "../../../engine/import/json-access";
import { CAPACITY_TYPE, ZONE } from "../../../kubernetes/labels";
import { poolFieldsSpec } from "../documents";
import type { KarpenterCloud, PoolOf } from "../provider";
import type { KarpenterObject } from "./objects";

/** A field of a node class, with the key in `spec` that it writes. */
export type ClassField = [field: string, key: string, read?: (value: Json) => Json | undefined];

export interface PoolReader<D extends Design> {
  cloud: KarpenterCloud<D>;
  schema: z.ZodType<PoolOf<D>>;
  /** By the kind of node class. */
  classFields: Record<string, ClassField[]>;
  /** The fields that say which kind of class a pool has. */
  kindFields(kind: string): JsonObject;
}

/** YAML reads `1` and `true` as no text, in maps that hold only text. */
export const textMap = (json: Json | undefined) =>
  isObject(json) ? mapValues(json, (value) => (typeof value === "object" ? value : String(value))) : json;

const isSame = (a: Json | undefined, b: Json | undefined): boolean =>
  Array.isArray(a) && Array.isArray(b)
    ? a.length === b.length && a.every((item, i) => isSame(item, b[i]))
    : isObject(a) && isObject(b)
      ? Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]))
      : equal(a, b) || (typeof a === "string" && ["number", "boolean"].includes(typeof b) && a === String(b));

/** The RFC 7386 patch that turns what the fields write into what the file has. */
function patchBetween(written: JsonObject, wanted: JsonObject): JsonObject {
  const entries = Object.keys({ ...wanted, ...written }).flatMap((key): [string, Json][] => {
    const [mine, theirs] = [written, wanted].map((own) => valueAt(own, [key]) as Json | undefined);
    if (isSame(mine, theirs)) return [];
    return [[key, isObject(mine) && isObject(theirs) ? patchBetween(mine, theirs) : (theirs ?? null)]];
  });
  return Object.fromEntries(entries);
}

const asConfiguration = (patch: JsonObject) =>
  Object.keys(patch).length > 0 ? JSON.stringify(patch, null, 2) : undefined;

/** Takes out the requirement that a field stands for, if the field can say all of it. */
function lift(rows: Json[], key: string, accepts: (value: Json) => boolean): [Json[], Json[]] {
  const [row, ...others] = rows.filter((own) => at(own, "key") === key);
  const values = itemsOf(at(row, "values"));
  const isPlain = others.length === 0 && equal(row, { key, operator: "In", values });
  return isPlain && values.length > 0 && values.every(accepts)
    ? [values, rows.filter((own) => own !== row)]
    : [[], rows];
}

const NODE = "template.spec";

/** Where the NodePool has each field whose name alone does not say so. */
const PLACES: Record<string, string> = {
  ...Object.fromEntries(
    ["requirements", "taints", "startupTaints", "expireAfter", "terminationGracePeriod"].map((key) => [
      key,
      `spec.${NODE}.${key}`,
    ]),
  ),
  labels: "spec.template.metadata.labels",
  annotations: "spec.template.metadata.annotations",
  name: "metadata.name",
  metadata: "metadata",
  nodeClass: `spec.${NODE}.nodeClassRef`,
};

const metadataOf = ({ metadata }: KarpenterObject) => mapValues(metadata, textMap);

function poolFields(object: KarpenterObject) {
  const { spec } = object;
  const node = objectAt(spec, NODE);
  const limits = objectOf(textMap(spec.limits));
  const disruption = objectOf(spec.disruption);
  return compact({
    name: object.name,
    requirements: node.requirements,
    capacityTypes: [],
    limits: { cpu: limits.cpu, memory: limits.memory, other: omit(limits, "cpu", "memory") },
    replicas: spec.replicas,
    weight: spec.weight,
    labels: textMap(at(spec, "template.metadata.labels")),
    annotations: textMap(at(spec, "template.metadata.annotations")),
    ...mapValues({ taints: node.taints, startupTaints: node.startupTaints }, (list) =>
      Array.isArray(list)
        ? list.map((taint) => (isObject(taint) ? textMap(omit(taint, "timeAdded")) : taint))
        : list,
    ),
    disruption: {
      consolidationPolicy: disruption.consolidationPolicy,
      consolidateAfter: disruption.consolidateAfter,
      budgets: disruption.budgets,
    },
    expireAfter: node.expireAfter,
    terminationGracePeriod: node.terminationGracePeriod,
    metadata: metadataOf(object),
  });
}

/** The fields accept what the CRD accepts, so a problem is a fault of the file. Throws InputError. */
function parsePool<D extends Design>(
  { schema }: PoolReader<D>,
  fields: object,
  { address }: KarpenterObject,
) {
  const result = validate(schema, fields);
  if (result.ok) return result.value;
  throw new InputError(
    result.problems.map(({ path, message }) => {
      const [field = "", ...rest] = parsePath(path);
      const place = formatPath([...parsePath(PLACES[field] ?? `spec.${field}`), ...rest]);
      return { path: "", message: `${address}: ${place}: ${message}` };
    }),
  );
}

/** A pool that only refers to its node class. */
export function readPool<D extends Design>(
  reader: PoolReader<D>,
  design: D,
  object: KarpenterObject,
  kind: string,
  className: string,
) {
  const nodeClass = {
    ...reader.kindFields(kind),
    name: className === object.name ? undefined : className,
    existing: true,
  };
  const parsed = parsePool(reader, { ...poolFields(object), nodeClass }, object);
  const rows = compact(parsed).requirements as Json[];
  const [capacityTypes, rest] = lift(rows, CAPACITY_TYPE, (type) =>
    /^(on-demand|spot|reserved)$/.test(String(type)),
  );
  const isWritten = (zone: Json) =>
    equal(reader.cloud.zoneRequirements(design, { ...parsed, zones: [String(zone).toLowerCase()] }), [
      { key: ZONE, operator: "In", values: [zone] },
    ]);
  const [zones, requirements] = lift(rest, ZONE, isWritten);
  const pool = parsePool(reader, { ...parsed, requirements, capacityTypes, zones }, object);

  // Karpenter does not hash the order of requirements, and fills in what else the fields always write.
  const written = poolFieldsSpec(reader.cloud, design, pool);
  const same = [
    `${NODE}.requirements`,
    `${NODE}.nodeClassRef`,
    "disruption.consolidationPolicy",
    "disruption.consolidateAfter",
  ];
  const hasMetadata = Object.keys(objectAt(object.spec, "template.metadata")).length > 0;
  const wanted = same.reduce(
    (spec, key) => put(spec, key, at(written, key)),
    without(object.spec, ...(hasMetadata ? [] : ["template.metadata"])),
  );
  return parsePool(
    reader,
    { ...pool, configuration: asConfiguration(patchBetween(written, wanted)) },
    object,
  );
}

/** The pool with the settings of its node class. What no field can hold exactly goes in `configuration`. */
export function withClass<D extends Design>(
  reader: PoolReader<D>,
  design: D,
  pool: PoolOf<D>,
  object: KarpenterObject,
) {
  const identity = {
    ...reader.kindFields(object.kind),
    name: pool.nodeClass.name,
    metadata: metadataOf(object),
  };
  const withFields = (fields: ClassField[]) => {
    const edits = fields.map(([field, key, read = (value: Json) => value]) => {
      const value = at(object.spec, key);
      return { path: [field], value: value === undefined ? undefined : read(value) };
    });
    return { ...pool, nodeClass: applyEdits(identity, edits) };
  };
  const patchFor = (own: PoolOf<D>) => patchBetween(reader.cloud.classSpec(design, own), object.spec);
  const valid = (reader.classFields[object.kind] ?? []).filter(
    (one) => reader.schema.safeParse(withFields([one])).success,
  );
  const first = patchFor(parsePool(reader, withFields(valid), object));
  // A field that the patch overrides would show a value that has no effect.
  const exact = parsePool(
    reader,
    withFields(valid.filter(([, key]) => at(first, key) === undefined)),
    object,
  );
  const configuration = asConfiguration(patchFor(exact));
  return parsePool(reader, { ...exact, nodeClass: { ...exact.nodeClass, configuration } }, object);
}
