import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { apiPath } from "@/components/data/api";
import { apiQuery, useCloud, useCluster } from "@/components/data/queries";
import type { Change, ChangeSummary } from "@/lib/api/changes";
import type { Cluster } from "@/lib/api/clusters";
import type { ListPage } from "@/lib/api/paging";
import type { Side } from "@/lib/workflows/compare/holder";
import { labelBeside } from "./labels";

export interface ClusterSide extends Side {
  cluster: Cluster;
  label: string;
}

/** Loads a cluster with its baseline or, until it has one, with the design of its newest change. */
export function useSide(id: string | undefined, otherId: string | undefined, position: "first" | "second") {
  const query = useCluster(id);
  const [cluster, other] = [query.data, useCluster(otherId).data];
  const label = cluster ? labelBeside(cluster, other, position) : "";
  const code = useCloud(cluster?.cloud);
  const changes = useQuery(
    apiQuery<ListPage<ChangeSummary>>(
      cluster?.baseline === null ? apiPath`/clusters/${cluster.id}/changes?limit=1` : undefined,
    ),
  );
  const draftId = changes.data?.items[0]?.id;
  const draft = useQuery(apiQuery<Change>(draftId && apiPath`/changes/${draftId}`));
  const [cloud, design] = [code.data, (cluster?.baseline ?? draft.data)?.design];
  const side = useMemo<ClusterSide | undefined>(
    () => cluster && cloud && design && { cluster, label, cloud, design, state: cluster.baseline?.state },
    [cluster, label, cloud, design],
  );
  return { cluster, label, side, queries: [query, code, changes, draft] };
}
