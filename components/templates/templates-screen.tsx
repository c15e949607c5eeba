"use client";

import { LayoutTemplate } from "lucide-react";
import Link from "next/link";
import { cloudLabel } from "@/components/cluster/badges";
import { Paged } from "@/components/data/pending";
import { usePages } from "@/components/data/queries";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { Template } from "@/lib/api/templates";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import { BEHIND, KINDS, UP_TO_DATE } from "./labels";

const COLUMNS = ["Template", "Kind", "Version", "Used by", "Updated"];

function Row({ template }: { template: Template }) {
  const { id, name, description, cloud, kind, version, clusters, behind, updatedAt } = template;
  const { noun, icon: Icon } = KINDS[kind];
  return (
    <tr className="h-13">
      <td className="w-1/2 max-w-0 min-w-48">
        <Link
          prefetch={false}
          href={`/templates/${id}`}
          className="stretched block truncate font-medium text-ink"
        >
          {name}
        </Link>
        <span className="block truncate text-xs text-faint">{description}</span>
      </td>
      <td>
        <span className="flex items-center gap-1.5">
          <Icon className="text-faint" />
          {cloudLabel(cloud)} {noun}
        </span>
      </td>
      <td className="tabular-nums">{version}</td>
      <td>
        {clusters === 0 ? (
          <span className="text-faint">No clusters</span>
        ) : (
          <span className="flex items-center gap-2">
            {counted(clusters, "cluster")}
            {behind > 0 ? <Badge {...BEHIND} label={`${behind} behind`} /> : <Badge {...UP_TO_DATE} />}
          </span>
        )}
      </td>
      <td className="text-faint">
        <Time at={updatedAt} />
      </td>
    </tr>
  );
}

export function TemplatesScreen() {
  const templates = usePages<Template>("/templates");
  return (
    <PageLayout>
      <PageHeading title="Templates">
        A template holds the settings that several pools or clusters share. Edit it once, and update them all
        in one round.
      </PageHeading>
      <Paged
        pages={templates}
        empty={
          <Empty
            icon={LayoutTemplate}
            title="No templates yet"
            actions={<ButtonLink href="/">Go to the fleet</ButtonLink>}
          >
            Choose “Save as a template” from the menu on a cluster&apos;s page. For a pool, select it in the
            designer and open the Template menu beside its name.
          </Empty>
        }
      >
        {(items) => (
          <div className="overflow-x-auto">
            <table aria-label="Templates" className="data-table">
              <thead>
                <tr>
                  {COLUMNS.map((label) => (
                    <th key={label}>{label}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {items.map((template) => (
                  <Row key={template.id} template={template} />
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Paged>
    </PageLayout>
  );
}
