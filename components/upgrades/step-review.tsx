import { useQuery } from "@tanstack/react-query";
import { TerraformDiff } from "@/components/change/terraform-diff";
import { Pending } from "@/components/data/pending";
import { fetchChange, useCloud } from "@/components/data/queries";
import { UnreviewedRecords } from "@/components/plan/unreviewed";
import { useChangeReview } from "@/components/review/queries";
import type { Change } from "@/lib/api/changes";
import type { Upgrade } from "@/lib/api/upgrades";
import type { Cloud } from "@/lib/engine/cloud";

function Records({ cloud, change }: { cloud: Cloud; change: Change }) {
  const { review, queries } = useChangeReview(cloud, change);
  return review ? <UnreviewedRecords review={review} /> : <Pending queries={queries} />;
}

/** The diffs that a reviewer needs to approve the steps. Only the next step can have unreviewed baseline updates. */
export function StepReview({ next, later }: { next: Upgrade["steps"][number]; later: Upgrade["steps"] }) {
  const change = useQuery({ queryKey: ["step", next.id, next.version], queryFn: () => fetchChange(next.id) });
  const cloud = useCloud(next.cloud);
  return (
    <>
      {!change.data || !cloud.data ? (
        <Pending queries={[change, cloud]} />
      ) : (
        change.data.baseline?.unreviewed && <Records cloud={cloud.data} change={change.data} />
      )}
      {[next, ...later].map((step) => (
        <TerraformDiff key={step.id} change={step} step={step.step?.number} />
      ))}
    </>
  );
}
