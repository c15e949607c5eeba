import { valueAt, type Path } from "../../../design/path";
import { taintText } from "../../../design/taints";
import {
  listIfAny,
  map,
  mapIfAny,
  only,
  resource,
  type Body,
  type Expression,
  type Resource,
} from "../../../terraform/resources";
import type { Values } from "../../../terraform/state";
import { blocksIn } from "../../../terraform/values";
import {
  isCriticalOnly,
  isWindows,
  labelsOf,
  maxPodsOf,
  rotationName,
  taintsOf,
  writtenVersion,
} from "../effective-values";
import { hasGpu } from "../machines";
import { POOL } from "../provider-model";
import type { AksDesign, AksPool } from "../schema";
import type { Network } from "./network";

export interface PoolInputs {
  subnetId?: Expression;
  podSubnetId?: Expression;
  /** The pool's name during a rotation. It must differ from all other pool names. */
  temporaryName: string;
  /** The pool's values in the baseline. */
  before?: Values;
}

export const poolInputs = (
  pool: AksPool,
  { subnetId, podSubnetId }: Network,
  names: ReadonlySet<string>,
  before?: Values,
): PoolInputs => ({ subnetId, podSubnetId, temporaryName: rotationName(pool, names), before });

function upgradeSettings({ adopted }: AksDesign, pool: AksPool, before?: Values): Body {
  const { upgrades } = pool;
  // Once undrainable_node_behavior is set, removing it replaces the pool.
  const stated = valueAt(before, ["upgrade_settings", 0, "undrainable_node_behavior"]);
  return {
    // An imported pool may be upgraded the other way, and the provider refuses both.
    max_surge: only(!adopted || !pool.arguments["upgrade_settings.max_unavailable"], upgrades.maxSurge),
    drain_timeout_in_minutes: upgrades.drainMinutes,
    node_soak_duration_in_minutes: upgrades.soakMinutes,
    undrainable_node_behavior: only(stated || upgrades.undrainable === "Cordon", upgrades.undrainable),
  };
}

/** Azure refuses a swap file unless the kubelet tolerates swap, which the provider asks for only in this block. */
function kubeletForSwap(pool: AksPool, before?: Values): Body | undefined {
  const hadSwap = valueAt(before, ["linux_os_config", 0, "swap_file_size_mb"]);
  // Adding the block to a pool that already has its swap file would rotate the pool.
  const runsWithout = hadSwap && blocksIn(before, "kubelet_config").length === 0;
  return only(pool.arguments["linux_os_config.swap_file_size_mb"] && !runsWithout, {
    cpu_cfs_quota_enabled: true,
  });
}

/** The arguments that the default pool's block and a node pool resource have in common. */
function poolBody(design: AksDesign, pool: AksPool, inputs: PoolInputs): Body {
  const { subnetId, podSubnetId, temporaryName, before } = inputs;
  const { size, gpu } = pool;
  const withGpu = hasGpu(pool.machineType);
  return {
    vm_size: pool.machineType,
    orchestrator_version: writtenVersion(design, pool),
    zones: listIfAny(pool.zones),
    ...(size.mode === "fixed"
      ? { node_count: size.count }
      : { auto_scaling_enabled: true, min_count: size.min, max_count: size.max }),
    max_pods: maxPodsOf(design, pool),
    os_sku: pool.os,
    os_disk_type: pool.diskType,
    os_disk_size_gb: pool.diskSizeGb,
    host_encryption_enabled: only(pool.hostEncryption, true),
    fips_enabled: only(pool.fips, true),
    // Azure fills the driver in for a GPU size, and a pool that left it out would be replaced in every plan.
    gpu_driver: only(withGpu, gpu.driver),
    gpu_instance: only(withGpu && gpu.partition !== "none", gpu.partition),
    kubelet_config: kubeletForSwap(pool, before),
    vnet_subnet_id: subnetId,
    pod_subnet_id: podSubnetId,
    temporary_name_for_rotation: temporaryName,
    node_labels: before?.node_labels ? map(labelsOf(pool)) : mapIfAny(labelsOf(pool)),
    tags: mapIfAny({ ...design.cluster.tags, ...pool.tags }),
  };
}

const NODE_COUNT = ["node_count"];
const VERSION = ["orchestrator_version"];

/** The arguments that Azure changes by itself, and that Terraform must ignore. */
export function changedByAzure(design: AksDesign, pool: AksPool): Path[] {
  const paths = pool.size.mode === "fixed" ? [] : [NODE_COUNT];
  return writtenVersion(design, pool) ? paths : [...paths, VERSION];
}

export function defaultPoolBlock(design: AksDesign, pool: AksPool, inputs: PoolInputs): Body {
  return {
    name: pool.name,
    ...poolBody(design, pool, inputs),
    only_critical_addons_enabled: only(pool.taints.some(isCriticalOnly), true),
    upgrade_settings: upgradeSettings(design, pool, inputs.before),
  };
}

export function compilePool(
  design: AksDesign,
  pool: AksPool,
  clusterId: Expression,
  inputs: PoolInputs,
): Resource {
  const spot = pool.spot && {
    priority: "Spot",
    eviction_policy: pool.evictionPolicy,
    spot_max_price: Number(pool.spotMaxPrice ?? -1),
  };
  return resource(POOL, pool.name, {
    file: "node_pools.tf",
    source: { part: "pool", pool: pool.name, main: true },
    body: {
      name: pool.name,
      kubernetes_cluster_id: clusterId,
      mode: pool.mode,
      os_type: only(isWindows(pool), "Windows"),
      ...spot,
      ...poolBody(design, pool, inputs),
      node_taints: listIfAny(taintsOf(pool).map(taintText)),
      upgrade_settings: only(!pool.spot, upgradeSettings(design, pool, inputs.before)),
    },
    lifecycle: { ignoreChanges: changedByAzure(design, pool) },
  });
}
