/** A baseline holds drift until the change that reverts it is applied, so a cluster can seem to have an edit that it will lose. */
import { dequal as equal } from "dequal";
import type { Design } from "../../design/design";
import { mergeDesigns } from "../../design/merge";
import { isTemplateUpdate, type BulkEdit } from "../../workflows/bulk-edit/edit";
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
    const revert = (other: Design) =>
      cloud.schema.safeParse(mergeDesigns(cloud, baseline.design, design, other).design).data;
    const reverted = revert(edited.design);
    // A second update from a template changes nothing, because the undone value has become an override. So its result
    // is compared with that of reverting first.
    const start = isTemplateUpdate(edit) ? revert(now.design) : reverted;
    const again = start && apply({ cloud, design: start });
    if (again?.problems.length === 0 && equal(again.design, reverted)) continue;
    obstacles.set(
      row.clusterId,
      `The cluster has drift, and reverting it would undo this edit. Apply or close ${changeLabel(row)} first.`,
    );
  }
  return obstacles;
}
