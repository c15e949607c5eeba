import { quote } from "./quote";

/** Literal text, and the expressions to interpolate into it. */
type HeredocPart = string | { expression: string };

/**
 * What cannot stand in a heredoc as it is: signs that would open or escape an interpolation, characters that could hide
 * text from a reviewer, and white space at the end of a line, which editors trim.
 */
const NOT_PLAIN =
  /[$%]+(?:\{|(?=(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]))|[$%]*\s+$|(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+/gu;

function plainText(text: string, endsLine: boolean): string {
  // Before an interpolation, spaces are safe and a sign is not.
  const [, body = "", signs = ""] = endsLine ? ["", text] : (/^(.*?)([$%]*)$/s.exec(text) ?? []);
  const escaped = body.replace(NOT_PLAIN, (run) => {
    if (run === "${" || run === "%{") return run.charAt(0) + run;
    return !endsLine && /^[$%]*[ \t]+$/.test(run) ? run : `\${${quote(run)}}`;
  });
  return signs ? `${escaped}\${${quote(signs)}}` : escaped;
}

function linesOf(parts: HeredocPart[]): string[] {
  const lines: string[] = [];
  let [line, pending] = ["", ""];
  for (const part of parts) {
    if (typeof part !== "string") {
      [line, pending] = [`${line}${plainText(pending, false)}\${${part.expression}}`, ""];
      continue;
    }
    const [first = "", ...rest] = part.split("\n");
    pending += first;
    for (const next of rest) {
      lines.push(line + plainText(pending, true));
      [line, pending] = ["", next];
    }
  }
  return [...lines, line + plainText(pending, true)];
}

/**
 * A call of `name` on a heredoc that Terraform reads back as exactly this text. A heredoc always ends with a line
 * break and has LF line endings, so other text goes through `chomp` or `replace`.
 */
export function heredocCall(name: string, parts: HeredocPart[]): string[] {
  const whole = parts.map((part) => (typeof part === "string" ? part : "_")).join("");
  const isCrlf = parts.length === 1 && whole.includes("\r\n") && !/(^|[^\r])\n/.test(whole);
  const lines = linesOf(isCrlf ? [whole.replaceAll("\r\n", "\n")] : parts);
  const isTerminated = lines.at(-1) === "";
  if (isTerminated) lines.pop();
  const calls: [name: string, rest: string][] = [[name, ""]];
  if (isCrlf) calls.push(["replace", ', "\\n", "\\r\\n"']);
  // `chomp` would also remove a carriage return or a line break that comes just before the last one.
  if (!isTerminated)
    calls.push(
      /\r$/.test(whole) || typeof parts.at(-1) !== "string" ? ["trimsuffix", ', "\\n"'] : ["chomp", ""],
    );

  // Terraform strips the indentation that all lines share, counting a space and a combining mark as one character.
  const anchor = lines.some((line) => /^[!-~]/.test(line)) ? -1 : lines.findIndex(Boolean);
  const body = lines.map((line, i) => (i === anchor || /^[^\t -~]/.test(line) ? `\${""}${line}` : line));
  let end = "EOT";
  for (let n = 2; body.some((line) => line.includes(end)); n++) end = `EOT${n}`;
  return [
    `${calls.map(([own]) => `${own}(`).join("")}<<-${end}`,
    ...body.map((line) => line && `  ${line}`),
    end,
    calls.reduceRight((text, [, rest]) => `${text}${rest})`, ""),
  ];
}
