import { fixTo, quoted, removalHit, valueHit } from "../../../engine/checks/hits";
import { gpuOf } from "../effective-values";
import { machineNamed, seriesOf, SSD_GIB } from "../machines";
import { SOURCES } from "../sources";
import type { GkeRule } from "./types";

/** Rules about a pool's `node_config` under "All arguments". The provider leaves these for GKE to refuse. */

const bootDisk: GkeRule = {
  id: "gke.boot-disk",
  severity: "error",
  title: "Boot disk arguments must be valid for the disk type, and must match the node pool's disk settings",
  source: SOURCES.api,
  *check({ poolsWithArguments }) {
    for (const [{ diskType, diskSizeGb }, , planned] of poolsWithArguments) {
      for (const name of ["provisioned_iops", "provisioned_throughput"]) {
        const key = `node_config.boot_disk.${name}`;
        if (planned.number(key) && diskType !== "hyperdisk-balanced")
          yield removalHit(
            planned.at(key),
            `${name} applies only to Hyperdisk Balanced, but the boot disk type is ${diskType}.`,
          );
      }
      for (const [name, own] of Object.entries({ disk_type: diskType, size_gb: diskSizeGb })) {
        const key = `node_config.boot_disk.${name}`;
        if ((planned.configured(key) ?? own) !== own)
          yield removalHit(
            planned.at(key),
            `${key} must match the node pool's boot disk setting, which is ${own}.`,
            {
              designOnly: true,
            },
          );
      }
      const key = "node_config.enable_confidential_storage";
      if (
        planned.isOn(key) &&
        (diskType !== "hyperdisk-balanced" || !planned.text("node_config.boot_disk_kms_key"))
      )
        yield removalHit(
          planned.at(key),
          "Confidential storage requires a Hyperdisk Balanced boot disk with a customer-managed encryption key.",
          { severity: "warning", source: SOURCES.confidential },
        );
    }
  },
};

const LOCAL_SSDS = ["ephemeral_storage_local_ssd_config.", "local_nvme_ssd_block_config.", ""].map(
  (block) => `node_config.${block}local_ssd_count`,
);
/** From the third generation on, a machine type has a set number of local SSDs, which may be none. */
const isRecent = (series: string) => /^(c3d?|c4[ad]?|n4[ad]?)$/.test(series);

/** For each series, the vCPUs from which a machine needs at least 2, 4, 8 and 16 local SSDs. */
const SSD_STEPS: Record<string, number[]> = {
  n2: [12, 22, 42, 82],
  n2d: [32, 64, 96],
  c2: [16, 30, 60],
  c2d: [32, 56, 112],
};

function ssdCounts(series: string, vcpus: number): number[] | undefined {
  if (series === "n1") return [1, 2, 3, 4, 5, 6, 7, 8, 16, 24];
  const skipped = SSD_STEPS[series]?.filter((step) => vcpus >= step).length;
  return skipped === undefined ? undefined : [1, 2, 4, 8, 16, 24].slice(skipped, series[0] === "c" ? 4 : 6);
}

const localSsd: GkeRule = {
  id: "gke.local-ssd",
  severity: "error",
  title: "A node pool must set only one local SSD count, and its machine type must support that count",
  source: SOURCES.api,
  *check({ poolsWithArguments }) {
    for (const [{ machineType }, , planned] of poolsWithArguments) {
      const [key, second] = LOCAL_SSDS.filter((item) => planned.number(item));
      if (!key) continue;
      if (second) yield removalHit(planned.at(second), `A node pool cannot set both ${key} and ${second}.`);
      const [series, machine] = [seriesOf(machineType), machineNamed(machineType)];
      const has = (machine?.localDiskGib ?? 0) / SSD_GIB;
      const counts = machine && ssdCounts(series, machine.vcpus);
      const none = removalHit(planned.at(key), `${machineType} does not support local SSDs.`);
      if (["e2", "t2a", "t2d"].includes(series))
        yield { ...none, severity: series === "t2d" ? "warning" : "error" };
      else if (counts && !counts.includes(planned.number(key) ?? 0))
        yield valueHit(
          planned.at(key),
          counts[0],
          `${machineType} does not support this number of local SSDs. Supported counts: ${counts.join(", ")}.`,
          { source: SOURCES.localSsd },
        );
      else if (!machine || !isRecent(series) || planned.number(key) === has) continue;
      else if (has === 0) yield none;
      else
        yield valueHit(planned.at(key), has, `${machineType} comes with exactly ${has} local SSDs.`, {
          severity: "warning",
        });
    }
  },
};

