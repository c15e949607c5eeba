import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useId } from "react";
import { api } from "@/components/data/api";
import { loadCloud, type CloudId } from "@/lib/clouds/registry";
import type { CreateTemplateBody, SavedTemplate } from "@/lib/api/templates";
import type { Design } from "@/lib/design/design";
import type { Path } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import { templateValues } from "@/lib/workflows/templates/save";
import { kindAt } from "@/lib/workflows/templates/template";
import { DetailsDialog, type Details } from "./details-dialog";
import { templatesQuery } from "./queries";

interface Props {
  design: Design;
  /** A pool's path, or the empty path for the whole cluster. */
  at: Path;
  teamId: string;
  onSaved(template: SavedTemplate): void;
  onClose(): void;
}

export function SaveDialog({ design, at, teamId, onSaved, onClose }: Props) {
  const client = useQueryClient();
  const cloud = design.cloud as CloudId;
  const read = async () => templateValues(await loadCloud(cloud), design, at);
  const leftOut = useQuery({ queryKey: ["template-values", useId()], queryFn: read, gcTime: 0 }).data
    ?.leftOut;
  const name = String(at[1] ?? design.name);
  async function save(details: Details) {
    const body: CreateTemplateBody = { ...details, cloud, kind: kindAt(at), values: (await read()).values };
    const saved = await api<SavedTemplate>("POST", "/templates", body, teamId);
    // Until the list is fetched again, a link to the new template would otherwise look broken.
    client.setQueryData(templatesQuery(cloud, teamId).queryKey, (listed) => listed && [...listed, saved]);
    onSaved(saved);
  }
  return (
    <DetailsDialog
      title={`Save ${name} as a template`}
      description={
        at.length > 0
          ? "Your team can add this pool to other clusters, and link existing pools to it."
          : "Your team can start new clusters with these settings and pools, and link existing clusters to them."
      }
      label="Save template"
      initial={{ name, description: "" }}
      run={save}
      onClose={onClose}
    >
      {leftOut?.[0] && (
        <p className="text-xs text-faint">
          These settings belong to this cluster, and are left out in whole or in part: {listOf(leftOut, 12)}.
        </p>
      )}
    </DetailsDialog>
  );
}
