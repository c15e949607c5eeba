/** Plans the rollouts of a round, which a large round leaves to the background. */
import { planRemainingSteps } from "../../workflows/upgrade/planner";
import { db, sql } from "../db";
import { logError } from "../log";
import { isOutage, isTransactionTimeout } from "../outage";
import { requestOf } from "../stored";
import { offloadFor } from "../workers/offload";
import { planEdit } from "./edit-steps";
import { lockClusters } from "./locks";
import { planFor, writeSteps } from "./steps";

const BATCH_SIZE = 20;
export const PLANNING_FAILED =
  "Slipway could not plan this cluster's changes. The cause is in the server's log.";

async function handlePlanningError(id: string, error: unknown): Promise<void> {
  logError(`Cannot plan the rollout ${id}.`, error);
  // After an outage the rollout stays unplanned and is retried. A timeout is not retried, since it would recur.
  if (isOutage(error) && !isTransactionTimeout(error)) return;
  await db().rollout.updateMany({
    where: { id, planned: false },
    data: { planned: true, obstacle: PLANNING_FAILED },
  });
}

export const planRollout = (clusterId: string, id: string): Promise<void> =>
  db()
    .$transaction(async (tx) => {
      await lockClusters(tx, sql`id = ${clusterId}`);
      const rollout = await tx.rollout.findFirst({
        where: { id, planned: false },
        include: { cluster: true },
      });
      if (!rollout) return;
      const { cluster } = rollout;
      const actor = { teamId: cluster.teamId, name: "Slipway" };
      if (rollout.kind === "edit") await planEdit(tx, actor, cluster, id);
      else
        await writeSteps(
          tx,
          actor,
          cluster,
          rollout,
          await planFor(tx, cluster, requestOf(rollout), planRemainingSteps),
        );
    })
    .catch((error: unknown) => handlePlanningError(id, error));

/** Plans a rollout that is still waiting, on a worker thread if its cluster is large. */
export async function planNow(clusterId: string, id: string): Promise<void> {
  const offload = await offloadFor("cluster", clusterId);
  if (offload)
    await offload("planRollout", clusterId, id).catch((error: unknown) => handlePlanningError(id, error));
  else await planRollout(clusterId, id);
}

/** Plans one batch of the rollouts that rounds left to the background. Returns true if there may be more. */
export async function planWaiting(roundId?: string): Promise<boolean> {
  const waiting = await db().rollout.findMany({
    where: { planned: false, wave: { roundId } },
    orderBy: { wave: { number: "asc" } },
    take: BATCH_SIZE,
  });
  for (const { id, clusterId } of waiting) await planNow(clusterId, id);
  return waiting.length === BATCH_SIZE;
}
