import { dequal as equal } from "dequal";
import { defaultOf, type Field } from "@/lib/design/fields";
import { isRef, type Ref } from "@/lib/design/ids";
import { formatPath, valueAt } from "@/lib/design/path";
import { validate, type Problem, type Validated } from "@/lib/design/problems";

/**
 * A form value is what a control holds, and may be invalid: text for a number, and rows of cells for a map or a
 * table. `undefined` means that the selected pools have different values.
 */
export type CellValue = string | boolean | string[] | Ref | SwitchedValue;
export type FormValue = CellValue | CellValue[][];

/** A control that was switched between a value and a reference. It keeps the other for a switch back. */
export interface SwitchedValue {
  shown: CellValue | undefined;
  hidden: CellValue | undefined;
}

export const isSwitched = (form: FormValue | CellValue[] | undefined): form is SwitchedValue =>
  typeof form === "object" && "shown" in form;

/** Returns a form value without the hidden side of its reference switches. */
export function visibleValue(form: FormValue | CellValue[] | undefined): FormValue | undefined {
  if (isSwitched(form)) return form.shown;
  return Array.isArray(form) ? (form.map(visibleValue) as FormValue) : form;
}

export function toForm(field: Field, value: unknown): FormValue {
  if (field.referable && isRef(value)) return value;
  switch (field.kind) {
    case "toggle":
      return Boolean(value);
    case "list":
    case "choices":
      return Array.isArray(value) ? value.map(String) : [];
    case "map":
      return Object.entries((value ?? {}) as Record<string, string>);
    case "rows":
      return ((value ?? []) as object[]).map((row) =>
        field.columns.map((column) => toForm(column, valueAt(row, column.path)) as CellValue),
      );
    default:
      return value === undefined ? "" : String(value);
  }
}

/** Whether a field's default is to hold nothing. */
export function canBeEmpty(field: Field): boolean {
  const { success, data } = field.schema.safeParse(undefined);
  return success && field.kind !== "toggle" && equal(toForm(field, data), toForm(field, undefined));
}

export function blankRow(field: Field): CellValue[] {
  return field.kind === "rows"
    ? field.columns.map((column) => toForm(column, defaultOf(column)) as CellValue)
    : ["", ""];
}

function inputOf(field: Field, form: FormValue | undefined): unknown {
  if (field.kind !== "number" || typeof form !== "string") return form;
  if (form.trim() === "") return undefined;
  // Anything else stays text, so that the schema's error quotes what was typed.
  return /^-?\d+(\.\d+)?$/.test(form.trim()) ? Number(form) : form;
}

/** A row's cells by their keys in the design. They are not validated. */
export const rowInput = (columns: Field[], row: CellValue[]): Record<string, unknown> =>
  Object.fromEntries(columns.map((column, i) => [column.path[0], inputOf(column, row[i])]));

function readRows(field: Field, form: CellValue[][]): Validated<unknown> {
  const blank = blankRow(field);
  const rows = form.filter((row) => !equal(row, blank));
  if (field.kind !== "rows") {
    const keys = rows.map(([key]) => String(key).trim());
    const twice = keys.find((key, i) => keys.indexOf(key) !== i);
    if (twice === undefined) return validate(field.schema, Object.fromEntries(rows));
    return {
      ok: false,
      problems: [
        {
          path: formatPath([twice]),
          message: "This key is used more than once. Remove or rename the duplicate.",
        },
      ],
    };
  }
  const result = validate(
    field.schema,
    rows.map((row) => rowInput(field.columns, row)),
  );
  if (result.ok) return result;
  const onScreen = (problem: Problem) => ({
    ...problem,
    path: problem.path.replace(/^\[(\d+)\]/, (_, i: string) => `[${form.indexOf(rows[Number(i)] ?? [])}]`),
  });
  return { ok: false, problems: result.problems.map(onScreen) };
}

/** The field's value, or its problems with paths from the field. Rows left blank do not count. */
export function fromForm(field: Field, form: FormValue): Validated<unknown> {
  if (field.kind === "map" || field.kind === "rows") return readRows(field, form as CellValue[][]);
  return validate(field.schema, inputOf(field, form));
}

const isCollection = (field: Field) => ["list", "choices", "map", "rows"].includes(field.kind);

type Item = string | CellValue[];

const itemsOf = (form: FormValue) => form as Item[];
const has = (items: Item[], item: Item) =>
  items.some((other) => equal(visibleValue(other), visibleValue(item)));
const without = (items: Item[], others: Item[]) => items.filter((item) => !has(others, item));

/** What several pools have in common: the same value, or the entries that all of them hold. */
export function sharedForm(field: Field, values: unknown[]): FormValue | undefined {
  const [first, ...rest] = values.map((value) => toForm(field, value));
  if (first === undefined || rest.every((form) => equal(form, first))) return first;
  if (isCollection(field) && ![first, ...rest].some(isRef))
    return itemsOf(first).filter((item) => rest.every((form) => has(itemsOf(form), item))) as FormValue;
  return undefined;
}

/** One of the values that the selected pools differ in: a whole value, or one entry of a list. */
export interface Variant {
  value: unknown;
  /** Indexes into the values that were compared. */
  holders: number[];
}

/** The values or entries that only some of the pools have. It is empty when all pools agree. */
export function variantsOf(field: Field, values: unknown[]): Variant[] {
  if (values.length < 2) return [];
  const parts = (value: unknown) => {
    if (!isCollection(field) || (field.referable && isRef(value))) return [value];
    return field.kind === "map"
      ? Object.entries(value ?? {}).map((entry) => Object.fromEntries([entry]))
      : ((value ?? []) as unknown[]);
  };
  const found = new Map<string, Variant>();
  for (const [i, value] of values.entries())
    for (const part of parts(value)) {
      const key = JSON.stringify([part]);
      const variant = found.get(key) ?? { value: part, holders: [] };
      if (variant.holders.at(-1) !== i) variant.holders.push(i);
      found.set(key, variant);
    }
  return [...found.values()].filter(({ holders }) => holders.length < values.length);
}

/**
 * Repeats on `onto` the edit that turned `before` into `after`. In a list, the entries that only `onto` has
 * stay where they are. Any other control simply takes `after`.
 */
export function replayEdit(
  field: Field,
  before: FormValue | undefined,
  after: FormValue,
  onto: FormValue,
): FormValue {
  if (!isCollection(field) || before === undefined || ![before, after, onto].every(Array.isArray))
    return after;
  if (equal(before, onto)) return after;
  const removed = without(itemsOf(before), itemsOf(after));
  const added = without(itemsOf(after), itemsOf(before));
  const overridden = (item: Item) =>
    field.kind === "map" ? added.some(([key]) => String(key).trim() === item[0]) : has(added, item);
  const waiting = [...added];
  const kept = itemsOf(onto).flatMap((item) => {
    if (has(removed, item)) return waiting.splice(0, 1);
    return overridden(item) && !has(itemsOf(before), item) ? [] : [item];
  });
  return [...kept, ...waiting] as FormValue;
}
