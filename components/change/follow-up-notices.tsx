import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { api, apiPath } from "@/components/data/api";
import { Notice } from "@/components/ui/notice";
import type { Change, FollowUp } from "@/lib/api/changes";
import { listOf } from "@/lib/design/words";
import type { Plan } from "@/lib/terraform/plan/plan";
import { pendingActions } from "@/lib/workflows/approval/partial-apply";

const ChangeLink = ({ id, number, title }: NonNullable<FollowUp["next"]>) => (
  <Link href={`/changes/${id}`} className="link underline">
    change #{number} “{title}”
  </Link>
);

/** Names the actions that a partial apply did not finish, and links the changes before and after such an apply. */
export function FollowUpNotices({ change: { id, status, outcomes }, plan }: { change: Change; plan: Plan }) {
  const followUp = useQuery({
    queryKey: ["follow-up", id, status],
    queryFn: () => api<FollowUp>("GET", apiPath`/changes/${id}/follow-up`),
  });
  const { previous, next } = followUp.data ?? {};
  const unfinished = pendingActions(plan).flatMap(({ address }) =>
    outcomes?.[address] === "done" ? [] : address,
  );
  return (
    <>
      {previous && (
        <Notice tone="neutral">
          This change contains the edits that were not applied in <ChangeLink {...previous} />.
        </Notice>
      )}
      {(outcomes ?? next) && (
        <Notice tone={outcomes ? "warn" : "neutral"}>
          {outcomes && (
            <p>
              <span className="font-medium">
                The apply failed partway. The plan below shows only the completed actions.
              </span>{" "}
              Not finished: {listOf(unfinished, 8)}.
            </p>
          )}
          {next && (
            <p>
              The edits that were not applied are in <ChangeLink {...next} />.
            </p>
          )}
        </Notice>
      )}
    </>
  );
}
