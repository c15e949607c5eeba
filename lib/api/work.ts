import * as z from "zod";
import { changeSummary } from "./changes";
import { operation, queryFlag, timestamp } from "./operation";
import { pageOf, pageQuery } from "./paging";
import { rolloutKind } from "./upgrades";

const changeGroup = z.object({
  kind: z.enum(["upgrade", "round"]),
  id: z.string().describe("The ID of the upgrade (one cluster) or the round (several clusters)."),
  roundKind: rolloutKind
    .nullable()
    .describe("Whether a round is an upgrade or a bulk edit. Null for the upgrade of one cluster."),
  title: z.string(),
  clusters: z.int().describe("The number of clusters that the open changes in `steps` belong to."),
  steps: z
    .object({ draft: z.int(), inReview: z.int(), objected: z.int(), approved: z.int() })
    .describe(
      "The number of open changes (for an upgrade, its steps) in each status, after the `waiting` filter. `objected` means that a reviewer requested changes.",
    ),
  worsened: z.int().describe("The number of those steps for which a newer snapshot is worse."),
  updatedAt: timestamp,
});
export type ChangeGroup = z.infer<typeof changeGroup>;

const workItem = z.discriminatedUnion("kind", [
  changeSummary.extend({ kind: z.literal("change") }),
  changeGroup,
]);
export type WorkItem = z.infer<typeof workItem>;

const workQuery = pageQuery.extend({
  waiting: queryFlag.describe("Only include changes that the caller needs to review, fix or apply."),
});
export type WorkQuery = z.infer<typeof workQuery>;

export const WORK = {
  list: operation({
    route: "GET /work",
    summary:
      "List the team's open changes. The changes of one upgrade, or of one round, are combined into one item",
    access: "viewer",
    query: workQuery,
    response: pageOf(workItem),
  }),
};
