/** Decides whether the bundle takes over a node group's launch template, and adopts it if so. */
import { groupBy } from "../../../design/collections";
import { memoize } from "../../../design/memoize";
import { listOf } from "../../../design/words";
import type { ImportedResource, JsonObject } from "../../../engine/import/importer";
import {
  asText,
  isNonEmpty,
  objectsAt,
  omit,
  textAt,
  textMapAt,
  textsAt,
} from "../../../engine/import/json-access";
import { only, present } from "../../../terraform/resources";
import { CLUSTER, GROUP } from "../provider-model";
import type { ImportContext } from "./context";
import { versionOf, versionsOf } from "./find-templates";
import { volumesIn } from "./node-settings";
import { withAllTags } from "./normalize";

/** Where node groups, instances and Auto Scaling groups name a launch template. */
const USES = [
  "launch_template",
  "mixed_instances_policy.launch_template.launch_template_specification",
  "launch_template_config.launch_template_specification",
  "compute_resources.launch_template",
];

const usersById = memoize((all: ImportedResource[]) =>
  groupBy(
    all.flatMap((user) => USES.flatMap((key) => objectsAt(user.values, key)).map((used) => ({ user, used }))),
    ({ used }) =>
      textAt(used, "id") ?? textAt(used, "launch_template_id") ?? versionsOf(used, all)[0]?.values.id,
  ),
);

const moduleOf = ({ address = "" }: ImportedResource) => /^module\.[^.[]+(\[.*?\](?=\.))?/.exec(address)?.[0];

const modulesIn = memoize((all: ImportedResource[]) => groupBy(all, moduleOf));

/** The old root can forget only a whole module, so a template does not leave one that the cluster is not in. */
function isInOtherModule(template: ImportedResource, group: ImportedResource, all: ImportedResource[]) {
  const name = moduleOf(template);
  if (name === undefined || name === moduleOf(group)) return false;
  const inside = modulesIn(all).get(name) ?? [];
  const isCluster = ({ type, values }: ImportedResource) =>
    type === CLUSTER && values.name === group.values.cluster_name;
  return inside.length > 1 && !inside.some(isCluster);
}

/** eksctl gives this name to a node group's CloudFormation stack, and to the launch template in it. */
const eksctlStackOf = ({ values }: ImportedResource) =>
  `eksctl-${asText(values.cluster_name)}-nodegroup-${asText(values.node_group_name)}`;

const stackOf = ({ values }: ImportedResource) => textMapAt(values, "tags")["aws:cloudformation:stack-name"];

const EKS_NAME = /^eks-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/**
 * Why Terraform could not manage the template without changing it or someone else's resources, as a clause.
 * `template` is the version that the group runs, if the files have it.
 */
export function whyNotTakenOver(
  group: ImportedResource,
  used: JsonObject,
  template: ImportedResource | undefined,
  all: ImportedResource[],
): string | undefined {
  const versions = versionsOf(used, all);
  const latest = Math.max(...versions.map((own) => Number(own.values.latest_version ?? versionOf(own))));
  const version = asText(used.version);
  if (version.startsWith("$")) return `the group uses the alias ${version} and not a version number`;
  if (latest > Number(version))
    return `Terraform can manage only its latest version, ${latest}, which the group does not run`;
  if (!template) return "the files do not include that version";
  if (!textAt(used, "id") || !textAt(template.values, "name"))
    return "the files do not include both its ID and its name";
  if (EKS_NAME.test(asText(template.values.name))) return "EKS created it and manages it";
  const stack = stackOf(template);
  if (stack && stack !== eksctlStackOf(group)) return `it belongs to the CloudFormation stack ${stack}`;
  const users = (usersById(all).get(used.id) ?? []).map(({ user }) => user);
  if (users.length > 1) {
    const names = users.map(({ type, address, values }) =>
      type === GROUP ? textAt(values, "node_group_name") : address,
    );
    return `${listOf(present(names))} share it`;
  }
  if (isInOtherModule(template, group, all))
    return `it is in ${moduleOf(template)}, together with resources that are not part of the cluster`;
  const key = volumesIn(template.values)
    .map(({ ebs }) => textAt(ebs, "kms_key_id"))
    .find((own) => own && !own.startsWith("arn:"));
  // The keys in a state are ARNs, or placeholders for sensitive ones.
  if (key && !template.address)
    return `it names the KMS key ${key}, and the Terraform provider accepts only a key's ARN`;
  // The next version that Terraform writes would lose them.
  const unmapped = textsAt(template.values, "unmapped");
  return unmapped.length > 0
    ? `the Terraform provider has no argument for its ${listOf(unmapped)}`
    : undefined;
}

export function takeOver(
  address: string,
  template: ImportedResource,
  group: ImportedResource,
  owner: string,
  context: ImportContext,
): void {
  const { values } = template;
  const { assume, leave } = context.notes.about(owner);
  const [id, name, version] = [asText(values.id), asText(values.name), versionOf(template)];
  const isLatest = asText(values.latest_version) === version;
  // The provider sends and reads CPU credits only for a burstable type that the template itself names.
  const ignoresCredits =
    isNonEmpty(values.credit_specification ?? null) && !/^t\d/.test(textAt(values, "instance_type") ?? "");
  const ignored = present([
    only(!template.address && !values.tags, "tags"),
    only(ignoresCredits, "credit_specification"),
  ]);
  context.templates[address] = { id, version };
  if (ignored.length > 0) context.undescribed[address] = ignored;
  const own = omit(withAllTags(template).values, "version", "unmapped", "name_prefix", ...ignored);
  // Unless the group's version is known to be the latest, it becomes an imported value and the group stays on it.
  context.adopt(address, template, { ...own, latest_version: isLatest ? version : null }, { name });
  if (ignoresCredits)
    leave(
      "CPU credits",
      "The Terraform provider ignores credit_specification unless the launch template names a burstable instance type. The next version of the template will not have this setting.",
    );
  if (!isLatest)
    assume(
      "Launch template",
      `Slipway assumes that version ${version} is the latest version of ${name}. If it is not, the first apply copies it to a new version, and no node is replaced. To check this and import the template's tags, add the output of: aws ec2 describe-launch-templates --launch-template-ids ${id}`,
    );
  if (name === eksctlStackOf(group))
    leave(
      "CloudFormation stack",
      `The node group and its launch template still belong to eksctl's stack ${name}. Deleting that stack deletes both, and updating it with eksctl can undo Terraform's changes.`,
    );
}
