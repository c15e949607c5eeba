import * as z from "zod";
import { argumentsSchema } from "../../../design/arguments";
import { blockWith, optional, section } from "../../../design/fields";
import { expectedNodes, nodeLabels, nodeTaints, pinReason } from "../../../design/pool-fields";
import { lowerWord, pattern, word } from "../../../design/scalars";
import { templateLink } from "../../../design/template-link";
import { minorOptions } from "../../../kubernetes/releases";
import { lacks } from "../availability";
import { builtInGpu, GPU_OPTIONS, tpuChipsOf } from "../machines";
import { POOL, providerModel } from "../provider-model";
import { zoneOptions } from "../regions";
import { RELEASES } from "../releases";
import { followDiskType, withDiskType } from "./disk-type";
import { field, ownsVersion, resourceManagerTags, version, type FieldScope } from "./scope";

const NODES: [number, number] = [0, 15_000];
const scales = ({ pool }: FieldScope) => pool.size.mode !== "fixed";
const hasGpu = ({ pool }: FieldScope) => (pool.gpu.type ?? builtInGpu(pool.machineType)) !== undefined;
const surges = ({ pool }: FieldScope) => pool.upgrades.strategy === "SURGE";

const sizeLimit = (label: string) => ({
  label,
  labelIn: ({ pool }: FieldScope) => `${label} ${pool.size.mode === "total" ? "in total" : "per zone"}`,
  perZone: ({ pool }: FieldScope) => pool.size.mode !== "total",
});

const size = section({
  mode: field.choice(
    "perZone",
    { fixed: "Fixed size", perZone: "Autoscale with per-zone limits", total: "Autoscale with total limits" },
    { label: "Scaling", group: "Size", sets: ["autoscaling", "initial_node_count"] },
  ),
  count: field.number(1, NODES, {
    label: "Number of nodes per zone",
    perZone: () => true,
    when: (s) => !scales(s),
    sets: ["node_count"],
  }),
  min: field.number(0, NODES, {
    ...sizeLimit("Minimum nodes"),
    when: scales,
    sets: ["autoscaling.min_node_count", "autoscaling.total_min_node_count"],
  }),
  max: field.number(3, [1, NODES[1]], {
    ...sizeLimit("Maximum nodes"),
    when: scales,
    sets: ["autoscaling.max_node_count", "autoscaling.total_max_node_count"],
  }),
  expected: expectedNodes(),
  locationPolicy: field.choice(
    "BALANCED",
    {
      BALANCED: ["Balanced", "Spreads new nodes evenly across zones."],
      ANY: ["Any", "Uses any zone with capacity. Best for Spot VMs and scarce machine types."],
    },
    {
      label: "Location policy",
      help: "How the autoscaler picks zones for new nodes. A flex-start node pool always uses Any.",
      when: scales,
      sets: ["autoscaling.location_policy"],
    },
  ),
});

const ACCELERATOR = "node_config.guest_accelerator";
const gpu = section({
  type: field.text(optional(lowerWord()), {
    label: "GPU type",
    help: "The GPU to attach to an N1 machine type. A2, A3, G2 and G4 machine types have built-in GPUs.",
    group: "Accelerators",
    placeholder: "Default: built-in GPUs only, if any",
    suggest: () => GPU_OPTIONS,
    sets: blockWith(ACCELERATOR, "type"),
  }),
  count: field.number(1, [1, 16], {
    label: "GPUs per node",
    when: ({ pool }) => pool.gpu.type !== undefined,
    sets: [`${ACCELERATOR}.count`],
  }),
  driver: field.choice(
    "DEFAULT",
    { DEFAULT: "Default version", LATEST: "Latest version", INSTALLATION_DISABLED: "User-managed" },
    {
      label: "GPU driver installation",
      when: hasGpu,
      sets: blockWith(`${ACCELERATOR}.gpu_driver_installation_config`, "gpu_driver_version"),
    },
  ),
  sharing: field.choice(
    "none",
    { none: "None", TIME_SHARING: "Time-sharing", MPS: "NVIDIA MPS" },
    {
      label: "GPU sharing strategy",
      when: hasGpu,
      sets: blockWith(`${ACCELERATOR}.gpu_sharing_config`, "gpu_sharing_strategy"),
    },
  ),
  clients: field.number(2, [2, 48], {
    label: "Max shared clients per GPU",
    when: (scope) => hasGpu(scope) && scope.pool.gpu.sharing !== "none",
    sets: [`${ACCELERATOR}.gpu_sharing_config.max_shared_clients_per_gpu`],
  }),
});

const tpu = section({
  topology: field.text(
    optional(pattern(/^[1-9]\d{0,2}(x[1-9]\d{0,2}){1,2}$/i, "a topology such as 4x4 or 2x2x4").toLowerCase()),
    {
      label: "TPU topology",
      help: "The chip layout of a multi-host TPU slice, such as 4x4 for 16 chips. The pool's nodes must add up to exactly that many chips.",
      placeholder: "Default: a single-host slice",
      when: ({ pool }) => tpuChipsOf(pool.machineType) !== undefined,
      sets: ["placement_policy.tpu_topology"],
    },
  ),
});

