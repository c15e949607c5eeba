/** Which work goes to a worker thread. Small work is quicker where it is, and never queues behind large work. */
import { named, select, sql, type Sql } from "../db";
import type { Noun } from "../ids";
import { shared } from "../shared";
import type { Offload } from "./messages";

/** About 40 pools. */
export const LARGE_BYTES = 24 * 1024;

const parentOf = (table: string, column: string, id: string | Sql) =>
  sql`(SELECT ${named(column)} FROM ${named(table)} WHERE id = ${id})`;

const CLUSTER_OF: Partial<Record<Noun, (id: string) => Sql>> = {
  cluster: (id) => sql`${id}`,
  change: (id) => parentOf("Change", "clusterId", id),
  upgrade: (id) => parentOf("Upgrade", "clusterId", id),
  submission: (id) => parentOf("Change", "clusterId", parentOf("Submission", "changeId", id)),
};

/** The way to a worker thread, if the cluster that this belongs to has or had a large design. */
export async function offloadFor(noun: Noun | undefined, id: string): Promise<Offload | undefined> {
  const cluster = noun && CLUSTER_OF[noun]?.(id);
  if (!cluster || !shared.offload) return undefined;
  const anyLarge = (table: string) =>
    sql`EXISTS (SELECT FROM ${named(table)} WHERE "clusterId" = ${cluster} AND octet_length(design) > ${LARGE_BYTES})`;
  const found = await select(sql`SELECT WHERE ${anyLarge("Change")} OR ${anyLarge("Revision")}`);
  return found.length > 0 ? shared.offload : undefined;
}
