import { dequal as equal } from "dequal";
import { ARGUMENTS_AT } from "@/lib/design/arguments";
import { describeValue } from "@/lib/design/describe-value";
import type { Pool } from "@/lib/design/design";
import { isRef } from "@/lib/design/ids";
import type { Conflict, Side } from "@/lib/design/merge";
import { POOL_LISTS, valueAt, type PoolList } from "@/lib/design/path";
import { linkText, templateLink } from "@/lib/design/template-link";
import { argumentLabel } from "@/lib/engine/arguments/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { describeSetting, settingIn } from "./differences";
import { poolFieldsOf, poolKey, poolNounOf } from "./selection";

export const listInConflict = ({ key }: Conflict) => POOL_LISTS.find((list) => key.startsWith(`${list}.`));

/** A conflict's key names a pool by its name, which may itself hold dots, so fields are matched as text. */
export function describeConflict(cloud: Cloud, conflict: Conflict) {
  const list = listInConflict(conflict);
  const key = `${list ? poolKey(list, { name: conflict.key.slice(list.length + 1) }) : `.${conflict.key}`}.`;
  // A provider argument is not a field, even if part of its key matches a field's path.
  const argumentAt = key.indexOf(".arguments.");
  const [found] = (list ? poolFieldsOf(cloud, list) : cloud.fields)
    .map((field) => ({ field, marker: `.${field.path.join(".")}.` }))
    .map((entry) => ({ ...entry, at: key.indexOf(entry.marker) }))
    .filter(({ at }) => (list ? at > 0 : at === 0) && (argumentAt < 0 || at < argumentAt))
    .sort((a, b) => a.at - b.at);
  const sides = [conflict.mine, conflict.theirs];
  const removable = (describe: (value: unknown, side: Side) => string) => (side: Side) =>
    conflict[side] === undefined ? "Remove" : describe(conflict[side], side);
  if (!found) {
    const plain = (value: unknown) => describeValue(undefined, value);
    const title = key.replace(/^\.|\.$/g, "");
    if (argumentAt < 0 && sides.every((value) => templateLink.safeParse(value).success))
      return {
        title: title.replace(/\.?template$/, list ? " › Template" : "Template"),
        valueOf: (side: Side) => linkText(templateLink.parse(conflict[side])),
      };
    if (list && argumentAt < 0)
      return { title, valueOf: removable((_, side) => describePool(cloud, list, conflict, side)) };
    if (title.startsWith("waivers"))
      return {
        title: title.replace(/^waivers\.?/, "Waiver › ").replace(/\.reason$/, ""),
        valueOf: removable((value) => plain(valueAt(value, ["reason"]) ?? value)),
      };
    const named = title
      .replace(
        /\.launchTemplate\.arguments\.(.*)/,
        (_, name: string) => ` › ${argumentLabel("template", name)}`,
      )
      .replace(".arguments.", " › ");
    return { title: named, valueOf: (side: Side) => plain(conflict[side]) };
  }
  const { field, marker, at } = found;
  const inside = key.slice(at + marker.length, -1);
  const titled = (...steps: string[]) =>
    [key.slice(0, at), field.label, ...steps].filter(Boolean).join(" › ");
  if (field.kind !== "rows" || !inside)
    return { title: titled(inside), valueOf: (side: Side) => describeValue(field, conflict[side]) };
  if (sides.some((value) => typeof value === "object" && !Array.isArray(value) && !isRef(value)))
    return { title: titled(inside), valueOf: removable((row) => describeValue(field, row)) };
  const column = field.columns.find(({ path }) => inside.endsWith(`.${path[0]}`));
  return {
    title: column ? titled(inside.slice(0, inside.lastIndexOf(".")), column.label) : titled(inside),
    valueOf: (side: Side) => describeValue(column, conflict[side]),
  };
}

/** Describes one side of a conflict over a whole pool by listing how it differs from the other side. */
function describePool(cloud: Cloud, list: PoolList, conflict: Conflict, side: Side): string {
  const pool = conflict[side] as Pool;
  const rival = conflict[side === "mine" ? "theirs" : "mine"] as Pool | undefined;
  const other = rival ?? (conflict.base as Pool);
  const apart = [
    ...poolFieldsOf(cloud, list),
    { label: "All arguments", path: ARGUMENTS_AT.pool },
    { label: "Launch template arguments", path: ARGUMENTS_AT.template },
  ]
    .filter((field) => field.path[0] !== "name" && !equal(settingIn(field, pool), settingIn(field, other)))
    .map((field) => `${field.label}: ${describeSetting(field, pool)}`);
  const heading = rival
    ? pool.name === rival.name
      ? `Keep this version of ${pool.name}, and discard the other version`
      : `Keep ${pool.name}, and discard ${rival.name}`
    : pool.name === other.name
      ? `Keep the edited ${poolNounOf(cloud, list)}`
      : `Keep the ${poolNounOf(cloud, list)}, renamed to ${pool.name}`;
  return [heading, ...apart].join("\n");
}
