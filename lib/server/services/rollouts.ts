/** Reads, pauses and abandons a rollout: an upgrade of one cluster, or one cluster's part of a bulk edit. */
import { dequal as equal } from "dequal";
import { ApiError } from "../../api/errors";
import type { Rollout } from "../../api/upgrades";
import { parseDesign } from "../../clouds/load-design";
import type { UpgradeRequest } from "../../workflows/upgrade/request";
import { channelOnTitle } from "../../workflows/upgrade/step-designs";
import type { Caller } from "../access/caller";
import { db, sql, type Transaction } from "../db";
import type { Cluster as ClusterRow, Rollout as RolloutRow } from "../generated/client";
import { notFound } from "../ids";
import { requestOf } from "../stored";
import {
  evaluateApproval,
  loadTeammates,
  loadWithVerdicts,
  toApproval,
  type ChangeWithVerdicts,
  type Teammate,
} from "./approvals";
import { IS_OPEN } from "./change-writes";
import { loadBaseline, stepOf, toChangeSummary } from "./changes";
import { openChange } from "./drafts";
import { lockCluster } from "./locks";
import { writeStatus } from "./steps";
import { rolloutObstacle } from "./waves";

/** The steps of these rollouts, except those that a replan dropped. */
export const loadSteps = (client: Transaction, ids: string[]) =>
  loadWithVerdicts(client, sql`"upgradeId" = ANY(${ids}) AND (step IS NOT NULL OR "roundId" IS NOT NULL)`);

export const toStepSummary = (step: ChangeWithVerdicts, members: Teammate[]) => ({
  ...toChangeSummary(step),
  step: stepOf(step),
  approval: toApproval(evaluateApproval(step, members)),
});

export async function readRollout(client: Transaction, id: string): Promise<Rollout> {
  const row = await client.rollout.findUnique({
    where: { id },
    include: { cluster: true, wave: { include: { round: true } } },
  });
  if (!row?.cluster) notFound("upgrade");
  const { kind, cluster, wave, status, from } = row;
  const members = await loadTeammates(client, cluster.teamId);
  const common = {
    id,
    status,
    from,
    teamId: cluster.teamId,
    clusterId: cluster.id,
    clusterName: cluster.name,
    cloud: cluster.cloud,
    obstacle: row.finishedAt ? null : await rolloutObstacle(client, id),
    round: wave && { id: wave.roundId, name: wave.round.name, wave: wave.name },
    steps: (await loadSteps(client, [id])).map((step) => toStepSummary(step, members)),
    createdAt: row.createdAt.toISOString(),
  };
  if (kind === "edit") return { kind, ...common };
  const request = requestOf(row);
  const followUp =
    status === "abandoned" && request.channel
      ? await client.change.findFirst({
          where: {
            clusterId: cluster.id,
            rolloutId: null,
            title: channelOnTitle(request.channel),
            ...IS_OPEN,
          },
          select: { id: true },
        })
      : null;
  return { kind, ...common, request, followUpId: followUp?.id ?? null };
}

export const getRollout = (id: string) => readRollout(db(), id);

/** Runs `act` in a transaction with the rollout's cluster locked. It refuses a finished rollout. */
export function withRollout<T>(
  id: string,
  act: (tx: Transaction, rollout: RolloutRow, cluster: ClusterRow) => Promise<T>,
): Promise<T> {
  return db().$transaction(async (tx) => {
    const read = async () => (await tx.rollout.findUnique({ where: { id } })) ?? notFound("upgrade");
    const cluster = await lockCluster(tx, (await read()).clusterId);
    const rollout = await read();
    const { kind, status, finishedAt } = rollout;
    if (!finishedAt) return act(tx, rollout, cluster);
    throw new ApiError(
      "conflict",
      kind === "upgrade"
        ? `This upgrade is ${status}, so it has no remaining steps.`
        : `This cluster ${status === "done" ? "has finished" : "was left out of"} the bulk edit, so it has no open change in the round.`,
    );
  });
}

/** Opens a change that turns on the upgrade channel again, if a step turned it off and it is still off. */
async function restoreChannel(
  tx: Transaction,
  caller: Caller,
  cluster: ClusterRow,
  { channel }: UpgradeRequest,
) {
  const baseline = channel && (await loadBaseline(tx, cluster.baselineRevisionId));
  if (!baseline || baseline.design.retired) return;
  const { cloud, design } = await parseDesign(baseline.design);
  const policy = cloud.upgrades.channel;
  if (policy && equal(design, policy.set(design, undefined)))
    await openChange(tx, caller, cluster.id, {
      design: policy.set(design, channel),
      title: channelOnTitle(channel),
    });
}

/** The cluster must be locked. `cause` is given when the rollout is abandoned as part of something larger. */
export async function abandon(
  tx: Transaction,
  caller: Caller,
  rollout: RolloutRow,
  cluster: ClusterRow,
  cause?: string,
): Promise<void> {
  await writeStatus(tx, caller, cluster, rollout, "abandoned", cause);
  if (rollout.kind === "upgrade") await restoreChannel(tx, caller, cluster, requestOf(rollout));
}

export const setRolloutStatus = (caller: Caller, id: string, status: "paused" | "active" | "abandoned") =>
  withRollout(id, async (tx, rollout, cluster) => {
    if (status === "abandoned") await abandon(tx, caller, rollout, cluster);
    else await writeStatus(tx, caller, cluster, rollout, status);
    return readRollout(tx, id);
  });
