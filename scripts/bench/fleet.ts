/** The fleet's list, its search and a change, on PostgreSQL with much data. */
import type { Change } from "../../lib/api/changes";
import { loadCloud } from "../../lib/clouds/registry";
import { withCleanup } from "../../lib/server/launch/cleanup";
import { setUpOwner, type Client } from "../../test/support/client";
import { createDatabase, query, startPostgres } from "../../test/support/postgres";
import { startServer } from "../../test/support/server";
import { edited, withPools } from "./designs";
import { checkAtMost, elapsed, percentile, printFigure } from "./measure";

const [CLIENTS, REQUESTS, REVISIONS] = [10, 1000, 10];

/** Copies every row of a table for n = 1 to `count`, with new values in these columns. */
export const copies = (table: string, count: number, columns: Record<string, string>) => `
  INSERT INTO "${table}"
  SELECT (jsonb_populate_record(own, jsonb_build_object(${Object.entries(columns).map(([name, sql]) => `'${name}', ${sql}`)}))).*
  FROM "${table}" own, generate_series(1, ${count}) n;`;

const idOf = (column: string) => `left(own."${column}", -6) || lpad(n::text, 6, '0')`;
export const ids = (...columns: string[]) =>
  Object.fromEntries(columns.map((column) => [column, idOf(column)]));
const copyOf = (id: string, n: number) => id.slice(0, -6) + String(n).padStart(6, "0");

/** One cluster is made through the API, with its history and a draft. The rest are copies of its rows. */
async function fill(owner: Client, url: string, clusters: number): Promise<Change> {
  const design = withPools(await loadCloud("gke"), 3);
  let draft = await owner.create(design);
  for (let run = 0; run < REVISIONS; run++)
    draft = await owner.draft(await owner.apply(draft), { design: edited(design, run) });
  const name = "'cluster-' || left(md5(n::text), 8)";
  const searchText = `concat_ws(E'\\n', ${name}, own.region, own.version)`;
  const updatedAt = "now() - n * interval '1 minute'";
  // No screen here reads the bundles of earlier changes, which would take gigabytes.
  const onlyLast = `CASE WHEN own."createdAt" = (SELECT max("createdAt") FROM "Submission") THEN own.files ELSE '' END`;
  const more = clusters - 1;
  await query(
    url,
    `SET session_replication_role = replica;
    ${copies("Cluster", more, { ...ids("id", "baselineRevisionId"), name, searchText, network: "n::text", identity: "n::text", updatedAt })}
    ${copies("Revision", more, ids("id", "clusterId", "changeId"))}
    ${copies("Change", more, { ...ids("id", "clusterId", "baseRevisionId", "submissionId"), updatedAt })}
    ${copies("Submission", more, { ...ids("id", "changeId"), identity: "n::text", review: "''", files: onlyLast })}
    ANALYZE;`,
  );
  // Autovacuum would do this within a minute. A search reads only an index once the table has been vacuumed.
  await query(url, `VACUUM "Cluster"`);
  return draft;
}

/** What each screen asks of the API as it opens. */
const screens = ({ id, clusterId }: Change, clusters: number): Record<string, (i: number) => string[]> => ({
  "fleet list": (i) => [`/clusters?sort=${["name", "updated", "cost", "support"][i % 4]}`],
  "open changes": () => ["/changes?status=open"],
  search: (i) => [`/clusters?q=${(4096 + ((i * 7919) % 61440)).toString(16).slice(0, 2 + (i % 3))}`],
  "opening a change": (i) => {
    const n = 1 + ((i * 7919) % (clusters - 1));
    const change = `/changes/${copyOf(id, n)}`;
    return [
      change,
      `${change}/approval`,
      `${change}/comments`,
      `${change}/diff`,
      `/clusters/${copyOf(clusterId, n)}/surroundings?network=${n}&identity=${n}`,
    ];
  },
});

async function p95(owner: Client, paths: (i: number) => string[]): Promise<number> {
  const all = Array.from({ length: REQUESTS }, (_, i) => paths(i))
    .flat()
    .slice(0, REQUESTS)
    .values();
  const samples: number[] = [];
  const client = async () => {
    for (const path of all) samples.push(await elapsed(() => owner.get(path)));
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return percentile(samples, 0.95);
}

const measure = (postgres: string, clusters: number) =>
  withCleanup(async (cleanup) => {
    const DATABASE_URL = await createDatabase(postgres);
    const server = await startServer({ DATABASE_URL });
    cleanup.add(server.dispose);
    const owner = await setUpOwner(server.url);
    console.error(`Making ${clusters.toLocaleString("en")} clusters`);
    const all = Object.entries(screens(await fill(owner, DATABASE_URL, clusters), clusters));
    const figures = new Map<string, number>();
    // The first time round warms the server.
    for (const [name, paths] of [...all, ...all]) figures.set(name, await p95(owner, paths));
    return figures;
  });

export const benchFleet = () =>
  withCleanup(async (cleanup) => {
    const postgres = await startPostgres();
    cleanup.add(postgres.dispose);
    const [tenth, whole] = [await measure(postgres.url, 1000), await measure(postgres.url, 10_000)];
    for (const [name, figure] of whole) {
      printFigure(`1,000 clusters: ${name}, p95`, tenth.get(name) ?? NaN, "ms");
      checkAtMost(`10,000 clusters: ${name}, p95`, figure, "ms", 100);
      checkAtMost("Against a tenth of the data", figure / (tenth.get(name) ?? NaN), "times", 2);
    }
  });
