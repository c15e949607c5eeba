/** Reads changes. `drafts.ts` edits them, and `applies.ts` records their applies. */
import { isOpen, OPEN_STATUSES } from "../../api/change-status";
import type { Change, ChangesQuery, ChangeSummary, FollowUp } from "../../api/changes";
import { atLeast } from "../../api/operation";
import type { ListPage } from "../../api/paging";
import type { LoadedDesign } from "../../clouds/load-design";
import type { Baseline, State } from "../../terraform/state";
import type { StepFacts } from "../../workflows/upgrade/step";
import type { Caller } from "../access/caller";
import { columnsEqual, db, empty, select, sql, type Sql, type Transaction } from "../db";
import type {
  Change as ChangeRow,
  Cluster as ClusterRow,
  Revision as RevisionRow,
} from "../generated/client";
import { notFound } from "../ids";
import { pager } from "../paging";
import { readBaseline, readBasis, readStoredDesign } from "../stored";
import { loadUnreviewed } from "./unreviewed";
import { closedWaveIds } from "./waves";

export type ListedRow = Omit<
  ChangeRow,
  | "design"
  | "description"
  | "basis"
  | "step"
  | "edited"
  | "effects"
  | "authorIds"
  | "destructive"
  | "submissionId"
  | "rootKeys"
  | "verified"
  | "remainderId"
  | "revertsDrift"
  | "worsenedAt"
> & {
  cluster: Pick<ClusterRow, "id" | "name" | "cloud" | "baselineRevisionId" | "ownTerraform">;
};

export interface LoadedChange extends LoadedDesign {
  row: ChangeRow & { cluster: ClusterRow };
  /**
   * The baseline that the change is planned against. For a stale change, it is not the cluster's current one. A plan of
   * the team's own Terraform brings its own, unless it creates the cluster.
   */
  baseline: Baseline | undefined;
}

export const isStale = ({ status, baseRevisionId, cluster }: ListedRow) =>
  status !== "applied" && baseRevisionId !== cluster.baselineRevisionId;

export const titleOf = ({ title, suggestedTitle }: Pick<ChangeRow, "title" | "suggestedTitle">) =>
  title ?? suggestedTitle;

export const worsenedOf = (row: Pick<ChangeRow, "status" | "worsened">) => (isOpen(row) ? row.worsened : []);

/** Names a change inside a sentence. */
export const changeLabel = (row: Pick<ChangeRow, "number" | "title"> & { suggestedTitle?: string }) =>
  `change #${row.number} “${row.title ?? row.suggestedTitle}”`;

/** The upgrade that a change is a step of. The change of a bulk edit has a rollout too, but is edited like any other. */
export const upgradeIdOf = ({ rolloutId, roundId }: Pick<ChangeRow, "rolloutId" | "roundId">) =>
  roundId ? null : rolloutId;

export const stepOf = ({ step }: Pick<ChangeRow, "step">) => JSON.parse(step ?? "null") as StepFacts | null;

export function toChangeSummary(row: ListedRow): ChangeSummary {
  return {
    id: row.id,
    teamId: row.teamId,
    clusterId: row.clusterId,
    clusterName: row.cluster.name,
    cloud: row.cluster.cloud,
    number: row.number,
    title: titleOf(row),
    status: row.status,
    stale: isStale(row),
    objected: row.objected,
    needsNoApproval: row.status === "approved" && row.needsNoApproval,
    emergency: row.emergency,
    partial: row.outcomes !== null,
    upgradeId: upgradeIdOf(row),
    roundId: row.roundId,
    ownTerraform: row.cluster.ownTerraform,
    link: row.link,
    counts: { add: row.toAdd, change: row.toChange, destroy: row.toDestroy },
    headline: { tone: row.tone, text: row.headline },
    errorCount: row.errorCount,
    worsened: worsenedOf(row),
    version: row.version,
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
    appliedAt: row.appliedAt?.toISOString() ?? null,
  };
}

