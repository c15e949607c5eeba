import { describe, expect, it } from "vitest";
import { changed, documentsIn, importing, TODAY } from "../../../test/fixtures/import";
import { describeShape, SHAPES } from "../../../test/fixtures/import/eks/templates";
import { review } from "../../engine/review";
import { findDrift } from "./drift";
import { resolveDrift } from "./resolve";

const [CLUSTER] = documentsIn("eks/described.txt");
const NAMES = Object.keys(SHAPES);
const DATA = "[1].LaunchTemplateVersions[0].LaunchTemplateData";
const files = (name, edits = {}) => [CLUSTER, ...changed(describeShape(name), edits)];
const NEXT_VERSION = {
  "[0].nodegroup.launchTemplate.version": "3",
  "[1].LaunchTemplateVersions[0].VersionNumber": 3,
  "[2].LaunchTemplates[0].LatestVersionNumber": 3,
};

async function drift(before, after, { keep = [], forSnapshot = false } = {}) {
  const { cloud, baseline } = await importing(before, { keep });
  const { design } = await importing(after, forSnapshot ? { forSnapshot } : { baseline });
  const { found, notChecked } = findDrift(cloud, baseline, design);
  function settle(choice) {
    const choices = Object.fromEntries(found.map(({ key }) => [key, choice]));
    const { baseline: next, undo } = resolveDrift(cloud, baseline, design, choices, TODAY);
    const { changes } = review({ cloud, design: undo ?? next.design, baseline: next, today: TODAY }).plan;
    const planned = changes.flatMap(({ action, address }) =>
      action === "no-op" ? [] : `${action} ${address}`,
    );
    return { next, planned, left: findDrift(cloud, next, design).found };
  }
  return { design, found: found.map(({ label }) => label), notChecked, settle };
}

describe("drift of launch templates", () => {
  const all = [CLUSTER, ...NAMES.flatMap((name) => describeShape(name))];

  it.each([false, true])("finds none in the same cluster (snapshot: %s)", async (forSnapshot) => {
    const { found, design } = await drift(all, all, { keep: ["volumes_user_data"], forSnapshot });
    expect(found).toEqual([]);
    expect(
      /PLANTED|H4sI|max-pods/.test(
        JSON.stringify(design.pools.filter(({ name }) => forSnapshot || name !== "volumes")),
      ),
    ).toBe(false);
  });

  it.each([
    [
      "volumes",
      "BlockDeviceMappings[1].Ebs.VolumeSize",
      120,
      "block_device_mappings[1].ebs.volume_size",
      { diskSizeGb: 120 },
    ],
    [
      "ubuntu",
      "ImageId",
      "ami-0fedcba9876543210",
      "image_id",
      { customAmi: { id: "ami-0fedcba9876543210" } },
    ],
    ["module", "Monitoring", undefined, "monitoring", {}],
    ["module", "TagSpecifications[0].Tags[1].Value", "other", "tag_specifications.tags", {}],
    ["module", "UserData", btoa("PLANTED"), "user_data", { userData: { mode: "variable" } }],
  ])("accepts or reverts a change of %s in %s", async (name, key, value, label, fields) => {
    const { found, settle } = await drift(
      files(name),
      files(name, { ...NEXT_VERSION, [`${DATA}.${key}`]: value }),
    );
    expect(found).toEqual([`Launch template: ${label}`]);
    expect(settle("accept")).toMatchObject({ next: { design: { pools: [fields] } }, planned: [], left: [] });
    expect(JSON.stringify(settle("accept").next)).not.toContain(btoa("PLANTED"));
    expect(settle("revert").planned).toEqual([
      `update aws_eks_node_group.${name}`,
      `update aws_launch_template.${name}`,
    ]);
  });

  it.each([
    ["a newer version", files("module", { "[2].LaunchTemplates[0].LatestVersionNumber": 3 }), "unmanaged"],
    ["no file", files("module").slice(0, 2), "undescribed"],
  ])("says that a template with %s was not checked", async (_, after, reason) => {
    const { found, notChecked } = await drift(files("module"), after);
    expect(found).toEqual([]);
    expect(notChecked).toContainEqual({ pool: "module", label: "Launch template", reason });
  });

  it.each([
    ["only names its template", files("ubuntu").slice(0, 2), "existing"],
    ["is held on a version of its template", files("ubuntu").slice(0, 3), "new"],
  ])("finds the new version of a group that %s", async (_, before, mode) => {
    const { found, settle } = await drift(before, files("ubuntu", NEXT_VERSION));
    expect(found).toEqual(["launch_template.version"]);
    const pools = [{ launchTemplate: { mode, ...(mode === "existing" && { version: "3" }) } }];
    expect(settle("accept")).toMatchObject({ next: { design: { pools } }, planned: [], left: [] });
  });

  it("adds a group that was created elsewhere, without its template", async () => {
    const { found, settle } = await drift(files("module"), [
      ...files("module"),
      ...describeShape("training"),
    ]);
    expect(found).toEqual(["Created outside Slipway"]);
    const { next, planned } = settle("accept");
    expect([next.design.pools[1].launchTemplate.mode, planned]).toEqual(["existing", []]);
  });
});
