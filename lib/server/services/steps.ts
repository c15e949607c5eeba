/** Plans an upgrade's steps and stores them as its open changes, and ends a rollout of either kind. */
import { parseDesign } from "../../clouds/load-design";
import { fleetQuery } from "../../engine/estimate/ranges";
import { withLiveCheck } from "../../engine/live/with-live-check";
import { withUnconfirmed } from "../../workflows/approval/unconfirmed";
import { checkLive } from "../../workflows/snapshot/check-live";
import { planUpgrade, type UpgradePlan } from "../../workflows/upgrade/planner";
import type { UpgradeRequest } from "../../workflows/upgrade/request";
import { isSameStep } from "../../workflows/upgrade/step";
import type { Actor } from "../access/caller";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow, Rollout as RolloutRow } from "../generated/client";
import { packJson, requestOf, today } from "../stored";
import { updateApprovalStatus } from "./approvals";
import { audit } from "./audit";
import {
  insertChange,
  IS_OPEN,
  planColumns,
  updateRow,
  voidReview,
  withAuthor,
  type DeferredWrite,
} from "./change-writes";
import { loadBaseline } from "./changes";
import { loadFleet } from "./fleet";
import { runningOf } from "./running-clusters";
import { requestRecheck } from "./snapshot-columns";
import { loadUnconfirmed } from "./unconfirmed";
import { prepareRewrite } from "./step-rewrites";

export const UNFINISHED = { status: { in: ["active" as const, "paused" as const] } };

/** A cluster has at most one, beside any number of bulk edits. */
export const UNFINISHED_UPGRADE = { kind: "upgrade" as const, ...UNFINISHED };

export const openSteps = (tx: Transaction, rolloutId: string) =>
  tx.change.findMany({
    where: { rolloutId, ...IS_OPEN },
    select: { id: true, title: true, status: true },
    orderBy: { number: "asc" },
  });

export async function planFor(
  tx: Transaction,
  cluster: ClusterRow,
  request: UpgradeRequest,
  plan = planUpgrade,
): Promise<UpgradePlan> {
  const baseline = await loadBaseline(tx, cluster.baselineRevisionId);
  if (!baseline)
    return {
      steps: [],
      alternatives: [],
      obstacle: "This cluster has not been applied yet, so it cannot be upgraded.",
    };
  const { cloud, design } = await parseDesign(baseline.design);
  const fleet = await loadFleet(tx, cluster, fleetQuery(cloud, design));
  const running = await runningOf(tx, cluster);
  const planned = plan({ cloud, baseline, today: today(), fleet, facts: running?.facts }, request);
  if (running)
    for (const step of planned.steps)
      step.review = withLiveCheck(step.review, await checkLive(step.review, running));
  return planned;
}

export async function closeSteps(
  tx: Transaction,
  actor: Actor,
  steps: { id: string }[],
  why: string,
): Promise<void> {
  for (const { id } of steps) {
    const row = await tx.change.findUniqueOrThrow({
      where: { id },
      omit: { design: true, basis: true },
      include: { cluster: true },
    });
    await updateRow(tx, row, { ...(await voidReview(tx, actor, row, why)), status: "closed" });
  }
}

