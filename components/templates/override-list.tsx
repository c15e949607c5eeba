import type { ReactNode } from "react";
import { ShowMoreList } from "@/components/ui/show-more";
import type { Override } from "@/lib/workflows/templates/overrides";

interface Props<T> {
  overrides: T[];
  action?(override: T): ReactNode;
}

export function OverrideList<T extends Omit<Override, "path">>({ overrides, action }: Props<T>) {
  return (
    <ShowMoreList items={overrides} step={12} label="Overrides" className="space-y-1.5 text-xs">
      {(override, i) => (
        <li key={i} className="flex items-start gap-4">
          <div className="grid min-w-0 flex-1 gap-x-4 wrap-anywhere sm:grid-cols-2">
            <span className="text-soft">{override.label}</span>
            <span className="line-clamp-4">
              <span className="font-medium">{override.value}</span>{" "}
              <span className="text-faint">(template: {override.templateValue})</span>
            </span>
          </div>
          {action?.(override)}
        </li>
      )}
    </ShowMoreList>
  );
}

/** Names the pool in each label, for a list that covers several. */
export const ofPool = <T extends { label: string }>(pool: unknown, overrides: T[]) =>
  pool
    ? overrides.map((override) => ({ ...override, label: `${String(pool)} › ${override.label}` }))
    : overrides;
