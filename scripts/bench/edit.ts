/** The preview of a bulk edit of 1,000 clusters, as the page asks for it, and another user's reads meanwhile. */
import path from "node:path";
import type { EditPreview } from "../../lib/api/bulk-edit";
import { CLOUD_IDS, loadCloud } from "../../lib/clouds/registry";
import { withCleanup } from "../../lib/server/launch/cleanup";
import { client, OWNER, setUpOwner, type Client } from "../../test/support/client";
import { createDatabase, query, startPostgres } from "../../test/support/postgres";
import { slipway, startServer, type Env, type TestServer } from "../../test/support/server";
import { withPools } from "./designs";
import { copies, ids } from "./fleet";
import { checkAtMost, elapsed, percentile, printFigure, readsDuring } from "./measure";

const [CLUSTERS, KINDS] = [1000, 10];

/** It alters every cluster, and replaces nodes on each cloud. */
const EDIT = { pools: {}, set: { diskSizeGb: 120 } };

/** Ten clusters of 3 to 7 pools, on each cloud in turn, are made through the API. The rest are copies of their rows. */
async function fill(owner: Client, url: string): Promise<void> {
  const clouds = await Promise.all(CLOUD_IDS.map(loadCloud));
  for (let i = 0; i < KINDS; i++)
    await owner.live({ ...withPools(clouds[i % clouds.length]!, 3 + (i % 5)), name: `kind${i}` });
  const more = CLUSTERS / KINDS - 1;
  const [name, identity] = ["'c' || n || own.name", "own.id || n"];
  await query(
    url,
    `SET session_replication_role = replica;
    ${copies("Cluster", more, { ...ids("id", "baselineRevisionId"), name, identity })}
    ${copies("Revision", more, ids("id", "clusterId", "changeId"))}
    ${copies("Change", more, ids("id", "clusterId", "submissionId"))}
    ${copies("Submission", more, { ...ids("id", "changeId"), identity, review: "''", files: "''" })}
    ANALYZE;`,
  );
}

/** Returns the time of each request. */
async function preview(owner: Client, clusterIds: string[]): Promise<number[]> {
  const body = { name: "Larger disks", edit: EDIT, waves: [{ name: "All", clusterIds }] };
  const [items, times]: [EditPreview["items"], number[]] = [[], []];
  const next = async () =>
    items.push(...(await owner.post<EditPreview>(`/rounds/preview?offset=${items.length}`, body)).items);
  while (items.length < CLUSTERS) times.push(await elapsed(next));
  const missed = items.find(({ result }) => !result);
  if (missed) throw new Error(`${missed.clusterName} was not planned. ${missed.obstacle}`);
  return times;
}

async function measure(database: string, owner: Client): Promise<void> {
  const clusterIds = (await owner.list<{ id: string }>("/clusters")).map(({ id }) => id);
  const reader = await owner.invite("viewer", "Reader");
  const read = (i: number) => reader.get(i % 2 ? "/clusters" : `/clusters/${clusterIds[i]}`);
  for (let i = 0; i < 20; i++) await read(i);
  let requests: number[] = [];
  const first = await elapsed(async () => (requests = await preview(owner, clusterIds)));
  checkAtMost(`${database}: the first preview of an edit of 1,000 clusters`, first / 1000, "s", 5);
  printFigure("The longest wait for progress", Math.max(...requests), "ms");
  const { time, samples } = await readsDuring(read, () => preview(owner, clusterIds));
  checkAtMost(`${database}: the same again, while another user reads`, time / 1000, "s", 5);
  checkAtMost(`${database}: a read during the preview, p95`, percentile(samples, 0.95), "ms", 250);
}

async function admin(command: string, file: string, { dataDir }: TestServer, env?: Env): Promise<void> {
  const { code, output } = await slipway([command, file, "--data-dir", dataDir], env);
  if (code !== 0) throw new Error(output);
}

export const benchEdit = () =>
  withCleanup(async (cleanup) => {
    const postgres = await startPostgres();
    cleanup.add(postgres.dispose);
    const env = { DATABASE_URL: await createDatabase(postgres.url) };
    const server = await startServer(env);
    cleanup.add(server.dispose);
    const owner = await setUpOwner(server.url);
    await fill(owner, env.DATABASE_URL);
    await measure("PostgreSQL", owner);

    // No SQL reaches the embedded database from outside, so it gets the same clusters from a backup.
    const embedded = await startServer();
    cleanup.add(embedded.dispose);
    const file = path.join(server.dataDir, "..", "backup.gz");
    await admin("backup", file, server, env);
    await Promise.all([server.stop(), embedded.stop()]);
    await admin("restore", file, embedded);
    await embedded.start();
    const restored = client(() => embedded.url);
    await restored.signIn(OWNER);
    await measure("Embedded", restored);
  });
