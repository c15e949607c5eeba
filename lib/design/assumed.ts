/** Which of an imported design's values are placeholders, because the files did not give the real ones. */
import { dequal as equal } from "dequal";
import type { ImportNote } from "./adoption";
import type { Design, Pool } from "./design";
import { groupBy } from "./collections";
import { memoize } from "./memoize";
import { formatPath, parsePath, valueAt, type Path } from "./path";

export const importNotesOf = ({ adopted, drafted }: Design) => adopted ?? drafted;

/** The value of the field that a note is about. */
export function fieldValue(design: Design, { field = "", owner, ofPool }: ImportNote): unknown {
  return valueAt(ofPool ? design.pools.find(({ name }) => name === owner) : design, parsePath(field));
}

/** A network that the bundle creates has the values that the design gives it, wherever they came from. */
const isOfNewNetwork = ({ network }: Design, [part]: Path) =>
  part === "network" && valueAt(network, ["mode"]) === "new";

/** Whether the note is about a field that still holds the value that the import assumed. */
export const isStillAssumed = (design: Design, note: ImportNote) =>
  note.field !== undefined &&
  !isOfNewNetwork(design, parsePath(note.field)) &&
  equal(fieldValue(design, note), note.value);

const notesByPool = memoize(({ adopted }: Design) =>
  groupBy(adopted?.assumed ?? [], ({ ofPool, owner }) => (ofPool ? owner : undefined)),
);

/** Whether a field holds a placeholder. `path` is relative to `pool` if that is given, and otherwise to the design. */
export function isAssumed(design: Design, path: Path, pool?: Pool): boolean {
  const notes = design.adopted && notesByPool(design).get(pool?.name);
  if (!notes || isOfNewNetwork(design, path)) return false;
  const field = formatPath(path);
  return notes.some((note) => note.field === field && equal(valueAt(pool ?? design, path), note.value));
}

/**
 * Whether any of these fields, in a design that was read from a plan, holds a placeholder. An import shows and prices
 * its placeholders until the user corrects them. Nobody can correct these, so they are left out.
 */
export const isNotInPlan = (design: Design, fields: string[], pool?: Pick<Pool, "name">) =>
  design.adopted?.plan !== undefined &&
  (notesByPool(design).get(pool?.name) ?? []).some(({ field = "" }) => fields.includes(field));

/** Like `isNotInPlan`, for a path that may lead into a field, or into "All arguments". */
export const isPlanPlaceholder = (design: Design, path: Path, pool?: Pick<Pool, "name">) =>
  isNotInPlan(
    design,
    path.map((_, i) => formatPath(path.slice(0, i + 1))),
    pool,
  );

/** A range of the design's network, unless it is only a placeholder. */
export const knownRange = <F extends string>(design: Design & { network: Record<F, string> }, field: F) =>
  isAssumed(design, ["network", field]) ? undefined : design.network[field];

/** The notes on fields that still hold a placeholder. */
export const assumedValues = (design: Design) =>
  design.retired ? [] : (design.adopted?.assumed ?? []).filter((note) => isStillAssumed(design, note));
