import { useMutation, useQuery } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";
import { api, apiPath } from "@/components/data/api";
import { toastError } from "@/components/data/mutations";
import { PagedList } from "@/components/data/pending";
import { usePages } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { EditsView } from "@/components/plan/edits-view";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import type { Template, TemplateVersion, UpdateTemplateBody } from "@/lib/api/templates";
import type { Cloud } from "@/lib/engine/cloud";
import { versionQuery } from "./queries";
import { versionDifferences } from "./version-differences";

interface Props {
  cloud: Cloud;
  template: Template;
}

function Entry({
  cloud,
  template,
  entry,
  listed,
}: Props & { entry: TemplateVersion; listed: TemplateVersion[] }) {
  const { id, kind, version, values, note, author, createdAt } = entry;
  const edits = useCan(template.teamId)("editor");
  const known = listed.find((other) => other.version === version - 1);
  // The last entry of a page is compared with the first of the next page.
  const fetched = useQuery({ ...versionQuery({ id, version: version - 1 }), enabled: version > 1 && !known });
  const previous = known ?? fetched.data;
  const differences = previous ? versionDifferences(cloud, kind, previous.values, values) : [];
  const restore = useMutation({
    mutationFn: (body: UpdateTemplateBody) => api("PATCH", apiPath`/templates/${id}`, body),
    onError: toastError,
  });
  return (
    <li aria-label={`Version ${version}`} className="space-y-2 px-4 py-3">
      <div className="flex min-h-6.5 flex-wrap items-center gap-x-3 gap-y-1">
        <span className="font-medium">Version {version}</span>
        <span className="mr-auto text-xs wrap-anywhere text-faint">
          {author} · <Time at={createdAt} />
        </span>
        {version >= template.version ? (
          <Badge tone="good" label="Latest" />
        ) : (
          edits && (
            <Button
              small
              variant="quiet"
              icon={RotateCcw}
              aria-label={`Restore as a new version: version ${version}`}
              busy={restore.isPending}
              onClick={() =>
                restore.mutate({ version: template.version, values, note: `Restored version ${version}.` })
              }
            >
              Restore as a new version
            </Button>
          )
        )}
      </div>
      {note && <p className="wrap-anywhere whitespace-pre-wrap text-soft">{note}</p>}
      {differences.length > 0 && (
        <div className="rounded-md border bg-page text-xs">
          <EditsView edits={differences} />
        </div>
      )}
    </li>
  );
}

export function TemplateHistory(props: Props) {
  const versions = usePages<TemplateVersion>(apiPath`/templates/${props.template.id}/versions`, {
    limit: "10",
  });
  return (
    <Section title="History">
      <PagedList ordered pages={versions} empty={null}>
        {(entry) => <Entry key={entry.version} {...props} entry={entry} listed={versions.data ?? []} />}
      </PagedList>
    </Section>
  );
}
