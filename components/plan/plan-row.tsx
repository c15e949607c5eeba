import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { Badge, type BadgeSpec } from "@/components/ui/badge";
import type { Impact } from "@/lib/engine/impact/rule";
import { impactBadge } from "./badges";
import { DiscussButton } from "./discuss";

interface Props {
  address: string;
  /** The two parts of the title, such as a resource's type and its name. */
  kind: string;
  name: string;
  reasons: string[];
  impact?: Impact;
  badge: BadgeSpec;
  open: boolean;
  onToggle(): void;
}

/** The heading of a resource or a YAML document in the plan. */
export function PlanRow({ address, kind, name, reasons, impact, badge, open, onToggle }: Props) {
  return (
    <div className="group flex">
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="flex min-w-0 flex-1 items-start gap-2 px-4 py-2 text-left -outline-offset-2 hover:bg-wash/70 @max-md:flex-wrap"
      >
        <ChevronRight className={clsx("mt-0.75 text-faint transition-transform", open && "rotate-90")} />
        <span className="min-w-0 flex-1">
          <span className="font-mono text-xs wrap-anywhere">
            <span className="text-faint">{kind}</span>
            <wbr />
            <span className="font-medium">{name}</span>
          </span>
          {reasons.length > 0 && (
            <span className="block text-xs wrap-anywhere text-soft">{reasons.join(" ")}</span>
          )}
        </span>
        <span className="flex flex-wrap gap-1 @max-md:w-full @max-md:pl-5.5 @md:justify-end @md:@max-xl:w-min">
          {impact && <Badge {...impactBadge(impact)} />}
          <Badge {...badge} />
        </span>
      </button>
      <DiscussButton address={address} />
    </div>
  );
}
