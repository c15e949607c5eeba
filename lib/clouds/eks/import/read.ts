/** Reads a cluster's resources into a design's fields. It supports the provider's last three major versions. */
import { mapValues } from "../../../design/collections";
import { rejectInput } from "../../../design/problems";
import { listOf } from "../../../design/words";
import type { ImportedCluster, ImportedResource, JsonObject, Note } from "../../../engine/import/importer";
import { asText, compact, objectsAt, textAt, textMapAt } from "../../../engine/import/json-access";
import { createNotes } from "../../../engine/import/notes";
import { only } from "../../../terraform/resources";
import { ASSOCIATION, ENTRY } from "../compile/access";
import { ADDON } from "../compile/addons";
import { CLUSTER_ADDRESS } from "../compile/cluster";
import { PROFILE } from "../compile/fargate";
import { GROUP } from "../provider-model";
import { readAddons } from "./addons";
import { clusterFields } from "./cluster";
import type { ImportContext } from "./context";
import { readNetwork } from "./network";
import { normalizeCluster, withAllTags } from "./normalize";
import { readGroups } from "./pools";

/** Before aws 6, only the ARN tells the region. */
function placeOf(values: JsonObject) {
  const [, , , region, account] = textAt(values, "arn")?.split(":") ?? [];
  return { region: textAt(values, "region") ?? (region || undefined), account: account || undefined };
}

function isIn(cluster: JsonObject, values: JsonObject): boolean {
  if (values.cluster_name !== cluster.name) return false;
  const [mine, theirs] = [placeOf(cluster), placeOf(values)];
  return (["region", "account"] as const).every(
    (key) => !mine[key] || !theirs[key] || mine[key] === theirs[key],
  );
}

/** Resource types that an import does not adopt, each with its label and the attribute that holds its name. */
const NOT_TAKEN = new Map([
  [PROFILE, ["Fargate profile", "fargate_profile_name"]],
  [ENTRY, ["Access entry", "principal_arn"]],
  [ASSOCIATION, ["Pod Identity association", "service_account"]],
  ["aws_eks_identity_provider_config", ["Identity provider", "id"]],
  ["aws_eks_capability", ["Capability", "capability_name"]],
]);

function notTaken(cluster: JsonObject, all: ImportedResource[]): Note[] {
  const ownTag = `kubernetes.io/cluster/${asText(cluster.name)}`;
  const note = (noun: string, name: string | undefined, why: string) => ({
    owner: "Cluster",
    subject: `${noun} ${name ?? ""}`.trim(),
    text: `${why} Keep managing it outside Slipway.`,
  });
  return all.flatMap(({ type, address, values }) => {
    const [noun, key = ""] = NOT_TAKEN.get(type) ?? [];
    if (noun && isIn(cluster, values))
      return note(noun, textAt(values, key), "Slipway does not import this resource.");
    // Before aws 5, a group could also list its tags under `tags`.
    const tags =
      type === "aws_autoscaling_group" ? [...objectsAt(values, "tag"), ...objectsAt(values, "tags")] : [];
    return tags.some((tag) => tag.key === ownTag)
      ? note(
          "Self-managed node group",
          textAt(values, "name") ?? address,
          "Slipway supports only managed node groups.",
        )
      : [];
  });
}

export function read(
  found: ImportedResource,
  all: ImportedResource[],
  knownPools: string[] = [],
): ImportedCluster {
  const cluster = withAllTags(found);
  const { values } = cluster;
  const { region, account: accountId } = placeOf(values);
  if (!region)
    rejectInput(
      `The cluster ${asText(values.name)} has no ARN in this file, so its region is unknown. Import the complete, unfiltered file.`,
    );
  const adopts: ImportedCluster["adopts"] = {};
  const kept: Record<string, object> = {};
  const notes = createNotes("Cluster", [], notTaken(values, all));
  const { assume, leave, assumed, leftOut } = notes;
  const context: ImportContext = {
    all,
    knownPools,
    tags: textMapAt(values, "tags"),
    notes,
    undescribed: {},
    templates: {},
    copied: {},
    adopt(address, resource, own, keep = {}) {
      adopts[address] = { ...resource, values: { ...own, region } };
      if (Object.keys(keep).length > 0) kept[address] = mapValues(keep, (real) => ({ real }));
    },
  };
  const own = (type: string) =>
    all.filter((resource) => resource.type === type && isIn(values, resource.values)).map(withAllTags);

  const reserved = Object.keys(textMapAt(found.values, "tags")).filter((key) => key.startsWith("aws:"));
  const stack = textAt(found.values, "tags.aws:cloudformation:stack-name");
  if (reserved.length > 0)
    leave(
      `Tags ${listOf(reserved)}`,
      `AWS manages these tags.${stack ? ` The cluster still belongs to the CloudFormation stack ${stack}, and deleting that stack deletes the cluster.` : ""}`,
    );

  context.adopt(CLUSTER_ADDRESS, cluster, normalizeCluster(values));
  const groups = own(GROUP);
  const version = textAt(values, "version");
  const network = readNetwork(
    values,
    groups.map((group) => group.values),
    context,
  );
  const clusterGroup = textAt(values, "vpc_config.cluster_security_group_id") ?? "";
  const { pools, ...nodes } = readGroups(groups, { ...network, version, clusterGroup }, context);

  const designed = clusterFields(values, groups, assume);
  if (groups.length === 0 && !found.address && !found.allPools)
    assume(
      "Node groups",
      "The files describe no node groups. If the cluster has any, add the output of aws eks describe-nodegroup for each group.",
    );

  const fields = {
    name: values.name,
    cluster: {
      region,
      account: only(/^\d{12}$/.test(accountId ?? ""), accountId),
      ...designed,
      ...nodes,
      ...readAddons(own(ADDON), context),
      tags: context.tags,
    },
    network,
    pools,
    kept,
  };
  const { undescribed, copied } = context;
  const templates = only(Object.keys(context.templates).length > 0, context.templates);
  return { fields: compact(fields), adopts, copied, templates, undescribed, assumed, leftOut };
}
