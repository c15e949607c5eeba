/** What a snapshot says about a change. It is plain data, so a worker can send it and a submission can freeze it. */
import type { WorkloadImpact } from "../../kubernetes/drain/scenario";
import type { Finding } from "../checks/rule";

/** Pods and budgets change with every deployment, so an older snapshot may no longer describe the cluster. */
export const isOldSnapshot = (ageMs: number) => ageMs >= 24 * 60 * 60_000;

export interface ReadinessLine {
  /** The id of the rule, which its findings also have. */
  rule: string;
  /** What must hold, such as "Disruption budgets allow the drain". */
  title: string;
  status: "passed" | "failed" | "not-checked";
  /** Of a failed line's worst finding. Only an error blocks the change. */
  severity?: Finding["severity"];
  /** Sentences with the actual values, or the reason why it was not checked. Never empty. */
  evidence: string[];
}

export interface AffectedWorkload extends WorkloadImpact {
  /** Kubernetes or the cloud runs it, as in `kube-system`. It is listed after the user's own. */
  system?: true;
  /** Its budget allows no eviction, and the cloud deletes the pods at once even so. */
  budgetIgnored?: true;
  /** The drain is not part of the apply: the cloud upgrades the pool by itself afterward. */
  later?: true;
}

export interface LiveCheck {
  /** Without a snapshot, every line is not checked. */
  snapshot?: { collectedAt?: string; nodes: number; pods: number };
  /** The worst first. It is absent if nothing was simulated. An empty list is an all-clear only without `notSimulated`. */
  workloads?: AffectedWorkload[];
  /** A sentence for each reason why pods that the change may move were not simulated. It is absent if there is none. */
  notSimulated?: string[];
  /** The lines that apply to the change. One that upgrades nothing and adds or drains no node has none. */
  readiness: ReadinessLine[];
  /** Those of the failed lines, before any waiver. */
  findings: Finding[];
}
