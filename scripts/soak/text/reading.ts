/**
 * Has Terraform evaluate bundles with no provider, which would refuse most odd text before it could be seen.
 * Only the first line of each block is changed, to make an object of it. Every value is left byte for byte.
 */
import { parseDocument } from "yaml";
import type { Json } from "../../../lib/design/json-value";
import type { JsonObject } from "../../../lib/engine/import/importer";
import type { Files } from "../../../lib/workflows/bundle/manifest";
import type { Sandbox } from "../../terraform/sandbox";

const REFERENCE = /\b(?:(?:google|azurerm|aws)_\w+|data|var)(?:\.[\w-]+|\[\d+\])+/g;
const BLOCK = /^( *)\w+(?: "[\w-]+")* \{(\}?)$/gm;
const LIFECYCLE = /^ {2}lifecycle \{\n(?:.*\n)*? {2}\}$/gm;

/** A placeholder value for each reference in the text. */
function placeholders(text: string): JsonObject {
  const roots: JsonObject = { string: "" };
  const paths = [...text.matchAll(REFERENCE)].map(([reference]) => reference.match(/[\w-]+/g)!);
  for (const steps of paths.sort((a, b) => a.length - b.length)) {
    let holder = roots;
    for (const step of steps.slice(0, -1))
      holder = (typeof holder[step] === "object" ? holder[step] : (holder[step] = {})) as JsonObject;
    holder[steps.at(-1)!] ??= "(reference)";
  }
  return roots;
}

function asExpression(files: Files): string {
  const text = Object.values(files).join("").replace(LIFECYCLE, "");
  const object = text.replace(
    BLOCK,
    (_, indent: string, end: string, at: number) => `${indent}block${at} = {${end}`,
  );
  return Object.entries(placeholders(text)).reduce(
    (inner, [name, value]) => `[for ${name} in [${JSON.stringify(value)}] : ${inner}][0]`,
    `{\n${object}}`,
  );
}

/** For each bundle, all its values as Terraform reads them. */
export async function readByTerraform(sandbox: Sandbox, bundles: Files[]): Promise<Json[]> {
  const outputs = bundles.map((files, i) => [
    `b${i}.tf`,
    `output "b${i}" {\n  value = ${asExpression(files)}\n}\n`,
  ]);
  const plan = await (await sandbox.workspace(Object.fromEntries(outputs))).plan();
  return bundles.map((_, i) => plan.output_changes?.[`b${i}`]?.after ?? null);
}

const BASE64 = /[A-Za-z\d+/]{12,}={0,2}/g;
const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;

/** User data is base64, and holds scripts in base64 and settings in YAML or TOML, whose quoted text YAML can read. */
function encodedIn(text: string): string[] {
  const decoded = (text.match(BASE64) ?? []).map((own) => Buffer.from(own, "base64").toString());
  const unquoted = (text.match(QUOTED) ?? []).map((own) => String(parseDocument(own).toJS()));
  return [...decoded.flatMap(textsIn), ...unquoted];
}

/** Keys, values and `key=value` pairs, also from inside text that is JSON or user data. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, inner]) => [
      typeof inner === "string" ? `${key}=${inner}` : key,
      ...textsIn(inner),
    ]);
  if (typeof value !== "string") return [];
  try {
    return value.startsWith("{") ? textsIn(JSON.parse(value)) : [value, ...encodedIn(value)];
  } catch {
    return [value];
  }
}
