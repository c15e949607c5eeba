/** Runs the simulation for an operation, and adds what the cloud does about each outcome. */
import { uniqueBy } from "../../design/collections";
import { OUTCOMES, rankOf, type WorkloadImpact } from "../../kubernetes/drain/scenario";
import { simulate } from "../../kubernetes/drain/simulate";
import type { AffectedWorkload } from "./live-check";
import type { Operation, PoolDrain, RunningCluster } from "./live-cloud";
import { poolLabels } from "./operation-nodes";
import { isOwnConcern, SYSTEM_NAMESPACE, workloadName } from "./workload-words";

const keyOf = (own: WorkloadImpact, outcome = own.outcome) =>
  JSON.stringify([own.namespace, own.name, own.kind, own.pool, outcome]);

/** What happens on the way through a temporary pool, to the pods that select their pool by its name. */
function viaTemporaryPools(
  operation: Operation,
  { snapshot, live }: RunningCluster,
  found: WorkloadImpact[],
): WorkloadImpact[] {
  const keys = poolLabels(live);
  const selectsPool = () =>
    snapshot.specs.some(({ nodeTerms }) => nodeTerms?.flat().some(({ key }) => keys.includes(key)));
  const rotated = new Set(operation.drains.filter(({ temporary }) => temporary).map(({ pool }) => pool));
  if (rotated.size === 0 || !selectsPool()) return [];
  const drains = operation.drains.map((drain) => ({
    ...drain,
    replacements: drain.temporary ?? drain.replacements,
  }));
  // The pool itself is being deleted, so its autoscaler adds nothing.
  const spare = operation.spare.filter(
    ({ choices }) => !rotated.has(choices[0]?.labels[live.nodes.poolLabel] ?? ""),
  );
  const known = new Set(found.map((own) => keyOf(own)));
  const cause = "The pods move to a temporary pool first, which has a different name.";
  const remedy =
    "Select the nodes by a label of your own instead of the pool's name, or move the pods to a new pool.";
  return simulate(snapshot, { ...operation, drains, spare })
    .filter((own) => rotated.has(own.pool) && !known.has(keyOf(own)))
    .flatMap((own): WorkloadImpact[] => {
      if (own.outcome === "blocked") return [{ ...own, reason: `${cause} ${own.reason}`, remedy }];
      if (own.outcome !== "unschedulable") return [];
      return [
        {
          ...own,
          outcome: "downtime",
          reason: `${cause} They stay pending until ${own.pool} is recreated.`,
          remedy,
        },
      ];
    });
}

/** Karpenter leaves a node running rather than evict a pod that has nowhere to go. */
function keptInPlace(own: WorkloadImpact, drain?: PoolDrain): WorkloadImpact {
  if (!drain?.noRoomText || (own.risk ?? own.outcome) !== "unschedulable") return own;
  const held = own.risk ? { risk: "blocked" as const } : { outcome: "blocked" as const };
  return { ...own, ...held, shortfall: undefined, reason: `${own.reason} ${drain.noRoomText}` };
}

/** The worst first, with the cloud's own workloads last unless they stop the change. */
export function affectedWorkloads(operation: Operation, running: RunningCluster): AffectedWorkload[] {
  const found = simulate(running.snapshot, operation);
  // A taint blocks nothing, so a pool's other drain is the one to describe.
  const ordered = operation.drains.toSorted((a, b) => Number(!a.taints) - Number(!b.taints));
  const drains = new Map(ordered.map((drain) => [drain.pool, drain]));
  const all = [...found, ...viaTemporaryPools(operation, running, found)].map((own): AffectedWorkload => {
    const drain = drains.get(own.pool);
    const isBlocking = drain && (own.outcome === "blocked" || own.risk === "blocked");
    return {
      ...keptInPlace(own, drain),
      ...(isBlocking && { reason: `${own.reason} ${drain.blockedText}` }),
      ...(isBlocking && drain.whenBlocked === "ignores" && !drain.temporary && { budgetIgnored: true }),
      ...(SYSTEM_NAMESPACE.test(own.namespace) && { system: true }),
      ...(drain?.later && { later: true }),
    };
  });
  const rank = (own: AffectedWorkload) =>
    (isOwnConcern(own) ? 0 : 4 * OUTCOMES.length) + 4 * rankOf(own) + (own.system ? 1 : 0);
  return uniqueBy(all, (own) => keyOf(own) + (own.risk ?? "")).sort(
    (a, b) =>
      rank(a) - rank(b) ||
      Number(workloadName(a) > workloadName(b)) - Number(workloadName(a) < workloadName(b)),
  );
}
