/**
 * Runs the set-up steps up to the named one, and skips those that are up to date: `node scripts/setup.mjs build`.
 * It runs before anything is installed, so it is plain JavaScript with no static import of a package.
 */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const readIfExists = (file) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);

function run(command, args, env) {
  const { status } = spawnSync(command, args, { stdio: "inherit", env: { ...process.env, ...env } });
  if (status === 0) return;
  console.error(`Set-up stopped: \`${[command, ...args].join(" ")}\` failed.`);
  process.exit(status ?? 1);
}

function listFiles(entry) {
  if (!existsSync(entry)) return [];
  if (!statSync(entry).isDirectory()) return /\.test\.tsx?$/.test(entry) ? [] : [entry];
  return readdirSync(entry).flatMap((name) => listFiles(path.join(entry, name)));
}

/** Runs `make` unless `output` was last made from these same inputs. It compares hashes, since git resets file times. */
async function whenChanged(inputs, output, make) {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", "scripts/setup.mjs", ...inputs].flatMap(listFiles).sort())
    hash.update(`${file}\0`).update(readFileSync(file));
  const digest = hash.digest("hex");
  const stamp = path.join(output, ".inputs");
  if (readIfExists(stamp) === digest) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}

function install() {
  const packagesOf = (file) => JSON.parse(readIfExists(file) ?? "{}").packages ?? {};
  const installed = packagesOf("node_modules/.package-lock.json");
  const upToDate = Object.entries(packagesOf("package-lock.json")).every(
    ([name, { version, optional }]) => name === "" || optional || installed[name]?.version === version,
  );
  if (upToDate) return;
  console.log("Installing dependencies…");
  run("npm", ["install", "--no-save", "--include=dev", "--no-audit", "--no-fund", "--ignore-scripts"]);
}

const generate = () =>
  whenChanged(["prisma/schema.prisma"], "lib/server/generated", () =>
    // Generating never runs the schema engine, but downloads it unless this names some program.
    run("npx", ["prisma", "generate"], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: "1",
    }),
  );

async function bundle(entry, outdir, external = []) {
  const { build } = await import("esbuild");
  rmSync(outdir, { recursive: true, force: true });
  await build({
    entryPoints: { main: entry },
    outdir,
    bundle: true,
    // Each `import()` becomes a file of its own, so `slipway plan` loads one cloud and no server.
    splitting: true,
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    format: "esm",
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    external: ["next", "pg", "@electric-sql/*", "fs-native-extensions", ...external],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    logLevel: "warning",
  });
}

/** Bundles the embedded database's thread, and the threads that plan large clusters. */
async function worker() {
  await whenChanged(["lib/server/launch"], "dist/worker", () =>
    bundle("lib/server/launch/embedded-worker.ts", "dist/worker"),
  );
  await whenChanged(["app/api", "lib", "examples", "package.json"], "dist/tasks", () =>
    bundle("lib/server/workers/main.ts", "dist/tasks", ["@prisma/*", "better-auth"]),
  );
}

const cli = () =>
  whenChanged(
    ["lib", "bin", "examples", "package.json", "scripts/build-single-file.mjs"],
    "dist/cli",
    async () => {
      await bundle("lib/cli/run.ts", "dist/cli");
      await (await import("./build-single-file.mjs")).buildSingleFile();
    },
  );

/** Next.js would otherwise gzip each script and style sheet on every request. Brotli's output is also a seventh smaller. */
function compressAssets() {
  for (const file of listFiles(".next/static").filter((name) => /\.(js|css)$/.test(name)))
    writeFileSync(`${file}.br`, brotliCompressSync(readFileSync(file)));
}

const build = () =>
  whenChanged(
    [
      "app",
      "components",
      "lib",
      "examples",
      "instrumentation.ts",
      "next.config.ts",
      "postcss.config.mjs",
      "scripts/without-debug-aids.cjs",
      "scripts/zod-for-browser.cjs",
      "tsconfig.json",
    ],
    ".next",
    () => {
      console.log("Building the dashboard…");
      run("npx", ["next", "build"], { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: "production" });
      compressAssets();
    },
  );

const STEPS = [install, generate, worker, cli, build];

const last = STEPS.findIndex((step) => step.name === process.argv[2]);
if (last < 0) throw new Error(`Name a step: ${STEPS.map((step) => step.name).join(", ")}.`);
for (const step of STEPS.slice(0, last + 1)) await step();
