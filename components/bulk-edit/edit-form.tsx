import { useMemo } from "react";
import { Pending } from "@/components/data/pending";
import { useViewer } from "@/components/data/session";
import { PreviewButton, PreviewError, type Candidates } from "@/components/rounds/new-round-parts";
import { asRoundName, useNewRound } from "@/components/rounds/use-new-round";
import { useUnsent } from "@/components/rounds/use-unsent";
import { WaveClusters, WaveFields } from "@/components/rounds/wave-editor";
import { PageHeading } from "@/components/shell/page";
import { useTemplates } from "@/components/templates/queries";
import { Notice } from "@/components/ui/notice";
import { CardSection } from "@/components/ui/section";
import type { ClusterEditPreview } from "@/lib/api/bulk-edit";
import { sortedBy } from "@/lib/design/collections";
import type { Field } from "@/lib/design/fields";
import { formatOf } from "@/lib/workflows/bulk-edit/check";
import { counted } from "@/lib/workflows/bulk-edit/counts";
import { LIST_OF_KIND, type TeamTemplate } from "@/lib/workflows/templates/template";
import { BulkInspector } from "./bulk-inspector";
import {
  actionOf,
  chosenTemplate,
  listOfDraft,
  nameOf,
  NEW_DRAFT,
  readDraft,
  selectorOf,
  type Draft,
  type Input,
} from "./draft";
import { EditCard, NewValues } from "./edit-card";
import { EditPreview } from "./edit-preview";
import { LinkCard } from "./link-card";
import { addedTargets, clusterTargets, labelFor, matchedTargets, withSettings, type Member } from "./targets";
import { useMembers } from "./use-members";

function useTargets(members: Member[], draft: Draft, template: TeamTemplate | undefined) {
  const [list, action, { selector }] = [listOfDraft(draft), actionOf(draft), draft];
  const start = template ?? draft.newPool.start;
  return useMemo(() => {
    if (!list) return clusterTargets(members);
    if (action === "add") return addedTargets(members, list, start);
    return matchedTargets(members, list, selectorOf(selector));
  }, [members, list, action, start, selector]);
}

export function EditForm({ clusters, areSelected, leftOut }: Candidates) {
  const round = useNewRound<ClusterEditPreview>(clusters, areSelected);
  const [draft, setDraft] = useUnsent("edit", () => NEW_DRAFT);
  const loaded = useMembers(clusters);
  const [list, action, { part }] = [listOfDraft(draft), actionOf(draft), draft];
  const members = useMemo(
    () => round.members.flatMap(({ id }) => loaded.data?.get(id) ?? []),
    [round.members, loaded.data],
  );
  const all = sortedBy([...new Set(members.map(({ cloud }) => cloud))], ({ id }) => id);
  const clouds = all.filter((cloud) => !list || formatOf(cloud, list));
  const { teamId } = useViewer();
  // A template is for one cloud.
  const ofCloud = useTemplates(all[0]?.id ?? "", all.length === 1 ? teamId : undefined);
  const templates =
    (all.length === 1 && ofCloud.data?.filter(({ kind }) => LIST_OF_KIND[kind] === list)) || [];
  const template = chosenTemplate(draft, templates);
  const targets = useTargets(members, draft, template);

  if (round.preview.data) return <EditPreview {...round.preview.data} onBack={round.preview.reset} />;
  if (!loaded.data)
    return (
      <>
        <PageHeading title="Bulk edit" />
        <Pending queries={[loaded]} />
      </>
    );

  const read = readDraft(draft, clouds, template);
  const { edit, settings } = read;
  const edited = withSettings(targets, settings);
  const labelOf = (field: Field) => labelFor(field, list, edited, clouds);
  const defaultName = asRoundName(nameOf(read, labelOf));
  function enter(key: string, input?: Omit<Input, "key">) {
    const own = draft.inputs[part];
    const at = own.findIndex((other) => other.key === key);
    const inputs = own.toSpliced(at < 0 ? own.length : at, 1, ...(input ? [{ key, ...input }] : []));
    setDraft({ ...draft, inputs: { ...draft.inputs, [part]: inputs } });
  }

  const nothing = action === "add" ? "Choose what the pool starts from" : "No pool matches";
  const next = (
    <PreviewButton
      round={round}
      missing={targets.length === 0 ? nothing : read.missing}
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
        <EditCard
          {...{ draft, members, clouds, templates }}
          onChange={(own) => setDraft({ ...draft, ...own })}
        />
        <div className="self-stretch lg:row-span-2">
          {action === "remove" ? (
            <Notice tone="warn">
              Removing a pool deletes its nodes. The preview shows the impact on each cluster.
            </Notice>
          ) : action === "link" && (ofCloud.isLoading || ofCloud.isLoadingError) ? (
            <Pending queries={[ofCloud]} />
          ) : action === "link" ? (
            <LinkCard
              {...{ list, targets, templates, template }}
              clouds={all}
              onChange={(link) => setDraft({ ...draft, link })}
            />
          ) : (
            <BulkInspector
              key={part}
              {...{ list, clouds, targets, edited, settings }}
              title={action === "add" ? "The new pool" : counted(targets.length, list ? "pool" : "cluster")}
              canRename={
                action === "set" && new Set(targets.map(({ design }) => design)).size === targets.length
              }
              onChange={enter}
            />
          )}
        </div>
        <div className="space-y-6">
          {(action === "set" || action === "add") && (
            <NewValues {...{ settings, labelOf }} onRemove={enter} />
          )}
          <CardSection title="Waves">
            <WaveFields round={round} defaultName={defaultName} />
          </CardSection>
          <WaveClusters round={round} />
        </div>
      </div>
    </>
  );
}
