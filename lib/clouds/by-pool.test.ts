import { expect, it } from "vitest";
import { withPools } from "../../scripts/bench/designs";
import { Chance } from "../../scripts/conformance/chance";
import { Editor } from "../../scripts/conformance/editor";
import { editsBetween } from "../../scripts/conformance/edits";
import { applyEdits } from "../design/path";
import { baselineAfter, predict } from "../plan/predict";
import { CLOUD_IDS, loadCloud } from "./registry";

const clouds = await Promise.all(CLOUD_IDS.map(loadCloud));

it.each(clouds)("plans after an edit of each field as it plans a fresh copy, on $label", (cloud) => {
  const editor = new Editor(cloud, new Chance(9));
  const start = withPools(cloud, 4);
  const applied = baselineAfter(cloud, start);
  let reused = 0;
  for (const target of editor.targets(start)) {
    const earlier = predict(cloud, start, applied).module.resources;
    const design = applyEdits(start, editsBetween(start, editor.set(start, target) ?? start));
    const check = (baseline) => {
      const predicted = predict(cloud, design, baseline);
      expect(predicted).toEqual(predict(cloud, structuredClone(design), structuredClone(baseline)));
      return predicted.module.resources;
    };
    reused += check(applied).filter((resource) => design !== start && earlier.includes(resource)).length;
    check(baselineAfter(cloud, design, applied));
  }
  expect(reused).toBeGreaterThan(0);
});
