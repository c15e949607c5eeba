import { audit } from "./audit";
import { example } from "./designs";
import { expect, test } from "./fixtures";

const YAML = `apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: system
spec:
  template:
    spec:
      nodeClassRef: { group: karpenter.k8s.aws, kind: EC2NodeClass, name: elsewhere }
      requirements:
        - { key: node.kubernetes.io/instance-type, operator: In, values: [m7i.large, m7i.xlarge] }
  limits:
    cpu: 40
`;

test("a Karpenter pool is edited, and its YAML is reviewed and exported", async ({
  page,
  api,
  designer,
  change,
}) => {
  const draft = await api.draft(await api.live(example("eks-karpenter")));
  await designer.open(draft.id);
  await designer.select("NodePool/services");
  const matching = designer.inspector.getByRole("region", { name: "Matching types" });
  await expect(matching.getByRole("status")).toHaveText("4 matching types");
  await designer.button("Remove m6i").click();
  await expect(matching.getByRole("row")).toHaveText([/^Type/, /^m7i\.xlarge/, /^m7i\.2xlarge/]);
  await expect(designer.card("NodePool/services")).toContainText(/Update.*2 matching types/);
  await designer.field("Values 2").fill("3");
  await designer.button("Remove 4").click();
  await designer.button("Remove 8").click();
  await expect(matching.getByRole("status")).toHaveText("No matching types");
  await expect(designer.card("NodePool/services")).toContainText("1 error");
  await designer.button("Revert Requirements").click();
  await expect(designer.headline).toHaveText(/^Changes nothing/);

  await designer.set("Expire nodes after", "240h");
  await designer.tab("Cluster");
  await designer.button(/expireAfter: 240h/).click();
  await expect(designer.field("Expire nodes after")).toBeFocused();
  await audit(page, "a Karpenter pool in the designer");

  await designer.review();
  await expect(change.card("NodePool/services")).toContainText("Rolling replacement");
  await change.button("Comment on spec.template.spec.expireAfter").click();
  await change.dialog.getByLabel("Comment").fill("Why ten days?");
  await change.button("Comment", change.dialog).click();
  await expect(page.getByRole("listitem", { name: /^Thread on NodePool\/services › spec/ })).toBeVisible();
  await expect(page.getByRole("group", { name: "YAML commands" })).toContainText(
    "kubectl apply -f node_pools.yaml",
  );
  expect((await change.downloadBundle())["node_pools.yaml"]).toContain("expireAfter: 240h");
});

test("Karpenter pools are added, selected and removed apart from node groups", async ({
  page,
  api,
  designer,
}) => {
  const draft = await api.draft(await api.live(example("eks-karpenter")));
  await designer.open(draft.id);
  await designer.fromMenu("From YAML", "Add a Karpenter pool");
  await designer.dialog.getByLabel("YAML", { exact: true }).fill(YAML.replace("sh/v1", "sh/v1beta1"));
  await designer.button("Add the pools").click();
  await expect(designer.dialog.getByRole("listitem")).toContainText("v1beta1");
  await designer.dialog.getByLabel("YAML", { exact: true }).fill(YAML);
  await designer.button("Add the pools").click();
  await expect(designer.card("NodePool/system")).toContainText(/Create.*2 matching types.*Limit 40 vCPU/);

  await designer.select("system");
  await designer.select("NodePool/system", ["Shift"]);
  await designer.select("NodePool/jobs", ["Shift"]);
  await expect(designer.inspector.getByRole("heading", { level: 2 })).toHaveText("2 Karpenter pools");
  await designer.set("CPU limit", "64");
  await designer.saved();
  const stored = await api.storedDesign(draft);
  expect(stored.karpenterPools.map(({ limits }) => limits.cpu)).toEqual(["80", "64", "64"]);
  expect(stored.pools).toEqual(draft.design.pools);

  await page.getByRole("radio", { name: "Table" }).click();
  await page.getByLabel("Select every Karpenter pool").check();
  await designer.button("Remove").click();
  await designer.saved();
  expect(await api.storedDesign(draft)).not.toHaveProperty("karpenterPools");
  await designer.button("Restore NodePool/jobs").click();
  await designer.button("Restore NodePool/services").click();
  await designer.fromMenu("Arm", "Add a Karpenter pool");
  await expect(designer.panel.getByRole("listitem", { name: "NodePool/arm" })).toContainText("Create");
  await designer.button("Undo").click();
  await designer.saved();
  expect(await api.storedDesign(draft)).toEqual(draft.design);
});

test("a node group with a custom AMI is not shown as auto-upgraded", async ({ api, designer }) => {
  const design = example("eks-karpenter");
  Object.assign(design.pools[0], { amiType: "CUSTOM", customAmi: { id: "ami-0123456789abcdef0" } });
  await designer.open((await api.create(design)).id);
  await expect(designer.card("system")).toContainText("Version set by the image");
});

test("a node group's commands are planned as a text diff, and leave no trace when reverted", async ({
  api,
  designer,
}) => {
  const design = example("eks-karpenter");
  design.pools[0].userData = { commands: "echo one\necho two\n" };
  const draft = await api.draft(await api.live(design));
  await designer.open(draft.id);
  await designer.select("system");
  await designer.set("Commands before the node joins", "echo one\necho three\n");
  const template = designer.panel.getByRole("listitem", { name: "aws_launch_template.system" });
  await expect(template).toContainText("−echo two+echo three");
  await designer.button("Revert Commands before the node joins").click();

  await expect(await designer.find("Encrypt the disk")).toBeChecked();
  await designer.set("Disk IOPS", "6000");
  await expect(template).toContainText("6000");
  await designer.button("Revert Disk IOPS").click();
  await designer.saved();
  expect(await api.storedDesign(draft)).toEqual(draft.design);
});
