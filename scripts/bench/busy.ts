/** Another user's reads, while the server does its heaviest work, on both databases. */
import path from "node:path";
import { loadCloud } from "../../lib/clouds/registry";
import { minorOf } from "../../lib/kubernetes/versions";
import { withCleanup } from "../../lib/server/launch/cleanup";
import { setUpOwner } from "../../test/support/client";
import { createDatabase, startPostgres } from "../../test/support/postgres";
import { slipway, startServer, type Env } from "../../test/support/server";
import { withPools } from "./designs";
import { checkAtMost, percentile, printFigure, readsDuring } from "./measure";

const RUNS = 2;

const measure = (database: string, env: Env) =>
  withCleanup(async (cleanup) => {
    const server = await startServer(env);
    cleanup.add(server.dispose);
    const owner = await setUpOwner(server.url);
    const small = await owner.create(withPools(await loadCloud("gke"), 3));
    const reader = await owner.invite("viewer", "Reader");
    const read = (i: number) => reader.get(i % 2 ? "/clusters" : `/changes/${small.id}`);
    for (let i = 0; i < 20; i++) await read(i);

    const results = new Map<string, Awaited<ReturnType<typeof readsDuring>>[]>();
    const during = async (what: string, work: () => Promise<unknown>) =>
      void results.set(what, [...(results.get(what) ?? []), await readsDuring(read, work)]);
    const post = async (place: string, body: object) => {
      const response = await owner.request(`/api/v1${place}`, { method: "POST", body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${place} answered ${response.status}: ${await response.text()}`);
      await response.arrayBuffer();
    };

    // AKS allows only 100 pools.
    for (const cloud of [await loadCloud("gke"), await loadCloud("eks")])
      for (let run = 0; run < RUNS; run++) {
        const design = { ...withPools(cloud, 1000), name: `large-${cloud.id}-${run}` };
        const change = await owner.create(design);
        await owner.call("PUT", `/clusters/${change.clusterId}/policy`, {
          approvals: 0,
          destructiveApprovals: 0,
        });
        await during(`a submit on ${cloud.label}`, () =>
          post(`/changes/${change.id}/submit`, { version: change.version }),
        );
        await owner.apply(await owner.get(`/changes/${change.id}`));
        const target = `1.${minorOf(design.cluster.version) + 1}`;
        await during(`planning an upgrade on ${cloud.label}`, () =>
          post(`/clusters/${change.clusterId}/upgrades`, { target }),
        );
      }
    for (let run = 0; run < RUNS; run++)
      await during("a backup", async () => {
        const file = path.join(server.dataDir, "..", "backup.gz");
        const { code, output } = await slipway(["backup", file, "--data-dir", server.dataDir], env);
        if (code !== 0) throw new Error(output);
      });

    for (const [what, runs] of results) {
      const worst = (figure: (run: (typeof runs)[number]) => number) => Math.max(...runs.map(figure));
      checkAtMost(
        `${database}: a read during ${what}, p95`,
        worst(({ samples }) => percentile(samples, 0.95)),
        "ms",
        250,
      );
      printFigure(
        "The slowest read",
        worst(({ samples }) => Math.max(...samples)),
        "ms",
      );
      printFigure("The work itself", worst(({ time }) => time) / 1000, "s");
    }
  });

export const benchBusy = () =>
  withCleanup(async (cleanup) => {
    await measure("Embedded", {});
    const postgres = await startPostgres();
    cleanup.add(postgres.dispose);
    await measure("PostgreSQL", { DATABASE_URL: await createDatabase(postgres.url) });
  });
