/** Reads a read-only design from a cluster's values before or after a plan, with a note on each placeholder. */
import type { ImportNote } from "../../design/adoption";
import { FORMAT_VERSION, type Design, type Pool } from "../../design/design";
import type { Field, Scope } from "../../design/fields";
import { applyEdits, parsePath, valueAt, type Edit } from "../../design/path";
import { parseOrThrow } from "../../design/problems";
import type { Cloud } from "../../engine/cloud";
import type { Importer, JsonObject, PlannedCluster, PlannedResource } from "../../engine/import/importer";
import { objectOf, objectsOf } from "../../engine/import/json-access";
import { hasUnknownMark } from "../../engine/import/unknown-mark";
import { entriesOf } from "../../terraform/provider-table";
import { shapeOf } from "../../terraform/shape";
import {
  hasUnfoundedDefault,
  hasUnknownSource,
  sourcesOf,
  withoutUnknowns,
  type FieldSource,
} from "./placeholders";
import { plannedArguments, UNKNOWN_REFERENCE } from "./planned-arguments";

export interface DesignSource {
  cloud: Cloud;
  importer: Importer;
  planned: PlannedCluster;
  /** The design's name if the cluster's own is unknown. */
  name: string;
  unseenNodes: string[];
  /** The cluster's block that holds a pool. */
  poolBlock?: string | undefined;
}

const UNKNOWN_NAME = "unknown";

/** The cluster's or one pool's part of a design, before it is validated. */
class Part {
  readonly placeholders = new Set<string>();
  private readonly given: JsonObject;

  constructor(
    public fields: JsonObject,
    private readonly sources: FieldSource[],
    private readonly values: JsonObject,
  ) {
    this.given = fields;
    const [hasMarks, hasUnknowns] = [hasUnknownMark(fields), hasUnknownMark(values)];
    const edits: Edit[] = [];
    for (const source of sources) {
      const { path, referable } = source.field;
      const isMarked = hasMarks && hasUnknownMark(valueAt(fields, path));
      if (isMarked) edits.push({ path, value: referable ? UNKNOWN_REFERENCE : undefined });
      if (isMarked || (hasUnknowns && hasUnknownSource(source, values))) this.placeholders.add(source.key);
    }
    this.fields = applyEdits(fields, edits);
  }

  /** A rejected value gives way to the field's default. A required field gets a word, or the example's value. */
  replaceRejected(example: unknown, name = UNKNOWN_NAME): void {
    const accepts = ({ schema }: Field, value: unknown) => schema.safeParse(value).success;
    for (const { field, key } of this.sources) {
      if (accepts(field, valueAt(this.fields, field.path))) continue;
      const candidates = [undefined, key === "name" ? name : UNKNOWN_NAME, UNKNOWN_NAME];
      const index = candidates.findIndex((own) => accepts(field, own));
      const value = index < 0 ? valueAt(example, field.path) : candidates[index];
      this.fields = applyEdits(this.fields, [{ path: field.path, value }]);
      this.placeholders.add(key);
    }
  }

  notes(design: Design, pool?: Pool): ImportNote[] {
    const scope = { design, pool } as Scope;
    const isPlaceholder = (source: FieldSource) =>
      this.placeholders.has(source.key) ||
      ((valueAt(this.given, source.field.path) ?? undefined) === undefined &&
        hasUnfoundedDefault(source, this.values, scope));
    return this.sources.filter(isPlaceholder).map(({ field, key }) => noteOn(design, key, field.label, pool));
  }
}

function noteOn(design: Design, field: string, subject: string, pool?: Pool): ImportNote {
  const owner = pool?.name ?? (field.startsWith("network") ? "Network" : "Cluster");
  const value = valueAt(pool ?? design, parsePath(field)) as ImportNote["value"];
  return {
    owner,
    subject,
    text: "The plan does not include this value.",
    field,
    ...(pool && { ofPool: true }),
    ...(value !== undefined && { value }),
  };
}

