import { isObject } from "../../../design/json-value";
import { valueAt, type Path } from "../../../design/path";
import { settingsOf, settingsProblem } from "../../../design/settings-text";
import { listOf } from "../../../design/words";
import { fixTo, quoted } from "../../../engine/checks/hits";
import type { Hit } from "../../../engine/checks/rule";
import { QUANTITY } from "../../../kubernetes/snapshot/quantity";
import { minorOf } from "../../../kubernetes/versions";
import { only, present } from "../../../terraform/resources";
import { allocatableOf, allocatableStorageGib } from "../allocatable";
import { instanceTypes, isWindows, writtenVersion } from "../effective-values";
import {
  BOTTLEROCKET_NAMES,
  explicitMaxPods,
  isEmpty,
  kubeletOf,
  MAP_SETTINGS,
  objectAt,
  RESOURCES,
  SIGNALS,
} from "../kubelet";
import { machineNamed } from "../machines";
import type { EksDesign, EksPool } from "../schema";
import { familyOf, userDataIs } from "../schema/node-scope";
import { SOURCES } from "../sources";
import { plannedAddon } from "./planned-addons";
import type { EksRule } from "./types";
import { isCniOn } from "./vpc-cni";

type At = (...field: Path) => Path;

const RESERVATION = { keys: RESOURCES, value: QUANTITY, example: "a quantity such as 100m or 1Gi" };
const THRESHOLD = {
  keys: SIGNALS,
  value: new RegExp(`${QUANTITY.source}|^(\\d{1,2}(\\.\\d+)?|100)%$`),
  example: "a quantity or a percentage, such as 500Mi or 10%",
};
const FORMS = {
  kubeReserved: RESERVATION,
  systemReserved: RESERVATION,
  evictionHard: THRESHOLD,
  evictionSoft: THRESHOLD,
  evictionSoftGracePeriod: {
    keys: SIGNALS,
    value: /^(?=.)([\d.]+h)?([\d.]+m)?([\d.]+s)?$/,
    example: "a duration such as 1m30s",
  },
};

/** The field or the text that sets a key. */
function pathOf(pool: EksPool, at: At, ...key: string[]): Path {
  if (valueAt(pool.kubelet, key) !== undefined) return at("kubelet", ...key);
  const isFurther = valueAt(settingsOf(pool.kubelet?.configuration), key) !== undefined;
  return at(isFurther ? "kubelet" : "userData", "configuration");
}

function* entryHits(pool: EksPool, at: At): Iterable<Hit> {
  const config = kubeletOf(pool);
  const isBottlerocket = familyOf(pool) === "BOTTLEROCKET";
  for (const setting of MAP_SETTINGS) {
    const { keys: common, value: form, example } = FORMS[setting];
    const more = common === RESOURCES ? ["pid"] : ["containerfs.available", "containerfs.inodesFree"];
    const keys = isBottlerocket ? common : [...common, ...more];
    const subject = `${setting} of node group ${pool.name}`;
    if (config[setting] !== undefined && !isObject(config[setting]))
      yield {
        path: pathOf(pool, at, setting),
        message: `${subject} must be a map, such as ${common[0]}: VALUE.`,
      };
    for (const [key, value] of Object.entries(objectAt(config, setting) as Record<string, string>)) {
      const path = pathOf(pool, at, setting, key);
      if (!keys.includes(key))
        yield { path, message: `${subject} has the key ${quoted(key)}, but it takes only ${listOf(keys)}.` };
      else if (!form.test(value) || (isBottlerocket && value === "100%"))
        yield { path, message: `${subject} sets ${key} to ${quoted(value)}, which is not ${example}.` };
      else if (setting === "evictionSoft" && !objectAt(config, "evictionSoftGracePeriod")[key])
        yield {
          path,
          message: `The soft eviction threshold ${key} of node group ${pool.name} has no grace period, so the kubelet does not start.`,
          fix: fixTo("Use a grace period of 1m30s", at("kubelet", "evictionSoftGracePeriod", key), "1m30s"),
        };
    }
  }
}

/** The first minor whose kubelet reads a directory of configuration files without an environment variable. */
const CONFIG_DIRECTORY = 30;

