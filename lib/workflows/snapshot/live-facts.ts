/** Sums up a snapshot for the reviews that run on every edit. */
import { countsOf, groupBy, sumOf } from "../../design/collections";
import { nodePoolAddress, type KarpenterPool } from "../../design/karpenter-pool";
import type { LiveFacts, RunningPool } from "../../engine/live/facts";
import type { NodeReader } from "../../engine/live/live-cloud";
import { karpenterNodes, OTHER_POOLS } from "../../engine/live/nodes";
import type { PoolModel } from "../../engine/model";
import { CAPACITY_TYPE, INSTANCE_TYPE, NODE_POOL } from "../../kubernetes/labels";
import type { Snapshot } from "../../kubernetes/snapshot/snapshot";
import { compareVersions } from "../../kubernetes/versions";

export function factsOf(
  snapshot: Snapshot,
  reader: NodeReader,
  poolNodes: Map<string, number[]>,
  pools: PoolModel[],
  karpenterPools: KarpenterPool[],
): LiveFacts {
  const { nodes, specs, notChecked, collectedAt, cloud } = snapshot;
  const used = { cpu: new Float64Array(nodes.length), memory: new Float64Array(nodes.length) };
  for (const { node, spec } of snapshot.pods) {
    if (node === undefined) continue;
    const { cpu = 0, memory = 0 } = specs[spec]?.requests ?? {};
    used.cpu[node] = (used.cpu[node] ?? 0) + cpu;
    used.memory[node] = (used.memory[node] ?? 0) + memory;
  }
  function runningPool(indexes: number[]): RunningPool {
    const total = (amount: (index: number) => number | undefined) => sumOf(indexes, (i) => amount(i) ?? 0);
    const share = (resource: "cpu" | "memory") =>
      Math.min(1, total((i) => used[resource][i]) / (total((i) => nodes[i]?.allocatable[resource]) || 1));
    const versions = indexes.flatMap((i) => nodes[i]?.kubeletVersion?.replace(/^v/, "") ?? []);
    return {
      nodes: indexes.length,
      ...(!notChecked.pods && { requested: { cpu: share("cpu"), memory: share("memory") } }),
      versions: [...new Set(versions)].sort(compareVersions),
    };
  }
  function karpenterPool(indexes: number[]): RunningPool {
    const kinds = indexes.map((i) => ({
      machine: nodes[i]?.labels[INSTANCE_TYPE] ?? "",
      spot: nodes[i]?.labels[CAPACITY_TYPE] === "spot",
    }));
    const alike = groupBy(kinds, ({ machine, spot }) => `${machine} ${spot}`).values();
    return { ...runningPool(indexes), machines: [...alike].map((own) => ({ ...own[0], nodes: own.length })) };
  }
  const provisioned = karpenterPools.map(
    (pool) => [nodePoolAddress(pool), karpenterNodes(nodes, pool)] as const,
  );
  const inPools = new Set([...poolNodes, ...provisioned].flatMap(([, indexes]) => indexes));
  const managers = countsOf(
    notChecked.nodes ? [] : nodes.filter((_, i) => !inPools.has(i)).map(reader.managerOf),
  );
  // Without the cloud's list of pools, one that has no node is taken to have scaled to zero if nothing else explains it.
  const empty = (cloud.description || managers.has(OTHER_POOLS) ? [] : pools)
    .filter(({ name, nodes, sizeUnknown }) => nodes.min === 0 && !sizeUnknown && !poolNodes.has(name))
    .map(({ name }): [string, number[]] => [name, []]);
  const nodePools = [...new Set(nodes.flatMap(({ labels }) => labels[NODE_POOL] ?? []))];
  return {
    collectedAt,
    versions: cloud.versions,
    addons: cloud.addons,
    ...(!notChecked.nodes && {
      pools: Object.fromEntries([
        ...[...poolNodes, ...empty].map(([name, indexes]) => [name, runningPool(indexes)] as const),
        ...provisioned.map(([address, indexes]) => [address, karpenterPool(indexes)] as const),
      ]),
    }),
    otherNodes: [...managers].map(([manager, nodes]) => ({ manager, nodes })),
    ...(nodePools.length > 0 && { nodePools }),
  };
}
