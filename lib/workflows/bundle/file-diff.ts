import { structuredPatch } from "diff";
import { isDocumentFile } from "../../terraform/documents";
import type { Files } from "./manifest";

export interface FileDiff {
  name: string;
  /** As in a unified diff, each begins with `+`, `-` or a space. `@@` begins a hunk, and names its block. */
  lines: string[];
}

/** A file's top-level blocks by their first line, or by all their text where they have no name. */
function blocksIn(text = ""): Map<string, string> {
  const blocks = text.split(/\n\n(?=\S)/).filter(Boolean);
  return new Map(
    blocks.map((block) => [
      /^\w+ ".*/m.exec(block)?.[0] ?? /^terraform \{/m.exec(block)?.[0] ?? block.trimEnd(),
      `${block.trimEnd()}\n`,
    ]),
  );
}

/** A YAML file's documents, by their kind and name. Helm values have neither. */
function documentsIn(text = ""): Map<string, string> {
  return new Map(
    text
      .split(/^---\n/m)
      .filter(Boolean)
      .map((document) => {
        const [kind, name] = [/^kind: (.*)/m, /^ {2}name: (.*)/m].map((line) => line.exec(document)?.[1]);
        return [kind ? `${kind}/${name}` : "values", document];
      }),
  );
}

/** Compares block by block, which takes linear time for large designs and ignores reordering. */
function diffOf(name: string, before: string | undefined, after: string | undefined): string[] {
  if (before === after) return [];
  const [old, next] = isDocumentFile(name)
    ? [documentsIn(before), documentsIn(after)]
    : [blocksIn(before), blocksIn(after)];
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((key) => {
    const [was = "", now = ""] = [old.get(key), next.get(key)];
    if (was === now) return [];
    const header = `@@ ${key.split("\n", 1).join().replace(/ \{$/, "")}`;
    const { hunks } = structuredPatch("", "", was, now, "", "", { context: 2 });
    return hunks.flatMap(({ lines }) => [header, ...lines]);
  });
}

/** The lines of Terraform and YAML that differ between two bundles. */
export function terraformDiff(before: Files, after: Files): FileDiff[] {
  return Object.keys({ ...after, ...before })
    .filter((name) => name.includes(".tf") || isDocumentFile(name))
    .map((name) => ({ name, lines: diffOf(name, before[name], after[name]) }))
    .filter(({ lines }) => lines.length > 0);
}
