import * as z from "zod";
import { LEVELS } from "../../engine/impact/rule";

const costChange = z
  .object({
    min: z.number().describe("With every pool at its minimum."),
    max: z.number().describe("With every pool at its maximum."),
    expected: z.number().optional().describe("At the expected or running node counts, if there are any."),
    incomplete: z.boolean().describe("The change also affects something that has no known price."),
  })
  .describe("The change in monthly cost, in US dollars.");
export type CostChange = z.infer<typeof costChange>;

export const changeResultSchema = z.object({
  pools: z
    .array(z.string())
    .describe("The pools that are edited, added, removed or disrupted. A Karpenter pool is `NodePool/NAME`."),
  poolCount: z.int().describe("The number of pools in the cluster, including added and removed ones."),
  headline: z.object({ tone: z.enum(["none", "safe", "caution", "danger"]), text: z.string() }),
  level: z
    .enum(LEVELS)
    .describe("The worst impact on workloads, including that of the automatic node upgrades that follow."),
  destructive: z.int().describe("The number of destructive actions."),
  findings: z
    .array(
      z.object({
        rule: z.string(),
        severity: z.enum(["error", "warning", "note"]),
        message: z.string(),
        waived: z.boolean(),
      }),
    )
    .describe("The findings that the cluster does not have without the change, and any error that stops it."),
  cost: costChange,
  costBefore: z
    .object({ min: z.number(), max: z.number() })
    .describe("The cluster's monthly cost without the change, in US dollars."),
});
export type ChangeResult = z.infer<typeof changeResultSchema>;
