/** Placeholders for what a cloud assigns: the values that other resources refer to, or that a provider parses. */
import { createHash } from "node:crypto";
import type { Json } from "../../lib/design/json-value";
import type { JsonObject } from "../../lib/engine/import/importer";
import type { JsonResourceChange } from "./formats";
import { AWS_ACCOUNT, NIL_GUID } from "./isolation";

/** By attribute name, at any depth of one resource. */
export type CloudValues = Record<string, Json>;

interface ResourceInfo {
  type: string;
  /** An argument of the resource, or else of its provider. */
  arg(name: string, otherwise?: string): string;
  /** Hex digits that are the same on every run. */
  digest: string;
}

function google({ type, arg }: ResourceInfo): CloudValues {
  const [project, region, name] = [arg("project"), arg("region"), arg("name")];
  const email = `${arg("account_id")}@${project}.iam.gserviceaccount.com`;
  const paths: Record<string, string> = {
    google_compute_network: `global/networks/${name}`,
    google_compute_firewall: `global/firewalls/${name}`,
    google_compute_subnetwork: `regions/${region}/subnetworks/${name}`,
    google_compute_router: `regions/${region}/routers/${name}`,
    google_container_cluster: `locations/${arg("location")}/clusters/${name}`,
    google_service_account: `serviceAccounts/${email}`,
  };
  const id = `projects/${project}/${paths[type] ?? `${type}/${name}`}`;
  const common = { id, project, region, self_link: `https://www.googleapis.com/compute/v1/${id}` };
  if (type === "google_service_account")
    return { ...common, name: id, email, member: `serviceAccount:${email}` };
  return { ...common, tpu_ipv4_cidr_block: "10.254.0.0/20" };
}

const AZURE_TYPES: Record<string, string> = {
  azurerm_kubernetes_cluster: "Microsoft.ContainerService/managedClusters",
  azurerm_log_analytics_workspace: "Microsoft.OperationalInsights/workspaces",
  azurerm_monitor_data_collection_rule: "Microsoft.Insights/dataCollectionRules",
  azurerm_nat_gateway: "Microsoft.Network/natGateways",
  azurerm_public_ip: "Microsoft.Network/publicIPAddresses",
  azurerm_route_table: "Microsoft.Network/routeTables",
  azurerm_user_assigned_identity: "Microsoft.ManagedIdentity/userAssignedIdentities",
  azurerm_virtual_network: "Microsoft.Network/virtualNetworks",
};

function azurerm({ type, arg, digest }: ResourceInfo): CloudValues {
  const name = arg("name");
  const groups = `/subscriptions/${arg("subscription_id", NIL_GUID)}/resourceGroups`;
  const providers = `${groups}/${arg("resource_group_name")}/providers`;
  const ids: Record<string, string> = {
    azurerm_resource_group: `${groups}/${name}`,
    azurerm_subnet: `${providers}/${AZURE_TYPES.azurerm_virtual_network}/${arg("virtual_network_name")}/subnets/${name}`,
    azurerm_kubernetes_cluster_node_pool: `${arg("kubernetes_cluster_id")}/agentPools/${name}`,
  };
  const guid = NIL_GUID.slice(0, -12) + digest.slice(0, 12);
  const id = ids[type] ?? `${providers}/${AZURE_TYPES[type] ?? `Offline.Resources/${type}`}/${name}`;
  return {
    id,
    ip_address: "192.0.2.1",
    principal_id: guid,
    client_id: guid,
    object_id: guid,
    tenant_id: NIL_GUID,
  };
}

function aws({ type, arg, digest }: ResourceInfo): CloudValues {
  const id = type === "aws_launch_template" ? `lt-${digest.slice(0, 17)}` : arg("name");
  const arn = `arn:aws:iam::${AWS_ACCOUNT}:role/${id}`;
  const issuer = `https://oidc.example.com/${digest.slice(0, 32)}`;
  const common = {
    id,
    arn,
    issuer,
    region: arg("region"),
    key_id: id,
    latest_version: 1,
    default_version: 1,
  };
  // The provider cannot read a state with an empty ARN, and the next round corrects this one.
  if (type === "aws_eks_pod_identity_association") return { ...common, role_arn: arn };
  if (type === "aws_key_pair") return { ...common, key_name: id };
  if (type !== "aws_eks_cluster") return common;
  // A custom AMI's user data and a launch template's security groups read these.
  return {
    ...common,
    endpoint: `https://${digest.slice(0, 32)}.example.com`,
    data: digest,
    service_ipv4_cidr: "10.100.0.0/16",
    service_ipv6_cidr: "fd00::/108",
    cluster_security_group_id: `sg-${digest.slice(0, 17)}`,
  };
}

const CLOUDS: Record<string, (subject: ResourceInfo) => CloudValues> = { google, azurerm, aws };

/** `providers` holds each provider block's constant arguments, by the provider's name. */
export function cloudValues(
  resource: JsonResourceChange,
  providers: Record<string, JsonObject>,
): CloudValues {
  const provider = resource.provider_name.split("/").at(-1) ?? "";
  const digest = createHash("sha256").update(resource.address).digest("hex");
  const invented = `offline-${digest.slice(0, 8)}`;
  const arg = (name: string, otherwise = invented) => {
    const value = resource.change.after?.[name] ?? providers[provider]?.[name];
    return typeof value === "string" ? value : otherwise;
  };
  return { id: invented, name: invented, ...CLOUDS[provider]?.({ type: resource.type, arg, digest }) };
}
