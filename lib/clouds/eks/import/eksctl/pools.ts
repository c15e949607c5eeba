import { tableKey } from "../../../../design/arguments";
import { listOf } from "../../../../design/words";
import { asText, snakeCase } from "../../../../engine/import/json-access";
import { entriesOf } from "../../../../terraform/provider-table";
import { listIfAny, only, present } from "../../../../terraform/resources";
import { hasNeuron, MACHINES } from "../../machines";
import { GROUP, providerModel } from "../../provider-model";
import { partitionOf } from "../../regions";
import type { Assume, ConfigNode } from "./config-node";
import type { Subnet } from "./network";
import { draftPolicies } from "./policies";
import { eksctlDefault } from "./reasons";
import { draftTemplate, type GroupInputs } from "./template";

const DEFAULTS = { type: "m5.large", nodes: 2 };
const MAX_TYPES = 20;

/** The catalog's types that an instance selector asks for. */
function selected(selector: ConfigNode, assume: Assume): string[] {
  if (selector.items().length === 0) return [];
  const vcpus = selector.at("vCPUs").number();
  const memory = selector.at("memory").text(/^[\d.]+ ?([GM]i?B?)?$/i);
  const gib = memory && parseFloat(memory) / (/m/i.test(memory) ? 1024 : 1);
  const gpus = selector.at("gpus").number() ?? 0;
  const arch = selector.at("cpuArchitecture").choice({ x86_64: "x86", amd64: "x86", arm64: "arm" }) ?? "x86";
  const types = MACHINES.filter(
    (machine) =>
      machine.arch === arch &&
      (!vcpus || machine.vcpus === vcpus) &&
      (!gib || machine.memoryGib === gib) &&
      (machine.accelerator?.count ?? 0) === gpus &&
      !hasNeuron(machine.name) &&
      !/^(a1\.|mac)/.test(machine.name),
  )
    .slice(0, MAX_TYPES)
    .map(({ name }) => name);
  if (types.length === 0)
    return selector.leave("No instance type in Slipway's catalog matches this instance selector.") ?? [];
  return assume(
    "Instance types",
    types,
    `The instance selector matches ${listOf(types)} in Slipway's catalog. Check that the region offers each type.`,
  );
}

function sizeOf(group: ConfigNode, assume: Assume) {
  const [least, most, desired] = ["minSize", "maxSize", "desiredCapacity"].map((key) =>
    group.at(key).number(),
  );
  const min = least ?? desired ?? Math.min(DEFAULTS.nodes, most ?? Infinity);
  const max = most ?? Math.max(desired ?? min, 1);
  if ((least ?? desired) === undefined) assume("Desired size (nodes)", min, eksctlDefault(min));
  if (min === max) return { size: { mode: "fixed", count: min } };
  const start = only(desired !== undefined && desired > min && desired <= max, desired);
  const scaling = (desired_size: number) => [{ min_size: min, max_size: max, desired_size }];
  // An autoscaled group otherwise starts at its minimum. The whole block is kept, so that any edit of the size ends this.
  return {
    size: { mode: "autoscale", min, max, expected: start },
    scaling: start && { real: scaling(start), designed: scaling(min) },
  };
}

function placeOf(group: ConfigNode, subnets: Subnet[], assume: Assume) {
  const zones = group.at("availabilityZones").texts();
  const named = subnets.length > 0 ? group.at("subnets").texts() : [];
  const isPrivate = group.at("privateNetworking").flag();
  if (named.length > 0)
    return { subnetIds: named.map((name) => subnets.find(({ key }) => key === name)?.id ?? name) };
  if (isPrivate === undefined) assume("Subnets", true, eksctlDefault("public subnets"));
  if (subnets.length === 0) return { zones, public: !isPrivate };
  const own = subnets.filter(
    ({ isPublic, zone = "" }) => isPublic === !isPrivate && (zones.length === 0 || zones.includes(zone)),
  );
  if (own.length === 0)
    assume(
      "Subnets",
      own,
      "The node group uses the cluster's subnets, because no subnet in the file matches its zones and privateNetworking setting.",
    );
  return { subnetIds: own.map(({ id }) => id) };
}

/** The repair settings that have no field. The provider has the same names in snake case. */
function repairArguments(config: ConfigNode) {
  const argument = (block: string, node: ConfigNode) => {
    const key = `node_repair_config.${block}${snakeCase(asText(node.path.at(-1)))}`;
    const isKnown = tableKey(key) in entriesOf(providerModel.table, GROUP) && typeof node.value !== "object";
    return isKnown && key !== "node_repair_config.enabled"
      ? [[key, node.number() ?? node.text()] as const]
      : [];
  };
  return Object.fromEntries([
    ...config.items().flatMap((node) => argument("", node)),
    ...config
      .items("nodeRepairConfigOverrides")
      .flatMap((own, i) =>
        own
          .items()
          .flatMap((node) => argument(`node_repair_config_overrides${i > 0 ? `[${i}]` : ""}.`, node)),
      ),
  ]);
}

function nameTag(name: string, group: ConfigNode, cluster: string) {
  const [prefix, own] = [group.at("instancePrefix").text(), group.at("instanceName").text()];
  return only(prefix ?? own, present([prefix, own ?? `${cluster}-${name}-Node`]).join("-"));
}

export function draftGroup(name: string, group: ConfigNode, around: GroupInputs, assume: Assume) {
  const templateId = group.at("launchTemplate", "id").text();
  const types =
    listIfAny([group.at("instanceType").text() ?? [], group.at("instanceTypes").texts()].flat()) ??
    selected(group.at("instanceSelector"), assume);
  const typeInTemplate = types.length === 0 && templateId !== undefined;
  const machineType =
    types[0] ??
    assume(
      "Instance type",
      DEFAULTS.type,
      typeInTemplate
        ? `The launch template sets the real instance type. Slipway shows ${DEFAULTS.type} as a placeholder, and does not write it to Terraform.`
        : eksctlDefault(DEFAULTS.type),
    );
  const updates = group.at("updateConfig");
  const share = updates.at("maxUnavailablePercentage").number();
  const release = group.at("releaseVersion").text();
  const { size, scaling } = sizeOf(group, assume);
  const pool = {
    name,
    machineType,
    otherTypes: types.slice(1),
    spot: group.at("spot").flag(),
    size,
    ...placeOf(group, around.subnets, assume),
    ...draftTemplate(name, group, machineType, around, assume),
    labels: group.at("labels").map(),
    taints: group.items("taints").flatMap((taint) => {
      const key = taint.at("key").text();
      return key ? { key, value: taint.at("value").text(/^/), effect: taint.at("effect").text() } : [];
    }),
    updates: {
      maxUnavailable: share ? `${share}%` : updates.at("maxUnavailable").number(),
      strategy: updates.at("updateStrategy").text(),
    },
    autoRepair:
      group.at("nodeRepairConfig", "enabled").flag() ??
      assume("Node auto repair", false, eksctlDefault("off")),
    role: group.at("iam", "instanceRoleARN").text(),
    rolePolicies: draftPolicies(group, partitionOf(around.region)),
    tags: { Name: nameTag(name, group, around.cluster), ...group.at("tags").map() },
    arguments: { release_version: release, ...repairArguments(group.at("nodeRepairConfig")) },
  };
  // EKS refuses a group that names an instance type when its launch template has one.
  const kept = { instance_types: only(typeInTemplate, { designed: [machineType] }), scaling_config: scaling };
  return { pool, kept: only(typeInTemplate || scaling, kept) };
}
