import * as z from "zod";
import { argumentsSchema } from "../../../design/arguments";
import { optional, section } from "../../../design/fields";
import { expectedNodes, nodeLabels, nodeTaints, pinReason } from "../../../design/pool-fields";
import { countOrPercent, numberAsText, pattern, word } from "../../../design/scalars";
import { templateLink } from "../../../design/template-link";
import { minorOptions } from "../../../kubernetes/releases";
import { hasGpu, normalizeVmSize } from "../machines";
import { POOL, providerModel } from "../provider-model";
import { RELEASES } from "../releases";
import { field, ownsVersion, version, type FieldScope } from "./scope";

const scales = ({ pool }: FieldScope) => pool.size.mode !== "fixed";
const isSpot = ({ pool }: FieldScope) => pool.spot;
const isRegular = ({ pool }: FieldScope) => !pool.spot;
const withGpu = ({ pool }: FieldScope) => hasGpu(pool.machineType);

const size = section({
  mode: field.choice(
    "autoscale",
    { fixed: "Manual", autoscale: "Autoscale" },
    { label: "Scale method", group: "Size", sets: ["auto_scaling_enabled"] },
  ),
  count: field.number(1, [0, 1000], {
    label: "Node count",
    when: (scope) => !scales(scope),
    sets: ["node_count"],
  }),
  min: field.number(1, [0, 1000], { label: "Minimum nodes", when: scales, sets: ["min_count"] }),
  max: field.number(3, [1, 1000], { label: "Maximum nodes", when: scales, sets: ["max_count"] }),
  expected: expectedNodes(),
});

const gpu = section({
  driver: field.choice(
    "Install",
    { Install: "Installed by AKS", None: "Do not install a driver" },
    { label: "GPU driver", when: withGpu, sets: ["gpu_driver"] },
  ),
  partition: field.choice(
    "none",
    {
      none: "None",
      MIG1g: "MIG1g",
      MIG2g: "MIG2g",
      MIG3g: "MIG3g",
      MIG4g: "MIG4g",
      MIG7g: "MIG7g",
    },
    {
      label: "GPU instance profile",
      help: "Partitions each GPU with multi-instance GPU (MIG). Only for A100, H100 and H200 GPUs.",
      when: withGpu,
      sets: ["gpu_instance"],
    },
  ),
});

const upgrades = section({
  maxSurge: field.text(countOrPercent(1000).default("10%"), {
    label: "Max surge",
    help: "Extra nodes added during an upgrade, as a number or a percentage of the node pool.",
    when: isRegular,
    sets: ["upgrade_settings", "upgrade_settings.max_surge"],
  }),
  drainMinutes: field.number(30, [5, 1440], {
    label: "Node drain timeout",
    unit: "minutes",
    when: isRegular,
    sets: ["upgrade_settings.drain_timeout_in_minutes"],
  }),
  soakMinutes: field.number(0, [0, 30], {
    label: "Node soak time",
    help: "How long an upgrade waits after draining a node before it continues.",
    unit: "minutes",
    when: isRegular,
    sets: ["upgrade_settings.node_soak_duration_in_minutes"],
  }),
  undrainable: field.choice(
    "Schedule",
    {
      Schedule: ["Schedule", "The upgrade stops if a node cannot be drained."],
      Cordon: ["Cordon", "The node is cordoned and the upgrade continues."],
    },
    {
      label: "Undrainable node behavior",
      when: isRegular,
      sets: ["upgrade_settings.undrainable_node_behavior"],
    },
  ),
});

