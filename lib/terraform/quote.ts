const ESCAPES: Record<string, string> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Controls, line separators and invisible formatting could hide or reorder text in a reviewer's editor. */
const NEEDS_ESCAPE = /["\\\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function codePoint(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
}

/** Text on one line, with nothing hidden in it. */
export function visible(text: string): string {
  return text.replace(NEEDS_ESCAPE, (character) => ESCAPES[character] ?? codePoint(character));
}

/** Like `visible`, for text that is not in quotes. */
export const escapeHidden = (text: string) => text.replace(/[^"\\]+/g, visible);

/** Text for the inside of an HCL string, which Terraform reads back as typed. */
export function literal(text: string): string {
  // Doubling is HCL's usual escape, but is only unambiguous for a single sign.
  return visible(text).replace(/[$%]+\{?/g, (run) => {
    if (!run.endsWith("{")) return run;
    return run.length === 2 ? run.charAt(0) + run : run.replace(/[$%]/g, codePoint);
  });
}

/** As `literal`, for text that an interpolation follows: a last `$` would escape it. */
export function literalBeforeInterpolation(text: string): string {
  const escaped = literal(text);
  return escaped.endsWith("$") ? escaped.slice(0, -1) + codePoint("$") : escaped;
}

export function quote(text: string): string {
  return `"${literal(text)}"`;
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
