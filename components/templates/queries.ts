import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { api, apiPath, queryString } from "@/components/data/api";
import { apiQuery } from "@/components/data/queries";
import type { ListPage } from "@/lib/api/paging";
import type { Template, TemplateVersion } from "@/lib/api/templates";
import type { TemplateLink } from "@/lib/design/template-link";

async function fetchTemplates(cloud: string, teamId: string, cursor?: string): Promise<Template[]> {
  const path = `/templates${queryString({ cloud, cursor })}`;
  const { items, nextCursor } = await api<ListPage<Template>>("GET", path, undefined, teamId);
  return nextCursor ? [...items, ...(await fetchTemplates(cloud, teamId, nextCursor))] : items;
}

/** All of a team's templates for one cloud. */
export const templatesQuery = (cloud: string, teamId: string | undefined) =>
  queryOptions({
    queryKey: ["templates", cloud, teamId],
    queryFn: teamId ? () => fetchTemplates(cloud, teamId) : skipToken,
    // Each field of a linked pool asks as it appears.
    staleTime: 10_000,
  });

export const useTemplates = (cloud: string, teamId: string | undefined) =>
  useQuery(templatesQuery(cloud, teamId));

export const templateQuery = (id: string) => apiQuery<Template>(apiPath`/templates/${id}`);
export const useTemplate = (id: string) => useQuery(templateQuery(id));

/** Its data is null if the template has no such version. A version never changes, so it is fetched once. */
export const versionQuery = ({ id, version }: Pick<TemplateLink, "id" | "version">) =>
  queryOptions({
    queryKey: ["templates", id, version],
    async queryFn() {
      const path = apiPath`/templates/${id}/versions?version=${String(version)}`;
      return (await api<ListPage<TemplateVersion>>("GET", path)).items[0] ?? null;
    },
    staleTime: "static",
  });
