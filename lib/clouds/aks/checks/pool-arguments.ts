import { blockRemovalHits, fixTo, removalHit } from "../../../engine/checks/hits";
import { authorizedRanges, isWindows, osDiskOnLocalGib } from "../effective-values";
import { machineNamed } from "../machines";
import { SOURCES } from "../sources";
import { API_IN_NETWORK } from "./cluster-arguments";
import type { AksRule } from "./types";

/** Rules about the other settings that a pool's "All arguments" depend on. */

const PORTS = "linux_os_config.sysctl_config.net_ipv4_ip_local_port_range";

const osConfig: AksRule = {
  id: "aks.os-config",
  severity: "error",
  title: "linux_os_config must be set only on a Linux node pool, with a valid local port range",
  source: SOURCES.poolCode,
  *check({ poolsWithArguments }) {
    for (const [pool, , planned] of poolsWithArguments) {
      const { now, at } = planned;
      if (isWindows(pool))
        yield* blockRemovalHits(
          planned,
          "linux_os_config",
          `Node pool ${pool.name} runs Windows, so linux_os_config cannot be set.`,
        );
      const [first, last] = [Number(now(`${PORTS}_min`) ?? 0), Number(now(`${PORTS}_max`) ?? 0)];
      if (!first !== !last)
        yield removalHit(
          at(`${PORTS}_${first ? "min" : "max"}`),
          "Only one end of the local port range is set. Set both the minimum and the maximum, or neither.",
        );
      else if (first > last)
        yield {
          path: at(`${PORTS}_min`),
          message: `The local port range starts at ${first} but ends at ${last}. The minimum must not be greater than the maximum.`,
        };
    }
  },
};

const temporaryName: AksRule = {
  id: "aks.rotation-name-form",
  severity: "error",
  title: "temporary_name_for_rotation must be a valid node pool name",
  source: SOURCES.poolCode,
  *check({ poolsWithArguments }) {
    const key = "temporary_name_for_rotation";
    for (const [pool, , { at }] of poolsWithArguments) {
      const name = pool.arguments[key];
      if (typeof name === "string" && !/^[a-z][a-z0-9]{0,11}$/.test(name))
        yield removalHit(
          at(key),
          `${key} must have at most 12 lowercase letters and digits, and must start with a letter.`,
        );
    }
  },
};

const imageCleanUp: AksRule = {
  id: "aks.image-thresholds",
  severity: "error",
  title: "The low threshold for image garbage collection must be below the high threshold",
  source: SOURCES.nodeConfig,
  *check({ poolsWithArguments }) {
    for (const [, , { now, at }] of poolsWithArguments) {
      const key = "kubelet_config.image_gc_low_threshold";
      // The kubelet's defaults stand for a threshold that is not set.
      const [low, high] = [
        Number(now(key)) || 80,
        Number(now("kubelet_config.image_gc_high_threshold")) || 85,
      ];
      if (low >= high)
        yield {
          path: at(key),
          severity: low > high ? "error" : "warning",
          message: `The low threshold for image garbage collection (${low}%) must be below the high threshold (${high}%), or nodes may not start.`,
        };
    }
  },
};

const deallocation: AksRule = {
  id: "aks.deallocate",
  severity: "error",
  title: "A node pool that deallocates nodes must use managed OS disks",
  source: SOURCES.scaleDown,
  *check({ plannedPools }) {
    for (const [pool, field, { now, at }] of plannedPools) {
      if (pool.diskType !== "Ephemeral") continue;
      const message = `Node pool ${pool.name} has ephemeral OS disks, so its nodes cannot be deallocated.`;
      const otherFix = fixTo("Use a managed disk", field("diskType"), "Managed");
      if (now("scale_down_mode") === "Deallocate")
        yield removalHit(at("scale_down_mode"), message, { otherFix });
      if (pool.spot && pool.evictionPolicy === "Deallocate")
        yield {
          path: field("evictionPolicy"),
          severity: "warning",
          message,
          fix: fixTo("Set the eviction policy to Delete", field("evictionPolicy"), "Delete"),
          otherFix,
        };
    }
  },
};

