/** The formats of user data. Each writer keeps a user's text from changing the structure around it. */

import { isObject, type Json } from "../../../design/json-value";
import type { Settings } from "../../../design/merge-settings";
import { encodeBase64 } from "../../../terraform/base64";
import type { Reference, StringTemplate } from "../../../terraform/resources";
import type { EksPool } from "../schema";

export type Parts = StringTemplate["parts"];

/** What a node with a custom AMI has to be told about its cluster. */
export interface Join {
  name: Reference;
  endpoint: Reference;
  certificate: Reference;
  ipFamily: "ipv4" | "ipv6";
  serviceRange: Reference;
  dnsAddress: string | undefined;
  /** EKS applies a custom AMI's labels and taints only after the node has joined, when pods may already run on it. */
  flags: string[];
}

/** Writes one operating system's user data. Only a custom AMI has a `join`. */
export type Writer = (pool: EksPool, join: Join | undefined) => Parts;

const NOT_ASCII = /[^\x20-\x7e]/gu;

function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
}

/** A string in double quotes, as both YAML and TOML read it. */
const quoted = (text: string) => JSON.stringify(text).replace(NOT_ASCII, escapeCharacter);

export const asciiJson = (value: Json) =>
  JSON.stringify(value, null, 2).replace(/[^\0-\x7e]/g, escapeCharacter);

/** nodeadm reads YAML 1.1, in which words such as `on` and `no` are booleans. */
const yamlKey = (key: string) =>
  /^(?!(y|n|yes|no|on|off|true|false|null)$)[a-z][\w./-]*$/i.test(key) ? key : quoted(key);

function yamlValue(value: Json, indent: string): string {
  if (isObject(value) && Object.keys(value).length > 0) return `\n${yamlOf(value, indent)}`;
  if (Array.isArray(value) && value.length > 0)
    return `\n${value.map((item) => `${indent}-${yamlValue(item, `${indent}  `)}`).join("")}`;
  if (typeof value !== "string") return ` ${JSON.stringify(value)}\n`;
  const isBlock = /^[!-~][ -~\n]*[ -~]\n$/.test(value);
  return isBlock ? ` |\n${value.replace(/^(?=.)/gm, indent)}` : ` ${quoted(value)}\n`;
}

/** The designer has a size limit, so this does not load the YAML library. */
export const yamlOf = (settings: Settings, indent = ""): string =>
  Object.entries(settings)
    .map(([key, value]) => `${indent}${yamlKey(key)}:${yamlValue(value, `${indent}  `)}`)
    .join("");

const isBare = (key: string) => /^[\w-]+$/.test(key);
const tomlKey = (key: string) => (isBare(key) ? key : quoted(key));
const tomlPair = ([key, value]: [string, Json]) => `${tomlKey(key)} = ${tomlValue(value)}`;
const withValues = (table: Settings) => Object.entries(table).filter(([, value]) => value !== null);

function tomlValue(value: Json): string {
  if (Array.isArray(value))
    return `[${value.flatMap((item) => (item === null ? [] : tomlValue(item))).join(", ")}]`;
  if (isObject(value)) return `{ ${withValues(value).map(tomlPair).join(", ")} }`;
  if (typeof value !== "string") return String(value);
  return /^[ -&(-~]*$/.test(value) && value.includes('"') ? `'${value}'` : quoted(value);
}

/**
 * Writes the part of TOML that EKS can merge, which has no quoted key in a header, and avoids escaped quotes.
 * `path` is the table's own header, which this leaves to the caller.
 */
export function tomlOf(table: Settings, path: string): string {
  const entries = withValues(table);
  const tablesIn = ([key, value]: [string, Json]) => {
    const items = Array.isArray(value) ? value : [value];
    return isBare(key) && items.length > 0 && items.every(isObject) ? items : undefined;
  };
  const pairs = entries.filter((entry) => !tablesIn(entry)).map((entry) => `${tomlPair(entry)}\n`);
  const tables = entries.flatMap((entry) =>
    (tablesIn(entry) ?? []).map((inner) => {
      const name = `${path}.${entry[0]}`;
      const body = tomlOf(inner, name);
      if (Array.isArray(entry[1])) return `\n[[${name}]]\n${body}`;
      return body.startsWith("\n") ? body : `\n[${name}]\n${body}`;
    }),
  );
  return [...pairs, ...tables].join("");
}

/** A script as an editor may have saved it, with Unix line endings and a last line break. */
export const cleanScript = (text: string) => `${text.replace(/\r\n?/g, "\n").trim()}\n`;

export function shellScript(text: string): string {
  const script = cleanScript(text);
  return /^#(!|cloud-(config|boothook))/.test(script) ? script : `#!/bin/bash\n${script}`;
}

/** A script that has to be in base64, and the comment lines in which a reviewer can read it. */
export const encodedScript = (script: string) => ({
  encoded: encodeBase64(script),
  comment: script
    .trimEnd()
    .split("\n")
    .map((line) => `#   ${line.replace(/[^\t -~]/gu, escapeCharacter)}\n`)
    .join(""),
});

export type MimePart = [type: string, body: Parts];

export function scriptPart(text: string): MimePart {
  const script = shellScript(text);
  const [, cloudInit] = /^#(cloud-\w+)/.exec(script) ?? [];
  if (cloudInit) return [`text/${cloudInit}`, [script]];
  if (/^[\t\n -~]*$/.test(script)) return ["text/x-shellscript", [script]];
  const { encoded, comment } = encodedScript(script);
  return scriptPart(
    `#!/bin/bash\n# cloud-init garbles characters outside ASCII, so this script is run from base64:\n${comment}` +
      `echo ${encoded} | base64 -d > "$0.decoded" && chmod 700 "$0.decoded" && exec "$0.decoded"`,
  );
}

export function multipart(parts: MimePart[]): Parts {
  const texts = parts.flatMap(([, body]) => body).filter((part) => typeof part === "string");
  let boundary = "BOUNDARY";
  for (let n = 2; texts.some((text) => text.includes(`--${boundary}`)); n++) boundary = `BOUNDARY${n}`;
  return [
    `MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="${boundary}"\n`,
    ...parts.flatMap(([type, body]) => [`\n--${boundary}\nContent-Type: ${type}\n\n`, ...body]),
    `\n--${boundary}--\n`,
  ];
}
