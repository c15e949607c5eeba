/** Splits a field's two values into the smallest parts that differ, so that each can be copied without the others. */
import { dequal as equal } from "dequal";
import { describeValue } from "../../design/describe-value";
import type { Field } from "../../design/fields";
import { byIdentity, rowIdentity } from "../../design/merge-lists";
import { applyEdits, valueAt } from "../../design/path";

export interface FieldPart {
  /** A map's key, or a row and its column. It is empty for the whole field. */
  steps: string[];
  /** The steps as they are shown, if that differs. */
  titles?: string[];
  left: unknown;
  right: unknown;
  describe(value: unknown): string;
  /** The column that holds the values, if they are cells of a table. */
  column?: Field;
  /** Returns the field's value with the left side's part in it. */
  put(current: unknown): unknown;
}

const unordered = (value: unknown) =>
  Array.isArray(value) ? value.map((item) => JSON.stringify(item)).sort() : value;

export const areAlike = (left: unknown, right: unknown) => equal(unordered(left), unordered(right));

export const wholeField = (field: Field, left: unknown, right: unknown): FieldPart => ({
  steps: [],
  left,
  right,
  describe: (value) => describeValue(field, value),
  put: () => left,
});

function mapParts(left: object, right: object): FieldPart[] {
  return Object.keys({ ...left, ...right }).map((key) => ({
    steps: [key],
    left: valueAt(left, [key]),
    right: valueAt(right, [key]),
    describe: (value) => (value === "" ? "empty" : describeValue(undefined, value)),
    put: (current) => applyEdits(current, [{ path: [key], value: valueAt(left, [key]) }]),
  }));
}

function rowParts(field: Field & { kind: "rows" }, id: string, left: unknown, right: unknown): FieldPart[] {
  const title = id.replace(/ .*/, "");
  const isRow = (row: unknown) => rowIdentity(row) === id;
  if (left === undefined || right === undefined) {
    const put = (rows: unknown) => [...(rows as unknown[]).filter((row) => !isRow(row)), left ?? []].flat();
    return [{ ...wholeField(field, left, right), steps: [id], titles: [title], put }];
  }
  return field.columns
    .filter(({ whenRow }) => [left, right].some((row) => whenRow?.(row as Record<string, unknown>) ?? true))
    .map((column) => {
      const { path, label } = column;
      const value = valueAt(left, path);
      return {
        ...wholeField(column, value, valueAt(right, path)),
        steps: [id, label],
        titles: [title, label],
        column,
        put: (rows) =>
          (rows as unknown[]).map((row) => (isRow(row) ? applyEdits(row, [{ path, value }]) : row)),
      };
    });
}

function allParts(field: Field, left: unknown, right: unknown): FieldPart[] {
  if (field.kind === "map") return mapParts(left as object, right as object);
  if (field.kind === "rows") {
    const [own, other] = [left, right].map((rows) => byIdentity(rows as unknown[], rowIdentity));
    if (own && other)
      return [...new Set([...own.keys(), ...other.keys()])].flatMap((id) =>
        rowParts(field, id, own.get(id), other.get(id)),
      );
  }
  return [wholeField(field, left, right)];
}

export const differingParts = (field: Field, left: unknown, right: unknown): FieldPart[] =>
  areAlike(left, right)
    ? []
    : allParts(field, left, right).filter((part) => !areAlike(part.left, part.right));
