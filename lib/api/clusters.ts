import * as z from "zod";
import { CLOUD_IDS } from "../clouds/registry";
import { freeText, oneOf } from "../design/scalars";
import type { Fleet } from "../engine/estimate/address-range";
import type { LiveFacts } from "../engine/live/facts";
import type { Outlook } from "../workflows/upgrade/outlook";
import { change } from "./changes";
import { designField } from "./design";
import { driftSummary, readinessSummary, snapshotSummary } from "./live";
import { opaqueObject, operation, queryFlag, timestamp } from "./operation";
import { pageOf, pageQuery } from "./paging";
import { revision } from "./revisions";
import { tagFilter } from "./tags";

const approvals = z.int().min(0).max(10);

const policy = z.strictObject({
  approvals,
  destructiveApprovals: approvals.describe(
    "The number of approvals required for a change with a destructive action.",
  ),
});
export type Policy = z.infer<typeof policy>;

/** The values come from the baseline or, until there is one, from the last saved draft. */
const clusterSummary = z.object({
  id: z.string(),
  teamId: z.string(),
  name: z.string(),
  cloud: z.string(),
  region: z.string(),
  identity: z
    .object({
      account: z
        .string()
        .optional()
        .describe("The project, subscription or account, if the design names it."),
      place: z
        .string()
        .describe("For GKE and EKS, the cluster's region or zone. For AKS, its resource group."),
    })
    .nullable()
    .describe(
      "The account and location of the cluster. Together with `cloud` and `name`, they identify the cluster in the cloud.",
    ),
  version: z
    .string()
    .describe(
      "The control plane's Kubernetes version. Empty if a failed apply left no control plane, or if Slipway knows only the node pools.",
    ),
  poolCount: z.int(),
  cost: z
    .object({
      expected: z
        .number()
        .optional()
        .describe(
          "The cost at the running node counts of the latest snapshot, or else at the pools' `size.expected`. Absent if there is neither. `sort=cost` sorts by this value, or by `max` if it is absent.",
        ),
      min: z.number(),
      max: z.number(),
      leftOut: z.array(z.string()),
    })
    .describe(
      "The estimated monthly cost in US dollars. `leftOut` lists the items that have no known price.",
    ),
  outlook: opaqueObject<Outlook>("The support dates of the cluster's Kubernetes versions.").nullable(),
  status: z
    .enum(["new", "live", "retired"])
    .describe(
      "`new` until the cluster is first applied or imported, and while a failed apply has left it with no control plane.",
    ),
  ownTerraform: z
    .boolean()
    .describe("The cluster is managed in the team's own Terraform, so its design is read-only."),
  policy,
  tags: z
    .record(z.string(), z.string())
    .describe("Slipway's own tags. They never reach Terraform or the cloud."),
  baselineRevisionId: z.string().nullable(),
  appliedAt: timestamp.nullable().describe("When a change to the cluster was last marked as applied."),
  openChanges: z.int(),
  upgrade: z
    .object({
      id: z.string(),
      target: z.string(),
      inReview: z.boolean(),
      objected: z.boolean().describe("A reviewer has requested changes to a step."),
    })
    .nullable(),
  snapshot: snapshotSummary.nullable().describe("The latest snapshot of the running cluster."),
  readiness: readinessSummary
    .nullable()
    .describe("Whether the cluster can be upgraded. Null without a snapshot."),
  drift: driftSummary.nullable().describe("Null if no snapshot has been checked for drift."),
  createdAt: timestamp,
  updatedAt: timestamp,
});
export type ClusterSummary = z.infer<typeof clusterSummary>;
export type ClusterStatus = ClusterSummary["status"];

export const cluster = clusterSummary.extend({
  baseline: revision.nullable(),
  facts: opaqueObject<LiveFacts>(
    "The running node counts and the versions on offer, from the latest snapshot.",
  ).nullable(),
});
export type Cluster = z.infer<typeof cluster>;

export const CLUSTER_SORTS = ["name", "updated", "version", "region", "pools", "cost", "support"] as const;
export type ClusterSort = (typeof CLUSTER_SORTS)[number];

const clustersQuery = pageQuery.extend({
  q: freeText(200)
    .trim()
    .optional()
    .describe("Search for part of a name, region or version. The search is not case-sensitive."),
  cloud: oneOf(CLOUD_IDS).optional(),
  tag: tagFilter.optional(),
  live: queryFlag.describe("Only include clusters that have been applied or imported, and are not retired."),
  designed: queryFlag.describe("Exclude clusters that are managed in the team's own Terraform."),
  sort: oneOf(CLUSTER_SORTS).default("name"),
  order: oneOf(["asc", "desc"]).default("asc"),
});
export type ClustersQuery = z.infer<typeof clustersQuery>;

const createdCluster = z.object({ cluster: clusterSummary, change });
export type CreatedCluster = z.infer<typeof createdCluster>;

export const CLUSTERS = {
  list: operation({
    route: "GET /clusters",
    summary: "List the team's clusters",
    access: "viewer",
    query: clustersQuery,
    response: pageOf(clusterSummary),
  }),
  create: operation({
    route: "POST /clusters",
    summary:
      "Create a cluster and its first draft. An imported design is also recorded as the cluster's current state",
    access: "editor",
    body: z.strictObject({ design: designField }),
    response: createdCluster,
    status: 201,
  }),
  get: operation({
    route: "GET /clusters/{id}",
    summary: "Read a cluster",
    access: "viewer",
    response: cluster,
  }),
  remove: operation({
    route: "DELETE /clusters/{id}",
    summary:
      "Remove a cluster and its history from Slipway, but not from the cloud. The admin role is required in three cases: the cluster was applied or imported, it needs more approvals than the default, or its approved Terraform was downloaded",
    access: "editor",
  }),
  policy: operation({
    route: "PUT /clusters/{id}/policy",
    summary:
      "Set how many approvals the cluster's changes require. Lowering a number requires the admin role",
    access: "approver",
    sessionOnly: true,
    body: policy.refine((own) => own.destructiveApprovals >= own.approvals, {
      path: ["destructiveApprovals"],
      error: "A destructive change must require at least as many approvals as any other change.",
    }),
    response: cluster,
  }),
  surroundings: operation({
    route: "GET /clusters/{id}/surroundings",
    summary:
      "List what this cluster could conflict with: the team's reserved CIDR ranges, and other clusters with the same network, Terraform state location, or name and location in the cloud",
    access: "viewer",
    query: z
      .strictObject({ network: freeText(2000), identity: freeText(2000), state: freeText(4000) })
      .partial(),
    response: opaqueObject<Fleet>("`neighbours`, `reserved` and `claims`."),
  }),
  examples: operation({
    route: "POST /examples",
    summary: "Add the example clusters, except those whose names are already in the fleet",
    access: "editor",
    response: pageOf(clusterSummary),
    status: 201,
  }),
};
