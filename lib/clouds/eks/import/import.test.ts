import { describe, expect, it } from "vitest";
import { documentsOf, imported } from "../../../../test/fixtures/import/eks";
import type { Design } from "../../../design/design";
import { applyEdits, parsePath } from "../../../design/path";
import type { JsonObject, Note } from "../../../engine/import/importer";
import { review } from "../../../engine/review";
import { adoptedBaseline, forImport } from "../../../workflows/adoption/baseline";
import { terraformFiles } from "../../../workflows/bundle/bundle";
import { driftOf } from "../../../workflows/drift/drift";
import { loadCloud } from "../../registry";
import { designNames } from "./pools";

const eks = await loadCloud("eks");
const [described, state] = await Promise.all([documentsOf("described.txt"), documentsOf("state.json")]);
const [fromApi, fromState] = [await imported(described), await imported(state)];

const edited = <T extends object>(whole: T, edits: Record<string, unknown>) =>
  applyEdits(
    whole,
    Object.entries(edits).map(([path, value]) => ({ path: parsePath(path), value })),
  );
/** The answers, with the first one of a kind edited. */
function answers(kind: string, edits: Record<string, unknown>, all = described) {
  const place = all.findIndex((document) => kind in document);
  return all.with(place, { [kind]: edited(all[place]?.[kind] as JsonObject, edits) });
}
const reviewOf = (before: Design, after = before, importing = false) =>
  review({
    cloud: eks,
    design: after,
    baseline: adoptedBaseline(eks, before, importing),
    today: "2026-06-01",
  });
const actions = ({ plan }: ReturnType<typeof review>) =>
  plan.changes.flatMap(({ action, address }) => (action === "no-op" ? [] : `${action} ${address}`));
const subjects = (notes: Note[]) => notes.map(({ subject }) => subject);
const hcl = (reviewed: ReturnType<typeof review>) => Object.values(terraformFiles(reviewed)).join("\n");

