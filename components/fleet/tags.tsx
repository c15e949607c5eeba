import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { apiQuery } from "@/components/data/queries";
import { Badge } from "@/components/ui/badge";
import { Select } from "@/components/ui/select";
import { splitTag, tagTexts, type Tags, type TagsInUse } from "@/lib/api/tags";

export const useTagsInUse = () => useQuery(apiQuery<TagsInUse>("/tags")).data?.items ?? [];

/** A value such as `production` needs no key beside it, but `true` or `2` does. */
const shortText = (tag: string) => (/=(true|false|yes|no|on|off|[\d.]+)$/.test(tag) ? tag : splitTag(tag)[1]);

/** The first few tags of a cluster, for a row of a list. */
export function TagBadges({ tags, most }: { tags: Tags; most: number }) {
  const all = tagTexts(tags);
  return (
    <>
      {all.slice(0, most).map((tag) => (
        <Badge key={tag} label={shortText(tag)} title={tag} />
      ))}
      {all.length > most && <Badge label={`+${all.length - most}`} title={all.slice(most).join(", ")} />}
    </>
  );
}

export function TagFilter({ chosen, onChange }: { chosen: string[]; onChange(tags: string[]): void }) {
  const options = useTagsInUse()
    .map(({ key, value, clusters }) => ({
      value: `${key}=${value}`,
      aside: <span className="text-xs text-faint tabular-nums">{clusters}</span>,
    }))
    .filter(({ value }) => !chosen.includes(value));
  return (
    <>
      {options.length > 0 && (
        <Select
          aria-label="Filter by tag"
          placeholder="Filter by tag"
          className="w-36"
          value={undefined}
          options={options}
          onChange={(tag) => onChange([...chosen, tag])}
        />
      )}
      {chosen.map((tag) => (
        <button
          key={tag}
          type="button"
          aria-label={`Remove the filter ${tag}`}
          onClick={() => onChange(chosen.filter((other) => other !== tag))}
          className="flex h-8 max-w-full items-center gap-1.5 rounded-md bg-accent-tint px-2.5 font-medium text-accent"
        >
          <span className="truncate">{tag}</span>
          <X />
        </button>
      ))}
    </>
  );
}
