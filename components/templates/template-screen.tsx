"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Ellipsis, Layers, Pencil, Plus, TextCursorInput, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { cloudLabel } from "@/components/cluster/badges";
import { api, apiPath, fetchApi, queryString } from "@/components/data/api";
import { PendingPage } from "@/components/data/pending";
import { useCloud } from "@/components/data/queries";
import { loadPage, useCan, useViewer } from "@/components/data/session";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, IconButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { toast } from "@/components/ui/toast";
import type { Template } from "@/lib/api/templates";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import { DetailsDialog } from "./details-dialog";
import { TemplateHistory } from "./history";
import { KINDS } from "./labels";
import { useTemplate } from "./queries";
import { TemplateSettings } from "./settings";
import { TemplateUsage } from "./usage";

function TemplateMenu({ template }: { template: Template }) {
  const { id, name, version, clusters } = template;
  const router = useRouter();
  const client = useQueryClient();
  const [dialog, setDialog] = useState<"details" | "delete">();
  const deletes = useCan(template.teamId)(clusters > 0 ? "admin" : "editor");
  const close = () => setDialog(undefined);
  const path = apiPath`/templates/${id}`;
  const used =
    clusters > 0 ? ` It is used by ${counted(clusters, "cluster")}, whose values stay as they are.` : "";
  return (
    <>
      <Menu trigger={<IconButton variant="plain" label="More" icon={Ellipsis} />}>
        <MenuItem icon={TextCursorInput} onSelect={() => setDialog("details")}>
          Edit name and description
        </MenuItem>
        {deletes && (
          <>
            <MenuSeparator />
            <MenuItem icon={Trash2} danger onSelect={() => setDialog("delete")}>
              Delete the template
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "details" && (
        <DetailsDialog
          title="Edit name and description"
          description="This does not create a new version."
          label="Save"
          initial={template}
          run={(details) => api("PATCH", path, { version, ...details })}
          onClose={close}
        />
      )}
      {dialog === "delete" && (
        <FormDialog
          title={`Delete ${name}?`}
          description={`This permanently deletes the template and its history.${used}`}
          action={{ label: "Delete", danger: true, run: () => fetchApi("DELETE", path) }}
          onDone={() => {
            client.removeQueries({ queryKey: ["pages"], type: "inactive" });
            toast.success(`The template ${name} was deleted.`);
            router.replace("/templates");
          }}
          onClose={close}
        />
      )}
    </>
  );
}

export function TemplateScreen({ id }: { id: string }) {
  const query = useTemplate(id);
  const template = query.data;
  const cloud = useCloud(template?.cloud);
  const edits = useCan(template?.teamId)("editor");
  const viewer = useViewer();
  if (!template || !cloud.data) return <PendingPage title="Template" queries={[query, cloud]} />;
  const { name, description, kind, version, clusters, behind, teamId } = template;
  /** Rounds and clusters are created in the tab's team, which may not be the template's. */
  const inItsTeam = (href: string) => ({
    href,
    onNavigate(event: { preventDefault(): void }) {
      if (teamId === viewer.teamId) return;
      event.preventDefault();
      loadPage(href, teamId);
    },
  });
  return (
    <PageLayout crumbs={[{ label: "Templates", href: "/templates" }, { label: name }]}>
      <PageHeading
        title={name}
        actions={
          edits && (
            <>
              {kind === "cluster" && (
                <ButtonLink
                  icon={Plus}
                  {...inItsTeam(`/new${queryString({ cloud: template.cloud, template: id })}`)}
                >
                  New cluster
                </ButtonLink>
              )}
              <ButtonLink
                variant={behind > 0 ? "plain" : "primary"}
                icon={Pencil}
                href={`/templates/${id}/edit`}
              >
                Edit
              </ButtonLink>
              <TemplateMenu template={template} />
            </>
          )
        }
      >
        <Badge icon={KINDS[kind].icon} label={`${cloudLabel(template.cloud)} ${KINDS[kind].noun}`} />
        <span>
          Version {version} · Used by {counted(clusters, "cluster")} · Updated{" "}
          <Time at={template.updatedAt} />
        </span>
      </PageHeading>
      {description && <p className="max-w-3xl wrap-anywhere whitespace-pre-wrap text-soft">{description}</p>}
      {behind > 0 && (
        <Notice
          tone="accent"
          actions={
            edits && (
              <ButtonLink
                variant="primary"
                icon={Layers}
                {...inItsTeam(`/rounds/edit${queryString({ template: id })}`)}
              >
                Update {counted(behind, "cluster")}
              </ButtonLink>
            )
          }
        >
          <span className="font-medium">
            {counted(behind, "cluster is", "clusters are")} behind version {version}.
          </span>{" "}
          A round opens one change for each cluster, and keeps its overrides. You see a preview first.
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="space-y-6">
          <TemplateUsage template={template} />
          <TemplateHistory cloud={cloud.data} template={template} />
        </div>
        <TemplateSettings cloud={cloud.data} template={template} />
      </div>
    </PageLayout>
  );
}
