/** Decides which pool of one cluster does the job of which pool of another. */
import { ownValue } from "../../design/collections";
import type { PoolModel } from "../../engine/model";

export type Pairable = Pick<PoolModel, "name" | "labels" | "taints"> &
  Partial<Pick<PoolModel, "machine" | "spot" | "accelerator">>;

export interface PoolsOfCluster {
  clusterName: string;
  pools: Pairable[];
}

/** The user's own pairs: the right pool's name by the left pool's. An empty name means that it has no partner. */
export type ChosenPairs = Record<string, string>;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+|\d+/g) ?? [];

/** Words that say nothing of what a pool is for. */
const FILLER = wordsOf("pool node nodes nodepool group np ng prod production stage staging stg dev test");

function profilesOf(pools: Pairable[], ignored: Set<string>) {
  return pools.map(({ name, labels, taints, machine, spot, accelerator }) => {
    const words = wordsOf(name).filter((word) => !ignored.has(word));
    const tainted = taints.map(({ key, value }) => `${key}=${value}`).sort();
    return {
      name,
      machine,
      words: words.filter((word) => !/^\d/.test(word)),
      stem: words.join(""),
      labels: Object.entries(labels).map((entry) => entry.join("=")),
      tainted,
      role: JSON.stringify([tainted, spot, accelerator !== undefined]),
    };
  });
}

type Profile = ReturnType<typeof profilesOf>[number];

function overlap(one: string[], other: string[]): number {
  const shared = one.filter((item) => other.includes(item)).length;
  return shared && shared / (one.length + other.length - shared);
}

function nameLikeness(a: Profile, b: Profile): number {
  if (a.stem !== "" && a.stem === b.stem) return 1.5;
  // AKS allows no separators, so `webprod` is one word.
  const isInside = (inner: string, outer: string) => inner.length >= 3 && outer.includes(inner);
  return overlap(a.words, b.words) || (isInside(a.stem, b.stem) || isInside(b.stem, a.stem) ? 0.5 : 0);
}

const likeness = (a: Profile, b: Profile) =>
  4 * nameLikeness(a, b) +
  2 * overlap(a.tainted, b.tainted) +
  2 * overlap(a.labels, b.labels) +
  1.5 * Number(a.role === b.role) +
  Number(a.machine !== undefined && a.machine === b.machine);

/** Two pools need more in common than that both are ordinary ones. */
const LEAST_LIKENESS = 2.5;

/** Returns the right pool's name by the left pool's. The user's choices come first, then equal names, then likeness. */
export function pairPools(left: PoolsOfCluster, right: PoolsOfCluster, chosen: ChosenPairs = {}) {
  const pairs = new Map<string, string>();
  const free = new Set(right.pools.map(({ name }) => name));
  function pair(name: string, partner: string | undefined) {
    if (partner !== undefined && !pairs.has(name) && free.delete(partner)) pairs.set(name, partner);
  }
  for (const { name } of left.pools) pair(name, ownValue(chosen, name));
  const open = () => left.pools.filter(({ name }) => !pairs.has(name) && ownValue(chosen, name) !== "");
  for (const { name } of open()) pair(name, name);

  const ignored = new Set([...FILLER, ...wordsOf(left.clusterName), ...wordsOf(right.clusterName)]);
  const partners = profilesOf(
    right.pools.filter(({ name }) => free.has(name)),
    ignored,
  );
  const areOnlyPools = left.pools.length === 1 && right.pools.length === 1;
  const candidates = profilesOf(open(), ignored).flatMap((a) =>
    partners
      .map((b) => ({ a, b, score: likeness(a, b) }))
      .filter(({ score }) => score >= LEAST_LIKENESS || areOnlyPools),
  );
  for (const { a, b } of candidates.sort((x, y) => y.score - x.score)) pair(a.name, b.name);
  return pairs;
}
