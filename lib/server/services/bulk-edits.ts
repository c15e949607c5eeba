/** Gets from the database what a bulk edit needs, so that a round and its preview apply it in the same way. */
import type { LoadedDesign } from "../../clouds/load-design";
import { loadCloud, type CloudId } from "../../clouds/registry";
import type { Design } from "../../design/design";
import { rejectInput } from "../../design/problems";
import { applyBulkEdit, templateOf, type EditedDesign } from "../../workflows/bulk-edit/apply";
import { checkBulkEdit } from "../../workflows/bulk-edit/check";
import type { BulkEdit } from "../../workflows/bulk-edit/edit";
import type { Transaction } from "../db";
import { loadTemplateUpdate, pinTemplate } from "./template-versions";

/** Returns the edit as a round of these clusters stores it, or throws an InputError. */
export async function resolveEdit(
  client: Transaction,
  teamId: string,
  edit: BulkEdit,
  clusters: { cloud: string }[],
): Promise<BulkEdit> {
  if (edit.template) {
    const { name, version } =
      (await pinTemplate(client, teamId, edit.template)) ??
      rejectInput("This template does not exist. It may have been deleted.", "edit.template");
    const { templateVersion = version } = edit;
    if (templateVersion > version)
      rejectInput(
        `${name} has no version ${templateVersion}. Its latest version is ${version}.`,
        "edit.templateVersion",
      );
    return { ...edit, templateVersion, templateName: name };
  }
  const cloudIds = new Set(clusters.map(({ cloud }) => cloud as CloudId));
  return checkBulkEdit(await Promise.all([...cloudIds].map(loadCloud)), edit);
}

/** Returns the function that applies a resolved edit to any of these designs. */
export async function loadEdit(
  client: Transaction,
  teamId: string,
  edit: BulkEdit,
  designs: Design[],
): Promise<(loaded: LoadedDesign) => EditedDesign> {
  const to = templateOf(edit);
  const update = to && (await loadTemplateUpdate(client, teamId, to, designs));
  return ({ cloud, design }) => applyBulkEdit(cloud, design, edit, update?.versions);
}
