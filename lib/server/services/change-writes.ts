/** The steps shared by all services that write a change. */
import { OPEN_STATUSES } from "../../api/change-status";
import type { Change } from "../../api/changes";
import type { RoundChange } from "../../api/round-reviews";
import type { LoadedDesign } from "../../clouds/load-design";
import { capitalize } from "../../design/words";
import { fleetQuery } from "../../engine/estimate/ranges";
import { headline, type Headline } from "../../engine/headline";
import type { LiveFacts } from "../../engine/live/facts";
import { withLiveCheck } from "../../engine/live/with-live-check";
import { blocking, review, type Review } from "../../engine/review";
import type { Plan } from "../../terraform/plan/plan";
import type { Baseline } from "../../terraform/state";
import { defaultTitle } from "../../workflows/approval/default-title";
import { destructiveActions } from "../../workflows/approval/destructive-actions";
import { withUnconfirmed } from "../../workflows/approval/unconfirmed";
import { changeResult } from "../../workflows/bulk-edit/result";
import { checkLive } from "../../workflows/snapshot/check-live";
import type { Actor, Caller } from "../access/caller";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow, Prisma } from "../generated/client";
import { newId } from "../ids";
import { storeDesign, today } from "../stored";
import { aboutChange, audit } from "./audit";
import { changeLabel, reloadChange, toChange, upgradeIdOf, type LoadedChange } from "./changes";
import { loadFleet } from "./fleet";
import { runningOf } from "./running-clusters";
import { requestRecheck } from "./snapshot-columns";
import { loadUnconfirmed } from "./unconfirmed";

export const IS_OPEN = { status: { in: [...OPEN_STATUSES] } };

type Reviewable = LoadedDesign & Partial<Pick<LoadedChange, "row">>;

/** A review that has no live check yet. */
export async function reviewWith(
  client: Transaction,
  cluster: ClusterRow,
  { cloud, design, row }: Reviewable,
  baseline?: Baseline,
  facts?: LiveFacts,
): Promise<Review> {
  const fleet = await loadFleet(client, cluster, fleetQuery(cloud, design));
  const isUpgradeStep = Boolean(row && upgradeIdOf(row));
  const planned = review({ cloud, design, baseline, today: today(), fleet, facts, isUpgradeStep });
  // A later step of an upgrade is applied only after the previous one is recorded, so nothing is unconfirmed.
  return row?.basis ? planned : withUnconfirmed(planned, await loadUnconfirmed(client, cluster.id, planned));
}

/** Reviews a design, and checks it against the cluster's latest snapshot. */
export async function runReview(
  client: Transaction,
  cluster: ClusterRow,
  change: Reviewable,
  baseline?: Baseline,
): Promise<Review> {
  const running = await runningOf(client, cluster);
  const planned = await reviewWith(client, cluster, change, baseline, running?.facts);
  return withLiveCheck(planned, await checkLive(planned, running));
}

export function summaryColumns({ counts }: Plan, { tone, text }: Headline) {
  return { toAdd: counts.add, toChange: counts.change, toDestroy: counts.destroy, tone, headline: text };
}

export type Effects = Pick<RoundChange, "result" | "unreviewed">;

export const effectsOf = (planned: Review): Effects => ({
  result: changeResult(planned, today()),
  unreviewed: planned.unreviewed !== undefined,
});

/** A change's design, and all the columns that follow from it. Only a rollout's change needs its costly `effects`. */
export function planColumns(planned: Review, { rolloutId }: { rolloutId?: string | null } = {}) {
  return {
    effects: rolloutId ? JSON.stringify(effectsOf(planned)) : null,
    design: storeDesign(planned.design),
    suggestedTitle: defaultTitle(planned),
    ...summaryColumns(planned.plan, headline(planned)),
    errorCount: blocking(planned.findings).length,
    destructive: destructiveActions(planned).length > 0,
  };
}

export const withAuthor = ({ authorIds }: { authorIds: string[] }, { userId }: Pick<Caller, "userId">) => ({
  authorIds: [...new Set([...authorIds, userId])],
});

/**
 * Writes a result that is already computed. Work on several changes computes all of them before it writes any,
 * since a worker thread's transaction repeats its writes after each pause for computing.
 */
export type DeferredWrite = () => Promise<void>;

type ChangeData = Prisma.ChangeUncheckedUpdateManyInput;

/** The change must be locked. The design is left out of the statement if it is unchanged, since it can be large. */
export async function updateRow(
  tx: Transaction,
  row: { id: string; design?: string },
  { design, ...data }: ChangeData,
): Promise<void> {
  await tx.change.updateMany({
    where: { id: row.id },
    data: { ...data, ...(design !== row.design && { design }), version: { increment: 1 } },
  });
}

/** Updates a change that `lockChange` returned, and returns the result. */
export async function writeChange(tx: Transaction, change: LoadedChange, data: ChangeData): Promise<Change> {
  await updateRow(tx, change.row, data);
  return toChange(await reloadChange(tx, change));
}

export const NOT_WORSE = { worsened: [] as string[], worsenedAt: null };

export const OUT_OF_REVIEW = {
  status: "draft",
  submissionId: null,
  objected: false,
  emergency: false,
  needsNoApproval: false,
  ...NOT_WORSE,
} as const;

/** A closed plan of the team's own Terraform keeps its submission, since nothing else holds the plan. */
export const CLOSED_PLAN = { status: "closed", objected: false, emergency: false } as const;

type Titled = Parameters<typeof changeLabel>[0] & {
  id: string;
  needsNoApproval: boolean;
  submissionId: string | null;
  cluster: ClusterRow;
};

/** Audits the end of a review, and returns the columns that end it. Verdicts stay with the old submission. */
export async function voidReview(tx: Transaction, caller: Actor, row: Titled, why: string) {
  if (!row.submissionId) return OUT_OF_REVIEW;
  // As a draft, its summary follows the latest snapshot again.
  await requestRecheck(tx, row.cluster);
  await audit(
    tx,
    caller,
    "change.voided",
    row.needsNoApproval
      ? `${capitalize(changeLabel(row))} is no longer ready to apply, because ${why}.`
      : `The review of ${changeLabel(row)} was canceled, because ${why}.`,
    aboutChange(row),
  );
  return OUT_OF_REVIEW;
}

/** Adds a draft to a locked cluster, and returns its id. */
export async function insertChange(
  tx: Transaction,
  cluster: ClusterRow,
  columns: ReturnType<typeof planColumns>,
  data: Partial<Prisma.ChangeCreateManyInput> & { authorIds: string[] },
): Promise<string> {
  const { id: clusterId, teamId, baselineRevisionId: baseRevisionId } = cluster;
  const { _max: last } = await tx.change.aggregate({ where: { clusterId }, _max: { number: true } });
  const id = newId("change");
  await tx.change.createMany({
    data: {
      id,
      clusterId,
      teamId,
      baseRevisionId,
      number: (last.number ?? 0) + 1,
      ...columns,
      ...data,
    },
  });
  return id;
}
