/** Finds what pods have on their current nodes and lack on the nodes that this change moves them to. */
import { isAssumed } from "../../../design/assumed";
import { idText, isRef, literalId } from "../../../design/ids";
import { inPool, poolNamed, type Fix, type Path } from "../../../design/path";
import { listOf } from "../../../design/words";
import type { Hit, Severity } from "../../../engine/checks/rule";
import type { ResourceChange } from "../../../terraform/plan/plan";
import { only } from "../../../terraform/resources";
import {
  allowsImdsV1,
  hasTemplateCopy,
  isWindows,
  knownSubnetsIn,
  nodeSecurityGroups,
  poolSubnetIds,
  poolZones,
} from "../effective-values";
import { hasNeuron, hasNvidia, isArm } from "../machines";
import type { EksDesign, EksPool } from "../schema";
import { familyOf } from "../schema/node-scope";
import { hasNewVpc } from "../schema/scope";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

interface NodeFeature {
  field(pool: EksPool, design: EksDesign): Path;
  source: string;
  severity?: Severity;
  /** What a group's nodes provide. Undefined when Slipway cannot tell. */
  of(pool: EksPool, design: EksDesign): string[] | undefined;
  /** Where else to look for it: in the groups that take over from a removed one, or in any group at all. */
  scope?: "successors" | "cluster";
  message(name: string, lost: string, before: EksDesign): string;
  fix?(at: (...field: Path) => Path): Fix;
}

const has = (condition: boolean) => (condition ? ["yes"] : []);

/** EKS's own launch template has a hop limit of 2, except on Amazon Linux 2023. The user's may have either. */
const mayReachMetadata = (pool: EksPool) =>
  pool.launchTemplate.mode === "new"
    ? pool.podsReachMetadata || allowsImdsV1(pool)
    : pool.launchTemplate.mode === "existing" || !pool.amiType.startsWith("AL2023");

function allZones(pool: EksPool, design: EksDesign): string[] | undefined {
  const ids = poolSubnetIds(design, pool);
  const isKnown =
    hasNewVpc({ design }) ||
    knownSubnetsIn(design, ids).filter(({ zone }) => zone).length === literalId(ids)?.length;
  return only(isKnown, poolZones(design, pool));
}

function securityGroupsOf(pool: EksPool, design: EksDesign): string[] | undefined {
  const { mode } = pool.launchTemplate;
  const shared = mode === "new" ? nodeSecurityGroups(design) : [];
  const { ids = [], keepCluster = true } = only(mode === "new", pool.securityGroups) ?? {};
  if (mode === "existing" || isRef(shared) || isRef(ids)) return undefined;
  const cluster =
    keepCluster && shared.length > 0
      ? shared
      : ["the cluster security group (unless you list it under Node security groups)"];
  return keepCluster || ids.length === 0 ? [...cluster, ...ids] : ids;
}

