import { expect, it, onTestFinished } from "vitest";
import { client, freshDatabase } from "../support/api";
import { query } from "../support/postgres";
import { startServer } from "../support/server";

it("sends the audit log whole and with its length, or answers with an error", async () => {
  const database = await freshDatabase();
  const server = await startServer(database);
  onTestFinished(server.dispose);
  const api = client(() => server.url);
  await api.setUp();
  await query(
    database.DATABASE_URL,
    `INSERT INTO "AuditEvent" (id, "teamId", actor, action, summary)
     SELECT 'evt_' || n, 'tea_first', 'Zoë', 'team.changed', n FROM generate_series(1, 2500) n`,
  );
  const whole = await api.raw("/audit/csv");
  expect(whole.body.match(/Zoë/g)).toHaveLength(2500);
  expect(Number(whole.headers.get("content-length"))).toBe(whole.bytes.length);

  // The oldest event, which is on the last page, has a time that cannot be written.
  await query(
    database.DATABASE_URL,
    `INSERT INTO "AuditEvent" (id, sequence, "teamId", actor, action, summary, "createdAt")
     VALUES ('evt_0', -1, 'tea_first', '', '', '', 'infinity')`,
  );
  expect(await api.raw("/audit/csv")).toMatchObject({ status: 500, body: { error: { code: "internal" } } });
});
