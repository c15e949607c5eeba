import { diffArrays } from "diff";
import { dequal as equal } from "dequal";
import { plural } from "../../design/words";
import { decodedValue } from "../base64";
import { visible } from "../quote";
import type { StateMap, Value } from "../state";
import { isMap, isOpaque, isWithheld } from "../values";
import { documentIn, documentRows } from "./jsonencode";
import { textDiff, type TextLine } from "./text-diff";
import type { ChangeKind, Row } from "./tree";

/** A value on one line. */
export function inline(value: Value): string {
  if (typeof value === "string") return `"${visible(value)}"`;
  if (typeof value !== "object") return String(value);
  if (isOpaque(value)) {
    if (value.$ === "unknown") return "(known after apply)";
    const text = decodedValue(value);
    if (text !== undefined) return `base64encode(${inline(text)})`;
    return isWithheld(value) ? `(${value.$} value)` : `(value of ${visible(value.of)})`;
  }
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  const entries = Object.entries(isMap(value) ? value.entries : value);
  return `{${entries.map(([key, inner]) => ` ${inline(key)} = ${inline(inner ?? "")} `).join(",")}}`;
}

export function hiddenCountRows(count: number, noun: string, level: number): Row[] {
  return count > 0
    ? [{ level, changeKind: "same", text: `# (${plural(count, `unchanged ${noun}`)} hidden)` }]
    : [];
}

const element = (changeKind: ChangeKind) => (value: Value) => ({
  level: 1,
  changeKind,
  text: `${inline(value)},`,
});

function setRows(before: Value[], after: Value[]): Row[] {
  const lacking = (items: Value[], others: Value[]) => items.filter((a) => !others.some((b) => equal(a, b)));
  const added = lacking(after, before);
  return [
    ...lacking(before, after).map(element("remove")),
    ...added.map(element("add")),
    ...hiddenCountRows(after.length - added.length, "element", 1),
  ];
}

function listRows(before: Value[], after: Value[]): Row[] {
  const runs = diffArrays(before, after, { comparator: equal });
  return runs.flatMap(({ added, removed, value }, i) => {
    if (added || removed) return value.map(element(added ? "add" : "remove"));
    const head = value.slice(0, i > 0 ? 1 : 0);
    const tail = i < runs.length - 1 ? value.slice(head.length).slice(-1) : [];
    return [
      ...head.map(element("same")),
      ...hiddenCountRows(value.length - head.length - tail.length, "element", 1),
      ...tail.map(element("same")),
    ];
  });
}

function mapRows(before: StateMap | undefined, after: StateMap | undefined, whole: boolean): Row[] {
  const [old, wanted] = [before, after].map((side) => new Map(Object.entries(side?.entries ?? {})));
  const keys = Object.keys({ ...before?.entries, ...after?.entries }).sort();
  const widest = Math.max(...keys.map((key) => inline(key).length));
  const changed = keys.filter((key) => whole || !equal(old?.get(key), wanted?.get(key)));
  const rows = changed.map((key): Row => {
    const [from, to] = [old?.get(key), wanted?.get(key)];
    const changeKind =
      from === undefined ? "add" : to === undefined ? "remove" : equal(from, to) ? "same" : "change";
    const text = after ? transition(changeKind, from, to) : inline(from ?? "");
    return { level: 1, changeKind, text: `${inline(key).padEnd(widest)} = ${text}` };
  });
  return [...rows, ...hiddenCountRows(keys.length - changed.length, "element", 1)];
}

function transition(changeKind: ChangeKind, before?: Value, after?: Value): string {
  const [from, to] = [before, after].map((value) => (value === undefined ? "null" : inline(value)));
  if (changeKind === "same") return after === undefined ? `${from}` : `${to}`;
  // What the cloud had chosen is not known, so only what it becomes can be shown.
  return changeKind === "add" || before === undefined ? `${to}` : `${from} -> ${to}`;
}

/** The text diff of a base64 argument, if either side is text. A side that is not has one line, such as its variable. */
export function encodedLines(before: Value | undefined, after: Value | undefined): TextLine[] | undefined {
  const [old, wanted] = [before, after].map(decodedValue);
  if (!old && !wanted) return undefined;
  const other = (changeKind: "add" | "remove", value?: Value, text?: string): TextLine[] => {
    if (value === undefined || text !== undefined) return [];
    return [
      {
        changeKind,
        text:
          typeof value === "string"
            ? `(${plural(value.length, "character")} of base64 that is not text)`
            : inline(value),
        hidden: true,
      },
    ];
  };
  return [...other("remove", before, old), ...textDiff(old, wanted), ...other("add", after, wanted)];
}

/** Terraform itself prints the base64. */
export function encodedRows(changeKind: ChangeKind, before?: Value, after?: Value): Row[] | undefined {
  const lines = encodedLines(changeKind === "add" ? undefined : before, after);
  return (
    lines && [
      { level: 0, changeKind, text: "base64encode(<<-EOT" },
      ...lines.map((line) => ({ level: 1, changeKind: line.changeKind, text: line.text })),
      { level: 0, changeKind: "same", text: `EOT)${after === undefined ? " -> null" : ""}` },
    ]
  );
}

/** What follows `name = `. A collection opens on the first row and closes on the last. `whole` hides no entry. */
export function valueRows(
  changeKind: ChangeKind,
  before: Value | undefined,
  after: Value | undefined,
  { asSet = false, whole = false },
): Row[] {
  const documents = [before, after].map(documentIn);
  if (changeKind !== "same" && [before, after].every((side, i) => side === undefined || documents[i]))
    return documentRows(changeKind, changeKind === "add" ? undefined : documents[0], documents[1]);

  const shown = changeKind === "add" ? after : (before ?? after);
  const single = [{ level: 0, changeKind, text: transition(changeKind, before, after) }];
  if (typeof shown !== "object" || isOpaque(shown) || (changeKind === "same" && !isMap(shown))) return single;

  const gone = after === undefined || isOpaque(after);
  const [from, to] = [changeKind === "add" ? undefined : before, gone ? undefined : after];
  const items = (value?: Value) => (Array.isArray(value) ? value : []);
  const inner = isMap(shown)
    ? mapRows(isMap(from) ? from : undefined, isMap(to) ? to : undefined, whole)
    : (asSet ? setRows : listRows)(items(from), items(to));
  if (inner.length === 0) return single;
  const [open, close] = isMap(shown) ? ["{", "}"] : ["[", "]"];
  const ending = gone ? ` -> ${after === undefined ? "null" : inline(after)}` : "";
  return [
    { level: 0, changeKind, text: open },
    ...inner,
    { level: 0, changeKind: "same", text: close + ending } as Row,
  ];
}
