/** Freezing a change for review, and reading what was frozen. */
import type { Change } from "../../api/changes";
import type { AttachedPlan, Submission } from "../../api/reviews";
import { pickBy } from "../../design/collections";
import { plural } from "../../design/words";
import type { Review } from "../../engine/review";
import { destructiveActions } from "../../workflows/approval/destructive-actions";
import {
  baselineDigest,
  bundleDigest,
  freezeReview,
  type FrozenReview,
} from "../../workflows/approval/frozen";
import type { RealPlan } from "../../workflows/approval/real-plan";
import { differencesFrom } from "../../workflows/approval/verify";
import { bundleFiles } from "../../workflows/bundle/bundle";
import { isInDigest, type Files } from "../../workflows/bundle/manifest";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import type { Prisma } from "../generated/client";
import { newId, notFound } from "../ids";
import { packJson, readFrozenReview, readStoredDesign, unpackJson } from "../stored";
import { queueWebhooks } from "../webhooks/queue";
import { updateApprovalStatus } from "./approvals";
import { aboutChange, audit } from "./audit";
import {
  planColumns,
  reviewWith,
  runReview,
  updateRow,
  withAuthor,
  type DeferredWrite,
} from "./change-writes";
import { changeLabel, loadChange, reloadChange, stepOf, toChange, type LoadedChange } from "./changes";
import { claimColumns } from "./fleet";
import { lockChange, requireCurrent, requireDesigned, requireNoErrors } from "./guards";

/** A submission's plan and findings, as they are stored. */
export const reviewColumns = (planned: Review) => ({
  basisDigest: baselineDigest(planned.baseline),
  review: packJson(freezeReview(planned)),
  losses: JSON.stringify(destructiveActions(planned)),
});

/** The same, with the bundle. */
export const frozenColumns = (planned: Review, files: Files) => ({
  digest: bundleDigest(files),
  files: packJson(files),
  ...reviewColumns(planned),
  ...claimColumns(planned),
});

/** Stores a change's next submission, and returns its id. */
export async function insertSubmission(
  tx: Transaction,
  data: Omit<Prisma.SubmissionCreateManyInput, "id" | "number">,
): Promise<string> {
  const id = newId("submission");
  const number = (await tx.submission.count({ where: { changeId: data.changeId } })) + 1;
  await tx.submission.createMany({ data: { ...data, id, number } });
  return id;
}

/** Copies objections to the same bundle onto the new submission, so that resubmitting it does not clear them. */
export async function carryObjections(
  tx: Transaction,
  row: Pick<LoadedChange["row"], "clusterId" | "authorIds">,
  submissionId: string,
): Promise<void> {
  const { digest } = await tx.submission.findUniqueOrThrow({
    where: { id: submissionId },
    select: { digest: true },
  });
  const latest = await tx.verdict.findMany({
    where: { submission: { digest, change: { clusterId: row.clusterId, status: { not: "applied" } } } },
    orderBy: { createdAt: "desc" },
    distinct: "userId",
  });
  // An author cannot review, and so could never withdraw a request.
  const objections = latest.filter(({ approves, userId }) => !approves && !row.authorIds.includes(userId));
  await tx.verdict.createMany({ data: objections.map((verdict) => ({ ...verdict, submissionId })) });
}

/**
 * The draft must come from `lockChange`. `isApplied` is for recording the apply of files that were downloaded, which a
 * snapshot that came afterwards must not prevent.
 */
export async function prepareSubmit(
  tx: Transaction,
  caller: Caller,
  change: LoadedChange,
  isApplied = false,
): Promise<DeferredWrite> {
  const { row } = change;
  requireDesigned(row.cluster, "submit this change from its design");
  requireCurrent(change);
  const planned = await runReview(tx, row.cluster, change, change.baseline);
  requireNoErrors(
    isApplied ? await reviewWith(tx, row.cluster, change, change.baseline) : planned,
    "submitted",
  );
  const frozen = frozenColumns(planned, bundleFiles(planned, { change: row.id, step: stepOf(row) }));
  const [columns, authors] = [planColumns(planned, row), withAuthor(row, caller)];
  return async () => {
    const submissionId = await insertSubmission(tx, {
      ...frozen,
      changeId: row.id,
      design: row.design,
      snapshotId: planned.facts ? row.cluster.snapshotId : null,
      submittedBy: caller.name,
    });
    await carryObjections(tx, { ...row, ...authors }, submissionId);
    await updateRow(tx, row, { ...columns, ...authors, status: "in_review", submissionId });
    await updateApprovalStatus(tx, { teamId: row.teamId, id: row.id });
    const label = changeLabel({ ...row, ...columns });
    await audit(tx, caller, "change.submitted", `Submitted ${label}. ${columns.headline}`, aboutChange(row));
  };
}

