/** Valid values for the designed fields whose kind and suggestions do not give them. */
import type { CloudId } from "../../lib/clouds/registry";
import { eks } from "./eks-samples";

/** By a field's dotted path. A pool's begin with `pool.`. */
export type Samples = Record<string, unknown[]>;

const common: Samples = {
  name: ["alpha", "beta"],
  description: ["A note."],
  "cluster.version": ["1.34", "1.35", "1.36"],
  "cluster.nodeVersion": ["1.34", "1.35"],
  "cluster.tags": [{ team: "a" }, { team: "b", cost: "c" }],
  "backend.bucket": ["acme-state"],
  "backend.key": ["a.tfstate"],
  "pool.name": ["one", "two", "three"],
  "pool.version": ["1.34", "1.35"],
  "pool.pinReason": ["Long jobs"],
  "pool.labels": [{ role: "a" }, { role: "b", "acme.com/tier": "c" }],
  "pool.tags": [{ owner: "a" }, { owner: "b", team: "c" }],
  "pool.taints": [
    [{ key: "a", value: "b" }],
    [
      { key: "a", effect: "NO_EXECUTE" },
      { key: "c", value: "d" },
    ],
    [{ key: "CriticalAddonsOnly", value: "true" }],
  ],
};

const PUBLIC_RANGES = [["203.0.113.0/24"], ["203.0.113.0/24", "198.51.100.0/24"]];
const managerTags = [{ "tagKeys/1": "tagValues/2" }, { "123/env": "prod", "acme-prod/team": "a" }];
const networkTags = [["web"], ["apis", "web"]];
const accounts = ["a", "b"].map((name) => `${name}@acme-prod.iam.gserviceaccount.com`);
const exclusion = (name: string, scope: string) => ({ name, scope, start: "2026-08-01", end: "2026-08-20" });
const GKE_VERSIONS = ["1.34.9-gke.1655001", "1.35.7-gke.1222000"];

const gke: Samples = {
  "cluster.project": ["acme-prod", "acme-test"],
  "cluster.version": ["1.35", "1.36", ...GKE_VERSIONS],
  "cluster.nodeVersion": GKE_VERSIONS,
  "cluster.maintenance.start": ["01:00", "22:30"],
  "cluster.maintenance.exclusions": [
    [exclusion("hold", "NO_MINOR_OR_NODE_UPGRADES")],
    [exclusion("freeze", "NO_UPGRADES"), exclusion("hold", "NO_MINOR_OR_NODE_UPGRADES")],
    [exclusion("hold", "NO_MINOR_UPGRADES")],
  ],
  "cluster.controlPlaneRange": ["172.16.0.0/28", "172.16.0.16/28"],
  "cluster.authorizedNetworks": [
    [{ range: "10.0.0.0/8", name: "inside" }],
    [{ range: "10.0.0.0/8" }, { range: "192.168.0.0/16" }],
  ],
  "cluster.nodeAccount.id": ["nodes-one", "nodes-two"],
  "cluster.nodeAccount.email": accounts,
  "cluster.autoProvisioning.accelerators": [
    [{ type: "nvidia-l4" }],
    [{ type: "nvidia-tesla-t4", max: 2 }, { type: "nvidia-l4" }],
  ],
  "cluster.autoProvisioning.networkTags": networkTags,
  "cluster.autoProvisioning.resourceManagerTags": managerTags,
  "cluster.defaultPool.resourceManagerTags": managerTags,
  "cluster.labels": common["cluster.tags"] ?? [],
  "network.hostProject": ["acme-host", "acme-other"],
  "network.name": ["vpc-one", "vpc-two"],
  "network.subnet": ["subnet-one", "subnet-two"],
  "network.nodeRange": ["10.0.0.0/21", "10.0.0.0/20", "10.1.0.0/20"],
  "network.podRange": ["10.4.0.0/14", "10.8.0.0/14"],
  "network.podRangeName": ["pods", "pods-two"],
  "network.serviceRange": ["10.0.16.0/20", "10.0.32.0/20"],
  "network.serviceRangeName": ["services", "services-two"],
  "network.googleApisTag": ["apis"],
  "network.knownEgress": [[{ destination: "0.0.0.0/0" }]],
  "network.webhookPorts": [["8443"], ["8000-8080", "9443"]],
  "backend.prefix": ["a"],
  "pool.machineType": [
    "e2-standard-4",
    "n1-standard-8",
    "n2-highmem-4",
    "c4a-standard-4",
    "g2-standard-8",
    "a2-highgpu-1g",
    "ct5lp-hightpu-4t",
  ],
  "pool.version": GKE_VERSIONS,
  "pool.tpu.topology": ["2x4", "4x4"],
  "pool.networkTags": networkTags,
  "pool.resourceManagerTags": managerTags,
  "pool.serviceAccount": accounts,
};