const FEATURES: NodeFeature[] = [
  {
    field: ({ launchTemplate }) =>
      launchTemplate.mode === "new" ? ["podsReachMetadata"] : ["launchTemplate", "mode"],
    source: SOURCES.al2023,
    scope: "successors",
    of: (pool) => has(mayReachMetadata(pool)),
    message: (name) =>
      `After this change, pods from node group ${name} cannot access instance metadata (IMDS), because the new nodes have a hop limit of 1. Pods that read credentials, the region or the VPC ID from IMDS will fail, such as the AWS Load Balancer Controller. First give those pods a Pod Identity or IRSA role, and configure their region and VPC ID.`,
    fix: (at) => ({
      label: "Allow pods to access IMDS",
      edits: [
        { path: at("launchTemplate", "mode"), value: "new" },
        { path: at("podsReachMetadata"), value: true },
      ],
    }),
  },
  {
    field: () => ["amiType"],
    source: SOURCES.al2023,
    severity: "note",
    scope: "successors",
    of: (pool) => only(familyOf(pool) !== "OTHER", has(familyOf(pool) === "AL2")),
    message: (name) =>
      `Pods from node group ${name} move from Amazon Linux 2 to nodes that use cgroup v2 and disable IMDSv1 by default. Update old AWS SDKs, and old Java and .NET runtimes, which misread their memory limit under cgroup v2.`,
  },
  {
    field: () => ["launchTemplate", "mode"],
    source: SOURCES.launchTemplates,
    of: ({ launchTemplate }) => has(launchTemplate.mode === "existing"),
    message: (name, _, before) =>
      hasTemplateCopy(before, poolNamed(before, name))
        ? `The new nodes of node group ${name} get only the settings that the group's fields have. They lose the old launch template's other settings, such as instance tags or detailed monitoring.`
        : `The new nodes of node group ${name} do not get the settings of the old launch template, such as user data, kubelet arguments, extra volumes and an SSH key.`,
  },
  {
    field: ({ launchTemplate }) => [launchTemplate.mode === "new" ? "userData" : "launchTemplate", "mode"],
    source: SOURCES.launchTemplates,
    of: (pool, design) =>
      only(
        pool.launchTemplate.mode !== "existing" || hasTemplateCopy(design, pool),
        has(pool.launchTemplate.mode !== "none" && (pool.userData?.mode ?? "generated") !== "generated"),
      ),
    message: (name) =>
      `The new nodes of node group ${name} do not get its old user data. They lose whatever it sets up, such as kubelet settings, mounts, a proxy or certificates. Check that the group's commands and kubelet fields cover what the pods need.`,
  },
  {
    field: () => ["launchTemplate", "mode"],
    source: SOURCES.launchTemplates,
    of: securityGroupsOf,
    message: (name, lost) =>
      `The new nodes of node group ${name} are not in ${lost}. Their pods lose any network access that depends on those security group rules, such as access to a database or to other nodes.`,
  },
  {
    field: () => ["machineType"],
    source: SOURCES.instanceTypes,
    of: (pool, design) =>
      only(!isAssumed(design, ["machineType"], pool), [
        `${isWindows(pool) ? "windows" : "linux"}/${isArm(pool.machineType) ? "arm64" : "amd64"}`,
      ]),
    message: (name, lost) =>
      `The new nodes of node group ${name} cannot run ${lost} images. Pods whose images are built only for that platform will not start on them.`,
  },
  {
    field: () => ["machineType"],
    source: SOURCES.instanceTypes,
    of: ({ machineType }) =>
      hasNvidia(machineType) ? ["NVIDIA GPUs"] : hasNeuron(machineType) ? ["Neuron devices"] : [],
    message: (name, lost) =>
      `The new nodes of node group ${name} have no ${lost}. Pods that request these devices stay Pending unless another node group has them.`,
  },
  {
    field: () => ["role"],
    source: SOURCES.nodeRole,
    of: (pool, { cluster: { nodeRole } }) => [
      idText(
        pool.role ??
          only(pool.rolePolicies, `the IAM role of node group ${pool.name}`) ??
          only(nodeRole.mode === "existing", nodeRole.arn) ??
          "the generated node IAM role",
      ),
    ],
    message: (name, lost) =>
      `The new nodes of node group ${name} no longer use ${lost}. Image pulls and pods that rely on that role will fail unless the new role has the same permissions.`,
  },
  {
    field: (_, design) => [hasNewVpc({ design }) ? "zones" : "subnetIds"],
    source: SOURCES.groups,
    scope: "cluster",
    of: allZones,
    message: (name, lost) =>
      `After this change, no node group runs in ${lost}. Pods from node group ${name} that have an EBS volume there stay Pending, because a volume cannot move to another Availability Zone.`,
  },
  {
    field: () => ["public"],
    source: SOURCES.network,
    of: (pool, design) =>
      only(hasNewVpc({ design }), [pool.public ? "their node's public IP address" : "the NAT gateway"]),
    message: (name, lost) =>
      `Pods in node group ${name} no longer reach the internet through ${lost}. Update any allowlist that contains the old source IP address.`,
  },
  {
    field: () => ["labels"],
    source: SOURCES.updateBehaviour,
    of: ({ labels }) => Object.entries(labels).map(([key, value]) => `${key}=${value}`),
    message: (name, lost) =>
      `This change replaces the nodes of node group ${name} and removes ${lost} from the node labels. Pods that select a removed label stay Pending unless another node group has that label.`,
  },
];

const movesPods = (change?: ResourceChange) =>
  change?.action === "replace" ||
  (change?.action === "update" &&
    change.changedPaths.some(
      ([name]) => name === "launch_template" || name === "version" || name === "release_version",
    ));

/** Everything that these groups provide together, or undefined if that is not known. */
function providedBy(feature: NodeFeature, pools: EksPool[], design: EksDesign): Set<string> | undefined {
  const lists = pools.map((pool) => feature.of(pool, design));
  return only(pools.length > 0 && !lists.includes(undefined), new Set(lists.flatMap((list) => list ?? [])));
}

export const podLosses: EksRule = {
  id: "eks.pods-lose",
  severity: "warning",
  title:
    "Pods that move to new nodes may lose a feature that they rely on, such as access to instance metadata",
  source: SOURCES.al2023,
  *check({ design, surviving: before, plannedPools }): Iterable<Hit> {
    if (!before) return;
    const removed = before.pools.filter(({ name }) => !poolNamed(design, name));
    const added = design.pools.filter(({ name }) => !poolNamed(before, name));
    const moving = plannedPools.filter(([, , { change }]) => movesPods(change));
    const first =
      removed.length === 0 && before.pools.length > 0 && added.find((pool) => !mayReachMetadata(pool));
    if (first && before.pools.every(mayReachMetadata))
      yield {
        path: inPool(first, "launchTemplate", "mode"),
        message: `Pods on the new node group ${first.name} cannot access instance metadata (IMDS), although the existing groups may allow it. First give pods that use IMDS a Pod Identity or IRSA role, or allow IMDS access on this group.`,
      };
    if (moving.length + removed.length === 0) return;
    for (const feature of FEATURES) {
      const { scope, severity, source } = feature;
      const others = scope === "successors" && added.length > 0 ? added : design.pools;
      const elsewhere = scope && providedBy(feature, others, design);
      const hits = (was: EksPool | undefined, now: Set<string> | undefined, path: Path, fix?: Fix) => {
        const lost = (was && now && feature.of(was, before)?.filter((item) => !now.has(item))) ?? [];
        return was && lost.length > 0
          ? [{ path, severity, source, fix, message: feature.message(was.name, listOf(lost), before) }]
          : [];
      };
      for (const [pool, at] of moving) {
        const now = scope === "cluster" ? elsewhere : providedBy(feature, [pool], design);
        yield* hits(poolNamed(before, pool.name), now, at(...feature.field(pool, design)), feature.fix?.(at));
      }
      for (const pool of removed) yield* hits(pool, elsewhere, ["pools"]);
    }
  },
};
