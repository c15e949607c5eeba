import { useMutation, useQueryClient } from "@tanstack/react-query";
import { CircleArrowUp, Link2, Unlink } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { describeError } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { useEditor, useTemplateTeam } from "@/components/designer/context";
import { focusInspector } from "@/components/designer/focus";
import type { Editor } from "@/components/designer/state/editor";
import { toastProblems } from "@/components/designer/toast-problems";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { toast } from "@/components/ui/toast";
import type { Template } from "@/lib/api/templates";
import type { Design } from "@/lib/design/design";
import { listOf, plural } from "@/lib/design/words";
import { linksOf, linkTo } from "@/lib/workflows/templates/template";
import { updateFromTemplate } from "@/lib/workflows/templates/update";
import { setLinks } from "./link-dialog";
import { ofPool, OverrideList } from "./override-list";
import { useTemplates, versionQuery } from "./queries";
import { overridesIn, reset, useSources, type Source } from "./use-sources";

function UpdateButton({ source, latest }: { source: Source; latest: Template }) {
  const editor = useEditor();
  const client = useQueryClient();
  const templates = useTemplates(editor.cloud.id, useTemplateTeam()).data ?? [];
  const update = useMutation({
    async mutationFn() {
      const own = source.version ? [latest, source.version] : [latest];
      // The pools of a cluster template can have templates of their own, at any version.
      const designs =
        latest.kind === "cluster" ? [editor.state.design, ...own.map(({ values }) => values)] : [];
      const inner = (designs as Design[])
        .flatMap(linksOf)
        .filter(({ at, link }) => at.length > 0 && templates.some(({ id }) => id === link.id));
      const fetched = await Promise.all(inner.map(({ link }) => client.fetchQuery(versionQuery(link))));
      const { design, problems } = updateFromTemplate(
        editor.cloud,
        editor.state.design,
        { to: linkTo(latest), versions: [...own, ...fetched.flatMap((version) => version ?? [])] },
        source.followers.map(({ linkedAt }) => linkedAt),
      );
      if (problems[0]) throw new Error(problems[0]);
      const refused = editor.edit(design);
      toastProblems(editor, refused);
      if (refused.length === 0) toast.success(`Updated to version ${latest.version}. Overrides were kept.`);
      focusInspector();
    },
    onError: toastError,
  });
  return (
    <Button small icon={CircleArrowUp} busy={update.isPending} onClick={() => update.mutate()}>
      Update to version {latest.version}
    </Button>
  );
}

interface SourceProps {
  editor: Editor;
  design: Design;
  source: Source;
}

function Overrides({ editor, design, source }: SourceProps) {
  const [open, setOpen] = useState(false);
  const holders = overridesIn(editor.cloud, design, source);
  const overrides = holders.flatMap(({ at, version, overrides }) =>
    ofPool(holders.length > 1 && at[1], overrides).map((override) => ({ ...override, at, version })),
  );
  return (
    <>
      {overrides.length === 0 ? (
        <span className="text-faint">No overrides</span>
      ) : (
        <button type="button" className="link font-medium" onClick={() => setOpen(true)}>
          {plural(overrides.length, "override")}
        </button>
      )}
      {open && (
        <Dialog
          wide
          title="Overrides"
          description={`These values differ from version ${source.link.version} of the template. An update of the template keeps them.${source.version?.kind === "cluster" ? " Resetting all of them does not remove or rename any pool." : ""}`}
          dismissLabel="Close"
          action={{
            label: "Reset all to template",
            disabled: overrides.length === 0,
            run() {
              reset(editor, holders);
              setOpen(false);
            },
          }}
          onClose={() => setOpen(false)}
        >
          {overrides.length === 0 && <p className="text-faint">No overrides are left.</p>}
          <OverrideList
            overrides={overrides}
            action={(override) => (
              <button
                type="button"
                aria-label={`Reset to template: ${override.label}`}
                className="link shrink-0 font-medium"
                onClick={() => reset(editor, [override])}
              >
                Reset to template
              </button>
            )}
          />
        </Dialog>
      )}
    </>
  );
}

function SourceCard({ editor, design, source }: SourceProps) {
  const { link, followers, latest, version, error } = source;
  const names = followers.flatMap(({ at }) => at.slice(1).map(String));
  const isThroughCluster = followers.some(({ at, linkedAt }) => at.length > linkedAt.length);
  function unlink() {
    setLinks(
      editor,
      followers.map(({ linkedAt }) => linkedAt),
      undefined,
    );
    focusInspector();
  }
  return (
    <div
      role="group"
      aria-label={`Template ${link.name}`}
      className="mt-2 flex gap-2 rounded-md border bg-page px-2.5 py-2 text-xs"
    >
      <Link2 className="mt-px text-faint" />
      <div className="min-w-0 flex-1 space-y-1">
        <p className="wrap-anywhere text-soft">
          {names.length < editor.state.selection.pools.length && `${listOf(names, 3)}: `}
          {isThroughCluster ? "Part of the cluster template " : "Linked to "}
          {latest ? (
            <Link prefetch={false} href={`/templates/${latest.id}`} className="link font-medium">
              {latest.name}
            </Link>
          ) : (
            <span className="font-medium">{link.name}</span>
          )}
          , version {link.version}
        </p>
        {version === undefined && error && (
          <p role="alert" className="text-bad">
            The template could not be loaded. {describeError(error)}
          </p>
        )}
        {version === null && (
          <p className="text-warn">
            This team has no such {latest ? "version" : "template"}, so nothing is inherited. The design keeps
            all of its values.
          </p>
        )}
        <div className="flex flex-wrap items-center justify-between gap-2 empty:hidden">
          {version && <Overrides {...{ editor, design, source }} />}
          {version && latest && latest.version > link.version && !isThroughCluster && (
            <UpdateButton source={source} latest={latest} />
          )}
          {version === null && !isThroughCluster && (
            <Button small icon={Unlink} onClick={unlink}>
              Unlink
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

/** Says which templates the selection follows, below the inspector's title. */
export function LinkSummary() {
  const { editor, design, sources } = useSources();
  return (
    <div className="max-h-44 overflow-y-auto">
      {sources.map((source, i) => (
        <SourceCard key={i} {...{ editor, design, source }} />
      ))}
    </div>
  );
}
