import { dequal as equal } from "dequal";
import type { Design, Pool } from "@/lib/design/design";
import { poolsIn, withPools } from "@/lib/design/edit";
import { defaultOf, fieldValue } from "@/lib/design/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { templateDesign } from "@/lib/workflows/templates/save";
import { fieldsIn } from "@/lib/workflows/templates/settings";
import { LIST_OF_KIND, type TeamTemplate } from "@/lib/workflows/templates/template";

/**
 * A design in which to show a template. Which fields a pool has depends on its cluster, as with Auto Mode, so a pool goes
 * into the built-in cluster that hides the fewest of its values.
 */
export function hostDesign(cloud: Cloud, template: Pick<TeamTemplate, "kind" | "values">): Design {
  const [usual, list] = [templateDesign(cloud, template).design, LIST_OF_KIND[template.kind]];
  if (!list) return usual;
  const pool = template.values as Pool;
  const set = fieldsIn(cloud, list).filter((field) => !equal(fieldValue(field, pool), defaultOf(field)));
  const hidden = (design: Design) => set.filter(({ when }) => when?.({ design, pool }) === false).length;
  return cloud.templates
    .filter(({ design }) => poolsIn(design, list).length > 0)
    .map(({ design }) => withPools(design, list, [pool]))
    .reduce((best, design) => (hidden(design) < hidden(best) ? design : best), usual);
}
