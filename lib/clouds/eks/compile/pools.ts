import {
  idExpression,
  listIfAny,
  mapIfAny,
  only,
  ref,
  resource,
  type Body,
  type Expression,
  type Reference,
  type Resource,
} from "../../../terraform/resources";
import type { Prior } from "../../../terraform/state";
import { instanceTypes, isCapacityBlock, nameStem, nodeCounts, writtenVersion } from "../effective-values";
import { GROUP } from "../provider-model";
import type { EksDesign, EksPool } from "../schema";
import { tagsOf } from "./child-resource";
import { compileTemplate, hasTypeInTemplate } from "./launch-template";

function updateConfig({ updates: { maxUnavailable, strategy } }: EksPool): Body {
  const amount = parseInt(maxUnavailable);
  return maxUnavailable.endsWith("%")
    ? { max_unavailable_percentage: amount, update_strategy: strategy }
    : { max_unavailable: amount, update_strategy: strategy };
}

const SET_BY_AUTOSCALER = [["scaling_config", 0, "desired_size"]];

export interface PoolInputs {
  clusterName: Reference;
  /** A new cluster can have the old one's name, and its groups would then block the delete. */
  triggers: Reference[];
  roleArn: Expression;
  /** The node role's policy attachments, and the add-ons that a node needs to become ready. */
  dependsOn: string[];
}

export function compilePool(
  design: EksDesign,
  pool: EksPool,
  subnets: Expression,
  inputs: PoolInputs,
  prior: Prior,
): Resource[] {
  const { mode, id, version } = pool.launchTemplate;
  const own = mode === "new" ? compileTemplate(design, pool, prior) : undefined;
  const { min, max } = nodeCounts(pool);
  const group = resource(GROUP, pool.name, {
    file: "node_pools.tf",
    source: { part: "pool", pool: pool.name, main: true },
    body: {
      region: design.cluster.region,
      cluster_name: inputs.clusterName,
      node_group_name_prefix: `${nameStem(pool.name)}-`,
      node_role_arn: inputs.roleArn,
      version: writtenVersion(design, pool),
      ami_type: pool.amiType,
      capacity_type: isCapacityBlock(pool) ? "CAPACITY_BLOCK" : pool.spot ? "SPOT" : "ON_DEMAND",
      instance_types: only(!hasTypeInTemplate(pool, prior), instanceTypes(pool)),
      disk_size: only(mode === "none", pool.diskSizeGb),
      force_update_version: only(pool.updates.force, true),
      subnet_ids: subnets,
      labels: mapIfAny(pool.labels),
      tags: tagsOf(design, pool.tags),
      scaling_config: { min_size: min, max_size: Math.max(max, 1), desired_size: min },
      update_config: updateConfig(pool),
      node_repair_config: { enabled: pool.autoRepair },
      launch_template: own
        ? { id: ref(own.template, "id"), version: ref(own.template, "latest_version") }
        : only(mode === "existing", { id: idExpression(id), version: idExpression(version) }),
      taint: listIfAny(
        pool.taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })),
      ),
    },
    dependsOn: inputs.dependsOn,
    lifecycle: {
      createBeforeDestroy: true,
      ignoreChanges: only(pool.size.mode !== "fixed", SET_BY_AUTOSCALER),
      replaceTriggeredBy: inputs.triggers,
    },
  });
  return own ? [...own.needs, own.template, group] : [group];
}
