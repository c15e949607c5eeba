/** Runs every command on corrupted files and arguments. Each must end with a code and a message, and never throw. */
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { main } from "../../../lib/cli/main";
import { withCleanup } from "../../../lib/server/launch/cleanup";
import { MANIFEST_FILE } from "../../../lib/workflows/bundle/manifest";
import { createDatabase, startPostgres } from "../../../test/support/postgres";
import type { Random } from "../../conformance/random";
import { realPlanFile } from "../../conformance/scenarios";
import { describeError, type Run } from "../run";
import { corrupt, importSamples } from "./importers";
import { damage, edgeCaseText, mutate } from "./mutate";
import { startPopulatedServer, type PopulatedServer } from "./populated-server";

/** By command. Those that are left out are run a tenth as often as `plan`. */
const CASES: Record<string, number> = {
  plan: 3000,
  review: 3000,
  check: 1000,
  export: 1500,
  upgrade: 1000,
  verify: 600,
};

const PLANS = path.resolve("test/plans");

async function slipway(...args: string[]) {
  let output = "";
  const write = (text: string) => void (output += text);
  return { code: await main(args, { out: write, error: write }), output };
}

export const commandsIn = (help: string) =>
  [...help.slice(help.indexOf("Commands:")).matchAll(/^ {2}([a-z-]+) /gm)].map(([, name]) => name!);

/** For each command, a function that writes its input files to the current folder and returns its arguments. */
async function recipes(
  random: Random,
  fixture: PopulatedServer,
  kept: string,
): Promise<Record<string, () => string[]>> {
  const [bundle, backup] = [path.join(kept, "bundle"), path.join(kept, "backup.gz")];
  await slipway("pull", fixture.approved.id, "--out", bundle);
  await slipway("backup", backup);
  const [round] = await fixture.owner.list<{ id: string }>("/rounds");
  const [samples, lines] = [await importSamples(), gunzipSync(readFileSync(backup)).toString().split("\n")];

  /** No argument can hold a NUL, and no path may lead out of the folder. */
  const text = () => edgeCaseText(random).replace(/\0|\/|\.\./g, "-");
  const or = (usual: string, share = 15) => (random.percent(share) ? text() : usual);
  const some = (...options: string[][]) => options.filter(() => random.percent(25)).flat();
  const file = (name: string, bytes: Buffer) => (writeFileSync(name, bytes), or(name, 2));
  const json = (name: string, value: unknown, share: number) => {
    const bytes = Buffer.from(JSON.stringify(random.percent(share) ? mutate(random, value) : value));
    return file(name, random.percent(3) ? damage(random, bytes) : bytes);
  };
  const read = (name: string): unknown => JSON.parse(readFileSync(name, "utf8"));
  const plans = readdirSync(PLANS)
    .filter((name) => name.endsWith(".json"))
    .map((name) => read(path.join(PLANS, name)));
  function folder(share: number) {
    cpSync(bundle, "bundle", { recursive: true });
    json(path.join("bundle", MANIFEST_FILE), read(path.join(bundle, MANIFEST_FILE)), share);
    return or("bundle", 2);
  }
  function reviewed() {
    if (random.percent(25)) return [folder(90), json("after.json", fixture.approved.design, 20)];
    const design = random.pick(fixture.designs);
    return [
      ...(random.percent(70) ? [json("before.json", design, 30)] : []),
      json("after.json", design, 90),
      ...(random.percent(10)
        ? some(
            ["--beside", json("beside.json", design, 70)],
            ["--reserved", edgeCaseText(random).replaceAll("\0", "")],
          )
        : []),
    ];
  }
  const address = () => or("google_container_node_pool.work", 50);
  return {
    review: () => [
      json("plan.json", random.pick(plans), 90),
      ...random.pick([[], ["--json"], ["--markdown", "--root", text()]])!,
      ...some(["--fail-on", or("rolling")], ["--waive", or("version-skew")]),
    ],
    plan: () => [...reviewed(), ...some(["--json"], ["--markdown"])],
    check: () => (random.percent(20) ? [folder(80)] : reviewed()),
    export: () => [...reviewed(), "--out", or("bundle"), "--force", ...some(["--adopt"], ["--overwrite"])],
    import: () => [
      file("cluster", corrupt(random, random.pick(samples)![1])),
      ...some(["--cluster", or("shop")]),
    ],
    upgrade() {
      const design = random.pick(fixture.designs)!;
      const pool = () => or(random.pick(design.pools)?.name ?? "");
      return [
        random.percent(20) ? folder(80) : json("design.json", design, 80),
        ...["--to", or(random.pick(["1.35", "1.36", "1.37"])!), "--out", or("steps")],
        ...some(["--hold", `${pool()}=${or("Busy")}`], ["--roll", pool()], ["--sibling", pool()]),
      ];
    },
    // It must reach no cluster and no cloud.
    collect: () => [json("design.json", random.pick(fixture.designs), 80), "--dry-run"],
    ready: () => [or(round!.id, 40), ...some(["--limit", or("1")])],
    pull: () => [or(fixture.approved.id, 40), "--out", folder(70), ...some(["--overwrite"])],
    verify: () => [
      json("plan.json", read(realPlanFile("gke", "update")), 90),
      folder(20),
      ...some(["--attach"]),
    ],
    applied: () => [folder(80), ...some(["--done", address()], ["--destroyed", address()])],
    backup: () => [or("backup.gz", 90)],
    "reset-password": () => [or(fixture.approver.email, 90)],
    restore() {
      const at = random.percent(15) ? 0 : random.between(0, lines.length - 2);
      const bytes = gzipSync(
        lines.with(at, JSON.stringify(mutate(random, JSON.parse(lines[at]!)))).join("\n"),
      );
      return [file("backup.gz", random.percent(15) ? damage(random, bytes) : bytes), "--overwrite"];
    },
  };
}

