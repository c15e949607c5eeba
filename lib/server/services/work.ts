/** Lists open changes, with one item for all the steps of a round, or of an upgrade that is not in a round. */
import type { ListPage } from "../../api/paging";
import type { ChangeGroup, WorkItem, WorkQuery } from "../../api/work";
import type { Caller } from "../access/caller";
import { db, select, sql } from "../db";
import { pager } from "../paging";
import { requestOf } from "../stored";
import { changeFilter, LIST_COLUMNS, toChangeSummary, type ListedRow } from "./changes";

type Row = Pick<ChangeGroup, "id" | "roundKind" | "clusters" | "steps" | "worsened"> & {
  kind: WorkItem["kind"];
  updatedAt: Date;
};

async function titlesOf(ids: string[]): Promise<Map<string, string>> {
  const where = { id: { in: ids } };
  const rounds = await db().round.findMany({ where, select: { id: true, name: true } });
  const upgrades = await db().rollout.findMany({
    where,
    select: { id: true, request: true, cluster: { select: { name: true } } },
  });
  return new Map([
    ...rounds.map(({ id, name }) => [id, name] as const),
    // The cluster is read by a second statement, and may have been removed since the first.
    ...upgrades.map((own) => [own.id, `Upgrade ${own.cluster?.name} to ${requestOf(own).target}`] as const),
  ]);
}

export async function listWork(caller: Caller, query: WorkQuery): Promise<ListPage<WorkItem>> {
  const matching = sql`SELECT id, "clusterId", "upgradeId", status, objected, "worsenedAt", "updatedAt" FROM "Change" own
    WHERE ${await changeFilter(caller, { ...query, status: "open" })}`;
  const grouped = sql`
    SELECT coalesce(w."roundId", u.id, c.id) AS id,
      CASE WHEN w.id IS NOT NULL THEN 'round' WHEN u.id IS NOT NULL THEN 'upgrade' ELSE 'change' END AS kind,
      max(u.kind::text) FILTER (WHERE w.id IS NOT NULL) AS "roundKind",
      max(c."updatedAt") AS "updatedAt", count(DISTINCT c."clusterId")::int AS clusters,
      count(c."worsenedAt")::int AS worsened,
      json_build_object(
        'draft', count(*) FILTER (WHERE c.status = 'draft'),
        'inReview', count(*) FILTER (WHERE c.status = 'in_review' AND NOT c.objected),
        'objected', count(*) FILTER (WHERE c.status = 'in_review' AND c.objected),
        'approved', count(*) FILTER (WHERE c.status = 'approved')
      ) AS steps
    FROM (${matching}) c LEFT JOIN "Upgrade" u ON u.id = c."upgradeId" LEFT JOIN "Wave" w ON w.id = u."waveId"
    GROUP BY 1, 2`;
  const { items: rows, nextCursor } = await pager(query, "updatedAt", "desc").readPage(
    sql`SELECT * FROM (${grouped}) own WHERE true`,
    (row: Row) => row,
  );
  const ids = rows.map(({ id }) => id);
  const listed = await select<ListedRow>(
    sql`SELECT ${LIST_COLUMNS} FROM "Change" own WHERE id = ANY(${ids})`,
  );
  const changes = new Map(listed.map((row) => [row.id, toChangeSummary(row)]));
  const titles = await titlesOf(ids.filter((id) => !changes.has(id)));
  // An item is left out if its cluster has just been removed.
  const items = rows.flatMap(({ kind, updatedAt, ...row }): WorkItem[] => {
    const [change, title] = [changes.get(row.id), titles.get(row.id)];
    if (kind === "change") return change ? [{ kind, ...change }] : [];
    return title ? [{ kind, title, ...row, updatedAt: updatedAt.toISOString() }] : [];
  });
  return { items, nextCursor };
}
