/** Rules about pools that are valid, but cannot launch or replace nodes as their owner expects. */
import { groupBy } from "../../../design/collections";
import type { Design } from "../../../design/design";
import { allowsNone, budgetsFor } from "../../../design/disruption-budgets";
import { DISRUPTION_REASONS, type KarpenterPool, type Requirement } from "../../../design/karpenter-pool";
import { inKarpenterPool } from "../../../design/path";
import { listOf, plural } from "../../../design/words";
import { fixTo, hitForPools } from "../../../engine/checks/hits";
import type { CheckContext, Hit, Rule } from "../../../engine/checks/rule";
import { nodesWithin } from "../../../engine/estimate/karpenter-mix";
import type { KarpenterPoolModel } from "../../../engine/model";
import { ARCH, OS, REGION } from "../../../kubernetes/labels";
import { meets } from "../../../kubernetes/snapshot/selectors";
import { poolsOf } from "../documents";
import { constraintsOf } from "../model";
import type { KarpenterCloud, PoolOf, Provider } from "../provider";
import {
  allowedValues,
  catalogValues,
  currentKey,
  matchingMachines,
  requirementText,
  trialValues,
} from "../requirements";
import { KARPENTER_SOURCES } from "../sources";
import { coversAllTime } from "./cron";

/** Each Karpenter pool with its model. */
export const modeledPools = <D extends Design>({ cloud, design }: CheckContext<D>) =>
  poolsOf(design).map(
    (pool, i) => [pool, cloud.clusterModel(design).karpenterPools?.[i] as KarpenterPoolModel] as const,
  );

/** Whether no value of one label, and no absence of it, meets these requirements. */
const contradict = (requirements: Requirement[]) =>
  !trialValues(requirements).some((value) => requirements.every((one) => meets(value, one)));

/** The fewest of the requirements that still match no machine type. */
const conflictIn = (provider: Provider, requirements: Requirement[]) =>
  requirements.reduce((kept, one) => {
    const rest = kept.filter((other) => other !== one);
    return matchingMachines(provider, rest).machines.length === 0 ? rest : kept;
  }, requirements);

/** Whether the cloud may have a matching type that the catalog lacks, such as a very old or a very new one. */
function mayBeUnlisted(provider: Provider, requirements: Requirement[]): boolean {
  const { exact, broad } = provider.namingKeys;
  const naming = requirements.filter(({ key }) => [...exact, ...broad].includes(currentKey(key)));
  const lists = naming.filter(({ operator }) => operator === "In");
  const isListed = ({ key, values }: Requirement) =>
    values.every((value) => catalogValues(provider, key).includes(value));
  if (lists.some((one) => exact.includes(currentKey(one.key)) && isListed(one))) return false;
  return !lists.every(isListed) || matchingMachines(provider, naming).machines.length === 0;
}

const textOf = (requirements: Requirement[]) =>
  listOf(requirements.map((one) => `“${requirementText(one)}”`));

function* matchHits<D extends Design>(
  cloud: KarpenterCloud<D>,
  design: D,
  pool: PoolOf<D>,
  model: KarpenterPoolModel,
): Iterable<Hit> {
  const provider = cloud.providerOf(pool);
  const constraints = constraintsOf(cloud, design, pool);
  // The rule about valid NodePools reports a requirement that is still incomplete.
  if (
    constraints.some(({ operator, values }) =>
      operator === "In" ? values.length === 0 : /^[GL]t/.test(operator) && !/^\d+$/.test(values.join()),
    )
  )
    return;
  const path = inKarpenterPool(pool, "requirements");
  const cannot = `${pool.name} cannot launch any node`;
  const conflict = [...groupBy(constraints, ({ key }) => currentKey(key)).values()].find(contradict);
  if (conflict)
    return yield {
      path,
      message: `${cannot}, because no value meets ${textOf(conflict)}. Its node labels count as requirements too.`,
    };

  const os = cloud.os(design, pool);
  const fixed = {
    [REGION]: [design.cluster.region],
    [OS]: os ? [os] : ["linux", "windows"],
    [ARCH]: ["amd64", "arm64"],
  };
  for (const [key, values] of Object.entries(fixed))
    if (allowedValues(constraints, key, values).length === 0)
      return yield {
        path,
        message: `${cannot}, because ${key} can only be ${values.join(" or ")} with its cluster and node class.`,
      };

  if (model.machines.length === 0) {
    const text = textOf(conflictIn(provider, constraints));
    return yield mayBeUnlisted(provider, constraints)
      ? {
          path,
          severity: "warning",
          message: `No machine type in Slipway's catalog meets ${text}. Unless the cloud has such a type, ${cannot}.`,
        }
      : { path, message: `${cannot}, because no machine type meets ${text}. Widen or remove a requirement.` };
  }
  if (model.capacityTypes.length === 0)
    yield {
      path: inKarpenterPool(pool, "capacityTypes"),
      message: `${cannot}, because it allows neither on-demand nor Spot capacity, and has no reservations to use.`,
    };
  for (const [i, { key, minValues = 0 }] of pool.requirements.entries()) {
    if (minValues < 2 || !provider.machineKeys.includes(currentKey(key))) continue;
    const { length } = catalogValues({ ...provider, machines: model.machines }, key);
    if (length < minValues)
      yield {
        path: [...path, i],
        severity: "warning",
        message: `${pool.name} needs ${minValues} distinct values of ${key}, but the matching types in Slipway's catalog have ${length}. It launches no node unless the minimum is met.`,
      };
  }
  if (model.uncheckedKeys.length > 0)
    yield {
      path,
      severity: "note",
      message: `The requirements of ${pool.name} on ${listOf(model.uncheckedKeys)} are not checked, because Slipway's catalog does not have those values. It may match fewer than ${plural(model.machines.length, "machine type")}.`,
    };
}

