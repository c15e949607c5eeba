/**
 * Installs Slipway outside the checkout, serves the dashboard from there and runs every command.
 * `npm run test:package -- [pack] [git]`. The git URL gives what is committed, and builds it anew.
 */
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { client, OWNER, setUpOwner, type Client } from "../test/support/client";
import type { Cluster } from "../lib/api/clusters";
import { withCleanup, type Cleanup } from "../lib/server/launch/cleanup";
import { ROOT } from "../lib/server/launch/root";
import { loadCloud } from "../lib/clouds/registry";
import { launch, type Env } from "../test/support/server";
import { realPlanFile, scenario } from "./conformance/scenarios";
import { withPools } from "./bench/designs";
import { largeCluster } from "./bench/snapshot-cluster";
import { kubectlEnv, serveCluster } from "./bench/snapshot-server";
import { IMPORT_FIXTURES } from "./soak/fleet";
import { commandsIn } from "./soak/fuzz/commands";

const npm = (cwd: string, ...args: string[]) => promisify(execFile)("npm", args, { cwd, maxBuffer: 1e8 });

/** Each gives what to hand to `npm install`. */
const SOURCES: Record<string, (scratch: string) => Promise<string>> = {
  async pack(scratch) {
    await npm(ROOT, "pack", "--pack-destination", scratch);
    return path.join(
      scratch,
      (await readdir(scratch)).find((name) => name.endsWith(".tgz"))!,
    );
  },
  git: async () => `git+${pathToFileURL(ROOT).href}`,
};

async function loadPage(owner: Client, place: string): Promise<void> {
  const page = await owner.request(place);
  assert.equal(page.status, 200, place);
  const assets = new Set(
    (await page.text()).match(/\/_next\/static\/[\w./~-]+\.(js|css|woff2)|\/[\w-]*icon\.(svg|png)/g),
  );
  for (const kind of [".js", ".css", ".svg", ".png"])
    assert(
      [...assets].some((name) => name.endsWith(kind)),
      `${place} has no ${kind}`,
    );
  for (const asset of [...assets, "/favicon.ico"]) {
    const response = await owner.request(asset);
    assert(response.ok && (await response.arrayBuffer()).byteLength > 0, asset);
  }
  console.log(`  ${place} and its ${assets.size} files`);
}

async function tryInstalled(folder: string, cleanup: Cleanup): Promise<void> {
  const bin = path.join(folder, "node_modules", ".bin", "slipway");
  const [env, ran]: [Env, Set<string>] = [{}, new Set()];
  async function slipway(wanted: RegExp, ...args: string[]) {
    const { code, output } = await launch(args, env, bin).ended;
    assert(code === 0 && wanted.test(output), `slipway ${args.join(" ")} exited ${code}:\n${output}`);
    console.log(`  slipway ${args[0]}`);
    ran.add(args[0]!);
    return output;
  }
  async function serve(...args: string[]) {
    const server = launch(["--port", "0", ...args], {}, bin);
    cleanup.add(server.stop);
    return { ...server, url: await server.ready };
  }

  const example = (name: string) => path.join(folder, "node_modules", "slipway", "examples", `${name}.json`);
  await slipway(/Plan: \d+ to add/, "plan", example("gke-research-before"), example("gke-research-after"));
  await slipway(/Rolling replacement/, "review", example("plans/eks-disk-size"));
  await slipway(/^0 errors/m, "check", example("aks-overlay"));
  await slipway(/^Wrote/m, "export", example("eks-production"), "--out", "exported");
  await slipway(/RUNBOOK/, "upgrade", "exported", "--to", "1.36", "--out", "steps");
  await slipway(
    /settings imported/,
    "import",
    fileURLToPath(new URL("eks/cluster-config.yaml", IMPORT_FIXTURES)),
  );
  const cluster = await serveCluster(largeCluster(100));
  cleanup.add(cluster.close);
  Object.assign(env, await kubectlEnv(cluster.url, folder));
  await slipway(/^Wrote a snapshot with 100 nodes/m, "collect", "--out", "snapshot.json");

  const server = await serve();
  await loadPage(
    client(() => server.url),
    "/sign-in",
  );
  const owner = await setUpOwner(server.url);
  assert.match(await (await fetch(`${server.url}/slipway.js`)).text(), /^#!\/usr\/bin\/env node/);
  const change = await owner.create((await scenario("gke")).before);
  for (const place of ["/", `/clusters/${change.clusterId}`, `/changes/${change.id}`])
    await loadPage(owner, place);
  await (await owner.invite("approver", "Approver")).approve(await owner.submit(change));
  // This one is large enough for a worker thread.
  await owner.create(withPools(await loadCloud("eks"), 100));
  const { secret } = await owner.token();
  Object.assign(env, { SLIPWAY_URL: server.url, SLIPWAY_TOKEN: secret });
  await slipway(/^Wrote/, "pull", change.id, "--out", "pulled");
  await slipway(/^Verified/m, "verify", realPlanFile("gke", "create"), "pulled");
  await slipway(/recorded as applied/, "applied", "pulled");
  const round = await owner.post<{ id: string }>("/rounds", {
    name: "Label the pools",
    edit: { pools: {}, set: { "labels.team": "data" } },
    waves: [{ name: "All", clusterIds: [change.clusterId] }],
  });
  await slipway(/^\[\]$/m, "ready", round.id);

  const [password = ""] =
    (await slipway(/new password/, "reset-password", OWNER.email)).match(/^\w{20}$/m) ?? [];
  await slipway(/^Wrote/m, "backup", "backup.gz");
  const { code, output } = await server.stop();
  assert(code === 0 && !output.includes('"level":"error"'), output);
  await slipway(/^Restored/m, "restore", "backup.gz", "--data-dir", "restored");
  const restored = await serve("--data-dir", "restored");
  const again = client(() => restored.url);
  await again.signIn({ ...OWNER, password });
  assert.equal((await again.get<Cluster>(`/clusters/${change.clusterId}`)).status, "live");

  assert.deepEqual(
    commandsIn(await slipway(/Usage/, "--help")).filter((name) => !ran.has(name)),
    [],
  );
}

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(SOURCES))
  await withCleanup(async (cleanup) => {
    const source = SOURCES[name];
    assert(source, `Name any of: ${Object.keys(SOURCES).join(", ")}.`);
    const scratch = await mkdtemp(path.join(tmpdir(), "slipway-package-"));
    cleanup.add(() => (process.chdir(ROOT), rm(scratch, { recursive: true })));
    const folder = path.join(scratch, "a user's folder");
    await mkdir(folder);
    console.log(`Installing from ${name}, which takes some minutes…`);
    await npm(folder, "install", "--prefix", folder, "--no-audit", "--no-fund", await source(scratch));
    process.chdir(folder);
    await tryInstalled(folder, cleanup);
    console.log(`Slipway works when it is installed from ${name}.`);
  });
