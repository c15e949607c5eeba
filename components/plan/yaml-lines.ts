import type { DocumentChange } from "@/lib/terraform/documents";

/**
 * Adds to each line of Slipway's own YAML the keys that lead to it. A list and a text of several lines count as one
 * value, as they do in a plan.
 */
export function withYamlPaths<L extends { text: string }>(lines: L[]): (L & { path: string[] })[] {
  let open: { key: string; indent: number; isValue: boolean }[] = [];
  return lines.map((line) => {
    const indent = line.text.search(/\S/);
    if (indent >= 0 && !line.text.startsWith("# (", indent)) {
      open = open.filter((level) => level.indent < indent);
      const parent = open.at(-1);
      if (parent && line.text.startsWith("- ", indent)) parent.isValue = true;
      const [, key, rest] = /^ *([^#"].*?|".*?"):( .*)?$/.exec(line.text) ?? [];
      if (key && !parent?.isValue)
        open.push({ key: key.replace(/^"|"$/g, ""), indent, isValue: Boolean(rest) });
    }
    return { ...line, path: open.map(({ key }) => key) };
  });
}

/** Says what each line of a bundle's YAML file belongs to. `documents` are the plan's, in the file's order. */
export function yamlLines(name: string, file: string, documents: DocumentChange[] = []) {
  const written = documents.filter((change) => change.file === name && change.after);
  let i = 0;
  const lines = file
    .trimEnd()
    .split("\n")
    .map((text) => {
      if (text === "---") i++;
      return { text, address: /^(#|---$)/.test(text) ? undefined : written[i]?.address };
    });
  return withYamlPaths(lines);
}
