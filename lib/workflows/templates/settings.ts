/** The settings of a pool or a cluster, and the part of them that a template passes on. A cluster's pools are not among its settings. */
import { dequal as equal } from "dequal";
import { ownKind } from "../../clouds/own-settings";
import { ARGUMENTS_AT } from "../../design/arguments";
import { pickBy } from "../../design/collections";
import type { Design, Pool } from "../../design/design";
import { fieldValue, type Field } from "../../design/fields";
import { rowIdentity } from "../../design/merge-lists";
import {
  applyEdits,
  formatPath,
  parsePath,
  startsWith,
  valueAt,
  type Edit,
  type Path,
  type PoolList,
} from "../../design/path";
import type { DesignFormat } from "../../engine/cloud-parts";
import { listAt, type Holder } from "./template";

/** A field, or an argument under "All arguments". */
export interface Setting {
  path: Path;
  label: string;
  field?: Field;
}

export const fieldsIn = (cloud: DesignFormat, list: PoolList | undefined): Field[] =>
  list === undefined
    ? cloud.fields
    : list === "pools"
      ? cloud.poolFields
      : (cloud.karpenter?.poolFields ?? []);

/** Every field, and each argument that any of the holders sets. */
export function settingsOf(cloud: DesignFormat, list: PoolList | undefined, ...holders: Holder[]): Setting[] {
  const places = list ? [ARGUMENTS_AT.pool, ARGUMENTS_AT.template] : [ARGUMENTS_AT.cluster];
  return [
    ...fieldsIn(cloud, list).map((field) => ({ path: field.path, label: field.label, field })),
    ...places.flatMap((at) =>
      [...new Set(holders.flatMap((holder) => Object.keys(valueAt(holder, at) ?? {})))].map((key) => ({
        path: [...at, key],
        label: at === ARGUMENTS_AT.template ? `${key} (launch template)` : key,
      })),
    ),
  ];
}

/** Whether a linked pool or cluster follows its template in this field or argument. */
export const isInherited = (cloud: DesignFormat, list: PoolList | undefined, path: Path) =>
  ownKind(cloud.id, list, path) === undefined;

/** Whether a template holds this field or argument. Those that are not inherited, such as a region, are starting values. */
export const isSaved = (cloud: DesignFormat, list: PoolList | undefined, path: Path) =>
  (ownKind(cloud.id, list, path) ?? "place") === "place";

type Row = Record<string, unknown>;

/** The columns of a table that are each cluster's own, such as an add-on's version. */
const ownColumns = (cloud: DesignFormat, list: PoolList | undefined, field: Field | undefined) =>
  field?.kind === "rows"
    ? field.columns.flatMap(({ path }) =>
        isInherited(cloud, list, [...field.path, ...path]) ? [] : String(path[0]),
      )
    : [];

export const wholeValue = ({ field, path }: Setting, holder: Holder) =>
  field ? fieldValue(field, holder) : valueAt(holder, path);

/** A setting's value, without the cluster's own columns. */
export function sharedValue(
  cloud: DesignFormat,
  list: PoolList | undefined,
  setting: Setting,
  holder: Holder,
): unknown {
  const value = wholeValue(setting, holder);
  if (setting.field?.kind !== "rows") return value;
  const own = ownColumns(cloud, list, setting.field);
  return (value as Row[]).map((row) =>
    pickBy(row, (cell, column) => cell !== undefined && !own.includes(column)),
  );
}

/** Values by their formatted paths. */
export type Values = Record<string, unknown>;

export function inheritedValues(cloud: DesignFormat, list: PoolList | undefined, holder: Holder): Values {
  const settings = settingsOf(cloud, list, holder).filter(({ path }) => isInherited(cloud, list, path));
  return Object.fromEntries(
    settings.map((one) => [formatPath(one.path), sharedValue(cloud, list, one, holder)]),
  );
}

/** The holder with these inherited values, and with its own settings as they were. */
export function withInherited<H extends Holder>(
  cloud: DesignFormat,
  list: PoolList | undefined,
  holder: H,
  values: Values,
): H {
  const now = inheritedValues(cloud, list, holder);
  const changed = Object.keys({ ...now, ...values }).filter((key) => !equal(now[key], values[key]));
  const edits = changed.map((key): Edit => {
    const path = parsePath(key);
    const own = ownColumns(
      cloud,
      list,
      fieldsIn(cloud, list).find((field) => equal(field.path, path)),
    );
    if (own.length === 0) return { path, value: values[key] };
    const rows = new Map(((valueAt(holder, path) ?? []) as Row[]).map((row) => [rowIdentity(row), row]));
    const ownCells = (row: Row) =>
      pickBy(rows.get(rowIdentity(row)) ?? {}, (_, column) => own.includes(column));
    return { path, value: (values[key] as Row[]).map((row) => ({ ...row, ...ownCells(row) })) };
  });
  return applyEdits(holder, edits);
}

/** The edits of a pool itself that the designer would make along with a new value, with paths from the pool. */
export function followingEdits(
  design: Design,
  list: PoolList,
  pool: Holder,
  field: Field,
  value: unknown,
): Edit[] {
  return (field.follow?.(value, { design, pool: pool as Pool }) ?? [])
    .filter(({ path }) => startsWith(path, [list, pool.name]))
    .map((edit) => ({ ...edit, path: edit.path.slice(2) }));
}

/** What `at` becomes. */
export interface Replacement {
  at: Path;
  next: Holder;
}

/** Replaces pools, and makes the edits that go with that elsewhere, as in the other pools of a shared node class. */
export function withReplacedPools(cloud: DesignFormat, design: Design, replacements: Replacement[]): Design {
  const elsewhere = replacements.flatMap(({ at, next }) => {
    const old = valueAt(design, at) as Pool;
    const pool = { ...next, name: old.name } as Pool;
    return fieldsIn(cloud, listAt(at))
      .filter((field) => field.follow && !equal(fieldValue(field, old), fieldValue(field, next)))
      .flatMap((field) => field.follow?.(fieldValue(field, next), { design, pool }) ?? [])
      .filter(({ path }) => !startsWith(path, at));
  });
  return applyEdits(design, [
    ...replacements.map(({ at, next }) => ({ path: at, value: next })),
    ...elsewhere,
  ]);
}
