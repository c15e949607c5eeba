import { idText } from "../../../design/ids";
import { inCluster, inNetwork, type Path } from "../../../design/path";
import { duplicateIndexes, fixTo, quoted } from "../../../engine/checks/hits";
import { idProblems, nameForm, nameProblems, type IdField, type IdForm } from "../../../engine/checks/names";
import type { PlannedPool } from "../../../engine/checks/rule";
import { only } from "../../../terraform/resources";
import { accessEntries, podIdentities } from "../effective-values";
import { isKnownRegion } from "../regions";
import type { EksDesign } from "../schema";
import { hasNewVpc } from "../schema/scope";
import { SOURCES } from "../sources";
import type { EksRule } from "./types";

const form = (maxLength: number) =>
  nameForm(
    maxLength,
    /^[a-z\d][\w-]*$/i,
    "letters, digits, hyphens and underscores, starting with a letter or digit",
  );

const GROUP_NAME = form(63);

const names: EksRule = {
  id: "eks.name",
  severity: "error",
  title: "Names must be unique and valid in EKS",
  source: SOURCES.createCluster,
  *check({ design, plannedPools }) {
    const { fargateProfiles, addons } = design.cluster;
    yield* nameProblems(design, [
      { path: ["name"], noun: "cluster name", form: form(100) },
      ...plannedPools.map(([, at]) => ({ path: at("name"), noun: "node group name", form: GROUP_NAME })),
      ...fargateProfiles.map((_, i) => ({
        path: inCluster("fargateProfiles", i, "name"),
        noun: "Fargate profile name",
        form: form(100),
      })),
    ]);
    for (const [i, { name }] of fargateProfiles.entries())
      if (name.startsWith("eks-")) {
        const path = inCluster("fargateProfiles", i, "name");
        yield {
          path,
          message: `The Fargate profile name ${name} starts with eks-, which is reserved for EKS.`,
          fix: fixTo(`Use fargate-${name.slice(4)}`, path, `fargate-${name.slice(4)}`),
        };
      }
    const lists = {
      fargateProfiles: fargateProfiles.map(({ name }) => `The Fargate profile ${name}`),
      addons: addons.map(({ name }) => `The add-on ${name}`),
      podIdentities: podIdentities(design).map(
        (row) => `The service account ${row.namespace}/${row.serviceAccount}`,
      ),
      accessEntries: accessEntries(design).map(
        ({ principal, policy }) =>
          `The access entry for ${idText(principal)} with ${policy === "none" ? "no policy" : policy}`,
      ),
    };
    for (const [field, items] of Object.entries(lists))
      for (const i of duplicateIndexes(items))
        yield {
          path: inCluster(field, i),
          message: `${items[i]} is listed twice.`,
          fix: fixTo("Remove the duplicate", inCluster(field, i)),
        };
  },
};

const ROLE = { pattern: /^arn:aws[a-z-]*:iam::\d{12}:role\/\S+$/, example: "arn:aws:iam::ACCOUNT:role/NAME" };
const PRINCIPAL = { pattern: /^arn:aws[a-z-]*:iam::\d{12}:((role|user)\/\S+|root)$/, example: ROLE.example };
const KEY = {
  pattern: /^arn:aws[a-z-]*:kms:[a-z]{2}(-[a-z]+)+-\d:\d{12}:(key|alias)\/\S+$/,
  example: "arn:aws:kms:REGION:ACCOUNT:key/ID",
};
const ec2Id = (prefix: string) => ({
  pattern: new RegExp(`^${prefix}-[\\da-z]+$`),
  example: `${prefix}-0123456789abcdef0`,
});
const [SUBNET, SECURITY_GROUP, TEMPLATE] = [ec2Id("subnet"), ec2Id("sg"), ec2Id("lt")];
const [SNAPSHOT, RESERVATION] = [ec2Id("snap"), ec2Id("cr")];
const POLICY = {
  pattern: /^arn:aws[a-z-]*:iam::(aws|\d{12}):policy\/\S+$/,
  example: "arn:aws:iam::aws:policy/NAME",
};
const RESOURCE_GROUP = {
  pattern: /^arn:aws[a-z-]*:resource-groups:[a-z\d-]+:\d{12}:group\/\S+$/,
  example: "arn:aws:resource-groups:REGION:ACCOUNT:group/NAME",
};
const NUMBER = {
  pattern: /^[1-9]\d*$/,
  example: "a number such as 3 ($Latest and $Default would show a change in every plan)",
};

