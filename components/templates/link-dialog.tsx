import { useState } from "react";
import { Pending } from "@/components/data/pending";
import type { Editor } from "@/components/designer/state/editor";
import { toastProblems } from "@/components/designer/toast-problems";
import { Dialog } from "@/components/ui/dialog";
import { Select } from "@/components/ui/select";
import { Labeled } from "@/components/ui/text-field";
import type { Path } from "@/lib/design/path";
import type { TemplateLink } from "@/lib/design/template-link";
import { listOf, plural } from "@/lib/design/words";
import { overridesOf } from "@/lib/workflows/templates/overrides";
import { kindAt, withLink } from "@/lib/workflows/templates/template";
import { KINDS } from "./labels";
import { ofPool, OverrideList } from "./override-list";
import { useTemplates } from "./queries";

/** Links or unlinks pools or the cluster, as one undo step. */
export function setLinks(editor: Editor, paths: Path[], template: TemplateLink | undefined): void {
  const design = paths.reduce((edited, at) => withLink(edited, at, template), editor.state.design);
  toastProblems(editor, editor.edit(design));
}

interface Props {
  editor: Editor;
  teamId: string;
  paths: Path[];
  onClose(): void;
}

export function LinkDialog({ editor, teamId, paths, onClose }: Props) {
  const { cloud, state } = editor;
  const query = useTemplates(cloud.id, teamId);
  const [id, setId] = useState<string>();
  const kind = kindAt(paths[0] ?? []);
  const templates = query.data?.filter((template) => template.kind === kind);
  const chosen = templates?.find((template) => template.id === id) ?? templates?.[0];
  const overrides = paths.flatMap((at) =>
    chosen ? ofPool(paths.length > 1 && at[1], overridesOf(cloud, state.design, at, chosen)) : [],
  );
  const names = paths.map((at) => String(at[1] ?? state.design.name));
  return (
    <Dialog
      wide
      title={`Link ${listOf(names, 3)} to a template`}
      description="Linking changes no value. Whatever differs from the template is kept as an override, and everything else follows the template's updates."
      action={
        chosen && {
          label: "Link",
          run() {
            setLinks(editor, paths, chosen);
            onClose();
          },
        }
      }
      onClose={onClose}
    >
      {!templates ? (
        <Pending queries={[query]} />
      ) : !chosen ? (
        <p className="text-faint">
          Your team has no {cloud.label} {KINDS[kind].noun} templates yet. Choose “Save as a template” to
          create the first one.
        </p>
      ) : (
        <>
          <Labeled label="Template" help={chosen.description}>
            {(labelProps) => (
              <Select
                {...labelProps}
                value={chosen.id}
                options={templates.map(({ id, name, version }) => ({
                  value: id,
                  label: name,
                  hint: `Version ${version}`,
                }))}
                onChange={setId}
              />
            )}
          </Labeled>
          <div className="space-y-2 rounded-lg border bg-page p-3">
            <p role="status" className="font-medium">
              {overrides.length === 0
                ? "No values differ from the template"
                : `${plural(overrides.length, "override")} will be kept`}
            </p>
            {overrides.length > 0 && <OverrideList overrides={overrides} />}
          </div>
        </>
      )}
    </Dialog>
  );
}