function* configurationHits(design: EksDesign, pool: EksPool, path: Path, text: string): Iterable<Hit> {
  const problem = settingsProblem(text);
  if (problem)
    return yield { path, message: `The kubelet configuration of node group ${pool.name} ${problem}` };
  const { apiVersion: _, kind: __, ...given } = settingsOf(text);
  const keys = Object.keys(given);
  const flags = keys.filter((key) => !/^[a-z][A-Za-z\d]*$/.test(key));
  const unsupported = keys.filter((key) => !BOTTLEROCKET_NAMES.has(key));
  const further = keys.filter((key) => key !== "maxPods" && !(key in FORMS));
  const version = writtenVersion(design, pool) ?? design.cluster.version;
  if (flags.length > 0)
    yield {
      path,
      message: `The kubelet configuration of node group ${pool.name} has ${listOf(flags)}, but it takes the keys of a KubeletConfiguration, such as maxPods. It does not take flags.`,
    };
  else if (familyOf(pool) === "BOTTLEROCKET" && unsupported.length > 0)
    yield {
      path,
      source: SOURCES.bottlerocket,
      message: `Slipway knows no Bottlerocket setting for ${listOf(unsupported)} in the kubelet configuration of node group ${pool.name}. If Bottlerocket has such a setting, enter it under “Other Bottlerocket settings”.`,
    };
  else if (isWindows(pool) && further.length > 0 && minorOf(version) < CONFIG_DIRECTORY)
    yield {
      path,
      message: `Setting ${listOf(further)} on the Windows node group ${pool.name} needs Kubernetes 1.${CONFIG_DIRECTORY}, but the group runs ${version}.`,
    };
  if (given.maxPods !== undefined && !Number.isInteger(given.maxPods))
    yield {
      path,
      message: `maxPods in the kubelet configuration of node group ${pool.name} must be a whole number.`,
    };
  else if (pool.kubelet?.maxPods && given.maxPods !== undefined && given.maxPods !== pool.kubelet.maxPods)
    yield {
      path,
      severity: "warning",
      message: `maxPods in the kubelet configuration of node group ${pool.name} has no effect, because “Max pods per node” is ${pool.kubelet.maxPods}.`,
    };
}

function* capacityHits(pool: EksPool, at: At): Iterable<Hit> {
  const config = kubeletOf(pool);
  const setting = ["kubeReserved", "systemReserved", "evictionHard", "maxPods"].find((key) => key in config);
  if (!setting) return;
  for (const machine of present(instanceTypes(pool).map(machineNamed))) {
    const { cpus, memoryGib } = allocatableOf(pool, machine);
    const spent = present([
      only(!cpus, "CPU"),
      only(!memoryGib, "memory"),
      only(!allocatableStorageGib(kubeletOf(pool), pool.diskSizeGb), "disk space"),
    ]);
    if (spent.length > 0)
      return yield {
        path: pathOf(pool, at, setting),
        message: `The reservations and the hard eviction thresholds of node group ${pool.name} leave no ${listOf(spent)} for pods on ${machine.name}. Lower them, or use larger nodes.`,
      };
  }
}

const kubelet: EksRule = {
  id: "eks.kubelet",
  severity: "error",
  title: "Kubelet settings must be valid for the node group's AMI, and leave room for pods",
  source: SOURCES.kubelet,
  designOnly: true,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      const text = pool.kubelet?.configuration;
      if (text && userDataIs("generated")({ pool }) && familyOf(pool) !== "OTHER")
        yield* configurationHits(design, pool, at("kubelet", "configuration"), text);
      if (isEmpty(kubeletOf(pool))) continue;
      yield* entryHits(pool, at);
      yield* capacityHits(pool, at);
    }
  },
};

const maxPods: EksRule = {
  id: "eks.max-pods",
  severity: "warning",
  title: "Max pods per node should not exceed the IP addresses that the VPC CNI can assign",
  source: SOURCES.prefixDelegation,
  designOnly: true,
  *check(context) {
    for (const [pool, at] of context.plannedPools) {
      const pods = explicitMaxPods(pool);
      if (!pods || isWindows(pool) || isCniOn(context, "ENABLE_PREFIX_DELEGATION")) continue;
      // An imported cluster without the add-on may have any CNI, with any settings.
      if (context.design.adopted && !plannedAddon(context, "vpc-cni")) return;
      const small = present(instanceTypes(pool).map(machineNamed)).find(
        ({ addressablePods }) => addressablePods < pods,
      );
      if (small)
        yield {
          path: pathOf(pool, at, "maxPods"),
          message: `Node group ${pool.name} allows ${pods} pods per node, but the VPC CNI has IP addresses for only ${small.addressablePods} on ${small.name}. Further pods stay in ContainerCreating. Set ENABLE_PREFIX_DELEGATION in the vpc-cni configuration, or lower max pods.`,
          fix: fixTo(`Use ${small.addressablePods}`, at("kubelet", "maxPods"), small.addressablePods),
        };
    }
  },
};

export const KUBELET_RULES = [kubelet, maxPods];
