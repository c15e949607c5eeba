import * as z from "zod";
import { word } from "../design/scalars";
import { changeResultSchema } from "../workflows/bulk-edit/result-schema";
import { operation } from "./operation";
import { pageQuery } from "./paging";
import { verdictFields } from "./reviews";
import { round, roundCluster, wave } from "./rounds";
import { stepSummary } from "./upgrades";

const roundChange = stepSummary.extend({
  result: changeResultSchema.describe(
    "What the change does. For a submitted change, this is frozen with `approval.submissionId`.",
  ),
  edited: z
    .boolean()
    .describe(
      "True if someone edited the change of a bulk edit, so that it may differ from the round's edit.",
    ),
  unreviewed: z
    .boolean()
    .describe(
      "True if the cluster may differ from its baseline, because of drift, a partial apply or a download that nobody marked as applied.",
    ),
});
export type RoundChange = z.infer<typeof roundChange>;

const reviewedCluster = roundCluster.extend({ changes: z.array(roundChange) });
export type ReviewedCluster = z.infer<typeof reviewedCluster>;

const roundReview = round.extend({ waves: z.array(wave.extend({ upgrades: z.array(reviewedCluster) })) });
export type RoundReview = z.infer<typeof roundReview>;

const passedOver = z.array(z.object({ clusterId: z.string(), clusterName: z.string(), reason: z.string() }));

const submittedRound = z.object({
  submitted: z.int().describe("The number of changes that this request submitted."),
  stopped: passedOver.describe("The clusters that are blocked, or that still have a draft."),
  nextCursor: z
    .string()
    .nullable()
    .describe("If more clusters have drafts, send the request again with this as `cursor`."),
});
export type SubmittedRound = z.infer<typeof submittedRound>;

const { acknowledged, ...verdict } = verdictFields;

const roundVerdict = z.strictObject({
  submissions: z
    .array(z.strictObject({ submissionId: word(), acknowledged }))
    .min(1)
    .max(20_000, "One review can cover at most 20,000 changes.")
    .describe("The changes that the reviewer was shown, each by its `approval.submissionId`."),
  ...verdict,
});
export type RoundVerdict = z.infer<typeof roundVerdict>;

const reviewedRound = z.object({
  reviewed: z.int().describe("The number of changes on which the review was recorded."),
  skipped: passedOver.describe("The clusters on which it was not recorded."),
});
export type ReviewedRound = z.infer<typeof reviewedRound>;

const readyChange = z.object({
  changeId: z.string(),
  title: z.string(),
  digest: z.string().describe("The hash of the approved files."),
  clusterId: z.string(),
  clusterName: z.string(),
  cloud: z.string(),
  region: z.string(),
  account: z.string().describe("The cluster's Google Cloud project, Azure subscription or AWS account."),
  wave: z.string(),
});
export type ReadyChange = z.infer<typeof readyChange>;

export const ROUND_REVIEWS = {
  roundReview: operation({
    route: "GET /rounds/{id}/review",
    summary: "Read a round with each cluster's changes, what they do, and their approvals",
    access: "viewer",
    response: roundReview,
  }),
  submitRound: operation({
    route: "POST /rounds/{id}/submit",
    summary: "Submit a round's drafts for review, for up to `limit` clusters in each request",
    access: "editor",
    query: pageQuery,
    response: submittedRound,
  }),
  roundVerdict: operation({
    route: "POST /rounds/{id}/verdict",
    summary:
      "Approve many changes of a round at once, or request changes to them. Each cluster is recorded or skipped by itself, and the request fails if all are skipped",
    access: "approver",
    sessionOnly: true,
    body: roundVerdict,
    response: reviewedRound,
  }),
  readyChanges: operation({
    route: "GET /rounds/{id}/ready",
    summary: "List a round's changes that can be applied now, at most one for each cluster",
    access: "viewer",
    response: z.object({ items: z.array(readyChange) }),
  }),
};
