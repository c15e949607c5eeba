import type { Design } from "../../design/design";
import type { ResourceChange } from "../../terraform/plan/plan";
import type { StoredResource } from "../../terraform/state";

/** Dotted argument keys with no indexes, by resource type. A block's key includes everything inside the block. */
type KeysByType = Record<string, string[]>;

/** What one provider does differently for resources that it did not create. */
export interface Adoption<D extends Design = Design> {
  /**
   * Arguments that matter only at creation. When the resource is replaced, the design's value overrides the
   * imported one.
   */
  creationOnly: KeysByType;
  /**
   * Recognizes an update in which the provider recreates the nodes, and lists the `creationOnly` arguments that
   * this needs.
   */
  rotation?: { is(change: ResourceChange): boolean; needs: KeysByType };
  /** Arguments that the provider cannot read from the cloud, so that `terraform import` leaves them unset. */
  stateOnly: KeysByType;
  /** The `stateOnly` arguments that the cloud's CLI does show, so that their drift can be found. */
  shownByCli?: KeysByType;
  /** Arguments that only a separate CLI command shows, so that an import may never have seen them. */
  describedSeparately?: KeysByType;
  /** The names of the arguments that tell repeated blocks apart, where the provider requires none. */
  blockNames?: KeysByType;
  /** References that an imported value overrides only until the resource that they refer to changes. */
  pinned?: KeysByType;
  /** The id that an import block takes. Nothing for a resource that is not imported. */
  importId(design: D, resource: StoredResource): string | undefined;
}

export const includesKey = (keys: KeysByType | undefined, type: string, key: string) =>
  keys?.[type]?.some((own) => key === own || key.startsWith(`${own}.`)) ?? false;
