import type { JsonObject } from "../../../engine/import/importer";
import { at, objectsAt, textAt } from "../../../engine/import/json-access";
import {
  extend,
  uses,
  type Kind,
  type PlanLinks,
  type Setting,
  type Users,
} from "../../../engine/import/plan-links";
import { CLUSTER, POOL } from "../provider-model";
import { nameIn } from "./ids";
import { controllers } from "./karpenter";

/** Reads an ID, or a name in the holder's resource group. The ID may be that of a child, such as an agent pool. */
const inGroup = (segment: string) => (text: string, setting: Setting) => {
  const isId = text.startsWith("/");
  const id = isId ? text : (setting("id") ?? setting("parent_id") ?? "");
  return {
    name: nameIn(text, segment) ?? text,
    account: (nameIn(id, "subscriptions") ?? setting("subscription_id"))?.toLowerCase(),
    place: (isId ? undefined : setting("resource_group_name")) ?? nameIn(id, "resourceGroups"),
  };
};

const byId = (...types: string[]): Kind => ({ types, namedBy: ["id"], ignoresCase: true });
const byName = (type: string, segment: string): Kind => ({
  ...byId(type),
  namedBy: ["name", "id"],
  identify: inGroup(segment),
});

const AKS = byName(CLUSTER, "managedClusters");
const NETWORK = byName("azurerm_virtual_network", "virtualNetworks");
const TABLE = byName("azurerm_route_table", "routeTables");
const SUBNET = byId("azurerm_subnet");
const NAT = byId("azurerm_nat_gateway");
const ADDRESS = byId("azurerm_public_ip");
const IDENTITY = byId("azurerm_user_assigned_identity");
const WORKSPACE = byId("azurerm_log_analytics_workspace");
const COLLECTION_RULE = byName("azurerm_monitor_data_collection_rule", "dataCollectionRules");
const GROUP: Kind = {
  ...byId("azurerm_resource_group"),
  namedBy: ["name"],
  identify: (name, setting) => ({ name, account: nameIn(setting("id") ?? "", "subscriptions") }),
};
/** A cluster may use an earlier version of a key than the one in the state. */
const KEY: Kind = {
  ...byId("azurerm_key_vault_key"),
  identify: (url) => ({ name: url.replace(/(\/keys\/[^/]+).*/, "$1") }),
};
const PRINCIPAL: Kind = {
  ...byId(CLUSTER, ...IDENTITY.types),
  namedBy: ["principal_id", "identity.principal_id", "kubelet_identity.object_id"],
};
/** Anything else on which a cluster's identity needs a role. */
const SCOPE: Kind = {
  ...byId(),
  // A key's URL has only the name of its vault.
  identify: (id) => ({ name: /^https:\/\/([^.]+)/.exec(id)?.[1] ?? nameIn(id, "vaults") ?? id }),
};
const SCOPE_ARGUMENTS = [
  "private_dns_zone_id",
  "disk_encryption_set_id",
  "key_management_service.key_vault_key_id",
  "kubelet_identity.user_assigned_identity_id",
  "network_profile.load_balancer_profile.outbound_ip_address_ids",
  "network_profile.load_balancer_profile.outbound_ip_prefix_ids",
  "default_node_pool.node_public_ip_prefix_id",
];
const CLUSTER_ROLES =
  /^((Network|Private DNS Zone|Key Vault) Contributor|Key Vault Crypto User|Managed Identity Operator|Reader)$/;

const ROLE = "azurerm_role_assignment";
const ROUTE = "azurerm_route";
const NAT_ADDRESS = "azurerm_nat_gateway_public_ip_association";
const SUBNET_NAT = "azurerm_subnet_nat_gateway_association";
const SUBNET_TABLE = "azurerm_subnet_route_table_association";
const COLLECTION = "azurerm_monitor_data_collection_rule_association";
const POOL_SUBNETS = ["vnet_subnet_id", "pod_subnet_id"];

/** A cluster does not know the principal of an identity from another root, so the role and its scope must tell. */
const mayBeClusterRole = (role: JsonObject, { cluster, neededTypes }: Users) =>
  !IDENTITY.types.some((type) => neededTypes.has(type)) &&
  CLUSTER_ROLES.test(textAt(role, "role_definition_name") ?? "") &&
  !/^(User|Group)$/.test(textAt(role, "principal_type") ?? "") &&
  cluster.some((own) => at(own, "identity.type") !== "SystemAssigned");

