/** Finds what blocks a rollout's next step, other than missing approvals. */
import type { RolloutKind } from "../../api/upgrades";
import { minorOf } from "../../kubernetes/versions";
import { counted } from "../../workflows/bulk-edit/counts";
import { upgradeOutcome, type UpgradeOutcome } from "../../workflows/upgrade/outcome";
import type { Transaction } from "../db";
import type { RolloutStatus, Wave as WaveRow } from "../generated/client";
import { notFound } from "../ids";
import { readStoredDesign } from "../stored";

/** How many rollouts of a wave have one outcome. */
interface Tally {
  waveId: string;
  outcome: UpgradeOutcome;
  count: number;
  finishedAt: Date | null;
}

export async function talliesOf(client: Transaction, roundId: string): Promise<Tally[]> {
  type Row = Omit<Tally, "outcome"> & { status: RolloutStatus; target: string; roundTarget: string };
  const rows = await client.$queryRaw<Row[]>`
    SELECT u."waveId", u.status::text, u.request::json->>'target' AS target, r.target AS "roundTarget",
      count(*)::int AS count, max(u."finishedAt") AS "finishedAt"
    FROM "Upgrade" u JOIN "Wave" w ON w.id = u."waveId" JOIN "Round" r ON r.id = w."roundId"
    WHERE r.id = ${roundId} GROUP BY 1, 2, 3, 4`;
  return rows.map(({ status, target, roundTarget, ...tally }) => ({
    ...tally,
    outcome: upgradeOutcome(status, target, roundTarget),
  }));
}

export const countOf = (tallies: Tally[], ...outcomes: UpgradeOutcome[]) =>
  tallies.reduce((sum, { outcome, count }) => (outcomes.includes(outcome) ? sum + count : sum), 0);

const WORDS = {
  upgrade: {
    paused: "The upgrade is paused.",
    subject: "This upgrade",
    left: "left to upgrade",
    reached: "was upgraded to the round's target version",
  },
  edit: {
    paused: "The bulk edit is paused for this cluster.",
    subject: "This change",
    left: "left to change",
    reached: "has the round's edit",
  },
};

export const pausedText = (kind: RolloutKind) => WORDS[kind].paused;

/** Why a wave with no rollout left to finish still keeps the next one closed. */
function obstacleAfter({ name, soakHours }: WaveRow, kind: RolloutKind, tallies: Tally[]): string | null {
  const lowered = countOf(tallies, "lowered");
  if (lowered > 0)
    return `The wave “${name}” has ${counted(lowered, "cluster")} that stopped below the round's target version.`;
  if (countOf(tallies, "upgraded") === 0) return `No cluster in the wave “${name}” ${WORDS[kind].reached}.`;
  const finished = Math.max(...tallies.map(({ finishedAt }) => finishedAt?.getTime() ?? 0));
  const soaked = new Date(finished + soakHours * 3_600_000);
  return soakHours > 0 && soaked > new Date()
    ? `The soak time (waiting period) after the wave “${name}” ends at ${soaked.toISOString().slice(0, 16).replace("T", " ")} UTC.`
    : null;
}

/** For each wave of a round, in order: why it is not open, or null. */
export async function wavesOf(
  client: Transaction,
  roundId: string,
): Promise<(WaveRow & { obstacle: string | null })[]> {
  const { kind, waves } = await client.round.findUniqueOrThrow({
    where: { id: roundId },
    select: { kind: true, waves: { orderBy: { number: "asc" } } },
  });
  const tallies = await talliesOf(client, roundId);
  let holdsNext: string | null = null;
  return waves.map((wave) => {
    const obstacle = wave.openedBy === null ? holdsNext : null;
    const own = tallies.filter(({ waveId }) => waveId === wave.id);
    const left = countOf(own, "unfinished");
    if (left > 0) holdsNext = `The wave “${wave.name}” has ${counted(left, "cluster")} ${WORDS[kind].left}.`;
    else if (obstacle === null) holdsNext = obstacleAfter(wave, kind, own);
    return { ...wave, obstacle };
  });
}

/** The ids of the team's waves that have work left, but are not open yet. */
export async function closedWaveIds(client: Transaction, teamId: string): Promise<string[]> {
  const rounds = await client.round.findMany({
    where: { teamId, waves: { some: { number: { gt: 1 }, rollouts: { some: { finishedAt: null } } } } },
    select: { id: true },
  });
  const ids = [];
  for (const round of rounds)
    for (const { id, obstacle } of await wavesOf(client, round.id)) if (obstacle) ids.push(id);
  return ids;
}

/** Why a change that is not a step has to wait, if it upgrades a cluster whose wave is closed. A patch does not wait. */
export async function aheadOfWave(
  client: Transaction,
  { id, clusterId }: { id: string; clusterId: string },
): Promise<string | null> {
  const wave = await client.wave.findFirst({
    where: { rollouts: { some: { clusterId, kind: "upgrade", finishedAt: null } } },
    include: { round: true },
  });
  const closed = wave && (await wavesOf(client, wave.roundId)).find((own) => own.id === wave.id)?.obstacle;
  if (!closed) return null;
  const select = { design: true, cluster: { select: { name: true, version: true } } };
  const { design, cluster } = await client.change.findUniqueOrThrow({ where: { id }, select });
  const { version } = (await readStoredDesign(design)).design.cluster;
  return minorOf(version) > minorOf(cluster.version)
    ? `This change upgrades ${cluster.name} to ${version}, but the cluster is in the wave “${wave.name}” of the round “${wave.round.name}”, which is not open. ${closed} Wait for the wave, ask an admin to open it, or abandon the cluster's upgrade.`
    : null;
}

/** Why the rollout is blocked, or null. Given a step's change number, it also checks for earlier open steps. */
export async function rolloutObstacle(
  client: Transaction,
  id: string,
  number?: number,
): Promise<string | null> {
  const { kind, status, obstacle, wave } =
    (await client.rollout.findUnique({ where: { id }, include: { wave: true } })) ?? notFound("upgrade");
  if (status === "paused") return pausedText(kind);
  if (obstacle) return obstacle;
  const closed = wave && (await wavesOf(client, wave.roundId)).find((own) => own.id === wave.id)?.obstacle;
  if (closed)
    return `${WORDS[kind].subject} cannot be applied until its wave, “${wave.name}”, opens. ${closed}`;
  const where = {
    rolloutId: id,
    number: { lt: number ?? 0 },
    status: { notIn: ["applied" as const, "closed" as const] },
  };
  const earlier = await client.change.findFirst({
    where,
    select: { title: true },
    orderBy: { number: "asc" },
  });
  return earlier && `Steps are applied in order. Apply “${earlier.title}” first.`;
}
