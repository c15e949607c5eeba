import { groupBy } from "../../design/collections";
import { listOf } from "../../design/words";
import type { Outcome, WorkloadImpact } from "../../kubernetes/drain/scenario";
import type { AffectedWorkload } from "./live-check";

const OUTCOME_LABELS: Record<Outcome, string> = {
  blocked: "Blocks the drain",
  unschedulable: "Cannot be scheduled",
  lost: "Pod lost",
  downtime: "Downtime",
  "at-risk": "At risk",
  "not-checked": "Not checked",
  "local-data": "Local data lost",
};

export const outcomeLabel = ({ outcome, budgetIgnored, shortfall }: AffectedWorkload) =>
  shortfall
    ? "Not all pods fit"
    : outcome === "blocked" && budgetIgnored
      ? "Budget ignored"
      : OUTCOME_LABELS[outcome];

export const workloadName = ({ namespace, name }: Pick<WorkloadImpact, "namespace" | "name">) =>
  `${namespace}/${name}`;

const HARMS = {
  blocked: (pool: string) => `block the drain of ${pool}`,
  unschedulable: (pool: string) => `have no node to run on after it leaves ${pool}`,
  lost: (pool: string) => `be deleted from ${pool} and not recreated`,
  downtime: (pool: string) => `be down while it moves off ${pool}`,
};

/** What follows the workload's name, such as `will block the drain of apps`. */
export function outcomeText({
  outcome,
  risk = "unschedulable",
  pool,
  budgetIgnored,
}: AffectedWorkload): string {
  if (budgetIgnored)
    return `${outcome === "at-risk" ? "may" : "will"} be deleted from ${pool} despite its disruption budget`;
  if (outcome === "not-checked") return `was not checked for the drain of ${pool}`;
  if (outcome === "local-data") return `will lose its local data in ${pool}`;
  return outcome === "at-risk" ? `may ${HARMS[risk](pool)}` : `will ${HARMS[outcome](pool)}`;
}

/** Each shortage that is certain to leave some pods pending. The `message` has nothing that a newer snapshot changes. */
export function shortfallsOf(workloads: AffectedWorkload[] = []) {
  const candidates = workloads.filter(({ shortfall }) => shortfall);
  return [...groupBy(candidates, ({ shortfall }) => shortfall)].map(([shortfall, own]) => {
    const pools = listOf([...new Set(own.map(({ pool }) => pool))].sort());
    const names = [...new Set(own.map(workloadName))];
    return {
      workloads: own,
      message: `some pods will have no node to run on after they leave ${pools}`,
      detail: `The remaining nodes lack ${shortfall} for ${listOf(names, 4)}.`,
    };
  });
}

/** Whether it is the user's to deal with. The cloud's own workloads are, only if they block a drain or cannot run. */
export const isOwnConcern = ({ system, outcome, shortfall }: AffectedWorkload) =>
  !system || shortfall !== undefined || outcome === "blocked" || outcome === "unschedulable";

/** Whether pods stop, or may stop, serving. */
export const isHarm = ({ outcome }: WorkloadImpact) => outcome !== "not-checked" && outcome !== "local-data";

/** The namespaces of Kubernetes itself, and of the add-ons that GKE, AKS and EKS run. */
export const SYSTEM_NAMESPACE = new RegExp(
  `^(${[
    "kube-system|gatekeeper-system|calico-system|tigera-(operator|system)",
    "gke-managed-.+|gke-(connect|mcs|system)|(gke-)?gmp-system|config-management-(system|monitoring)",
    "resource-group-system|cnrm-system|configconnector-operator-system",
    "aks-(command|periscope|static-egress-gateway|istio-(system|ingress|egress))|app-routing-system",
    "acstor|azappconfig-system|azure-extensions-usage-system",
    "amazon-(cloudwatch|guardduty|network-flow-monitor)",
  ].join("|")})$`,
);

export const isWorkloadRule = ({ rule }: { rule: string }) => rule.startsWith("workload-");
