import { shortHash } from "../../design/hash";
import type { Id } from "../../design/ids";
import { tieredSum } from "../../engine/estimate/estimator";
import { only } from "../../terraform/resources";
import type { EksDesign, EksPool } from "./schema";
import { takesIops, takesThroughput, type VolumeType } from "./schema/node-instance";
import { familyOf } from "./schema/node-scope";

export interface Volume {
  device: string;
  sizeGb: number;
  type: VolumeType;
  iops?: number | undefined;
  /** In MiB/s. */
  throughput?: number | undefined;
  encrypted: boolean;
  key?: Id | undefined;
  snapshotId?: Id | undefined;
}

/** What the price of a gp3 volume includes. */
export const GP3 = { iops: 3000, throughput: 125 };

export const SYSTEM_DEVICE = "/dev/xvda";
export const DATA_DEVICE = "/dev/xvdb";
export const SCSI_DEVICE = "/dev/sda1";

export const DEVICES = {
  AL2023: SYSTEM_DEVICE,
  AL2: SYSTEM_DEVICE,
  BOTTLEROCKET: DATA_DEVICE,
  WINDOWS: SCSI_DEVICE,
  OTHER: SCSI_DEVICE,
};

/** Leaves out the values whose fields are hidden. */
const applicable = (volume: Volume): Volume => ({
  ...volume,
  iops: only(takesIops(volume.type), volume.iops),
  throughput: only(takesThroughput(volume.type), volume.throughput),
  key: only(volume.encrypted, volume.key),
});

/** The volume that holds container images. It is the root volume, except on Bottlerocket. */
export function diskOf(pool: EksPool): Volume {
  const disks = only(pool.launchTemplate.mode !== "none", pool.disks);
  return applicable({
    device: disks?.device ?? DEVICES[familyOf(pool)],
    sizeGb: pool.diskSizeGb,
    type: disks?.type ?? "gp3",
    iops: disks?.iops,
    throughput: disks?.throughput,
    encrypted: disks?.encrypted ?? true,
    key: pool.diskKey,
    snapshotId: only(familyOf(pool) === "BOTTLEROCKET", disks?.snapshotId),
  });
}

export const extraVolumesOf = (pool: EksPool): Volume[] =>
  pool.launchTemplate.mode === "none" ? [] : (pool.disks?.extra.map(applicable) ?? []);

/** Every volume of a node. Bottlerocket keeps its system on a small volume, which an extra volume can stand in for. */
export function volumesOf(pool: EksPool): Volume[] {
  const disk = diskOf(pool);
  const given = [disk, ...extraVolumesOf(pool)];
  if (familyOf(pool) !== "BOTTLEROCKET" || given.some(({ device }) => device === SYSTEM_DEVICE)) return given;
  return [
    { device: SYSTEM_DEVICE, sizeGb: 4, type: "gp3", encrypted: disk.encrypted, key: disk.key },
    ...given,
  ];
}

/** It changes when the pool moves to another template or version, whose volumes may differ. */
export const templateUseHash = (pool: string, { id, version }: { id?: unknown; version?: unknown }) =>
  shortHash(JSON.stringify([pool, id, version]), 12);

/** The fields hold the volumes of an existing launch template only if an import found them. */
export const hasKnownVolumes = ({ adopted }: EksDesign, { name, launchTemplate }: EksPool) =>
  launchTemplate.mode !== "existing" ||
  adopted?.copiedTemplates?.includes(templateUseHash(name, launchTemplate)) === true;

/** In US dollars per GB-month, in us-east-1. */
const STORAGE = { gp3: 0.08, gp2: 0.1, io1: 0.125, io2: 0.125, st1: 0.045, sc1: 0.015, standard: 0.05 };

/** In US dollars per IOPS-month, by bracket. */
const IOPS: Partial<Record<VolumeType, [upTo: number, rate: number][]>> = {
  gp3: [
    [GP3.iops, 0],
    [Infinity, 0.005],
  ],
  io1: [[Infinity, 0.065]],
  io2: [
    [32_000, 0.065],
    [64_000, 0.0455],
    [Infinity, 0.03185],
  ],
};

/** In US dollars per month, in us-east-1. */
export const volumePrice = ({
  type,
  sizeGb,
  iops = 0,
  throughput = 0,
}: Pick<Volume, "type" | "sizeGb" | "iops" | "throughput">) =>
  sizeGb * STORAGE[type] +
  tieredSum(iops, IOPS[type] ?? []) +
  0.04 * Math.max(throughput - GP3.throughput, 0);
