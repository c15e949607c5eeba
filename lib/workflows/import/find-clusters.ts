/** Finds the clusters that imported files describe. */
import { parseDesign } from "../../clouds/load-design";
import { CLOUD_IDS, CLOUDS, type CloudId } from "../../clouds/registry";
import { rejectInput } from "../../design/problems";
import { plural } from "../../design/words";
import type { ImportedResource, JsonObject } from "../../engine/import/importer";
import { asText } from "../../engine/import/json-access";
import { importCluster, importDraft, type Imported } from "./build-design";
import { isKarpenterYaml, withKarpenterObjects } from "./karpenter-yaml";
import type { ImportOptions } from "./read-withholding";
import { resourcesInState } from "./state";

export const loadImporters = () =>
  Promise.all(
    CLOUD_IDS.map(async (id) => ({ cloud: await CLOUDS[id].load(), importer: await CLOUDS[id].importer() })),
  );

interface Candidate {
  name: string;
  cloud: string;
  /** The address in the state, which distinguishes two clusters with the same name. */
  address?: string;
  /** It is already a design, and only gains Karpenter pools. */
  isDesign?: true;
  /** The documents that describe this cluster. */
  documents: JsonObject[];
  /** Throws InputError. */
  read(options?: ImportOptions): Imported;
}

/** Rejects invalid UTF-8 only if it reaches the design. It is harmless elsewhere in a state. */
function requireUtf8(imported: Imported): Imported {
  const [text] = /"[^"]*\uFFFD[^"]*"/.exec(JSON.stringify(imported.design)) ?? [];
  if (text) rejectInput(`${text} contains bytes that are not valid UTF-8. Save the file as UTF-8.`);
  return imported;
}

/** A design that gains Karpenter pools. Throws InputError. */
async function extending(document: JsonObject, objects: JsonObject[]): Promise<Candidate> {
  const { cloud, design } = await parseDesign(document);
  const importer = await CLOUDS[cloud.id as CloudId].importer();
  const read = ({ keep = [] }: ImportOptions = {}) => {
    const { pools: _, ...imported } = withKarpenterObjects(cloud, importer, design, objects, (name) =>
      keep.includes(name),
    );
    return imported;
  };
  return { name: design.name, cloud: cloud.id, isDesign: true, documents: [document], read };
}

/** Finds the clusters in some documents, by their content. Throws InputError if there is none. */
export async function findClusters(documents: JsonObject[]): Promise<Candidate[]> {
  const states = documents.map(resourcesInState);
  const instances = states.flatMap((resources) => resources ?? []);
  const inStates = instances.filter(({ deposed }) => !deposed);
  const taintedOrDeposed = [
    ...new Set(instances.flatMap(({ address, tainted, deposed }) => (tainted || deposed ? address : []))),
  ].sort();
  const others = documents.filter((_, i) => !states[i]);
  const objects = others.filter(isKarpenterYaml);
  const candidates = (await loadImporters()).flatMap(({ cloud, importer }): Candidate[] => {
    const own = others.filter((document) => importer.recognizes(document));
    const drafts = own.map((document) => importer.draft?.(document, own));
    const descriptions = own.filter((_, i) => !drafts[i]);
    const described = importer.describe(descriptions);
    const sources = [
      { all: inStates as ImportedResource[], documents: documents.filter((_, i) => states[i]) },
      { all: described.resources, documents: descriptions },
    ];
    const existing = sources.flatMap(({ all, documents }) =>
      all.flatMap(({ type, address, values }, cluster): Candidate[] => {
        if (type !== cloud.providerModel.types.cluster) return [];
        const name = asText(values.name);
        const unread = described.leftOut.flatMap(({ cluster: of, ...note }) =>
          of === name && !address ? note : [],
        );
        const read = (options = {}) =>
          importCluster(cloud, importer, { all, cluster, unread, taintedOrDeposed, objects }, options);
        return [{ name, cloud: cloud.id, address, documents, read }];
      }),
    );
    const wanted = drafts.flatMap((reading, i): Candidate[] => {
      if (!reading) return [];
      const read = (options = {}) => importDraft(cloud, importer, reading, objects, options);
      return [{ name: asText(reading.fields.name), cloud: cloud.id, documents: own.slice(i, i + 1), read }];
    });
    return [...existing, ...wanted];
  });
  const designs = documents.filter((document) => "formatVersion" in document);
  if (objects.length > 0 && candidates.length === 0)
    candidates.push(...(await Promise.all(designs.map((own) => extending(own, objects)))));
  if (objects.length > 0 && candidates.length !== 1)
    rejectInput(
      candidates.length === 0
        ? "The files have NodePools or node classes, but no cluster. Add the cluster's description, its Terraform state or its Slipway design."
        : `The files describe ${plural(candidates.length, "cluster")}, and a NodePool does not say which cluster it is in. Import the cluster first, and then add the YAML to its design.`,
    );
  if (candidates.length > 0)
    return candidates.map((own) => ({
      ...own,
      documents: objects.length > 0 ? [...own.documents, ...objects] : own.documents,
      read: (options) => requireUtf8(own.read(options)),
    }));
  const message = states.some(Boolean)
    ? `This state has ${plural(inStates.length, "resource")}, but no GKE, AKS or EKS cluster. In the root module and workspace that manage the cluster, run: terraform show -json > state.json`
    : designs.length > 0
      ? "This is already a Slipway design, so it does not need importing. Upload it under New cluster, or pass it to slipway plan."
      : "No cluster was found in the files. Provide the output of terraform show -json, gcloud container clusters describe, az aks show or aws eks describe-cluster, or an eksctl ClusterConfig.";
  rejectInput(message);
}

/** A warning for each file with documents that were not used for any of these clusters. */
export function ignoredFileWarnings(
  files: { name: string; documents: JsonObject[] }[],
  clusters: Candidate[],
): string[] {
  const used = new Set([...new Set(clusters.map(({ documents }) => documents))].flat());
  const why = clusters.every(({ address }) => address)
    ? "Slipway reads this cluster from its Terraform state, and needs no other file."
    : "The file is not the output of any command that Slipway reads for this cluster.";
  return files.flatMap(({ name, documents }) => {
    const ignored = documents.filter((document) => !used.has(document)).length;
    if (ignored === documents.length) return `${name} was ignored. ${why}`;
    return ignored > 0
      ? `${name}: ${ignored} of its ${documents.length} documents ${ignored === 1 ? "was" : "were"} not recognized, and ignored.`
      : [];
  });
}
