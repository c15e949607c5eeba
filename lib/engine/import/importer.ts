import type { Adopted, ImportNote } from "../../design/adoption";
import type { Design } from "../../design/design";
import type { Json } from "../../design/json-value";
import type { Edit, Path } from "../../design/path";
import type { PlanLinks } from "./plan-links";
import type { PlanRule } from "../checks/plan-rules";

export type JsonObject = Record<string, Json>;

/** How much of a cluster the files describe. */
export interface Coverage extends Pick<Adopted, "undescribed"> {
  /** Every pool's name, where the files prove that the cluster has no others. */
  allPools?: string[] | undefined;
}

/** A resource with its attributes as Terraform's state has them. */
export interface ImportedResource extends Coverage {
  type: string;
  /** The address in the Terraform state. It is missing if the resource was read from the cloud's CLI output. */
  address?: string;
  values: JsonObject;
  /** In Terraform's own plan: the design's name for the pool that this resource is, or belongs to. */
  pool?: string | undefined;
  /** Shaped like `values`, with `true` wherever the state marks a value as sensitive. */
  marks?: Json;
  /** Sensitive attributes that cannot become variables, because Slipway needs their values. */
  required?: string[];
}

/** A line of the import preview. It never contains a secret. */
export type Note = Omit<ImportNote, "value">;

export interface ImportedFields {
  /** The design's fields, not yet validated. `reconcile` later adds the values that no field can express. */
  fields: JsonObject;
  assumed: Note[];
  leftOut: Note[];
  /** A draft's fields that hold free-form text, each with the argument that it sets. */
  freeForm?: { path: Path; address: string; key: string }[];
}

export interface ImportedCluster
  extends ImportedFields, Coverage, Pick<Adopted, "templates" | "copiedTemplates"> {
  /** The adopted resources by their address in the bundle, with the attribute names of the pinned provider. */
  adopts: Record<string, ImportedResource>;
  /** Resources that are not adopted, but whose values the fields hold. Those values can become variables too. */
  copied?: Record<string, ImportedResource>;
  /** By address, the arguments that only a configuration file gave. The cloud may have other values. */
  unconfirmed?: Record<string, string[]>;
  /** A sentence for each kind of node that the files mention, and that the design does not describe. */
  unseenNodes?: string[];
}

export interface ImportedPools {
  design: Design;
  /** The names of the Karpenter pools that were added or changed. */
  pools: string[];
  taken: Note[];
  assumed: Note[];
  leftOut: Note[];
  /** User data from a cluster. `otherwise` says what happens unless the user chooses to keep it. */
  withheld: (Note & { name: string; kept: boolean; content: string; otherwise: string })[];
}

/** Adds NodePools and node classes to a design. `keeps` gives the user's choice for a withheld value. Throws InputError. */
export type KarpenterImporter = (
  design: Design,
  documents: JsonObject[],
  keeps: (name: string) => boolean,
) => ImportedPools;

export interface PlannedResource extends ImportedResource {
  address: string;
  /** The values before the plan, if `values` are those after it. */
  before?: JsonObject | undefined;
  /** The top-level arguments that an update changes, if `values` are those after it. */
  changed?: string[];
}

/** A cluster's resources, either before the plan or after it. */
export interface PlannedCluster {
  /** It has no values if it is in another root. */
  cluster: PlannedResource;
  /** A pool that is a block of the cluster has the cluster's type and address, and the block's values. */
  pools: PlannedResource[];
  others: PlannedResource[];
  clusterElsewhere: boolean;
  /** The constant arguments of the provider block, such as `region`. */
  provider: Record<string, string>;
}

/** What a plan tells beyond the fields that the importer reads. */
interface PlannedExtras {
  /** Edits of the importer's fields. */
  edits: Edit[];
  natGateways: number;
}

/** Adapts Terraform's own plan to an importer. Each unknown value in it is `UNKNOWN_MARK`. */
export interface PlanReader {
  /** Gives the resources what `Importer.read` expects of a state: current argument names, links and a location. */
  prepare(planned: PlannedCluster): PlannedCluster;
  extras(prepared: PlannedCluster): PlannedExtras;
  /** By a field's path, the arguments that it is read from, where those differ from the ones that it sets. */
  clusterSources: Record<string, string[]>;
  poolSources: Record<string, string[]>;
  /** The cluster's fields that a pool's own arguments give, when the cluster is in another root. */
  givenByPools: string[];
}

/** The cloud-specific part of an import. It is loaded only when a file is imported. */
export interface Importer {
  /** The commands that produce the files to import. Words in capitals are placeholders for the user's names. */
  commands: { title: string; lines: string[] }[];
  /** Whether a document is one that `describe` or `draft` reads. */
  recognizes(document: JsonObject): boolean;
  /** The resources as the provider would import them from the cloud's own descriptions. Throws InputError. */
  describe(documents: JsonObject[]): {
    resources: ImportedResource[];
    leftOut: (Note & { cluster: string })[];
  };
  /** Reads a cluster, finding its pools and network among `all`. `knownPools` are the baseline's names, in a drift check. */
  read(cluster: ImportedResource, all: ImportedResource[], knownPools?: string[]): ImportedCluster;
  planReader: PlanReader;
  /** Which resources of Terraform's own plan belong to a cluster. */
  planLinks: PlanLinks;
  /** Reads a document that specifies a cluster, such as an eksctl file, unless `all` describe that cluster as running. */
  draft?(document: JsonObject, all: JsonObject[]): ImportedFields | undefined;
  /** Left out on a cloud that has no Karpenter pools. */
  karpenter?: KarpenterImporter;
  /** The rules for Terraform's own plan. They are here so that the designer does not load them. */
  planRules: PlanRule[];
  /** Valid arguments that the bundle never writes, by resource type, each with the reason shown to the user. */
  neverWritten: Record<string, Record<string, string>>;
}
