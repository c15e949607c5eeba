import { EyeOff, Feather } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ShowMore, ShowMoreList } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { groupBy } from "@/lib/design/collections";
import type { Fix } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import type { Impact } from "@/lib/engine/impact/rule";
import { affectedNodesText } from "@/lib/engine/impact/words";
import type { Review } from "@/lib/engine/review";
import { impactBadge } from "./badges";
import { SourceLink } from "./source-link";

interface Props {
  impacts: Impact[];
  /** Renders the button for a safer alternative, on screens that can edit the design. */
  renderFix?(fix: Fix): ReactNode;
  /** Also gives each pool's address, for Terraform that the user wrote. */
  withAddresses?: boolean;
}

/** Groups impacts that have the same level, reason and arguments, so that the reason is shown once. */
const groupByReason = (impacts: Impact[]) => [
  ...groupBy(impacts, (impact) =>
    [impact.level, impact.leadsTo?.level, impact.reason, impact.arguments].join(),
  ).values(),
];

const breakAfterDots = (address: string) =>
  address.split(/(?<=\.)/).flatMap((part, i) => [part, <wbr key={i} />]);

function Affected({ impact, renderFix, withAddresses }: { impact: Impact } & Omit<Props, "impacts">) {
  const { pool, address, safer } = impact;
  return (
    <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
      <span className={pool ? "font-medium" : "font-mono text-xs"}>{pool ?? address}</span>
      <span className="text-faint">{affectedNodesText(impact)}</span>
      <span className="ml-auto text-xs text-faint">
        {safer &&
          (renderFix?.(safer) ??
            `Safer: add a second pool with the new settings, and then drain ${pool} yourself.`)}
      </span>
      {withAddresses && pool && (
        <span className="w-full font-mono text-xs text-faint">{breakAfterDots(address)}</span>
      )}
    </div>
  );
}

/** The nodes that no impact counts. */
export const UnseenNodes = ({ review }: { review: Review }) =>
  review.unseenNodes?.map((sentence) => (
    <p key={sentence} role="note" className="flex gap-2.5 bg-warn-tint px-4 py-2.5 wrap-anywhere">
      <EyeOff className="mt-0.75 text-warn" />
      {sentence}
    </p>
  ));

export function ImpactView({ impacts, ...props }: Props) {
  if (impacts.length === 0)
    return (
      <Empty icon={Feather} title="No impact">
        Running workloads are not affected.
      </Empty>
    );
  return (
    <ShowMoreList items={groupByReason(impacts)} step={10} label="Impact">
      {([first, ...rest], i) => (
        <li key={i} className="@container space-y-1.5 px-4 py-3 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-faint">
            <Badge {...impactBadge(first)} />
            {first.arguments.length > 0 && (
              <span className="font-mono @max-lg:order-last @max-lg:w-full">{listOf(first.arguments)}</span>
            )}
            <span className="ml-auto">
              <SourceLink href={first.source} />
            </span>
          </div>
          <p className="text-soft">{first.reason}</p>
          <ShowMore items={[first, ...rest]} step={8}>
            {(own) => own.map((impact, k) => <Affected key={k} impact={impact} {...props} />)}
          </ShowMore>
        </li>
      )}
    </ShowMoreList>
  );
}
