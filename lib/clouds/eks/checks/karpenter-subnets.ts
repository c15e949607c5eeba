import { isObject } from "../../../design/json-value";
import { inKarpenterPool, valueAt } from "../../../design/path";
import { listOf } from "../../../design/words";
import { listItems } from "../../../engine/impact/conditions";
import { only } from "../../../terraform/resources";
import { classSpec, patchOf, poolsOf } from "../../karpenter/documents";
import { KARPENTER_SOURCES } from "../../karpenter/sources";
import { eksKarpenter } from "../karpenter/pools";
import { DISCOVERY_TAG } from "../karpenter/settings";
import { matchesWildcard } from "./fargate";
import type { EksRule } from "./types";

const entriesIn = (value: unknown) => Object.entries(isObject(value) ? value : {});

/** EC2 reads `*` and `?` as wildcards. A value that is not text, such as a reference, could be anything. */
const hasTag = (tags: unknown, [key, pattern]: [string, unknown]) =>
  entriesIn(tags).some(
    ([own, value]) =>
      matchesWildcard(key, own) && (typeof value !== "string" || matchesWildcard(String(pattern), value)),
  );

/** It is not an error, because other Terraform can add subnets to the VPC, or default tags to the provider. */
export const karpenterSubnets: EksRule = {
  id: "eks.karpenter-subnets",
  severity: "warning",
  title: "A node class should select a subnet of the VPC that the bundle creates",
  source: KARPENTER_SOURCES.nodeClasses,
  designOnly: true,
  *check({ design, module, plan }) {
    if (!design.karpenterPools) return;
    const subnets = module.resources.filter(({ type }) => type === "aws_subnet");
    if (subnets.length === 0) return;
    const hasIds = plan.changes.some(
      ({ type, action }) => type === "aws_vpc" && ["no-op", "update"].includes(action),
    );
    for (const pool of poolsOf(design)) {
      const terms = listItems(classSpec(eksKarpenter, design, pool)?.subnetSelectorTerms).map((term) => ({
        id: valueAt(term, ["id"]) as string | undefined,
        tags: entriesIn(valueAt(term, ["tags"])),
      }));
      const mayMatch = terms.some(({ id, tags }) =>
        id
          ? hasIds
          : subnets.some(({ body }) => tags.every((tag) => hasTag(valueAt(body, ["tags", "entries"]), tag))),
      );
      if (mayMatch || terms.length === 0) continue;
      const named = terms.map(({ id, tags }) => id ?? tags.map((tag) => tag.join("=")).join(" with "));
      const at = (field: string) => inKarpenterPool(pool, "nodeClass", field);
      const isPatched = "subnetSelectorTerms" in patchOf(pool.nodeClass);
      yield {
        path: at(isPatched ? "configuration" : terms[0]?.id ? "subnetIds" : "subnetTags"),
        message: `The node class of ${pool.name} selects subnets by ${listOf(named)}, which no subnet in the bundle's VPC has, so the pool can launch no nodes there. The node subnets have the tag ${DISCOVERY_TAG}=${design.name}.`,
        fix: only(!isPatched, {
          label: "Use the cluster's node subnets",
          edits: [
            { path: at("subnetTags"), value: {} },
            { path: at("subnetIds"), value: [] },
          ],
        }),
      };
    }
  },
};
