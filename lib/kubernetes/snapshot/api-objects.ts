/** The fields that are read from Kubernetes' own objects. Parsing drops all others, such as `env` and `command`. */
import * as z from "zod";
import { QUANTITY } from "./quantity";

const text = z.string().optional();
const count = z.int().nonnegative().optional();
const strings = z.array(z.string()).nullish();
const labels = z.record(z.string(), z.string()).nullish();
const listOf = <S extends z.ZodRawShape>(shape: S) => z.array(z.object(shape)).nullish();
/** Only its presence matters. */
const marker = z.object({}).nullish();

const quantities = z
  .record(z.string(), z.coerce.string().regex(QUANTITY, "Must be a quantity, such as 500m or 2Gi."))
  .nullish();
const resources = z.object({ requests: quantities, limits: quantities }).nullish();

const requirements = listOf({
  key: z.string(),
  operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
  values: strings,
});
const labelSelector = z.object({ matchLabels: labels, matchExpressions: requirements }).nullish();
export type ApiLabelSelector = z.infer<typeof labelSelector>;

const nodeSelector = z
  .object({ nodeSelectorTerms: listOf({ matchExpressions: requirements, matchFields: requirements }) })
  .nullish();
export type ApiNodeSelector = z.infer<typeof nodeSelector>;

const podTerm = z.object({
  labelSelector,
  topologyKey: z.string(),
  namespaces: strings,
  namespaceSelector: labelSelector,
  matchLabelKeys: strings,
  mismatchLabelKeys: strings,
});
export type ApiPodTerm = z.infer<typeof podTerm>;

const podAffinity = z
  .object({
    requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm).nullish(),
    preferredDuringSchedulingIgnoredDuringExecution: listOf({}),
  })
  .nullish();

const containers = listOf({
  name: text,
  image: text,
  restartPolicy: text,
  resources,
  ports: listOf({ containerPort: count, hostPort: count, hostIP: text, protocol: text }),
  readinessProbe: marker,
  volumeMounts: listOf({ name: text, readOnly: z.boolean().optional() }),
});

const effect = z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]);

const podSpec = z.object({
  nodeName: text,
  containers,
  initContainers: containers,
  resources,
  overhead: quantities,
  nodeSelector: labels,
  affinity: z
    .object({
      nodeAffinity: z.object({ requiredDuringSchedulingIgnoredDuringExecution: nodeSelector }).nullish(),
      podAffinity,
      podAntiAffinity: podAffinity,
    })
    .nullish(),
  topologySpreadConstraints: listOf({
    ...podTerm.shape,
    maxSkew: z.int().positive(),
    minDomains: count,
    whenUnsatisfiable: text,
    nodeAffinityPolicy: text,
    nodeTaintsPolicy: text,
  }),
  tolerations: listOf({
    key: text,
    operator: text,
    value: text,
    effect: z.enum([...effect.options, ""]).optional(),
  }),
  hostNetwork: z.boolean().optional(),
  priority: z.int().optional(),
  preemptionPolicy: text,
  schedulerName: text,
  schedulingGates: listOf({}),
  resourceClaims: listOf({}),
  workloadRef: marker,
  schedulingGroup: marker,
  // Kubernetes accepts a negative period, and treats it as one second.
  terminationGracePeriodSeconds: z
    .int()
    .transform((seconds) => (seconds < 0 ? 1 : seconds))
    .optional(),
  volumes: listOf({
    name: text,
    persistentVolumeClaim: z.object({ claimName: z.string() }).nullish(),
    hostPath: z.object({ path: text, type: text }).nullish(),
    emptyDir: marker,
    ephemeral: marker,
    awsElasticBlockStore: marker,
    azureDisk: marker,
    gcePersistentDisk: marker,
    iscsi: marker,
    rbd: marker,
  }),
});
export type ApiPodSpec = z.infer<typeof podSpec>;

const podMetadata = z.object({
  labels,
  annotations: z
    .object({ "kubernetes.io/config.mirror": text, "karpenter.sh/do-not-disrupt": text })
    .nullish(),
});

const metadata = z.object({
  name: z.string(),
  namespace: z.string().default("default"),
  labels,
  generation: count,
  creationTimestamp: z.string().nullish(),
  deletionTimestamp: z.string().nullish(),
  ownerReferences: listOf({ kind: z.string(), name: z.string(), controller: z.boolean().optional() }),
});

const conditions = listOf({
  type: text,
  status: text,
  lastHeartbeatTime: z.string().nullish(),
  lastTransitionTime: z.string().nullish(),
});

const containerStatuses = listOf({ name: text, resources, allocatedResources: quantities });

export const apiPod = z.object({
  metadata: metadata.extend({
    ...podMetadata.shape,
    managedFields: listOf({
      fieldsV1: z.object({ "f:spec": z.object({ "f:nodeName": marker }).nullish() }).nullish(),
    }),
  }),
  spec: podSpec,
  status: z
    .object({ phase: text, conditions, containerStatuses, initContainerStatuses: containerStatuses })
    .optional(),
});
export type ApiPod = z.infer<typeof apiPod>;

const template = z.object({ metadata: podMetadata.optional(), spec: podSpec });
/** A pod, or a controller's template. */
export type ApiTemplate = z.infer<typeof template> & Pick<ApiPod, "status">;

export const apiController = z.object({
  metadata,
  spec: z.object({
    replicas: count,
    minReadySeconds: count,
    template: template.optional(),
    updateStrategy: z.object({ type: text }).optional(),
  }),
  status: z.object({ updateRevision: text, readyReplicas: count, numberReady: count }).optional(),
});
export type ApiController = z.infer<typeof apiController>;

export const apiNode = z.object({
  metadata,
  spec: z
    .object({
      providerID: text,
      unschedulable: z.boolean().optional(),
      taints: listOf({ key: z.string(), value: text, effect }),
    })
    .optional(),
  status: z
    .object({
      allocatable: quantities,
      capacity: quantities,
      conditions,
      nodeInfo: z.object({ kubeletVersion: text, osImage: text }).optional(),
    })
    .optional(),
});
export type ApiNode = z.infer<typeof apiNode>;

const countOrPercent = z
  .custom<number | string>(
    (value) => (typeof value === "string" ? /^\d+%$/.test(value) : count.safeParse(value).success),
    "Must be a whole number or a percentage.",
  )
  .optional();

export const apiBudget = z.object({
  metadata,
  spec: z.object({
    selector: labelSelector,
    minAvailable: countOrPercent,
    maxUnavailable: countOrPercent,
    unhealthyPodEvictionPolicy: text,
  }),
  status: z
    .object({
      observedGeneration: count,
      expectedPods: count,
      desiredHealthy: count,
      currentHealthy: count,
      disruptionsAllowed: count,
    })
    .optional(),
});
export type ApiBudget = z.infer<typeof apiBudget>;

export const apiClaim = z.object({ metadata, spec: z.object({ volumeName: text }) });

export const apiVolume = z.object({
  metadata,
  spec: z.object({
    nodeAffinity: z.object({ required: nodeSelector }).nullish(),
    local: marker,
    hostPath: marker,
    claimRef: z.object({ namespace: text }).nullish(),
  }),
  status: z.object({ phase: text }).optional(),
});
export type ApiVolume = z.infer<typeof apiVolume>;

export const apiNamespace = z.object({ metadata });
