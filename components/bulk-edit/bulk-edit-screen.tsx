"use client";

import { useUrlState } from "@/components/data/use-url-state";
import { WithCandidates } from "@/components/rounds/new-round-parts";
import { useClusterIdsInUrl } from "@/components/rounds/round-url";
import { PageLayout } from "@/components/shell/page";
import { EditForm } from "./edit-form";
import { TemplateUpdate } from "./template-form";

const TITLE = "Bulk edit";

export function BulkEditScreen() {
  const [param] = useUrlState();
  const [template, ids] = [param("template"), useClusterIdsInUrl()];
  return (
    <PageLayout crumbs={[{ label: "Rounds", href: "/rounds" }, { label: TITLE }]}>
      {template ? (
        <TemplateUpdate id={template} />
      ) : (
        <WithCandidates title={TITLE} ids={ids}>
          {(candidates) => <EditForm {...candidates} />}
        </WithCandidates>
      )}
    </PageLayout>
  );
}
