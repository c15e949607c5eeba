import { replaceEqualDeep } from "@tanstack/react-query";
import { dequal as equal } from "dequal";
import { createStore, type StoreApi } from "zustand";
import { describeError, hasCode } from "@/components/data/api";
import { validateEdited } from "@/components/fields/apply-input";
import { describeProblemIn } from "@/components/fields/describe";
import { isOpen } from "@/lib/api/change-status";
import type { Change } from "@/lib/api/changes";
import type { Design } from "@/lib/design/design";
import { mergeDesigns, type Conflict, type MergeChoices } from "@/lib/design/merge";
import type { Editor } from "./editor";

const PAUSE_MS = 500;
const RETRY_MS = 4000;

/** Edits that the server does not have yet, and the design that they were made from. */
export interface UnsavedEdits {
  base: Design;
  design: Design;
}

export interface DraftStorage {
  save(version: number, design: Design): Promise<Change>;
  load(): Promise<Change>;
  /** Stores unsaved edits so that they survive a reload. */
  keepUnsaved(unsaved: UnsavedEdits | undefined): void;
}

export interface SaverState {
  /** The newest version of the change that the server is known to have. */
  change: Change;
  /** `ended`: there are edits, but the change has been applied or closed. */
  status: "saved" | "saving" | "failed" | "conflict" | "ended";
  failure?: string;
  conflicts: Conflict[];
  /** Set when another tab's edits were loaded: `merged` if this tab had unsaved edits, and `updated` otherwise. */
  elsewhere?: "updated" | "merged";
}

/** Saves an editor's design as it changes, and merges it with what other tabs have saved. */
export class Saver {
  readonly store: StoreApi<SaverState>;
  /** The stored design that the unsaved edits are based on. */
  private base: Design;
  /** Saves that got no response and may have been stored. That is known only once a later version is seen. */
  private unanswered: { version: number; design: Design }[] = [];
  /** The conflicts that the user was shown. The choices are valid only for those. */
  private asked: { conflicts: Conflict[]; choices?: MergeChoices } = { conflicts: [] };
  private running?: Promise<void>;
  private timer?: ReturnType<typeof setTimeout>;
  private watching = false;
  /** The number of running `flush` calls. With none, edits made during a save wait for the next pause. */
  private flushing = 0;

  constructor(
    private readonly editor: Editor,
    change: Change,
    private readonly storage: DraftStorage,
    recovered?: UnsavedEdits,
  ) {
    this.store = createStore<SaverState>(() => ({ change, status: "saved", conflicts: [] }));
    this.base = change.design;
    // The last save before a reload may have been stored after all, or be stored in a moment.
    if (recovered && !equal(recovered.design, change.design)) {
      this.base = recovered.base;
      if (equal(this.base, change.design))
        this.unanswered = [{ version: change.version, design: recovered.design }];
      editor.reset(recovered.design);
    }
    this.mergeStored();
  }

  get state(): SaverState {
    return this.store.getState();
  }

  get unsaved(): UnsavedEdits | undefined {
    const { design } = this.editor.state;
    return equal(design, this.base) && this.unanswered.length === 0 ? undefined : { base: this.base, design };
  }

  /** Saves after each pause in the editing, until the returned function is called. */
  watch(): () => void {
    const unsubscribe = this.editor.store.subscribe(({ design }, previous) => {
      if (design === previous.design) return;
      if (this.state.status === "saved") this.store.setState({ status: "saving" });
      this.saveIn(PAUSE_MS);
    });
    this.watching = true;
    this.saveIn(0);
    return () => {
      this.watching = false;
      this.stopTimer();
      unsubscribe();
    };
  }

  /** Saves now, and says whether the server then has every edit. */
  async flush(): Promise<boolean> {
    this.flushing++;
    await this.saveNow().finally(() => this.flushing--);
    return !this.unsaved;
  }

  /** Merges a newly fetched change. It is ignored during a save, which detects a newer version itself. */
  receive(change: Change): void {
    if (this.running || change === this.state.change || change.version < this.state.change.version) return;
    this.store.setState({ change });
    this.mergeStored();
    if (this.unsaved) this.saveIn(PAUSE_MS);
  }

