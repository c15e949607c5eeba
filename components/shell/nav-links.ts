import { Boxes, CalendarClock, FileSearch, Layers, LayoutTemplate, ScrollText, Settings } from "lucide-react";

export const NAV_LINKS = [
  { label: "Fleet", href: "/", icon: Boxes },
  { label: "Review a plan", href: "/review", icon: FileSearch },
  { label: "Upgrades", href: "/upgrades", icon: CalendarClock },
  { label: "Rounds", href: "/rounds", icon: Layers },
  { label: "Templates", href: "/templates", icon: LayoutTemplate },
  { label: "Audit log", href: "/audit", icon: ScrollText },
  { label: "Settings", href: "/settings", icon: Settings },
];
