import { valueAt, type Path } from "../../../design/path";
import { duplicateIndexes, fixTo, quoted } from "../../../engine/checks/hits";
import type { Hit } from "../../../engine/checks/rule";
import type { ResourceChange } from "../../../terraform/plan/plan";
import { blocksIn } from "../../../terraform/values";
import { templateAddress } from "../compile/launch-template";
import { isWindows } from "../effective-values";
import type { EksPool } from "../schema";
import type { VolumeType } from "../schema/node-instance";
import { familyOf, hasOwnTemplate } from "../schema/node-scope";
import { SOURCES } from "../sources";
import { DEVICES, diskOf, extraVolumesOf, GP3, volumesOf, type Volume } from "../volumes";
import type { EksRule } from "./types";

const LIMITS: Record<VolumeType, { gib: [number, number]; iops?: { most: number; perGib: number } }> = {
  gp3: { gib: [1, 65_536], iops: { most: 80_000, perGib: 500 } },
  gp2: { gib: [1, 16_384] },
  io1: { gib: [4, 16_384], iops: { most: 64_000, perGib: 50 } },
  io2: { gib: [4, 65_536], iops: { most: 256_000, perGib: 1000 } },
  st1: { gib: [125, 16_384] },
  sc1: { gib: [125, 16_384] },
  standard: { gib: [1, 1024] },
};

/** A gp3 volume needs this many IOPS for each MiB/s. */
const IOPS_PER_MIB = 4;

function* volumeHits(pool: EksPool, volume: Volume, at: (field: string) => Path): Iterable<Hit> {
  const { device, type, sizeGb, iops, throughput = 0 } = volume;
  const subject = `The ${type} volume ${device} of node group ${pool.name}`;
  const {
    gib: [least, most],
    iops: limit,
  } = LIMITS[type];
  if (
    !(isWindows(pool) ? /^(\/dev\/)?(sd|xvd)[a-z]{1,2}\d*$/ : /^(\/dev\/)?(sd|xvd|hd)[a-z]{1,2}\d*$/).test(
      device,
    )
  )
    yield {
      path: at("device"),
      message: `${quoted(device)} is not a device name that EC2 accepts. Use a name such as ${isWindows(pool) ? "xvdf" : "/dev/xvdf"}, even if the node shows the volume as an NVMe device.`,
    };
  if (sizeGb < least || sizeGb > most)
    yield {
      path: at("sizeGb"),
      message: `${subject} has ${sizeGb} GiB, but this type must have ${least} to ${most} GiB.`,
    };
  if (!limit) return;
  const allowed = Math.max(Math.min(limit.most, limit.perGib * sizeGb), type === "gp3" ? GP3.iops : 0);
  if (iops === undefined && type !== "gp3")
    yield { path: at("iops"), message: `${subject} needs a number of IOPS, from 100 to ${allowed}.` };
  else if (iops !== undefined && iops > allowed)
    yield {
      path: at("iops"),
      message: `${subject} has ${iops} IOPS, but EC2 allows at most ${allowed} for ${sizeGb} GiB.`,
      fix: fixTo(`Use ${allowed} IOPS`, at("iops"), allowed),
    };
  else if (throughput * IOPS_PER_MIB > (iops ?? GP3.iops))
    yield {
      path: at("throughput"),
      message: `${subject} has a throughput of ${throughput} MiB/s, which needs at least ${throughput * IOPS_PER_MIB} IOPS.`,
    };
}

const volumes: EksRule = {
  id: "eks.volume",
  severity: "error",
  title: "A node's volumes must have a size, IOPS and throughput that their type supports",
  source: SOURCES.volumes,
  designOnly: true,
  *check({ plannedPools, plan }) {
    let changes: Map<string, ResourceChange> | undefined;
    for (const [pool, at] of plannedPools) {
      if (!pool.disks || !hasOwnTemplate({ pool })) continue;
      const given = [diskOf(pool), ...extraVolumesOf(pool)];
      const pathIn = (i: number) => (field: string) =>
        i > 0
          ? at("disks", "extra", i - 1, field)
          : field === "sizeGb"
            ? at("diskSizeGb")
            : at("disks", field);
      for (const [i, volume] of given.entries()) yield* volumeHits(pool, volume, pathIn(i));
      for (const i of duplicateIndexes(given.map(({ device }) => device.replace(/^(\/dev\/)?(sd|xvd)/, ""))))
        yield {
          path: pathIn(i)("device"),
          message: `Another volume of node group ${pool.name} already uses the device ${given[i]?.device}. Give each volume its own device name.`,
        };
      if (/^s[tc]1$/.test(pool.disks.type) && familyOf(pool) !== "BOTTLEROCKET")
        yield {
          path: at("disks", "type"),
          message: `The nodes of ${pool.name} cannot boot from an ${pool.disks.type} volume.`,
          fix: fixTo("Use gp3", at("disks", "type"), "gp3"),
        };
      const [named, usual] = [pool.disks.device, DEVICES[familyOf(pool)]];
      if (pool.amiType !== "CUSTOM" && named && named.replace("/dev/", "") !== usual.replace("/dev/", ""))
        yield {
          path: at("disks", "device"),
          severity: "warning",
          message: `The AMI of node group ${pool.name} keeps its container images on ${usual}, but the disk's size, type and encryption are set for ${named}.`,
          fix: fixTo(`Use ${usual}`, at("disks", "device")),
        };
      // The provider refuses a throughput of 0, so nothing that the bundle can write removes the old value.
      changes ??= new Map(plan.changes.filter(({ deposed }) => !deposed).map((own) => [own.address, own]));
      const change = changes.get(templateAddress(pool));
      const all = change?.action === "update" ? volumesOf(pool) : [];
      const written = blocksIn(change?.after, "block_device_mappings");
      for (const { type, device } of all) {
        // An imported template keeps its own order of volumes.
        const i = written.findIndex(({ device_name: name }) => name === device);
        const old = (name: string) => valueAt(change?.before, ["block_device_mappings", i, "ebs", 0, name]);
        if (type === "gp3" || old("volume_type") !== "gp3" || !old("throughput")) continue;
        yield {
          path: pathIn(given.findIndex((volume) => volume.device === device))("type"),
          source: SOURCES.templateCode,
          message: `The Terraform provider would keep the old gp3 throughput on the ${type} volume ${device}, and EC2 would then start no node. Keep a gp3 volume in this position, or move the pods from ${pool.name} to a new node group.`,
        };
      }
    }
  },
};

export const VOLUME_RULES = [volumes];
