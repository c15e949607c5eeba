import { memoize } from "../../../design/memoize";
import type { Machine } from "../../../engine/model";
import { ARCH, INSTANCE_TYPE } from "../../../kubernetes/labels";
import type { Provider } from "../../karpenter/provider";
import { commonLabels } from "../../karpenter/requirements";
import { MACHINES } from "../machines";

const sku = (name: string) => `karpenter.azure.com/sku-${name}`;
const aks = (name: string) => `kubernetes.azure.com/${name}`;

/** Such as `Standard_NC24ads_A100_v4`: family N, subfamily C, features ads, accelerator A100 and version 4. */
const SIZE = /^Standard_([A-Z])([A-Z]*)\d+([a-z]*)(?:_([A-Z]\w+?))?(?:_v(\d+))?$/;

const labelsOf = memoize((machine: Machine) => {
  const { name, vcpus, memoryGib, accelerator } = machine;
  const [, family = "", subfamily, features, gpu, version] = SIZE.exec(name) ?? [];
  const memory = String(memoryGib * 1024);
  return {
    ...commonLabels(machine),
    [sku("family")]: family,
    [sku("series")]: `${family}${subfamily}${features}${version ? `_v${version}` : ""}`,
    [sku("name")]: name,
    [sku("version")]: version ?? "1",
    [sku("cpu")]: String(vcpus),
    [sku("memory")]: memory,
    [aks("sku-cpu")]: String(vcpus),
    [aks("sku-memory")]: memory,
    [sku("gpu-count")]: String(accelerator?.count ?? 0),
    ...(accelerator && { [sku("gpu-manufacturer")]: "nvidia" }),
    ...(gpu && { [sku("gpu-name")]: gpu }),
  };
});

const machineKeys = [
  ...[
    "family",
    "series",
    "name",
    "version",
    "cpu",
    "memory",
    "gpu-name",
    "gpu-manufacturer",
    "gpu-count",
  ].map(sku),
  ...["sku-cpu", "sku-memory"].map(aks),
  INSTANCE_TYPE,
  ARCH,
];

const uncheckedKeys = [
  ...[
    "networking-accelerated",
    "storage-premium-capable",
    "storage-ultra-ssd",
    "storage-ephemeralos-maxsize",
  ].map(sku),
  "karpenter.azure.com/placement-scope",
];

/** Labels in AKS's domains that a pool may set, and that do not depend on the VM size. */
const ALLOWED = [
  "karpenter.azure.com/aksnodeclass",
  ...["mode", "scalesetpriority", "priority", "fips_enabled", "os-sku", "cluster"].map(aks),
  ...["ebpf-dataplane", "ebpf-host-routing", "network-policy", "hostedvm"].map(aks),
];

export const AUTO_PROVISIONING: Provider = {
  manager: "Node auto-provisioning",
  nodeClass: { group: "karpenter.azure.com", version: "v1beta1", kind: "AKSNodeClass" },
  // It launches no confidential VMs.
  machines: MACHINES.filter(({ name }) => !/^Standard_[DE]C/.test(name)),
  labelsOf,
  machineKeys,
  uncheckedKeys,
  namingKeys: { exact: [INSTANCE_TYPE, sku("name"), sku("series")], broad: machineKeys },
  isRestricted: (key) =>
    /^([^/]*(karpenter|kubernetes)\.azure\.com(\/|$)|(agentpool|storageprofile|storagetier|accelerator)$)/.test(
      key,
    ) && ![...machineKeys, ...uncheckedKeys, ...ALLOWED].includes(key),
  defaults: { expireAfter: "720h" },
};
