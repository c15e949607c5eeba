import { dequal as equal } from "dequal";
import { targetValues, type FieldTarget } from "@/components/fields/apply-input";
import { fieldAt } from "@/components/fields/describe";
import { listOfPart, selectedPools, type Selection } from "@/components/fields/selection";
import { groupBy } from "@/lib/design/collections";
import { poolsIn } from "@/lib/design/edit";
import { fieldValue, type Field, type Option } from "@/lib/design/fields";
import { isPoolList, itemNamed, parsePath, poolNamed, withPoolIndex, type Path } from "@/lib/design/path";
import { offeredVersions } from "@/lib/engine/live/offers";
import { findReplacementHints, type ReplacementHints } from "@/lib/engine/replacement-hints";
import type { Review } from "@/lib/engine/review";

/** The findings, baseline value and replacement hints that the inspector shows for a field. */

/** Finds the visible field that a design path refers to. */
export function visibleFieldAt(fields: Field[], { part, pools }: Selection, path: Path): Field | undefined {
  if (!isPoolList(part))
    return path.length === 1 && (path[0] === "cluster" || path[0] === "network")
      ? undefined
      : fieldAt(fields, path);
  return path[0] === part && pools.includes(path[1] as number) ? fieldAt(fields, path.slice(2)) : undefined;
}

export const findingsByField = (fields: Field[], selection: Selection, { design, findings }: Review) =>
  groupBy(findings, ({ path }) => visibleFieldAt(fields, selection, withPoolIndex(design, parsePath(path))));

/** The baseline's value of a field, if this change edits it. Undefined when several pools are selected. */
export function baselineValueIfEdited(
  { design, baseline }: Review,
  target: FieldTarget,
): { value: unknown } | undefined {
  if (!baseline || baseline.design.retired || target.pools.length > 1) return undefined;
  const [pool] = selectedPools(design, target);
  const owner = pool ? itemNamed(poolsIn(baseline.design, listOfPart(target)), pool.name) : baseline.design;
  const value = fieldValue(target.field, owner);
  return owner && !equal(value, targetValues(design, target)[0]) ? { value } : undefined;
}

/** For a Kubernetes version, the choices that the cluster's snapshot lists. */
export function versionsOnOffer(
  { cloud, facts }: Review,
  { field, pools }: FieldTarget,
  today: string,
): Option[] | undefined {
  const path = field.path.join(".");
  const isNodes = path === (pools.length > 0 ? "version" : "cluster.nodeVersion");
  if (!facts?.versions || !(isNodes || path === "cluster.version")) return undefined;
  return offeredVersions(cloud, facts, today, isNodes ? "nodes" : "controlPlane");
}

/** Trial plans cost time, and pools seldom differ in what replaces them, so a large selection is sampled. */
const MAX_SAMPLED_POOLS = 8;

export function replacementHintsFor(review: Review, { field, part, pools }: FieldTarget): ReplacementHints {
  // Terraform does not manage a Karpenter pool.
  if (part === "karpenterPools") return {};
  if (pools.length === 0) return findReplacementHints(review, field);
  const all = pools
    .flatMap((i) => poolNamed(review.baseline?.design, review.design.pools[i]?.name) ?? [])
    .slice(0, MAX_SAMPLED_POOLS)
    .map(({ name }) => findReplacementHints(review, field, name));
  const always = all.find(({ replaces }) => replaces);
  const byValue = all.flatMap(({ byValue }) => Object.entries(byValue ?? {}));
  return always ?? (byValue.length > 0 ? { byValue: Object.fromEntries(byValue) } : {});
}
