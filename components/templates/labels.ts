import { Boxes, CircleArrowUp, CircleCheck, Server, ShipWheel, type LucideIcon } from "lucide-react";
import type { BadgeSpec } from "@/components/ui/badge";
import type { Template } from "@/lib/api/templates";

export const KINDS: Record<Template["kind"], { noun: string; icon: LucideIcon }> = {
  pool: { noun: "pool", icon: Server },
  karpenterPool: { noun: "Karpenter pool", icon: Boxes },
  cluster: { noun: "cluster", icon: ShipWheel },
};

export const UP_TO_DATE: BadgeSpec = { tone: "good", icon: CircleCheck, label: "Up to date" };
export const BEHIND: BadgeSpec = { tone: "warn", icon: CircleArrowUp, label: "Behind" };

const MAX_SUMMARY = 160;

/** What a list of choices says about a template. */
export function summaryOf({ description, version }: Template): string {
  if (!description) return `Version ${version}`;
  return description.length > MAX_SUMMARY ? `${description.slice(0, MAX_SUMMARY)}…` : description;
}
