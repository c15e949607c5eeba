/** Plans one cluster's part of a bulk edit, which is one change, or none if the edit does not alter the cluster. */
import { dequal as equal } from "dequal";
import { ApiError } from "../../api/errors";
import { loadCloud, type CloudId } from "../../clouds/registry";
import type { Design } from "../../design/design";
import { InputError } from "../../design/problems";
import type { Cloud } from "../../engine/cloud";
import type { Review } from "../../engine/review";
import { pendingActions } from "../../workflows/approval/partial-apply";
import { lostPoolObstacle, obstacleOf } from "../../workflows/bulk-edit/apply";
import type { Actor } from "../access/caller";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { notFound } from "../ids";
import { editOf, storeDesign } from "../stored";
import { aboutChange, audit } from "./audit";
import { loadEdit } from "./bulk-edits";
import { insertChange, planColumns, runReview, updateRow, voidReview } from "./change-writes";
import { changeLabel, loadBaseline, loadChange, type LoadedChange } from "./changes";
import { revertObstacles } from "./drift-reverts";
import { mergeOrThrow } from "./merge-change";
import { prepareRewrite } from "./step-rewrites";
import { closeSteps, markPlanned, openSteps, UNFINISHED, writeStatus } from "./steps";

const roundOf = (tx: Transaction, id: string) =>
  tx.round.findFirstOrThrow({ where: { waves: { some: { rollouts: { some: { id } } } } } });

/** After a partial apply, the open change is the follow-up, which already holds what is left of the edit. */
const isPartlyApplied = async (tx: Transaction, rolloutId: string) =>
  (await tx.change.count({ where: { rolloutId, status: "applied" } })) > 0;

/**
 * What the round's edit makes of the old and the new baseline's design. Whatever else the change holds was added by
 * hand, so these are the base and the other side of a merge that keeps it. It throws if the cluster cannot take the edit.
 */
export async function editedDesigns(
  tx: Transaction,
  rolloutId: string,
  cloud: Cloud,
  before: Design | undefined,
  now: Design,
): Promise<[Design | undefined, Design]> {
  if (await isPartlyApplied(tx, rolloutId)) return [before, now];
  const round = await roundOf(tx, rolloutId);
  const edit = editOf(round) ?? notFound("round");
  const apply = await loadEdit(tx, round.teamId, edit, [before ?? now, now]);
  const edited = apply({ cloud, design: now });
  const obstacle = obstacleOf(edited) ?? (before && lostPoolObstacle(cloud, before, now, edit));
  if (obstacle) throw new ApiError("conflict", obstacle);
  return [before && apply({ cloud, design: before }).design, edited.design];
}

interface EditPlan {
  /** Left out if the cluster needs no change, or has an obstacle. */
  step?: { review: Review; edited: boolean };
  obstacle?: string;
}

async function planStep(
  tx: Transaction,
  cluster: ClusterRow,
  rolloutId: string,
  open?: LoadedChange,
): Promise<EditPlan> {
  const { planned, wave } = await tx.rollout.findUniqueOrThrow({
    where: { id: rolloutId },
    select: { planned: true, wave: { select: { round: true } } },
  });
  const edit = (wave && editOf(wave.round)) ?? notFound("round");
  const [obstacle] = (await revertObstacles(tx, edit, [cluster.id])).values();
  if (obstacle) return { obstacle };
  const cloud = await loadCloud(cluster.cloud as CloudId);
  const baseline = (await loadBaseline(tx, cluster.baselineRevisionId)) ?? notFound("revision");
  const isFollowUp = await isPartlyApplied(tx, rolloutId);
  try {
    const [base, wanted] = await editedDesigns(tx, rolloutId, cloud, open?.baseline?.design, baseline.design);
    const design = open && !equal(open.design, base) ? mergeOrThrow(open, base, wanted) : wanted;
    // Nobody reviews a record of drift, so only an apply ends a rollout that is under way.
    const isUnconfirmed = planned && Boolean(baseline.unreviewed?.records.length);
    const hasEdit = !isUnconfirmed && equal(design, baseline.design);
    if (hasEdit && !isFollowUp) return {};
    // It refuses a design that has grown past the limit.
    storeDesign(design);
    const review = await runReview(tx, cluster, { cloud, design }, baseline);
    // The design after a partial apply is approximate, so only the plan says whether anything is left.
    if (hasEdit && pendingActions(review.plan).length === 0) return {};
    return { step: { review, edited: isFollowUp ? open?.row.edited === true : !equal(design, wanted) } };
  } catch (error) {
    // A cluster that cannot take the edit must not stop whatever has moved its baseline.
    if (error instanceof ApiError || error instanceof InputError) return { obstacle: error.message };
    throw error;
  }
}

