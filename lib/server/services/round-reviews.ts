/**
 * Reads, submits and reviews the changes of a whole round. Each cluster has a transaction of its own, since a round can have
 * thousands, and one cluster that has moved on must not hold up the others.
 */
import { ApiError } from "../../api/errors";
import type { PageQuery } from "../../api/paging";
import type { ReviewedRound, RoundReview, RoundVerdict, SubmittedRound } from "../../api/round-reviews";
import { groupBy } from "../../design/collections";
import { predict } from "../../engine/predict/predict";
import type { Caller } from "../access/caller";
import { db } from "../db";
import { offloadFor } from "../workers/offload";
import { effectsOf, type Effects } from "./change-writes";
import { loadChange } from "./changes";
import { reviewOf } from "./exports";
import { toStepSummary, withRollout } from "./rollouts";
import { planNow } from "./round-planning";
import { readRound } from "./rounds";
import { reviewSteps, submitSteps } from "./step-reviews";
import { UNFINISHED } from "./steps";

/** Steps that an earlier release planned get their `effects` when they are first read. */
async function fillInEffects(roundId: string): Promise<void> {
  const where = { effects: null, rollout: { wave: { roundId } } };
  for (const { id } of await db().change.findMany({ where, select: { id: true } })) {
    const change = await loadChange(db(), id);
    const { module } = predict(change.cloud, change.design, change.baseline);
    const effects = JSON.stringify(effectsOf({ module, ...(await reviewOf(db(), change)) }));
    await db().$executeRaw`UPDATE "Change" SET effects = ${effects} WHERE id = ${id} AND effects IS NULL`;
  }
}

export async function getRoundReview(id: string): Promise<RoundReview> {
  await fillInEffects(id);
  return readRound(id, (changes, members) => ({
    changes: changes.map((change) => ({
      ...toStepSummary(change, members),
      ...(JSON.parse(change.effects ?? "") as Effects),
      edited: change.edited,
    })),
  }));
}

function refusalIn(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  throw error;
}

/** Returns how many changes were submitted, and why any others were not. */
export async function submitDrafts(
  caller: Caller,
  id: string,
): Promise<{ submitted: number; reason?: string }> {
  // Planning may have found nothing to do, or the cluster may have been left out or removed meanwhile.
  const isUnfinished = async () => (await db().rollout.count({ where: { id, ...UNFINISHED } })) > 0;
  try {
    return await withRollout(id, async (tx, rollout) => {
      if (rollout.obstacle) return { submitted: 0, reason: rollout.obstacle };
      const { submitted, stopped } = await submitSteps(tx, caller, rollout);
      return { submitted, reason: stopped?.reason };
    });
  } catch (error) {
    const { message } = refusalIn(error);
    return { submitted: 0, reason: (await isUnfinished()) ? message : undefined };
  }
}

export async function submitRound(
  caller: Caller,
  roundId: string,
  { cursor, limit }: PageQuery,
): Promise<SubmittedRound> {
  const waiting = await db().rollout.findMany({
    where: {
      ...{ wave: { roundId }, id: { gt: cursor }, ...UNFINISHED },
      OR: [{ planned: false }, { obstacle: { not: null } }, { changes: { some: { status: "draft" } } }],
    },
    select: { id: true, clusterId: true, planned: true, cluster: { select: { name: true } } },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const nextCursor = waiting.length > limit ? (waiting[limit - 1]?.id ?? null) : null;
  const result: SubmittedRound = { submitted: 0, stopped: [], nextCursor };
  for (const { id, clusterId, planned, cluster } of waiting.slice(0, limit)) {
    if (!planned) await planNow(clusterId, id);
    const offload = await offloadFor("cluster", clusterId);
    const { submitted, reason } = await (offload
      ? offload("submitDrafts", caller, id)
      : submitDrafts(caller, id));
    result.submitted += submitted;
    if (reason) result.stopped.push({ clusterId, clusterName: cluster.name, reason });
  }
  return result;
}

/** The submissions of each cluster. It refuses any submission that is not of a cluster in the round. */
async function submissionsByCluster(roundId: string, submissions: RoundVerdict["submissions"]) {
  type Owner = { submissionId: string; id: string; clusterId: string; clusterName: string };
  const rows = await db().$queryRaw<Owner[]>`
    SELECT s.id AS "submissionId", u.id, k.id AS "clusterId", k.name AS "clusterName"
    FROM "Submission" s JOIN "Change" c ON c.id = s."changeId" JOIN "Cluster" k ON k.id = c."clusterId"
      JOIN "Upgrade" u ON u."clusterId" = k.id JOIN "Wave" w ON w.id = u."waveId"
    WHERE s.id = ANY(${submissions.map(({ submissionId }) => submissionId)}) AND w."roundId" = ${roundId}`;
  const owners = new Map(rows.map((row) => [row.submissionId, row]));
  const owned = submissions.map((submission, i) => {
    const owner = owners.get(submission.submissionId);
    if (owner) return { ...submission, owner };
    const message =
      "One of these changes is not in the round. Its cluster may have been removed. Reload the round and review it again.";
    throw new ApiError("conflict", message, {
      fields: [{ path: `submissions[${i}].submissionId`, message }],
    });
  });
  return [...groupBy(owned, ({ owner }) => owner.id).values()];
}

export async function reviewRound(
  caller: Caller,
  roundId: string,
  verdict: RoundVerdict,
): Promise<ReviewedRound> {
  const result: ReviewedRound = { reviewed: 0, skipped: [] };
  let first: ApiError | undefined;
  for (const submissions of await submissionsByCluster(roundId, verdict.submissions)) {
    const { id, clusterId, clusterName } = submissions[0].owner;
    try {
      result.reviewed += await withRollout(id, (tx, rollout) =>
        reviewSteps(tx, caller, rollout, { ...verdict, submissions }),
      );
    } catch (error) {
      const { code, message, fields } = refusalIn(error);
      const reason = [message, ...fields.map((field) => field.message)].join(" ");
      result.skipped.push({ clusterId, clusterName, reason });
      first ??= new ApiError(code, `Nothing was recorded. ${clusterName}: ${reason}`);
    }
  }
  if (first && result.reviewed === 0) throw first;
  return result;
}