const azapiType = (pattern: RegExp) => (values: JsonObject) => pattern.test(textAt(values, "type") ?? "");
const isAzapiCluster = azapiType(/^Microsoft\.ContainerService\/managedClusters@/i);
const isAzapiPart = azapiType(/^Microsoft\.ContainerService\/managedClusters\//i);
const isAzapiPool = azapiType(/^Microsoft\.ContainerService\/managedClusters\/agentPools@/i);

const defaultPool = (cluster: JsonObject | undefined) =>
  objectsAt(cluster, "default_node_pool").length > 0 ? [{ path: ["default_node_pool", 0] }] : [];

export const planLinks: PlanLinks = {
  cluster: AKS,
  // Microsoft's AKS module adds four characters of a hash to the pools that it creates before it destroys.
  pool: { type: POOL, name: "name", suffixes: { node_pool_create_before_destroy: /[\da-f]{4}$/ } },
  children: [
    {
      types: [POOL],
      by: "kubernetes_cluster_id",
      subnets: { own: "vnet_subnet_id", cluster: "default_node_pool.vnet_subnet_id" },
    },
    { types: ["azapi_resource"], by: "name", when: isAzapiCluster, isCluster: true },
    { types: ["azapi_resource"], by: "parent_id", when: isAzapiPart },
    {
      types: ["azapi_update_resource", "azapi_resource_action"],
      by: "resource_id",
      when: (values) => isAzapiCluster(values) || isAzapiPart(values),
      poolName: (values) => nameIn(textAt(values, "resource_id") ?? "", "agentPools"),
    },
  ],
  links: [
    ...uses(CLUSTER, "resource_group_name", GROUP),
    ...uses(POOL, POOL_SUBNETS, SUBNET),
    ...uses(
      CLUSTER,
      POOL_SUBNETS.map((key) => `default_node_pool.${key}`),
      SUBNET,
    ),
    ...uses(CLUSTER, "api_server_access_profile.subnet_id", SUBNET),
    ...uses(SUBNET.types, "virtual_network_name", NETWORK),
    ...extend([SUBNET_NAT, SUBNET_TABLE], "subnet_id", SUBNET),
    ...uses(SUBNET_NAT, "nat_gateway_id", NAT),
    ...extend(NAT_ADDRESS, "nat_gateway_id", NAT),
    ...uses(NAT_ADDRESS, "public_ip_address_id", ADDRESS),
    ...uses(CLUSTER, "network_profile.load_balancer_profile.outbound_ip_address_ids", ADDRESS),
    ...uses(SUBNET_TABLE, "route_table_id", TABLE),
    ...extend(ROUTE, "route_table_name", TABLE),

    ...uses(CLUSTER, ["identity.identity_ids", "kubelet_identity.user_assigned_identity_id"], IDENTITY),
    ...uses(CLUSTER, SCOPE_ARGUMENTS, SCOPE),
    ...uses(POOL, "node_public_ip_prefix_id", SCOPE),
    ...extend(ROLE, "principal_id", PRINCIPAL),
    ...extend(ROLE, "scope", SUBNET, { when: mayBeClusterRole }),
    ...extend(ROLE, "scope", SCOPE, { when: mayBeClusterRole }),
    ...uses(ROLE, "principal_id", PRINCIPAL),
    ...uses(CLUSTER, "key_management_service.key_vault_key_id", KEY),

    ...uses(
      CLUSTER,
      ["oms_agent.log_analytics_workspace_id", "microsoft_defender.log_analytics_workspace_id"],
      WORKSPACE,
    ),
    ...extend(COLLECTION, "target_resource_id", AKS),
    ...uses(COLLECTION, "data_collection_rule_id", COLLECTION_RULE),
  ],
  networkTypes: [
    ...[ROUTE, NAT_ADDRESS, SUBNET_NAT, SUBNET_TABLE],
    ...[NETWORK, SUBNET, TABLE, NAT, ADDRESS].flatMap(({ types }) => types),
  ],
  inlinePools: ({ before, after }) => ({ before: defaultPool(before), after: defaultPool(after) }),
  controllers,
  unseenNodes: [
    {
      types: [CLUSTER],
      when: (cluster) => at(cluster, "node_provisioning_profile.mode") === "Auto",
      text: "Node auto-provisioning is enabled. Slipway does not count or assess the nodes that it creates.",
    },
    {
      types: [CLUSTER],
      when: (cluster) => objectsAt(cluster, "aci_connector_linux").length > 0,
      text: "The cluster has virtual nodes. Their pods run in Azure Container Instances, and Slipway does not count or assess them.",
    },
    {
      types: ["azapi_resource"],
      when: (values) => isAzapiCluster(values) || isAzapiPool(values),
      text: "The azapi provider manages this cluster or some of its node pools. Slipway cannot read azapi resources, so their nodes are not included in the capacity or the cost.",
    },
  ],
};
