import { Dialog } from "@/components/ui/dialog";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { ShowMoreList } from "@/components/ui/show-more";
import type { ReviewedRound } from "@/lib/api/round-reviews";

/** Lists the clusters that an action on the whole round had to skip. */
export function useSkippedDialog() {
  const openDialog = useOpenDialog();
  return (title: string, description: string, skipped: ReviewedRound["skipped"]) =>
    openDialog((close) => (
      <Dialog wide title={title} description={description} onClose={close}>
        <ShowMoreList items={skipped} step={20} label="Skipped clusters" className="space-y-2">
          {({ clusterName, reason }, i) => (
            <li key={i}>
              <span className="font-medium">{clusterName}:</span> {reason}
            </li>
          )}
        </ShowMoreList>
      </Dialog>
    ));
}
