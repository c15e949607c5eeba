/** The nodes at the end of a change, with the pods that do not move. */
import { groupBy } from "../../design/collections";
import { memoize } from "../../design/memoize";
import { HOSTNAME, INSTANCE_TYPE, ZONE } from "../labels";
import type { Node } from "../snapshot/objects";
import type { Catalog, Template } from "./catalog";
import { shrinks, type Moves } from "./moves";
import { accepts, CORDON, NAME, NOT_READY } from "./node-filters";
import type { Drain, NewNode, Scenario, SpareCapacity } from "./scenario";
import { addTo, CPU, entryOf, fits, largerOf, type Vector } from "./vector";

export interface Host {
  id: number;
  site: Site;
  free: Vector;
  /** Its DaemonSets' pods and static pods. */
  daemons: Template[];
}

/** Nodes that no selector, taint or request can tell apart while they are empty. */
export interface Site extends Pick<Node, "labels" | "taints"> {
  id: number;
  size: Vector;
  hosts: Host[];
  /** The most of each resource that one of its nodes has free. */
  mostFree: Vector;
  /**
   * The cloud chooses which `shrinking` nodes go, so all their pods count as moving, and any `drain.count` of the
   * nodes as missing. A `spare` site has one host, which stands for all that the autoscaler may add.
   */
  role: "staying" | "new" | "leaving" | "shrinking" | "spare";
  drain?: Drain;
  spare?: SpareCapacity;
}

export interface Layout {
  sites: Site[];
  /** By the index of the snapshot's node. */
  hosts: Host[];
  /** By the index of a drained node, the node that takes its place. */
  successors: (Host | undefined)[];
  /** The host of each pod that does not move. */
  settled: Map<Template, Host[]>;
}

/** The node labels that scheduling reads, and the nodes that a selector names. */
const distinctionsOf = memoize(({ snapshot, templates }: Catalog) => {
  const keys = new Set([ZONE, INSTANCE_TYPE]);
  const names = new Set<string>();
  const specs = templates.filter(({ staysOnNode }) => !staysOnNode).map(({ spec }) => spec);
  for (const { nodeTerms } of [...specs, ...snapshot.volumes])
    for (const { key, values } of nodeTerms?.flat() ?? [])
      if (key === HOSTNAME || key === NAME) for (const value of values) names.add(value);
      else keys.add(key);
  for (const { podAffinity = [], podAntiAffinity = [], spread = [] } of snapshot.specs)
    for (const { topologyKey } of [...podAffinity, ...podAntiAffinity, ...spread]) keys.add(topologyKey);
  keys.delete(HOSTNAME);
  return { keys: [...keys], names };
});

/** During a rollout, a DaemonSet has two specs, and either may be the new one. */
const daemonSetsOf = memoize(({ byWorkload }: Catalog) =>
  [...byWorkload]
    .filter(([{ kind }]) => kind === "DaemonSet")
    .map(([, versions]) => versions.toSorted((a, b) => b.request[CPU]! - a.request[CPU]!)),
);

export const daemonsOn = memoize((catalog: Catalog, node: Pick<Node, "labels" | "taints">) =>
  daemonSetsOf(catalog).flatMap((versions) => versions.find(({ spec }) => accepts(node, spec)) ?? []),
);

/** No real node can have this name, so no selector names it. */
const NEW_NAME = "(new)";

/** Pairs each node with a replacement in its zone, of its own size if there is one. */
function pair(drain: Drain, hosts: Host[], fresh: Host[], successors: Layout["successors"]): void {
  let unpaired = fresh;
  for (const bySize of [true, false]) {
    const keyOf = ({ site }: Host) => `${site.labels[ZONE]} ${bySize && site.size.join()}`;
    const offered = groupBy(unpaired, keyOf);
    for (const node of drain.nodes) {
      successors[node] ??= offered.get(keyOf(hosts[node]!))?.pop();
    }
    unpaired = [...offered.values()].flat();
  }
}

