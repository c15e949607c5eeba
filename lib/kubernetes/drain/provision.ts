/** Whether Karpenter launches nodes for the pods that may not fit on the others. */
import { sumOf } from "../../design/collections";
import { listOf, plural } from "../../design/words";
import { HOSTNAME, INSTANCE_TYPE, ZONE } from "../labels";
import type { Selector } from "../snapshot/objects";
import { matches } from "../snapshot/selectors";
import { daemonsOn } from "./layout";
import { neighborsOf } from "./neighbors";
import { NAME, repellingTaint } from "./node-filters";
import { disksPerPod } from "./pod-disks";
import type { NodePool, Offer } from "./scenario";
import { addTo, entryOf, isWithin, MEMORY, timesItFits } from "./vector";
import { podCount, type Group, type World } from "./world";

export interface Provision {
  /** `maybe`: that depends on something unknown. `limited`: it does unless the pool reaches its limits first. */
  launches: "yes" | "maybe" | "limited" | "no";
  /** A sentence that follows the reason why the pods do not fit on the other nodes. */
  reason: string;
  /** For `yes`: the nodes whose labels and taints suit the pods. */
  offers?: Offer[];
}

interface Choice {
  pool: NodePool;
  offer: Offer;
  /** It suits the pods whatever the unknown labels and resources turn out to be. */
  isSure: boolean;
}

/** Whether a new node meets some term: surely, or only if it gets labels that its offer does not show. */
function meets(terms: Selector[] | undefined, pool: NodePool, { labels }: Offer): "yes" | "maybe" | "no" {
  if (!terms) return "yes";
  // No selector can name a node that does not exist yet.
  const named = { ...labels, [HOSTNAME]: "", [NAME]: "" };
  const isKnown = ({ key }: Selector[number]) => Object.hasOwn(named, key) || !pool.mayHaveLabel(key);
  const possible = terms.filter((term) => matches(term.filter(isKnown), named));
  if (possible.length === 0) return "no";
  return possible.some((term) => term.every(isKnown)) ? "yes" : "maybe";
}

/** The offers whose labels and taints suit the pods and their volumes. */
function choicesFor(pools: NodePool[], { template: { spec }, volumes }: Group): Choice[] {
  return pools.flatMap((pool) =>
    pool.offers.flatMap((offer) => {
      if (repellingTaint(spec, offer.taints)) return [];
      const answers = [spec, ...volumes].map(({ nodeTerms }) => meets(nodeTerms, pool, offer));
      if (answers.includes("no")) return [];
      return { pool, offer, isSure: !answers.includes("maybe") && !pool.hasDoubtfulOffers };
    }),
  );
}

/** How many of the pods a new node holds beside its DaemonSets. */
function podsPerNode({ catalog }: World, { template }: Group, offer: Offer): number {
  const free = catalog.resources.map((name) => offer.allocatable[name] ?? Infinity);
  free[MEMORY]! -= offer.memoryError ?? 0;
  for (const { request } of daemonsOn(catalog, offer)) addTo(free, request, -1);
  return timesItFits(template.request, free);
}

/** Karpenter gives a pod a node to itself, or one in the emptiest zone. Any other rule about neighbors may defeat it. */
function neighborsAllow({ catalog, sites }: World, { template, volumes }: Group, choices: Choice[]): boolean {
  const { conflicts, spreads, affinity } = neighborsOf(catalog, template);
  const zones = () => new Set(choices.map(({ offer }) => offer.labels[ZONE]));
  const coversZones = (minDomains = 1) => {
    const offered = zones();
    return (
      volumes.length === 0 && offered.size >= minDomains && sites.every((s) => offered.has(s.labels[ZONE]))
    );
  };
  return (
    !affinity &&
    conflicts.every(({ key }) => key === HOSTNAME) &&
    spreads.every(
      ({ topologyKey: key, minDomains }) => key === HOSTNAME || (key === ZONE && coversZones(minDomains)),
    )
  );
}

