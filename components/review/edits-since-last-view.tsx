import { useQuery } from "@tanstack/react-query";
import { api, apiPath } from "@/components/data/api";
import { designDifferences } from "@/components/fields/differences";
import { EditsView } from "@/components/plan/edits-view";
import { Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import type { Submission } from "@/lib/api/reviews";
import type { Cloud } from "@/lib/engine/cloud";
import { useSubmission } from "./queries";

/** Lists the edits since the submission that this user last viewed. */
export function EditsSinceLastView({ cloud, submission }: { cloud: Cloud; submission: Submission }) {
  const viewed = useQuery({
    queryKey: ["look", submission.id],
    queryFn: () => api<{ previousId: string | null }>("POST", apiPath`/submissions/${submission.id}/look`),
    staleTime: "static",
  });
  const earlier = useSubmission(viewed.data?.previousId).data;
  if (!earlier) return null;
  if (submission.review.plan.terraformVersion !== undefined)
    return (
      earlier.digest !== submission.digest && (
        <Notice tone="warn">
          A plan with different changes was submitted after you last viewed this change. Review the plan
          again.
        </Notice>
      )
    );
  return (
    <CardSection title="Edits since you last viewed this change">
      {earlier.basisDigest !== submission.basisDigest && (
        <p className="border-b bg-warn-tint px-4 py-2">
          Slipway&apos;s record of the cluster (its baseline) has changed, so review the plan again. Some of
          the edits below come from the new baseline.
        </p>
      )}
      <EditsView edits={designDifferences(cloud, earlier.design, submission.design)} />
    </CardSection>
  );
}
