import type { JsonObject } from "../../../engine/import/importer";
import type { NodeController } from "../../../engine/import/plan-links";
import { isManifestOf } from "../../karpenter/import/manifests";

/** A root can also have the NodePools of another cloud, and those name another kind of class. */
const definesNodes = (type: string, values: JsonObject) =>
  isManifestOf(["karpenter.sh", "karpenter.azure.com"], type, values) &&
  JSON.stringify(values).includes("AKSNodeClass");

export const controllers: NodeController[] = [
  {
    find: definesNodes,
    definesNodes,
    text: "The plan has NodePools or AKSNodeClasses. Their nodes are not included in the node counts or the workload impact.",
  },
];
