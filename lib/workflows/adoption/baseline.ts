import type { KeptValue } from "../../design/adoption";
import { mapValues, pickBy } from "../../design/collections";
import type { Design } from "../../design/design";
import { rejectInput } from "../../design/problems";
import { applyImportedValues } from "../../engine/adoption/imported-values";
import { containsVariable } from "../../engine/adoption/variables";
import type { Cloud } from "../../engine/cloud";
import { compileDesign } from "../../engine/predict/compile";
import { providerOf } from "../../engine/predict/predict";
import { documentsIfAny } from "../../terraform/documents";
import { applyChanges } from "../../terraform/plan/changes";
import type { Plan } from "../../terraform/plan/plan";
import { entriesOf } from "../../terraform/provider-table";
import { addressesOf } from "../../terraform/resources";
import { priorOf, type Baseline, type StoredResource, type Value } from "../../terraform/state";
import { isUnread } from "./keep-values";
import { whyNotSameState } from "./route";

/** The resources that exist in the cloud, according to an imported design. */
export function existingResources(cloud: Cloud, design: Design, before: StoredResource[] = []) {
  const compiled = compileDesign(cloud, design, priorOf(before));
  const { resources } = applyImportedValues(cloud, design, compiled, priorOf(), () => "existing");
  const made = applyChanges(cloud.providerModel, resources, []);
  if (design.adopted?.by !== "import") return made;
  // What a provider fills in only when it creates a resource is missing after an import.
  return made.map((resource) => {
    const entries = entriesOf(cloud.providerModel.table, resource.type);
    const isMissing = (name: string) =>
      "readOnly" in (entries[name] ?? {}) && isUnread(cloud, resource.address, name);
    return {
      ...resource,
      values: pickBy(resource.values as Record<string, Value>, (_, name) => !isMissing(name)),
    };
  });
}

/** The baseline of an imported design. With `importing`, its resources are marked as still needing import blocks. */
export function adoptedBaseline(cloud: Cloud, design: Design, importing = false): Baseline {
  const resources = existingResources(cloud, design);
  // A state may hold a pool only as a block of its cluster, which no `moved` block can turn into a resource.
  const lacksAddress = ({ address, source }: StoredResource) =>
    design.adopted?.by === "state" && source.main && !(address in design.adopted.from);
  const unimported = resources
    .filter((resource) => (importing || lacksAddress(resource)) && cloud.adoption.importId(design, resource))
    .map(({ address }) => address);
  const documents = documentsIfAny(cloud.compile(design, priorOf()).documents);
  const state = { provider: providerOf(cloud), resources, ...documents, found: true };
  return { design, state: unimported.length > 0 ? { ...state, unimported } : state };
}

/**
 * A design file does not say whether its cluster has been imported yet. An import block for a resource that
 * Terraform already manages does nothing, so a bundle has one for every resource that `plan` keeps. `always` does the same
 * for a baseline that counts as applied.
 */
export function withImports(cloud: Cloud, baseline: Baseline, plan?: Plan, always = false): Baseline {
  const { design, state } = baseline;
  if (design.adopted?.by !== "import" || (state.found ? state.unimported : !always)) return baseline;
  const unimported = addressesOf(state.resources.filter((one) => cloud.adoption.importId(design, one)));
  return withoutDeletedImports({ ...baseline, state: { ...state, unimported } }, plan);
}

/** Drops the imports of resources that `plan` destroys, for a baseline whose imports may already be applied. */
export function withoutDeletedImports(baseline: Baseline, plan?: Plan): Baseline {
  const { state } = baseline;
  const deleted = new Set(addressesOf(plan?.changes.filter(({ action }) => action === "delete") ?? []));
  const unimported = state.unimported?.filter((address) => !deleted.has(address));
  return { ...baseline, state: { ...state, ...(unimported && { unimported }) } };
}

/** Switches a design to import blocks if keeping its current Terraform state would not be safe. */
export function onSafeRoute(cloud: Cloud, design: Design): Design {
  return design.adopted?.by === "state" && whyNotSameState(design.adopted)
    ? forImport(cloud, design)
    : design;
}

/** Switches an imported design to import blocks, dropping the values that an import cannot read from the cloud. */
export function forImport(cloud: Cloud, design: Design): Design {
  if (!design.adopted)
    rejectInput(
      "Only a design that was imported from an existing cluster can be adopted (brought under the exported Terraform). Create the design with slipway import.",
      "adopted",
    );
  if (design.adopted.by === "import") return design;
  const kept = mapValues(design.kept ?? {}, (all, address) => {
    const entries = Object.entries(all).flatMap(([key, own]): [string, KeptValue][] => {
      if (!isUnread(cloud, address, key) || containsVariable(own.real)) return [[key, own]];
      // An import sets a required argument to the same value that the design writes.
      const isRequired = cloud.providerModel.table.resources[address.split(".")[0] ?? ""]?.[key]?.required;
      return isRequired || own.designed === undefined ? [] : [[key, { designed: own.designed }]];
    });
    return Object.fromEntries(entries);
  });
  return { ...design, adopted: { ...design.adopted, by: "import" }, kept };
}
