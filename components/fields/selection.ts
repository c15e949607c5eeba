import type { Design, Pool } from "@/lib/design/design";
import { poolsIn, type AnyPool } from "@/lib/design/edit";
import type { Field, Scope } from "@/lib/design/fields";
import { nodePoolAddress } from "@/lib/design/karpenter-pool";
import { isPoolList, type Path, type PoolList } from "@/lib/design/path";
import type { Cloud } from "@/lib/engine/cloud";

/** The cluster, the network, or some pools of one list. Pools are held by index, since a name changes as it is typed. */
export interface Selection {
  part: "cluster" | "network" | PoolList;
  pools: number[];
}

export const CLUSTER_SELECTION: Selection = { part: "cluster", pools: [] };
export const NETWORK_SELECTION: Selection = { part: "network", pools: [] };
export const poolSelection = (part: Selection["part"], pools: number[]): Selection =>
  pools.length > 0 ? { part, pools } : CLUSTER_SELECTION;

/** The selection that shows a path, in which a pool is given by its index. */
export function selectionAt([first, index]: Path): Selection {
  if (isPoolList(first) && typeof index === "number") return { part: first, pools: [index] };
  return first === "network" ? NETWORK_SELECTION : CLUSTER_SELECTION;
}

export const selectionKey = ({ part, pools }: Selection) => `${part} ${pools.join()}`;

/** The list that a selection's indexes count in. */
export const listOfPart = ({ part }: Selection): PoolList => (isPoolList(part) ? part : "pools");

export function selectedPools(design: Design, selection: Selection): AnyPool[] {
  const pools = poolsIn(design, listOfPart(selection));
  return selection.pools.flatMap((i) => pools[i] ?? []);
}

/** A scope for each selected pool, or one without a pool. */
export function scopesOf(design: Design, selection: Selection): [Scope, ...Scope[]] {
  const [first, ...others] = selectedPools(design, selection) as Pool[];
  return [{ design, pool: first as Pool }, ...others.map((pool) => ({ design, pool }))];
}

export const poolFieldsOf = (cloud: Cloud, list: PoolList): Field[] =>
  list === "pools" ? cloud.poolFields : (cloud.karpenter?.poolFields ?? []);

export const poolNounOf = (cloud: Cloud, list: PoolList) =>
  list === "pools" ? cloud.poolNoun : "Karpenter pool";

/** What a pool is called in impacts, estimates and snapshots, and wherever the two lists are shown together. */
export const poolKey = (list: PoolList, pool: { name: string }) =>
  list === "pools" ? pool.name : nodePoolAddress(pool);
