import { sumOf } from "../../design/collections";
import { driftedAtOnce } from "../../design/disruption-budgets";
import { capitalize } from "../../design/words";
import type { Finding } from "../../engine/checks/rule";
import { karpenterMixes } from "../../engine/estimate/karpenter-mix";
import type { Offers } from "../../engine/live/offers";
import { runningModel, runningPool } from "../../engine/live/running-model";
import type { Review } from "../../engine/review";
import { NODE_MINUTES, rollMinutes } from "../../engine/upgrade/durations";
import { shortVersion } from "../../kubernetes/versions";
import { adviceFor } from "./advice";
import type { StepFacts } from "./step";
import { poolNames, type StepDesign } from "./step-designs";

/** The time to create a pool and then drain and delete the old one, whatever their size. */
const REPLACE_MINUTES = 3 * NODE_MINUTES;

const poolsWith = ({ plan }: Review, wanted: string) =>
  new Set(plan.pools.flatMap(({ action, source }) => (action === wanted ? (source.pool ?? []) : [])));

/** The title says what the plan does to each pool, which can be a replacement although a roll was requested. */
function titleOf({ kind, title, version, pools }: StepDesign, review: Review): string {
  if (kind !== "pools") return title;
  const { cloud, impacts } = review;
  const minor = shortVersion(version);
  const replaced = poolsWith(review, "replace");
  const undrained = new Set(impacts.flatMap(({ level, pool }) => (level === "undrained" ? pool : [])));
  const names = pools.map(({ name }) => name);
  const kept = names.filter((name) => !replaced.has(name));
  const clause = (some: string[], words: (named: string) => string) =>
    some.length > 0 ? [words(poolNames(cloud, some))] : [];
  const clauses = [
    ...clause(
      kept.filter((name) => !undrained.has(name)),
      (named) => `upgrade ${named} to ${minor}`,
    ),
    ...clause(
      names.filter((name) => replaced.has(name)),
      (named) => `replace ${named} to run ${minor}`,
    ),
    ...clause(
      kept.filter((name) => undrained.has(name)),
      (named) => `upgrade ${named} to ${minor} without draining`,
    ),
    ...clause([...poolsWith(review, "create")], (named) => `add ${named} on ${minor}`),
  ];
  return capitalize(clauses.join("; ")) || title;
}

/** The size assumed for a Karpenter pool that has no limit. */
const OPEN_POOL_NODES = 10;

/** Each Karpenter pool's running nodes if they are known, its surge, and how long its nodes take to follow the step. */
function karpenterPoolsOf({ cloud, design, facts, impacts }: Review) {
  const mixes = karpenterMixes(cloud, design);
  return (cloud.clusterModel(design).karpenterPools ?? []).map(({ address, budgets }, i) => {
    const running = runningPool(facts, address)?.nodes;
    const size = (end: "min" | "max") => sumOf(mixes[i]?.parts ?? [], ({ nodes }) => nodes[end]);
    const drifts = impacts.some(({ pool, level }) => pool === address && level === "rolling");
    const atOnce = (nodes: number) => (drifts ? driftedAtOnce(budgets, nodes) : 0);
    const minutes = (nodes: number) => atOnce(nodes) && NODE_MINUTES * Math.ceil(nodes / atOnce(nodes));
    return {
      peak: running === undefined ? undefined : running + atOnce(running),
      min: minutes(running ?? size("min")),
      max: minutes(running ?? (size("max") || OPEN_POOL_NODES)),
    };
  });
}

function minutesOf({ kind, pools }: StepDesign, review: Review): StepFacts["minutes"] {
  const { cloud, design, baseline } = review;
  const replaced = poolsWith(review, "replace");
  const policy = cloud.upgrades;
  const fixed = kind === "control-plane" ? policy.controlPlaneMinutes(design) : NODE_MINUTES;
  const before = baseline?.design ?? design;
  const sizes = new Map(
    runningModel(cloud, before, review.facts).pools.map(({ name, nodes }) => [name, nodes]),
  );
  const at = (end: "min" | "max") => {
    const each = pools.map((pool) =>
      replaced.has(pool.name)
        ? REPLACE_MINUTES
        : rollMinutes(cloud, before, pool, sizes.get(pool.name)?.[end] ?? 0).expected,
    );
    // Karpenter starts once the apply is done, and works on all its pools together.
    const drift = Math.max(0, ...karpenterPoolsOf(review).map((pool) => pool[end]));
    return (
      drift + Math.max(fixed, policy.sequential ? each.reduce((a, b) => a + b, 0) : Math.max(0, ...each))
    );
  };
  // With a max surge in percent, a larger pool can need fewer batches.
  const ends = [at("min"), at("max")];
  return { min: Math.min(...ends), max: Math.max(...ends) };
}

function undoOf({ kind, pools }: StepDesign, review: Review): StepFacts["undo"] {
  if (kind === "channel")
    return { possible: true, text: "To roll back, restore the previous auto-upgrade channel." };
  if (kind === "controller")
    return {
      possible: true,
      text: "To roll back, apply the previous bundle again, before the control plane is upgraded.",
    };
  if (kind === "removal") return { possible: false, text: "The old nodes are deleted." };
  if (kind === "pools" && pools.length === 0)
    return {
      possible: true,
      text: "To roll back, delete the new pool, and remove the taint with the key “superseded-by” that this step adds to the old pool.",
    };
  if (poolsWith(review, "replace").size > 0)
    return { possible: false, text: `The old ${review.cloud.poolNoun} is deleted.` };
  return review.cloud.upgrades.undo[kind];
}

export function describeStep(
  move: StepDesign,
  review: Review,
  number: number,
  earlier: Finding[],
  offers?: Offers,
): StepFacts {
  const { kind, pools, rest } = move;
  const { cloud, design, baseline, facts } = review;
  const clusterModel = runningModel(cloud, kind === "removal" && baseline ? baseline.design : design, facts);
  const otherNodes = sumOf(facts?.otherNodes ?? [], ({ nodes }) => nodes);
  const rolled = new Set(kind === "pools" ? pools.map(({ name }) => name) : []);
  const doubled = new Set(
    review.plan.pools.flatMap(({ action, createFirst, source }) =>
      action === "replace" && createFirst ? source.pool : [],
    ),
  );
  const surges = clusterModel.pools.flatMap(({ name, nodes, surge }) =>
    doubled.has(name) ? nodes.max : rolled.has(name) ? surge : [],
  );
  const surge = cloud.upgrades.sequential ? Math.max(0, ...surges) : surges.reduce((a, b) => a + b, 0);
  const launched = karpenterPoolsOf(review).map(({ peak }) => peak);
  const nodes = sumOf(clusterModel.pools, (pool) => pool.nodes.max) + sumOf(launched, (peak = 0) => peak);
  return {
    number,
    kind,
    title: titleOf(move, review),
    // A cloud lists what it offers today, and may withdraw a version before a later step is applied.
    ...adviceFor(move, review, earlier, number === 1 ? offers : undefined),
    minutes: minutesOf(move, review),
    undo: undoOf(move, review),
    // A Karpenter pool's limits do not say how many nodes it has.
    peakNodes: launched.includes(undefined) ? 0 : nodes + surge + otherNodes,
    rest,
  };
}
