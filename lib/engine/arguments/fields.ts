import * as z from "zod";
import { ARGUMENTS_AT, tableKey, VARIABLE, type Arguments } from "../../design/arguments";
import { optional, type Control, type Field } from "../../design/fields";
import { memoize } from "../../design/memoize";
import type { Argument, ArgumentHolder } from "../../terraform/arguments";
import type { Entry } from "../../terraform/provider-table";
import { isReferable, valueKindOf, valueSchema } from "./values";

export const ALL_ARGUMENTS = "All arguments";

const UNSET = { value: "unset", label: "Not set" };
const choice = (values: string[]): Control => ({
  kind: "choice",
  options: [UNSET, ...values.map((value) => ({ value }))],
});

/** The form control for an argument, and a function that converts the control's value to the argument's. */
function controlOf(entry: Entry): [Control, (held: unknown) => unknown] {
  if ("block" in entry) return [{ kind: "toggle" }, (on) => on || undefined];
  if (entry.sensitive) return [{ kind: "toggle" }, (on) => (on ? VARIABLE : undefined)];
  const { kind, of } = valueKindOf(entry);
  const typed = (held: unknown) => {
    if (of === "bool") return held === "true" || held === "false" ? held === "true" : held;
    return of === "number" && typeof held === "string" && /^-?\d+(\.\d+)?$/.test(held) ? Number(held) : held;
  };
  const ifAny = (held: unknown) => (Object.keys(held ?? {}).length > 0 ? held : undefined);
  if (kind === "map") return [{ kind: "map", keyLabel: "Key", valueLabel: "Value" }, ifAny];
  if (kind === "list")
    return [
      { kind: "list", item: z.string() },
      (held) => ifAny(Array.isArray(held) ? held.map(typed) : held),
    ];
  if (of === "bool" || entry.values)
    return [
      choice(entry.values ?? ["true", "false"]),
      (held) => (held === UNSET.value ? undefined : typed(held)),
    ];
  if (of === "number")
    return [{ kind: "number", min: entry.range?.[0] ?? 0, max: entry.range?.[1] ?? Infinity }, typed];
  return [{ kind: "text", multiline: "rarely" }, typed];
}

function helpOf(entry: Entry): string | undefined {
  const sentences = [
    "block" in entry && "Writes this block to the Terraform code, even if no argument in it is set.",
    "sensitive" in entry && "Becomes a sensitive Terraform variable. Slipway never stores its value.",
    entry.required && "Required if its parent block is set.",
    "default" in entry && `Defaults to ${JSON.stringify(entry.default)}.`,
    entry.deprecated && "Deprecated.",
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

/** A pool and its launch template have some arguments of the same name, such as `tags`. */
export const argumentLabel = (part: ArgumentHolder["part"], key: string) =>
  part === "template" ? `${key} (launch template)` : key;

/** An argument as a field, so that the inspector edits it like any other. `key` may have indexes. */
export const argumentField = memoize(
  (argument: Argument, part: ArgumentHolder["part"], key: string): Field => {
    const { entry } = argument;
    const [control, read] = controlOf(entry);
    const values = "values" in entry ? entry.values : undefined;
    return {
      ...control,
      label: argumentLabel(part, key),
      help: helpOf(entry),
      group: ALL_ARGUMENTS,
      placeholder: ("example" in entry && entry.example) || "Not set",
      referable: isReferable(entry),
      suggest: values && (() => values.map((value) => ({ value }))),
      path: [...ARGUMENTS_AT[part], key],
      schema: z.preprocess(read, optional(valueSchema(argument))),
    };
  },
);

/** The keys to offer: each argument, and those of one more of any repeated block that has something set. */
export function offeredKeys(catalog: Map<string, Argument>, given: Arguments): string[] {
  const leaves = [...catalog.values()].filter(
    ({ key, entry, prohibited }) => !prohibited && (!("block" in entry) || canBeEmpty(catalog, key)),
  );
  const keys = new Set([...leaves.map(({ key }) => key), ...Object.keys(given)]);
  for (const steps of Object.keys(given).map((key) => key.split(".")))
    for (const [i, step] of steps.entries()) {
      const block = catalog.get(tableKey(steps.slice(0, i + 1).join(".")));
      if (!block || !("block" in block.entry) || block.entry.block === "single" || block.entry.max === 1)
        continue;
      const index = Number(/\d+(?=\])/.exec(step) ?? 0);
      for (const at of [step, `${tableKey(step)}[${index + 1}]`])
        for (const { key } of leaves)
          if (key.startsWith(`${block.key}.`))
            keys.add([...steps.slice(0, i), at].join(".") + key.slice(block.key.length));
    }
  return [...keys].sort();
}

/** A block that turns something on just by being there, as `monitor_metrics` does. */
function canBeEmpty(catalog: Map<string, Argument>, key: string): boolean {
  const { entry, owner } = catalog.get(key) ?? {};
  if (!entry || owner || entry.computed || entry.required || entry.needs) return false;
  if (key.includes(".") || key === "timeouts") return false;
  return ![...catalog.values()].some((inner) => inner.entry.required && inner.key.startsWith(`${key}.`));
}
