import { listOfPart, poolSelection, selectedPools, type Selection } from "@/components/fields/selection";
import type { Design } from "@/lib/design/design";
import { addPool, poolsIn, removePools, withPools, type AnyPool } from "@/lib/design/edit";
import type { PoolList } from "@/lib/design/path";
import type { Problem } from "@/lib/design/problems";
import { findRenames } from "@/lib/terraform/plan/renames";
import type { Editor } from "./editor";

/** Each edit in this file is one undo step, and returns the problems that prevented it, if any. */

export function addPools(editor: Editor, list: PoolList, pools: AnyPool[]): Problem[] {
  const { design } = editor.state;
  const count = poolsIn(design, list).length;
  return editor.edit(
    pools.reduce((edited, pool) => addPool(edited, pool, list), design),
    poolSelection(
      list,
      pools.map((_, i) => count + i),
    ),
  );
}

export const duplicatePools = (editor: Editor, selection: Selection) =>
  addPools(editor, listOfPart(selection), selectedPools(editor.state.design, selection));

export function deletePools(editor: Editor, selection: Selection): Problem[] {
  const { design } = editor.state;
  const names = selectedPools(design, selection).map(({ name }) => name);
  return editor.edit(removePools(design, names, listOfPart(selection)));
}

/** Puts a pool of the baseline back in its old place, since a cloud may treat the first pool specially. */
export function restorePool(editor: Editor, baseline: Design, list: PoolList, name: string): Problem[] {
  const { design } = editor.state;
  const [old, current] = [poolsIn(baseline, list), poolsIn(design, list)];
  const was = old.findIndex((pool) => pool.name === name);
  const renames = list === "pools" ? findRenames(baseline.pools, design.pools) : [];
  const newNames = new Map(renames.map(({ from, to }) => [from, to]));
  const earlier = new Set(old.slice(0, was).map((pool) => newNames.get(pool.name) ?? pool.name));
  const place = current.findLastIndex((pool) => earlier.has(pool.name)) + 1;
  const pools = current.toSpliced(place, 0, ...old.slice(was, was + 1));
  return editor.edit(withPools(design, list, pools), poolSelection(list, [place]));
}

/** The two lists have different fields, so a pool of the other list starts a new selection. */
export function togglePoolSelection(editor: Editor, list: Selection["part"], index: number): void {
  const { selection } = editor.state;
  const pools = selection.part === list ? selection.pools : [];
  const next = pools.includes(index) ? pools.filter((i) => i !== index) : [...pools, index];
  editor.select(
    poolSelection(
      list,
      next.sort((a, b) => a - b),
    ),
  );
}
