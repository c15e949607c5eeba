/** Lists the changes of a round that a pipeline may apply now. */
import { isOpen } from "../../api/change-status";
import type { ReadyChange } from "../../api/round-reviews";
import type { Claim } from "../../design/identity";
import { db } from "../db";
import { evaluateApproval } from "./approvals";
import { titleOf } from "./changes";
import { readRound } from "./rounds";
import { aheadOfWave } from "./waves";

/** `pull` and `applied` ask `loadApproval` about each change. This gives the same answers for a whole round at once. */
export async function listReady(roundId: string): Promise<{ items: ReadyChange[] }> {
  const { kind, waves } = await readRound(roundId, (changes, members) => {
    const first = changes.find(isOpen);
    return { approved: first && evaluateApproval(first, members).holds ? first : undefined };
  });
  const rows = await db().cluster.findMany({
    where: { rollouts: { some: { wave: { roundId } } } },
    select: {
      ...{ id: true, region: true, claim: true },
      rollouts: { where: { kind: "upgrade", finishedAt: null, waveId: { not: null } }, select: { id: true } },
    },
  });
  const clusters = new Map(rows.map((row) => [row.id, row]));
  const items: ReadyChange[] = [];
  for (const wave of waves)
    for (const { clusterId, clusterName, cloud, obstacle, approved } of wave.upgrades) {
      const cluster = clusters.get(clusterId);
      if (obstacle || !cluster || !approved) continue;
      const mayUpgradeEarly = kind === "edit" && cluster.rollouts.length > 0 && !approved.emergency;
      if (mayUpgradeEarly && (await aheadOfWave(db(), approved))) continue;
      const { identity } = JSON.parse(cluster.claim ?? "{}") as Partial<Claim>;
      items.push({
        ...{ changeId: approved.id, title: titleOf(approved), digest: approved.submission?.digest ?? "" },
        ...{ clusterId, clusterName, cloud, region: cluster.region, account: identity?.account ?? "" },
        wave: wave.name,
      });
    }
  return { items };
}
