import type { Path } from "../design/path";
import type { External, Reference } from "./resources";

export function traversal(path: Path): string {
  return path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
}

export function referenceText(reference: Reference | External): string {
  return reference.$ === "external" ? reference.of : reference.address + traversal(reference.path);
}
