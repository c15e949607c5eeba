/** Rules about the Karpenter controller: its version, its credentials and its Helm values. */
import { idText } from "../../../design/ids";
import { inCluster, inKarpenterPool, type Path } from "../../../design/path";
import { settingsProblem } from "../../../design/settings-text";
import { listOf } from "../../../design/words";
import { fixTo, quoted, valueHit } from "../../../engine/checks/hits";
import { KARPENTER } from "../../../kubernetes/controller-releases";
import { compareVersions, minorOf } from "../../../kubernetes/versions";
import { only } from "../../../terraform/resources";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { classSpec } from "../../karpenter/documents";
import { ownNodeRoles } from "../karpenter/node-roles";
import { policyOf, serviceAccountOf } from "../compile/karpenter";
import { helmSetting } from "../compile/karpenter-values";
import { MAX_INLINE_POLICY } from "../compile/policy-documents";
import { accessEntries, podIdentities } from "../effective-values";
import { hasKarpenter, karpenterVersion, ownKarpenter, queueName } from "../karpenter/settings";
import {
  isNewerThanKnown,
  isTooOldFor,
  karpenterFor,
  LAST_KNOWN_MINOR,
  supportedMinors,
} from "../karpenter/versions";
import { eksKarpenter } from "../karpenter/pools";
import { SOURCES } from "../sources";
import { karpenterPlacement } from "./karpenter-placement";
import type { EksRule } from "./types";

const at = (...field: Path) => inCluster("karpenter", ...field);

const version: EksRule = {
  id: "eks.karpenter-version",
  severity: "error",
  title:
    "Karpenter must support the cluster's Kubernetes version, and must be upgraded before the control plane",
  source: KARPENTER.source,
  designOnly: true,
  *check({ design, surviving }) {
    const { path, version: release } = karpenterVersion(design);
    if (!release) return;
    const isOwn = ownKarpenter(design) !== undefined;
    const kubernetes = design.cluster.version;
    const { oldest, newest } = supportedMinors(release);
    const supports = `Karpenter ${release} supports Kubernetes 1.${oldest} to 1.${newest}, but the cluster runs ${kubernetes}.`;
    const better = karpenterFor(kubernetes);
    const fix = only(isOwn, fixTo(`Set to ${better}`, path, better));
    const running = surviving && ownKarpenter(surviving)?.version;
    const was = surviving?.cluster.version ?? kubernetes;
    if (compareVersions(release, "1") < 0 && (isOwn || design.karpenterPools))
      yield {
        path,
        fix,
        source: KARPENTER_SOURCES.upgrading,
        message: `Karpenter ${release} is older than 1.0. The bundle's YAML uses the karpenter.sh/v1 API, so it needs Karpenter 1.0 or later.`,
      };
    else if (isNewerThanKnown(release))
      yield {
        path,
        severity: "warning",
        message: `Karpenter ${release} is newer than ${KARPENTER.newest}, the last release that Slipway knows. Check that it supports Kubernetes ${kubernetes}${isOwn ? ", and that it needs no new IAM permissions" : ""}.`,
      };
    else if (isTooOldFor(release, kubernetes) || minorOf(kubernetes) < oldest)
      yield isOwn
        ? { path, fix, message: `${supports} Use Karpenter ${better}.` }
        : // The design's record of a version that is managed elsewhere can be out of date.
          {
            path,
            severity: "warning",
            message: `${supports} Install Karpenter ${better} before you apply this change, and then enter its version here.`,
          };
    else if (isOwn && running && isTooOldFor(running, kubernetes) && minorOf(kubernetes) > minorOf(was))
      yield {
        path: inCluster("version"),
        message: `Terraform upgrades the control plane to ${kubernetes} before Helm upgrades Karpenter, and Karpenter ${running} does not support ${kubernetes}. Upgrade Karpenter in this change, and the control plane in the next.`,
        fix: fixTo(`Keep Kubernetes ${was}`, inCluster("version"), was),
      };
    else if (minorOf(kubernetes) > LAST_KNOWN_MINOR)
      yield {
        path,
        severity: "warning",
        message: `${supports} Slipway knows no release that supports ${kubernetes}, so check Karpenter's compatibility matrix for a newer release.`,
      };
    else if (release === "1.8.4" && isOwn)
      yield valueHit(
        path,
        "1.8.8",
        "Karpenter 1.8.4 can fail to schedule pods that have topology spread constraints. Use a later patch release.",
        { severity: "warning", source: KARPENTER_SOURCES.upgrading },
      );
  },
};

