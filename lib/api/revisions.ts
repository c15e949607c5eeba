import * as z from "zod";
import { freeText } from "../design/scalars";
import type { State } from "../terraform/state";
import { designField } from "./design";
import { opaqueObject, operation, timestamp } from "./operation";
import { pageOf, pageQuery } from "./paging";

export const stateField = opaqueObject<State>("The resources that Slipway expects to exist in the cloud.");

/** A design that was applied, imported or recorded. `number` counts from 1 within its cluster. */
const revisionSummary = z.object({
  id: z.string(),
  clusterId: z.string(),
  number: z.int(),
  changeId: z.string().nullable(),
  title: z.string(),
  appliedAt: timestamp.nullable(),
  createdAt: timestamp,
});

const listedRevision = revisionSummary.extend({ changeNumber: z.int().nullable() });
export type RevisionSummary = z.infer<typeof listedRevision>;

export const revision = revisionSummary.extend({ design: designField, state: stateField });
export type Revision = z.infer<typeof revision>;

export const MAX_BASELINES = 50;

const baselines = z.object({ items: z.array(z.object({ clusterId: z.string(), design: designField })) });
export type Baselines = z.infer<typeof baselines>;

export const REVISIONS = {
  baselines: operation({
    route: "GET /baselines",
    summary: "Get the baseline designs of several clusters. A cluster that has no baseline is left out",
    access: "viewer",
    query: z.strictObject({
      clusters: freeText(4000)
        .transform((text) => text.split(","))
        .pipe(z.array(z.string().trim()).max(MAX_BASELINES))
        .describe(`Up to ${MAX_BASELINES} cluster IDs, separated by commas.`),
    }),
    response: baselines,
  }),
  list: operation({
    route: "GET /clusters/{id}/revisions",
    summary: "List a cluster's revisions (each design that was applied, imported or recorded), newest first",
    access: "viewer",
    query: pageQuery,
    response: pageOf(listedRevision),
  }),
  get: operation({
    route: "GET /revisions/{id}",
    summary: "Get a revision (one recorded version of a cluster)",
    access: "viewer",
    response: revision,
  }),
  design: operation({
    route: "GET /revisions/{id}/design",
    summary: "Download a revision's design",
    access: "viewer",
    file: "application/json",
  }),
};
