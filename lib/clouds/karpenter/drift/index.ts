/** How the changes of a bundle's YAML, and a new control plane version, affect the nodes of Karpenter pools. */
import { driftedAtOnce } from "../../../design/disruption-budgets";
import { parsePath, valueAt } from "../../../design/path";
import { worstFirst, type DocumentContext, type Impact } from "../../../engine/impact/rule";
import { runningPool } from "../../../engine/live/running-model";
import {
  kindOf,
  nameOf,
  nodeClassOf,
  type DocumentChange,
  type YamlDocument,
} from "../../../terraform/documents";
import { secondsIn } from "../durations";
import { KARPENTER_SOURCES } from "../sources";
import { nodePoolRules } from "./node-pool";
import { budgetsIn, paceText } from "./pace";
import { editEffects, forNewNodes, METADATA, type Effect, type NodeClassKind, type Outcome } from "./rule";

export interface DriftPolicy {
  /** The cluster's argument that holds the control plane's version. */
  versionArgument: string;
  /** By the kind of a pool's node class. */
  kinds: Record<string, NodeClassKind>;
  /** For a cloud where the bundle installs the controller: the kind that it runs, and what a change of it does. */
  controller?: { kind: string; effects(change: DocumentChange): Effect[] };
}

const UNKNOWN_KIND: NodeClassKind = {
  manager: "Karpenter",
  rules: [],
  defaults: {},
  upgrade: () => ({
    level: "unknown",
    reason: "Slipway does not know whether this pool follows the control plane.",
  }),
};

const at = (document: YamlDocument | undefined, path: string) => valueAt(document?.value, parsePath(path));

const classKind = (pool?: YamlDocument) => kindOf({ address: nodeClassOf(pool) });

/** A node keeps the grace period that its pool had when it was launched. */
const graceOf = ({ before }: DocumentChange, { defaults }: NodeClassKind) =>
  (at(before, "spec.template.spec.terminationGracePeriod") as string | undefined) ??
  defaults.terminationGracePeriod;

const blockedText = (grace?: string) =>
  grace === undefined
    ? "A PodDisruptionBudget or a do-not-disrupt annotation can hold up a node indefinitely."
    : `Pods that are still on a node after ${grace} are deleted, even if a PodDisruptionBudget protects them.`;

/** Unlike Terraform, kubectl does not refuse to create an object that exists. */
function creation(pool: DocumentChange, kind: NodeClassKind, { model, facts }: DocumentContext): Outcome {
  const name = nameOf(pool);
  const { unseenNodePools = [] } = model.before;
  const overwrites = (reason: string): Outcome => ({
    level: "unknown",
    reason: `${reason} The bundle overwrites that NodePool, and any node class of the same name as its own. If their settings differ, ${kind.manager} drains and replaces the nodes.`,
  });
  if (facts?.nodePools?.includes(name) || (unseenNodePools !== "any" && unseenNodePools.includes(name)))
    return overwrites(`The cluster already has a NodePool named ${name}.`);
  if (unseenNodePools === "any" && !facts?.pools)
    return overwrites(`The cluster may already have a NodePool named ${name}, which a snapshot would show.`);
  return forNewNodes(`${kind.manager} launches this pool's nodes as pods need them.`);
}

function deletion(pool: DocumentChange, kind: NodeClassKind): Outcome {
  const grace = graceOf(pool, kind);
  const why =
    pool.action === "replace"
      ? "A NodePool cannot change its kind of node class, or gain or lose a fixed size, so it is deleted and created again. "
      : "";
  return {
    level: secondsIn(grace) === 0 ? "undrained" : "drained",
    reason: `${why}Deleting the NodePool deletes its nodes. ${kind.manager} drains them all at once, whatever the disruption budgets say, so the pods need room in other pools. ${blockedText(grace)}`,
  };
}

/** What becomes of a pool that keeps naming this class. */
function classEffects(nodeClass: DocumentChange, { manager, rules }: NodeClassKind): Effect[] {
  if (nodeClass.action === "update") return editEffects([METADATA, ...rules], nodeClass);
  if (nodeClass.action === "no-op") return [];
  const reason =
    nodeClass.action === "create"
      ? "The pool already uses a node class of this name, which the bundle now overwrites. Every node drifts if their settings differ."
      : `The bundle stops writing this node class, and the pool keeps using it. If a GitOps tool prunes it, ${manager} can launch no more nodes for the pool.`;
  return [{ level: "unknown", reason, arguments: [] }];
}

type Placed = Effect & Pick<Impact, "address">;

const placed = ({ address }: { address: string }, effects: (Outcome | Effect)[]): Placed[] =>
  effects.map((effect) => ({ arguments: [], ...effect, address }));

