import { pickBy } from "../../../design/collections";
import { inPool, type Edit } from "../../../design/path";
import type {
  JsonObject,
  PlannedCluster,
  PlannedResource,
  PlanReader,
} from "../../../engine/import/importer";
import { asText, at, compact, objectsAt, textsAt } from "../../../engine/import/json-access";
import { hasUnknownMark, knownText, standIn, UNKNOWN_MARK } from "../../../engine/import/unknown-mark";
import { TEMPLATE } from "../provider-model";
import { SUBNET } from "./context";
import { findTemplates } from "./find-templates";
import { diskFields, volumesIn } from "./node-settings";

/** Before aws 6, only an ARN or the provider block gives the region. */
function placeOf({ cluster, pools, provider }: PlannedCluster) {
  const all = [cluster, ...pools].flatMap(({ values, before = {} }) => [values, before]);
  const [, , , inArn, account = ""] =
    all
      .map(({ arn }) => knownText(arn))
      .find(Boolean)
      ?.split(":") ?? [];
  const given = all.map(({ region }) => knownText(region)).find(Boolean);
  return { region: given || inArn || provider.region || standIn("region"), arn: `arn:aws:eks::${account}` };
}

/** The values of the template version that a group runs. A plan holds only the latest version, before it and after it. */
function templateOf(group: PlannedResource, others: PlannedResource[]): JsonObject | undefined {
  const [used] = objectsAt(group.values, "launch_template");
  if (!used) return undefined;
  const key = ["id", "name"].find((own) => knownText(used[own]));
  const candidates = key
    ? findTemplates(others, key, used[key])
    : findTemplates(others, "id", UNKNOWN_MARK).filter(({ pool = group.pool }) => pool === group.pool);
  const [template] =
    candidates.length === 1 ? candidates : candidates.filter(({ pool }) => pool === group.pool);
  const isUsed = (values: JsonObject | undefined) => {
    const version = used.version === "$Default" ? values?.default_version : used.version;
    return version === "$Latest" || asText(version) === asText(values?.latest_version);
  };
  return [template?.values, template?.before].find(isUsed);
}

function prepare(planned: PlannedCluster): PlannedCluster {
  const { cluster, pools, others } = planned;
  const place = placeOf(planned);
  const name = knownText(cluster.values.name) ?? standIn("name");
  const inCluster = (values: JsonObject) => ({ ...values, ...place, cluster_name: name });
  const usedTemplates: PlannedResource[] = [];
  const groups = pools.map((group, i) => {
    const values = { ...inCluster(group.values), version: group.values.version || UNKNOWN_MARK };
    const template = templateOf(group, others);
    if (!template) return { ...group, values };
    // The importer links a group to its template by ID and version, and a plan may know neither.
    const id = /^lt-.*/.exec(knownText(template.id) ?? "")?.[0] ?? standIn(i);
    const version = knownText(at(values, "launch_template.version")) ?? standIn(i);
    const linked = { ...template, id, latest_version: version };
    usedTemplates.push({ type: TEMPLATE, address: group.address, pool: group.pool, values: linked });
    const types = template.instance_type ? [template.instance_type] : group.values.instance_types;
    return {
      ...group,
      values: { ...values, launch_template: [{ id, version }], instance_types: types ?? null },
    };
  });
  const rest = others
    .filter(({ type }) => type !== TEMPLATE)
    .map((other) => ("cluster_name" in other.values ? { ...other, values: inCluster(other.values) } : other));
  return {
    ...planned,
    cluster: { ...cluster, values: { ...cluster.values, ...place, name } },
    pools: groups,
    others: [...usedTemplates, ...rest],
  };
}

/** The fields that price a template's volumes. Undefined unless the plan gives the size and type of each. */
function pricedDisks(group: JsonObject, template: JsonObject = {}) {
  const volumes = volumesIn(template).map(({ device, ebs }) => ({
    device_name: knownText(device),
    ebs: pickBy(ebs, (value) => !hasUnknownMark(value)),
  }));
  const isPriced = ({ device_name: device, ebs }: (typeof volumes)[number]) =>
    device && ebs.volume_size && ebs.volume_type && (ebs.iops || !asText(ebs.volume_type).startsWith("io"));
  if (volumes.length === 0 || !volumes.every(isPriced)) return undefined;
  // An unknown AMI type is read like a custom AMI, whose root volume can have either name.
  return diskFields(compact({ block_device_mappings: volumes }), knownText(group.ami_type) ?? "CUSTOM");
}

function poolEdits({ pools, others }: PlannedCluster): Edit[] {
  const templates = new Map(
    others.flatMap(({ type, pool, values }) => (type === TEMPLATE ? [[pool, values]] : [])),
  );
  const publicSubnets = others.flatMap(({ type, values }) =>
    type === SUBNET && values.map_public_ip_on_launch === true ? (knownText(values.id) ?? []) : [],
  );
  return pools.flatMap(({ values, pool: name = "" }) => {
    const edits: Edit[] = [];
    if (objectsAt(values, "launch_template").length > 0) {
      const { diskSizeGb, disks } = pricedDisks(values, templates.get(name)) ?? {};
      edits.push({ path: inPool({ name }, "diskSizeGb"), value: diskSizeGb ?? UNKNOWN_MARK });
      if (disks) edits.push({ path: inPool({ name }, "disks"), value: compact(disks) });
    } else if (!values.disk_size || hasUnknownMark(values.disk_size))
      edits.push({ path: inPool({ name }, "diskSizeGb"), value: UNKNOWN_MARK });
    if (textsAt(values, "subnet_ids").some((id) => publicSubnets.includes(id)))
      edits.push({ path: inPool({ name }, "public"), value: true });
    return edits;
  });
}

const CREATOR_IS_ADMIN = "access_config.bootstrap_cluster_creator_admin_permissions";
const LIMITS = ["scaling_config.min_size", "scaling_config.max_size"];

export const planReader: PlanReader = {
  prepare,
  extras: (prepared) => ({
    edits: [
      {
        path: ["cluster", "creatorIsAdmin"],
        value: at(prepared.cluster.values, CREATOR_IS_ADMIN) ?? UNKNOWN_MARK,
      },
      ...poolEdits(prepared),
    ],
    natGateways: prepared.others.filter(({ type }) => type === "aws_nat_gateway").length,
  }),
  clusterSources: { "cluster.clusterRole.mode": [], "network.zones": [] },
  poolSources: {
    "size.mode": LIMITS,
    "size.count": LIMITS,
    diskSizeGb: [],
    zones: [],
    "launchTemplate.version": [],
  },
  givenByPools: ["cluster.region", "cluster.account"],
};
