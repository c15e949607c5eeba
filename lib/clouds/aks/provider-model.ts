import { valueAt } from "../../design/path";
import type { DiffOverride, ProviderModel } from "../../terraform/provider-model";
import { tableFrom } from "../../terraform/provider-table";
import { isOpaque } from "../../terraform/values";
import { normalizations } from "./normalizations";
import table from "./provider.json";

export const CLUSTER = "azurerm_kubernetes_cluster";
export const POOL = "azurerm_kubernetes_cluster_node_pool";

const diffOverrides: DiffOverride[] = [
  {
    // kubenet can be migrated to Azure CNI in place, but only to overlay mode.
    type: CLUSTER,
    path: "network_profile.network_plugin",
    outcome({ before, after, resource }) {
      const mode = valueAt(resource.after, ["network_profile", 0, "network_plugin_mode"]);
      return before === "kubenet" && after === "azure" && mode === "overlay" ? "update" : undefined;
    },
  },
  {
    // The profile's removal is ignored, except that it takes Cilium away.
    type: CLUSTER,
    path: "network_profile",
    outcome: ({ before, after }) =>
      !after && valueAt(before, [0, "network_data_plane"]) === "cilium" ? "replace" : undefined,
  },
  ...["dns_server", "root_domain"].map((name): DiffOverride => ({
    type: CLUSTER,
    path: `windows_profile.gmsa.${name}`,
    outcome: ({ before, after }) => (before && !after ? "replace" : undefined),
  })),
];

/** A bundle that creates the resource group builds the data collection rule's id from the group's id. */
const RULE_IN_OWN_GROUP =
  "${azurerm_resource_group.this.id}/providers/Microsoft.Insights/dataCollectionRules/";

export const providerModel: ProviderModel = {
  table: tableFrom(table),
  types: { cluster: CLUSTER, pool: POOL },
  reserved: ["default_node_pool", "kubernetes_cluster_id"],
  diffOverrides,
  normalizations,
  derived: {},
  respelled: (stored) =>
    isOpaque(stored) && stored.$ === "cloud" && stored.of.startsWith(RULE_IN_OWN_GROUP)
      ? { $: "cloud", of: "azurerm_monitor_data_collection_rule.insights.id" }
      : undefined,
  recomputed: { [CLUSTER]: (moved) => (moved.includes("oidc_issuer_enabled") ? ["oidc_issuer_url"] : []) },
};
