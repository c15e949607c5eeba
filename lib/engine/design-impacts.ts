/** The impacts of a design's plan, with the safer edits that only a design can offer. */
import { dequal as equal } from "dequal";
import type { Design } from "../design/design";
import { inPool, NEW_POOL, poolNamed, type Fix } from "../design/path";
import { clusterChange, destroyedCluster } from "../terraform/plan/plan";
import type { Cloud } from "./cloud";
import type { DesignFormat } from "./cloud-parts";
import { assessImpacts, type ImpactInput } from "./impact/assess";
import { worstFirst, type Impact } from "./impact/rule";
import type { LiveFacts } from "./live/facts";
import { runningModel } from "./live/running-model";

export interface DesignPlan extends Omit<ImpactInput, "model"> {
  cloud: Cloud;
  design: Design;
  /** The design of the running cluster. A new cluster has none. */
  before?: Design;
  facts?: LiveFacts;
}

/** Each fix costs a pass over the pools, and nobody applies a hundred of them one by one. */
const MAX_FIXES = 20;

/** Reverts the edit of a pool, and adds a second pool that has the edit. */
export function addSiblingFix(
  { cloud, design, before }: Pick<DesignPlan, "design" | "before"> & { cloud: DesignFormat },
  name: string,
): Fix | undefined {
  const [old, edited] = [poolNamed(before, name), poolNamed(design, name)];
  if (!old || !edited || equal(old, edited)) return undefined;
  const sibling = cloud.sibling(design, edited);
  return {
    label: `Make this edit in a new pool (${sibling.name}) instead`,
    edits: [
      { path: inPool(edited), value: old },
      { path: NEW_POOL, value: sibling },
    ],
  };
}

/** The worst first. A new cluster has no workloads, and so no impacts. */
export function designImpacts(input: DesignPlan): Impact[] {
  const { cloud, design, before, facts, plan } = input;
  if (!before) return [];
  const model = { before: cloud.clusterModel(before), after: cloud.clusterModel(design) };
  const sizes = facts && {
    before: runningModel(cloud, before, facts),
    after: runningModel(cloud, design, facts),
  };
  const impacts = assessImpacts({ model, sizes, ...input });
  const onNodes = impacts.filter(({ nodes }) => nodes).slice(0, MAX_FIXES);
  for (const impact of onNodes)
    if (impact.pool !== undefined && impact === onNodes.find(({ pool }) => pool === impact.pool))
      impact.safer = addSiblingFix(input, impact.pool);
  const { documents } = plan;
  // The loss of the cluster covers whatever was applied to it.
  if (!documents || destroyedCluster(plan)) return impacts;
  const ofDocuments =
    cloud.documentImpacts?.({ documents, cluster: clusterChange(plan), model, facts }) ?? [];
  return [...impacts, ...ofDocuments].sort(worstFirst);
}
