import { ARGUMENTS_AT } from "@/lib/design/arguments";
import type { Design, Pool } from "@/lib/design/design";
import { poolsIn } from "@/lib/design/edit";
import { labelOf, type Field } from "@/lib/design/fields";
import { isPoolList, itemNamed, parsePath, startsWith, withPoolName, type Path } from "@/lib/design/path";
import type { Problem } from "@/lib/design/problems";
import { argumentLabel } from "@/lib/engine/arguments/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { poolFieldsOf, poolKey } from "./selection";

/** The field that holds a path or, for a path to a whole section, its first. */
export function fieldAt(fields: Field[], path: Path): Field | undefined {
  if (path.length === 0) return undefined;
  return (
    fields.find((field) => startsWith(path, field.path)) ??
    fields.find((field) => startsWith(field.path, path))
  );
}

/** The label of the provider argument that a path leads to. */
export function argumentLabelAt(path: Path): string | undefined {
  const at = path.indexOf("arguments");
  const key = at < 0 ? undefined : path[at + 1];
  const part = path[at - 1] === ARGUMENTS_AT.template[0] ? "template" : "pool";
  return key === undefined ? key : argumentLabel(part, String(key));
}

/** Describes a design path in the form's labels, such as `core › Machine type`. */
export function describePath(cloud: Cloud, design: Design, path: Path): string {
  const [list, name] = withPoolName(design, path);
  const argument = argumentLabelAt(path);
  const joined = (owner: string, label?: string) => [owner, label ?? argument].filter(Boolean).join(" › ");
  if (!isPoolList(list) || typeof name !== "string") {
    const field = fieldAt(cloud.fields, path.length > 1 || list === "name" ? path : []);
    return joined(list === "network" ? "Network" : "Cluster", field?.label);
  }
  const pool = itemNamed(poolsIn(design, list), name) as Pool | undefined;
  const field = fieldAt(poolFieldsOf(cloud, list), path.slice(2));
  return joined(poolKey(list, { name }), field && pool ? labelOf(field, { design, pool }) : field?.label);
}

export const describeProblemIn = (cloud: Cloud, design: Design, { path, message }: Problem) =>
  `${describePath(cloud, design, parsePath(path))}: ${message}`;
