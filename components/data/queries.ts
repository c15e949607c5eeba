import {
  keepPreviousData,
  queryOptions,
  replaceEqualDeep,
  skipToken,
  useInfiniteQuery,
  useQuery,
} from "@tanstack/react-query";
import type { Session } from "@/lib/api/accounts";
import type { ChangeStatus } from "@/lib/api/change-status";
import type { Change, ChangeSummary } from "@/lib/api/changes";
import type { Cluster, ClusterSummary } from "@/lib/api/clusters";
import type { ListPage } from "@/lib/api/paging";
import type { Revision, RevisionSummary } from "@/lib/api/revisions";
import type { Upgrade } from "@/lib/api/upgrades";
import { loadCloud, loadCloudCore, type CloudId } from "@/lib/clouds/registry";
import { isYamlParserLoaded, loadYamlParser } from "@/lib/design/yaml-loader";
import type { Cloud } from "@/lib/engine/cloud";
import { api, apiPath, queryString } from "./api";

type Filters = Record<string, string | undefined>;

export function usePages<T>(path: string, filters: Filters = {}, refetchInterval?: number) {
  return useInfiniteQuery({
    queryKey: ["pages", path, filters],
    queryFn: ({ pageParam }) =>
      api<ListPage<T>>("GET", path + queryString({ ...filters, cursor: pageParam })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}

export type PagedQuery<T> = ReturnType<typeof usePages<T>>;

export const useClusters = (filters: Filters) => usePages<ClusterSummary>("/clusters", filters);

export const useRevisions = (clusterId: string) =>
  usePages<RevisionSummary>(apiPath`/clusters/${clusterId}/revisions`);

/** One cluster's changes, or the whole fleet's. */
export const useChanges = (
  filters: { status?: ChangeStatus | "open"; waiting?: "true" },
  clusterId?: string,
) => usePages<ChangeSummary>(clusterId ? apiPath`/clusters/${clusterId}/changes` : "/changes", filters);

/** The options of a GET request, cached under its path. It waits while there is no path. */
export const apiQuery = <T>(path: string | null | undefined) =>
  queryOptions({ queryKey: ["get", path], queryFn: path ? () => api<T>("GET", path) : skipToken });

export const sessionQuery = { ...apiQuery<Session>("/session"), refetchOnMount: false };

export const useCluster = (id: string | undefined) =>
  useQuery(apiQuery<Cluster>(id && apiPath`/clusters/${id}`));

export const useUpgrade = (id: string | undefined) =>
  useQuery(apiQuery<Upgrade>(id && apiPath`/upgrades/${id}`));

export const fetchChange = (id: string) => api<Change>("GET", apiPath`/changes/${id}`);

export const changeQuery = (id: string) =>
  queryOptions({
    queryKey: ["change", id],
    queryFn: () => fetchChange(id),
    // A slow read that finishes after a save must not replace the newer version.
    structuralSharing: (old, next) =>
      old && (old as Change).version > (next as Change).version ? old : replaceEqualDeep(old, next),
  });

export const useRevision = (id: string | undefined) =>
  useQuery({ ...apiQuery<Revision>(id && apiPath`/revisions/${id}`), staleTime: "static" });

const LOADED_ONCE = { staleTime: "static", gcTime: Infinity, structuralSharing: false } as const;

/** A cloud's code is fetched when a screen first needs it. A screen that passes `core` needs `useYamlParser` and `extrasQueries`. */
export const useCloud = (id: string | undefined, { core = false } = {}) =>
  useQuery({
    queryKey: ["cloud", id, core],
    queryFn: id ? () => (core ? loadCloudCore : loadCloud)(id as CloudId) : skipToken,
    ...LOADED_ONCE,
  });

export const extrasQueries = (cloud: Cloud, extras = cloud.extras ?? []) =>
  extras.map(({ id, load }) =>
    queryOptions({ queryKey: ["cloud-extras", cloud.id, id], queryFn: load, ...LOADED_ONCE }),
  );

/** Loads the YAML parser if it is needed. Returns its query for as long as the caller has to wait. */
export function useYamlParser(isNeeded: boolean) {
  const enabled = isNeeded && !isYamlParserLoaded();
  const query = useQuery({
    queryKey: ["yaml-parser"],
    queryFn: () => loadYamlParser().then(() => true),
    enabled,
    // Callers never read `data`, so by default they would not render again when it arrives.
    notifyOnChangeProps: "all",
    ...LOADED_ONCE,
  });
  return enabled ? query : undefined;
}