export const pool = z.strictObject({
  name: field.text(word(100), {
    label: "Name",
    help: "A node pool cannot be renamed in place. Changing the name replaces the pool.",
    group: "Machine",
    follow: (name, { design, pool }) =>
      design.cluster.defaultPool === pool.name ? [{ path: ["cluster", "defaultPool"], value: name }] : [],
    sets: ["name"],
  }),
  mode: field.choice(
    "User",
    {
      System: ["System", "Hosts critical system pods, such as CoreDNS."],
      User: ["User", "Hosts application pods."],
    },
    { label: "Mode", when: ({ design, pool }) => design.cluster.defaultPool !== pool.name, sets: ["mode"] },
  ),
  machineType: field.machine(word(100).overwrite(normalizeVmSize), { label: "VM size", sets: ["vm_size"] }),
  gpu,
  spot: field.toggle(false, {
    label: "Spot instances",
    help: "Much cheaper, but Azure can evict the nodes with 30 seconds' notice.",
    sets: ["priority"],
  }),
  spotMaxPrice: field.text(
    optional(z.preprocess(numberAsText, pattern(/^(?=.*[1-9])\d{1,4}(\.\d{1,5})?$/, "a price such as 0.25"))),
    {
      label: "Max price (USD per hour)",
      placeholder: "Default: the pay-as-you-go price",
      when: isSpot,
      sets: ["spot_max_price"],
    },
  ),
  evictionPolicy: field.choice(
    "Delete",
    {
      Delete: "Delete",
      Deallocate: ["Deallocate", "An evicted VM keeps its disk and still counts against your quota."],
    },
    { label: "Eviction policy", when: isSpot, sets: ["eviction_policy"] },
  ),
  size,
  zones: field.choices(
    [],
    { "1": "Zone 1", "2": "Zone 2", "3": "Zone 3" },
    {
      label: "Availability zones",
      help: "If no zone is selected, Azure places the nodes anywhere in the region.",
      sets: ["zones"],
    },
  ),
  os: field.choice(
    "Ubuntu",
    {
      Ubuntu: ["Ubuntu", "The OS version depends on the Kubernetes version."],
      Ubuntu2204: "Ubuntu 22.04",
      Ubuntu2404: "Ubuntu 24.04",
      AzureLinux: ["Azure Linux", "The OS version depends on the Kubernetes version."],
      AzureLinux3: "Azure Linux 3",
      Windows2022: "Windows Server 2022",
      Windows2019: "Windows Server 2019",
    },
    { label: "OS SKU", group: "Operating system and disk", sets: ["os_sku", "os_type"] },
  ),
  diskType: field.choice(
    "Managed",
    {
      Managed: "Managed",
      Ephemeral: ["Ephemeral", "Uses the VM's local storage, which is faster and has no extra cost."],
    },
    { label: "OS disk type", sets: ["os_disk_type"] },
  ),
  diskSizeGb: field.number(128, [30, 2048], { label: "OS disk size", unit: "GB", sets: ["os_disk_size_gb"] }),
  hostEncryption: field.toggle(false, {
    label: "Encryption at host",
    help: "Also encrypts temporary disks and disk caches. The EncryptionAtHost feature must be registered in the subscription.",
    sets: ["host_encryption_enabled"],
  }),
  fips: field.toggle(false, { label: "FIPS-enabled node image", sets: ["fips_enabled"] }),
  labels: nodeLabels("node_labels"),
  taints: nodeTaints(
    ["node_taints", "only_critical_addons_enabled"],
    "The default node pool accepts only the taint CriticalAddonsOnly=true:NoSchedule.",
  ),
  maxPods: field.optionalNumber([10, 250], {
    label: "Max pods per node",
    placeholder: "Default: 110 (30 on a flat network)",
    sets: ["max_pods"],
  }),
  version: field.text(optional(version()), {
    label: "Pinned Kubernetes version",
    help: "Keeps this node pool on this version when the default node version changes.",
    placeholder: "Same as the default node version",
    group: "Version and upgrades",
    when: ownsVersion,
    suggest: () => minorOptions(RELEASES),
    sets: ["orchestrator_version"],
  }),
  pinReason: pinReason(),
  upgrades,
  tags: field.map({
    label: "Tags",
    help: "Azure tags for this node pool's scale set, in addition to the cluster's tags.",
    group: "Tags",
    sets: ["tags"],
  }),
  arguments: argumentsSchema(providerModel.table.resources[POOL]),
  template: templateLink,
});
