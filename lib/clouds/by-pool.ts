import type { Design } from "../design/envelope";
import { remembered } from "../design/remember";
import { identical } from "../plan/values";

const withoutPools = remembered((design: Design): Design => ({ ...design, pools: [] }));

/**
 * An edit leaves most pools as they were, so what a pool compiles to is kept while all that it is made from is the same.
 * `compile` therefore sees no other pool, and `around` must be plain data: no function, Set or Map.
 */
export function byPool<D extends Design, P extends object, Around, Made>(
  compile: (design: D, pool: P, around: Around) => Made,
): typeof compile {
  const known = new WeakMap<P, { rest: Design; around: Around; made: Made }>();
  return (design, pool, around) => {
    const [rest, last] = [withoutPools(design), known.get(pool)];
    if (last && identical(last.around, around) && identical(last.rest, rest)) return last.made;
    const made = compile(rest as D, pool, around);
    known.set(pool, { rest, around, made });
    return made;
  };
}
