/** How fast a pool's disruption budgets let Karpenter replace its drifted nodes. */
import * as z from "zod";
import {
  allowsNone,
  alwaysBlocks,
  budgetsFor,
  DEFAULT_BUDGET,
  driftedAtOnce,
} from "../../../design/disruption-budgets";
import { DISRUPTION_REASONS, type DisruptionBudget } from "../../../design/karpenter-pool";
import { listOf, plural } from "../../../design/words";

const budgetSchema = z.object({
  nodes: z.coerce
    .string()
    .regex(/^\d+%?$/)
    .default(DEFAULT_BUDGET.nodes),
  reasons: z.array(z.enum(DISRUPTION_REASONS)).default([]),
  schedule: z.string().optional(),
  duration: z.string().optional(),
});

/** Reads a NodePool's `budgets`. An empty list turns the default budget off. The API server refuses what this cannot read. */
export const budgetsIn = (value: unknown): DisruptionBudget[] =>
  z.array(budgetSchema).safeParse(value).data ?? [DEFAULT_BUDGET];

function limitText(budget: DisruptionBudget): string {
  if (allowsNone(budget)) return "no replacement";
  const { nodes } = budget;
  return nodes.endsWith("%") ? `${nodes} of the pool's nodes (rounded up)` : plural(Number(nodes), "node");
}

function usualPaceText(budgets: DisruptionBudget[], total?: number, drifted = total): string {
  const always = budgetsFor(budgets, "Drifted").filter(({ schedule }) => !schedule);
  if (always.length === 0) return "No permanent budget limits drift, so every node can be draining at once.";
  const limits = always.map(limitText);
  const rule =
    limits.length > 1
      ? `The budgets allow the smallest of ${listOf(limits)} at a time`
      : `The budget allows ${limits[0]} at a time`;
  if (!total || !drifted) return `${rule}.`;
  const atOnce = driftedAtOnce(budgets, total);
  return `${rule}, so replacing ${plural(drifted, "node")} takes ${plural(Math.ceil(drifted / atOnce), "round")} of up to ${atOnce}.`;
}

/** `total` and `drifted` are node counts from a snapshot. */
export function paceText(budgets: DisruptionBudget[], total?: number, drifted?: number): string {
  if (alwaysBlocks(budgets, "Drifted"))
    return "A budget of 0 holds the replacement back until the nodes expire or the budget is raised.";
  const windows = budgetsFor(budgets, "Drifted").flatMap((budget) =>
    budget.schedule ? `${limitText(budget)} for ${budget.duration} from each "${budget.schedule}"` : [],
  );
  const scheduled = windows.length > 0 ? ` Scheduled budgets (UTC) allow ${listOf(windows, 3)}.` : "";
  return usualPaceText(budgets, total, drifted) + scheduled;
}
