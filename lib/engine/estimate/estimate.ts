import { isNotInPlan } from "../../design/assumed";
import { sumOf } from "../../design/collections";
import type { Design, Pool } from "../../design/design";
import { listOf, plural } from "../../design/words";
import type { Cloud } from "../cloud";
import { otherNodeCounts } from "../impact/unseen-nodes";
import type { LiveFacts } from "../live/facts";
import { runningPool } from "../live/running-model";
import type { PoolModel } from "../model";
import type { Allocatable, Bounds, Charge, ChargeKind, NodeEstimate } from "./estimator";
import { karpenterMixes } from "./karpenter-mix";

export interface Capacity extends Allocatable {
  nodes: number;
}

/** The monthly cost in US dollars of everything that has a known price. */
export interface Cost extends Bounds<number> {
  /** With the pools at their expected node counts. It is there only if some pool has one. */
  expected?: number;
  /** The expected node counts are the running ones, from a snapshot. */
  running?: true;
  /** What has no known price, and so is not in the figures. */
  leftOut: string[];
  /** The assumptions behind the figures. */
  assumed: string[];
}

interface PoolEstimate {
  name: string;
  capacity: Bounds<Capacity>;
  /** False for a machine that the catalog lacks, whose CPU, memory, GPUs and pods are then not counted. */
  sized: boolean;
  /** The figures that Terraform's own plan does not give, or that have no maximum in a Karpenter pool. */
  uncounted?: (keyof Capacity)[];
  /** The pool's expected node count, brought within its limits. */
  expectedNodes?: number;
  cost: Cost;
}

export interface Estimate {
  pools: PoolEstimate[];
  capacity: Bounds<Capacity>;
  cost: Cost;
  /** The autoscaled pools that could have an expected node count and have none. They count at their minimum. */
  poolsWithoutExpectedNodes?: string[];
  lines: (Cost & { kind: ChargeKind })[];
  /** The vCPUs needed of each quota, with every pool at its maximum and surging. */
  quotas: { quota: string; vcpus: number }[];
}

const PER_NODE: (keyof Allocatable)[] = ["cpus", "memoryGib", "gpus", "pods"];
const ONCE = { min: 1, max: 1 };
const noCapacity = (): Capacity => ({ nodes: 0, cpus: 0, memoryGib: 0, gpus: 0, pods: 0 });

/** The nodes that the expected cost counts for a pool: its expected count within its limits, or else its minimum. */
export const countedNodes = ({ nodes: { min, max }, expectedNodes = min }: PoolModel) =>
  Math.min(Math.max(expectedNodes, min), max);

/** How many nodes a charge applies to. */
type Times = Bounds<number> & { expected?: number };

function addCharge(cost: Cost, charge: Charge, { min, max, expected = 0 }: Times, expectedUsd = 0): void {
  const { usd, usdAtMost = usd, caveat } = charge;
  if (cost.expected !== undefined) cost.expected += expectedUsd;
  cost.min += (usd ?? 0) * min;
  cost.max += (usdAtMost ?? 0) * max;
  const caveats = usd === undefined ? cost.leftOut : cost.assumed;
  if (caveat && max + expected > 0 && !caveats.includes(caveat)) caveats.push(caveat);
}

function addNodes(capacity: Capacity, nodes: number, each?: Allocatable): Capacity {
  capacity.nodes += nodes;
  if (each) for (const key of PER_NODE) capacity[key] += each[key] * nodes;
  return capacity;
}

/** Part of the name of a cost that is left out because Terraform's own plan does not give a value. */
export const NOT_IN_PLAN = "unknown in this plan";

function ifInPlan(design: Design, charge: Charge, pool?: Pool): Charge {
  const { kind, usd, from = [] } = charge;
  if (pool && kind === "Machines" && usd === undefined && isNotInPlan(design, ["cluster.region"]))
    return { kind, caveat: `machines (the region is ${NOT_IN_PLAN})` };
  if (!isNotInPlan(design, from, pool)) return charge;
  if (kind === "Disks") return { kind, caveat: `disks (their size or type is ${NOT_IN_PLAN})` };
  return { kind, caveat: `the ${kind.toLowerCase()} ${pool ? `of ${pool.name}` : "fee"} (${NOT_IN_PLAN})` };
}

