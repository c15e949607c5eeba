import { dequal as equal } from "dequal";
import type { KeptValue } from "../../design/adoption";
import { argumentName, tableKey, valuePath } from "../../design/arguments";
import type { Design } from "../../design/design";
import { sortedKeys, type Json } from "../../design/json-value";
import { applyEdits, valueAt, type Path } from "../../design/path";
import { templateValueEdits } from "../../engine/adoption/imported-values";
import { includesKey } from "../../engine/adoption/policy";
import { bodyToJson } from "../../engine/adoption/values";
import { keptJson, variableEdits } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { compileDesign } from "../../engine/predict/compile";
import type { Rename } from "../../terraform/plan/plan";
import { priorOf, type StoredResource, type Value } from "../../terraform/state";

export interface Place {
  address: string;
  path: Path;
}

export const isUnread = (cloud: Cloud, address: string, key: string) =>
  includesKey(cloud.adoption.stateOnly, address.split(".")[0] ?? "", tableKey(key));

/** Gives each copy of a pool the Terraform variables of its original, and the same launch template. */
export function withCopiedVariables(cloud: Cloud, design: Design, copies: Rename[]): Design {
  if (!design.kept || copies.length === 0) return design;
  const { resources } = compileDesign(cloud, design, () => undefined);
  const addressOf = (pool: string) =>
    resources.find(({ source }) => source.main && source.pool === pool)?.address ?? "";
  const edits = copies.flatMap((pools) => [
    ...variableEdits(design, addressOf(pools.from), addressOf(pools.to)),
    ...templateValueEdits(cloud, design, pools),
  ]);
  return applyEdits(design, edits);
}

/**
 * Records the values that `resources` have at `places` as imported values, so that the bundle writes them. Existing
 * imported values are recorded again against what the design's fields write now.
 */
export function keepImportedValues(
  cloud: Cloud,
  design: Design,
  resources: StoredResource[],
  places: Place[],
): Design {
  const stored = priorOf(resources);
  const reals = new Map<string, Record<string, Json | undefined>>();
  const keep = (address: string, key: string, real?: Json) =>
    reals.set(address, { ...reals.get(address), [key]: real });
  for (const [address, all] of Object.entries(design.kept ?? {}))
    for (const [key, { real }] of Object.entries(all)) keep(address, key, real);
  for (const { address, path } of places) {
    const value = valueAt(stored(address), path) as Value | undefined;
    keep(address, argumentName(path), keptJson(value) ?? undefined);
  }

  const [first, later] = [priorOf(), stored].map((prior) => {
    const compiled = compileDesign(cloud, design, prior);
    return new Map(
      compiled.resources
        .filter(({ address }) => reals.has(address))
        .map(({ address, body }) => [address, bodyToJson(body)]),
    );
  });
  const kept = [...reals].flatMap(([address, all]) => {
    const entries = Object.entries(all).flatMap(([key, real]): [string, KeptValue][] => {
      const [unprompted, designed] = [first, later].map(
        (prints) => valueAt(prints?.get(address), valuePath(key)) as Json | undefined,
      );
      // The design may switch to import blocks later, and must then detect edits of arguments that an import leaves
      // unset.
      const marks = real !== undefined && design.adopted?.by === "state" && isUnread(cloud, address, key);
      if (!marks && equal(real, designed) && equal(real, unprompted)) return [];
      return [[key, { ...(real !== undefined && { real }), ...(designed !== undefined && { designed }) }]];
    });
    return entries.length > 0 && later?.has(address) ? [[address, Object.fromEntries(entries)] as const] : [];
  });
  const { kept: _, ...rest } = design;
  return kept.length > 0 ? { ...rest, kept: sortedKeys(Object.fromEntries(kept)) } : rest;
}
