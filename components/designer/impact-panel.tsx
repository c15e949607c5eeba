import type { ReactNode } from "react";
import { ReadinessView } from "@/components/live/readiness-view";
import { SnapshotAge } from "@/components/live/snapshot-age";
import { AddSnapshotLink, movesPods, WorkloadsView } from "@/components/live/workloads-view";
import { ImpactView, UnseenNodes } from "@/components/plan/impact-view";
import type { Fix } from "@/lib/design/path";
import { useDesigner } from "./context";
import { CheckStatus } from "./live-checks";

function Part({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <div className="flex items-center justify-between border-b px-4 py-2">
        <h2 className="font-semibold">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** What the design does to workloads, and then to nodes. */
export function ImpactPanel({ clusterId, renderFix }: { clusterId: string; renderFix(fix: Fix): ReactNode }) {
  const { review, unchecked } = useDesigner();
  const { live, impacts, findings, unseenNodes } = review;
  const workloads = !unchecked && movesPods(review) && (
    <WorkloadsView review={review} addSnapshot={<AddSnapshotLink clusterId={clusterId} />} />
  );
  return (
    <div className="divide-y">
      <CheckStatus />
      <UnseenNodes review={review} />
      {workloads && live && (
        <Part title="Affected workloads" aside={<SnapshotAge snapshot={live.snapshot} />}>
          {workloads}
        </Part>
      )}
      {(impacts.length > 0 || !(unchecked ?? unseenNodes)) && (
        <ImpactView impacts={impacts} renderFix={renderFix} />
      )}
      {!live && workloads}
      {live && live.readiness.length > 0 && (
        <Part title="Readiness">
          <ReadinessView live={live} findings={findings} />
        </Part>
      )}
    </div>
  );
}