/** The draft must come from `lockChange`. Returns the submitted change. */
export async function submit(
  tx: Transaction,
  caller: Caller,
  change: LoadedChange,
  isApplied = false,
): Promise<LoadedChange> {
  const write = await prepareSubmit(tx, caller, change, isApplied);
  await write();
  return reloadChange(tx, change);
}

export function submitChange(caller: Caller, id: string, version: number): Promise<Change> {
  return db().$transaction(async (tx) => {
    const submitted = toChange(await submit(tx, caller, await lockChange(tx, id, version, "draft")));
    await queueWebhooks(tx, caller, "change.submitted", submitted);
    return submitted;
  });
}

export async function frozenFiles(client: Transaction, id: string): Promise<Files> {
  const row = await client.submission.findUnique({ where: { id }, select: { files: true } });
  return unpackJson(row?.files ?? notFound("submission")) as Files;
}

export async function frozenReview(client: Transaction, id: string): Promise<FrozenReview> {
  const row = await client.submission.findUnique({ where: { id }, select: { review: true } });
  return readFrozenReview(row?.review ?? notFound("submission"));
}

export async function getSubmission(id: string): Promise<Submission> {
  const row = (await db().submission.findUnique({ where: { id } })) ?? notFound("submission");
  const { changeId, number, digest, basisDigest, snapshotId, submittedBy } = row;
  return {
    ...{ id, changeId, number, digest, basisDigest, snapshotId, submittedBy },
    createdAt: row.createdAt.toISOString(),
    design: (await readStoredDesign(row.design)).design,
    review: readFrozenReview(row.review),
    files: pickBy(unpackJson(row.files) as Files, (_, name) => isInDigest(name)),
    realPlan: JSON.parse(row.realPlan ?? "null") as AttachedPlan | null,
  };
}

export async function markSubmissionViewed(
  { userId }: Caller,
  seenId: string,
): Promise<{ previousId: string | null }> {
  const [row] = await db().$queryRaw<{ previousId: string | null }[]>`
    INSERT INTO "Look" ("changeId", "userId", "seenId") SELECT "changeId", ${userId}, id FROM "Submission" WHERE id = ${seenId}
    ON CONFLICT ("changeId", "userId") DO UPDATE SET
      "previousId" = CASE WHEN "Look"."seenId" = ${seenId} THEN "Look"."previousId" ELSE "Look"."seenId" END,
      "seenId" = ${seenId}
    RETURNING "previousId"`;
  return { previousId: row?.previousId ?? null };
}

/** The server computes the differences itself, and does not trust the client's. */
export function attachRealPlan(caller: Caller, id: string, plan: RealPlan): Promise<AttachedPlan> {
  return db().$transaction(async (tx) => {
    const { changeId } =
      (await tx.submission.findUnique({ where: { id }, select: { changeId: true } })) ??
      notFound("submission");
    const { cloud, row } = await loadChange(tx, changeId);
    requireDesigned(row.cluster, "attach a second plan to this change");
    const differences = differencesFrom(cloud, (await frozenReview(tx, id)).plan, plan);
    const attachment = { by: caller.name, at: new Date().toISOString(), plan, differences };
    await tx.submission.updateMany({ where: { id }, data: { realPlan: JSON.stringify(attachment) } });
    await audit(
      tx,
      caller,
      "change.verified",
      `Attached Terraform's plan to ${changeLabel(row)}. It has ${plural(differences.length, "difference")} from the predicted plan.`,
      aboutChange(row),
    );
    return attachment;
  });
}
