import * as z from "zod";
import type { Design, Pool } from "./design";
import { orRef } from "./ids";
import { sortedKeys } from "./json-value";
import { memoize } from "./memoize";
import { valueAt, type Edit, type Path } from "./path";
import { freeText, oneOf, word } from "./scalars";

/**
 * A field is a Zod schema with a description attached. The schema validates files and requests, and
 * `fieldsOf` walks it to give the forms and the docs the same labels, help and limits.
 */

export interface Option {
  value: string;
  label?: string;
  hint?: string;
}

/** The input of a field's callbacks. `pool` is the pool being edited, and is defined only for a pool's fields. */
export interface Scope<D = Design, P = Pool> {
  design: D;
  pool: P;
}

export interface FieldOptions<S = Scope> {
  label: string;
  /** A more exact label, where the meaning depends on other fields. Read it through `labelOf`. */
  labelIn?(scope: S): string;
  help?: string;
  /** The inspector's section. It defaults to the section of the previous field. */
  group?: string;
  /** Whether the form for a new cluster asks for this field. */
  starter?: boolean;
  /** What an empty field means, or an example. */
  placeholder?: string;
  unit?: string;
  /**
   * The Terraform arguments that it sets: `node_config.spot` on its own resource, or `TYPE:argument` on others.
   * "All arguments" cannot set these. Naming a block says only that the field decides whether it is there.
   */
  sets?: string[];
  /** Whether the field also accepts a reference to the user's own Terraform, such as `module.vpc.id`. */
  referable?: boolean;
  /** Whether the field applies. If not, it is hidden and has no effect, and a check reports any value in it. */
  when?(scope: S): boolean;
  /** A value that writes nothing even where the field applies, so that check does not report it. */
  inert?: string;
  /** For a node count: whether it is the count in each of the pool's zones, and not the total. */
  perZone?(scope: S): boolean;
  /** For a table's column: whether it applies to a row. If not, that row's cell is hidden and has no effect. */
  whenRow?(row: Record<string, unknown>): boolean;
  /** Values to offer. Others may still be typed. A table's column also gets its row, as it was typed. */
  suggest?(scope: S, row?: Record<string, unknown>): Option[];
  /** Further edits that go with a new value, with paths from the design's root. `scope` is from before the edit. */
  follow?(value: unknown, scope: S): Edit[];
}

export type Control =
  /** `multiline` keeps line breaks: in notes, in a YAML or JSON document, or in a value that seldom has any. */
  | { kind: "text"; multiline?: "prose" | "code" | "rarely" }
  | { kind: "machine" }
  | { kind: "number"; min: number; max: number }
  | { kind: "toggle" }
  | { kind: "choice"; options: Option[] }
  /** A multiple selection from fixed options. */
  | { kind: "choices"; options: Option[] }
  | { kind: "list"; item: z.ZodType<string> }
  | { kind: "map"; keyLabel: string; valueLabel: string }
  | { kind: "rows"; noun: string; columns: Field[] };

export type Field = FieldOptions &
  Control & {
    /** Relative to the design, the pool or the row that the field belongs to. */
    path: Path;
    group: string;
    /** Validates and normalizes this field's value alone. Parsing `undefined` gives the default, if there is one. */
    schema: z.ZodType;
  };

/** The field's label in these scopes, such as the selected pools. If they disagree, it is the general label. */
export function labelOf(field: Pick<Field, "label" | "labelIn">, ...scopes: Scope[]): string {
  const [label, ...others] = new Set(scopes.map((scope) => field.labelIn?.(scope)));
  return label !== undefined && others.length === 0 ? label : field.label;
}

const described = new WeakMap<z.core.$ZodType, FieldOptions & Control>();

type Labels<T extends string> = Record<T, string | [label: string, hint: string]>;

const optionsOf = (labels: Labels<string>): Option[] =>
  Object.entries(labels).map(([value, text]) =>
    typeof text === "string" ? { value, label: text } : { value, label: text[0], hint: text[1] },
  );
const keysOf = <T extends string>(labels: Labels<T>) => Object.keys(labels) as T[];

const emptyAsUnset = (input: unknown) =>
  input === null || (typeof input === "string" && input.trim() === "") ? undefined : input;

/** Left out, null and empty all mean unset. */
export const optional = <T extends z.ZodType>(schema: T) =>
  z.preprocess(emptyAsUnset, schema.optional()).optional();

/** A nested object that may be left out of a file, in which case its fields take their defaults. */
export function section<T extends z.ZodRawShape>(shape: T) {
  const object = z.strictObject(shape);
  return object.prefault({} as z.input<typeof object>);
}

/**
 * A section that a design has only while some field of it is not at its default. Fields that are added to a released
 * format go in one, so that stored designs keep their bytes and their digests.
 */
export function optionalSection<T extends z.ZodRawShape>(shape: T) {
  const object = z.strictObject(shape);
  let defaults: string | undefined;
  const isAtDefaults = (value: object) =>
    JSON.stringify(value) === (defaults ??= JSON.stringify(object.safeParse({}).data));
  return object.optional().overwrite((value) => (value && isAtDefaults(value) ? undefined : value));
}

/** It is undefined for a field that is required, or that has no default. */
export const defaultOf = memoize((field: Field): unknown => field.schema.safeParse(undefined).data);

/** A field's value in its design, pool or row. In a section that is left out, that is the field's default. */
export const fieldValue = (field: Field, holder: unknown) => valueAt(holder, field.path) ?? defaultOf(field);

