import type { Outcome, ProviderTable } from "./provider-table";
import type { Body } from "./resources";
import type { Value, Values } from "./state";

/** How one provider plans: a table measured with real Terraform, and the rules that the table cannot express. */
export interface ProviderModel {
  table: ProviderTable;
  /** The resource types of the cluster and of a pool. */
  types: { cluster: string; pool: string };
  /** The resource type of a pool's launch template. */
  templateType?: string;
  /** The arguments and blocks of that type which the provider accepts, and the cloud prohibits for a pool. */
  prohibitedInTemplate?: readonly string[];
  /** The block in which a cluster lists whole pools. The table leaves it out. */
  inlinePools?: string;
  /** The arguments of those types that link the bundle's resources. A design cannot set them. */
  reserved: string[];
  diffOverrides: DiffOverride[];
  normalizations: Normalization[];
  /**
   * By resource type, the attributes that the cloud derives from the arguments in a fixed way, such as a
   * network's id. Once the resource exists, a reference to one equals the same text written out.
   */
  derived: Record<string, (values: Values) => Record<string, string | undefined>>;
  /** The types whose derived attributes the provider works out while it plans, before they exist. */
  derivedEarly?: string[];
  /** Another spelling of a stored value, where a bundle can write the same id as two different expressions. */
  respelled?(stored: Value | undefined): Value | undefined;
  /** What the provider adds to planned values, such as the labels that it merges. A new resource has no `before`. */
  filled?(type: string, after: Values, before?: Values): Values | undefined;
  /** By resource type, the attributes that an update of the arguments named leaves unknown until it is applied. */
  recomputed?: Record<string, (changed: string[], after: Values) => string[]>;
}

/** An argument or block whose outcome depends on more than the table records. */
export interface DiffOverride {
  type: string;
  /** As in the table: dotted, with no indexes. */
  path: string;
  /** Asked only when the two values differ, and for a new resource, whose `before` is empty. Returning nothing leaves the answer to the table. */
  outcome(edit: ArgumentEdit): Outcome | undefined;
}

interface ArgumentEdit {
  before: Value | undefined;
  after: Value | undefined;
  /** The whole resource: as stored, and as now configured. */
  resource: { before: Values; after: Values };
}

/** Text, or a list of texts. A reference is never normalized. */
export type Literal = string | string[];

export interface Normalization {
  /** Matches the argument's dotted path, in the cluster and in a pool. */
  argument: RegExp;
  /** The form that the cloud stores. The bundle writes this form, and the plan compares values in it. */
  canonical?(value: Literal): Literal;
  /** Whether `reported` is how the cloud states `written`. By default, their canonical forms are equal. */
  same?(written: Literal, reported: Literal): boolean;
  /**
   * Whether the cloud can switch to another form at any time. Terraform would then plan an update that changes
   * nothing, so a bundle that does not edit the argument ignores it, and `verify` accepts such an update.
   */
  unstable?(value: Literal, cluster: Body): boolean;
  source: string;
}
