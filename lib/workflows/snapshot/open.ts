/** Joins a snapshot with the design of its cluster. */
import { CLOUDS, type CloudId } from "../../clouds/registry";
import type { Design } from "../../design/design";
import type { Json } from "../../design/json-value";
import { rejectInput } from "../../design/problems";
import { escapeControls } from "../../design/words";
import type { Cloud } from "../../engine/cloud";
import { objectsOf, textAt } from "../../engine/import/json-access";
import type { NodeReader, RunningCluster } from "../../engine/live/live-cloud";
import type { Snapshot } from "../../kubernetes/snapshot/snapshot";
import { factsOf } from "./live-facts";
import { otherClusterReason } from "./other-cluster";
import { nodesByPool } from "./pool-nodes";

export interface SnapshotTarget {
  cloud: Cloud;
  design: Design;
  /** The design before a change. It is the one that runs, and has the pools that the change deletes. */
  before?: Design | undefined;
}

function poolNodesOf({ nodes, notChecked, cloud }: Snapshot, reader: NodeReader, designs: Design[]) {
  if (notChecked.nodes) return new Map<string, number[]>();
  const poolNodes = nodesByPool(nodes, reader, designs);
  const names = new Set(designs.flatMap(({ pools }) => pools.map(({ name }) => name)));
  const inPools = new Set([...poolNodes.values()].flat());
  const otherLabels = [...new Set(nodes.map(({ labels }, i) => !inPools.has(i) && labels[reader.poolLabel]))];
  // Only the cloud can tell a pool that has scaled to zero from one that does not exist.
  for (const described of objectsOf(cloud.description?.pools as Json)) {
    const name = textAt(described, "name") ?? "";
    const mayHaveNodes = otherLabels.some((label) => label && label.startsWith(name));
    if (names.has(name) && !poolNodes.has(name) && !mayHaveNodes) poolNodes.set(name, []);
  }
  return poolNodes;
}

async function inspect(snapshot: Snapshot, { cloud, design, before }: SnapshotTarget) {
  const live = await CLOUDS[design.cloud as CloudId].live();
  const designs: [Design, ...Design[]] = before ? [before, design] : [design];
  return { live, designs, reason: await otherClusterReason(snapshot, cloud, designs, live.nodes) };
}

/** Whether nothing shows that the snapshot is of another cluster. */
export const isSnapshotOf = async (snapshot: Snapshot, target: SnapshotTarget) =>
  (await inspect(snapshot, target)).reason === undefined;

/** Throws InputError if the snapshot is of another cluster. */
export async function openSnapshot(snapshot: Snapshot, target: SnapshotTarget): Promise<RunningCluster> {
  const { live, designs, reason } = await inspect(snapshot, target);
  if (reason) rejectInput(escapeControls(reason));
  const poolNodes = poolNodesOf(snapshot, live.nodes, designs);
  const [design] = designs;
  const { pools } = target.cloud.clusterModel(design);
  const facts = factsOf(snapshot, live.nodes, poolNodes, pools, design.karpenterPools ?? []);
  return { snapshot, design, live, poolNodes, facts };
}
