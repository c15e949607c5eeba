import type { ImportedResource, JsonObject } from "../../../engine/import/importer";
import type { Notes } from "../../../engine/import/notes";

export const SUBNET = "aws_subnet";

/** The state that is shared while a cluster, its node groups and its add-ons are read. */
export interface ImportContext {
  all: ImportedResource[];
  /** The baseline's group names, in a drift check. */
  knownPools: string[];
  /** The cluster's tags. */
  tags: Record<string, string>;
  notes: Notes;
  /** By address, the arguments that the bundle ignores until the design sets them. */
  undescribed: Record<string, string[]>;
  /** The adopted launch templates, by address. */
  templates: Record<string, { id: string; version: string }>;
  /** By the address that each would have in the bundle, the launch templates that are read but not adopted. */
  copied: Record<string, ImportedResource>;
  /** Adopts a resource with these values. The entries of `kept` become imported values, which no field writes. */
  adopt(address: string, resource: ImportedResource, values: JsonObject, kept?: JsonObject): void;
}
