/** Karpenter's chart keeps the controller off the nodes that Karpenter launches, so it needs other nodes. */
import { sumOf } from "../../../design/collections";
import { addPool } from "../../../design/edit";
import { inCluster, NEW_POOL } from "../../../design/path";
import { plural } from "../../../design/words";
import { fixTo } from "../../../engine/checks/hits";
import { only } from "../../../terraform/resources";
import { helmSetting } from "../compile/karpenter-values";
import { nodeCounts } from "../effective-values";
import { hasAutoMode, hasKarpenter, ownKarpenter } from "../karpenter/settings";
import { machineNamed } from "../machines";
import { SYSTEM_GROUP } from "../presets";
import { poolSchema, type EksDesign, type EksPool } from "../schema";
import { SOURCES } from "../sources";
import { canHost, placementOf, settingPairs } from "./addon-placement";
import { matchesWildcard } from "./fargate";
import type { EksRule } from "./types";

const POD_LABELS = ["app.kubernetes.io/name=karpenter", "app.kubernetes.io/instance=karpenter"];

/** Whether a node has room for the 1 vCPU and 1 GiB that the bundle's Helm values request. */
function fitsDefaultRequests(pool: EksPool): boolean {
  const machine = machineNamed(pool.machineType);
  return !machine || (machine.vcpus > 1 && machine.memoryGib >= 2);
}

function hostsOf(design: EksDesign): EksPool[] {
  const isOwn = ownKarpenter(design) !== undefined;
  const setting = (...path: string[]) => helmSetting(design, ...path);
  // A controller that is managed elsewhere may tolerate any taint.
  const placement = placementOf(
    isOwn ? setting("tolerations") : [{ operator: "Exists" }],
    setting("nodeSelector"),
  );
  const requests = (key: string) => setting("controller", "resources", "requests", key);
  const isDefaultSize = requests("cpu") === "1" && requests("memory") === "1Gi";
  return design.pools.filter(
    (pool) => canHost(pool, placement) && (!isDefaultSize || fitsDefaultRequests(pool)),
  );
}

/** The Fargate profile that takes the controller's pods. */
function profileOf(design: EksDesign, namespace: string) {
  const own = [...POD_LABELS, ...settingPairs(helmSetting(design, "podLabels"))];
  return design.cluster.fargateProfiles.find(
    ({ namespaces, labels }) =>
      namespaces.some((pattern) => matchesWildcard(pattern, namespace)) &&
      labels.every((label) => own.some((item) => matchesWildcard(label, item))),
  );
}

export const karpenterPlacement: EksRule = {
  id: "eks.karpenter-placement",
  severity: "error",
  title: "The Karpenter controller must have nodes to run on that Karpenter does not manage",
  source: SOURCES.karpenterPractices,
  designOnly: true,
  *check({ design, surviving }) {
    if (!hasKarpenter(design)) return;
    const own = ownKarpenter(design);
    const profile = own && profileOf(design, own.namespace);
    if (profile) {
      const path = inCluster("karpenter", "namespace");
      if (helmSetting(design, "serviceAccount", "annotations", "eks.amazonaws.com/role-arn")) return;
      return yield {
        path,
        source: SOURCES.podIdentity,
        message: `The Fargate profile ${profile.name} selects Karpenter's pods in ${own.namespace}, but they get their IAM role through Pod Identity, which Fargate does not support. Run the controller on a node group, in a namespace that no profile selects.`,
        fix: profileOf(design, "karpenter")
          ? undefined
          : fixTo("Use the namespace karpenter", path, "karpenter"),
      };
    }
    const hosts = hostsOf(design);
    const nodes = sumOf(hosts, (pool) => nodeCounts(pool).min);
    const hasOwnAffinity = helmSetting(design, "affinity") !== undefined;
    const replicas = Number(helmSetting(design, "replicas"));
    if (nodes > 0 && nodes < replicas && !hasOwnAffinity)
      yield {
        path: inCluster("karpenter", "replicas"),
        severity: "warning",
        message: `Karpenter has ${replicas} replicas, which each need their own node, but the node groups that can run them have a minimum of ${plural(nodes, "node")}. The other replicas may stay Pending. Add nodes, or use fewer replicas.`,
      };
    if (nodes > 0 || (!own && design.cluster.fargateProfiles.length > 0)) return;
    // An imported cluster can have nodes that its design does not show, and Auto Mode's can run it with another affinity.
    const mayRunElsewhere = design.adopted !== undefined || (hasAutoMode(design) && (!own || hasOwnAffinity));
    if (mayRunElsewhere && !own && !(surviving && hostsOf(surviving).length > 0)) return;
    const fixed = addPool(design, poolSchema.parse(SYSTEM_GROUP));
    const isSelective = helmSetting(design, "nodeSelector") !== undefined;
    yield {
      path: ["pools"],
      severity: mayRunElsewhere ? "warning" : "error",
      message: `No node group can run the Karpenter controller, and it cannot run on the nodes that it launches. Keep a Linux node group with a minimum of two nodes, at least 2 vCPUs and 2 GiB per node, ${isSelective ? "labels that match the controller's nodeSelector, " : ""}and only taints that the controller tolerates (by default, CriticalAddonsOnly).`,
      fix: only(
        hostsOf(fixed).length > 0,
        fixTo("Add a node group for the controller", NEW_POOL, fixed.pools.at(-1)),
      ),
    };
  },
};
