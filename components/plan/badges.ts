import {
  ArrowRightLeft,
  BellOff,
  CircleAlert,
  CircleHelp,
  Feather,
  Info,
  Minus,
  OctagonX,
  PencilLine,
  Plus,
  RefreshCw,
  Repeat,
  Sprout,
  TriangleAlert,
  Unlink,
  Unplug,
  ZapOff,
} from "lucide-react";
import type { BadgeSpec, Tone } from "@/components/ui/badge";
import type { Headline } from "@/lib/engine/headline";
import type { Severity } from "@/lib/engine/checks/rule";
import { LEVEL_LABELS, type Impact, type Level } from "@/lib/engine/impact/rule";
import type { DocumentChange } from "@/lib/terraform/documents";
import type { ResourceChange } from "@/lib/terraform/plan/plan";

/** Worst first. */
const ACTIONS = {
  delete: { tone: "bad", icon: Minus, label: "Destroy" },
  replace: { tone: "bad", icon: RefreshCw, label: "Replace" },
  doubt: { tone: "warn", icon: RefreshCw, label: "May replace" },
  update: { tone: "accent", icon: PencilLine, label: "Update" },
  create: { tone: "good", icon: Plus, label: "Create" },
  forget: { tone: "neutral", icon: Unlink, label: "Remove from state" },
  move: { tone: "neutral", icon: ArrowRightLeft, label: "Move" },
} satisfies Record<string, BadgeSpec>;

export const RENAME_BADGE: BadgeSpec = { ...ACTIONS.replace, label: "Rename" };

const PARTIAL_BADGES = new Map<BadgeSpec | undefined, BadgeSpec>([
  [ACTIONS.delete, { ...ACTIONS.delete, tone: "warn", label: "Destroys resources" }],
  [ACTIONS.replace, { ...ACTIONS.replace, label: "Replaces resources" }],
  [ACTIONS.doubt, { ...ACTIONS.doubt, label: "May replace resources" }],
]);

const ORDER: BadgeSpec[] = Object.values(ACTIONS);

export interface BadgedChange {
  change: ResourceChange;
  badge: BadgeSpec;
}

/** Pairs each changed resource with its badge, with the most destructive action first. */
export function withBadges(changes: ResourceChange[]): BadgedChange[] {
  const marked = changes.flatMap((change): BadgedChange[] => {
    if (change.action === "no-op") {
      const badge = change.forgotten ? ACTIONS.forget : change.previousAddress && ACTIONS.move;
      return badge ? [{ change, badge }] : [];
    }
    const doubtful = change.action === "update" && change.doubts.length > 0;
    return [{ change, badge: ACTIONS[doubtful ? "doubt" : change.action] }];
  });
  const lesser = ({ change }: BadgedChange) => Number(!change.source.main);
  return marked.sort((a, b) => ORDER.indexOf(a.badge) - ORDER.indexOf(b.badge) || lesser(a) - lesser(b));
}

/**
 * The badge for the cluster, the network or a pool as a whole. Deleting a firewall rule does not destroy the
 * network, and replacing a subnet is more than an update.
 */
export function badgeForPart(changes: ResourceChange[]): BadgeSpec | undefined {
  const marked = withBadges(changes);
  const main = marked.find(({ change }) => change.source.main);
  if (main) return main.badge;
  if (marked.length === 0) return undefined;
  const alike = marked.length === changes.length && marked.every(({ badge }) => badge === marked[0]?.badge);
  if (alike) return marked[0]?.badge;
  const worst = marked.find(({ badge }) => badge === ACTIONS.replace) ?? marked[0];
  return PARTIAL_BADGES.get(worst?.badge) ?? ACTIONS.update;
}

const DOCUMENT_BADGES: Partial<Record<DocumentChange["action"], BadgeSpec>> = {
  delete: { ...ACTIONS.delete, label: "Delete" },
  replace: ACTIONS.replace,
  update: ACTIONS.update,
  create: ACTIONS.create,
};

const LEAVES_BUNDLE: BadgeSpec = { ...ACTIONS.forget, label: "Remove from bundle" };

/** Pairs each changed document with its badge, with the most destructive action first. */
export const documentsWithBadges = (documents: DocumentChange[] = []) =>
  Object.entries(DOCUMENT_BADGES).flatMap(([action, badge]) =>
    documents
      .filter((change) => change.action === action)
      .map((change) => ({ change, badge: change.forgotten ? LEAVES_BUNDLE : badge })),
  );

/** A change of its node class updates a Karpenter pool too. */
export function badgeForNodePool(documents: DocumentChange[], address: string): BadgeSpec | undefined {
  const changed = documents.filter(({ action, pools }) => action !== "no-op" && pools.includes(address));
  const own = changed.find((change) => change.address === address);
  return changed.length > 0 ? DOCUMENT_BADGES[own?.action ?? "update"] : undefined;
}

export const SEVERITY_BADGES: Record<Severity, BadgeSpec> = {
  error: { tone: "bad", icon: CircleAlert, label: "Error" },
  warning: { tone: "warn", icon: TriangleAlert, label: "Warning" },
  note: { tone: "neutral", icon: Info, label: "Note" },
};

export const WAIVED_BADGE: BadgeSpec = { tone: "neutral", icon: BellOff, label: "Waived" };

export const HEADLINE_TONES: Record<Headline["tone"], Tone> = {
  none: "neutral",
  safe: "good",
  caution: "warn",
  danger: "bad",
};

/** For a change whose readiness the headline does not cover. A green tick would read as "ready". */
export const withoutTick = (headline: Headline): Headline =>
  headline.tone === "safe" ? { ...headline, tone: "none" } : headline;

const impact = (level: Level, tone: Tone, icon: BadgeSpec["icon"]): BadgeSpec => ({
  tone,
  icon,
  label: LEVEL_LABELS[level],
});

export const IMPACT_BADGES: Record<Level, BadgeSpec> = {
  none: impact("none", "neutral", Feather),
  "new-nodes": impact("new-nodes", "neutral", Sprout),
  unknown: impact("unknown", "warn", CircleHelp),
  "api-outage": impact("api-outage", "warn", Unplug),
  drained: impact("drained", "warn", Minus),
  rolling: impact("rolling", "warn", Repeat),
  undrained: impact("undrained", "bad", ZapOff),
  "cluster-lost": impact("cluster-lost", "bad", OctagonX),
};

/** A change that is harmless by itself shows the impact that it causes elsewhere. */
export const impactBadge = ({ level, leadsTo }: Impact): BadgeSpec =>
  leadsTo
    ? { ...IMPACT_BADGES[leadsTo.level], label: `Causes: ${LEVEL_LABELS[leadsTo.level]}` }
    : IMPACT_BADGES[level];