/** One node of a pool, without what Terraform's own plan does not give. */
function nodeOf(cloud: Cloud, design: Design, pool: Pool): NodeEstimate & Pick<PoolEstimate, "uncounted"> {
  const node = cloud.estimator.node(design, pool);
  if (!design.adopted?.plan) return node;
  const charges = node.charges.map((charge) => ifInPlan(design, charge, pool));
  if (!node.allocatable || isNotInPlan(design, ["machineType"], pool))
    return { charges, uncounted: PER_NODE };
  return { ...node, charges, ...(node.allocatable.pods === 0 && { uncounted: ["pods"] }) };
}

/** Says which node counts are a snapshot's. A pool that runs outside its limits counts at the nearer one. */
function runningText(pools: PoolModel[], { collectedAt }: LiveFacts): string {
  const limited = pools.flatMap((pool) =>
    countedNodes(pool) === pool.expectedNodes ? [] : `${pool.name} at ${plural(countedNodes(pool), "node")}`,
  );
  const when = collectedAt ? `on ${collectedAt.slice(0, 10)}` : "in the snapshot";
  return `the node counts that were running ${when}${limited.length > 0 ? `, except where a pool's size does not allow that (${listOf(limited, 3)})` : ""}`;
}

/** The nodes that are in no pool, and so have no price. */
function otherNodesText({ poolNoun }: Cloud, design: Design, facts?: LiveFacts): string | undefined {
  const named = otherNodeCounts(facts);
  if (named.length > 0) return `the nodes outside the ${poolNoun}s (${named.join(", ")})`;
  const { plan, unseenNodes } = design.adopted ?? {};
  if (plan?.unseenNodes.length) return "nodes that the plan does not describe";
  return unseenNodes?.length ? "nodes that the design does not describe" : undefined;
}

/**
 * A design's capacity and cost, with its pools at their minimum, their maximum and their expected node counts. A pool's
 * running node count takes the place of its expected one.
 */