function* zoneHits<D extends Design>(
  cloud: KarpenterCloud<D>,
  design: D,
  pool: PoolOf<D>,
  model: KarpenterPoolModel,
): Iterable<Hit> {
  const path = inKarpenterPool(pool, "zones");
  const zones = cloud.zones(design);
  const named = cloud.zoneRequirements(design, pool);
  const unreachable = named
    .flatMap(({ values }) => values)
    .filter((zone) => !cloud.mayReach(design, pool, zone));
  if (named.length > 1)
    yield {
      path,
      message: `The zones of ${pool.name} mix names and IDs, and a node would have to match both. Use only names or only IDs.`,
    };
  else if (unreachable.length > 0)
    yield {
      path,
      severity: unreachable.length < pool.zones.length ? "warning" : "error",
      message: `${pool.name} cannot launch nodes in ${listOf(unreachable)}, because the cluster has ${zones.length > 0 ? `only ${listOf(zones)}` : "no such zone"}.`,
      fix: fixTo("Allow all zones", path, []),
    };
  else if (model.zones.length === 0 && zones.length > 0)
    yield {
      path: inKarpenterPool(pool, "requirements"),
      severity: "warning",
      message: `The requirements of ${pool.name} allow none of the cluster's zones, which are ${listOf(zones)}.`,
    };
}

function* budgetHits(pool: KarpenterPool): Iterable<Hit> {
  const { budgets } = pool.disruption;
  const stops = budgets.filter(allowsNone);
  if (stops.length === 0) return;
  const blocked = DISRUPTION_REASONS.filter((reason) => coversAllTime(budgetsFor(stops, reason)));
  // Turning off consolidation alone is a common choice, and does no harm beyond cost.
  if (!blocked.includes("Drifted")) return;
  const path = inKarpenterPool(pool, "disruption", "budgets");
  const raised = budgets.map((budget) =>
    budgetsFor(stops, "Drifted").includes(budget) ? { ...budget, nodes: "1" } : budget,
  );
  yield {
    path,
    message: `The budgets of ${pool.name} never allow ${blocked.length === DISRUPTION_REASONS.length ? "any disruption" : "a drifted node to be replaced"}. Its nodes keep their old Kubernetes version, image and settings until they expire or are deleted.`,
    fix: fixTo("Allow one node at a time", path, raised),
  };
}

export const launchingRules = <D extends Design>(cloud: KarpenterCloud<D>): Rule<D>[] => [
  {
    id: "karpenter-requirements",
    severity: "error",
    title: "A Karpenter pool's requirements must match a machine type, a capacity type and a zone",
    source: KARPENTER_SOURCES.scheduling,
    *check(context) {
      for (const [pool, model] of modeledPools(context)) {
        yield* matchHits(cloud, context.design, pool, model);
        yield* zoneHits(cloud, context.design, pool, model);
      }
    },
  },
  {
    id: "karpenter-limits",
    severity: "warning",
    title: "A Karpenter pool should have limits, and they should leave room for a node",
    source: KARPENTER_SOURCES.nodePools,
    *check(context) {
      const unlimited: KarpenterPool[] = [];
      for (const [pool, model] of modeledPools(context)) {
        const { machines, limits, replicas } = model;
        if (machines.some((machine) => nodesWithin(model, machine) === Infinity)) unlimited.push(pool);
        // A limit of zero is how a pool is paused.
        const isPaused = replicas === 0 || Object.values(limits).includes(0);
        if (
          !isPaused &&
          machines.length > 0 &&
          machines.every((machine) => nodesWithin(model, machine) === 0)
        )
          yield {
            path: inKarpenterPool(pool, "limits"),
            message: `The limits of ${pool.name} are below the size of every machine type that it matches, so it cannot launch any node. A memory limit without a unit such as Gi is in bytes.`,
          };
      }
      const places = unlimited.map((pool) => ({
        name: pool.name,
        path: inKarpenterPool(pool, "limits", "cpu"),
      }));
      const message = (names: string) =>
        `Nothing limits the size of ${names}, so the cost has no maximum. Set a CPU or memory limit.`;
      for (const hit of hitForPools(places, message)) yield { ...hit, severity: "note" };
    },
  },
  {
    id: "karpenter-budget",
    severity: "warning",
    title: "A Karpenter pool's disruption budgets should let drifted nodes be replaced at some time",
    source: KARPENTER_SOURCES.disruption,
    check: ({ design }) => poolsOf(design).flatMap((pool) => [...budgetHits(pool)]),
  },
];
