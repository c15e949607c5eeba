/** For each cloud, a running cluster under any name: its API's answers, and how a user's own Terraform declares it. */
import { readFileSync } from "node:fs";
import type { CloudId } from "../../lib/clouds/registry";
import { readDocuments } from "../../lib/engine/import/documents";
import type { JsonObject } from "../../lib/engine/import/importer";
import { objectOf, objectsOf } from "../../lib/engine/import/json-access";
import { describeShape, SHAPES } from "../../test/fixtures/import/eks/templates";
import type { Api } from "../terraform/mock-api";
import { ec2Answer } from "./ec2";

export const AZURE_SUBSCRIPTION = "3f2a1b4c-0000-4000-8000-5d6e7f8a9b0c";

export interface MockCloud {
  /** The old root's provider block. */
  provider: string;
  types: { cluster: string; pool: string };
  /** The two pools that are resources of their own. */
  pools: [string, string];
  /** The required arguments. `cluster` and `pool` are HCL expressions for names. */
  clusterBody(cluster: string): string;
  poolBody(cluster: string, pool: string): string;
  /** Import ids. */
  idOf(cluster: string, pool?: string): string;
  /** What the cloud's command line prints. */
  describe(cluster: string): JsonObject[];
  api: Api;
}

/** Free-form values become variables on import, and their real values are not the subject here. */
const FREE_FORM = new Set(["metadata", "configurationValues", "UserData"]);

/** The importers' own fixtures, with the cluster renamed. The EKS API sends times as numbers. */
function fixture(file: string, rename: (text: string) => string): JsonObject[] {
  const text = readFileSync(new URL(`../../test/fixtures/import/${file}`, import.meta.url), "utf8");
  const documents = JSON.stringify(readDocuments(Buffer.from(rename(text))), (key, value: unknown) =>
    FREE_FORM.has(key) ? undefined : /^(created|modified)At$/.test(key) ? 1_700_000_000 : value,
  );
  return JSON.parse(documents) as JsonObject[];
}

