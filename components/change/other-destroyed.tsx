import { LossText } from "@/components/review/verdict";
import { CardSection } from "@/components/ui/section";
import { ShowMoreList } from "@/components/ui/show-more";
import type { Review } from "@/lib/engine/review";
import { otherDestructiveActions } from "@/lib/workflows/approval/destructive-actions";

const TITLE = "Other resources that the plan destroys";

export function OtherDestroyed({ review }: { review: Review }) {
  const actions = otherDestructiveActions(review);
  if (actions.length === 0) return null;
  return (
    <CardSection title={TITLE}>
      <p className="border-b px-4 py-2.5 text-soft">
        Approving this change also allows these actions. Slipway does not assess their impact, so check
        Terraform&apos;s own output first.
      </p>
      <ShowMoreList items={actions} step={20} label={TITLE} className="space-y-1 px-4 py-2.5 wrap-anywhere">
        {(action) => (
          <li key={action.name}>
            <LossText {...action} />
          </li>
        )}
      </ShowMoreList>
    </CardSection>
  );
}
