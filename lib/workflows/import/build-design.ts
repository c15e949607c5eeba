/** Builds a design from an importer's result. The design contains no withheld value. */
import { countsOf, mapValues, pickBy } from "../../design/collections";
import { FORMAT_VERSION, type Design } from "../../design/design";
import type { Json } from "../../design/json-value";
import { applyEdits, formatPath, parsePath, valueAt } from "../../design/path";
import { InputError, parseOrThrow, validate } from "../../design/problems";
import { plural } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import type {
  ImportedCluster,
  ImportedFields,
  ImportedPools,
  ImportedResource,
  Importer,
  JsonObject,
  Note,
} from "../../engine/import/importer";
import { asText } from "../../engine/import/json-access";
import { MARKED, PLACEHOLDER, UNMARKED } from "../../engine/import/placeholder";
import { importHashes, unconfirmedHashes } from "../adoption/import-hashes";
import { othersInState } from "../adoption/old-root";
import { controllersInState } from "./controllers";
import { withKarpenterObjects } from "./karpenter-yaml";
import { importedSummary, storedNotes } from "./notes";
import { readWithholding, type ImportOptions } from "./read-withholding";
import { reconcile } from "./reconcile";
import type { Withheld } from "./variables";
import { Secrets } from "./withhold";

export interface Imported {
  /** Without `adopted`, this is the draft of a new cluster. */
  design: Design;
  taken: Note[];
  assumed: Note[];
  leftOut: Note[];
  withheld: Withheld[];
}

const MAX_ROUNDS = 5;

/** A field that rejects the cloud's value takes its default. `reconcile` then keeps the real value. */
function designOf(cloud: Cloud, { fields, assumed }: ImportedFields): Design {
  let input: object = {
    formatVersion: FORMAT_VERSION,
    cloud: cloud.id,
    backend: { scoped: true },
    ...fields,
  };
  for (let round = 0; ; round++) {
    const result = validate(cloud.schema, input, false);
    if (result.ok) return result.value;
    const paths = result.problems.map(({ path }) => parsePath(path));
    const stuck = paths.some((path) => path.length < 2) || round === MAX_ROUNDS;
    if (stuck)
      throw new InputError(
        result.problems.map(({ path, message }) => ({
          path: "",
          message: `${asText(fields.name)} cannot be imported: ${path}: ${message}`,
        })),
      );
    for (const [i, path] of paths.entries())
      if (valueAt(input, path) !== undefined)
        assumed.push({
          owner: path[0] === "pools" ? asText(valueAt(input, ["pools", path[1] ?? 0, "name"])) : "Cluster",
          subject: path.slice(path[0] === "pools" ? 2 : 1).join("."),
          text: `The imported value is not valid for this field, so the designer shows the default. ${result.problems[i]?.message}`,
          field: formatPath(path[0] === "pools" ? path.slice(2) : path),
          ...(path[0] === "pools" && { ofPool: true }),
        });
    // Paths are removed in reverse order, so that removing a list item does not shift the others.
    const removable = paths.map((path) =>
      valueAt(input, path) === undefined && typeof path.at(-2) === "number" && path.length > 3
        ? path.slice(0, -1)
        : path,
    );
    const present = removable.toReversed().filter((path) => valueAt(input, path) !== undefined);
    input = applyEdits(
      input,
      present.map((path) => ({ path })),
    );
  }
}

function othersIn(resources: ImportedResource[], adopted: string[]): Note[] {
  const others = resources.filter(({ address }) => address && !adopted.includes(address));
  return [...countsOf(others.map(({ type }) => type))].map(([subject, count]) => ({
    owner: "State",
    subject,
    text: `${plural(count, "resource")}, still managed by the original Terraform root module.`,
  }));
}

interface Source {
  all: ImportedResource[];
  /** The index in `all` of the cluster to import. */
  cluster: number;
  /** Fields of the cluster's description that the provider has no argument for. */
  unread: Note[];
  taintedOrDeposed: string[];
  /** The documents with NodePools and node classes. */
  objects: JsonObject[];
}

/** Adds the Karpenter pools to a design, and their notes to `reading`. */
function withPools(
  cloud: Cloud,
  importer: Importer,
  reading: ImportedFields,
  objects: JsonObject[],
  { keep = [] }: ImportOptions,
) {
  const pools = withKarpenterObjects(cloud, importer, designOf(cloud, reading), objects, (name) =>
    keep.includes(name),
  );
  reading.assumed.push(...pools.assumed);
  reading.leftOut.push(...pools.leftOut);
  return pools;
}

