/** What a snapshot keeps of Kubernetes' objects. These schemas are the allow-list: nothing else leaves the machine. */
import * as z from "zod";

const index = z.int().nonnegative();
const labels = z.record(z.string(), z.string());

/** By resource name: `cpu` in millicores, and the others in their own unit, such as bytes. */
const resources = z.record(z.string(), z.number());
export type Resources = z.infer<typeof resources>;

/** All the requirements must hold, so an empty selector matches everything. */
const selector = z.array(
  z.object({
    key: z.string(),
    operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
    values: z.array(z.string()),
  }),
);
export type Selector = z.infer<typeof selector>;

/** One of the terms must match a node. The key `metadata.name` stands for the node's name. */
const nodeTerms = z.array(selector);

const effect = z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]);

export const node = z.object({
  name: z.string(),
  /** Only the well-known labels, and those that some selector or topology key reads. */
  labels,
  taints: z.array(z.object({ key: z.string(), value: z.string(), effect })),
  allocatable: resources,
  ready: z.boolean(),
  cordoned: z.boolean(),
  kubeletVersion: z.string().optional(),
  osImage: z.string().optional(),
  providerId: z.string().optional(),
});
export type Node = z.infer<typeof node>;

/** A pod's top controller, such as a Deployment. A pod that has no controller is a workload of the kind `Pod`. */
export const workload = z.object({
  namespace: z.string(),
  name: z.string(),
  kind: z.string(),
  /** The desired replicas. A Job, a DaemonSet and a controller that was not collected have none. */
  replicas: index.optional(),
  minReadySeconds: index.optional(),
});
export type Workload = z.infer<typeof workload>;

/** `matchLabelKeys` are already part of the selector. */
const podTerm = z.object({
  /** Without one, the term matches no pod. */
  selector: selector.optional(),
  namespaces: z.union([z.array(z.string()), z.literal("all")]),
  topologyKey: z.string(),
});
export type PodTerm = z.infer<typeof podTerm>;

/**
 * What pods have in common when they differ only in name, node, state and volumes. Preferences are left out. A
 * DaemonSet's spec has the node affinity of its template, and exists even if the DaemonSet has no pod.
 */
export const podSpec = z.object({
  workload: index,
  /** Only the labels that some selector reads. A value that no selector names is `*`. */
  labels,
  /** As the scheduler counts them, with init containers, sidecars and overhead. */
  requests: resources,
  /** The node selector and the required node affinity together. */
  nodeTerms: nodeTerms.optional(),
  /** A toleration without a key, a value or an effect tolerates any. */
  tolerations: z.array(z.object({ key: z.string(), value: z.string(), effect }).partial()),
  podAffinity: z.array(podTerm).optional(),
  podAntiAffinity: z.array(podTerm).optional(),
  /** The topology spread constraints with `DoNotSchedule`. */
  spread: z
    .array(
      podTerm.extend({
        maxSkew: index,
        minDomains: index.optional(),
        honorsNodeAffinity: z.boolean(),
        honorsTaints: z.boolean(),
      }),
    )
    .optional(),
  /** It has a preferred anti-affinity, or a spread constraint with `ScheduleAnyway`. */
  prefersSpread: z.literal(true).optional(),
  /** Such as `TCP/8080`. */
  hostPorts: z.array(z.string()).optional(),
  priority: z.int().optional(),
  neverPreempts: z.literal(true).optional(),
  /** Its scheduler prefers the fullest node, and not the emptiest. */
  packsNodes: z.literal(true).optional(),
  /** Each scheduling constraint that is not represented here, as a noun phrase, such as `the scheduler volcano`. */
  unmodeled: z.array(z.string()).optional(),
  /** The kinds of volume whose data is deleted with the node. */
  localData: z.array(z.enum(["emptyDir", "ephemeral", "hostPath"])).optional(),
  /** A mirror pod, which a drain leaves alone. */
  static: z.literal(true).optional(),
  /** It has the annotation `karpenter.sh/do-not-disrupt`. */
  doNotDisrupt: z.literal(true).optional(),
  /** Without the registry's host or a digest, such as `karpenter/controller:1.5.0`. */
  images: z.array(z.string()),
  hasReadinessProbe: z.boolean(),
  terminationGraceSeconds: index.optional(),
  mountsDockerSocket: z.literal(true).optional(),
});
export type PodSpec = z.infer<typeof podSpec>;

/** The numbers are indexes into the snapshot's `specs`, `nodes` and `volumes`. Pods that have finished are left out. */
export const pod = z.object({
  name: z.string(),
  spec: index,
  node: index.optional(),
  state: z.enum(["ready", "unready", "pending", "terminating"]),
  volumes: z.array(index).optional(),
});
export type Pod = z.infer<typeof pod>;

const countOrPercent = z.union([index, z.string().regex(/^\d+%$/)]);

export const budget = z.object({
  namespace: z.string(),
  name: z.string(),
  /** Without one, the budget matches no pod. */
  selector: selector.optional(),
  minAvailable: countOrPercent.optional(),
  maxUnavailable: countOrPercent.optional(),
  /** Its `unhealthyPodEvictionPolicy` is `AlwaysAllow`. */
  alwaysEvictsUnhealthy: z.literal(true).optional(),
  /** What the disruption controller last worked out. It is left out if that is for an older generation. */
  status: z
    .object({ expectedPods: index, desiredHealthy: index, currentHealthy: index, disruptionsAllowed: index })
    .optional(),
});
export type Budget = z.infer<typeof budget>;

/** A PersistentVolumeClaim that a pod uses, with its volume. */
export const volume = z.object({
  claim: z.string(),
  /** `unknown` if the claim or its volume was not collected. */
  state: z.enum(["bound", "unbound", "unknown"]),
  /** The nodes that can use it, from its node affinity and its zone labels. */
  nodeTerms: nodeTerms.optional(),
  /** It is a disk or a folder of one node. */
  local: z.literal(true).optional(),
});
export type Volume = z.infer<typeof volume>;

export const deprecatedApi = z.object({
  /** Such as `flowcontrol.apiserver.k8s.io/v1beta3`. */
  api: z.string(),
  resource: z.string(),
  /** The minor version that removes it, if one is planned. */
  removedIn: z.string().optional(),
});
export type DeprecatedApi = z.infer<typeof deprecatedApi>;
