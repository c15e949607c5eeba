/** How many of a Karpenter pool's nodes its budgets let it disrupt. */
import type { DisruptionBudget, DisruptionReason } from "./karpenter-pool";

export const BUDGET_NODES = /^((100|\d{1,2})%|\d+)$/;

/** What the API server gives a NodePool that has no list of budgets. */
export const DEFAULT_BUDGET: DisruptionBudget = { nodes: "10%", reasons: [] };

export const budgetsFor = (budgets: DisruptionBudget[], reason: DisruptionReason) =>
  budgets.filter(({ reasons }) => reasons.length === 0 || reasons.includes(reason));

export const allowsNone = ({ nodes }: DisruptionBudget) => parseInt(nodes) === 0;

/** Whether a budget that has no schedule allows no disruption for this reason. */
export const alwaysBlocks = (budgets: DisruptionBudget[], reason: DisruptionReason) =>
  budgetsFor(budgets, reason).some((budget) => !budget.schedule && allowsNone(budget));

const allowedBy = ({ nodes }: DisruptionBudget, total: number) =>
  nodes.endsWith("%") ? Math.ceil((parseInt(nodes) * total) / 100) : parseInt(nodes);

/** The most nodes, out of `total`, that Karpenter replaces at once, which is while no scheduled budget is active. */
export const driftedAtOnce = (budgets: DisruptionBudget[], total: number) =>
  Math.min(
    total,
    ...budgetsFor(budgets, "Drifted").flatMap((budget) => (budget.schedule ? [] : allowedBy(budget, total))),
  );