const BLUE_GREEN = "upgrade_settings.blue_green_settings";
const upgrades = section({
  strategy: field.choice(
    "SURGE",
    {
      SURGE: ["Surge", "Replaces a few nodes at a time."],
      BLUE_GREEN: ["Blue-green", "Temporarily doubles the node pool, and can be rolled back."],
    },
    { label: "Upgrade strategy", sets: ["upgrade_settings.strategy", BLUE_GREEN] },
  ),
  maxSurge: field.number(1, [0, 100], {
    label: "Max surge per zone",
    when: surges,
    sets: ["upgrade_settings.max_surge"],
  }),
  maxUnavailable: field.number(0, [0, 100], {
    label: "Max unavailable per zone",
    when: surges,
    sets: ["upgrade_settings.max_unavailable"],
  }),
  batchNodes: field.number(1, [1, 1000], {
    label: "Batch node count",
    help: "How many old nodes are drained at a time.",
    when: (scope) => !surges(scope),
    sets: [`${BLUE_GREEN}.standard_rollout_policy.batch_node_count`],
  }),
  batchSoakSeconds: field.number(0, [0, 604_800], {
    label: "Batch soak duration",
    help: "How long GKE waits after draining each batch.",
    unit: "seconds",
    when: (scope) => !surges(scope),
    sets: [`${BLUE_GREEN}.standard_rollout_policy.batch_soak_duration`],
  }),
  soakSeconds: field.number(3600, [0, 604_800], {
    label: "Node pool soak duration",
    help: "How long GKE keeps the drained nodes, so that you can roll back.",
    unit: "seconds",
    when: (scope) => !surges(scope),
    sets: [`${BLUE_GREEN}.node_pool_soak_duration`],
  }),
});

export const poolShape = z.strictObject({
  name: field.text(word(100), {
    label: "Name",
    help: "Changing the name deletes this node pool and creates a new one.",
    group: "Machine",
    sets: ["name"],
  }),
  machineType: field.machine(lowerWord(100), {
    label: "Machine type",
    follow: followDiskType,
    sets: ["node_config.machine_type"],
  }),
  spot: field.toggle(false, {
    label: "Spot VMs",
    help: "Spot VMs cost much less, but Google can reclaim them with 30 seconds' notice.",
    sets: ["node_config.spot"],
  }),
  size,
  zones: field.list(lowerWord(50), {
    label: "Node locations",
    placeholder: "The cluster's default zones",
    suggest: ({ design, pool }) =>
      zoneOptions(design.cluster.region).map((option) =>
        lacks(option.value, pool)
          ? { ...option, hint: "Google does not list this machine type in this zone" }
          : option,
      ),
    sets: ["node_locations"],
  }),
  diskType: field.choice(
    "pd-balanced",
    {
      "pd-balanced": "Balanced persistent disk",
      "pd-ssd": "SSD persistent disk",
      "pd-standard": "Standard persistent disk",
      "hyperdisk-balanced": ["Hyperdisk Balanced", "Required for N4, C4 and later machine series."],
    },
    {
      label: "Boot disk type",
      help: "The default is Hyperdisk Balanced on machine types that require it.",
      group: "Disk and image",
      sets: ["node_config.disk_type"],
    },
  ),
  diskSizeGb: field.number(100, [10, 65_536], {
    label: "Disk size",
    unit: "GB",
    sets: ["node_config.disk_size_gb"],
  }),
  imageType: field.choice(
    "COS_CONTAINERD",
    { COS_CONTAINERD: "Container-Optimized OS", UBUNTU_CONTAINERD: "Ubuntu" },
    { label: "Image type", sets: ["node_config.image_type"] },
  ),
  secureBoot: field.toggle(true, {
    label: "Secure Boot",
    help: "Nodes do not load unsigned kernel modules.",
    sets: ["node_config.shielded_instance_config.enable_secure_boot"],
  }),
  gpu,
  tpu,
  labels: nodeLabels("node_config.labels"),
  taints: nodeTaints(blockWith("node_config.taint", "key", "value", "effect")),
  maxPods: field.optionalNumber([8, 512], {
    label: "Max pods per node",
    placeholder: "The cluster's default",
    sets: ["max_pods_per_node"],
  }),
  autoUpgrade: field.toggle(true, {
    label: "Auto-upgrade",
    help: "GKE upgrades the nodes automatically. To pin their version, turn this off or add a “No minor or node upgrades” maintenance exclusion.",
    group: "Version and upgrades",
    sets: ["management.auto_upgrade"],
  }),
  version: field.text(optional(version()), {
    label: "Pinned version",
    help: "Keeps this node pool on this version when the default node version changes.",
    placeholder: "The default node version",
    when: ownsVersion,
    suggest: () => minorOptions(RELEASES),
    sets: ["version"],
  }),
  pinReason: pinReason(),
  autoRepair: field.toggle(true, { label: "Auto-repair", sets: ["management.auto_repair"] }),
  upgrades,
  networkTags: field.list(word(), {
    label: "Network tags",
    help: "Slipway always adds the tag CLUSTER_NAME-node to the tags that you list.",
    group: "Tags and identity",
    sets: ["node_config.tags"],
  }),
  resourceManagerTags: resourceManagerTags({
    label: "Resource Manager tags",
    sets: ["node_config.resource_manager_tags"],
  }),
  serviceAccount: field.optionalId(
    {
      label: "Service account",
      help: "The email of an existing service account, for this node pool only.",
      placeholder: "The cluster's node service account",
      sets: ["node_config.service_account"],
    },
    lowerWord(),
  ),
  arguments: argumentsSchema(providerModel.table.resources[POOL]),
  template: templateLink,
});

export const pool = z.preprocess(withDiskType, poolShape);