type ShownRow = ListedRow & Pick<ChangeRow, "description" | "submissionId" | "step">;

export function toChange({
  row,
  design,
  baseline,
}: Pick<LoadedChange, "design" | "baseline"> & { row: ShownRow }): Change {
  const revisionId = row.baseRevisionId;
  return {
    ...toChangeSummary(row),
    description: row.description,
    design,
    outcomes: JSON.parse(row.outcomes ?? "null") as Change["outcomes"],
    submissionId: row.submissionId,
    step: stepOf(row),
    baseline: baseline && revisionId ? { ...baseline, revisionId } : null,
  };
}

export async function loadBaseline(client: Transaction, id: string | null): Promise<Baseline | undefined> {
  if (id === null) return undefined;
  const revision = (await client.revision.findUnique({ where: { id } })) ?? notFound("revision");
  const baseline = await readBaseline(revision);
  return { ...baseline, unreviewed: await loadUnreviewed(client, revision, baseline) };
}

export async function loadChange(client: Transaction, id: string): Promise<LoadedChange> {
  const row = await client.change.findUnique({ where: { id }, include: { cluster: true } });
  // The cluster is read by a second statement, and may have been removed since the first.
  if (!row?.cluster) notFound("change");
  const baseline = row.basis
    ? await readBasis(row.basis)
    : await loadBaseline(client, row.cluster.ownTerraform ? null : row.baseRevisionId);
  return { row, baseline, ...(await readStoredDesign(row.design)) };
}

/** Reads a change again after a write. It skips parsing if the design and the baseline are unchanged. */
export async function reloadChange(tx: Transaction, change: LoadedChange): Promise<LoadedChange> {
  const { id, design, basis, baseRevisionId } = change.row;
  const row = await tx.change.findUniqueOrThrow({ where: { id }, include: { cluster: true } });
  if (row.basis !== basis || row.baseRevisionId !== baseRevisionId) return loadChange(tx, id);
  return { ...change, row, ...(row.design !== design && (await readStoredDesign(row.design))) };
}

export const LIST_COLUMNS = sql`id, "teamId", "clusterId", number, status, version, title, "suggestedTitle",
  "baseRevisionId", "upgradeId" AS "rolloutId", "roundId", "toAdd", "toChange", "toDestroy", tone, headline, "errorCount",
  objected, emergency, "needsNoApproval", worsened, outcomes, link, "createdAt", "updatedAt", "appliedAt",
  (SELECT json_build_object(
      'id', id, 'name', name, 'cloud', cloud, 'baselineRevisionId', "baselineRevisionId", 'ownTerraform', "ownTerraform")
    FROM "Cluster" WHERE id = own."clusterId") AS cluster`;

export async function getChange(id: string): Promise<Change> {
  type Base = Pick<RevisionRow, "id" | "clusterId" | "number" | "changeId" | "design" | "state">;
  type Row = ShownRow & Pick<ChangeRow, "design" | "basis"> & { base: Base | null };
  const [row = notFound("change")] = await select<Row>(sql`
    SELECT ${LIST_COLUMNS}, description, "submissionId", step, design, basis,
      (SELECT to_json(base) FROM "Revision" base WHERE id = own."baseRevisionId") AS base
    FROM "Change" own WHERE id = ${id}`);
  // The state is only passed on, and checking it would cost more than the rest of the request.
  async function read(base: Base): Promise<Baseline> {
    const own = {
      design: (await readStoredDesign(base.design)).design,
      state: JSON.parse(base.state) as State,
    };
    return { ...own, unreviewed: await loadUnreviewed(db(), base, own) };
  }
  const base = row.cluster.ownTerraform ? null : row.base;
  const baseline = row.basis ? await readBasis(row.basis) : base ? await read(base) : undefined;
  return toChange({ row, baseline, ...(await readStoredDesign(row.design)) });
}

