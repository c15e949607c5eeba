import type { Resources } from "../snapshot/objects";

/** Amounts of each resource, in the order of the catalog's `resources`. */
export type Vector = number[];

export const CPU = 0;
export const MEMORY = 1;
export const PODS = 2;

/** Adds `times` of `amount` to `total`, in place. */
export function addTo(total: Vector, amount: Vector, times = 1): Vector {
  for (let i = 0; i < total.length; i++) total[i]! += amount[i]! * times;
  return total;
}

export const zerosLike = (vector: Vector): Vector => vector.map(() => 0);
export const largerOf = (a: Vector, b: Vector): Vector => a.map((amount, i) => Math.max(amount, b[i]!));
export const smallerOf = (a: Vector, b: Vector): Vector => a.map((amount, i) => Math.min(amount, b[i]!));

/** The scheduler does not look at a resource that the pod does not request, even if the node is overcommitted. */
export function fits(request: Vector, free: Vector): boolean {
  for (let i = 0; i < request.length; i++) if (request[i]! > 0 && request[i]! > free[i]!) return false;
  return true;
}

/** A resource that `room` lacks has no limit. */
export const isWithin = (amounts: Resources, room: Resources) =>
  Object.entries(room).every(([name, left]) => (amounts[name] ?? 0) <= Math.max(left, 0));

export function timesItFits(request: Vector, free: Vector): number {
  let times = Infinity;
  for (let i = 0; i < request.length; i++)
    if (request[i]! > 0) times = Math.min(times, Math.floor(free[i]! / request[i]!));
  return Math.max(0, times);
}

/** The map's value for the key, which is made on first use. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}