describe("a described cluster", () => {
  it("has the same design as its state", () => {
    const design = forImport(eks, fromState.design);
    // Only the state shows that the group runs its template's latest version.
    const pin = 'kept["aws_eks_node_group.web"]["launch_template.version"]';
    expect(edited(fromApi.design, { [pin]: undefined })).toEqual({
      ...design,
      adopted: { ...fromApi.design.adopted, outside: design.adopted?.outside },
    });
  });

  it("fills the fields from its groups, their launch template and its subnets", () => {
    expect(fromApi.design).toMatchObject({
      cluster: { region: "eu-west-1", logs: ["api", "audit"], podIdentity: true },
      network: { knownSubnets: [{ zone: "euw1-az2", range: "10.4.64.0/18" }, { zone: "euw1-az1" }] },
      pools: [
        { name: "jobs", spot: true, version: "1.34", arguments: { "remote_access.ec2_ssh_key": "ops" } },
        { name: "web", machineType: "m7g.xlarge", diskSizeGb: 120, size: { min: 2, max: 8 } },
      ],
    });
  });

  it("is adopted under its real names, with no change and no false finding", () => {
    const reviewed = reviewOf(fromApi.design, fromApi.design, true);
    expect(actions(reviewed)).toEqual([]);
    expect(reviewed.plan.imports.map(({ id }) => id).sort()).toEqual([
      "lt-0d4d4d4d4d4d4d4d4",
      "shop",
      "shop:aws-ebs-csi-driver",
      "shop:eks-pod-identity-agent",
      "shop:jobs",
      "shop:vendor_agent",
      "shop:vpc-cni",
      "shop:web-20260302101500123400000007",
    ]);
    expect(reviewed.findings.filter(({ severity }) => severity !== "note").map(({ rule }) => rule)).toEqual([
      "eks.open-endpoint",
      "eks.node-metadata",
    ]);
    expect(hcl(reviewed)).not.toMatch(/node_group_name_prefix|release_version|aws_iam_role/);
  });

  it("names a field that the provider lacks, without its value", async () => {
    const { design, leftOut } = await imported(answers("cluster", { "resourcesVpcConfig.newer": "PLANTED" }));
    expect(design).toEqual(edited(fromApi.design, { "adopted.leftOut": leftOut }));
    expect(leftOut.filter((note) => !subjects(fromApi.leftOut).includes(note.subject))).toEqual([
      { owner: "Cluster", subject: "resourcesVpcConfig.newer", text: expect.not.stringContaining("PLANTED") },
    ]);
  });

  it("reads output that --query unwrapped, or that was appended twice", async () => {
    const unwrapped = described.map(
      (document) => (document.cluster ?? document.nodegroup ?? document) as JsonObject,
    );
    expect((await imported([...described, ...unwrapped])).design).toEqual(fromApi.design);
  });

  it("leaves alone an add-on whose Pod Identity role is not described", async () => {
    const { design, leftOut } = await imported(described.filter((document) => !document.association));
    expect(hcl(reviewOf(design))).not.toContain("aws-ebs-csi-driver");
    expect(leftOut.find(({ owner }) => owner === "aws-ebs-csi-driver")?.text).toContain(
      "describe-pod-identity-association --cluster-name shop --association-id a-0123456789abcdefg",
    );
  });

  it("names the command for a group that is only listed", async () => {
    const { leftOut } = await imported([...described, { nodegroups: ["jobs", "gpu"] }]);
    expect(leftOut.filter(({ subject }) => subject === "Node group")).toMatchObject([{ owner: "gpu" }]);
  });

  it.each([
    ["a group with no cluster", described.slice(1), "aws eks describe-cluster --name shop"],
    ["a list of names", [{ clusters: ["shop"] }], "aws eks describe-cluster --name shop"],
    ["a registered cluster", answers("cluster", { connectorConfig: { provider: "GKE" } }), "EKS Connector"],
  ])("refuses %s", async (_, documents, words) => {
    await expect(imported(documents)).rejects.toThrow(words);
  });

  it("writes no IPv4 service range for IPv6, nor finds one that overlaps", async () => {
    const ipv6 = answers("cluster", {
      kubernetesNetworkConfig: { ipFamily: "ipv6", serviceIpv6Cidr: "fd00::/108" },
    });
    const { design } = await imported(answers("Subnets", { "[0].CidrBlock": "172.20.0.0/18" }, ipv6));
    const reviewed = reviewOf(design);
    expect(hcl(reviewed)).toMatch(/ip_family\s+= "ipv6"/);
    expect(hcl(reviewed)).not.toContain("service_ipv4_cidr");
    expect(reviewed.findings.filter(({ inherited }) => inherited)).toEqual([]);
  });

  it("does not drift with the autoscaler's count or a new image, and does with a limit", async () => {
    const drift = async (edits: Record<string, unknown>) =>
      driftOf(
        eks,
        adoptedBaseline(eks, fromState.design),
        (await imported(answers("nodegroup", edits))).design,
      );
    expect(await drift({ "scalingConfig.desiredSize": 7, releaseVersion: "1.35.1-20260401" })).toEqual([]);
    expect(await drift({ "scalingConfig.maxSize": 9 })).toMatchObject([{ pool: "web", was: "8", is: "9" }]);
  });
});

