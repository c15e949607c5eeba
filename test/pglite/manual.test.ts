/** Runs the manual's shell blocks, a page at a time, and compares their output with the output that it shows. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { readDesignFile } from "../../lib/clouds/load-design";
import { blocking, review } from "../../lib/engine/review";
import { loadImporters } from "../../lib/workflows/import/find-clusters";
import { scenario } from "../../scripts/conformance/scenarios";
import { account, client, example } from "../support/client";
import { blocks, fences, oneLine, PAGES, patternOf } from "../support/manual";
import { startServer, type TestServer } from "../support/server";

/** What needs Docker, a cloud, Terraform or a registry is not run. Where it would print a file, a fixture does. */
const STAND_INS = `
set -euo pipefail
exec 2>&1
slipway() { "$NODE" --import "$ROOT/test/support/fixed-date.mjs" "$ROOT/bin/slipway" "$@"; }
curl() { command curl --disable --noproxy '*' --silent --show-error --fail "$@"; }
node() { "$NODE" "$@"; }
docker() { :; }
kubectl() { :; }
npm() { :; }
fixture() { cat "$ROOT/test/fixtures/import/$1"; }
gcloud() { fixture gke/describe.json; }
aws() { if [ "$2" = describe-cluster ]; then fixture eks/described.txt; fi; }
az() {
  case "$2" in
    show) fixture aks/cluster.json ;;
    maintenanceconfiguration) fixture aks/maintenance.json ;;
    vnet) fixture aks/subnets.json ;;
  esac
}
terraform() {
  case "$*" in
    *"show -json") fixture gke/state.json ;;
    *"show -json "*) cat "$ROOT/test/recorded/plans/gke-create.json" ;;
  esac
}
`;

const END_OF_BLOCK = "-- end of block --";

/** A text block that follows a shell block shows its output. */
const shownOutputs = (page: string) =>
  fences(page).flatMap(({ language }, i, all) =>
    language === "sh" ? [all[i + 1]?.language === "text" ? all[i + 1]!.body : "…"] : [],
  );

describe("the commands", () => {
  let server: TestServer;
  let [token, change, submitted] = ["", "", ""];
  const scratch = mkdtempSync(path.join(tmpdir(), "slipway-manual-"));
  afterAll(() => rmSync(scratch, { recursive: true }));

  beforeAll(async () => {
    server = await startServer();
    const api = client(() => server.url);
    await api.setUp({ ...account("Ana"), email: "ana@example.com" });
    token = (await api.token()).secret;
    const running = await api.live(example("gke-research-before"));
    const approver = await api.invite("approver");
    change = (await api.submit(await api.create((await scenario("gke")).before))).id;
    await approver.approve({ id: change });
    submitted = (await api.submit(await api.draft(running, { design: example("gke-research-after") }))).id;
    return server.dispose;
  });

  it.concurrent.each(PAGES.filter((page) => blocks(page, "sh").length > 0))(
    "of %s work as shown",
    async (page) => {
      const script = blocks(page, "sh")
        .join(`echo "${END_OF_BLOCK}"\n`)
        .replaceAll("https://slipway.example.com", server.url)
        .replaceAll("YOUR_TOKEN", token)
        // The one request that is meant to be rejected.
        .replace('limit=many"', "$& --no-fail");
      expect(script.replaceAll(server.url, ""), "A command may reach only the test's server.").not.toContain(
        "://",
      );

      const cwd = mkdtempSync(path.join(scratch, "page-"));
      symlinkSync(path.resolve("examples"), path.join(cwd, "examples"));
      symlinkSync(server.dataDir, path.join(cwd, ".slipway"));
      // Nothing of the developer's environment, so that no command finds their database or their server.
      const env = {
        PATH: process.env.PATH,
        NODE: process.execPath,
        ROOT: process.cwd(),
        CHANGE: change,
        SUBMITTED_CHANGE: submitted,
        PULL_REQUEST_URL: "https://github.example.com/acme/infra/pull/7",
      };
      const shell = spawn("bash", ["-c", STAND_INS + script], {
        cwd,
        env,
        stdio: ["ignore", "pipe", "ignore"],
      });
      const [output, [code]] = await Promise.all([text(shell.stdout), once(shell, "close")]);
      expect(code, output).toBe(0);
      const outputs = output.replaceAll(server.url, "https://slipway.example.com").split(END_OF_BLOCK);
      for (const [i, shown] of shownOutputs(page).entries())
        expect(oneLine(outputs[i]!), outputs[i]).toMatch(new RegExp(`^${patternOf(shown)}$`));
    },
  );
});

it.each(["gke", "aks", "eks"])("shows a design with no error in docs/%s.md", async (id) => {
  const { cloud, design } = await readDesignFile(Buffer.from(blocks(`docs/${id}.md`, "json")[0]));
  expect(blocking(review({ cloud, design, today: cloud.estimator.asOf }).findings)).toEqual([]);
});

it("gives the import commands that the page gives", async () => {
  const lines = (await loadImporters()).flatMap(({ importer }) =>
    importer.commands.flatMap(({ lines }) => lines),
  );
  expect(blocks("docs/import.md", "sh").join("").split("\n")).toEqual(expect.arrayContaining(lines));
});

it("has the commands that were run in each pipeline recipe", () => {
  const commandsIn = (block: string) => block.match(/(?<=^[ -]*)(slipway|terraform) .*/gm);
  const [run] = blocks("docs/pipeline.md", "sh").map(commandsIn);
  expect(blocks("docs/pipeline.md", "yaml").map(commandsIn)).toEqual([run, run]);
});
