/** Checks a stored change, or a cluster's next upgrade, against the latest snapshot. It writes nothing. */
import { ApiError } from "../../api/errors";
import type { ChangeCheck, NextUpgradeCheck } from "../../api/snapshots";
import type { LiveCheck } from "../../engine/live/live-check";
import { nextVersions } from "../../engine/live/operation";
import { withLiveCheck } from "../../engine/live/with-live-check";
import { withPoolNames } from "../../engine/pool-paths";
import { waivedRules } from "../../workflows/approval/frozen";
import { checkLive, checkNextUpgrade } from "../../workflows/snapshot/check-live";
import { db, type Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { notFound } from "../ids";
import { readStoredDesign } from "../stored";
import { reviewWith } from "./change-writes";
import { loadChange, upgradeIdOf, type LoadedChange } from "./changes";
import { runningOf, runningOfPlan } from "./running-clusters";
import { frozenReview } from "./submissions";

/** Returns the check against the latest snapshot, with a draft's review or with a submitted change's frozen check. */
export async function checkChange(client: Transaction, change: LoadedChange) {
  const { row, baseline } = change;
  const { cluster, submissionId } = row;
  const running = cluster.ownTerraform
    ? await runningOfPlan(client, cluster.snapshotId, change)
    : await runningOf(client, cluster);
  if (!submissionId) {
    const draft = await reviewWith(client, cluster, change, baseline, running?.facts);
    return { draft, current: await checkLive(draft, running) };
  }
  const isUpgradeStep = Boolean(upgradeIdOf(row));
  const submitted = withPoolNames({
    ...change,
    ...(await frozenReview(client, submissionId)),
    isUpgradeStep,
  });
  // An earlier release froze no check.
  const live = submitted.live ?? (await checkLive(submitted));
  const findings = submitted.findings.filter(({ rule }) => live.readiness.some((line) => line.rule === rule));
  const frozen: LiveCheck = { ...live, findings };
  return { frozen, current: await checkLive(submitted, running) };
}

export async function getChangeCheck(id: string): Promise<ChangeCheck> {
  const change = await loadChange(db(), id);
  const { current, frozen = null } = await checkChange(db(), change);
  const waive = frozen && change.row.cluster.ownTerraform ? waivedRules(frozen) : [];
  const { findings } = withLiveCheck({ design: change.design, findings: [] }, current, waive);
  return { current, findings, frozen };
}

/** Undefined if the cluster has no snapshot, or if its control plane's version is not known. */
export async function checkCluster(
  client: Transaction,
  cluster: ClusterRow,
): Promise<NextUpgradeCheck | undefined> {
  const running = cluster.version && (await runningOf(client, cluster));
  if (!running) return undefined;
  const where = { id: cluster.baselineRevisionId ?? "" };
  const revision = await client.revision.findUniqueOrThrow({ where, select: { design: true } });
  const { cloud, design } = await readStoredDesign(revision.design);
  return {
    target: nextVersions(design, running).to,
    check: await checkNextUpgrade(cloud, design, running),
  };
}

export async function getClusterCheck(id: string): Promise<NextUpgradeCheck> {
  const cluster = (await db().cluster.findUnique({ where: { id } })) ?? notFound("cluster");
  const checked = await checkCluster(db(), cluster);
  if (checked) return checked;
  throw new ApiError(
    "conflict",
    cluster.snapshotId
      ? `Slipway does not know the control plane version of ${cluster.name}. Submit a plan that includes the cluster's own resource.`
      : `${cluster.name} has no snapshot, so its readiness is not checked. Push one with slipway collect --push.`,
  );
}
