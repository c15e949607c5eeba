import { expect, test } from "vitest";
import { loadCloud } from "@/lib/clouds/registry";
import { applyEdits } from "@/lib/design/path";
import { baselineAfter } from "@/lib/engine/predict/predict";
import { review } from "@/lib/engine/review";
import { documentsIn, importing } from "@/test/fixtures/import";
import { designScene, reviewScene } from "./scene";

function networkMark(cloud, path, value) {
  const [{ design }] = cloud.templates;
  const edited = applyEdits(design, [{ path, value }]);
  return reviewScene(
    review({ cloud, design: edited, baseline: baselineAfter(cloud, design), today: "2026-12-29" }),
  ).network.badge?.label;
}

test.each([
  ["gke", ["name"], "other", "Replaces resources"],
  ["gke", ["network", "nat"], false, "Destroys resources"],
  ["aks", ["name"], "other", "Replace"],
  ["eks", ["network", "vpcRange"], "10.9.0.0/16", "Replaces resources"],
  ["eks", ["name"], "other", "Update"],
])("on %s, the network's card after an edit of %j to %j says %s", async (id, path, value, label) => {
  expect(networkMark(await loadCloud(id), path, value)).toBe(label);
});

test("the note on other nodes has those that the import left out, and those of a snapshot", async () => {
  const file = {
    apiVersion: "eksctl.io/v1alpha5",
    kind: "ClusterConfig",
    metadata: { name: "shop", region: "eu-west-1" },
    nodeGroups: [{ name: "legacy" }],
  };
  const { cloud, design, reviewed } = await importing([file, documentsIn("eks/described.txt")[0]]);
  const facts = { otherNodes: [{ manager: "Karpenter", nodes: 5 }] };
  for (const { unseenNodes } of [designScene(cloud, design, facts), reviewScene({ ...reviewed, facts })])
    expect(unseenNodes).toMatch(/self-managed node groups.*Karpenter: 5 nodes/);
});
