import { designDifferences, type DesignDifference } from "@/components/fields/differences";
import type { Cloud } from "@/lib/engine/cloud";
import { templateDesign } from "@/lib/workflows/templates/save";
import type { Holder, TemplateKind } from "@/lib/workflows/templates/template";

/** What differs between two versions of a template. A pool template with a new name is still the same pool. */
export function versionDifferences(
  cloud: Cloud,
  kind: TemplateKind,
  before: Holder,
  after: Holder,
): DesignDifference[] {
  const hosted = (values: Holder) =>
    templateDesign(cloud, { kind, values: { ...values, name: after.name } }).design;
  const renamed = { owner: after.name, label: "Name", before: before.name, after: after.name };
  return [
    ...(before.name === after.name ? [] : [renamed]),
    ...designDifferences(cloud, hosted(before), hosted(after)),
  ];
}
