import { hasNeuron, hasNvidia, isArm } from "./machines";

export const AMI_TYPES = {
  AL2023_x86_64_STANDARD: "Amazon Linux 2023",
  AL2023_ARM_64_STANDARD: "Amazon Linux 2023, Arm",
  AL2023_x86_64_NVIDIA: "Amazon Linux 2023, NVIDIA",
  AL2023_ARM_64_NVIDIA: "Amazon Linux 2023, Arm and NVIDIA",
  AL2023_x86_64_NEURON: "Amazon Linux 2023, Neuron",
  BOTTLEROCKET_x86_64: "Bottlerocket",
  BOTTLEROCKET_ARM_64: "Bottlerocket, Arm",
  BOTTLEROCKET_x86_64_NVIDIA: "Bottlerocket, NVIDIA",
  BOTTLEROCKET_ARM_64_NVIDIA: "Bottlerocket, Arm and NVIDIA",
  BOTTLEROCKET_x86_64_FIPS: "Bottlerocket FIPS",
  BOTTLEROCKET_ARM_64_FIPS: "Bottlerocket FIPS, Arm",
  BOTTLEROCKET_x86_64_NVIDIA_FIPS: "Bottlerocket FIPS, NVIDIA",
  BOTTLEROCKET_ARM_64_NVIDIA_FIPS: "Bottlerocket FIPS, Arm and NVIDIA",
  WINDOWS_CORE_2025_x86_64: "Windows Server 2025 Core",
  WINDOWS_FULL_2025_x86_64: "Windows Server 2025 Full",
  WINDOWS_CORE_2022_x86_64: "Windows Server 2022 Core",
  WINDOWS_FULL_2022_x86_64: "Windows Server 2022 Full",
  WINDOWS_CORE_2019_x86_64: "Windows Server 2019 Core",
  WINDOWS_FULL_2019_x86_64: "Windows Server 2019 Full",
  AL2_x86_64: "Amazon Linux 2 (1.32 and earlier)",
  AL2_ARM_64: "Amazon Linux 2, Arm (1.32 and earlier)",
  AL2_x86_64_GPU: "Amazon Linux 2, GPU (1.32 and earlier)",
  CUSTOM: "Custom AMI",
};

type AmiType = keyof typeof AMI_TYPES;

/** The last minor with an Amazon Linux 2 image. */
export const AL2_ENDS = 32;

/** The AMI type with the same operating system as `like` that fits an instance type. Windows types are unchanged. */
export function imageFor(like: string, machine: string): AmiType {
  const arch = isArm(machine) ? "ARM_64" : "x86_64";
  const [nvidia, neuron] = [hasNvidia(machine), hasNeuron(machine)];
  const bySystem: Record<string, string> = {
    AL2023: `AL2023_${arch}_${nvidia ? "NVIDIA" : neuron ? "NEURON" : "STANDARD"}`,
    AL2: `AL2_${arch}${(nvidia || neuron) && !isArm(machine) ? "_GPU" : ""}`,
    BOTTLEROCKET: `BOTTLEROCKET_${arch}${nvidia ? "_NVIDIA" : ""}${like.endsWith("_FIPS") ? "_FIPS" : ""}`,
  };
  return (bySystem[like.split("_")[0] ?? ""] ?? like) as AmiType;
}
