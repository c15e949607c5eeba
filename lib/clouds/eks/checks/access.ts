import { idText } from "../../../design/ids";
import { inCluster } from "../../../design/path";
import { contains } from "../../../design/ranges";
import { fixTo } from "../../../engine/checks/hits";
import { publicRangeProblems } from "../../../engine/checks/ranges";
import { only, present } from "../../../terraform/resources";
import { accessEntries, isWindows, podIdentities, publicAccessRanges } from "../effective-values";
import { arnOf } from "../identity";
import { isKnownRegion, partitionOf } from "../regions";
import type { EksDesign, EksPool } from "../schema";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";
import { UNKNOWN_ROLE } from "./unconfirmed-groups";

const MAX_RANGES = 40;
const FOR_DOCUMENTATION = ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"];

export const isOpenToAll = ({ cluster: { publicEndpoint, allowedRanges } }: EksDesign) =>
  publicEndpoint && (allowedRanges.length === 0 || allowedRanges.includes("0.0.0.0/0"));

const endpoints: EksRule = {
  id: "eks.endpoint",
  severity: "error",
  title: "Nodes must be able to reach the API server",
  source: SOURCES.endpoint,
  *check({ design }) {
    const { publicEndpoint, privateEndpoint } = design.cluster;
    const path = inCluster("privateEndpoint");
    const fix = fixTo("Turn on private endpoint access", path, true);
    if (!privateEndpoint && !publicEndpoint)
      yield {
        path,
        message:
          "Public and private endpoint access are both off, so nothing can reach the API server. Turn on at least one.",
        fix,
      };
    if (!privateEndpoint && publicEndpoint && !isOpenToAll(design))
      yield {
        path,
        // A new VPC's public addresses cannot be known beforehand.
        severity: design.network.mode === "new" ? "error" : "warning",
        message:
          "Private endpoint access is off, so nodes use the public endpoint. They cannot join the cluster unless their public IP addresses are in the public access CIDR ranges.",
        fix,
      };
  },
};

const publicRanges: EksRule = {
  id: "eks.allowed-range",
  severity: "error",
  title: `Public access CIDR ranges must be public, and there must be at most ${MAX_RANGES}`,
  source: SOURCES.quotas,
  *check({ design }) {
    const ranges = publicAccessRanges(design);
    yield* publicRangeProblems(inCluster("allowedRanges"), ranges, MAX_RANGES);
    for (const [i, range] of ranges.entries())
      if (FOR_DOCUMENTATION.some((example) => contains(example, range)))
        yield {
          path: inCluster("allowedRanges", i),
          severity: "warning",
          message: `${range} is reserved for examples in documentation, and users report that EKS rejects it. Enter your network's real public CIDR range.`,
        };
  },
};

const lockedOut: EksRule = {
  id: "eks.locked-out",
  severity: "error",
  title: "At least one IAM principal must have admin access to the cluster",
  source: SOURCES.creatorAdmin,
  designOnly: true,
  *check({ design, surviving }) {
    const path = inCluster("creatorIsAdmin");
    // The flag counts only when the cluster is created.
    const isNew = !surviving;
    const fix = only(isNew, fixTo("Give the cluster creator admin access", path, true));
    if (design.cluster.creatorIsAdmin) return;
    if (design.cluster.authentication === "CONFIG_MAP") {
      if (isNew)
        yield {
          path,
          message: "EKS requires cluster creator admin access when the authentication mode is ConfigMap.",
          fix,
        };
    } else if (accessEntries(design).every(({ type }) => type !== "STANDARD"))
      yield {
        path,
        severity: "warning",
        source: SOURCES.accessEntries,
        message:
          "Nobody can access the cluster, because it has no standard access entry and cluster creator admin access is off. Add an access entry for an administrator.",
        fix,
      };
  },
};

/** Undefined if the bundle creates the role. */
function existingNodeRole({ cluster: { nodeRole } }: EksDesign, pool: EksPool): string | undefined {
  const role = pool.role ?? only(nodeRole.mode === "existing" && !pool.rolePolicies, nodeRole.arn);
  return role && idText(role);
}

/** No policy, and the policy that a row has by default. */
const DEFAULT_POLICIES = ["none", "AmazonEKSViewPolicy"];

