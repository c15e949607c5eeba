import { isNotInPlan } from "../../../design/assumed";
import type { NodeStorage } from "../../../engine/live/operation-policy";
import { hasBundledSsd, machineNamed, SSD_GIB } from "../machines";
import type { GkeDesign, GkePool } from "../schema";

/** How many local SSDs hold the ephemeral storage. Those that come with a machine type do, unless they are raw disks. */
function ssdCount({ machineType, arguments: given }: GkePool): unknown {
  const count = (block: string) => given[`node_config.${block}.local_ssd_count`];
  const own = count("ephemeral_storage_local_ssd_config");
  if (own) return own;
  if (count("local_nvme_ssd_block_config") || !hasBundledSsd(machineType)) return 0;
  return (machineNamed(machineType)?.localDiskGib ?? 0) / SSD_GIB || machineType;
}

/** What is left of the disk for pods, after the eviction threshold and the system's reservation. */
export function storageOf(design: GkeDesign, pool: GkePool): NodeStorage {
  const ssds = ssdCount(pool);
  if (typeof ssds !== "number") return JSON.stringify(ssds);
  if (ssds > 0) return 0.9 * ssds * SSD_GIB - Math.min(25 * (ssds + 1), 100);
  if (isNotInPlan(design, ["diskSizeGb"], pool)) return "boot disk";
  const disk = pool.diskSizeGb;
  return 0.9 * disk - Math.min(0.5 * disk, 0.35 * disk + 6, 100);
}
