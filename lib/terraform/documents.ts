/** The parts of a bundle that kubectl or Helm applies. Terraform never reads them. */
import { dequal as equal } from "dequal";
import { ownValue } from "../design/collections";
import { isObject, type Json } from "../design/json-value";
import { valueAt, type Path } from "../design/path";

export const DOCUMENT_FILES = ["karpenter_values.yaml", "node_pools.yaml"] as const;
type DocumentFile = (typeof DOCUMENT_FILES)[number];

export const isDocumentFile = (name: string) => DOCUMENT_FILES.some((file) => file === name);

export interface HelmChart {
  /** Such as `oci://public.ecr.aws/karpenter/karpenter`. */
  url: string;
  /** A chart of the same version that is installed first, because Helm never upgrades a chart's own CRDs. */
  crdUrl?: string;
  version: string;
  namespace: string;
}

export interface YamlDocument {
  /** `NodePool/general` for a Kubernetes object, and `HelmRelease/karpenter` for Helm values. */
  address: string;
  file: DocumentFile;
  /** The addresses of the Karpenter pools that it configures. */
  pools: string[];
  /** For Helm values: the chart that they are installed with. */
  chart?: HelmChart;
  value: Record<string, Json>;
}

export interface DocumentChange extends Pick<YamlDocument, "address" | "file" | "pools"> {
  /** `replace` deletes the object and creates it again: with its cluster, or for a field that cannot be edited. */
  action: "no-op" | "create" | "update" | "replace" | "delete";
  /** A deleted node class that a pool still names. It leaves the bundle, and stays in the cluster. */
  forgotten?: true;
  before?: YamlDocument;
  after?: YamlDocument;
  /** The paths in `value` that differ, and those such as `chart.version`. A list counts as one value. */
  changedPaths: Path[];
}

export const kindOf = ({ address }: { address: string }) => address.slice(0, address.indexOf("/"));
export const nameOf = ({ address }: { address: string }) => address.slice(address.indexOf("/") + 1);

/** The documents that a plan creates, updates, replaces or deletes. */
export const changedDocuments = ({ documents = [] }: { documents?: DocumentChange[] }) =>
  documents.filter(({ action }) => action !== "no-op");

/** The same documents, with the changes that `keep` rejects taken out. Impacts also read the unchanged ones. */
export const withOnlyChanges = (
  documents: DocumentChange[] = [],
  keep: (change: DocumentChange) => boolean,
) =>
  documents.flatMap((change): DocumentChange | [] => {
    if (change.action === "no-op" || keep(change)) return change;
    return change.before ? { ...change, action: "no-op", after: change.before, changedPaths: [] } : [];
  });

/** Spread into a plan or a state, which has no such key while there are no documents. */
export const documentsIfAny = <T>(documents: T[] | undefined) => (documents?.length ? { documents } : {});

function pathsBetween(before: unknown, after: unknown, path: Path = []): Path[] {
  if (equal(before, after)) return [];
  const [was = {}, now = {}] = [before, after];
  if (!isObject(was) || !isObject(now)) return [path];
  const keys = Object.keys({ ...now, ...was });
  if (keys.length === 0) return [path];
  return keys.flatMap((key) => pathsBetween(ownValue(was, key), ownValue(now, key), [...path, key]));
}

const classRef = (pool: YamlDocument | undefined, key: string) =>
  valueAt(pool?.value, ["spec", "template", "spec", "nodeClassRef", key]);

/** The address of the node class that a NodePool names. */
export const nodeClassOf = (pool?: YamlDocument) =>
  [classRef(pool, "kind"), classRef(pool, "name")].join("/");

/** The API server refuses to change a NodePool's kind of node class, or whether it has a fixed size. */
const fixedParts = (document: YamlDocument) => [
  classRef(document, "group"),
  classRef(document, "kind"),
  valueAt(document.value, ["spec", "replicas"]) === undefined,
];

/** The written documents in their order, and then the removed ones. `cluster` is the action for their cluster. */
export function documentChanges(
  stored: YamlDocument[] = [],
  written: YamlDocument[] = [],
  cluster?: DocumentChange["action"],
): DocumentChange[] {
  const old = new Map(cluster === "create" ? [] : stored.map((document) => [document.address, document]));
  const changes = written.map((after): DocumentChange => {
    const { address, file, pools } = after;
    const before = old.get(address);
    old.delete(address);
    if (!before) return { address, file, pools, action: "create", after, changedPaths: [] };
    const changedPaths = [
      ...pathsBetween(before.chart, after.chart, ["chart"]),
      ...pathsBetween(before.value, after.value),
    ];
    // Helm knows a release by its name and its namespace.
    const isReplaced =
      cluster === "replace" ||
      before.chart?.namespace !== after.chart?.namespace ||
      !equal(fixedParts(before), fixedParts(after));
    const action = isReplaced ? "replace" : changedPaths.length > 0 ? "update" : "no-op";
    return { address, file, pools, action, before, after, changedPaths };
  });
  const named = new Set(cluster === "replace" ? [] : written.map(nodeClassOf));
  for (const before of old.values()) {
    const { address, file, pools } = before;
    changes.push({
      address,
      file,
      pools,
      action: "delete",
      before,
      changedPaths: [],
      ...(named.has(address) && { forgotten: true }),
    });
  }
  return changes;
}
