/** The drift rules of a NodePool. Its hash covers `spec.template`, except for the requirements. */
import { blocksDrift, budgetsIn } from "./pace";
import { requirementsOutcome, type PoolSides } from "./requirements";
import {
  drifts,
  forNewNodes,
  hashed,
  inSpec,
  METADATA,
  type DriftRule,
  type NodeClassKind,
  type Outcome,
} from "./rule";

const SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1 };

/** It is undefined for `Never`, and for a duration that is not set. */
export function secondsIn(duration: unknown): number | undefined {
  const parts = typeof duration === "string" ? [...duration.matchAll(/(\d+)([hms])/g)] : [];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0);
}

interface Disruption {
  consolidationPolicy?: string;
  consolidateAfter?: string;
  budgets?: unknown;
}

const consolidates = ({ consolidationPolicy, consolidateAfter }: Disruption) =>
  consolidationPolicy !== "WhenEmpty" && consolidateAfter !== "Never";

const isHeld = ({ budgets }: Disruption) =>
  budgetsIn(budgets).some(({ nodes = "", schedule, reasons }) => {
    const applies = !reasons?.length || reasons.includes("Underutilized");
    return applies && !schedule && parseInt(nodes, 10) === 0;
  });

/** No node drifts, but the edit can release a disruption that the old settings held back. */
function disruptionOutcome(manager: string, was: Disruption = {}, now: Disruption = {}): Outcome {
  if (blocksDrift(budgetsIn(was.budgets)) && !blocksDrift(budgetsIn(now.budgets)))
    return {
      level: "unknown",
      reason: `The budget no longer blocks drift, so ${manager} starts to replace any nodes that have already drifted.`,
    };
  if (consolidates(now) && !isHeld(now) && (!consolidates(was) || isHeld(was)))
    return {
      level: "unknown",
      reason: `No node drifts, but ${manager} starts to drain underutilized nodes, to remove them or replace them with cheaper ones. How many depends on their pods.`,
    };
  return {
    level: "none",
    reason: `No node drifts. These settings only control when ${manager} may disrupt nodes.`,
  };
}

const inTemplate = (...names: string[]) => inSpec(...names.map((name) => `template.spec.${name}`));

export const nodePoolRules = ({ manager, defaults }: NodeClassKind, pool: PoolSides): DriftRule[] => [
  METADATA,
  { paths: inTemplate("requirements"), outcome: (edit) => requirementsOutcome(edit, manager, pool) },
  {
    paths: inTemplate("expireAfter"),
    read: (value = defaults.expireAfter) => secondsIn(value) ?? value,
    outcome: drifts(manager),
  },
  { paths: inTemplate("terminationGracePeriod"), read: secondsIn, outcome: drifts(manager) },
  {
    // An empty value in a map is still a label.
    paths: inSpec("template.metadata.labels", "template.metadata.annotations"),
    read: (value) => value ?? {},
    outcome: drifts(manager),
  },
  { paths: inTemplate("taints", "startupTaints", "nodeClassRef"), read: hashed, outcome: drifts(manager) },
  {
    paths: inSpec("limits"),
    outcome: forNewNodes(
      `No node drifts or is removed. While the pool is over a limit, ${manager} launches no nodes for it, not even replacements.`,
    ),
  },
  {
    paths: inSpec("weight"),
    outcome: forNewNodes("No node drifts. The weight decides which pool is tried first for a new node."),
  },
  {
    paths: inSpec("disruption"),
    outcome: ({ was, now }) => disruptionOutcome(manager, was as Disruption, now as Disruption),
  },
  {
    paths: inSpec("replicas"),
    outcome: ({ was, now }) =>
      Number(now) < Number(was)
        ? {
            level: "drained",
            someNodes: true,
            reason: `${manager} drains and removes the nodes above the new count.`,
          }
        : forNewNodes(`${manager} launches nodes up to the new count.`),
  },
];
