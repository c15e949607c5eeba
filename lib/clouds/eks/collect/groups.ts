/** The cluster's node groups and their launch templates. */
import type { JsonObject } from "../../../engine/import/importer";
import { ifAvailable, type Session } from "../../../engine/live/collector";
import type { CloudFact } from "../../../kubernetes/snapshot/cloud-facts";
import { present } from "../../../terraform/resources";
import { COMMANDS } from "./commands";

export async function groupsOf({ ask }: Session) {
  const { nodegroups } = await ask(COMMANDS.groups);
  return Promise.all(
    nodegroups.map(async (name) => (await ask(COMMANDS.group, { NODE_GROUP: name })).nodegroup),
  );
}

async function templateVersion({ ask }: Session, id: string, version: string) {
  return (await ask(COMMANDS.templateVersion, { TEMPLATE: id, VERSION: version })).LaunchTemplateVersions;
}

async function describedTemplate({ ask }: Session, id: string) {
  return (await ask(COMMANDS.template, { TEMPLATE: id })).LaunchTemplates;
}

/** What an import reads besides the cluster. Add-ons are left out, because a drift check does not compare them. */
export async function groupDocuments(session: Session): Promise<JsonObject[]> {
  const groups = await groupsOf(session);
  const templates = groups.flatMap(({ launchTemplate: used }) =>
    used?.version
      ? [templateVersion(session, used.id, used.version), describedTemplate(session, used.id)].map((answer) =>
          ifAvailable<{ document: JsonObject }[]>(answer),
        )
      : [],
  );
  const subnets = (await ifAvailable(session.ask(COMMANDS.subnets)))?.Subnets ?? [];
  return [
    { nodegroups: groups.map(({ nodegroupName }) => nodegroupName) },
    ...[...groups, ...present(await Promise.all(templates)).flat(), ...subnets].map(
      ({ document }) => document,
    ),
  ];
}

/** `versions` are those that the group's nodes run, each a number, `$Latest` or `$Default`. The oldest counts. */
async function templateOf(
  session: Session,
  pool: string,
  id: string,
  versions: (string | null | undefined)[],
) {
  const [template] = await describedTemplate(session, id);
  const { LaunchTemplateName: name, LatestVersionNumber: latest, DefaultVersionNumber: byDefault } = template;
  const version = Math.min(...versions.map((own) => (own === "$Latest" ? latest : Number(own) || byDefault)));
  return { pool, name, version, latest };
}

export async function launchTemplates(session: Session): Promise<CloudFact<"launchTemplates">> {
  const [groups, { AutoScalingGroups }] = await Promise.all([
    groupsOf(session),
    session.ask(COMMANDS.scalingGroups),
  ]);
  const managed = groups.map(async ({ nodegroupName, launchTemplate: used }) => {
    if (!used) return undefined;
    const template = await templateOf(session, nodegroupName, used.id, [used.version]);
    const [own] = await templateVersion(session, used.id, String(template.version));
    // A size or a type that the template leaves out comes from the AMI.
    const disks = (own?.LaunchTemplateData.BlockDeviceMappings ?? []).flatMap(({ Ebs }) =>
      Ebs ? { type: Ebs.VolumeType ?? "gp3", gib: Ebs.VolumeSize ?? 20 } : [],
    );
    return { ...template, disks };
  });
  const selfManaged = AutoScalingGroups.map(async (group) => {
    const used =
      group.LaunchTemplate ?? group.MixedInstancesPolicy?.LaunchTemplate.LaunchTemplateSpecification;
    if (!used || group.Tags.some(({ Key }) => Key === "eks:nodegroup-name")) return undefined;
    const running = group.Instances.flatMap(({ LaunchTemplate: own }) =>
      own?.LaunchTemplateId === used.LaunchTemplateId ? own.Version : [],
    );
    const versions = [used.Version, ...running];
    const template = await templateOf(session, group.AutoScalingGroupName, used.LaunchTemplateId, versions);
    return { ...template, selfManaged: true as const, disks: [] };
  });
  return present(await Promise.all([...managed, ...selfManaged]));
}
