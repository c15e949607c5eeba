import { dequal as equal } from "dequal";
import { createStore, type StoreApi } from "zustand";
import {
  applyInput,
  targetKey,
  targetValues,
  validateEdited,
  type FieldTarget,
} from "@/components/fields/apply-input";
import { isSwitched, replayEdit, sharedForm, type FormValue } from "@/components/fields/form-value";
import {
  CLUSTER_SELECTION,
  listOfPart,
  poolSelection,
  selectionAt,
  type Selection,
} from "@/components/fields/selection";
import type { Design } from "@/lib/design/design";
import { poolsIn } from "@/lib/design/edit";
import { isPoolList, type Path } from "@/lib/design/path";
import type { Problem } from "@/lib/design/problems";
import type { Cloud } from "@/lib/engine/cloud";

const UNDO_DEPTH = 200;

/** A control's input as it was typed. While it is invalid, the design keeps the previous value. */
export interface TypedInput {
  target: FieldTarget;
  form: FormValue;
  problems: Problem[];
}

interface HistoryEntry {
  design: Design;
  selection: Selection;
}

export interface EditorState extends HistoryEntry {
  past: HistoryEntry[];
  future: HistoryEntry[];
  typed: TypedInput[];
  /** The field to scroll to and focus. A new object each time, so that asking twice works. */
  revealed?: { path: Path };
}

/** Maps pool indexes from one design to another: by name, or by position for a renamed pool. */
function remapPoolIndexes(selection: Selection, before: Design, after: Design): number[] {
  const [from, to] = [poolsIn(before, listOfPart(selection)), poolsIn(after, listOfPart(selection))];
  const places = new Map(to.map((pool, i) => [pool.name, i]));
  const renamed = (i: number) => from.length === to.length && !from.some(({ name }) => name === to[i]?.name);
  return selection.pools.flatMap((i) => places.get(from[i]?.name ?? "") ?? (renamed(i) ? i : []));
}

export const isInvalid = ({ problems }: TypedInput) => problems.length > 0;

/** Holds the design being edited, which is always valid, with its undo history and any invalid input. */
export class Editor {
  readonly store: StoreApi<EditorState>;
  /** The state before the first key of the field that is being typed in. */
  private typing?: { key: string; from: EditorState };

  constructor(
    readonly cloud: Cloud,
    design: Design,
  ) {
    this.store = createStore<EditorState>(() => ({
      design,
      selection: CLUSTER_SELECTION,
      past: [],
      future: [],
      typed: [],
    }));
  }

  get state(): EditorState {
    return this.store.getState();
  }

  select(selection: Selection): void {
    this.typing = undefined;
    this.store.setState({ selection, revealed: undefined, typed: this.state.typed.filter(isInvalid) });
  }

  /** `pools` selects more pools than the one that the path leads into. */
  reveal(path: Path, pools?: number[]): void {
    const own = selectionAt(path);
    const listed = poolsIn(this.state.design, listOfPart(own));
    const present = (pools ?? own.pools).filter((i) => listed[i]);
    this.select(isPoolList(own.part) ? poolSelection(own.part, present) : own);
    this.store.setState({ revealed: { path } });
  }

  /**
   * Each keystroke is applied to the design from before the first one. Typing in a field is therefore one undo
   * step, and invalid text such as "250x" does not leave its valid prefix 250 in the design.
   */
  type(target: FieldTarget, form: FormValue): void {
    const key = targetKey(target);
    if (this.typing?.key !== key) this.typing = { key, from: this.state };
    const { from } = this.typing;
    const result = applyInput(this.cloud, from.design, target, form);
    const others = this.state.typed.filter((typed) => isInvalid(typed) && targetKey(typed.target) !== key);
    this.store.setState({
      ...this.stepTo(from, result.ok ? result.value : from.design),
      typed: [...others, { target, form, problems: result.ok ? [] : result.problems }],
    });
  }

  /**
   * Ends the current undo step. Valid text is then shown as it is stored. Tables keep their row order and blank
   * rows, and a reference switch keeps its hidden value.
   */
  endTyping(): void {
    this.typing = undefined;
    const typed = this.state.typed.filter(
      (entry) =>
        isInvalid(entry) || isSwitched(entry.form) || ["map", "rows"].includes(entry.target.field.kind),
    );
    if (typed.length < this.state.typed.length) this.store.setState({ typed });
  }

  discard(target: FieldTarget): void {
    this.typing = undefined;
    this.store.setState({
      typed: this.state.typed.filter((entry) => targetKey(entry.target) !== targetKey(target)),
    });
  }

  /** Replaces the design as one undo step. An invalid design changes nothing, and its problems are returned. */
  edit(design: Design, selection?: Selection): Problem[] {
    const result = validateEdited(this.cloud, design, this.state.design);
    if (!result.ok) return result.problems;
    this.moveTo({ ...this.stepTo(this.state, result.value), selection });
    return [];
  }

  undo(): void {
    const { design, selection, past, future, typed } = this.state;
    const invalid = typed.find((entry) => isInvalid(entry) && targetKey(entry.target) === this.typing?.key);
    const step = past.at(-1);
    if (invalid) this.discard(invalid.target);
    else if (step)
      this.moveTo({ ...step, past: past.slice(0, -1), future: [...future, { design, selection }] });
  }

  redo(): void {
    const { design, selection, past, future } = this.state;
    const step = future.at(-1);
    if (step) this.moveTo({ ...step, past: [...past, { design, selection }], future: future.slice(0, -1) });
  }

  /**
   * Loads edits that were made elsewhere. It clears the history, since undo would silently drop those edits. Text
   * that is being typed is kept, unless the same field was edited.
   */
  reset(design: Design): void {
    this.moveTo({ design, past: [], future: [] }, true);
  }

  /** Applies the server's normalization of a save. It is not a user's edit, so typing and the history continue. */
  amend(adjust: (design: Design) => Design): void {
    const { typing, state } = this;
    const design = adjust(state.design);
    if (typing)
      typing.from = {
        ...typing.from,
        design: typing.from.design === state.design ? design : adjust(typing.from.design),
      };
    this.store.setState({ design });
  }

  private stepTo(from: EditorState, design: Design) {
    if (design === from.design) return { design, past: from.past, future: from.future };
    const past = [...from.past.slice(1 - UNDO_DEPTH), { design: from.design, selection: from.selection }];
    return { design, past, future: [] };
  }

  private moveTo(
    next: Pick<EditorState, "design" | "past" | "future"> & { selection?: Selection },
    keepText = false,
  ): void {
    const { design, selection, typed } = this.state;
    const moved = (own: Selection) => remapPoolIndexes(own, design, next.design);
    this.typing = undefined;
    this.store.setState({
      ...next,
      revealed: undefined,
      selection:
        next.selection ??
        (isPoolList(selection.part) ? poolSelection(selection.part, moved(selection)) : selection),
      typed: typed.flatMap((entry) => {
        const { field } = entry.target;
        const target = { ...entry.target, pools: moved(entry.target) };
        if (target.pools.length < entry.target.pools.length) return [];
        const before = sharedForm(field, targetValues(design, entry.target));
        const now = sharedForm(field, targetValues(next.design, target));
        if (!isInvalid(entry)) return keepText && equal(before, now) ? { ...entry, target } : [];
        // Correcting a refused row must not drop the rows that have arrived meanwhile.
        const form = now === undefined ? entry.form : replayEdit(field, before, entry.form, now);
        return { ...entry, target, form };
      }),
    });
  }
}
