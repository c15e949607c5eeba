"use client";

import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import { Pending, PendingPage } from "@/components/data/pending";
import { useCloud, useCluster, useRevision, useRevisions } from "@/components/data/queries";
import { useReview, useToday } from "@/components/data/use-review";
import { useUrlState } from "@/components/data/use-url-state";
import { EstimateSummary } from "@/components/estimate/estimate-view";
import { designDifferences } from "@/components/fields/differences";
import { EditsView } from "@/components/plan/edits-view";
import { HeadlineBanner } from "@/components/plan/headline-banner";
import { PlanCard } from "@/components/plan/plan-card";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Button, IconButton } from "@/components/ui/button";
import { CardSection } from "@/components/ui/section";
import { Select } from "@/components/ui/select";
import { Empty } from "@/components/ui/states";
import type { Revision } from "@/lib/api/revisions";
import { isPlanPlaceholder } from "@/lib/design/assumed";
import type { Path } from "@/lib/design/path";
import type { Cloud } from "@/lib/engine/cloud";
import { estimate } from "@/lib/engine/estimate/estimate";
import { headline } from "@/lib/engine/headline";

interface Props {
  cloud: Cloud;
  from: Revision;
  to: Revision;
}

/** Slipway cannot predict what a team's own Terraform would do, so this compares only the settings and the cost. */
function SettingsComparison({ cloud, from, to }: Props) {
  const today = useToday();
  const estimateOf = ({ design }: Revision) => estimate(cloud, design, today);
  // A placeholder stands for a value that a plan did not give, so it is no real difference.
  const isPlaceholder = (path: Path) => {
    const pool = path[0] === "pools" ? to.design.pools[Number(path[1])] : undefined;
    return [from, to].some(({ design }) => isPlanPlaceholder(design, pool ? path.slice(2) : path, pool));
  };
  const edits = designDifferences(cloud, from.design, to.design).filter(
    ({ path }) => !path || !isPlaceholder(path),
  );
  return (
    <>
      <CardSection title="Settings that differ">
        <EditsView edits={edits} />
      </CardSection>
      <CardSection title="Cost and capacity">
        <EstimateSummary review={{ cloud, estimate: estimateOf(to), estimateBefore: estimateOf(from) }} />
      </CardSection>
    </>
  );
}

function PlanComparison({ cloud, from, to }: Props) {
  const review = useReview(cloud, to.design, from);
  return (
    <>
      <HeadlineBanner
        headline={headline(review)}
        counts={review.plan.counts}
        documents={review.plan.documents}
        otherwise={review.unreviewed?.ifWrong.plan}
      />
      <PlanCard review={review} />
    </>
  );
}

export function CompareScreen({ id }: { id: string }) {
  const [param, setParams] = useUrlState();
  const cluster = useCluster(id);
  const revisions = useRevisions(id);
  const cloud = useCloud(cluster.data?.cloud);
  const [newest, previous = newest] = revisions.data ?? [];
  const ids = { from: param("from") ?? previous?.id, to: param("to") ?? newest?.id };
  const [from, to] = [useRevision(ids.from), useRevision(ids.to)];
  if (!cluster.data || !revisions.data) return <PendingPage title="Compare" queries={[cluster, revisions]} />;

  const known = [...revisions.data, from.data, to.data].filter((revision) => revision?.clusterId === id);
  const options = [...new Map(known.map((revision) => [revision?.id, revision])).values()].flatMap(
    (revision) =>
      revision ? { value: revision.id, label: `Revision ${revision.number} · ${revision.title}` } : [],
  );
  const picker = (side: "from" | "to", label: string) => (
    <label className="min-w-0 flex-1 space-y-1 sm:max-w-80">
      <span className="block text-xs font-medium">{label}</span>
      <Select value={ids[side]} options={options} onChange={(value) => setParams({ [side]: value })} />
    </label>
  );
  const { ownTerraform } = cluster.data;
  const Comparison = ownTerraform ? SettingsComparison : PlanComparison;
  const foreign = [from.data, to.data].some((revision) => revision && revision.clusterId !== id);

  return (
    <PageLayout crumbs={[{ label: cluster.data.name, href: `/clusters/${id}` }, { label: "Compare" }]}>
      <PageHeading title="Compare revisions">
        {ownTerraform
          ? "A revision is a recorded state of the cluster. This page shows how two revisions differ, based on the submitted plans."
          : "A revision is a recorded state of the cluster. This page shows the plan that would take the cluster from one revision to the other."}
      </PageHeading>
      {newest && (
        <div className="flex items-end gap-2">
          {picker("from", "From")}
          <IconButton
            variant="plain"
            label="Swap the revisions"
            icon={ArrowLeftRight}
            onClick={() => setParams({ from: ids.to, to: ids.from })}
          />
          {picker("to", "To")}
          {revisions.hasNextPage && (
            <Button variant="quiet" busy={revisions.isFetching} onClick={() => revisions.fetchNextPage()}>
              Load older revisions
            </Button>
          )}
        </div>
      )}
      {!newest || foreign ? (
        <Empty icon={GitCompareArrows} title="Nothing to compare">
          {foreign
            ? "That revision belongs to another cluster."
            : "No change to this cluster has been applied yet."}
        </Empty>
      ) : cloud.data && from.data && to.data ? (
        <Comparison cloud={cloud.data} from={from.data} to={to.data} />
      ) : (
        <Pending queries={[cloud, from, to]} />
      )}
    </PageLayout>
  );
}
