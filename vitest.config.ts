import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import which from "which";
import { hasPostgres } from "./test/support/postgres.ts";

const project = (test: TestProjectInlineConfiguration["test"]) => ({ extends: true as const, test });

const usePostgres = hasPostgres || Boolean(process.env.CI);
if (!usePostgres)
  console.warn("PostgreSQL is not installed, so the API is tested on PGlite only, and races not at all.");

const useJq = which.sync("jq", { nothrow: true }) !== null || Boolean(process.env.CI);
if (!useJq) console.warn("jq is not installed, so the recipes for pull requests are not tested.");

const useKubernetes = which.sync("micromamba", { nothrow: true }) !== null || Boolean(process.env.CI);
if (!useKubernetes)
  console.warn(
    "micromamba is not installed, so slipway collect is not tested against a Kubernetes API server.",
  );

/** Where PostgreSQL runs all of test/api, PGlite repeats only a few files. */
const onPglite = usePostgres && !process.env.ALL_ON_PGLITE ? "{life,releases}" : "*";

const projects = [
  // Unit test files share their modules, because loading the clouds again for each file takes most of the time.
  project({ name: "unit", include: ["{app,components,lib,scripts}/**/*.test.{ts,tsx}"], isolate: false }),
  project({
    name: "api-pglite",
    include: ["test/pglite/*.test.ts", `test/api/${onPglite}.test.ts`],
    exclude: useJq ? [] : ["test/pglite/pull-requests.test.ts"],
  }),
];
if (usePostgres)
  projects.push(
    project({
      name: "api-postgresql",
      include: ["test/{api,postgresql}/*.test.ts"],
      globalSetup: "test/support/postgres-setup.ts",
    }),
  );
if (useKubernetes) projects.push(project({ name: "kubernetes", include: ["test/kubernetes/*.test.ts"] }));

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  // The timeouts are limits against hanging, not measures of speed.
  test: { testTimeout: 120_000, hookTimeout: 120_000, maxWorkers: "100%", projects },
});
