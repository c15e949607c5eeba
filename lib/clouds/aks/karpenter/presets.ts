import type { KarpenterPreset } from "../../../engine/cloud-parts";
import { ARCH } from "../../../kubernetes/labels";
import type { AksDesign } from "../schema";
import { karpenterPool } from "../schema/karpenter-pool";

const sku = (name: string, operator: string, ...values: string[]) => ({
  key: `karpenter.azure.com/sku-${name}`,
  operator,
  values,
});

const common = (arch: string) => [
  sku("family", "In", "D", "E"),
  sku("version", "Gt", "4"),
  sku("cpu", "In", "2", "4", "8", "16", "32"),
  { key: ARCH, values: [arch] },
];
const limits = { cpu: 100, memory: "400Gi" };
const disruption = { consolidateAfter: "5m", budgets: [{ nodes: "10%" }] };

const POOLS = {
  general: { requirements: common("amd64") },
  spot: {
    requirements: common("amd64"),
    capacityTypes: ["spot"],
    taints: [{ key: "kubernetes.azure.com/scalesetpriority", value: "spot" }],
  },
  // Without the taint, these cheaper nodes would be picked for images that have no Arm build.
  arm: { requirements: common("arm64"), taints: [{ key: "arch", value: "arm64" }] },
  gpu: {
    requirements: [sku("gpu-name", "In", "T4"), sku("gpu-count", "In", "1")],
    taints: [{ key: "nvidia.com/gpu", value: "true" }],
    limits: { other: { "nvidia.com/gpu": "4" } },
    disruption: { ...disruption, consolidationPolicy: "WhenEmpty" },
  },
};

/** The label lets Karpenter count Cilium's DaemonSet, and the taint keeps pods off a node until Cilium runs there. */
const CILIUM = {
  labels: { "kubernetes.azure.com/ebpf-dataplane": "cilium" },
  startupTaints: [{ key: "node.cilium.io/agent-not-ready", value: "true", effect: "NO_EXECUTE" }],
};

const preset = (id: keyof typeof POOLS, title: string, summary: string): KarpenterPreset<AksDesign> => ({
  id,
  title,
  summary,
  pool: ({ network }) =>
    karpenterPool.parse({
      name: id,
      limits,
      disruption,
      ...POOLS[id],
      ...(network.dataPlane === "cilium" && CILIUM),
    }),
});

export const presets = [
  preset("general", "General", "D and E series VMs with 2 to 32 vCPUs, up to 100 vCPUs in total."),
  preset("spot", "Spot", "Low-cost Spot VMs of many sizes, which Azure can evict. They have a taint."),
  preset("arm", "Arm", "Arm VMs, with a taint so that only pods built for Arm run on them."),
  preset("gpu", "GPU", "One NVIDIA T4 GPU per node, up to four in total. Only empty nodes are removed."),
];
