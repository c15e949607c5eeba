import { PoolCard } from "@/components/canvas/pool-card";
import { designScene } from "@/components/canvas/scene";
import { useDesigner } from "@/components/designer/context";
import { DesignView } from "@/components/designer/design-view";
import { FieldGroups } from "@/components/designer/inspector/field-groups";
import { Inspector } from "@/components/designer/inspector/inspector";
import { EditsView } from "@/components/plan/edits-view";
import { CardSection, Section } from "@/components/ui/section";
import { EmptyLine } from "@/components/ui/states";
import type { Template } from "@/lib/api/templates";
import type { Design } from "@/lib/design/design";
import { plural } from "@/lib/design/words";
import { LIST_OF_KIND, type Holder, type TemplateKind } from "@/lib/workflows/templates/template";
import { versionDifferences } from "./version-differences";

/** A template's values, in the design that it is edited in. */
export function valuesIn(design: Design, kind: TemplateKind): Holder {
  const list = LIST_OF_KIND[kind];
  return (list && design[list]?.[0]) ?? design;
}

interface Props {
  template: Template;
  /** The version that is being edited, and its design. */
  version: number;
  base: Design;
}

function Edits({ template: { kind, clusters }, version, base }: Props) {
  const { editor, design } = useDesigner();
  const edits = versionDifferences(editor.cloud, kind, valuesIn(base, kind), valuesIn(design, kind));
  return (
    <CardSection
      title={`Edits since version ${version}`}
      aside={
        <span className="text-xs text-faint">
          Used by {plural(clusters, "cluster")}. Saving changes no cluster.
        </span>
      }
    >
      {edits.length > 0 ? (
        <EditsView edits={edits} goToField={(path) => editor.reveal(path)} />
      ) : (
        <EmptyLine>Nothing has been edited yet. Change a setting in the inspector.</EmptyLine>
      )}
    </CardSection>
  );
}

function PoolPreview({ kind }: { kind: TemplateKind }) {
  const { editor, design } = useDesigner();
  const pool = designScene(editor.cloud, design).pools.find(({ list }) => list === LIST_OF_KIND[kind]);
  const machine = editor.cloud.machines.find(({ name }) => pool?.list === "pools" && name === pool.machine);
  return (
    <Section
      title="Preview"
      aside={<span className="text-xs text-faint">In an example cluster in {design.cluster.region}</span>}
    >
      {pool && <PoolCard pool={pool} machine={machine} skipped={[]} selected={false} />}
    </Section>
  );
}

/** The designer's own canvas and inspector for a cluster template, and only the fields for a pool template. */
export function EditPanes(props: Props) {
  const { kind, name } = props.template;
  return kind === "cluster" ? (
    <div className="flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">
        <DesignView />
        <div className="h-56 shrink-0 overflow-y-auto border-t border-edge px-4 py-3">
          <Edits {...props} />
        </div>
      </div>
      <Inspector />
    </div>
  ) : (
    <div className="flex min-h-0 flex-1">
      <div className="dotted min-w-0 flex-1 overflow-y-auto p-6">
        <div className="mx-auto max-w-3xl space-y-6">
          <PoolPreview kind={kind} />
          <Edits {...props} />
        </div>
      </div>
      <aside
        id="inspector"
        aria-label="Inspector"
        className="flex w-100 shrink-0 flex-col border-l border-edge bg-surface"
      >
        <h2 tabIndex={-1} className="mx-4 my-2.5 truncate rounded-sm text-[0.9375rem] font-semibold">
          {name}
        </h2>
        <FieldGroups />
      </aside>
    </div>
  );
}
