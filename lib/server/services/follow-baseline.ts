/** Moves a cluster's unfinished upgrade and bulk edits along when its baseline moves. */
import { planRemainingSteps } from "../../workflows/upgrade/planner";
import type { Actor } from "../access/caller";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow, Rollout as RolloutRow } from "../generated/client";
import { requestOf } from "../stored";
import { IS_OPEN } from "./change-writes";
import { loadBaseline, stepOf } from "./changes";
import { reopenAfterCorrection } from "./corrections";
import { planEdit } from "./edit-steps";
import { markPlanned, openSteps, planFor, UNFINISHED, writeStatus, writeSteps } from "./steps";

type Applied = { id: string; whole: boolean };

/** Applying a step advances the upgrade to the next, and anything else replans the rest. */
async function followUpgrade(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  upgrade: RolloutRow,
  applied: Applied | undefined,
  corrected: boolean,
): Promise<void> {
  const own =
    applied &&
    (await tx.change.findFirst({ where: { id: applied.id, rolloutId: upgrade.id }, select: { step: true } }));
  const step = own ? stepOf(own) : null;
  const before = requestOf(upgrade);
  if (step) {
    await tx.change.updateMany({
      where: { rolloutId: upgrade.id, ...IS_OPEN },
      data: { baseRevisionId: cluster.baselineRevisionId, version: { increment: 1 } },
    });
    if (!applied?.whole) {
      const request = { ...before, ...step.rest, pools: { ...before.pools, ...step.rest.pools } };
      const obstacle = `“${step.title}” was only partly applied. Apply the follow-up change that completes it, and Slipway then replans the remaining steps.`;
      await tx.rollout.updateMany({
        where: { id: upgrade.id },
        data: { request: JSON.stringify(request), obstacle },
      });
      return;
    }
    const [next] = await openSteps(tx, upgrade.id);
    if (next) {
      await tx.change.updateMany({ where: { id: next.id }, data: { basis: null } });
      await tx.rollout.updateMany({
        where: { id: upgrade.id },
        data: { request: JSON.stringify(step.rest) },
      });
      return;
    }
  }
  const rest = step?.rest ?? before;
  // Choices for pools that are gone no longer count.
  const names = new Set(
    (await loadBaseline(tx, cluster.baselineRevisionId))?.design.pools.map(({ name }) => name),
  );
  const pools = Object.entries(rest.pools).filter(([name]) => names.has(name));
  const request = { ...rest, pools: Object.fromEntries(pools) };
  await writeSteps(
    tx,
    actor,
    cluster,
    { ...upgrade, request: JSON.stringify(request) },
    await planFor(tx, cluster, request, (context) =>
      planRemainingSteps({ ...context, keepsVersions: true }, request),
    ),
    corrected,
  );
}

/** Applying the edit's change finishes it, and anything else replans it. A partial apply opens its own follow-up. */
async function followEdit(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  { id, planned }: RolloutRow,
  applied: Applied | undefined,
  corrected: boolean,
): Promise<void> {
  // The background planning will find the new baseline, and any revert of drift that comes with it.
  if (!planned) return;
  const isOwn = applied && (await tx.change.count({ where: { id: applied.id, rolloutId: id } })) > 0;
  if (!isOwn) await planEdit(tx, actor, cluster, id, corrected);
  else if (applied.whole) await markPlanned(tx, cluster, id);
}

export async function followBaseline(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  applied?: Applied,
): Promise<void> {
  const corrected = !applied && (await reopenAfterCorrection(tx, actor, cluster));
  for (const rollout of await tx.rollout.findMany({
    where: { clusterId: cluster.id, ...UNFINISHED },
    orderBy: { id: "asc" },
  })) {
    if (cluster.status === "retired")
      await writeStatus(tx, actor, cluster, rollout, "abandoned", "the cluster was retired");
    else if (rollout.kind === "upgrade") await followUpgrade(tx, actor, cluster, rollout, applied, corrected);
    else await followEdit(tx, actor, cluster, rollout, applied, corrected);
  }
}
