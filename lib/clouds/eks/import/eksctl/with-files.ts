/** Adds what eksctl files tell to a cluster that was read from its description. */
import { uniqueBy } from "../../../../design/collections";
import { isObject } from "../../../../design/json-value";
import { applyEdits, type Edit } from "../../../../design/path";
import type { ImportedCluster, ImportedResource, JsonObject } from "../../../../engine/import/importer";
import { asText, objectOf, objectsAt, textAt, textsAt } from "../../../../engine/import/json-access";
import { createNotes } from "../../../../engine/import/notes";
import { identifier } from "../../../../terraform/resources";
import { UNKNOWN_ROLE, UNKNOWN_SUBNET } from "../../checks/unconfirmed-groups";
import { GROUP } from "../../provider-model";
import { UNCONFIRMED } from "./described-groups";
import { EKSCTL_FILE } from "./running";

/**
 * The fields that eksctl wrote into a group's launch template. They have no effect while the group keeps that template,
 * and they become its settings if it gets a new one.
 */
const IN_TEMPLATE = [
  ...["diskSizeGb", "diskKey", "disks", "customAmi", "userData", "kubelet", "podsReachMetadata"],
  ...["securityGroups", "capacityReservation", "placementGroup", "efa"],
];

/** The eksctl files that were imported with a cluster. */
export const filesOf = ({ values }: ImportedResource, all: ImportedResource[]) =>
  all.flatMap((own) => (own.type === EKSCTL_FILE && own.values.arn === values.arn ? [own.values] : []));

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
