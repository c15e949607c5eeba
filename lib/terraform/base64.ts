/** Text that a provider takes as base64, such as user data. */
import type { Opaque, Value } from "./state";
import { isOpaque } from "./values";

/** Literal text, and the values in it that Slipway does not know. */
export type TextParts = (string | Exclude<Opaque, { $: "unknown" }>)[];

/** Whether an argument holds text as base64. Plans show that text. */
export const holdsEncodedText = (key: string) => key === "user_data";

/** Terraform's `base64encode`. Like every string in Terraform, the text is normalized first. */
export function encodeBase64(text: string): string {
  let bytes = "";
  for (const byte of new TextEncoder().encode(text.normalize())) bytes += String.fromCharCode(byte);
  return btoa(bytes);
}

/** The text that `encodeBase64` turns into exactly this. Other bytes, such as gzip or a binary file, have none. */
export function decodeBase64(base64: string): string | undefined {
  try {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    return encodeBase64(text) === base64 ? text : undefined;
  } catch {
    return undefined;
  }
}

const CALL = /^(?:earlier )*base64encode\((\[.*\])\)$/s;

/** The identity of encoded text that has unknown parts. It holds the text, so that a plan can show what changed. */
export const encodedCall = (parts: TextParts) => `base64encode(${JSON.stringify(parts)})`;

/** The reverse of `encodedCall`. */
export function partsOfCall(of: string): TextParts | undefined {
  try {
    const parts = JSON.parse(CALL.exec(of)?.[1] ?? "") as TextParts;
    return parts.every((part) => typeof part === "string" || typeof part.of === "string") ? parts : undefined;
  } catch {
    return undefined;
  }
}

/** Parts as one text, with `${expression}` for each unknown one. */
export const joinParts = (parts: TextParts) =>
  parts.map((part) => (typeof part === "string" ? part : `\${${part.of}}`)).join("");

/** The text behind a base64 value, as far as Slipway knows it. */
export function decodedValue(value: Value | undefined): string | undefined {
  if (typeof value === "string") return decodeBase64(value);
  const parts = isOpaque(value) && value.$ !== "unknown" ? partsOfCall(value.of) : undefined;
  return parts && joinParts(parts);
}

/**
 * Compares a line of `joinParts` with a real one. What a cloud fills in is a URL, an address range, an id or base64,
 * so nothing else is accepted in its place: a command could be added there.
 */
export function lineMatcher(parts: TextParts): (expected: string, real: string) => boolean {
  const marks = parts.flatMap((part) => (typeof part === "string" ? [] : joinParts([part])));
  return (expected, real) => {
    const pieces = marks.reduce((own, mark) => own.flatMap((piece) => piece.split(mark)), [expected]);
    if (pieces.length === 1) return expected === real;
    const pattern = pieces.map((piece) => piece.replace(/\W/g, "\\$&")).join("[\\w.:/+=-]+");
    return new RegExp(`^${pattern}$`).test(real);
  };
}
