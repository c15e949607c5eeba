import { inside } from "../../../design/fields";
import { keepsItems, onlyAddsItems, turnsOff, turnsOn } from "../../../engine/impact/conditions";
import { rulesFor, timeouts, type RuleBody } from "../../../engine/impact/rule";
import { compareVersions } from "../../../kubernetes/versions";
import { SOURCES } from "../sources";
import { TAGS } from "./tags";

const LIFECYCLE: RuleBody[] = [
  {
    actions: ["delete", "replace"],
    level: "cluster-lost",
    reason:
      "The cluster is deleted, with its nodes and every Kubernetes object. Delete its LoadBalancer Services first, or their load balancers are left behind and block the deletion of the VPC.",
    source: SOURCES.deleteCluster,
  },
  {
    arguments: ["version"],
    when: ({ was, now }) => compareVersions(String(now), String(was)) < 0,
    level: "unknown",
    reason:
      "EKS rolls back the control plane, and pods keep running. Workloads that rely on APIs of the newer Kubernetes version may stop working.",
    source: SOURCES.rollback,
  },
  {
    arguments: ["version"],
    when: ({ model }) => model.before.unseenNodePools !== undefined,
    outsidePools: true,
    level: "unknown",
    reason:
      "After the control plane, Auto Mode drains and replaces all of its nodes, and Karpenter does so for each node class that selects its AMI by an alias. This cluster may have NodePools that Slipway cannot see, so it does not know which nodes are replaced, or how fast.",
    source: SOURCES.autoModeUpgrade,
  },
  {
    arguments: ["version"],
    level: "none",
    reason:
      "EKS upgrades the control plane with a rolling update of the API servers, so the API stays available and clients only need to reconnect. The upgrade cannot be stopped after it starts.",
    source: SOURCES.updateCluster,
  },
  {
    arguments: ["force_update_version"],
    level: "none",
    reason: "This setting takes effect only during a control plane upgrade.",
    source: SOURCES.updateCluster,
  },
  {
    arguments: ["upgrade_policy"],
    level: "none",
    reason: "This setting controls only what EKS does when standard support ends.",
    source: SOURCES.supportPolicy,
  },
  {
    arguments: ["deletion_protection"],
    level: "none",
    reason: "This setting controls only whether the cluster can be deleted.",
    source: SOURCES.deletionProtection,
  },
];

const AUTO_MODE: RuleBody[] = [
  {
    arguments: ["compute_config.enabled"],
    when: turnsOff,
    level: "unknown",
    reason: "EKS terminates every instance that Auto Mode manages. Managed node groups are not affected.",
    source: SOURCES.autoModeOff,
  },
  {
    arguments: ["kubernetes_network_config.elastic_load_balancing"],
    when: turnsOff,
    level: "unknown",
    reason: "EKS deletes every load balancer that Auto Mode manages.",
    source: SOURCES.autoModeOff,
  },
  {
    arguments: ["storage_config"],
    when: turnsOff,
    level: "unknown",
    reason: "Auto Mode stops managing its EBS volumes. The volumes are not deleted.",
    source: SOURCES.autoModeOff,
  },
  {
    arguments: ["compute_config.enabled"],
    when: turnsOn,
    level: "new-nodes",
    reason: "Auto Mode launches nodes for pods that need capacity. Existing node groups are not affected.",
    source: SOURCES.autoModeOn,
  },
  {
    arguments: ["compute_config.node_pools", "compute_config.node_role_arn"],
    when: ({ was, now }) => !was || (Array.isArray(was) && keepsItems(was, now)),
    level: "new-nodes",
    reason: "Auto Mode can launch nodes in the added node pools. Running pods are not moved.",
    source: SOURCES.autoModeOn,
  },
  {
    arguments: ["kubernetes_network_config.elastic_load_balancing", "storage_config"],
    level: "none",
    reason:
      "Existing load balancers and volumes are not affected, because Auto Mode does not take them over.",
    source: SOURCES.autoModeOn,
  },
];

const SETTINGS: RuleBody[] = [
  {
    arguments: ["encryption_config"],
    level: "none",
    reason:
      "EKS starts encrypting with the KMS key while the cluster keeps running. The key cannot be removed afterward.",
    source: SOURCES.associateKey,
  },
  {
    arguments: ["remote_network_config"],
    when: onlyAddsItems,
    level: "none",
    reason: "Hybrid nodes can join from the added CIDR ranges. Running nodes are not affected.",
    source: SOURCES.hybrid,
  },
  {
    arguments: [
      ...inside("vpc_config", "subnet_ids", "security_group_ids"),
      "enabled_cluster_log_types",
      "zonal_shift_config",
      "control_plane_scaling_config",
    ],
    level: "none",
    reason:
      "EKS updates the control plane within a few minutes, and the cluster keeps working during the update.",
    source: SOURCES.updateConfig,
  },
  TAGS,
  timeouts(SOURCES.clusterCode),
];

export const CLUSTER_IMPACTS = rulesFor("cluster", [...LIFECYCLE, ...AUTO_MODE, ...SETTINGS]);
