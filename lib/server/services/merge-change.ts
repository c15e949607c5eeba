/** Merges what a change edits into a newer design. */
import { inDesign } from "../../api/design";
import { ApiError } from "../../api/errors";
import type { Design } from "../../design/design";
import { mergeDesigns, type MergeChoices } from "../../design/merge";
import { validate } from "../../design/problems";
import { plural } from "../../design/words";
import type { LoadedChange } from "./changes";

export function mergeOrThrow(
  change: LoadedChange,
  base: Design | undefined,
  theirs: Design,
  choices?: MergeChoices,
): Design {
  // Two first changes have no common ancestor, so every field in which they differ is a conflict.
  const ancestor = base ?? ({ pools: [] } as unknown as Design);
  const { design, conflicts } = mergeDesigns(change.cloud, ancestor, change.design, theirs, choices);
  if (conflicts.length > 0)
    throw new ApiError(
      "conflict",
      `This change and the cluster's new baseline (its last recorded state) both changed ${plural(conflicts.length, "field")}. Choose which value to keep.`,
      { conflicts, revisionId: change.row.cluster.baselineRevisionId ?? undefined },
    );
  const result = validate(change.cloud.schema, design);
  if (result.ok) return result.value;
  throw new ApiError(
    "conflict",
    "Merging this change with the cluster's new baseline (its last recorded state) gives an invalid design. Edit these fields, and then update the change again.",
    { fields: result.problems.map(inDesign) },
  );
}