/** The commands run in this process, which is a hundred times quicker. What `main` throws would be a stack trace. */
export const fuzzCommands = (run: Run) =>
  withCleanup(async (cleanup) => {
    const postgres = await startPostgres();
    cleanup.add(postgres.dispose);
    const [served, spare] = [await createDatabase(postgres.url), await createDatabase(postgres.url)];
    const fixture = await startPopulatedServer(cleanup, { DATABASE_URL: served });
    const [scratch, home] = [mkdtempSync(path.join(tmpdir(), "slipway-soak-")), process.cwd()];
    cleanup.add(() => (process.chdir(home), rmSync(scratch, { recursive: true })));
    Object.assign(process.env, {
      SLIPWAY_URL: fixture.server.url,
      SLIPWAY_TOKEN: fixture.token,
      DATABASE_URL: served,
    });

    const all = await recipes(run.random, fixture, scratch);
    const here = path.join(scratch, "case");
    for (const name of commandsIn((await slipway("--help")).output)) {
      const recipe = all[name];
      if (!recipe) throw new Error(`There is no recipe for slipway ${name}.`);
      process.env.DATABASE_URL = name === "restore" ? spare : served;
      const codes: Record<number, number> = {};
      for (let left = run.scaled(CASES[name] ?? 300); left > 0; left--) {
        process.chdir(scratch);
        rmSync(here, { recursive: true, force: true });
        mkdirSync(here);
        process.chdir(here);
        const args = [name, ...recipe()];
        try {
          const { code, output } = await slipway(...args);
          codes[code] = (codes[code] ?? 0) + 1;
          if (output === "" || output.includes("Something went wrong on the server"))
            throw new Error(`It exited ${code} with ${JSON.stringify(output)}.`);
        } catch (error) {
          run.fault(`slipway ${name}: ${describeError(error)}`, { args, files: textsIn(here) });
        }
      }
      run.log(`${name}: exit codes ${JSON.stringify(codes)}`);
    }
  });

const textsIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => /\.json$|^cluster$/.test(name))
      .map((name) => [name, readFileSync(path.join(folder, name), "utf8")]),
  );
