import { Copy, LayoutTemplate, Trash2 } from "lucide-react";
import { Tabs } from "radix-ui";
import type { KeyboardEvent } from "react";
import { useStore } from "zustand";
import { listOfPart, poolKey, poolNounOf, selectedPools, selectionAt } from "@/components/fields/selection";
import { IconButton } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { Tab } from "@/components/ui/tabs";
import { poolsIn } from "@/lib/design/edit";
import { POOL_LISTS, type PoolList } from "@/lib/design/path";
import { capitalize, listOf, plural } from "@/lib/design/words";
import { hasLink, useDesigner, useEditor, useEditsTemplate, useTemplateTeam } from "../context";
import { usePrefetchExtras } from "../extras";
import { focusCanvas } from "../focus";
import { removeAndRefocus } from "../pool-controls";
import { duplicatePools } from "../state/pools";
import { LinkSummary, TemplateMenuItems } from "../template-views";
import { toastProblems } from "../toast-problems";
import { FieldGroups } from "./field-groups";

function Title() {
  const { editor, design, scene, selection } = useDesigner();
  const [first, ...others] = selectedPools(design, selection);
  const list = listOfPart(selection);
  if (!first) return selection.part === "network" ? scene.clusterModel.network.title : design.name;
  return others.length === 0
    ? poolKey(list, first)
    : plural(others.length + 1, poolNounOf(editor.cloud, list));
}

function PoolsTab({ list }: { list: PoolList }) {
  const { cloud, store } = useEditor();
  const hasPools = useStore(store, ({ design }) => poolsIn(design, list).length > 0);
  return (
    hasPools && <Tab value={list}>{list === "pools" ? `${capitalize(cloud.poolNoun)}s` : "Karpenter"}</Tab>
  );
}

export function Inspector() {
  const editor = useEditor();
  const selection = useStore(editor.store, ({ selection }) => selection);
  const teamId = useTemplateTeam();
  const editsTemplate = useEditsTemplate();
  const isLinked = useStore(editor.store, ({ design }) => hasLink(design, selection));
  const prefetchExtras = usePrefetchExtras(editor.cloud);
  const { part, pools } = selection;
  const names = useStore(editor.store, ({ design }) =>
    listOf(
      selectedPools(design, selection).map(({ name }) => name),
      4,
    ),
  );

  function press(event: KeyboardEvent) {
    // An open list or picker takes Escape for itself, as does a search box with text in it.
    const { type, value } = event.target as HTMLInputElement;
    if (event.key === "Escape" && !event.defaultPrevented && !(type === "search" && value)) focusCanvas();
  }

  return (
    <Tabs.Root asChild value={part} onValueChange={(next) => editor.select(selectionAt([next, 0]))}>
      <aside
        id="inspector"
        aria-label="Inspector"
        onKeyDown={press}
        onFocus={prefetchExtras}
        className="flex w-88 shrink-0 flex-col border-l border-edge bg-surface 2xl:w-100"
      >
        <Tabs.List aria-label="Design sections" className="flex h-11 shrink-0 items-end border-b px-2">
          <Tab value="cluster">Cluster</Tab>
          <Tab value="network">Network</Tab>
          {POOL_LISTS.map((list) => (
            <PoolsTab key={list} list={list} />
          ))}
        </Tabs.List>
        <Tabs.Content
          key={part}
          value={part}
          tabIndex={-1}
          className="flex min-h-0 flex-1 flex-col outline-none"
        >
          <div className="px-4 py-2.5">
            <div className="flex h-6 items-center gap-0.5">
              <h2 tabIndex={-1} className="mr-auto truncate rounded-sm text-[0.9375rem] font-semibold">
                <Title />
              </h2>
              {teamId && (pools.length > 0 || !editsTemplate) && (
                <Menu trigger={<IconButton small icon={LayoutTemplate} label="Template" />}>
                  <TemplateMenuItems teamId={teamId} />
                </Menu>
              )}
              {pools.length > 0 && (
                <>
                  <IconButton
                    small
                    icon={Copy}
                    label="Duplicate"
                    onClick={() => toastProblems(editor, duplicatePools(editor, selection))}
                  />
                  <IconButton
                    small
                    icon={Trash2}
                    label="Remove"
                    onClick={() => removeAndRefocus(editor, selection)}
                  />
                </>
              )}
            </div>
            {pools.length > 1 && (
              <p className="text-xs wrap-anywhere text-faint">Your edits apply to {names}.</p>
            )}
            {isLinked && <LinkSummary />}
          </div>
          <FieldGroups />
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  );
}
