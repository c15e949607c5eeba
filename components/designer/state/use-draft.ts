import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { patchChange, useStoreChange } from "@/components/data/mutations";
import { fetchChange } from "@/components/data/queries";
import { writeTabStorage } from "@/components/data/tab-storage";
import { toast } from "@/components/ui/toast";
import type { Change } from "@/lib/api/changes";
import type { Cloud } from "@/lib/engine/cloud";
import { Editor, isInvalid } from "./editor";
import { Saver, type UnsavedEdits } from "./saver";

/** Session storage belongs to one tab, so two tabs on one draft do not overwrite each other's copy. */
const storageKey = (id: string) => `slipway.unsaved.${id}`;

const keepUnsaved = (id: string, unsaved: UnsavedEdits | undefined) =>
  writeTabStorage(storageKey(id), JSON.stringify(unsaved));

function recover(id: string, cloud: Cloud): UnsavedEdits | undefined {
  try {
    const { base, design } = JSON.parse(sessionStorage.getItem(storageKey(id)) ?? "") as UnsavedEdits;
    return { base: cloud.schema.parse(base), design: cloud.schema.parse(design) };
  } catch {
    return undefined;
  }
}

/** The editor and the saver of one change, for as long as its designer is open. */
export function useDraft(cloud: Cloud, change: Change): { editor: Editor; saver: Saver } {
  const { id } = change;
  const store = useStoreChange();
  const client = useQueryClient();
  const [{ editor, saver }] = useState(() => {
    const stored = (latest: Change) => {
      store(latest);
      // The last save can land after the next screen has read its lists.
      void client.invalidateQueries({
        predicate: ({ queryKey }) => queryKey[0] !== "change" && queryKey[0] !== "templates",
      });
      return latest;
    };
    const editor = new Editor(cloud, change.design);
    const saver = new Saver(
      editor,
      change,
      {
        save: (version, design) => patchChange(id, { version, design }).then(stored),
        load: () => fetchChange(id).then(stored),
        keepUnsaved: (unsaved) => keepUnsaved(id, unsaved),
      },
      recover(id, cloud),
    );
    return { editor, saver };
  });

  useEffect(() => saver.receive(change), [saver, change]);

  useEffect(() => {
    const stop = saver.watch();
    function askFirst(event: BeforeUnloadEvent) {
      keepUnsaved(id, saver.unsaved);
      if (saver.unsaved || editor.state.typed.some(isInvalid)) event.preventDefault();
    }
    addEventListener("beforeunload", askFirst);
    return () => {
      removeEventListener("beforeunload", askFirst);
      stop();
      const invalid = editor.state.typed.find(isInvalid);
      if (invalid)
        toast.error(
          `The value that you typed in ${invalid.target.field.label} was not valid, so it was not saved.`,
        );
      void saver.flush().then((saved) => {
        if (!saved)
          toast.error(
            "Your latest edits are not saved. Open the designer again in this browser tab to recover them.",
          );
      });
    };
  }, [id, editor, saver]);

  return { editor, saver };
}
