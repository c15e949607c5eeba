import { describe, expect, test } from "vitest";
import { ApiError } from "@/lib/api/errors";
import { loadCloud } from "@/lib/clouds/registry";
import { applyEdits } from "@/lib/design/path";
import { Editor } from "./editor";
import { addPools } from "./pools";
import { Saver } from "./saver";

const CLOUDS = { gke: await loadCloud("gke"), aks: await loadCloud("aks"), eks: await loadCloud("eks") };

const overTheWire = (value) => JSON.parse(JSON.stringify(value));

/** A stored draft, and a way to open it in a tab. */
function draft(id: string, adjust = (design) => design) {
  const cloud = CLOUDS[id];
  const server = { change: { status: "draft", version: 1, design: overTheWire(cloud.templates[0].design) } };
  const storage = {
    async save(version, design) {
      if (version !== server.change.version) throw new ApiError("conflict", "Saved elsewhere.");
      const stored = overTheWire(adjust(cloud.schema.parse(overTheWire(design))));
      return (server.change = { ...server.change, version: version + 1, design: stored });
    },
    load: async () => server.change,
    keepUnsaved() {},
  };
  function open(recovered?) {
    const editor = new Editor(cloud, server.change.design);
    return { editor, saver: new Saver(editor, server.change, storage, recovered) };
  }
  const target = (label: string, pools = []) => ({
    field: (pools.length > 0 ? cloud.poolFields : cloud.fields).find((field) => field.label === label),
    part: pools.length > 0 ? "pools" : "cluster",
    pools,
  });
  const preset = (i = 0) => cloud.presets[i].pool(server.change.design);
  return { cloud, server, open, target, preset };
}

describe("a save", () => {
  test.each(["gke", "aks", "eks"])("keeps the undo history of every %s preset", async (id) => {
    const { cloud, open, preset } = draft(id);
    const { editor, saver } = open();
    for (const i of cloud.presets.keys()) {
      expect(addPools(editor, "pools", [preset(i)])).toEqual([]);
      expect(await saver.flush()).toBe(true);
      expect(editor.state.past).toHaveLength(i + 1);
    }
  });

  test("keeps a row with blank cells as it was typed", async () => {
    const { open, target } = draft("eks");
    const { editor, saver } = open();
    const form = [["CoreDNS ", "", "replicaCount: ", ""]];
    editor.type(target("Add-ons"), form);
    await saver.flush();
    expect(editor.state).toMatchObject({ typed: [{ form }], past: [{}] });
  });

  test("that the server adjusts disturbs neither typing nor undo", async () => {
    const adjust = (design) => applyEdits(design, [{ path: ["description"], value: "Adjusted" }]);
    const { server, open, target } = draft("gke", adjust);
    const { editor, saver } = open();
    for (const text of ["150 ", "250 "]) {
      editor.type(target("Disk size", [0]), text);
      expect(editor.state.design.description === "Adjusted").toBe(server.change.version > 1);
      expect(await saver.flush()).toBe(true);
      expect(editor.state).toMatchObject({
        design: server.change.design,
        typed: [{ form: text }],
        past: [{}],
      });
    }
  });
});

describe("two tabs", () => {
  test("text that is being typed survives the other tab's edit of another field", async () => {
    const { open, target } = draft("gke");
    const [one, two] = [open(), open()];
    one.editor.type(target("Notes"), "From one");
    await one.saver.flush();
    two.editor.type(target("Disk size", [0]), "150 ");
    await two.saver.flush();
    expect(two.editor.state).toMatchObject({
      design: { description: "From one" },
      typed: [{ form: "150 " }],
    });
  });

  test("a table with an invalid row receives the other tab's rows", async () => {
    const { server, open, target } = draft("gke");
    const [one, two] = [open(), open()];
    const taints = target("Taints", [1]);
    two.editor.type(taints, [["", "unfinished", "NO_SCHEDULE"]]);
    one.editor.type(taints, [["theirs", "", "NO_SCHEDULE"]]);
    await one.saver.flush();
    two.saver.receive(server.change);
    expect(two.editor.state.typed[0].form).toEqual([
      ["theirs", "", "NO_SCHEDULE"],
      ["", "unfinished", "NO_SCHEDULE"],
    ]);
  });

  test("a choice does not count for a value that changed after it was shown", async () => {
    const { server, open, target } = draft("gke");
    const [one, two] = [open(), open()];
    const set = ({ editor, saver }, text) => (editor.type(target("Notes"), text), saver.flush());
    await set(one, "shown");
    await set(two, "mine");
    await set(one, "never shown");
    two.saver.resolve({ description: "theirs" });
    expect(await two.saver.flush()).toBe(false);
    expect(two.saver.state.conflicts).toMatchObject([{ mine: "mine", theirs: "never shown" }]);
    two.saver.resolve({ description: "mine" });
    expect(await two.saver.flush()).toBe(true);
    expect(server.change.design.description).toBe("mine");
  });

  test("that add one preset can keep both pools", async () => {
    const { server, open, preset } = draft("aks");
    const count = server.change.design.pools.length;
    const [one, two] = [open(), open()];
    for (const { editor } of [one, two]) addPools(editor, "pools", [preset()]);
    await one.saver.flush();
    expect(await two.saver.flush()).toBe(false);
    two.saver.resolve({ [two.saver.state.conflicts[0].key]: "both" });
    await two.saver.flush();
    expect(server.change.design.pools).toHaveLength(count + 2);
  });

  test("a tab's own save from before a reload is not mistaken for another tab's edit", async () => {
    const { open, preset } = draft("gke");
    const before = open();
    addPools(before.editor, "pools", [preset()]);
    const { unsaved } = before.saver;
    const early = open(unsaved);
    await before.saver.flush();
    for (const { saver } of [early, open(unsaved)]) {
      expect(await saver.flush()).toBe(true);
      expect(saver.state.elsewhere).toBeUndefined();
    }
  });
});
