/** Undoes the effects of a control plane version that was recorded by mistake. */
import type { Cloud } from "../../clouds/cloud";
import type { Design } from "../../design/envelope";
import { compareVersions } from "../../design/versions";
import type { Baseline } from "../../terraform/state";
import { hasVersion, withRunning } from "../../upgrade/running";
import type { Transaction } from "../db";
import type { Cluster as ClusterRow } from "../generated/client";
import { readBaseline, today } from "../stored";

/** How the title of a revision begins when all that it records is the running version. */
export const FOUND_RUNNING = "Found running";

/** A cluster's revisions, newest first, each with its control plane version. */
export async function* revisionsOf(tx: Transaction, clusterId: string, skip = 0) {
  for (; ; skip++) {
    const row = await tx.revision.findFirst({ where: { clusterId }, orderBy: { number: "desc" }, skip });
    if (!row) return;
    yield { ...row, version: (JSON.parse(row.design) as Design).cluster.version };
  }
}

/** The baseline with this running version. It starts from before the records that it corrects, so their pins go too. */
export async function baselineRunning(
  tx: Transaction,
  cluster: ClusterRow,
  cloud: Cloud,
  baseline: Baseline,
  running: string,
): Promise<Baseline> {
  for await (const revision of revisionsOf(tx, cluster.id)) {
    const { id, changeId, title, version } = revision;
    if (!changeId && title.startsWith(FOUND_RUNNING) && compareVersions(version, running) > 0) continue;
    if (id === cluster.baselineRevisionId) break;
    const before = await readBaseline(revision);
    return hasVersion(cloud, before.design, running) ? before : withRunning(cloud, before, running, today());
  }
  return withRunning(cloud, baseline, running, today());
}
