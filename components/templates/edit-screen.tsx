"use client";

import { useQueryClient } from "@tanstack/react-query";
import { dequal as equal } from "dequal";
import { Lock } from "lucide-react";
import { useRouter } from "next/navigation";
import { useMemo, useState } from "react";
import { useStore } from "zustand";
import { PendingPage } from "@/components/data/pending";
import { useCloud } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { useReviewer } from "@/components/data/use-review";
import { DesignerContext, memoizeLastReview, type FieldRole } from "@/components/designer/context";
import { InvalidInputNotice } from "@/components/designer/notices";
import { useShortcuts } from "@/components/designer/shortcuts";
import { History, refuseInvalidInput } from "@/components/designer/toolbar";
import type { FieldTarget } from "@/components/fields/apply-input";
import { useLiveChecker } from "@/components/live/live-checker";
import { PageLayout } from "@/components/shell/page";
import { TopBar } from "@/components/shell/top-bar";
import { Button, ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Empty } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { SavedTemplate, Template } from "@/lib/api/templates";
import { isPoolList } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import type { Cloud } from "@/lib/engine/cloud";
import { baselineAfter } from "@/lib/engine/predict/predict";
import { isInherited, isSaved } from "@/lib/workflows/templates/settings";
import type { TemplateKind } from "@/lib/workflows/templates/template";
import { EditPanes, valuesIn } from "./edit-panes";
import { templateQuery, useTemplate } from "./queries";
import { useTemplateDraft } from "./use-template-draft";
import { VersionDialog } from "./version-dialog";

function roleIn(cloud: Cloud, kind: TemplateKind, { part, field: { path } }: FieldTarget): FieldRole {
  const list = isPoolList(part) ? part : undefined;
  if (!isSaved(cloud, list, path)) return "hidden";
  // A cluster template passes on the new name of one of its pools.
  return isInherited(cloud, list, path) || (kind === "cluster" && path[0] === "name") ? "shared" : "starting";
}

const crumbsOf = ({ id, name }: Template) => [
  { label: "Templates", href: "/templates" },
  { label: name, href: `/templates/${id}` },
  { label: "Edit" },
];

function TemplateEditor({ cloud, template }: { cloud: Cloud; template: Template }) {
  const { id, kind, teamId } = template;
  const router = useRouter();
  const client = useQueryClient();
  const { editor, base, version, forget } = useTemplateDraft(cloud, template);
  const [saving, setSaving] = useState(false);
  const isEdited = useStore(editor.store, ({ design }) => !equal(design, base));
  // Planned against the edited version, the inspector warns of the settings that replace a linked pool or cluster.
  const reviewOf = useReviewer(
    cloud,
    useMemo(() => baselineAfter(cloud, base), [cloud, base]),
  );
  const checker = useLiveChecker(undefined);
  const context = useMemo(
    () => ({
      ...{ editor, checker, teamId },
      derive: memoizeLastReview(reviewOf),
      roleOf: (target: FieldTarget) => roleIn(cloud, kind, target),
    }),
    [editor, checker, teamId, reviewOf, cloud, kind],
  );
  const save = () => void (refuseInvalidInput(editor) || setSaving(isEdited));
  useShortcuts(editor, save);

  function leave() {
    forget();
    router.push(`/templates/${id}`);
  }
  function finish({ leftOut, ...saved }: SavedTemplate) {
    client.setQueryData(templateQuery(id).queryKey, saved);
    if (leftOut.length > 0)
      toast.warning(
        `These settings belong to one cluster, so they were not saved in full: ${listOf(leftOut)}.`,
      );
    leave();
  }

  return (
    <DesignerContext value={context}>
      <div className="flex h-dvh min-h-120 min-w-240 flex-col">
        <TopBar crumbs={crumbsOf(template)}>
          <History />
          <Button className="ml-1" onClick={leave}>
            {isEdited ? "Discard edits" : "Cancel"}
          </Button>
          <Button variant="primary" className="mr-1" disabled={!isEdited} onClick={save}>
            Save as version {template.version + 1}
          </Button>
        </TopBar>
        <main id="main" className="flex min-h-0 flex-1 flex-col">
          <h1 className="sr-only">Edit the template {template.name}</h1>
          {version < template.version && !saving && (
            <Notice flush tone="accent">
              You are editing version {version}, and someone has since saved version {template.version}. Your
              edits are merged with theirs when you save.
            </Notice>
          )}
          <InvalidInputNotice />
          <EditPanes template={template} base={base} version={version} />
        </main>
      </div>
      {saving && (
        <VersionDialog
          {...{ cloud, id }}
          edit={{ version, values: valuesIn(editor.state.design, kind) }}
          onSaved={finish}
          onClose={() => setSaving(false)}
        />
      )}
    </DesignerContext>
  );
}

export function EditTemplateScreen({ id }: { id: string }) {
  const query = useTemplate(id);
  const template = query.data;
  const cloud = useCloud(template?.cloud);
  const edits = useCan(template?.teamId)("editor");
  if (!template || !cloud.data) return <PendingPage title="Edit template" queries={[query, cloud]} />;
  if (edits) return <TemplateEditor cloud={cloud.data} template={template} />;
  return (
    <PageLayout crumbs={crumbsOf(template)}>
      <h1 className="sr-only">{template.name}</h1>
      <Empty
        icon={Lock}
        title="You cannot edit this template"
        actions={<ButtonLink href={`/templates/${id}`}>Go to the template</ButtonLink>}
      >
        Editing requires the editor role. Ask a team admin to change your role.
      </Empty>
    </PageLayout>
  );
}
