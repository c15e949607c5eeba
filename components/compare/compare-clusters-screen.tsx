"use client";

import { ArrowLeftRight, GitCompareArrows } from "lucide-react";
import Link from "next/link";
import { useMemo } from "react";
import { cloudLabel, clusterBadge, OWN_TERRAFORM_BADGE } from "@/components/cluster/badges";
import { Pending } from "@/components/data/pending";
import { useUrlState } from "@/components/data/use-url-state";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";
import type { Cluster } from "@/lib/api/clusters";
import { monthlyCostText } from "@/lib/engine/estimate/format";
import { ClusterPicker } from "./cluster-picker";
import { Comparison } from "./comparison";
import { readPairs, swapPairs, writePairs } from "./pairs-in-url";
import { useSide } from "./use-side";

function ClusterFacts({ cluster }: { cluster: Cluster }) {
  const { id, cloud, region, version, cost, baseline, ownTerraform, facts } = cluster;
  const running = Object.keys(facts?.pools ?? {}).length > 0;
  return (
    <div className="space-y-1 text-xs text-faint">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge {...clusterBadge(cluster)} />
        {ownTerraform && <Badge {...OWN_TERRAFORM_BADGE} />}
        <Link href={`/clusters/${id}`} className="link">
          {baseline ? `Revision ${baseline.number}` : "Newest change"}
        </Link>
        {[cloudLabel(cloud), region, version].filter(Boolean).join(" · ")}
      </div>
      <p>{monthlyCostText({ ...cost, ...(running && { running }) })}</p>
    </div>
  );
}

export function CompareClustersScreen() {
  const [param, setParams] = useUrlState();
  const ids = { left: param("left"), right: param("right") };
  const sides = {
    left: useSide(ids.left, ids.right, "first"),
    right: useSide(ids.right, ids.left, "second"),
  };
  const pairsText = param("pairs");
  const pairs = useMemo(() => readPairs(pairsText), [pairsText]);
  const [left, right] = [sides.left.side, sides.right.side];

  const column = (side: "left" | "right", label: string, otherId?: string) => {
    const { cluster, label: name } = sides[side];
    return (
      <div className="min-w-0 space-y-2 sm:flex-1">
        <ClusterPicker
          label={label}
          name={cluster && name}
          otherId={otherId}
          onPick={(id) => setParams({ [side]: id, pairs: undefined })}
        />
        {cluster && <ClusterFacts cluster={cluster} />}
      </div>
    );
  };

  return (
    <PageLayout crumbs={[{ label: "Compare clusters" }]}>
      <PageHeading title="Compare clusters">
        Only the differences are shown. You can copy them from the first cluster into a change to the second.
      </PageHeading>
      <div className="card flex flex-col gap-3 p-4 sm:flex-row">
        {column("left", "First cluster", ids.right)}
        <IconButton
          variant="plain"
          label="Swap the clusters"
          icon={ArrowLeftRight}
          onClick={() => setParams({ left: ids.right, right: ids.left, pairs: writePairs(swapPairs(pairs)) })}
        />
        {column("right", "Second cluster", ids.left)}
      </div>
      {!ids.left || !ids.right || ids.left === ids.right ? (
        <Empty icon={GitCompareArrows} title="Choose two clusters">
          For example, compare staging with production. The clusters can be on different clouds.
        </Empty>
      ) : left && right ? (
        <Comparison
          key={[left, right].map(({ cluster }) => cluster.baselineRevisionId ?? cluster.id).join()}
          left={left}
          right={right}
          pairs={pairs}
          onPairs={(next) => setParams({ pairs: writePairs(next) })}
        />
      ) : (
        <Pending queries={[...sides.left.queries, ...sides.right.queries]} />
      )}
    </PageLayout>
  );
}