export function estimate(cloud: Cloud, design: Design, today: string, facts?: LiveFacts): Estimate {
  const clusterModel = cloud.clusterModel(design);
  const running: PoolModel[] = [];
  const models = (design.retired || !clusterModel.takesPools ? [] : clusterModel.pools).map((model) => {
    const expectedNodes = model.sizeUnknown ? undefined : runningPool(facts, model.name)?.nodes;
    if (expectedNodes === undefined) return model;
    running.push({ ...model, expectedNodes });
    return running.at(-1) as PoolModel;
  });
  const mixes = design.retired ? [] : karpenterMixes(cloud, design, facts);
  const hasRunningMix = mixes.some(({ isRunning }) => isRunning);
  const hasExpected = hasRunningMix || models.some(({ expectedNodes }) => expectedNodes !== undefined);
  const noCost = (): Cost => ({
    min: 0,
    max: 0,
    leftOut: [],
    assumed: [],
    ...(hasExpected && { expected: 0 }),
  });
  const total = { capacity: { min: noCapacity(), max: noCapacity() }, cost: noCost() };
  const lines = new Map<ChargeKind, Cost>();
  const quotas = new Map<string, number>();
  const count = (own: Charge, times: Bounds<number>, expectedUsd?: number) => {
    lines.set(own.kind, lines.get(own.kind) ?? noCost());
    for (const cost of [total.cost, lines.get(own.kind) as Cost]) addCharge(cost, own, times, expectedUsd);
  };

  const pools = models.map((model, i): PoolEstimate => {
    const pool = design.pools[i] as Pool;
    const { nodes, surge, sizeUnknown, expectedNodes } = model;
    const cost = noCost();
    if (sizeUnknown) {
      const unknown: Charge = { kind: "Machines", caveat: `the nodes of ${pool.name} (${NOT_IN_PLAN})` };
      addCharge(cost, unknown, ONCE);
      count(unknown, ONCE);
      const capacity = { min: noCapacity(), max: noCapacity() };
      return { name: pool.name, capacity, sized: false, uncounted: ["nodes", ...PER_NODE], cost };
    }
    const { machine, allocatable, quota, charges, uncounted } = nodeOf(cloud, design, pool);
    for (const own of charges) {
      const expectedUsd = (own.usd ?? 0) * countedNodes(model);
      addCharge(cost, own, nodes, expectedUsd);
      count(own, nodes, expectedUsd);
    }
    for (const end of ["min", "max"] as const) addNodes(total.capacity[end], nodes[end], allocatable);
    if (machine && quota) quotas.set(quota, (quotas.get(quota) ?? 0) + (nodes.max + surge) * machine.vcpus);
    const capacity = {
      min: addNodes(noCapacity(), nodes.min, allocatable),
      max: addNodes(noCapacity(), nodes.max, allocatable),
    };
    return {
      name: pool.name,
      capacity,
      sized: allocatable !== undefined,
      ...(uncounted && { uncounted }),
      ...(expectedNodes !== undefined && { expectedNodes: countedNodes(model) }),
      cost,
    };
  });

  for (const { name, parts, caveats, isRunning, isOpen } of mixes) {
    const cost = noCost();
    const capacity = { min: noCapacity(), max: noCapacity() };
    const add = (own: Charge, times: Bounds<number>, expectedUsd?: number) => {
      addCharge(cost, own, times, expectedUsd);
      count(own, times, expectedUsd);
    };
    for (const { node, nodes } of parts) {
      const { machine, quota, allocatable, charges } = node;
      for (const own of charges) add(own, nodes, (own.usd ?? 0) * nodes.expected);
      for (const end of ["min", "max"] as const)
        for (const sum of [capacity, total.capacity]) addNodes(sum[end], nodes[end], allocatable);
      if (machine && quota && nodes.max > 0)
        quotas.set(quota, (quotas.get(quota) ?? 0) + nodes.max * machine.vcpus);
    }
    for (const own of caveats) add(own, ONCE);
    const expectedNodes = sumOf(parts, ({ nodes }) => nodes.expected);
    if (hasExpected && !isRunning && expectedNodes === 0)
      add(
        {
          kind: "Machines",
          usd: 0,
          caveat: "no nodes in a Karpenter pool for the expected cost, unless a snapshot has them",
        },
        ONCE,
      );
    pools.push({
      name,
      capacity,
      sized: parts.every(({ node, nodes }) => node.allocatable || nodes.max === 0),
      ...(isOpen && { uncounted: ["nodes", ...PER_NODE] }),
      ...(isRunning && { expectedNodes }),
      cost,
    });
  }

  const { plan } = design.adopted ?? {};
  if (!design.retired) {
    const nodes = { min: total.capacity.min.nodes, max: total.capacity.max.nodes };
    const chargesAt = (min: number) =>
      plan?.clusterElsewhere ? [] : cloud.estimator.charges(design, { ...nodes, min }, today);
    const expected = hasExpected ? chargesAt(models.reduce((sum, pool) => sum + countedNodes(pool), 0)) : [];
    for (const [i, own] of chargesAt(nodes.min).entries())
      count(ifInPlan(design, own), ONCE, expected[i]?.usd);
    const caveat = otherNodesText(cloud, design, facts);
    if (caveat) count({ kind: "Machines", caveat }, ONCE);
    const bootstrap = !plan && cloud.estimator.bootstrap?.(design);
    if (bootstrap) quotas.set(bootstrap.quota, Math.max(quotas.get(bootstrap.quota) ?? 0, bootstrap.vcpus));
  }
  if (facts && (running.length > 0 || hasRunningMix)) {
    total.cost.running = true;
    total.cost.assumed.unshift(runningText(running, facts));
  }
  // A design that was read from a plan cannot be edited.
  const unset = plan
    ? []
    : models.filter(({ nodes, expectedNodes }) => nodes.min < nodes.max && expectedNodes === undefined);
  return {
    pools,
    ...total,
    ...(unset.length > 0 && { poolsWithoutExpectedNodes: unset.map(({ name }) => name) }),
    lines: [...lines].map(([kind, cost]) => ({ kind, ...cost })),
    quotas: [...quotas].map(([quota, vcpus]) => ({ quota, vcpus })).sort((a, b) => b.vcpus - a.vcpus),
  };
}
