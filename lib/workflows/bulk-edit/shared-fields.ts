/** Which fields mean the same on different clouds. */
import { dequal as equal } from "dequal";
import type { Field } from "../../design/fields";
import { formatPath, type PoolList } from "../../design/path";
import type { DesignFormat } from "../../engine/cloud-parts";

/**
 * These mean the same on every cloud that has them. A shared path is not enough: `cluster.privateEndpoint` turns the
 * public endpoint off on GKE, and turns the private one on on EKS.
 */
const SAME_MEANING: Record<PoolList | "cluster", RegExp> = {
  cluster: /^(description|cluster\.(deletionProtection|version|nodeVersion|tags))$/,
  pools:
    /^(name|spot|size\.(mode|count|min|max|expected)|diskSizeGb|labels|taints|maxPods|autoRepair|version|pinReason|tags)$/,
  // A NodePool is the same object everywhere, but its zones, its well-known labels and its node class are the cloud's.
  karpenterPools: /^(?!zones$|requirements$|nodeClass\.)|^nodeClass\.(maxPods$|tags$|metadata\.)/,
};

/** The fields of a list's pools or, without a list, those of the cluster apart from its name. */
export function editableFields(cloud: DesignFormat, list?: PoolList): Field[] {
  if (!list) return cloud.fields.filter(({ path }) => path[0] !== "name");
  return list === "pools" ? cloud.poolFields : (cloud.karpenter?.poolFields ?? []);
}

const valuesOf = (field: Field) => "options" in field && field.options.map(({ value }) => value);

/** Whether the fields that different clouds have at one path mean the same. */
export const meanTheSame = ([first, ...others]: Field[], list?: PoolList) =>
  first !== undefined &&
  others.every(
    (other) =>
      SAME_MEANING[list ?? "cluster"].test(formatPath(first.path)) && equal(valuesOf(first), valuesOf(other)),
  );

/**
 * The fields that all these clouds have with one meaning, as the first cloud declares them. Node counts are among
 * them, but are comparable only as totals: see `Field.perZone`.
 */
export function sharedFields(clouds: DesignFormat[], list?: PoolList): Field[] {
  const [first = [], ...others] = [...new Set(clouds)].map((cloud) => editableFields(cloud, list));
  return first.filter((field) => {
    const twins = others.flatMap((fields) => fields.find(({ path }) => equal(path, field.path)) ?? []);
    return twins.length === others.length && meanTheSame([field, ...twins], list);
  });
}
