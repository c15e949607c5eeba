import type { KarpenterPreset } from "../../../engine/cloud-parts";
import { ARCH } from "../../../kubernetes/labels";
import type { EksDesign } from "../schema";
import { karpenterPool } from "../schema/karpenter-pool";
import { providerOf } from "./providers";
import { hasAutoMode, hasKarpenter } from "./settings";
import { builtInPools } from "./unseen-nodes";

/** The newest release of the EKS-optimized AMIs that the catalog knows, and the versions that it was built for. */
const AMI_RELEASE = { alias: "al2023@v20260724", versions: ["1.31", "1.32", "1.33", "1.34", "1.35", "1.36"] };

export const pinnedAmi = ({ cluster }: EksDesign) =>
  AMI_RELEASE.versions.includes(cluster.version) ? AMI_RELEASE.alias : undefined;

function nodeClassFor(design: EksDesign, size: string) {
  if (hasKarpenter(design) || !hasAutoMode(design))
    return { kind: "EC2NodeClass", ami: pinnedAmi(design), volumes: [{ size }] };
  // Auto Mode creates its default class only together with a built-in pool.
  return { kind: "NodeClass", ...(builtInPools(design).length > 0 && { name: "default", existing: true }) };
}

type Instances = [key: string, operator: string, ...values: string[]][];

const COMMON: Instances = [
  ["category", "In", "c", "m", "r"],
  ["generation", "Gt", "4"],
  ["cpu", "In", "2", "4", "8", "16", "32"],
];
const limits = { cpu: 100, memory: "400Gi" };
const disruption = { consolidateAfter: "5m", budgets: [{ nodes: "10%" }] };

const POOLS = {
  general: { instances: COMMON, arch: "amd64", disk: "50Gi" },
  spot: {
    instances: COMMON,
    arch: "amd64",
    disk: "50Gi",
    capacityTypes: ["spot"],
    taints: [{ key: "spot", value: "true" }],
  },
  // Without the taint, Karpenter would pick these cheaper nodes for images that have no Arm build.
  arm: { instances: COMMON, arch: "arm64", disk: "50Gi", taints: [{ key: "arch", value: "arm64" }] },
  gpu: {
    instances: [
      ["family", "In", "g5", "g6"],
      ["size", "In", "xlarge", "2xlarge", "4xlarge"],
    ] satisfies Instances,
    arch: "amd64",
    disk: "200Gi",
    taints: [{ key: "nvidia.com/gpu", value: "true" }],
    limits: { other: { "nvidia.com/gpu": "4" } },
    disruption: { ...disruption, consolidationPolicy: "WhenEmpty" },
  },
};

function preset(id: keyof typeof POOLS, title: string, summary: string): KarpenterPreset<EksDesign> {
  const { instances, arch, disk, ...rest } = POOLS[id];
  const pool = (design: EksDesign) => {
    const nodeClass = nodeClassFor(design, disk);
    const { group } = providerOf({ nodeClass }).nodeClass;
    const requirements = [
      ...instances.map(([key, operator, ...values]) => ({
        key: `${group}/instance-${key}`,
        operator,
        values,
      })),
      { key: ARCH, values: [arch] },
    ];
    return karpenterPool.parse({ name: id, requirements, limits, disruption, ...rest, nodeClass });
  };
  return { id, title, summary, pool };
}

export const presets = [
  preset(
    "general",
    "General",
    "On-demand C, M and R instances with 2 to 32 vCPUs, up to 100 vCPUs in total.",
  ),
  preset(
    "spot",
    "Spot",
    "Low-cost Spot nodes of many instance types, which EC2 can interrupt. They have a taint.",
  ),
  preset("arm", "Arm", "AWS Graviton nodes, with a taint so that only pods built for Arm run on them."),
  preset(
    "gpu",
    "GPU",
    "One NVIDIA A10G or L4 GPU per node, up to four in total. Only empty nodes are removed.",
  ),
];