const placement: AksRule = {
  id: "aks.placement-group",
  severity: "error",
  title: "A node pool in a proximity placement group must use at most one availability zone",
  source: SOURCES.placement,
  *check({ poolsWithArguments }) {
    for (const [{ name, zones }, field, { now, at }] of poolsWithArguments)
      if (now("proximity_placement_group_id") && zones.length > 1)
        yield {
          path: at("proximity_placement_group_id"),
          message: `A proximity placement group is limited to one availability zone, but node pool ${name} uses ${zones.length}.`,
          fix: fixTo(`Use only zone ${zones[0]}`, field("zones"), zones.slice(0, 1)),
        };
  },
};

const windowsNat: AksRule = {
  id: "aks.windows-nat",
  severity: "error",
  title: "Windows outbound NAT must stay enabled if the outbound type is load balancer",
  source: SOURCES.natGateway,
  *check({ design, poolsWithArguments }) {
    if (design.network.outbound !== "loadBalancer") return;
    const key = "windows_profile.outbound_nat_enabled";
    for (const [, , { now, at }] of poolsWithArguments)
      if (now(key) === false)
        yield removalHit(
          at(key),
          "Disabling Windows outbound NAT requires the outbound type NAT gateway or user-defined routing, but the cluster uses the load balancer.",
        );
  },
};

const publicNodes: AksRule = {
  id: "aks.public-nodes",
  severity: "warning",
  title:
    "Nodes should not have public IP addresses, and any that they have must be in the API server's authorized IP ranges",
  source: SOURCES.guidance,
  *check({ design, poolsWithArguments }) {
    const key = "node_public_ip_enabled";
    // Nodes reach an API server in their own network by its private address.
    const guarded = authorizedRanges(design).length > 0 && !design.cluster.arguments[API_IN_NETWORK];
    for (const [pool, , { now, at }] of poolsWithArguments) {
      if (!now(key)) continue;
      const fix = {
        label: "Disable node public IPs",
        edits: [{ path: at(key) }, { path: at("node_public_ip_prefix_id") }],
      };
      yield guarded && !now("node_public_ip_prefix_id")
        ? {
            path: at(key),
            severity: "error",
            source: SOURCES.authorizedRanges,
            message: `The API server has authorized IP ranges, so the public IP addresses of ${pool.name} must come from a public IP prefix in those ranges. Set node_public_ip_prefix_id.`,
            fix,
          }
        : {
            path: at(key),
            message: `Every node in ${pool.name} has a public IP address, which exposes it to the internet.`,
            fix,
          };
    }
  },
};

const KUBELET_DISK = "kubelet_disk_type";
const SMALLEST_USEFUL_GIB = 30;

export const kubeletDiskRule: AksRule = {
  id: "aks.kubelet-disk",
  severity: "warning",
  title: "A temporary disk that stores kubelet data should have enough space",
  source: SOURCES.kubeletDisk,
  *check({ poolsWithArguments }) {
    for (const [pool, , { now, at }] of poolsWithArguments) {
      const { machineType, diskSizeGb } = pool;
      const local = machineNamed(machineType)?.localDiskGib;
      if (now(KUBELET_DISK) !== "Temporary" || local === undefined) continue;
      const left = local - osDiskOnLocalGib(pool);
      if (local === 0 || (left < local && left < SMALLEST_USEFUL_GIB))
        yield {
          path: at(KUBELET_DISK),
          message:
            local === 0
              ? `${machineType} has no temporary disk for images and emptyDir volumes. Store kubelet data on the OS disk, or use a VM size with a "d" in its name.`
              : `The ephemeral OS disk uses ${diskSizeGb} of the ${local} GB on ${machineType}, which leaves too little space for images and emptyDir volumes. Store kubelet data on the OS disk, or reduce the OS disk size.`,
          fix: fixTo("Store kubelet data on the OS disk", at(KUBELET_DISK), "OS"),
        };
    }
  },
};

export const POOL_ARGUMENT_RULES = [
  osConfig,
  temporaryName,
  imageCleanUp,
  deallocation,
  placement,
  windowsNat,
  publicNodes,
];
