/** Submits, reviews and downloads all of a rollout's open steps at once. */
import { ApiError } from "../../api/errors";
import type { RoundVerdict } from "../../api/round-reviews";
import type { Stopped, UpgradeVerdict } from "../../api/upgrades";
import { plural } from "../../design/words";
import { withLiveCheck } from "../../engine/live/with-live-check";
import { markdownText } from "../../terraform/markdown";
import { checkLive } from "../../workflows/snapshot/check-live";
import { upgradeFiles } from "../../workflows/upgrade/runbook";
import type { StepFacts } from "../../workflows/upgrade/step";
import type { Caller } from "../access/caller";
import type { Transaction } from "../db";
import type { Rollout as RolloutRow } from "../generated/client";
import type { Download } from "../http/responses";
import { requestOf } from "../stored";
import { queueWebhooks } from "../webhooks/queue";
import { reviewWith } from "./change-writes";
import { loadChange, stepOf, titleOf, type LoadedChange } from "./changes";
import { prepareExport, zipDownload } from "./exports";
import { summaryOf } from "./plan-changes";
import { readRollout, withRollout } from "./rollouts";
import { runningOf } from "./running-clusters";
import { openSteps } from "./steps";
import { prepareSubmit } from "./submissions";
import { giveVerdict } from "./verdicts";
import { withUpgrade } from "./upgrades";

/** Sends one webhook for all the steps, as if they were the first. */
async function announce(
  tx: Transaction,
  caller: Caller,
  type: Parameters<typeof queueWebhooks>[2],
  rollout: RolloutRow,
  firstId: string,
  count: number,
): Promise<void> {
  const first = await summaryOf(tx, firstId);
  const title =
    rollout.kind === "edit"
      ? first.title
      : `${plural(count, "step")} of the upgrade to ${requestOf(rollout).target}`;
  await queueWebhooks(tx, caller, type, { ...first, title });
}

async function loadAll(tx: Transaction, steps: { id: string }[]): Promise<LoadedChange[]> {
  const changes = [];
  for (const { id } of steps) changes.push(await loadChange(tx, id));
  return changes;
}

/** Prepares the steps before the first one that has errors, and says why it stopped. If there are none, it refuses. */
async function untilBlocked<T>(
  steps: LoadedChange[],
  verb: "submitted" | "exported",
  prepare: (step: LoadedChange) => Promise<T>,
): Promise<[T[], Stopped]> {
  const prepared: T[] = [];
  for (const step of steps)
    try {
      prepared.push(await prepare(step));
    } catch (error) {
      if (!(error instanceof ApiError) || error.code !== "has_errors") throw error;
      const { fields } = error;
      const reason = `The ${step.row.step ? "step" : "change"} “${titleOf(step.row)}” has ${plural(fields.length, "error")}, so it cannot be ${verb}. ${fields[0]?.message}`;
      if (prepared.length === 0) throw new ApiError("has_errors", reason, { fields });
      return [prepared, { changeId: step.row.id, reason }];
    }
  return [prepared, null];
}

/** The rollout's cluster must be locked. */
export async function submitSteps(tx: Transaction, caller: Caller, rollout: RolloutRow) {
  const drafts = (await openSteps(tx, rollout.id)).filter(({ status }) => status === "draft");
  const changes = await loadAll(tx, drafts);
  const [writes, stopped] = await untilBlocked(changes, "submitted", (change) =>
    prepareSubmit(tx, caller, change),
  );
  for (const write of writes) await write();
  if (drafts[0]) await announce(tx, caller, "change.submitted", rollout, drafts[0].id, writes.length);
  return { submitted: writes.length, stopped };
}

export const submitRollout = (caller: Caller, id: string) =>
  withRollout(id, async (tx, rollout) => {
    const { stopped } = await submitSteps(tx, caller, rollout);
    return { ...(await readRollout(tx, id)), stopped };
  });

/** Records the verdict on all of these submissions, or on none. The rollout's cluster must be locked. */
export async function reviewSteps(
  tx: Transaction,
  caller: Caller,
  rollout: RolloutRow,
  { submissions, approves, comment }: RoundVerdict,
): Promise<number> {
  const shown = new Map(submissions.map(({ submissionId, acknowledged }) => [submissionId, acknowledged]));
  const steps = await tx.change.findMany({
    where: { rolloutId: rollout.id, submissionId: { in: [...shown.keys()] }, status: { not: "applied" } },
    omit: { design: true, basis: true },
    include: { cluster: true },
    orderBy: { number: "asc" },
  });
  const [first] = steps;
  if (!first || steps.length < shown.size)
    throw new ApiError(
      "conflict",
      rollout.kind === "upgrade"
        ? "These steps changed after you opened them. Reload the upgrade and review them again."
        : "This change was edited, replanned or applied after you opened the round. Reload the round and review the change again.",
    );
  for (const step of steps) {
    const submissionId = step.submissionId ?? "";
    await giveVerdict(tx, caller, step, {
      ...{ submissionId, approves, acknowledged: shown.get(submissionId) ?? [] },
      comment: step === first ? comment : undefined,
    });
  }
  await announce(
    tx,
    caller,
    approves ? "change.approved" : "change.objected",
    rollout,
    first.id,
    steps.length,
  );
  return steps.length;
}

export const reviewRollout = (
  caller: Caller,
  id: string,
  { submissionIds, acknowledged, ...verdict }: UpgradeVerdict,
) =>
  withRollout(id, async (tx, rollout) => {
    const submissions = submissionIds.map((submissionId) => ({ submissionId, acknowledged }));
    await reviewSteps(tx, caller, rollout, { submissions, ...verdict });
    return readRollout(tx, id);
  });

export const getUpgradeBundle = (caller: Caller, id: string): Promise<Download> =>
  withUpgrade(id, async (tx, upgrade, cluster) => {
    if (upgrade.obstacle) throw new ApiError("conflict", upgrade.obstacle);
    const changes = await loadAll(tx, await openSteps(tx, id));
    const [exports, stopped] = await untilBlocked(changes, "exported", (step) =>
      prepareExport(tx, caller, step),
    );
    const withheld = {
      "README.md": `This folder has no Terraform yet. ${markdownText(stopped?.reason ?? "")}\n`,
    };
    const steps = [];
    const { name } = cluster;
    const running = await runningOf(tx, cluster);
    for (const [i, change] of changes.entries()) {
      const planned = await reviewWith(tx, cluster, change, change.baseline, running?.facts);
      steps.push({
        facts: stepOf(change.row) as StepFacts,
        headline: change.row.headline,
        baseline: change.baseline,
        files: exports[i]?.files ?? withheld,
        checked: withLiveCheck(planned, await checkLive(planned, running)),
      });
    }
    if (steps.length === 0) throw new ApiError("conflict", "This upgrade has no steps yet.");
    const zip = zipDownload(
      upgradeFiles({ name, to: requestOf(upgrade).target, now: Date.now(), steps }),
      `${name}-upgrade`,
    );
    for (const { write } of exports) await write();
    return zip;
  });
