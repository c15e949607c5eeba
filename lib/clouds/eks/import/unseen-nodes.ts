import type { ImportedCluster } from "../../../engine/import/importer";

/** By the start of a note's subject, what it means that the import left the thing out. */
const UNSEEN = {
  "Self-managed node group": "The cluster has self-managed node groups.",
  "Fargate profile": "The cluster has Fargate profiles that were not imported.",
};

export const withUnseenNodes = (reading: ImportedCluster): ImportedCluster => ({
  ...reading,
  unseenNodes: Object.entries(UNSEEN).flatMap(([start, text]) =>
    reading.leftOut.some(({ subject }) => subject.startsWith(start)) ? text : [],
  ),
});
