/** Summarizes an import, and prepares the notes that the design stores for its reviewers. */
import { dequal as equal } from "dequal";
import { MAX_NOTES, NOTE_LENGTH, type ImportNote } from "../../design/adoption";
import { fieldValue } from "../../design/assumed";
import { describeValue } from "../../design/describe-value";
import type { Design, Pool } from "../../design/design";
import { labelOf, type Field } from "../../design/fields";
import type { Json } from "../../design/json-value";
import { formatPath, valueAt } from "../../design/path";
import { plural } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import type { ImportedFields, Note } from "../../engine/import/importer";
import { ownerAt } from "./variables";

export function importedSummary(cloud: Cloud, design: Design, { fields, assumed }: ImportedFields): Note[] {
  const placeholders = new Set(assumed.map(({ owner, ofPool, field }) => `${ofPool ? owner : ""} ${field}`));
  const from = (own: Field[], given: unknown, held: object, pool?: string): Note[] =>
    own
      .filter(
        ({ path }) =>
          valueAt(given, path) !== undefined &&
          ![undefined, [], {}].some((empty) => equal(valueAt(held, path), empty)) &&
          !placeholders.has(`${pool ?? ""} ${formatPath(path)}`),
      )
      .map((field) => ({
        owner: pool ?? (field.path[0] === "network" ? "Network" : "Cluster"),
        subject: labelOf(field, { design, pool: held as Pool }),
        text: describeValue(field, valueAt(held, field.path)),
      }));
  const given = (owner: string, all: object, prefix = ""): Note[] =>
    Object.entries(all).map(([key, value]) => ({
      owner,
      subject: prefix + key,
      text: describeValue(undefined, value),
    }));
  return [
    ...from(cloud.fields, fields, design),
    ...given("Cluster", design.cluster.arguments),
    ...design.pools.flatMap((pool, i) => [
      ...from(cloud.poolFields, valueAt(fields, ["pools", i]), pool, pool.name),
      ...given(pool.name, pool.arguments),
      ...given(pool.name, pool.launchTemplate?.arguments ?? {}, "Launch template: "),
    ]),
    ...Object.entries(design.kept ?? {}).flatMap(([address, all]) =>
      Object.entries(all).flatMap(([key, { real, designed }]) =>
        real === undefined || equal(real, designed)
          ? []
          : {
              owner: ownerAt(address),
              subject: address.startsWith(`${cloud.providerModel.templateType}.`)
                ? `Launch template: ${key}`
                : key,
              text: `Keeps its current value: ${describeValue(undefined, real)}`,
            },
      ),
    ),
  ];
}

/** Notes quote names from the files, which can be of any length and hold any character. */
const storable = (text: string) =>
  text
    .slice(0, NOTE_LENGTH)
    .toWellFormed()
    .replace(/[\0\uFFFD]/g, "?");

/** Past this many, notes that are not about a field are only counted, so that the design stays within its size. */
const LISTED = 200;

/** Prepares notes for storing. A note on a field includes the placeholder, so that editing the field clears the note. */
export function storedNotes(design: Design, notes: Note[]): ImportNote[] {
  const listed = notes.filter(({ field }, i) => field !== undefined || i < LISTED).slice(0, MAX_NOTES - 1);
  const stored = listed.map((note): ImportNote => {
    const value = note.field === undefined ? undefined : (fieldValue(design, note) as Json | undefined);
    const [owner, subject, text] = [storable(note.owner), storable(note.subject), storable(note.text)];
    return { ...note, owner, subject, text, ...(value !== undefined && { value }) };
  });
  const rest = notes.length - listed.length;
  const text = "To see all the notes, import the same files again.";
  return rest > 0 ? [...stored, { owner: "Cluster", subject: plural(rest, "more note"), text }] : stored;
}
