/** Row locks, which are held until the transaction ends. A team is locked before its clusters. */
import { sql, type Sql, type Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { notFound } from "../ids";

/** Call it before any write to a cluster or its changes. Locking in the order of the ids prevents deadlocks. */
export async function lockClusters(tx: Transaction, where: Sql): Promise<string[]> {
  type Row = { id: string };
  const rows = await tx.$queryRaw<Row[]>`SELECT id FROM "Cluster" WHERE ${where} ORDER BY id FOR UPDATE`;
  return rows.map(({ id }) => id);
}

export async function lockCluster(tx: Transaction, id: string): Promise<ClusterRow> {
  await lockClusters(tx, sql`id = ${id}`);
  return (await tx.cluster.findUnique({ where: { id } })) ?? notFound("cluster");
}

/** Call it before any write to a team's members or templates. It does not block inserts of rows that refer to the team. */
export async function lockTeam(tx: Transaction, id: string): Promise<void> {
  await tx.$queryRaw`SELECT 1 FROM "Team" WHERE id = ${id} FOR NO KEY UPDATE`;
}
