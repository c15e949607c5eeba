/** The EKS and EC2 APIs' objects, under the names that the provider gives their fields. */
import { isObject, type Json } from "../../../design/json-value";
import { memoize } from "../../../design/memoize";
import type { JsonObject } from "../../../engine/import/importer";
import { asText, compact, objectsAt, objectsOf, textOf, textsAt } from "../../../engine/import/json-access";
import { entriesOf, type AttributeEntry, type Entry } from "../../../terraform/provider-table";
import { ADDON } from "../compile/addons";
import { CLUSTER, GROUP, providerModel, TEMPLATE } from "../provider-model";

/** A field that is not listed has its own name in snake case, where the provider has such an argument. */
interface Mapping {
  type: string;
  renamed: Record<string, string>;
  /** Read-only status fields. */
  status: string[];
}

const STATUS = ["status", "health", "createdAt", "modifiedAt"];

export const CLUSTER_MAPPING: Mapping = {
  type: CLUSTER,
  renamed: { resourcesVpcConfig: "vpc_config" },
  status: [
    ...STATUS,
    ...["id", "endpoint", "identity", "certificateAuthority", "clientRequestToken", "platformVersion"],
    "accessConfig.bootstrapClusterCreatorAdminPermissions",
  ],
};

export const GROUP_MAPPING: Mapping = {
  type: GROUP,
  renamed: {
    nodegroupName: "node_group_name",
    nodegroupArn: "arn",
    nodeRole: "node_role_arn",
    subnets: "subnet_ids",
    taints: "taint",
    "remoteAccess.sourceSecurityGroups": "source_security_group_ids",
  },
  status: [...STATUS, "resources"],
};

export const ADDON_MAPPING: Mapping = {
  type: ADDON,
  renamed: { addonArn: "arn" },
  status: [...STATUS, "publisher", "owner", "marketplaceInformation"],
};

/** For a version's `LaunchTemplateData`. */
export const TEMPLATE_MAPPING: Mapping = {
  type: TEMPLATE,
  renamed: {
    SecurityGroupIds: "vpc_security_group_ids",
    SecurityGroups: "security_group_names",
    LicenseSpecifications: "license_specification",
    "NetworkInterfaces.Groups": "security_groups",
    "NetworkInterfaces.PrivateIpAddresses": "ipv4_addresses",
    "NetworkInterfaces.SecondaryPrivateIpAddressCount": "ipv4_address_count",
  },
  status: ["MetadataOptions.State"],
};

const isEmpty = (json: Json): boolean =>
  typeof json === "object" && json !== null ? Object.values(json).every(isEmpty) : !json && json !== 0;

/** EC2 has objects where the provider has a map of tags or a list of addresses, and booleans where it has text. */
function attributeOf(value: Json, { type }: AttributeEntry): Json {
  if (type === "string") return typeof value === "boolean" ? String(value) : value;
  if (!Array.isArray(value)) return value;
  if (type[0] === "map") return tagsOf(value);
  return value.map((item) => (isObject(item) ? (Object.values(item).find(textOf) ?? null) : item));
}

export const tagsOf = (list: Json | undefined) =>
  Object.fromEntries(objectsOf(list).map(({ Key, Value }) => [asText(Key), textOf(Value) ?? ""]));

const comparable = (name: string) => name.replaceAll("_", "").toLowerCase();

/** A resource type's keys, by their form without case or underscores. */
const keysOf = memoize(
  (entries: Record<string, Entry>) => new Map(Object.keys(entries).map((key) => [comparable(key), key])),
);

/** Converts an API object to provider attributes, and lists the fields that have no attribute. */
export function attributesOf({ type, renamed, status }: Mapping, object: JsonObject) {
  const entries = entriesOf(providerModel.table, type);
  const unmapped = new Set<string>();
  function convert(from: JsonObject, field: string, block: string): JsonObject {
    const values: JsonObject = {};
    for (const [own, value] of Object.entries(from)) {
      const path = field + own;
      if (status.includes(path) || value === null) continue;
      const wanted = Object.hasOwn(renamed, path) ? (renamed[path] as string) : own;
      const key = keysOf(entries).get(comparable(block + wanted));
      const entry = key && !wanted.includes(".") ? entries[key] : undefined;
      if (key && entry)
        values[key.slice(block.length)] =
          "block" in entry
            ? objectsOf(value).map((inner) => convert(inner, `${path}.`, `${key}.`))
            : attributeOf(value, entry);
      else if (!isEmpty(value)) unmapped.add(path);
    }
    return values;
  }
  return { values: convert(object, "", ""), unmapped: [...unmapped] };
}

export const enabledLogs = (logging: Json | undefined) =>
  objectsAt(logging, "clusterLogging").flatMap((setup) => (setup.enabled ? textsAt(setup, "types") : []));

export const subnetOf = (subnet: JsonObject): JsonObject =>
  compact({
    id: subnet.SubnetId,
    vpc_id: subnet.VpcId,
    cidr_block: subnet.CidrBlock,
    availability_zone: subnet.AvailabilityZone,
    availability_zone_id: subnet.AvailabilityZoneId,
  });
