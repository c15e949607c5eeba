import { CardSection } from "@/components/ui/section";
import { ShowMoreList } from "@/components/ui/show-more";
import { Time } from "@/components/ui/time";
import type { Review } from "@/lib/engine/review";
import { documentsWithBadges, withBadges } from "./badges";
import { DocumentRow } from "./document-row";
import { ResourceRow } from "./resource-row";

const HEADING = "border-y bg-warn-tint px-4 py-2 font-medium";

/** Lists the unreviewed updates of the baseline, and what Terraform would do if they are wrong. */
export function UnreviewedRecords({ review }: { review: Review }) {
  if (!review.unreviewed) return null;
  const { records, differences, ifWrong } = review.unreviewed;
  const otherwise = { ...review, ...ifWrong };
  const actions = withBadges(ifWrong.plan.changes);
  const documents = documentsWithBadges(ifWrong.plan.documents);
  return (
    <CardSection title="Unconfirmed events since the last apply" className="@container overflow-hidden">
      <div className="space-y-2 px-4 py-3 wrap-anywhere">
        <p className="text-soft">
          This plan assumes that the real cluster matches Slipway&apos;s record of it. The events below may
          have made that record inaccurate.
        </p>
        <ul aria-label="Unconfirmed events" className="space-y-0.5">
          {records.map(({ title, by, at }, i) => (
            <li key={i}>
              <span className="font-medium">{title}</span>{" "}
              <span className="text-faint">
                {by && `by ${by}, `}
                {at && <Time at={at} />}
              </span>
            </li>
          ))}
        </ul>
        {differences.length > 0 && (
          <ShowMoreList
            items={differences}
            step={20}
            label="Recorded differences"
            className="space-y-1 font-mono text-xs text-soft"
          >
            {(line) => <li key={line}>{line}</li>}
          </ShowMoreList>
        )}
      </div>
      {actions.length > 0 && (
        <>
          <h3 className={HEADING}>
            If the real cluster differs from Slipway&apos;s record, Terraform also takes these actions
          </h3>
          <ShowMoreList items={actions} step={40} label="Extra actions that Terraform may take">
            {(item) => (
              <li key={item.change.address} aria-label={item.change.address}>
                <ResourceRow review={otherwise} {...item} />
              </li>
            )}
          </ShowMoreList>
        </>
      )}
      {documents.length > 0 && (
        <>
          <h3 className={HEADING}>
            If the real cluster differs from Slipway&apos;s record, the YAML also makes these changes
          </h3>
          <ShowMoreList items={documents} step={40} label="Extra changes that the YAML may make">
            {(item) => (
              <li key={item.change.address} aria-label={item.change.address}>
                <DocumentRow review={otherwise} {...item} />
              </li>
            )}
          </ShowMoreList>
        </>
      )}
    </CardSection>
  );
}
