/** Reads and steers a round. `new-rounds.ts` creates it. */
import { isOpen } from "../../api/change-status";
import { ApiError } from "../../api/errors";
import type { ListPage } from "../../api/paging";
import type { Round, RoundsQuery, RoundSummary } from "../../api/rounds";
import { groupBy } from "../../design/collections";
import { listOf, plural } from "../../design/words";
import type { Caller } from "../access/caller";
import { columnsEqual, db, sql } from "../db";
import type { Round as RoundRow } from "../generated/client";
import { notFound } from "../ids";
import { pager } from "../paging";
import { editOf, requestOf } from "../stored";
import { evaluateApproval, loadTeammates, type ChangeWithVerdicts, type Teammate } from "./approvals";
import { audit } from "./audit";
import { titleOf } from "./changes";
import { lockClusters } from "./locks";
import { abandon, loadSteps } from "./rollouts";
import { readinessIn } from "./snapshot-columns";
import { UNFINISHED } from "./steps";
import { countOf, pausedText, talliesOf, wavesOf } from "./waves";

async function summarize({ createdAt, edit: _, ...row }: RoundRow): Promise<RoundSummary> {
  const tallies = await talliesOf(db(), row.id);
  const upgraded = countOf(tallies, "upgraded");
  const finished = upgraded + countOf(tallies, "lowered", "abandoned");
  const clusters = finished + countOf(tallies, "unfinished");
  const ended =
    countOf(tallies, "abandoned") === clusters ? "abandoned" : upgraded < clusters ? "incomplete" : "done";
  const status = finished < clusters ? "active" : row.canceledBy === null ? ended : "canceled";
  const submitted = await db().change.findFirst({
    where: { rollout: { wave: { roundId: row.id } }, status: { not: "draft" } },
    select: { id: true },
  });
  return {
    ...row,
    status,
    started: submitted !== null,
    clusters,
    finished,
    upgraded,
    createdAt: createdAt.toISOString(),
  };
}

export async function listRounds(
  { teamId }: Caller,
  { kind, ...query }: RoundsQuery,
): Promise<ListPage<RoundSummary>> {
  const statement = sql`SELECT * FROM "Round" own WHERE ${columnsEqual({ teamId, kind })}`;
  const { items, nextCursor } = await pager(query, "createdAt", "desc").readPage(statement, summarize);
  return { items: await Promise.all(items), nextCursor };
}

function waitsFor(next: ChangeWithVerdicts, members: Teammate[]): string {
  const { approved, objected, awaited, required } = evaluateApproval(next, members);
  const authors =
    listOf(
      members.filter(({ userId }) => next.authorIds.includes(userId)).map(({ name }) => name),
      3,
    ) || "An editor";
  const noun = next.step ? "step" : "change";
  if (approved || (required === 0 && !objected)) return `${authors} to apply the ${noun}`;
  if (objected) return `${authors} to respond to a request for changes`;
  if (!next.submission) return `${authors} to submit the ${noun} for review`;
  return awaited.length > 0
    ? `${listOf(awaited, 3)} to review the ${noun}`
    : "Another approval, but nobody else on the team can approve. Invite an approver.";
}