const including = ({ taken, withheld }: ImportedPools, imported: Imported): Imported => ({
  ...imported,
  taken: [...imported.taken, ...taken],
  withheld: [...imported.withheld, ...withheld],
});

export function importCluster(
  cloud: Cloud,
  importer: Importer,
  { all, cluster, unread, taintedOrDeposed, objects }: Source,
  options: ImportOptions,
): Imported {
  const knownPools = options.baseline?.design.pools.map(({ name }) => name);
  const read = (resources: ImportedResource[]) =>
    importer.read(resources[cluster] as ImportedResource, resources, knownPools);
  const secrets = new Secrets(cloud, all, options.forSnapshot);
  const { reading, declared, finish } = readWithholding(cloud, secrets, read, options);
  const addresses = mapValues(reading.adopts, ({ address }) => address ?? "");
  const from = pickBy(addresses, Boolean);
  const pools = withPools(cloud, importer, reading, objects, options);
  const start = pools.design;
  const names = new Set(start.pools.map(({ name }) => name));
  // Nothing in a state says which of several clusters a Helm release is on.
  const isOnlyCluster = all.filter(({ type }) => type === all[cluster]?.type).length === 1;
  const controllers = isOnlyCluster ? controllersInState(all) : undefined;
  const adopted = {
    by: all[cluster]?.address ? "state" : "import",
    from,
    ...(reading.templates && { templates: reading.templates }),
    ...(reading.copiedTemplates?.length && { copiedTemplates: reading.copiedTemplates }),
    ...(all[cluster]?.address && {
      others: othersInState(all, Object.values(from)),
      ...(taintedOrDeposed.length > 0 && { taintedOrDeposed }),
    }),
    ...(controllers && { controllers }),
    ...(reading.unseenNodes?.length && { unseenNodes: reading.unseenNodes }),
    outside: {},
    ...(options.baseline && { comparedWithBaseline: true }),
    otherPools: (all[cluster]?.allPools ?? reading.allPools)?.filter((name) => !names.has(name)),
    undescribed: { ...all[cluster]?.undescribed, ...reading.undescribed },
  } as const;
  const unreconciled = { ...start, adopted, variables: declared };
  const { design, ...reconciled } = reconcile(cloud, importer, unreconciled, reading);
  const { assumed } = reading;
  const leftOut = [
    ...reading.leftOut,
    ...unread,
    ...reconciled.leftOut,
    ...othersIn(all, Object.values(from)),
  ];
  const notes = { assumed: storedNotes(design, assumed), leftOut: storedNotes(design, leftOut) };
  const result = finish({ ...design, adopted: design.adopted && { ...design.adopted, ...notes } });
  const made = result.design;
  const hashes = {
    hashes: importHashes(cloud, made),
    ...unconfirmedHashes(cloud, made, reading.unconfirmed),
  };
  const hashed = { ...made, adopted: made.adopted && { ...made.adopted, ...hashes } };
  const taken = importedSummary(cloud, made, reading);
  return including(pools, { ...result, design: parseOrThrow(cloud.schema, hashed), taken, assumed, leftOut });
}

export function importDraft(
  cloud: Cloud,
  importer: Importer,
  wanted: ImportedFields,
  objects: JsonObject[],
  options: ImportOptions,
): Imported {
  const places = wanted.freeForm ?? [];
  const resources = places.map(({ address, key, path }) => ({
    type: address.split(".")[0] ?? "",
    values: { [key]: valueAt(wanted.fields, path) as Json },
  }));
  function read(withheld: ImportedResource[]): ImportedCluster {
    const edits = places.flatMap(({ address, key, path }, i) => {
      const text = asText(withheld[i]?.values[key]);
      // No state exists yet whose marks the bundle would have to match.
      const real = text.replace(UNMARKED, MARKED);
      return PLACEHOLDER.test(text) ? [{ path }, { path: ["kept", address, key], value: { real } }] : [];
    });
    const adopts = Object.fromEntries(
      places.map(({ address }, i) => [address, withheld[i] as ImportedResource]),
    );
    return { ...wanted, fields: applyEdits(wanted.fields, edits), adopts };
  }
  const { reading, finish } = readWithholding(cloud, new Secrets(cloud, resources), read, options);
  const pools = withPools(cloud, importer, reading, objects, options);
  const { design } = pools;
  const { assumed, leftOut } = reading;
  const drafted = { assumed: storedNotes(design, assumed), leftOut: storedNotes(design, leftOut) };
  const result = finish({ ...design, drafted });
  return including(pools, {
    ...result,
    taken: importedSummary(cloud, result.design, reading),
    assumed,
    leftOut,
  });
}
