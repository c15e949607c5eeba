import type { Path } from "../../design/path";
import { kindOf, nameOf, type DocumentChange } from "../documents";
import type { Source } from "../resources";
import type { Value, Values } from "../state";

export type Action = "no-op" | "create" | "update" | "replace" | "delete";

/** Why a resource is replaced. Renderers put it into words. */
export type Cause =
  /** `path` is the argument, with block indexes, as in Terraform's `replace_paths`. */
  | { kind: "argument"; path: Path }
  /** It follows another resource, through `replace_triggered_by`. */
  | { kind: "trigger"; address: string }
  /** Only in Terraform's own plan: the resource is tainted, `-replace` names it, or it has a trigger that the plan does not name. */
  | { kind: "tainted" | "requested" | "unnamed-trigger" };

/** An argument that changes only because another resource does. */
export interface IndirectCause {
  path: Path;
  /** The resource at the start of the chain. */
  address: string;
  /** Its changed arguments. There are none if it is created, or replaced for another reason. */
  arguments: string[];
}

/** An argument whose edit may replace the resource, where that cannot be known beforehand. */
export interface Doubt {
  path: Path;
  /**
   * `unmeasured`: no probe got an answer. `cloud-value`: it replaces unless the cloud already chose this value.
   * `reference`: it replaces unless the user's own Terraform gives the same value.
   */
  reason: "unmeasured" | "cloud-value" | "reference";
}

export interface ResourceChange {
  address: string;
  type: string;
  name: string;
  source: Source;
  action: Action;
  /** A replacement that creates before it destroys. */
  createFirst: boolean;
  before?: Values;
  after?: Values;
  causes: Cause[];
  /** When there are any, an update is shown as "may replace". */
  doubts: Doubt[];
  /** The arguments and blocks that an update changes. */
  changedPaths: Path[];
  /** Arguments that the configuration unsets or changes, and that the provider leaves as they are. */
  kept: Path[];
  /**
   * The resource would change even with no edit, because this release writes it differently from the release that
   * was applied.
   */
  fromRelease: boolean;
  indirectCauses?: IndirectCause[];

  // Only Terraform's own plan has the rest.
  /** The values are complete: a missing one is null, and is not left to the cloud. */
  fromTerraform?: boolean;
  previousAddress?: string;
  /** This is an old object that an unfinished replacement left beside the resource. */
  deposed?: string;
  /** Terraform drops the old object from its state, and leaves it running. The action is `no-op` or `create`. */
  forgotten?: boolean;
  /** The arguments that changed outside Terraform since the last apply. */
  driftedPaths?: Path[];
  /** The object was deleted outside Terraform since the last apply. */
  deletedOutside?: boolean;
  /** An update that changes no value, but only which values Terraform marks as sensitive. */
  sensitivityOnly?: boolean;
  /** Terraform's `action_reason` for a deletion, such as `delete_because_each_key`. */
  deleteReason?: string;
  /** Terraform expects this change, and leaves it to a later plan. */
  deferred?: boolean;
  /** Terraform's actions, if Slipway does not know them. `action` is then the nearest one, and never `no-op`. */
  unrecognizedActions?: string[];
}

/** A removed and an added pool that differ only in name and version. Its nodes are destroyed. */
export interface Rename {
  from: string;
  to: string;
}

export interface Counts {
  add: number;
  change: number;
  destroy: number;
}

export function countChanges(changes: { action: Action }[]): Counts {
  const of = (...actions: Action[]) => changes.filter(({ action }) => actions.includes(action)).length;
  return { add: of("create", "replace"), change: of("update"), destroy: of("delete", "replace") };
}

export interface Plan {
  /** The provider that the plan is a prediction for. */
  provider: { source: string; version: string };
  /** The version of Terraform or OpenTofu that made the plan. A prediction has none. */
  terraformVersion?: string;
  /** Terraform says that its plan leaves changes out, as with `-target`. */
  incomplete?: boolean;
  /** Every resource, including unchanged ones, sorted by address. */
  changes: ResourceChange[];
  /** The pools' own changes. A pool that is a block of its cluster has one here too. */
  pools: ResourceChange[];
  /** The YAML beside the Terraform, including what is unchanged. It is left out if there is none, and is not in `counts`. */
  documents?: DocumentChange[];
  /** Only the outputs that change. */
  outputs: OutputChange[];
  /** The existing resources that Terraform imports. */
  imports: { address: string; id: string }[];
  counts: Counts;
  renames: Rename[];
  stateMove?: StateMove;
  /** The cluster's new `prevent_destroy`, if it changes. Terraform plans no action for a lifecycle setting. */
  preventDestroy?: boolean;
}

/** For code that words a resource's change, and can word a document's in the same way. It has no values. */
export function asResourceChange(change: DocumentChange): ResourceChange {
  const { address, action, changedPaths, forgotten } = change;
  const type = kindOf(change);
  return {
    ...{ address, type, name: nameOf(change), action: forgotten ? "no-op" : action, changedPaths, forgotten },
    source: type === "NodePool" ? { part: "pool", pool: address, main: true } : { part: "cluster" },
    ...{ causes: [], doubts: [], kept: [], createFirst: false, fromRelease: false },
  };
}

/** Identifies a change in its plan. An address does not, because a deposed object shares it with the live one. */
export const changeKey = ({ address, deposed }: { address: string; deposed?: string }) =>
  deposed ? `${address} (deposed object ${deposed})` : address;

/** Whether Terraform lists the resource among its actions. Moving or forgetting it changes only the state. */
export const isListed = ({ action, forgotten, previousAddress }: ResourceChange) =>
  action !== "no-op" || forgotten === true || previousAddress !== undefined;

/** The arguments that force a resource's replacement. */
export const forcingPaths = ({ causes }: ResourceChange): Path[] =>
  causes.flatMap((cause) => (cause.kind === "argument" ? [cause.path] : []));

export interface OutputChange {
  name: string;
  before?: Value;
  after?: Value;
  sensitive?: boolean;
}

/** A move of Terraform's state. Each side is a backend's URL, or the name of the local file. */
export interface StateMove {
  from: string;
  to: string;
}

export function clusterChange(plan: Pick<Plan, "changes">): ResourceChange | undefined {
  return plan.changes.find(({ source }) => source.part === "cluster" && source.main);
}

/** The cluster's change, if it is a replacement or a deletion. */
export function destroyedCluster(plan: Pick<Plan, "changes">): ResourceChange | undefined {
  const cluster = clusterChange(plan);
  return cluster?.action === "replace" || cluster?.action === "delete" ? cluster : undefined;
}
