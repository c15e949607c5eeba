import { Command } from "cmdk";
import {
  Box,
  GitCompareArrows,
  GitPullRequest,
  Import,
  Keyboard,
  Layers,
  LogOut,
  Plus,
  Search,
  type LucideIcon,
} from "lucide-react";
import { useTheme } from "next-themes";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useChanges, useClusters } from "@/components/data/queries";
import { useCan } from "@/components/data/session";
import { signOutAndRedirect, THEMES } from "./account-menu";
import { NAV_LINKS } from "./nav-links";

interface Entry {
  key?: string;
  label: string;
  hint?: string;
  icon: LucideIcon;
  run(): void;
}

const MAX_RESULTS = 6;

const CREATE_LINKS = [
  { label: "New cluster", href: "/new", icon: Plus },
  { label: "Import a cluster", href: "/import", icon: Import },
  { label: "New upgrade round", href: "/rounds/new", icon: Layers },
];

export default function CommandPalette({ onClose, onShortcuts }: { onClose(): void; onShortcuts(): void }) {
  const router = useRouter();
  const { setTheme } = useTheme();
  const can = useCan();
  const [query, setQuery] = useState("");
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const clusters = useClusters({ q: query.trim(), limit: String(MAX_RESULTS) });
  const changes = useChanges({ status: "open" });
  const going = (href: string) => () => router.push(href);
  const matching = (entries: Entry[]) =>
    entries.filter(({ label, hint }) =>
      `${label} ${hint ?? ""}`.toLowerCase().includes(query.trim().toLowerCase()),
    );
  const groups: Record<string, Entry[]> = {
    Clusters: matching(
      (clusters.data ?? []).map(({ id, name, region, version }) => ({
        key: id,
        label: name,
        hint: `${region} · ${version}`,
        icon: Box,
        run: going(`/clusters/${id}`),
      })),
    ),
    "Open changes": matching(
      (changes.data ?? []).map(({ id, number, title, clusterName }) => ({
        key: id,
        label: title,
        hint: `${clusterName} #${number}`,
        icon: GitPullRequest,
        run: going(`/changes/${id}`),
      })),
    ).slice(0, MAX_RESULTS),
    Commands: matching([
      ...[...(can("editor") ? CREATE_LINKS : []), ...NAV_LINKS].map(({ href, ...place }) => ({
        ...place,
        run: going(href),
      })),
      { label: "Compare clusters", icon: GitCompareArrows, run: going("/compare") },
      ...THEMES.map(({ id, label, icon }) => ({ label: `${label} theme`, icon, run: () => setTheme(id) })),
      { label: "Keyboard shortcuts", icon: Keyboard, run: onShortcuts },
      { label: "Sign out", icon: LogOut, run: signOutAndRedirect },
    ]),
  };
  const listed = Object.values(groups)
    .flat()
    .map(({ key, label }) => key ?? label);
  const [chosen, setChosen] = useState("");
  return (
    <Command.Dialog
      open
      label="Search and commands"
      shouldFilter={false}
      value={listed.includes(chosen) ? chosen : (listed[0] ?? "")}
      onValueChange={setChosen}
      onOpenChange={() => (onClose(), setTimeout(() => opener?.focus()))}
      overlayClassName="fixed inset-0 z-40 bg-scrim"
      contentClassName="popup fixed inset-x-4 top-[14vh] mx-auto max-w-xl"
    >
      <div className="flex items-center gap-2 border-b px-4">
        <Search className="text-faint" />
        <Command.Input
          value={query}
          onValueChange={setQuery}
          maxLength={100}
          placeholder="Search clusters, changes and commands"
          className="h-12 w-full outline-none"
        />
      </div>
      <Command.List className="max-h-96 overflow-y-auto p-1.5">
        <Command.Empty className="p-4 text-center text-faint">No results.</Command.Empty>
        {Object.entries(groups).map(
          ([heading, entries]) =>
            entries.length > 0 && (
              <Command.Group
                key={heading}
                heading={<span className="block px-2 pt-2 pb-1 text-xs text-faint">{heading}</span>}
              >
                {entries.map(({ key, label, hint, icon: Icon, run }) => (
                  <Command.Item
                    key={key ?? label}
                    value={key ?? label}
                    onSelect={() => (onClose(), run())}
                    className="option"
                  >
                    <Icon className="text-faint" />
                    <span className="truncate">{label}</span>
                    <span className="ml-auto shrink-0 text-xs text-faint">{hint}</span>
                  </Command.Item>
                ))}
              </Command.Group>
            ),
        )}
      </Command.List>
    </Command.Dialog>
  );
}
