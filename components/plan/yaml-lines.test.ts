import { expect, test } from "vitest";
import { loadCloud } from "@/lib/clouds/registry";
import { addPool } from "@/lib/design/edit";
import { applyEdits, formatPath } from "@/lib/design/path";
import { fieldForDocument } from "@/lib/engine/field-for-argument";
import { review } from "@/lib/engine/review";
import { documentFiles } from "@/lib/terraform/render/yaml";
import { yamlLines } from "./yaml-lines";

test("each line of node_pools.yaml leads to the field that it comes from", async () => {
  const cloud = await loadCloud("eks");
  const start = cloud.schema.parse(
    applyEdits(cloud.templates[0].design, [{ path: ["cluster", "karpenter", "enabled"], value: true }]),
  );
  const preset = cloud.karpenter.presets[0].pool(start);
  const pool = {
    ...preset,
    name: "web",
    labels: { team: "shop" },
    limits: { cpu: "77", other: {} },
    nodeClass: { ...preset.nodeClass, name: "shared", userData: "echo\n---\nrole: no\n", maxPods: 58 },
  };
  const design = cloud.schema.parse(addPool(start, pool, "karpenterPools"));
  const { plan } = review({ cloud, design, today: "2026-12-31" });
  const lines = yamlLines("node_pools.yaml", documentFiles(plan)["node_pools.yaml"], plan.documents);
  const fieldOf = (part: string) => {
    const { address, path } = lines.find(({ text }) => text.includes(part));
    const change = plan.documents.find((document) => document.address === address);
    return formatPath(fieldForDocument(cloud, design, change, path)).replace("karpenterPools.web.", "");
  };
  expect(["team: shop", "77", "operator:", "role: no", "maxPods", "alias:"].map(fieldOf)).toEqual([
    "labels",
    "limits.cpu",
    "requirements",
    "nodeClass.userData",
    "nodeClass.maxPods",
    "nodeClass.ami",
  ]);
});
