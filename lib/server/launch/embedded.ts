import { createHash } from "node:crypto";
import { once } from "node:events";
import { lstatSync, mkdtempSync, statSync } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Worker } from "node:worker_threads";
import type { PoolConfig } from "pg";
import type { Cleanup } from "./cleanup";
import { lockDataFolder } from "./data-folder";
import { ROOT } from "./root";
import { reasonOf, StartError } from "./start-error";

export interface WorkerPaths {
  database: string;
  socket: string;
}

/**
 * A folder that only this user can enter. It is not in the data folder, since a socket's path holds about 100 bytes.
 * It is named after the data folder, so whoever holds that folder's lock knows that any other was left by a crash.
 */
function makeSocketFolder(folder: string): string {
  const { dev, ino } = statSync(folder, { bigint: true });
  const digest = createHash("sha256").update(`${dev} ${ino}`).digest("hex").slice(0, 12);
  try {
    return mkdtempSync(path.join(tmpdir(), `slipway-${digest}-`));
  } catch (error) {
    throw new StartError(`Cannot write to the temporary folder ${tmpdir()}: ${reasonOf(error)}. Set TMPDIR.`);
  }
}

async function removeLeftBeside(own: string): Promise<void> {
  const [prefix, { uid }] = [own.slice(0, own.lastIndexOf("-") + 1), lstatSync(own)];
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const other = path.join(tmpdir(), name);
    if (other.startsWith(prefix) && other !== own && (await lstat(other)).uid === uid)
      await rm(other, { recursive: true, force: true });
  }
}

/**
 * Runs PGlite on a data folder, and returns how to connect to it.
 * Nothing is awaited before its thread is made, so that it starts while the caller's own is busy.
 */
export async function startEmbedded(folder: string, cleanup: Cleanup): Promise<PoolConfig> {
  cleanup.add(lockDataFolder(folder));

  const socketFolder = makeSocketFolder(folder);
  cleanup.add(() => rm(socketFolder, { recursive: true, force: true }));

  const port = 5432;
  const workerData: WorkerPaths = {
    database: path.join(folder, "postgres"),
    socket: path.join(socketFolder, `.s.PGSQL.${port}`),
  };
  const worker = new Worker(path.join(ROOT, "dist", "worker", "main.js"), { workerData, execArgv: [] });
  cleanup.add(() => worker.terminate());
  await once(worker, "message").catch((error: unknown) => {
    throw new StartError(`Cannot open the database in ${folder}: ${reasonOf(error)}.`);
  });
  cleanup.add(() => {
    worker.postMessage("stop");
    return once(worker, "message");
  });
  await removeLeftBeside(socketFolder);

  return {
    host: socketFolder,
    port,
    user: "postgres",
    database: "postgres",
    ssl: false,
    // PGlite is one session, in which the statements of two connections would collide.
    max: 1,
    idleTimeoutMillis: 0,
  };
}
