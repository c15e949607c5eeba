import { X } from "lucide-react";
import { summaryOf } from "@/components/templates/labels";
import { Badge } from "@/components/ui/badge";
import { IconButton } from "@/components/ui/button";
import { CardSection } from "@/components/ui/section";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { EmptyLine } from "@/components/ui/states";
import { Labeled, TextField } from "@/components/ui/text-field";
import type { Template } from "@/lib/api/templates";
import type { Field } from "@/lib/design/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { actionOf, listOfDraft, type Action, type Draft, type Part, type Setting } from "./draft";
import { Matches, SelectorFields } from "./pool-selector";
import { sharedPresets, type Member } from "./targets";

const PARTS: { value: Part; label: string }[] = [
  { value: "pools", label: "Node pools" },
  { value: "karpenterPools", label: "Karpenter pools" },
  { value: "cluster", label: "Cluster" },
];

const ACTIONS: { value: Action; label: string }[] = [
  { value: "set", label: "Set fields" },
  { value: "add", label: "Add a pool" },
  { value: "remove", label: "Remove pools" },
  { value: "link", label: "Link to a template" },
];

interface Props {
  draft: Draft;
  members: Member[];
  clouds: Cloud[];
  /** The team's templates that suit the clusters and the part. */
  templates: Template[];
  onChange(part: Partial<Draft>): void;
}

/** What the edit is about: which pools, a new pool, or the cluster. */
export function EditCard({ draft, members, clouds, templates, onChange }: Props) {
  const { part, selector, newPool } = draft;
  const [list, action] = [listOfDraft(draft), actionOf(draft)];
  const hasKarpenter = members.some(({ cloud, design }) => cloud.karpenter?.manager(design));
  return (
    <section aria-label="Edit" className="card divide-y overflow-hidden">
      <div className="flex flex-wrap justify-between gap-2 px-4 py-3">
        <Segmented
          label="What to edit"
          value={part}
          options={PARTS.filter(({ value }) => value !== "karpenterPools" || hasKarpenter || value === part)}
          onChange={(next) => onChange({ part: next, newPool: { ...newPool, start: "general" } })}
        />
        <Segmented
          label="Action"
          value={action}
          options={ACTIONS.filter(({ value }) => list || value === "set" || value === "link")}
          onChange={(next) => onChange({ action: next })}
        />
      </div>
      {!list ? (
        <EmptyLine>The edit applies to every cluster in the round.</EmptyLine>
      ) : action === "add" ? (
        <div className="grid gap-3 p-4 sm:grid-cols-2">
          <TextField
            label="Pool name"
            maxLength={100}
            value={newPool.name}
            onChange={(name) => onChange({ newPool: { ...newPool, name } })}
          />
          <Labeled
            label="Start from"
            help={
              templates.some(({ id }) => id === newPool.start)
                ? "Each pool is linked to this template. The values that you set are overrides."
                : "Each cluster gets this preset, with the values that you set."
            }
          >
            {(labelProps) => (
              <Select
                {...labelProps}
                value={newPool.start}
                options={[
                  ...templates.map((template) => ({
                    value: template.id,
                    label: template.name,
                    hint: summaryOf(template),
                    aside: <Badge label="Team template" />,
                  })),
                  ...sharedPresets(clouds, list).map(({ id, title, summary }) => ({
                    value: id,
                    label: title,
                    hint: clouds.length === 1 ? summary : undefined,
                  })),
                ]}
                onChange={(start) => onChange({ newPool: { ...newPool, start } })}
              />
            )}
          </Labeled>
        </div>
      ) : (
        <>
          <SelectorFields
            {...{ members, list, selector }}
            onChange={(next) => onChange({ selector: next })}
          />
          <Matches {...{ members, list, selector }} />
        </>
      )}
    </section>
  );
}

interface ValuesProps {
  settings: Setting[];
  labelOf(field: Field): string;
  onRemove(key: string): void;
}

/** All that was entered, since the inspector can hide a field behind a search or a closed section. */
export function NewValues({ settings, labelOf, onRemove }: ValuesProps) {
  return (
    <CardSection title="New values">
      {settings.length === 0 && (
        <EmptyLine>Change a setting in the inspector. All other settings keep their values.</EmptyLine>
      )}
      <ul className="divide-y">
        {settings.map(({ key, field, text, problems: [problem] }) => (
          <li key={key} className="flex items-center gap-3 py-1.5 pr-2 pl-4 wrap-anywhere">
            <span className="w-2/5 text-soft">{labelOf(field)}</span>
            <span className={`line-clamp-3 min-w-0 flex-1 ${problem ? "text-bad" : "font-medium"}`}>
              {problem?.message ?? text}
            </span>
            <IconButton small icon={X} label={`Do not set ${labelOf(field)}`} onClick={() => onRemove(key)} />
          </li>
        ))}
      </ul>
    </CardSection>
  );
}