async function openStep(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  rolloutId: string,
  review: Review,
) {
  const { id: roundId, name: title } = await roundOf(tx, rolloutId);
  const { authorId } = await tx.rollout.findUniqueOrThrow({ where: { id: rolloutId } });
  const data = { rolloutId, roundId, title, authorIds: [authorId] };
  const id = await insertChange(tx, cluster, planColumns(review, data), data);
  const row = await tx.change.findUniqueOrThrow({ where: { id }, select: { number: true, title: true } });
  await audit(
    tx,
    actor,
    "change.opened",
    `Opened ${changeLabel(row)} for a bulk edit.`,
    aboutChange({ id, cluster }),
  );
}

/** The change leaves the round, as a step that a replan drops leaves its upgrade. */
async function dropStep(tx: Transaction, actor: Actor, { row }: LoadedChange) {
  const why = "the cluster no longer needs the bulk edit";
  await closeSteps(tx, actor, [row], why);
  await tx.change.updateMany({ where: { id: row.id }, data: { rolloutId: null, roundId: null } });
  await audit(tx, actor, "change.closed", `Closed ${changeLabel(row)}, because ${why}.`, aboutChange(row));
}

/**
 * Opens, rewrites or closes the rollout's change, to match the baseline of its cluster, which must be locked. With an
 * obstacle, the change keeps its design and is out of date until someone updates it.
 */
export async function planEdit(
  tx: Transaction,
  actor: Actor,
  cluster: ClusterRow,
  rolloutId: string,
  corrected = false,
): Promise<void> {
  const [first] = await openSteps(tx, rolloutId);
  const open = first && (await loadChange(tx, first.id));
  const { step, obstacle } = await planStep(tx, cluster, rolloutId, open);
  if (!open) {
    if (step) await openStep(tx, actor, cluster, rolloutId, step.review);
  } else if (step) {
    const data = { step: null, edited: step.edited, baseRevisionId: cluster.baselineRevisionId };
    const write = await prepareRewrite(tx, actor, open.row.id, step.review, data, { corrected });
    await write();
  } else if (obstacle) {
    const why = "its bulk edit is blocked on this cluster";
    await updateRow(tx, { id: open.row.id }, await voidReview(tx, actor, open.row, why));
  } else await dropStep(tx, actor, open);
  await markPlanned(tx, cluster, rolloutId, obstacle);
}

/** For a locked cluster on which a revert of drift has just been opened, edited or closed. */
export async function replanEdits(tx: Transaction, actor: Actor, cluster: ClusterRow): Promise<void> {
  const where = { clusterId: cluster.id, kind: "edit" as const, ...UNFINISHED };
  for (const { id } of await tx.rollout.findMany({ where, orderBy: { id: "asc" } }))
    await planEdit(tx, actor, cluster, id);
}

type InRound = Pick<LoadedChange["row"], "cluster" | "rolloutId">;

const rolloutOf = (tx: Transaction, { rolloutId }: InRound) =>
  tx.rollout.findUniqueOrThrow({ where: { id: rolloutId ?? "" } });

/** For a change of a bulk edit that has just been closed. */
export async function leaveRound(tx: Transaction, actor: Actor, row: InRound): Promise<void> {
  await writeStatus(tx, actor, row.cluster, await rolloutOf(tx, row), "abandoned");
}

/** For a change of a bulk edit that has just been reopened. */
export async function rejoinRound(tx: Transaction, actor: Actor, row: InRound): Promise<void> {
  const rollout = await rolloutOf(tx, row);
  const { name, canceledBy } = await roundOf(tx, rollout.id);
  if (canceledBy !== null || row.cluster.status !== "live")
    throw new ApiError(
      "conflict",
      `This change belongs to the bulk edit “${name}”, and cannot be reopened because ${canceledBy === null ? "its cluster is retired" : "that round was canceled"}. Start a new change.`,
    );
  await writeStatus(tx, actor, row.cluster, rollout, "active");
  await planEdit(tx, actor, row.cluster, rollout.id);
}
