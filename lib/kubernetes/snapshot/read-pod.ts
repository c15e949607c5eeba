/** Reduces a pod or a template to what the snapshot keeps. */
import { uniqueBy } from "../../design/collections";
import type { ApiPod, ApiPodSpec, ApiPodTerm, ApiTemplate } from "./api-objects";
import type { Pod, PodSpec, PodTerm, Selector } from "./objects";
import { isSidecar, requestsOf } from "./requests";
import { bothTerms, equalTo, labelOf, selectorOf, termsOf, type Labels } from "./selectors";

/** Its namespaces are worked out once all of them have been read. */
export type DraftTerm = PodTerm & { namespaceSelector?: Selector };

/** The part of a spec that needs no other object. */
export interface DraftSpec extends Omit<PodSpec, "workload" | "labels"> {
  podAffinity?: DraftTerm[];
  podAntiAffinity?: DraftTerm[];
}

/** GKE's scheduler for the optimize-utilization profile only ranks the nodes differently. */
const PACKING_SCHEDULER = "gke.io/optimize-utilization-scheduler";
const STANDARD_SCHEDULERS = ["", "default-scheduler", PACKING_SCHEDULER];
const INLINE_DISKS = ["awsElasticBlockStore", "azureDisk", "gcePersistentDisk", "iscsi", "rbd"] as const;

export const unlessEmpty = <T>(items: T[] | null | undefined) => (items?.length ? items : undefined);
export const flag = (condition: unknown) => (condition ? true : undefined);

const runningContainers = (spec: ApiPodSpec) => [
  ...(spec.containers ?? []),
  ...(spec.initContainers ?? []).filter(isSidecar),
];

