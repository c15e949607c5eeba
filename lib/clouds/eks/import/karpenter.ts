/** Recognizes Karpenter among the resources of a state or a plan, and in an eksctl file. */
import { dequal as equal } from "dequal";
import { applyEdits, inCluster, valueAt } from "../../../design/path";
import type { ImportedCluster, ImportedResource, JsonObject } from "../../../engine/import/importer";
import { asText, at, compact, objectAt, textAt } from "../../../engine/import/json-access";
import { createNotes } from "../../../engine/import/notes";
import type { NodeController } from "../../../engine/import/plan-links";
import { releaseIn } from "../../../kubernetes/controllers";
import { only, present } from "../../../terraform/resources";
import { isManifestOf, MANIFEST_ARGUMENTS } from "../../karpenter/import/manifests";
import { ASSOCIATION, ENTRY } from "../compile/access";
import { DISCOVERY_TAG } from "../karpenter/settings";
import { CLUSTER } from "../provider-model";
import { karpenter } from "../schema/karpenter";

/** The arguments in which Karpenter's own resources mention it. */
const ARGUMENTS = new Map([
  ["helm_release", ["chart", "name"]],
  ...MANIFEST_ARGUMENTS,
  ["aws_iam_role", ["name", "name_prefix"]],
  ["aws_iam_policy", ["name", "name_prefix"]],
  ["aws_sqs_queue", ["name"]],
  [ASSOCIATION, ["service_account"]],
]);

/** The name of the cluster, or `true` for a resource of Karpenter's that names none. */
function findKarpenter(type: string, values: JsonObject): string | boolean {
  const discovered = values.key === DISCOVERY_TAG ? values.value : objectAt(values, "tags")[DISCOVERY_TAG];
  if (typeof discovered === "string") return discovered;
  return ARGUMENTS.get(type)?.some((key) => /karpenter/i.test(textAt(values, key) ?? "")) ?? false;
}

export const isAutoModeCluster = (cluster: JsonObject) => at(cluster, "compute_config.enabled") === true;

const isAutoModeClass = (type: string, values: JsonObject) =>
  isManifestOf(["eks.amazonaws.com"], type, values) && JSON.stringify(values).includes("NodeClass");

/** A new version or setting can make every node drift. The registry's password changes in every plan, and does not. */
const RELEASE_ARGUMENTS = ["chart", "version", "namespace", "values", "set", "set_list"];

const RUNNING = { enabled: true, mode: "existing" };

export const controllers: NodeController[] = [
  {
    find: findKarpenter,
    definesNodes: (type, before, after) =>
      type === "helm_release"
        ? RELEASE_ARGUMENTS.some((key) => !equal(before[key], after?.[key]))
        : isManifestOf(["karpenter.sh", "karpenter.k8s.aws"], type, before),
    text: "The plan has Karpenter's resources or discovery tags. The nodes that Karpenter launches are not included in the node counts or the workload impact.",
    // Auto Mode has NodePools and discovery tags too.
    edits: (cluster) =>
      isAutoModeCluster(cluster) ? [] : [{ path: inCluster("karpenter"), value: RUNNING }],
  },
  {
    find: isAutoModeClass,
    definesNodes: isAutoModeClass,
    text: "The plan has a NodeClass of EKS Auto Mode. The nodes that use it are not included in the node counts or the workload impact.",
  },
];

const versionOf = ({ values }: ImportedResource) =>
  /(^|\/)karpenter$/.test(textAt(values, "metadata.chart") ?? textAt(values, "chart") ?? "")
    ? releaseIn(textAt(values, "metadata.app_version") ?? textAt(values, "version") ?? "")
    : undefined;

/** The settings that a state or a description shows, if Karpenter runs on the cluster. */
function foundIn({ values: cluster }: ImportedResource, all: ImportedResource[]) {
  const name = asText(cluster.name);
  const isOnlyCluster = all.filter(({ type }) => type === CLUSTER).length < 2;
  const isOwn = ({ type, values }: ImportedResource) => {
    const found = findKarpenter(type, values);
    if (found !== true) return found === name;
    if (values.cluster_name) return values.cluster_name === name;
    return (
      isOnlyCluster ||
      JSON.stringify(values)
        .split(/[^\w-]+/)
        .some((word) => word === name || word.endsWith(`-${name}`))
    );
  };
  // Tags, roles and NodePools are no proof beside Auto Mode, which uses them too.
  const isProof = ({ type, values }: ImportedResource) =>
    ["helm_release", "aws_sqs_queue", ASSOCIATION].includes(type) ||
    isManifestOf(["karpenter.k8s.aws"], type, values);
  const own = all.filter(isOwn).filter((resource) => !isAutoModeCluster(cluster) || isProof(resource));
  const entry = all.find(
    ({ type, address = "", values }) =>
      type === ENTRY &&
      values.cluster_name === name &&
      values.type === "EC2_LINUX" &&
      /karpenter/i.test(`${address} ${asText(values.principal_arn)}`),
  );
  return only(own.length > 0 || entry, {
    installedVersion: present(own.map(versionOf))[0],
    nodeRole: textAt(entry?.values, "principal_arn")?.split("/").at(-1),
  });
}

/** Turns Karpenter on, as managed elsewhere. `files` are the cluster's eksctl files. */
export function withKarpenter(
  reading: ImportedCluster,
  cluster: ImportedResource,
  all: ImportedResource[],
  files: JsonObject[],
) {
  const [version] = present(files.map((own) => valueAt(own, ["file", "karpenter", "version"])));
  const found = version
    ? {
        installedVersion: releaseIn(asText(version)),
        nodeRole: `eksctl-KarpenterNodeRole-${asText(cluster.values.name)}`,
      }
    : foundIn(cluster, all);
  if (!found) return reading;
  const valid = Object.entries(found).filter(([key, value]) => karpenter.safeParse({ [key]: value }).success);
  const { assume, assumed } = createNotes("Cluster", [...reading.assumed]);
  assume(
    "Karpenter",
    "The files show that Karpenter runs on this cluster. Its installation and AWS resources stay with whatever manages them now. Slipway describes only the NodePools that you import, such as from: kubectl get nodepools,ec2nodeclasses -o yaml",
    { choice: "cluster.karpenter.enabled" },
  );
  const value = compact({ ...RUNNING, ...Object.fromEntries(valid) });
  return {
    ...reading,
    assumed,
    fields: applyEdits(reading.fields, [{ path: inCluster("karpenter"), value }]),
  };
}
