import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { sortedKeys } from "../../design/json-value";
import { documentChanges } from "../documents";
import { documentDiff, documentFiles } from "./yaml";

const pool = (spec) => ({ address: "NodePool/a", file: "node_pools.yaml", pools: [], value: { spec } });
const yamlOf = (spec) => documentFiles({ documents: documentChanges([], [pool(spec)]) })["node_pools.yaml"];

const TEXTS = [
  ...["on", "No", "y", "~", "null", "0777", "0X1F", "1_000", "1e3", "12:30", "2026-01-01", "<<", "=", ""],
  ...[
    "a: b",
    "# c",
    "*a",
    "!t",
    " lead",
    "a\n---\nkind: Secret\n",
    "a\r\nb",
    "\tx\n  y\n\n",
    "a\n\u2028b: c",
    "a\u0085b",
  ],
];

test.each(["1.1", "1.2"])("text stays text in YAML %s", (version) => {
  const spec = Object.fromEntries(TEXTS.map((text) => [text, [text]]));
  expect(parseAllDocuments(yamlOf(spec), { version }).map((own) => own.toJS())).toEqual([{ spec }]);
  expect(yamlOf(spec)).not.toMatch(/[\u0085\u2028]|- 0X1F|\tx/);
});

test("a script is written as readable lines", () => {
  expect(yamlOf({ userData: "#!/bin/sh\necho hi\n" })).toBe(
    "spec:\n  userData: |\n    #!/bin/sh\n    echo hi\n",
  );
});

test("a diff ignores the order of keys, and keeps the keys that lead to a change", () => {
  const spec = (last) => ({ z: { h: last, g: 1, f: 1, e: 1, d: 1 }, c: 1, b: 1, a: 1 });
  const [change] = documentChanges([sortedKeys(pool(spec(1)))], [pool(spec(2))]);
  expect(change.changedPaths).toEqual([["spec", "z", "h"]]);
  expect(documentDiff(change).map(({ sign = " ", text }) => sign + text)).toEqual([
    " spec:",
    "   # (3 unchanged lines hidden)",
    "   z:",
    "     # (2 unchanged lines hidden)",
    "     f: 1",
    "     g: 1",
    "-    h: 1",
    "+    h: 2",
  ]);
});
