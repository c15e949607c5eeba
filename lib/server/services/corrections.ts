/** Undoes the effects of a control plane version that was recorded by mistake. */
import type { Design } from "../../design/design";
import type { Cloud } from "../../engine/cloud";
import { compareVersions } from "../../kubernetes/versions";
import type { Baseline } from "../../terraform/state";
import { hasVersion, withRunningVersion } from "../../workflows/upgrade/running-version";
import type { Actor } from "../access/caller";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { readBaseline, requestOf, today } from "../stored";
import { audit } from "./audit";

/** The title prefix of a revision that records only the running version. */
export const FOUND_RUNNING = "Found running";

/** A cluster's revisions, newest first, each with its control plane version. */
async function* revisionsOf(tx: Transaction, clusterId: string, skip = 0) {
  for (; ; skip++) {
    const row = await tx.revision.findFirst({ where: { clusterId }, orderBy: { number: "desc" }, skip });
    if (!row) return;
    yield { ...row, version: (JSON.parse(row.design) as Design).cluster.version };
  }
}

/** The baseline with this running version. It starts before any mistaken records, so their pool pins are dropped. */
export async function baselineAtVersion(
  tx: Transaction,
  cluster: ClusterRow,
  cloud: Cloud,
  baseline: Baseline,
  running: string,
): Promise<Baseline> {
  for await (const revision of revisionsOf(tx, cluster.id)) {
    const { id, changeId, title, version } = revision;
    if (!changeId && title.startsWith(FOUND_RUNNING) && compareVersions(version, running) > 0) continue;
    if (id === cluster.baselineRevisionId) break;
    const before = await readBaseline(revision);
    return hasVersion(cloud, before.design, running)
      ? before
      : withRunningVersion(cloud, before, running, today());
  }
  return withRunningVersion(cloud, baseline, running, today());
}

/**
 * For a cluster whose baseline has just moved without an apply. If its control plane went back, this opens the
 * upgrade and the steps that the later version had closed, and returns true. The steps must then be planned again.
 */
export async function reopenAfterCorrection(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
): Promise<boolean> {
  const upgrades = await tx.rollout.findMany({
    where: { clusterId: cluster.id, kind: "upgrade" },
    orderBy: { createdAt: "desc" },
  });
  const [latest] = upgrades;
  if (!latest) return false;
  const undone: { number: number; version: string }[] = [];
  for await (const { number, version } of revisionsOf(tx, cluster.id, 1)) {
    if (compareVersions(version, cluster.version) <= 0) break;
    undone.push({ number, version });
  }
  const first = undone.at(-1);
  if (!first) return false;

  for (const upgrade of upgrades.filter(({ status }) => status === "done")) {
    const { target } = requestOf(upgrade);
    const reaches = ({ version }: { version: string }) => compareVersions(version, target) >= 0;
    if (reaches(cluster) || !undone.some(reaches)) continue;
    // A cluster has one upgrade at a time, so only the latest can be reopened.
    const reopens = upgrade === latest;
    await tx.rollout.updateMany({
      where: { id: upgrade.id },
      data: reopens ? { status: "active", finishedAt: null } : { status: "abandoned" },
    });
    const summary = `${reopens ? "Reopened" : "Abandoned"} the upgrade to ${target}, because the control plane version was corrected to ${cluster.version}.`;
    await audit(tx, actor, "upgrade.changed", summary, { cluster });
  }
  await tx.change.updateMany({
    where: {
      rolloutId: latest.id,
      rollout: { finishedAt: null },
      status: "closed",
      base: { number: { gte: first.number - 1 } },
    },
    data: { status: "draft" },
  });
  return true;
}
