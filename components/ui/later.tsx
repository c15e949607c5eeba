import { useDeferredValue, type ReactNode } from "react";

/** Draws its children after the frame that a key is waiting for, and shows the last ones meanwhile. */
export function Later({ unless, children }: { unless: boolean; children: ReactNode }) {
  const last = useDeferredValue(children, null);
  return unless ? children : last;
}