const entries: EksRule = {
  id: "eks.access-entry",
  severity: "error",
  title: "Access entries must have a valid principal, type and Kubernetes groups",
  source: SOURCES.accessEntries,
  designOnly: true,
  *check({ design }) {
    const rows = accessEntries(design);
    const typeOf = new Map(rows.map(({ principal, type }) => [idText(principal), type]));
    const ofNodes = new Set(
      rows.length > 0 ? design.pools.map((pool) => existingNodeRole(design, pool)) : [],
    );
    for (const [i, { principal, type, groups, policy, namespaces }] of rows.entries()) {
      const path = inCluster("accessEntries", i);
      const fix = fixTo("Remove the access entry", path);
      const text = idText(principal);
      const reserved = groups.find((group) => group.startsWith("system:"));
      if (text.includes(":role/aws-service-role/"))
        yield { path, message: `${text} is a service-linked role, which cannot have an access entry.`, fix };
      else if (ofNodes.has(text))
        yield {
          path,
          message: `${text} is a node group's IAM role. EKS creates the access entry for that role itself, and a principal can have only one access entry.`,
          fix,
        };
      else if (typeOf.get(text) !== type)
        yield {
          path,
          message: `${text} is listed with two types, ${type} and ${typeOf.get(text)}, but a principal can have only one access entry.`,
          fix,
        };
      else if (type !== "STANDARD" && text.includes(":user/"))
        yield {
          path,
          message: `An access entry of type ${type} requires an IAM role, but ${text} is an IAM user.`,
        };
      else if (
        type !== "STANDARD" &&
        (groups.length + namespaces.length > 0 || !DEFAULT_POLICIES.includes(policy))
      )
        yield {
          path,
          severity: "warning",
          message: `An access entry of type ${type} cannot have a policy, namespaces or Kubernetes groups, so Slipway ignores these settings for ${text}.`,
          fix: fixTo("Remove its policy, namespaces and groups", path, {
            principal,
            type,
            policy: "none",
            namespaces: [],
            groups: [],
          }),
        };
      else if (reserved)
        yield {
          path,
          message: `EKS does not allow the Kubernetes group ${reserved}, because its name starts with "system:". Give the access entry a policy instead. If the role is for nodes, change the entry's type.`,
        };
      else if (policy === "none" && namespaces.length > 0)
        yield {
          path,
          severity: "warning",
          message: `The namespaces listed for ${text} have no effect. Namespaces limit the scope of an access policy, and this entry has no policy.`,
        };
    }
  },
};

const creatorTwice: EksRule = {
  id: "eks.creator-entry",
  severity: "note",
  title: "The cluster's creator should not be given a second access entry",
  source: SOURCES.accessEntries,
  designOnly: true,
  *check({ design, surviving }) {
    const path = inCluster("creatorIsAdmin");
    const admin = accessEntries(design).find(({ policy }) => policy === "AmazonEKSClusterAdminPolicy");
    if (admin && design.cluster.creatorIsAdmin && !surviving)
      yield {
        path,
        message: `If ${idText(admin.principal)} runs the first apply, EKS gives it an access entry as the cluster creator. Terraform then fails to create the entry that you listed, because it is a duplicate.`,
        fix: fixTo("Turn off cluster creator admin access", path, false),
      };
  },
};

const sharedRole: EksRule = {
  id: "eks.windows-role",
  severity: "warning",
  title: "Windows and Linux nodes should have different IAM roles",
  source: SOURCES.accessEntries,
  *check({ design, plannedPools }) {
    const linux = design.pools.filter((pool) => !isWindows(pool));
    const roles = present(linux.map((pool) => existingNodeRole(design, pool)));
    const taken = new Set(roles.filter((role) => !role.endsWith(UNKNOWN_ROLE)));
    for (const [pool, at] of plannedPools)
      if (isWindows(pool) && taken.has(existingNodeRole(design, pool) ?? ""))
        yield {
          path: at("role"),
          message: `The Windows node group ${pool.name} shares its IAM role with Linux nodes. A role's access entry is for either Linux or Windows, so give this group a separate role.`,
        };
  },
};

const arnLocation: EksRule = {
  id: "eks.arn-place",
  severity: "error",
  title: "KMS keys must be in the cluster's region, and Pod Identity roles must be in its account",
  source: SOURCES.secretsKey,
  *check({ design, plannedPools }) {
    const { region, encryption, clusterRole } = design.cluster;
    const keyRegion = only(encryption.mode === "existing", arnOf(encryption.keyArn)?.region);
    if (keyRegion && keyRegion !== region)
      yield {
        path: inCluster("encryption", "keyArn"),
        message: `The KMS key is in ${keyRegion}, but it must be in the cluster's region, ${region}.`,
      };
    for (const [{ name, diskKey, disks, launchTemplate }, at] of plannedPools) {
      if (launchTemplate.mode !== "new" || !(diskKey ?? disks)) continue;
      const keys = [diskKey, ...(disks?.extra.map(({ key }) => key) ?? [])];
      for (const [i, key] of keys.entries()) {
        const own = arnOf(key)?.region;
        if (own && own !== region)
          yield {
            path: i === 0 ? at("diskKey") : at("disks", "extra", i - 1, "key"),
            message: `The KMS key is in ${own}, but the disks of node group ${name} are in ${region}. Use a key in the same region.`,
          };
      }
    }
    const home = only(clusterRole.mode === "existing", arnOf(clusterRole.arn));
    if (home && home.partition !== partitionOf(region))
      yield {
        path: inCluster("clusterRole", "arn"),
        // An unknown region may be in a partition that Slipway does not know either.
        severity: isKnownRegion(region) || partitionOf(region) !== "aws" ? "error" : "warning",
        message: `ARNs in ${region} start with arn:${partitionOf(region)}:, but the cluster IAM role's ARN starts with arn:${home.partition}:.`,
      };
    for (const [i, { role }] of podIdentities(design).entries()) {
      const account = arnOf(role)?.account;
      if (home && account && account !== home.account)
        yield {
          path: inCluster("podIdentities", i),
          source: SOURCES.podIdentity,
          message: `The IAM role is in account ${account}, but Pod Identity accepts only roles in the cluster's account, ${home.account}.`,
        };
    }
  },
};

export const ACCESS_RULES = [
  endpoints,
  publicRanges,
  lockedOut,
  entries,
  creatorTwice,
  sharedRole,
  arnLocation,
];
