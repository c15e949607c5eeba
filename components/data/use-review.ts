import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import type { Cloud } from "@/lib/clouds/cloud";
import type { Design } from "@/lib/design/envelope";
import { fleetQuery, type Fleet, type FleetQuery } from "@/lib/estimate/ranges";
import { review, type Review } from "@/lib/review";
import type { Baseline } from "@/lib/terraform/state";
import { api, queryString, route } from "./api";

export const useToday = () => useState(() => new Date().toISOString().slice(0, 10))[0];

export const useSurroundings = (clusterId: string | undefined, query: FleetQuery) =>
  useQuery({
    queryKey: ["surroundings", clusterId, query],
    queryFn: clusterId
      ? () => api<Fleet>("GET", route`/clusters/${clusterId}/surroundings` + queryString(query))
      : skipToken,
    placeholderData: keepPreviousData,
    // With this, an answer that equals the last one keeps its identity, and nothing is reviewed again.
    select: (fleet) => fleet,
  }).data;

/** Given its cluster and its `fleetQuery`, a design is also checked against the rest of the fleet. */
export function useReviewer(
  cloud: Cloud,
  baseline?: Baseline | null,
  clusterId?: string,
  query: FleetQuery = {},
) {
  const today = useToday();
  const fleet = useSurroundings(clusterId, query);
  return useCallback(
    (design: Design) => review(cloud, design, baseline ?? undefined, today, fleet),
    [cloud, baseline, today, fleet],
  );
}

export function useReview(
  cloud: Cloud,
  design: Design,
  baseline?: Baseline | null,
  clusterId?: string,
): Review {
  const reviewOf = useReviewer(cloud, baseline, clusterId, fleetQuery(cloud, design));
  return useMemo(() => reviewOf(design), [reviewOf, design]);
}
