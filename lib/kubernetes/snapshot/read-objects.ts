/** Reduces nodes, budgets and volumes to what the snapshot keeps. */
import { ARCH, CAPACITY_TYPE, HOSTNAME, INSTANCE_TYPE, NODE_POOL, OS, REGION, ZONE } from "../labels";
import type { ApiBudget, ApiNode, ApiVolume } from "./api-objects";
import type { Budget, Node, Selector, Volume } from "./objects";
import { flag, isReady, unlessEmpty } from "./read-pod";
import { resourcesOf } from "./requests";
import { requirementsOf, selectorOf } from "./selectors";

/** The node labels that are kept even if no selector reads them. They say where a node is, and what runs it. */
export const WELL_KNOWN_LABELS = [
  ZONE,
  REGION,
  HOSTNAME,
  OS,
  ARCH,
  INSTANCE_TYPE,
  NODE_POOL,
  CAPACITY_TYPE,
  "karpenter.sh/provisioner-name",
  "cloud.google.com/gke-nodepool",
  "kubernetes.azure.com/agentpool",
  "kubernetes.azure.com/cluster",
  "kubernetes.azure.com/mode",
  "eks.amazonaws.com/nodegroup",
  "eks.amazonaws.com/compute-type",
  "alpha.eksctl.io/cluster-name",
];

export const nodeOf = ({ metadata, spec, status }: ApiNode): Node => ({
  name: metadata.name,
  labels: metadata.labels ?? {},
  taints: (spec?.taints ?? []).map(({ key, value = "", effect }) => ({ key, value, effect })),
  allocatable: resourcesOf(status?.allocatable ?? status?.capacity),
  ready: isReady(status),
  cordoned: spec?.unschedulable ?? false,
  kubeletVersion: status?.nodeInfo?.kubeletVersion || undefined,
  osImage: status?.nodeInfo?.osImage || undefined,
  providerId: spec?.providerID || undefined,
});

export function budgetOf({ metadata, spec, status }: ApiBudget): Budget {
  const { expectedPods = 0, desiredHealthy = 0, currentHealthy = 0, disruptionsAllowed = 0 } = status ?? {};
  const isCurrent = (status?.observedGeneration ?? 0) >= (metadata.generation ?? 1);
  return {
    namespace: metadata.namespace,
    name: metadata.name,
    selector: selectorOf(spec.selector),
    minAvailable: spec.minAvailable,
    maxUnavailable: spec.maxUnavailable,
    alwaysEvictsUnhealthy: flag(spec.unhealthyPodEvictionPolicy === "AlwaysAllow"),
    status: isCurrent ? { expectedPods, desiredHealthy, currentHealthy, disruptionsAllowed } : undefined,
  };
}

export interface DraftVolume extends Pick<Volume, "nodeTerms" | "local"> {
  /** From its zone and region labels. */
  topology?: Selector;
  /** The namespace of the claim that it is bound to. */
  usedIn?: string;
}

export function draftVolumeOf({ metadata, spec, status }: ApiVolume): DraftVolume {
  // The scheduler compares a volume's affinity with a node's labels only, so it ignores `matchFields`.
  const nodeTerms = spec.nodeAffinity?.required?.nodeSelectorTerms
    ?.filter((term) => unlessEmpty(term.matchExpressions) ?? unlessEmpty(term.matchFields))
    .map((term) => requirementsOf(term.matchExpressions));
  const topology = [ZONE, REGION].flatMap((key): Selector => {
    const older = key.replace("topology.", "failure-domain.beta.");
    const value = metadata.labels?.[key] ?? metadata.labels?.[older];
    // A regional disk has both of its zones in one label.
    return value ? [{ key, operator: "In", values: value.split("__") }] : [];
  });
  const isOnOneNode = unlessEmpty(nodeTerms)?.every((term) =>
    term.some(({ key, values }) => key === HOSTNAME && values.length === 1),
  );
  return {
    nodeTerms,
    topology: unlessEmpty(topology),
    usedIn: status?.phase === "Bound" ? spec.claimRef?.namespace : undefined,
    local: flag(spec.local ?? spec.hostPath ?? isOnOneNode),
  };
}
