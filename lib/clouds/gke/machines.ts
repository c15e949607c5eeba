import type { Option } from "../../design/fields";
import type { Machine } from "../../engine/model";
import catalog from "./machines.json";

/** `npm run catalog` writes the file. A size is the end of its name, its vCPUs, GiB, local SSD and GPUs. */
interface Series {
  gpu?: string;
  sizes: [suffix: string, vcpus: number, memoryGib: number, localDiskGib: number, gpus?: number][];
}

const ARM = ["t2a", "c4a", "n4a"];

export const familyOf = (name: string) => name.split("-")[0] ?? "";

/** A custom machine with no series in its name is an N1. */
export const seriesOf = (type: string) => (type.startsWith("custom-") ? "n1" : familyOf(type));

/** The series that are confirmed not to support Persistent Disk. */
export const HYPERDISK_ONLY = ["n4", "n4a", "n4d", "c4", "c4a", "c4d", "g4"];

export const needsHyperdisk = (type: string) => HYPERDISK_ONLY.includes(seriesOf(type));

function machine(name: string, vcpus: number, memoryGib: number, model?: string, count = 1): Machine {
  const family = familyOf(name);
  const arch = ARM.includes(family) ? "arm" : "x86";
  return { name, family, vcpus, memoryGib, arch, ...(model && { accelerator: { model, count } }) };
}

const listed = Object.entries(catalog.series as unknown as Record<string, Series>).flatMap(
  ([series, { gpu, sizes }]) =>
    sizes.map(([suffix, vcpus, memoryGib, localDiskGib, gpus]) => ({
      ...machine(`${series}-${suffix}`, vcpus, memoryGib, gpu, gpus),
      localDiskGib,
    })),
);

/** The reference has no TPU machines, and counts a shared core as a fraction where a node sees two vCPUs. */
export const MACHINES: Machine[] = [
  machine("e2-small", 2, 2),
  machine("e2-medium", 2, 4),
  ...listed,
  machine("ct4p-hightpu-4t", 240, 407, "tpu-v4", 4),
  machine("ct5lp-hightpu-1t", 24, 48, "tpu-v5e", 1),
  machine("ct5lp-hightpu-4t", 112, 192, "tpu-v5e", 4),
  machine("ct5lp-hightpu-8t", 224, 384, "tpu-v5e", 8),
  machine("ct5p-hightpu-4t", 208, 448, "tpu-v5p", 4),
  machine("ct6e-standard-1t", 44, 176, "tpu-v6e", 1),
  machine("ct6e-standard-4t", 180, 720, "tpu-v6e", 4),
  machine("ct6e-standard-8t", 180, 1440, "tpu-v6e", 8),
];

const BY_NAME = new Map(MACHINES.map((entry) => [entry.name, entry]));

export const machineNamed = (name: string) => BY_NAME.get(name);

export function builtInGpu(name: string): Machine["accelerator"] {
  const accelerator = machineNamed(name)?.accelerator;
  return accelerator?.model.startsWith("nvidia-") ? accelerator : undefined;
}

/** Whether the machine type always has local SSDs. The name tells for one that is newer than the list. */
export const hasBundledSsd = (name: string) =>
  Boolean(machineNamed(name)?.localDiskGib) || /lssd\b|^a[34]x?-/.test(name);

export const SSD_GIB = 375;

/** Uses only the name, so that it also works for TPU machines that are not in the list. */
export function tpuChipsOf(name: string): number | undefined {
  const chips = /^(?:ct|tpu)\w+-\w+-(\d+)t$/.exec(name)?.[1];
  return chips ? Number(chips) : undefined;
}

export const GPU_OPTIONS: Option[] = [
  ...["t4", "p4", "v100", "p100"].map((model) => ({ value: `nvidia-tesla-${model}`, hint: "N1 machines" })),
  ...[...new Map(MACHINES.map(({ name, family }) => [builtInGpu(name)?.model, family]))].flatMap(
    ([value, family]) => (value ? [{ value, hint: `${family.toUpperCase()} machines` }] : []),
  ),
];

/** The vCPUs of a custom machine type, such as `n2-custom-6-24576`. A shared-core one has two. */
export function customVcpus(type: string): number | undefined {
  const size = /(?:^|-)custom-(\w+)-\d+/.exec(type)?.[1];
  return size === undefined ? undefined : Number(size) || 2;
}
