import type { Field } from "./fields";
import { isRef } from "./ids";
import { valueAt } from "./path";

function describeEntry([key, value]: [string, unknown]): string {
  if (valueAt(value, ["$expression"])) return `${key}=${describeValue(undefined, value)}`;
  return `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`;
}

/** One line for each value in a block, such as `ebs.iops = 8000`. A blank line separates repeated blocks. */
export function describeBlock(value: unknown, path: string[] = []): string {
  const isBlock = (own: unknown): own is object =>
    typeof own === "object" && own !== null && Object.keys(own).length > 0 && !("$expression" in own);
  if (Array.isArray(value)) {
    if (value.some(isBlock)) return value.map((item) => describeBlock(item, path)).join("\n\n");
  } else if (isBlock(value))
    return Object.entries(value)
      .map(([key, own]) => describeBlock(own, [...path, key]))
      .join("\n");
  return [path.join("."), describeValue(undefined, value)].filter(Boolean).join(" = ");
}

/** A value as its form field shows it, with the option's label and the unit. */
export function describeValue(field: Field | undefined, value: unknown): string {
  if (value === undefined || value === null || value === "") return "not set";
  if (typeof value === "boolean") return value ? "on" : "off";
  const expression = valueAt(value, ["$expression"]);
  if (typeof expression === "string") return `the value of ${/var\.\w+/.exec(expression)?.[0] ?? expression}`;
  if (field?.referable && isRef(value)) return `the value of ${value.ref}`;
  if (Array.isArray(value)) return value.map((item) => describeValue(field, item)).join(", ") || "none";
  if (field?.kind === "rows")
    return field.columns
      .filter((column) => column.whenRow?.(value as Record<string, unknown>) ?? true)
      .filter(({ path }) => [valueAt(value, path) ?? []].flat().some((item) => item !== ""))
      .map((column) => describeValue(column, valueAt(value, column.path)))
      .join(" ");
  if (typeof value === "object") return Object.entries(value).map(describeEntry).join(", ") || "none";
  const option = field && "options" in field && field.options.find((option) => option.value === value);
  return (option && option.label) || [String(value), field?.unit].filter(Boolean).join(" ");
}
