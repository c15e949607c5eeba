import type { UpgradePolicy } from "../../engine/upgrade/policy";
import { minorOf } from "../../kubernetes/versions";
import { shellWord } from "../../terraform/quote";
import { only } from "../../terraform/resources";
import { surgeOf } from "./effective-values";
import { IMAGES } from "./images";
import { hasAutoProvisioning } from "./karpenter/unseen-nodes";
import type { AksDesign } from "./schema";
import { ownsVersion } from "./schema/scope";

const hasLongTermSupport = ({ cluster }: AksDesign) => cluster.supportPlan === "AKSLongTermSupport";

export const upgrades: UpgradePolicy<AksDesign> = {
  maxSkew: 3,
  designVersion: (version) => version,
  offerCheck({ cluster }, kind, version) {
    if (kind === "pools") return {};
    const notes = [
      `If az aks get-versions prints nothing, do not continue: AKS does not offer ${version} in this region.`,
    ];
    const offered = `az aks get-versions --location ${shellWord(cluster.region)} --output table`;
    return { notes, commands: [`${offered} | grep -Fw ${shellWord(version)}`] };
  },
  advice: (design, kind) => ({
    notes: only(kind === "control-plane" && hasAutoProvisioning(design), [
      "After this step, node auto-provisioning replaces the nodes that it manages, within their disruption budgets. Wait for it to finish before the next step.",
    ]),
  }),
  proxyModeCommand: () =>
    `az aks list --query "[].{name: name, mode: networkProfile.kubeProxyConfig.mode}" --output table`,
  hasExtendedSupport: hasLongTermSupport,
  maySkip: hasLongTermSupport,
  automatic(design) {
    const { upgradeChannel } = design.cluster;
    if (!ownsVersion({ design }))
      return `AKS upgrades this cluster automatically through the ${upgradeChannel} channel.`;
    return only(upgradeChannel === "patch", "AKS installs patch versions automatically.");
  },
  obstacle: (design) =>
    only(
      !ownsVersion({ design }),
      `AKS upgrades this cluster automatically through the ${design.cluster.upgradeChannel} channel, so Terraform cannot upgrade it. To upgrade with Terraform, set the automatic upgrade channel to None. To keep automatic upgrades, wait for AKS to upgrade the cluster, and then enter its new version in the design.`,
    ),
  channel: {
    of: ({ cluster }) => only(cluster.upgradeChannel === "patch", cluster.upgradeChannel),
    set: (design, channel) => ({
      ...design,
      cluster: { ...design.cluster, upgradeChannel: channel === "patch" ? channel : "none" },
    }),
  },
  prepare(pool, version) {
    const [, last = Infinity, os] = IMAGES[pool.os] ?? [];
    // A Windows version cannot be changed in place. The step's checks report that.
    if (minorOf(version) <= last || !os) return { value: pool, notes: [] };
    return {
      value: { ...pool, os },
      notes: [
        `${pool.os} is supported only up to Kubernetes 1.${last}, so node pool ${pool.name} switches to ${os}.`,
      ],
    };
  },
  siblingObstacle: ({ cluster }, { name }) =>
    only(
      name === cluster.defaultPool,
      `${name} is the default node pool, and removing it would replace the cluster.`,
    ),
  selector: ({ name }) => shellWord(`kubernetes.azure.com/agentpool=${name}`),
  controlPlaneMinutes: () => 10,
  batching({ adopted }, pool, nodes) {
    const { maxSurge, drainMinutes, soakMinutes } = pool.upgrades;
    // An imported pool may take nodes out of service instead of adding some.
    const unavailable = adopted && /^\d+%?$/.exec(String(pool.arguments["upgrade_settings.max_unavailable"]));
    const upgrades = { ...pool.upgrades, maxSurge: unavailable?.[0] ?? maxSurge };
    return {
      batchSize: surgeOf({ ...pool, upgrades }, nodes),
      drainMinutes,
      batchSoakMinutes: pool.spot ? 0 : soakMinutes,
    };
  },
  surge: (_design, pool, nodes) => surgeOf(pool, nodes),
  clusterRollsNodes: true,
  sequential: false,
  undo: {
    "control-plane": { possible: false, text: "AKS cannot downgrade the control plane." },
    pools: { possible: true, text: "AKS can roll back a node pool within 7 days of its upgrade." },
  },
};