/** The IDs in the node configuration, which most groups do not have. */
function nodeIds([pool, at]: PlannedPool<EksDesign>): IdField[] {
  const { disks, securityGroups, capacityReservation, rolePolicies } = pool;
  const fields: IdField[] = [];
  if (rolePolicies && !pool.role)
    fields.push({ path: at("rolePolicies", "arns"), noun: "an IAM policy", form: POLICY });
  if (pool.launchTemplate.mode !== "new") return fields;
  if (securityGroups)
    fields.push({ path: at("securityGroups", "ids"), noun: "a security group", form: SECURITY_GROUP });
  if (capacityReservation)
    fields.push(
      { path: at("capacityReservation", "id"), noun: "a capacity reservation", form: RESERVATION },
      { path: at("capacityReservation", "groupArn"), noun: "a reservation group", form: RESOURCE_GROUP },
    );
  if (disks) fields.push({ path: at("disks", "snapshotId"), noun: "a snapshot", form: SNAPSHOT });
  for (const i of disks?.extra.keys() ?? [])
    fields.push(
      { path: at("disks", "extra", i), column: "key", noun: "a KMS key", form: KEY },
      { path: at("disks", "extra", i), column: "snapshotId", noun: "a snapshot", form: SNAPSHOT },
    );
  return fields;
}

const ids: EksRule = {
  id: "eks.resource-id",
  severity: "error",
  title: "Existing resources must have a valid ID or ARN",
  source: SOURCES.createGroup,
  designOnly: true,
  *check({ design, plannedPools }) {
    const { cluster } = design;
    const hasExistingVpc = !hasNewVpc({ design });
    /** An ID that is required while the `mode` beside it is "existing". */
    const existing = ({ mode }: { mode: string }, path: Path, noun: string, form: IdForm) =>
      only(mode === "existing", { path, noun, form, required: true });
    const inRows = (rows: unknown[], field: string, column: string, noun: string, form: IdForm) =>
      rows.map((_, i) => ({ path: inCluster(field, i), column, noun, form }));
    yield* idProblems(design, [
      existing(cluster.clusterRole, inCluster("clusterRole", "arn"), "the cluster IAM role", ROLE),
      existing(cluster.nodeRole, inCluster("nodeRole", "arn"), "the node IAM role", ROLE),
      only(cluster.fargateProfiles.length > 0, {
        path: inCluster("fargateRole"),
        noun: "an IAM role",
        form: ROLE,
      }),
      existing(cluster.encryption, inCluster("encryption", "keyArn"), "the KMS key", KEY),
      only(hasExistingVpc, { path: inNetwork("subnetIds"), noun: "a subnet", form: SUBNET }),
      ...["securityGroupIds", "nodeSecurityGroupIds"].map((field) =>
        only(hasExistingVpc, { path: inNetwork(field), noun: "a security group", form: SECURITY_GROUP }),
      ),
      ...inRows(accessEntries(design), "accessEntries", "principal", "an IAM principal", PRINCIPAL),
      ...inRows(podIdentities(design), "podIdentities", "role", "an IAM role", ROLE),
      ...inRows(cluster.addons, "addons", "role", "an IAM role", ROLE),
      ...plannedPools.flatMap(nodeIds),
      ...plannedPools.flatMap(([{ role, diskKey, launchTemplate }, at, { change }]) => [
        only(role, { path: at("role"), noun: "an IAM role", form: ROLE }),
        only(hasExistingVpc, { path: at("subnetIds"), noun: "a subnet", form: SUBNET }),
        only(diskKey && launchTemplate.mode === "new", { path: at("diskKey"), noun: "a KMS key", form: KEY }),
        // An imported group can refer to its template by name.
        only(
          launchTemplate.id || !design.kept?.[change?.address ?? ""]?.["launch_template.name"],
          existing(launchTemplate, at("launchTemplate", "id"), "the launch template", TEMPLATE),
        ),
        existing(launchTemplate, at("launchTemplate", "version"), "the launch template version", NUMBER),
      ]),
    ]);
  },
};

const region: EksRule = {
  id: "eks.region",
  severity: "error",
  title: "The region must be a valid AWS region",
  source: SOURCES.clusterCode,
  designOnly: true,
  *check({ design }) {
    const { region } = design.cluster;
    const path = inCluster("region");
    const meant = region.replace(/[a-z]$/, "");
    if (!/^[a-z]{2}(-[a-z]+)+-\d+$/.test(region))
      yield {
        path,
        message: `${quoted(region)} is not a valid AWS region. Enter a region code such as eu-west-1.`,
        fix: only(isKnownRegion(meant), fixTo(`Use ${meant}`, path, meant)),
      };
    else if (!isKnownRegion(region))
      yield {
        path,
        severity: "warning",
        message: `Slipway does not know the region ${region}, and assumes that it has the Availability Zones a, b and c. Check the spelling.`,
      };
  },
};

const BUCKET = nameForm(
  63,
  /^[a-z\d][a-z\d.-]+[a-z\d]$/,
  "a lowercase bucket name, without s3:// or a folder",
  (text) => text.toLowerCase().replace(/^s3:\/\//, ""),
);

const stateBucket: EksRule = {
  id: "eks.state-bucket",
  severity: "error",
  title: "The state backend must have a valid bucket name",
  source: SOURCES.backend,
  designOnly: true,
  *check({ design }) {
    const { type, bucket } = design.backend;
    const path = ["backend", "bucket"];
    if (type !== "s3") return;
    if (!bucket) yield { path, message: "Enter the name of the bucket that stores the Terraform state." };
    yield* nameProblems(design, [{ path, noun: "bucket", form: BUCKET }]);
  },
};

export const NAME_RULES = [names, ids, region, stateBucket];
