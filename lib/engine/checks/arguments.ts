import { ARGUMENTS_AT, tableKey } from "../../design/arguments";
import type { Path } from "../../design/path";
import { listOf } from "../../design/words";
import type { Refusal } from "../../terraform/arguments";
import { blocksOf, type Body, type PlacedArguments } from "../../terraform/resources";
import { argumentsOf } from "../arguments/catalog";
import { removalHit } from "./hits";
import type { CheckContext, Rule } from "./rule";
import { SOURCES } from "./sources";

/** Rules about what is set under "All arguments", from the provider's measured table. */

function* eachHolder({ cloud, module }: CheckContext) {
  for (const placed of module.placed ?? []) {
    const owner = placed.pool === undefined ? [] : ["pools", placed.pool];
    const written = Object.keys(placed.given).filter((key) => !placed.refused.has(key));
    const at = (key: string): Path => [...owner, ...ARGUMENTS_AT[placed.holder.part], key];
    yield { ...placed, catalog: argumentsOf(cloud, placed.holder), written, at };
  }
}

function refusalText(key: string, refusal: Refusal, { holder }: PlacedArguments): string {
  switch (refusal.why) {
    case "unknown":
      return `The provider has no argument ${key} that can be set on this ${holder.part === "template" ? "launch template" : holder.part}.`;
    case "no-template":
      return `${key} is an argument of the launch template, but Slipway does not write a launch template for this pool. Set “Launch template” to create a new one, or remove this argument.`;
    case "owned":
      return `${key} is already set by the field “${refusal.by.owner?.field.label}”. Remove it from the “All arguments” section, and use that field.`;
    case "value":
      return `${key}: ${refusal.message}`;
    case "no-block":
      return refusal.block.owner
        ? `${key} belongs in the block ${refusal.block.key}, but Slipway does not write that block with the current value of “${refusal.block.owner.field.label}”. Change that field, or remove this argument.`
        : `${key} has a block index that is out of range. Number the ${refusal.block.key} blocks without gaps, and use no more blocks than the provider allows.`;
  }
}

const refusedArgument: Rule = {
  id: "argument-refused",
  severity: "error",
  title:
    "A Terraform argument set in the “All arguments” section must exist, have a valid value, and not duplicate a Slipway field",
  source: SOURCES.schemas,
  designOnly: true,
  *check(context) {
    for (const placed of eachHolder(context))
      for (const [key, refusal] of placed.refused)
        yield removalHit(placed.at(key), refusalText(key, refusal, placed));
  },
};

/** The keys, with indexes, of everything in a body. */
function keysIn(body: Body, prefix = ""): string[] {
  return Object.entries(body).flatMap(([name, value]) => {
    const blocks = blocksOf(value)?.map(
      (block, i) => [`${prefix}${name}${i > 0 ? `[${i}]` : ""}`, block] as const,
    );
    if (blocks) return blocks.flatMap(([key, block]) => [key, ...keysIn(block, `${key}.`)]);
    return value === undefined ? [] : [prefix + name];
  });
}

/** For `a.b.c`, this is `a`, `a.b` and `a.b.c`. */
const keyAndParents = (key: string) => key.split(".").map((_, i, steps) => steps.slice(0, i + 1).join("."));

const conflict: Rule = {
  id: "argument-conflict",
  severity: "error",
  title: "Arguments that conflict in the provider must not be set together",
  source: SOURCES.schemas,
  designOnly: true,
  *check(context) {
    for (const { body, written, catalog, at } of eachHolder(context)) {
      const present = new Set(keysIn(body).map(tableKey));
      for (const key of written) {
        const conflicting = keyAndParents(tableKey(key)).flatMap(
          (step) => catalog.get(step)?.entry.conflicts ?? [],
        );
        const named = conflicting
          .filter((other) => present.has(other))
          .map((other) => {
            const field = catalog.get(other)?.owner?.field;
            return field ? `${other}, which “${field.label}” sets` : other;
          });
        if (named.length > 0)
          yield removalHit(
            at(key),
            `The provider does not allow ${key} together with ${listOf(named)}. Remove one of them.`,
          );
      }
    }
  },
};

const missing: Rule = {
  id: "argument-missing",
  severity: "error",
  title: "Arguments that the provider requires together must all be set",
  source: SOURCES.schemas,
  designOnly: true,
  *check(context) {
    for (const { body, written, catalog, at } of eachHolder(context)) {
      const present = new Set(keysIn(body));
      const required = [...catalog.values()].filter(({ entry }) => entry.required).map(({ key }) => key);
      const keyByStep = new Map(
        written.flatMap((key) => keyAndParents(key).map((step) => [step, key] as const)),
      );
      for (const [step, key] of keyByStep) {
        const plain = tableKey(step);
        const own = required.flatMap((inner) =>
          keyAndParents(inner).at(-2) === plain ? [[step + inner.slice(plain.length)]] : [],
        );
        for (const group of [...own, ...(catalog.get(plain)?.entry.needs ?? [])])
          if (!group.some((other) => present.has(other)))
            yield {
              path: at(key),
              message: `${step} also requires ${group.length > 1 ? "one of " : ""}${listOf(group)} to be set.`,
            };
      }
    }
  },
};

const deprecated: Rule = {
  id: "argument-deprecated",
  severity: "warning",
  title: "Deprecated arguments should not be set",
  source: SOURCES.schemas,
  designOnly: true,
  *check(context) {
    for (const { written, catalog, at } of eachHolder(context))
      for (const key of written)
        if (catalog.get(tableKey(key))?.entry.deprecated)
          yield removalHit(
            at(key),
            `The provider has deprecated ${key}, and a later provider version will remove it.`,
          );
  },
};

export const ARGUMENT_RULES = [refusedArgument, conflict, missing, deprecated];