/** `more` gives further fields for each cluster, from its changes. */
export async function readRound<More>(
  id: string,
  more: (changes: ChangeWithVerdicts[], members: Teammate[]) => More,
) {
  const row = (await db().round.findUnique({ where: { id } })) ?? notFound("round");
  const members = await loadTeammates(db(), row.teamId);
  const rollouts = await db().rollout.findMany({
    where: { wave: { roundId: id } },
    include: { cluster: true },
    orderBy: { cluster: { name: "asc" } },
  });
  const steps = groupBy(
    await loadSteps(
      db(),
      rollouts.map(({ id }) => id),
    ),
    ({ rolloutId }) => rolloutId ?? "",
  );
  function toCluster(rollout: (typeof rollouts)[number], closed: string | null) {
    const { id, kind, cluster, status, planned, obstacle, finishedAt } = rollout;
    const changes: ChangeWithVerdicts[] = steps.get(id) ?? [];
    const next = changes.find(isOpen);
    return {
      ...{ id, status, planned, clusterId: cluster.id, clusterName: cluster.name },
      ...{ cloud: cluster.cloud, version: cluster.version },
      target: kind === "upgrade" ? requestOf(rollout).target : "",
      applied: changes.filter((change) => change.status === "applied" && !change.outcomes).length,
      steps: changes.length,
      next: next ? titleOf(next) : null,
      waitsFor: next ? waitsFor(next, members) : null,
      obstacle: finishedAt ? null : status === "paused" ? pausedText(kind) : (obstacle ?? closed),
      readiness: finishedAt || kind === "edit" ? null : readinessIn(cluster),
      ...more(changes, members),
    };
  }
  const waves = (await wavesOf(db(), id)).map(
    ({ id, name, soakHours, obstacle, openedBy, openedReason }) => ({
      ...{ id, name, soakHours, obstacle },
      openedEarly: openedBy === null ? null : { by: openedBy, reason: openedReason ?? "" },
      // A cluster is read by a second statement, and may have been removed since the first.
      upgrades: rollouts
        .filter((own) => own.waveId === id && own.cluster)
        .map((own) => toCluster(own, obstacle)),
    }),
  );
  return { ...(await summarize(row)), edit: editOf(row), waves };
}

export const getRound = (id: string): Promise<Round> => readRound(id, () => ({}));

export async function openWave(caller: Caller, id: string, reason: string): Promise<Round> {
  const roundId = await db().$transaction(async (tx) => {
    const { name, round } =
      (await tx.wave.findUnique({ where: { id }, include: { round: true } })) ?? notFound("wave");
    if (!(await wavesOf(tx, round.id)).find((wave) => wave.id === id)?.obstacle)
      throw new ApiError("conflict", "This wave is already open.");
    await tx.wave.updateMany({ where: { id }, data: { openedBy: caller.name, openedReason: reason } });
    await audit(
      tx,
      caller,
      "round.changed",
      `Opened the wave “${name}” of the round “${round.name}” early. Reason: ${reason}`,
    );
    return round.id;
  });
  return getRound(roundId);
}

/**
 * Each rollout is abandoned in a transaction of its own, since a round can have thousands. The last wave comes first,
 * so that ending a wave never opens the next one. If this is interrupted, the round stays active and can be canceled again.
 */
export async function cancelRound(caller: Caller, id: string): Promise<Round> {
  const { name, kind } = (await db().round.findUnique({ where: { id } })) ?? notFound("round");
  const unfinished = await db().rollout.findMany({
    where: { wave: { roundId: id }, ...UNFINISHED },
    select: { id: true, clusterId: true },
    orderBy: { wave: { number: "desc" } },
  });
  let count = 0;
  for (const { id: rolloutId, clusterId } of unfinished)
    await db().$transaction(async (tx) => {
      await lockClusters(tx, sql`id = ${clusterId}`);
      const rollout = await tx.rollout.findFirst({
        where: { id: rolloutId, ...UNFINISHED },
        include: { cluster: true },
      });
      if (!rollout) return;
      await abandon(tx, caller, rollout, rollout.cluster, `the round “${name}” was canceled`);
      count++;
    });
  if (count === 0)
    throw new ApiError("conflict", "This round has already ended, so there is nothing to cancel.");
  await db().$transaction(async (tx) => {
    await tx.round.updateMany({ where: { id }, data: { canceledBy: caller.name } });
    const ended =
      kind === "edit"
        ? `left out ${plural(count, "unfinished cluster")}`
        : `abandoned ${plural(count, "unfinished upgrade")}`;
    const summary = `Canceled the round “${name}”, and ${ended}.`;
    await audit(tx, caller, "round.changed", summary);
  });
  return getRound(id);
}
