"use client";

import {
  Archive,
  CircleArrowUp,
  CircleDashed,
  FileSearch,
  Plus,
  ShieldCheck,
  TriangleAlert,
} from "lucide-react";
import { Canvas } from "@/components/canvas/canvas";
import { designScene } from "@/components/canvas/scene";
import { ChangeList } from "@/components/change/change-list";
import { useStartChange } from "@/components/data/mutations";
import { Pending, PendingPage } from "@/components/data/pending";
import { useChanges, useCloud, useCluster } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { useUrlState } from "@/components/data/use-url-state";
import { ImportNotes } from "@/components/import/notes";
import { DriftBadge, ReadinessBadge } from "@/components/live/readiness-status";
import { PageHeading, PageLayout } from "@/components/shell/page";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { Segmented } from "@/components/ui/segmented";
import { Empty } from "@/components/ui/states";
import { SupportStatus } from "@/components/upgrades/support";
import type { Cluster } from "@/lib/api/clusters";
import { assumedValues } from "@/lib/design/assumed";
import { scopeText } from "@/lib/design/identity";
import { plural } from "@/lib/design/words";
import { monthlyCostText } from "@/lib/engine/estimate/format";
import { cloudLabel, clusterBadge, lacksControlPlane, OWN_TERRAFORM_BADGE } from "./badges";
import { ClusterMenu } from "./cluster-menu";
import { RevisionHistory } from "./history";
import { PolicyCard } from "./policy";
import { RunningCluster } from "./running-cluster";
import { TagsCard } from "./tags-card";
import { UpgradeReadiness } from "./upgrade-readiness";

function Baseline({ cluster }: { cluster: Cluster }) {
  const { baseline } = cluster;
  const cloud = useCloud(cluster.cloud);
  if (lacksControlPlane(cluster))
    return (
      <div className="card">
        <Empty icon={TriangleAlert} title="The cluster does not exist">
          An apply failed partway, and the cluster has no control plane. Terraform still manages{" "}
          {plural(baseline?.state.resources.length ?? 0, "other resource")}. Apply the follow-up change, or
          retire the cluster.
        </Empty>
      </div>
    );
  if (!baseline || baseline.design.retired)
    return (
      <div className="card">
        <Empty
          icon={baseline ? Archive : CircleDashed}
          title={baseline ? "This cluster is retired" : "This cluster has not been applied yet"}
        >
          {baseline
            ? `Its resources were destroyed.${cluster.ownTerraform ? "" : " A new change would create it again."}`
            : "After you mark a change as applied, the cluster is shown here."}
        </Empty>
      </div>
    );
  return cloud.data ? (
    <Canvas scene={designScene(cloud.data, baseline.design, cluster.facts ?? undefined)} />
  ) : (
    <Pending queries={[cloud]} />
  );
}

const LISTS = [
  { value: "open", label: "Open" },
  { value: "closed", label: "Closed" },
];

function Changes({ clusterId }: { clusterId: string }) {
  const [param, setParams] = useUrlState();
  const status = param("changes") === "closed" ? "closed" : "open";
  const changes = useChanges({ status }, clusterId);
  return (
    <Section
      title="Changes"
      aside={
        <Segmented
          label="Filter changes by status"
          value={status}
          options={LISTS}
          onChange={(next) => setParams({ changes: next })}
        />
      }
    >
      <ChangeList changes={changes} empty={`No ${status} changes.`} />
    </Section>
  );
}

export function ClusterScreen({ id }: { id: string }) {
  const query = useCluster(id);
  const start = useStartChange(id, "designer");
  const cluster = query.data;
  const can = useCan(cluster?.teamId);
  if (!cluster) return <PendingPage title="Cluster" queries={[query]} />;
  const { ownTerraform, outlook } = cluster;
  const design = cluster.baseline?.design;
  const runsPools = Object.keys(cluster.facts?.pools ?? {}).length > 0;
  return (
    <PageLayout crumbs={[{ label: cluster.name }]}>
      <PageHeading
        title={cluster.name}
        actions={
          <>
            {ownTerraform && (
              <ButtonLink variant="primary" icon={FileSearch} href="/review">
                Review a plan
              </ButtonLink>
            )}
            {cluster.status === "live" && !ownTerraform && (
              <ButtonLink
                icon={CircleArrowUp}
                href={cluster.upgrade ? `/upgrades/${cluster.upgrade.id}` : `/clusters/${id}/upgrade`}
              >
                {cluster.upgrade ? `Upgrade to ${cluster.upgrade.target}` : "Plan an upgrade"}
              </ButtonLink>
            )}
            {can("editor") && !ownTerraform && (
              <Button
                variant="primary"
                icon={Plus}
                busy={start.isPending || start.isSuccess}
                onClick={() => start.mutate({})}
              >
                New change
              </Button>
            )}
            {can("editor") && <ClusterMenu cluster={cluster} />}
          </>
        }
      >
        <Badge {...clusterBadge(cluster)} />
        {ownTerraform && <Badge {...OWN_TERRAFORM_BADGE} />}
        {cluster.status === "live" && design?.cluster.deletionProtection && (
          <Badge icon={ShieldCheck} label="Deletion protection on" />
        )}
        <span>
          {[
            cloudLabel(cluster.cloud),
            cluster.identity && scopeText(cluster.identity),
            !cluster.identity?.place.startsWith(cluster.region) && cluster.region,
            cluster.version,
            !lacksControlPlane(cluster) &&
              monthlyCostText({ ...cluster.cost, ...(runsPools && { running: true }) }),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
        {outlook && (
          <span className="flex items-center gap-1.5">
            Standard support: <SupportStatus cluster={cluster} className="flex-wrap items-center" />
          </span>
        )}
        {cluster.readiness && (
          <a href="#readiness" className="flex items-center gap-1.5 rounded-sm hover:text-ink">
            Upgrade readiness: <ReadinessBadge readiness={cluster.readiness} />
          </a>
        )}
        <a href="#running" className="flex rounded-sm empty:hidden">
          <DriftBadge drift={cluster.drift} />
        </a>
      </PageHeading>
      {ownTerraform && (
        <p className="max-w-3xl text-soft">
          This cluster is managed in your own Terraform. Slipway shows it as described by the submitted plans,
          and cannot edit it.
        </p>
      )}
      {design?.description && (
        <p className="max-w-3xl wrap-anywhere whitespace-pre-wrap text-soft">{design.description}</p>
      )}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="space-y-6">
          <Changes clusterId={id} />
          {cluster.status === "live" && <UpgradeReadiness cluster={cluster} />}
          <Section
            title="Baseline (last recorded state)"
            aside={
              cluster.baseline && (
                <span className="text-xs text-faint">Revision {cluster.baseline.number}</span>
              )
            }
          >
            <Baseline cluster={cluster} />
          </Section>
          {cluster.status === "live" && <RunningCluster cluster={cluster} />}
          {design && !ownTerraform && <ImportNotes assumed={assumedValues(design)} />}
        </div>
        <div className="space-y-6">
          <TagsCard cluster={cluster} />
          <RevisionHistory cluster={cluster} />
          <PolicyCard cluster={cluster} />
        </div>
      </div>
    </PageLayout>
  );
}
