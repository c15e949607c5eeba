import { uniqueBy } from "../../design/collections";
import { isRef } from "../../design/ids";
import { memoize } from "../../design/memoize";
import { inPool, type Path } from "../../design/path";
import type { CheckInput, Rule } from "./rule";
import { SOURCES } from "./sources";

function referencesIn(value: object): [Path, string][] {
  const found: [Path, string][] = isRef(value) ? [[[], value.ref]] : [];
  for (const key of Object.keys(value)) {
    const inner: unknown = value[key as never];
    if (typeof inner !== "object" || inner === null) continue;
    for (const [path, ref] of referencesIn(inner))
      found.push([[Array.isArray(value) ? Number(key) : key, ...path], ref]);
  }
  return found;
}

/** An edit leaves the other pools' objects as they are, so each is searched only once. */
const referencesOf = memoize(referencesIn);

/** Each reference to the user's own Terraform that the bundle writes, with the first field that has it. */
export function writtenReferences({ design, module }: Pick<CheckInput, "design" | "module">) {
  const parts: [Path, object][] = [
    [["cluster"], design.cluster],
    [["network"], design.network],
    ...design.pools.map((pool): [Path, object] => [inPool(pool), pool]),
  ];
  const found = parts.flatMap(([prefix, part]) =>
    referencesOf(part).map(([path, ref]) => ({ path: [...prefix, ...path], ref })),
  );
  // A label named `ref` is only text, and a hidden field is not written.
  const written = found.length > 0 ? JSON.stringify(module.resources) : "";
  return uniqueBy(found, ({ ref }) => ref).filter(({ ref }) =>
    written.includes(`"of":${JSON.stringify(ref)}`),
  );
}

export const referenceRule: Rule = {
  id: "reference",
  severity: "note",
  title: "Slipway cannot check a value that comes from your own Terraform",
  source: SOURCES.references,
  designOnly: true,
  *check(context) {
    for (const { path, ref } of writtenReferences(context))
      yield {
        path,
        message: `Slipway cannot see the value of ${ref}, so it does not check the value and assumes no change since the last apply. If the value has changed, Terraform may update or replace the resources that use it.`,
      };
  },
};
