import { useQuery } from "@tanstack/react-query";
import { CircleCheck, Users } from "lucide-react";
import { allPagesQuery } from "@/components/data/all-pages";
import { apiPath } from "@/components/data/api";
import { Pending } from "@/components/data/pending";
import { apiQuery } from "@/components/data/queries";
import { loadPage, useViewer } from "@/components/data/session";
import { EditSummary } from "@/components/rounds/edit-summary";
import {
  PreviewButton,
  PreviewError,
  WithCandidates,
  type Candidates,
} from "@/components/rounds/new-round-parts";
import { asRoundName, useNewRound } from "@/components/rounds/use-new-round";
import { WaveClusters, WaveFields } from "@/components/rounds/wave-editor";
import { PageHeading } from "@/components/shell/page";
import { Button, ButtonLink } from "@/components/ui/button";
import { CardSection } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import type { ClusterEditPreview } from "@/lib/api/bulk-edit";
import type { Template, TemplateUse } from "@/lib/api/templates";
import { EditPreview } from "./edit-preview";

const TITLE = "Update from a template";

function TemplateForm({ template, clusters, leftOut }: Candidates & { template: Template }) {
  const round = useNewRound<ClusterEditPreview>(clusters, true);
  const edit = { template: template.id, templateVersion: template.version, templateName: template.name };
  const defaultName = asRoundName(`Update to version ${template.version} of ${template.name}`);
  if (round.preview.data) return <EditPreview {...round.preview.data} onBack={round.preview.reset} />;
  return (
    <>
      <PageHeading
        title={TITLE}
        actions={<PreviewButton round={round} onClick={() => round.startPreview(defaultName, { edit })} />}
      >
        This round opens a change on each cluster that is behind. You see the impact and cost first.
      </PageHeading>
      <PreviewError round={round} />
      {leftOut}
      <EditSummary edit={edit} />
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[24rem_minmax(0,1fr)]">
        <CardSection title="Waves">
          <WaveFields round={round} defaultName={defaultName} />
        </CardSection>
        <WaveClusters round={round} />
      </div>
    </>
  );
}

/** A round for the clusters that are behind a template. */
export function TemplateUpdate({ id }: { id: string }) {
  const { teamId } = useViewer();
  const query = useQuery(apiQuery<Template>(apiPath`/templates/${id}`));
  const usage = useQuery(allPagesQuery<TemplateUse>(apiPath`/templates/${id}/usage`, { behind: "true" }));
  const [template, behind] = [query.data, usage.data];
  if (template && behind?.length && template.teamId === teamId)
    return (
      <WithCandidates title={TITLE} ids={behind.map((use) => use.id)}>
        {(candidates) => <TemplateForm {...candidates} template={template} />}
      </WithCandidates>
    );
  return (
    <>
      <PageHeading title={TITLE} />
      <div className="card">
        {!template || !behind ? (
          <Pending queries={[query, usage]} />
        ) : behind.length === 0 ? (
          <Empty
            icon={CircleCheck}
            title="No cluster is behind"
            actions={<ButtonLink href={`/templates/${template.id}`}>Go to the template</ButtonLink>}
          >
            Every running cluster that uses “{template.name}” has version {template.version}.
          </Empty>
        ) : (
          <Empty
            icon={Users}
            title="This template belongs to another team"
            actions={
              <Button onClick={() => loadPage(location.href, template.teamId)}>Switch to that team</Button>
            }
          />
        )}
      </div>
    </>
  );
}
