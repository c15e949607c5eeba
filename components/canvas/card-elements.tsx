import clsx from "clsx";
import { Ban, Gpu, Pin, Zap, type LucideIcon } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { FindingCounts } from "@/components/plan/summary";
import { Badge } from "@/components/ui/badge";
import { taintText } from "@/lib/design/taints";
import { plural } from "@/lib/design/words";
import type { Fact } from "@/lib/engine/model";
import { traitsOf } from "./pool-text";
import type { CardStatus, ManagedScenePool, ScenePool } from "./scene";

/** Makes a card selectable. The cards of a read-only canvas have none. */
export interface CardSelection {
  id: string;
  selected: boolean;
  onSelect(event: MouseEvent): void;
}

export const cardClasses = (selection?: CardSelection) =>
  clsx(
    "card group relative flex min-w-0 gap-2.5 bg-raised p-2.5 pr-3 transition-shadow",
    selection?.selected
      ? "border-accent ring-3 ring-accent/20"
      : ["border-edge", selection && "hover:border-faint"],
  );

export function CardIcon({
  icon: Icon,
  accent,
  children,
}: {
  icon: LucideIcon;
  accent?: boolean;
  children?: ReactNode;
}) {
  return (
    <span
      className={clsx(
        "mt-0.5 grid size-7 shrink-0 place-items-center rounded-md",
        accent ? "bg-accent-tint text-accent" : "bg-wash text-soft",
        children && "relative",
      )}
    >
      <Icon className="size-4" />
      {children}
    </span>
  );
}

export function CardName({ selection, children }: { selection?: CardSelection; children: string }) {
  if (!selection) return <span className="truncate font-medium">{children}</span>;
  return (
    <button
      type="button"
      data-card={selection.id}
      aria-pressed={selection.selected}
      title={children}
      onClick={selection.onSelect}
      className="stretched scroll-my-14 truncate font-medium text-ink"
    >
      {children}
    </button>
  );
}

export function StatusBadges({ badge, findings }: CardStatus) {
  return (
    <span className="flex shrink-0 gap-1">
      <FindingCounts findings={findings} />
      {badge && <Badge {...badge} />}
    </span>
  );
}

/** It has a line of its own, since its label is too long to fit beside the card's name. */
export const ImpactBadge = ({ impact }: CardStatus) =>
  impact && (
    <p className="flex pt-1">
      <Badge {...impact} />
    </p>
  );

export function FactList({ facts }: { facts: Fact[] }) {
  return (
    <dl className="flex flex-wrap gap-x-3.5 text-xs leading-5">
      {facts.map(({ label, value }, i) => (
        <div key={i} className="flex min-w-0 gap-1.5">
          <dt className="shrink-0 text-faint">{label}</dt>
          <dd className="truncate text-soft">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export const ExpectedNodes = ({ expectedNodes, running }: ManagedScenePool) =>
  expectedNodes !== undefined && !running && <span className="text-faint"> ({expectedNodes} expected)</span>;

export function PoolVersion({ version, versionFromImage, pinned }: ManagedScenePool) {
  if (pinned) return <Badge tone="warn" icon={Pin} label={`Pinned to ${version ?? ""}`} />;
  return (
    <span className="truncate">
      {version ?? (versionFromImage ? "Version set by the image" : "Auto-upgraded")}
    </span>
  );
}

export function PoolFeatures({ pool, wraps }: { pool: ScenePool; wraps?: boolean }) {
  const { taints, badges } = pool;
  const { capacity, accelerator } = traitsOf(pool);
  const texts = taints.map(taintText);
  return (
    <>
      {capacity && <Badge icon={Zap} label={capacity} />}
      {accelerator && <Badge icon={Gpu} label={accelerator} />}
      {badges.map((badge) => (
        <Badge key={badge} label={badge} />
      ))}
      {texts.slice(0, 2).map((taint, i) => (
        <Badge key={i} icon={Ban} wraps={wraps} title={`Taint ${taint}`} className="font-normal">
          <span className="sr-only">Taint </span>
          {taint}
        </Badge>
      ))}
      {texts.length > 2 && (
        <Badge title={texts.slice(2).join("\n")} label={`+${plural(texts.length - 2, "taint")}`} />
      )}
    </>
  );
}
