import { ownValue } from "../../design/collections";
import { listOf } from "../../design/words";
import type { UpgradePolicy } from "../../engine/upgrade/policy";
import { minorOf, shortVersion } from "../../kubernetes/versions";
import { only, present } from "../../terraform/resources";
import { ADDON_VERSIONS, isNewer, pickAddons } from "./addon-versions";
import { surgeOf, updatedAtOnce } from "./effective-values";
import { AL2_ENDS, imageFor } from "./images";
import { hasAutoMode, hasKarpenter } from "./karpenter/settings";
import { groupNameInShell } from "./resize";
import type { EksDesign, EksPool } from "./schema";
import { hasOwnAmi } from "./schema/node-scope";

/** A profile can name namespaces with wildcards, so they are read from the running pods. */
const RESTART_FARGATE = [
  "kubectl get pods --all-namespaces -l eks.amazonaws.com/fargate-profile --no-headers -o custom-columns=:.metadata.namespace | sort -u | xargs -r -n 1 kubectl rollout restart deployment,statefulset --namespace",
  "kubectl get nodes -l eks.amazonaws.com/compute-type=fargate",
];

const sized = (pool: EksPool, count: number): EksPool => ({
  ...pool,
  size: { ...pool.size, mode: "fixed", count },
});

/** Auto Mode's nodes have DNS and the service proxy built in, so such a cluster has no add-ons for them. */
const hasOnlyAutoMode = (design: EksDesign) =>
  hasAutoMode(design) && design.pools.length === 0 && design.cluster.fargateProfiles.length === 0;

/** Records the version that a custom AMI stays on, so that the upgrade is not done until the group has a newer AMI. */
const withAmiVersions = ({ cluster, pools }: EksDesign) =>
  pools.map((pool) =>
    hasOwnAmi({ pool }) && !pool.version ? { ...pool, version: `1.${minorOf(cluster.version) - 1}` } : pool,
  );

