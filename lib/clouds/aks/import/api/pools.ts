/** An agent pool, with the attributes that the provider reads from it. */
import { taintText } from "../../../../design/taints";
import type { JsonObject } from "../../../../engine/import/importer";
import { asText } from "../../../../engine/import/json-access";
import { entriesOf } from "../../../../terraform/provider-table";
import { CRITICAL_ONLY } from "../../effective-values";
import { POOL, providerModel } from "../../provider-model";
import { canonicalId } from "../ids";
import { ENVELOPE, STATUS, type ArmObject } from "./arm-object";

const SYSCTL = "linux_os_config.sysctl_config.";
const PORTS = "net_ipv4_ip_local_port_range";

/** The API's names for these are the provider's, in camel case. */
const SYSCTLS = Object.keys(entriesOf(providerModel.table, POOL))
  .filter((key) => key.startsWith(SYSCTL))
  .map((key) => key.slice(SYSCTL.length));

function sysctls(api: ArmObject): JsonObject {
  const [least = 0, most = 0] = api.text(PORTS).trim().split(/\s+/).map(Number);
  return {
    ...Object.fromEntries(
      SYSCTLS.map((name) => [name, name === "net_ipv4_tcp_tw_reuse" ? api.flag(name) : api.number(name)]),
    ),
    [`${PORTS}_min`]: least,
    [`${PORTS}_max`]: most,
  };
}

const kubelet = (api: ArmObject): JsonObject => ({
  allowed_unsafe_sysctls: api.texts("allowedUnsafeSysctls"),
  container_log_max_files: api.number("containerLogMaxFiles"),
  container_log_max_size_mb: api.number("containerLogMaxSizeMB"),
  cpu_cfs_quota_enabled: api.flag("cpuCfsQuota"),
  cpu_cfs_quota_period: api.text("cpuCfsQuotaPeriod"),
  cpu_manager_policy: api.text("cpuManagerPolicy"),
  image_gc_high_threshold: api.number("imageGcHighThreshold"),
  image_gc_low_threshold: api.number("imageGcLowThreshold"),
  pod_max_pid: api.number("podMaxPids"),
  topology_manager_policy: api.text("topologyManagerPolicy"),
});

const linux = (api: ArmObject): JsonObject => ({
  swap_file_size_mb: api.number("swapFileSizeMB"),
  sysctl_config: api.in("sysctls").block(sysctls),
  transparent_huge_page: api.text("transparentHugePageEnabled"),
  transparent_huge_page_defrag: api.text("transparentHugePageDefrag"),
});

const network = (api: ArmObject): JsonObject => ({
  allowed_host_ports: api.each("allowedHostPorts").map((ports) => ({
    port_start: ports.number("portStart"),
    port_end: ports.number("portEnd"),
    protocol: ports.text("protocol"),
  })),
  application_security_group_ids: api.texts("applicationSecurityGroups"),
  node_public_ip_tags: Object.fromEntries(
    api.each("nodePublicIPTags").map((tag) => [tag.text("ipTagType"), tag.text("tag")]),
  ),
});

function upgrades(api: ArmObject, isDefault: boolean): JsonObject[] {
  // Azure returns zero for whichever of maxSurge and maxUnavailable is not in use.
  const share = (name: string) => api.text(name).replace(/^0%?$/, "");
  const surge = { max_surge: share("maxSurge") };
  const unavailable = share("maxUnavailable");
  return api.block(
    () => ({
      ...surge,
      ...((!isDefault || unavailable !== "") && { max_unavailable: unavailable }),
      drain_timeout_in_minutes: api.number("drainTimeoutInMinutes"),
      node_soak_duration_in_minutes: api.number("nodeSoakDurationInMinutes"),
      undrainable_node_behavior: api.text("undrainableNodeBehavior"),
    }),
    api.has("maxSurge", "drainTimeoutInMinutes", "nodeSoakDurationInMinutes", "undrainableNodeBehavior") ||
      (!isDefault && api.has("maxUnavailable")),
  );
}

