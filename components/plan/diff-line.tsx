import clsx from "clsx";

const SIGNS = { "+": ["+", "bg-good-tint text-good"], "-": ["−", "bg-bad-tint text-bad"] } as const;

/** One line of a text diff. A long line wraps at its indentation, so that no part of a change is out of sight. */
export function DiffLine({ text, sign, faint }: { text: string; sign?: "+" | "-"; faint?: boolean }) {
  const [mark, colors] = sign ? SIGNS[sign] : ["", faint ? "text-faint" : "text-soft"];
  const start = text.search(/\S|$/);
  return (
    <span className={clsx("flex min-h-5 px-1.5 leading-5", colors)}>
      <span className="w-4 shrink-0">{mark}</span>
      <span className="max-w-1/2 shrink-0 overflow-hidden whitespace-pre">{text.slice(0, start)}</span>
      <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{text.slice(start)}</span>
    </span>
  );
}
