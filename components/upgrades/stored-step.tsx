import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { ChangeStatusBadges } from "@/components/change/change-list";
import { NewerSnapshotNotice } from "@/components/change/newer-snapshot";
import { useCan } from "@/components/data/session";
import { changeCheckQuery } from "@/components/live/queries";
import { ReadinessView } from "@/components/live/readiness-view";
import { UncheckedLine } from "@/components/live/unchecked-line";
import { AddSnapshotLink } from "@/components/live/workloads-view";
import { ButtonLink } from "@/components/ui/button";
import { isOpen } from "@/lib/api/change-status";
import type { Upgrade } from "@/lib/api/upgrades";
import { checkedAdvice } from "@/lib/workflows/upgrade/step";
import { ReadinessFrame, StepRow } from "./progress";
import { storedStepWaiving } from "./step-waivers";

interface Props {
  upgradeId: string;
  change: Upgrade["steps"][number];
  isNext: boolean;
}

/** A step of an upgrade. An open one has its checklist: the frozen one once it is submitted, or else the current one. */
export function StoredStep({ upgradeId, change, isNext }: Props) {
  const open = isOpen(change);
  const { data, error, refetch } = useQuery({ ...changeCheckQuery(change), enabled: open });
  const edits = useCan(change.teamId)("editor");
  const live = data?.frozen ?? data?.current;
  if (!change.step) return null;
  return (
    <StepRow
      step={checkedAdvice(change.step, live)}
      headline={change.headline}
      counts={change.counts}
      title={
        <Link href={`/changes/${change.id}`} className="rounded-sm hover:underline">
          {change.title} <span className="font-normal text-faint">#{change.number}</span>
        </Link>
      }
      badges={<ChangeStatusBadges change={change} />}
    >
      <NewerSnapshotNotice change={change} />
      <ReadinessFrame>
        {open && !live && <UncheckedLine error={error?.message} onRetry={refetch} />}
        {open && live && live.readiness.length > 0 && (
          <ReadinessView
            withWorkloads
            live={live}
            superseded={change.worsened.length > 0}
            findings={data?.frozen?.findings ?? data?.findings}
            waiving={edits ? storedStepWaiving(upgradeId, change.id) : undefined}
            addSnapshot={<AddSnapshotLink clusterId={change.clusterId} />}
          />
        )}
      </ReadinessFrame>
      {isNext && (
        <ButtonLink small href={`/changes/${change.id}`} className="mt-1">
          Open the next step
        </ButtonLink>
      )}
    </StepRow>
  );
}
