import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ApiError } from "@/lib/api/errors";
import { loadCloud } from "@/lib/clouds/registry";
import { applyEdits } from "@/lib/design/path";
import { Editor } from "./editor";
import { Saver } from "./saver";

const cloud = await loadCloud("gke");
const [{ design }] = cloud.templates;
const disk = (pool = 0) => ({
  field: cloud.poolFields.find(({ label }) => label === "Disk size"),
  part: "pools",
  pools: [pool],
});
const withDisk = (from, pool: number, value: number) =>
  applyEdits(from, [{ path: ["pools", pool, "diskSizeGb"], value }]);
const disks = ({ pools }) => pools.map((pool) => pool.diskSizeGb);

describe("the editor", () => {
  test("consecutive keystrokes in a field are one undo step", () => {
    const editor = new Editor(cloud, design);
    for (const text of ["2", "25", "250"]) editor.type(disk(), text);
    editor.endTyping();
    expect(disks(editor.state.design)[0]).toBe(250);
    editor.undo();
    expect(editor.state).toMatchObject({ design, past: [] });
  });

  test("invalid text does not leave its valid prefix in the design", () => {
    const editor = new Editor(cloud, design);
    for (const text of ["25", "250", "250x"]) editor.type(disk(), text);
    expect(editor.state.design).toBe(design);
    expect(editor.state.typed).toMatchObject([{ form: "250x" }]);
  });

  test("the selection and invalid input follow a pool that moves", () => {
    const editor = new Editor(cloud, design);
    editor.select({ part: "pools", pools: [1] });
    editor.type(disk(1), "x");
    editor.reset({ ...design, pools: design.pools.slice(1) });
    expect(editor.state).toMatchObject({ selection: { pools: [0] }, typed: [{ target: { pools: [0] } }] });
  });
});

describe("the saver", () => {
  function connect() {
    const server = { change: { status: "draft", version: 1, design }, afterWrite: () => {} };
    const editor = new Editor(cloud, design);
    const saver = new Saver(editor, server.change, {
      async save(version, design) {
        if (version !== server.change.version) throw new ApiError("conflict", "Saved elsewhere.");
        server.change = { ...server.change, version: version + 1, design };
        server.afterWrite();
        return server.change;
      },
      load: async () => server.change,
      keepUnsaved() {},
    });
    return { server, editor, saver };
  }

  test("an edit made during a save is saved too", async () => {
    const { server, editor, saver } = connect();
    editor.type(disk(), "150");
    server.afterWrite = () => editor.type(disk(1), "300");
    expect(await saver.flush()).toBe(true);
    expect(disks(server.change.design)).toEqual([150, 300]);
  });

  /** Starts an automatic save, during which the user keeps typing. */
  function typeThroughSave() {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const { server, editor, saver } = connect();
    onTestFinished(saver.watch());
    server.afterWrite = () => editor.type(disk(1), "300");
    editor.type(disk(), "150");
    return { server, saver };
  }

  test("typing that goes on during a save is saved after the next pause", async () => {
    const { server, saver } = typeThroughSave();
    await vi.advanceTimersToNextTimerAsync();
    expect([server.change.version, saver.state.status]).toEqual([2, "saving"]);
    await vi.advanceTimersToNextTimerAsync();
    expect([disks(server.change.design), saver.state.status]).toEqual([[150, 300], "saved"]);
  });

  test("a flush during a save also saves the later typing immediately", async () => {
    const { server, saver } = typeThroughSave();
    vi.advanceTimersToNextTimer();
    expect(await saver.flush()).toBe(true);
    expect(disks(server.change.design)).toEqual([150, 300]);
  });

  test("a save whose response was lost is not mistaken for another tab's edit", async () => {
    const { server, editor, saver } = connect();
    server.afterWrite = () => {
      server.afterWrite = () => {};
      throw new ApiError("unavailable", "No answer.");
    };
    editor.type(disk(), "150");
    expect(await saver.flush()).toBe(false);
    editor.type(disk(), "160");
    expect(await saver.flush()).toBe(true);
    expect(saver.state.elsewhere).toBeUndefined();
    expect(disks(server.change.design)[0]).toBe(160);
  });

  test("undoing an edit whose response was lost reaches the server", async () => {
    const { server, editor, saver } = connect();
    server.afterWrite = () => {
      server.afterWrite = () => {};
      throw new ApiError("unavailable", "No answer.");
    };
    editor.type(disk(), "150");
    await saver.flush();
    editor.undo();
    expect(await saver.flush()).toBe(true);
    expect(server.change.design).toEqual(design);
  });

  test("undo cannot drop another tab's edit once it has been merged", async () => {
    const { server, editor, saver } = connect();
    server.change = { ...server.change, version: 2, design: withDisk(design, 1, 300) };
    editor.type(disk(), "150");
    await saver.flush();
    editor.undo();
    await saver.flush();
    expect(disks(server.change.design)[1]).toBe(300);
  });
});
