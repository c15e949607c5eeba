/** The kubelet settings that a node group's generated user data results in. */
import { mapValues } from "../../design/collections";
import { isObject, type Json } from "../../design/json-value";
import { memoize } from "../../design/memoize";
import { mergeSettings, type Settings } from "../../design/merge-settings";
import { valueAt } from "../../design/path";
import { settingsOf } from "../../design/settings-text";
import type { EksPool } from "./schema";
import { familyOf, userDataIs, type AmiFamily } from "./schema/node-scope";

export const objectAt = (settings: Settings, ...path: string[]): Settings => {
  const value = valueAt(settings, path);
  return isObject(value) ? value : {};
};

export const isEmpty = (settings: Settings) => Object.keys(settings).length === 0;

/** A NodeConfig's `spec`, or Bottlerocket's `settings`. The text may also be the whole document. */
export function nodeSettingsOf({ userData }: EksPool): Settings {
  const given = settingsOf(userData?.configuration);
  const root = ["spec", "settings"].find((key) => isObject(given[key]));
  return root ? objectAt(given, root) : given;
}

export const MAP_SETTINGS = [
  "kubeReserved",
  "systemReserved",
  "evictionHard",
  "evictionSoft",
  "evictionSoftGracePeriod",
] as const;

/** The keys of a KubeletConfiguration that a node group has a field for. */
export const FIELD_KEYS: string[] = ["maxPods", ...MAP_SETTINGS];

export const RESOURCES = ["cpu", "memory", "ephemeral-storage"];
export const SIGNALS = [
  "memory.available",
  "nodefs.available",
  "nodefs.inodesFree",
  "imagefs.available",
  "imagefs.inodesFree",
  "pid.available",
];

/** For a key that has a field, this is the name of its kubelet flag and of its Bottlerocket setting. */
export const kebabCase = (key: string) => key.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();

/** Bottlerocket writes the kubelet's configuration itself, from these keys of `settings.kubernetes`. */
export const BOTTLEROCKET_NAMES = new Map<string, string>([
  ...[
    ...MAP_SETTINGS,
    ...["maxPods", "evictionMaxPodGracePeriod", "allowedUnsafeSysctls", "clusterDomain", "podPidsLimit"],
    ...["registryBurst", "eventBurst", "seccompDefault", "shutdownGracePeriod", "memoryManagerPolicy"],
    ...[
      "containerLogMaxSize",
      "containerLogMaxFiles",
      "containerLogMaxWorkers",
      "containerLogMonitorInterval",
    ],
    ...["cpuManagerPolicy", "cpuManagerPolicyOptions", "cpuManagerReconcilePeriod"],
    ...["topologyManagerPolicy", "topologyManagerScope"],
  ].map((key): [string, string] => [key, kebabCase(key)]),
  ["clusterDNS", "cluster-dns-ip"],
  ["cpuCFSQuota", "cpu-cfs-quota-enforced"],
  ["eventRecordQPS", "event-qps"],
  ["imageGCHighThresholdPercent", "image-gc-high-threshold-percent"],
  ["imageGCLowThresholdPercent", "image-gc-low-threshold-percent"],
  ["kubeAPIBurst", "kube-api-burst"],
  ["kubeAPIQPS", "kube-api-qps"],
  ["registryPullQPS", "registry-qps"],
  ["reservedSystemCPUs", "reserved-cpus"],
  ["serverTLSBootstrap", "server-tls-bootstrap"],
  ["shutdownGracePeriodCriticalPods", "shutdown-grace-period-for-critical-pods"],
  ["singleProcessOOMKill", "single-process-oom-kill"],
]);

const AMAZON_LINUX = { "memory.available": "100Mi", "nodefs.available": "10%", "nodefs.inodesFree": "5%" };

/** The kubelet drops every default threshold once one is set, so the others are written beside it. */
const HARD_DEFAULTS: Record<AmiFamily, Settings> = {
  AL2023: AMAZON_LINUX,
  AL2: AMAZON_LINUX,
  OTHER: AMAZON_LINUX,
  BOTTLEROCKET: { ...AMAZON_LINUX, "imagefs.available": "15%", "imagefs.inodesFree": "5%" },
  WINDOWS: { "memory.available": "500Mi", "nodefs.available": "10%", "imagefs.available": "15%" },
};

/** The keys that have a field, and are set in the nodeadm or Bottlerocket settings instead. */
function inNodeSettings(pool: EksPool): Settings {
  const family = familyOf(pool);
  const given = nodeSettingsOf(pool);
  return Object.fromEntries(
    FIELD_KEYS.flatMap((key) => {
      const path = family === "AL2023" ? ["kubelet", "config", key] : ["kubernetes", kebabCase(key)];
      const value = family === "AL2023" || family === "BOTTLEROCKET" ? valueAt(given, path) : undefined;
      return value === undefined ? [] : [[key, value as Json]];
    }),
  );
}

const configured = memoize((pool: EksPool): Settings => {
  const { kubelet } = pool;
  const { apiVersion: _, kind: __, ...further } = settingsOf(kubelet?.configuration);
  let all = mergeSettings(inNodeSettings(pool), further);
  if (kubelet?.maxPods) all.maxPods = kubelet.maxPods;
  for (const key of MAP_SETTINGS) {
    const values = { ...objectAt(all, key), ...kubelet?.[key] };
    if (isEmpty(values)) continue;
    // The kubelet refuses a number here, which is what YAML makes of `cpu: 1`.
    const texts = mapValues(values, (value) =>
      typeof value === "string" ? value.trim() : JSON.stringify(value),
    );
    all = { ...all, [key]: key === "evictionHard" ? { ...HARD_DEFAULTS[familyOf(pool)], ...texts } : texts };
  }
  return all;
});

const NONE: Settings = {};

/** The keys of a KubeletConfiguration that the group sets. A field takes precedence over the same key in a text. */
export const kubeletOf = (pool: EksPool): Settings =>
  (pool.kubelet ?? pool.userData?.configuration) &&
  userDataIs("generated")({ pool }) &&
  familyOf(pool) !== "OTHER"
    ? configured(pool)
    : NONE;

export function explicitMaxPods(pool: EksPool): number | undefined {
  const { maxPods } = kubeletOf(pool);
  return typeof maxPods === "number" && maxPods > 0 ? maxPods : undefined;
}
