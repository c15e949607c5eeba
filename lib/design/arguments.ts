import * as z from "zod";
import { sortedKeys } from "./json-value";
import { memoizeText } from "./memoize";
import { startsWith, type Path } from "./path";
import { freeText } from "./scalars";

/**
 * Provider arguments that no designed field sets, by key. A key is the argument's dotted path, where a repeated
 * block after the first has its index: `node_config.secondary_boot_disks[1].disk_image`. A block's own key set to
 * `true` writes the block, empty. A sensitive argument is set to `VARIABLE`, and so holds no value.
 */
export type Arguments = Record<string, ArgumentValue>;
export type ArgumentValue =
  string | number | boolean | (string | number)[] | Record<string, string | boolean>;

export const VARIABLE = { variable: true };

export const NO_SECRETS =
  'This argument is sensitive, and Slipway does not store secrets. Write { "variable": true }, and pass the value to Terraform as a variable.';

const KEY = /^([a-z]\w*(\[[1-9]\d?\])?\.)*[a-z]\w*(\[[1-9]\d?\])?$/;

/** The key without its indexes, which is how the provider table lists it. */
export const tableKey = (key: string) => key.replace(/\[\d+\]/g, "");

/** Converts a key such as `a.b[1].c` to its path in a resource's values, `["a", 0, "b", 1, "c"]`. */
export const valuePath = memoizeText((key): Path => {
  const steps = key.split(".").flatMap((step) => [tableKey(step), Number(/\d+(?=\])/.exec(step) ?? 0)]);
  return key.endsWith("]") ? steps : steps.slice(0, -1);
});

/** The reverse of `valuePath`. */
export function argumentName(path: Path): string {
  let name = "";
  for (const step of path) name += typeof step === "string" ? `.${step}` : step > 0 ? `[${step}]` : "";
  return name.slice(1);
}

const text = freeText(20_000);
const value = z.union(
  [
    text,
    z.number(),
    z.boolean(),
    z.array(z.union([text, z.number()])),
    z.record(freeText(), z.union([text, z.boolean()])),
  ],
  "Must be text, a number, true or false, a list or a map. Set each argument inside a block with a dotted key, such as block.argument.",
);

/**
 * Unknown arguments and wrong types are reported by checks, not by this schema, because a stored design must still
 * open under another provider version. Only secrets are rejected, so that they are never stored.
 */
export function argumentsSchema(entries: Record<string, object> = {}) {
  const secrets = Object.entries(entries).flatMap(([key, entry]) => ("sensitive" in entry ? key : []));
  return z
    .record(
      z
        .string()
        .regex(
          KEY,
          "Use a dotted path, such as node_config.gvnic.enabled. For the second of several blocks, add [1] after the block's name.",
        ),
      value,
    )
    .superRefine((given, context) => {
      for (const [key, held] of Object.entries(given)) {
        const inside = typeof held === "object" ? Object.keys(held).map((name) => `${key}.${name}`) : [];
        const isSecret = [key, ...inside].some((name) => secrets.includes(tableKey(name)));
        if (isSecret && JSON.stringify(held) !== JSON.stringify(VARIABLE))
          context.addIssue({
            code: "custom",
            path: [key],
            message: NO_SECRETS,
          });
      }
    })
    .overwrite(sortedKeys)
    .default({})
    .meta({
      title: "All arguments",
      description:
        "Terraform provider arguments that have no field of their own in Slipway. Each key is the argument's dotted path.",
    });
}

/** Like `argumentsSchema`, for a holder that a design has only while an argument is set in it. */
export const optionalArgumentsSchema = (entries?: Record<string, object>) =>
  argumentsSchema(entries)
    .unwrap()
    .optional()
    .overwrite((given) => (given && Object.keys(given).length > 0 ? given : undefined))
    .meta(argumentsSchema().meta() ?? {});

/** Where each holder's arguments are: from the design's root for the cluster, and from the pool for the others. */
export const ARGUMENTS_AT = {
  cluster: ["cluster", "arguments"],
  pool: ["arguments"],
  template: ["launchTemplate", "arguments"],
} as const;

/** Whether any argument sets this path in a resource's values, or something inside it. */
export const hasArgumentAt = (given: Arguments, path: Path) =>
  Object.keys(given).some((key) => startsWith(valuePath(key), path));
