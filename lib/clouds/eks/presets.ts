import { siblingName } from "../../design/edit";
import type { Preset } from "../../engine/cloud";
import { poolSchema, type EksDesign, type EksPool, type EksPoolInput } from "./schema";

/** A group for the Karpenter controller and CoreDNS. Its taint sends other pods to Karpenter's nodes. */
export const SYSTEM_GROUP = {
  name: "system",
  machineType: "m7i.large",
  size: { mode: "fixed", count: 2 },
  taints: [{ key: "CriticalAddonsOnly", value: "true" }],
};

export const POOLS = {
  general: { machineType: "m7i.xlarge", size: { min: 2, max: 6 } },
  spot: {
    machineType: "m6i.2xlarge",
    otherTypes: ["m6a.2xlarge", "m7i.2xlarge", "m5.2xlarge"],
    spot: true,
    size: { min: 0, max: 20 },
    taints: [{ key: "spot", value: "true" }],
  },
  gpu: {
    machineType: "g6.2xlarge",
    amiType: "AL2023_x86_64_NVIDIA",
    diskSizeGb: 200,
    size: { min: 0, max: 4 },
    taints: [{ key: "nvidia.com/gpu", value: "true" }],
    updates: { strategy: "MINIMAL" },
  },
  memory: { machineType: "r7i.2xlarge", size: { min: 0, max: 3 } },
  arm: { machineType: "m8g.xlarge", amiType: "AL2023_ARM_64_STANDARD", size: { min: 0, max: 3 } },
  windows: {
    machineType: "m6i.xlarge",
    amiType: "WINDOWS_CORE_2022_x86_64",
    diskSizeGb: 100,
    size: { min: 0, max: 3 },
    taints: [{ key: "os", value: "windows" }],
  },
} satisfies Record<string, Omit<EksPoolInput, "name">>;

/** A new group is public if there is no NAT gateway, and has the control plane's version, as EKS requires. */
function preset(id: keyof typeof POOLS, title: string, summary: string): Preset<EksDesign> {
  const pool = ({ cluster, network }: EksDesign) =>
    poolSchema.parse({
      name: id,
      ...POOLS[id],
      public: network.mode === "new" && network.nat === "none",
      version: (cluster.nodeVersion ?? cluster.version) === cluster.version ? undefined : cluster.version,
    });
  return { id, title, summary, pool };
}

export const presets = [
  preset("general", "General", "4 vCPUs and 16 GiB of memory per node, for most workloads."),
  preset(
    "spot",
    "Spot",
    "Low-cost Spot nodes that EC2 can interrupt. The group has four instance types and a taint, and scales from zero.",
  ),
  preset("gpu", "GPU", "One NVIDIA L4 GPU per node, with the driver installed. The group scales from zero."),
  preset("memory", "High memory", "8 vCPUs and 64 GiB of memory per node."),
  preset("arm", "Arm", "AWS Graviton nodes with 4 vCPUs and 16 GiB of memory."),
  preset("windows", "Windows", "Windows Server 2022 nodes. The cluster also needs a Linux node group."),
];

export const sibling = (design: EksDesign, pool: EksPool) => ({
  ...pool,
  name: siblingName(design, pool.name, 63, "-"),
});
