import type { Design } from "../../design/design";
import { listOf, plural } from "../../design/words";
import type { Modeler } from "../cloud-parts";
import type { LiveFacts } from "../live/facts";

/** Such as `Fargate: 3 nodes`, for each manager of the nodes that a snapshot has outside the design's pools. */
export const otherNodeCounts = (facts?: LiveFacts) =>
  facts?.otherNodes.map(({ manager, nodes }) => `${manager}: ${plural(nodes, "node")}`) ?? [];

/** Sentences about the nodes that a design does not describe: from its model, from its import and from a snapshot. */
export function unseenNodesText(managedNodes: string | undefined, design: Design, facts?: LiveFacts): string {
  const counted = otherNodeCounts(facts);
  return [
    ...(managedNodes ? [managedNodes] : []),
    ...(design.adopted?.unseenNodes ?? []),
    ...(counted.length > 0
      ? [`The snapshot has nodes outside the design's pools (${listOf(counted)}).`]
      : []),
  ].join(" ");
}

/** No impact counts those nodes, so a review that did not mention them would read as an all-clear. */
export function unseenNodesIn(cloud: Modeler, before: Design, design: Design, facts?: LiveFacts): string[] {
  const { managedNodes = cloud.clusterModel(design).managedNodes } = cloud.clusterModel(before);
  const text = unseenNodesText(managedNodes, design, facts);
  return text ? [`${text} The workload impact does not count those nodes.`] : [];
}
