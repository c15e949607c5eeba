/** Rules about settings that apply without an error, and then do not have the effect that they seem to have. */
import { dequal as equal } from "dequal";
import { inCluster, poolNamed } from "../../../design/path";
import { fixTo, hitForPools } from "../../../engine/checks/hits";
import { minorOf } from "../../../kubernetes/versions";
import { allowsImdsV1, IMDS_TOKENS } from "../effective-values";
import { DISCOVERY_TAG as DISCOVERY, launchesNodes, ownKarpenter } from "../karpenter/settings";
import { hasOwnAmi } from "../schema/node-scope";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const TEMPLATE_VERSION = "launch_template.version";
const KEY = "encryption_config.provider.key_arn";

const keyAlias: EksRule = {
  id: "eks.key-alias",
  severity: "warning",
  title: "The secrets encryption key should be identified by its key ARN, not by an alias",
  source: SOURCES.keyAlias,
  *check({ planned: { now, was }, surviving }) {
    const key = now(KEY);
    if (typeof key === "string" && key.includes(":alias/") && !(was(KEY) && surviving))
      yield {
        path: inCluster("encryption", "keyArn"),
        message: `${key} is an alias. EKS stores the ARN of the key itself, so every later plan will show a change. Use the key ARN instead.`,
      };
  },
};

const AUTOSCALER_TAG = /^k8s\.io\/cluster-autoscaler\/node-template\/(label|taint)\/(.+)/;

const groupTags: EksRule = {
  id: "eks.group-tags",
  severity: "warning",
  title: "Node group tags may not reach the Auto Scaling group or instances that need them",
  source: SOURCES.createGroup,
  designOnly: true,
  *check({ plannedPools }) {
    const untagged = [];
    for (const [pool, at, { change }] of plannedPools) {
      const keys = Object.keys(pool.tags);
      const isEdited = change?.action === "create" || change?.changedPaths.some(([name]) => name === "tags");
      if (keys.length === 0 || !isEdited) continue;
      if (pool.launchTemplate.mode !== "new") untagged.push({ name: pool.name, path: at("tags") });
      for (const key of keys) {
        const [, kind, name = ""] = AUTOSCALER_TAG.exec(key) ?? [];
        const isSet =
          kind === "label" ? name in pool.labels : pool.taints.some((taint) => taint.key === name);
        if (kind && !isSet)
          yield {
            path: at("tags", key),
            source: SOURCES.groupTags,
            message: `Cluster Autoscaler looks for the tag ${key} on the Auto Scaling group, but EKS does not copy tags there. Set the ${kind} ${name} on node group ${pool.name} instead, and grant the autoscaler eks:DescribeNodegroup.`,
          };
      }
    }
    const message = (names: string) =>
      `The node group tags of ${names} are not applied to the EC2 instances. Instances get tags only from a launch template.`;
    for (const hit of hitForPools(untagged, message)) yield { ...hit, severity: "note" };
  },
};

const pinnedRelease: EksRule = {
  id: "eks.release-not-sent",
  severity: "warning",
  title: "A pinned Bottlerocket release should be changed together with the Kubernetes version",
  source: SOURCES.releaseNotSent,
  designOnly: true,
  *check({ poolsWithArguments }) {
    for (const [pool, , { now, was, at, change }] of poolsWithArguments) {
      const pinned = pool.arguments.release_version;
      if (!pool.amiType.startsWith("BOTTLEROCKET") || change?.action !== "update") continue;
      if (
        typeof pinned === "string" &&
        pinned === was("release_version") &&
        now("version") !== was("version")
      )
        yield {
          path: at("release_version"),
          message: `Node group ${pool.name} will upgrade to the latest Bottlerocket release instead of ${pinned}, because the Terraform provider sends release_version to EKS only when it changes. Set a different release in this change, or remove release_version.`,
          fix: fixTo("Remove release_version", at("release_version")),
        };
    }
  },
};

const discoveryTag: EksRule = {
  id: "eks.discovery-tag",
  severity: "warning",
  title: "Karpenter's discovery tag may not select the intended security group and subnets",
  source: SOURCES.securityGroupTags,
  designOnly: true,
  *check({ design, surviving }) {
    const { cluster, network } = design;
    if (ownKarpenter(design) || !cluster.tags[DISCOVERY] || surviving?.cluster.tags[DISCOVERY]) return;
    yield {
      path: inCluster("tags", DISCOVERY),
      message: `EKS does not copy the tag ${DISCOVERY} to the cluster security group${network.mode === "new" && !launchesNodes(design) ? ", and the new VPC's public subnets get the tag too" : ""}. Configure Karpenter to select the security group and subnets by ID.`,
    };
  },
};

const customImage: EksRule = {
  id: "eks.custom-image-behind",
  severity: "warning",
  title: "A cluster upgrade does not upgrade node groups that have a custom AMI",
  source: SOURCES.launchTemplates,
  *check({ surviving, design, plannedPools }) {
    const [from, to] = [surviving?.cluster.version, design.cluster.version];
    if (!from || minorOf(to) <= minorOf(from)) return;
    const behind = plannedPools.filter(([pool, , { now, was }]) => {
      if (pool.amiType !== "CUSTOM") return false;
      const old = poolNamed(surviving, pool.name);
      // Any edit of the bundle's own template makes a new version, also one that keeps the AMI.
      return hasOwnAmi({ pool })
        ? equal(old?.customAmi?.id, pool.customAmi?.id)
        : now(TEMPLATE_VERSION) === was(TEMPLATE_VERSION);
    });
    for (const isOwn of [true, false])
      yield* hitForPools(
        behind
          .filter(([pool]) => hasOwnAmi({ pool }) === isOwn)
          .map(([{ name }]) => ({ name, path: inCluster("version") })),
        (names) =>
          `The upgrade to ${to} does not change the custom AMI of ${names}, and Slipway cannot check its version skew. After the upgrade, ${isOwn ? "enter the ID of" : "switch to a launch template version with"} an AMI for ${to}.`,
      );
  },
};

const imdsV1: EksRule = {
  id: "eks.imdsv1",
  severity: "warning",
  title: "Pods can access instance metadata for as long as IMDSv1 is allowed",
  source: SOURCES.podIdentity,
  designOnly: true,
  *check({ plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (pool.podsReachMetadata || !allowsImdsV1(pool)) continue;
      const path = at("launchTemplate", "arguments", IMDS_TOKENS);
      yield {
        path,
        message: `Pods on ${pool.name} can still access instance metadata (IMDS), because ${IMDS_TOKENS} is "optional" and the hop limit does not apply to IMDSv1. Remove that argument to block them.`,
        fix: fixTo("Require IMDSv2", path),
      };
    }
  },
};

export const INEFFECTIVE_SETTING_RULES = [
  imdsV1,
  keyAlias,
  groupTags,
  discoveryTag,
  pinnedRelease,
  customImage,
];