const GUIDS = ["1", "2"].map((digit) => `00000000-0000-0000-0000-00000000000${digit}`);
const azureIds = (kind: string) =>
  ["one", "two"].map(
    (name) => `/subscriptions/${GUIDS[0]}/resourceGroups/shared/providers/Microsoft.${kind}/${name}`,
  );

const aks: Samples = {
  "cluster.subscription": GUIDS,
  "cluster.version": ["1.34", "1.35", "1.35.2", "1.36"],
  "cluster.resourceGroup.name": ["group-one", "group-two"],
  "cluster.maintenance.cluster.start": ["01:00", "22:30"],
  "cluster.maintenance.nodeImage.start": ["01:00", "22:30"],
  "cluster.privateDnsZone": ["None", ...azureIds("Network/privateDnsZones")],
  "cluster.authorizedRanges": PUBLIC_RANGES,
  "cluster.entra.adminGroups": [GUIDS, GUIDS.slice(1)],
  "cluster.identity.id": azureIds("ManagedIdentity/userAssignedIdentities"),
  "cluster.identity.principalId": GUIDS,
  "cluster.identity.keyVaultId": azureIds("KeyVault/vaults"),
  "cluster.registries": azureIds("ContainerRegistry/registries").map((id) => [{ id }]),
  "cluster.insights.workspace": azureIds("OperationalInsights/workspaces"),
  "cluster.dnsPrefix": ["prefix"],
  "cluster.nodeResourceGroup": ["nodes-one", "nodes-two"],
  "network.name": ["vnet-one", "vnet-two"],
  "network.subnetId": azureIds("Network/virtualNetworks/hub/subnets"),
  "network.podSubnetId": azureIds("Network/virtualNetworks/hub/subnets").map((id) => `${id}-pods`),
  "network.routeTableId": azureIds("Network/routeTables"),
  "network.addressSpace": ["10.0.0.0/16", "10.0.0.0/15"],
  "network.nodeRange": ["10.0.0.0/20", "10.0.0.0/18", "10.0.64.0/18"],
  "network.podRange": ["10.244.0.0/16", "192.168.0.0/16"],
  "network.podSubnetRange": ["10.0.128.0/17", "10.0.192.0/18"],
  "network.serviceRange": ["172.20.0.0/16", "172.21.0.0/16"],
  "network.dnsAddress": ["172.20.0.20"],
  "network.firewallAddress": ["10.9.0.4", "10.9.0.5"],
  "backend.storageAccount": ["acmestate"],
  "backend.container": ["state"],
  "pool.machineType": [
    "Standard_D4ds_v5",
    "Standard_D8s_v5",
    "Standard_D4pds_v6",
    "Standard_NC8as_T4_v3",
    "Standard_NC24ads_A100_v4",
  ],
  "pool.spotMaxPrice": ["0.25", "1.5"],
  "pool.upgrades.maxSurge": ["2", "33%"],
};

export const SAMPLES: Record<CloudId, Samples> = {
  gke: { ...common, ...gke },
  aks: { ...common, ...aks },
  eks: { ...common, ...eks },
};
