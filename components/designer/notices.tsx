import { useState } from "react";
import { useStore } from "zustand";
import { targetPath } from "@/components/fields/apply-input";
import { describePath } from "@/components/fields/describe";
import { selectionKey } from "@/components/fields/selection";
import { Button, ButtonLink } from "@/components/ui/button";
import { lazyView } from "@/components/ui/lazy-view";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/design/words";
import { useDesigner, useEditor } from "./context";
import { DownloadDesignButton } from "./download-design-button";
import { isInvalid } from "./state/editor";
import type { Saver } from "./state/saver";

const ConflictDialog = lazyView(
  async () => (await import("@/components/change/conflict-dialog")).ConflictDialog,
);
const ChangeEndedNotice = lazyView(async () => (await import("./change-ended-notice")).ChangeEndedNotice);

function Conflicts({ saver }: { saver: Saver }) {
  const editor = useEditor();
  const { conflicts } = useStore(saver.store);
  const [open, setOpen] = useState(true);
  const fields = plural(conflicts.length, "field");
  return (
    <>
      <Notice
        flush
        tone="warn"
        actions={
          <Button small onClick={() => setOpen(true)}>
            Choose values
          </Button>
        }
      >
        You edited {fields} that someone also edited in another browser tab. The draft is not saved until you
        choose which values to keep.
      </Notice>
      {open && (
        <ConflictDialog
          cloud={editor.cloud}
          title="This draft was also edited elsewhere"
          description={`The edits conflict in ${fields}. Choose the value to keep. All other edits are merged.`}
          sides={{ mine: "This tab", theirs: "The other tab" }}
          conflicts={conflicts}
          onResolve={(choices) => saver.resolve(choices)}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

/** Warns about invalid input outside the current selection. A visible field shows its own error. */
export function InvalidInputNotice() {
  const { editor, design, typed, selection } = useDesigner();
  const hidden = typed
    .filter(isInvalid)
    .find(({ target }) => selectionKey(target) !== selectionKey(selection));
  if (!hidden) return null;
  const path = targetPath(hidden.target);
  return (
    <Notice
      flush
      tone="warn"
      actions={
        <Button small onClick={() => editor.reveal(path, hidden.target.pools)}>
          Go to the field
        </Button>
      }
    >
      The value that you typed in {describePath(editor.cloud, design, path)} is not valid, so it is not saved.
    </Notice>
  );
}

export function DesignerNotices({ saver }: { saver: Saver }) {
  const { status, failure, elsewhere, change } = useStore(saver.store);
  return (
    <>
      {status === "conflict" && <Conflicts saver={saver} />}
      {status === "ended" && <ChangeEndedNotice saver={saver} />}
      {status === "failed" && (
        <Notice
          flush
          tone="bad"
          actions={
            <>
              <Button small onClick={() => void saver.flush()}>
                Try again
              </Button>
              <DownloadDesignButton />
            </>
          }
        >
          The draft could not be saved. {failure} Your edits are kept in this tab.
        </Notice>
      )}
      {elsewhere && (
        <Notice
          flush
          tone="accent"
          actions={
            <Button small onClick={() => saver.dismiss()}>
              Dismiss
            </Button>
          }
        >
          This draft was also edited elsewhere.{" "}
          {elsewhere === "merged"
            ? "Those edits have been merged with yours."
            : "Those edits are now shown here."}
        </Notice>
      )}
      {change.stale && (
        <Notice
          flush
          tone="warn"
          actions={
            <ButtonLink small href={`/changes/${change.id}`}>
              Update the change
            </ButtonLink>
          }
        >
          The cluster&apos;s baseline (its last applied design) has changed, so this plan is out of date.
        </Notice>
      )}
      {change.submissionId && status !== "ended" && (
        <Notice flush tone="accent">
          {change.needsNoApproval
            ? "This change is ready to apply. If you edit it, you must download the Terraform again."
            : `This change is ${change.status === "approved" ? "approved" : "in review"}. Editing it makes it a draft again, and resets its approvals.`}
        </Notice>
      )}
      <InvalidInputNotice />
    </>
  );
}
