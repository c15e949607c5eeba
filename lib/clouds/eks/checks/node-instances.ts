/** Rules about a node group's security groups, SSH access, placement and own IAM role. */
import { isRef } from "../../../design/ids";
import { rangeProblem } from "../../../design/ranges";
import { plural } from "../../../design/words";
import { fixTo, quoted, removalHit } from "../../../engine/checks/hits";
import { only, present } from "../../../terraform/resources";
import { NODE_POLICIES } from "../compile/identity";
import { MAX_INLINE_POLICY, policyIn } from "../compile/policy-documents";
import { efaInterfaces, efaLimit } from "../efa";
import {
  instanceTypes,
  isCapacityBlock,
  isWindows,
  nodeSecurityGroups,
  poolZones,
} from "../effective-values";
import { hasOwnTemplate } from "../schema/node-scope";
import { hasNewVpc } from "../schema/scope";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const isSource = (text: string) =>
  /^(sg|pl)-[\da-z]+$|^[\da-f]*:[\da-f:]*\/\d{1,3}$/i.test(text) || !rangeProblem(text);

const ssh: EksRule = {
  id: "eks.node-ssh",
  severity: "error",
  title: "SSH access to nodes must have a valid key, and should be limited to known sources",
  source: SOURCES.keyPairs,
  designOnly: true,
  *check({ plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!pool.ssh || !hasOwnTemplate({ pool })) continue;
      const { keyName, publicKey, sources } = pool.ssh;
      if (keyName && publicKey)
        yield removalHit(
          at("ssh", "keyName"),
          `Node group ${pool.name} has both a key pair name and a public key, but a node takes one key. Remove one of them.`,
        );
      else if (
        typeof keyName === "string" &&
        /\.(pem|ppk|pub)$|^ssh-\w+ |^key-[\da-f]{17}$|^arn:/.test(keyName)
      )
        yield {
          path: at("ssh", "keyName"),
          severity: "warning",
          message: `The key pair name of node group ${pool.name} looks like a file name, an ID or a public key. It must be the name of an EC2 key pair.`,
        };
      if (
        typeof publicKey === "string" &&
        !(isWindows(pool) ? /^ssh-rsa \S/ : /^ssh-(rsa|ed25519) \S/).test(publicKey)
      )
        yield {
          path: at("ssh", "publicKey"),
          message: `The SSH public key of node group ${pool.name} must start with ${isWindows(pool) ? "ssh-rsa on Windows" : "ssh-ed25519 or ssh-rsa"}. Enter the contents of the .pub file.`,
        };
      for (const [i, source] of sources.entries()) {
        const path = at("ssh", "sources", i);
        if (!isSource(source))
          yield {
            path,
            message: `${quoted(source)} is not a security group ID, a prefix list ID or a CIDR range such as 10.0.0.0/16.`,
          };
        else if (source.endsWith("/0"))
          yield removalHit(
            path,
            `The nodes of ${pool.name} accept ${isWindows(pool) ? "RDP" : "SSH"} from every IP address (${source}). Allow only a bastion's security group or your own CIDR range.`,
            { severity: "warning" },
          );
      }
    }
  },
};

/** The default quota of security groups for one network interface. */
const MAX_GROUPS = 5;

const securityGroups: EksRule = {
  id: "eks.group-security-groups",
  severity: "warning",
  title: "A node group's security groups should let its nodes reach the cluster, and fit the quota",
  source: SOURCES.launchTemplates,
  designOnly: true,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!pool.securityGroups || !hasOwnTemplate({ pool })) continue;
      const { ids, keepCluster } = pool.securityGroups;
      const shared = nodeSecurityGroups(design);
      const own = Number(Boolean(pool.ssh?.sources.length) || efaInterfaces(pool).length > 0);
      const path = at("securityGroups", "keepCluster");
      if (!keepCluster && (own || isRef(ids) || ids.length > 0))
        yield {
          path,
          // The group that the bundle creates for SSH and EFA allows nothing else.
          severity: only(!isRef(ids) && ids.length === 0, "error"),
          message: `The nodes of ${pool.name} are not in the cluster's security groups. They cannot join unless their own groups allow the traffic to and from the control plane and the other nodes.`,
          fix: fixTo("Keep the cluster's security groups", path, true),
        };
      const kept = keepCluster ? (isRef(shared) || shared.length === 0 ? ["cluster"] : shared) : [];
      const count = new Set([...kept, ...(isRef(ids) ? [] : ids)]).size + own;
      if (count > MAX_GROUPS)
        yield {
          path: at("securityGroups", "ids"),
          extent: count,
          message: `The nodes of ${pool.name} are in ${count} security groups, but the default quota is ${MAX_GROUPS} per network interface. Remove some, or raise the quota.`,
        };
    }
  },
};

