import { heredocCall } from "./heredoc";
import { literal, literalBeforeInterpolation, quote } from "./quote";
import { referenceText, traversal } from "./reference-text";
import {
  blocksOf,
  external,
  fullBody,
  listIfAny,
  type Body,
  type Expression,
  type Lifecycle,
  type Output,
  type Resource,
  type StringTemplate,
  type Variable,
} from "./resources";

/** The one place where HCL is written. Its output is already as `terraform fmt` would leave it. */

type Lines = string[];
type Assignment = [name: string, value: Lines];

const INLINE_LIST_WIDTH = 72;
const KEYWORDS = new Set(["for", "if", "in", "null", "true", "false"]);

const indent = (lines: Lines) => lines.map((line) => line && `  ${line}`);
const paragraphs = (groups: Lines[]) =>
  groups.filter((lines) => lines.length > 0).flatMap((lines, i) => (i > 0 ? ["", ...lines] : lines));

/** `terraform fmt` aligns by grapheme clusters, and never counts a quote as part of one. */
function width(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...new Intl.Segmenter("en").segment(text.replace(/^"|"$/g, "\t"))].length;
}

function templateText({ parts }: StringTemplate): string {
  const [first, second] = parts.filter((part) => part !== "");
  if (typeof first === "object" && second === undefined) return referenceText(first);
  let text = "";
  let pending = "";
  for (const part of parts) {
    if (typeof part === "string") pending += part;
    else [text, pending] = [`${text}${literalBeforeInterpolation(pending)}\${${referenceText(part)}}`, ""];
  }
  return `"${text}${literal(pending)}"`;
}

function base64Call(text: StringTemplate): Lines {
  const parts = text.parts.filter((part) => part !== "");
  if (!parts.some((part) => typeof part === "string" && part.includes("\n")))
    return [`base64encode(${templateText(text)})`];
  return heredocCall(
    "base64encode",
    parts.map((part) => (typeof part === "string" ? part : { expression: referenceText(part) })),
  );
}

function list(items: Lines[]): Lines {
  const inline = items.map((lines) => lines.join("")).join(", ");
  if (items.every((lines) => lines.length === 1) && (items.length < 2 || inline.length <= INLINE_LIST_WIDTH))
    return [`[${inline}]`];
  return ["[", ...indent(items.flatMap((lines) => lines.with(-1, `${lines.at(-1)},`))), "]"];
}

function expression(value: Expression): Lines {
  if (typeof value === "string") return [quote(value)];
  if (typeof value !== "object") return [String(value)];
  if (Array.isArray(value)) return list(value.map(expression));
  if (value.$ === "ref" || value.$ === "external") return [referenceText(value)];
  if (value.$ === "json") return ["jsonencode({", ...expression(value.value).slice(1, -1), "})"];
  if (value.$ === "template") return [templateText(value)];
  if (value.$ === "base64") return base64Call(value.text);
  if (value.$ === "concat") {
    const items = (own: Expression[]) => `[${own.flatMap(expression).join(", ")}]`;
    // `concat` refuses a set, which is what many modules output.
    const lists = value.lists.map((own) => (Array.isArray(own) ? items(own) : `tolist(${own.of})`));
    return [`concat(${lists.join(", ")})`];
  }
  const entries = Object.entries(value.entries);
  const keyed = (value.keyed ?? []).map(([key, inner]): Assignment => [`(${key.of})`, expression(inner)]);
  if (entries.length + keyed.length === 0) return ["{}"];
  const bare = entries.every(([key]) => /^[A-Za-z_][\w-]*$/.test(key) && !KEYWORDS.has(key));
  const pairs = entries.map(([key, inner]): Assignment => [bare ? key : quote(key), expression(inner)]);
  return ["{", ...indent(assignments([...pairs, ...keyed])), "}"];
}

/** One-line values first and aligned, then each longer one on its own. */
function assignments(all: Assignment[]): Lines {
  const short = all.filter(([, value]) => value.length === 1);
  const widest = short.reduce((most, [name]) => Math.max(most, width(name)), 0);
  return paragraphs([
    short.map(([name, [value]]) => `${name}${" ".repeat(widest - width(name))} = ${value}`),
    ...all
      .filter(([, value]) => value.length > 1)
      .map(([name, value]) => value.with(0, `${name} = ${value[0]}`)),
  ]);
}

function wrap(header: string, inner: Lines): Lines {
  return inner.length === 0 ? [`${header} {}`] : [`${header} {`, ...indent(inner), "}"];
}

function bodyLines(body: Body): Lines {
  const attributes: Assignment[] = [];
  const nested: Lines[] = [];
  for (const [name, value] of Object.entries(body)) {
    const blocks = blocksOf(value);
    if (blocks) nested.push(...blocks.map((block) => wrap(name, bodyLines(block))));
    else if (value !== undefined) attributes.push([name, expression(value as Expression)]);
  }
  return paragraphs([assignments(attributes), ...nested]);
}

function bareList(name: string, items: string[] = []): Assignment[] {
  return listIfAny(items) ? [[name, list(items.map((item) => [item]))]] : [];
}

function lifecycleLines(lifecycle: Lifecycle = {}): Lines {
  const flag = (name: string, on?: boolean): Assignment[] => (on ? [[name, ["true"]]] : []);
  const inner = assignments([
    ...flag("create_before_destroy", lifecycle.createBeforeDestroy),
    ...flag("prevent_destroy", lifecycle.preventDestroy),
    ...bareList(
      "ignore_changes",
      lifecycle.ignoreChanges?.map((path) => traversal(path).slice(1)),
    ),
    ...bareList("replace_triggered_by", lifecycle.replaceTriggeredBy?.map(referenceText)),
  ]);
  return inner.length > 0 ? wrap("lifecycle", inner) : [];
}

const header = (type: string, labels: string[]) => [type, ...labels.map(quote)].join(" ");

export function comment(text = ""): Lines {
  const lines = text.split("\n").flatMap((line) => line.match(/\S.{0,96}(?=\s|$)|\S+/g) ?? []);
  return lines.map((line) => `# ${line}`);
}

export function block(type: string, labels: string[], body: Body, ...nested: Lines[]): Lines {
  return wrap(header(type, labels), paragraphs([bodyLines(body), ...nested]));
}

export function resourceBlock(resource: Resource): Lines {
  return [
    ...comment(resource.comment),
    ...block(
      "resource",
      [resource.type, resource.name],
      fullBody(resource),
      lifecycleLines(resource.lifecycle),
      assignments(bareList("depends_on", resource.dependsOn)),
    ),
  ];
}

export function outputBlock({ name, description, value, sensitive }: Output): Lines {
  return block("output", [name], { description, value, sensitive });
}

export function variableBlock({ name, type = "string", description }: Variable): Lines {
  return block("variable", [name], { description, type: external(type), sensitive: true });
}

export const movedBlock = (from: string, to: string) =>
  block("moved", [], { from: external(from), to: external(to) });

export function file(...blocks: Lines[]): string {
  return `${paragraphs(blocks).join("\n")}\n`;
}
