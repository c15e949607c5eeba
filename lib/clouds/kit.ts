import type * as z from "zod";
import { isAssumed, knownRange } from "../design/assumed";
import { FORMAT_VERSION, type Design, type Pool } from "../design/envelope";
import { idText, type Id } from "../design/ids";
import { covers } from "../design/ranges";
import type { AddressRange } from "../estimate/ranges";
import type { Occasion } from "../impact/rule";
import { hashOf } from "../terraform/manifest";
import { codeSpan } from "../terraform/markdown";
import type { Fact, Template } from "./cloud";

export const IN_NETWORK = { file: "network.tf", source: { part: "network" } } as const;
export const IN_CLUSTER = { file: "cluster.tf", source: { part: "cluster" } } as const;

/** Those that have a value. */
export const facts = (values: Record<string, string | undefined>): Fact[] =>
  Object.entries(values).flatMap(([label, value]) => (value ? [{ label, value }] : []));

/** Stands for a fact that an import was not told. */
export const UNKNOWN = "Unknown";

/** Says on a pool's card which of its figures an import assumed. */
export const assumedBadges = (design: Design, pool: Pool) => [
  ...(isAssumed(design, ["machineType"], pool) ? ["Type assumed"] : []),
  ...(isAssumed(design, ["size", "count"], pool) ? ["Size assumed"] : []),
];

/** A range in brackets, to follow its subnet's name. Nothing for one that an import assumed. */
export function rangeInBrackets<F extends string>(
  design: Design & { network: Record<F, string> },
  field: F,
): string {
  const range = knownRange(design, field);
  return range ? ` (${range})` : "";
}

/** A range that an import assumed is neither drawn nor checked. */
export const withoutAssumed = (design: Design, ranges: AddressRange[]) =>
  ranges.filter(({ path }) => !isAssumed(design, path));

export const present = <T>(items: (T | undefined)[]): T[] => items.filter((item) => item !== undefined);

/** A user's text or reference, as Markdown code. */
export const code = (id: Id = "") => codeSpan(idText(id));

/** Hex digits that keep two shortened names apart. */
export const digest = (text: string, length: number) => hashOf(text).slice(-length);

/** The spelling that the catalogue has for a name typed in another case. */
export function speller(names: string[]): (text: string) => string {
  const byLowerCase = new Map(names.map((name) => [name.toLowerCase(), name]));
  return (text) => byLowerCase.get(text.toLowerCase()) ?? text;
}

/** For an impact rule's `when`. */
export const turnsOn = ({ now }: Occasion<unknown>) => now === true;
export const turnsOff = ({ was }: Occasion<unknown>) => was === true;

/** Whether every address of the old ranges is still in one of the new. */
export const keepsRanges = (was: string[], now: string[]) =>
  was.every((old) => now.some((range) => covers(range, old)));

interface Parts {
  name: string;
  cluster?: object;
  network?: object;
  pools?: object[];
}

/** `common` holds the cluster's fields that all of a cloud's templates share. */
export function templateMaker<D extends Design>(cloud: string, schema: z.ZodType<D>, common: object) {
  return (id: string, title: string, summary: string, parts: Parts): Template<D> => {
    const cluster = { ...common, ...parts.cluster };
    let design: D | undefined;
    return {
      id,
      title,
      summary,
      // Most runs use no template, and need not wait for them.
      get design() {
        const backend = { scoped: true };
        return (design ??= schema.parse({
          formatVersion: FORMAT_VERSION,
          cloud,
          ...parts,
          cluster,
          backend,
        }));
      },
    };
  };
}
