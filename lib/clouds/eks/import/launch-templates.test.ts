import { describe, expect, it } from "vitest";
import { changed, documentsIn, importing, stateWith, TODAY } from "../../../../test/fixtures/import";
import { describeShape, SCRIPT, SHAPES, templateId } from "../../../../test/fixtures/import/eks/templates";
import { applyEdits } from "../../../design/path";
import { baselineFrom } from "../../../engine/predict/predict";
import { review } from "../../../engine/review";
import { explain } from "../../../terraform/render/details";
import { adoptedBaseline, forImport } from "../../../workflows/adoption/baseline";
import { withCopiedVariables } from "../../../workflows/adoption/keep-values";
import { terraformFiles } from "../../../workflows/bundle/bundle";
import { eks } from "../index";

const [[CLUSTER], [STATE]] = ["eks/described.txt", "eks/state.json"].map(documentsIn);
const NAMES = Object.keys(SHAPES);
const ALL = [CLUSTER, ...NAMES.flatMap((name) => describeShape(name))];
const KEEP = ["bottlerocket", "ubuntu", "volumes"].map((name) => `${name}_user_data`);
const [withheld, kept] = [await importing(ALL), await importing(ALL, { keep: KEEP })];

const reviewOf = (design, baseline) => review({ cloud: eks, design, baseline, today: TODAY });
const after = ({ design, baseline }, edits) => reviewOf(eks.schema.parse(changed(design, edits)), baseline);
const actions = ({ plan }) =>
  plan.changes.flatMap(({ action, address }) => (action === "no-op" ? [] : `${action} ${address}`));
const changeOf = ({ plan }, pool, type = "aws_launch_template") =>
  plan.changes.find(({ address }) => address === `${type}.${pool}`);
const hcl = (reviewed) => terraformFiles(reviewed)["node_pools.tf"];
const pool = ({ design }, name) => design.pools.find((own) => own.name === name);
const one = (name, edits = {}) => importing([CLUSTER, ...changed(describeShape(name), edits)]);
const messages = ({ findings }, id) => findings.flatMap(({ rule, message }) => (rule === id ? message : []));
const DATA = "[1].LaunchTemplateVersions[0].LaunchTemplateData";

