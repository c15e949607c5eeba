import clsx from "clsx";
import { ArrowRight, Check, CloudOff, CloudUpload, Redo2, Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, useTransition } from "react";
import { useStore } from "zustand";
import { targetPath } from "@/components/fields/apply-input";
import { TopBar } from "@/components/shell/top-bar";
import { Button, IconButton } from "@/components/ui/button";
import { lazyView } from "@/components/ui/lazy-view";
import { toast } from "@/components/ui/toast";
import { useEditor } from "./context";
import { FileMenu } from "./file-menu";
import { useShortcuts } from "./shortcuts";
import { isInvalid, type Editor } from "./state/editor";
import type { Saver } from "./state/saver";

const ShortcutsDialog = lazyView(
  async () => (await import("@/components/shell/shortcuts-dialog")).ShortcutsDialog,
);

function SaveStatus({ saver }: { saver: Saver }) {
  const { status } = useStore(saver.store);
  const failed = status !== "saved" && status !== "saving";
  return (
    <p
      role="status"
      aria-label="Draft"
      className={clsx("mr-2 flex shrink-0 items-center gap-1.5 text-xs", failed ? "text-bad" : "text-faint")}
    >
      {failed ? <CloudOff /> : status === "saved" ? <Check /> : <CloudUpload />}
      {failed ? "Not saved" : status === "saved" ? "Saved" : "Saving"}
    </p>
  );
}

export function History() {
  const editor = useEditor();
  const canUndo = useStore(editor.store, ({ past }) => past.length > 0);
  const canRedo = useStore(editor.store, ({ future }) => future.length > 0);
  return (
    <>
      <IconButton label="Undo" keys="Ctrl Z" icon={Undo2} disabled={!canUndo} onClick={() => editor.undo()} />
      <IconButton
        label="Redo"
        keys="Ctrl Shift Z"
        icon={Redo2}
        disabled={!canRedo}
        onClick={() => editor.redo()}
      />
    </>
  );
}

/** Leads the user to a field with invalid input, and says whether there is one. */
export function refuseInvalidInput(editor: Editor): boolean {
  const invalid = editor.state.typed.find(isInvalid);
  if (!invalid) return false;
  editor.reveal(targetPath(invalid.target), invalid.target.pools);
  toast.error(`Correct or discard the invalid value in ${invalid.target.field.label} first.`);
  return true;
}

export function Toolbar({ saver }: { saver: Saver }) {
  const editor = useEditor();
  const change = useStore(saver.store, ({ change }) => change);
  const router = useRouter();
  const [leaving, startLeaving] = useTransition();
  const [help, setHelp] = useState(false);
  useShortcuts(editor, () => saver.flush());

  /** The review shows what the server has, so it must have all that is on the screen. */
  async function openReview() {
    if (refuseInvalidInput(editor)) return;
    if (await saver.flush()) startLeaving(() => router.push(`/changes/${change.id}`));
    else toast.error("Your edits are not saved yet. Wait until they are saved, and then open the review.");
  }

  return (
    <TopBar
      crumbs={[
        { label: change.clusterName, href: `/clusters/${change.clusterId}` },
        { label: `#${change.number} ${change.title}`, href: `/changes/${change.id}` },
        { label: "Design" },
      ]}
    >
      <SaveStatus saver={saver} />
      <History />
      <FileMenu onHelp={() => setHelp(true)} />
      <Button variant="primary" busy={leaving} className="mx-1" onClick={() => startLeaving(openReview)}>
        Review and export
        <ArrowRight />
      </Button>
      {help && <ShortcutsDialog onClose={() => setHelp(false)} />}
    </TopBar>
  );
}
