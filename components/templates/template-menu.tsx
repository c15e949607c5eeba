import { Link2, Save, Unlink } from "lucide-react";
import { useStore } from "zustand";
import { useEditor } from "@/components/designer/context";
import { useOpenDialog } from "@/components/ui/dialog-host";
import { MenuItem } from "@/components/ui/menu";
import { toast } from "@/components/ui/toast";
import type { Template } from "@/lib/api/templates";
import { LinkDialog, setLinks } from "./link-dialog";
import { SaveDialog } from "./save-dialog";
import { linkAt, selectedPaths } from "./use-sources";

/** The items of the inspector's Template menu. */
export function TemplateMenuItems({ teamId }: { teamId: string }) {
  const editor = useEditor();
  const open = useOpenDialog();
  const { design, selection } = useStore(editor.store);
  const paths = selectedPaths(design, selection);
  const linked = paths.filter((at) => linkAt(design, at));
  const [only] = paths.length === 1 ? paths : [];
  function linkSaved(template: Template) {
    setLinks(editor, paths, template);
    toast.success(`Saved the template ${template.name}, and linked ${only?.[1] ?? design.name} to it.`);
  }
  return (
    <>
      {only && (
        <MenuItem
          icon={Save}
          hint="Share these settings with your team."
          onSelect={() =>
            open((close) => (
              <SaveDialog {...{ design, teamId }} at={only} onSaved={linkSaved} onClose={close} />
            ))
          }
        >
          Save as a template
        </MenuItem>
      )}
      <MenuItem
        icon={Link2}
        hint="Follow a team template, and keep the differences."
        onSelect={() => open((close) => <LinkDialog {...{ editor, teamId, paths }} onClose={close} />)}
      >
        Link to a template
      </MenuItem>
      {linked.length > 0 && (
        <MenuItem
          icon={Unlink}
          hint="Keep the values, and stop following the template."
          onSelect={() => setLinks(editor, linked, undefined)}
        >
          Unlink
        </MenuItem>
      )}
    </>
  );
}
