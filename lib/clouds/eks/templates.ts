import { templateMaker } from "../templates";
import { MONITORING_AGENT } from "./addons";
import { presets } from "./karpenter/presets";
import { POOLS, SYSTEM_GROUP } from "./presets";
import { schema } from "./schema";

const addons = (...more: string[]) => ["vpc-cni", "kube-proxy", "coredns", ...more].map((name) => ({ name }));

export const DEFAULT_VERSION = "1.35";

const template = templateMaker("eks", schema, {
  region: "us-east-1",
  version: DEFAULT_VERSION,
  addons: addons(),
});

const system = { name: "system", machineType: "m7i.large", size: { mode: "fixed", count: 3 } };

export const templates = [
  template(
    "production",
    "Production",
    "A private API server endpoint, three zones with a NAT gateway in each, and a KMS key for secrets.",
    {
      name: "production",
      cluster: {
        publicEndpoint: false,
        encryption: { mode: "new" },
        logs: ["api", "audit", "authenticator", "controllerManager", "scheduler"],
        addons: addons("aws-ebs-csi-driver", "metrics-server", MONITORING_AGENT),
        tags: { environment: "production" },
      },
      network: { nat: "perZone" },
      pools: [
        system,
        {
          name: "apps",
          machineType: "m7i.2xlarge",
          diskSizeGb: 100,
          size: { min: 3, max: 12 },
          updates: { maxUnavailable: "33%" },
        },
      ],
    },
  ),
  template(
    "karpenter",
    "EKS with Karpenter",
    "A small node group runs Karpenter, which launches On-Demand and Spot nodes as pods need them.",
    {
      name: "karpenter",
      cluster: { addons: addons("aws-ebs-csi-driver", "metrics-server"), karpenter: { enabled: true } },
      pools: [SYSTEM_GROUP],
      karpenterPools: (design) =>
        presets.filter(({ id }) => id === "general" || id === "spot").map(({ pool }) => pool(design)),
    },
  ),
  template("development", "Development", "Spot nodes in public subnets, with no NAT gateway costs.", {
    name: "development",
    cluster: {
      deletionProtection: false,
      supportPolicy: "STANDARD",
      logs: [],
      tags: { environment: "development" },
    },
    network: { nat: "none" },
    pools: [
      {
        name: "general",
        machineType: "t3.large",
        otherTypes: ["t3a.large"],
        spot: true,
        public: true,
        size: { mode: "fixed", count: 2 },
      },
    ],
  }),
  template(
    "gpu",
    "GPU workloads",
    "On-Demand and Spot node groups with NVIDIA L4 GPUs that scale from zero, and a system node group.",
    {
      name: "gpu",
      cluster: { addons: addons("aws-ebs-csi-driver") },
      pools: [
        system,
        { name: "l4", ...POOLS.gpu },
        { name: "l4-spot", ...POOLS.gpu, otherTypes: ["g5.2xlarge"], spot: true },
      ],
    },
  ),
  template(
    "batch",
    "Spot batch",
    "Bottlerocket Spot node groups on x86 and Arm, each with several instance types.",
    {
      name: "batch",
      pools: [
        system,
        { name: "spot", ...POOLS.spot, amiType: "BOTTLEROCKET_x86_64", size: { min: 0, max: 50 } },
        {
          name: "spot-arm",
          ...POOLS.spot,
          machineType: "m7g.2xlarge",
          otherTypes: ["m6g.2xlarge", "m8g.2xlarge"],
          amiType: "BOTTLEROCKET_ARM_64",
          size: { min: 0, max: 50 },
        },
      ],
    },
  ),
  template("fargate", "Fargate", "Pods run on AWS Fargate, so there are no nodes to manage.", {
    name: "fargate",
    cluster: {
      podIdentity: false,
      oidcProvider: true,
      addons: [{ name: "coredns", configuration: '{"computeType":"Fargate"}' }],
      fargateProfiles: [{ name: "default", namespaces: ["default", "kube-system"] }],
    },
  }),
  template("blank", "Blank", "A cluster in a new VPC, with no node groups yet.", { name: "cluster" }),
];
