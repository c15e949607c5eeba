/** What one resource change does, argument by argument. A value or an argument that is not known is never harmless. */
import { argumentName, tableKey } from "../../design/arguments";
import { groupBy } from "../../design/collections";
import { memoize, memoizeText } from "../../design/memoize";
import { startsWith, valueAt, type Path } from "../../design/path";
import { listOf } from "../../design/words";
import { forcingPaths, type Action, type ResourceChange } from "../../terraform/plan/plan";
import { isInlinePoolPath } from "../../terraform/plan/pools";
import { pathsOverlap, unsentIn, type UnsentEdits } from "../../terraform/plan/unsent";
import type { ProviderModel } from "../../terraform/provider-model";
import { entriesOf } from "../../terraform/provider-table";
import type { Value, Values } from "../../terraform/state";
import { hasUnknown, identical, isOpaque, UNKNOWN } from "../../terraform/values";
import { isHidden, matchRules, type Match } from "./match";
import {
  driftText,
  hiddenText,
  indirectText,
  lifecycleText,
  NO_VISIBLE_CHANGE,
  noRuleText,
  SENSITIVITY_ONLY,
  UNKNOWN_CONTENTS,
  unrecognizedActionText,
  UNSENT_REASONS,
} from "./reasons";
import {
  isHarmless,
  LEVEL_LABELS,
  worstFirst,
  type Impact,
  type ImpactContext,
  type ImpactRule,
} from "./rule";

export interface ImpactCloud {
  impacts: ImpactRule[];
  unsentEdits: UnsentEdits;
  providerModel: Pick<ProviderModel, "table" | "types">;
}

export type Effect = Pick<Impact, "level" | "reason" | "source" | "arguments" | "outsidePools">;
type Outcome = Omit<Effect, "arguments">;

const sentences = (...parts: (string | undefined | false)[]) => parts.filter(Boolean).join(" ");

/** Looks up the rules for an action: on the cluster or a pool by its part, and on another resource by its type. */
const rulesOn = memoize((all: ImpactRule[], action: Action) => {
  const rules = all.filter(({ actions = ["update"] }) => actions.includes(action));
  return {
    main: memoizeText((part) => rules.filter(({ on }) => on === part)),
    other: memoizeText((type) => rules.filter(({ on }) => Array.isArray(on) && on.includes(type))),
  };
});

const isWithin = (key: string, block: string) => key === block || key.startsWith(`${block}.`);

/** Looks up the rules that cover an argument, by its key. */
const coveringIn = memoize((rules: ImpactRule[]) =>
  memoizeText((key) => rules.filter((rule) => rule.arguments?.some((own) => isWithin(key, own)) ?? true)),
);

/**
 * The matching rule's outcome, raised to "unknown" if a hidden value could give another level or `isUncertain` is
 * set. There is none if no rule can match.
 */
function outcomeOf({ rule, possible, hidden }: Match, isUncertain = false): Outcome | undefined {
  const [worst] = [...(rule ? [rule] : []), ...possible].sort(worstFirst);
  if (!worst) return undefined;
  if (rule && !isUncertain && possible.every(({ level }) => level === rule.level)) {
    const { level, reason, source } = rule;
    const isOutside = [rule, ...possible].every(({ outsidePools }) => outsidePools);
    return { level, reason, source, ...(isOutside && { outsidePools: true }) };
  }
  const certain = rule && !isHarmless(rule.level) ? rule : undefined;
  const lead = isHarmless(worst.level)
    ? `Slipway cannot confirm the impact, which is normally "${LEVEL_LABELS[worst.level]}":`
    : worst.level === "unknown"
      ? "Depending on the value, the following may apply:"
      : `Depending on the value, the impact could be "${LEVEL_LABELS[worst.level]}":`;
  return {
    level: certain?.level ?? "unknown",
    reason: sentences(hiddenText(hidden), certain?.reason, worst !== certain && `${lead} ${worst.reason}`),
    source: (certain ?? worst).source,
  };
}

