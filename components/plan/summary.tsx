import { Badge, TEXT_COLORS } from "@/components/ui/badge";
import { TONE_ICONS } from "@/components/ui/notice";
import type { Headline } from "@/lib/engine/headline";
import { plural } from "@/lib/design/words";
import type { Finding } from "@/lib/engine/checks/rule";
import type { Counts } from "@/lib/terraform/plan/plan";
import { countsText } from "@/lib/terraform/render/summary";
import { HEADLINE_TONES, SEVERITY_BADGES, WAIVED_BADGE } from "./badges";

export function CountsTally({ counts }: { counts: Counts }) {
  const parts = [
    ["+", counts.add, TEXT_COLORS.good],
    ["~", counts.change, TEXT_COLORS.accent],
    ["−", counts.destroy, TEXT_COLORS.bad],
  ] as const;
  const text = countsText(counts);
  return (
    <span role="img" aria-label={text} title={text} className="inline-flex shrink-0 gap-2 font-mono text-xs">
      {parts.map(([sign, count, color]) => (
        <span key={sign} className={count > 0 ? color : "text-faint"}>
          {sign}
          {count}
        </span>
      ))}
    </span>
  );
}

/** A change in a list. Three zeros would read as no change, although it may change YAML or import resources. */
export const ListedCounts = ({ counts }: { counts: Counts }) =>
  counts.add + counts.change + counts.destroy > 0 ? (
    <CountsTally counts={counts} />
  ) : (
    <span className="shrink-0 text-right text-xs text-faint max-sm:w-24">No Terraform resource changes</span>
  );

export function HeadlineLine({ headline: { tone, text }, wrap }: { headline: Headline; wrap?: boolean }) {
  const Icon = TONE_ICONS[HEADLINE_TONES[tone]];
  return (
    <span title={text} className="flex min-w-0 items-center gap-1.5 text-soft">
      <Icon className={TEXT_COLORS[HEADLINE_TONES[tone]]} />
      <span className={wrap ? "wrap-anywhere" : "truncate"}>{text}</span>
    </span>
  );
}

/** A badge for each severity among the findings, and for the waived, with its count. It leaves out existing findings. */
export function FindingCounts({ findings }: { findings: Finding[] }) {
  return Object.entries({ ...SEVERITY_BADGES, waived: WAIVED_BADGE }).map(([kind, badge]) => {
    const count = findings.filter(
      ({ severity, waived, existing }) => !existing && (waived === undefined ? severity : "waived") === kind,
    ).length;
    const words = badge === WAIVED_BADGE ? `${count} waived` : plural(count, kind);
    return (
      count > 0 && (
        <Badge key={kind} {...badge} title={words}>
          <span aria-hidden>{count}</span>
          <span className="sr-only">{words}</span>
        </Badge>
      )
    );
  });
}
