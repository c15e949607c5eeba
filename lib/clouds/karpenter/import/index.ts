/** Adds the NodePools and node classes of some files to a design. */
import { groupBy } from "../../../design/collections";
import { describeValue } from "../../../design/describe-value";
import type { Design } from "../../../design/design";
import { defaultOf, fieldsOf } from "../../../design/fields";
import { nodeClassName, nodePoolAddress } from "../../../design/karpenter-pool";
import { LIMITS, tooMany } from "../../../design/limits";
import { valueAt } from "../../../design/path";
import { rejectInput } from "../../../design/problems";
import type { ImportedPools, KarpenterImporter, Note } from "../../../engine/import/importer";
import { asText, at, textAt } from "../../../engine/import/json-access";
import { createNotes, type Notes } from "../../../engine/import/notes";
import { nodeClassAddress, poolsOf } from "../documents";
import type { PoolOf } from "../provider";
import { readObjects, type KarpenterObject } from "./objects";
import { readPool, withClass, type PoolReader } from "./pool";

interface CloudReader<D extends Design> extends PoolReader<D> {
  /** The addresses of the objects that the cloud itself creates in this cluster. */
  builtIn(design: D): string[];
  /** Turns on whatever runs the design's pools, if the design can do that without creating anything. */
  enable(design: D, notes: Notes): D;
}

function classOf<D extends Design>(reader: PoolReader<D>, { address, spec }: KarpenterObject) {
  const [kind, name] = ["kind", "name"].map((key) => at(spec, `template.spec.nodeClassRef.${key}`));
  if (!kind || !name)
    rejectInput(
      `${address}: spec.template.spec.nodeClassRef must give the group, kind and name of a node class.`,
    );
  if (!Object.hasOwn(reader.classFields, asText(kind)))
    rejectInput(
      `${address} uses a node class of kind ${asText(kind)}, but this cluster can have only ${Object.keys(reader.classFields).join(" or ")}. Check that the files are for this cluster.`,
    );
  return { kind: asText(kind), name: asText(name) };
}

/** The name by which the user chooses to store a class's user data. */
const choiceFor = ({ address }: KarpenterObject) => `${address}_user_data`.toLowerCase().replace(/\W+/g, "_");

function summaryOf<D extends Design>({ schema }: PoolReader<D>, pools: PoolOf<D>[]): Note[] {
  const fields = fieldsOf(schema);
  return pools.flatMap((pool) =>
    fields.flatMap((field) => {
      const value = valueAt(pool, field.path);
      if (value === undefined || JSON.stringify(value) === JSON.stringify(defaultOf(field))) return [];
      return { owner: nodePoolAddress(pool), subject: field.label, text: describeValue(field, value) };
    }),
  );
}

export const karpenterImporter =
  <D extends Design>(reader: CloudReader<D>): KarpenterImporter =>
  (start, documents, keeps) => {
    const design = start as D;
    const notes = createNotes();
    const builtIn = reader.builtIn(design);
    const objects = readObjects(documents, design.name, notes);
    for (const { address, kind, isBuiltIn } of objects.values())
      if (isBuiltIn || builtIn.includes(address)) {
        notes.about(address).leave(kind, "The cloud creates and manages this object, so it is not imported.");
        objects.delete(address);
      }
    const found = [...objects.values()].filter(({ kind }) => kind === "NodePool");
    if (found.length > LIMITS.pools) rejectInput(tooMany(LIMITS.pools, "NodePools"));
    const pools = new Map(poolsOf(design).map((pool) => [pool.name, pool]));
    const earlier = groupBy(poolsOf(design), (pool) => nodeClassAddress(reader.cloud, pool));
    for (const object of found) {
      const { kind, name } = classOf(reader, object);
      const template = pools.get(object.name)?.template;
      pools.set(object.name, {
        ...readPool(reader, design, object, kind, name),
        ...(template && { template }),
      });
    }

    const byClass = groupBy([...pools.values()], (pool) => nodeClassAddress(reader.cloud, pool));
    const withheld: ImportedPools["withheld"] = [];
    for (const [address, users] of byClass) {
      const [object, [first]] = [objects.get(address), users];
      const userData = object?.isLive ? textAt(object.spec, "userData") : undefined;
      const kept = !object || !userData || keeps(choiceFor(object));
      if (object && userData)
        withheld.push({
          name: choiceFor(object),
          owner: address,
          subject: "User data",
          text: "User data from a cluster can contain a secret.",
          otherwise:
            "YAML has no variables, so the node class is not imported, and its pools only refer to it.",
          content: userData,
          kept,
        });
      const source =
        object && kept && first ? withClass(reader, design, first, object) : earlier.get(address)?.[0];
      if (source)
        for (const pool of users)
          pools.set(pool.name, { ...pool, nodeClass: { ...source.nodeClass, name: pool.nodeClass.name } });
      else if (!object && first)
        notes
          .about(address)
          .assume(
            "Node class",
            `The node class ${nodeClassName(first)} is not imported, so Slipway takes it to exist in the cluster, and the bundle only refers to it.`,
          );
    }
    for (const { address, kind } of objects.values())
      if (kind !== "NodePool" && !byClass.has(address))
        notes
          .about(address)
          .leave(kind, "No NodePool in the files or the design uses this node class, so it is not imported.");

    const changed = [...pools.values()].filter(
      (pool) => objects.has(nodePoolAddress(pool)) || objects.has(nodeClassAddress(reader.cloud, pool)),
    );
    return {
      design:
        pools.size > 0 ? reader.enable({ ...design, karpenterPools: [...pools.values()] }, notes) : design,
      pools: changed.map(({ name }) => name),
      taken: summaryOf(reader, changed),
      assumed: notes.assumed,
      leftOut: notes.leftOut,
      withheld,
    };
  };