/** Whatever is inside a value that is not known is not known either. */
function valueIn(values: Values | undefined, path: Path): Value | undefined {
  let value: Value | undefined = values;
  for (const step of path) if (!isOpaque(value)) value = valueAt(value, [step]) as Value | undefined;
  return value;
}

/** An inline pool has the type of its cluster. */
const entryOf = (
  { table, types }: ImpactCloud["providerModel"],
  { type, source }: ResourceChange,
  key: string,
) => entriesOf(table, source.main && source.part === "pool" ? types.pool : type)[key];

/** The outcome of one changed argument. It is `ignored` if only the provider sets the argument. */
function argumentOutcome(
  cloud: ImpactCloud,
  rules: ImpactRule[],
  context: ImpactContext,
  path: Path,
): Outcome | "ignored" | undefined {
  const { change } = context;
  const name = argumentName(path);
  const key = tableKey(name);
  const [was, now] = [valueIn(change.before, path), valueIn(change.after, path)];
  const entry = entryOf(cloud.providerModel, change, key);
  const covering = coveringIn(rules)(key);
  const isNamed = covering.some((rule) => rule.arguments?.includes(key));
  const isReadOnly = entry !== undefined && "readOnly" in entry;
  if (isReadOnly && !isNamed) return "ignored";

  const match = matchRules(covering, { was, now, ...context }, name);
  const hiddenBlock = [now, was].find(isHidden);
  if (hiddenBlock) {
    const inner = rules.filter((rule) => rule.arguments?.some((own) => own.startsWith(`${key}.`)));
    // Within a level, the rules that fit this resource come first, so a surge pool is not described as blue-green.
    const hiddenContext = { ...context, was: hiddenBlock, now: hiddenBlock };
    const fits = (own: ImpactRule) => outcomeOf(matchRules([own], hiddenContext, name)) !== undefined;
    match.possible = [...match.possible, ...inner.filter(fits), ...inner].sort(worstFirst);
    if (inner.length > 0) match.hidden.set(name, hiddenBlock);
  }
  const isUncertain = change.source.main === true && !isReadOnly && hasUnknown(now);
  if (isUncertain) match.hidden.set(name, UNKNOWN);
  // A rule for a block was written for the arguments that the block had then.
  const isUnrecognized = !entry && !isNamed && covering.some((rule) => rule.arguments);
  const outcome = outcomeOf(match, isUncertain);
  if (!outcome || (isUnrecognized && isHarmless(outcome.level))) return undefined;

  const causes = change.indirectCauses?.filter((cause) => pathsOverlap(cause.path, path)) ?? [];
  const effect = causes.length > 0 ? match.rule?.indirectly?.[key] : undefined;
  const reason = sentences(
    isUnrecognized &&
      `Slipway does not recognize ${name}, so the impact shown is that of changing the block that contains it.`,
    change.driftedPaths?.some((own) => pathsOverlap(own, path)) && driftText(name),
    // A rule's own sentence about the cause already says why the value is not known.
    ...(effect && match.rule?.level === outcome.level
      ? [...causes.map((cause) => indirectText(cause, effect)), match.rule.reason]
      : [outcome.reason, ...causes.map((cause) => indirectText(cause))]),
  );
  return { ...outcome, reason };
}

/** An argument's name, and those at the start of the chain if it changes only because another resource does. */
const namesOf = ({ indirectCauses = [] }: ResourceChange, path: Path) => [
  argumentName(path),
  ...indirectCauses.flatMap((cause) => (pathsOverlap(cause.path, path) ? cause.arguments : [])),
];

