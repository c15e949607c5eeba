/** Follows each budget through the drain. An eviction uses it up for good if no healthy pod takes its place. */
import { groupBy, sumOf } from "../../design/collections";
import { HOSTNAME } from "../labels";
import type { Workload } from "../snapshot/objects";
import { budgetsOf, mayRecover, type BudgetState } from "./budgets";
import { shortageOf } from "./capacity";
import { isBare, type Catalog, type Template } from "./catalog";
import { fitOf, type Fit, type Misfit } from "./fit";
import { batchOf, evictionsOf, fewestTaken, mostTaken, movesOf, type Move } from "./moves";
import { neighborsOf } from "./neighbors";
import type { Drain } from "./scenario";
import { mayBeProvisioned, unknownPlacement } from "./unknowns";

/** Why a budget refuses an eviction. */
export type Refusal =
  | { type: "overlap"; budgets: BudgetState[] }
  /** It allows none from the start. */
  | { type: "exhausted"; state: BudgetState; mayRecover: boolean }
  /** It allows some, but the pods are not replaced by healthy ones, or not before their own node is gone. */
  | { type: "unreplaced" | "no-surge"; state: BudgetState; culprit: Workload };

export interface Block {
  refusal: Refusal;
  /** The pods that it may hold, which are of one workload. */
  moves: Move[];
  certain: boolean;
  /** Whether the workload loses a pod even so, if one of its pods cannot be replaced. */
  evicts: "never" | "maybe" | "surely";
}

/** Evictions that a workload does not make up for. */
interface Losses {
  workload: Workload;
  fewest: number;
  most: number;
  /** Its pods are alike, so once one fails, all the later ones do. */
  failLast: boolean;
}

const byWorkload = (moves: Move[]) => groupBy(moves, ({ template }) => template.workload);
const takenBy = (drain: Drain) => drain.count ?? drain.nodes.length;

/** The healthy pods that the budget may gain: pending ones that get a node, and replacements of unready ones. */
function gainOf({ world, moves }: Fit, { fault, templates }: BudgetState): number {
  if (fault) return 0;
  const mayAddNodes = world.scenario.provisioner !== undefined || Boolean(world.scenario.nodePools?.length);
  return sumOf(templates, (template) => {
    const replaced = template.pods.filter(
      (pod) =>
        moves[pod.id]?.gate === "free" &&
        pod.state !== "ready" &&
        (pod.state !== "unready" || mayRecover(template)),
    );
    const placed = (world.groupsOf.get(template) ?? []).filter(
      (group) => group.waiting > 0 && (mayAddNodes || !shortageOf(world, { ...group, moves: [] }, 1)),
    );
    return replaced.length + sumOf(placed, ({ waiting }) => waiting);
  });
}

