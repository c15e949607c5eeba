import { turnsOff, turnsOn } from "../../../engine/impact/conditions";
import { casesOf, rulesFor, timeouts, type RuleBody } from "../../../engine/impact/rule";
import { isZero } from "../../../terraform/values";
import { SOURCES } from "../sources";
import { droppedPatchVersion } from "./patch-version";
import { reimagesAutomatically, reimaging } from "./reimaging";

const LIFECYCLE: RuleBody[] = [
  {
    actions: ["delete"],
    level: "cluster-lost",
    reason: "Azure deletes the cluster, its nodes and all of its workloads.",
    source: SOURCES.clusterCode,
  },
  {
    actions: ["replace"],
    level: "cluster-lost",
    reason: "Azure deletes the cluster, its nodes and all of its workloads. The new cluster starts empty.",
    source: SOURCES.clusterCode,
  },
  timeouts(SOURCES.clusterCode),
];

// The second of each is azurerm 3's name.
const UPGRADE_CHANNEL = ["automatic_upgrade_channel", "automatic_channel_upgrade"];
const NODE_OS_CHANNEL = ["node_os_upgrade_channel", "node_os_channel_upgrade"];

const VERSIONS: RuleBody[] = [
  droppedPatchVersion("kubernetes_version"),
  {
    arguments: ["kubernetes_version"],
    when: ({ change }) => UPGRADE_CHANNEL.some((name) => change.after?.[name]),
    level: "unknown",
    reason:
      "With an automatic upgrade channel, AKS does not support upgrading only the control plane. It may also upgrade the node pools, or reject the request.",
    source: SOURCES.autoUpgrade,
  },
  {
    arguments: ["kubernetes_version"],
    when: ({ model }) => model.before.unseenNodePools !== undefined,
    outsidePools: true,
    level: "unknown",
    reason:
      "After the control plane, AKS drains and replaces every auto-provisioned node. This cluster may have NodePools that Slipway cannot see, so it does not know how many nodes are replaced, or how fast.",
    source: SOURCES.autoProvisioning,
  },
  {
    arguments: ["kubernetes_version"],
    level: "none",
    reason:
      "AKS upgrades only the control plane, which takes about 5 to 15 minutes. If an earlier upgrade left a node pool with mixed versions, AKS also upgrades that pool.",
    source: SOURCES.controlPlane,
  },
  {
    arguments: UPGRADE_CHANNEL,
    level: "none",
    reason:
      "The apply does not affect nodes. Each later automatic upgrade drains and reimages the nodes of every node pool.",
    source: SOURCES.autoUpgrade,
  },
  ...reimaging({
    arguments: NODE_OS_CHANNEL,
    when: ({ was, now }) => was === "Unmanaged" || now === "Unmanaged",
    reason:
      "Switching the node OS upgrade channel to or from Unmanaged makes AKS drain and reimage every node.",
  }),
  {
    arguments: NODE_OS_CHANNEL,
    level: "none",
    reason:
      "The apply does not reimage nodes. The node OS upgrade channel controls how the node OS is patched from now on.",
    source: SOURCES.disruption,
  },
  {
    arguments: ["maintenance_window", "maintenance_window_auto_upgrade", "maintenance_window_node_os"],
    level: "none",
    reason: "This only changes when AKS may start automatic upgrades.",
    source: SOURCES.autoUpgrade,
  },
  {
    arguments: ["upgrade_override"],
    level: "none",
    reason:
      "This setting does not start an upgrade. While it forces upgrades, any upgrade ignores PodDisruptionBudgets.",
    source: SOURCES.forcedUpgrade,
  },
  {
    arguments: ["sku_tier"],
    level: "none",
    reason: "The pricing tier changes in a few minutes, with no downtime.",
    source: SOURCES.tiers,
  },
  {
    arguments: ["support_plan"],
    level: "none",
    reason: "Only the support plan changes. Nodes are not reimaged.",
    source: SOURCES.longTerm,
  },
];

