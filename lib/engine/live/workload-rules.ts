/** The readiness lines about workloads. */
import { uniqueBy } from "../../design/collections";
import type { Design } from "../../design/design";
import { nodePoolAddress } from "../../design/karpenter-pool";
import { inKarpenterPool, inPool, type Path } from "../../design/path";
import { capitalize, listOf, plural } from "../../design/words";
import type { WorkloadImpact } from "../../kubernetes/drain/scenario";
import type { Hit, Severity } from "../checks/rule";
import type { AffectedWorkload } from "./live-check";
import type { Operation, ReadinessContext, ReadinessResult, ReadinessRule } from "./live-cloud";
import { isOwnConcern, outcomeText, shortfallsOf, workloadName } from "./workload-words";

const DOCS = "https://kubernetes.io/docs";
/** The workloads beyond this many share one finding. */
const MOST_FINDINGS = 50;

type Harm = NonNullable<WorkloadImpact["risk"]>;

function pathOf({ pools, karpenterPools }: Design, name: string): Path {
  const pool = pools.find((own) => own.name === name);
  const karpenterPool = karpenterPools?.find((own) => nodePoolAddress(own) === name);
  return pool ? inPool(pool) : karpenterPool ? inKarpenterPool(karpenterPool) : ["pools"];
}

/** The message has no pod name and no count, so that its waiver survives a newer snapshot. */
function hitFor(own: AffectedWorkload, { after }: Operation, severity: Severity, shortfall?: string): Hit {
  const harm = shortfall ? capitalize(shortfall) : `${own.kind} ${workloadName(own)} ${outcomeText(own)}`;
  const when = own.later ? " when that pool is upgraded automatically" : "";
  return {
    path: pathOf(after, own.pool),
    message: `${harm}${when}.`,
    severity: (own.outcome === "at-risk" && !shortfall) || own.later ? "warning" : severity,
  };
}

const namesOf = (workloads: WorkloadImpact[]) => listOf([...new Set(workloads.map(workloadName))]);

function resultFor(
  harm: Harm,
  severity: Severity,
  passed: string,
  context: ReadinessContext,
): ReadinessResult {
  const { workloads = [], drains, notSimulated, snapshot } = context;
  const matching = workloads.filter(({ outcome, risk }) => outcome === harm || risk === harm);
  // The cloud runs many single replicas that restart at every upgrade. One with several, such as CoreDNS, should not.
  const replicated = new Set(snapshot.workloads.filter(({ replicas = 0 }) => replicas > 1).map(workloadName));
  const counts = (own: AffectedWorkload) =>
    isOwnConcern(own) || (own.outcome === "downtime" && replicated.has(workloadName(own)));
  const shortfalls = shortfallsOf(matching);
  const hits = [
    ...uniqueBy(shortfalls, ({ message }) => message).map(({ workloads: own, message }) =>
      hitFor(own.find(({ later }) => !later) ?? own[0], context, severity, message),
    ),
    ...matching.filter((own) => counts(own) && !own.shortfall).map((own) => hitFor(own, context, severity)),
  ];
  const rest = hits.splice(MOST_FINDINGS);
  if (rest[0])
    hits.push({
      path: ["pools"],
      message: `${plural(rest.length, "more workload has", "more workloads have")} the same problem.`,
      severity: rest.some((hit) => hit.severity === "error") ? "error" : "warning",
    });

  const system = matching.filter((own) => !counts(own));
  // Whether a pod has a controller does not depend on where it can run.
  const unmodeled = harm === "lost" ? [] : workloads.filter(({ outcome }) => outcome === "not-checked");
  // The simulation does not repeat a worse outcome as downtime.
  const pending =
    harm === "downtime" ? workloads.filter((own) => own.outcome === "unschedulable" || own.shortfall) : [];
  const { controllers, volumes } = snapshot.notChecked;
  const pools = listOf([...new Set(drains.map(({ pool }) => pool))]);
  return {
    problems: hits,
    notChecked: [
      ...notSimulated,
      ...(unmodeled.length > 0 ? [`Slipway could not simulate ${namesOf(unmodeled)}.`] : []),
      ...(pending.length > 0
        ? [`${namesOf(pending)} may be down for as long as the pods have no node.`]
        : []),
      ...(harm === "unschedulable" ? (volumes === undefined ? [] : [volumes]) : []),
      ...(harm === "blocked" && controllers !== undefined ? [controllers] : []),
    ],
    evidence: [
      ...shortfalls.map(({ detail }) => detail),
      ...(hits.length + unmodeled.length + pending.length === 0 && pools
        ? [
            harm === "blocked" && snapshot.budgets.length === 0
              ? `The snapshot has no PodDisruptionBudget at all, so none blocks the drain of ${pools}.`
              : `In the simulated drain of ${pools}, ${passed}.`,
          ]
        : []),
      ...(system.length > 0
        ? [`This check ignores ${namesOf(system)}, which Kubernetes or the cloud manages.`]
        : []),
    ],
  };
}

const movesPods = ({ drains, notSimulated }: Operation) => drains.length + notSimulated.length > 0;

function rule(
  harm: Harm,
  severity: Severity,
  passed: string,
  info: Pick<ReadinessRule, "title" | "source" | "byHand">,
): ReadinessRule {
  return {
    ...info,
    id: `workload-${harm}`,
    severity,
    needs: harm === "blocked" ? ["nodes", "pods", "budgets"] : ["nodes", "pods"],
    applies: movesPods,
    check: (context) => resultFor(harm, severity, passed, context),
  };
}

const lost = rule("lost", "warning", "every pod has a controller that recreates it", {
  title: "No pod is lost",
  source: `${DOCS}/concepts/workloads/pods/#pods-and-controllers`,
  byHand: () => ["Look for pods that have no controller, because nothing recreates them after a drain."],
});

function lostWithCluster({ snapshot }: ReadinessContext): ReadinessResult {
  const message = `The cluster is destroyed with everything that runs on it: ${plural(snapshot.workloads.length, "workload")} and ${plural(snapshot.pods.length, "pod")}.`;
  return { problems: [{ path: ["cluster"], message }] };
}

export const WORKLOAD_RULES: ReadinessRule[] = [
  rule("blocked", "error", "no PodDisruptionBudget holds up a node", {
    title: "Disruption budgets allow the drain",
    source: `${DOCS}/concepts/scheduling-eviction/api-eviction/`,
    byHand: () => ["Look for a budget with 0 allowed disruptions. Run: kubectl get poddisruptionbudgets -A"],
  }),
  rule("unschedulable", "error", "every pod that moves finds a node", {
    title: "Pods fit on the nodes afterward",
    source: `${DOCS}/concepts/scheduling-eviction/assign-pod-node/`,
    byHand: () => ["Check that the nodes that remain match the pods' selectors, requests and volume zones."],
  }),
  {
    ...lost,
    applies: (operation) => operation.clusterLost ?? movesPods(operation),
    // The plan already says that the cluster is lost.
    byHand: (operation) => (operation.clusterLost ? [] : (lost.byHand?.(operation) ?? [])),
    check: (context) => (context.clusterLost ? lostWithCluster(context) : lost.check(context)),
  },
  rule("downtime", "warning", "each workload keeps a replica running", {
    title: "No workload has downtime",
    source: `${DOCS}/concepts/workloads/pods/disruptions/`,
    byHand: () => [
      "Look for workloads with one replica, or with several replicas and no PodDisruptionBudget.",
    ],
  }),
];