function updateEffects(cloud: ImpactCloud, rules: ImpactRule[], context: ImpactContext): Effect[] {
  const { change } = context;
  const { source, before, after } = change;
  if (change.sensitivityOnly) return [{ level: "none", reason: SENSITIVITY_ONLY, arguments: [] }];
  // Timeouts are never among the changed paths, but they can be all that an update changes.
  const isTimeouts = change.changedPaths.length === 0 && !identical(before?.timeouts, after?.timeouts);
  const changedPaths = isTimeouts ? [["timeouts"]] : change.changedPaths;
  const unsentEdits = unsentIn(cloud.unsentEdits, change);
  const effects: Effect[] = [];
  const unruled: string[] = [];
  for (const path of changedPaths) {
    // A pool that is part of its cluster has a change of its own.
    if (path.length === 0 || isInlinePoolPath(source, path)) continue;
    // An added or removed block is assessed by the arguments inside it, if it has any.
    if (changedPaths.some((other) => other.length > path.length && startsWith(other, path))) continue;
    const names = namesOf(change, path);
    const now = valueIn(after, path);
    // Nothing says that a hidden block changes the one argument inside it that is not sent.
    const unsent = unsentEdits.find((edit) =>
      (isHidden(now) ? startsWith : pathsOverlap)(path, edit.path),
    )?.entry;
    if (unsent) {
      const hidden = hasUnknown(now) && hiddenText(new Map([[argumentName(path), UNKNOWN]]));
      const reason = sentences(hidden, UNSENT_REASONS[unsent.result]);
      effects.push({ level: "unknown", reason, source: unsent.source, arguments: names });
      if (!unsent.affectsNodes) continue;
    }
    const outcome = argumentOutcome(cloud, rules, context, path);
    if (outcome === "ignored" || (unsent && (!outcome || outcome.level === "none"))) continue;
    if (outcome) effects.push(Object.assign({}, outcome, { arguments: names }));
    else if (isHidden(now) && now.$ === "unknown") {
      const reason = sentences(hiddenText(new Map([[argumentName(path), now]])), UNKNOWN_CONTENTS);
      effects.push({ level: "unknown", reason, source: undefined, arguments: names });
    } else unruled.push(argumentName(path));
  }
  if (unruled.length > 0)
    effects.push({
      level: "unknown",
      reason: noRuleText(`changing ${listOf(unruled)}`),
      source: undefined,
      arguments: unruled,
    });
  if (effects.length === 0 && !changedPaths.some((path) => isInlinePoolPath(source, path)))
    return [{ level: "unknown", reason: NO_VISIBLE_CHANGE, arguments: [] }];
  return [...groupBy(effects, ({ level, reason }) => level + reason).values()].map((alike) => ({
    ...alike[0],
    arguments: [...new Set(alike.flatMap((effect) => effect.arguments))],
  }));
}

function knownEffects(cloud: ImpactCloud, context: ImpactContext): Effect[] {
  const { change } = context;
  const { main, other } = rulesOn(cloud.impacts, change.action);
  const rules = change.source.main ? main(change.source.part) : other(change.type);
  if (change.action === "update") return updateEffects(cloud, rules, context);

  const forcing = change.action === "create" ? [] : forcingPaths(change);
  const outcome = outcomeOf(matchRules(rules, context)) ?? {
    level: "unknown",
    reason: noRuleText(`a plan to ${change.action} ${change.type}`),
  };
  const causes = change.indirectCauses?.filter((cause) =>
    forcing.some((path) => pathsOverlap(cause.path, path)),
  );
  const reason = sentences(
    change.deletedOutside && "The resource was deleted outside Terraform.",
    change.action !== "create" && lifecycleText(change),
    outcome.reason,
    ...new Set(causes?.map((cause) => indirectText(cause, "The replacement is needed"))),
  );
  return [{ ...outcome, reason, arguments: [...new Set(forcing.flatMap((path) => namesOf(change, path)))] }];
}

/** The effects of one resource change, each with the arguments that cause it. */
export function effectsOf(cloud: ImpactCloud, context: ImpactContext): Effect[] {
  const effects = knownEffects(cloud, context);
  const actions = context.change.unrecognizedActions;
  if (!actions) return effects;
  return [
    { level: "unknown", reason: unrecognizedActionText(actions), arguments: [] },
    ...effects.filter(({ reason }) => reason !== NO_VISIBLE_CHANGE),
  ];
}
