import type { Path } from "../../design/path";
import { canonicalValue } from "../normalizations";
import type { ProviderModel } from "../provider-model";
import type { AttributeEntry, Outcome } from "../provider-table";
import { isAlwaysReturned, memberOf, shapeOf, type Shape, type ShapeMember } from "../shape";
import type { Value, Values } from "../state";
import {
  blocksIn,
  hasOpaque,
  identical,
  isZero,
  namesIn,
  pairBlocks,
  sameValue,
  withDefaults,
} from "../values";

/** An argument or block that the configuration changes, and the action that the provider plans for it. */
export interface ArgumentOutcome {
  path: Path;
  outcome: Outcome;
  /** The cloud chose the old value, so Slipway has never seen it. */
  cloudChosen?: boolean;
  /** One side is a reference to the user's own Terraform, and the other might be the same value. */
  viaReference?: boolean;
}

/** What is collected and looked up while one resource is compared. */
interface Walk {
  outcomes: ArgumentOutcome[];
  /** The arguments that the provider added to the state. Their absence from the configuration is no change. */
  filled: string[];
  /** Zero values that are written where the state has null. The provider plans them only if a timeout changes too. */
  zeros: ArgumentOutcome[];
  canonical(key: string, value: Value | undefined): Value | undefined;
  override(key: string, before: Value | undefined, after: Value | undefined): Outcome | undefined;
}

/** The position of an argument or block in its resource. */
interface Place {
  path: Path;
  /** Inside a block that was left for the cloud to fill. */
  cloudChosen: boolean;
  /** In a block that the edit adds. */
  added?: boolean;
  /** In a new block that forces replacement. Terraform then lists the block's defaults as forcing it too. */
  forced?: boolean;
}

const TIMEOUTS_CHANGE: ArgumentOutcome = { path: ["timeouts"], outcome: "update" };

const isPlanned = ({ outcome }: ArgumentOutcome) => outcome !== "none";

function measuredOutcome(entry: AttributeEntry, before?: Value, after?: Value, initial?: Value): Outcome {
  const asKey = (value?: Value) => (typeof value === "object" ? JSON.stringify(value) : String(value ?? ""));
  const pair = entry.pairs?.[asKey(before)]?.[asKey(after)];
  if (typeof pair === "string") return pair;
  const { on = "unknown" } = entry;
  if (typeof on === "string") return on;
  const [onSet, onChange, onUnset] = on;
  const leftOut = (value?: Value) =>
    value === undefined ||
    (initial === undefined ? !entry.computed && isZero(value) : sameValue(initial, value, entry.type));
  if (before === undefined && after === 0) return onSet;
  return leftOut(after) ? onUnset : leftOut(before) ? onSet : onChange;
}

function diffAttribute(
  walk: Walk,
  { key, entry }: ShapeMember & { kind: "attribute" },
  { path, cloudChosen, added }: Place,
  [before, config, initial]: (Value | undefined)[],
): Value | undefined {
  if (entry.readOnly || (config === undefined && walk.filled.includes(key))) return before;
  const leftToCloud = entry.computed && (config === undefined || config === "");
  // The cloud may have chosen any value, so setting it to zero is a change. A zero in a new block is a change too.
  const unseen = before === undefined && entry.computed === true && !leftToCloud;
  const isZeroed = config === false || config === 0;
  const zeroOverUnseen = (unseen || (added && initial === undefined)) && isZeroed;
  if (isZeroed && before === undefined && !entry.computed && (path.length === 1 || (added && !cloudChosen)))
    walk.zeros.push(entry.on === "replace" && !added ? { path, outcome: "replace" } : TIMEOUTS_CHANGE);
  if (!zeroOverUnseen && sameValue(before, config, entry.type)) return config ?? before;
  // An earlier release may have written another form, which the cloud then stored in this one.
  if (!isZero(before) && sameValue(walk.canonical(key, before), config, entry.type)) return config;
  const outcome =
    walk.override(key, before, config) ??
    measuredOutcome(entry, before, leftToCloud ? undefined : config, initial);
  const viaReference =
    [before, config].every((side) => side !== undefined) &&
    [before, config].some((side) => hasOpaque("external", side));
  walk.outcomes.push({ path, outcome, cloudChosen: cloudChosen || unseen, viaReference });
  return outcome === "none" ? before : config;
}

