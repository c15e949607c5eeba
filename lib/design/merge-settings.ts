import { mapValues, ownValue } from "./collections";
import { isObject, type Json } from "./json-value";

export type Settings = Record<string, Json>;

/** Merges objects at every depth. Any other value of `over`, including a list or null, replaces that of `base`. */
export function mergeSettings(base: Settings, over: Settings): Settings {
  const inner = mapValues(over, (value, key) => {
    const old = ownValue(base, key);
    return isObject(old) && isObject(value) ? mergeSettings(old, value) : value;
  });
  return { ...base, ...inner };
}

/** A JSON merge patch (RFC 7386). Unlike in `mergeSettings`, null removes a key. */
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch;
  const merged = new Map(Object.entries(isObject(target) ? target : {}));
  for (const [key, value] of Object.entries(patch))
    if (value === null) merged.delete(key);
    else merged.set(key, mergePatch(merged.get(key), value));
  return Object.fromEntries(merged);
}
