/** Decides which work goes to a worker thread. Small work stays on the request thread, so it never queues behind large work. */
import type { ClusterEditPreview } from "../../api/bulk-edit";
import type { ClusterPreview } from "../../api/rounds";
import type { BulkEdit } from "../../workflows/bulk-edit/edit";
import type { Caller } from "../access/caller";
import { identifier, select, sql, type Sql } from "../db";
import type { EntityType } from "../ids";
import { shared } from "../shared";

/** A request that has passed the permission check, with its body read. */
export interface ForwardedRequest {
  route: string;
  id: string;
  url: string;
  headers: [string, string][];
  caller: Caller | undefined;
  bytes: Uint8Array;
}

/** The tasks that a worker thread runs. Arguments and results are copied between the threads. */
export interface Tasks {
  request(forwarded: ForwardedRequest): Promise<ResponseInit & { body: ArrayBuffer | null }>;
  planRollout(clusterId: string, rolloutId: string): Promise<void>;
  submitDrafts(caller: Caller, rolloutId: string): Promise<{ submitted: number; reason?: string }>;
  previewCluster(clusterId: string, target: string): Promise<ClusterPreview>;
  recheckCluster(clusterId: string): Promise<void>;
  previewEditOf(teamId: string, clusterIds: string[], edit: BulkEdit): Promise<ClusterEditPreview[]>;
}

type Offload = <Name extends keyof Tasks>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
) => ReturnType<Tasks[Name]>;

/** The size of a design with about 40 node pools. */
const LARGE_BYTES = 24 * 1024;

const parentId = (table: string, column: string, id: string | Sql) =>
  sql`(SELECT ${identifier(column)} FROM ${identifier(table)} WHERE id = ${id})`;

const CLUSTER_ID: Partial<Record<EntityType, (id: string) => Sql>> = {
  cluster: (id) => sql`${id}`,
  change: (id) => parentId("Change", "clusterId", id),
  upgrade: (id) => parentId("Upgrade", "clusterId", id),
  snapshot: (id) => parentId("Snapshot", "clusterId", id),
  submission: (id) => parentId("Change", "clusterId", parentId("Submission", "changeId", id)),
};

function isLargeCluster(clusterId: Sql): Sql {
  const anyLarge = (table: string) =>
    sql`EXISTS (SELECT FROM ${identifier(table)} WHERE "clusterId" = ${clusterId} AND octet_length(design) > ${LARGE_BYTES})`;
  return sql`${anyLarge("Change")} OR ${anyLarge("Revision")}
    OR EXISTS (SELECT FROM "Snapshot" WHERE "clusterId" = ${clusterId} AND large)`;
}

/** A plan names its clusters only in its body, so it could be of any that the team manages in its own Terraform. */
const isLargeTeam = (teamId: string) => sql`EXISTS (
  SELECT FROM "Snapshot" s JOIN "Cluster" c ON c.id = s."clusterId" WHERE large AND "ownTerraform" AND "teamId" = ${teamId})`;

const hasLargeUser = (templateId: string) => sql`EXISTS (
  SELECT FROM "Template" t JOIN "Cluster" c USING ("teamId") JOIN "Revision" r ON r.id = c."baselineRevisionId"
  WHERE t.id = ${templateId} AND c."templateVersions"::json ->> t.id IS NOT NULL AND octet_length(r.design) > ${LARGE_BYTES})`;

/**
 * Returns the function that runs a task on a worker thread, if the request's body is large or the entity belongs to a
 * cluster that has ever had a large design, or that has a large snapshot.
 */
export async function offloadFor(type: EntityType | undefined, id: string, bodyBytes = 0) {
  if (!shared.offload) return undefined;
  const clusterId = type && CLUSTER_ID[type]?.(id);
  const condition = clusterId
    ? isLargeCluster(clusterId)
    : type === "template"
      ? hasLargeUser(id)
      : type === "team" && isLargeTeam(id);
  const isLarge =
    bodyBytes > LARGE_BYTES || (condition && (await select(sql`SELECT WHERE ${condition}`)).length > 0);
  return isLarge ? (shared.offload as Offload) : undefined;
}
