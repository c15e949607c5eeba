import { TriangleAlert } from "lucide-react";
import { useMemo } from "react";
import { TextInput } from "@/components/fields/text-input";
import { Meter } from "@/components/rounds/new-round-parts";
import { Select } from "@/components/ui/select";
import { ShowMoreList } from "@/components/ui/show-more";
import { Labeled } from "@/components/ui/text-field";
import { groupBy, sortedBy, sumOf } from "@/lib/design/collections";
import type { PoolList } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import { whole } from "@/lib/engine/estimate/format";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import { TRAITS, type PoolSelector, type Trait } from "@/lib/workflows/bulk-edit/edit";
import { matchesSelector, type SelectablePool } from "@/lib/workflows/bulk-edit/select";
import { selectorOf } from "./draft";
import { poolsOf, type Member } from "./targets";

const ANY = "any";
const TRAIT_OPTIONS = Object.entries({ [ANY]: "Any", ...TRAITS }).map(([value, label]) => ({ value, label }));
const MAX_SUGGESTIONS = 100;

const PATTERNS = [
  { key: "name", label: "Name pattern", example: "nb-*", valuesOf: ({ name }: SelectablePool) => [name] },
  {
    key: "label",
    label: "Node label",
    example: "team=data",
    valuesOf: ({ labels }: SelectablePool) => Object.entries(labels).map((label) => label.join("=")),
  },
  {
    key: "machineType",
    label: "Machine type pattern",
    example: "n2-*",
    valuesOf: ({ machineTypes }: SelectablePool) => machineTypes,
  },
] as const;

const distinct = (texts: string[]) => [...new Set(texts)].sort();

interface Props {
  members: Member[];
  list: PoolList;
  selector: PoolSelector;
}

export function SelectorFields({
  members,
  list,
  selector,
  onChange,
}: Props & { onChange(next: PoolSelector): void }) {
  const inUse = useMemo(() => {
    const pools = members.flatMap((member) => poolsOf(member, list));
    return PATTERNS.map(({ valuesOf }) => distinct(pools.flatMap(valuesOf)));
  }, [members, list]);
  return (
    <div className="space-y-2 p-4">
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {PATTERNS.map(({ key, label, example }, i) => (
          <Labeled key={key} label={label}>
            {(labelProps) => (
              <TextInput
                labelProps={labelProps}
                value={selector[key] ?? ""}
                placeholder={`Such as ${example}`}
                suggestions={(inUse[i] ?? []).slice(0, MAX_SUGGESTIONS).map((value) => ({ value }))}
                onChange={(text) => onChange({ ...selector, [key]: text })}
              />
            )}
          </Labeled>
        ))}
        <Labeled label="Trait">
          {(labelProps) => (
            <Select
              {...labelProps}
              value={selector.trait ?? ANY}
              options={TRAIT_OPTIONS}
              onChange={(trait) =>
                onChange({ ...selector, trait: trait === ANY ? undefined : (trait as Trait) })
              }
            />
          )}
        </Labeled>
      </div>
      <p className="text-xs text-faint">
        A pool must meet every condition. In a pattern, * stands for any text, and a comma separates
        alternatives.
      </p>
    </div>
  );
}

/** Pools are listed by name, since a fleet repeats its names and a stray one then stands out. */
export function Matches({ members, list, selector }: Props) {
  const wanted = selectorOf(selector);
  const clusters = members.map((member) => {
    const all = poolsOf(member, list);
    const cluster = member.design.name;
    const matched = all.flatMap((pool) => (matchesSelector(pool, wanted) ? { ...pool, cluster } : []));
    return { cluster, total: all.length, matched };
  });
  const matched = clusters.flatMap((own) => own.matched);
  const total = sumOf(clusters, (own) => own.total);
  const untouched = clusters.flatMap((own) => (own.matched.length === 0 ? own.cluster : []));
  const entire = clusters.flatMap((own) =>
    own.total > 1 && own.matched.length === own.total ? own.cluster : [],
  );
  return (
    <section aria-label="Matches" className="bg-page">
      <div className="space-y-2 p-4">
        <p role="status" className="font-medium">
          {whole(matched.length)} of {whole(total)} {total === 1 ? "pool matches" : "pools match"}, in{" "}
          {whole(members.length - untouched.length)} of {whole(members.length)}{" "}
          {members.length === 1 ? "cluster" : "clusters"}
        </p>
        <Meter share={matched.length / (total || 1)} className="w-full" />
        {entire.length > 0 && (
          <p className="flex gap-1.5 wrap-anywhere text-warn">
            <TriangleAlert className="mt-0.75" />
            Every pool of {listOf(entire, 4)} matches.
          </p>
        )}
        {matched.length > 0 && untouched.length > 0 && (
          <p className="wrap-anywhere text-soft">No pool of {listOf(untouched, 4)} matches.</p>
        )}
      </div>
      <ShowMoreList
        items={sortedBy([...groupBy(matched, ({ name }) => name)], ([name]) => name)}
        step={8}
        label="Matching pools"
        className="divide-y border-t empty:hidden"
      >
        {([name, pools]) => (
          <li key={name} className="grid grid-cols-3 items-baseline gap-3 px-4 py-1.5 *:truncate">
            <span className="font-medium">{name}</span>
            <span className="text-xs text-soft">
              {listOf(distinct(pools.flatMap(({ machineTypes }) => machineTypes)), 2)}
            </span>
            <span className="text-right text-xs text-soft">
              {pools.length > 1 ? counted(pools.length, "cluster") : pools[0].cluster}
            </span>
          </li>
        )}
      </ShowMoreList>
    </section>
  );
}