describe("a launch template that one group runs the latest version of", () => {
  it.each([
    ["as variables", withheld],
    ["kept", kept],
  ])("is imported with no change and no error, with user data %s", (_, { design }) => {
    const reviewed = reviewOf(design, adoptedBaseline(eks, design, true));
    expect(actions(reviewed)).toEqual([]);
    expect(reviewed.plan.imports.map(({ id }) => id)).toEqual(expect.arrayContaining(NAMES.map(templateId)));
    expect(
      reviewed.findings.filter(({ severity, rule }) => severity === "error" || rule === "unused-field"),
    ).toEqual([]);
    expect(actions(reviewOf(design, baselineFrom(reviewed)))).toEqual([]);
  });

  it("fills the fields", () => {
    expect(kept.design.pools).toMatchObject([
      {
        diskSizeGb: 200,
        disks: { snapshotId: "snap-0a1b2c3d" },
        userData: { mode: "text", text: "[settings.kubernetes]\nmax-pods = 58" },
        launchTemplate: {
          mode: "new",
          arguments: { "network_interfaces.associate_public_ip_address": "false" },
        },
      },
      { name: "eksctl", podsReachMetadata: true, securityGroups: { ids: ["sg-0f6f6f6f6f6f6f6f6"] } },
      {
        diskSizeGb: 20,
        podsReachMetadata: false,
        launchTemplate: { arguments: { "monitoring.enabled": true } },
      },
      {
        machineType: "p4d.24xlarge",
        capacityReservation: { id: "cr-0123456789abcdef0", capacityBlock: true },
        placementGroup: { mode: "existing", name: "training" },
        efa: { enabled: true, interfaces: 4, efaOnly: true },
      },
      {
        machineType: "m6i.2xlarge",
        customAmi: { id: "ami-0123456789abcdef0", family: "OTHER" },
        disks: { type: "gp2" },
        userData: { mode: "base64", text: SHAPES.ubuntu.data.UserData },
      },
      {
        diskSizeGb: 80,
        disks: { throughput: 250, extra: [{ device: "/dev/xvdf", sizeGb: 500, type: "io2", iops: 8000 }] },
        ssh: { keyName: "ops" },
        userData: { mode: "text", text: SCRIPT },
      },
    ]);
  });

  it.each([
    ["volumes.diskSizeGb", 100, "block_device_mappings.1.ebs.0.volume_size"],
    ["volumes.disks.extra[0].iops", 9000, "block_device_mappings.0.ebs.0.iops"],
    ["bottlerocket.diskSizeGb", 300, "block_device_mappings.1.ebs.0.volume_size"],
    ["ubuntu.machineType", "m6i.4xlarge", "instance_type"],
    ["ubuntu.customAmi.id", "ami-0fedcba9876543210", "image_id"],
    ["volumes.userData.text", `${SCRIPT}\n`, "user_data"],
    ["bottlerocket.securityGroups.ids", ["sg-0c0c0c0c0c0c0c0c0"], "network_interfaces.0.security_groups"],
  ])("changes in one place for an edit of %s, and then stays as it is", (field, value, path) => {
    const name = field.split(".")[0];
    const reviewed = after(kept, { [`pools.${field}`]: value });
    expect(actions(reviewed)).toEqual([
      `update aws_eks_node_group.${name}`,
      `update aws_launch_template.${name}`,
    ]);
    expect(reviewed.findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(changeOf(reviewed, name).changedPaths.map((own) => own.join("."))).toEqual([path]);
    expect(actions(reviewOf(reviewed.design, baselineFrom(reviewed)))).toEqual([]);
  });

  it("keeps its other tags when the group gets a new one", () => {
    const { tag_specifications: blocks } = changeOf(
      after(kept, { "pools.module.tags.stage": "live" }),
      "module",
    ).after;
    expect(blocks.map(({ resource_type, tags }) => `${resource_type} ${Object.keys(tags.entries)}`)).toEqual([
      "instance Name,stage,team",
      "network-interface Name,team",
      "volume Name,stage,team",
    ]);
  });

  it("keeps a custom AMI's root device when its family is corrected", () => {
    expect(actions(after(kept, { "pools.ubuntu.customAmi.family": "AL2" }))).toEqual([]);
  });

  it("gives a custom AMI no root volume until a setting of the disk is edited", async () => {
    const bare = await one("ubuntu", { [`${DATA}.BlockDeviceMappings`]: undefined });
    const withFamily = (family, edits = {}) =>
      after(bare, { "pools.ubuntu.customAmi.family": family, ...edits });
    for (const family of ["OTHER", "AL2023", "BOTTLEROCKET"]) expect(actions(withFamily(family))).toEqual([]);
    const devices = (edits) =>
      changeOf(withFamily("AL2023", edits), "ubuntu").after.block_device_mappings.map(
        ({ device_name }) => device_name,
      );
    expect(devices({ "pools.ubuntu.diskSizeGb": 80 })).toEqual(["/dev/xvda"]);
    expect(devices({ "pools.ubuntu.disks.encrypted": true })).toEqual(["/dev/xvda"]);
    expect(devices({ "pools.ubuntu.disks.extra": [{ device: "/dev/xvdf", sizeGb: 100 }] })).toEqual([
      "/dev/xvdf",
    ]);
  });

  it("is named once as the cause of its group's update", () => {
    const reviewed = after(kept, { "pools.volumes.diskSizeGb": 100 });
    const mentions = (reason?) =>
      explain(changeOf(reviewed, "volumes", "aws_eks_node_group"), reviewed.plan, reason)
        .join()
        .match(/in aws_launch_template\.volumes/g);
    expect(mentions()).toHaveLength(1);
    expect(mentions(reviewed.impacts[0].reason)).toHaveLength(1);
  });

  it("says that a key has no effect on a disk that is not encrypted", () => {
    const key = "arn:aws:kms:eu-west-1:123456789012:key/a";
    const edits = { "pools.module.diskKey": key, "pools.module.disks.encrypted": false };
    expect(messages(after(kept, edits), "unused-field")).toEqual([
      expect.stringContaining("“Encrypt the disk” is off"),
    ]);
  });

  it("stays when its group is replaced", () => {
    expect(actions(after(kept, { "pools.volumes.spot": true }))).toEqual([
      "replace aws_eks_node_group.volumes",
    ]);
  });

  // A new group with EFA gets a security group of its own.
  it.each(NAMES.filter((name) => name !== "training"))(
    "is the same for a sibling of %s, but for its name",
    (name) => {
      const sibling = eks.sibling(withheld.design, pool(withheld, name));
      const pools = [...withheld.design.pools, sibling];
      const design = withCopiedVariables(eks, { ...withheld.design, pools }, [
        { from: name, to: sibling.name },
      ]);
      const reviewed = reviewOf(design, withheld.baseline);
      const [old, copy] = [name, sibling.name].map((own) => changeOf(reviewed, own).after);
      expect(copy).toEqual({ ...old, name: undefined, name_prefix: `shop-${sibling.name}-` });
    },
  );

  it("offers its imported values to a renamed group", () => {
    const { findings, design } = after(kept, { "pools.module.name": "general" });
    const { fix } = findings.find(({ rule }) => rule === "renamed-pool-variables");
    const fixed = reviewOf(applyEdits(design, fix.edits), kept.baseline);
    expect(changeOf(fixed, "general").after.tag_specifications).toHaveLength(3);
  });
});

describe("user data", () => {
  it("is a variable unless it is kept, and only the preview has its text", () => {
    const { design, taken, assumed, leftOut, files } = withheld;
    const stored = JSON.stringify([design, taken, assumed, leftOut, files]);
    for (const name of KEEP) expect(stored).not.toContain(SHAPES[name.split("_")[0]].data.UserData);
    expect(stored).not.toContain("PLANTED");
    expect(files["node_pools.tf"]).toMatch(/user_data += nonsensitive\(var\.volumes_user_data\)/);
    expect(files["variables.tf"].match(/(?<=variable ")\w+/g)).toEqual(KEEP);
    expect(withheld.withheld).toMatchObject([
      { name: KEEP[0], kept: false },
      { content: expect.stringContaining("# PLANTED-gzip") },
      { content: expect.stringContaining("/etc/PLANTED-token") },
    ]);
  });

  it("is one variable for the groups that share it", async () => {
    const twins = ["a", "b"].flatMap((name) => describeShape(name, SHAPES.volumes));
    const { design } = await importing([CLUSTER, ...twins]);
    expect(design.pools.map(({ userData }) => userData.variable)).toEqual(["a_user_data", "a_user_data"]);
  });

  it.each([
    ["bytes that are not UTF-8", btoa("caf\xe9")],
    ["text that Terraform would normalize", btoa("e\xcc\x81")],
    ["a null character", btoa("a\0b")],
    ["only a line break", btoa("\n")],
    ["a damaged archive", btoa("\x1f\x8b\x08broken")],
    ["base64 with a line break", "YWJj\nZGVm"],
  ])("keeps %s exactly", async (_, encoded) => {
    const files = [CLUSTER, ...changed(describeShape("module"), { [`${DATA}.UserData`]: encoded })];
    const { reviewed } = await importing(files, { keep: ["module_user_data"] });
    expect([changeOf(reviewed, "module").after.user_data, actions(reviewed)]).toEqual([encoded, []]);
  });

  it.each([
    [
      "volumes",
      { amiType: "BOTTLEROCKET_x86_64" },
      [/Bottlerocket with user data that was written for Amazon/],
    ],
    ["volumes", { amiType: "CUSTOM", customAmi: { id: "ami-0a" } }, [/only if this user data bootstraps/]],
    ["ubuntu", { name: "next", amiType: "AL2023_x86_64_STANDARD" }, [/EKS now bootstraps/]],
    ["volumes", { amiType: "BOTTLEROCKET_x86_64", userData: { mode: "variable", variable: "toml" } }, []],
    ["bottlerocket", { amiType: "BOTTLEROCKET_x86_64_FIPS" }, []],
  ])("of %s is checked against the new AMI after the edit %j", (name, edit, expected) => {
    const reviewed = after(withheld, { [`pools.${name}`]: { ...pool(withheld, name), ...edit } });
    expect(messages(reviewed, "eks.user-data")).toEqual(expected.map((text) => expect.stringMatching(text)));
  });

  it("stays marked if the state marks it as sensitive", async () => {
    const { files } = await importing([stateWith(STATE, "aws_launch_template", {}, ["user_data"])]);
    expect(files["node_pools.tf"]).toMatch(/user_data += var\.web_user_data/);
  });
});

describe("a launch template stays outside the bundle", () => {
  const HEAD = "[2].LaunchTemplates[0]";
  const reasonIn = ({ leftOut }) => leftOut.find(({ subject }) => subject === "Launch template")?.text;

  it.each([
    ["only its latest version, 3", { [`${HEAD}.LatestVersionNumber`]: 3 }],
    ["the alias $Latest", { "[0].nodegroup.launchTemplate.version": "$Latest" }],
    [
      "EKS created it",
      { "[1].LaunchTemplateVersions[0].LaunchTemplateName": "eks-0ac5f1d2-1b2c-3d4e-5f60-718293a4b5c6" },
    ],
    [
      "the CloudFormation stack base",
      { [`${HEAD}.Tags`]: [{ Key: "aws:cloudformation:stack-name", Value: "base" }] },
    ],
    ["the KMS key alias/disks", { [`${DATA}.BlockDeviceMappings[0].Ebs.KmsKeyId`]: "alias/disks" }],
    ["no argument for its NewFeature", { [`${DATA}.NewFeature`]: { Enabled: true } }],
    [
      "volumes and twin share it",
      { "[3]": changed(describeShape("volumes")[0], { "nodegroup.nodegroupName": "twin" }) },
    ],
  ])("with the reason: %s", async (reason, edits) => {
    const imported = await one("volumes", edits);
    expect(reasonIn(imported)).toContain(reason);
    expect(imported.files["node_pools.tf"]).not.toContain("aws_launch_template");
    expect(imported.files["variables.tf"]).not.toContain("user_data");
    expect(actions(imported.reviewed)).toEqual([]);
    expect(imported.reviewed.findings.map(({ rule }) => rule)).not.toContain("unused-field");
    expect(imported.withheld).toMatchObject([{ unused: true }]);

    const own = after(imported, { "pools.volumes.launchTemplate.mode": "new" });
    expect(changeOf(own, "volumes").after.block_device_mappings).toHaveLength(2);
    expect(terraformFiles(own)["variables.tf"]).toContain("_user_data");
    expect(messages(own, "eks.pods-lose").join()).not.toContain("user data");
    expect(messages(own, "eks.node-security-group")).toEqual([]);
  });

  const at = (type) => `resources[${STATE.resources.findIndex((own) => own.type === type)}]`;
  it.each([
    ["only its latest version, 4", stateWith(STATE, "aws_launch_template", { latest_version: 4 })],
    [
      "aws_autoscaling_group.legacy share it",
      stateWith(STATE, "aws_autoscaling_group", {
        launch_template: [{ name: "shop-web", version: "$Latest" }],
      }),
    ],
    ["it is in module.vpc", changed(STATE, { [`${at("aws_launch_template")}.module`]: "module.vpc" })],
  ])("of a state, with the reason: %s", async (reason, state) => {
    const imported = await importing([state]);
    expect(reasonIn(imported)).toContain(reason);
    expect(Object.keys(imported.design.adopted.from)).not.toContain("aws_launch_template.web");
  });
});

it("holds a group on its version until its template changes, if that may not be the latest", async () => {
  const imported = await importing([CLUSTER, ...describeShape("volumes").slice(0, 2)]);
  expect(hcl(imported.reviewed)).toMatch(/ignore_changes = \[[^\]]*tags[^]*version += "2"/);
  expect(hcl(after(imported, { "pools.volumes.size.max": 9 }))).toMatch(/version += "2"/);
  const edited = after(imported, { "pools.volumes.diskSizeGb": 100 });
  expect(actions(edited)).toContain("update aws_eks_node_group.volumes");
  for (const reviewed of [edited, reviewOf(edited.design, baselineFrom(edited))])
    expect(hcl(reviewed)).toContain("aws_launch_template.volumes.latest_version");
});

it("writes update_default_version only into the state that has it", async () => {
  const edits = { update_default_version: true, default_version: 3 };
  const { design, reviewed } = await importing([stateWith(STATE, "aws_launch_template", edits)]);
  expect(hcl(reviewed).match(/\w*default_version/g)).toEqual(["update_default_version"]);
  const moved = forImport(eks, design);
  expect(hcl(reviewOf(moved, adoptedBaseline(eks, moved)))).not.toContain("default_version");
});

it("prices the volumes of a described launch template that stays outside the bundle", async () => {
  const [inside, outside] = [
    await one("volumes"),
    await one("volumes", { "[2].LaunchTemplates[0].LatestVersionNumber": 99 }),
  ];
  expect(outside.design.pools[0].launchTemplate.mode).toBe("existing");
  expect(outside.reviewed.estimate.cost).toEqual(inside.reviewed.estimate.cost);
});
