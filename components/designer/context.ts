import { createContext, use } from "react";
import { useStore } from "zustand";
import { reviewScene, type Scene } from "@/components/canvas/scene";
import { withAnswer, type Answer, type LiveChecker, type Unchecked } from "@/components/live/live-checker";
import type { FieldTarget } from "@/components/fields/apply-input";
import { selectedPools, type Selection } from "@/components/fields/selection";
import type { Design } from "@/lib/design/design";
import type { Review } from "@/lib/engine/review";
import type { Editor, EditorState } from "./state/editor";

interface Derived {
  review: Review;
  scene: Scene;
  /** Set while the review lacks its check against the cluster's snapshot. */
  unchecked?: Unchecked;
}

type Derive = (design: Design, answer: Answer) => Derived;

/** Caches the review and scene of the latest design, so that all components share one computation. */
export function memoizeLastReview(reviewOf: (design: Design) => Review): Derive {
  let last: { planned: Review; answer: Answer; derived: Derived } | undefined;
  return (design, answer) => {
    if (last?.planned.design === design && last.answer === answer) return last.derived;
    const planned = last?.planned.design === design ? last.planned : reviewOf(design);
    // Without a snapshot or a change, there is nothing to wait for.
    const needsCheck =
      planned.facts &&
      [...planned.plan.changes, ...(planned.plan.documents ?? [])].some(({ action }) => action !== "no-op");
    const {
      reviews: [review = planned],
      unchecked,
    } = needsCheck ? withAnswer([planned], answer) : { reviews: [] };
    last = { planned, answer, derived: { review, unchecked, scene: reviewScene(review) } };
    return last.derived;
  };
}

/** What a template does with a field: it passes the value on, only starts new pools or clusters with it, or lacks it. */
export type FieldRole = "shared" | "starting" | "hidden";

interface Designer {
  editor: Editor;
  checker: LiveChecker;
  derive: Derive;
  /** The team whose templates are offered. */
  teamId?: string;
  /** Set while a template is edited. */
  roleOf?(target: FieldTarget): FieldRole;
}

/** The value must not change on an edit, or React would walk the whole tree to find its consumers. */
export const DesignerContext = createContext<Designer | undefined>(undefined);

export const useEditor = () => (use(DesignerContext) as Designer).editor;

export const useTemplateTeam = () => (use(DesignerContext) as Designer).teamId;
export const useEditsTemplate = () => (use(DesignerContext) as Designer).roleOf !== undefined;

/** Whether the selection may inherit values from a template. */
export const hasLink = (design: Design, selection: Selection) =>
  [design, ...selectedPools(design, selection)].some(({ template }) => template);

/** Lets an event handler read the latest review without re-rendering its component on each edit. */
export function useLatestReview(): () => Review {
  const { editor, checker, derive } = use(DesignerContext) as Designer;
  return () => derive(editor.state.design, checker.store.getState()).review;
}

/** Re-renders its component on every keystroke. To avoid that, use `useEditor` and `useStore` with a selector. */
export function useDesigner(): EditorState & Derived & Omit<Designer, "derive"> {
  const { derive, ...designer } = use(DesignerContext) as Designer;
  const state = useStore(designer.editor.store);
  const answer = useStore(designer.checker.store);
  return { ...state, ...derive(state.design, answer), ...designer };
}
