import type { ChangeSummary } from "../../api/changes";
import type { Drift } from "../../workflows/drift/drift";
import type { Caller } from "../access/caller";
import type { Transaction } from "../db";
import { newId } from "../ids";

const VERBS = {
  "change.submitted": "submitted",
  "change.approved": "approved",
  "change.objected": "requested changes to",
  "change.emergency": "made an emergency export of",
  "change.applied": "applied",
  "change.worsened": "found that a newer snapshot is worse for",
};

/** Slack treats these three characters as markup for links and mentions. */
const escapeForSlack = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const messageBody = (type: string, text: string, data: object) =>
  JSON.stringify({
    text: escapeForSlack(text),
    mrkdwn: false,
    type,
    timestamp: new Date().toISOString(),
    data,
  });

export const testMessage = ({ name, origin }: Caller) =>
  messageBody("webhook.test", `${name} sent this test message from Slipway.`, {
    actor: name,
    url: `${origin}/settings?tab=webhooks`,
  });

type Sender = Pick<Caller, "teamId" | "name" | "origin">;

/** Queues a message for each of the team's webhooks, in the transaction of its event. */
async function queue(tx: Transaction, teamId: string, body: string): Promise<void> {
  const webhooks = await tx.webhook.findMany({ where: { teamId }, select: { id: true } });
  await tx.delivery.createMany({
    data: webhooks.map(({ id }) => ({ id: newId("delivery"), webhookId: id, body, dueAt: new Date() })),
  });
}

const MAX_DIFFERENCES = 100;

export function queueDriftWebhooks(
  tx: Transaction,
  { teamId, name: actor, origin }: Sender,
  { id, name }: { id: string; name: string },
  summary: string,
  differences: Drift[],
): Promise<void> {
  const url = `${origin}/clusters/${id}/drift`;
  const drift = { count: differences.length, differences: differences.slice(0, MAX_DIFFERENCES) };
  const text = `A snapshot of cluster ${name} shows ${summary}\n${url}`;
  return queue(
    tx,
    teamId,
    messageBody("cluster.drifted", text, { actor, url, cluster: { id, name }, drift }),
  );
}

export async function queueWebhooks(
  tx: Transaction,
  caller: Sender,
  type: keyof typeof VERBS,
  change: ChangeSummary,
  reason?: string,
): Promise<void> {
  const { id, number, title, status, headline, counts, partial, clusterId, clusterName, link } = change;
  const { upgradeId, roundId } = change;
  const ownPage = upgradeId ? `/upgrades/${upgradeId}` : `/changes/${id}`;
  // A bulk edit is reviewed on its round's page.
  const url = caller.origin + (roundId && type === "change.submitted" ? `/rounds/${roundId}` : ownPage);
  const verb =
    type === "change.emergency" && change.ownTerraform ? "made an emergency override of" : VERBS[type];
  const lines = [
    `${caller.name} ${verb} change #${number} “${title}” for cluster ${clusterName}.`,
    reason && `Reason: ${reason}`,
    headline.text,
    url,
  ];
  const body = messageBody(type, lines.filter(Boolean).join("\n"), {
    actor: caller.name,
    reason,
    url,
    cluster: { id: clusterId, name: clusterName },
    change: {
      id,
      number,
      title,
      status,
      headline,
      counts,
      partial,
      upgradeId,
      roundId,
      link,
      worsened: change.worsened,
    },
  });
  await queue(tx, caller.teamId, body);
}
