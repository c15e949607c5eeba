/** Says which of a cluster's nodes the plan does not describe. */
import { listOf } from "../../../design/words";
import type { PlanLinks } from "../../../engine/import/plan-links";
import type { LinkedCluster } from "./clusters";
import { ModuleIndex } from "./name-index";
import { allValues, isChanged, isManaged, valuesOn, type PlanResource } from "./plan-resources";
import { sourcesOf } from "./references";

const MOST_NAMES = 5;

const someOf = (names: string[]) =>
  listOf(
    names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES), `${names.length - MOST_NAMES} more`] : names,
  );

/**
 * For each cluster, the sentences about the controllers, such as Karpenter, that it seems to run, and the existing
 * definitions of their nodes that the plan changes.
 */
export function controllersOf(links: PlanLinks, clusters: LinkedCluster[], resources: PlanResource[]) {
  const byModule = new ModuleIndex<LinkedCluster>();
  for (const cluster of clusters) {
    const anchor = cluster.resource ?? cluster.children[0]?.resource;
    if (anchor) byModule.add(anchor.module, cluster);
  }

  /** Where nothing tells the nearest clusters apart, each of them may run the controller. */
  function likelyClusters(resource: PlanResource): LinkedCluster[] {
    const nearest = byModule.nearest(resource.module);
    if (nearest.length < 2) return nearest;
    const referred = new Set(
      sourcesOf(resource, [], ({ shown }) => links.cluster.types.includes(shown.type)).resources,
    );
    const words = new Set(JSON.stringify(allValues(resource)).split(/[^\w-]+/));
    const likely = nearest.filter((cluster) => (cluster.resource && referred.has(cluster.resource)) ?? false);
    const named = nearest.filter(({ name }) => words.has(name));
    // Modules name a queue or a role after its cluster, as in Karpenter-prod.
    const suffixed = nearest.filter(({ name }) => [...words].some((word) => word.endsWith(`-${name}`)));
    return [likely, named, suffixed].find(({ length }) => length > 0) ?? nearest;
  }

  const byCluster = new Map(
    clusters.map((cluster) => [cluster, { texts: new Set<string>(), changed: new Set<PlanResource>() }]),
  );
  for (const controller of links.controllers ?? [])
    for (const resource of resources.filter(isManaged)) {
      const before = valuesOn(resource, "before");
      const isRedefined =
        before &&
        isChanged(resource) &&
        controller.definesNodes(resource.shown.type, before, valuesOn(resource, "after"));
      const values = (isRedefined ? before : valuesOn(resource, "after")) ?? before ?? {};
      const found = controller.find(resource.shown.type, values);
      if (!found) continue;
      const owners =
        found === true
          ? likelyClusters(resource)
          : byModule.nearest(resource.module, ({ name }) => name === found);
      for (const cluster of owners) {
        byCluster.get(cluster)?.texts.add(controller.text);
        if (isRedefined) byCluster.get(cluster)?.changed.add(resource);
      }
    }
  return byCluster;
}

export function unseenNodesOf(links: PlanLinks, cluster: LinkedCluster, poolsElsewhere: string[]): string[] {
  const members = [
    cluster.resource ?? [],
    cluster.readers,
    cluster.children.map(({ resource }) => resource),
  ].flat();
  const texts = links.unseenNodes
    .filter((unseen) =>
      members.some(
        (member) =>
          unseen.types.includes(member.shown.type) &&
          allValues(member).some((values) => unseen.when?.(values) ?? true),
      ),
    )
    .map(({ text }) => text);
  if (poolsElsewhere.length > 0)
    texts.push(
      `The cluster has node pools that this plan does not manage, so their nodes are not counted or assessed: ${someOf(poolsElsewhere)}.`,
    );
  if (cluster.doubtful.length > 0)
    texts.push(
      `The plan does not show whether these resources belong to this cluster or to another, so they are reviewed separately: ${someOf([...new Set(cluster.doubtful.map(({ shown }) => shown.address))])}.`,
    );
  return texts;
}
