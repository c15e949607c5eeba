/** Records what changed in the cloud without an apply: drift, or a control plane that the cloud upgraded. */
import type { Cluster } from "../../api/clusters";
import type { DriftBody, RecordedDrift } from "../../api/drift";
import { ApiError } from "../../api/errors";
import { parseDesign } from "../../clouds/load-design";
import { plural } from "../../design/words";
import { runningDesign } from "../../terraform/state";
import { resolveDrift } from "../../workflows/drift/resolve";
import type { Caller } from "../access/caller";
import { db, type Transaction } from "../db";
import { today } from "../stored";
import { audit } from "./audit";
import { moveBaseline } from "./baselines";
import { loadBaseline } from "./changes";
import { getCluster } from "./clusters";
import { baselineAtVersion, FOUND_RUNNING } from "./corrections";
import { openChange } from "./drafts";
import { replanEdits } from "./edit-steps";
import { requireDesigned } from "./guards";
import { lockCluster } from "./locks";
import { recheckCluster } from "./rechecks";

async function lockLiveBaseline(tx: Transaction, id: string) {
  const cluster = await lockCluster(tx, id);
  requireDesigned(cluster, "record drift or a running version for it");
  const baseline = await loadBaseline(tx, cluster.baselineRevisionId);
  if (!baseline || !runningDesign(baseline))
    throw new ApiError(
      "conflict",
      "This cluster is retired or has not been applied, so there is no running cluster to record.",
    );
  return { cluster, baseline, cloud: (await parseDesign(baseline.design)).cloud };
}

export async function recordRunning(caller: Caller, id: string, version: string): Promise<Cluster> {
  await db().$transaction(async (tx) => {
    const { cluster, baseline, cloud } = await lockLiveBaseline(tx, id);
    const title = `${FOUND_RUNNING} ${version}`;
    await moveBaseline(tx, caller, cluster, {
      cloud,
      title,
      baseline: await baselineAtVersion(tx, cluster, cloud, baseline, version),
    });
    await audit(tx, caller, "cluster.recorded", `Recorded that the control plane runs ${version}.`, {
      cluster,
    });
  });
  await recheckCluster(id);
  return getCluster(id);
}

export async function recordDrift(
  caller: Caller,
  id: string,
  { design, revisionId, choices }: DriftBody,
): Promise<RecordedDrift> {
  const recorded = await db().$transaction(async (tx) => {
    const { cluster, baseline, cloud } = await lockLiveBaseline(tx, id);
    if (cluster.baselineRevisionId !== revisionId)
      throw new ApiError(
        "stale",
        "Slipway's record of the cluster changed after you compared it with these files. Reload the page and import the files again.",
      );
    const {
      baseline: next,
      undo,
      count,
      accepted,
      notChecked,
    } = resolveDrift(cloud, baseline, design, choices, today());
    if (count > 0) {
      const title = `Found ${plural(count, "difference")} in the cloud`;
      await moveBaseline(tx, caller, cluster, { cloud, title, baseline: next });
      await audit(
        tx,
        caller,
        "cluster.recorded",
        `${title}, and accepted ${accepted.join(", ") || "none"}.`,
        { cluster },
      );
    }
    const change = undo ? await openChange(tx, caller, id, { design: undo, title: "Revert drift" }) : null;
    if (change) {
      await tx.change.updateMany({ where: { id: change.id }, data: { revertsDrift: true } });
      await replanEdits(tx, caller, await lockCluster(tx, id));
    }
    return { change, notChecked };
  });
  await recheckCluster(id);
  return { cluster: await getCluster(id), ...recorded };
}
