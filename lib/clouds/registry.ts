import { loadYamlParser } from "../design/yaml-loader";
import type { Cloud } from "../engine/cloud";
import type { Importer } from "../engine/import/importer";
import type { LiveCloud } from "../engine/live/live-cloud";
import type { Collector } from "../engine/live/collector";

/**
 * Each cloud is loaded when first needed, so a page or a command pays only for the one in use. A plan needs the clouds
 * whose `resourceTypes` it has.
 */
export const CLOUDS = {
  gke: {
    label: "GKE",
    title: "Google Kubernetes Engine",
    placeFlag: "--location",
    resourceTypes: /^google_container_/,
    load: async (): Promise<Cloud> => (await import("./gke")).gke,
    importer: async (): Promise<Importer> => (await import("./gke/import")).importer,
    live: async (): Promise<LiveCloud> => (await import("./gke/live")).live,
    collector: async (): Promise<Collector> => (await import("./gke/collect")).collector,
  },
  aks: {
    label: "AKS",
    title: "Azure Kubernetes Service",
    placeFlag: "--resource-group",
    resourceTypes: /^(azurerm_kubernetes_|azapi_)/,
    load: async (): Promise<Cloud> => (await Promise.all([import("./aks"), loadYamlParser()]))[0].aks,
    importer: async (): Promise<Importer> => (await import("./aks/import")).importer,
    live: async (): Promise<LiveCloud> => (await import("./aks/live")).live,
    collector: async (): Promise<Collector> => (await import("./aks/collect")).collector,
  },
  eks: {
    label: "EKS",
    title: "Amazon Elastic Kubernetes Service",
    placeFlag: "--location",
    resourceTypes: /^aws(cc)?_eks_|^aws_autoscaling_group$/,
    load: async (): Promise<Cloud> => (await Promise.all([import("./eks"), loadYamlParser()]))[0].eks,
    importer: async (): Promise<Importer> => (await import("./eks/import")).importer,
    live: async (): Promise<LiveCloud> => (await import("./eks/live")).live,
    collector: async (): Promise<Collector> =>
      (await Promise.all([import("./eks/collect"), loadYamlParser()]))[0].collector,
  },
};

export type CloudId = keyof typeof CLOUDS;
export const CLOUD_IDS = Object.keys(CLOUDS) as CloudId[];

export function loadCloud(id: CloudId): Promise<Cloud> {
  return CLOUDS[id].load();
}

/** The caller must load the YAML parser and the cloud's `extras` before it reviews anything that needs them. */
export async function loadCloudCore(id: CloudId): Promise<Cloud> {
  if (id === "gke") return loadCloud(id);
  return (await (id === "eks" ? import("./eks/core") : import("./aks/core"))).core;
}
