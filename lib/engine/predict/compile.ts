/** Compiles a design into the resources that its bundle writes, and plans them. */
import type { Design } from "../../design/design";
import { ignoreUnstable, withCanonicalValues } from "../../terraform/normalizations";
import { planResources, type Planned } from "../../terraform/plan/changes";
import { disableRemovedBlocks } from "../../terraform/plan/unsent";
import type { Module } from "../../terraform/resources";
import { priorOf, type Baseline, type Prior } from "../../terraform/state";
import { applyImportedValues, type WriteMode } from "../adoption/imported-values";
import { withArguments } from "../arguments/write";
import type { Cloud } from "../cloud";
import { timeoutsFor, type TimeoutsOf } from "./timeouts";

/** The resources that the design's fields and arguments write, before its imported values are applied. */
export function compileDesign(cloud: Cloud, design: Design, prior: Prior): Module {
  const compiled = cloud.compile(design, prior);
  if (design.retired) return { ...compiled, resources: [], outputs: [], documents: undefined };
  const { resources, ...rest } = withArguments(cloud, design, compiled);
  return { resources: resources.map((one) => withCanonicalValues(cloud.providerModel, one)), ...rest };
}

/** Adds what depends on the stored state: `ignore_changes`, disabled blocks in place of removed ones, and timeouts. */
function adaptToState(cloud: Cloud, module: Module, prior: Prior, timeoutsOf: TimeoutsOf): Module {
  const { providerModel } = cloud;
  const cluster = module.resources.find(({ type }) => type === providerModel.types.cluster);
  const resources = module.resources.map((resource) => {
    const before = prior(resource.address);
    let adapted = ignoreUnstable(providerModel, resource, before, cluster?.body ?? {});
    if (resource === cluster) adapted = disableRemovedBlocks(cloud.unsentEdits, adapted, before);
    const timeouts = timeoutsOf(resource);
    return timeouts ? { ...adapted, timeouts } : adapted;
  });
  return { ...module, resources };
}

interface PlannedModule {
  /** The result of `compileDesign`. `module` also has the imported values and timeouts. */
  compiled: Module;
  module: Module;
  planned: Planned;
}

/** Completes a compiled design and plans it. `earlier` is a plan against the same state, which saves work. */
export function planCompiled(
  cloud: Cloud,
  design: Design,
  compiled: Module,
  prior: Prior,
  timeoutsOf: TimeoutsOf,
  earlier?: Planned,
): PlannedModule {
  const planWith = (modeOf: (address: string) => WriteMode) => {
    const imported = applyImportedValues(cloud, design, compiled, prior, modeOf);
    const adapted = adaptToState(cloud, imported, prior, timeoutsOf);
    const planned = planResources(cloud.providerModel, adapted.resources, prior, earlier);
    return { compiled, module: adapted, planned };
  };
  const first = planWith(() => "edited");
  if (!design.kept) return first;
  // A resource that is created again drops some imported values, and only a plan shows which resources those are.
  const modes = new Map<string, WriteMode>();
  for (const [address, { change }] of first.planned)
    if (change.action === "replace") modes.set(address, "replaced");
    else if (change.action === "update" && cloud.adoption.rotation?.is(change)) modes.set(address, "rotated");
    else if (change.action === "update" && !change.source.main && design.kept[address])
      modes.set(address, "updated");
  return modes.size === 0 ? first : planWith((address) => modes.get(address) ?? "edited");
}

/** Plans a design in which each existing resource keeps its stored timeouts. */
export function compileAndPlan(cloud: Cloud, design: Design, prior: Prior, earlier?: Planned): PlannedModule {
  const compiled = compileDesign(cloud, design, prior);
  return planCompiled(cloud, design, compiled, prior, timeoutsFor(cloud, design, prior), earlier);
}

export const compileModule = (cloud: Cloud, design: Design, baseline?: Baseline): Module =>
  compileAndPlan(cloud, design, priorOf(baseline?.state.resources)).module;
