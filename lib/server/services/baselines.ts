/** Gives a cluster a new baseline. Applies, imports and drift all do so through this. */
import type { Cloud } from "../../engine/cloud";
import type { Baseline } from "../../terraform/state";
import type { Caller } from "../access/caller";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow, Prisma } from "../generated/client";
import { newId } from "../ids";
import { storeDesign } from "../stored";
import { voidReview } from "./change-writes";
import { fleetColumns } from "./fleet";
import { loadFacts, requestRecheck } from "./snapshot-columns";
import { followBaseline } from "./follow-baseline";

interface NewBaseline {
  cloud: Cloud;
  baseline: Baseline;
  title: string;
  /** The change that was applied, and whether all of it was. */
  applied?: { id: string; whole: boolean };
}

/** Stores the baseline as the cluster's next revision, with the columns that follow from it. Returns the updated cluster. */
export async function insertRevision(
  tx: Transaction,
  caller: Caller,
  cluster: ClusterRow,
  { baseline, title, applied }: Pick<NewBaseline, "baseline" | "title"> & { applied?: { id: string } },
  columns: Prisma.ClusterUncheckedUpdateInput,
): Promise<ClusterRow> {
  const [{ design, state }, clusterId] = [baseline, cluster.id];
  const { _max: last } = await tx.revision.aggregate({ where: { clusterId }, _max: { number: true } });
  const id = newId("revision");
  await tx.revision.createMany({
    data: {
      id,
      clusterId,
      changeId: applied?.id,
      number: (last.number ?? 0) + 1,
      title,
      recordedBy: caller.name,
      design: storeDesign(design),
      state: JSON.stringify(state),
    },
  });
  await requestRecheck(tx, cluster);
  return tx.cluster.update({ where: { id: clusterId }, data: { ...columns, baselineRevisionId: id } });
}

/** The cluster must be locked. Returns the updated cluster. */
export async function moveBaseline(
  tx: Transaction,
  caller: Caller,
  row: ClusterRow,
  next: NewBaseline,
): Promise<ClusterRow> {
  const { cloud, baseline, title, applied } = next;
  const cluster = await insertRevision(
    tx,
    caller,
    row,
    next,
    fleetColumns({ cloud, design: baseline.design }, baseline.state, await loadFacts(tx, row)),
  );
  const submitted = await tx.change.findMany({
    where: { clusterId: cluster.id, rolloutId: null, status: { in: ["in_review", "approved"] } },
    select: {
      id: true,
      number: true,
      title: true,
      suggestedTitle: true,
      submissionId: true,
      needsNoApproval: true,
    },
  });
  for (const row of submitted) {
    const data = await voidReview(
      tx,
      caller,
      { ...row, cluster },
      `“${title}” changed the cluster's baseline`,
    );
    await tx.change.updateMany({ where: { id: row.id }, data: { ...data, version: { increment: 1 } } });
  }
  await followBaseline(tx, caller, cluster, applied);
  return cluster;
}