const uniqueList = (item: z.ZodType<string>) => z.array(item).overwrite((items) => [...new Set(items)]);

/** Rejects map keys that Zod would silently drop: `__proto__`, and keys that are equal after trimming. */
const refuseLostKeys = (input: unknown, context: z.RefinementCtx) => {
  const seen = new Set<string>();
  for (const key of Object.keys(input ?? {}).map((typed) => typed.trim())) {
    if (key === "__proto__") context.addIssue({ code: "custom", message: "__proto__ cannot be a key." });
    if (seen.has(key))
      context.addIssue({
        code: "custom",
        message: `${JSON.stringify(key)} appears twice. Spaces around a key are ignored, so remove one of the two.`,
      });
    seen.add(key);
  }
  return input;
};

/** Functions that declare fields, typed for one cloud's scope. */
export function fieldBuilders<S>() {
  function describe<T extends z.ZodType>(schema: T, options: FieldOptions<S>, control: Control): T {
    const titled = schema.meta({ title: options.label, description: options.help });
    described.set(titled, { ...(options as FieldOptions), ...control });
    return titled;
  }
  return {
    text: <T extends z.ZodType<string | undefined>>(schema: T, options: FieldOptions<S>) =>
      describe(schema, options, { kind: "text" }),
    paragraph: (max: number, options: FieldOptions<S>) =>
      describe(freeText(max).default(""), options, { kind: "text", multiline: "prose" }),
    /** Never trimmed, since indentation and a last line break have a meaning in YAML. */
    code: (max: number, options: FieldOptions<S>) =>
      describe(optional(freeText(max)), options, { kind: "text", multiline: "code" }),
    id: <T extends z.ZodType<string>>(schema: T, options: FieldOptions<S>) =>
      describe(orRef(schema), { ...options, referable: true }, { kind: "text" }),
    optionalId: (options: FieldOptions<S>, schema: z.ZodType<string> = word(1024)) =>
      describe(optional(orRef(schema)), { ...options, referable: true }, { kind: "text" }),
    ids: (options: FieldOptions<S>, item: z.ZodType<string> = word(1024)) =>
      describe(orRef(uniqueList(item)).default([]), { ...options, referable: true }, { kind: "list", item }),
    machine: <T extends z.ZodType<string>>(schema: T, options: FieldOptions<S>) =>
      describe(schema, options, { kind: "machine" }),
    number: (initial: number, [min, max]: [number, number], options: FieldOptions<S>) =>
      describe(z.int().min(min).max(max).default(initial), options, { kind: "number", min, max }),
    optionalNumber: ([min, max]: [number, number], options: FieldOptions<S>) =>
      describe(optional(z.int().min(min).max(max)), options, { kind: "number", min, max }),
    toggle: (initial: boolean, options: FieldOptions<S>) =>
      describe(z.boolean().default(initial), options, { kind: "toggle" }),
    choice: <T extends string>(initial: NoInfer<T>, labels: Labels<T>, options: FieldOptions<S>) =>
      describe(oneOf(keysOf(labels)).default(initial as z.core.util.NoUndefined<T>), options, {
        kind: "choice",
        options: optionsOf(labels),
      }),
    choices: <T extends string>(initial: NoInfer<T>[], labels: Labels<T>, options: FieldOptions<S>) =>
      describe(
        z
          .array(oneOf(keysOf(labels)))
          .overwrite((chosen) => keysOf(labels).filter((value) => chosen.includes(value)))
          .default(initial),
        options,
        { kind: "choices", options: optionsOf(labels) },
      ),
    list: (item: z.ZodType<string>, options: FieldOptions<S>, { initial = [] as string[], min = 0 } = {}) =>
      describe(uniqueList(item).min(min).prefault(initial), options, { kind: "list", item }),
    map: (options: FieldOptions<S>, keyLabel = "Key", valueLabel = "Value") =>
      describe(
        z.preprocess(refuseLostKeys, z.record(word(320), freeText()).overwrite(sortedKeys)).default({}),
        options,
        { kind: "map", keyLabel, valueLabel },
      ),
    rows<T extends z.ZodRawShape>(
      noun: string,
      shape: T,
      options: FieldOptions<S>,
      read = (input: unknown) => input,
    ) {
      const row = z.strictObject(shape);
      return describe(z.preprocess(read, z.array(row)).default([]), options, {
        kind: "rows",
        noun,
        columns: fieldsOf(row),
      });
    },
  };
}

/** For `sets`: some of a block's arguments. */
export const inside = (block: string, ...names: string[]) => names.map((name) => `${block}.${name}`);

/** For `sets`: a block that the field adds or removes, and the arguments that it sets in that block. */
export const blockWith = (name: string, ...names: string[]) => [name, ...inside(name, ...names)];

/** Lists the fields of an object schema in their declared order. It does not descend into a design's pools. */
export function fieldsOf(root: z.ZodType): Field[] {
  const fields: Field[] = [];
  const walk = (schema: z.core.$ZodType, path: Path) => {
    const description = described.get(schema);
    if (description) {
      const group = description.group ?? fields.at(-1)?.group ?? "General";
      fields.push({ ...description, group, path, schema: schema as z.ZodType });
    } else if (schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional)
      walk(schema.unwrap(), path);
    else if (schema instanceof z.ZodObject)
      for (const [key, inner] of Object.entries<z.ZodType>(schema.shape)) walk(inner, [...path, key]);
  };
  walk(root, []);
  return fields;
}
