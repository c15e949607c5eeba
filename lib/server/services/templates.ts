import { ApiError } from "../../api/errors";
import type { ListPage } from "../../api/paging";
import type {
  CreateTemplateBody,
  SavedTemplate,
  Template,
  TemplatesQuery,
  UpdateTemplateBody,
} from "../../api/templates";
import { loadCloud, type CloudId } from "../../clouds/registry";
import type { Design } from "../../design/design";
import { mergeDesigns } from "../../design/merge";
import { InputError, rejectInput, validate } from "../../design/problems";
import { plural } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import {
  schemaOfKind,
  templateDesign,
  templateValues,
  type SavedValues,
} from "../../workflows/templates/save";
import {
  holderAt,
  LIST_OF_KIND,
  type Holder,
  type TeamTemplate,
  type TemplateKind,
} from "../../workflows/templates/template";
import { requireRole, type Caller } from "../access/caller";
import { columnsEqual, db, sql, type Transaction } from "../db";
import type { Template as TemplateRow } from "../generated/client";
import { newId, notFound } from "../ids";
import { pager } from "../paging";
import { storeDesign } from "../stored";
import { audit } from "./audit";
import { foldCase } from "./fleet";
import { lockTeam } from "./locks";
import { usesTemplate } from "./template-usage";
import { loadVersions, toTeamTemplate } from "./template-versions";

type SummaryRow = TemplateRow & { content: string; latestId: string; clusters: number; behind: number };

const { uses, isBehind } = usesTemplate(sql`c`, sql`own`);

const SUMMARIES = sql`
  SELECT own.*, latest.id AS "latestId", latest.content, usage.* FROM "Template" own
  JOIN "TemplateVersion" latest ON latest."templateId" = own.id AND latest.number = own.version,
  LATERAL (SELECT count(*)::int AS clusters, (count(*) FILTER (WHERE ${isBehind}))::int AS behind FROM "Cluster" c WHERE ${uses}) usage`;

