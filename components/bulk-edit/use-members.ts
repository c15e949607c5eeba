import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, queryString } from "@/components/data/api";
import type { ClusterSummary } from "@/lib/api/clusters";
import { MAX_BASELINES, type Baselines } from "@/lib/api/revisions";
import { loadCloud, type CloudId } from "@/lib/clouds/registry";
import { loadYamlParser } from "@/lib/design/yaml-loader";
import type { Member } from "./targets";

async function fetchMembers(ids: string[]): Promise<Map<string, Member>> {
  const members = new Map<string, Member>();
  await loadYamlParser();
  for (let i = 0; i < ids.length; i += MAX_BASELINES) {
    const clusters = ids.slice(i, i + MAX_BASELINES).join();
    const { items } = await api<Baselines>("GET", `/baselines${queryString({ clusters })}`);
    for (const { clusterId, design } of items)
      members.set(clusterId, { cloud: await loadCloud(design.cloud as CloudId), design });
  }
  return members;
}

/** The clusters' baselines by cluster id, so that a selector is matched on each keystroke without a request. */
export const useMembers = (clusters: ClusterSummary[]) =>
  useQuery({
    queryKey: ["baselines", clusters.map(({ baselineRevisionId }) => baselineRevisionId).join()],
    queryFn: () => fetchMembers(clusters.map(({ id }) => id)),
    staleTime: "static",
    structuralSharing: false,
    placeholderData: keepPreviousData,
  });
