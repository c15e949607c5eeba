/** Applies an edit of repeated blocks to their imported values, which can have other blocks and another order. */
import { dequal as equal } from "dequal";
import { isObject, type Json } from "../../design/json-value";
import { variableIn } from "./variables";

type Block = Record<string, unknown>;

/** `names` are the arguments that tell blocks apart, such as a volume's device name. Zero counts as unset. */
export const blockIdentity = (names: string[], block: Block) =>
  JSON.stringify(names.map((name) => block[name] || null));

const isBlocks = (json: Json | undefined) => Array.isArray(json) && json.length > 0 && json.every(isObject);
const itemsIn = (json: Json | undefined) => (Array.isArray(json) ? json : []);

/** `real` with the changes that turn `designed` into `now`. */
export function mergeEdit(
  names: string[],
  real: Json | undefined,
  designed: Json | undefined,
  now: Json | undefined,
): Json | undefined {
  if (equal(designed, now)) return real;
  if (isObject(real) && !variableIn(real)) {
    const [old = {}, wanted = {}] = [designed, now].map((own) => (isObject(own) ? own : {}));
    const merged = Object.keys({ ...real, ...wanted }).flatMap((key) => {
      const [own, was, is] = [real, old, wanted].map((all) =>
        Object.hasOwn(all, key) ? all[key] : undefined,
      );
      const value = mergeEdit(names, own, was, is);
      return value === undefined ? [] : [[key, value] as const];
    });
    return merged.length > 0 ? Object.fromEntries(merged) : undefined;
  }
  if (!Array.isArray(real)) return now;
  const [old, wanted] = [itemsIn(designed), itemsIn(now)];
  const identity = (item: Json) => (isBlocks(real) && isObject(item) ? blockIdentity(names, item) : item);
  const match = (list: Json[], item: Json) => list.find((own) => identity(own) === identity(item));
  const staying = real.flatMap((item) => {
    const [was, is] = [match(old, item), match(wanted, item)];
    if (was !== undefined && is === undefined) return [];
    return mergeEdit(names, item, was, is) ?? [];
  });
  const added = wanted.filter((item) => match(real, item) === undefined && !equal(match(old, item), item));
  return [...staying, ...added];
}