const NODES: RuleBody[] = [
  ...reimaging({
    arguments: ["custom_ca_trust_certificates_base64"],
    reason: "AKS drains and reimages every node to change the certificates that it trusts.",
  }),
  ...reimaging({
    arguments: ["bootstrap_profile"],
    when: reimagesAutomatically,
    reason:
      "AKS drains and reimages every node to change the registry that nodes download AKS components from.",
  }),
  {
    arguments: ["bootstrap_profile"],
    level: "new-nodes",
    reason:
      "Before Kubernetes 1.37, existing nodes keep downloading AKS components from the old registry until you upgrade their node image.",
    source: SOURCES.disruption,
  },
  {
    arguments: ["windows_profile.gmsa"],
    level: "unknown",
    reason: "AKS drains and reimages the Windows nodes. Linux nodes are not affected.",
    source: SOURCES.disruption,
  },
  {
    arguments: ["auto_scaler_profile"],
    level: "none",
    reason:
      "The apply does not remove nodes. The cluster autoscaler uses the new settings for every autoscaled node pool.",
    source: SOURCES.autoscaler,
  },
];

const ADD_ONS: RuleBody[] = [
  {
    arguments: ["oms_agent", "monitor_metrics", "cost_analysis_enabled"],
    level: "none",
    reason: "This only changes which monitoring data is collected and where it is sent.",
    source: SOURCES.clusterDocs,
  },
  ...casesOf({ arguments: ["azure_policy_enabled"], source: SOURCES.guidance }, [
    {
      when: turnsOn,
      level: "unknown",
      reason:
        "Running pods are not affected, but new pods are rejected if they violate a policy with the deny effect.",
    },
    { level: "none", reason: "Azure policies are no longer enforced inside the cluster." },
  ]),
  ...casesOf({ arguments: ["key_vault_secrets_provider"], source: SOURCES.clusterDocs }, [
    {
      when: ({ change }) => isZero(change.after?.key_vault_secrets_provider),
      level: "unknown",
      reason: "AKS removes the Secrets Store CSI driver, so pods can no longer mount secrets from Key Vault.",
    },
    {
      level: "none",
      reason: "This only installs the Secrets Store CSI driver or changes its secret rotation settings.",
    },
  ]),
  ...casesOf({ arguments: ["storage_profile"], source: SOURCES.storageDrivers }, [
    {
      when: turnsOn,
      level: "none",
      reason: "AKS installs the storage driver if it is not already installed.",
    },
    {
      level: "unknown",
      reason: "If this disables a storage driver, pods that use its volumes can no longer start.",
    },
  ]),
  ...casesOf({ arguments: ["workload_autoscaler_profile"], source: SOURCES.keda }, [
    {
      when: turnsOff,
      level: "unknown",
      reason:
        "AKS removes the workload autoscaler (KEDA or VPA), so the workloads that it scales stay at their current size.",
    },
    {
      level: "none",
      reason:
        "AKS installs the workload autoscaler (KEDA or VPA), which affects only workloads that are configured to use it.",
    },
  ]),
  {
    arguments: ["web_app_routing", "ingress_application_gateway", "http_application_routing_enabled"],
    level: "unknown",
    reason:
      "AKS adds, changes or removes an ingress add-on. Traffic that enters through that add-on may be interrupted.",
    source: SOURCES.appRouting,
  },
  {
    arguments: ["service_mesh_profile"],
    level: "unknown",
    reason:
      "AKS changes the Istio add-on. Pods keep their old sidecars until you restart them, and may stop working if their Istio revision or gateway is removed.",
    source: SOURCES.istioUpgrade,
  },
  {
    arguments: ["image_cleaner_enabled", "image_cleaner_interval_hours"],
    level: "none",
    reason: "Image Cleaner removes only images that no pod uses.",
    source: SOURCES.imageCleaner,
  },
  {
    arguments: ["key_management_service"],
    level: "unknown",
    reason:
      "After the apply, you must re-encrypt every Kubernetes secret. Keep the old KMS key: without it, secrets cannot be read and the API server may stop working.",
    source: SOURCES.kms,
  },
  {
    arguments: ["tags"],
    level: "none",
    reason: "AKS updates the tags of the cluster and of the Azure resources that it created for the cluster.",
    source: SOURCES.poolTags,
  },
];

export const CLUSTER_IMPACTS = rulesFor("cluster", [...LIFECYCLE, ...VERSIONS, ...NODES, ...ADD_ONS]);
