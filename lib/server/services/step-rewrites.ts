/** Rewrites one step of a replanned rollout, and decides whether it keeps its review. */
import { withPoolNames } from "../../engine/pool-paths";
import type { Review } from "../../engine/review";
import { bundleDigest, type FrozenReview } from "../../workflows/approval/frozen";
import { pendingActions } from "../../workflows/approval/partial-apply";
import { bundleFiles } from "../../workflows/bundle/bundle";
import type { Actor } from "../access/caller";
import type { Transaction } from "../db";
import { aboutChange, audit } from "./audit";
import { planColumns, updateRow, voidReview, type DeferredWrite } from "./change-writes";
import { changeLabel, stepOf } from "./changes";
import { frozenColumns, frozenFiles, frozenReview, insertSubmission } from "./submissions";

/** The review with what its approvers saw of the running cluster. A newer snapshot only warns them. */
function asJudged(review: Review, frozen: FrozenReview): Review {
  const { findings, impacts, estimate, estimateBefore, facts, live } = withPoolNames({
    ...frozen,
    design: review.design,
  });
  return facts || review.facts
    ? { ...review, findings, impacts, estimate, estimateBefore, facts, live }
    : { ...review, live };
}

/**
 * A step keeps its approvals only where its bundle and its plan are both as they were. After a correction, it also
 * gets back those of an earlier submission with the same bundle and plan.
 */
export async function prepareRewrite(
  tx: Transaction,
  actor: Actor,
  id: string,
  review: Review,
  data: { step: string | null; baseRevisionId: string | null; edited?: boolean },
  { corrected, skipsReview }: { corrected: boolean; skipsReview?: boolean },
): Promise<DeferredWrite> {
  const row = await tx.change.findUniqueOrThrow({
    where: { id },
    omit: { basis: true },
    include: { cluster: true },
  });
  const { submissionId } = row;
  const next =
    submissionId || corrected ? bundleFiles(review, { change: id, step: stepOf(data) }) : undefined;
  const old =
    next &&
    (await tx.submission.findFirst({
      where: { changeId: id, digest: bundleDigest(next), ...(!corrected && { id: submissionId ?? "" }) },
      orderBy: { number: "desc" },
      omit: { design: true, files: true, review: true, realPlan: true },
      include: { verdicts: true },
    }));
  // What a skipped step would have done is in this bundle too, and happens if the record that skipped it is wrong.
  const isUnseen =
    skipsReview && review.unreviewed && pendingActions(review.unreviewed.ifWrong.plan).length > 0;
  const same = old && !isUnseen && (await frozenFiles(tx, old.id))["plan.txt"] === next["plan.txt"];
  const kept = same ? asJudged(review, await frozenReview(tx, old.id)) : review;
  const columns = { ...planColumns(kept, row), ...data };
  if (!same)
    return async () => {
      const why = `its ${row.roundId ? "bulk edit" : "upgrade"} was replanned, and its bundle changed`;
      await updateRow(tx, row, { ...columns, ...(await voidReview(tx, actor, row, why)) });
    };
  const { submittedBy, emergencyBy, emergencyReason, snapshotId, verdicts } = old;
  const frozen = { ...frozenColumns(kept, next), submittedBy, emergencyBy, emergencyReason, snapshotId };
  const restored = old.id !== submissionId;
  return async () => {
    const carried = await insertSubmission(tx, { ...frozen, changeId: id, design: columns.design });
    await tx.verdict.createMany({ data: verdicts.map((verdict) => ({ ...verdict, submissionId: carried })) });
    await updateRow(tx, row, {
      ...columns,
      submissionId: carried,
      ...(restored && { status: "in_review", emergency: emergencyBy !== null }),
    });
    if (restored)
      await audit(
        tx,
        actor,
        row.roundId ? "round.changed" : "upgrade.changed",
        `Restored the earlier review status of ${changeLabel(row)}, because its Terraform files and plan are again the same as those that were reviewed.`,
        aboutChange(row),
      );
  };
}