export const upgrades: UpgradePolicy<EksDesign> = {
  maxSkew: 3,
  unversionedRemedy: "give their node group a newer AMI",
  designVersion: shortVersion,
  automatic: ({ cluster }) =>
    only(
      cluster.supportPolicy === "STANDARD",
      "EKS upgrades this cluster automatically when standard support ends.",
    ),
  advice(design, kind, version, otherNodes) {
    if (kind === "pools") return {};
    const { cluster, adopted } = design;
    const namespaces = [...new Set(cluster.fargateProfiles.flatMap((profile) => profile.namespaces))];
    // An imported cluster can have Fargate profiles that its design does not show.
    const managers = otherNodes?.map(({ manager }) => manager);
    const mayUseFargate = namespaces.length > 0 || (managers?.includes("Fargate") ?? adopted !== undefined);
    const unmanaged = managers?.filter(
      (manager) => !/Fargate|Auto Mode/.test(manager) && !(manager === "Karpenter" && hasKarpenter(design)),
    );
    const custom = design.pools.filter(({ amiType }) => amiType === "CUSTOM").map(({ name }) => name);
    const pods =
      namespaces.length > 0 ? `The Fargate pods in ${listOf(namespaces)} keep` : "Any Fargate pods keep";
    return {
      notes: present([
        only(
          mayUseFargate,
          `${pods} their old Kubernetes version until they are restarted. If a Fargate node is too old for this step, restart them first. After the apply, run the restart command below. It restarts every Deployment and StatefulSet in each namespace that has Fargate pods. Recreate any other Fargate pods yourself. Start the next step only when every Fargate node runs ${version}.`,
        ),
        only(
          custom.length > 0,
          `A custom AMI does not follow an upgrade, so the nodes of ${listOf(custom)} keep their Kubernetes version. After this step, give ${custom.length > 1 ? "each group" : "the group"} an AMI for ${version}${design.pools.some((pool) => hasOwnAmi({ pool })) ? " and update “Kubernetes version of the AMI”" : ""}. That change replaces the nodes.`,
        ),
        only(
          hasAutoMode(design),
          "After the control plane upgrade, EKS Auto Mode replaces the nodes that it manages, within their disruption budgets. Wait for it to finish before the next step.",
        ),
        unmanaged
          ? only(
              unmanaged.length > 0,
              `This step does not upgrade the nodes outside the node groups (${unmanaged.join(", ")}). Upgrade them to ${version} after this step.`,
            )
          : `This step does not upgrade self-managed${hasKarpenter(design) ? "" : ", Karpenter"} or hybrid nodes. If you have any, upgrade them to ${version} after this step.`,
      ]),
      afterwards: mayUseFargate ? RESTART_FARGATE : [],
    };
  },
  // EKS never moves an add-on itself, pinned or not.
  withControlPlane(design, picked = {}) {
    const { version, addons } = design.cluster;
    const next = addons.map((addon) => {
      const offered = ownValue(picked, addon.name);
      if (offered) return offered === addon.version ? addon : { ...addon, version: offered };
      const known = ownValue(ADDON_VERSIONS, addon.name)?.[version];
      return known && isNewer(known, addon.version) ? { ...addon, version: known } : addon;
    });
    const moved = next
      .filter((addon, i) => addon !== addons[i])
      .map((addon) => `${addon.name} to ${addon.version}`);
    const others = addons
      .filter(({ name }) => !ownValue(picked, name) && !ADDON_VERSIONS[name]?.[version])
      .map(({ name }) => name);
    const checkOthers = `This step does not upgrade ${listOf(others)}. To check that the installed add-on versions support Kubernetes ${version}, run: aws eks describe-addon-versions --kubernetes-version ${version}`;
    const unmanaged = Object.keys(ADDON_VERSIONS).filter(
      (name) => !addons.some((addon) => addon.name === name),
    );
    return {
      value: { ...design, cluster: { ...design.cluster, addons: next }, pools: withAmiVersions(design) },
      settledBy: only(others.length > 0, { "addon-versions": [checkOthers] }),
      notes: present([
        only(moved.length > 0, `After the control plane, this step upgrades ${listOf(moved)}.`),
        only(others.length > 0, checkOthers),
        only(
          unmanaged.length > 0 && !hasOnlyAutoMode(design),
          `Slipway does not manage ${listOf(unmanaged)} on this cluster. If ${unmanaged.length > 1 ? "they are installed, upgrade them" : "it is installed, upgrade it"} yourself after this step.`,
        ),
      ]),
    };
  },
  pickAddons,
  proxyVersion: ({ cluster }) => cluster.addons.find(({ name }) => name === "kube-proxy")?.version,
  proxyModeCommand: () => "kubectl get configmap kube-proxy-config -n kube-system -o yaml | grep mode:",
  prepare(pool, version) {
    const { release_version: release, ...others } = pool.arguments;
    const retired = pool.amiType.startsWith("AL2_") && minorOf(version) > AL2_ENDS;
    if (!retired && !release) return { value: pool, notes: [] };
    return {
      value: {
        ...pool,
        arguments: others,
        amiType: retired ? imageFor("AL2023", pool.machineType) : pool.amiType,
      },
      notes: present([
        only(
          retired,
          `Amazon Linux 2 is available only up to Kubernetes 1.${AL2_ENDS}, so ${pool.name} is replaced by a new node group on Amazon Linux 2023.`,
        ),
        only(
          retired && pool.userData,
          `Check that the user data of ${pool.name} works on Amazon Linux 2023, where nodeadm has replaced /etc/eks/bootstrap.sh.`,
        ),
        only(
          release,
          `This step removes the pinned AMI release (release_version) of ${pool.name}, because that release is for the old Kubernetes version.`,
        ),
      ]),
    };
  },
  selector: (pool) => `eks.amazonaws.com/nodegroup=${groupNameInShell(pool)}`,
  controlPlaneMinutes: () => 10,
  // EKS gives a new node 15 minutes to join, and an old node's pods 15 minutes to leave.
  batching: (_design, pool, nodes) => ({ batchSize: updatedAtOnce(sized(pool, nodes)), drainMinutes: 30 }),
  surge: (design, pool, nodes) => surgeOf(design, sized(pool, nodes)),
  clusterRollsNodes: false,
  sequential: false,
  undo: {
    "control-plane": {
      possible: true,
      text: "EKS can roll back the control plane by one minor version within 7 days. Roll back the node groups first.",
    },
    pools: {
      possible: true,
      text: "Node groups can be rolled back only together with the control plane, within 7 days of its upgrade.",
    },
  },
};