const reservation: EksRule = {
  id: "eks.capacity-reservation",
  severity: "error",
  title: "A capacity reservation must fit the node group's instance types and capacity type",
  source: SOURCES.capacityBlocks,
  designOnly: true,
  *check({ plannedPools }) {
    for (const [pool, at, { change, was }] of plannedPools) {
      if (!pool.capacityReservation || !hasOwnTemplate({ pool })) continue;
      const { preference, id, groupArn, capacityBlock } = pool.capacityReservation;
      const field = (name: string) => at("capacityReservation", name);
      if (id && groupArn)
        yield removalHit(
          field("groupArn"),
          `Node group ${pool.name} can target a capacity reservation or a reservation group, but not both.`,
        );
      if ((id ?? groupArn) && (preference === "open" || preference === "none"))
        yield {
          path: field("preference"),
          message: `Node group ${pool.name} targets a capacity reservation, which EC2 does not allow with the preference ${preference}.`,
          fix: fixTo("Use the default preference", field("preference"), "default"),
        };
      if (pool.spot && (id || groupArn || capacityBlock || preference === "capacity-reservations-only"))
        yield {
          path: at("spot"),
          message: `Spot Instances cannot use a capacity reservation. Use On-Demand Instances for node group ${pool.name}, or remove the reservation.`,
          fix: fixTo("Use On-Demand Instances", at("spot"), false),
        };
      if (capacityBlock && !id)
        yield {
          path: field("id"),
          message: `Enter the ID of the Capacity Block for node group ${pool.name}.`,
        };
      if (capacityBlock && instanceTypes(pool).length > 1)
        yield {
          path: at("otherTypes"),
          message: `A Capacity Block has one instance type, but node group ${pool.name} has ${instanceTypes(pool).length}.`,
          fix: fixTo("Remove the additional instance types", at("otherTypes"), []),
        };
      const rolls =
        change?.action === "update" &&
        change.changedPaths.some(([name]) => name === "version" || name === "launch_template");
      if (isCapacityBlock(pool) && rolls && was("scaling_config.desired_size"))
        yield {
          path: field("capacityBlock"),
          severity: "warning",
          message: `Node group ${pool.name} uses a Capacity Block, so scale it to zero before you apply this update.`,
        };
    }
  },
};

const placement: EksRule = {
  id: "eks.node-placement",
  severity: "error",
  title: "EFA, a cluster placement group and a capacity reservation need suitable instance types in one zone",
  source: SOURCES.efa,
  designOnly: true,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      if (!(pool.efa ?? pool.placementGroup ?? pool.capacityReservation) || !hasOwnTemplate({ pool }))
        continue;
      const interfaces = efaInterfaces(pool).filter((type) => type !== "interface").length;
      const isNew = hasNewVpc({ design });
      if (pool.placementGroup?.mode === "existing" && !pool.placementGroup.name)
        yield {
          path: at("placementGroup", "name"),
          message: `Enter the name of the placement group for node group ${pool.name}.`,
        };
      const zones = poolZones(design, pool);
      const [feature] = present([
        only(pool.placementGroup?.mode === "new", "A cluster placement group"),
        only(isCapacityBlock(pool), "A Capacity Block"),
        only(pool.capacityReservation?.id, "A capacity reservation"),
        only(interfaces, "EFA traffic"),
      ]);
      if (feature && zones.length > 1)
        yield {
          path: at(isNew ? "zones" : "subnetIds"),
          severity: only(pool.placementGroup?.mode !== "new" && !isCapacityBlock(pool), "warning"),
          source: SOURCES.placementGroups,
          message: `${feature} is limited to one Availability Zone, but node group ${pool.name} is in ${zones.length}. Put the group in a single zone.`,
          fix: only(
            isNew && !pool.capacityReservation?.id,
            fixTo(`Use only ${zones[0]}`, at("zones"), zones.slice(0, 1)),
          ),
        };
      const short = instanceTypes(pool).find((type) => (efaLimit(type) ?? Infinity) < interfaces);
      const limit = short ? efaLimit(short) : undefined;
      if (short)
        yield {
          path: at("efa", limit ? "interfaces" : "enabled"),
          message: limit
            ? `Node group ${pool.name} has ${interfaces} EFA interfaces, but ${short} supports only ${plural(limit, "interface")}.`
            : `${short} does not support EFA, so the nodes of ${pool.name} cannot start. Usually only the largest sizes of an instance family support it.`,
        };
      if (efaInterfaces(pool).length > 1 && isNew && pool.public)
        yield {
          path: at("public"),
          message: `EC2 gives no public IP address to a node with several network interfaces, so the nodes of ${pool.name} cannot reach the internet from a public subnet.`,
          fix: fixTo("Use private subnets", at("public"), false),
        };
    }
  },
};

/** The default quota of managed policies for one role. */
const MAX_ATTACHED = 10;

const policies: EksRule = {
  id: "eks.node-policy",
  severity: "error",
  title: "A node group's own IAM policies must be valid, and fit IAM's limits",
  source: SOURCES.nodeRole,
  designOnly: true,
  *check({ plannedPools }) {
    for (const [{ name, role, rolePolicies }, at] of plannedPools) {
      if (!rolePolicies || role) continue;
      const path = at("rolePolicies", "document");
      const policy = policyIn(rolePolicies.document);
      const { length } = JSON.stringify(policy ?? {});
      if (rolePolicies.document && !policy?.Statement)
        yield {
          path,
          message: `The inline policy of node group ${name} must be a JSON object with a Statement.`,
        };
      else if (length > MAX_INLINE_POLICY)
        yield {
          path,
          message: `The inline policy of node group ${name} has ${length} characters, but IAM allows at most ${MAX_INLINE_POLICY}.`,
        };
      const count = new Set([
        ...Object.values(NODE_POLICIES),
        ...rolePolicies.arns.map((arn) => arn.split("/").at(-1)),
      ]).size;
      if (count > MAX_ATTACHED)
        yield {
          path: at("rolePolicies", "arns"),
          severity: "warning",
          message: `The IAM role of node group ${name} has ${count} managed policies, but the default quota is ${MAX_ATTACHED}. Remove some, or raise the quota.`,
        };
    }
  },
};

export const INSTANCE_RULES = [ssh, securityGroups, reservation, placement, policies];
