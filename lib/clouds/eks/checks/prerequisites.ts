/** Rules about what a change needs from things that Slipway cannot see. */
import { literalId } from "../../../design/ids";
import { inCluster, inNetwork } from "../../../design/path";
import { parseSettings } from "../../../design/settings-text";
import { listOf } from "../../../design/words";
import { isCreatedOrReplaced } from "../../../engine/checks/context";
import { fixTo } from "../../../engine/checks/hits";
import { checkPrerequisites } from "../../../engine/checks/prerequisites";
import { isInFewZones, offeringsCommand } from "../availability";
import { dnsNeedsFargate, WINDOWS_IPAM } from "../compile/addon-configuration";
import { addonAddress } from "../compile/addons";
import {
  hasTemplateCopy,
  instanceTypes,
  isWindows,
  nodeSecurityGroups,
  poolZones,
} from "../effective-values";
import { prerequisitesOf } from "../prerequisites";
import { NO_CONTROL_PLANE } from "../regions";
import { hasNewVpc } from "../schema/scope";
import { SOURCES } from "../sources";
import { isAutoMode } from "./cluster-arguments";
import type { EksRule } from "./types";

const prerequisite: EksRule = {
  id: "eks.prerequisite",
  severity: "warning",
  title:
    "Existing IAM roles, keys and networks should have the permissions and settings that the change needs",
  source: SOURCES.network,
  designOnly: true,
  check: checkPrerequisites(prerequisitesOf, ({ surviving }) => surviving),
};

const offered: EksRule = {
  id: "eks.instance-zones",
  severity: "warning",
  title: "A new node group's Availability Zones should offer its instance types",
  source: SOURCES.offerings,
  designOnly: true,
  *check({ design, plannedPools }) {
    const field = hasNewVpc({ design }) ? "zones" : "subnetIds";
    // One finding for each set of types is enough, however many groups use it.
    const reported = new Set<string>();
    for (const [pool, at, { change, was }] of plannedPools) {
      if (!isCreatedOrReplaced(change)) continue;
      const limited = poolZones(design, pool).find((zone) => NO_CONTROL_PLANE.includes(zone));
      const running = [was("instance_types")].flat();
      const doubtful = instanceTypes(pool).filter(
        (type) =>
          limited ?? (literalId(pool[field])?.length === 0 && isInFewZones(type) && !running.includes(type)),
      );
      if (doubtful.length === 0 || reported.has(doubtful.join())) continue;
      reported.add(doubtful.join());
      yield {
        path: at(field),
        message: `Node group ${pool.name} uses ${limited ?? "all of the cluster's Availability Zones"}, which may not offer ${listOf(doubtful)}. In that case, EKS fails to create the group. Limit the group to the zones that this command lists: ${offeringsCommand(design.cluster.region, doubtful)}`,
      };
    }
  },
};

const securityGroups: EksRule = {
  id: "eks.node-security-group",
  severity: "warning",
  title: "A new node group should have the same security groups as the other nodes",
  source: SOURCES.launchTemplates,
  designOnly: true,
  *check({ design, surviving, plannedPools }) {
    if (hasNewVpc({ design })) return;
    const isSet = literalId(nodeSecurityGroups(design))?.length !== 0;
    const sibling = surviving?.pools.find(
      (pool) => pool.launchTemplate.mode === "existing" && !hasTemplateCopy(surviving, pool),
    );
    for (const [{ name, launchTemplate, securityGroups: own }, at, { change }] of plannedPools) {
      if (!isCreatedOrReplaced(change) || launchTemplate.mode === "existing") continue;
      if (isSet && launchTemplate.mode === "none")
        yield {
          path: at("launchTemplate", "mode"),
          message: `Node group ${name} has no launch template, so it does not get the node security groups. Its pods may not reach CoreDNS or other pods on the other nodes.`,
          fix: fixTo("Create a launch template", at("launchTemplate", "mode"), "new"),
        };
      else if (!isSet && sibling && literalId(own?.ids ?? [])?.length === 0)
        return yield {
          path: inNetwork("nodeSecurityGroupIds"),
          message: `Node group ${name} gets only the cluster security group, so its pods may not reach CoreDNS on other nodes. Check whether the launch template of ${sibling.name} sets other security groups (terraform-aws-modules/eks does). If so, add them to “Node security groups”.`,
        };
    }
  },
};

const windowsAddresses: EksRule = {
  id: "eks.windows-ipam",
  severity: "error",
  title: "vpc-cni must be configured to assign IP addresses to Windows pods",
  source: SOURCES.windows,
  designOnly: true,
  *check({ design, plan, surviving }) {
    if (!design.pools.some(isWindows)) return;
    const change = plan.changes.find(({ address }) => address === addonAddress("vpc-cni"));
    const text = change?.after?.configuration_values;
    const i = design.cluster.addons.findIndex(({ name }) => name === "vpc-cni");
    const path = i < 0 ? inCluster("addons") : inCluster("addons", i, "configuration");
    const settings = typeof text === "string" ? parseSettings(text) : {};
    if (!settings) return;
    const value = settings[WINDOWS_IPAM];
    if (value !== undefined && value !== "true")
      yield {
        path,
        message: `The configuration of vpc-cni sets ${WINDOWS_IPAM} to ${JSON.stringify(value)}. Windows pods get an IP address only if the value is the string "true". Remove the key, and Slipway will set it correctly.`,
      };
    // What is left is an imported configuration, which the bundle writes as it was found.
    const isFirst = !surviving?.pools.some(isWindows);
    if (value === undefined && (isFirst || change?.action === "update"))
      yield {
        path,
        severity: "warning",
        message: `Windows pods get an IP address only if the configuration of vpc-cni sets ${WINDOWS_IPAM} to "true". Slipway does not change the imported configuration, so make sure that it has this key.`,
      };
  },
};

const fargateDns: EksRule = {
  id: "eks.fargate-dns",
  severity: "warning",
  title: "A cluster that runs CoreDNS on Fargate should list CoreDNS as an add-on",
  source: SOURCES.fargateDns,
  designOnly: true,
  *check({ design, surviving: before, planned }) {
    const { addons } = design.cluster;
    if (!dnsNeedsFargate(design) || (before && dnsNeedsFargate(before)) || isAutoMode(planned)) return;
    if (!addons.some(({ name }) => name === "coredns"))
      yield {
        path: inCluster("addons"),
        message:
          "The default CoreDNS pods stay Pending on a cluster that has only Fargate. Add the coredns add-on, and Slipway will configure it to run on Fargate.",
        fix: fixTo("Add coredns", inCluster("addons"), [...addons, { name: "coredns" }]),
      };
  },
};

export const PREREQUISITE_RULES = [prerequisite, offered, securityGroups, windowsAddresses, fargateDns];
