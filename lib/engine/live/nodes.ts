/** What the clouds' node readers share. */
import { isAssumed, isNotInPlan } from "../../design/assumed";
import type { Design } from "../../design/design";
import { parsePath } from "../../design/path";
import { NODE_POOL, REGION, ZONE } from "../../kubernetes/labels";
import type { Node } from "../../kubernetes/snapshot/objects";

/** A placeholder proves nothing about which cluster a design is for. */
export const isKnown = (design: Design, ...fields: string[]) =>
  !isNotInPlan(design, fields) && !fields.some((field) => isAssumed(design, parsePath(field)));

/** `zone` is the provider id's, and the first group of `zoneForm` is the region of a zone. */
export function regionMismatch({ labels }: Node, own: string | undefined, zoneForm: RegExp, zone?: string) {
  const region = labels[REGION] ?? zoneForm.exec(zone ?? labels[ZONE] ?? "")?.[1];
  return own && region && region.toLowerCase() !== own.toLowerCase()
    ? `is in the region ${region}`
    : undefined;
}

export const hasKarpenter = ({ labels }: Node) =>
  NODE_POOL in labels || "karpenter.sh/provisioner-name" in labels;

/** The indexes of the nodes that a Karpenter pool runs. */
export const karpenterNodes = (nodes: Node[], pool: { name: string }) =>
  nodes.flatMap(({ labels }, i) => (labels[NODE_POOL] === pool.name ? i : []));

/** The manager of a node that is in a pool of the cloud, which the design does not have. */
export const OTHER_POOLS = "Other pools";
export const SELF_MANAGED = "Self-managed";
