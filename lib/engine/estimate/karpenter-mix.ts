/** The nodes that an estimate counts for a Karpenter pool, which has limits in place of a machine type and a size. */
import { groupBy, sumOf } from "../../design/collections";
import type { Design } from "../../design/design";
import type { KarpenterPool } from "../../design/karpenter-pool";
import { memoize } from "../../design/memoize";
import { plural } from "../../design/words";
import type { Cloud } from "../cloud";
import type { LiveFacts } from "../live/facts";
import { runningPool } from "../live/running-model";
import type { KarpenterPoolModel, Machine } from "../model";
import type { Charge, NodeEstimate } from "./estimator";

type Hourly = NonNullable<Cloud["karpenter"]>["hourly"];

interface Part {
  node: NodeEstimate;
  nodes: { min: number; expected: number; max: number };
}

interface KarpenterMix {
  /** The pool's address. */
  name: string;
  parts: Part[];
  caveats: Charge[];
  /** The expected nodes are a snapshot's. */
  isRunning: boolean;
  /** The pool can grow past the maximum of `parts`. */
  isOpen: boolean;
}

export const nvidiaGpus = ({ accelerator }: Machine) =>
  accelerator?.model.startsWith("nvidia") ? accelerator.count : 0;

/** How many nodes of a type the pool's limits allow. It is infinite if none of them applies to the type. */
export function nodesWithin({ limits, replicas }: KarpenterPoolModel, machine: Machine): number {
  const { cpus = Infinity, memoryGib = Infinity, gpus = Infinity, nodes = Infinity } = limits;
  const byGpus = nvidiaGpus(machine) > 0 ? gpus / nvidiaGpus(machine) : Infinity;
  return Math.floor(
    Math.min(cpus / machine.vcpus, memoryGib / machine.memoryGib, byGpus, nodes, replicas ?? Infinity),
  );
}

interface Fill {
  machine: Machine;
  nodes: number;
  /** Per node and hour. Zero if it is not known. */
  usd: number;
}

const vcpusOf = ({ machine, nodes }: Fill) => machine.vcpus * nodes;
/** Rounded, since the sizes of a family differ only by how their list prices were rounded. */
const perVcpu = ({ machine, usd }: Fill) => Math.round((usd / machine.vcpus) * 10_000);

/** The cheapest type per vCPU, of those that come close to the limits. Of equals, the smallest gives the most nodes. */
function cheapest(fills: Fill[]): Fill {
  const most = Math.max(...fills.map(vcpusOf));
  return fills
    .filter((fill) => vcpusOf(fill) >= 0.9 * most)
    .sort((a, b) => perVcpu(a) - perVcpu(b) || vcpusOf(b) - vcpusOf(a) || b.nodes - a.nodes)[0] as Fill;
}

/**
 * Karpenter launches the cheapest type that suits the pods. So a full pool costs most when the pods need the most
 * expensive ratio of memory and GPUs to vCPUs, and then it has the cheapest type with that ratio.
 */
function costliest(all: Fill[]): Fill | undefined {
  const priced = all.filter(({ usd }) => usd > 0);
  const shapes = groupBy(priced.length > 0 ? priced : all, ({ machine: { vcpus, memoryGib, accelerator } }) =>
    [Math.round(Math.log2(memoryGib / vcpus)), (accelerator?.count ?? 0) / vcpus].join(),
  );
  return [...shapes.values()].map(cheapest).sort((a, b) => b.usd * b.nodes - a.usd * a.nodes)[0];
}

const usdAt = (parts: Part[], end: keyof Part["nodes"]) =>
  sumOf(parts, ({ node, nodes }) => nodes[end] * sumOf(node.charges, ({ usd = 0 }) => usd));

/** The pool when it is empty and when it is full. */
const withinLimits = memoize((model: KarpenterPoolModel, hourly: Hourly, region: string) => {
  const { address, machines, replicas } = model;
  const fills = machines.map((machine) => ({
    machine,
    nodes: nodesWithin(model, machine),
    usd: hourly(machine.name, region) ?? 0,
  }));
  if (fills.length === 0) return { leftOut: `the nodes of ${address} (no known machine type matches)` };
  const fitting = fills.filter(({ nodes }) => nodes > 0);
  // A static pool does not choose its nodes by pods, so it launches the cheapest type.
  const fill =
    replicas === undefined ? costliest(fitting.filter(({ nodes }) => nodes < Infinity)) : fitting[0];
  if (fitting.some(({ nodes }) => nodes === Infinity))
    return { leftOut: `the growth of ${address} (it has no limit)` };
  if (!fill) return {};
  const nodes = plural(fill.nodes, `${fill.machine.name} node`);
  return {
    fill,
    assumed: replicas === undefined ? `${nodes} in ${address} at its limits` : `${nodes} in ${address}`,
  };
});

export function karpenterMixes(cloud: Cloud, design: Design, facts?: LiveFacts): KarpenterMix[] {
  const { karpenter } = cloud;
  if (!karpenter) return [];
  return (cloud.clusterModel(design).karpenterPools ?? []).map((model, i) => {
    const pool = design.karpenterPools?.[i] as KarpenterPool;
    const running = runningPool(facts, model.address)?.machines;
    const { fill, leftOut, assumed } = withinLimits(model, karpenter.hourly, design.cluster.region);
    const now = (running ?? []).map(({ machine, spot, nodes }): Part => ({
      node: karpenter.node(design, pool, machine || "unidentified", spot),
      nodes: { min: 0, expected: nodes, max: 0 },
    }));
    const min = (model.replicas !== undefined && fill?.nodes) || 0;
    // A pool that allows both falls back on on-demand nodes when there is no Spot capacity.
    const isSpot = model.capacityTypes.join() === "spot";
    const full: Part[] = fill
      ? [
          {
            node: karpenter.node(design, pool, fill.machine.name, isSpot),
            nodes: { min, expected: running ? 0 : min, max: fill.nodes },
          },
        ]
      : [];
    const isLarger = !fill || usdAt(now, "expected") > usdAt(full, "max");
    if (isLarger) for (const { nodes } of [...now, ...full]) nodes.max = nodes.expected;
    const caveats: Charge[] = [];
    if (leftOut) caveats.push({ kind: "Machines", caveat: leftOut });
    if (assumed && (!isLarger || min > 0)) caveats.push({ kind: "Machines", usd: 0, caveat: assumed });
    return {
      name: model.address,
      parts: [...now, ...full],
      caveats,
      isRunning: !!running,
      isOpen: !!leftOut,
    };
  });
}
