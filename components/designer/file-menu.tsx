import { Download, Ellipsis, Keyboard, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { downloadDesign, ProblemList, readUpload } from "@/components/data/design-file";
import { IconButton } from "@/components/ui/button";
import { FileInput } from "@/components/ui/file-input";
import { lazyView } from "@/components/ui/lazy-view";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { toast } from "@/components/ui/toast";
import { InputError } from "@/lib/design/problems";
import { useEditor } from "./context";

const Dialog = lazyView(async () => (await import("@/components/ui/dialog")).Dialog);

const inputError = (path: string, message: string) => new InputError([{ path, message }]);

export function FileMenu({ onHelp }: { onHelp(): void }) {
  const editor = useEditor();
  const input = useRef<HTMLInputElement>(null);
  const [failure, setFailure] = useState<{ name: string; error: Error }>();

  async function upload(file: File) {
    try {
      const { cloud, design: uploaded } = await readUpload(file);
      if (cloud.id !== editor.cloud.id)
        throw inputError(
          "cloud",
          `This design is for ${cloud.label}, but the cluster is on ${editor.cloud.label}. Upload a design for ${editor.cloud.label}.`,
        );
      if (uploaded.retired)
        throw inputError(
          "retired",
          "This design would destroy the cluster. To retire a cluster, use the menu on the cluster's page.",
        );
      const problems = editor.edit(uploaded);
      if (problems.length > 0) throw new InputError(problems);
      toast.success(`Replaced the design with ${file.name}. Use Undo to restore the previous design.`);
    } catch (error) {
      setFailure({ name: file.name, error: error as Error });
    }
  }

  return (
    <>
      <Menu trigger={<IconButton label="More" icon={Ellipsis} />}>
        <MenuItem icon={Download} onSelect={() => downloadDesign(editor.state.design)}>
          Download the design
        </MenuItem>
        <MenuItem icon={Upload} onSelect={() => input.current?.click()}>
          Upload a design
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Keyboard} onSelect={onHelp}>
          Keyboard shortcuts
        </MenuItem>
      </Menu>
      <FileInput ref={input} label="Design file" onFiles={([file]) => upload(file)} />
      {failure && (
        <Dialog
          wide
          title={`${failure.name} cannot be used`}
          description="Your draft has not been changed."
          onClose={() => setFailure(undefined)}
        >
          <ProblemList error={failure.error} />
        </Dialog>
      )}
    </>
  );
}
