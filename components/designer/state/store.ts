import { useSyncExternalStore } from "react";

/** State that lives outside React, so that its rules can be tested without a page. */
export class Store<S> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: S) {}

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  protected set(part: Partial<S>): void {
    this.state = { ...this.state, ...part };
    for (const listener of this.listeners) listener();
  }
}

/** `pick` must give a plain value, or a part of the state as it is. */
export function useSlice<S, T>(store: Store<S>, pick: (state: S) => T): T {
  return useSyncExternalStore(store.subscribe, () => pick(store.state));
}

export const useStore = <S>(store: Store<S>) => useSlice(store, (state) => state);
