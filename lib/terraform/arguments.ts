import type { Field } from "../design/fields";
import type { Entry } from "./provider-table";

/**
 * The cluster, pool or pool's launch template that a design's `arguments` apply to. `block` is set for a pool that
 * is a block of its cluster, such as AKS's `default_node_pool`.
 */
export type ArgumentHolder = { part: "cluster" } | { part: "pool"; block?: string } | { part: "template" };

export interface Argument {
  /** Dotted, with no indexes. */
  key: string;
  entry: Entry;
  /** The design field that sets this argument or, for a block, that decides whether the block is written. */
  owner?: { field: Field; ofPool: boolean };
  /** The cloud refuses it, so the designer lists it only while it is set. */
  prohibited?: boolean;
}

/** Why an argument is left out of the bundle. */
export type Refusal =
  | { why: "unknown" }
  /** The pool has no launch template in the bundle. */
  | { why: "no-template" }
  | { why: "owned"; by: Argument }
  | { why: "value"; message: string }
  /** The argument is in a block that its design field has not written, or its index skips one of a repeated block. */
  | { why: "no-block"; block: Argument };
