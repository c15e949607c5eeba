import { Notice } from "@/components/ui/notice";
import { acting, type Outcomes } from "@/lib/approval/partial";
import { listOf } from "@/lib/design/words";
import type { Plan } from "@/lib/plan/plan";

/** Names the approved actions that a partial apply did not finish, since the page shows only the others. */
export function PartialNotice({ plan, outcomes }: { plan: Plan; outcomes: Outcomes }) {
  const left = acting(plan).flatMap(({ address }) => (outcomes[address] === "done" ? [] : address));
  return (
    <Notice tone="warn">
      <span className="font-medium">
        The apply failed halfway. The plan below shows only what went through.
      </span>{" "}
      Not finished: {listOf(left, 8)}.
    </Notice>
  );
}
