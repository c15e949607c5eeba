/** How a cloud's resources refer to each other in Terraform's own plan. Arguments are named by dotted keys. */
import type { KnownIdentity } from "../../design/identity";
import type { Json } from "../../design/json-value";
import type { Edit, Path } from "../../design/path";

type JsonObject = Record<string, Json>;

/** Reads an attribute of the resource that holds a name, or else that argument of its provider block. */
export type Setting = (key: string) => string | undefined;

/** Something that resources refer to, such as a subnet. It may be outside the plan. */
export interface Kind {
  types: string[];
  /** The attributes whose values other resources use to refer to it. */
  namedBy: string[];
  /** Reads any form of its name that the provider accepts. By default, names are compared as they are. */
  identify?(text: string, setting: Setting): KnownIdentity;
  ignoresCase?: boolean;
}

/** The values of a cluster and of its pools, before and after the plan. */
export interface Users {
  cluster: JsonObject[];
  pools: JsonObject[];
  /** The link is followed from a pool, and not from the cluster. */
  fromPool: boolean;
  /** The types of the resources and data sources that they are known to need so far. */
  neededTypes: Set<string>;
}

export interface Link {
  from: string[];
  by: string;
  to: Kind;
  /**
   * `uses`: whoever needs the resource also needs what it names, as with a node group and its role.
   * `extends`: whoever needs what it names also needs the resource, as with a policy attachment and its role.
   * `leads-on`: like `extends`, but only to reach the resources that extend this one.
   */
  relation: "uses" | "extends" | "leads-on";
  when?: (values: JsonObject, users: Users) => boolean;
  /** The argument that selects a version of the target, and the target's attribute that each alias stands for. */
  version?: { by: string; aliases: Record<string, string> };
}

const linking =
  (relation: Link["relation"]) =>
  (from: string | string[], by: string | string[], to: Kind, rest?: Pick<Link, "when" | "version">): Link[] =>
    [by].flat().map((key) => ({ from: [from].flat(), by: key, to, relation, ...rest }));

export const uses = linking("uses");
export const extend = linking("extends");
export const leadsOn = linking("leads-on");

/** A resource that belongs to one cluster and names it, even if that cluster is in another root. */
export interface Child {
  types: string[];
  by: string;
  when?(values: JsonObject, address: string): boolean;
  /** The cluster's name, if the argument holds more than that. */
  clusterName?(values: JsonObject): string | undefined;
  /** The arguments in which it and its cluster name their subnets, which can tell new clusters apart. */
  subnets?: { own: string; cluster: string };
  /** The pool that it modifies, if it is no pool itself. */
  poolName?(values: JsonObject): string | undefined;
  /** It is itself the cluster, managed through a provider that Slipway does not read. */
  isCluster?: boolean;
}

/** Where a cluster holds one of its pools. */
export interface PoolBlock {
  /** It is empty if only `arguments` configure the pool, which is then called `name`. */
  path: Path;
  name?: string;
  arguments?: Record<string, string>;
}

export interface InlineContext {
  before?: JsonObject;
  after?: JsonObject;
  /** The names of the pools that are resources of their own. */
  separate: Set<string>;
  /** The number of blocks with this name in the configuration, which does not show dynamic blocks. */
  configured(block: string): number;
}

export interface InlineBlocks {
  before: PoolBlock[];
  after: PoolBlock[];
  /** The pools that the cluster's state lists, but that this root does not manage. */
  elsewhere?: Path[];
}

/** Evidence of nodes that the plan does not describe. */
export interface UnseenNodes {
  text: string;
  /** The cluster's own type, or those of its children. */
  types: string[];
  when?(values: JsonObject): boolean;
}

/** A controller that launches nodes, and whose resources are no children of the cluster. */
export interface NodeController {
  text: string;
  /** The name of the cluster, if a resource is the controller's, or `true` if it does not name the cluster. */
  find(type: string, values: JsonObject): string | boolean;
  /** Whether a resource tells the controller which nodes to run, so that changing it can remove some. */
  definesNodes(type: string, before: JsonObject, after?: JsonObject): boolean;
  /** Records the controller in the design of a cluster that has these values. */
  edits?(cluster: JsonObject): Edit[];
}

export interface PlanLinks {
  cluster: Kind;
  pool: {
    type: string;
    name: string;
    prefix?: string;
    /** The suffixes that well-known modules add to a name, by the label of the module's resource. */
    suffixes?: Record<string, RegExp>;
  };
  /** The pool is one of them. */
  children: Child[];
  links: Link[];
  networkTypes: string[];
  inlinePools?(context: InlineContext): InlineBlocks;
  unseenNodes: UnseenNodes[];
  controllers?: NodeController[];
}
