import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useStore } from "zustand";
import { ConflictDialog } from "@/components/change/conflict-dialog";
import { api, apiPath } from "@/components/data/api";
import { toastError, useStartChange } from "@/components/data/mutations";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Cluster } from "@/lib/api/clusters";
import type { Design } from "@/lib/design/design";
import { mergeDesigns, type Conflict, type MergeChoices } from "@/lib/design/merge";
import { useEditor } from "./context";
import { DownloadDesignButton } from "./download-design-button";
import type { Saver } from "./state/saver";

/** The user's conflict choices, and the baseline revision that they were made against. */
interface Answer {
  choices: MergeChoices;
  revisionId?: string;
}

/** Offers to move, download or discard unsaved edits after the change was applied or closed elsewhere. */
export function ChangeEndedNotice({ saver }: { saver: Saver }) {
  const { cloud } = useEditor();
  const { change } = useStore(saver.store);
  const start = useStartChange(change.clusterId, "designer");
  const [asked, setAsked] = useState<Answer & { conflicts: Conflict[] }>();
  const move = useMutation({
    async mutationFn(answer: Answer) {
      const { baseline } = await api<Cluster>("GET", apiPath`/clusters/${change.clusterId}`);
      const { unsaved } = saver;
      if (!unsaved) return;
      // The new change is planned against the newest baseline, and must not revert what was applied since.
      const newer = baseline && baseline.id !== change.baseline?.revisionId ? baseline.design : undefined;
      const closedOn: Design | undefined = change.status === "closed" ? change.baseline?.design : undefined;
      const base = (newer && closedOn) ?? unsaved.base;
      const choices = answer.revisionId === baseline?.id ? answer.choices : {};
      const { design, conflicts } = mergeDesigns(
        cloud,
        base,
        unsaved.design,
        newer ?? change.design,
        choices,
      );
      setAsked(conflicts.length > 0 ? { conflicts, choices, revisionId: baseline?.id } : undefined);
      if (conflicts.length === 0) start.mutate({ design }, { onSuccess: () => saver.abandon() });
    },
    onError: toastError,
  });
  return (
    <>
      <Notice
        flush
        tone="bad"
        actions={
          <>
            <Button
              small
              variant="primary"
              busy={move.isPending || start.isPending}
              onClick={() => move.mutate({ choices: {} })}
            >
              Move the edits to a new change
            </Button>
            <DownloadDesignButton />
            <Button small onClick={() => saver.abandon()}>
              Discard the edits
            </Button>
          </>
        }
      >
        This change was {change.status} in another tab or by someone else, so your latest edits cannot be
        saved to it.
      </Notice>
      {asked && (
        <ConflictDialog
          cloud={cloud}
          title="The same fields were edited elsewhere"
          description="Choose the values for the new change. All other edits are merged."
          sides={{ mine: "This tab", theirs: "Saved elsewhere" }}
          conflicts={asked.conflicts}
          busy={move.isPending}
          onResolve={(choices) => move.mutate({ ...asked, choices: { ...asked.choices, ...choices } })}
          onClose={() => setAsked(undefined)}
        />
      )}
    </>
  );
}
