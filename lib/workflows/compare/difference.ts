import type { Design } from "../../design/design";

/**
 * Only a `setting` is listed first, or can be copied. An `identity` tells one cluster from another, as its name does.
 * An `imported` value overrides the design. For `unknown`, one side has only a placeholder.
 */
export type DifferenceKind = "setting" | "identity" | "imported" | "unknown";

/** One side of a difference. */
export interface Shown {
  text: string;
  /** The settings that go with this value, such as the limits of a pool that autoscales. */
  details?: string[];
  /** The text says that there is no value. */
  isAbsent?: boolean;
}

export interface Difference {
  id: string;
  kind: DifferenceKind;
  label: string;
  left: Shown;
  right: Shown;
  /** Gives the right cluster's design the left cluster's value. */
  copy?: ((design: Design) => Design) | undefined;
  /** Why a setting has no `copy`. */
  obstacle?: string | undefined;
  /** Why it must be chosen by itself, and never by selecting all. */
  caution?: string | undefined;
}

export const absent = (text: string): Shown => ({ text, isAbsent: true });

export const UNKNOWN = absent("unknown");

/** Of two long documents, only the lines from the first to the last that differ are shown, with one more each way. */
export function showTexts(left: string, right: string): Record<"left" | "right", Shown> {
  const [own, other] = [left.split("\n"), right.split("\n")];
  const shared = (one: string[], two: string[]) => {
    const first = one.findIndex((line, i) => line !== two[i]);
    return Math.max((first < 0 ? one.length : first) - 1, 0);
  };
  const head = left === right ? 0 : shared(own, other);
  const tail = left === right ? 0 : shared(own.slice(head).reverse(), other.slice(head).reverse());
  const show = (lines: string[]): Shown => {
    const text = [head ? "…" : [], lines.slice(head, lines.length - tail), tail ? "…" : []].flat().join("\n");
    return text === "not set" ? absent(text) : { text };
  };
  return { left: show(own), right: show(other) };
}
