/**
 * Works out what follows from a cluster's latest snapshot. It computes without a lock, and then writes only if nobody
 * has done so or asked again meanwhile. So two servers can both run it, and each piece of news is still told once.
 */
import { dequal as equal } from "dequal";
import { hashOf } from "../../design/hash";
import { capitalize, listOf, plural } from "../../design/words";
import type { LiveCheck } from "../../engine/live/live-check";
import { withLiveCheck } from "../../engine/live/with-live-check";
import { worsened } from "../../engine/live/worsened";
import type { State } from "../../terraform/state";
import { db, type Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { logError } from "../log";
import { isOutage } from "../outage";
import { readStoredDesign, requestOf } from "../stored";
import { queueDriftWebhooks, queueWebhooks } from "../webhooks/queue";
import { offloadFor } from "../workers/offload";
import { aboutChange, audit, recentAction } from "./audit";
import { IS_OPEN, planColumns } from "./change-writes";
import { changeLabel, loadChange, toChangeSummary, upgradeIdOf, type LoadedChange } from "./changes";
import { designColumns } from "./fleet";
import { lockCluster } from "./locks";
import { checkChange, checkCluster } from "./readiness";
import { runningOf } from "./running-clusters";
import { storedDrift, summarizeReadiness, type CheckedStep, type StoredDrift } from "./snapshot-columns";
import { driftText, snapshotDrift } from "./snapshot-drift";
import { UNFINISHED_UPGRADE } from "./steps";

const BATCH_SIZE = 10;
const MAX_REASONS = 50;
const RETRY_MS = 15 * 60_000;
const MAX_ATTEMPTS = 3;
const TOLD = ["change.submitted", "change.worsened", "change.recovered"];

type Sender = Parameters<typeof queueWebhooks>[1];
type Write = (tx: Transaction, sender: Sender) => Promise<unknown>;

/** The version stays, so that an open designer can go on saving. Whoever has edited it since used this snapshot too. */
function draftWrite(
  { row }: LoadedChange,
  { tone, headline, errorCount, effects }: ReturnType<typeof planColumns>,
): Write {
  const { id, design, baseRevisionId } = row;
  return async (tx) => {
    const where = { id, design, baseRevisionId, status: "draft" as const };
    const own = await tx.change.findFirst({ where, select: { updatedAt: true } });
    if (own)
      await tx.change.updateMany({ where: { id }, data: { tone, headline, errorCount, effects, ...own } });
  };
}

/** Pods with no controller and Jobs come and go, so each push may find others. */
const withoutShortLived = (check: LiveCheck): LiveCheck => ({
  ...check,
  workloads: check.workloads?.filter(
    ({ kind, outcome }) => outcome === "blocked" || (kind !== "Pod" && kind !== "Job"),
  ),
});

/** News of short-lived workloads is told at most once a day, and any other at once. */
function worsenedWrite(
  { row: { id, submissionId } }: LoadedChange,
  frozen: LiveCheck,
  current: LiveCheck,
): Write {
  const reasons = worsened(frozen, current).slice(0, MAX_REASONS);
  const lasting = worsened(frozen, withoutShortLived(current));
  return async (tx, sender) => {
    const row = await tx.change.findFirst({
      where: { id, submissionId, ...IS_OPEN },
      omit: { design: true, basis: true },
      include: { cluster: true },
    });
    if (!row || equal(row.worsened, reasons)) return;
    const news = reasons.filter((reason) => !row.worsened.includes(reason));
    const lastAction = await recentAction(tx, { changeId: id, action: { in: TOLD } });
    const wasTold = lastAction !== undefined && lastAction !== "change.submitted";
    const isTold = news.some((reason) => !wasTold || lasting.includes(reason));
    const worsenedAt = reasons.length === 0 ? null : (!isTold && row.worsenedAt) || new Date();
    await tx.change.updateMany({
      where: { id },
      data: { worsened: reasons, worsenedAt, updatedAt: row.updatedAt },
    });
    const lead = capitalize(changeLabel(row));
    if (reasons.length === 0 && lastAction !== "change.recovered") {
      const summary = `${lead} is no longer worse on the latest snapshot than when it was submitted.`;
      await audit(tx, sender, "change.recovered", summary, aboutChange(row));
    }
    if (!isTold) return;
    const more = news.length > 3 ? ` There ${news.length > 4 ? "are" : "is"} ${news.length - 3} more.` : "";
    const text = news.slice(0, 3).join(" ") + more;
    const summary = `${lead} is worse on the latest snapshot than when it was submitted. ${text}`;
    await audit(tx, sender, "change.worsened", summary, aboutChange(row));
    await queueWebhooks(tx, sender, "change.worsened", toChangeSummary({ ...row, worsened: reasons }), text);
  };
}

/** Also returns the checks of the upgrade's remaining steps. */
async function recheckChanges({ id: clusterId, snapshotId }: ClusterRow) {
  const open = await db().change.findMany({
    where: { clusterId, ...IS_OPEN },
    select: { id: true, submission: { select: { snapshotId: true } } },
    orderBy: { number: "asc" },
  });
  const writes: Write[] = [];
  const steps: CheckedStep[] = [];
  for (const { id, submission } of open) {
    const change = await loadChange(db(), id);
    const { row } = change;
    const { draft, frozen, current } = await checkChange(db(), change);
    const isNewer = current.snapshot !== undefined && submission?.snapshotId !== snapshotId;
    if (draft) writes.push(draftWrite(change, planColumns(withLiveCheck(draft, current), row)));
    else if (row.status !== "draft") writes.push(worsenedWrite(change, frozen, isNewer ? current : frozen));
    if (upgradeIdOf(row)) steps.push({ check: current, changeId: id });
  }
  return { writes, steps };
}

/** Of the unfinished upgrade, or else of the next minor version. A step that only switches a channel has no checklist. */
async function readinessOf(cluster: ClusterRow, steps: CheckedStep[]) {
  const upgrade = await db().rollout.findFirst({ where: { clusterId: cluster.id, ...UNFINISHED_UPGRADE } });
  const planned = upgrade && summarizeReadiness(steps, requestOf(upgrade).target);
  if (planned) return planned;
  const next = await checkCluster(db(), cluster);
  return next && summarizeReadiness([next], next.target);
}

/** Drift is news if a new snapshot shows other differences. It is none if the baseline has moved under the same snapshot. */
async function recheckDrift(cluster: ClusterRow): Promise<{ drift: StoredDrift | null; write?: Write }> {
  const { snapshot, differences } = await snapshotDrift(db(), cluster);
  // An earlier snapshot's differences still stand, but it cannot vouch that there are none now.
  if (!snapshot || (differences.length === 0 && snapshot.id !== cluster.snapshotId)) return { drift: null };
  const texts = differences.map(driftText);
  const drift = {
    count: differences.length,
    snapshotId: snapshot.id,
    collectedAt: snapshot.collectedAt,
    revisionId: cluster.baselineRevisionId ?? "",
    digest: hashOf(texts.toSorted().join("\n")),
  };
  const known = storedDrift(cluster);
  if (drift.count === 0 || known?.digest === drift.digest || known?.snapshotId === snapshot.id)
    return { drift };
  const text = `${plural(drift.count, "difference")} from the baseline: ${listOf(texts, 3)}.`;
  async function write(tx: Transaction, sender: Sender) {
    await audit(tx, sender, "cluster.drifted", `A snapshot shows ${text}`, { cluster });
    await queueDriftWebhooks(tx, sender, cluster, text, differences);
  }
  return { drift, write };
}

/** If something moves while it computes, it starts again, so that a push is answered with its own results. */
async function recheck(id: string, attempt = 1): Promise<void> {
  const cluster = await db().cluster.findUnique({
    where: { id },
    include: { baseline: true, snapshot: { select: { origin: true } } },
  });
  if (!cluster?.recheckAt || !cluster.baseline) return;
  const { baseline, recheckAt, snapshotId } = cluster;
  const running = await runningOf(db(), cluster);
  const { writes, steps } = await recheckChanges(cluster);
  const readiness = running && (await readinessOf(cluster, steps));
  const { drift, write } = await recheckDrift(cluster);
  const state = JSON.parse(baseline.state) as State;
  const columns = designColumns(await readStoredDesign(baseline.design), state, running?.facts);
  const sender = { teamId: cluster.teamId, name: "Slipway", origin: cluster.snapshot?.origin ?? "" };

  const isWritten = await db().$transaction(async (tx) => {
    const { updatedAt, ...now } = await lockCluster(tx, id);
    if (!equal([now.recheckAt, now.snapshotId, now.baselineRevisionId], [recheckAt, snapshotId, baseline.id]))
      return false;
    await tx.cluster.updateMany({
      where: { id },
      data: {
        ...{ ...columns, updatedAt, recheckAt: null },
        snapshotId: running ? snapshotId : null,
        readiness: readiness ? JSON.stringify(readiness) : null,
        drift: drift && JSON.stringify(drift),
      },
    });
    if (running)
      await tx.snapshot.updateMany({
        where: { id: snapshotId ?? "" },
        data: { facts: JSON.stringify(running.facts) },
      });
    for (const own of write ? [...writes, write] : writes) await own(tx, sender);
    return true;
  });
  if (!isWritten && attempt < MAX_ATTEMPTS) await recheck(id, attempt + 1);
}

/** After a failure the cluster reads "not checked" rather than what an earlier snapshot showed, and it is tried again later. */
async function postpone(id: string, error: unknown): Promise<void> {
  if (isOutage(error)) throw error;
  logError(`Cannot check ${id} against its snapshot.`, error);
  await db().$executeRaw`
    UPDATE "Cluster" SET readiness = NULL, drift = NULL, "recheckAt" = ${new Date(Date.now() + RETRY_MS)} WHERE id = ${id}`;
}

/** It does nothing unless a recheck was requested. Call it outside any transaction. */
export async function recheckCluster(id: string): Promise<void> {
  const offload = await offloadFor("cluster", id);
  await (offload ? offload("recheckCluster", id) : recheck(id)).catch((error: unknown) =>
    postpone(id, error),
  );
}

/** Rechecks one batch of the clusters that are due. Returns true if there may be more. */
export async function recheckClustersDue(): Promise<boolean> {
  const due = await db().cluster.findMany({
    where: { recheckAt: { lte: new Date() }, baselineRevisionId: { not: null } },
    select: { id: true },
    orderBy: { recheckAt: "asc" },
    take: BATCH_SIZE,
  });
  for (const { id } of due) await recheckCluster(id);
  return due.length === BATCH_SIZE;
}
