import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CirclePlay,
  CircleX,
  Eye,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { READY_BADGE } from "@/components/change/change-list";
import { withoutTick } from "@/components/plan/badges";
import { HeadlineLine, ListedCounts } from "@/components/plan/summary";
import type { BadgeSpec } from "@/components/ui/badge";
import { whole } from "@/lib/engine/estimate/format";
import type { Headline } from "@/lib/engine/headline";
import type { RoundSummary } from "@/lib/api/rounds";
import type { Upgrade } from "@/lib/api/upgrades";
import type { Counts } from "@/lib/terraform/plan/plan";
import { countedOf } from "@/lib/workflows/bulk-edit/counts";
import { stageOf, type Stage } from "@/lib/workflows/upgrade/stage";
import type { StepFacts } from "@/lib/workflows/upgrade/step";
import { StepDetails } from "./step-details";

export const UPGRADE_BADGES: Record<
  Stage | Exclude<(Upgrade | RoundSummary)["status"], "active">,
  BadgeSpec
> = {
  "not-started": { tone: "neutral", icon: CircleDashed, label: "Not started" },
  "in-review": { tone: "warn", icon: Eye, label: "In review" },
  "changes-requested": { tone: "bad", icon: CircleX, label: "Changes requested" },
  ready: READY_BADGE,
  "in-progress": { tone: "accent", icon: CirclePlay, label: "In progress" },
  blocked: { tone: "warn", icon: TriangleAlert, label: "Blocked" },
  paused: { tone: "warn", icon: CirclePause, label: "Paused" },
  done: { tone: "good", icon: CircleCheck, label: "Done" },
  incomplete: { tone: "warn", icon: TriangleAlert, label: "Incomplete" },
  abandoned: { tone: "neutral", icon: Ban, label: "Abandoned" },
  canceled: { tone: "neutral", icon: Ban, label: "Canceled" },
};

export const upgradeBadge = ({ status, steps, obstacle }: Upgrade) =>
  UPGRADE_BADGES[status === "active" ? stageOf(steps, obstacle !== null) : status];

export const roundBadge = ({ status, started }: RoundSummary) =>
  UPGRADE_BADGES[status !== "active" ? status : started ? "in-progress" : "not-started"];

export function roundProgress({ kind, target, clusters, finished, upgraded }: RoundSummary): string {
  if (kind === "edit")
    return `${countedOf(upgraded, clusters, "cluster")} done${finished > upgraded ? `, ${whole(finished - upgraded)} left out` : ""}`;
  const stopped = finished > upgraded ? `, ${whole(finished - upgraded)} stopped before that version` : "";
  return `${countedOf(upgraded, clusters, "cluster")} upgraded to ${target}${stopped}`;
}

interface StepProps {
  step: StepFacts;
  title?: ReactNode;
  badges?: ReactNode;
  headline: Headline;
  counts: Counts;
  children?: ReactNode;
}

export function StepRow({ step, title = step.title, badges, headline, counts, children }: StepProps) {
  return (
    <li aria-label={step.title} className="flex gap-3 p-4">
      <span className="grid size-5 shrink-0 place-items-center rounded-full bg-wash text-2xs font-semibold text-soft">
        {step.number}
      </span>
      <div className="min-w-0 flex-1 space-y-1.5">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="mr-auto font-medium wrap-anywhere">{title}</h3>
          {badges}
          <ListedCounts counts={counts} />
        </div>
        <HeadlineLine wrap headline={withoutTick(headline)} />
        <StepDetails step={step} />
        {children}
      </div>
    </li>
  );
}

export const ReadinessFrame = ({ children }: { children: ReactNode }) => (
  <div role="group" aria-label="Readiness" className="my-2.5 overflow-hidden rounded-lg border empty:hidden">
    {children}
  </div>
);
