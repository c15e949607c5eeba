import { writeJson } from "../design/json-value";
import { LIMITS } from "../design/limits";
import { listOf, plural } from "../design/words";
import { readDocuments } from "../engine/import/documents";
import type { Note } from "../engine/import/importer";
import { findClusters, ignoredFileWarnings } from "../workflows/import/find-clusters";
import type { Withheld } from "../workflows/import/variables";
import { inFile, readUpTo, UsageError } from "./inputs";
import { printableLines, type Terminal } from "./terminal";

function refuseChoices(place: string, withheld: Withheld[], keep: string[]): void {
  const names = withheld.map(({ name }) => name);
  const unknown = keep.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(
      `--keep ${unknown}: There is no variable with this name. ${names.length > 0 ? `Choose from ${names.join(", ")}.` : "These files have no value that Slipway replaces with a Terraform variable, so there is nothing to keep."}`,
    );
  const required = withheld.filter(({ required, kept }) => required && !kept).map(({ name }) => name);
  if (required.length > 0)
    throw new UsageError(
      `${place}: The state marks ${listOf(required)} as sensitive, and Slipway needs the value to identify and check the cluster. To store it in the design, add ${required.map((name) => `--keep ${name}`).join(" ")}.`,
    );
}

function choiceText({ name, content, unused, otherwise }: Withheld, preview = false): string {
  const variable = otherwise
    ? `${otherwise} To import it, add --keep ${name}.`
    : unused
      ? `If you give the node group a new launch template, Terraform needs the value as the variable ${name}. To store it in the design instead, add --keep ${name}.`
      : `Pass the value to Terraform as the variable ${name}, or store it in the design with --keep ${name}.`;
  return content === undefined || preview ? variable : `${variable} To read it first, add --preview.`;
}

/** Printed only on request, because a pipeline's log must not get the secrets in it. */
function previewText(withheld: Withheld[]): string {
  const shown = withheld.flatMap(({ name, owner, kept, content, otherwise }) =>
    content === undefined
      ? []
      : [
          `User data of ${owner} (${kept ? "kept" : otherwise ? "not stored" : `variable ${name}`}):`,
          ...content.split("\n").map((line) => `  | ${line.replaceAll("\t", "    ")}`.trimEnd()),
        ],
  );
  return printableLines(shown.length > 0 ? shown : ["These files have no user data."]);
}

export async function importFiles(
  terminal: Terminal,
  files: string[],
  { cluster, keep = [], preview }: { cluster?: string; keep?: string[]; preview?: boolean },
): Promise<number> {
  const documents = await Promise.all(
    files.map((file) => inFile(file, async () => readDocuments(await readUpTo(file, LIMITS.fileBytes)))),
  );
  const place = listOf(files);
  const all = await inFile(place, () => findClusters(documents.flat()));
  const chosen = all.filter(
    ({ name, address }) => cluster === undefined || [name, address].includes(cluster),
  );
  const [one] = chosen;
  if (!one || chosen.length > 1) {
    const names = all.map(({ name, address }) =>
      all.filter((other) => other.name === name).length > 1 ? (address ?? name) : name,
    );
    const what = one ? `Found ${plural(chosen.length, "cluster")}` : `Found no cluster named ${cluster}`;
    throw new UsageError(`${place}: ${what}. Choose one with --cluster: ${names.join(", ")}.`);
  }
  const { design, taken, assumed, leftOut, withheld } = await inFile(place, () => one.read({ keep }));
  refuseChoices(place, withheld, keep);
  const ignored = ignoredFileWarnings(
    files.map((name, i) => ({ name, documents: documents[i] ?? [] })),
    all,
  );
  const variables = withheld
    .filter(({ kept }) => !kept)
    .map((value) => ({ ...value, text: `${value.text} ${choiceText(value, preview)}` }));
  const lines = (kind: string, notes: Note[]) =>
    notes.map(({ owner, subject, text }) => `${kind}: ${owner}: ${subject}: ${text.replaceAll("\n", " ")}`);
  const what = one.isDesign
    ? `the YAML into the design of ${design.name}`
    : `${design.name} as ${design.adopted ? "an existing cluster" : "the draft of a new cluster"}`;
  const summary = `${preview ? "Would import" : "Imported"} ${what}: ${plural(taken.length, "setting")} imported, ${assumed.length} assumed, ${leftOut.length} not imported.`;
  terminal.error(
    printableLines([
      ...lines("assumed", assumed),
      ...lines("not imported", leftOut),
      ...variables.flatMap((value) => lines(value.otherwise ? "not imported" : "variable", [value])),
      ...ignored.map((text) => `warning: ${text}`),
      summary,
    ]),
  );
  terminal.out(preview ? previewText(withheld) : writeJson(design));
  return 0;
}
