import { LayoutTemplate } from "lucide-react";
import { useMemo } from "react";
import { summaryOf } from "@/components/templates/labels";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { ShowMoreList } from "@/components/ui/show-more";
import { Empty } from "@/components/ui/states";
import { Labeled } from "@/components/ui/text-field";
import type { Template } from "@/lib/api/templates";
import { groupBy } from "@/lib/design/collections";
import type { PoolList } from "@/lib/design/path";
import { listOf } from "@/lib/design/words";
import type { Cloud } from "@/lib/engine/cloud";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import { overridesOf } from "@/lib/workflows/templates/overrides";
import type { Target } from "./targets";

interface Props {
  list: PoolList | undefined;
  clouds: Cloud[];
  targets: Target[];
  /** The team's templates that suit the clusters and the list. */
  templates: Template[];
  template: Template | undefined;
  onChange(id: string): void;
}

const linkOf = ({ pool, design }: Target) => (pool ?? design).template;

/** Overrides are listed by setting, since a fleet repeats them and a stray one then stands out. */
function Outcome({ list, targets, template }: Pick<Props, "list" | "targets"> & { template: Template }) {
  const noun = list ? "pool" : "cluster";
  const { linking, bySetting } = useMemo(() => {
    const linking = targets.filter((target) => linkOf(target)?.id !== template.id);
    const overrides = linking.flatMap(({ cloud, design, name }) =>
      overridesOf(cloud, design, list ? [list, name] : [], template),
    );
    const bySetting = [...groupBy(overrides, ({ label }) => label).values()];
    return { linking, bySetting: bySetting.sort((a, b) => b.length - a.length) };
  }, [list, targets, template]);
  const others = linking.flatMap((target) => linkOf(target)?.name ?? []);
  const already = targets.length - linking.length;
  return (
    <div className="space-y-3 bg-page p-4">
      <p role="status" className="font-medium">
        {counted(linking.length, noun)} will be linked
        {already > 0 && `, and ${counted(already, `${noun} is`, `${noun}s are`)} already linked`}
      </p>
      {others.length > 0 && (
        <Notice tone="warn">
          {counted(others.length, noun)} will stop following {listOf([...new Set(others)], 3)}.
        </Notice>
      )}
      {linking.length > 0 && (
        <p className="text-soft">
          {bySetting.length > 0
            ? "These values are kept as overrides:"
            : "No values differ from the template."}
        </p>
      )}
      <ShowMoreList items={bySetting} step={12} label="Overrides" className="space-y-2 text-xs empty:hidden">
        {(same) => (
          <li key={same[0].label} className="wrap-anywhere">
            <p className="flex justify-between gap-3">
              <span className="font-medium">{same[0].label}</span>
              <span className="shrink-0 text-soft">{counted(same.length, noun)}</span>
            </p>
            <p className="line-clamp-2 text-soft">
              {listOf([...new Set(same.map(({ value }) => value))], 3)}
            </p>
            <p className="line-clamp-2 text-faint">In the template: {same[0].templateValue}</p>
          </li>
        )}
      </ShowMoreList>
    </div>
  );
}

export function LinkCard({ clouds, templates, template, onChange, ...common }: Props) {
  return (
    <aside aria-label="Template" className="card divide-y overflow-hidden">
      {templates.length === 0 ? (
        <Empty icon={LayoutTemplate} title="No template to link to">
          {clouds.length > 1
            ? "A template is for one cloud, so select the clusters of one cloud."
            : "To create one, choose “Save as a template” from the Template menu in the designer."}
        </Empty>
      ) : (
        <div className="p-4">
          <Labeled label="Template" help="Linking changes no value.">
            {(labelProps) => (
              <Select
                {...labelProps}
                placeholder="Choose a template"
                value={template?.id}
                options={templates.map((own) => ({ value: own.id, label: own.name, hint: summaryOf(own) }))}
                onChange={onChange}
              />
            )}
          </Labeled>
        </div>
      )}
      {template && <Outcome {...common} template={template} />}
    </aside>
  );
}
