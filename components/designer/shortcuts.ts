import { useEffect } from "react";
import { focusSearch } from "./focus";
import type { Editor } from "./state/editor";

/** The shortcuts that work anywhere in the designer. `DesignView` handles those for cards. */
export function useShortcuts(editor: Editor, save: () => unknown): void {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const target = event.target as HTMLElement;
      if (target.closest("[role=dialog], [role=menu], [role=listbox]")) return;
      const typing = target.matches("textarea, input:not([type=checkbox])");
      const command = event.metaKey || event.ctrlKey;
      const key = event.key.toLowerCase();
      if (command && key === "s") void save();
      else if (target.matches("[type=search]")) return;
      else if (command && (key === "y" || (key === "z" && event.shiftKey))) editor.redo();
      else if (command && key === "z") editor.undo();
      else if (typing || command) return;
      else if (key === "/") focusSearch();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [editor, save]);
}
