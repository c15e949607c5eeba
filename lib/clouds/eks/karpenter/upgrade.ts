/** Karpenter's part in an upgrade: the controller goes first, and the nodes follow the control plane. */
import { nodePoolAddress } from "../../../design/karpenter-pool";
import { applyEdits, inCluster, inKarpenterPool, type Edit } from "../../../design/path";
import { capitalize, listOf } from "../../../design/words";
import type { Advice, UpgradePolicy } from "../../../engine/upgrade/policy";
import { NODE_POOL } from "../../../kubernetes/labels";
import { only, present } from "../../../terraform/resources";
import { classSpec, poolsOf } from "../../karpenter/documents";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import type { EksDesign } from "../schema";
import { upgrades } from "../upgrade-policy";
import { predates } from "./ami-dates";
import { aliasOf, eksKarpenter } from "./pools";
import { pinnedAmi } from "./presets";
import { hasKarpenter, karpenterVersion, launchesNodes, ownKarpenter } from "./settings";
import { isTooOldFor, karpenterFor } from "./versions";

/** Karpenter cannot launch a node once its pinned release has no AMI for the control plane, so the pin moves first. */
function newerPins(design: EksDesign, next: string) {
  const alias = pinnedAmi(design) && pinnedAmi({ ...design, cluster: { ...design.cluster, version: next } });
  const stale = poolsOf(design).filter(
    ({ nodeClass: { ami = "", existing } }) => !existing && ami.startsWith("al2023@") && predates(ami, next),
  );
  return alias && stale.length > 0 ? { alias, stale } : undefined;
}

const controller: UpgradePolicy<EksDesign>["controller"] = {
  name: "Karpenter",
  version: (design) => ownKarpenter(design)?.version,
  prepare(design, next, target) {
    const own = ownKarpenter(design);
    const edits: Edit[] = [];
    const titles: string[] = [];
    const notes: string[] = [];
    if (own && isTooOldFor(own.version, next)) {
      const version = karpenterFor(design.cluster.version, target);
      edits.push({ path: inCluster("karpenter", "version"), value: version });
      titles.push(`upgrade Karpenter to ${version}`);
      notes.push(
        `Karpenter ${own.version} does not support Kubernetes ${next}, so it is upgraded before the control plane.`,
        `Read the notes for each release after ${own.version} in Karpenter's upgrade guide: ${KARPENTER_SOURCES.upgrading}`,
      );
    }
    const pins = newerPins(design, next);
    if (pins) {
      const { alias, stale } = pins;
      edits.push(...stale.map((pool) => ({ path: inKarpenterPool(pool, "nodeClass", "ami"), value: alias })));
      titles.push(`pin the AMI ${alias}`);
      notes.push(
        `The pinned AMI release of ${listOf(stale.map(nodePoolAddress))} does not exist for Kubernetes ${next}. This step pins ${alias}, which exists for both versions.`,
      );
    }
    if (edits.length === 0) return undefined;
    return { value: applyEdits(design, edits), title: capitalize(titles.join("; ")), notes };
  },
};

/** The SSM parameter from which Karpenter reads a pinned release. It is published for each Kubernetes minor. */
function parameterOf(alias: string | undefined, minor: string): string | undefined {
  const [, family, release] = /^(al2023|bottlerocket)@v([\d.]+)$/.exec(alias ?? "") ?? [];
  if (!release) return undefined;
  return family === "al2023"
    ? `/aws/service/eks/optimized-ami/${minor}/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-${minor}-v${release}/image_id`
    : `/aws/service/bottlerocket/aws-k8s-${minor}/x86_64/${release}/image_id`;
}

/** The advice for a step that moves the control plane to `minor`. */
function karpenterAdvice(design: EksDesign, minor: string): Required<Advice> {
  const classes = poolsOf(design)
    .filter(({ nodeClass }) => nodeClass.kind === "EC2NodeClass" && !nodeClass.existing)
    .map((pool) => ({ pool: nodePoolAddress(pool), alias: aliasOf(classSpec(eksKarpenter, design, pool)) }));
  const fixed = classes.filter(({ alias }) => !alias).map(({ pool }) => pool);
  const parameters = [...new Set(present(classes.map(({ alias }) => parameterOf(alias, minor))))];
  const hasNodes = launchesNodes(design);
  const { version } = karpenterVersion(design);
  const upgradeFirst = present([
    only(
      hasKarpenter(design) && !ownKarpenter(design) && (!version || isTooOldFor(version, minor)),
      `Karpenter is managed elsewhere, so no step upgrades it. Before you apply this step, it must run ${karpenterFor(minor)} or another release that supports Kubernetes ${minor}.`,
    ),
  ]);
  const region = /^[a-z0-9-]+$/.test(design.cluster.region) ? ` --region ${design.cluster.region}` : "";
  return {
    notes: present([
      ...upgradeFirst,
      only(
        parameters.length > 0,
        `Each pinned AMI release must exist for Kubernetes ${minor}, or Karpenter cannot launch nodes after this step. If an aws ssm command below fails, pin a release that exists for both versions in a separate change first.`,
      ),
      only(
        fixed.length > 0,
        `The AMI of ${listOf(fixed)} is not selected by an alias, so it does not follow the control plane. After this step, select an AMI for Kubernetes ${minor}.`,
      ),
      only(
        hasKarpenter(design),
        `If the cluster has NodePools that are not in the design, Karpenter replaces their nodes after this step, provided that an alias selects their AMI. Otherwise, select an AMI for ${minor} yourself.`,
      ),
      only(
        hasNodes,
        `The apply does not wait for the nodes of NodePools to be replaced. Start the next step only when the last command below shows ${minor} on all of them.`,
      ),
    ]),
    commands: parameters.map((name) => `aws ssm get-parameter${region} --name ${name}`),
    afterwards: hasNodes ? [`kubectl get nodes -l ${NODE_POOL} -L ${NODE_POOL}`] : [],
    settledBy: { "controller-versions": upgradeFirst },
  };
}

export const upgradesWithKarpenter: UpgradePolicy<EksDesign> = {
  ...upgrades,
  controller,
  advice(design, kind, version, otherNodes) {
    const plain = upgrades.advice(design, kind, version, otherNodes);
    if (kind === "pools") return plain;
    const { notes = [], afterwards = [] } = plain;
    const own = karpenterAdvice(design, version);
    return { ...own, notes: [...notes, ...own.notes], afterwards: [...afterwards, ...own.afterwards] };
  },
};
