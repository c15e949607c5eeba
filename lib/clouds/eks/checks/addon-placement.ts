/** Rules about whether the add-ons' pods can be scheduled. Terraform waits 20 minutes for them and then fails. */
import { addPool } from "../../../design/edit";
import { inCluster, inPool, NEW_POOL, valueAt, type Path } from "../../../design/path";
import { listOf, plural } from "../../../design/words";
import { fixTo } from "../../../engine/checks/hits";
import { CATALOG_ADDONS } from "../addon-catalog";
import { ADDONS } from "../addons";
import { hasUnreadUserData, isWindows, maxPodsOf, nodeCounts } from "../effective-values";
import { presets } from "../presets";
import type { EksDesign, EksPool } from "../schema";
import { SOURCES } from "../sources";
import { isAutoMode } from "./cluster-arguments";
import { matchesWildcard } from "./fargate";
import { plannedAddon, plannedAddons, settingText } from "./planned-addons";
import type { EksContext, EksRule } from "./types";
import { isCniOn } from "./vpc-cni";

/** The add-ons whose Deployment tolerates only CriticalAddonsOnly by default, and where their settings are. */
const DEPLOYMENTS: { name: string; replicas: number; under?: Path }[] = [
  { name: "coredns", replicas: 2 },
  { name: "aws-ebs-csi-driver", replicas: 2, under: ["controller"] },
  { name: "metrics-server", replicas: 2 },
  { name: "snapshot-controller", replicas: 1 },
  { name: "external-dns", replicas: 1 },
];

const COREDNS_LABELS = ["k8s-app=kube-dns", "eks.amazonaws.com/component=coredns"];

/** From a chart's values. */
export const placementOf = (tolerations: unknown, nodeSelector: unknown) => ({
  tolerations: Array.isArray(tolerations)
    ? (tolerations as unknown[])
    : [{ key: "CriticalAddonsOnly", operator: "Exists" }],
  // Kubernetes and EKS set labels in their own domains, which the design does not show.
  nodeSelector: Object.entries(nodeSelector ?? {}).filter(
    ([key]) => !/(kubernetes\.io|k8s\.io|amazonaws\.com|k8s\.aws)\//.test(key),
  ),
});
type Placement = ReturnType<typeof placementOf>;

export const settingPairs = (labels: unknown) =>
  Object.entries(labels ?? {}).map(([key, value]) => `${key}=${settingText(value)}`);

interface Deployment extends Placement {
  name: string;
  replicas: number;
  podLabels: string[];
}

function deploymentsOf(context: EksContext): Deployment[] {
  return DEPLOYMENTS.flatMap(({ name, replicas, under = [] }) => {
    const addon = plannedAddon(context, name);
    // EKS installs CoreDNS even if it is not an add-on.
    if (!addon && name !== "coredns") return [];
    const setting = (key: string) => valueAt(addon?.settings, [...under, key]);
    return {
      name,
      replicas: Number(settingText(setting("replicaCount") ?? setting("replicas") ?? replicas)),
      ...placementOf(setting("tolerations"), setting("nodeSelector")),
      podLabels: settingPairs(setting("podLabels")),
    };
  });
}

function tolerates(toleration: unknown, taint: EksPool["taints"][number]): boolean {
  const text = (key: string) => settingText(valueAt(toleration, [key]));
  return (
    ["", taint.effect.replace("_", "")].includes(text("effect").toUpperCase()) &&
    (text("operator") === "Exists"
      ? ["", taint.key].includes(text("key"))
      : text("key") === taint.key && text("value") === (taint.value ?? ""))
  );
}

export const canHost = (pool: EksPool, { tolerations, nodeSelector }: Placement) =>
  !isWindows(pool) &&
  nodeCounts(pool).min > 0 &&
  pool.taints.every(
    (taint) => taint.effect === "PREFER_NO_SCHEDULE" || tolerations.some((item) => tolerates(item, taint)),
  ) &&
  // The user's own user data can add labels.
  (hasUnreadUserData(pool) || nodeSelector.every(([key, value]) => pool.labels[key] === value));

/** Slipway knows only CoreDNS's labels. Another add-on may match any selector that is not meant for CoreDNS. */
function selectsOnFargate({ cluster }: EksDesign, { name, podLabels }: Deployment): boolean {
  const selects = (labels: string[], own: string[]) =>
    labels.every((label) => own.some((item) => matchesWildcard(label, item)));
  return cluster.fargateProfiles.some(
    ({ namespaces, labels }) =>
      namespaces.some((namespace) => matchesWildcard(namespace, CATALOG_ADDONS.get(name)?.namespace ?? "")) &&
      (name === "coredns"
        ? selects(labels, [...COREDNS_LABELS, ...podLabels])
        : labels.length === 0 || !selects(labels, COREDNS_LABELS)),
  );
}

const canRun = (design: EksDesign, deployment: Deployment) =>
  selectsOnFargate(design, deployment) || design.pools.some((pool) => canHost(pool, deployment));

