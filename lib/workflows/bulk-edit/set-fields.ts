/** Sets an edit's fields on a cluster or on some of its pools, as the designer would. */
import { dequal as equal } from "dequal";
import { isAssumed } from "../../design/assumed";
import { groupBy } from "../../design/collections";
import type { Design, Pool } from "../../design/design";
import { editField, poolsIn } from "../../design/edit";
import { defaultOf, fieldValue, type Field, type Scope } from "../../design/fields";
import { applyEdits, poolNamed, type PoolList } from "../../design/path";
import { validate, type Problem } from "../../design/problems";
import { listOf } from "../../design/words";
import { causeOf } from "../../engine/checks/unused-fields";
import type { Cloud } from "../../engine/cloud";
import type { BulkEdit } from "./edit";
import { listEditOf, placeOfKey, settingsOf, type Setting } from "./settings";
import { editableFields } from "./shared-fields";

/** Some pools of one list, by name. Without a list, it is the cluster. */
interface Target {
  list?: PoolList;
  names: string[];
}

function scopesOf(design: Design, { list, names }: Target): Scope[] {
  const wanted = new Set(names);
  const pools = list ? poolsIn(design, list).filter(({ name }) => wanted.has(name)) : [undefined];
  return pools.map((pool) => ({ design, pool: pool as Pool }));
}

/** The field's whole new value, which for an entry is the map with that entry. Undefined unsets the field. */
function newValue({ field, entry }: Setting, value: unknown, current: unknown): unknown {
  const items = listEditOf(field, value);
  // A reference to the user's own Terraform has no items to keep, so the field's schema refuses the value.
  if (items && Array.isArray(current ?? [])) {
    const [add = [], remove = []] = [items.add, items.remove].map((own) =>
      own?.length ? (field.schema.parse(own) as unknown[]) : [],
    );
    const isIn = (list: unknown[], item: unknown) =>
      list.some((own) => JSON.stringify(own) === JSON.stringify(item));
    const kept = ((current ?? []) as unknown[]).filter((item) => !isIn(remove, item));
    const edited = [...kept, ...add.filter((item) => !isIn(kept, item))];
    return edited.length === 0 && defaultOf(field) === undefined ? undefined : edited;
  }
  if (entry === undefined) return value ?? undefined;
  const map = applyEdits(current ?? {}, [{ path: [entry], value: value ?? undefined }]);
  return Object.keys(map).length > 0 ? map : defaultOf(field);
}

function inapplicableText(cloud: Cloud, field: Field, scopes: Scope[], list?: PoolList): string[] {
  const idle = scopes.filter((scope) => field.when && !field.when(scope));
  const byCause = groupBy(idle, (scope) => causeOf(cloud, editableFields(cloud, list), field, scope));
  return [...byCause].map(([cause, own]) =>
    list
      ? `“${field.label}” has no effect on ${listOf(own.map(({ pool }) => pool.name))} ${cause}. Select fewer pools, or leave this cluster out.`
      : `“${field.label}” has no effect ${cause}. Leave this cluster out.`,
  );
}

export function setFields(cloud: Cloud, start: Design, edit: BulkEdit, target: Target) {
  const { list } = target;
  const problems: Problem[] = [];
  let design = start;
  for (const { key, value, setting } of settingsOf(cloud, edit, list ?? "")) {
    const report = (message: string) => (problems.push({ path: placeOfKey(key), message }), []);
    if (!setting) {
      report(`${cloud.label} has no field ${key}. Leave this cluster out.`);
      continue;
    }
    const { field } = setting;
    const inZones = edit.sizes && field.perZone && typeof value === "number" && cloud.clusterModel(design);
    const edits = scopesOf(design, target).flatMap((scope) => {
      const current = fieldValue(field, scope.pool ?? design);
      let wanted = newValue(setting, value, current);
      if (inZones && field.perZone?.(scope) && field.when?.(scope)) {
        const zones = poolNamed(inZones, scope.pool.name)?.zones.length || 1;
        if (value % zones !== 0)
          return report(
            `${scope.pool.name} counts its nodes per zone, and a total of ${value} cannot be divided among its ${zones} zones. Use a multiple of ${zones}, or edit the ${cloud.label} clusters in a separate round.`,
          );
        wanted = value / zones;
      }
      const read = validate(field.schema, wanted);
      if (!read.ok) return read.problems.flatMap(({ message }) => report(`${key}: ${message}`));
      const isThere = equal(read.value, current);
      if (isThere && list !== "karpenterPools" && isAssumed(start, field.path, scope.pool))
        return report(
          `“${field.label}” already has this value${list ? ` on ${scope.pool.name}` : ""}, but only because the import assumed it. Enter the real value in the designer, or leave this cluster out.`,
        );
      // A value that is already there must not run `follow`. Unsetting is never skipped, as a default may vary by pool.
      if (isThere && wanted !== undefined) return [];
      return editField(design, field, wanted === undefined ? wanted : read.value, scope.pool, list);
    });
    design = applyEdits(design, edits);
    if (list && key === "name" && edits.length > 0) target = { list, names: [String(edits[0]?.value)] };
  }
  return { design, problems, target };
}

/** One field may switch another on, so this is asked only of the finished and validated design. */
export const inapplicableFields = (cloud: Cloud, design: Design, edit: BulkEdit, target: Target): Problem[] =>
  settingsOf(cloud, edit, target.list ?? "").flatMap(({ key, value, setting }) =>
    setting && value !== null
      ? inapplicableText(cloud, setting.field, scopesOf(design, target), target.list).map((message) => ({
          path: placeOfKey(key),
          message,
        }))
      : [],
  );
