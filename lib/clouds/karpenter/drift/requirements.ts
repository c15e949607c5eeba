/** Requirements are not in a NodePool's hash. A node drifts only if its labels stop meeting them. */
import * as z from "zod";
import { ownValue, sumOf } from "../../../design/collections";
import { OPERATORS, type Requirement } from "../../../design/karpenter-pool";
import { listOf, plural } from "../../../design/words";
import type { RunningPool } from "../../../engine/live/facts";
import type { KarpenterPoolModel } from "../../../engine/model";
import { ARCH, CAPACITY_TYPE, OS } from "../../../kubernetes/labels";
import { meets } from "../../../kubernetes/snapshot/selectors";
import { currentKey, requirementsOn, trialValues } from "../requirements";
import { drifts, driftsSome, forNewNodes, type Edit, type Outcome } from "./rule";

/** A pool's free-form settings can put anything in a NodePool's requirements. */
const requirementsSchema = z.array(
  z.object({
    key: z.string().transform(currentKey),
    operator: z.enum(OPERATORS),
    values: z.array(z.string()).default([]),
  }),
);

export interface PoolSides {
  before?: KarpenterPoolModel;
  after?: KarpenterPoolModel;
  running?: RunningPool;
}

const ALL_VALUES: Record<string, string[]> = {
  [CAPACITY_TYPE]: ["on-demand", "spot", "reserved"],
  [ARCH]: ["amd64", "arm64"],
};

/** The keys whose values follow from a node's machine type. */
const OF_MACHINE = /\/(instance-|sku-|arch$)/;

const allows = (requirements: Requirement[], key: string, label: string | undefined) =>
  requirements.every((requirement) => requirement.key !== key || meets(label, requirement));

const trialLabels = (requirements: Requirement[], key: string) =>
  ownValue(ALL_VALUES, key) ?? trialValues(requirementsOn(requirements, key));

/** A snapshot has each node's machine and capacity type, which may not be enough to tell. */
function driftedNodes(
  keys: string[],
  now: Requirement[],
  { before, after, running }: PoolSides,
): Outcome["nodes"] {
  if (!running?.machines || !before || !after) return undefined;
  const has = ({ machines }: KarpenterPoolModel, machine: string) =>
    machines.some(({ name }) => name === machine);
  const isDecided = keys.every(
    (key) => key === CAPACITY_TYPE || (OF_MACHINE.test(key) && after.uncheckedKeys.length === 0),
  );
  const groups = running.machines.map(({ machine, spot, nodes }) => {
    const fits = (spot ? ["spot"] : ["on-demand", "reserved"]).filter((type) =>
      allows(now, CAPACITY_TYPE, type),
    );
    const isSure = fits.length === 0 || (has(before, machine) && !has(after, machine));
    const isSafe = isDecided && has(after, machine) && (spot || fits.includes("on-demand"));
    return { min: isSure ? nodes : 0, max: isSafe && !isSure ? 0 : nodes };
  });
  return { min: sumOf(groups, ({ min }) => min), max: sumOf(groups, ({ max }) => max) };
}

export function requirementsOutcome(edit: Edit, manager: string, pool: PoolSides): Outcome {
  const [was, now] = [edit.was, edit.now].map((side) => requirementsSchema.safeParse(side).data);
  if (!was || !now)
    return {
      level: "unknown",
      reason: "Slipway cannot read the requirements, so it does not know which nodes drift.",
    };
  const labelsOf = (key: string) =>
    key === OS && pool.before?.os ? [pool.before.os] : trialLabels([...was, ...now], key);
  const narrowed = [...new Set(now.map(({ key }) => key))].filter((key) =>
    labelsOf(key).some((label) => allows(was, key, label) && !allows(now, key, label)),
  );
  if (narrowed.length === 0)
    return forNewNodes(
      "Every node still meets the requirements, so none drifts. Consolidation can later choose among the newly allowed nodes.",
    );
  const kept = new Set(pool.after?.machines.map(({ name }) => name));
  const lost = pool.before?.machines.flatMap(({ name }) => (kept.has(name) ? [] : name)) ?? [];
  const types =
    lost.length > 0 ? ` The pool loses ${plural(lost.length, "machine type")} (${listOf(lost, 3)}).` : "";
  const keepsNone =
    (lost.length > 0 && lost.length === pool.before?.machines.length) ||
    narrowed.some((key) =>
      labelsOf(key).every((label) => !allows(was, key, label) || !allows(now, key, label)),
    );
  const keys = listOf(narrowed);
  const outcome = keepsNone
    ? drifts(manager, `No running node meets the new requirements on ${keys}, so every node drifts`)
    : {
        ...driftsSome(manager, `that no longer meet the requirements on ${keys}`),
        nodes: driftedNodes(narrowed, now, pool),
      };
  return { ...outcome, reason: outcome.reason + types };
}
