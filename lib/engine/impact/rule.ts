import type { Fix } from "../../design/path";
import type { DocumentChange } from "../../terraform/documents";
import type { Action, ResourceChange } from "../../terraform/plan/plan";
import type { Value } from "../../terraform/state";
import type { LiveFacts } from "../live/facts";
import type { ClusterModel, PoolModel } from "../model";

/**
 * How a change affects running workloads, mildest first. An unknown impact outranks those that are known to be
 * harmless. `drained` is for nodes that nothing replaces, as when a pool shrinks.
 */
export const LEVELS = [
  "none",
  "new-nodes",
  "unknown",
  "api-outage",
  "drained",
  "rolling",
  "undrained",
  "cluster-lost",
] as const;
export type Level = (typeof LEVELS)[number];

export const isHarmless = (level: Level) => level === "none" || level === "new-nodes";

export const replacesNodes = ({ level }: Impact) => level === "rolling" || level === "undrained";
export const removesNodes = (impact: Impact) => replacesNodes(impact) || impact.level === "drained";

export const LEVEL_LABELS: Record<Level, string> = {
  none: "No impact",
  "new-nodes": "New nodes only",
  unknown: "Impact unknown",
  "api-outage": "API server unavailable",
  drained: "Nodes drained and removed",
  rolling: "Rolling replacement",
  undrained: "Nodes deleted without drain",
  "cluster-lost": "Cluster lost",
};

/** The part of a `ClusterModel` that impacts need. It has the facts that the resources' arguments may not give. */
export interface ImpactModel extends Pick<ClusterModel, "unseenNodePools"> {
  controlPlane: { version: string };
  pools: Pick<PoolModel, "name" | "zones" | "nodes" | "surge" | "spot" | "taints" | "sizeUnknown">[];
}

export interface ImpactContext {
  /** For a pool that is a block of its cluster, `before` and `after` are that block's values. */
  change: ResourceChange;
  /** The changed argument's old and new value, in a rule about an update. */
  was?: Value;
  now?: Value;
  /** The change of the cluster's own resource, which may be a no-op. */
  cluster?: ResourceChange;
  /** The changes of all the cluster's resources, including the no-ops. */
  allChanges: ResourceChange[];
  model: { before: ImpactModel; after: ImpactModel };
  /** The change's own pool in each of the two models. */
  pool: { before?: ImpactModel["pools"][number]; after?: ImpactModel["pools"][number] };
  /** The changes of the change's own pool and of that pool's supporting resources, including the no-ops. */
  poolChanges: () => ResourceChange[];
}

export interface DocumentContext {
  /** Including the unchanged ones. */
  documents: DocumentChange[];
  /** The change of the cluster's own resource, if it is among those to assess. */
  cluster?: ResourceChange;
  model: { before: ClusterModel; after: ClusterModel };
  facts?: LiveFacts;
}

/** A condition need not look out for values that are not known. If it reads one, its answer counts as "maybe". */
export type Condition = (context: ImpactContext) => boolean;

/** The first rule that matches decides. An update is matched once for each argument that it changes. */
export interface ImpactRule {
  /** The cluster, its pools, or the types of other resources. */
  on: "cluster" | "pool" | string[];
  /** The default is `["update"]`. `no-op` is for a pool that Terraform keeps while it destroys the cluster. */
  actions?: Action[];
  /** For an update: dotted paths with no indexes. A block's path also matches its contents. The default is all. */
  arguments?: string[];
  when?: Condition;
  level: Level;
  /** One or two sentences on what the cloud does. */
  reason: string;
  /** The vendor's page or the provider's source file that says so. */
  source: string;
  /** It is only about the nodes that no pool describes. */
  outsidePools?: true;
  /** By argument: how to begin the sentence, ending in "because …", for an argument that another resource changes. */
  indirectly?: Record<string, string>;
}

export type RuleBody = Omit<ImpactRule, "on">;

export const rulesFor = (on: ImpactRule["on"], bodies: RuleBody[]): ImpactRule[] =>
  bodies.map((body) => ({ ...body, on }));

/** The rules for the different cases of one edit, which one source describes. The last case usually has no `when`. */
export const casesOf = (
  edit: Pick<RuleBody, "actions" | "arguments" | "source">,
  cases: Pick<RuleBody, "when" | "level" | "reason">[],
): RuleBody[] => cases.map((own) => ({ ...edit, ...own }));

export function harmlessCreation(reason: string, source: string): RuleBody {
  return { actions: ["create"], level: "none", reason, source };
}

export function timeouts(source: string): RuleBody {
  const reason = "This edit changes only how long Terraform waits for an operation.";
  return { arguments: ["timeouts"], level: "none", reason, source };
}

export interface Impact {
  address: string;
  /** The affected pool. Without one, an impact on nodes affects every pool, unless it is `outsidePools`. */
  pool?: string;
  outsidePools?: true;
  level: Level;
  reason: string;
  source?: string;
  /** The changed arguments that cause the impact or force the replacement, and those that change them in turn. */
  arguments: string[];
  /** How many running nodes are affected. */
  nodes?: { min: number; max: number };
  /** Only the pool's nodes that the reason describes are affected, and not all of them. */
  someNodes?: true;
  /** The most extra nodes that run during a rolling replacement. */
  surge?: number;
  /** On a harmless impact: the worst impact that this resource's change causes in another resource. */
  leadsTo?: { address: string; level: Level };
  /** An edit that reaches the same result with less disruption. Only the review of a design has it. */
  safer?: Fix;
}

export const worstFirst = (a: { level: Level }, b: { level: Level }) =>
  LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level);
