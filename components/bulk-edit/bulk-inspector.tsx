import { SearchX } from "lucide-react";
import { Disclosure, useSections } from "@/components/designer/inspector/disclosure";
import { Badge } from "@/components/ui/badge";
import { SearchBox } from "@/components/ui/search-box";
import { ShowMore } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { groupBy } from "@/lib/design/collections";
import type { Field } from "@/lib/design/fields";
import type { PoolList } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import type { Cloud } from "@/lib/engine/cloud";
import { keyOfField } from "@/lib/workflows/bulk-edit/settings";
import { BulkField } from "./bulk-field";
import type { Input, Setting } from "./draft";
import { labelFor, offeredFields, type Target } from "./targets";

interface Props {
  title: string;
  list: PoolList | undefined;
  clouds: Cloud[];
  /** As they are today, and with the entered values. */
  targets: Target[];
  edited: Target[];
  settings: Setting[];
  /** Pools can be renamed only if no cluster has two of them. */
  canRename: boolean;
  onChange(key: string, input?: Omit<Input, "key">): void;
}

export function BulkInspector({ title, settings, canRename, edited, onChange, ...common }: Props) {
  const { list, clouds } = common;
  const { query, setQuery, matches, sectionOf } = useSections();
  const [first, ...others] = edited;
  const labelOf = (field: Field) => labelFor(field, list, edited, clouds);
  const settingOf = (field: Field) => settings.find(({ key }) => key === keyOfField(field));
  const found = offeredFields(clouds, list, edited, settings).filter((field) => {
    const isOffered = canRename || keyOfField(field) !== "name" || settingOf(field);
    return isOffered && matches([labelOf(field), field.group, field.help, field.sets].join(" "));
  });
  return (
    <aside
      aria-label="Inspector"
      className="card flex max-h-[calc(100dvh-11rem)] flex-col overflow-hidden lg:sticky lg:top-16"
    >
      <div className="space-y-2 border-b px-4 py-3">
        <h2 className="text-[0.9375rem] font-semibold">{title}</h2>
        {clouds.length > 1 && (
          <p className="text-xs text-faint">
            These settings mean the same on {listOf(clouds.map(({ label }) => label))}. For the others, select
            the clusters of one cloud.
          </p>
        )}
        <SearchBox label="Find a setting" value={query} onChange={setQuery} />
      </div>
      <div className="relative -mb-px min-h-0 flex-1 overflow-y-auto">
        {!first ? (
          <Empty icon={SearchX} title="Nothing to edit">
            The settings appear when the round has a {list ? "matching pool" : "cluster"}.
          </Empty>
        ) : found.length === 0 ? (
          <Empty icon={SearchX} title="No matching setting">
            Some settings appear only after you turn on a related setting.
          </Empty>
        ) : (
          [...groupBy(found, ({ group }) => group)].map(([group, fields], i) => {
            const count = fields.filter(settingOf).length;
            return (
              <Disclosure
                key={group}
                {...sectionOf(group, i)}
                badges={count > 0 && <Badge tone="accent" label={`${count} edited`} />}
              >
                <ShowMore items={fields} step={20}>
                  {(shown) =>
                    shown.map((field) => (
                      <BulkField
                        {...common}
                        key={keyOfField(field)}
                        field={field}
                        label={labelOf(field)}
                        edited={[first, ...others]}
                        setting={settingOf(field)}
                        onChange={(input) => onChange(keyOfField(field), input)}
                      />
                    ))
                  }
                </ShowMore>
              </Disclosure>
            );
          })
        )}
      </div>
    </aside>
  );
}
