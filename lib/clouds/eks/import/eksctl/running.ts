/** Reads eksctl files beside the description of their cluster. The description counts wherever it has a value. */
import { applyEdits, valueAt } from "../../../../design/path";
import { rejectInput } from "../../../../design/problems";
import { plural } from "../../../../design/words";
import type { ImportedResource, Importer, JsonObject, Note } from "../../../../engine/import/importer";
import { asText, compact, objectsAt, omit, textAt, textsAt } from "../../../../engine/import/json-access";
import { minorOf } from "../../../../kubernetes/versions";
import { identifier } from "../../../../terraform/resources";
import { ENTRY } from "../../compile/access";
import { PROFILE } from "../../compile/fargate";
import { GROUP } from "../../provider-model";
import { SUBNET } from "../context";
import { describe } from "../describe";
import { describedGroup } from "./described-groups";
import { draft, isClusterConfig, statedVersion } from "./index";

/** Carries a file from `describe` to `read`, with the names of the groups that nothing else describes. */
export const EKSCTL_FILE = "eksctl_file";

/** The answers of one command, with or without the key that wraps them. */
const answers = (documents: JsonObject[], wrapper: string, field: string) =>
  documents.flatMap((own) => (field in own ? [own] : objectsAt(own, wrapper)));

const regionOf = ({ arn }: JsonObject) => asText(arn).split(":")[3];

/** The description of the cluster that an eksctl file is for. Throws InputError. */
export function describedCluster(file: JsonObject, documents: JsonObject[]): JsonObject | undefined {
  const [name, region] = [asText(valueAt(file, ["metadata", "name"])), textAt(file, "metadata.region")];
  const named = answers(documents, "cluster", "resourcesVpcConfig").filter((own) => own.name === name);
  const found = named.findLast((own) => !region || regionOf(own) === region);
  if (!found && named[0] && regionOf(named[0]))
    rejectInput(
      `The eksctl file is for ${name} in ${region}, but the description is of ${name} in ${regionOf(named[0])}. Describe the cluster again with --region ${region}.`,
    );
  return found;
}

/** The file's own fields, on the version that its node groups are taken to run. */
function fieldsOf(file: JsonObject, cluster: JsonObject) {
  const running = textAt(cluster, "version");
  const stated = statedVersion(file);
  const version = stated && !(running && minorOf(running) < minorOf(stated)) ? stated : running;
  const edits = Object.entries({ version, region: regionOf(cluster) }).map(([key, value]) => ({
    path: ["metadata", key],
    value,
  }));
  const { fields } = draft(applyEdits(file, edits));
  // eksctl gives a group with no name a random one.
  const names = objectsAt(file, "managedNodeGroups").map(({ name }) => asText(name));
  const pools = objectsAt(fields, "pools")
    .filter(({ name }) => names.includes(asText(name)))
    .map((pool) =>
      valueAt(fields, ["kept", `${GROUP}.${identifier(asText(pool.name))}`, "instance_types"])
        ? omit(pool, "machineType")
        : pool,
    );
  return { fields, pools, unnamed: names.length - pools.length };
}

export const describeWithFiles: Importer["describe"] = (documents) => {
  const descriptions = documents.filter((own) => !isClusterConfig(own));
  const isOnlyCluster = answers(descriptions, "cluster", "resourcesVpcConfig").length === 1;
  const lists = isOnlyCluster ? descriptions.filter(({ nodegroups }) => Array.isArray(nodegroups)) : [];
  const listed = lists.flatMap((list) => textsAt(list, "nodegroups"));
  const groups: JsonObject[] = [];
  const added: ImportedResource[] = [];
  const leftOut: (Note & { cluster: string })[] = [];
  for (const file of documents.filter(isClusterConfig)) {
    const cluster = describedCluster(file, descriptions) ?? {};
    const name = asText(cluster.name);
    const leave = (owner: string, subject: string, text: string) =>
      leftOut.push({ cluster: name, owner, subject, text });
    const { fields, pools, unnamed } = fieldsOf(file, cluster);
    const described = answers(descriptions, "nodegroup", "nodegroupName").flatMap((own) =>
      own.clusterName === name ? asText(own.nodegroupName) : [],
    );
    const fromFile: string[] = [];
    for (const pool of pools) {
      const own = asText(pool.name);
      if (described.includes(own)) continue;
      if (listed.includes(own) || lists.length + described.length === 0) {
        fromFile.push(own);
        groups.push(describedGroup(pool, cluster, textAt(fields, "cluster.version") ?? ""));
      } else
        leave(
          own,
          "Node group",
          `This node group is in the eksctl file but not in the cluster's description, so it is not imported. If it exists, add the output of: aws eks describe-nodegroup --cluster-name ${name} --nodegroup-name ${own}`,
        );
    }
    if (unnamed > 0 && described.length === 0)
      leave(
        "Cluster",
        "Node groups",
        `The eksctl file has ${plural(unnamed, "node group")} with no name, and eksctl names those at random. To import them, add the output of aws eks describe-nodegroup.`,
      );
    const hasAddon = (own: string) =>
      answers(descriptions, "addon", "addonName").some(
        (one) => one.addonName === own && one.clusterName === name,
      ) || descriptions.some((list) => textsAt(list, "addons").includes(own));
    for (const own of objectsAt(file, "addons").map((addon) => asText(addon.name)))
      if (!hasAddon(own))
        leave(
          own,
          "Add-on",
          `This add-on is not imported, because the eksctl file does not say which version and settings it runs with. Add the output of: aws eks describe-addon --cluster-name ${name} --addon-name ${own}`,
        );
    const child = (type: string, values: object) => ({
      type,
      values: compact({ cluster_name: name, ...values }),
    });
    added.push(
      child(EKSCTL_FILE, { arn: cluster.arn, file, pools, fromFile }),
      ...objectsAt(file, "fargateProfiles").map((own) => child(PROFILE, { fargate_profile_name: own.name })),
      ...objectsAt(file, "accessConfig.accessEntries").map((own) =>
        child(ENTRY, { principal_arn: own.principalARN }),
      ),
      ...objectsAt(fields, "network.knownSubnets").map(({ id, zone, range }) => ({
        type: SUBNET,
        values: compact({ id, availability_zone: zone, cidr_block: range }),
      })),
    );
  }
  const { resources, leftOut: unread } = describe([...descriptions, ...groups]);
  const keyOf = ({ type, values }: ImportedResource) =>
    [type, values.cluster_name, values.id, values.fargate_profile_name, values.principal_arn].join();
  const known = new Set(resources.map(keyOf));
  return {
    resources: [...resources, ...added.filter((own) => !known.has(keyOf(own)))],
    leftOut: [...unread, ...leftOut],
  };
};
