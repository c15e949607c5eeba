/** How fast a pool's disruption budgets let Karpenter replace its drifted nodes. */
import * as z from "zod";
import type { DisruptionBudget } from "../../../design/karpenter-pool";
import { listOf, plural } from "../../../design/words";

/** An object in the cluster may leave out what a design always has. */
export type Budget = Partial<DisruptionBudget>;

const DEFAULT_NODES = "10%";

const budgetSchema = z.object({
  nodes: z.coerce
    .string()
    .regex(/^\d+%?$/)
    .optional(),
  reasons: z.array(z.enum(["Drifted", "Underutilized", "Empty"])).optional(),
  schedule: z.string().optional(),
  duration: z.string().optional(),
});

/** A pool's free-form settings can put anything here. The API server refuses what this cannot read. */
export const budgetsIn = (value: unknown): Budget[] => z.array(budgetSchema).safeParse(value).data ?? [];

/** A pool that names no budgets has the default one. */
const forDrift = (budgets: Budget[]) =>
  (budgets.length > 0 ? budgets : [{}]).filter(
    ({ reasons }) => !reasons?.length || reasons.includes("Drifted"),
  );

function allowedBy({ nodes = DEFAULT_NODES }: Budget, total: number): number {
  const amount = parseInt(nodes, 10);
  return nodes.endsWith("%") ? Math.ceil((amount * total) / 100) : amount;
}

/** The most nodes, out of `total`, that Karpenter replaces at once, which is while no scheduled budget is active. */
export const driftedAtOnce = (budgets: Budget[], total: number) =>
  Math.min(
    total,
    ...forDrift(budgets).flatMap((budget) => (budget.schedule ? [] : allowedBy(budget, total))),
  );

export const blocksDrift = (budgets: Budget[]) => driftedAtOnce(budgets, 1) === 0;

function limitText({ nodes = DEFAULT_NODES }: Budget): string {
  if (parseInt(nodes, 10) === 0) return "no replacement";
  return nodes.endsWith("%") ? `${nodes} of the pool's nodes (rounded up)` : plural(Number(nodes), "node");
}

function usualPaceText(budgets: Budget[], total?: number, drifted = total): string {
  const always = forDrift(budgets).filter(({ schedule }) => !schedule);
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
export function paceText(budgets: Budget[], total?: number, drifted?: number): string {
  if (blocksDrift(budgets))
    return "A budget of 0 holds the replacement back until the nodes expire or the budget is raised.";
  const windows = forDrift(budgets).flatMap((budget) =>
    budget.schedule ? `${limitText(budget)} for ${budget.duration} from each "${budget.schedule}"` : [],
  );
  const scheduled = windows.length > 0 ? ` Scheduled budgets (UTC) allow ${listOf(windows, 3)}.` : "";
  return usualPaceText(budgets, total, drifted) + scheduled;
}
