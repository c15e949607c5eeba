import { listOf } from "../../../../design/words";
import { listIfAny, only } from "../../../../terraform/resources";
import { CORE_ADDONS, POD_IDENTITY_AGENT } from "../../addons";
import { AUTO_MODE_SWITCHES } from "../../checks/cluster-arguments";
import { LATEST_KARPENTER } from "../../karpenter/versions";
import type { Assume, ConfigNode } from "./config-node";
import { eksctlDefault } from "./reasons";

const LOGS = ["api", "audit", "authenticator", "controllerManager", "scheduler"];
const POLICY = /\/AmazonEKS(ClusterAdmin|Admin|AdminView|Edit|View)Policy$/;

export function draftAccess(config: ConfigNode, assume: Assume) {
  const [vpc, access, iam] = [config.at("vpc"), config.at("accessConfig"), config.at("iam")];
  const isPrivate = config.at("privateCluster", "enabled").flag() === true;
  if (isPrivate)
    assume(
      "VPC endpoints",
      true,
      "Slipway does not create VPC endpoints, so the nodes need another egress path, such as a NAT gateway.",
    );
  const endpoint = (key: string, subject: string, usual: boolean) =>
    vpc.at("clusterEndpoints", key).flag() ?? assume(subject, usual, eksctlDefault(usual ? "on" : "off"));
  const role = iam.at("serviceRoleARN").text();
  const accessEntries = access.items("accessEntries").flatMap((entry) => {
    const type = entry.at("type").text() ?? "STANDARD";
    if (!["STANDARD", "EC2_LINUX", "EC2_WINDOWS", "EC2", "HYBRID_LINUX"].includes(type))
      return entry.leave(`Slipway does not create access entries of type ${type}.`) ?? [];
    const shared = {
      type,
      principal: entry.at("principalARN").text(),
      groups: entry.at("kubernetesGroups").texts(),
    };
    const policies = entry.items("accessPolicies").flatMap((own) => {
      const policy = own.at("policyARN").text(POLICY)?.split("/").at(-1);
      if (!policy)
        return (
          own.leave(
            "Slipway does not support this access policy. It supports the ClusterAdmin, Admin, AdminView, Edit and View policies.",
          ) ?? []
        );
      own.at("accessScope", "type").text();
      return { ...shared, policy, namespaces: own.at("accessScope", "namespaces").texts() };
    });
    return policies.length > 0 ? policies : { ...shared, policy: "none", namespaces: [] };
  });
  return {
    publicEndpoint: endpoint("publicAccess", "Public endpoint access", !isPrivate),
    privateEndpoint: endpoint("privateAccess", "Private endpoint access", isPrivate),
    allowedRanges: vpc.at("publicAccessCIDRs").texts(),
    authentication:
      access.at("authenticationMode").text() ??
      assume("Authentication mode", "API_AND_CONFIG_MAP", eksctlDefault("EKS API and ConfigMap")),
    creatorIsAdmin: access.at("bootstrapClusterCreatorAdminPermissions").flag(),
    accessEntries,
    clusterRole: role && { mode: "existing", arn: role },
    oidcProvider: iam.at("withOIDC").flag(),
  };
}

export function draftOperations(config: ConfigNode, assume: Assume) {
  const logging = config.at("cloudWatch", "clusterLogging");
  const types = logging.at("enableTypes").texts();
  const keyArn = config.at("secretsEncryption", "keyARN").text();
  if (types.length === 0) assume("Control plane logs", types, eksctlDefault("no logs"));
  const days = logging.at("logRetentionInDays").text(/^(7|30|90|365)$/);
  return {
    deletionProtection:
      config.at("deletionProtection").flag() ?? assume("Deletion protection", false, eksctlDefault("off")),
    supportPolicy: config.at("upgradePolicy", "supportType").text(),
    logs: types.some((type) => type === "*" || type === "all") ? LOGS : types,
    logRetention:
      only(types.length > 0, true) &&
      (days ?? assume("Log retention", "0", eksctlDefault("logs never expire"))),
    encryption: keyArn && { mode: "existing", keyArn },
    tags: config.at("metadata", "tags").map(),
  };
}

/** A Fargate profile in a design has one set of labels, so selectors with different labels become separate profiles. */
export function draftFargate(config: ConfigNode, assume: Assume) {
  const profiles = config.items("fargateProfiles");
  const role =
    config.at("iam", "fargatePodExecutionRoleARN").text() ?? profiles[0]?.at("podExecutionRoleARN").text();
  const fargateProfiles = profiles.flatMap((profile, place) => {
    const name = profile.at("name").text() ?? `profile-${place + 1}`;
    if (role) profile.at("podExecutionRoleARN").expect(role);
    const byLabels = new Map<string, { namespaces: string[]; labels: string[] }>();
    for (const selector of profile.items("selectors")) {
      const namespace = selector.at("namespace").text();
      if (!namespace) continue;
      const labels = Object.entries(selector.at("labels").map())
        .map((entry) => entry.join("="))
        .sort();
      byLabels.set(labels.join(), {
        labels,
        namespaces: [...(byLabels.get(labels.join())?.namespaces ?? []), namespace],
      });
    }
    if (byLabels.size === 0)
      profile.leave("This Fargate profile is not imported, because it selects no namespace.");
    const own = [...byLabels.values()].map((rest, i) => ({
      name: i === 0 ? name : `${name}-${i + 1}`,
      ...rest,
    }));
    if (own.length > 1)
      assume(
        "Fargate profiles",
        own,
        `The profile ${name} is split into ${listOf(own.map((one) => one.name))}, one for each set of pod labels.`,
      );
    return own;
  });
  return { fargateProfiles, fargateRole: role };
}

