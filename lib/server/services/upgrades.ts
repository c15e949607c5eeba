/** Plans and replans the upgrade of one cluster. */
import { ApiError } from "../../api/errors";
import type { Upgrade } from "../../api/upgrades";
import { plural } from "../../design/words";
import { planEdited, type UpgradePlan } from "../../workflows/upgrade/planner";
import type { UpgradeRequest } from "../../workflows/upgrade/request";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import { newId } from "../ids";
import { requestOf } from "../stored";
import { audit } from "./audit";
import { requireDesigned } from "./guards";
import { lockCluster } from "./locks";
import { readRollout, withRollout } from "./rollouts";
import { planFor, UNFINISHED_UPGRADE, writeSteps } from "./steps";

const readUpgrade = (tx: Transaction, id: string) => readRollout(tx, id) as Promise<Upgrade>;

function requireSteps({ steps, obstacle, alternatives }: UpgradePlan, { target }: UpgradeRequest): void {
  if (steps.length > 0) return;
  const nearest = alternatives[0] ? ` Closest alternative: ${alternatives[0].label}.` : "";
  throw new ApiError(
    "conflict",
    obstacle ? obstacle + nearest : `The control plane and all nodes are already on ${target}.`,
  );
}

export function createUpgrade(caller: Caller, clusterId: string, request: UpgradeRequest): Promise<Upgrade> {
  return db().$transaction(async (tx) => {
    const cluster = await lockCluster(tx, clusterId);
    requireDesigned(cluster, "plan its upgrade");
    if (await tx.rollout.count({ where: { clusterId, ...UNFINISHED_UPGRADE } }))
      throw new ApiError(
        "conflict",
        "This cluster already has an unfinished upgrade. Finish or abandon that upgrade first.",
      );
    const plan = await planFor(tx, cluster, request);
    requireSteps(plan, request);
    const upgrade = await tx.rollout.create({
      data: {
        id: newId("upgrade"),
        clusterId,
        from: cluster.version,
        request: JSON.stringify(request),
        authorId: caller.userId,
      },
    });
    await writeSteps(tx, caller, cluster, upgrade, plan);
    await audit(
      tx,
      caller,
      "upgrade.changed",
      `Planned an upgrade from ${cluster.version} to ${request.target} in ${plural(plan.steps.length, "step")}.`,
      { cluster },
    );
    return readUpgrade(tx, upgrade.id);
  });
}

/** As `withRollout`, for what only an upgrade can do. */
export const withUpgrade: typeof withRollout = (id, act) =>
  withRollout(id, (tx, rollout, cluster) => {
    if (rollout.kind === "upgrade") return act(tx, rollout, cluster);
    throw new ApiError(
      "conflict",
      "This is a cluster's part of a bulk edit, and not an upgrade. Edit or download its change instead.",
    );
  });

export const replanUpgrade = (caller: Caller, id: string, choices: UpgradeRequest) =>
  withUpgrade(id, async (tx, upgrade, cluster) => {
    const { channel, addons, waivers } = requestOf(upgrade);
    const request = { channel, addons, waivers, ...choices };
    const plan = await planFor(tx, cluster, request, planEdited(requestOf(upgrade)));
    requireSteps(plan, request);
    await writeSteps(
      tx,
      caller,
      cluster,
      { ...upgrade, authorId: caller.userId, request: JSON.stringify(request) },
      plan,
    );
    await audit(
      tx,
      caller,
      "upgrade.changed",
      `Replanned the remaining steps of the upgrade to ${request.target}.`,
      {
        cluster,
      },
    );
    return readUpgrade(tx, id);
  });
