import { SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { fieldApplies } from "@/components/fields/apply-input";
import { poolFieldsOf, scopesOf, selectionKey, type Selection } from "@/components/fields/selection";
import { FindingCounts } from "@/components/plan/summary";
import { Badge } from "@/components/ui/badge";
import { lazyView } from "@/components/ui/lazy-view";
import { SearchBox } from "@/components/ui/search-box";
import { Empty } from "@/components/ui/states";
import { labelOf, type Field, type Scope } from "@/lib/design/fields";
import { isPoolList } from "@/lib/design/path";
import { ALL_ARGUMENTS } from "@/lib/engine/arguments/fields";
import type { Cloud } from "@/lib/engine/cloud";
import { hasLink, useDesigner } from "../context";
import { focusInspector } from "../focus";
import { isInvalid } from "../state/editor";
import { OverrideCount } from "../template-views";
import { useOfferedArguments } from "./arguments";
import { Disclosure, useSections } from "./disclosure";
import { FieldEditor } from "./field-editor";
import { baselineValueIfEdited, findingsByField, visibleFieldAt } from "./field-status";
import { ImportedValues } from "./imported-values";

const AllArguments = lazyView(async () => (await import("./all-arguments")).AllArguments);
const MatchingTypes = lazyView(async () => (await import("./matching-types")).MatchingTypes);

function fieldsFor(cloud: Cloud, { part, pools }: Selection): Field[] {
  if (isPoolList(part))
    return poolFieldsOf(cloud, part).filter(({ path }) => pools.length === 1 || path[0] !== "name");
  return cloud.fields.filter(({ path }) => (path[0] === "network") === (part === "network"));
}

/** Terraform's names count too, since people who know the provider search by them. */
const searchText = (field: Field, scope: Scope) =>
  [labelOf(field, scope), field.group, field.help, field.sets].join(" ");

/** The selection's fields, in the sections that its cloud gives them. */
export function FieldGroups() {
  const { editor, design, review, selection, revealed, typed, roleOf } = useDesigner();
  const { query, setQuery, searching, matches, setOpen, sectionOf } = useSections();
  const [lastRevealed, setLastRevealed] = useState<object>();

  const targetOf = (field: Field) => ({ ...selection, field });
  // A field with invalid input stays visible even when it no longer applies, so that the input can be discarded.
  const invalid = new Set(typed.filter(isInvalid).map(({ target }) => target.field));
  // So does a field whose unused value has a finding, so that the link from that finding leads to it.
  const isShown = (field?: Field) => !field || roleOf?.(targetOf(field)) !== "hidden";
  const all = fieldsFor(editor.cloud, selection).filter(isShown);
  const unused = findingsByField(all, selection, {
    ...review,
    findings: review.findings.filter(({ rule }) => rule === "unused-field"),
  });
  const designed = all.filter(
    (field) => invalid.has(field) || unused.has(field) || fieldApplies(design, targetOf(field)),
  );
  const offered = useOfferedArguments(review, selection).filter(({ field, owner }) =>
    isShown(field ?? owner?.field),
  );
  const argumentFields = offered.flatMap(({ field }) => field ?? []);
  const fields = [...designed, ...argumentFields];
  const wanted = revealed && visibleFieldAt(fields, selection, revealed.path);
  if (revealed !== lastRevealed) {
    setLastRevealed(revealed);
    if (wanted) {
      setQuery("");
      setOpen(wanted.group, true);
    }
  }

  useEffect(() => {
    if (revealed && !wanted) focusInspector();
  }, [revealed, wanted]);

  const [scope] = scopesOf(design, selection);
  const found = designed.filter((field) => matches(searchText(field, scope)));
  const foundArguments = offered.filter(({ key }) => matches(key));
  const groups = [
    ...new Set(found.map(({ group }) => group)),
    ...(foundArguments.length > 0 ? [ALL_ARGUMENTS] : []),
  ];
  const findings = findingsByField(fields, selection, review);
  // A starting value, such as a zone, is checked in each cluster that gets it.
  for (const field of fields) if (roleOf?.(targetOf(field)) === "starting") findings.delete(field);
  const isEdited = (field: Field) => baselineValueIfEdited(review, targetOf(field)) !== undefined;
  const editorOf = (field: Field) => (
    <FieldEditor
      key={`${selectionKey(selection)} ${field.path.join()}`}
      target={targetOf(field)}
      findings={findings.get(field) ?? []}
      revealed={field === wanted ? revealed : undefined}
    />
  );

  return (
    <>
      <div className="border-b px-4 pb-3">
        <SearchBox label="Find a setting" value={query} onChange={setQuery} />
      </div>
      <div className="relative min-h-0 flex-1 scroll-pt-24 scroll-pb-48 overflow-y-auto pb-12">
        {groups.length === 0 && (
          <Empty icon={SearchX} title="No matching setting on this tab">
            Try the other tabs. Some settings appear only after you turn on a related setting.
          </Empty>
        )}
        {groups.map((group, i) => {
          const own =
            group === ALL_ARGUMENTS ? argumentFields : found.filter((field) => field.group === group);
          const edited = own.filter(isEdited).length;
          const set = group === ALL_ARGUMENTS ? offered.filter(({ isSet }) => isSet).length : 0;
          return (
            <Disclosure
              key={group}
              {...sectionOf(group, i)}
              badges={
                <>
                  {set > 0 && <Badge label={`${set} set`} />}
                  {hasLink(design, selection) && <OverrideCount fields={own} />}
                  {edited > 0 && <Badge tone="accent" label={`${edited} edited`} />}
                  <FindingCounts findings={own.flatMap((field) => findings.get(field) ?? [])} />
                </>
              }
            >
              {group === ALL_ARGUMENTS ? (
                <AllArguments
                  offered={foundArguments}
                  searching={searching}
                  pinned={(field) =>
                    field === wanted || isEdited(field) || typed.some(({ target }) => target.field === field)
                  }
                  editorOf={editorOf}
                />
              ) : (
                own.map(editorOf)
              )}
              {own.some(({ path }) => path[0] === "requirements") && <MatchingTypes />}
            </Disclosure>
          );
        })}
        {!searching && <ImportedValues />}
      </div>
    </>
  );
}
