export interface HclLine {
  text: string;
  /** The resource that the line is part of. */
  address?: string;
  /** The argument or block that it is part of. */
  path: string[];
  /** Set inside a heredoc. */
  isText?: true;
}

/**
 * Says what each line of a bundle's file belongs to. It reads only Slipway's own output, in which
 * every level is two spaces and only a heredoc spans lines.
 */
export function hclLines(file: string): HclLine[] {
  let address: string | undefined;
  let heredocEnd: string | undefined;
  const open: { name: string; isValue: boolean }[] = [];
  return file
    .trimEnd()
    .split("\n")
    .map((text): HclLine => {
      const pathNow = () => open.map((level) => level.name);
      if (heredocEnd) {
        if (text.trim() !== heredocEnd) return { text, address, path: pathNow(), isText: true };
        heredocEnd = undefined;
        return { text, address, path: pathNow() };
      }
      if (/^\s*(#|$)/.test(text)) return { text, path: [] };
      const depth = text.search(/\S/) / 2;
      if (depth === 0 && text !== "}") address = /^resource "(.+)" "(.+)"/.exec(text)?.slice(1).join(".");
      const [, name, equals] = /^\s+(\w+) +(=)?/.exec(text) ?? [];
      open.splice(name ? Math.max(depth - 1, 0) : depth);
      // A map's keys are not arguments.
      if (name && !open.at(-1)?.isValue) open.push({ name, isValue: Boolean(equals) });
      heredocEnd = /\(<<-(\w+)$/.exec(text)?.[1];
      return { text, address, path: pathNow() };
    });
}