const gke: MockCloud = {
  provider: 'provider "google" {\n  project = "acme-prod"\n}',
  types: { cluster: "google_container_cluster", pool: "google_container_node_pool" },
  pools: ["system", "gpu"],
  clusterBody: (cluster) => `name = ${cluster}\nlocation = "europe-west4"`,
  poolBody: (cluster, pool) => `name = ${pool}\ncluster = ${cluster}\nlocation = "europe-west4"`,
  idOf: (cluster, pool) =>
    `projects/acme-prod/locations/europe-west4/clusters/${cluster}${pool ? `/nodePools/${pool}` : ""}`,
  describe: (cluster) =>
    fixture("gke/describe.json", (text) =>
      text
        .replace(/(?<="name": "|clusters\/)orders/g, cluster)
        // A root that created the cluster would have this label in its state, and the imported state does not.
        .replace("goog-terraform-provisioned", (label) => (cluster === "alone" ? "managed" : label)),
    ),
  api(_method, path) {
    if (path.endsWith("/instanceGroupManagers")) return { items: [] };
    const [, name, pools, pool] = /\/clusters\/([^/]+)(\/nodePools\/?(.*))?$/.exec(path) ?? [];
    const [cluster] = name ? gke.describe(name) : [];
    const nodePools = objectsOf(cluster?.nodePools);
    return pool ? nodePools.find((own) => own.name === pool) : pools ? { nodePools } : cluster;
  },
};

/** `az` prints a resource flat, and ARM keeps all but these under `properties`. */
function asArm({ id, name, type, location, tags, sku, identity, ...properties }: JsonObject) {
  return { id, name, type, location, tags, sku, identity, properties };
}

const KUBECONFIG = JSON.stringify({
  clusters: [{ cluster: { server: "https://cluster.invalid", "certificate-authority-data": "mock" } }],
  users: [{ name: "mock", user: { token: "mock" } }],
});

const aks: MockCloud = {
  provider: `provider "azurerm" {\n  subscription_id = "${AZURE_SUBSCRIPTION}"\n  features {}\n}`,
  types: { cluster: "azurerm_kubernetes_cluster", pool: "azurerm_kubernetes_cluster_node_pool" },
  pools: ["apps", "spot"],
  clusterBody: (cluster) => `name = ${cluster}
location = "northeurope"
resource_group_name = "rg-shop"
dns_prefix = "shop"
identity { type = "SystemAssigned" }
default_node_pool { name = "system" }`,
  poolBody: (cluster, pool) => `name = ${pool}\nkubernetes_cluster_id = "${aks.idOf(`\${${cluster}}`)}"`,
  idOf: (cluster, pool) =>
    `/subscriptions/${AZURE_SUBSCRIPTION}/resourceGroups/rg-shop/providers/Microsoft.ContainerService/managedClusters/${cluster}${pool ? `/agentPools/${pool}` : ""}`,
  describe: (cluster) =>
    ["aks/cluster.json", "aks/maintenance.json"].flatMap((file) =>
      fixture(file, (text) => text.replace(/(?<="name": "|managedClusters\/)shop\b/g, cluster)),
    ),
  api(_method, path) {
    const [, name, kind, part] = /\/managedClusters\/([^/]+)\/?([^/]*)\/?(.*)$/.exec(path) ?? [];
    const [cluster, ...windows] = name ? aks.describe(name) : [];
    if (!cluster) return undefined;
    if (kind?.startsWith("listCluster"))
      return { kubeconfigs: [{ name: "clusterUser", value: btoa(KUBECONFIG) }] };
    if (kind === "agentPools") {
      const pool = objectsOf(cluster.agentPoolProfiles).find((own) => own.name === part);
      return pool && { id: path, name: part, properties: pool };
    }
    if (kind) return windows.filter((own) => own.name === part).map(asArm)[0];
    const scaler = Object.entries(objectOf(cluster.autoScalerProfile)).map(
      ([key, value]) => [key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`), value] as const,
    );
    return asArm({ ...cluster, autoScalerProfile: Object.fromEntries(scaler) });
  },
};

/** By the collection in a path, the answer's one key and the field that names it. */
const EKS_PARTS: Record<string, [string, string]> = {
  "": ["cluster", "name"],
  "node-groups": ["nodegroup", "nodegroupName"],
  addons: ["addon", "addonName"],
  "pod-identity-associations": ["association", "associationId"],
};

/** The fixture has only this template's version, so its import cannot know that the version is the latest. */
const WEB_TEMPLATE = {
  LaunchTemplates: [
    {
      LaunchTemplateId: "lt-0d4d4d4d4d4d4d4d4",
      LaunchTemplateName: "shop-web",
      DefaultVersionNumber: 1,
      LatestVersionNumber: 3,
      Tags: [{ Key: "team", Value: "shop" }],
    },
  ],
};

const eks: MockCloud = {
  provider: 'provider "aws" {\n  region = "eu-west-1"\n}',
  types: { cluster: "aws_eks_cluster", pool: "aws_eks_node_group" },
  pools: ["web-20260302101500123400000007", "jobs"],
  clusterBody: (cluster) => `name = ${cluster}
role_arn = "arn:aws:iam::111122223333:role/shop-cluster"
vpc_config { subnet_ids = ["subnet-0a1a1a1a1a1a1a1a1"] }`,
  poolBody: (cluster, pool) => `cluster_name = ${cluster}
node_group_name = ${pool}
node_role_arn = "arn:aws:iam::111122223333:role/shop-nodes"
subnet_ids = ["subnet-0a1a1a1a1a1a1a1a1"]
scaling_config {
  min_size = 1
  max_size = 1
  desired_size = 1
}`,
  idOf: (cluster, pool) => (pool ? `${cluster}:${pool}` : cluster),
  describe: (cluster) =>
    fixture("eks/described.txt", (text) =>
      text.replace(
        /(?<=[nN]ame": "|:(?:cluster|nodegroup|addon|podidentityassociation)\/)shop(?=["/])/g,
        cluster,
      ),
    ),
  api(_method, path) {
    if (path.startsWith("/ec2/"))
      return ec2Answer([...eks.describe("shop"), WEB_TEMPLATE, ...WITH_TEMPLATES], path);
    const [, , cluster = "", collection = "", name = cluster] = path.split("/");
    const [key = "", field = ""] = EKS_PARTS[collection] ?? [];
    const documents = cluster === "shop" ? WITH_TEMPLATES : eks.describe(cluster);
    return documents.find((document) => objectOf(document[key])[field] === name);
  },
};

/** The cluster `shop`, with a node group for each kind of launch template. */
export const WITH_TEMPLATES = [
  ...eks.describe("shop").slice(0, 1),
  ...Object.keys(SHAPES).flatMap((name) => describeShape(name)),
];

export const MOCK_CLOUDS: Record<CloudId, MockCloud> = { gke, aks, eks };