  /** The choices take effect once the server has confirmed that the other side is still as it was shown. */
  resolve(choices: MergeChoices): void {
    this.asked.choices = { ...this.asked.choices, ...choices };
    this.saveIn(0);
  }

  dismiss(): void {
    this.store.setState({ elsewhere: undefined });
  }

  /** Discards the unsaved edits and returns to the stored design. */
  abandon(): void {
    this.base = this.state.change.design;
    this.unanswered = [];
    this.editor.reset(this.base);
    this.storage.keepUnsaved(undefined);
    this.store.setState({ status: "saved", conflicts: [] });
  }

  private stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private saveIn(delay: number): void {
    this.stopTimer();
    if (this.watching) this.timer = setTimeout(() => void this.saveNow(), delay);
  }

  private saveNow(): Promise<void> {
    this.stopTimer();
    return (this.running ??= this.saveAll().finally(() => (this.running = undefined)));
  }

  private async saveAll(): Promise<void> {
    this.storage.keepUnsaved(this.unsaved);
    try {
      if (this.asked.choices) this.store.setState({ change: await this.storage.load() });
      while (this.mergeStored() && this.unsaved && (this.flushing > 0 || !this.timer)) await this.saveOnce();
    } catch (error) {
      this.store.setState({ status: "failed", failure: describeError(error) });
      if (!hasCode(error, "invalid", "too_large", "not_found")) this.saveIn(RETRY_MS);
    }
    this.storage.keepUnsaved(this.unsaved);
  }

  private async saveOnce(): Promise<void> {
    const { design } = this.editor.state;
    const { version } = this.state.change;
    try {
      const change = await this.storage.save(version, design);
      this.base = change.design;
      this.unanswered = [];
      this.store.setState({ change });
      if (!equal(design, change.design))
        this.editor.amend((own) =>
          replaceEqualDeep(own, mergeDesigns(this.editor.cloud, design, own, change.design).design),
        );
    } catch (error) {
      if (hasCode(error, "unavailable", "internal") && this.unanswered.at(-1)?.design !== design)
        this.unanswered.push({ version, design });
      if (!hasCode(error, "conflict")) throw error;
      this.store.setState({ change: await this.storage.load() });
      if (this.state.change.version === version) throw error;
    }
  }

  /** Merges the newest stored design into the editor, sets the status, and returns whether saving can continue. */
  private mergeStored(): boolean {
    const { change, status } = this.state;
    if (this.unanswered.some(({ version }) => version < change.version)) {
      if (this.unanswered.some(({ design }) => equal(design, change.design))) this.base = change.design;
      this.unanswered = [];
    }
    if (!isOpen(change) && this.unsaved) {
      this.store.setState({ status: "ended" });
      return false;
    }
    if (!equal(change.design, this.base)) {
      const mine = this.editor.state.design;
      const merge = (choices?: MergeChoices) =>
        mergeDesigns(this.editor.cloud, this.base, mine, change.design, choices);
      const automatic = merge();
      if (!equal(automatic.conflicts, this.asked.conflicts)) this.asked = { conflicts: automatic.conflicts };
      const { design, conflicts } = this.asked.choices ? merge(this.asked.choices) : automatic;
      if (conflicts.length > 0) {
        this.store.setState({ status: "conflict", conflicts });
        return false;
      }
      const merged = validateEdited(this.editor.cloud, design, mine);
      if (!merged.ok) {
        this.asked = { conflicts: [] };
        this.store.setState({
          status: "failed",
          failure: `Merging your edits with the edits from another tab would make the design invalid. ${merged.problems.map((problem) => describeProblemIn(this.editor.cloud, design, problem)).join(" ")}`,
        });
        return false;
      }
      if (!equal(mine, change.design))
        this.store.setState({ elsewhere: this.unsaved ? "merged" : "updated" });
      this.base = change.design;
      this.editor.reset(merged.value);
    }
    this.asked = { conflicts: [] };
    // A retry shows as failed until it has worked.
    this.store.setState({
      conflicts: [],
      status: !this.unsaved ? "saved" : status === "failed" ? "failed" : "saving",
    });
    return true;
  }
}