function upgradeEffects(
  { versionArgument: name }: DriftPolicy,
  { cluster }: DocumentContext,
  kind: NodeClassKind,
  nodeClass?: YamlDocument,
): Placed[] {
  if (!cluster?.changedPaths.some(([first]) => first === name)) return [];
  const [was = "", now = ""] = [cluster.before, cluster.after].map((side) => String(side?.[name] as string));
  const outcome = kind.upgrade(was, now, nodeClass);
  return outcome ? placed(cluster, [{ ...outcome, arguments: [name] }]) : [];
}

/** Adds the node counts of a snapshot. The first replacement also says how fast the budgets let it go. */
function withPace(effects: Placed[], pool: DocumentChange, kind: NodeClassKind, total?: number): Impact[] {
  const budgets = budgetsIn(at(pool.after, "spec.disruption.budgets"));
  const sorted = effects.toSorted(
    (a, b) => worstFirst(a, b) || Number(!!a.someNodes) - Number(!!b.someNodes),
  );
  return sorted.map(({ nodes: counted, ...effect }, i) => {
    const impact: Impact = { source: KARPENTER_SOURCES.drift, ...effect, pool: pool.address };
    if (!["rolling", "drained", "undrained"].includes(effect.level)) return impact;
    const nodes =
      counted ?? (total === undefined ? undefined : { min: effect.someNodes ? 0 : total, max: total });
    if (nodes) impact.nodes = nodes;
    if (effect.level !== "rolling") return impact;
    if (nodes) impact.surge = Math.min(nodes.max, driftedAtOnce(budgets, total ?? 0));
    if (i === 0)
      impact.reason += ` ${paceText(budgets, total, nodes?.max)} ${blockedText(graceOf(pool, kind))}`;
    return impact;
  });
}

const UNUSED_CLASS: Outcome = {
  level: "none",
  reason: "A node class does nothing by itself, and no pool keeps running nodes of this one.",
};

/** A NodePool outside the design may use a node class of the same name, and a snapshot does not show that. */
function unusedClass({ action, address }: DocumentChange, { model, facts }: DocumentContext): Outcome {
  const { unseenNodePools, karpenterPools = [] } = model.before;
  const hasOthers = facts?.pools
    ? facts.nodePools?.some((name) => !karpenterPools.some((pool) => pool.name === name))
    : unseenNodePools === "any";
  if (action !== "create" || !hasOthers) return UNUSED_CLASS;
  return {
    level: "unknown",
    reason: `The cluster has NodePools that the design does not describe. If it also has ${address}, the bundle overwrites that, and the nodes that use it may be replaced. To check, run: kubectl get ${address}`,
  };
}

export function driftImpacts(policy: DriftPolicy, context: DocumentContext): Impact[] {
  const { documents, model, facts } = context;
  const byAddress = new Map(documents.map((change) => [change.address, change]));
  const [oldModels, newModels] = [model.before, model.after].map(
    ({ karpenterPools = [] }) => new Map(karpenterPools.map((pool) => [pool.address, pool])),
  );
  const release = documents.find((change) => kindOf(change) === "HelmRelease" && change.action !== "no-op");
  const ofRelease = release && policy.controller ? placed(release, policy.controller.effects(release)) : [];
  const fromController = ofRelease.filter(({ level }) => level === "rolling");

  function impactsOn(pool: DocumentChange): Impact[] {
    const { address, action, before, after } = pool;
    const kind = policy.kinds[classKind(before ?? after)] ?? UNKNOWN_KIND;
    const running = runningPool(facts, address);
    const finish = (effects: Placed[]) => withPace(effects, pool, kind, running?.nodes);
    if (action === "create") return finish(placed(pool, [creation(pool, kind, context)]));
    if (action === "delete" || action === "replace") return finish(placed(pool, [deletion(pool, kind)]));
    const sides = { before: oldModels?.get(address), after: newModels?.get(address), running };
    const nodeClass = byAddress.get(nodeClassOf(after));
    const keepsClass = nodeClassOf(before) === nodeClassOf(after);
    return finish([
      ...placed(pool, action === "update" ? editEffects(nodePoolRules(kind, sides), pool) : []),
      ...(nodeClass && keepsClass ? placed(nodeClass, classEffects(nodeClass, kind)) : []),
      ...upgradeEffects(policy, context, kind, nodeClass?.after),
      ...(classKind(after) === policy.controller?.kind ? fromController : []),
    ]);
  }

  const ofPools = documents.filter((change) => kindOf(change) === "NodePool").flatMap(impactsOn);
  const assessed = new Set(ofPools.map(({ address }) => address));
  const unused = documents.filter(
    (change) => change.action !== "no-op" && change !== release && !assessed.has(change.address),
  );
  // With no pool in the design, the nodes that the controller replaces are those of pools that Slipway cannot see.
  const ofController = ofRelease.flatMap((effect): Placed | [] =>
    effect.level !== "rolling" ? effect : assessed.has(effect.address) ? [] : { ...effect, level: "unknown" },
  );
  return [
    ...ofPools,
    ...ofController,
    ...unused.flatMap((change) => placed(change, [unusedClass(change, context)])),
  ];
}
