import type { AppliedChange, ApplyBody } from "../../api/changes";
import { ApiError } from "../../api/errors";
import type { Design } from "../../design/design";
import type { Baseline } from "../../terraform/state";
import { followUpTitle } from "../../workflows/approval/default-title";
import { baselineDigest, manifestIn } from "../../workflows/approval/frozen";
import {
  appliedPart,
  baselineAfterPartialApply,
  pendingActions,
  type ApplyOutcomes,
} from "../../workflows/approval/partial-apply";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import type { Export as ExportRow } from "../generated/client";
import { readStoredDesign } from "../stored";
import { queueWebhooks } from "../webhooks/queue";
import { loadApproval } from "./approvals";
import { aboutChange, audit } from "./audit";
import { moveBaseline } from "./baselines";
import {
  insertChange,
  OUT_OF_REVIEW,
  planColumns,
  runReview,
  summaryColumns,
  withAuthor,
  writeChange,
} from "./change-writes";
import { changeLabel, loadBaseline, loadChange, titleOf, toChange, type LoadedChange } from "./changes";
import { exportsToChooseFrom } from "./downloads";
import { replanEdits } from "./edit-steps";
import { whySuperseded } from "./exports";
import { lockChange, requireCurrent, requireNoStep, requireStatus } from "./guards";
import { applyPlan } from "./plan-applies";
import { frozenFiles, frozenReview, submit } from "./submissions";

/** The baseline and the change's columns after a partial apply, or undefined if the whole plan was applied. */
async function partialResult(
  tx: Transaction,
  change: LoadedChange,
  whole: Baseline,
  outcomes: ApplyOutcomes,
) {
  const review = { ...change, ...(await frozenReview(tx, change.row.submissionId ?? "")) };
  const baseline = baselineAfterPartialApply({ ...review, before: change.baseline, whole, outcomes });
  if (pendingActions(review.plan).every(({ address }) => outcomes[address] === "done")) return undefined;
  if (Object.keys(outcomes).length === 0)
    throw new ApiError(
      "conflict",
      "No resource is marked as done or destroyed, so there is nothing to record. Run terraform apply again with the same files.",
    );
  const { plan, headline } = appliedPart(review, outcomes);
  const columns = { ...summaryColumns(plan, headline), outcomes: JSON.stringify(outcomes) };
  const completed = Object.entries(outcomes).map(([address, outcome]) => `${address} (${outcome})`);
  return { baseline, columns, summary: ` The apply failed after ${completed.join(", ")}.` };
}

/**
 * Makes the result of a submitted change the baseline. The caller must have checked its approval.
 * `edited` is the design with edits made after the applied bundle was exported. They move to a new draft.
 */
export async function recordApply(
  tx: Transaction,
  caller: Caller,
  change: LoadedChange,
  { outcomes, edited }: { outcomes?: ApplyOutcomes; edited?: Design } = {},
): Promise<AppliedChange> {
  const { row, cloud, design } = change;
  const whole = { design, state: manifestIn(await frozenFiles(tx, row.submissionId ?? "")).state };
  const partial = outcomes && (await partialResult(tx, change, whole, outcomes));
  const title = titleOf(row);
  const applied = await writeChange(tx, change, {
    title,
    status: "applied",
    appliedAt: new Date(),
    ...partial?.columns,
  });
  const cluster = await moveBaseline(tx, caller, row.cluster, {
    cloud,
    baseline: partial?.baseline ?? whole,
    title: partial ? `${title} (partly applied)` : title,
    applied: { id: row.id, whole: !partial },
  });
  const summary = `${partial ? "Partly applied" : "Applied"} ${changeLabel(row)}.${partial?.summary ?? ""}`;
  await audit(tx, caller, "change.applied", summary, aboutChange({ ...row, cluster }));
  const result = { ...applied, clusterName: cluster.name, remainderId: null };
  if (!partial && !edited) return result;

  const baseline = await loadBaseline(tx, cluster.baselineRevisionId);
  // A default title describes the applied bundle, and not the edits that came after it.
  const rest = edited ? row.title && followUpTitle("Continue", row.title) : followUpTitle("Finish", title);
  const planned = await runReview(tx, cluster, { cloud, design: edited ?? design }, baseline);
  // A bulk edit is not finished on this cluster until the follow-up to a partial apply is applied too.
  const { rolloutId, roundId, edited: wasEdited } = row;
  const isInRound =
    roundId && (await tx.rollout.count({ where: { id: rolloutId ?? "", finishedAt: null } })) > 0;
  const inRound = isInRound ? { rolloutId, roundId, edited: wasEdited } : {};
  const revertsDrift = row.revertsDrift && Boolean(partial);
  const id = await insertChange(tx, cluster, planColumns(planned, inRound), {
    ...inRound,
    revertsDrift,
    title: rest,
    description: row.description,
    ...withAuthor(row, caller),
  });
  await tx.change.updateMany({ where: { id: row.id }, data: { remainderId: id } });
  const remainder = await tx.change.findUniqueOrThrow({
    where: { id },
    select: { number: true, title: true, suggestedTitle: true },
  });
  const opened = `Opened ${changeLabel(remainder)} for the edits that change #${row.number} did not apply.`;
  await audit(tx, caller, "change.opened", opened, aboutChange({ id, cluster }));
  if (revertsDrift) await replanEdits(tx, caller, cluster);
  return { ...result, remainderId: id };
}

