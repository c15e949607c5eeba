/** Planning when Terraform's state is one of several, as after an export that may or may not have been applied. */
import { dequal as equal } from "dequal";
import { groupBy, uniqueBy } from "../../design/collections";
import type { Finding } from "../../engine/checks/rule";
import { worstFirst } from "../../engine/impact/rule";
import { planAgainst, type AnyChange } from "../../engine/plan-against";
import { changesFor, planOf, predict } from "../../engine/predict/predict";
import { review, type Review } from "../../engine/review";
import { documentsIfAny, type YamlDocument } from "../../terraform/documents";
import type { Module } from "../../terraform/resources";
import type { Baseline, State, StoredResource } from "../../terraform/state";

/** Resources and documents that a cluster may have. An address can occur several times. */
export type Possible = Pick<State, "resources" | "documents">;

/** The states that Terraform may have instead of a review's baseline. */
export interface PossibleStates extends Possible {
  /** The baseline after the last export is applied. The rest is what it lacks, or has in another form. */
  latest: Baseline;
  /** Added to the message of each error that confirming the last export would remove. */
  advice?: string;
}

/** The fewest states in which each of the possible resources and documents appears once. */
function statesOf({ latest, resources, documents = [] }: PossibleStates): Baseline[] {
  const layersOf = <T extends { address: string }>(items: T[]) => {
    const versions = [...groupBy(items, ({ address }) => address).values()];
    return (depth: number) => versions.flatMap((own) => own[depth] ?? []);
  };
  const [resourcesAt, documentsAt] = [layersOf(resources), layersOf(documents)];
  const over = <T extends { address: string }>(own: T[] = [], layer: T[]) =>
    uniqueBy([...own, ...layer], ({ address }) => address);
  const states = [latest];
  for (let depth = 0; resourcesAt(depth).length + documentsAt(depth).length > 0; depth++) {
    const state = {
      ...latest.state,
      resources: over(latest.state.resources, resourcesAt(depth)),
      ...documentsIfAny(over(latest.state.documents, documentsAt(depth))),
    };
    states.push({ ...latest, state });
  }
  return states;
}

function severity(change: AnyChange | undefined): number {
  if (change?.action === "update" && "doubts" in change && change.doubts.length > 0) return 3;
  return { "no-op": 0, update: 1, create: 2, replace: 4, delete: 4 }[change?.action ?? "no-op"];
}

/** The most severe change at each address. In a tie, the first is kept. */
function worstOf<T extends AnyChange>(changes: T[]): T[] {
  const worst = new Map<string, T>();
  for (const change of changes)
    if (!worst.has(change.address) || severity(change) > severity(worst.get(change.address)))
      worst.set(change.address, change);
  return [...worst.values()];
}

/**
 * A bundle is written for one state: it spells out what undoes an earlier setting, and drops create-first when the
 * cluster is replaced. This finds one that also does all that is needed in each of the other states.
 */
function moduleForAll({ cloud, design, module }: Review, states: (Baseline | undefined)[]) {
  const needs = states.map((state) => ({ state, ...predict(cloud, design, state) }));
  const suits = (candidate: Module, { state, plan }: (typeof needs)[number]) => {
    const needed = new Map(plan.changes.map((change) => [change.address, change]));
    return changesFor(cloud, candidate, state).every(({ address, action, createFirst, changedPaths }) => {
      const own = needed.get(address);
      if (!own || own.action === "no-op") return action === "no-op" || action === "update";
      const movesAll = own.changedPaths.every((path) => changedPaths.some((other) => equal(other, path)));
      return action === own.action && createFirst === own.createFirst && movesAll;
    });
  };
  return [module, ...needs.map((need) => need.module)].find((one) => needs.every((need) => suits(one, need)));
}

export interface WorstCase extends Review {
  /** No single bundle is correct for all the possible states. */
  ambiguous?: boolean;
}

/** The review with the most severe action that each resource has in any of the states, and the impacts of all. */
export function worstCase(given: WorstCase, possible: PossibleStates, today: string): WorstCase {
  const { cloud, design, plan, baseline, fleet, facts, withoutSnapshot } = given;
  const states = [baseline, ...statesOf(possible)];
  const common = moduleForAll(given, states);
  const chosen = common ?? given.module;
  const { latest } = possible;
  const differs = ({ action, changedPaths }: AnyChange, shown?: AnyChange) =>
    action !== "no-op" && !(shown?.action === action && equal(shown.changedPaths, changedPaths));
  const others = states.map((state) => planAgainst({ ...given, module: chosen }, state, differs));
  const plans = [given, ...others].map((own) => own.plan);
  const impacts = [...others, given].flatMap((other) => other.impacts);
  const { changes, pools, counts } = planOf(cloud, worstOf(plans.flatMap((own) => own.changes)), baseline);
  const ifApplied =
    baseline === latest ? given : review({ cloud, design, baseline: latest, today, fleet, facts });
  const added = ifApplied.findings.filter((one) => !given.findings.some((own) => equal(own, one)));
  const remainsError = ({ rule, path }: Finding) =>
    ifApplied.findings.some((one) => one.rule === rule && one.path === path && one.severity === "error");
  const advised = given.findings.map((one) =>
    possible.advice && one.severity === "error" && !remainsError(one)
      ? { ...one, message: `${one.message} ${possible.advice}` }
      : one,
  );
  return {
    ...given,
    module: chosen,
    ambiguous: given.ambiguous || !common,
    plan: {
      ...plan,
      changes,
      pools,
      counts,
      ...documentsIfAny(worstOf(plans.flatMap((own) => own.documents ?? []))),
      stateMove: plan.stateMove ?? ifApplied.plan.stateMove,
      preventDestroy: plan.preventDestroy ?? ifApplied.plan.preventDestroy,
    },
    findings: [...advised, ...added],
    impacts: uniqueBy(impacts, (one) => [one.address, one.pool, one.level, one.reason].join("\n")).sort(
      worstFirst,
    ),
    ...(withoutSnapshot && {
      withoutSnapshot: () => worstCase({ ...given, ...withoutSnapshot(), facts: undefined }, possible, today),
    }),
  };
}

function distinctBeyond<T extends StoredResource | YamlDocument>(
  all: T[],
  known: T[],
  formOf: (item: T) => unknown,
): T[] {
  const seen = new Map<string, unknown[]>();
  const isNew = (item: T) => {
    const versions = seen.get(item.address) ?? [];
    if (versions.some((form) => equal(form, formOf(item)))) return false;
    seen.set(item.address, [...versions, formOf(item)]);
    return true;
  };
  for (const item of known) isNew(item);
  return all.filter(isNew);
}

/** The distinct resources and documents among `all` that none of the `known` baselines has in the same form. */
export function possibleBeyond(all: Possible[], known: (Pick<Baseline, "state"> | undefined)[]): Possible {
  const states = known.flatMap((baseline) => baseline?.state ?? []);
  const resourcesIn = (own: Possible[]) => own.flatMap(({ resources }) => resources);
  const documentsIn = (own: Possible[]) => own.flatMap(({ documents = [] }) => documents);
  return {
    resources: distinctBeyond(resourcesIn(all), resourcesIn(states), ({ values }) => values),
    ...documentsIfAny(
      distinctBeyond(documentsIn(all), documentsIn(states), ({ chart, value }) => [chart, value]),
    ),
  };
}
