/** Finds NodePools and node classes in manifests and in kubectl's output. */
import { dequal as equal } from "dequal";
import { mapValues, pickBy } from "../../../design/collections";
import { isObject, type Json } from "../../../design/json-value";
import { formatPath, type Path } from "../../../design/path";
import { rejectInput } from "../../../design/problems";
import type { JsonObject } from "../../../engine/import/importer";
import { asText, objectAt, objectOf, objectsAt, textAt } from "../../../engine/import/json-access";
import type { Notes } from "../../../engine/import/notes";

/** The API version that Slipway reads and writes, by kind. */
const VERSIONS = new Map([
  ["NodePool", "karpenter.sh/v1"],
  ["EC2NodeClass", "karpenter.k8s.aws/v1"],
  ["NodeClass", "eks.amazonaws.com/v1"],
  ["AKSNodeClass", "karpenter.azure.com/v1beta1"],
]);

/** The kinds of Karpenter's alpha API, and those that replaced them. */
const RENAMED = new Map([
  ["Provisioner", "NodePool"],
  ["AWSNodeTemplate", "EC2NodeClass"],
]);

/** Annotations that kubectl or the controller writes. */
const GENERATED =
  /^kubectl\.kubernetes\.io\/|^[\w.]*(karpenter|eks)[\w.]*\/([\w-]*hash(-version)?|stored-version-migrated)$/;

export interface KarpenterObject {
  kind: string;
  name: string;
  address: string;
  metadata: { labels: JsonObject; annotations: JsonObject };
  spec: JsonObject;
  /** It came from a cluster, and not from a file that the user wrote. */
  isLive: boolean;
  /** EKS or AKS creates it, and undoes edits. */
  isBuiltIn: boolean;
}

const groupOf = (apiVersion: string | undefined) => apiVersion?.split("/")[0];

function isKarpenterObject(document: JsonObject): boolean {
  const kind = textAt(document, "kind") ?? "";
  const current = VERSIONS.get(RENAMED.get(kind) ?? kind);
  return current !== undefined && groupOf(current) === groupOf(textAt(document, "apiVersion"));
}

/** The NodePools and node classes in a document, which can be a list. */
export const karpenterDocumentsIn = (document: JsonObject) =>
  (textAt(document, "kind")?.endsWith("List") ? objectsAt(document, "items") : [document]).filter(
    isKarpenterObject,
  );

/** The API server drops a key that is null. */
function withoutNulls(json: Json): Json {
  if (Array.isArray(json)) return json.map(withoutNulls);
  return isObject(json)
    ? mapValues(
        pickBy(json, (value) => value !== null),
        withoutNulls,
      )
    : json;
}

/** Fills in the cluster's name, as the commands in Karpenter's guides do. Any other variable has no known value. */
function rendered(json: Json, path: Path, address: string, cluster: () => string): Json {
  const text = (own: string) => {
    const filled = own.replace(/\$\{CLUSTER_NAME\}|\$CLUSTER_NAME\b/g, cluster);
    const [variable] = /\$\{\w+[^}]{0,100}\}|^\$[A-Z_]+$|\{\{[^}]{0,100}\}\}|^\{ ?\..*\}$/.exec(filled) ?? [];
    if (variable)
      rejectInput(
        `${address}: ${formatPath(path)} has the template variable ${variable}. Import the rendered YAML, or the output of kubectl get -o yaml.`,
      );
    return filled;
  };
  if (path.at(-1) === "userData") return json;
  if (typeof json === "string") return text(json);
  if (Array.isArray(json)) return json.map((item, i) => rendered(item, [...path, i], address, cluster));
  if (!isObject(json)) return json;
  return Object.fromEntries(
    Object.entries(json).map(([key, inner]) => [
      text(key),
      rendered(inner, [...path, key], address, cluster),
    ]),
  );
}

function readObject(document: JsonObject, cluster: string, notes: Notes): KarpenterObject {
  const [kind, version] = [asText(document.kind), asText(document.apiVersion)];
  const given = objectAt(document, "metadata").name;
  if (typeof given !== "string" && typeof given !== "number")
    rejectInput(
      `An object of kind ${kind} has no metadata.name, or has a template in its place. Give it a name.`,
    );
  const name = asText(rendered(String(given), ["metadata", "name"], kind, () => cluster));
  const address = `${kind}/${name}`;
  const current = RENAMED.get(kind) ?? kind;
  if (version !== VERSIONS.get(kind))
    rejectInput(
      `${address} has the API version ${version}, and Slipway reads only ${VERSIONS.get(current)} ${current}. A cluster with Karpenter 1.0 or later converts its own objects, so import the output of: kubectl get ${current.toLowerCase()} -o yaml`,
    );
  const spec = document.spec ?? {};
  if (!isObject(spec)) rejectInput(`${address}: spec must be an object.`);
  let usesName = false;
  const filled = objectOf(
    withoutNulls(rendered(spec, ["spec"], address, () => ((usesName = true), cluster))),
  );
  if (usesName)
    notes.about(address).assume("CLUSTER_NAME", `Slipway replaced this variable with ${cluster}.`);
  const labels = objectAt(document, "metadata.labels");
  const annotations = objectAt(document, "metadata.annotations");
  return {
    kind,
    name,
    address,
    metadata: { labels, annotations: pickBy(annotations, (_, key) => !GENERATED.test(key)) },
    spec: filled,
    isLive: ["uid", "resourceVersion", "creationTimestamp"].some((key) =>
      textAt(document, `metadata.${key}`),
    ),
    isBuiltIn:
      labels["app.kubernetes.io/managed-by"] === "eks" ||
      asText(annotations["meta.helm.sh/release-name"]).startsWith("aks-managed-"),
  };
}

/** The objects by address. Throws InputError. */
export function readObjects(documents: JsonObject[], cluster: string, notes: Notes) {
  const objects = new Map<string, KarpenterObject>();
  for (const document of documents.flatMap(karpenterDocumentsIn)) {
    const object = readObject(document, cluster, notes);
    const earlier = objects.get(object.address);
    if (earlier && !equal(earlier.spec, object.spec))
      rejectInput(`The files have two different objects named ${object.address}. Remove one of them.`);
    if (textAt(document, "metadata.deletionTimestamp"))
      notes.about(object.address).leave(object.kind, "It is being deleted, so it is not imported.");
    else objects.set(object.address, object);
  }
  return objects;
}
