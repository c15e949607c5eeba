import { expect, test } from "vitest";
import { addPool } from "../design/edit";
import { withExtras } from "../engine/cloud";
import { review } from "../engine/review";
import { loadCloud, loadCloudCore } from "./registry";

test.each(["aks", "eks"])(
  "the %s extras add nothing to a design that is said not to need them",
  async (id) => {
    const [cloud, core] = await Promise.all([loadCloud(id), loadCloudCore(id)]);
    const findingsOf = (own, design) => review({ cloud: own, design, today: "2026-12-31" }).findings;
    const needed = (design) => core.extras.filter(({ areNeededFor }) => areNeededFor(design));
    const plain = cloud.templates.map(({ design }) => design).filter((own) => needed(own).length === 0);
    expect(plain).not.toEqual([]);
    for (const start of plain) {
      const design = cloud.presets.reduce((own, { pool }) => addPool(own, pool(own)), start);
      expect(needed(design)).toEqual([]);
      expect(core.compile(design, () => undefined)).toEqual(cloud.compile(design, () => undefined));
      expect(findingsOf(core, design)).toEqual(findingsOf(cloud, design));
      const withPool = addPool(design, cloud.karpenter.presets[0].pool(design), "karpenterPools");
      expect(needed(withPool).map(({ id }) => id)).toEqual(["documents"]);
      const loaded = withExtras(core, [await needed(withPool)[0].load()]);
      expect(findingsOf(loaded, withPool)).toEqual(findingsOf(cloud, withPool));
      expect(findingsOf(core, withPool)).not.toEqual(findingsOf(cloud, withPool));
    }
  },
);
