import { LayoutGrid, Table2 } from "lucide-react";
import { memo, useCallback, useEffect, type KeyboardEvent } from "react";
import { Canvas } from "@/components/canvas/canvas";
import type { GetPoolControls } from "@/components/canvas/pool-card";
import { useUrlState } from "@/components/data/use-url-state";
import {
  CLUSTER_SELECTION,
  listOfPart,
  NETWORK_SELECTION,
  poolSelection,
  selectionAt,
  selectionKey,
} from "@/components/fields/selection";
import { lazyView } from "@/components/ui/lazy-view";
import { Segmented } from "@/components/ui/segmented";
import { poolsIn } from "@/lib/design/edit";
import { useDesigner } from "./context";
import { cardSelection, poolControls, removeAndRefocus } from "./pool-controls";
import { PresetButtons } from "./preset-buttons";
import { duplicatePools } from "./state/pools";
import { toastProblems } from "./toast-problems";

const PoolTable = lazyView(async () => (await import("./pool-table")).PoolTable);

const VIEWS = [
  { value: "canvas", label: "Canvas", icon: LayoutGrid },
  { value: "table", label: "Table", icon: Table2 },
];

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const ViewToolbar = memo(function ViewToolbar({ takesPools, view }: { takesPools: boolean; view: string }) {
  const [, setParams] = useUrlState();
  return (
    <div className="flex min-h-11 items-center gap-3 border-b bg-surface px-4 py-1.5">
      <div className="min-w-0 flex-1">{takesPools && <PresetButtons />}</div>
      <Segmented
        label="View"
        value={view}
        options={VIEWS}
        onChange={(next) => setParams({ view: next === "table" ? next : undefined })}
      />
    </div>
  );
});

/** Shows the design as a canvas or as a table of pools. */
export function DesignView() {
  const { editor, design, review, scene, selection } = useDesigner();
  const before = review.baseline?.design;
  const controls = useCallback<GetPoolControls>(
    (pool, selected) => poolControls(editor, before, pool, selected),
    [editor, before],
  );
  const [param] = useUrlState();
  const view = param("view") === "table" ? "table" : "canvas";
  const { takesPools } = scene.clusterModel;

  const only = selection.pools.length === 1 ? selectionKey(selection) : undefined;
  useEffect(() => {
    document.querySelector(`[data-card="${only}"]`)?.scrollIntoView({ block: "nearest" });
  }, [only, view]);

  function press(event: KeyboardEvent<HTMLElement>) {
    const cards = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-card]")];
    const owner = (event.target as HTMLElement).closest("tr, [role=group]");
    const card = cards.find((card) => card.closest("tr, [role=group]") === owner);
    if (!card) return;
    const [part = "", index] = card.dataset.card?.split(" ") ?? [];
    const own = selectionAt([part, Number(index)]);
    const chosen = own.part === selection.part && selection.pools.includes(Number(index)) ? selection : own;
    const list = listOfPart(own);
    const command = event.metaKey || event.ctrlKey;
    const step = STEPS[event.key];
    if (event.defaultPrevented) return;
    if (step) cards[cards.indexOf(card) + step]?.focus();
    else if (command && event.key === "a")
      editor.select(poolSelection(list, [...poolsIn(design, list).keys()]));
    else if (chosen.pools.length === 0) return;
    else if (command && event.key === "d") toastProblems(editor, duplicatePools(editor, chosen));
    else if (event.key === "Delete" || event.key === "Backspace") removeAndRefocus(editor, chosen);
    else return;
    event.preventDefault();
  }

  return (
    <section aria-label="Design" className="flex min-h-0 flex-1 flex-col">
      <ViewToolbar takesPools={takesPools} view={view} />
      <div onKeyDown={press} className="dotted relative min-h-0 flex-1 overflow-y-auto p-4">
        {view === "table" ? (
          <PoolTable controls={controls} />
        ) : (
          <Canvas
            scene={scene}
            network={cardSelection(editor, NETWORK_SELECTION, selection.part === "network")}
            cluster={cardSelection(editor, CLUSTER_SELECTION, selection.part === "cluster")}
            selected={selection}
            controls={controls}
            footer={
              takesPools &&
              design.pools.length === 0 &&
              !design.karpenterPools && (
                <p className="py-8 text-center text-faint">
                  This design has no {scene.cloud.poolNoun}s. Use the buttons above to add one.
                </p>
              )
            }
          />
        )}
      </div>
    </section>
  );
}
