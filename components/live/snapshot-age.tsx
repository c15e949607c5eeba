import { History } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import { isOldSnapshot } from "@/lib/engine/live/live-check";

export function useIsOld(collectedAt: string | null | undefined): boolean {
  const [now] = useState(Date.now);
  return !collectedAt || isOldSnapshot(now - Date.parse(collectedAt));
}

interface Props {
  snapshot?: { collectedAt?: string | null };
  /** It was frozen in a review, and a newer snapshot is worse. */
  superseded?: boolean;
}

/** When a snapshot was collected, with a warning if that is long ago or not known. */
export function SnapshotAge({ snapshot, superseded }: Props) {
  const at = snapshot?.collectedAt;
  const isOld = useIsOld(at);
  if (!snapshot) return <span className="text-xs text-faint">No snapshot</span>;
  if (!at)
    return (
      <Badge
        tone="warn"
        icon={History}
        label={superseded ? "As submitted, age unknown" : "Snapshot age unknown"}
      />
    );
  if (superseded)
    return (
      <Badge tone="warn" icon={History}>
        As submitted, collected <Time at={at} />
      </Badge>
    );
  if (!isOld)
    return (
      <span className="text-xs text-faint">
        Snapshot collected <Time at={at} />
      </span>
    );
  return (
    <Badge tone="warn" icon={History} title="The cluster may have changed since. Collect a new snapshot.">
      Old snapshot, collected <Time at={at} />
    </Badge>
  );
}
