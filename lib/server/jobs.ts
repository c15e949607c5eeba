/** Background jobs. Every server runs them, so each must be safe to run on two servers at once. */
import { recheckDue } from "./access/recheck";
import { db } from "./db";
import { refreshFleetColumns } from "./services/fleet";
import { recheckClustersDue } from "./services/rechecks";
import { planWaiting } from "./services/round-planning";
import { deliverDue } from "./webhooks/deliver";

const HOUR_MS = 3_600_000;
const DELIVERIES_KEPT_DAYS = 30;

let lastDeletedAt = 0;

async function deleteExpiredRows(): Promise<void> {
  if (Date.now() - lastDeletedAt < HOUR_MS) return;
  const past = { lt: new Date((lastDeletedAt = Date.now())) };
  await db().attempt.deleteMany({ where: { expire: past } });
  await db().session.deleteMany({ where: { expiresAt: past } });
  await db().verification.deleteMany({ where: { expiresAt: past } });
  await db().invitation.deleteMany({ where: { expiresAt: past } });
  await db().delivery.deleteMany({
    where: { dueAt: null, createdAt: { lt: new Date(lastDeletedAt - DELIVERIES_KEPT_DAYS * 24 * HOUR_MS) } },
  });
}

/** Returns true if a job has more work waiting. */
export async function runBackgroundJobs(): Promise<boolean> {
  await deleteExpiredRows();
  const hasMore = [
    await recheckDue(),
    await deliverDue(),
    await planWaiting(),
    await recheckClustersDue(),
    await refreshFleetColumns(),
  ];
  return hasMore.includes(true);
}