function common(api: ArmObject, isDefault: boolean): JsonObject {
  const running = api.text("currentOrchestratorVersion");
  const ports = api.in("networkProfile");
  // The provider sets failSwapOn by itself.
  api.in("kubeletConfig").ignore("failSwapOn");
  api.ignore(...ENVELOPE, ...STATUS, "nodeImageVersion", "virtualMachineNodesStatus");
  return {
    name: api.text("name"),
    auto_scaling_enabled: api.flag("enableAutoScaling"),
    capacity_reservation_group_id: api.text("capacityReservationGroupID"),
    fips_enabled: api.flag("enableFIPS"),
    gpu_driver: api.in("gpuProfile").text("driver"),
    gpu_instance: api.text("gpuInstanceProfile"),
    host_encryption_enabled: api.flag("enableEncryptionAtHost"),
    host_group_id: api.text("hostGroupID"),
    kubelet_config: api.in("kubeletConfig").block(kubelet),
    kubelet_disk_type: api.text("kubeletDiskType"),
    linux_os_config: api.in("linuxOSConfig").block(linux),
    max_count: api.number("maxCount"),
    max_pods: api.number("maxPods"),
    min_count: api.number("minCount"),
    node_count: api.number("count"),
    node_labels: api.map("nodeLabels"),
    node_network_profile: ports.block(
      network,
      ports.has("allowedHostPorts", "applicationSecurityGroups", "nodePublicIPTags"),
    ),
    node_public_ip_enabled: api.flag("enableNodePublicIP"),
    node_public_ip_prefix_id: api.text("nodePublicIPPrefixID"),
    orchestrator_version: api.text("orchestratorVersion") || running,
    os_disk_size_gb: api.number("osDiskSizeGB"),
    os_disk_type: api.text("osDiskType") || "Managed",
    os_sku: api.text("osSKU"),
    pod_subnet_id: api.text("podSubnetID"),
    proximity_placement_group_id: api.text("proximityPlacementGroupID"),
    scale_down_mode: api.text("scaleDownMode") || "Delete",
    snapshot_id: api.in("creationData").text("sourceResourceId"),
    tags: api.map("tags"),
    ultra_ssd_enabled: api.flag("enableUltraSSD"),
    upgrade_settings: upgrades(api.in("upgradeSettings"), isDefault),
    vm_size: api.text("vmSize"),
    vnet_subnet_id: api.text("vnetSubnetID"),
    workload_runtime: api.text("workloadRuntime"),
    zones: api.texts("availabilityZones"),
  };
}

export const SCALE_SETS = "VirtualMachineScaleSets";

/** In `az aks nodepool list`, `type` is the resource's own, and the pool's has another name. */
export const poolType = (api: ArmObject) =>
  [api.text("typePropertiesType"), api.text("type")].find((type) => type && !type.includes("/")) ??
  SCALE_SETS;

export function defaultPoolValues(api: ArmObject): JsonObject {
  const isCritical = (taint: string) => taint.toLowerCase() === taintText(CRITICAL_ONLY).toLowerCase();
  const taints = api.texts("nodeTaints");
  const values = common(api.ignore("mode", "osType", "scaleSetPriority"), true);
  return {
    ...values,
    type: poolType(api),
    snapshot_id: canonicalId(asText(values.snapshot_id)),
    only_critical_addons_enabled: taints.some(isCritical),
    // The block has no such argument, so the import names these as left out.
    node_taints: taints.filter((taint) => !isCritical(taint)),
  };
}

export function poolValues(api: ArmObject, clusterId: string): JsonObject {
  const windows = api.in("windowsProfile");
  return {
    ...common(api, false),
    kubernetes_cluster_id: clusterId,
    eviction_policy: api.text("scaleSetEvictionPolicy"),
    mode: api.text("mode") || "User",
    node_taints: api.texts("nodeTaints"),
    os_type: api.text("osType") || "Linux",
    priority: api.text("scaleSetPriority") || "Regular",
    spot_max_price: api.number("spotMaxPrice", -1),
    windows_profile: windows.block(
      () => ({ outbound_nat_enabled: !windows.flag("disableOutboundNat") }),
      windows.has("disableOutboundNat"),
    ),
  };
}