const GVNIC = "node_config.gvnic.enabled";
const PARTITION = "node_config.guest_accelerator.gpu_partition_size";

const H100 = "1g.10gb 1g.20gb 2g.20gb 3g.40gb 7g.80gb";
const PARTITIONS = new Map([
  ["nvidia-tesla-a100", "1g.5gb 2g.10gb 3g.20gb 7g.40gb"],
  ["nvidia-a100-80gb", "1g.10gb 2g.20gb 3g.40gb 7g.80gb"],
  ["nvidia-h100-80gb", H100],
  ["nvidia-h100-mega-80gb", H100],
]);

const devices: GkeRule = {
  id: "gke.node-devices",
  severity: "warning",
  title: "A node pool's machine type should support its network interface and GPU partition size",
  source: SOURCES.clusterDocs,
  *check({ poolsWithArguments }) {
    for (const [pool, , planned] of poolsWithArguments) {
      const recent = isRecent(seriesOf(pool.machineType));
      if (recent && planned.configured(GVNIC) === false)
        yield valueHit(
          planned.at(GVNIC),
          true,
          `${pool.machineType} supports only the gVNIC network interface, so gVNIC cannot be disabled.`,
        );
      else if (!recent && planned.isOn("node_config.fast_socket.enabled") && !planned.isOn(GVNIC))
        yield valueHit(planned.at(GVNIC), true, "NCCL Fast Socket needs gVNIC.");
      const model = gpuOf(pool)?.model ?? "";
      const [size, sizes] = [planned.text(PARTITION), PARTITIONS.get(model)?.split(" ")];
      const refused = { severity: "error", source: SOURCES.gpuPartitions } as const;
      if (size && /-(t4|p4|p100|v100|l4)$/.test(model))
        yield removalHit(
          planned.at(PARTITION),
          `${model} does not support multi-instance GPU partitions. Use GPU time-sharing instead.`,
          refused,
        );
      else if (size && sizes && !sizes.includes(size))
        yield valueHit(
          planned.at(PARTITION),
          sizes[0],
          `${size} is not a valid partition size for ${model}. Valid sizes: ${sizes.join(", ")}.`,
          refused,
        );
    }
  },
};

const METADATA = "node_config.metadata";
const GKE_METADATA = new Set(
  `cluster-location cluster-name cluster-uid common-psm1 configure-sh containerd-configure-sh
   disable-address-manager enable-os-login gci-ensure-gke-docker gci-metrics-enabled gci-update-strategy
   install-ssh-psm1 instance-template k8s-node-setup-psm1 kube-env startup-script user-data user-profile-psm1
   windows-startup-script-ps1`.split(/\s+/),
);

const metadata: GkeRule = {
  id: "gke.node-metadata",
  severity: "error",
  title: "Node metadata keys must be valid, and must not be reserved by GKE",
  source: SOURCES.api,
  *check({ poolsWithArguments }) {
    for (const [, , planned] of poolsWithArguments)
      for (const [key] of planned.entries(METADATA)) {
        const path = [...planned.at(METADATA), key];
        if (GKE_METADATA.has(key))
          yield removalHit(path, `The metadata key ${key} is reserved by GKE. Use another key.`);
        else if (!/^[\w-]{1,127}$/.test(key))
          yield {
            path,
            message: `The metadata key ${quoted(key)} must be shorter than 128 characters, and can contain only letters, digits, hyphens and underscores.`,
          };
      }
  },
};

const NO_LEGACY = "disable-legacy-endpoints";

const legacyEndpoints: GkeRule = {
  id: "gke.legacy-metadata",
  severity: "warning",
  title: `Custom node metadata should include ${NO_LEGACY}, because GKE adds that key`,
  source: SOURCES.clusterDocs,
  *check({ poolsWithArguments }) {
    for (const [{ name }, , planned] of poolsWithArguments) {
      const entries = new Map(planned.entries(METADATA));
      if (entries.size === 0 || entries.get(NO_LEGACY)?.toLowerCase() === "true") continue;
      yield {
        path: planned.at(METADATA),
        message: entries.has(NO_LEGACY)
          ? `The legacy metadata endpoints are enabled on ${name}. They return the node's credentials without requiring a request header.`
          : `GKE adds ${NO_LEGACY} to the node metadata. Unless you set it too, every plan will replace node pool ${name}.`,
        fix: fixTo(`Set ${NO_LEGACY} to true`, [...planned.at(METADATA), NO_LEGACY], "true"),
      };
    }
  },
};

export const POOL_ARGUMENT_RULES = [bootDisk, localSsd, devices, metadata, legacyEndpoints];
