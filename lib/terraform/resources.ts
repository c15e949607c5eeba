import type { Arguments } from "../design/arguments";
import { isRef, type Ref } from "../design/ids";
import type { Path } from "../design/path";
import type { ArgumentHolder, Refusal } from "./arguments";
import type { YamlDocument } from "./documents";

export type Scalar = string | number | boolean;

/** An attribute of another resource of the bundle. `path` steps through blocks: `["master_auth", 0, "x"]`. */
export interface Reference {
  $: "ref";
  address: string;
  path: Path;
}

/** Text joined from literal parts and references. */
export interface StringTemplate {
  $: "template";
  parts: (string | Reference | External)[];
}

/** A map is wrapped, so that it cannot be mistaken for a block, and a user's key cannot be mistaken for `$`. */
export interface MapValue {
  $: "map";
  entries: Record<string, Expression>;
  /** Further entries, whose keys are expressions from the user's own Terraform. */
  keyed?: [key: External, value: Expression][];
}

/** An expression from the user's own Terraform, such as `module.vpc.id`, whose value Slipway cannot see. */
export interface External {
  $: "external";
  of: string;
}

/** A document that the provider takes as JSON text. */
interface Encoded {
  $: "json";
  value: MapValue;
}

/** Text that the provider takes as base64. The bundle shows the text itself. */
interface Base64 {
  $: "base64";
  text: StringTemplate;
}

/** Lists joined into one, where one of them is the user's reference. */
interface Concat {
  $: "concat";
  lists: (Expression[] | External)[];
}

export type Expression =
  Scalar | Reference | StringTemplate | MapValue | External | Encoded | Base64 | Concat | Expression[];

/** Arguments, and nested blocks as plain objects. `undefined` leaves an argument out. */
export interface Body {
  $?: never;
  [name: string]: Expression | Body | Body[] | undefined;
}

export interface Lifecycle {
  createBeforeDestroy?: boolean;
  preventDestroy?: boolean;
  ignoreChanges?: Path[];
  replaceTriggeredBy?: Reference[];
}

export type Timeouts = { create?: string; update?: string; delete?: string };

export type BundleFile = "network.tf" | "cluster.tf" | "node_pools.tf";

export interface Resource {
  type: string;
  name: string;
  address: string;
  file: BundleFile;
  /** The part of the design that it comes from: `cluster`, `network` or a pool. */
  source: Source;
  /** Written above the resource. Never holds a user's text. */
  comment?: string;
  body: Body;
  /** The ones that Slipway works out. Those that a design gives as arguments are in the body, and take precedence. */
  timeouts?: Timeouts;
  dependsOn?: string[];
  lifecycle?: Lifecycle;
}

export interface Source {
  part: "cluster" | "network" | "pool";
  pool?: string;
  /** It is the cluster or the pool itself, and not a supporting resource such as a launch template. */
  main?: boolean;
  /** A pool that is a block of this resource. */
  inner?: { pool: string; block: string };

  // Only Terraform's own plan has the rest.
  /** The pool's old name, if the plan replaces it under a new one. */
  previousPool?: string;
  /** The pools that share a supporting resource, in place of `pool`. */
  pools?: string[];
  /** The pools that are part of this resource, in place of `inner`. */
  inline?: InlinePool[];
}

export interface InlinePool {
  pool: string;
  /** The pool's block on each side of the change where the pool exists. The path is empty if it has no block. */
  before?: Path;
  after?: Path;
  /** The cluster's own arguments that configure the pool, each with the name that it has in a pool. */
  arguments?: Record<string, string>;
}

export interface Output {
  name: string;
  description: string;
  value: Expression;
  sensitive?: boolean;
}

/** A sensitive value that Terraform is given, and Slipway never sees. */
export interface Variable {
  name: string;
  /** Left out, it is a string. */
  type?: string;
  description: string;
}

/** A whole root module. */
export interface Module {
  providerBody: Body;
  /** `terraform` is the backend's minimum Terraform version, where that is later than the bundle's own. */
  backend?: { type: string; body: Body; terraform?: string };
  /** In an order where each resource follows those that it refers to. */
  resources: Resource[];
  outputs: Output[];
  variables?: Variable[];
  /** Left out if there are none. */
  documents?: YamlDocument[];
  /** Where the design's `arguments` were written, or why they were not. */
  placed?: PlacedArguments[];
}

/** Slipway writes no Terraform for a cluster that is managed in the team's own. */
export const NO_MODULE: Module = { providerBody: {}, resources: [], outputs: [] };

