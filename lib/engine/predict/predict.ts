import { dequal as equal } from "dequal";
import type { Design } from "../../design/design";
import { memoize } from "../../design/memoize";
import { documentChanges, documentsIfAny, type DocumentChange } from "../../terraform/documents";
import { applyChanges, changesIn, planResources, type Planned } from "../../terraform/plan/changes";
import { outputChanges } from "../../terraform/plan/outputs";
import {
  clusterChange,
  countChanges,
  type Action,
  type Plan,
  type ResourceChange,
} from "../../terraform/plan/plan";
import { poolChanges } from "../../terraform/plan/pools";
import { findRenames } from "../../terraform/plan/renames";
import type { Module } from "../../terraform/resources";
import { priorOf, runningDesign, type Baseline } from "../../terraform/state";
import { identical } from "../../terraform/values";
import type { Cloud } from "../cloud";
import { compileAndPlan, planCompiled } from "./compile";
import { stateMoveOf } from "./state-move";
import { slowChanges, timeoutsFor } from "./timeouts";

/** For the baseline after a step of an upgrade, the plan before that step. Most resources are the same in both. */
const earlierPlans = new WeakMap<Baseline, Planned>();

/** The plan of the baseline's own design. Every edit is compared with it, so it is worked out only once. */
const uneditedPlan = memoize((cloud: Cloud, baseline: Baseline) => {
  const prior = priorOf(baseline.state.resources);
  return { prior, ...compileAndPlan(cloud, baseline.design, prior, earlierPlans.get(baseline)) };
});

/** The changes of a module that is already compiled. */
export function changesFor(cloud: Cloud, module: Module, baseline?: Baseline): ResourceChange[] {
  const unedited = baseline && uneditedPlan(cloud, baseline);
  const prior = unedited?.prior ?? priorOf();
  const planned = planResources(cloud.providerModel, module.resources, prior, unedited?.planned);
  return changesIn(planned, baseline?.state.resources ?? []);
}

/** The changes of a module's YAML. `changes` are those of all its resources. */
export const documentsFor = (module: Module, changes: ResourceChange[], baseline?: Baseline) =>
  documentChanges(baseline?.state.documents, module.documents, clusterChange({ changes })?.action);

/** The changes of a design, without the new timeouts, outputs and imports of a whole prediction. */
export function trialChanges(cloud: Cloud, design: Design, baseline: Baseline): ResourceChange[] {
  const { prior, planned } = uneditedPlan(cloud, baseline);
  return changesIn(compileAndPlan(cloud, design, prior, planned).planned, baseline.state.resources);
}

/** Compiles and plans a design, with new timeouts for the resources that the plan keeps busy for long. */
function planDesign(cloud: Cloud, design: Design, baseline?: Baseline): [Module, ResourceChange[]] {
  const unedited = baseline && uneditedPlan(cloud, baseline);
  const prior = unedited?.prior ?? priorOf();
  const stored = baseline?.state.resources ?? [];
  const first =
    unedited && design === baseline.design
      ? unedited
      : compileAndPlan(cloud, design, prior, unedited?.planned);
  const changes = changesIn(first.planned, stored);

  const before = runningDesign(baseline);
  // Only the cluster and its pools have timeouts.
  const acting = changes.filter(({ action, source }) => action !== "no-op" && source.main);
  const refresh =
    before &&
    slowChanges({ cloud, design, before, plan: planOf(cloud, acting, baseline), allChanges: changes });
  if (!refresh) return [first.module, changes];
  const refreshed = timeoutsFor(cloud, design, prior, refresh);
  const affected = first.module.resources.filter(
    ({ address }) => refresh.addresses.has(address) || !prior(address),
  );
  if (affected.every((resource) => identical(refreshed(resource), resource.timeouts)))
    return [first.module, changes];
  const second = planCompiled(cloud, design, first.compiled, prior, refreshed, first.planned);
  return [second.module, changesIn(second.planned, stored)];
}

/** Marks what the plan would do even with no edit, and drops the ignored arguments that this edit did not cause. */
function comparedWithUnedited(
  change: ResourceChange,
  { prior, planned }: ReturnType<typeof uneditedPlan>,
  stateDiffersFromDesign = false,
): ResourceChange {
  const unedited = planned.get(change.address)?.change;
  // With no edit, a stored resource that the design does not write would be deleted.
  const action = unedited?.action ?? (prior(change.address) ? "delete" : "no-op");
  return {
    ...change,
    kept: change.kept.filter((path) => !unedited?.kept.some((old) => equal(old, path))),
    fromRelease: !stateDiffersFromDesign && action !== "no-op" && change.action !== "no-op",
  };
}

export const providerOf = ({ providerModel: { table } }: Cloud) => ({
  source: table.source,
  version: table.version,
});

