import { expect, test } from "vitest";
import { decodedValue, decodeBase64, encodeBase64 } from "./base64";
import { cloudValue, evaluate } from "./evaluate";
import { block } from "./hcl";
import { base64encode, concat, external, ref, template } from "./resources";
import { UNKNOWN } from "./values";

const endpoint = ref({ address: "cluster.this" }, "endpoint");
const written = (value) =>
  block("locals", [], { a: value })
    .slice(1, -1)
    .map((line) => line.slice(2))
    .join("\n");

// Terraform 1.15.5 reads each of these back as the text on the left, and `terraform fmt` leaves it alone.
test.each([
  ["one line", 'a = base64encode("one line")'],
  ['a\n\n\tb \\ "c"\n', 'a = base64encode(<<-EOT\n  a\n\n  \tb \\ "c"\nEOT\n)'],
  ["a\nb", "a = base64encode(chomp(<<-EOT\n  a\n  b\nEOT\n))"],
  ["a\r\nb\r\n", 'a = base64encode(replace(<<-EOT\n  a\n  b\nEOT\n, "\\n", "\\r\\n"))'],
  ["a\r\nb\n", 'a = base64encode(<<-EOT\n  a${"\\r"}\n  b\nEOT\n)'],
  ["${a} %{b} $${c} $d\n", 'a = base64encode(<<-EOT\n  $${a} %%{b} ${"\\u0024\\u0024{"}c} $d\nEOT\n)'],
  ["cat <<EOT\nEOT\n", "a = base64encode(<<-EOT2\n  cat <<EOT\n  EOT\nEOT2\n)"],
  ["  a\n \n", 'a = base64encode(<<-EOT\n    a\n  ${" "}\nEOT\n)'],
  ["  a\n  b\n", 'a = base64encode(<<-EOT\n  ${""}  a\n    b\nEOT\n)'],
  ["a\u202Eb\n", 'a = base64encode(<<-EOT\n  a${"\\u202E"}b\nEOT\n)'],
  [
    template("url: ", endpoint, "\n$", endpoint, "\n"),
    'a = base64encode(<<-EOT\n  url: ${cluster.this.endpoint}\n  ${"$"}${cluster.this.endpoint}\nEOT\n)',
  ],
])("%j stays text in a heredoc", (text, hcl) => {
  expect(written(base64encode(text))).toBe(hcl);
});

test("text is encoded as Terraform does it, and only such text is decoded", () => {
  expect(evaluate(base64encode("e\u0301\n"), cloudValue)).toBe("w6kK");
  expect(decodeBase64(encodeBase64("\uFEFFé😀"))).toBe("\uFEFFé😀");
  // Gzip, text that Terraform would normalize, base64 in lines, and no base64.
  for (const other of ["H4sIAAAA", "ZcyBCg==", "YWJj\nYWJj", "a b!"])
    expect(decodeBase64(other)).toBeUndefined();
});

test("text around a value that the cloud chose stays readable, and is unknown until that value exists", () => {
  const value = base64encode(template("url: ", endpoint, "\n"));
  expect(decodedValue(evaluate(value, cloudValue))).toBe("url: ${cluster.this.endpoint}\n");
  expect(evaluate(value, () => "https://a")).toBe(encodeBase64("url: https://a\n"));
  expect(evaluate(value, () => UNKNOWN)).toBe(UNKNOWN);
});

test("lists are joined by Terraform only where one is the user's reference", () => {
  expect(concat(["a"], [endpoint])).toEqual(["a", endpoint]);
  expect(written(concat([endpoint], external("var.ids")))).toBe(
    "a = concat([cluster.this.endpoint], tolist(var.ids))",
  );
});
