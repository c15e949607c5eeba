/** Gets from the database what a bulk edit needs, so that a round and its preview apply it in the same way. */
import type { LoadedDesign } from "../../clouds/load-design";
import { loadCloud, type CloudId } from "../../clouds/registry";
import { applyBulkEdit, type EditedDesign } from "../../workflows/bulk-edit/apply";
import { checkBulkEdit } from "../../workflows/bulk-edit/check";
import type { BulkEdit } from "../../workflows/bulk-edit/edit";
import type { Transaction } from "../db";

/** Returns the edit as a round of these clusters stores it, or throws an InputError. */
export async function resolveEdit(
  client: Transaction,
  teamId: string,
  edit: BulkEdit,
  clusters: { cloud: string }[],
): Promise<BulkEdit> {
  const cloudIds = new Set(clusters.map(({ cloud }) => cloud as CloudId));
  return checkBulkEdit(await Promise.all([...cloudIds].map(loadCloud)), edit);
}

/** Returns the function that applies a resolved edit to a cluster's design. */
export async function loadEdit(
  client: Transaction,
  edit: BulkEdit,
): Promise<(loaded: LoadedDesign) => EditedDesign> {
  return ({ cloud, design }) => applyBulkEdit(cloud, design, edit);
}
