/** Reads eksctl files beside the description of their cluster. The description counts wherever it has a value. */
import { uniqueBy } from "../../../../design/collections";
import { isObject } from "../../../../design/json-value";
import { applyEdits, valueAt, type Edit } from "../../../../design/path";
import { rejectInput } from "../../../../design/problems";
import { plural } from "../../../../design/words";
import type {
  ImportedCluster,
  ImportedResource,
  Importer,
  JsonObject,
  Note,
} from "../../../../engine/import/importer";
import {
  asText,
  compact,
  objectOf,
  objectsAt,
  omit,
  textAt,
  textsAt,
} from "../../../../engine/import/json-access";
import { createNotes } from "../../../../engine/import/notes";
import { minorOf } from "../../../../kubernetes/versions";
import { identifier } from "../../../../terraform/resources";
import { UNKNOWN_ROLE, UNKNOWN_SUBNET } from "../../checks/unconfirmed-groups";
import { ENTRY } from "../../compile/access";
import { PROFILE } from "../../compile/fargate";
import { GROUP } from "../../provider-model";
import { SUBNET } from "../context";
import { describe } from "../describe";
import { describedGroup, UNCONFIRMED } from "./described-groups";
import { draft, isClusterConfig, statedVersion } from "./index";

/** Carries a file from `describe` to `read`, with the names of the groups that nothing else describes. */
export const EKSCTL_FILE = "eksctl_file";

/**
 * The fields that eksctl wrote into a group's launch template. They have no effect while the group keeps that template,
 * and they become its settings if it gets a new one.
 */
const IN_TEMPLATE = [
  ...["diskSizeGb", "diskKey", "disks", "customAmi", "userData", "kubelet", "podsReachMetadata"],
  ...["securityGroups", "capacityReservation", "placementGroup", "efa"],
];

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
  const [groups, added, leftOut]: [JsonObject[], ImportedResource[], (Note & { cluster: string })[]] = [
    [],
    [],
    [],
  ];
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

/** The eksctl files that were imported with a cluster. */
export const filesOf = ({ values }: ImportedResource, all: ImportedResource[]) =>
  all.flatMap((own) => (own.type === EKSCTL_FILE && own.values.arn === values.arn ? [own.values] : []));

/** Adds what the eksctl files tell to a cluster that was read from its description. */
export function withFiles(reading: ImportedCluster, files: JsonObject[]): ImportedCluster {
  if (files.length === 0) return reading;
  const { fields } = reading;
  const name = asText(fields.name);
  const notes = createNotes("Cluster", [...reading.assumed], [...reading.leftOut]);
  const wanted = new Map(files.flatMap((own) => objectsAt(own, "pools").map((pool) => [pool.name, pool])));
  const fromFile = files.flatMap((own) => textsAt(own, "fromFile"));
  const edits: Edit[] = [];
  const unconfirmed: Record<string, string[]> = {};
  // New node groups get a role of their own instead of the placeholder.
  const sharedRole = textAt(fields, "cluster.nodeRole.arn");
  const isRoleUnknown = sharedRole?.endsWith(UNKNOWN_ROLE);
  if (isRoleUnknown) edits.push({ path: ["cluster", "nodeRole"] });
  for (const pool of objectsAt(fields, "pools")) {
    const own = asText(pool.name);
    const { assume } = notes.about(own);
    const size = wanted.get(own)?.diskSizeGb;
    const guessed = notes.assumed.findIndex(({ owner, field }) => owner === own && field === "diskSizeGb");
    if (size && guessed >= 0) {
      for (const field of IN_TEMPLATE)
        edits.push({ path: ["pools", own, field], value: wanted.get(own)?.[field] });
      // A public key in a file would need a variable, which only a draft declares.
      const ssh = objectOf(wanted.get(own)?.ssh);
      if (!isObject(ssh.publicKey)) edits.push({ path: ["pools", own, "ssh"], value: ssh });
      notes.assumed.splice(guessed, 1);
      assume(
        "Disk size",
        `Slipway shows ${asText(size)} GiB, which is the size that eksctl uses for this file.`,
        "diskSizeGb",
      );
    }
    if (!fromFile.includes(own)) continue;
    unconfirmed[`${GROUP}.${identifier(own)}`] = UNCONFIRMED;
    const command = `aws eks describe-nodegroup --cluster-name ${name} --nodegroup-name ${own}`;
    assume(
      "Node group",
      `The settings come from the eksctl file, and the running node group may differ. Terraform ignores each setting until you edit it. To import the real settings, add the output of: ${command}`,
    );
    const role = textAt(pool, "role") ?? sharedRole;
    if (isRoleUnknown) edits.push({ path: ["pools", own, "role"], value: role });
    const placeholder = (subject: string, field: string) =>
      assume(
        subject,
        "eksctl chose this value, so Slipway shows a placeholder. The real value is needed only to replace the node group.",
        field,
      );
    if (role?.endsWith(UNKNOWN_ROLE)) placeholder("Node IAM role ARN", "role");
    if (textsAt(pool, "subnetIds").includes(UNKNOWN_SUBNET)) placeholder("Subnets", "subnetIds");
  }
  const selfManaged = uniqueBy(
    files.flatMap((own) =>
      objectsAt(own, "file.nodeGroups").map((group, i) => textAt(group, "name") ?? `nodeGroups[${i}]`),
    ),
    String,
  );
  for (const own of selfManaged)
    notes.leave(
      `Self-managed node group ${own}`,
      "Slipway supports only managed node groups. Keep managing it with eksctl.",
    );
  return {
    ...reading,
    fields: applyEdits(fields, edits),
    assumed: notes.assumed,
    leftOut: notes.leftOut,
    unconfirmed,
  };
}