/** A registry's host can name an account, and whatever precedes an `@` can be a credential. */
function imageName(image: string): string {
  const name = image.replace(/@\w+:[\da-f]+$/i, "").replace(/^.*(@|:\/\/)/s, "");
  return name.replace(/^([^/]*[.:][^/]*|localhost)\//, "");
}

function termOf(term: ApiPodTerm, namespace: string, labels: Labels): DraftTerm {
  const ownValues = (keys: ApiPodTerm["matchLabelKeys"], operator: "In" | "NotIn"): Selector =>
    (keys ?? []).flatMap((key) => {
      const value = labelOf(labels, key);
      return value === undefined ? [] : { key, operator, values: [value] };
    });
  const given = selectorOf(term.labelSelector);
  const namespaceSelector = selectorOf(term.namespaceSelector);
  return {
    // Newer API servers have already merged these keys into a pod's selector.
    selector:
      given &&
      uniqueBy(
        [...given, ...ownValues(term.matchLabelKeys, "In"), ...ownValues(term.mismatchLabelKeys, "NotIn")],
        (requirement) => JSON.stringify(requirement),
      ),
    namespaces: unlessEmpty(term.namespaces) ?? (namespaceSelector ? [] : [namespace]),
    topologyKey: term.topologyKey,
    namespaceSelector,
  };
}

const hostPortsOf = (spec: ApiPodSpec) =>
  runningContainers(spec)
    .flatMap(({ ports }) => ports ?? [])
    .map((port) => ({ ...port, hostPort: port.hostPort || (spec.hostNetwork ? port.containerPort : 0) }))
    .filter(({ hostPort }) => hostPort);

export function unmodeledIn(spec: ApiPodSpec): string[] {
  const { schedulerName = "", tolerations, volumes } = spec;
  return [
    !STANDARD_SCHEDULERS.includes(schedulerName) && `the scheduler ${schedulerName}`,
    unlessEmpty(spec.schedulingGates) && "a scheduling gate",
    unlessEmpty(spec.resourceClaims) && "a resource claim",
    (spec.workloadRef ?? spec.schedulingGroup) && "gang scheduling",
    tolerations?.some(({ operator }) => operator === "Gt" || operator === "Lt") &&
      "a toleration that compares numbers",
    hostPortsOf(spec).some(({ hostIP }) => hostIP && hostIP !== "0.0.0.0") && "a host port on one IP address",
    volumes?.some((volume) => INLINE_DISKS.some((kind) => volume[kind])) &&
      "a disk that is attached without a PersistentVolumeClaim",
  ].filter((phrase) => typeof phrase === "string");
}

function localDataOf(spec: ApiPodSpec): PodSpec["localData"] {
  const mounts = [...(spec.containers ?? []), ...(spec.initContainers ?? [])].flatMap(
    ({ volumeMounts }) => volumeMounts ?? [],
  );
  const kinds = (spec.volumes ?? []).flatMap(({ name, emptyDir, ephemeral, hostPath }) => {
    if (emptyDir) return "emptyDir";
    if (ephemeral) return "ephemeral";
    if (!hostPath || /Socket|Device/.test(hostPath.type ?? "") || hostPath.path?.endsWith(".sock")) return [];
    const own = mounts.filter((mount) => mount.name === name);
    return own.length > 0 && own.every(({ readOnly }) => readOnly) ? [] : "hostPath";
  });
  return unlessEmpty([...new Set(kinds)].sort());
}

export function draftSpecOf(pod: ApiTemplate, namespace: string): DraftSpec {
  const { spec, metadata } = pod;
  const { nodeAffinity, podAffinity, podAntiAffinity } = spec.affinity ?? {};
  const labels = metadata?.labels ?? {};
  const required = (affinity: typeof podAffinity) =>
    unlessEmpty(affinity?.requiredDuringSchedulingIgnoredDuringExecution)?.map((term) =>
      termOf(term, namespace, labels),
    );
  const constraints = spec.topologySpreadConstraints ?? [];
  const strict = constraints.filter(({ whenUnsatisfiable }) => whenUnsatisfiable !== "ScheduleAnyway");
  const nodeSelector = unlessEmpty(equalTo(spec.nodeSelector));
  const containers = runningContainers(spec);
  return {
    requests: requestsOf(pod),
    nodeTerms: bothTerms(
      nodeSelector && [nodeSelector],
      termsOf(nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution),
    ),
    tolerations: (spec.tolerations ?? []).map(({ key, operator, value = "", effect }) => ({
      key: key || undefined,
      value: operator === "Exists" ? undefined : value,
      effect: effect || undefined,
    })),
    podAffinity: required(podAffinity),
    podAntiAffinity: required(podAntiAffinity),
    spread: unlessEmpty(strict)?.map((constraint) => ({
      selector: termOf(constraint, namespace, labels).selector,
      namespaces: [namespace],
      topologyKey: constraint.topologyKey,
      maxSkew: constraint.maxSkew,
      minDomains: constraint.minDomains,
      honorsNodeAffinity: constraint.nodeAffinityPolicy !== "Ignore",
      honorsTaints: constraint.nodeTaintsPolicy === "Honor",
    })),
    prefersSpread: flag(
      strict.length < constraints.length ||
        unlessEmpty(podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution),
    ),
    hostPorts: unlessEmpty([
      ...new Set(hostPortsOf(spec).map(({ protocol, hostPort }) => `${protocol || "TCP"}/${hostPort}`)),
    ]),
    priority: spec.priority || undefined,
    neverPreempts: flag(spec.preemptionPolicy === "Never"),
    packsNodes: flag(spec.schedulerName === PACKING_SCHEDULER),
    unmodeled: unlessEmpty(unmodeledIn(spec)),
    localData: localDataOf(spec),
    static: flag(metadata?.annotations?.["kubernetes.io/config.mirror"] !== undefined),
    doNotDisrupt: flag(metadata?.annotations?.["karpenter.sh/do-not-disrupt"] === "true"),
    images: [...new Set(containers.flatMap(({ image }) => (image ? imageName(image) : [])))],
    hasReadinessProbe: (spec.containers ?? []).some(({ readinessProbe }) => readinessProbe),
    terminationGraceSeconds: spec.terminationGracePeriodSeconds,
    mountsDockerSocket: flag(
      spec.volumes?.some(({ hostPath }) => /\/docker(shim)?\.sock$/.test(hostPath?.path ?? "")),
    ),
  };
}

export const isReady = (status: Pick<NonNullable<ApiPod["status"]>, "conditions"> | undefined) =>
  (status?.conditions ?? []).some((condition) => condition.type === "Ready" && condition.status === "True");

export function stateOf({ metadata, spec, status }: ApiPod): Pod["state"] | "finished" {
  if (status?.phase === "Succeeded" || status?.phase === "Failed") return "finished";
  if (metadata.deletionTimestamp) return "terminating";
  if (status?.phase === "Pending" || !spec.nodeName) return "pending";
  return isReady(status) ? "ready" : "unready";
}

/** A generic ephemeral volume is not among them: its claim is deleted with the pod, so it ties no later pod to a zone. */
export const claimsOf = ({ spec }: ApiPod) =>
  unlessEmpty(spec.volumes?.flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? []));