const access: EksRule = {
  id: "eks.karpenter-access",
  severity: "error",
  title:
    "The access entries and the Pod Identity association for Karpenter and Auto Mode must be possible to create",
  source: SOURCES.accessEntries,
  designOnly: true,
  *check({ design, surviving }) {
    const roles = ownNodeRoles(design);
    if (!roles[0]) return;
    if (design.cluster.authentication === "CONFIG_MAP")
      yield {
        path: inCluster("authentication"),
        message: `The node role ${roles[0].name} needs an access entry, and the authentication mode ConfigMap allows no access entries. Use the EKS API together with the ConfigMap.`,
        fix: fixTo("Use the EKS API and ConfigMap", inCluster("authentication"), "API_AND_CONFIG_MAP"),
      };
    for (const [i, { principal }] of accessEntries(design).entries())
      if (roles.some(({ name }) => idText(principal).endsWith(`:role/${name}`)))
        yield {
          path: inCluster("accessEntries", i),
          message: `The bundle already creates an access entry for ${idText(principal)}, and a principal can have only one. Remove this entry.`,
          fix: fixTo("Remove the access entry", inCluster("accessEntries", i)),
        };
    const own = ownKarpenter(design);
    if (!own) return;
    const account = `${own.namespace}/${serviceAccountOf(design)}`;
    for (const [i, { namespace, serviceAccount }] of podIdentities(design).entries())
      if (`${namespace}/${serviceAccount}` === account)
        yield {
          path: inCluster("podIdentities", i),
          source: SOURCES.podIdentity,
          message: `The bundle already associates Karpenter's own role with the service account ${account}, which can have only one association. Remove this association, or set “Karpenter installation” to “Managed elsewhere”.`,
          fix: fixTo("Remove the association", inCluster("podIdentities", i)),
        };
    if (surviving && hasKarpenter(surviving) && !ownKarpenter(surviving))
      yield {
        path: at("mode"),
        severity: "warning",
        source: SOURCES.associationExists,
        message: `Karpenter already runs in this cluster, and the bundle's Helm values replace its current values. Copy the values that you need into “Other Helm values”. If ${account} has a Pod Identity association, delete it just before you apply, or the apply fails.`,
      };
  },
};

const nodeRole: EksRule = {
  id: "eks.karpenter-node-role",
  severity: "error",
  title: "A change must not destroy the IAM role that a Karpenter pool's running nodes use",
  source: SOURCES.accessEntries,
  designOnly: true,
  *check({ design, surviving }) {
    if (!surviving?.karpenterPools) return;
    const kept = ownNodeRoles(design).map(({ name }) => name);
    for (const { name: role } of ownNodeRoles(surviving).filter(({ name }) => !kept.includes(name))) {
      const users = surviving.karpenterPools
        .filter((old) => classSpec(eksKarpenter, surviving, old)?.role === role)
        .map(({ name }) => name);
      const pools = (design.karpenterPools ?? []).filter(({ name }) => users.includes(name));
      if (!pools[0]) continue;
      const names = listOf(pools.map(({ name }) => name));
      yield {
        path:
          ownKarpenter(surviving) && !ownKarpenter(design)
            ? at("mode")
            : inKarpenterPool(pools[0], "nodeClass"),
        message: `This change destroys the IAM role ${role} and its access entry, which the running nodes of ${names} use. They would become NotReady before they could be drained. First add pools that use another role, and then delete ${names} in a later change.`,
      };
    }
  },
};

const values: EksRule = {
  id: "eks.karpenter-values",
  severity: "error",
  title: "Karpenter's Helm values must be valid, and must agree with the bundle's AWS resources",
  source: KARPENTER_SOURCES.settings,
  designOnly: true,
  *check({ design }) {
    const text = ownKarpenter(design)?.configuration;
    if (!text) return;
    const path = at("configuration");
    const problem = settingsProblem(text);
    if (problem) return yield { path, message: `The text in “Other Helm values” ${problem}` };
    const [cluster, queue] = ["clusterName", "interruptionQueue"].map((key) =>
      helmSetting(design, "settings", key),
    );
    if (cluster !== design.name)
      yield {
        path,
        message: `settings.clusterName must be ${quoted(design.name)}, because the controller's IAM policy allows only that cluster. Remove it from “Other Helm values”.`,
      };
    if (queue !== queueName(design))
      yield {
        path,
        // An empty name turns interruption handling off.
        severity: queue ? "error" : "warning",
        message: `settings.interruptionQueue is not ${quoted(queueName(design))}, the only queue that the controller may read, so Karpenter cannot drain nodes before EC2 interrupts them. Remove it from “Other Helm values”.`,
      };
  },
};

const policySize: EksRule = {
  id: "eks.karpenter-policy-size",
  severity: "error",
  title: "The Karpenter controller's IAM policy must be within IAM's size limit",
  source: SOURCES.iamQuotas,
  designOnly: true,
  *check({ design }) {
    const last = design.karpenterPools?.at(-1);
    if (!last || !ownKarpenter(design)) return;
    const { length } = JSON.stringify(policyOf(design));
    if (length > MAX_INLINE_POLICY)
      yield {
        path: inKarpenterPool(last, "nodeClass"),
        extent: length,
        message: `The controller's IAM policy has ${length} characters, and IAM allows ${MAX_INLINE_POLICY}. It lists every role, KMS key and SSM parameter that a node class names, so use fewer different ones.`,
      };
  },
};

export const KARPENTER_CONTROLLER_RULES = [karpenterPlacement, version, access, nodeRole, values, policySize];
