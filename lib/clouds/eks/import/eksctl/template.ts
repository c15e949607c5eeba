/** Reads a managed group's AMI and launch template. */
import { minorOf } from "../../../../kubernetes/versions";
import { identifier } from "../../../../terraform/resources";
import { AL2_ENDS, imageFor } from "../../images";
import { AMI_FAMILIES, type AmiFamily } from "../../schema/node-scope";
import type { Assume, ConfigNode } from "./config-node";
import { draftPlacement, draftSsh, draftTemplateArguments, draftVolumes } from "./instances";
import type { Subnet } from "./network";
import { eksctlDefault } from "./reasons";
import { draftUserData, nodeConfigIn } from "./user-data";

const FAMILIES = {
  AmazonLinux2023: "AL2023",
  AmazonLinux2: "AL2",
  Bottlerocket: "BOTTLEROCKET",
  BottlerocketFips: "BOTTLEROCKET_FIPS",
  ...Object.fromEntries(
    ["2019", "2022", "2025"].flatMap((year) =>
      ["Core", "Full"].map((kind) => [
        `WindowsServer${year}${kind}Container`,
        `WINDOWS_${kind.toUpperCase()}_${year}_x86_64`,
      ]),
    ),
  ),
};

export interface GroupInputs {
  cluster: string;
  region: string;
  subnets: Subnet[];
  vpcRanges: string[];
  version: string;
  /** Whether the file gives the version. */
  stated: boolean;
}

/** The group's AMI, if it is not one of EKS's. eksctl looks up Ubuntu's itself, so that one can have no ID. */
function customAmiOf(group: ConfigNode, assume: Assume) {
  const id = group.at("ami").text(/^ami-/);
  group.at("ami").choice({ auto: true, "auto-ssm": true, static: true });
  const isUbuntu = group.at("amiFamily").text(/^Ubuntu/i);
  if (isUbuntu && !id)
    assume("AMI ID", id, `eksctl looks up the AMI of ${isUbuntu} itself. Enter its ID in the designer.`);
  if (isUbuntu) return { id, family: "OTHER" as const };
  if (!id) return undefined;
  const named = group.at("amiFamily").choice(FAMILIES)?.split("_")[0] as AmiFamily | undefined;
  const script = group.at("overrideBootstrapCommand").text();
  const likely = script && !nodeConfigIn(script) ? "AL2" : "AL2023";
  const text = `The file does not give the AMI's family, so Slipway takes it to be ${AMI_FAMILIES[likely]}.`;
  return { id, family: named ?? assume("AMI family", likely, text) };
}

function imageOf(group: ConfigNode, machine: string, { version, stated }: GroupInputs, assume: Assume) {
  const family = group.at("amiFamily").choice(FAMILIES);
  // A file that asks for both Amazon Linux 2 and a later version is at fault, and gets the finding.
  if (family === "AL2" && minorOf(version) > AL2_ENDS && !stated)
    group
      .at("amiFamily")
      .leave(
        `Amazon Linux 2 is available only up to Kubernetes 1.${AL2_ENDS}, and the cluster runs ${version}.`,
      );
  else if (family) return imageFor(family, machine);
  const hint = group.at("launchTemplate").value
    ? " If the launch template sets an AMI, choose Custom AMI instead."
    : "";
  return assume("AMI type", imageFor("AL2023", machine), eksctlDefault("Amazon Linux 2023") + hint);
}

function existingTemplate(id: string, group: ConfigNode, assume: Assume) {
  const version =
    group.at("launchTemplate", "version").text() ??
    assume(
      "Launch template version",
      "1",
      "The file gives no launch template version, so Slipway uses version 1. eksctl would use the template's default version. If the default is not 1, enter that version in the designer.",
    );
  return { launchTemplate: { mode: "existing", id, version } };
}

export const keyVariable = (group: string) => `${identifier(group).replaceAll("-", "_")}_ssh_public_key`;

/** The fields that the group's own launch template is written from. */
function newTemplate(name: string, group: ConfigNode, image: Image, around: GroupInputs, assume: Assume) {
  const volumes = draftVolumes(group, assume);
  const shut =
    group.at("disablePodIMDS").flag() ??
    assume("Allow pods to access instance metadata (IMDS)", false, eksctlDefault("on"));
  const ssh = draftSsh(group, keyVariable(name), around.vpcRanges, assume);
  const family = image.custom?.family ?? (image.type.split("_")[0] as AmiFamily);
  const inputs = {
    cluster: around.cluster,
    family,
    isCustom: Boolean(image.custom),
    hasSsh: "sources" in ssh,
  };
  const { bootstrap, ...userData } = draftUserData(group, inputs, assume);
  return {
    launchTemplate: { arguments: draftTemplateArguments(group) },
    customAmi: image.custom && { ...image.custom, bootstrap },
    ...volumes,
    podsReachMetadata: !shut,
    ...userData,
    securityGroups: { ids: group.at("securityGroups", "attachIDs").texts() },
    ssh,
    ...draftPlacement(group),
  };
}

type Image = { type: string; custom: ReturnType<typeof customAmiOf> };

export function draftTemplate(
  name: string,
  group: ConfigNode,
  machine: string,
  around: GroupInputs,
  assume: Assume,
) {
  const id = group.at("launchTemplate", "id").text();
  const custom = customAmiOf(group, assume);
  const image = { custom, type: custom ? "CUSTOM" : imageOf(group, machine, around, assume) };
  return {
    amiType: image.type,
    ...(id ? existingTemplate(id, group, assume) : newTemplate(name, group, image, around, assume)),
  };
}