/** Runs the cloud's importer, and returns its fields with what only a plan tells. */
function importedFields({ cloud, importer, poolBlock, unseenNodes }: DesignSource, prepared: PlannedCluster) {
  const { table, types } = cloud.providerModel;
  const known = (resource: PlannedResource) => ({
    ...resource,
    values: withoutUnknowns(shapeOf(table, resource.type), resource.values),
  });
  const cluster = known(prepared.cluster);
  const separate = prepared.pools.filter(({ type }) => type !== types.cluster);
  const reading = importer.read(cluster, [...separate, ...prepared.others].map(known));

  const adopted = Object.values(reading.adopts);
  const clusterValues = adopted.find(({ type }) => type === types.cluster)?.values ?? {};
  const poolValues = new Map(
    adopted.flatMap(({ type, pool, values }) => (type === types.pool ? [[pool, values]] : [])),
  );
  const [inner = {}] = objectsOf(clusterValues[poolBlock ?? ""]);
  const { edits, natGateways } = importer.planReader.extras(prepared);
  const ofControllers = (importer.planLinks.controllers ?? []).flatMap((controller) =>
    unseenNodes.includes(controller.text) ? (controller.edits?.(cluster.values) ?? []) : [],
  );
  return {
    fields: applyEdits(reading.fields, [...edits, ...ofControllers, { path: ["cluster", "arguments"] }]),
    assumed: reading.assumed,
    natGateways,
    clusterArguments: plannedArguments(cloud, { part: "cluster" }, clusterValues),
    argumentsOf({ name }: Pool) {
      const values = poolValues.get(name);
      return plannedArguments(
        cloud,
        { part: "pool", block: values ? undefined : poolBlock },
        values ?? inner,
      );
    },
  };
}

/** It accepts any values. Each pool of `planned` must have a name that is valid in a design. */
export function plannedDesign(source: DesignSource): Design {
  const { cloud, importer, name, unseenNodes } = source;
  const { table, types } = cloud.providerModel;
  const { planReader } = importer;
  const prepared = planReader.prepare(source.planned);
  const { clusterElsewhere } = prepared;
  const { fields, assumed, natGateways, clusterArguments, argumentsOf } = importedFields(source, prepared);

  const clusterSources = sourcesOf(cloud.fields, entriesOf(table, types.cluster), planReader.clusterSources);
  const poolSources = sourcesOf(cloud.poolFields, entriesOf(table, types.pool), planReader.poolSources);
  const own = {
    name: fields.name ?? null,
    cluster: objectOf(fields.cluster),
    network: objectOf(fields.network),
  };
  const cluster = new Part(own, clusterSources, prepared.cluster.values);
  const read = new Map(objectsOf(fields.pools).map((pool) => [pool.name, pool]));
  const pools = new Map(
    prepared.pools.map(({ pool = "", values }) => [
      pool,
      new Part(read.get(pool) ?? { name: pool }, poolSources, values),
    ]),
  );
  for (const { field, ofPool, owner } of assumed)
    if (field) (ofPool ? pools.get(owner) : cluster)?.placeholders.add(field);
  // The reader has put the design's name in place of the pool's own.
  for (const { pool = "", values } of source.planned.pools)
    if (hasUnknownMark(values.name)) pools.get(pool)?.placeholders.add("name");
  if (clusterElsewhere)
    for (const { key } of clusterSources)
      if (!planReader.givenByPools.includes(key)) cluster.placeholders.add(key);

  const input = () => ({
    formatVersion: FORMAT_VERSION,
    cloud: cloud.id,
    ...cluster.fields,
    pools: [...pools.values()].map((part) => part.fields),
  });
  let design = cloud.schema.safeParse(input()).data;
  if (!design) {
    const example = cloud.templates[0]?.design;
    cluster.replaceRejected(example, name);
    for (const [poolName, part] of pools) part.replaceRejected(example?.pools[0], poolName);
    design = parseOrThrow(cloud.schema, input());
  }

  design = {
    ...design,
    cluster: { ...design.cluster, arguments: clusterArguments },
    pools: design.pools.map((pool) => ({ ...pool, arguments: argumentsOf(pool) })),
  };

  const notes = cluster.notes(design);
  if (clusterElsewhere) notes.push(noteOn(design, "cluster.arguments", "All arguments"));
  for (const pool of design.pools) notes.push(...(pools.get(pool.name)?.notes(design, pool) ?? []));
  const plan = { unseenNodes, natGateways, ...(clusterElsewhere && { clusterElsewhere }) };
  return { ...design, adopted: { by: "state", from: {}, outside: {}, assumed: notes, plan } };
}
