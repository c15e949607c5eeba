/** From the files that describe clusters to their designs, each with an account of what became of it. */
import { dequal as equal } from "dequal";
import { othersInState } from "../adoption/old-root";
import type { Cloud } from "../clouds/cloud";
import { CLOUD_IDS, CLOUDS } from "../clouds/registry";
import { describeValue } from "../design/describe";
import { FORMAT_VERSION, type Design } from "../design/envelope";
import type { Field } from "../design/fields";
import { applyEdits, parsePath, valueAt } from "../design/path";
import { InputError, parseOrThrow, validate } from "../design/problems";
import { plural } from "../design/words";
import type { Importer, JsonObject, Note, Reading, RealResource } from "./importer";
import { refuse } from "./kit";
import { reconcile } from "./reconcile";
import { resourcesInState } from "./state";
import { asText } from "./json";

export interface Imported {
  /** With no `adopted`, it is a draft of what is wanted. */
  design: Design;
  taken: Note[];
  assumed: Note[];
  leftOut: Note[];
}

const MOST_ROUNDS = 5;

/** A field that cannot hold the cloud's value falls back to its default. The value itself is kept later. */
function designOf(cloud: Cloud, { fields, assumed }: Reading): Design {
  let input: object = { formatVersion: FORMAT_VERSION, cloud: cloud.id, ...fields };
  for (let round = 0; ; round++) {
    const result = validate(cloud.schema, input, false);
    if (result.ok) return result.value;
    const paths = result.problems.map(({ path }) => parsePath(path));
    const stuck = paths.some((path) => path.length < 2) || round === MOST_ROUNDS;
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
          text: `The form cannot hold its value, and shows the default. ${result.problems[i]?.message}`,
        });
    // From the last, so that taking an item out of a list does not move the next.
    const removable = paths.map((path) =>
      valueAt(input, path) === undefined && typeof path.at(-2) === "number" && path.length > 3
        ? path.slice(0, -1)
        : path,
    );
    input = applyEdits(
      input,
      removable
        .toReversed()
        .filter((path) => valueAt(input, path) !== undefined)
        .map((path) => ({ path })),
    );
  }
}

function takenInto(cloud: Cloud, design: Design, { fields }: Reading): Note[] {
  const from = (own: Field[], given: unknown, held: object, owner: (field: Field) => string): Note[] =>
    own
      .filter(
        ({ path }) =>
          valueAt(given, path) !== undefined &&
          !equal(valueAt(held, path), []) &&
          !equal(valueAt(held, path), {}) &&
          valueAt(held, path) !== undefined,
      )
      .map((field) => ({
        owner: owner(field),
        subject: field.label,
        text: describeValue(field, valueAt(held, field.path)),
      }));
  const given = (owner: string, all: object): Note[] =>
    Object.entries(all).map(([subject, value]) => ({
      owner,
      subject,
      text: describeValue(undefined, value),
    }));
  return [
    ...from(cloud.fields, fields, design, ({ path }) => (path[0] === "network" ? "Network" : "Cluster")),
    ...given("Cluster", design.cluster.arguments),
    ...design.pools.flatMap((pool, i) => [
      ...from(cloud.poolFields, valueAt(fields, ["pools", i]), pool, () => pool.name),
      ...given(pool.name, pool.arguments),
    ]),
    ...Object.entries(design.kept ?? {}).flatMap(([address, all]) =>
      Object.entries(all).flatMap(([subject, { real, designed }]) =>
        real === undefined || equal(real, designed)
          ? []
          : {
              owner: address.endsWith(".this") ? "Cluster" : (address.split(".")[1] ?? ""),
              subject,
              text: `Kept as it is: ${describeValue(undefined, real)}`,
            },
      ),
    ),
  ];
}

function othersIn(resources: RealResource[], adopted: Set<string | undefined>): Note[] {
  const counts = new Map<string, number>();
  for (const { type, address } of resources)
    if (address && !adopted.has(address)) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts].map(([subject, count]) => ({
    owner: "State",
    subject,
    text: `${plural(count, "resource")}, left with the root that holds ${count === 1 ? "it" : "them"} now.`,
  }));
}