export async function getFollowUp(id: string): Promise<FollowUp> {
  const { clusterId, remainderId } =
    (await db().change.findUnique({ where: { id }, select: { clusterId: true, remainderId: true } })) ??
    notFound("change");
  async function find(where: { id: string } | { remainderId: string }) {
    const select = { id: true, number: true, title: true, suggestedTitle: true };
    const row = await db().change.findFirst({ where: { clusterId, ...where }, select });
    return row && { id: row.id, number: row.number, title: titleOf(row) };
  }
  return {
    previous: await find({ remainderId: id }),
    next: remainderId ? await find({ id: remainderId }) : null,
  };
}

/**
 * Matches the changes that the caller still has to review, and their own that need them: those that are approved, have
 * a request for changes, or went stale after they were submitted. A snapshot that is worse brings a change back to its
 * authors, and to each reviewer until they review it again.
 */
function waitingFor({ userId, role }: Caller): Sql {
  const toReview = sql`own.status = 'in_review' AND NOT objected AND "submissionId" IS NOT NULL
    AND NOT EXISTS (SELECT FROM "Verdict" v WHERE v."submissionId" = own."submissionId" AND v."userId" = ${userId})`;
  const toApply = sql`own.status = 'approved' AND (basis IS NULL OR "upgradeId" IS NULL)`;
  const isBehind = sql`"baseRevisionId" IS DISTINCT FROM (SELECT "baselineRevisionId" FROM "Cluster" WHERE id = own."clusterId")`;
  // The change of a bulk edit is replanned instead of going stale, and is then a draft to submit again.
  const toUpdate = sql`EXISTS (SELECT FROM "Submission" WHERE "changeId" = own.id)
    AND ("upgradeId" IS NULL AND ${isBehind} OR "roundId" IS NOT NULL AND own.status = 'draft')`;
  const toReviewAgain = sql`EXISTS (SELECT FROM "Verdict" v
    WHERE v."submissionId" = own."submissionId" AND v."userId" = ${userId} AND v."createdAt" < own."worsenedAt")`;
  return sql`own.status IN ('draft', 'in_review', 'approved') AND CASE WHEN ${userId} = ANY("authorIds")
    THEN ${toApply} OR own.status = 'in_review' AND objected OR ${toUpdate} OR "worsenedAt" IS NOT NULL
    ELSE ${atLeast(role, "approver") ? sql`${toReview} OR ${toReviewAgain}` : sql`false`} END`;
}

/** A condition on the changes aliased `own`. Steps in a wave that is not open do not wait for anyone yet. */
export async function changeFilter(caller: Caller, query: ChangesQuery, clusterId?: string): Promise<Sql> {
  const statuses = query.status === "open" ? OPEN_STATUSES : query.status && [query.status];
  const closed = query.waiting ? await closedWaveIds(db(), caller.teamId) : [];
  const inClosedWave = sql`EXISTS (SELECT FROM "Upgrade" WHERE id = own."upgradeId" AND "waveId" = ANY(${closed}))`;
  return sql`${columnsEqual({ teamId: caller.teamId, clusterId })}
    ${statuses ? sql`AND status = ANY(${statuses})` : empty}
    ${query.waiting ? sql`AND ${waitingFor(caller)}` : empty}
    ${closed.length > 0 ? sql`AND NOT ${inClosedWave}` : empty}`;
}

/** The team's changes by their last write or, given a cluster, its own by number. The newest come first. */
export async function listChanges(
  caller: Caller,
  query: ChangesQuery,
  clusterId?: string,
): Promise<ListPage<ChangeSummary>> {
  const { readPage } = pager(query, clusterId ? "number" : "updatedAt", "desc");
  const filter = await changeFilter(caller, query, clusterId);
  return readPage(sql`SELECT ${LIST_COLUMNS} FROM "Change" own WHERE ${filter}`, toChangeSummary);
}
