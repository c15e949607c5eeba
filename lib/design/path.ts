import { memoize, memoizeText } from "./memoize";

/**
 * The location of a value in a design, or in other JSON. As text it reads `cluster.labels["a.b"]`.
 *
 * After `pools`, a string is a pool's name and a number is its index: `pools.apps.spot`, `pools["0"].spot` and
 * `pools[2].spot`. The engine uses names, which stay right when pools are reordered or removed. The same holds
 * after `karpenterPools`.
 */
export type Path = readonly (string | number)[];

export const inCluster = (...field: Path): Path => ["cluster", ...field];
export const inNetwork = (...field: Path): Path => ["network", ...field];
export const inPool = ({ name }: Named, ...field: Path): Path => ["pools", name, ...field];
export const inKarpenterPool = ({ name }: Named, ...field: Path): Path => ["karpenterPools", name, ...field];

export const POOL_LISTS = ["pools", "karpenterPools"] as const;
export type PoolList = (typeof POOL_LISTS)[number];
export const isPoolList = (step: unknown): step is PoolList => step === "pools" || step === "karpenterPools";

/** An edit at this path adds a pool. It lies past the end of any list, so it never overwrites one. */
export const NEW_POOL: Path = ["pools", Number.MAX_SAFE_INTEGER];

const PLAIN_KEY = /^[A-Za-z_][\w-]*$/;
const STEP = /\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|([^.[]+)/g;

export function formatPath(path: readonly PropertyKey[]): string {
  let text = "";
  for (const step of path) {
    if (typeof step === "number") text += `[${step}]`;
    else if (PLAIN_KEY.test(String(step))) text += text ? `.${String(step)}` : String(step);
    else text += `[${JSON.stringify(String(step))}]`;
  }
  return text;
}

export const parsePath = memoizeText((text): Path =>
  [...text.matchAll(STEP)].map(([, index, quoted, plain]) =>
    index ? Number(index) : quoted ? (JSON.parse(quoted) as string) : (plain ?? ""),
  ),
);

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, i) => path[i] === step);
}

type Named = { name: string };
type WithPools = { [list in PoolList]?: Named[] | undefined };

const NO_POOLS: Named[] = [];
const indexesByName = memoize((pools: Named[]) => new Map(pools.map(({ name }, i) => [name, i])));

export const itemNamed = <P extends Named>(pools: P[] | undefined, name: string | undefined) =>
  pools && name !== undefined ? pools[indexesByName(pools).get(name) ?? -1] : undefined;

export const poolNamed = <P extends Named>(design: { pools: P[] } | undefined, name: string | undefined) =>
  itemNamed(design?.pools, name);

/** The name of the managed pool that a path leads into, if it names one. */
export const poolNameIn = (path: Path) =>
  path[0] === "pools" && typeof path[1] === "string" ? path[1] : undefined;

/** Replaces a pool's name in a path with its index. The name of a pool that the design lacks is left as it is. */
export function withPoolIndex(design: WithPools, path: Path): Path {
  const [list, name] = path;
  if (!isPoolList(list)) return path;
  const pools = design[list] ?? NO_POOLS;
  if (typeof name === "string") return path.with(1, indexesByName(pools).get(name) ?? name);
  return name === NEW_POOL[1] ? path.with(1, pools.length) : path;
}

export function withPoolName(design: WithPools, path: Path): Path {
  const [list, index] = path;
  if (!isPoolList(list) || typeof index !== "number") return path;
  const pool = design[list]?.[index];
  return pool ? path.with(1, pool.name) : NEW_POOL.with(0, list);
}

const namesPool = (path: Path): path is readonly [PoolList, string, ...Path] =>
  isPoolList(path[0]) && typeof path[1] === "string";

const poolsIn = (root: unknown, list: PoolList) => {
  const pools = valueAt(root, [list]);
  return Array.isArray(pools) ? (pools as Named[]) : undefined;
};

export function valueAt(root: unknown, path: Path): unknown {
  const pools = namesPool(path) && poolsIn(root, path[0]);
  if (pools) return valueAt(itemNamed(pools, String(path[1])), path.slice(2));
  let value = root;
  for (const step of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value;
}

/** Sets the value at a path, or removes it when `value` is left out. */
export interface Edit {
  path: Path;
  value?: unknown;
}

/**
 * Copies only what lies on the edited paths, so untouched pools keep their identity. A pool's name always means the pool
 * that has it in `root`, even after an earlier edit renamed it. An edit of a pool that is not there is skipped.
 */
export function applyEdits<T>(root: T, edits: readonly Edit[]): T {
  const isDesign = poolsIn(root, "pools") !== undefined;
  let edited = root;
  for (const list of isDesign ? POOL_LISTS : []) {
    const own = edits.filter(({ path }) => namesPool(path) && path[0] === list);
    const pools = own.length > 0 && poolsIn(root, list);
    if (pools) edited = { ...edited, [list]: editPools(pools, own) };
  }
  for (const { path, value } of edits)
    if (!(isDesign && namesPool(path))) edited = withValue(edited, path, value) as T;
  return edited;
}

/** Copies the list once, so that an edit of every pool takes linear time. */
function editPools(pools: Named[], edits: Edit[]): unknown[] {
  const edited: unknown[] = [...pools];
  for (const { path, value } of edits) {
    const i = indexesByName(pools).get(String(path[1]));
    if (i !== undefined && edited[i]) edited[i] = withValue(edited[i], path.slice(2), value);
  }
  return edited.filter((pool) => pool !== undefined);
}

function withValue(node: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = withValue(valueAt(node, [step]), rest, value);
  if (node === undefined && step === NEW_POOL[1]) return [inner];
  if (Array.isArray(node) && typeof step === "number")
    return inner === undefined ? node.toSpliced(step, 1) : node.toSpliced(step, 1, inner);
  const copy: Record<string, unknown> = { ...(node as object), [step]: inner };
  if (inner === undefined) delete copy[step];
  return copy;
}

export interface Fix {
  label: string;
  edits: Edit[];
}
