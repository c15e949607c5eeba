import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { ProblemList } from "@/components/data/design-file";
import { extrasQueries } from "@/components/data/queries";
import { readFileBytes } from "@/components/data/read-file";
import { poolSelection } from "@/components/fields/selection";
import { NoteList } from "@/components/import/notes";
import { Dialog } from "@/components/ui/dialog";
import { DropZone } from "@/components/ui/file-drop";
import { Notice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import { toast } from "@/components/ui/toast";
import { sumOf } from "@/lib/design/collections";
import { poolsIn } from "@/lib/design/edit";
import { LIMITS } from "@/lib/design/limits";
import { InputError } from "@/lib/design/problems";
import { decodeText, refuseOverSize } from "@/lib/design/read-json";
import { listOf } from "@/lib/design/words";
import { loadYamlParser } from "@/lib/design/yaml-loader";
import { withExtras } from "@/lib/engine/cloud";
import { withKarpenterYaml } from "@/lib/workflows/import/karpenter-yaml";
import { useEditor } from "./context";

async function readTexts(files: File[]): Promise<string> {
  refuseOverSize(
    sumOf(files, ({ size }) => size),
    LIMITS.yamlBytes,
  );
  const texts = files.map(async (file) => decodeText(await readFileBytes(file), LIMITS.yamlBytes));
  return (await Promise.all(texts)).join("\n---\n");
}

/** Reads NodePools and node classes into the design, as one undo step. */
export function YamlDialog({ onClose }: { onClose(): void }) {
  const editor = useEditor();
  const client = useQueryClient();
  const [text, setText] = useState("");
  const add = useMutation({
    async mutationFn() {
      const [, ...extras] = await Promise.all([
        loadYamlParser(),
        ...extrasQueries(editor.cloud).map((query) => client.fetchQuery(query)),
      ]);
      const { design, pools, leftOut } = await withKarpenterYaml(
        withExtras(editor.cloud, extras),
        editor.state.design,
        text,
      );
      const indexes = poolsIn(design, "karpenterPools").flatMap(({ name }, i) =>
        pools.includes(name) ? i : [],
      );
      const problems = editor.edit(design, poolSelection("karpenterPools", indexes.slice(0, 1)));
      if (problems.length > 0) throw new InputError(problems);
      return { summary: `Imported ${listOf(pools, 4)}. Use Undo to restore the previous design.`, leftOut };
    },
    onSuccess({ summary, leftOut }) {
      if (leftOut.length > 0) return;
      toast.success(summary);
      onClose();
    },
  });
  // Files go into the text box, so that an error's line number refers to what is on the screen.
  const read = useMutation({
    mutationFn: readTexts,
    onSuccess: (added) => setText((own) => (own.trim() ? `${own}\n---\n${added}` : added)),
    onMutate: add.reset,
  });
  const error = add.error ?? read.error;

  if (add.data?.leftOut.length)
    return (
      <Dialog wide title="Some settings were not imported" description={add.data.summary} onClose={onClose}>
        <div className="rounded-lg border text-xs">
          <NoteList label="Settings that were not imported" notes={add.data.leftOut} />
        </div>
      </Dialog>
    );
  return (
    <Dialog
      wide
      title="Add Karpenter pools from YAML"
      description="Give the NodePools together with their node classes. A pool replaces the design's Karpenter pool of the same name."
      action={{
        label: "Add the pools",
        disabled: !text.trim(),
        busy: add.isPending,
        run: () => add.mutate(),
      }}
      onClose={onClose}
    >
      <DropZone
        compact
        multiple
        label="YAML files"
        prompt="Drop YAML files here"
        hint="Manifests, or the output of kubectl get -o yaml"
        onFiles={read.mutate}
      />
      <TextField
        label="YAML"
        className="[&_textarea]:font-mono [&_textarea]:text-xs"
        rows={12}
        wrap="off"
        spellCheck={false}
        placeholder={"apiVersion: karpenter.sh/v1\nkind: NodePool"}
        value={text}
        onChange={setText}
      />
      {error && (
        <div className="sticky bottom-0">
          <Notice tone="bad">
            <ProblemList error={error} />
          </Notice>
        </div>
      )}
    </Dialog>
  );
}
