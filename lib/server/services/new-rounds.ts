/** Checks, previews and creates a round. */
import type { EditPreview } from "../../api/bulk-edit";
import {
  PREVIEW_SIZE,
  type ClusterPreview,
  type Round,
  type RoundBody,
  type RoundPreview,
} from "../../api/rounds";
import { loadCloud, type CloudId } from "../../clouds/registry";
import { InputError } from "../../design/problems";
import { headline } from "../../engine/headline";
import { supportDates } from "../../kubernetes/releases";
import { minorOf } from "../../kubernetes/versions";
import { counted } from "../../workflows/bulk-edit/counts";
import type { BulkEdit } from "../../workflows/bulk-edit/edit";
import { planRemainingSteps } from "../../workflows/upgrade/planner";
import { WARNING } from "../../workflows/upgrade/step";
import { unreleasedText } from "../../workflows/upgrade/versions";
import type { Caller } from "../access/caller";
import { db, sql, type Transaction } from "../db";
import { newId, notFound } from "../ids";
import { logError } from "../log";
import { isOutage } from "../outage";
import { today } from "../stored";
import { offloadFor } from "../workers/offload";
import { audit } from "./audit";
import { requireMatch, resolveEdit } from "./bulk-edits";
import { revertObstacles } from "./drift-reverts";
import { previewEdit } from "./edit-preview";
import { ownTerraformText } from "./guards";
import { lockClusters } from "./locks";
import { PLANNING_FAILED, planWaiting } from "./round-planning";
import { getRound } from "./rounds";
import { summarizeReadiness } from "./snapshot-columns";
import { planFor, UNFINISHED_UPGRADE } from "./steps";

/** Why none of these clusters can be upgraded to the target. If only some cannot, their upgrades are blocked instead. */
async function targetProblem(target: string, clusters: { cloud: string; version: string }[]) {
  const cloudIds = new Set(clusters.map(({ cloud }) => cloud as CloudId));
  const clouds = await Promise.all([...cloudIds].map(loadCloud));
  if (clouds.length === 0) return undefined;
  const unreleased = clouds.map((cloud) => unreleasedText(cloud, target, today()));
  if (unreleased.every(Boolean)) return unreleased[0];
  const hasEnded = clouds.every(({ releases }) => {
    const dates = supportDates(releases, target);
    return dates && today() > (dates.extendedEnds ?? dates.standardEnds);
  });
  return hasEnded && clusters.every(({ version }) => minorOf(version) > minorOf(target))
    ? `Kubernetes ${target} is no longer offered, and every selected cluster already runs a newer version.`
    : undefined;
}

const clusterIdsOf = ({ waves }: RoundBody) => waves.flatMap(({ clusterIds }) => clusterIds);

/** Returns the round's clusters by id, or throws an InputError with every reason why the round cannot be created. */
async function checkRound(client: Transaction, teamId: string, body: RoundBody) {
  const rows = await client.cluster.findMany({
    where: { id: { in: clusterIdsOf(body) }, teamId },
    select: {
      id: true,
      name: true,
      cloud: true,
      version: true,
      status: true,
      ownTerraform: true,
      baselineRevisionId: true,
      rollouts: { where: UNFINISHED_UPGRADE, select: { id: true } },
    },
  });
  const [clusters, seen] = [new Map(rows.map((row) => [row.id, row])), new Set<string>()];
  const problemWith = (clusterId: string) => {
    const cluster = clusters.get(clusterId);
    if (!cluster) return "One of the selected clusters does not exist. It may have been removed.";
    if (seen.has(clusterId)) return `${cluster.name} is in the round twice. Put it in only one wave.`;
    seen.add(clusterId);
    if (cluster.ownTerraform) return ownTerraformText(cluster.name, "put it in a round");
    if (cluster.status !== "live")
      return `${cluster.name} is retired or has not been applied, so it cannot be ${body.edit ? "edited in bulk" : "upgraded"}. Remove it from the round.`;
    return body.target && cluster.rollouts.length > 0
      ? `${cluster.name} already has an unfinished upgrade. Finish or abandon that upgrade, or remove the cluster from the round.`
      : undefined;
  };
  const problems = [
    { path: "target", message: body.target && (await targetProblem(body.target, rows)) },
    ...body.waves.flatMap(({ clusterIds }, i) =>
      clusterIds.map((id, k) => ({ path: `waves[${i}].clusterIds[${k}]`, message: problemWith(id) })),
    ),
  ].flatMap(({ path, message }) => (message ? { path, message } : []));
  if (problems.length > 0) throw new InputError(problems);
  return clusters;
}