/** `hasNodes` says whether the bundle makes anything for CoreDNS to run on. */
export function draftAddons(config: ConfigNode, hasNodes: boolean, assume: Assume) {
  const listed = config.items("addons").flatMap((addon) => {
    const name = addon.at("name").text();
    if (!name) return [];
    addon.at("resolveConflicts").choice({ overwrite: true });
    return {
      name,
      version: addon.at("version").text(/^v\d+\.\d+\.\d+-\S+$/),
      configuration: addon.at("configurationValues").text(),
      role: addon.at("serviceAccountRoleARN").text(),
    };
  });
  const usual = hasDefaultAddons(config)
    ? CORE_ADDONS.filter(
        (name) => (hasNodes || name !== "coredns") && !listed.some((own) => own.name === name),
      )
    : [];
  if (usual.length > 0)
    assume("Add-ons", usual, `Slipway adds ${listOf(usual)}, which eksctl also installs by default.`);
  const podIdentities = config.items("iam", "podIdentityAssociations").flatMap((own) => {
    const role = own.at("roleARN").text();
    if (!role)
      return (
        own.leave(
          "Slipway does not create the IAM role for this association. Create the role, and then add the association in the designer.",
        ) ?? []
      );
    return {
      role,
      namespace: own.at("namespace").text(),
      serviceAccount: own.at("serviceAccountName").text(),
    };
  });
  return {
    addons: [...usual.map((name) => ({ name })), ...listed],
    podIdentity: podIdentities.length > 0 || listed.some(({ name }) => name === POD_IDENTITY_AGENT),
    podIdentities,
  };
}

/** The bundle's own Karpenter resources take the place of the stack that eksctl would create. */
export function draftKarpenter(config: ConfigNode, assume: Assume) {
  const own = config.at("karpenter");
  if (!own.value) return undefined;
  own.at("createServiceAccount").flag();
  own.at("withSpotInterruptionQueue").choice({ true: true });
  const version = own.at("version").text(/^v?[1-9]\d*\.\d+\.\d+$/);
  if (!version)
    assume(
      "Karpenter version",
      version,
      `Slipway needs Karpenter 1.0 or later, so it uses ${LATEST_KARPENTER}.`,
    );
  return { enabled: true, version, namespace: "karpenter" };
}

const isAutoMode = (config: ConfigNode) => config.at("autoModeConfig", "enabled").flag() === true;

const hasDefaultAddons = (config: ConfigNode) =>
  !config.at("addonsConfig", "disableDefaultAddons").flag() && !isAutoMode(config);

function autoMode(config: ConfigNode, assume: Assume) {
  if (!isAutoMode(config)) return {};
  const pools = config.at("autoModeConfig", "nodePools");
  const role = config.at("autoModeConfig", "nodeRoleARN").text();
  const switches = Object.fromEntries(AUTO_MODE_SWITCHES.map((key) => [key, true]));
  if (!role) {
    const advice =
      "Set compute_config.node_role_arn and compute_config.node_pools in the designer's “All arguments” section.";
    pools.leave(`The built-in node pools need a node IAM role, which Slipway does not create. ${advice}`);
    return pools.value
      ? switches
      : assume(
          "Auto Mode node pools",
          switches,
          `The built-in node pools are off, because they need a node IAM role. ${advice}`,
        );
  }
  const both = ["general-purpose", "system"];
  return {
    ...switches,
    "compute_config.node_role_arn": role,
    "compute_config.node_pools": pools.value
      ? pools.texts()
      : assume("Auto Mode node pools", both, eksctlDefault("both built-in node pools")),
  };
}

/** The settings that have no field, and go under "All arguments". */
export function draftArguments(config: ConfigNode, assume: Assume) {
  const remote = (key: string) => listIfAny(config.at("remoteNetworkConfig", key, 0, "cidrs").texts());
  return {
    ...autoMode(config, assume),
    bootstrap_self_managed_addons: only(!hasDefaultAddons(config), false),
    "zonal_shift_config.enabled": config.at("zonalShiftConfig", "enabled").flag(),
    "control_plane_scaling_config.tier": config.at("controlPlaneScalingConfig", "tier").text(),
    "remote_network_config.remote_node_networks.cidrs": remote("remoteNodeNetworks"),
    "remote_network_config.remote_pod_networks.cidrs": remote("remotePodNetworks"),
  };
}