/** Rewrites the upgrade's open changes to match these steps. The cluster must be locked. */
export async function writeSteps(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  upgrade: RolloutRow,
  { steps, obstacle, request }: UpgradePlan,
  corrected = false,
): Promise<void> {
  const { id: rolloutId } = upgrade;
  const open = await openSteps(tx, rolloutId);
  // If the cloud has taken the first steps by itself, the later steps keep their existing changes.
  const passed = open.splice(
    0,
    Math.max(
      open.findIndex(({ title }) => title !== null && steps[0] && isSameStep(title, steps[0].title)),
      0,
    ),
  );
  const skipsReview = passed.some(({ status }) => status !== "approved");
  const earlier = await tx.change.findMany({
    where: { rolloutId },
    select: { status: true, authorIds: true },
  });
  const done = earlier.filter(({ status }) => status === "applied").length;
  const authors = withAuthor(
    { authorIds: earlier.flatMap(({ authorIds }) => authorIds) },
    { userId: upgrade.authorId },
  );
  const writes: DeferredWrite[] = [];
  for (const [i, step] of steps.entries()) {
    const { review: planned, ...facts } = step;
    const review =
      i === 0 ? withUnconfirmed(planned, await loadUnconfirmed(tx, cluster.id, planned)) : planned;
    const data = {
      ...authors,
      title: facts.title.slice(0, 200),
      step: JSON.stringify({ ...facts, number: done + i + 1 }),
      basis: i === 0 ? null : packJson(review.baseline),
      baseRevisionId: cluster.baselineRevisionId,
    };
    const id = open[i]?.id;
    if (id) writes.push(await prepareRewrite(tx, actor, id, review, data, { corrected, skipsReview }));
    else {
      const columns = planColumns(review, { rolloutId });
      writes.push(async () => void (await insertChange(tx, cluster, columns, { ...data, rolloutId })));
    }
  }
  for (const write of writes) await write();
  const dropped = [...passed, ...open.slice(steps.length)];
  await closeSteps(tx, actor, dropped, "its upgrade no longer has that step");
  // Clearing `step` removes these from the upgrade's list. Steps closed by abandoning the upgrade stay listed.
  await tx.change.updateMany({ where: { id: { in: dropped.map(({ id }) => id) } }, data: { step: null } });
  await markPlanned(tx, cluster, rolloutId, obstacle, request ? JSON.stringify(request) : upgrade.request);
}

/** Call it once a rollout's steps are written. */
export async function markPlanned(
  tx: Transaction,
  cluster: ClusterRow,
  id: string,
  obstacle: string | null = null,
  request?: string,
): Promise<void> {
  await updateApprovalStatus(tx, { teamId: cluster.teamId, clusterId: cluster.id });
  await tx.rollout.updateMany({ where: { id }, data: { request, planned: true, obstacle } });
  await finishIfDone(tx, id);
  await requestRecheck(tx, cluster);
}

const VERBS = {
  upgrade: { paused: "Paused", active: "Resumed", abandoned: "Abandoned" },
  edit: {
    paused: "Paused the cluster in",
    active: "Resumed the cluster in",
    abandoned: "Left the cluster out of",
  },
};

/** Pauses, resumes or abandons a rollout, whose cluster must be locked. `cause` is given when that is part of something larger. */
export async function writeStatus(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  rollout: RolloutRow,
  status: "paused" | "active" | "abandoned",
  cause?: string,
): Promise<void> {
  const { id, kind, waveId } = rollout;
  const isEnded = status === "abandoned";
  if (isEnded) {
    const why = kind === "edit" ? "its cluster was left out of the round" : "its upgrade was abandoned";
    await closeSteps(tx, actor, await openSteps(tx, id), cause ?? why);
    await requestRecheck(tx, cluster);
  }
  await tx.rollout.updateMany({
    where: { id },
    data: isEnded ? { status, planned: true, finishedAt: new Date() } : { status, finishedAt: null },
  });
  const round =
    kind === "edit" &&
    (await tx.round.findFirst({ where: { waves: { some: { id: waveId ?? "" } } }, select: { name: true } }));
  const subject = round ? `the bulk edit “${round.name}”` : `the upgrade to ${requestOf(rollout).target}`;
  const summary = `${VERBS[kind][status]} ${subject}${cause ? `, because ${cause}` : ""}.`;
  await audit(tx, actor, round ? "round.changed" : "upgrade.changed", summary, { cluster });
  await finishIfDone(tx, id);
}

/** A rollout is done once nothing is left to do. A paused one stays paused until someone resumes it. */
async function finishIfDone(tx: Transaction, id: string): Promise<void> {
  await tx.rollout.updateMany({
    where: { id, status: "active", planned: true, obstacle: null, changes: { none: IS_OPEN } },
    data: { status: "done", finishedAt: new Date() },
  });
}
