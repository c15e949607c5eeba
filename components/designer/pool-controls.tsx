import { Copy, Ellipsis, RotateCcw, Trash2 } from "lucide-react";
import type { CardSelection } from "@/components/canvas/card-elements";
import type { PoolControls } from "@/components/canvas/pool-card";
import type { ScenePool } from "@/components/canvas/scene";
import { poolSelection, selectionKey, type Selection } from "@/components/fields/selection";
import { Button, IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { Design } from "@/lib/design/design";
import { focusCanvas, focusInspector } from "./focus";
import type { Editor } from "./state/editor";
import { deletePools, duplicatePools, restorePool, togglePoolSelection } from "./state/pools";
import { toastProblems } from "./toast-problems";

export function removeAndRefocus(editor: Editor, selection: Selection): void {
  toastProblems(editor, deletePools(editor, selection));
  focusCanvas();
}

export function cardSelection(editor: Editor, own: Selection, selected: boolean): CardSelection {
  const [index] = own.pools;
  return {
    id: selectionKey(own),
    selected,
    onSelect({ shiftKey, metaKey, ctrlKey, detail }) {
      if (index !== undefined && (shiftKey || metaKey || ctrlKey))
        return togglePoolSelection(editor, own.part, index);
      editor.select(own);
      // A click that came from the keyboard.
      if (detail === 0) focusInspector();
    },
  };
}

/** A pool's selection, checkbox and menu, which both the canvas and the table use. */
export function poolControls(
  editor: Editor,
  before: Design | undefined,
  { list, index, name, label }: ScenePool,
  selected: boolean,
): PoolControls {
  if (index === undefined) {
    const bringBack = () => {
      if (before) toastProblems(editor, restorePool(editor, before, list, name));
      focusCanvas();
    };
    return {
      actions: (
        <Button small icon={RotateCcw} aria-label={`Restore ${label}`} onClick={bringBack} className="-my-1">
          Restore
        </Button>
      ),
    };
  }
  const own = poolSelection(list, [index]);
  const selection = cardSelection(editor, own, selected);
  return {
    selection,
    checkbox: (
      <label className="relative z-10 -m-1.25 grid size-6 shrink-0 cursor-pointer place-items-center">
        <input
          type="checkbox"
          aria-label={`Select ${label}`}
          checked={selection.selected}
          onChange={() => togglePoolSelection(editor, list, index)}
          className="size-3.5 cursor-pointer accent-accent"
        />
      </label>
    ),
    actions: (
      <Menu
        trigger={
          <IconButton
            small
            icon={Ellipsis}
            label={`Actions for ${label}`}
            className="relative -my-1 -mr-1.5"
          />
        }
      >
        <MenuItem icon={Copy} onSelect={() => toastProblems(editor, duplicatePools(editor, own))}>
          Duplicate
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => removeAndRefocus(editor, own)}>
          Remove
        </MenuItem>
      </Menu>
    ),
  };
}
