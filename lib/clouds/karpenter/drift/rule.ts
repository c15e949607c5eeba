/** What an edit of a YAML document does to a Karpenter pool's nodes. An edit that no rule covers has an unknown impact. */
import { dequal as equal } from "dequal";
import { groupBy, sortedBy } from "../../../design/collections";
import { isObject } from "../../../design/json-value";
import { formatPath, parsePath, startsWith, valueAt } from "../../../design/path";
import { listOf } from "../../../design/words";
import type { Impact } from "../../../engine/impact/rule";
import type { DocumentChange, YamlDocument } from "../../../terraform/documents";

export type Outcome = Pick<Impact, "level" | "reason" | "source" | "someNodes" | "nodes">;
export type Effect = Outcome & Pick<Impact, "arguments">;

/** The values at a rule's path, and the documents that they are in. */
export interface Edit extends Pick<DocumentChange, "before" | "after"> {
  was: unknown;
  now: unknown;
}

/** The first rule that has a path decides. */
export interface DriftRule {
  /** A path also covers what is inside it. */
  paths: string[];
  /** The value as the controller reads it, such as with its default. An edit that leaves this equal does nothing. */
  read?(value: unknown, document?: YamlDocument): unknown;
  outcome: Outcome | ((edit: Edit) => Outcome);
}

/** What differs between Karpenter, EKS Auto Mode and AKS node auto-provisioning. */
export interface NodeClassKind {
  /** The subject of a sentence. */
  manager: string;
  rules: DriftRule[];
  /** The values of a NodePool that sets none. */
  defaults: { expireAfter?: string; terminationGracePeriod?: string };
  /** What a new control plane version does. `nodeClass` is undefined if the bundle does not write the class. */
  upgrade(was: string, now: string, nodeClass?: YamlDocument): Outcome | undefined;
}

export const inSpec = (...names: string[]) => names.map((name) => `spec.${name}`);

/** Karpenter's hash treats a list as a set, and an empty value as one that is not set. */
export function hashed(value: unknown): unknown {
  if (typeof value !== "object") return value === "" ? undefined : value;
  const parts = Object.entries(value ?? {}).flatMap(([key, inner]) => {
    const own = hashed(inner);
    return own === undefined ? [] : [isObject(value) ? [key, own] : own];
  });
  return parts.length > 0 ? sortedBy(parts, (part) => JSON.stringify(part)) : undefined;
}

export const drifts = (manager: string, why = "The edit makes every node drift"): Outcome => ({
  level: "rolling",
  reason: `${why}. ${manager} launches a replacement for each one, and then drains it.`,
});

export const driftsSome = (manager: string, which: string): Outcome => ({
  ...drifts(manager, `The nodes ${which} drift`),
  someNodes: true,
});

export const forNewNodes = (reason: string): Outcome => ({ level: "new-nodes", reason });

/** Selector terms are alternatives, so a node still matches as long as none is removed. */
export function selectorRule(path: string, manager: string, noun: string): DriftRule {
  const termsIn = (terms: unknown) => (Array.isArray(terms) ? terms.map(hashed) : []);
  return {
    paths: [path],
    read: hashed,
    outcome: ({ was, now }) =>
      termsIn(was).every((term) => termsIn(now).some((other) => equal(term, other)))
        ? forNewNodes(`Every ${noun} that was selected still is, so no node drifts.`)
        : driftsSome(manager, `in a ${noun} that is no longer selected`),
  };
}

export const METADATA: DriftRule = {
  paths: ["metadata.labels", "metadata.annotations"],
  outcome: { level: "none", reason: "The object's own labels and annotations do not reach its nodes." },
};

const SAME: Outcome = {
  level: "none",
  reason: "The new value means the same as the old one, so no node drifts.",
};

function outcomeOf({ read, outcome }: DriftRule, path: string, { before, after }: DocumentChange): Outcome {
  const [was, now] = [before, after].map(
    (side) => side && valueAt({ chart: side.chart, ...side.value }, parsePath(path)),
  );
  if (read && equal(read(was, before), read(now, after))) return SAME;
  return typeof outcome === "function" ? outcome({ was, now, before, after }) : outcome;
}

/** The effects of an update. Paths that have the same outcome share one. */
export function editEffects(rules: DriftRule[], change: DocumentChange): Effect[] {
  const covered = rules.flatMap((rule) => rule.paths.map((path) => ({ rule, path })));
  const byRule = groupBy(change.changedPaths, (changed) =>
    covered.find(({ path }) => startsWith(changed, parsePath(path))),
  );
  const effects = [...byRule].map(([match, paths]): Effect => {
    const names = paths.map(formatPath);
    const outcome: Outcome = match
      ? outcomeOf(match.rule, match.path, change)
      : {
          level: "unknown",
          reason: `Slipway does not know whether changing ${listOf(names)} replaces nodes.`,
        };
    return { ...outcome, arguments: names };
  });
  return [...groupBy(effects, ({ reason }) => reason).values()].map((alike) => ({
    ...alike[0],
    arguments: alike.flatMap((effect) => effect.arguments),
  }));
}
