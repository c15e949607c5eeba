import type { ListPage, PageQuery } from "../../api/paging";
import type { Baselines, Revision, RevisionSummary } from "../../api/revisions";
import type { Caller } from "../access/caller";
import { db, sql } from "../db";
import type { Revision as RevisionRow } from "../generated/client";
import { notFound } from "../ids";
import { pager } from "../paging";
import { readBaseline, readStoredDesign } from "../stored";

type ListedRow = Omit<RevisionRow, "design" | "state"> & Pick<RevisionSummary, "changeNumber">;

function toSummary(row: Omit<RevisionRow, "design" | "state">) {
  const { id, clusterId, number, changeId, title } = row;
  const createdAt = row.createdAt.toISOString();
  return { id, clusterId, number, changeId, title, appliedAt: changeId && createdAt, createdAt };
}

export async function toRevision(row: RevisionRow): Promise<Revision> {
  return { ...toSummary(row), ...(await readBaseline(row)) };
}

export function listRevisions(clusterId: string, query: PageQuery): Promise<ListPage<RevisionSummary>> {
  const statement = sql`
    SELECT id, "clusterId", number, "changeId", title, "createdAt",
      (SELECT number FROM "Change" WHERE id = own."changeId") AS "changeNumber"
    FROM "Revision" own WHERE "clusterId" = ${clusterId}`;
  return pager(query, "number", "desc").readPage(statement, (row: ListedRow) => ({
    ...toSummary(row),
    changeNumber: row.changeNumber,
  }));
}

export async function getRevision(id: string): Promise<Revision> {
  return toRevision((await db().revision.findUnique({ where: { id } })) ?? notFound("revision"));
}

export async function listBaselines({ teamId }: Caller, clusterIds: string[]): Promise<Baselines> {
  const rows = await db().revision.findMany({
    where: { baselineOf: { teamId, id: { in: clusterIds } } },
    select: { clusterId: true, design: true },
  });
  const items = rows.map(async (row) => ({ ...row, design: (await readStoredDesign(row.design)).design }));
  return { items: await Promise.all(items) };
}
