import clsx from "clsx";
import { Command } from "cmdk";
import { ChevronDown, Search } from "lucide-react";
import { Popover } from "radix-ui";
import { useState } from "react";
import { cloudLabel } from "@/components/cluster/badges";
import { describeError } from "@/components/data/api";
import { useClusters } from "@/components/data/queries";

interface Props {
  label: string;
  name: string | undefined;
  /** The cluster on the other side, which is not offered. */
  otherId: string | undefined;
  onPick(id: string): void;
}

function ClusterList({ otherId, onPick }: Pick<Props, "otherId" | "onPick">) {
  const [query, setQuery] = useState("");
  const clusters = useClusters({ q: query.trim() });
  const listed = (clusters.data ?? []).filter(({ id }) => id !== otherId);
  const [active, setActive] = useState("");
  return (
    <Command
      label="Search clusters"
      shouldFilter={false}
      value={listed.some(({ id }) => id === active) ? active : (listed[0]?.id ?? "")}
      onValueChange={setActive}
    >
      <div className="flex items-center gap-2 border-b px-3">
        <Search className="text-faint" />
        <Command.Input
          value={query}
          onValueChange={setQuery}
          maxLength={100}
          placeholder="Search by name, region or version"
          className="h-10 w-full outline-none"
        />
      </div>
      <Command.List className="max-h-72 overflow-y-auto p-1">
        <Command.Empty className="p-4 text-center text-faint">
          {clusters.error ? describeError(clusters.error) : clusters.data ? "No other clusters." : "Loading…"}
        </Command.Empty>
        {listed.map(({ id, name, cloud, region, identity }) => (
          <Command.Item key={id} value={id} onSelect={() => onPick(id)} className="option">
            <span className="truncate">{name}</span>
            <span className="ml-auto max-w-3/5 shrink-0 truncate text-xs text-faint">
              {[cloudLabel(cloud), region, identity?.account].filter(Boolean).join(" · ")}
            </span>
          </Command.Item>
        ))}
      </Command.List>
      {clusters.hasNextPage && (
        <p className="border-t px-3 py-1.5 text-2xs text-faint">Search to find the other clusters.</p>
      )}
    </Command>
  );
}

export function ClusterPicker({ label, name, otherId, onPick }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger role="combobox" aria-label={label} className="control flex items-center gap-2">
        <span className={clsx("flex-1 truncate", name ? "font-medium" : "text-faint")}>
          {name ?? "Choose a cluster"}
        </span>
        <ChevronDown className="text-faint" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Choose a cluster"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="popup w-(--radix-popover-trigger-width) min-w-72"
        >
          <ClusterList otherId={otherId} onPick={(id) => (setOpen(false), onPick(id))} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
