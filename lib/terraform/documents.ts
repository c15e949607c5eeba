/** The parts of a bundle that kubectl or Helm applies. Terraform never reads them. */
import type { Json } from "../design/json-value";
import type { Path } from "../design/path";

export type DocumentFile = "node_pools.yaml" | "karpenter_values.yaml";

export interface YamlDocument {
  /** `NodePool/general` for a Kubernetes object, and `HelmRelease/karpenter` for Helm values. */
  address: string;
  file: DocumentFile;
  /** The addresses of the Karpenter pools that it configures. */
  pools: string[];
  /** Written above the document. It never holds free text from a user. */
  comment?: string;
  value: Record<string, Json>;
}

export interface DocumentChange extends Pick<YamlDocument, "address" | "file" | "pools"> {
  action: "no-op" | "create" | "update" | "delete";
  before?: YamlDocument;
  after?: YamlDocument;
  /** The paths in `value` that an update changes. A list counts as one value. */
  changedPaths: Path[];
}
