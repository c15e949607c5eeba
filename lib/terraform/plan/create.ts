import type { ProviderModel } from "../provider-model";
import { isAlwaysReturned, memberOf, shapeOf, type Shape } from "../shape";
import type { Value, Values } from "../state";
import { blocksIn, isZero, UNKNOWN, withDefaults } from "../values";

/** What the provider plans for a resource that it creates: defaults added, and what it ignores left out. */
export function valuesOnCreate(providerModel: ProviderModel, type: string, config: Values): Values {
  const shape = shapeOf(providerModel.table, type);
  const diffOverrides = providerModel.diffOverrides.filter((override) => override.type === type);
  const resource = { before: {}, after: config };

  function withoutIgnored(shape: Shape, values: Values): Values {
    const kept: Values = {};
    for (const name in values) {
      const value = values[name];
      const member = memberOf(shape, name);
      const outcome = diffOverrides
        .find(({ path }) => path === member.key)
        ?.outcome({ before: undefined, after: value, resource });
      const ignored =
        member.kind === "attribute" &&
        typeof value === "string" &&
        member.entry.pairs?.[""]?.[value] === "none";
      if (outcome === "none" || ignored) continue;
      kept[name] =
        member.kind === "block"
          ? blocksIn(values, name).map((block) => withoutIgnored(member.shape, block))
          : value;
    }
    return kept;
  }

  const values = withoutIgnored(shape, withDefaults(shape, config));
  return { ...values, ...providerModel.filled?.(type, values) };
}

/** In a block that an update adds, the collections and blocks that are left to the cloud are known after apply. */
export function withUnknowns(shape: Shape, before: Values | undefined, after: Values): Values {
  if (before === after) return after;
  const values = { ...after };
  for (const name of before ? Object.keys(after) : shape.members.keys()) {
    const member = memberOf(shape, name);
    const blocks = member.kind === "block" ? blocksIn(after, name) : [];
    if (member.kind === "block" && blocks.length > 0) {
      if (member.entry.block !== "set")
        values[name] = blocks.map((block, i): Value =>
          withUnknowns(
            member.shape,
            blocksIn(before, name)[i] ?? (isAlwaysReturned(member.entry) ? {} : undefined),
            block,
          ),
        );
    } else if (
      !before &&
      member.entry.computed &&
      isZero(after[name]) &&
      (member.kind === "block" || Array.isArray(member.entry.type))
    )
      values[name] = UNKNOWN;
  }
  return values;
}
