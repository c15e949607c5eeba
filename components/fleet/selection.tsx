import { useQueryClient } from "@tanstack/react-query";
import { CircleArrowUp, Columns2, PencilLine, Tags, X } from "lucide-react";
import { useState, useTransition } from "react";
import { allPagesQuery } from "@/components/data/all-pages";
import { queryString } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { useCan } from "@/components/data/session";
import { roundUrl } from "@/components/rounds/round-url";
import { Button, ButtonLink, IconButton } from "@/components/ui/button";
import { lazyView } from "@/components/ui/lazy-view";
import type { ClusterSummary } from "@/lib/api/clusters";
import { uniqueBy } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";
import { counted } from "@/lib/workflows/bulk-edit/counts";

const TagsDialog = lazyView(async () => (await import("./tags-dialog")).TagsDialog);

/** A selection outlives the filter, so that clusters can be collected from several searches. */
export function useSelection(filters: Record<string, string | undefined>) {
  const client = useQueryClient();
  const [clusters, setClusters] = useState<ClusterSummary[]>([]);
  const [isLoading, startLoading] = useTransition();
  const add = (more: ClusterSummary[]) => setClusters((now) => uniqueBy([...now, ...more], ({ id }) => id));
  const ids = new Set(clusters.map(({ id }) => id));
  return {
    clusters,
    isLoading,
    has: ({ id }: ClusterSummary) => ids.has(id),
    toggle: (cluster: ClusterSummary, on: boolean) =>
      on ? add([cluster]) : setClusters(clusters.filter(({ id }) => id !== cluster.id)),
    addAllMatching: () =>
      startLoading(() =>
        client.fetchQuery(allPagesQuery<ClusterSummary>("/clusters", filters)).then(add, toastError),
      ),
    clear: () => setClusters([]),
  };
}
export type ClusterSelection = ReturnType<typeof useSelection>;

export function SelectionBar({ selection: { clusters, clear } }: { selection: ClusterSelection }) {
  const [tagging, setTagging] = useState(false);
  const edits = useCan()("editor");
  const [first, ...others] = clusters;
  if (!first) return null;
  const ids = clusters.map(({ id }) => id);
  function finishTagging() {
    setTagging(false);
    clear();
  }
  return (
    <section
      aria-label="Selection"
      className="popup sticky bottom-4 z-20 flex flex-wrap items-center gap-2 py-2 pr-2 pl-4"
    >
      <p role="status" className="min-w-0 flex-1 basis-48 truncate">
        <span className="mr-2 font-medium">{counted(ids.length, "cluster")} selected</span>{" "}
        <span className="text-faint">{listOf(clusters.map(({ name }) => name))}</span>
      </p>
      {ids.length === 2 && (
        <ButtonLink icon={Columns2} href={`/compare${queryString({ left: ids[0], right: ids[1] })}`}>
          Compare
        </ButtonLink>
      )}
      {edits && (
        <>
          <Button icon={Tags} onClick={() => setTagging(true)}>
            Edit tags
          </Button>
          <ButtonLink icon={CircleArrowUp} prefetch={false} href={roundUrl("/rounds/new", ids)}>
            Upgrade
          </ButtonLink>
          <ButtonLink
            variant="primary"
            icon={PencilLine}
            prefetch={false}
            href={roundUrl("/rounds/edit", ids)}
          >
            Bulk edit
          </ButtonLink>
        </>
      )}
      <IconButton icon={X} label="Clear selection" onClick={clear} />
      {tagging && (
        <TagsDialog clusters={[first, ...others]} onClose={() => setTagging(false)} onDone={finishTagging} />
      )}
    </section>
  );
}