const somewhereToRun: EksRule = {
  id: "eks.nodes-for-addons",
  severity: "warning",
  title: "CoreDNS and other add-ons should have nodes to run on",
  source: SOURCES.coredns,
  designOnly: true,
  *check(context) {
    const { design, surviving: before, planned } = context;
    const builtIn = planned.now("compute_config.node_pools");
    const isAuto = isAutoMode(planned);
    if (isAuto && (before || (Array.isArray(builtIn) && builtIn.length > 0))) return;
    const stuck = deploymentsOf(context).filter(
      (deployment) =>
        !canRun(design, deployment) &&
        // Auto Mode has its own DNS, and an imported cluster can have nodes that its design does not show.
        !(isAuto && !plannedAddon(context, deployment.name)) &&
        !(design.adopted && before && !canRun(before, deployment)),
    );
    if (stuck.length === 0) return;
    const [general] = presets;
    const isSelective = stuck.some(({ nodeSelector }) => nodeSelector.length > 0);
    yield {
      path: isSelective ? inCluster("addons") : ["pools"],
      message: `No node can run ${listOf(stuck.map(({ name }) => name))}. The apply times out if Terraform waits for an add-on that cannot run. Keep at least one Linux node ${isSelective ? "that matches the add-on's nodeSelector and " : ""}whose taints the add-on tolerates, or run the add-on with a Fargate profile.`,
      fix: isSelective
        ? undefined
        : fixTo(
            "Add a general-purpose node group",
            NEW_POOL,
            general && addPool(design, general.pool(design)).pools.at(-1),
          ),
    };
  },
};

/** An add-on that supports EC2 but not Fargate has a DaemonSet. */
function hasDaemonSet(name: string): boolean {
  const compute = CATALOG_ADDONS.get(name)?.compute ?? [];
  return compute.includes("ec2") && !compute.includes("fargate");
}

const room: EksRule = {
  id: "eks.addon-room",
  severity: "warning",
  title: "Max pods per node should leave room for the add-ons",
  source: SOURCES.instanceTypes,
  designOnly: true,
  *check(context) {
    const { design, planned } = context;
    if (design.adopted || isAutoMode(planned) || isCniOn(context, "ENABLE_PREFIX_DELEGATION")) return;
    const deployments = deploymentsOf(context).filter((item) => !selectsOnFargate(design, item));
    const needed = deployments.reduce((sum, { replicas }) => sum + replicas, 0);
    const names = ["vpc-cni", "kube-proxy", ...plannedAddons(context).map(({ name }) => name)];
    const daemons = new Set(names.filter(hasDaemonSet)).size;
    let free = 0;
    let first: EksPool | undefined;
    for (const pool of design.pools) {
      if (!deployments.some((item) => canHost(pool, item))) continue;
      const limit = hasUnreadUserData(pool) ? undefined : maxPodsOf(pool);
      if (limit === undefined) return;
      free += nodeCounts(pool).min * Math.max(limit - daemons, 0);
      if (free >= needed) return;
      first ??= pool;
    }
    if (first)
      yield {
        path: inPool(first, "machineType"),
        message: `The add-ons need ${needed} pods, but the nodes have room for only ${plural(free, "pod")}, because each node also runs ${daemons} DaemonSet pods. Use a larger instance type, which allows more pods per node.`,
      };
  },
};

const compute: EksRule = {
  id: "eks.addon-compute",
  severity: "warning",
  title: "New add-ons should support the cluster's compute types, such as EC2 or Fargate",
  source: SOURCES.addons,
  designOnly: true,
  *check(context) {
    const { design, planned } = context;
    const kinds = Object.entries({
      ec2: design.pools.length > 0 || design.adopted,
      fargate: design.cluster.fargateProfiles.length > 0,
      auto: isAutoMode(planned),
      hybrid: planned.now("remote_network_config.remote_node_networks.cidrs"),
    }).flatMap(([kind, isUsed]) => (isUsed ? [kind] : []));
    const deployments = deploymentsOf(context);
    for (const { name, isNew, after, at } of plannedAddons(context)) {
      if (!isNew || ADDONS.get(name)?.beforeNodes) continue;
      const supported = CATALOG_ADDONS.get(name)?.compute ?? [];
      const deployment = deployments.find((item) => item.name === name);
      if (hasDaemonSet(name) && kinds.length > 0 && !kinds.some((kind) => supported.includes(kind)))
        yield {
          path: at(),
          message: `The add-on ${name} supports the compute types ${listOf(supported)}, but this cluster has only ${listOf(kinds)}. Add a node group, or remove the add-on.`,
          fix: fixTo("Remove the add-on", at()),
        };
      else if (
        valueAt(after, ["pod_identity_association", 0]) &&
        deployment &&
        selectsOnFargate(design, deployment)
      )
        yield {
          path: at(),
          source: SOURCES.podIdentity,
          message: `The controller pods of ${name} may run on Fargate, which does not support Pod Identity. Give the add-on an IRSA role, or add pod labels to the Fargate profile so that it does not match these pods.`,
        };
    }
  },
};

export const ADDON_PLACEMENT_RULES = [somewhereToRun, room, compute];
