import type { RequestListener } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { PrismaPg } from "@prisma/adapter-pg";
import type { Pool } from "pg";
import { serveAdminCommands } from "../admin/commands";
import { removeSnapshots } from "../admin/snapshot";
import { randomString } from "../ids";
import { log } from "../log";
import { SETTING_KEYS, shared } from "../shared";
import { createWorkerPool } from "../workers/threads";
import { withCleanup } from "./cleanup";
import { startDashboard } from "./dashboard";
import { openDatabase } from "./database";
import { isLoopback } from "./hosts";
import { startJobLoop } from "./job-loop";
import { addressOf, drain, listen } from "./listen";
import { withMiddleware } from "./middleware";
import { migrate } from "./migrate";
import { readSettings } from "./settings";
import { StartError } from "./start-error";
import { tuneForServer } from "./tune-v8";
import { scheduleVacuum } from "./vacuum";
import { startWatchdog } from "./watchdog";

interface ServeOptions {
  /** 0 takes any free port. */
  port?: number;
  host?: string;
  /** Unused when DATABASE_URL is set. */
  dataDir?: string;
  /** Serves from source, and reloads on each edit. */
  dev?: boolean;
}

/** The listeners are never removed, because under npm Ctrl-C arrives twice and the second signal would abort the shutdown. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}

const SHUTDOWN_SECONDS = 15;

/** Uses SIGKILL, because `process.exit` would wait for a thread that is stuck in a disk operation. */
function killIfShutdownHangs(): void {
  setTimeout(() => {
    log("error", `Slipway did not stop within ${SHUTDOWN_SECONDS} seconds, so it is being killed.`);
    process.kill(process.pid, "SIGKILL");
  }, SHUTDOWN_SECONDS * 1000).unref();
}

/** Returns the one-time code for creating the owner's account, unless there is an owner. All servers get the same code. */
async function setUpCode(pool: Pool): Promise<string | undefined> {
  const { rows } = await pool.query<{ value: string }>(
    `INSERT INTO "Setting" SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM "Setting" WHERE key = $3)
     ON CONFLICT (key) DO UPDATE SET key = EXCLUDED.key RETURNING value`,
    [SETTING_KEYS.setUpCode, randomString(12), SETTING_KEYS.owner],
  );
  return rows[0]?.value;
}

function localUrl({ address, port }: AddressInfo): string {
  const everywhere = address === "0.0.0.0" || address === "::";
  return `http://${everywhere ? "localhost" : isIPv6(address) ? `[${address}]` : address}:${port}`;
}

/** Serves the dashboard until SIGINT or SIGTERM. Throws StartError for a problem that the operator can fix. */
export function serve({ port, host, dataDir, dev = false }: ServeOptions): Promise<void> {
  return withCleanup(async (cleanup) => {
    // Next.js logs uncaught errors, so an error from writing the log itself would loop forever.
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
    const settings = readSettings();
    tuneForServer();
    // The port comes first, since it fails at once and the database takes seconds.
    const server = await listen(port ?? 3000, host || "127.0.0.1");
    cleanup.add(() => server.close().closeAllConnections());
    const address = addressOf(server);
    let setHandler!: (handler: RequestListener) => void;
    server.on(
      "request",
      withMiddleware(settings, address.address, dev, new Promise((resolve) => (setHandler = resolve))),
    );

    // The embedded database starts on a thread of its own, so Next.js starts meanwhile.
    const opening = openDatabase(dataDir, cleanup).then((database) =>
      migrate(database.pool).then(() => database),
    );
    const loading = startDashboard(server, dev, cleanup);
    await Promise.allSettled([opening, loading]);
    const { pool, location, embedded } = await opening;
    const dashboard = await loading;
    if (embedded) {
      await removeSnapshots(pool);
      await serveAdminCommands(pool, location, embedded.socketFolder, cleanup);
      scheduleVacuum(pool, cleanup);
      startWatchdog(pool, embedded, cleanup);
    }
    shared.pool = pool;
    shared.adapter = new PrismaPg(pool);
    shared.exposed = !isLoopback(address.address) || settings.allowedHosts !== "";
    const code = shared.exposed && (await setUpCode(pool));
    // A migration can leave columns for the background jobs to fill in, and checks must not run without them.
    while (
      shared.runBackgroundJobs &&
      (await pool.query(`SELECT FROM "Cluster" WHERE "factsOn" = '' LIMIT 1`)).rowCount
    )
      await shared.runBackgroundJobs();
    setHandler(dashboard);
    startJobLoop(cleanup);
    shared.offload = createWorkerPool(pool, dev, cleanup);

    const stopped = stopSignal();
    console.log(`Data is kept in ${location}`);
    if (code) console.log(`Open Slipway to create the first admin account. The one-time code is ${code}`);
    console.log(`Slipway is ready at ${localUrl(address)}`);
    const failure = await Promise.race([stopped, embedded?.failed ?? stopped]);
    killIfShutdownHangs();
    if (shared.stalled) embedded?.fail("it was not responding when the server was stopped");
    await drain(server);
    if (failure)
      throw new StartError(
        `Slipway stopped because its database failed: ${failure}. Fix that and start Slipway again. No saved data was lost.`,
      );
  });
}
