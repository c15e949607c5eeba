import { existsSync } from "node:fs";
import type { RequestListener, Server } from "node:http";
import { createRequire } from "node:module";
import path from "node:path";
import sirv from "sirv";
import type { Cleanup } from "./cleanup";
import { addressOf } from "./listen";
import { ROOT } from "./root";
import { StartError } from "./start-error";

const ASSETS = "/_next/static";

/** The code of the first page and its data, which can load while the database is still opening. */
const FIRST_NEEDED = ["page.js", "api/v1/clusters/route.js"];

/** The build compresses scripts and styles with Brotli, which Next does not serve. */
function withAssets(handler: RequestListener): RequestListener {
  const assets = sirv(path.join(ROOT, ".next", "static"), {
    brotli: true,
    immutable: true,
    maxAge: 365 * 24 * 3600,
    setHeaders: (response) => response.setHeader("X-Content-Type-Options", "nosniff"),
  });
  return (request, response) => {
    const { url = "", headers } = request;
    if (!url.startsWith(`${ASSETS}/`) || !headers["accept-encoding"]?.includes("br"))
      return handler(request, response);
    assets(Object.assign(request, { url: url.slice(ASSETS.length) }), response);
  };
}

/** Starts Next, which serves the pages and the API, for a server that is listening. It needs no database yet. */
export async function startDashboard(
  server: Server,
  dev: boolean,
  cleanup: Cleanup,
): Promise<RequestListener> {
  if (!dev && !existsSync(path.join(ROOT, ".next", "BUILD_ID")))
    throw new StartError(`The dashboard is not built. Run \`npm run build\` in ${ROOT}.`);

  // Next and React read these as they load, hence the late import.
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const load = createRequire(import.meta.url);
  const next = load("next") as typeof import("next").default;
  // Next prints a line when it reads its settings itself, and a start that is refused must print only the reason.
  const settings = load("next/dist/server/config") as typeof import("next/dist/server/config");
  if (!dev) await settings.default("phase-production-server", ROOT);

  const { address: hostname, port } = addressOf(server);
  const app = next({ dev, dir: ROOT, hostname, port, httpServer: server });
  await app.prepare();
  cleanup.add(() => app.close());
  if (dev) return app.getRequestHandler();
  for (const entry of FIRST_NEEDED) load(path.join(ROOT, ".next", "server", "app", entry));
  return withAssets(app.getRequestHandler());
}