/**
 * Terraform propagates `create_before_destroy` from a pool to its cluster, and the new cluster's name would then
 * conflict with the old one's. So a bundle that replaces the cluster does not use it at all.
 */
function withoutNameClash(compiled: Module, changes: ResourceChange[]): [Module, ResourceChange[]] {
  if (!changes.some(({ source, createFirst }) => createFirst && source.main && source.part === "cluster"))
    return [compiled, changes];
  const resources = compiled.resources.map((resource) => ({
    ...resource,
    lifecycle: { ...resource.lifecycle, createBeforeDestroy: false },
  }));
  return [{ ...compiled, resources }, changes.map((change) => ({ ...change, createFirst: false }))];
}

/** Terraform cannot import what the bundle has no block for. */
function importsOf(cloud: Cloud, baseline: Baseline | undefined, changes: ResourceChange[]): Plan["imports"] {
  if (!baseline?.state.unimported) return [];
  const gone = new Set(changes.flatMap(({ action, address }) => (action === "delete" ? address : [])));
  const wanted = new Set(baseline.state.unimported.filter((address) => !gone.has(address)));
  return baseline.state.resources.flatMap((resource) => {
    const id = wanted.has(resource.address) && cloud.adoption.importId(baseline.design, resource);
    return id ? { address: resource.address, id } : [];
  });
}

/** The cluster's new `prevent_destroy`, if both bundles have the cluster and they differ in it. */
function preventDestroyChange(before: Module | undefined, after: Module): boolean | undefined {
  const [was, now] = [before, after].map((module) => {
    const cluster = module?.resources.find(({ source }) => source.main && source.part === "cluster");
    return cluster && cluster.lifecycle?.preventDestroy === true;
  });
  return was === undefined || was === now ? undefined : now;
}

/** A plan of just these changes. */
export function planOf(
  cloud: Cloud,
  changes: ResourceChange[],
  baseline?: Baseline,
  documents?: DocumentChange[],
): Plan {
  const sorted = changes.toSorted((a, b) => (a.address < b.address ? -1 : 1));
  return {
    provider: providerOf(cloud),
    changes: sorted,
    pools: poolChanges(sorted, baseline?.state.resources ?? []),
    outputs: [],
    imports: [],
    counts: countChanges(changes),
    renames: [],
    ...documentsIfAny(documents),
  };
}

export function predict(cloud: Cloud, design: Design, baseline?: Baseline): { module: Module; plan: Plan } {
  const unedited = baseline && uneditedPlan(cloud, baseline);
  const [compiled, planned] = withoutNameClash(...planDesign(cloud, design, baseline));
  const plan = planOf(
    cloud,
    unedited
      ? planned.map((change) =>
          change.action === "no-op" && change.kept.length === 0
            ? change
            : comparedWithUnedited(change, unedited, baseline.state.apart),
        )
      : planned,
    baseline,
    documentsFor(compiled, planned, baseline),
  );
  const { changes } = plan;
  const poolsWith = (action: Action) =>
    new Set(changes.filter((c) => c.action === action && c.source.main).map((c) => c.source.pool));
  const [removed, added] = [poolsWith("delete"), poolsWith("create")];
  const renames = (
    baseline && removed.size > 0 ? findRenames(baseline.design.pools, design.pools) : []
  ).filter(({ from, to }) => removed.has(from) && added.has(to));
  return {
    module: compiled,
    plan: Object.assign(plan, {
      outputs: outputChanges(cloud.providerModel, unedited?.module.outputs ?? [], compiled.outputs, changes),
      imports: importsOf(cloud, baseline, changes),
      renames,
      stateMove: stateMoveOf(cloud, design, baseline),
      preventDestroy: preventDestroyChange(unedited?.module, compiled),
    }),
  };
}

type Applied = { cloud: Cloud; design: Design; module: Module; plan: Pick<Plan, "changes"> };

/** What the cloud is believed to have once a plan is applied. */
export function baselineFrom({ cloud, design, module, plan }: Applied): Baseline {
  const resources = applyChanges(cloud.providerModel, module.resources, plan.changes);
  return { design, state: { provider: providerOf(cloud), resources, ...documentsIfAny(module.documents) } };
}

/** Like `baselineFrom`, for a baseline that is planned against next. */
export function nextBaseline(applied: Applied & { baseline?: Baseline }): Baseline {
  const next = baselineFrom(applied);
  if (applied.baseline) earlierPlans.set(next, uneditedPlan(applied.cloud, applied.baseline).planned);
  return next;
}

export function baselineAfter(cloud: Cloud, design: Design, baseline?: Baseline): Baseline {
  const [compiled, changes] = planDesign(cloud, design, baseline);
  return baselineFrom({ cloud, design, module: compiled, plan: { changes } });
}
