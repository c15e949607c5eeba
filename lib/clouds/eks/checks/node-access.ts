/** Rules about a node group's security groups, SSH access and own IAM role. */
import { isRef } from "../../../design/ids";
import { rangeProblem } from "../../../design/ranges";
import { fixTo, quoted, removalHit } from "../../../engine/checks/hits";
import { only } from "../../../terraform/resources";
import { NODE_POLICIES } from "../compile/identity";
import { MAX_INLINE_POLICY, policyIn } from "../compile/policy-documents";
import { efaInterfaces } from "../efa";
import { isWindows, nodeSecurityGroups } from "../effective-values";
import { hasOwnTemplate } from "../schema/node-scope";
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

export const NODE_ACCESS_RULES = [ssh, securityGroups, policies];
