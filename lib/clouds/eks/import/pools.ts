import { countsOf, mostCommon, pickBy, sortedBy } from "../../../design/collections";
import type { ImportedResource, JsonObject } from "../../../engine/import/importer";
import {
  asText,
  compact,
  numberAt,
  objectAt,
  objectsAt,
  textAt,
  textMapAt,
  textOf,
  textsAt,
} from "../../../engine/import/json-access";
import { shellWord } from "../../../terraform/quote";
import { identifier, only } from "../../../terraform/resources";
import { nameStem } from "../effective-values";
import { imageFor } from "../images";
import { GROUP } from "../provider-model";
import type { ImportContext } from "./context";
import { runningVersion } from "./find-templates";
import { readTemplate } from "./launch-template";
import type { NodeNetwork } from "./node-settings";

/** The suffix that Terraform adds to a name prefix: a timestamp and a counter. */
const SUFFIX = /\d{18}[\da-f]{8}$/;

/** The instance type that EKS uses for a group that specifies none. */
const DEFAULT_TYPE = "t3.medium";

/** The groups' names without Terraform's suffix, unless that would give two groups the same name. */
export function designNames(groups: { name: string; prefix?: string | undefined }[]): string[] {
  const short = groups.map(({ name, prefix }) => {
    const start = SUFFIX.test(name) ? name.replace(SUFFIX, "") : prefix;
    return start?.replace(/-$/, "") || name;
  });
  const counts = countsOf<string | undefined>(short);
  return groups.map(({ name }, i) => (counts.get(short[i]) === 1 ? (short[i] ?? name) : name));
}

/** The provider accepts only IDs that start with lt-, so any other template is referred to by name. */
const usable = ({ id, ...used }: JsonObject): JsonObject =>
  compact({ ...used, id: only(textOf(id)?.startsWith("lt-") || !textAt(used, "name"), id) });

function updatesOf(values: JsonObject) {
  const config = objectAt(values, "update_config");
  const share = numberAt(config, "max_unavailable_percentage");
  return {
    maxUnavailable: share ? `${share}%` : numberAt(config, "max_unavailable") || undefined,
    strategy: textAt(config, "update_strategy"),
    force: values.force_update_version === true || undefined,
  };
}

interface Shared extends NodeNetwork {
  role: string | undefined;
  version: string | undefined;
  subnetIds: string[];
}

function readGroup(name: string, group: ImportedResource, shared: Shared, context: ImportContext) {
  const { node_group_name_prefix: _, ...values } = group.values;
  const { assume } = context.notes.about(name);
  if (!textAt(values, "node_group_name"))
    assume(
      "Name",
      "The file has only the node group's name prefix, so an import block cannot identify the group. Move the group from your existing Terraform state instead.",
    );
  const [used] = objectsAt(values, "launch_template").map(usable);
  const running = used && runningVersion(used, context.all);
  const template = running?.values;
  const templateName = textAt(used, "id") ?? textAt(used, "name");

  const [first, ...otherTypes] = textsAt(values, "instance_types");
  const named = first ?? textAt(template, "instance_type");
  const machineType = named ?? DEFAULT_TYPE;
  if (!named)
    assume(
      "Instance type",
      used && !template
        ? `Slipway shows ${DEFAULT_TYPE} as a placeholder, because the files do not include the launch template that sets the real type. Add the output of: aws ec2 describe-launch-template-versions --launch-template-id ${templateName} --versions ${shellWord(asText(used.version))}`
        : `The file gives no instance type, so Slipway uses the EKS default, ${DEFAULT_TYPE}.`,
      "machineType",
    );
  if (used && !template)
    assume(
      "Disk size",
      "Slipway shows the default size, because the files do not include the launch template that sets the real size.",
      "diskSizeGb",
    );
  const image = textAt(values, "ami_type") ?? only(textAt(template, "image_id"), "CUSTOM");
  if (!image)
    assume(
      "AMI type",
      "The file does not include the AMI type, so Slipway shows Amazon Linux 2023.",
      "amiType",
    );
  const amiType = image ?? imageFor("AL2023", machineType);
  const nodes = used
    ? readTemplate({ name, group, used, running, amiType }, shared, context)
    : { launchTemplate: { mode: "none" }, diskSizeGb: numberAt(values, "disk_size") || undefined };

  const scaling = objectAt(values, "scaling_config");
  const [min, max, desired] = ["min", "max", "desired"].map((key) => numberAt(scaling, `${key}_size`));
  if (min !== max)
    assume(
      "Scaling",
      `The node group is treated as autoscaled, because its minimum and maximum size differ. Terraform does not change its desired size of ${desired}.`,
      { choice: "size.mode" },
    );
  const taints = sortedBy(
    objectsAt(values, "taint"),
    ({ key, effect }) => `${asText(key)} ${asText(effect)}`,
  );
  context.adopt(
    `${GROUP}.${identifier(name)}`,
    group,
    compact({
      ...values,
      launch_template: used && [used],
      taint: taints,
      scaling_config: [{ ...scaling, desired_size: min }],
    }),
    compact({
      node_group_name: textAt(values, "node_group_name"),
      "launch_template.name": only(!textAt(used, "id"), textAt(used, "name")),
    }),
  );

  const subnetIds = textsAt(values, "subnet_ids").toSorted();
  const [role, version] = [textAt(values, "node_role_arn"), textAt(values, "version")];
  return {
    name,
    machineType,
    otherTypes,
    spot: values.capacity_type === "SPOT",
    size: min === max ? { mode: "fixed", count: min } : { mode: "autoscale", min, max },
    subnetIds: only(subnetIds.join() !== shared.subnetIds.join(), subnetIds),
    amiType,
    ...nodes,
    labels: textMapAt(values, "labels"),
    taints: taints.map((taint) => ({ key: taint.key, value: textAt(taint, "value"), effect: taint.effect })),
    version: only(version !== shared.version, version),
    updates: updatesOf(values),
    autoRepair: objectAt(values, "node_repair_config").enabled === true,
    role: only(role !== shared.role, role),
    tags: pickBy(textMapAt(values, "tags"), (value, key) => context.tags[key] !== value),
  };
}

/** Reads the pools in name order, and the node role and version that they share. */
export function readGroups(
  groups: ImportedResource[],
  cluster: Omit<Shared, "role">,
  context: ImportContext,
) {
  const names = designNames(
    groups.map(({ values }) => {
      const prefix = textAt(values, "node_group_name_prefix");
      return { name: textAt(values, "node_group_name") ?? prefix ?? "nodes", prefix };
    }),
  );
  const fullNames = new Map(context.knownPools.map((name) => [nameStem(name), name]));
  const named = sortedBy(
    groups.map((group, i) => ({
      group,
      name: group.pool ?? fullNames.get(names[i] ?? "") ?? names[i] ?? "",
    })),
    ({ name }) => name,
  );
  const each = (key: string) => named.map(({ group }) => textAt(group.values, key));
  const [version, ...others] = new Set(each("version"));
  const shared = {
    ...cluster,
    role: mostCommon(each("node_role_arn")),
    version: only(others.length === 0, version) ?? cluster.version,
  };
  return {
    pools: named.map(({ name, group }) => readGroup(name, group, shared, context)),
    nodeRole: shared.role && { mode: "existing", arn: shared.role },
    nodeVersion: only(shared.version !== cluster.version, shared.version),
  };
}
