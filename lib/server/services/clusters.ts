import type { Cluster, ClusterSort, ClustersQuery, ClusterSummary, Policy } from "../../api/clusters";
import { ApiError } from "../../api/errors";
import type { ListPage } from "../../api/paging";
import type { LoadedDesign } from "../../clouds/load-design";
import { identityKey, identityText, isSameCluster, type Claim } from "../../design/identity";
import { duplicateAdvice } from "../../engine/checks/cluster-identity";
import type { Outlook } from "../../workflows/upgrade/outlook";
import { requireRole, type Caller } from "../access/caller";
import { columnsEqual, db, sql, type Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { newId, notFound } from "../ids";
import { containing, pager, type SortColumn } from "../paging";
import { updateApprovalStatus } from "./approvals";
import { audit } from "./audit";
import { fleetColumns, foldCase, loadFleet } from "./fleet";
import { lockCluster } from "./locks";
import { toRevision } from "./revisions";
import {
  driftIn,
  loadFacts,
  readinessIn,
  SNAPSHOT_HEAD,
  toSnapshotSummary,
  type SnapshotHead,
} from "./snapshot-columns";
import { andHasTags, tagsIn } from "./tags";

const SORT_COLUMNS = {
  name: "name",
  updated: "updatedAt",
  version: "versionKey",
  region: "region",
  pools: "poolCount",
  cost: "costKey",
  support: "supportEnds",
} as const satisfies Record<ClusterSort, SortColumn>;

type SummaryRow = Omit<
  ClusterRow,
  "network" | "ranges" | "searchText" | "factsOn" | "identity" | "stateLocation" | "snapshotId" | "recheckAt"
> &
  Pick<ClusterSummary, "openChanges" | "upgrade"> & { appliedAt: Date | null; snapshot: SnapshotHead | null };

/** Counts the open changes of the chosen clusters alone, where Prisma's `_count` would group the whole table. */
const SUMMARIES = sql`
  SELECT id, "teamId", name, cloud, region, claim, version, "versionKey", "poolCount", status, "baselineRevisionId", "costMin",
    "costMax", "costExpected", "costKey", "costOmits", outlook, "supportEnds", approvals, "destructiveApprovals", "ownTerraform", "createdAt", "updatedAt",
    tags, readiness, drift, (SELECT to_json(s) FROM (SELECT ${SNAPSHOT_HEAD} FROM "Snapshot" WHERE id = own."snapshotId") s) AS snapshot,
    (SELECT "createdAt" FROM "Revision" WHERE "clusterId" = own.id AND "changeId" IS NOT NULL ORDER BY number DESC LIMIT 1) AS "appliedAt",
    (SELECT count(*)::int FROM "Change" WHERE "clusterId" = own.id AND status IN ('draft', 'in_review', 'approved')) AS "openChanges",
    (SELECT json_build_object(
        'id', u.id,
        'target', u.request::json->>'target',
        'inReview', EXISTS (SELECT FROM "Change" WHERE "upgradeId" = u.id AND status = 'in_review'),
        'objected', EXISTS (SELECT FROM "Change" WHERE "upgradeId" = u.id AND status = 'in_review' AND objected)
      ) FROM "Upgrade" u WHERE u."clusterId" = own.id AND u.kind = 'upgrade' AND u."finishedAt" IS NULL LIMIT 1) AS upgrade
  FROM "Cluster" own`;

const toSummary = (row: SummaryRow): ClusterSummary => ({
  id: row.id,
  teamId: row.teamId,
  name: row.name,
  cloud: row.cloud,
  region: row.region,
  identity: row.claim === null ? null : (JSON.parse(row.claim) as Claim).identity,
  version: row.version,
  poolCount: row.poolCount,
  status: row.status,
  ownTerraform: row.ownTerraform,
  baselineRevisionId: row.baselineRevisionId,
  cost: {
    expected: row.costExpected ?? undefined,
    min: row.costMin,
    max: row.costMax,
    leftOut: row.costOmits,
  },
  outlook: JSON.parse(row.outlook ?? "null") as Outlook | null,
  policy: { approvals: row.approvals, destructiveApprovals: row.destructiveApprovals },
  tags: tagsIn(row),
  appliedAt: row.appliedAt?.toISOString() ?? null,
  openChanges: row.openChanges,
  upgrade: row.upgrade,
  snapshot: row.snapshot && toSnapshotSummary(row.snapshot),
  readiness: readinessIn(row),
  drift: driftIn(row),
  createdAt: row.createdAt.toISOString(),
  updatedAt: row.updatedAt.toISOString(),
});

export function listClusters(
  { teamId }: Caller,
  { q, cloud, tag = [], live, designed, ...query }: ClustersQuery,
): Promise<ListPage<ClusterSummary>> {
  const { paged, readPage } = pager(query, SORT_COLUMNS[query.sort], query.order);
  const columns = columnsEqual({
    teamId,
    cloud,
    status: live ? "live" : undefined,
    ownTerraform: designed ? false : undefined,
  });
  const filters = sql`${columns} ${andHasTags(tag)}`;
  // A search first selects only the page's ids, which the index by name can answer without reading the table.
  const search =
    q && sql`SELECT id FROM "Cluster" own WHERE ${filters} AND "searchText" LIKE ${containing(foldCase(q))}`;
  return readPage(sql`${SUMMARIES} WHERE ${search ? sql`id IN (${paged(search)})` : filters}`, toSummary);
}

export async function getClusterSummary(client: Transaction, id: string): Promise<ClusterSummary> {
  const [row] = await client.$queryRaw<SummaryRow[]>`${SUMMARIES} WHERE id = ${id}`;
  return toSummary(row ?? notFound("cluster"));
}

export async function readCluster(client: Transaction, id: string): Promise<Cluster> {
  const summary = await getClusterSummary(client, id);
  const { baselineRevisionId: revisionId } = summary;
  const baseline =
    revisionId === null ? null : await client.revision.findUnique({ where: { id: revisionId } });
  const facts = await loadFacts(client, { snapshotId: summary.snapshot?.id ?? null });
  return { ...summary, baseline: baseline && (await toRevision(baseline)), facts: facts ?? null };
}

export const getCluster = (id: string) => readCluster(db(), id);

/** The team must be locked. Refuses a cluster that is already in the team's fleet. */
export async function insertCluster(
  tx: Transaction,
  caller: Caller,
  first: LoadedDesign,
): Promise<ClusterRow> {
  const { cloud, design } = first;
  const [key, own] = [{ id: newId("cluster"), teamId: caller.teamId }, cloud.identity(design)];
  const { claims = [] } = await loadFleet(tx, key, { identity: identityKey(own) });
  const duplicate = claims.find(({ identity }) => isSameCluster(own, identity))?.identity;
  if (duplicate) {
    const fromPlans = await tx.cluster.findMany({
      where: { teamId: caller.teamId, identity: identityKey(own), ownTerraform: true },
      select: { claim: true },
    });
    const advice = fromPlans.some(
      ({ claim }) => claim && isSameCluster(own, (JSON.parse(claim) as Claim).identity),
    )
      ? "That cluster is managed in your own Terraform. To let Slipway write the Terraform instead, first remove that cluster from the fleet."
      : "Open that cluster to change it or to check it for drift.";
    const message = `The fleet already has ${identityText(duplicate)}. ${advice}${duplicateAdvice(own, duplicate)}`;
    throw new ApiError("conflict", message);
  }
  const cluster = await tx.cluster.create({ data: { ...key, cloud: cloud.id, ...fleetColumns(first) } });
  const [action, verb] = design.adopted
    ? (["cluster.imported", "Imported"] as const)
    : (["cluster.created", "Added"] as const);
  await audit(tx, caller, action, `${verb} the ${cloud.label} cluster ${design.name}.`, { cluster });
  return cluster;
}

const policyText = ({ approvals, destructiveApprovals }: Policy) =>
  `${approvals} (${destructiveApprovals} for destructive changes)`;

export function setPolicy(caller: Caller, id: string, policy: Policy): Promise<Cluster> {
  return db().$transaction(async (tx) => {
    const cluster = await lockCluster(tx, id);
    const loosens =
      policy.approvals < cluster.approvals || policy.destructiveApprovals < cluster.destructiveApprovals;
    if (loosens) requireRole(caller, "admin", "Lowering the number of required approvals");
    if (policyText(policy) !== policyText(cluster)) {
      await tx.cluster.updateMany({ where: { id }, data: policy });
      const summary = `Changed the required approvals from ${policyText(cluster)} to ${policyText(policy)}.`;
      await audit(tx, caller, loosens ? "policy.loosened" : "policy.tightened", summary, { cluster });
      await updateApprovalStatus(
        tx,
        { teamId: cluster.teamId, clusterId: id },
        { actor: caller, why: "the policy changed" },
      );
    }
    return readCluster(tx, id);
  });
}

/** Must match the defaults in schema.prisma. */
const DEFAULT_POLICY: Policy = { approvals: 1, destructiveApprovals: 2 };

/** Deletes a cluster and its history from Slipway. Nothing is destroyed in the cloud. */
export function removeCluster(caller: Caller, id: string): Promise<void> {
  return db().$transaction(async (tx) => {
    const cluster = await lockCluster(tx, id);
    // Removing a cluster and importing it again would reset its policy, so only an admin may remove these.
    if (cluster.baselineRevisionId)
      requireRole(caller, "admin", "Removing a cluster that has been applied or imported");
    else if (
      cluster.approvals > DEFAULT_POLICY.approvals ||
      cluster.destructiveApprovals > DEFAULT_POLICY.destructiveApprovals
    )
      requireRole(caller, "admin", "Removing a cluster that requires more approvals than the default");
    else if (await tx.export.count({ where: { approved: true, change: { clusterId: id } } }))
      requireRole(caller, "admin", "Removing a cluster whose approved Terraform has been downloaded");
    await tx.cluster.deleteMany({ where: { id } });
    await audit(tx, caller, "cluster.removed", `Removed ${cluster.name} from the fleet.`, { cluster });
  });
}