function mostPending(fit: Fit, { group, fewest }: Misfit, limit: number): number {
  let [low, high] = [Math.max(1, fewest), Math.min(group.moves.length, limit + 1)];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fit.fitsAllBut(group, middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The pods that wait on old nodes still count in their zones, so the first replacement can be the one that fails. */
function dependsOnDomains(catalog: Catalog, template: Template): boolean {
  const { conflicts, spreads, affinity } = neighborsOf(catalog, template);
  const keys = [...conflicts.map(({ key }) => key), ...spreads.map(({ topologyKey }) => topologyKey)];
  return affinity !== undefined || keys.some((key) => key !== HOSTNAME);
}

function lossesOf(fit: Fit, state: BudgetState): Losses[] {
  const { world } = fit;
  const owners = groupBy([...state.templates], ({ workload }) => workload);
  return [...owners].flatMap(([workload, templates]): Losses | [] => {
    const isWell = (template: Template) =>
      !world.groupsOf.get(template)?.some((group) => fit.misfits.has(group));
    if (workload.kind !== "Pod" && workload.kind !== "StatefulSet" && templates.every(isWell)) return [];
    const pods = templates.flatMap((template) => template.pods);
    const healthy = pods.flatMap((pod) => (pod.state === "ready" && fit.moves[pod.id]) || []);
    if (healthy.length === 0) return [];
    const counted = (moves: Move[]) => moves.filter(({ gate }) => gate === "counted");
    if (isBare(templates[0]))
      return { workload, fewest: fewestTaken(counted(healthy)), most: healthy.length, failLast: false };

    const groups = templates.flatMap((template) => world.groupsOf.get(template) ?? []);
    const misfits = groups
      .flatMap((group) => fit.misfits.get(group) ?? [])
      .filter(
        (one) =>
          !mayBeProvisioned(world.scenario, one) && !unknownPlacement(world.catalog, one.group.moves[0]!),
      );
    // By default, a StatefulSet makes a pod again only once the pods before it are ready.
    const waits =
      workload.kind === "StatefulSet" &&
      (pods.some(({ state }) => state !== "ready") || (misfits.length > 0 && groups.length > 1));
    if (misfits.length === 0 && !waits) return [];
    const fewest = sumOf(misfits, ({ group: { moves }, fewest }) =>
      Math.max(0, fewest - moves.length + counted(moves).filter(({ pod }) => pod.state === "ready").length),
    );
    const most = waits ? healthy.length : sumOf(misfits, (one) => mostPending(fit, one, state.allowed));
    const failLast = groups.length === 1 && !waits && !dependsOnDomains(world.catalog, groups[0]!.template);
    return { workload, fewest, most, failLast };
  });
}

function runsOut({ allowed }: BudgetState, losses: Losses[], moves: Move[]): boolean {
  if (losses.length === 0) return false;
  const isAlone = losses.length === 1 && losses[0]!.failLast && byWorkload(moves).size === 1;
  const most = sumOf(losses, (own) => own.most);
  return mostTaken(moves, takenBy) > allowed && (isAlone ? most > allowed : most >= allowed);
}

const lacksSurge = (drain: Drain) => drain.surge < Math.min(batchOf(drain), drain.replacements.length);

/** The moment when a batch is being drained, and the nodes that replace it have not started. */
function fitDuringBatch({ world: { catalog, scenario } }: Fit): Fit {
  const drains = scenario.drains.map((drain) =>
    lacksSurge(drain)
      ? { ...drain, count: batchOf(drain), replacements: drain.replacements.slice(0, drain.surge) }
      : drain,
  );
  return fitOf(catalog, { ...scenario, drains }, evictionsOf(catalog, drains));
}

export function blocksOf(fit: Fit): Block[] {
  const selecting = budgetsOf(fit.world.catalog);
  const blocks: Block[] = [];
  let during: Fit | undefined;

  const [overlapping, single] = [true, false].map((several) =>
    [...selecting.keys()].filter((template) => selecting.get(template)!.length > 1 === several),
  );
  for (const moves of byWorkload(
    movesOf(fit.moves, overlapping!).filter(({ gate }) => gate !== "free"),
  ).values()) {
    const refusal: Refusal = { type: "overlap", budgets: selecting.get(moves[0].template)! };
    blocks.push({ refusal, moves, certain: fewestTaken(moves) > 0, evicts: "never" });
  }

  for (const [state, templates] of groupBy(single!, (template) => selecting.get(template)![0]!)) {
    const all = movesOf(fit.moves, templates).filter(({ preemptedBy }) => !preemptedBy);
    const held = byWorkload(all.filter(({ gate }) => gate !== "free"));
    if (held.size === 0 || state.unknownOwner) continue;
    const { allowed, healthy, desired } = state;
    if (allowed === 0) {
      const gain = gainOf(fit, state);
      for (const moves of held.values()) {
        const needed = desired + Number(moves.some(({ pod }) => pod.state === "ready"));
        const mayRecover = gain > 0 && healthy + gain >= needed;
        const mayGo = gain > 0 && healthy + gain >= desired;
        blocks.push({
          refusal: { type: "exhausted", state, mayRecover },
          moves,
          certain: !mayRecover && fewestTaken(moves) > 0,
          evicts:
            mayRecover || (mayGo && moves.some(({ pod }) => pod.state === "unready")) ? "maybe" : "never",
        });
      }
      continue;
    }

    const using = all.filter(({ gate, pod }) => gate === "counted" || pod.state === "ready");
    const losses = lossesOf(fit, state);
    if (runsOut(state, losses, using)) {
      const limit = allowed + gainOf(fit, state);
      const total = sumOf(losses, ({ most }) => most);
      const lossOf = new Map(losses.map((own) => [own.workload, own]));
      for (const [workload, moves] of held) {
        const own = lossOf.get(workload);
        blocks.push({
          refusal: { type: "unreplaced", state, culprit: (own ?? losses[0]!).workload },
          moves,
          certain: (own?.fewest ?? 0) > limit,
          evicts: total - (own?.most ?? 0) < allowed ? "surely" : "maybe",
        });
      }
    } else if (
      mostTaken(
        using.filter(({ drain }) => drain.whenBlocked !== "ignores" && lacksSurge(drain)),
        batchOf,
      ) > allowed
    ) {
      const early = lossesOf((during ??= fitDuringBatch(fit)), state);
      if (!runsOut(state, early, using)) continue;
      for (const moves of held.values()) {
        const refusal: Refusal = { type: "no-surge", state, culprit: early[0]!.workload };
        blocks.push({ refusal, moves, certain: false, evicts: "surely" });
      }
    }
  }
  return blocks;
}
