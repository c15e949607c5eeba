/** A baseline holds drift until the change that reverts it is applied, so a cluster can seem to have an edit that it will lose. */
import { dequal as equal } from "dequal";
import { mergeDesigns } from "../../design/merge";
import type { BulkEdit } from "../../workflows/bulk-edit/edit";
import type { Transaction } from "../db";
import { loadEdit } from "./bulk-edits";
import { IS_OPEN } from "./change-writes";
import { changeLabel, loadBaseline, loadChange } from "./changes";

/** The obstacle of each of these clusters on which an open revert of drift would undo some of the edit, by cluster id. */
export async function revertObstacles(
  client: Transaction,
  edit: BulkEdit,
  clusterIds: string[],
): Promise<Map<string, string>> {
  const obstacles = new Map<string, string>();
  const where = { clusterId: { in: clusterIds }, revertsDrift: true, ...IS_OPEN };
  for (const { id } of await client.change.findMany({ where, select: { id: true } })) {
    const { row, cloud, design, baseline } = await loadChange(client, id);
    const now = await loadBaseline(client, row.cluster.baselineRevisionId);
    if (!baseline || !now) continue;
    const apply = await loadEdit(client, row.teamId, edit, [now.design, design]);
    const edited = apply({ cloud, design: now.design });
    if (edited.problems.length > 0) continue;
    const reverted = cloud.schema.safeParse(
      mergeDesigns(cloud, baseline.design, design, edited.design).design,
    ).data;
    const again = reverted && apply({ cloud, design: reverted });
    if (again?.problems.length === 0 && equal(again.design, reverted)) continue;
    obstacles.set(
      row.clusterId,
      `The cluster has drift, and reverting it would undo this edit. Apply or close ${changeLabel(row)} first.`,
    );
  }
  return obstacles;
}