export function layoutOf(catalog: Catalog, scenario: Scenario, moves: Moves): Layout {
  const { snapshot, podsOn, vectorOf } = catalog;
  const { keys, names } = distinctionsOf(catalog);
  const sites = new Map<string, Site>();
  const settled: Layout["settled"] = new Map();
  const origins = new Map<object | undefined, number>();
  let hostCount = 0;

  function addHost(node: NewNode, { role, drain, spare }: Pick<Site, "role" | "drain" | "spare">): Host {
    const { labels, taints } = node;
    const size = vectorOf(node.allocatable);
    const isNamed = names.has(labels[NAME]!) || names.has(labels[HOSTNAME]!);
    const key = JSON.stringify([
      role,
      entryOf(origins, drain ?? spare, () => origins.size),
      isNamed ? labels[NAME] : HOSTNAME in labels,
      keys.map((name) => labels[name]),
      taints,
      size,
    ]);
    const site = entryOf(sites, key, (): Site => {
      return { id: sites.size, labels, taints, size, hosts: [], mostFree: size, role, drain, spare };
    });
    const host = { id: hostCount++, site, free: [...size], daemons: [] };
    site.hosts.push(host);
    return host;
  }

  function settle(host: Host, template: Template): void {
    addTo(host.free, template.request, -1);
    entryOf(settled, template, () => []).push(host);
    if (template.staysOnNode) host.daemons.push(template);
  }

  const startDaemons = (host: Host, daemons: Template[]) => {
    for (const daemon of daemons) if (fits(daemon.request, host.free)) settle(host, daemon);
  };

  const drainOf = new Map<number, Drain>();
  for (const drain of scenario.drains.filter(({ taints }) => !taints))
    for (const node of drain.nodes) if (!drainOf.has(node) || !shrinks(drain)) drainOf.set(node, drain);

  const hosts = snapshot.nodes.map((node, index) => {
    const drain = drainOf.get(index);
    const edit = scenario.edited.get(index);
    const { labels, taints } = edit ?? node;
    const now = {
      labels: { ...labels, [NAME]: node.name },
      taints: [...taints, ...(node.cordoned ? [CORDON] : []), ...(node.ready ? [] : [NOT_READY])],
      allocatable: node.allocatable,
    };
    const host = addHost(now, {
      role: drain ? (shrinks(drain) ? "shrinking" : "leaving") : "staying",
      drain,
    });
    for (const pod of podsOn[index]!) {
      const { template } = pod;
      const move = moves[pod.id];
      // A pod that may stay keeps its room even where it could not be scheduled again.
      const mayStay = move?.optional && !move.preemptedBy && !accepts(now, template.spec);
      if (!move || move.stuck || mayStay) settle(host, template);
    }
    if (edit) {
      const running = new Set(host.daemons.map(({ workload }) => workload));
      startDaemons(
        host,
        daemonsOn(catalog, now).filter(
          ({ workload, spec }) => !running.has(workload) && !accepts(node, spec),
        ),
      );
    }
    return host;
  });

  const known = new Map<string, Template[]>();
  function addNew(node: NewNode, origin: Pick<Site, "role" | "drain" | "spare">): Host {
    const fresh = { ...node, labels: { ...node.labels, [HOSTNAME]: NEW_NAME, [NAME]: NEW_NAME } };
    const host = addHost(fresh, origin);
    const predecessor = hosts[origin.drain?.nodes[0] ?? -1];
    startDaemons(host, predecessor?.daemons.filter(({ spec }) => spec.static) ?? []);
    startDaemons(
      host,
      entryOf(known, JSON.stringify([fresh.labels, fresh.taints]), () => daemonsOn(catalog, fresh)),
    );
    return host;
  }

  const successors: Layout["successors"] = hosts.map(() => undefined);
  for (const drain of scenario.drains) {
    const fresh = drain.replacements.map((node) => addNew(node, { role: "new", drain }));
    if (!shrinks(drain)) pair(drain, hosts, fresh, successors);
  }
  for (const node of scenario.added) addNew(node, { role: "new" });
  for (const spare of scenario.spare)
    if (spare.count > 0) for (const node of spare.choices) addNew(node, { role: "spare", spare });

  for (const site of sites.values()) site.mostFree = site.hosts.map(({ free }) => free).reduce(largerOf);
  return { sites: [...sites.values()], hosts, successors, settled };
}
