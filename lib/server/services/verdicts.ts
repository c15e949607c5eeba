import type { Change } from "../../api/changes";
import { ApiError } from "../../api/errors";
import type { VerdictBody } from "../../api/reviews";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import { queueWebhooks } from "../webhooks/queue";
import { loadApproval, updateApprovalStatus } from "./approvals";
import { aboutChange, audit } from "./audit";
import { writeChange } from "./change-writes";
import { changeLabel, reloadChange, toChange, type LoadedChange } from "./changes";
import { writeComment } from "./comments";
import { lockChange, requireCurrent, requireNoPlanErrors } from "./guards";
import { submit } from "./submissions";

const emergencyName = ({ cluster }: ReviewedRow) =>
  cluster.ownTerraform ? "emergency override" : "emergency export";

type ReviewedRow = Omit<LoadedChange["row"], "design" | "basis">;

/** The change's cluster must be locked. */
export async function giveVerdict(
  tx: Transaction,
  caller: Caller,
  row: ReviewedRow,
  body: VerdictBody,
): Promise<void> {
  const { submissionId, approves, acknowledged, comment } = body;
  const { userId } = caller;
  if (row.submissionId !== submissionId)
    throw new ApiError(
      "conflict",
      "This change, or Slipway's record of the cluster, was updated after you loaded the page. Reload the change and review it again.",
    );
  if (row.authorIds.includes(userId))
    throw new ApiError("forbidden", "You created, edited or submitted this change, so you cannot review it.");
  const { losses, digest } = await loadApproval(tx, row.id);
  const named = new Set(acknowledged);
  const unnamed = approves ? losses.filter(({ name }) => !named.has(name)) : [];
  if (unnamed.length > 0)
    throw new ApiError("invalid", "To approve this change, confirm each destructive action.", {
      fields: unnamed.map(({ name, text }) => ({ path: "acknowledged", message: `${name} ${text}.` })),
    });
  await tx.verdict.upsert({
    where: { submissionId_userId: { submissionId, userId } },
    create: { submissionId, userId, approves },
    update: { approves, createdAt: new Date() },
  });
  if (comment) await writeComment(tx, caller, row.id, { body: comment });
  const endsEmergency = row.emergency && !approves;
  if (endsEmergency) {
    await tx.submission.updateMany({
      where: { id: submissionId },
      data: { emergencyBy: null, emergencyReason: null },
    });
    await tx.change.updateMany({ where: { id: row.id }, data: { emergency: false } });
  }
  await updateApprovalStatus(tx, { teamId: row.teamId, id: row.id });
  const lost =
    losses.length > 0
      ? `, and confirmed the destructive actions on ${losses.map(({ name }) => name).join(", ")}`
      : "";
  const summary = approves
    ? `Approved ${changeLabel(row)}${lost}. The approval covers ${row.cluster.ownTerraform ? "this exact plan" : "these exact files"} (${digest?.slice(0, 19)}).`
    : `Requested changes on ${changeLabel(row)}${endsEmergency ? `, which cancels its ${emergencyName(row)}` : ""}.`;
  await audit(tx, caller, approves ? "change.approved" : "change.objected", summary, aboutChange(row));
}

export function reviewChange(caller: Caller, id: string, body: VerdictBody): Promise<Change> {
  return db().$transaction(async (tx) => {
    const locked = await lockChange(tx, id, undefined, "open");
    requireNoPlanErrors(locked);
    await giveVerdict(tx, caller, locked.row, body);
    const change = toChange(await reloadChange(tx, locked));
    await queueWebhooks(tx, caller, body.approves ? "change.approved" : "change.objected", change);
    return change;
  });
}

export function allowEmergencyExport(
  caller: Caller,
  id: string,
  version: number,
  reason: string,
): Promise<Change> {
  return db().$transaction(async (tx) => {
    const locked = await lockChange(tx, id, version, "open");
    requireCurrent(locked);
    requireNoPlanErrors(locked);
    if (locked.row.emergency)
      throw new ApiError("conflict", `This change already has an ${emergencyName(locked.row)}.`);
    const change = locked.row.submissionId ? locked : await submit(tx, caller, locked);
    await tx.submission.updateMany({
      where: { id: change.row.submissionId ?? "" },
      data: { emergencyBy: caller.name, emergencyReason: reason },
    });
    const released = await writeChange(tx, change, { emergency: true, status: "approved" });
    await audit(
      tx,
      caller,
      "change.emergency",
      `Made an ${emergencyName(change.row)} of ${changeLabel(change.row)}, without approval. Reason: ${reason}`,
      aboutChange(change.row),
    );
    await queueWebhooks(tx, caller, "change.emergency", released, reason);
    return released;
  });
}
