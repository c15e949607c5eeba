import { stringify } from "csv-stringify/sync";
import type { AuditAction, AuditEvent, AuditFilters } from "../../api/audit";
import type { ListPage, PageQuery } from "../../api/paging";
import { timeZoneNamed } from "../../api/time-zone";
import type { Actor, Caller } from "../access/caller";
import { columnsEqual, empty, sql, type Transaction } from "../db";
import type { AuditEvent as EventRow, Prisma } from "../generated/client";
import { spool, type Download } from "../http/responses";
import { newId } from "../ids";
import { containing, pager } from "../paging";

interface About {
  cluster?: { id: string; name: string };
  changeId?: string;
}

/** Writes audit events. Pass the transaction of the action, so that both are committed or neither is. */
export async function auditAll(
  tx: Transaction,
  { teamId, name }: Actor,
  action: AuditAction,
  events: (About & { summary: string })[],
): Promise<void> {
  const data = events.map(({ summary, cluster, changeId }) => ({
    id: newId("event"),
    teamId,
    actor: name,
    action,
    summary,
    changeId,
    clusterId: cluster?.id,
    cluster: cluster?.name,
  }));
  await tx.auditEvent.createMany({ data });
}

export const audit = (tx: Transaction, actor: Actor, action: AuditAction, summary: string, about?: About) =>
  auditAll(tx, actor, action, [{ ...about, summary }]);

const DAY_MS = 86_400_000;

/** The action of the latest such event in the past 24 hours. It keeps a scheduled job from filling the log. */
export async function recentAction(tx: Transaction, where: Prisma.AuditEventWhereInput) {
  const select = { action: true, createdAt: true };
  const last = await tx.auditEvent.findFirst({ where, select, orderBy: { sequence: "desc" } });
  return last && last.createdAt.getTime() > Date.now() - DAY_MS ? (last.action as AuditAction) : undefined;
}

export const aboutChange = ({ id, cluster }: { id: string; cluster: About["cluster"] }): About => ({
  cluster,
  changeId: id,
});

const toEvent = ({ createdAt, teamId: _team, sequence: _sequence, ...event }: EventRow): AuditEvent => ({
  ...event,
  at: createdAt.toISOString(),
});

export function listEvents(
  { teamId }: Caller,
  query: PageQuery & AuditFilters,
): Promise<ListPage<AuditEvent>> {
  const { action, q, clusterId, changeId, from, to, timeZone = "UTC" } = query;
  const { startOf, endOf } = timeZoneNamed(timeZone);
  const pattern = q && containing(q);
  const statement = sql`
    SELECT * FROM "AuditEvent" own WHERE ${columnsEqual({ teamId, action, clusterId, changeId })}
    ${from ? sql`AND "createdAt" >= to_timestamp(${startOf(from) / 1000})` : empty}
    ${to ? sql`AND "createdAt" < to_timestamp(${endOf(to) / 1000})` : empty}
    ${q ? sql`AND (actor ILIKE ${pattern} OR cluster ILIKE ${pattern} OR summary ILIKE ${pattern})` : empty}`;
  return pager(query, "sequence", "desc").readPage(statement, toEvent);
}

const COLUMNS = ["at", "actor", "action", "cluster", "summary", "clusterId", "changeId"];

/** A cell that looks like a formula is prefixed with an apostrophe, so that spreadsheets show it as text. */
export async function eventsAsCsv(caller: Caller, filters: AuditFilters): Promise<Download> {
  const { timeZone } = filters;
  const zone = timeZone ? timeZoneNamed(timeZone) : undefined;
  async function* rows() {
    yield stringify([COLUMNS], { bom: true, record_delimiter: "windows" });
    let cursor: string | undefined;
    do {
      const { items, nextCursor } = await listEvents(caller, { ...filters, cursor, limit: 1000 });
      const events = items.map((event) => ({ ...event, at: zone?.localize(event.at) ?? event.at }));
      yield stringify(events, {
        columns: COLUMNS,
        escape_formulas: true,
        quoted_string: true,
        record_delimiter: "windows",
      });
      cursor = nextCursor ?? undefined;
    } while (cursor);
  }
  const name = timeZone ? `audit-${timeZone.replaceAll("/", "-")}.csv` : "audit.csv";
  return { name, type: "text/csv; charset=utf-8", content: await spool(rows()) };
}
