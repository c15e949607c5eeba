import { useMemo } from "react";
import type { Selection } from "@/components/fields/selection";
import { tableKey, type Arguments } from "@/lib/design/arguments";
import type { Field } from "@/lib/design/fields";
import { argumentsOf } from "@/lib/engine/arguments/catalog";
import { argumentField, argumentLabel, offeredKeys } from "@/lib/engine/arguments/fields";
import type { Cloud } from "@/lib/engine/cloud";
import type { Review } from "@/lib/engine/review";
import type { Argument, ArgumentHolder } from "@/lib/terraform/arguments";

export interface OfferedArgument {
  /** The argument's key as it is shown and searched. One of a launch template says so. */
  key: string;
  /** The top-level block that it is in. */
  block?: string;
  ofTemplate: boolean;
  /** Undefined when one of the design's own fields sets the argument, or the provider has no such argument. */
  field?: Field;
  owner?: Argument["owner"];
  isSet: boolean;
}

function offeredArguments(cloud: Cloud, holder: ArgumentHolder, given: Arguments): OfferedArgument[] {
  const catalog = argumentsOf(cloud, holder);
  return offeredKeys(catalog, given).map((key) => {
    const argument = catalog.get(tableKey(key));
    return {
      key: argumentLabel(holder.part, key),
      block: /^(\w+).*\./.exec(key)?.[1],
      ofTemplate: holder.part === "template",
      field: argument && !argument.owner ? argumentField(argument, holder.part, key) : undefined,
      owner: argument?.owner,
      isSet: Object.hasOwn(given, key),
    };
  });
}

const NONE: Arguments = {};

/** Most edits keep the identity of one holder's arguments. */
const merged = ([first = NONE, ...others]: (Arguments | undefined)[]): Arguments =>
  others.length === 0 ? first : Object.assign({}, first, ...others);

/** The provider's arguments for the selected cluster, or for the selected pools and their launch templates. */
export function useOfferedArguments(
  { cloud, design, module }: Review,
  { part, pools }: Selection,
): OfferedArgument[] {
  const chosen = part === "pools" ? pools.flatMap((i) => design.pools[i] ?? []) : [];
  const inner = module.resources.find(({ source }) => source.inner)?.source.inner;
  const block = chosen.some(({ name }) => name === inner?.pool) ? inner?.block : undefined;
  const holders = part === "cluster" ? [design.cluster] : chosen;
  const given = holders.length > 0 ? merged(holders.map((own) => own.arguments)) : undefined;
  const ofTemplates = merged(chosen.map(({ launchTemplate }) => launchTemplate?.arguments));
  const withTemplate = new Set(
    module.resources.flatMap(({ type, source }) =>
      type === cloud.providerModel.templateType ? source.pool : [],
    ),
  );
  const hasTemplate = chosen.length > 0 && chosen.every(({ name }) => withTemplate.has(name));
  // A resource has hundreds of arguments, so the list is memoized.
  return useMemo(() => {
    if (!given) return [];
    const own = offeredArguments(cloud, part === "cluster" ? { part } : { part: "pool", block }, given);
    // Without a template, the arguments that are still set stay listed, so that they can be removed.
    const template = offeredArguments(cloud, { part: "template" }, ofTemplates);
    return [...own, ...template.filter(({ isSet }) => hasTemplate || isSet)];
  }, [cloud, part, block, given, ofTemplates, hasTemplate]);
}
