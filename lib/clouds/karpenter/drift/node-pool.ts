/** The drift rules of a NodePool. Its hash covers `spec.template`, except for the requirements. */
import { alwaysBlocks } from "../../../design/disruption-budgets";
import type { DisruptionReason } from "../../../design/karpenter-pool";
import { secondsIn } from "../durations";
import { budgetsIn } from "./pace";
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

interface Disruption {
  consolidationPolicy?: string;
  consolidateAfter?: string;
  budgets?: unknown;
}

const consolidates = ({ consolidationPolicy, consolidateAfter }: Disruption) =>
  consolidationPolicy !== "WhenEmpty" && consolidateAfter !== "Never";

const blocks = ({ budgets }: Disruption, reason: DisruptionReason) =>
  alwaysBlocks(budgetsIn(budgets), reason);

/** No node drifts, but the edit can release a disruption that the old settings held back. */
function disruptionOutcome(manager: string, was: Disruption = {}, now: Disruption = {}): Outcome {
  if (blocks(was, "Drifted") && !blocks(now, "Drifted"))
    return {
      level: "unknown",
      reason: `The budget no longer blocks drift, so ${manager} starts to replace any nodes that have already drifted.`,
    };
  if (
    consolidates(now) &&
    !blocks(now, "Underutilized") &&
    (!consolidates(was) || blocks(was, "Underutilized"))
  )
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
