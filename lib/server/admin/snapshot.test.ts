import { PGlite } from "@electric-sql/pglite";
import { afterAll, expect, it } from "vitest";
import { removeSnapshots, takeSnapshot } from "./snapshot";

const db = await PGlite.create();
afterAll(() => db.close());
const pool = {
  query: (query, values) =>
    query.text
      ? db.query(query.text, query.values, query)
      : values
        ? db.query(query, values)
        : db.exec(query).then((results) => results.at(-1)),
};

it("gives the rows as they were when it began, whatever is written between its batches", async () => {
  await db.exec(`
    CREATE TABLE "Note" (id int PRIMARY KEY, body text, tags text[], at timestamptz DEFAULT now());
    INSERT INTO "Note" SELECT n, repeat(md5(n::text) || '"\\😀', CASE WHEN n % 500 = 0 THEN 9000 ELSE 3 END), '{a}' FROM generate_series(1, 4000) n;
    INSERT INTO "Note" VALUES (0, NULL, NULL, NULL);
    CREATE TABLE "Empty" (id int)`);
  const before = (await db.query(`SELECT row_to_json(t) AS row FROM "Note" t ORDER BY id`)).rows;
  const snapshot = await takeSnapshot(pool, ["Empty", "Note"]);
  const rows = [];
  let turn = 0;
  for await (const batch of snapshot.rows("Note")) {
    rows.push(...batch.map((line) => ({ row: JSON.parse(line) })));
    await db.exec(`
      UPDATE "Note" SET body = 'edited' WHERE id % ${++turn + 6} = 0;
      DELETE FROM "Note" WHERE id % 41 = ${turn};
      INSERT INTO "Note" VALUES (${-turn}); INSERT INTO "Empty" VALUES (1)`);
    await db.exec(`BEGIN; DELETE FROM "Note" WHERE id % 5 = 0; ROLLBACK`);
    await db.exec("VACUUM");
  }
  expect(turn).toBeGreaterThan(5);
  expect(rows.sort((a, b) => a.row.id - b.row.id)).toEqual(before);
  for await (const batch of snapshot.rows("Empty")) rows.push(...batch);
  expect(rows).toHaveLength(before.length);

  await removeSnapshots(pool);
  expect((await db.query("SELECT FROM pg_trigger WHERE NOT tgisinternal")).rows).toEqual([]);
});
