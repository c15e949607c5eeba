import type { Design } from "../../design/design";
import { listOf, plural } from "../../design/words";
import type { Modeler } from "../cloud-parts";
import type { LiveFacts } from "../live/facts";

/** Such as `Fargate: 3 nodes`, for each manager of the nodes that a snapshot has outside the design's pools. */
export const otherNodeCounts = (facts?: LiveFacts) =>
  facts?.otherNodes.map(({ manager, nodes }) => `${manager}: ${plural(nodes, "node")}`) ?? [];

/**
 * Sentences about a running cluster's nodes that its design does not describe. No impact counts them, so a review that did
 * not mention them would read as an all-clear.
 */
export function unseenNodesIn(cloud: Modeler, before: Design, design: Design, facts?: LiveFacts): string[] {
  const { managedNodes = cloud.clusterModel(design).managedNodes } = cloud.clusterModel(before);
  const counted = otherNodeCounts(facts);
  const sentences = [
    ...(managedNodes ? [managedNodes] : []),
    ...(design.adopted?.unseenNodes ?? []),
    ...(counted.length > 0
      ? [`The snapshot has nodes outside the design's pools (${listOf(counted)}).`]
      : []),
  ];
  return sentences.length > 0
    ? [`${sentences.join(" ")} The workload impact does not count those nodes.`]
    : [];
}
