import { useEffect, useState } from "react";
import { writeTabStorage } from "@/components/data/tab-storage";
import { Editor } from "@/components/designer/state/editor";
import { poolSelection } from "@/components/fields/selection";
import type { Template } from "@/lib/api/templates";
import type { Design } from "@/lib/design/design";
import type { Cloud } from "@/lib/engine/cloud";
import { LIST_OF_KIND } from "@/lib/workflows/templates/template";
import { hostDesign } from "./host-design";

interface Draft {
  /** The version that is being edited, and its design. */
  version: number;
  base: Design;
  design: Design;
}

function recover(storageKey: string, { schema }: Cloud): Draft | undefined {
  try {
    const { version, base, design } = JSON.parse(sessionStorage.getItem(storageKey) ?? "") as Draft;
    return { version, base: schema.parse(base), design: schema.parse(design) };
  } catch {
    return undefined;
  }
}

/** An editor of a template. Its edits stay in this browser tab, also across a reload, until they are saved or discarded. */
export function useTemplateDraft(cloud: Cloud, template: Template) {
  const storageKey = `slipway.unsaved.${template.id}`;
  const [draft] = useState(() => {
    const recovered = recover(storageKey, cloud);
    const base = recovered?.base ?? hostDesign(cloud, template);
    const editor = new Editor(cloud, base);
    const list = LIST_OF_KIND[template.kind];
    if (list) editor.select(poolSelection(list, [0]));
    if (recovered) editor.edit(recovered.design, editor.state.selection);
    return { editor, base, version: recovered?.version ?? template.version };
  });
  const { editor, base, version } = draft;

  useEffect(() => {
    const unsubscribe = editor.store.subscribe(({ design }, previous) => {
      if (design === previous.design) return;
      writeTabStorage(storageKey, design === base ? undefined : JSON.stringify({ version, base, design }));
    });
    const askFirst = (event: BeforeUnloadEvent) => editor.state.design !== base && event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => {
      unsubscribe();
      removeEventListener("beforeunload", askFirst);
    };
  }, [storageKey, editor, base, version]);

  return { ...draft, forget: () => writeTabStorage(storageKey, undefined) };
}
