import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";
import which from "which";
import { client } from "../support/api";
import { startServer } from "../support/server";

async function serve() {
  const server = await startServer();
  onTestFinished(server.dispose);
  const api = client(() => server.url);
  await api.setUp();
  return { server, api };
}

it.skipIf(!which.sync("prlimit", { nothrow: true }) && !process.env.CI)(
  "exits when its disk is full, says so, and keeps every acknowledged write",
  async () => {
    const { server, api } = await serve();
    const draft = await api.create();
    // The write-ahead log is past this offset in its file already.
    execFileSync("prlimit", ["--pid", String(server.pid()), "--fsize=65536"]);
    expect((await api.save(draft, { title: "Lost" })).status).toBe(503);
    expect(await server.ended()).toEqual({ code: 1, output: expect.stringContaining("the disk is full") });
    await server.start();
    expect(await api.get(`/changes/${draft.id}`)).toEqual(draft);
  },
);

it("exits when PostgreSQL crashes", async () => {
  const { server } = await serve();
  const host = path.dirname(readFileSync(path.join(server.dataDir, "server"), "utf8"));
  const session = new pg.Client({ host, port: 5432, user: "postgres", ssl: false }).on(
    "error",
    () => undefined,
  );
  await session.connect();
  // It overflows PGlite's stack.
  await session.query("SELECT repeat('[', 100000)::json").catch(() => undefined);
  expect(await server.ended()).toEqual({ code: 1, output: expect.stringContaining("PostgreSQL crashed") });
});
