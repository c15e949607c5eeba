/** Converts the output of the AWS CLI to the resources that `terraform import` would produce. */
import { uniqueBy } from "../../../design/collections";
import { rejectInput } from "../../../design/problems";
import type { Coverage, ImportedResource, Importer, JsonObject, Note } from "../../../engine/import/importer";
import {
  asText,
  compact,
  objectAt,
  objectOf,
  objectsAt,
  textAt,
  textOf,
  textsAt,
  textsOf,
} from "../../../engine/import/json-access";
import { identifier, only } from "../../../terraform/resources";
import { ASSOCIATION, ENTRY } from "../compile/access";
import { PROFILE } from "../compile/fargate";
import { GROUP, TEMPLATE } from "../provider-model";
import {
  ADDON_MAPPING,
  attributesOf,
  CLUSTER_MAPPING,
  enabledLogs,
  GROUP_MAPPING,
  subnetOf,
  tagsOf,
  TEMPLATE_MAPPING,
} from "./api";
import { SUBNET } from "./context";
import { designNames } from "./pools";

/** Maps the key that wraps each command's output to a field that identifies the output if --query removed the key. */
const ANSWERS = {
  cluster: "resourcesVpcConfig",
  nodegroup: "nodegroupName",
  addon: "addonName",
  association: "associationArn",
  fargateProfile: "fargateProfileName",
  accessEntry: "accessEntryArn",
  LaunchTemplateVersions: "LaunchTemplateData",
  LaunchTemplates: "LatestVersionNumber",
  Subnets: "SubnetId",
};
const LISTS = ["clusters", "nodegroups", "addons", "fargateProfileNames", "accessEntries"];

const OTHER_NODES =
  "The EKS API does not list self-managed or Karpenter nodes. If the cluster has any, they are not imported or changed.";

const answersIn = (document: JsonObject, key: keyof typeof ANSWERS) =>
  ANSWERS[key] in document ? [document] : objectsAt(document, key);

export function isDescription(document: JsonObject): boolean {
  const isList = (key: string) =>
    Array.isArray(document[key]) && textsAt(document, key).length === document[key].length;
  return (
    Object.entries(ANSWERS).some(([key, field]) =>
      [document, ...objectsAt(document, key)].some((answer) => field in answer),
    ) ||
    textAt(objectOf(document.cluster), "arn") !== undefined ||
    LISTS.some(isList)
  );
}

const describeCluster = (name = "CLUSTER") => `aws eks describe-cluster --name ${name} --output json`;

/** Reads list-nodegroups. The list is incomplete if it is one page of several, or lacks a described group. */
function coverageOf(documents: JsonObject[], groups: JsonObject[]): Coverage {
  const lists = documents.filter(({ nodegroups }) => Array.isArray(nodegroups));
  const listed = new Set(lists.flatMap((list) => textsAt(list, "nodegroups")));
  const described = new Set(groups.map(({ nodegroupName }) => asText(nodegroupName)));
  const isWhole =
    lists.some((list) => !list.nextToken && !list.NextToken) &&
    [...described].every((name) => listed.has(name));
  const shortName = (name: string) => designNames([{ name }])[0] ?? name;
  return {
    // A design knows a group by its real name, or by that name without Terraform's suffix.
    allPools: only(isWhole, [...new Set([...listed].flatMap((name) => [name, shortName(name)]))]),
    undescribed: Object.fromEntries(
      [...listed]
        .filter((name) => !described.has(name))
        .map((name) => [`${GROUP}.${identifier(shortName(name))}`, []]),
    ),
  };
}

/** One version of a launch template. Only `template` tells which version is the latest, and has the tags. */
function templateOf(version: JsonObject, template: JsonObject | undefined): ImportedResource {
  const { values, unmapped } = attributesOf(TEMPLATE_MAPPING, objectAt(version, "LaunchTemplateData"));
  const own = compact({
    id: version.LaunchTemplateId,
    name: version.LaunchTemplateName,
    description: version.VersionDescription,
    version: version.VersionNumber,
    latest_version: template?.LatestVersionNumber,
    tags: template && tagsOf(template.Tags),
    unmapped,
  });
  return { type: TEMPLATE, values: { ...values, ...own } };
}

