import { useMemo, useState } from "react";
import { Pending } from "@/components/data/pending";
import { PreviewButton, PreviewError, type Candidates } from "@/components/rounds/new-round-parts";
import { asRoundName, useNewRound } from "@/components/rounds/use-new-round";
import { WaveClusters, WaveFields } from "@/components/rounds/wave-editor";
import { PageHeading } from "@/components/shell/page";
import { Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import type { ClusterEditPreview } from "@/lib/api/bulk-edit";
import { sortedBy } from "@/lib/design/collections";
import type { Field } from "@/lib/design/fields";
import { plural } from "@/lib/design/words";
import { formatOf } from "@/lib/workflows/bulk-edit/check";
import { keyOfField } from "@/lib/workflows/bulk-edit/settings";
import { BulkInspector } from "./bulk-inspector";
import { actionOf, listOfDraft, nameOf, NEW_DRAFT, readDraft, selectorOf, type Input } from "./draft";
import { EditCard, NewValues } from "./edit-card";
import { EditPreview } from "./edit-preview";
import { clusterTargets, labelFor, matchedTargets, presetTargets, withSettings } from "./targets";
import { useMembers } from "./use-members";

export function EditForm({ clusters, areSelected, leftOut }: Candidates) {
  const round = useNewRound<ClusterEditPreview>(clusters, areSelected);
  const [draft, setDraft] = useState(NEW_DRAFT);
  const loaded = useMembers(clusters);
  const [list, action, { part, selector }] = [listOfDraft(draft), actionOf(draft), draft];
  const { preset } = draft.newPool;
  const members = useMemo(
    () => round.members.flatMap(({ id }) => loaded.data?.get(id) ?? []),
    [round.members, loaded.data],
  );
  const targets = useMemo(() => {
    if (!list) return clusterTargets(members);
    if (action === "add") return presetTargets(members, list, preset);
    return matchedTargets(members, list, selectorOf(selector));
  }, [members, list, action, preset, selector]);

  if (round.preview.data) return <EditPreview {...round.preview.data} onBack={round.preview.reset} />;
  if (!loaded.data)
    return (
      <>
        <PageHeading title="Bulk edit" />
        <Pending queries={[loaded]} />
      </>
    );

  const clouds = sortedBy([...new Set(members.map(({ cloud }) => cloud))], ({ id }) => id).filter(
    (cloud) => !list || formatOf(cloud, list),
  );
  const read = readDraft(draft, clouds);
  const { edit, settings } = read;
  const edited = withSettings(targets, settings);
  const labelOf = (field: Field) => labelFor(field, list, edited, clouds);
  const defaultName = asRoundName(nameOf(read, labelOf));
  function enter(key: string, input?: Input) {
    const own = draft.inputs[part];
    const at = own.findIndex(({ field }) => keyOfField(field) === key);
    const inputs = own.toSpliced(at < 0 ? own.length : at, 1, ...(input ? [input] : []));
    setDraft({ ...draft, inputs: { ...draft.inputs, [part]: inputs } });
  }

  const next = (
    <PreviewButton
      round={round}
      missing={targets.length === 0 ? "No pool matches" : read.missing}
      onClick={() => round.startPreview(defaultName, { edit })}
    />
  );
  return (
    <>
      <PageHeading title="Bulk edit" actions={next}>
        One edit opens a change on each cluster that it alters. You see the impact and cost first.
      </PageHeading>
      <PreviewError round={round} />
      {leftOut}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[auto_1fr]">
        <EditCard {...{ draft, members, clouds }} onChange={(own) => setDraft({ ...draft, ...own })} />
        <div className="self-stretch lg:row-span-2">
          {action === "remove" ? (
            <Notice tone="warn">
              Removing a pool deletes its nodes. The preview shows the impact on each cluster.
            </Notice>
          ) : (
            <BulkInspector
              key={part}
              {...{ list, clouds, targets, edited, settings }}
              title={action === "add" ? "The new pool" : plural(targets.length, list ? "pool" : "cluster")}
              canRename={
                action === "set" && new Set(targets.map(({ design }) => design)).size === targets.length
              }
              onChange={enter}
            />
          )}
        </div>
        <div className="space-y-6">
          {action !== "remove" && <NewValues {...{ settings, labelOf }} onRemove={enter} />}
          <CardSection title="Waves">
            <WaveFields round={round} defaultName={defaultName} />
          </CardSection>
          <WaveClusters round={round} />
        </div>
      </div>
    </>
  );
}
