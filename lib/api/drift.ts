import * as z from "zod";
import { change } from "./changes";
import { cluster } from "./clusters";
import { designField } from "./design";
import { operation } from "./operation";

const driftBody = z.strictObject({
  design: designField,
  revisionId: z
    .string()
    .describe(
      "The ID of the revision (Slipway's recorded version of the cluster) that you compared the new import with.",
    ),
  choices: z
    .record(z.string(), z.enum(["accept", "revert"]))
    .describe(
      "What to do with each difference, by its key. `accept` keeps the value found in the cloud. `revert` opens a change that restores the recorded value.",
    ),
});
export type DriftBody = z.infer<typeof driftBody>;

const recordedDrift = z.object({
  cluster,
  change: change.nullable().describe("The new change that reverts the differences that were not accepted."),
  notChecked: z
    .array(
      z.object({
        pool: z.string().optional(),
        label: z.string(),
        reason: z.enum(["undescribed", "unreported", "variable", "unmanaged"]),
      }),
    )
    .describe(
      "The settings that could not be compared. Slipway keeps the values that it last recorded for them.",
    ),
});
export type RecordedDrift = z.infer<typeof recordedDrift>;

export const DRIFT = {
  drift: operation({
    route: "POST /clusters/{id}/drift",
    summary:
      "Update Slipway's record of the cluster (the baseline) from a new import, and open a change that reverts unwanted drift",
    access: "editor",
    body: driftBody,
    response: recordedDrift,
  }),
};
