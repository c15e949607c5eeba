import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useStore } from "zustand";
import { extrasQuery } from "@/components/data/queries";
import { memoize } from "@/lib/design/memoize";
import type { Cloud } from "@/lib/engine/cloud";
import type { Baseline } from "@/lib/terraform/state";
import type { Editor } from "./state/editor";

/** A baseline or an unconfirmed download can hold several states. */
const hasDocuments = memoize((record: object) => JSON.stringify(record).includes('"documents":['));

/** The cloud to review with. `pending` is the query of its extras, for as long as a review has to wait for them. */
export function useReviewingCloud({ cloud, store }: Editor, baseline: Baseline | null, unconfirmed: object) {
  const { extras } = cloud;
  const areNeeded = useStore(
    store,
    ({ design }) =>
      extras !== undefined &&
      ([design, baseline?.design].some((own) => own && extras.areNeededFor(own)) ||
        [baseline, unconfirmed].some((record) => record && hasDocuments(record))),
  );
  const query = useQuery({ ...extrasQuery(cloud), enabled: areNeeded });
  if (!areNeeded) return { cloud };
  return query.data ? { cloud: query.data } : { cloud, pending: query };
}

/** Fetches the extras ahead of an edit that may need them, so that the designer does not have to pause. */
export function usePrefetchExtras(cloud: Cloud): () => void {
  const client = useQueryClient();
  return () => void client.prefetchQuery(extrasQuery(cloud));
}