export const describe: Importer["describe"] = (documents) => {
  const resources: ImportedResource[] = [];
  const leftOut: (Note & { cluster: string })[] = [];
  /** If a command's output was appended twice, the later copy is used. */
  const all = (key: keyof typeof ANSWERS, ...identity: string[]) =>
    uniqueBy(
      documents.flatMap((document) => answersIn(document, key)),
      (answer) => identity.map((field) => answer[field]).join(),
    );
  const leave = (cluster: string, owner: string, subject: string, text: string) =>
    leftOut.push({ cluster, owner, subject, text });
  const listed = (key: string) => [...new Set(documents.flatMap((document) => textsAt(document, key)))];
  function add(mapping: typeof CLUSTER_MAPPING, answer: JsonObject, owner: string, more: JsonObject = {}) {
    const { values, unmapped } = attributesOf(mapping, answer);
    const cluster = asText(answer.clusterName ?? answer.name);
    const resource = { type: mapping.type, values: { ...values, ...more } };
    resources.push(resource);
    for (const subject of unmapped)
      leave(
        cluster,
        owner,
        subject,
        "The Terraform provider has no argument for this setting, so the setting keeps its current value in AWS.",
      );
    return resource;
  }

  const clusters = all("cluster", "arn", "name");
  const groups = all("nodegroup", "nodegroupArn", "clusterName", "nodegroupName");
  const addons = all("addon", "addonArn", "clusterName", "addonName");
  for (const { clusterName, nodegroupName, addonName } of [...groups, ...addons])
    if (!clusters.some(({ name }) => name === clusterName))
      rejectInput(
        `The files describe the ${nodegroupName ? "node group" : "add-on"} ${asText(nodegroupName ?? addonName)}, but not its cluster. Add the output of: ${describeCluster(textOf(clusterName))}`,
      );
  if (documents.length > 0 && clusters.length === 0)
    rejectInput(
      `The files do not describe an EKS cluster. Add the output of: ${describeCluster(listed("clusters")[0])}`,
    );

  for (const { logging, ...cluster } of clusters) {
    const name = asText(cluster.name);
    if (cluster.connectorConfig)
      rejectInput(
        `The cluster ${name} runs outside EKS and is only registered through EKS Connector, so Slipway cannot import it.`,
      );
    const own = groups.filter(({ clusterName }) => clusterName === name);
    const coverage = clusters.length === 1 ? coverageOf(documents, own) : {};
    const resource = add(CLUSTER_MAPPING, cluster, "Cluster", {
      enabled_cluster_log_types: enabledLogs(logging),
    });
    Object.assign(resource, coverage);
    leave(name, "Cluster", "Other nodes", OTHER_NODES);
    const names = designNames(own.map(({ nodegroupName }) => ({ name: asText(nodegroupName) })));
    for (const [i, group] of own.entries()) add(GROUP_MAPPING, group, names[i] ?? "");
  }

  const associations = all("association", "associationArn");
  for (const { podIdentityAssociations, ...addon } of addons) {
    const arns = textsOf(podIdentityAssociations);
    const own = associations.filter(({ associationArn }) => arns.includes(asText(associationArn)));
    const missing = arns.find((arn) => !own.some(({ associationArn }) => associationArn === arn));
    const [cluster, owner] = [asText(addon.clusterName), asText(addon.addonName)];
    // Adopted without its association, it would lose its role at the first apply.
    if (missing)
      leftOut.push({
        cluster,
        owner,
        subject: "Add-on",
        text: `This add-on is not imported, because the files do not describe its Pod Identity association. To import it, add the output of: aws eks describe-pod-identity-association --cluster-name ${cluster} --association-id ${missing.split("/").at(-1)}`,
      });
    else
      add(ADDON_MAPPING, addon, owner, {
        pod_identity_association: own.map((one) =>
          compact({ role_arn: one.roleArn, service_account: one.serviceAccount }),
        ),
      });
  }

  // The output of a list command does not name its cluster.
  const lone = clusters.length === 1 ? asText(clusters[0]?.name) : undefined;
  const other = (type: string, values: object) =>
    resources.push({ type, values: compact({ cluster_name: lone, ...values }) });
  const named = (type: string, key: keyof typeof ANSWERS, field: string, list: string, attribute: string) => {
    const described = all(key, "clusterName", field);
    for (const one of described) other(type, { cluster_name: one.clusterName, [attribute]: one[field] });
    for (const name of listed(list))
      if (!described.some((one) => one[field] === name)) other(type, { [attribute]: name });
  };
  named(PROFILE, "fargateProfile", "fargateProfileName", "fargateProfileNames", "fargate_profile_name");
  named(ENTRY, "accessEntry", "principalArn", "accessEntries", "principal_arn");
  for (const { ownerArn, clusterName, serviceAccount } of associations)
    if (!ownerArn) other(ASSOCIATION, { cluster_name: clusterName, service_account: serviceAccount });
  for (const [noun, described] of [
    ["nodegroup", groups],
    ["addon", addons],
  ] as const)
    for (const name of listed(`${noun}s`))
      if (lone && !described.some((one) => one[`${noun}Name`] === name))
        leftOut.push({
          cluster: lone,
          owner: name,
          subject: noun === "addon" ? "Add-on" : "Node group",
          text: `The files list only the name of this ${noun === "addon" ? "add-on" : "node group"}, so it is not imported. Add the output of: aws eks describe-${noun} --cluster-name ${lone} --${noun}-name ${name}`,
        });

  const templates = new Map(
    all("LaunchTemplates", "LaunchTemplateId").map((own) => [own.LaunchTemplateId, own]),
  );
  for (const version of all("LaunchTemplateVersions", "LaunchTemplateId", "VersionNumber"))
    resources.push(templateOf(version, templates.get(version.LaunchTemplateId)));
  for (const subnet of all("Subnets", "SubnetId")) resources.push({ type: SUBNET, values: subnetOf(subnet) });
  return { resources, leftOut };
};