async function toTemplate(row: SummaryRow): Promise<Template> {
  const { teamId, description, clusters, behind } = row;
  return {
    ...(await toTeamTemplate(row, { number: row.version, content: row.content })),
    ...{ teamId, description, clusters, behind },
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
}

async function readRow(client: Transaction, id: string): Promise<SummaryRow> {
  const [row] = await client.$queryRaw<SummaryRow[]>`${SUMMARIES} WHERE own.id = ${id}`;
  return row ?? notFound("template");
}

export const getTemplate = async (id: string) => toTemplate(await readRow(db(), id));

export async function listTemplates(
  { teamId }: Caller,
  { cloud, kind, ...query }: TemplatesQuery,
): Promise<ListPage<Template>> {
  const statement = sql`${SUMMARIES} WHERE ${columnsEqual({ teamId, cloud, kind })}`;
  const page = await pager(query, "name", "asc").readPage(statement, toTemplate);
  return { ...page, items: await Promise.all(page.items) };
}

/** Whatever a client sends, only what a template may hold is stored. */
function readValues(cloud: Cloud, kind: TemplateKind, given: unknown): SavedValues {
  const result = validate<Holder>(schemaOfKind(cloud, kind), given);
  if (!result.ok)
    throw new InputError(
      result.problems.map(({ path, message }) => ({
        path: `values${/^\w/.test(path) ? "." : ""}${path}`,
        message,
      })),
    );
  const { design, at } = templateDesign(cloud, { kind, values: result.value });
  return templateValues(cloud, design, at);
}

/** The team must be locked. */
async function refuseTakenName(tx: Transaction, { teamId }: Caller, cloud: Cloud, name: string, id?: string) {
  const others = await tx.template.findMany({
    where: { teamId, cloud: cloud.id },
    select: { id: true, name: true },
  });
  const other = others.find((one) => one.id !== id && foldCase(one.name) === foldCase(name));
  if (!other) return;
  const message = `The team already has a template named ${other.name} for ${cloud.label}. Choose another name.`;
  throw new ApiError("conflict", message, { fields: [{ path: "name", message }] });
}

const versionColumns = ({ name }: Caller, number: number, values: Holder, note = "") => ({
  id: newId("templateVersion"),
  number,
  // A design is made from the values, so they have a design's size limit.
  content: storeDesign(values as Design),
  author: name,
  note,
});

export async function createTemplate(caller: Caller, body: CreateTemplateBody): Promise<SavedTemplate> {
  const { kind, name, description } = body;
  const cloud = await loadCloud(body.cloud);
  const { values, leftOut } = readValues(cloud, kind, body.values);
  return db().$transaction(async (tx) => {
    await lockTeam(tx, caller.teamId);
    await refuseTakenName(tx, caller, cloud, name);
    const id = newId("template");
    await tx.template.createMany({
      data: { id, teamId: caller.teamId, cloud: cloud.id, kind, name, description },
    });
    await tx.templateVersion.createMany({ data: { templateId: id, ...versionColumns(caller, 1, values) } });
    await audit(tx, caller, "template.changed", `Created the ${cloud.label} template ${name}.`);
    return { ...(await toTemplate(await readRow(tx, id))), leftOut };
  });
}

/** Merges an edit of `base` with what others have saved since. Conflicts have the keys that they would have in a design. */
function mergeWithLatest(
  cloud: Cloud,
  base: TeamTemplate,
  mine: Holder,
  latest: TeamTemplate,
  latestId: string,
  body: UpdateTemplateBody,
): Holder {
  const { kind } = base;
  // The merge could take a renamed pool for another one, so a pool's name is merged apart.
  const isPool = LIST_OF_KIND[kind] !== undefined;
  const name = mine.name === base.values.name ? latest.values.name : mine.name;
  const hosted = (values: Holder) =>
    templateDesign(cloud, { kind, values: isPool ? { ...values, name } : values });
  const choices = body.revisionId && body.revisionId !== latestId ? undefined : body.choices;
  const { design, conflicts } = mergeDesigns(
    cloud,
    hosted(base.values).design,
    hosted(mine).design,
    hosted(latest.values).design,
    choices,
  );
  if (conflicts.length > 0)
    throw new ApiError(
      "conflict",
      `Someone saved version ${latest.version} of this template while you edited version ${base.version}, and you both changed ${plural(conflicts.length, "field")}. Choose which value to keep.`,
      { conflicts, revisionId: latestId },
    );
  return readValues(cloud, kind, holderAt(design, hosted(mine).at)).values;
}

export function updateTemplate(caller: Caller, id: string, body: UpdateTemplateBody): Promise<SavedTemplate> {
  return db().$transaction(async (tx) => {
    await lockTeam(tx, caller.teamId);
    const row = await readRow(tx, id);
    const [latest, cloud] = [await toTemplate(row), await loadCloud(row.cloud as CloudId)];
    const [base] =
      body.version === row.version
        ? [latest]
        : await loadVersions(tx, row.teamId, [{ id, version: body.version }]);
    if (!base)
      rejectInput(
        `This template has no version ${body.version}. Its latest version is ${row.version}.`,
        "version",
      );
    const given =
      body.values === undefined
        ? { values: base.values, leftOut: [] }
        : readValues(cloud, row.kind, body.values);
    const values =
      base === latest ? given.values : mergeWithLatest(cloud, base, given.values, latest, row.latestId, body);
    const { name = row.name, description = row.description } = body;
    const version = row.version + Number(JSON.stringify(values) !== JSON.stringify(latest.values));
    if (name !== row.name) await refuseTakenName(tx, caller, cloud, name, id);
    const events = [
      name !== row.name && `Renamed the template ${row.name} to ${name}.`,
      description !== row.description && `Edited the description of the template ${name}.`,
      version > row.version && `Saved version ${version} of the template ${name}.`,
    ].filter(Boolean);
    if (version > row.version)
      await tx.templateVersion.createMany({
        data: { templateId: id, ...versionColumns(caller, version, values, body.note) },
      });
    if (events.length > 0) {
      await tx.template.updateMany({ where: { id }, data: { name, description, version } });
      await audit(tx, caller, "template.changed", events.join(" "));
    }
    return { ...(await toTemplate(await readRow(tx, id))), leftOut: given.leftOut };
  });
}

/** No design is edited. Each keeps its values, and a link that leads nowhere. */
export function removeTemplate(caller: Caller, id: string): Promise<void> {
  return db().$transaction(async (tx) => {
    await lockTeam(tx, caller.teamId);
    const { name, clusters } = await readRow(tx, id);
    if (clusters > 0) requireRole(caller, "admin", "Deleting a template that a cluster uses");
    await tx.template.deleteMany({ where: { id } });
    const used = clusters > 0 ? `, which ${plural(clusters, "cluster")} used` : "";
    await audit(tx, caller, "template.changed", `Deleted the template ${name}${used}.`);
  });
}
