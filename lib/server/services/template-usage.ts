/** Which clusters use a template. Each cluster's row lists its links, so only the designs of one page are ever read. */
import type { ListPage } from "../../api/paging";
import type { TemplateUse, UsageQuery } from "../../api/templates";
import type { Design } from "../../design/design";
import { formatPath } from "../../design/path";
import { overridesOf } from "../../workflows/templates/overrides";
import { fits, linksOf, versionIn, type TeamTemplate } from "../../workflows/templates/template";
import { db, empty, sql, type Sql } from "../db";
import type { Cluster as ClusterRow, Template as TemplateRow } from "../generated/client";
import { notFound } from "../ids";
import { pager } from "../paging";
import { readStoredDesign } from "../stored";
import { loadVersions } from "./template-versions";

/** The value of the cluster's column: the oldest linked version of each template, by the template's ID. */
export function templateVersionsColumn(design: Design): string | null {
  const links = design.retired ? [] : linksOf(design).map(({ link }) => link);
  const newestFirst = links.sort((a, b) => b.version - a.version).map(({ id, version }) => [id, version]);
  return links.length > 0 ? JSON.stringify(Object.fromEntries(newestFirst)) : null;
}

/** Conditions on the cluster `c` and the template `t`, which are the aliases of their tables. */
export function usesTemplate(c: Sql, t: Sql): { uses: Sql; isBehind: Sql } {
  const oldest = sql`(${c}."templateVersions"::json ->> ${t}.id)::int`;
  return {
    uses: sql`${c}."teamId" = ${t}."teamId" AND ${c}.cloud = ${t}.cloud AND ${oldest} IS NOT NULL`,
    isBehind: sql`(${c}.status = 'live' AND ${oldest} < ${t}.version)`,
  };
}

type UseRow = Pick<ClusterRow, "id" | "name" | "region" | "status" | "baselineRevisionId"> & {
  behind: boolean;
};

async function linksIn(
  template: TemplateRow,
  row: UseRow,
  versions: TeamTemplate[],
): Promise<TemplateUse["links"]> {
  const select = { design: true };
  const source = await (row.baselineRevisionId
    ? db().revision.findUnique({ where: { id: row.baselineRevisionId }, select })
    : db().change.findFirst({ where: { clusterId: row.id }, orderBy: { updatedAt: "desc" }, select }));
  if (!source) return [];
  const { cloud, design } = await readStoredDesign(source.design);
  const linked = linksOf(design).filter(({ link }) => link.id === template.id);
  const missing = linked.map(({ link }) => link).filter((link) => !versionIn(versions, link));
  versions.push(...(await loadVersions(db(), template.teamId, missing)));
  return linked.map(({ at, link }) => {
    const version = versionIn(versions, link);
    const overrides =
      version && fits(version, design, at) ? overridesOf(cloud, design, at, version) : undefined;
    return {
      pool: at.length > 0 ? String(at[1]) : null,
      version: link.version,
      overrides: overrides?.map((override) => ({ ...override, path: formatPath(override.path) })) ?? null,
    };
  });
}

export async function listUsage(
  id: string,
  { behind, ...query }: UsageQuery,
): Promise<ListPage<TemplateUse>> {
  const template = (await db().template.findUnique({ where: { id } })) ?? notFound("template");
  const { uses, isBehind } = usesTemplate(sql`own`, sql`t`);
  const statement = sql`
    SELECT own.id, own.name, region, status, "baselineRevisionId", ${isBehind} AS behind FROM "Cluster" own, "Template" t
    WHERE t.id = ${id} AND ${uses} ${behind ? sql`AND ${isBehind}` : empty}`;
  const page = await pager(query, "name", "asc").readPage(statement, (row: UseRow) => row);
  const [items, versions] = [[] as TemplateUse[], [] as TeamTemplate[]];
  // One design at a time, so that other requests are answered in between.
  for (const row of page.items) {
    const { baselineRevisionId: _, ...cluster } = row;
    items.push({ ...cluster, links: await linksIn(template, row, versions) });
  }
  return { ...page, items };
}
