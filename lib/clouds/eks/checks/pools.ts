import { removalHit, valueHit } from "../../../engine/checks/hits";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const MAX_TAINTS = 50;

/** The kubelet does not start with a label in Kubernetes' domains, but for a few. EKS adds its own domain. */
function isReserved(key: string): boolean {
  const domain = key.slice(0, Math.max(key.indexOf("/"), 0));
  const allowed =
    /(^|\.)(node|kubelet)\.kubernetes\.io$|^(topology|(failure-domain\.)?beta)\.kubernetes\.io$/;
  return (
    domain === "eks.amazonaws.com" || (/(^|\.)(kubernetes|k8s)\.io$/.test(domain) && !allowed.test(domain))
  );
}

const labels: EksRule = {
  id: "eks.node-label",
  severity: "error",
  title: "Node labels and taints must be valid in EKS",
  source: SOURCES.createGroup,
  *check({ plannedPools }) {
    for (const [{ name, labels, taints }, at] of plannedPools) {
      if (taints.length > MAX_TAINTS)
        yield {
          path: at("taints"),
          message: `Node group ${name} has ${taints.length} taints, but EKS allows at most ${MAX_TAINTS}.`,
        };
      for (const [i, { key }] of taints.entries())
        if (key.length > 63)
          yield {
            path: at("taints", i),
            source: SOURCES.groupCode,
            message: `The taint key ${key} has ${key.length} characters, but the Terraform provider allows at most 63.`,
          };
      for (const [key, value] of Object.entries(labels)) {
        const path = at("labels", key);
        if (value === "")
          yield valueHit(path, "true", `The node label ${key} has an empty value, which EKS does not allow.`);
        else if (key.length > 63)
          yield {
            path,
            message: `The node label key ${key} has ${key.length} characters, but EKS allows at most 63.`,
          };
        else if (isReserved(key))
          yield removalHit(
            path,
            `The node label ${key} has a prefix that is reserved for Kubernetes or EKS. Use a different prefix.`,
            {
              source: SOURCES.reservedLabels,
            },
          );
      }
    }
  },
};

const SSH_KEY = "remote_access.ec2_ssh_key";

const remoteAccess: EksRule = {
  id: "eks.remote-access",
  severity: "error",
  title: "A node group with remote access must have an SSH key and no launch template",
  source: SOURCES.createGroup,
  *check({ design, plannedPools }) {
    for (const [pool, at] of plannedPools) {
      const keys = Object.keys(pool.arguments).filter((key) => key.startsWith("remote_access"));
      if (keys[0] && pool.launchTemplate.mode !== "none")
        yield {
          path: at("arguments", keys[0]),
          message: `EKS does not allow remote_access on node group ${pool.name}, because the group has a launch template. Set the SSH key in the template instead.`,
          fix: { label: "Remove remote_access", edits: keys.map((key) => ({ path: at("arguments", key) })) },
        };
      else if (keys[0] && !pool.arguments[SSH_KEY])
        yield {
          path: at("arguments", keys[0]),
          source: SOURCES.remoteAccess,
          message: `remote_access requires ec2_ssh_key. Enter a key pair name for node group ${pool.name}, or remove remote_access.`,
        };
      const name = pool.arguments[SSH_KEY];
      // A key pair may have such a name, so this is only a warning.
      if (typeof name === "string" && /\.(pem|ppk|pub)$|^ssh-\w+ |^key-[\da-f]{17}$|^arn:/.test(name))
        yield {
          path: at("arguments", SSH_KEY),
          severity: "warning",
          source: SOURCES.remoteAccess,
          message: `The ec2_ssh_key of node group ${pool.name} looks like a file name, an ID or a public key. It must be the name of an EC2 key pair in ${design.cluster.region}.`,
        };
    }
  },
};

export const POOL_RULES = [labels, remoteAccess];