function isOnePerNode({ catalog }: World, { template }: Group): boolean {
  const { conflicts, spreads } = neighborsOf(catalog, template);
  return conflicts.length > 0 || spreads.length > 0;
}

const addressesOf = (choices: Choice[]) => listOf([...new Set(choices.map(({ pool }) => pool.address))], 3);

export function provisionsOf(world: World, groups: Group[]): Map<Group, Provision> {
  const { nodePools = [] } = world.scenario;
  const provisions = new Map<Group, Provision>();
  if (nodePools.length === 0) return provisions;
  const known = new Map<string, Choice[]>();
  const demands = new Map<NodePool, { group: Group; offer: Offer; nodes: number }[]>();

  function provisionOf(group: Group): Provision {
    const { spec } = group.template;
    const key = JSON.stringify([spec.nodeTerms, spec.tolerations, group.volumes.map((v) => v.nodeTerms)]);
    const suited = entryOf(known, key, () => choicesFor(nodePools, group));
    const holdsOne = ({ offer }: Choice) => podsPerNode(world, group, offer) > 0;
    const isAllowed = ({ pool, offer }: Choice) => isWithin(offer.capacity, pool.room);
    const isKnown = ({ isSure, offer }: Choice) =>
      isSure && Object.keys(spec.requests).every((name) => !spec.requests[name] || name in offer.allocatable);
    const sure = suited.find((choice) => isKnown(choice) && isAllowed(choice) && holdsOne(choice));
    const ofPool = suited.filter(({ pool }) => pool === sure?.pool);
    if (sure && neighborsAllow(world, group, ofPool)) {
      const { pool, offer } = sure;
      const disks = disksPerPod(world, group);
      const limit = world.scenario.diskLimit?.(offer.labels, offer.capacity.cpu! / 1000) ?? Infinity;
      // Karpenter learns a node's limit only once the node runs, so it does not choose a larger type for the disks.
      if (disks > limit)
        return {
          launches: "maybe",
          reason: `${pool.address} may add a node of type ${offer.labels[INSTANCE_TYPE]} for it, which may be able to attach only ${plural(limit, "disk")}, and one pod has ${disks}.`,
        };
      const byDisks = disks > 0 ? Math.floor(limit / disks) : Infinity;
      const each = isOnePerNode(world, group) ? 1 : Math.min(podsPerNode(world, group, offer), byDisks);
      entryOf(demands, pool, () => []).push({ group, offer, nodes: Math.ceil(podCount(group) / each) });
      return { launches: "yes", reason: "", offers: ofPool.map((choice) => choice.offer) };
    }
    const large = suited.filter(holdsOne);
    const allowed = large.filter(isAllowed);
    if (allowed.length > 0)
      return {
        launches: "maybe",
        reason: `${addressesOf(allowed)} may add a node for it, but that depends on labels, resources or other pods that are not simulated.`,
      };
    if (large.length > 0)
      return {
        launches: "no",
        reason: `The limits of ${addressesOf(large)} leave no room for another node.`,
      };
    return {
      launches: "no",
      reason:
        suited.length > 0
          ? `No machine type of ${addressesOf(suited)} is large enough.`
          : "No NodePool in the design launches nodes with the labels, taints and zone that it needs.",
    };
  }

  for (const group of groups) provisions.set(group, provisionOf(group));
  // This is the most that the pods need: none shares a new node with another workload, or fits on an old one.
  for (const [{ address, room }, own] of demands) {
    const needed = (name: string) => sumOf(own, ({ offer, nodes }) => (offer.capacity[name] ?? 0) * nodes);
    if (Object.entries(room).every(([name, left]) => needed(name) <= Math.max(left, 0))) continue;
    const reason = `${address} can add nodes for it, but may reach its limits before every pod has one.`;
    for (const { group } of own) provisions.set(group, { launches: "limited", reason });
  }
  return provisions;
}
