/** Gets from the database what a bulk edit needs, so that a round and its preview apply it in the same way. */
import type { LoadedDesign } from "../../clouds/load-design";
import { loadCloud, type CloudId } from "../../clouds/registry";
import type { Design } from "../../design/design";
import { rejectInput } from "../../design/problems";
import { listOf } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import { applyBulkEdit, templateOf, type EditedDesign } from "../../workflows/bulk-edit/apply";
import { checkBulkEdit } from "../../workflows/bulk-edit/check";
import { isTemplateUpdate, listOfEdit, type BulkEdit } from "../../workflows/bulk-edit/edit";
import { selectPools } from "../../workflows/bulk-edit/select";
import { linksOf, LIST_OF_KIND } from "../../workflows/templates/template";
import { db, type Transaction } from "../db";
import type { Template as TemplateRow } from "../generated/client";
import { readStoredDesign } from "../stored";
import { loadTemplateUpdate } from "./template-versions";

const USES = {
  cluster: 'a cluster template, so it can only link clusters. Leave out "pools" and "add".',
  pool: 'a template for node pools. Give "pools" or "add", and leave out "list".',
  karpenterPool: 'a template for Karpenter pools. Give "list": "karpenterPools", and "pools" or "add".',
};

/** For an edit that adds a pool from the template, or links to it. */
function requireFit({ name, kind, cloud }: TemplateRow, edit: BulkEdit, clouds: Cloud[]): void {
  if (LIST_OF_KIND[kind] !== listOfEdit(edit)) rejectInput(`${name} is ${USES[kind]}`, "edit.template");
  const others = clouds.flatMap(({ id, label }) => (id === cloud ? [] : label));
  if (others.length > 0)
    rejectInput(
      `${name} is a template for another cloud than ${listOf(others)}. Leave those clusters out.`,
      "edit.template",
    );
}

/** Returns the edit as a round of these clusters stores it, or throws an InputError. */
export async function resolveEdit(
  client: Transaction,
  teamId: string,
  edit: BulkEdit,
  clusters: { cloud: string }[],
): Promise<BulkEdit> {
  const cloudIds = new Set(clusters.map(({ cloud }) => cloud as CloudId));
  const clouds = await Promise.all([...cloudIds].map(loadCloud));
  if (!edit.template) return checkBulkEdit(clouds, edit);
  const template =
    (await client.template.findFirst({ where: { id: edit.template, teamId } })) ??
    rejectInput("This template does not exist. It may have been deleted.", "edit.template");
  const { name, version } = template;
  const { templateVersion = version } = edit;
  if (templateVersion > version)
    rejectInput(
      `${name} has no version ${templateVersion}. Its latest version is ${version}.`,
      "edit.templateVersion",
    );
  if (!isTemplateUpdate(edit)) requireFit(template, edit, clouds);
  return checkBulkEdit(clouds, { ...edit, templateVersion, templateName: name });
}

/**
 * Refuses an edit that selects nothing in any of these clusters, since a mistyped pattern would give a round that is
 * done. It reads one design at a time, so that other requests are answered in between, and stops at the first match.
 */
export async function requireMatch(edit: BulkEdit, clusters: { baselineRevisionId: string | null }[]) {
  const { pools, list = "pools" } = edit;
  if (!pools && !isTemplateUpdate(edit)) return;
  for (const { baselineRevisionId: id } of clusters) {
    const row = await db().revision.findUnique({ where: { id: id ?? "" }, select: { design: true } });
    if (!row) continue;
    const { cloud, design } = await readStoredDesign(row.design);
    const matches = pools
      ? selectPools(cloud, design, list, pools)
      : linksOf(design).filter(({ link }) => link.id === edit.template);
    if (matches.length > 0) return;
  }
  if (pools)
    rejectInput(
      `No pool of the round's clusters matches ${JSON.stringify(pools)}. Check the selector.`,
      "edit.pools",
    );
  rejectInput(
    `Nothing in the round's clusters is linked to ${edit.templateName}. Link pools or clusters to it first.`,
    "edit.template",
  );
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
