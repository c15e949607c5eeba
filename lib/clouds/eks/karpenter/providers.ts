/** Karpenter and Auto Mode give an instance type the same labels, each under its own domain. */
import { memoize } from "../../../design/memoize";
import type { Machine } from "../../../engine/model";
import { ARCH, INSTANCE_TYPE } from "../../../kubernetes/labels";
import type { Labels } from "../../../kubernetes/snapshot/selectors";
import type { Provider } from "../../karpenter/provider";
import { commonLabels } from "../../karpenter/requirements";
import { MACHINES } from "../machines";

export const ZONE_ID = "topology.k8s.aws/zone-id";

/** The families with AMD processors whose names do not say so. */
const ALSO_AMD = /^(g5|gr?6e?|inf2|p5e?)$/;

/** Each gives the value of the label `DOMAIN/instance-KEY`, if the type has that label. */
const INSTANCE_LABELS: Record<string, (machine: Machine) => string | number | undefined> = {
  category: ({ family }) => /^[a-z]+/.exec(family)?.[0],
  family: ({ family }) => family,
  generation: ({ family }) => /\d+/.exec(family)?.[0],
  size: ({ name }) => name.split(".")[1],
  cpu: ({ vcpus }) => vcpus,
  memory: ({ memoryGib }) => Math.round(memoryGib * 1024),
  "cpu-manufacturer": ({ arch, family }) =>
    arch === "arm" ? "aws" : /^[a-z]+\d+a/.test(family) || ALSO_AMD.test(family) ? "amd" : "intel",
  hypervisor: ({ name, family }) => (name.includes(".metal") ? "" : family === "i3" ? "xen" : "nitro"),
  "capability-flex": ({ family }) => String(family.endsWith("-flex")),
  "gpu-name": ({ accelerator }) => accelerator?.model.replace(/^\w+-/, ""),
  "gpu-manufacturer": ({ accelerator }) => accelerator?.model.split("-")[0],
  "gpu-count": ({ accelerator }) => accelerator?.count,
};

const UNCHECKED = [
  "instance-local-nvme",
  "instance-gpu-memory",
  "instance-network-bandwidth",
  "instance-ebs-bandwidth",
  "instance-encryption-in-transit-supported",
  "instance-cpu-sustained-clock-speed-mhz",
  "instance-accelerator-name",
  "instance-accelerator-manufacturer",
  "instance-accelerator-count",
  "instance-tenancy",
  "capacity-reservation-id",
  "capacity-reservation-type",
  "capacity-reservation-interruptible",
  "placement-group-id",
  "placement-group-partition",
];

function labelsUnder(domain: string, fixed: Labels = {}) {
  const instanceKeys = (...names: string[]) => names.map((name) => `${domain}/instance-${name}`);
  return {
    labelsOf: memoize((machine: Machine) => {
      const labels = { ...commonLabels(machine), ...fixed };
      for (const [name, read] of Object.entries(INSTANCE_LABELS)) {
        const value = read(machine);
        if (value !== undefined) labels[`${domain}/instance-${name}`] = String(value);
      }
      return labels;
    }),
    machineKeys: [
      ...instanceKeys(...Object.keys(INSTANCE_LABELS)),
      INSTANCE_TYPE,
      ARCH,
      ...Object.keys(fixed),
    ],
    uncheckedKeys: UNCHECKED.map((name) => `${domain}/${name}`),
    namingKeys: {
      exact: [INSTANCE_TYPE, ...instanceKeys("family")],
      broad: instanceKeys("category", "generation", "gpu-name"),
    },
  };
}

export const KARPENTER: Provider = {
  manager: "Karpenter",
  nodeClass: { group: "karpenter.k8s.aws", version: "v1", kind: "EC2NodeClass" },
  machines: MACHINES,
  ...labelsUnder("karpenter.k8s.aws"),
  isRestricted: (key) =>
    /^[^/]*karpenter\.k8s\.aws(\/|$)/.test(key) &&
    ![...KARPENTER.machineKeys, ...KARPENTER.uncheckedKeys, "karpenter.k8s.aws/ec2nodeclass"].includes(key),
  defaults: { expireAfter: "720h" },
};

export const AUTO_MODE: Provider = {
  manager: "Auto Mode",
  nodeClass: { group: "eks.amazonaws.com", version: "v1", kind: "NodeClass" },
  machines: MACHINES.filter(({ name, vcpus }) => vcpus > 1 && !/\.(nano|micro|small)$/.test(name)),
  ...labelsUnder("eks.amazonaws.com", { "eks.amazonaws.com/compute-type": "auto" }),
  isRestricted: () => false,
  defaults: { expireAfter: "336h", terminationGracePeriod: "24h" },
};

type Classed = { nodeClass: { kind?: string } };

export const inAutoMode = ({ nodeClass }: Classed) => nodeClass.kind === AUTO_MODE.nodeClass.kind;

export const providerOf = (pool: Classed) => (inAutoMode(pool) ? AUTO_MODE : KARPENTER);
