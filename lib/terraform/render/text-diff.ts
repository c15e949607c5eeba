/** The change of text that a provider takes as base64, line by line. */
import { diffArrays } from "diff";
import type { Json } from "../../design/json-value";
import { listOf, plural } from "../../design/words";
import { holdsEncodedText, joinParts, lineMatcher } from "../base64";
import { textParts } from "../leaves";
import { escapeHidden } from "../quote";

export interface TextLine {
  changeKind: "add" | "remove" | "same";
  text: string;
  /** It is no line of the text, but a note such as the count of the lines that are left out. */
  hidden?: true;
}

const CONTEXT = 3;
/** Past this many edits, a diff is slow to find and no easier to read than the two texts. */
const MAX_EDITS = 1000;
const NO_LAST_BREAK = "\n";

type SameLine = (before: string, after: string) => boolean;

/** Line endings are shown only where the texts differ in them, since a change of them alone replaces nodes too. */
function linesOf(texts: (string | undefined)[]): string[][] {
  const present = texts.flatMap((text) => text ?? []);
  const lineBreak = present.some((text) => /(^|[^\r])\n/.test(text)) ? "\n" : "\r\n";
  const someEnd = present.some((text) => text.endsWith("\n"));
  return texts.map((text) => {
    const lines = text?.split(lineBreak) ?? [""];
    if (lines.at(-1) === "") return lines.slice(0, -1);
    return someEnd ? [...lines, NO_LAST_BREAK] : lines;
  });
}

function allLines(before: string | undefined, after: string | undefined, comparator?: SameLine): TextLine[] {
  const [old = [], wanted = []] = linesOf([before, after]);
  const runs = diffArrays(old, wanted, { comparator, maxEditLength: MAX_EDITS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: wanted },
  ];
  return runs.flatMap(({ added, removed, value }) =>
    value.map((line): TextLine => {
      const changeKind = added ? "add" : removed ? "remove" : "same";
      return line === NO_LAST_BREAK
        ? { changeKind, text: "# (no line break at the end)", hidden: true }
        : { changeKind, text: line.split("\t").map(escapeHidden).join("\t") };
    }),
  );
}

/** The lines that change, with a few around them. A side is undefined where there is no text. */
export function textDiff(before: string | undefined, after: string | undefined): TextLine[] {
  const lines = allLines(before, after);
  const isNear = (i: number) =>
    lines.slice(Math.max(0, i - CONTEXT), i + CONTEXT + 1).some(({ changeKind }) => changeKind !== "same");
  let far = 0;
  return lines.flatMap((line, i): TextLine | [] => {
    if (isNear(i)) return line;
    far++;
    if (i + 1 < lines.length && !isNear(i + 1)) return [];
    const count = far;
    far = 0;
    return count === 1
      ? line
      : { changeKind: "same", text: `# (${plural(count, "unchanged line")} hidden)`, hidden: true };
  });
}

const LONGEST_LINE = 200;

/** For a message, how a base64 leaf's text changes, such as `adds the line “b”`. It is empty for any other leaf. */
export function leafEdit(path: string, before: Json | undefined, after: Json | undefined): string {
  const [old, wanted] = holdsEncodedText(path) ? [before, after].map((leaf) => textParts(leaf ?? "")) : [];
  if (!old || !wanted) return "";
  const lines = allLines(joinParts(old), joinParts(wanted), lineMatcher(old));
  const verbs = (["add", "remove"] as const).flatMap((kind) => {
    const own = lines.filter(({ changeKind, hidden }) => changeKind === kind && !hidden);
    const quoted = own.map(
      ({ text }) => `“${text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text}”`,
    );
    return own.length > 0 ? `${kind}s the ${own.length > 1 ? "lines" : "line"} ${listOf(quoted, 3)}` : [];
  });
  const lastBreak = lines.find(({ hidden }) => hidden)?.changeKind;
  if (lastBreak) verbs.push(`${lastBreak === "add" ? "removes" : "adds"} the line break at the end`);
  return verbs.join(", and ");
}
