import { expect, test } from "vitest";
import { CLOUD_IDS, loadCloud } from "@/lib/clouds/registry";
import { poolsIn } from "@/lib/design/edit";
import { POOL_LISTS } from "@/lib/design/path";
import { baselineAfter } from "@/lib/engine/predict/predict";
import { review } from "@/lib/engine/review";
import { templateValues } from "@/lib/workflows/templates/save";
import { kindAt } from "@/lib/workflows/templates/template";
import { hostDesign } from "./host-design";
import { versionDifferences } from "./version-differences";

test.each(CLOUD_IDS)(
  "the editor can show every built-in %s pool, with none of its values unused",
  async (id) => {
    const cloud = await loadCloud(id);
    for (const { design: source } of cloud.templates)
      for (const list of POOL_LISTS)
        for (const { name } of poolsIn(source, list)) {
          const { values } = templateValues(cloud, source, [list, name]);
          const design = hostDesign(cloud, { kind: kindAt([list]), values });
          const { findings } = review({
            cloud,
            design,
            baseline: baselineAfter(cloud, design),
            today: "2026-12-31",
          });
          expect(poolsIn(design, list)).toEqual([values]);
          expect(
            findings.filter(({ rule, path }) => rule === "unused-field" && path.startsWith(list)),
          ).toEqual([]);
        }
  },
);

test("a renamed pool template is compared field by field", async () => {
  const cloud = await loadCloud("gke");
  const [before, after] = [
    { name: "web", diskSizeGb: 100 },
    { name: "apps", diskSizeGb: 200 },
  ].map((pool) => cloud.poolSchema.parse({ machineType: "e2-standard-4", ...pool }));
  expect(versionDifferences(cloud, "pool", before, after)).toMatchObject([
    { label: "Name", before: "web", after: "apps" },
    { path: ["pools", 0, "diskSizeGb"], before: "100 GB", after: "200 GB" },
  ]);
});
