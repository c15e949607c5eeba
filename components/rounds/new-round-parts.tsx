import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { allPagesQuery } from "@/components/data/all-pages";
import { hasCode } from "@/components/data/api";
import { Pending } from "@/components/data/pending";
import { PageHeading } from "@/components/shell/page";
import { Button, ButtonLink } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Empty } from "@/components/ui/states";
import type { ClusterSummary } from "@/lib/api/clusters";
import { groupBy } from "@/lib/design/collections";
import { listOf } from "@/lib/design/words";
import { whole } from "@/lib/engine/estimate/format";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import type { NewRound } from "./use-new-round";

export interface Candidates {
  clusters: ClusterSummary[];
  areSelected: boolean;
  /** Says which clusters cannot be in the round, and why. */
  leftOut: ReactNode;
}

interface CandidatesProps {
  title: string;
  /** The clusters that the user selected. Without them, the whole fleet is offered. */
  ids: string[] | undefined;
  /** A further reason why a cluster cannot be in this kind of round. */
  obstacleOf?(cluster: ClusterSummary): string | undefined;
  children(candidates: Candidates): ReactNode;
}

/** Loads the clusters that a new round can have. */
export function WithCandidates({ title, ids, obstacleOf, children }: CandidatesProps) {
  const filters = ids ? {} : { live: "true", designed: "true" };
  // It is read once for each visit, so that clusters do not leave a form that is being filled in.
  const query = useQuery({
    ...allPagesQuery<ClusterSummary>("/clusters", filters),
    staleTime: "static",
    gcTime: 0,
  });
  if (!query.data)
    return (
      <>
        <PageHeading title={title} />
        <Pending queries={[query]} />
      </>
    );
  const wanted = ids && new Set(ids);
  const found = query.data.filter(({ id }) => wanted?.has(id) ?? true);
  const byObstacle = groupBy(found, (cluster) => {
    if (cluster.ownTerraform) return "Managed in your own Terraform";
    if (cluster.status === "live") return obstacleOf?.(cluster);
    return cluster.status === "new" ? "Not applied yet" : "Retired";
  });
  const reasons = [...byObstacle].flatMap(([why, own]) =>
    why ? `${why}: ${listOf(own.map(({ name }) => name))}.` : [],
  );
  const missing = wanted ? wanted.size - found.length : 0;
  if (missing > 0) reasons.push(`No longer in this team's fleet: ${counted(missing, "cluster")}.`);
  const clusters = byObstacle.get(undefined);
  if (!clusters)
    return (
      <>
        <PageHeading title={title} />
        <div className="card">
          <Empty
            icon={Layers}
            title="No cluster can be in this round"
            actions={<ButtonLink href="/">Go to the fleet</ButtonLink>}
          >
            {reasons.join(" ") || "A round needs clusters that have been applied or imported."}
          </Empty>
        </div>
      </>
    );
  const leftOut = reasons.length > 0 && (
    <Notice tone="neutral">Some clusters cannot be in this round. {reasons.join(" ")}</Notice>
  );
  return <Fragment key={ids?.join()}>{children({ clusters, areSelected: Boolean(ids), leftOut })}</Fragment>;
}

interface ButtonProps {
  round: NewRound;
  /** What the user must still do. */
  missing?: string | false;
  onClick(): void;
}

export function PreviewButton({
  round: { members, preview, previewedCount },
  missing,
  onClick,
}: ButtonProps) {
  const hint = members.length === 0 ? "Add at least one cluster to a wave" : missing;
  return (
    <>
      <span role="status" className="flex items-center gap-3 text-faint tabular-nums">
        {preview.isPending ? (
          <>
            {whole(previewedCount)} of {whole(members.length)} clusters planned
            <Meter share={previewedCount / members.length} className="w-28" />
          </>
        ) : (
          hint
        )}
      </span>
      <Button variant="primary" disabled={Boolean(hint)} busy={preview.isPending} onClick={onClick}>
        Preview the round
      </Button>
    </>
  );
}

/** It only illustrates the figures beside it. */
export const Meter = ({ share, className }: { share: number; className?: string }) => (
  <span aria-hidden className={`block h-1.5 overflow-hidden rounded-full bg-line ${className}`}>
    <span className="block h-full bg-accent transition-[width]" style={{ width: `${share * 100}%` }} />
  </span>
);

/** The paths whose problems are shown next to their fields. */
const FORM_FIELD = /^(target|name|waves\[\d+\]\.(name|soakHours))$/;

export function PreviewError({ round: { preview } }: { round: NewRound }) {
  const { error } = preview;
  if (!hasCode(error, "invalid") || error.fields.length === 0) return <ErrorNotice error={error} />;
  const others = error.fields.filter(({ path }) => !FORM_FIELD.test(path));
  return (
    <Notice tone="bad">
      {others.length === 0 && "Correct the marked fields, then preview the round again."}
      {others.slice(0, 10).map(({ path, message }) => (
        <p key={path}>{message}</p>
      ))}
    </Notice>
  );
}