describe("a state", () => {
  it("lists the resources that are not adopted", () => {
    expect(subjects(fromState.leftOut)).toEqual(
      expect.arrayContaining([
        "Fargate profile tools",
        "Access entry arn:aws:iam::111122223333:role/ops",
        "Self-managed node group shop-legacy",
      ]),
    );
  });

  it("of aws 4 takes its region from the ARN, and writes no block that it lacks", async () => {
    const gone = ["region", "access_config", "upgrade_policy", "deletion_protection"];
    const edits = Object.fromEntries(
      gone.map((key) => [`resources[0].instances[0].attributes.${key}`, undefined]),
    );
    const { design } = await imported(state.map((document) => edited(document, edits)));
    expect(design.cluster).toMatchObject({ region: "eu-west-1", authentication: "CONFIG_MAP" });
    expect(hcl(reviewOf(design))).not.toMatch(/access_config \{|upgrade_policy/);
  });

  it("finds a launch template by name, and keeps referring to it by name", async () => {
    const byName = { "resources[1].instances[1].attributes.launch_template[0].id": "" };
    const { design } = await imported(state.map((document) => edited(document, byName)));
    expect(design.pools[1]).toMatchObject({ machineType: "m7g.xlarge" });
    expect(hcl(reviewOf(design))).toMatch(/launch_template \{[^}]*name\s+= "shop-web"/);
    expect(hcl(reviewOf(design))).not.toContain('"lt-');
  });

  it("ignores the groups of a cluster with the same name in another region", async () => {
    const elsewhere = { "resources[1].instances[0].attributes.region": "us-east-2" };
    const { design } = await imported(state.map((document) => edited(document, elsewhere)));
    expect(design.pools.map(({ name }) => name)).toEqual(["web"]);
  });
});

describe("after adoption", () => {
  const { design } = fromApi;
  const after = (edits: Record<string, unknown>) => reviewOf(design, eks.schema.parse(edited(design, edits)));

  it("an update keeps a group's name", () => {
    const reviewed = after({ "pools[1].size.max": 10 });
    expect(actions(reviewed)).toEqual(["update aws_eks_node_group.web"]);
    expect(hcl(reviewed)).toContain('"web-20260302101500123400000007"');
  });

  it("a replaced group gets a prefix, and is created first", () => {
    const reviewed = after({ "pools[0].spot": false });
    expect(actions(reviewed)).toEqual(["replace aws_eks_node_group.jobs"]);
    expect(reviewed.plan.changes.find(({ action }) => action === "replace")?.createFirst).toBe(true);
    expect(hcl(reviewed)).toMatch(/node_group_name_prefix\s+= "jobs-"/);
    expect(hcl(reviewed)).not.toMatch(/node_group_name\s+= "jobs"/);
  });

  it("a new tag creates nothing", () => {
    expect(after({ "cluster.tags.stage": "live" }).plan.counts).toEqual({ add: 0, change: 7, destroy: 0 });
  });

  it("an instance type beside that of a template outside the bundle is an error", async () => {
    const newer = { LaunchTemplateId: "lt-0d4d4d4d4d4d4d4d4", LatestVersionNumber: 4 };
    const { design: before } = await imported([...described, newer]);
    const { findings } = reviewOf(before, edited(before, { "pools[1].machineType": "m7g.2xlarge" }));
    expect(findings).toContainEqual(
      expect.objectContaining({
        rule: "eks.instance-type",
        severity: "error",
        message: expect.stringContaining("in both"),
      }),
    );
  });

  it("a second import plans the differences from the first", async () => {
    const moved = answers(
      "nodegroup",
      { capacityType: "SPOT" },
      answers("cluster", { "zonalShiftConfig.enabled": false }),
    );
    expect(actions(reviewOf(design, (await imported(moved)).design))).toEqual([
      "update aws_eks_cluster.this",
      "replace aws_eks_node_group.web",
    ]);
  });
});

it.each([
  ["description", described, fromApi],
  ["state", state, fromState],
])("no secret in a %s reaches the design, the notes or the bundle", (_, documents, result) => {
  expect(JSON.stringify(documents)).toContain("PLANTED");
  const withheld = result.withheld.map(({ content: _preview, ...rest }) => rest);
  expect(JSON.stringify({ ...result, withheld }) + hcl(reviewOf(result.design))).not.toContain("PLANTED");
});

it("groups that share a prefix keep their whole names", () => {
  const names = [
    "a-20260302101500123400000001",
    "a-20260302101500123400000002",
    "b2026030210150012340000000f",
  ];
  expect(designNames(names.map((name) => ({ name })))).toEqual([names[0], names[1], "b"]);
});
