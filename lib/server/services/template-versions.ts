/** Reads the versions of templates. A link in a design is only a claim, so each read is limited to one team. */
import type { ListPage } from "../../api/paging";
import type { TemplateVersion, VersionsQuery } from "../../api/templates";
import { loadCloud, type CloudId } from "../../clouds/registry";
import { uniqueBy } from "../../design/collections";
import type { Design } from "../../design/design";
import type { TemplateLink } from "../../design/template-link";
import { schemaOfKind } from "../../workflows/templates/save";
import { linksOf, type Holder, type TeamTemplate } from "../../workflows/templates/template";
import type { TemplateUpdate } from "../../workflows/templates/update";
import { db, empty, sql, type Transaction } from "../db";
import type { Template as TemplateRow, TemplateVersion as VersionRow } from "../generated/client";
import { notFound } from "../ids";
import { pager } from "../paging";

/** Reads through the schema, so that the values of an earlier release gain the newer defaults. */
export async function toTeamTemplate(
  { id, name, cloud, kind }: Pick<TemplateRow, "id" | "name" | "cloud" | "kind">,
  { number, content }: Pick<VersionRow, "number" | "content">,
): Promise<TeamTemplate> {
  const values: Holder = schemaOfKind(await loadCloud(cloud as CloudId), kind).parse(JSON.parse(content));
  return { id, name, cloud, kind, version: number, values };
}

/** The linked versions that the team has. Any others are left out. */
export async function loadVersions(
  client: Transaction,
  teamId: string,
  links: Pick<TemplateLink, "id" | "version">[],
): Promise<TeamTemplate[]> {
  if (links.length === 0) return [];
  const wanted = uniqueBy(links, ({ id, version }) => `${version} ${id}`);
  const rows = await client.templateVersion.findMany({
    where: {
      template: { teamId },
      OR: wanted.map(({ id, version }) => ({ templateId: id, number: version })),
    },
    include: { template: true },
  });
  return Promise.all(rows.map((row) => toTeamTemplate(row.template, row)));
}

/** What `updateFromTemplate` needs to bring these designs to the version `to`. If the template was deleted, it reports that. */
export async function loadTemplateUpdate(
  client: Transaction,
  teamId: string,
  to: TemplateLink,
  designs: Design[],
): Promise<TemplateUpdate> {
  const linksIn = (some: Design[]) => some.flatMap((design) => linksOf(design).map(({ link }) => link));
  const links = linksIn(designs);
  const own = await loadVersions(client, teamId, [to, ...links.filter(({ id }) => id === to.id)]);
  const inner = linksIn(own.flatMap(({ kind, values }) => (kind === "cluster" ? (values as Design) : [])));
  const innerIds = new Set(inner.map(({ id }) => id));
  const ofPools = await loadVersions(client, teamId, [
    ...inner,
    ...links.filter(({ id }) => innerIds.has(id)),
  ]);
  return { to, versions: [...own, ...ofPools] };
}

export async function listVersions(
  id: string,
  { version, ...query }: VersionsQuery,
): Promise<ListPage<TemplateVersion>> {
  const template = (await db().template.findUnique({ where: { id } })) ?? notFound("template");
  const statement = sql`SELECT * FROM "TemplateVersion" own WHERE "templateId" = ${id} ${version ? sql`AND number = ${version}` : empty}`;
  const page = await pager(query, "number", "desc").readPage(statement, async (row: VersionRow) => ({
    ...(await toTeamTemplate(template, row)),
    note: row.note,
    author: row.author,
    createdAt: row.createdAt.toISOString(),
  }));
  return { ...page, items: await Promise.all(page.items) };
}
