import { capitalize } from "../../design/words";
import type { UpgradePolicy, VersionStep } from "../../engine/upgrade/policy";
import { shellWord } from "../../terraform/quote";
import { isAutopilot, isZonal, locationOf, poolZones, surgeOf } from "./effective-values";
import { isFullVersion } from "./releases";
import type { GkeDesign } from "./schema";

/** How long GKE respects disruption budgets on one node. */
const DRAIN_MINUTES = 60;
/** GKE limits how many nodes it upgrades together. This is a cautious figure for that limit. */
export const MAX_AT_ONCE = 20;

const provisionsNodes = (design: GkeDesign) => isAutopilot(design) || design.cluster.autoProvisioning.enabled;

const placeFlags = (design: GkeDesign) =>
  `--project ${shellWord(design.cluster.project)} --location ${shellWord(locationOf(design))}`;

/** Prints the versions on offer that match this one, and fails if there is none. */
function offeredCheck(design: GkeDesign, kind: VersionStep, version: string): string {
  const { releaseChannel } = design.cluster;
  const list =
    releaseChannel === "UNSPECIFIED" || kind === "pools"
      ? `--format='value(valid${kind === "pools" ? "Node" : "Master"}Versions)'`
      : `--flatten=channels --filter=channels.channel=${releaseChannel} --format='value(channels.validVersions)'`;
  const pattern = `^${version.replaceAll(".", "\\.")}${isFullVersion(version) ? "$" : "[.-]"}`;
  return `gcloud container get-server-config ${placeFlags(design)} ${list} | tr ';' '\\n' | grep ${shellWord(pattern)}`;
}

export const upgrades: UpgradePolicy<GkeDesign> = {
  maxSkew: 2,
  // Google withdraws a patch within months, so Slipway writes only one that the user or a snapshot gave.
  designVersion: (version) => version,
  patchHelp:
    "If you enter only a minor version, GKE picks the patch version. Enter a full version if Terraform sets the version of any node pool. Otherwise every later plan will show a version change.",
  offerCheck: (design, kind, version) => ({
    notes: [
      `If gcloud container get-server-config prints nothing, do not continue: GKE does not offer ${version} to this cluster.`,
    ],
    commands: [offeredCheck(design, kind, version)],
  }),
  advice(design, kind, version) {
    const [notes, commands] = [[] as string[], [] as string[]];
    if (kind === "pools" && !isFullVersion(version)) {
      notes.push(
        `GKE picks the patch version of ${version}, and the upgrade fails if that patch is newer than the control plane's. To avoid this, run the gcloud container clusters describe command for this step, and plan the upgrade again with the version that it prints. If you continue with ${version} instead, apply this step only once. Afterward, terraform plan still shows a version change. Do not apply that plan. The difference goes away when you next export the Terraform.`,
      );
      commands.push(
        `gcloud container clusters describe ${shellWord(design.name)} ${placeFlags(design)} --format='value(currentMasterVersion)'`,
      );
    }
    if (kind === "control-plane" && provisionsNodes(design))
      notes.push(
        "GKE upgrades Autopilot and auto-provisioned nodes later, according to your maintenance windows and exclusions. That can take days, and the next step may have to wait for it.",
      );
    return { notes, commands };
  },
  floor: true,
  automatic: ({ cluster: { releaseChannel } }) =>
    releaseChannel === "UNSPECIFIED"
      ? "GKE upgrades the control plane automatically, even without a release channel."
      : `GKE upgrades the cluster automatically on the ${capitalize(releaseChannel.toLowerCase())} channel.`,
  upgradesNodesLater: (design, pool) => (pool ? pool.autoUpgrade : provisionsNodes(design)),
  selector: ({ name }) => shellWord(`cloud.google.com/gke-nodepool=${name}`),
  controlPlaneMinutes: (design) => (isZonal(design) ? 10 : 25),
  batching(design, pool, nodes) {
    const { strategy, maxSurge, maxUnavailable, batchNodes, batchSoakSeconds, soakSeconds } = pool.upgrades;
    // A surge upgrade takes one zone at a time.
    const perZone = Math.ceil(nodes / Math.max(poolZones(design, pool).length, 1));
    if (strategy === "SURGE")
      return {
        batchSize: Math.min(maxSurge + maxUnavailable, perZone, MAX_AT_ONCE),
        drainMinutes: DRAIN_MINUTES,
      };
    return {
      batchSize: batchNodes,
      // For most changes but an upgrade, GKE replaces the nodes of a blue-green pool one by one.
      drainMinutes: DRAIN_MINUTES * Math.min(batchNodes, nodes),
      batchSoakMinutes: batchSoakSeconds / 60,
      poolSoakMinutes: soakSeconds / 60,
    };
  },
  surge: (design, pool, nodes) => (pool.upgrades.strategy === "SURGE" ? surgeOf(design, pool) : nodes),
  clusterRollsNodes: true,
  sequential: true,
  undo: {
    "control-plane": { possible: false, text: "Terraform cannot downgrade a GKE control plane." },
    pools: {
      possible: true,
      text: "To roll back, pin the node pool to the previous version, if GKE still offers that version. This replaces the nodes again.",
    },
  },
};
