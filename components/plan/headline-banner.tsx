import clsx from "clsx";
import { BACKGROUND_COLORS, TEXT_COLORS } from "@/components/ui/badge";
import { TONE_ICONS } from "@/components/ui/notice";
import { plural } from "@/lib/design/words";
import type { Finding } from "@/lib/engine/checks/rule";
import type { Headline } from "@/lib/engine/headline";
import { changedDocuments } from "@/lib/terraform/documents";
import type { Counts, Plan } from "@/lib/terraform/plan/plan";
import { countsText } from "@/lib/terraform/render/summary";
import { HEADLINE_TONES } from "./badges";
import { FindingCounts } from "./summary";

interface Props {
  label?: string;
  headline: Headline;
  counts: Counts;
  documents?: Plan["documents"];
  /** What else Terraform does if an unconfirmed baseline is wrong. */
  otherwise?: Plan;
  /** Links to the page's `FindingsSection`. */
  findings?: Finding[];
}

export function HeadlineBanner({
  label = "Summary",
  headline: { tone, text },
  counts,
  documents,
  otherwise,
  findings = [],
}: Props) {
  const yaml = changedDocuments({ documents }).length;
  const color = HEADLINE_TONES[tone];
  const Icon = TONE_ICONS[color];
  return (
    <section aria-label={label} className="card flex items-start gap-3.5 p-4">
      <span
        className={clsx(
          "grid size-9 shrink-0 place-items-center rounded-lg",
          BACKGROUND_COLORS[color],
          TEXT_COLORS[color],
        )}
      >
        <Icon className="size-4.5" />
      </span>
      <div className="min-w-0 flex-1">
        <p className="text-[0.9375rem] leading-snug font-medium wrap-anywhere">{text}</p>
        <div className="mt-0.5 flex flex-wrap justify-between gap-x-4 gap-y-1">
          <p className="text-faint">
            {countsText(counts)}
            {yaml > 0 && ` in Terraform, and ${plural(yaml, "YAML change")}`}
            {otherwise?.changes[0] &&
              `. Also, if the baseline does not match the cloud: ${countsText(otherwise.counts)}`}
          </p>
          {findings.some(({ existing }) => !existing) && (
            <a href="#findings" className="flex items-center gap-1 rounded-sm text-soft hover:text-ink">
              <span className="mr-1">Findings</span>
              <FindingCounts findings={findings} />
            </a>
          )}
        </div>
      </div>
    </section>
  );
}
