/** What Karpenter's Terraform, its Helm values and the node classes must agree on. YAML can hold only literal values. */
import { shortHash } from "../../../design/hash";
import { isRef, type Ref } from "../../../design/ids";
import type { Json } from "../../../design/json-value";
import type { EksDesign, EksKarpenterPool } from "../schema";
import { hasNewVpc } from "../schema/scope";

export const DISCOVERY_TAG = "karpenter.sh/discovery";

export const hasAutoMode = ({ cluster }: EksDesign) => cluster.arguments["compute_config.enabled"] === true;

export const hasKarpenter = ({ cluster }: EksDesign) => cluster.karpenter?.enabled === true;

/** Whether node classes may select the subnets of a new VPC. */
export const launchesNodes = (design: EksDesign) =>
  hasKarpenter(design) || design.karpenterPools !== undefined;

/** It reads the fields and not the YAML, so that the add-ons can be worked out without it. */
export const isWindowsPool = ({ nodeClass: { kind, ami = "", amiFamily } }: EksKarpenterPool) =>
  kind === "EC2NodeClass" && (ami.startsWith("windows") || amiFamily.startsWith("Windows"));

/** Karpenter's settings, if the bundle installs it. */
export const ownKarpenter = ({ cluster: { karpenter } }: EksDesign) =>
  karpenter?.enabled && karpenter.mode === "new" ? karpenter : undefined;

/** The field that holds the controller's version, and that version if it is known. */
export function karpenterVersion({ cluster: { karpenter } }: EksDesign) {
  const key = karpenter?.mode === "existing" ? "installedVersion" : "version";
  return { path: ["cluster", "karpenter", key], version: karpenter?.enabled ? karpenter[key] : undefined };
}

/** Shortens the cluster's name where the whole would be too long. A digest keeps it distinct. */
export function fittedName(prefix: string, name: string, suffix: string, limit: number): string {
  const room = limit - prefix.length - suffix.length;
  return prefix + (name.length > room ? `${name.slice(0, room - 7)}-${shortHash(name, 6)}` : name) + suffix;
}

/** IAM names are global, and two regions can have clusters with the same name. */
export const roleName = ({ name, cluster }: EksDesign, purpose: string) =>
  fittedName(`${purpose}-`, name, `-${cluster.region}`, 64);

export const queueName = ({ name }: EksDesign) => fittedName("Karpenter-", name, "", 80);

const byId = (ids: string[] | Ref) =>
  isRef(ids) || ids.length === 0 ? undefined : ids.map((id) => ({ id }));

/** The defaults of a node class. A role is undefined where the design names none. */
export function karpenterNames(design: EksDesign) {
  const { name, cluster, network } = design;
  const isOwn = ownKarpenter(design) !== undefined;
  const isNewVpc = hasNewVpc({ design });
  const discovery = [{ tags: { [DISCOVERY_TAG]: name } }];
  const groups = isNewVpc ? [] : network.nodeSecurityGroupIds;
  // Existing subnets are selected by ID: other clusters may share them, and their owner's Terraform would remove a tag.
  const subnetSelectorTerms: Json[] = (isNewVpc ? undefined : byId(network.subnetIds)) ?? discovery;
  // EKS itself puts aws:eks:cluster-name on the cluster security group.
  const securityGroupSelectorTerms: Json[] =
    byId(groups) ?? (isOwn || isRef(groups) ? discovery : [{ tags: { "aws:eks:cluster-name": name } }]);
  const autoModeArn = cluster.arguments["compute_config.node_role_arn"];
  return {
    nodeRole: isOwn ? roleName(design, "KarpenterNode") : cluster.karpenter?.nodeRole,
    /** EKS gives a role one type of access entry, so Windows nodes have their own. */
    windowsNodeRole: isOwn ? roleName(design, "KarpenterWindows") : cluster.karpenter?.nodeRole,
    /** The role of the built-in pools, or else one that the bundle creates once a NodeClass names it. */
    autoModeRole:
      typeof autoModeArn === "string" && autoModeArn
        ? autoModeArn.slice(autoModeArn.lastIndexOf("/") + 1)
        : roleName(design, "AutoModeNode"),
    subnetSelectorTerms,
    securityGroupSelectorTerms,
  };
}
