import { describe, expect, it } from "vitest";
import { toForm } from "@/components/fields/form-value";
import { CLOUD_IDS, loadCloud } from "@/lib/clouds/registry";
import { applyBulkEdit } from "@/lib/workflows/bulk-edit/apply";
import { keyOfField, settingFor } from "@/lib/workflows/bulk-edit/settings";
import { chosenTemplate, NEW_DRAFT, readDraft } from "./draft";
import {
  clusterTargets,
  currentValues,
  labelFor,
  matchedTargets,
  namerOf,
  offeredFields,
  withSettings,
} from "./targets";

const clouds = await Promise.all(CLOUD_IDS.map((id) => loadCloud(id)));
const gke = clouds.find(({ id }) => id === "gke");
const fieldAt = (key) => settingFor(gke, "pools", key).field;
const keyed = ({ field, ...input }) => ({ key: keyOfField(field), ...input });
const draftOf = (inputs, rest = {}) => ({
  ...NEW_DRAFT,
  inputs: { ...NEW_DRAFT.inputs, pools: inputs.map(keyed) },
  ...rest,
});
const read = (...inputs) => readDraft(draftOf(inputs), [gke]);

it("sets single entries of a map, so that each pool keeps its others", () => {
  const input = {
    field: fieldAt("labels"),
    form: [
      ["a.b/team", "data"],
      ["", ""],
    ],
    removed: ["old", "a.b/team"],
  };
  expect(read(input).edit).toEqual({ pools: {}, set: { "labels.a.b/team": "data", "labels.old": null } });
});

it("adds to and removes from a list that differs between pools, so that each keeps its own items", () => {
  const [old, kept, added] = ["old", "kept", "new"].map((key) => ({ key, value: "", effect: "NO_SCHEDULE" }));
  const field = fieldAt("taints");
  const { edit } = read({ field, common: toForm(field, [old, kept]), form: toForm(field, [kept, added]) });
  expect(edit.set).toEqual({ taints: { add: [added], remove: [old] } });
});

it("unsets an emptied field, and holds back the preview while a value is invalid", () => {
  expect(read({ field: fieldAt("maxPods"), form: " " }).edit.set).toEqual({ maxPods: null });
  const invalid = read({ field: fieldAt("spot"), form: true }, { field: fieldAt("size.max"), form: "many" });
  expect(invalid.missing).toBe("Correct “Maximum nodes”");
});

it("checks a value against every cloud", () => {
  const { settings } = readDraft(draftOf([{ field: fieldAt("size.max"), form: "9000" }]), clouds);
  expect(settings[0].problems[0].message).toMatch(/^On AKS.*Must be at most/);
});

it("removes pools only by a selector, and leaves the entered values out", () => {
  const remove = (selector) =>
    readDraft(draftOf([{ field: fieldAt("spot"), form: true }], { action: "remove", selector }), [gke]);
  expect(remove({ name: " " }).missing).toBe("Choose the pools to remove");
  expect(remove({ name: "old-*" }).edit).toEqual({ pools: { name: "old-*" }, remove: true });
});

it("reads one of All arguments from a draft that was stored as JSON", () => {
  const key = "arguments.node_config.gvnic.enabled";
  const stored = JSON.parse(JSON.stringify(draftOf([{ field: fieldAt(key), form: "true" }])));
  expect(readDraft(stored, [gke]).edit.set).toEqual({ [key]: true });
});

it("adds a pool from a template with the entered values, and links to one without them", () => {
  const offered = [{ id: "tpl_a", name: "A", version: 3 }];
  const pinned = { template: "tpl_a", templateName: "A", templateVersion: 3 };
  const readWith = (rest) => {
    const draft = draftOf([{ field: fieldAt("spot"), form: true }], rest);
    return readDraft(draft, [gke], chosenTemplate(draft, offered));
  };
  const [newPool, link] = [{ name: "lab", start: "tpl_a" }, "tpl_a"];
  expect(readWith({ action: "add", newPool }).edit).toEqual({
    ...pinned,
    add: { name: "lab" },
    set: { spot: true },
  });
  expect(readWith({ action: "link", link }).edit).toEqual({ ...pinned, link: true, pools: {} });
  expect(readWith({ action: "link", link, part: "cluster" }).edit).toEqual({ ...pinned, link: true });
  expect(readWith({ action: "link", link: "tpl_gone" }).missing).toBe("Choose a template");
  expect(readWith({ action: "set", newPool, link }).edit).toEqual({ pools: {}, set: { spot: true } });
});

const members = clouds.flatMap((cloud) => cloud.templates.map(({ design }) => ({ cloud, design })));

it("shows per-zone counts as totals across clouds", () => {
  const design = gke.schema.parse({
    ...gke.templates.at(-1).design,
    pools: [
      {
        name: "a",
        machineType: "e2-standard-4",
        zones: ["us-central1-a", "us-central1-b"],
        size: { max: 5 },
      },
    ],
  });
  const [targets, field] = [matchedTargets([{ cloud: gke, design }], "pools", {}), fieldAt("size.max")];
  const shown = (own) => [
    labelFor(field, "pools", targets, own),
    currentValues(field, "pools", targets, own.length > 1),
  ];
  expect(shown([gke])).toEqual(["Maximum nodes per zone", [5]]);
  expect(shown(clouds)).toEqual(["Maximum nodes in total", [10]]);
});

it("names pools by their own name, by their cluster, or by both", () => {
  const all = ["dev", "prod"].flatMap((name) => ["a", "b"].map((pool) => ({ name: pool, design: { name } })));
  const names = (...indexes) => namerOf(all)(indexes.map((i) => all[i]));
  expect([names(0, 2), names(0, 1), names(0, 3)]).toEqual([["a"], ["dev"], ["dev/a", "prod/b"]]);
});

it("offers a field once another turns it on", () => {
  const targets = matchedTargets(
    members.filter(({ cloud }) => cloud === gke),
    "pools",
    { trait: "autoscaled" },
  );
  const offers = ({ settings }) =>
    offeredFields([gke], "pools", withSettings(targets, settings), settings).includes(fieldAt("size.count"));
  expect([offers(read()), offers(read({ field: fieldAt("size.mode"), form: "fixed" }))]).toEqual([
    false,
    true,
  ]);
});

describe.each(members.filter(({ cloud, design }) => design === cloud.templates[0].design))(
  "$cloud.id",
  (member) => {
    it.each(["pools", "cluster"])(
      "changes nothing when each field of %s is given its current value",
      (part) => {
        const { cloud, design } = member;
        const [list, selector] = [part === "pools" ? part : undefined, { name: design.pools[0].name }];
        const targets = list ? matchedTargets([member], list, selector) : clusterTargets([member]);
        for (const field of offeredFields([cloud], list, targets, []).filter(
          ({ path }) => !path.includes("arguments"),
        )) {
          const form = toForm(field, currentValues(field, list, targets, false)[0]);
          const { edit, settings } = readDraft(
            { ...NEW_DRAFT, part, selector, inputs: { [part]: [keyed({ field, form })] } },
            [cloud],
          );
          const result = applyBulkEdit(cloud, design, edit);
          expect([...settings[0].problems, ...result.problems], field.label).toEqual([]);
          expect(result.design, field.label).toEqual(design);
        }
      },
    );
  },
);
