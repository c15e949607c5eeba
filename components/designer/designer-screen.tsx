"use client";

import { useQuery } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { memo, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { PendingPage } from "@/components/data/pending";
import { changeQuery, useCloud, useCluster, useYamlParser } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { useDebouncedValue } from "@/components/data/use-debounced-value";
import { unconfirmedQuery, useReviewer } from "@/components/data/use-review";
import { useUrlState } from "@/components/data/use-url-state";
import { useLiveChecker } from "@/components/live/live-checker";
import { PageLayout } from "@/components/shell/page";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";
import { isOpen } from "@/lib/api/change-status";
import type { Change } from "@/lib/api/changes";
import type { Cluster } from "@/lib/api/clusters";
import { parsePath } from "@/lib/design/path";
import { containsYaml } from "@/lib/design/yaml-loader";
import type { Cloud } from "@/lib/engine/cloud";
import { fleetQuery, type FleetQuery } from "@/lib/engine/estimate/ranges";
import type { Unconfirmed } from "@/lib/workflows/approval/unconfirmed";
import { BottomPanel } from "./bottom-panel";
import { DesignerContext, memoizeLastReview, useEditor } from "./context";
import { DesignView } from "./design-view";
import { useReviewingCloud } from "./extras";
import { Inspector } from "./inspector/inspector";
import { LiveChecks } from "./live-checks";
import { DesignerNotices } from "./notices";
import type { Saver } from "./state/saver";
import { useDraft } from "./state/use-draft";
import { Toolbar } from "./toolbar";

const OWN_TERRAFORM: [string, string] = [
  "This change was created from a Terraform plan",
  "It cannot be edited in the designer. Edit your Terraform code, and submit a new plan.",
];

function whyNotEditable(
  change: Change,
  retired: boolean | undefined,
  edits: boolean,
): [title: string, text: string] | undefined {
  if (!isOpen(change))
    return [
      `This change is ${change.status}`,
      "An applied or closed change cannot be edited. Start a new change from the cluster's page.",
    ];
  if (retired)
    return [
      "This change retires the cluster",
      "It destroys all of the cluster's resources, so there are no settings to edit.",
    ];
  if (change.upgradeId)
    return [
      "This change is a step of an upgrade",
      "Slipway generated it from the upgrade's settings, so it cannot be edited in the designer.",
    ];
  return edits
    ? undefined
    : [
        "You cannot edit this change",
        "Editing requires the editor role. Ask a team admin to change your role.",
      ];
}

function NotEditable({ change, why: [title, text] }: { change: Change; why: [string, string] }) {
  return (
    <PageLayout
      crumbs={[{ label: change.clusterName, href: `/clusters/${change.clusterId}` }, { label: "Design" }]}
    >
      <h1 className="sr-only">{change.title}</h1>
      <Empty
        icon={Lock}
        title={title}
        actions={
          <>
            <ButtonLink variant="primary" href={`/changes/${change.id}`}>
              Go to the change
            </ButtonLink>
            <ButtonLink href={`/clusters/${change.clusterId}`}>Go to the cluster</ButtonLink>
          </>
        }
      >
        {text}
      </Empty>
    </PageLayout>
  );
}

function Heading() {
  return <h1 className="sr-only">Design of {useStore(useEditor().store, ({ design }) => design.name)}</h1>;
}

const Panes = memo(function Panes({
  saver,
  clusterId,
  applied,
}: {
  saver: Saver;
  clusterId: string;
  applied: boolean;
}) {
  return (
    <div className="flex h-dvh min-h-120 min-w-240 flex-col">
      <Toolbar saver={saver} />
      <main id="main" className="flex min-h-0 flex-1 flex-col">
        <Heading />
        <DesignerNotices saver={saver} />
        <div className="flex min-h-0 flex-1">
          <div className="flex min-w-0 flex-1 flex-col">
            <DesignView />
            <BottomPanel clusterId={clusterId} applied={applied} />
          </div>
          <Inspector />
        </div>
      </main>
    </div>
  );
});

function Designer({
  cloud,
  change,
  cluster,
  unconfirmed,
}: {
  cloud: Cloud;
  change: Change;
  cluster: Cluster;
  unconfirmed: Unconfirmed;
}) {
  const { editor, saver } = useDraft(cloud, change);
  // The query is selected as JSON text, so that an edit that leaves it equal does not re-render the designer.
  const query = useDebouncedValue(
    useStore(editor.store, ({ design }) => JSON.stringify(fleetQuery(cloud, design))),
  );
  const retired = useStore(editor.store, ({ design }) => design.retired);
  const pendingParser = useYamlParser(
    useStore(editor.store, ({ design }) =>
      [
        design.cluster,
        design.kept,
        ...design.pools,
        design.karpenterPools,
        change.baseline,
        unconfirmed,
      ].some((part) => part && containsYaml(part)),
    ),
  );
  const canLeave = useStore(saver.store, ({ status }) => isOpen(change) || status === "saved");
  const reviewing = useReviewingCloud(editor, change.baseline, unconfirmed);
  const reviewOf = useReviewer(
    reviewing.cloud,
    change.baseline,
    { clusterId: change.clusterId, unconfirmed, facts: cluster.facts ?? undefined },
    JSON.parse(query) as FleetQuery,
  );
  const checker = useLiveChecker(cluster.snapshot?.id);
  const context = useMemo(
    () => ({ editor, checker, derive: memoizeLastReview(reviewOf), teamId: change.teamId }),
    [editor, checker, reviewOf, change.teamId],
  );
  const why = whyNotEditable(change, retired, useCan(change.teamId)("editor"));
  const [param] = useUrlState();
  const field = param("field");

  useEffect(() => {
    if (field) editor.reveal(parsePath(field));
  }, [editor, field]);

  // Unsaved edits keep the designer open, so that the user can move them to a new change.
  if (why && canLeave) return <NotEditable change={change} why={why} />;
  // The editor keeps its edits meanwhile. Typing never gets here, since `SettingsInput` loads the parser first.
  if (pendingParser) return <PendingPage title="Design" queries={[pendingParser]} />;
  if (reviewing.pending) return <PendingPage title="Design" queries={[reviewing.pending]} />;
  return (
    <DesignerContext value={context}>
      <LiveChecks />
      <Panes saver={saver} clusterId={cluster.id} applied={change.baseline !== null} />
    </DesignerContext>
  );
}

export function DesignerScreen({ id }: { id: string }) {
  const change = useQuery(changeQuery(id));
  const cloud = useCloud(change.data?.cloud, { core: true });
  const cluster = useCluster(change.data?.clusterId);
  const unconfirmed = useQuery(unconfirmedQuery(id));
  // A cached answer may be older than a download, and the plan would then leave out what it destroys.
  const [openedAt] = useState(Date.now);
  if (change.data?.ownTerraform) return <NotEditable change={change.data} why={OWN_TERRAFORM} />;
  if (
    !change.data ||
    !cloud.data ||
    !cluster.data ||
    !unconfirmed.data ||
    unconfirmed.dataUpdatedAt < openedAt
  )
    return <PendingPage title="Design" queries={[change, cloud, cluster, unconfirmed]} />;
  return (
    <Designer cloud={cloud.data} change={change.data} cluster={cluster.data} unconfirmed={unconfirmed.data} />
  );
}
