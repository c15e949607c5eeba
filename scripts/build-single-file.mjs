/** Builds the commands that need no database into one file, and writes the bytecode that `bin/slipway` runs it from. */
import { writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { BYTECODE, loadSingleFile, SOURCE } from "../bin/single-file.js";

/** V8 compiles a function when it is first called, so these commands decide what the bytecode covers. */
const WARM_UP = [
  ["plan", "examples/gke-research-before.json", "examples/gke-research-after.json"],
  ["plan", "examples/aks-overlay.json", "examples/aks-cilium.json"],
  ["plan", "examples/eks-production.json"],
  ["review", "examples/plans/eks-disk-size.json"],
  ["review", "examples/plans/gke-machine-type.json", "--markdown"],
  ["review", "examples/plans/aks-overlay.json", "--json"],
];

const leaveOutDatabase = ({ onResolve }) =>
  onResolve({ filter: /^(\.\/admin|\.\.\/server\/launch\/serve)$/ }, ({ importer }) =>
    /cli[\\/]main\.ts$/.test(importer) ? { path: path.resolve("lib/cli/no-database.ts") } : undefined,
  );

/** The file uses neither `import` nor Node's `require`, so it runs under any name, whatever package.json is near it. */
const START = `#!/usr/bin/env node
if (!process.getBuiltinModule) {
  console.error("Slipway needs Node 20.19 or later, and this is " + process.version + ".");
  process.exit(2);
}
((require) => {"use strict";`;

const END = `if (typeof embed === "function") embed(slipway.main);
else slipway.main(process.argv.slice(2)).then((code) => (process.exitCode = code));
})(process.getBuiltinModule);`;

export async function buildSingleFile() {
  await build({
    entryPoints: ["lib/cli/main.ts"],
    outfile: SOURCE,
    bundle: true,
    minify: true,
    lineLimit: 200,
    format: "iife",
    globalName: "slipway",
    banner: { js: START },
    footer: { js: END },
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    plugins: [{ name: "no-database", setup: leaveOutDatabase }],
    logLevel: "warning",
  });
  const { main, script } = loadSingleFile();
  for (const args of WARM_UP) await main(args, { out() {}, error: console.error });
  writeFileSync(BYTECODE, script.createCachedData());
}
