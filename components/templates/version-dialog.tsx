import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ConflictDialog } from "@/components/change/conflict-dialog";
import { api, apiPath, hasCode } from "@/components/data/api";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/notice";
import { TextField } from "@/components/ui/text-field";
import type { SavedTemplate, UpdateTemplateBody } from "@/lib/api/templates";
import type { Cloud } from "@/lib/engine/cloud";

interface Props {
  cloud: Cloud;
  id: string;
  edit: Pick<UpdateTemplateBody, "version" | "values">;
  onSaved(template: SavedTemplate): void;
  onClose(): void;
}

/** Saves a new version, and asks about any conflicts with a version that someone saved meanwhile. */
export function VersionDialog({ cloud, id, edit, onSaved, onClose }: Props) {
  const [note, setNote] = useState("");
  const save = useMutation({
    mutationFn: (resolution: Pick<UpdateTemplateBody, "choices" | "revisionId">) =>
      api<SavedTemplate>("PATCH", apiPath`/templates/${id}`, { ...edit, note, ...resolution }),
    onSuccess: onSaved,
  });
  const { error } = save;
  if (hasCode(error, "conflict") && error.conflicts)
    return (
      <ConflictDialog
        cloud={cloud}
        title="This template was also edited elsewhere"
        description={`${error.message} All other edits are merged.`}
        sides={{ mine: "Your edit", theirs: "The latest version" }}
        conflicts={error.conflicts}
        onResolve={(choices) => save.mutate({ choices, revisionId: error.revisionId })}
        onClose={onClose}
      />
    );
  return (
    <Dialog
      title="Save a new version"
      description="Saving changes no cluster. Afterward, the template's page offers a round that updates the linked clusters."
      action={{ label: "Save version", busy: save.isPending || save.isSuccess, run: () => save.mutate({}) }}
      onClose={onClose}
    >
      <TextField
        label="What changed"
        help="Optional. It appears in the template's history."
        rows={3}
        value={note}
        onChange={setNote}
      />
      <ErrorNotice error={error} />
    </Dialog>
  );
}
