/** The parts of a drift check that concern launch templates. */
import { dequal as equal } from "dequal";
import type { Design } from "../../design/design";
import { memoize } from "../../design/memoize";
import { applyEdits, valueAt, type Path } from "../../design/path";
import { keptJson } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { hasLeaf } from "../../engine/import/json-access";
import { priorOf, type Baseline, type StoredResource, type Value, type Values } from "../../terraform/state";
import { namesIn } from "../../terraform/values";
import { existingResources } from "../adoption/baseline";
import { keepImportedValues, type Place } from "../adoption/keep-values";

export const templatesIn = ({ providerModel }: Cloud, resources: StoredResource[]) =>
  resources.filter(({ type, source }) => type === providerModel.templateType && source.pool !== undefined);

const differingNames = (a: Values, b: Values | undefined) =>
  namesIn(a, b).filter((name) => name !== "launch_template" && !equal(a[name], b?.[name]));

/** Whether it has only literals and imported variables. */
const isKeepable = (value: Value | undefined) =>
  value === undefined || !hasLeaf(keptJson(value), (leaf) => leaf === null);

/**
 * An imported design whose groups name their templates by ID and version. The baseline decides which templates the
 * bundle manages, and a snapshot is imported without it, so groups are always compared in this form.
 */
export const withoutTemplates = memoize((cloud: Cloud, imported: Design): Design => {
  const { templates } = imported.adopted ?? {};
  if (!templates) return imported;
  const owning = existingResources(cloud, imported);
  const edits = templatesIn(cloud, owning).map(({ address, source: { pool = "" } }) => ({
    path: ["pools", pool, "launchTemplate"],
    value: { mode: "existing", ...templates[address] },
  }));
  const design = applyEdits(imported, edits);
  const real = priorOf(owning);
  // A field about the template can also decide one of the group's arguments, such as its instance types.
  const places = existingResources(cloud, design).flatMap(({ address, values }) =>
    differingNames(values, real(address))
      .filter((name) => isKeepable(real(address)?.[name]))
      .map((name) => ({ address, path: [name] })),
  );
  return keepImportedValues(cloud, design, owning, places);
});

/**
 * Where the design that accepts a template's drift needs imported values to match the state. A field can write several
 * arguments, so this includes the others that taking it changed.
 */
export function templatePlaces(
  cloud: Cloud,
  before: Design,
  { design, state }: Baseline,
  drifts: { resource: StoredResource; path?: Path }[],
): Place[] {
  const drifted = drifts.flatMap(({ resource, path }) =>
    path && !resource.source.main ? { ...resource, path } : [],
  );
  if (drifted.length === 0) return [];
  const pools = new Set(drifted.map(({ source }) => source.pool));
  const [was, stored] = [priorOf(existingResources(cloud, before)), priorOf(state.resources)];
  const edited = existingResources(cloud, design)
    .filter(({ source }) => pools.has(source.pool))
    .flatMap(({ address, values }) =>
      differingNames(values, was(address)).map((name) => ({ address, path: [name] })),
    );
  // A whole list of blocks is kept, because the design may write them in another order. It cannot hold a reference.
  return [...drifted, ...edited].flatMap(({ address, path }) => {
    const canKeep = (own: Path) => isKeepable(valueAt(stored(address), own) as Value | undefined);
    const kept = [path.slice(0, 1), path].find(canKeep);
    return kept ? { address, path: kept } : [];
  });
}
