/** Adds NodePools and node classes to a design that already exists. */
import { karpenterDocumentsIn } from "../../clouds/karpenter/import/objects";
import { CLOUDS, type CloudId } from "../../clouds/registry";
import type { Design } from "../../design/design";
import { parseOrThrow, rejectInput } from "../../design/problems";
import type { Cloud } from "../../engine/cloud";
import { readDocuments } from "../../engine/import/documents";
import type { ImportedPools, Importer, JsonObject } from "../../engine/import/importer";

export const isKarpenterYaml = (document: JsonObject) => karpenterDocumentsIn(document).length > 0;

/** Throws InputError. */
export function withKarpenterObjects(
  cloud: Cloud,
  { karpenter }: Importer,
  design: Design,
  documents: JsonObject[],
  keeps: (name: string) => boolean,
): ImportedPools {
  if (documents.length === 0) return { design, pools: [], taken: [], assumed: [], leftOut: [], withheld: [] };
  if (!karpenter)
    rejectInput(
      `The files have Karpenter's objects, but Slipway supports those only on EKS and AKS, and ${design.name} is on ${CLOUDS[cloud.id as CloudId].label}.`,
    );
  const result = karpenter(design, documents, keeps);
  return { ...result, design: parseOrThrow(cloud.schema, result.design) };
}

/**
 * For text that the user pasted and can see, so user data is stored without a choice. A pool replaces the design's pool
 * of the same name. Throws InputError.
 */
export async function withKarpenterYaml(cloud: Cloud, design: Design, text: string): Promise<ImportedPools> {
  const all = readDocuments(new TextEncoder().encode(text));
  const documents = all.filter(isKarpenterYaml);
  if (documents.length === 0)
    rejectInput(
      "This YAML has no NodePool or node class. To get them from a cluster, run: kubectl get nodepools -o yaml",
    );
  const importer = await CLOUDS[cloud.id as CloudId].importer();
  const result = withKarpenterObjects(cloud, importer, design, documents, () => true);
  const others = all
    .filter((document) => !documents.includes(document))
    .map(({ kind }) => ({
      owner: "YAML",
      subject: typeof kind === "string" ? kind : "Document",
      text: "Slipway imports only NodePools and node classes.",
    }));
  return { ...result, leftOut: [...result.leftOut, ...others] };
}
