import * as z from "zod";
import { bulkEdit } from "../workflows/bulk-edit/edit";
import { changeResultSchema } from "../workflows/bulk-edit/result-schema";

export const EDIT_PREVIEW_SIZE = 200;

const clusterEditPreview = z.object({
  clusterId: z.string(),
  clusterName: z.string(),
  cloud: z.string(),
  matched: z.array(z.string()).describe("The pools that the edit is about, whether or not it alters them."),
  result: changeResultSchema
    .nullable()
    .describe("Null if the edit does not alter the cluster, or if `obstacle` is set."),
  obstacle: z.string().nullable().describe("Why the cluster cannot take the edit."),
});
export type ClusterEditPreview = z.infer<typeof clusterEditPreview>;

export const editPreview = z.object({
  items: z
    .array(clusterEditPreview)
    .describe(
      `Up to ${EDIT_PREVIEW_SIZE} clusters in the order of the request, and fewer if they are large. Add their number to \`offset\` to get the next ones.`,
    ),
  total: z.int().describe("The number of clusters in the round."),
  edit: bulkEdit.describe("The edit as a round would store it, with a template's version filled in."),
});
export type EditPreview = z.infer<typeof editPreview>;
