import { useQueries, useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { extrasQueries } from "@/components/data/queries";
import { memoize } from "@/lib/design/memoize";
import { withExtras, type Cloud } from "@/lib/engine/cloud";
import type { Baseline } from "@/lib/terraform/state";
import type { Editor } from "./state/editor";

/** A baseline or an unconfirmed download can hold several states. */
const hasDocuments = memoize((record: object) => JSON.stringify(record).includes('"documents":['));

/** The cloud to review with. `pending` is the query of its extras, for as long as a review has to wait for them. */
export function useReviewingCloud({ cloud, store }: Editor, baseline: Baseline | null, unconfirmed: object) {
  const needed = useStore(
    store,
    useShallow(({ design }) =>
      (cloud.extras ?? []).filter(
        ({ id, areNeededFor }) =>
          [design, baseline?.design].some((own) => own && areNeededFor(own)) ||
          (id === "documents" && [baseline, unconfirmed].some((record) => record && hasDocuments(record))),
      ),
    ),
  );
  const queries = useQueries({ queries: extrasQueries(cloud, needed) });
  const pending = queries.find(({ data }) => !data);
  const loaded = useShallow((all: typeof queries) => all.flatMap(({ data }) => data ?? []))(queries);
  const reviewing = useMemo(() => (loaded.length > 0 ? withExtras(cloud, loaded) : cloud), [cloud, loaded]);
  return { cloud: reviewing, pending };
}

/** Fetches the extras ahead of an edit that may need them, so that the designer does not have to pause. */
export function usePrefetchExtras(cloud: Cloud): () => void {
  const client = useQueryClient();
  return () => extrasQueries(cloud).forEach((query) => void client.prefetchQuery(query));
}