function diffBlocks(
  walk: Walk,
  member: ShapeMember & { kind: "block" },
  place: Place,
  before: Values[],
  config: Values[],
): Values[] {
  const { key, entry, shape } = member;
  const [onAdd, onRemove] = typeof entry.on === "string" ? [entry.on, entry.on] : entry.on;
  const start = walk.outcomes.length;
  const cloudChosen = place.cloudChosen || (entry.computed === true && before.length === 0);

  // A provider that ignores a block's removal keeps its contents too.
  if (config.length === 0 && before.length > 0 && onRemove === "none" && !entry.required) {
    const outcome = walk.override(key, before, undefined) ?? "none";
    walk.outcomes.push({ path: place.path, outcome });
    return outcome === "none" ? before : [];
  }
  if (config.length !== before.length) {
    // Removing one of several blocks is a change, even where the provider ignores removing the last one.
    const outcome = config.length === 0 ? onRemove : onAdd === "none" && before.length > 0 ? "update" : onAdd;
    walk.outcomes.push({ path: place.path, outcome, cloudChosen });
  }

  const same = (old: Values, block: Values) => {
    const trial: Walk = { ...walk, outcomes: [] };
    diffBody(trial, shape, place, old, block);
    return !trial.outcomes.some(isPlanned);
  };
  const after: Values[] = [];
  pairBlocks(before, config, entry.block === "set" ? same : undefined).forEach(([old, block], i) => {
    const added = !old && !isAlwaysReturned(entry);
    const forced = added && onAdd === "replace" && !cloudChosen;
    const planned = diffBody(
      walk,
      shape,
      { path: [...place.path, i], cloudChosen, added, forced },
      old,
      block,
    );
    if (block) after.push(planned);
  });

  if (walk.outcomes.length === start) return after;
  // A set's elements have no index, so Terraform names the whole set as forcing the replacement.
  if (entry.block === "set" && walk.outcomes.slice(start).some(({ outcome }) => outcome === "replace"))
    walk.outcomes.splice(start, Infinity, { path: place.path, outcome: "replace", cloudChosen });
  const override = walk.override(key, before, config.length > 0 ? config : undefined);
  if (override) walk.outcomes.splice(start, Infinity, { path: place.path, outcome: override, cloudChosen });
  return walk.outcomes.slice(start).some(isPlanned) ? after : before;
}

function diffBody(walk: Walk, shape: Shape, place: Place, before?: Values, config?: Values): Values {
  const start = walk.outcomes.length;
  const after: Values = {};
  for (const name of namesIn(before, config)) {
    const old = before?.[name];
    const initial = shape.defaults[name];
    // Most arguments are unchanged, and an edit of the cluster can walk those of every pool, so this comes first.
    if (old !== undefined && identical(old, config?.[name] ?? initial)) {
      after[name] = old;
      continue;
    }
    const member = memberOf(shape, name);
    const inner = { path: [...place.path, name], cloudChosen: place.cloudChosen, added: place.added };
    // A default that the provider ignored at creation is ignored in updates too.
    if (
      initial !== undefined &&
      old === undefined &&
      walk.override(member.key, undefined, initial) === "none"
    )
      continue;
    let value: Value | undefined;
    if (member.kind === "block") {
      const blocks = diffBlocks(walk, member, inner, blocksIn(before, name), blocksIn(config, name));
      value = blocks.length > 0 ? blocks : undefined;
    } else {
      const unset = place.forced && !isZero(initial) ? undefined : initial;
      value = diffAttribute(walk, member, inner, [old ?? unset, config?.[name] ?? initial, unset]);
    }
    if (value !== undefined) after[name] = value;
  }
  if (!config) walk.outcomes.push(...walk.outcomes.splice(start).filter(isPlanned));
  return before ? after : withDefaults(shape, after);
}

/**
 * Plans an existing resource as its provider would: the values after an update, and the outcome of each changed
 * argument.
 */
export function diffResource(
  providerModel: ProviderModel,
  type: string,
  before: Values,
  config: Values,
): { after: Values; outcomes: ArgumentOutcome[] } {
  const walk: Walk = {
    outcomes: [],
    zeros: [],
    filled: Object.keys(providerModel.filled?.(type, before) ?? {}),
    canonical: (key, value) =>
      providerModel.respelled?.(value) ?? canonicalValue(providerModel, type, key, value),
    override: (key, old, wanted) =>
      providerModel.diffOverrides
        .find((override) => override.type === type && override.path === key)
        ?.outcome({ before: old, after: wanted, resource: { before, after: config } }),
  };
  const shape = shapeOf(providerModel.table, type);
  const after = diffBody(walk, shape, { path: [], cloudChosen: false }, before, config);
  // A change of timeouts alone plans nothing. New timeouts are stored with any other update.
  const outcomes = walk.outcomes.filter(({ path }) => path[0] !== "timeouts");
  if (outcomes.length < walk.outcomes.length) outcomes.push(...new Set(walk.zeros));
  if (!outcomes.some(isPlanned)) return { after, outcomes };
  const { timeouts: _old, ...rest } = after;
  return {
    after: {
      ...rest,
      ...(config.timeouts && { timeouts: config.timeouts }),
      ...providerModel.filled?.(type, rest, before),
    },
    outcomes,
  };
}