const IDENTIFIER = /^[A-Za-z][\w-]*$/;

/**
 * A Terraform name for a name in a design. Distinct names stay distinct, and one that Terraform
 * accepts stays as it is.
 */
export function identifier(name: string): string {
  if (IDENTIFIER.test(name)) return name;
  return `_${name.replace(/[^A-Za-z0-9-]/gu, (character) => `_${character.codePointAt(0)?.toString(16)}_`)}`;
}

export function resource(
  type: string,
  name: string,
  {
    file,
    source,
    comment,
    body,
    dependsOn,
    lifecycle,
  }: Omit<Resource, "type" | "name" | "address" | "timeouts">,
): Resource {
  const label = identifier(name);
  return {
    type,
    name: label,
    address: `${type}.${label}`,
    file,
    source,
    comment,
    body,
    timeouts: undefined,
    dependsOn,
    lifecycle,
  };
}

export function ref(target: { address: string }, ...path: Path): Reference {
  return { $: "ref", address: target.address, path };
}

export const external = (of: string): External => ({ $: "external", of });

export function template(...parts: StringTemplate["parts"]): StringTemplate {
  return { $: "template", parts };
}

/** A design's id or ids, as typed or as a reference. */
export function idExpression<T>(id: T | Ref): T | External {
  return isRef(id) ? { $: "external", of: id.ref } : id;
}

export const addressesOf = (resources: { address: string }[]) => resources.map(({ address }) => address);

export function jsonencode(entries: Record<string, Expression>): Encoded {
  return { $: "json", value: map(entries) };
}

export function base64encode(text: string | External | StringTemplate): Base64 {
  return { $: "base64", text: typeof text === "object" && text.$ === "template" ? text : template(text) };
}

export function concat(...lists: Concat["lists"]): Concat | Expression[] {
  return lists.every((list) => Array.isArray(list)) ? lists.flat() : { $: "concat", lists };
}

export function map(entries: Record<string, Expression>): MapValue {
  return { $: "map", entries };
}

/** The map, or nothing when it is empty. */
export function mapIfAny(entries: Record<string, Expression>): MapValue | undefined {
  for (const _ in entries) return map(entries);
  return undefined;
}

export function listIfAny<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** The value when the condition holds, else nothing. */
export function only<T>(condition: unknown, value: T): T | undefined {
  return condition ? value : undefined;
}

function isBody(value: Body[string]): value is Body {
  return typeof value === "object" && !Array.isArray(value) && value.$ === undefined;
}

/** A body's entry as a list of blocks, or undefined if the entry is an argument. */
export function blocksOf(value: Body[string]): Body[] | undefined {
  if (isBody(value)) return [value];
  return Array.isArray(value) && isBody(value[0]) ? (value as Body[]) : undefined;
}

/** All the arguments and blocks that the bundle writes for a resource. */
export const fullBody = ({ body, timeouts }: Resource): Body =>
  timeouts ? Object.assign({}, body, { timeouts: [{ ...timeouts, ...blocksOf(body.timeouts)?.[0] }] }) : body;

export const IN_NETWORK = { file: "network.tf", source: { part: "network" } } as const;

export const IN_CLUSTER = { file: "cluster.tf", source: { part: "cluster" } } as const;

export const present = <T>(items: (T | undefined)[]): T[] => items.filter((item) => item !== undefined);

/** The argument or blocks at a path that has block indexes, as a path into a resource's values does. */
export function writtenAt(body: Body, path: Path, from = 0): Body[string] {
  const value = body[path[from] ?? ""];
  if (from + 1 >= path.length || value === undefined) return value;
  const block = blocksOf(value)?.[Number(path[from + 1])];
  return block && writtenAt(block, path, from + 2);
}

/** Sets an argument or a list of blocks. Where a block on the way is missing, nothing changes. */
export function withEntry(body: Body, [name = "", index, ...rest]: Path, value: Body[string]): Body {
  if (rest.length === 0) return { ...body, [name]: value };
  const blocks = blocksOf(body[name]);
  const block = blocks?.[Number(index)];
  return blocks && block
    ? { ...body, [name]: blocks.with(Number(index), withEntry(block, rest, value)) }
    : body;
}

/** The `arguments` of a cluster, a pool or a launch template, and whether each was written or refused. */
export interface PlacedArguments {
  holder: ArgumentHolder;
  pool?: string;
  given: Arguments;
  refused: Map<string, Refusal>;
  /** The resource's body, or the pool's block of it, with the arguments in place. */
  body: Body;
}