/** Reverts a change to an exported design, and restores the approvals that this design had. */
async function revertTo(
  tx: Transaction,
  change: LoadedChange,
  { design, digest, basisDigest: basis }: ExportRow,
) {
  requireNoStep(change);
  if (basis !== baselineDigest(change.baseline))
    throw new ApiError(
      "stale",
      "These Terraform files were downloaded before Slipway's record of the cluster changed, so they cannot be marked as applied. If you applied them, check the cluster for drift.",
    );
  const { id: changeId, cluster } = change.row;
  const planned = await runReview(tx, cluster, await readStoredDesign(design), change.baseline);
  const submission = await tx.submission.findFirst({
    where: { changeId, digest, basisDigest: basis },
    orderBy: { number: "desc" },
    select: { id: true, emergencyBy: true },
  });
  await writeChange(tx, change, {
    ...planColumns(planned, change.row),
    ...OUT_OF_REVIEW,
    ...(submission && {
      status: "approved",
      submissionId: submission.id,
      emergency: submission.emergencyBy !== null,
    }),
  });
  return loadChange(tx, changeId);
}

async function requireUnambiguous(tx: Transaction, change: LoadedChange): Promise<void> {
  const choice = await exportsToChooseFrom(tx, change);
  if (!choice) return;
  const options = [
    ...choice.earlier.map(
      ({ digest, exportedBy, exportedAt }) =>
        `${digest} was downloaded by ${exportedBy} at ${exportedAt.toISOString()}.`,
    ),
    `${choice.current} is the current design.`,
  ];
  throw new ApiError(
    "conflict",
    "The design was edited after its bundle (the Terraform files) was last downloaded. Give the digest (hash) of the bundle that you applied.",
    { fields: options.map((message) => ({ path: "digest", message })) },
  );
}

/** A draft passes without being submitted if the policy requires no approvals. */
async function requireApproval(tx: Transaction, { row }: LoadedChange) {
  const approval = await loadApproval(tx, row.id);
  if (approval.obstacle && !(row.status === "draft" && approval.required === 0))
    throw new ApiError("not_approved", approval.obstacle);
  return approval;
}

export function applyChange(
  caller: Caller,
  id: string,
  { version, digest, outcomes }: ApplyBody,
): Promise<AppliedChange> {
  return db().$transaction(async (tx) => {
    let change = await lockChange(tx, id, undefined, "open", "applied");
    if (change.row.cluster.ownTerraform)
      return { ...(await applyPlan(tx, caller, change, { version, digest, outcomes })), remainderId: null };
    if (change.row.status === "applied" && !outcomes && digest === (await loadApproval(tx, id)).digest) {
      const reason = await whySuperseded(tx, change);
      if (!reason) return { ...toChange(change), remainderId: null };
      throw new ApiError(
        change.row.outcomes ? "conflict" : "stale",
        `These Terraform files are out of date, so nothing was recorded. ${reason} If you have just applied these old files, they may have undone newer changes, so check the cluster for drift.`,
      );
    }
    requireStatus(change, "open");
    if (version !== undefined) change = await lockChange(tx, id, version, "open");
    requireCurrent(change);
    const current = await requireApproval(tx, change);

    if (digest === undefined) await requireUnambiguous(tx, change);
    const exported =
      digest !== undefined &&
      digest !== current.digest &&
      (await tx.export.findFirst({ where: { changeId: id, digest, design: { not: change.row.design } } }));
    const edited = exported ? change.design : undefined;
    if (exported) change = await revertTo(tx, change, exported);
    if (change.row.status === "draft") {
      const downloads = await tx.export.count({
        where: { changeId: id, design: change.row.design, basisDigest: baselineDigest(change.baseline) },
      });
      change = await submit(tx, caller, change, downloads > 0);
    }

    const approved = await requireApproval(tx, change);
    if (digest !== undefined && digest !== approved.digest)
      throw new ApiError(
        "not_approved",
        "These Terraform files are not the current files of this change. Download the change's Terraform again.",
      );
    const applied = await recordApply(tx, caller, change, { outcomes, edited });
    await queueWebhooks(tx, caller, "change.applied", applied);
    return applied;
  });
}