/** Plans one cluster as `planRollout` will, but stores nothing. */
export async function previewCluster(clusterId: string, target: string): Promise<ClusterPreview> {
  const cluster = (await db().cluster.findUnique({ where: { id: clusterId } })) ?? notFound("cluster");
  const { steps, obstacle = null } = await planFor(
    db(),
    cluster,
    { target, pools: {} },
    planRemainingSteps,
  ).catch((error: unknown) => {
    if (isOutage(error)) throw error;
    logError(`Cannot preview the upgrade of ${clusterId}.`, error);
    return { steps: [], obstacle: PLANNING_FAILED };
  });
  const checked = steps.flatMap(({ review: { live } }) => (live ? { check: live } : []));
  return {
    ...{ clusterId, clusterName: cluster.name, version: cluster.version, obstacle },
    readiness: summarizeReadiness(checked, target),
    steps: steps.map(({ title, notes, review }) => ({
      title,
      headline: headline(review),
      counts: review.plan.counts,
      warnings: notes.flatMap((note) => (note.startsWith(WARNING) ? note.slice(WARNING.length) : [])),
    })),
  };
}

/** Blocks the clusters that `planEdit` will block for a revert of drift. */
async function withReverts(preview: EditPreview): Promise<EditPreview> {
  const ids = preview.items.map(({ clusterId }) => clusterId);
  const obstacles = await revertObstacles(db(), preview.edit, ids);
  const items = preview.items.map((item) => {
    const obstacle = obstacles.get(item.clusterId);
    return obstacle ? { ...item, result: null, obstacle } : item;
  });
  return { ...preview, items };
}

export async function previewRound(
  caller: Caller,
  body: RoundBody,
  offset: number,
): Promise<RoundPreview | EditPreview> {
  const clusters = await checkRound(db(), caller.teamId, body);
  const [ids, items] = [clusterIdsOf(body), [] as ClusterPreview[]];
  const { edit, target = "" } = body;
  if (edit) {
    const ordered = ids.flatMap((id) => clusters.get(id) ?? []);
    return withReverts(await previewEdit(caller, edit, ordered, offset));
  }
  for (const id of ids.slice(offset, offset + PREVIEW_SIZE)) {
    const offload = await offloadFor("cluster", id);
    items.push(await (offload ? offload("previewCluster", id, target) : previewCluster(id, target)));
  }
  return { items, total: ids.length };
}

/** It may read every cluster's design, so it runs before the clusters are locked. */
async function editToStore(teamId: string, body: RoundBody, given: BulkEdit): Promise<string> {
  const clusters = [...(await checkRound(db(), teamId, body)).values()];
  const edit = await resolveEdit(db(), teamId, given, clusters);
  await requireMatch(edit, clusters);
  return JSON.stringify(edit);
}

export async function createRound(caller: Caller, body: RoundBody): Promise<Round> {
  const { teamId } = caller;
  const { name, target = "", waves } = body;
  const kind = body.edit ? "edit" : "upgrade";
  const [id, ids] = [newId("round"), clusterIdsOf(body)];
  const edit = body.edit && (await editToStore(teamId, body, body.edit));
  await db().$transaction(async (tx) => {
    await lockClusters(tx, sql`id = ANY(${ids}) AND "teamId" = ${teamId}`);
    const clusters = await checkRound(tx, teamId, body);
    await tx.round.createMany({ data: { id, teamId, name, kind, target, edit } });
    for (const [i, { clusterIds, ...wave }] of waves.entries()) {
      const waveId = newId("wave");
      await tx.wave.createMany({ data: { id: waveId, roundId: id, number: i + 1, ...wave } });
      const common = { waveId, kind, authorId: caller.userId, request: JSON.stringify({ target }) } as const;
      await tx.rollout.createMany({
        data: clusterIds.map((clusterId) => ({
          id: newId("upgrade"),
          clusterId,
          from: clusters.get(clusterId)?.version ?? "",
          ...common,
        })),
      });
    }
    const count = counted(ids.length, "cluster");
    await audit(
      tx,
      caller,
      "round.changed",
      `Created the round “${name}”, which ${edit ? `edits ${count}` : `upgrades ${count} to ${target}`} in ${counted(waves.length, "wave")}.`,
    );
  });
  await planWaiting(id);
  return getRound(id);
}
