/** Writes documents as YAML, and their changes as diffs. Its libraries are large, so a page loads it on demand. */
import { diffLines } from "diff";
import { Document, Scalar, visit } from "yaml";
import { sortedKeys } from "../../design/json-value";
import { changedDocuments, DOCUMENT_FILES, type DocumentChange, type YamlDocument } from "../documents";
import type { Plan } from "../plan/plan";
import type { ProviderModel } from "../provider-model";
import { documentCountsText } from "./summary";
import { planLines } from "./text";

/** The YAML 1.1 parser of kubectl and Helm takes these for line breaks, or refuses them. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** It also reads more text as a number or a merge key than the specification does, such as 0X1F. */
const AMBIGUOUS = /^([-+.\d][-+.:\w]*(?<![g-wyz])|<<|=)$/i;
/** It refuses a block whose first line starts with a tab, and may take other leading blanks for indentation. */
const INDENTED = /^\s/;

const needsQuotes = (text: string) => [UNSAFE, AMBIGUOUS, INDENTED].some((pattern) => text.match(pattern));

function valueYaml(value: YamlDocument["value"]): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string" && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: "literal", singleQuote: false })
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const commentYaml = (text = "") => text.replace(/^.+$\n?/gm, (line) => `# ${line.trimEnd()}\n`);

function documentYaml({ chart, value }: YamlDocument): string {
  const about = chart && `Chart ${chart.url}, version ${chart.version}, in namespace ${chart.namespace}`;
  return commentYaml(about) + valueYaml(value);
}

/** A file that has lost its last document is still written, so that unpacking a bundle leaves nothing stale. */
export function documentFiles({ documents = [] }: Pick<Plan, "documents">): Record<string, string> {
  const files: Record<string, string> = {};
  for (const name of DOCUMENT_FILES) {
    const own = documents.filter(({ file }) => file === name);
    const texts = own.flatMap(({ after }) => (after ? documentYaml(after) : []));
    if (own.length > 0) files[name] = texts.join("---\n") || commentYaml("This file is intentionally empty.");
  }
  return files;
}

export interface DiffLine {
  /** A line of YAML with its indentation, or a comment that counts the hidden lines. */
  text: string;
  sign?: "+" | "-";
}

const CONTEXT = 2;

const indentOf = ({ text }: DiffLine) => text.search(/\S|$/);

/** Hides the lines that are far from a change, except for the keys that lead to it. */
function withContext(lines: DiffLine[]): DiffLine[] {
  const shown = lines.map((_, i) =>
    lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(({ sign }) => sign),
  );
  let depth = 0;
  for (const [i, line] of [...lines.entries()].reverse()) {
    if (!line.text || !(shown[i] || indentOf(line) < depth)) continue;
    [shown[i], depth] = [true, indentOf(line)];
  }
  return lines.flatMap((line, i) => {
    if (shown[i]) return line;
    if (i > 0 && !shown[i - 1]) return [];
    const next = shown.indexOf(true, i);
    const count = (next < 0 ? lines.length : next) - i;
    return count > 1 ? { text: `${" ".repeat(indentOf(line))}# (${count} unchanged lines hidden)` } : line;
  });
}

/** A new or deleted document is shown whole. An edited one has sorted keys, since a stored one keeps no order. */
export function documentDiff({ before, after }: DocumentChange): DiffLine[] {
  const [was = "", now = ""] = [before, after].map(
    (side) => side && documentYaml(before ? sortedKeys(side) : side),
  );
  const lines = diffLines(was, now).flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, "")
      .split("\n")
      .map((text): DiffLine => (added || removed ? { text, sign: added ? "+" : "-" } : { text })),
  );
  return withContext(lines);
}

const HEADINGS = {
  "no-op": "is unchanged",
  create: "will be created",
  update: "will be updated in-place",
  replace: "must be deleted and created again",
  delete: "will be deleted",
};

type Lines = ReturnType<typeof planLines>;

/** One document's change, laid out like a resource's. It ends with an empty line. */
export function documentLines(change: DocumentChange): Lines {
  const { address, action, file, forgotten } = change;
  const heading = forgotten ? "will be removed from the bundle, and stays in the cluster" : HEADINGS[action];
  return [
    { text: `  # ${address} ${heading} (${file})`, address },
    ...documentDiff(change).map(({ text, sign }) => ({
      text: `  ${sign ?? " "} ${text}`.trimEnd(),
      sign,
      address,
    })),
    { text: "" },
  ];
}

/** Terraform's plan, and then the changes that Helm and kubectl make. */
export function wholePlanLines(cloud: { providerModel: ProviderModel }, plan: Plan): Lines {
  const lines = changedDocuments(plan).flatMap(documentLines);
  if (lines.length === 0) return planLines(cloud, plan);
  const heading = ["", "Helm and kubectl will make the following changes:", ""].map((text) => ({ text }));
  return [...planLines(cloud, plan), ...heading, ...lines, { text: documentCountsText(plan).trim() }];
}

export const wholePlanText = (cloud: { providerModel: ProviderModel }, plan: Plan) =>
  wholePlanLines(cloud, plan)
    .map(({ text }) => `${text}\n`)
    .join("");