function adopt(
  cloud: Cloud,
  importer: Importer,
  cluster: RealResource,
  all: RealResource[],
  unread: Note[],
): Imported {
  const reading = importer.read(cluster, all);
  const from = Object.entries(reading.adopts).flatMap(([to, { address }]) =>
    address ? [[to, address] as const] : [],
  );
  const adopted = {
    by: cluster.address ? "state" : "import",
    from: Object.fromEntries(from),
    ...(cluster.address && {
      others: othersInState(
        all,
        from.map(([, address]) => address),
      ),
    }),
    outside: {},
  } as const;
  const { design, leftOut } = reconcile(cloud, importer, { ...designOf(cloud, reading), adopted }, reading);
  return {
    design: parseOrThrow(cloud.schema, design),
    taken: takenInto(cloud, design, reading),
    assumed: reading.assumed,
    leftOut: [
      ...reading.leftOut,
      ...unread,
      ...leftOut,
      ...othersIn(all, new Set(from.map(([, address]) => address))),
    ],
  };
}

export const loadImporters = () =>
  Promise.all(
    CLOUD_IDS.map(async (id) => ({ cloud: await CLOUDS[id].load(), importer: await CLOUDS[id].importer() })),
  );

export interface Candidate {
  name: string;
  cloud: string;
  /** Its address in a state, which tells two of one name apart. */
  address?: string;
  /** Throws InputError. */
  read(): Imported;
}

/** A design file could not hold them. Elsewhere in a state, they do no harm. */
function legible(imported: Imported): Imported {
  const [text] = /"[^"]*\uFFFD[^"]*"/.exec(JSON.stringify(imported.design)) ?? [];
  if (text) refuse(`${text} holds bytes that are not UTF-8. Save the file as UTF-8.`);
  return imported;
}

/** The clusters in some documents, recognised by their content. Throws InputError when there is none. */
export async function clustersIn(documents: JsonObject[]): Promise<Candidate[]> {
  const states = documents.map(resourcesInState);
  const inStates = states.flatMap((resources) => resources ?? []);
  const others = documents.filter((_, i) => !states[i]);
  const candidates = (await loadImporters()).flatMap(({ cloud, importer }): Candidate[] => {
    const own = others.filter((document) => importer.recognises(document));
    const drafts = own.map((document) => importer.draft?.(document));
    const described = importer.describe(own.filter((_, i) => !drafts[i]));
    const existing = [inStates, described.resources].flatMap((all) =>
      all
        .filter(({ type }) => type === cloud.behaviour.types.cluster)
        .map((cluster): Candidate => {
          const name = asText(cluster.values.name);
          const unread = described.leftOut.flatMap(({ cluster: of, ...note }) =>
            of === name && !cluster.address ? note : [],
          );
          return {
            name,
            cloud: cloud.id,
            address: cluster.address,
            read: () => adopt(cloud, importer, cluster, all, unread),
          };
        }),
    );
    const wanted = drafts.flatMap((reading): Candidate[] => {
      if (!reading) return [];
      const read = () => {
        const design = designOf(cloud, reading);
        return {
          design,
          taken: takenInto(cloud, design, reading),
          assumed: reading.assumed,
          leftOut: reading.leftOut,
        };
      };
      return [{ name: asText(reading.fields.name), cloud: cloud.id, read }];
    });
    return [...existing, ...wanted];
  });
  if (candidates.length > 0) return candidates.map((own) => ({ ...own, read: () => legible(own.read()) }));
  const message = states.some(Boolean)
    ? `This state has ${plural(inStates.length, "resource")}, and no GKE, AKS or EKS cluster. In the root and workspace that hold the cluster, run: terraform show -json > state.json`
    : documents.some((document) => "formatVersion" in document)
      ? "This is a Slipway design already. Upload it under New cluster, or give it to slipway plan."
      : "No cluster is described here. Give the output of terraform show -json, gcloud container clusters describe, az aks show or aws eks describe-cluster, or an eksctl ClusterConfig.";
  refuse(message);
}
