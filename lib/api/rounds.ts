import * as z from "zod";
import { word } from "../design/scalars";
import { bulkEdit } from "../workflows/bulk-edit/edit";
import { targetVersion } from "../workflows/upgrade/request";
import { editPreview } from "./bulk-edit";
import { changeSummary } from "./changes";
import { readinessSummary } from "./live";
import { operation, timestamp } from "./operation";
import { pageOf, pageQuery, queryNumber } from "./paging";
import { rolloutKind, upgradeStatus } from "./upgrades";

export const MAX_WAVES = 20;
export const PREVIEW_SIZE = 20;

const roundSummary = z.object({
  id: z.string(),
  teamId: z.string(),
  name: z.string(),
  kind: rolloutKind.describe(
    "`upgrade` moves the clusters to one Kubernetes version. `edit` is a bulk edit.",
  ),
  target: z.string().describe("The Kubernetes version of an upgrade. Empty for a bulk edit."),
  status: z
    .enum(["active", "done", "incomplete", "abandoned", "canceled"])
    .describe(
      "`done` means that every cluster reached the target version, or has the edit. `incomplete` means that the round ended with some clusters on an older version, or left out.",
    ),
  started: z
    .boolean()
    .describe(
      "True once any of the round's steps is no longer a draft. A step is one change to one cluster.",
    ),
  canceledBy: z.string().nullable().describe("The name of the person who canceled the round."),
  clusters: z.int(),
  finished: z.int().describe("The number of clusters that are done, abandoned or left out."),
  upgraded: z
    .int()
    .describe(
      "The number of clusters that reached the round's target version, or that have its edit or did not need it.",
    ),
  createdAt: timestamp,
});
export type RoundSummary = z.infer<typeof roundSummary>;

export const roundCluster = z.object({
  id: z.string().describe("The ID for the routes under /upgrades/{id}, such as pause and abandon."),
  clusterId: z.string(),
  clusterName: z.string(),
  cloud: z.string(),
  version: z.string(),
  target: z
    .string()
    .describe(
      "The Kubernetes version that this cluster is upgraded to. It differs from the round's target only if someone edited this cluster's upgrade. Empty for a bulk edit.",
    ),
  status: upgradeStatus,
  planned: z.boolean(),
  applied: z.int(),
  steps: z.int(),
  next: z.string().nullable(),
  waitsFor: z.string().nullable(),
  obstacle: z.string().nullable(),
  readiness: readinessSummary
    .nullable()
    .describe("Null without a snapshot, once the upgrade has ended, and for a bulk edit."),
});

export const wave = z.object({
  id: z.string(),
  name: z.string(),
  soakHours: z.int(),
  obstacle: z
    .string()
    .nullable()
    .describe(
      "Why the changes in this wave (group of clusters) cannot be applied yet. Null if the wave is open, which means that they can start.",
    ),
  openedEarly: z.object({ by: z.string(), reason: z.string() }).nullable(),
  upgrades: z.array(roundCluster).describe("Each cluster's upgrade, or its part of the bulk edit."),
});
export type Wave = z.infer<typeof wave>;

export const round = roundSummary.extend({
  edit: bulkEdit.nullable().describe("What a bulk edit does. Null for an upgrade."),
  waves: z.array(wave),
});
export type Round = z.infer<typeof round>;

const SOAK_RANGE = "The soak time must be a whole number of hours from 0 to 2160 (90 days).";

const roundBody = z
  .strictObject({
    name: word(100),
    target: targetVersion.optional().describe("For an upgrade, the Kubernetes version."),
    edit: bulkEdit.optional().describe("For a bulk edit, what to change. Give this in place of `target`."),
    waves: z
      .array(
        z.strictObject({
          name: word(100),
          soakHours: z
            .int(SOAK_RANGE)
            .min(0, SOAK_RANGE)
            .max(2160, SOAK_RANGE)
            .default(0)
            .describe(
              "How many hours to wait after this wave (group of clusters) has finished, before the next wave can start.",
            ),
          clusterIds: z.array(word()).min(1).max(2000, "A wave can have at most 2,000 clusters."),
        }),
      )
      .min(1)
      .max(MAX_WAVES)
      .describe("Groups of clusters, which are changed one group after another."),
  })
  .refine(({ target, edit }) => (target === undefined) !== (edit === undefined), {
    path: ["target"],
    error: 'Give either "target" for an upgrade or "edit" for a bulk edit, but not both.',
  });
export type RoundBody = z.infer<typeof roundBody>;

const clusterPreview = z.object({
  clusterId: z.string(),
  clusterName: z.string(),
  version: z.string(),
  steps: z
    .array(
      changeSummary
        .pick({ title: true, headline: true, counts: true })
        .extend({ warnings: z.array(z.string()) }),
    )
    .describe(
      "The changes that would upgrade the cluster, in order. Empty if `obstacle` is set, or if the cluster is already on the target version.",
    ),
  obstacle: z.string().nullable().describe("Why the cluster's upgrade cannot be planned."),
  readiness: readinessSummary
    .nullable()
    .describe("Of all steps, with each line at its worst. Null without a snapshot."),
});
export type ClusterPreview = z.infer<typeof clusterPreview>;

const roundPreview = z.object({
  items: z.array(clusterPreview).describe(`Up to ${PREVIEW_SIZE} clusters, in the order of the request.`),
  total: z.int().describe("The number of clusters in the round."),
});
export type RoundPreview = z.infer<typeof roundPreview>;

const roundsQuery = pageQuery.extend({ kind: rolloutKind.optional() });
export type RoundsQuery = z.infer<typeof roundsQuery>;

export const ROUNDS = {
  rounds: operation({
    route: "GET /rounds",
    summary: "List the team's rounds (upgrades or bulk edits of several clusters), newest first",
    access: "viewer",
    query: roundsQuery,
    response: pageOf(roundSummary),
  }),
  previewRound: operation({
    route: "POST /rounds/preview",
    summary: "Show what a round would do to each cluster, without creating anything",
    access: "editor",
    query: z.strictObject({
      offset: queryNumber(z.int().min(0))
        .default(0)
        .describe("For paging: the number of clusters to skip before the first one that is previewed."),
    }),
    body: roundBody,
    response: z.union([roundPreview, editPreview]),
  }),
  createRound: operation({
    route: "POST /rounds",
    summary:
      "Create a round, which upgrades several clusters to one Kubernetes version or makes one edit to them, one wave (group of clusters) at a time",
    access: "editor",
    body: roundBody,
    response: round,
    status: 201,
  }),
  round: operation({
    route: "GET /rounds/{id}",
    summary: "Read a round",
    access: "viewer",
    response: round,
  }),
  cancelRound: operation({
    route: "POST /rounds/{id}/cancel",
    summary:
      "Cancel a round by abandoning it on each cluster that has not finished. Applied steps are not rolled back",
    access: "editor",
    response: round,
  }),
  openWave: operation({
    route: "POST /waves/{id}/open",
    summary:
      "Let a wave (group of clusters) start now, without waiting for the previous wave and its soak time (waiting period). Requires a reason",
    access: "admin",
    sessionOnly: true,
    body: z.strictObject({ reason: word(2000) }),
    response: round,
  }),
};
