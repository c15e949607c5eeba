import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useMemo } from "react";
import { apiPath } from "@/components/data/api";
import { toastError, useStartChange } from "@/components/data/mutations";
import { apiQuery } from "@/components/data/queries";
import { describeProblemIn } from "@/components/fields/describe";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import type { Cluster } from "@/lib/api/clusters";
import type { Design } from "@/lib/design/design";
import { plural } from "@/lib/design/words";
import { copyDifferences } from "@/lib/workflows/compare/compare";
import type { Difference } from "@/lib/workflows/compare/difference";
import type { ClusterSide } from "./use-side";

interface Props {
  from: ClusterSide;
  to: ClusterSide;
  chosen: Difference[];
  onClear(): void;
}

export function CopyBar({ from, to, chosen, onClear }: Props) {
  const { id, baselineRevisionId } = to.cluster;
  const client = useQueryClient();
  const start = useStartChange(id, "review");
  const copied = useMemo(() => copyDifferences(to, chosen), [to, chosen]);
  const copy = useMutation({
    // The change holds a whole design, so one that was made from an older baseline would undo what was applied since.
    async mutationFn(design: Design) {
      const now = await client.fetchQuery({ ...apiQuery<Cluster>(apiPath`/clusters/${id}`), staleTime: 0 });
      if (now.baselineRevisionId === baselineRevisionId)
        start.mutate({
          design,
          title: `Copy ${plural(chosen.length, "difference")} from ${from.cluster.name}`,
        });
      else toast.error(`${to.label} has changed since this page was loaded. Choose the differences again.`);
    },
    onError: toastError,
  });
  return (
    <section aria-label="Copy" className="popup sticky bottom-4 z-10 space-y-3 p-3">
      {!copied.ok && (
        <Notice tone="bad">
          These differences would not make a valid design.
          {copied.problems.map((problem) => (
            <p key={problem.path}>{describeProblemIn(to.cloud, to.design, problem)}</p>
          ))}
        </Notice>
      )}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="min-w-0 flex-1 basis-64 pl-1 wrap-anywhere text-soft">
          <span className="font-medium text-ink">{chosen.length} selected.</span> This opens a draft change to{" "}
          {to.label}, with the values of {from.label}.
        </p>
        <Button variant="quiet" onClick={onClear}>
          Clear
        </Button>
        <Button
          variant="primary"
          disabled={!copied.ok}
          busy={copy.isPending || start.isPending || start.isSuccess}
          onClick={() => copied.ok && copy.mutate(copied.value)}
        >
          Copy into a change
        </Button>
      </div>
    </section>
  );
}
