import { groupBy } from "../../../design/collections";
import type { Json } from "../../../design/json-value";
import { memoize } from "../../../design/memoize";
import type { ImportedResource, JsonObject } from "../../../engine/import/importer";
import { asText, textAt } from "../../../engine/import/json-access";
import { TEMPLATE } from "../provider-model";

const templatesBy = memoize((resources: ImportedResource[], key: string) =>
  groupBy(
    resources.filter(({ type }) => type === TEMPLATE),
    ({ values }): Json | undefined => values[key],
  ),
);

/** The launch templates that have this `id` or `name`. */
export const findTemplates = <R extends ImportedResource>(
  resources: R[],
  key: string,
  value: Json | undefined,
) => (templatesBy(resources, key).get(value) ?? []) as R[];

/** The versions that the files have of the template in a group's `launch_template` block. */
export function versionsOf(used: JsonObject, all: ImportedResource[]): ImportedResource[] {
  const key = textAt(used, "id") ? "id" : "name";
  return findTemplates(all, key, used[key]);
}

/** A state has only the latest version. A description can be of any, and has its number under `version`. */
export const versionOf = ({ values }: ImportedResource) => asText(values.version ?? values.latest_version);

/** The version that a group runs. Another version says nothing certain about it. */
export function runningVersion(used: JsonObject, all: ImportedResource[]): ImportedResource | undefined {
  const versions = versionsOf(used, all);
  if (used.version !== "$Latest") return versions.find((own) => versionOf(own) === used.version);
  return versions.toSorted((a, b) => Number(versionOf(b)) - Number(versionOf(a)))[0];
}
